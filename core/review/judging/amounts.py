"""Finding the submitted value for a required amount, and judging it."""

from dataclasses import replace

from core.review.judging.arithmetic import compare_amounts, is_implausible, rule_of
from core.review.judging.circumstances import Circumstances
from core.review.judging.dossier import Dossier, Fact
from core.review.judging.fits import Fit
from core.review.judging.matching import fit
from core.review.judging.subjects import worded_alike
from core.review.judging.verdict import WORST_FIRST, Verdict
from core.review.labels import with_facet
from core.review.measures import Measure
from core.review.model import Status
from core.review.quantities import Limit

# Candidates that score this close to the best are equally likely to be the one meant.
_TIE = 0.45
_MOST_LISTED = 6
_SIDES = ("length", "depth")
_DRAWN = frozenset({"input", "consumption"})


def judge_amount(
    required: Measure, dossier: Dossier, around: Circumstances, scheduled: bool
) -> Verdict | None:
    """None when the submittal has no number that bears on it."""
    fits = _fits(required, _candidates(required, dossier), dossier, around)
    stated = [f for f in fits if f.fact.statement.supply == "included"]
    sure = [f for f in stated if not f.doubt]
    spans = required.quantity.low != required.quantity.high
    by_ends = "extreme" not in required.meaning.facets and any(
        "extreme" in f.fact.measure.meaning.facets for f in sure
    )
    if rule_of(required) == "covers" and (spans or by_ends):
        sure = [f for f in sure if f.fact.measure.quantity.low != f.fact.measure.quantity.high]
        if not sure and (ends := _by_its_ends(required, dossier, around)):
            return ends
    if sure:
        return _decide(required, _at_its_voltage(sure, dossier, around), dossier, scheduled)
    if as_limit := _minimum_as_limit(required, around):
        return judge_amount(as_limit, dossier, around, scheduled)
    if stated:
        return _on(
            stated[0].fact,
            "review",
            f"{stated[0].fact.measure.value} is the nearest figure. {stated[0].doubt}",
        )
    if offered := [f.fact for f in fits if f.fact.statement.supply == "offered" and not f.doubt]:
        return _on(offered[0], "not_shown", f"Offered but not selected: {_listed(offered)}.")
    return _other_basis(required, dossier, around)


def _on(fact: Fact, status: Status, reason: str) -> Verdict:
    return Verdict(status, reason, fact.statement, fact.measure.value)


def _fits(
    required: Measure, facts: list[Fact], dossier: Dossier, around: Circumstances
) -> list[Fit]:
    fits = (fit(required, fact, dossier, around) for fact in facts)
    return sorted(filter(None, fits), key=lambda found: -found.score)


def _candidates(required: Measure, dossier: Dossier) -> list[Fact]:
    wanted, attribute = required.meaning, required.meaning.attribute
    comparable = dossier.of_dimension(required.quantity.dimension)
    if attribute is None:
        if not wanted.unit_printed:
            # A schedule that prints no unit means the one that the trade uses for that label.
            return [
                f
                for f in dossier.labelled(wanted.wording)
                if not f.measure.key or worded_alike(wanted, f.measure.meaning)
            ]
        unitless = [
            f
            for f in dossier.labelled(wanted.wording)
            if not f.measure.quantity.unit
            and not f.measure.key
            and worded_alike(wanted, f.measure.meaning)
        ]
        return unitless + [f for f in comparable if _may_be_unnamed(required, f.measure)]
    facts = list(dossier.facts.get(attribute.key, ()))
    facts += [
        f
        for key in attribute.also
        for f in dossier.facts.get(key, ())
        if _stands_in(required, f.measure) and _is_free_to(key, attribute.key, dossier)
    ]
    if wanted.near_words:
        others = (
            f
            for f in dossier.labelled(wanted.near_words)
            if f.measure.key not in (attribute.key, *attribute.also, *attribute.related)
        )
        facts += [
            f
            for f in others
            if f.measure.quantity.dimension == required.quantity.dimension
            and worded_alike(wanted, f.measure.meaning)
        ]
    if attribute.key == "thickness":
        # "2 inch foam" gives a size with no name, beside the part that it is of.
        facts += [
            f for f in comparable if not f.measure.key and f.measure.meaning.parts & wanted.parts
        ]
    return facts


