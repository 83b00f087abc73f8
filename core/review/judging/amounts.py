"""Finding the submitted value for a required amount, and judging it."""

from core.review.judging.arithmetic import compare_amounts, differs
from core.review.judging.dossier import Dossier, Fact
from core.review.judging.matching import Circumstances, Fit, fit
from core.review.judging.verdict import Verdict
from core.review.measures import Measure

# Candidates that score this close to the best are equally likely to be the one meant.
_TIE = 0.45
_MOST_LISTED = 6


def judge_amount(
    required: Measure, dossier: Dossier, around: Circumstances, scheduled: bool
) -> Verdict | None:
    """None when the submittal has no number that bears on it."""
    fits = [
        f for fact in _candidates(required, dossier) if (f := fit(required, fact, dossier, around))
    ]
    fits.sort(key=lambda f: -f.score)
    stated = [f for f in fits if f.fact.statement.supply == "included"]
    if sure := [f for f in stated if not f.doubt]:
        return _decide(required, sure, dossier, scheduled)
    if stated:
        fact = stated[0].fact
        return Verdict(
            "review",
            f"{fact.measure.value} is the nearest figure. {stated[0].doubt}",
            fact.statement,
            fact.measure.value,
        )
    if offered := [f.fact for f in fits if f.fact.statement.supply == "offered" and not f.doubt]:
        listed = _listed(offered)
        return Verdict(
            "not_shown",
            f"Offered but not selected: {listed}.",
            offered[0].statement,
            offered[0].measure.value,
        )
    return _other_basis(required, dossier, around)


def _candidates(required: Measure, dossier: Dossier) -> list[Fact]:
    attribute, dimension = required.meaning.attribute, required.quantity.dimension
    if attribute is None:
        facts = (
            [fact for facts in dossier.facts.values() for fact in facts]
            if dimension
            else dossier.facts.get(None, [])
        )
        if not required.meaning.unit_printed:
            return list(dossier.facts.get(None, ()))
        return [
            fact
            for fact in facts
            if fact.measure.quantity.dimension == dimension
            and not (
                fact.measure.meaning.attribute
                and not fact.measure.meaning.attribute.broad
                and not required.meaning.words & fact.measure.meaning.words
            )
        ]
    facts = list(dossier.facts.get(attribute.key, ()))
    for key in attribute.also:
        facts += [f for f in dossier.facts.get(key, ()) if _stands_in(required, f.measure)]
    if attribute.key in ("thickness", "depth", "diameter", "height"):
        # "2 inch foam" gives a size with no name, beside the part that it is of.
        facts += [
            f
            for f in dossier.facts.get(None, ())
            if f.measure.quantity.dimension == "length"
            and f.measure.meaning.parts & required.meaning.parts
            and attribute.key == "thickness"
        ]
    return facts


def _stands_in(required: Measure, submitted: Measure) -> bool:
    if "electric_heat" in (required.key, submitted.key):
        # Only kilowatts of heating may be either.
        units = (required.quantity.unit, submitted.quantity.unit)
        cooling = any("cooling" in m.meaning.facets.get("duty", ()) for m in (required, submitted))
        return not cooling and all(unit and "_watt" in unit.hints for unit in units)
    if required.key == "dry_weight":
        return not submitted.meaning.attribute or submitted.meaning.attribute.prefers.isdisjoint(
            submitted.meaning.terms
        )
    return True


def _decide(required: Measure, fits: list[Fit], dossier: Dossier, scheduled: bool) -> Verdict:
    tied = [f.fact for f in fits if f.score >= fits[0].score - _TIE]
    best = tied[0]
    if dossier.candidates and any(
        fact.statement.models or fact.statement.page_models for fact in tied
    ):
        alike = [
            f.fact for f in fits if f.fact.statement.path == best.statement.path or f.fact in tied
        ]
        if any(not best.measure.quantity.near(fact.measure.quantity, 1e-6) for fact in alike):
            return Verdict(
                "review",
                f"It depends on the model, and none is selected: {_listed(alike)}.",
                best.statement,
                best.measure.value,
            )
    results = [
        compare_amounts(required, fact.measure, dossier.vocabulary, scheduled) for fact in tied
    ]
    statuses = {status for status, _ in results}
    if len(statuses) > 1:
        return Verdict(
            "review",
            f"The submittal gives several values: {_listed(tied)}.",
            best.statement,
            best.measure.value,
        )
    status, reason = results[0]
    return Verdict(
        status, reason, best.statement, best.measure.value, differs(required, best.measure)
    )


def _listed(facts: list[Fact]) -> str:
    values = list(
        dict.fromkeys(
            f.measure.value
            + (
                f" ({f.statement.models[0]})"
                if len({o.statement.models for o in facts}) > 1 and f.statement.models
                else ""
            )
            for f in facts[:40]
        )
    )
    return ", ".join(values[:_MOST_LISTED]) + (" and more" if len(values) > _MOST_LISTED else "")


def _other_basis(required: Measure, dossier: Dossier, around: Circumstances) -> Verdict | None:
    attribute = required.meaning.attribute
    for key in attribute.related if attribute else ():
        facts = (f for f in dossier.facts.get(key, ()) if f.statement.supply == "included")
        fits = [f for fact in facts if (f := fit(required, fact, dossier, around))]
        if fits and attribute:
            fact = max(fits, key=lambda f: f.score).fact
            name = dossier.vocabulary.attributes[key].name
            reason = f"{name} is given ({fact.measure.value}), which is another basis than {attribute.name.lower()}."
            return Verdict("review", reason, fact.statement, fact.measure.value)
    return None
