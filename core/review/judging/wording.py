"""Judging what is not a number: listings, choices and features."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.review.demands import Feature, Listing, Pick
from core.review.judging.dossier import Dossier
from core.review.judging.verdict import Verdict
from core.review.lexicon import Terms
from core.review.mentions import Mention, phrases
from core.review.standards import Standard
from core.review.submittals.statements import Statement

NOT_STATED = "The submittal does not state it."
# Words of a feature may be this much further apart in the submittal than in the requirement.
_SPREAD = 2
_RELATED_SHARE = 0.6


def _unproven(statement: Statement, value: str = "") -> Verdict:
    """The verdict for something that is named, but not as a part of the product."""
    if statement.supply == "excluded":
        return Verdict("deviates", "The submittal says that it is not included.", statement, value)
    if statement.supply == "claimed":
        return Verdict(
            "review", "The vendor claims it, but no product data shows it.", statement, value
        )
    return Verdict(
        "not_shown", "It is offered as an option, and not marked as included.", statement, value
    )


def _first(statements: Sequence[Statement]) -> Statement:
    order = ("included", "excluded", "offered", "claimed")
    return min(statements, key=lambda statement: order.index(statement.supply))


def judge_listing(listing: Listing, dossier: Dossier) -> Verdict | None:
    def proves(required: Standard, found: Standard) -> bool:
        return required.same(found) or (
            not required.number and bool(required.bodies & found.bodies)
        )

    hits = {
        s: found
        for found, s in reversed(dossier.standards)
        if any(proves(r, found) for r in listing.standards)
    }
    if hits:
        statement = _first(list(reversed(hits)))
        denied = (
            set(dossier.vocabulary.content(hits[statement].text))
            <= dossier.readings.of(statement).denied
        )
        if statement.supply != "included":
            return _unproven(statement)
        if denied:
            return Verdict("review", "It is named in a negative sentence.", statement)
        return Verdict(
            "complies",
            f"The submittal states {hits[statement].text}.",
            statement,
            hits[statement].text,
        )
    bodies = frozenset().union(*(standard.bodies for standard in listing.standards))
    near = next(
        (
            s
            for found, s in dossier.standards
            if found.bodies & (bodies | ({"etl"} if "ul" in bodies else set()))
        ),
        None,
    )
    return (
        Verdict("not_shown", "The submittal does not name this standard.", near) if near else None
    )


@dataclass(frozen=True, slots=True)
class _Named:
    mention: Mention
    statement: Statement
    affirmed: bool
    rank: float
    sure: bool


def _rank(
    pick: Pick, mention: Mention, statement: Statement, dossier: Dossier
) -> tuple[float, bool] | None:
    """How directly a mention speaks of the required subject, and whether it can decide."""
    vocabulary, choice = dossier.vocabulary, pick.choice
    reading = dossier.readings.of(statement)
    label = (reading.context | frozenset(reading.terms)) - frozenset(mention.terms)
    shared = len((pick.words - choice.about) & label)
    rank = (mention.labelled and not statement.in_prose) + 0.5 * bool(
        statement.tags or statement.models or statement.code
    )
    if choice.by_label or choice.key == "discharge":
        own = frozenset(reading.terms) - choice.about - frozenset(mention.terms)
        rank += 2 * len(pick.words & own) - 0.5 * len(own - pick.words)
        if choice.by_label and not shared:
            return None
    if not choice.by_part:
        return rank, True
    mine, theirs = pick.parts, mention.parts
    whole = vocabulary.catalogue.body | vocabulary.own_names
    if theirs and theirs <= vocabulary.same_parts(mine):
        return rank + 3 + (mine == theirs), True
    if mine and theirs and not vocabulary.same_parts(mine).isdisjoint(theirs):
        return rank + 1, not mine < theirs or choice.any_part or theirs - mine <= whole
    if mine <= whole and theirs <= whole:
        return rank + 0.5, bool(
            mine and theirs
        ) or choice.any_part or shared > 0 or mention.option in pick.options
    if choice.any_part and not (mine - whole and theirs - whole):
        return rank, not theirs - whole or not mine
    return None


def judge_pick(pick: Pick, dossier: Dossier) -> Verdict | None:
    choice = pick.choice
    accepted = pick.options.union(
        *(() if pick.forbidden else choice.accepts.get(o, ()) for o in pick.options)
    )
    found = [
        _Named(mention, statement, affirmed, *ranked)
        for mention, affirmed, statement in dossier.named.get(choice, ())
        if (ranked := _rank(pick, mention, statement, dossier))
    ]
    stated = [n for n in found if n.affirmed and n.statement.supply == "included"]
    top = max((n.rank for n in stated if n.sure), default=0)
    leading = [n for n in stated if n.sure and (n.rank >= top - 0.4 or choice.inclusive)]
    meeting = [n for n in leading if n.mention.option in accepted]
    # "Stainless steel" beside "Type 304 stainless steel" is no second opinion.
    others = [
        n
        for n in leading
        if n.mention.option not in accepted
        and pick.options.isdisjoint(choice.vague.get(n.mention.option, ()))
    ]
    required = " or ".join(sorted(pick.options))
    if pick.forbidden:
        if meeting:
            return _said("deviates", f"{required} is not acceptable.", meeting[0])
        return (
            _said("complies", f"{others[0].mention.option} is submitted.", others[0])
            if others
            else None
        )
    depends = dossier.candidates and any(n.statement.models for n in leading)
    if (
        meeting
        and others
        and (
            depends
            or (choice.by_part or choice.coordination)
            and not any(o.statement is m.statement for o in others for m in meeting)
        )
    ):
        return _said(
            "review",
            f"The submittal names both {meeting[0].mention.option} and {others[0].mention.option}.",
            others[0],
        )
    if meeting:
        return _said("complies", f"{meeting[0].mention.option} is submitted.", meeting[0])
    absent = [
        n
        for n in found
        if n.sure
        and n.mention.option in accepted
        and (not n.affirmed or n.statement.supply != "included")
    ]
    if others and not choice.inclusive:
        also = next(
            (
                n
                for n in stated
                if n.mention.option in accepted and n.sure and not others[0].mention.labelled
            ),
            None,
        )
        if also:
            return _said(
                "review",
                f"The submittal names both {also.mention.option} and {others[0].mention.option}.",
                others[0],
            )
        return _said(
            "deviates",
            f"{others[0].mention.option} is submitted, and {required} is required.",
            others[0],
        )
    if absent:
        if denied := next(
            (n for n in absent if not n.affirmed and n.statement.supply == "included"), None
        ):
            return _said("deviates", "The submittal rules it out.", denied)
        return _unproven(_first([n.statement for n in absent]))
    if vague := leading or stated:
        return _said(
            "review",
            f"{vague[0].mention.option} is named, which does not show {required} here.",
            vague[0],
        )
    return None


def _said(status: str, reason: str, named: _Named) -> Verdict:
    return Verdict(status, reason[0].upper() + reason[1:], named.statement)  # type: ignore[arg-type]


def _share(
    wording: Terms, feature: Feature, statement: Statement, dossier: Dossier
) -> tuple[float, bool]:
    """How much of the wording a statement has, and whether it has all of it, of the same thing."""
    vocabulary, reading = dossier.vocabulary, dossier.readings.of(statement)
    own = frozenset(reading.terms)
    wanted = frozenset(wording)
    if wanted in vocabulary.catalogue.implied and vocabulary.catalogue.implied[wanted] <= own:
        own |= wanted
    present = wanted & (own | reading.context)
    share = len(present) / len(wanted)
    if share < 1 or len(wanted & own) < len(wanted) / 2 or wanted & reading.denied:
        return share, False
    places = [[i for i, term in enumerate(reading.terms) if term == word] for word in wanted]
    anchors = min(filter(None, places), key=len, default=[0])
    close = any(
        all(
            not spots or min(abs(spot - a) for spot in spots) <= len(wanted) + _SPREAD
            for spots in places
        )
        for a in anchors
    )
    parts = vocabulary.parts_in(reading.terms) | vocabulary.parts_in(tuple(reading.context))
    whole = vocabulary.catalogue.body | vocabulary.own_names | wanted
    same = not vocabulary.same_parts(feature.parts).isdisjoint(parts)
    spoken_of = same or bool(feature.subject & (own | reading.context))
    elsewhere = bool(feature.parts - whole) and bool(parts - whole) and not same
    if len(wanted) == 1:
        # One word proves little: it must be said of the subject, or be what the statement is about.
        named = any(
            vocabulary.content(statement.text[slice(*span)])[-1:] == wording
            for span in phrases(statement.text)
        )
        thing = len(own) <= 14 and (
            named or bool(statement.flag) or (len(own) <= 3 and not statement.in_prose)
        )
        return share, (spoken_of and len(own) <= 20) or (
            thing and not elsewhere and not (feature.subject and parts - whole)
        )
    return share, close and (spoken_of or not elsewhere or len(wanted) > 2)


def judge_feature(feature: Feature, dossier: Dossier) -> Verdict | None:
    whole: list[Statement] = []
    partial: list[tuple[float, Statement]] = []
    for wording in feature.wordings:
        wording = tuple(map(dossier.spelled, wording))
        implied = dossier.vocabulary.catalogue.implied.get(frozenset(wording), frozenset())
        for statement in dossier.holding((*wording, *implied)):
            share, complete = _share(wording, feature, statement, dossier)
            reading = dossier.readings.of(statement)
            if complete or (
                statement.supply == "excluded"
                and _names_same_thing(wording, reading.terms, dossier)
            ):
                whole.append(statement)
            elif share >= _RELATED_SHARE and len(wording) > 1:
                partial.append((share, statement))
    if whole:
        # What the order says of an item outranks what the catalogue says in passing.
        flagged = [s for s in whole if (s.flag or s.code) and s.supply in ("included", "excluded")]
        sentences = [s for s in whole if s.in_prose or not dossier.readings.of(s).measures]
        statement = _first(sorted(flagged or sentences or whole, key=lambda s: len(s.text)))
        if feature.forbidden:
            included = statement.supply == "included"
            return (
                Verdict("review", "The submittal names what is not acceptable.", statement)
                if included
                else None
            )
        if statement.supply != "included":
            return _unproven(statement)
        return Verdict("complies", "The submittal states it.", statement)
    if partial:
        statement = max(
            partial, key=lambda pair: (pair[0], pair[1].supply == "included", -len(pair[1].text))
        )[1]
        if statement.supply in ("included", "claimed"):
            return Verdict(
                "review", "The submittal has similar wording, which does not prove it.", statement
            )
    return None


def _names_same_thing(wording: Terms, terms: Terms, dossier: Dossier) -> bool:
    """Whether an item that is not included is the required one under a shorter name."""
    name = set(terms) - dossier.vocabulary.lexicon.soft - dossier.vocabulary.own_names
    return (
        bool(name)
        and name <= set(wording)
        and wording[-1] in name
        and len(name) >= len(wording) / 2
    )


def closest(text: str, dossier: Dossier, count: int = 1) -> list[Statement]:
    """The statements that share most of a requirement's rarer words."""
    vocabulary = dossier.vocabulary
    wanted = (
        set(vocabulary.content(text))
        - vocabulary.lexicon.soft
        - vocabulary.own_names
        - {"minimum", "maximum"}
    )
    wanted = {term for term in wanted if not term.replace(".", "").isdigit() and len(term) > 1}
    scored = []
    for statement in dossier.holding(sorted(wanted)):
        terms = dossier.readings.of(statement).terms
        shared = wanted.intersection(terms)
        if len(shared) >= min(2, len(wanted)) or (
            shared
            and (
                count > 1 or (len(wanted) <= 3 and statement.text[-1:].islower() and len(terms) > 2)
            )
        ):
            scored.append((sum(map(dossier.rarity, sorted(shared))) - len(terms) / 100, statement))
    return [statement for _, statement in sorted(scored, key=lambda pair: -pair[0])[:count]]