def _may_be_unnamed(required: Measure, submitted: Measure) -> bool:
    attribute = submitted.meaning.attribute
    specific = attribute and not attribute.broad and submitted.meaning.named
    return not specific or bool(required.meaning.words & submitted.meaning.words)


def _is_free_to(key: str, wanted: str, dossier: Dossier) -> bool:
    """Whether a figure that may be another quantity can be taken for the one that is missing."""
    if key in _SIDES and not all(map(dossier.facts.get, ("width", "height"))):
        return False  # Beside a width and a height, one maker's length is another's depth.
    return key not in (*_SIDES, "ambient", "connection") or wanted not in dossier.facts


def _stands_in(required: Measure, submitted: Measure) -> bool:
    if required.key == "heat_input":
        # A metric sheet gives the burner's input in kW, far above what its fan and controls draw.
        lower, higher = sorted(m.quantity.in_base()[1] for m in (required, submitted))
        return "input" in submitted.meaning.terms and higher < 3 * lower
    if "electric_heat" in (required.key, submitted.key):
        # Only kilowatts of heating may be either.
        pair = (required, submitted)
        cooling = any("cooling" in m.meaning.facets.get("duty", ()) for m in pair)
        return not cooling and all(
            m.quantity.unit and "_watt" in m.quantity.unit.hints for m in pair
        )
    if submitted.key == "connection":
        return "connection" in submitted.meaning.terms
    if submitted.key == "inlet_static":
        return "minimum" in submitted.meaning.terms
    if submitted.key == "input_power":
        # The smallest motors are rated in watts.
        return "motor" in submitted.meaning.near_words and not submitted.meaning.terms & _DRAWN
    if required.key == "dry_weight" and submitted.meaning.attribute:
        return submitted.meaning.attribute.prefers.isdisjoint(submitted.meaning.terms)
    return True


def _at_its_voltage(fits: list[Fit], dossier: Dossier, around: Circumstances) -> list[Fit]:
    """Of "14/7 A" for a 230/460 V motor, the amps at the scheduled voltage."""
    first = fits[0].fact
    paired = [f for f in fits if f.fact.statement is first.statement]
    dual = [
        f.measure
        for f in dossier.facts.get("voltage", ())
        if len(f.measure.numbers) == len(paired) > 1
    ]
    if (
        first.measure.quantity.dimension != "current"
        or not dual
        or "voltage" not in around.scheduled
    ):
        return fits
    classes = dossier.vocabulary.units.voltage_classes
    scheduled = {classes.get(volts, volts) for volts in around.scheduled["voltage"][0].numbers}
    paired.sort(key=lambda f: -f.fact.measure.quantity.high if first.measure.key == "fla" else 0)
    volts = sorted(dual[0].numbers) if first.measure.key == "fla" else dual[0].numbers
    return [f for f, v in zip(paired, volts, strict=True) if classes.get(v, v) in scheduled] or fits


def _minimum_as_limit(required: Measure, around: Circumstances) -> Measure | None:
    """Where the submittal gives no minimum, a lone "min. airflow" is the least that will do."""
    meaning = required.meaning
    if "minimum" not in meaning.facets.get("extreme", ()) or meaning.limit != "at_least":
        return None
    streams = [m.meaning.facets.get("stream") for m in around.scheduled.get(required.key, ())]
    alone = streams.count(meaning.facets.get("stream")) == 1
    # A boiler's minimum flow and a heat pump's lowest ambient are quantities in their own right.
    own_right = (required.key == "water_flow" and not meaning.conditions) or (
        required.quantity.dimension == "temperature" and required.quantity.in_base()[0] < 70
    )
    if not alone or own_right or required.key == "gas_pressure":
        return None
    return replace(required, limit="at_least", meaning=with_facet(meaning, "extreme", None))


