"""Traps that turn a verdict into a question, though the two numbers compare cleanly."""

import re
from collections.abc import Sequence

from core.review.demands import Requirement
from core.review.judging.dossier import Dossier
from core.review.judging.verdict import Verdict
from core.review.measures import Measure

# Excel shows 1/2 as a date, and a lost space makes 1 1/2 into 11/2.
_GARBLED_FRACTION = re.compile(
    r"(?i)^\d{1,2}-(?:jan|feb|mar|apr|may|jul)\b|^(?:jan|feb|mar)-\d|(?<![\d/-])[1-9][1357]/[248](?![\d/])"
)
_CONDITIONS = ("ambient", "entering_air", "entering_water", "altitude", "glycol")
_RATINGS = ("capacity", "heat_rejection")


def caution(requirement: Requirement, verdict: Verdict, dossier: Dossier) -> str:
    """Why the engineer must look at a decided finding after all; empty if there is no reason."""
    statement, required = verdict.statement, requirement.ask.demand
    if requirement.place.doubtful or (statement and statement.place.doubtful):
        return "The scan is unclear here: check the digits."
    if statement and dossier.only_some_models(statement):
        return "It is said of some models only, and none is selected."
    if verdict.status == "deviates" and requirement.ask.conditional:
        return "The requirement has a condition: check that it holds here."
    if dossier.selection.presumed and requirement.source == "schedule":
        return "The submittal has no tag, and may be for another unit of this schedule."
    if not isinstance(required, Measure) or statement is None:
        return ""
    if required.quantity.dimension == "length" and any(
        map(_GARBLED_FRACTION.search, (requirement.place.quote, statement.text))
    ):
        return "A fraction seems to have been garbled: check the size."
    if (
        required.key == "mocp"
        and verdict.status == "complies"
        and re.search(r"(?i)breaker|hacr", requirement.label)
        and re.search(
            r"(?i)^(?!.*(?:breaker|hacr|\bcb\b)).*\bfuse", statement.label.rpartition(" / ")[2]
        )
    ):
        return "It is a maximum fuse, which a breaker does not satisfy."
    if required.key == "operating_weight" and verdict.status == "complies":
        curbs = (
            f
            for f in dossier.facts.get("operating_weight", ())
            if "curb" in f.measure.meaning.parts
        )
        added = next(
            (
                f.measure
                for f in curbs
                if f.statement.supply == "included" and f.statement is not statement
            ),
            None,
        )
        own = [m for m in dossier.readings.of(statement).measures if m.key == required.key]
        total = bool(own) and any("total" in m.meaning.terms for m in (own[0], added) if m)
        if (
            added
            and own
            and not total
            and own[0].quantity.in_base()[1] + added.quantity.in_base()[1]
            > required.quantity.in_base()[1]
        ):
            return f"With the curb's {added.value} it is over the limit."
    return ""


def other_conditions(
    capacity: Requirement, judged: Sequence[tuple[Requirement, Verdict]], family: str
) -> str:
    """A capacity proves nothing if it was rated at other conditions than the scheduled ones."""
    measure = capacity.ask.demand
    if not isinstance(measure, Measure) or measure.key not in _RATINGS:
        return ""
    conditions = (
        ("ambient", "leaving_water", "altitude", "glycol") if family == "chiller" else _CONDITIONS
    )
    duty = measure.meaning.facets.get("duty")
    for requirement, verdict in judged:
        other = requirement.ask.demand
        if (
            verdict.status == "deviates"
            and isinstance(other, Measure)
            and other.key in conditions
            and not other.in_prose
            and (other.meaning.facets.get("duty") in (duty, None) or duty is None)
        ):
            return f"But it is rated at {verdict.value}, not at the scheduled {other.value}."
    return ""