def _by_its_ends(required: Measure, dossier: Dossier, around: Circumstances) -> Verdict | None:
    """A required range, against a submittal that gives its minimum and maximum apart."""
    verdicts = []
    quantity = required.quantity
    ends: tuple[tuple[float, str, Limit], ...] = (
        (quantity.low, "minimum", "at_most"),
        (quantity.high, "maximum", "at_least"),
    )
    for end, extreme, limit in ends:
        single = replace(
            required,
            quantity=replace(quantity, low=end, high=end),
            limit=limit,
            meaning=with_facet(required.meaning, "extreme", extreme),
        )
        fits = [
            f
            for f in _fits(single, _candidates(single, dossier), dossier, around)
            if not f.doubt and f.fact.statement.supply == "included"
        ]
        verdicts.append(_decide(single, fits, dossier, False) if fits else None)
    found = [verdict for verdict in verdicts if verdict]
    worst = min(found, key=lambda verdict: WORST_FIRST.index(verdict.status), default=None)
    if worst and worst.status == "complies" and len(found) < 2:
        return replace(worst, status="review", reason="Only one end of the range is given.")
    return worst


def _decide(required: Measure, fits: list[Fit], dossier: Dossier, scheduled: bool) -> Verdict:
    tied = [f.fact for f in fits if f.score >= fits[0].score - _TIE]
    tied = _narrowed(tied, [f.fact for f in fits[len(tied) :]])
    best = tied[0]
    required = _in_its_unit(required, best.measure)
    if dossier.candidates and any(f.statement.models or f.statement.page_models for f in tied):
        alike = tied + [f.fact for f in fits if f.fact.statement.path == best.statement.path]
        if any(not best.measure.quantity.near(f.measure.quantity, 1e-6) for f in alike):
            return _on(
                best, "review", f"It depends on the model, and none is selected: {_listed(alike)}."
            )
    results = [compare_amounts(required, f.measure, dossier.vocabulary, scheduled) for f in tied]
    one_cell = len({f.statement for f in tied}) == 1 and not best.measure.in_prose
    if required.key == "voltage" and one_cell and " or " not in best.statement.text:
        # One cell that lists several voltages is one product that takes any of them.
        best, result = min(
            zip(tied, results, strict=True), key=lambda pair: pair[1][0] != "complies"
        )
        results = [result]
    if len({status for status, _ in results}) > 1:
        return _on(best, "review", f"The submittal gives several values: {_listed(tied)}.")
    if is_implausible(required, best.measure):
        return _on(
            best,
            "review",
            f"{best.measure.value} is so far from {required.value} "
            "that it may be another quantity or unit.",
        )
    return _on(best, *results[0])


def _in_its_unit(required: Measure, submitted: Measure) -> Measure:
    """A schedule that prints no unit means the submittal's, where the usual one makes no sense."""
    if required.meaning.unit_printed or not submitted.meaning.unit_printed:
        return required
    if required.quantity.unit and not is_implausible(required, submitted):
        return required
    return replace(required, quantity=replace(required.quantity, unit=submitted.quantity.unit))


def _narrowed(tied: list[Fact], others: list[Fact]) -> list[Fact]:
    """Where a table lists every voltage, the one that the unit's own page states."""
    attribute = tied[0].measure.meaning.attribute
    if not attribute or not attribute.selects or len({f.measure.value for f in tied}) < 2:
        return tied
    own = [f for f in others if f.statement.page_tags and not f.statement.models]
    own = [f for f in own if any(f.measure.quantity.near(t.measure.quantity, 1e-6) for t in tied)]
    return own if len({f.measure.quantity.high for f in own}) == 1 else tied


def _listed(facts: list[Fact]) -> str:
    several = len({fact.statement.models for fact in facts}) > 1

    def shown(fact: Fact) -> str:
        models = fact.statement.models
        return f"{fact.measure.value} ({models[0]})" if several and models else fact.measure.value

    values = list(dict.fromkeys(map(shown, facts)))
    return ", ".join(values[:_MOST_LISTED]) + (" and more" if len(values) > _MOST_LISTED else "")


def _lowered(name: str) -> str:
    """For the middle of a sentence, in which IEER is still IEER."""
    return name[0].lower() + name[1:] if name[1:2].islower() else name


def _other_basis(required: Measure, dossier: Dossier, around: Circumstances) -> Verdict | None:
    attribute = required.meaning.attribute
    for key in attribute.related if attribute else ():
        facts = [f for f in dossier.facts.get(key, ()) if f.statement.supply == "included"]
        if attribute and (fits := _fits(required, facts, dossier, around)):
            given = (
                f"{dossier.vocabulary.attributes[key].name} is given ({fits[0].fact.measure.value})"
            )
            return _on(
                fits[0].fact,
                "review",
                f"{given}, which is another basis: the requirement is {_lowered(attribute.name)}.",
            )
    return None
