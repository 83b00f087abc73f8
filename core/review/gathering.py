"""Fewer rows for the engineer, with nothing lost."""

from collections.abc import Sequence
from dataclasses import replace

from core.review.demands import Ask, Demand, Feature, Pick, Requirement, Settled
from core.review.features import shorten
from core.review.judging.verdict import Verdict
from core.review.judging.wording import NOT_STATED
from core.review.measures import Measure

Judged = tuple[Requirement, Verdict]
_LONGEST_VALUE = 280


def gather_unstated(judged: Sequence[Judged | None]) -> list[Judged | None]:
    """Make one finding of all that a passage asks in words, and the submittal is silent on.

    The same holds for its unedited options, and for what it says that does not apply. The first
    of them stands for all, and None takes the place of the others.
    """
    groups: dict[object, list[list[tuple[int, Judged]]]] = {}
    for index, pair in enumerate(judged):
        if pair and _is_gathered(*pair):
            requirement, verdict = pair
            where = requirement.passage or (requirement.label, requirement.place.quote)
            rows = groups.setdefault((where, verdict.reason), [[]])
            if len(_values([*(own for _, own in rows[-1]), pair])) > _LONGEST_VALUE and rows[-1]:
                rows += [[]] if verdict.reason == NOT_STATED else []
            rows[-1].append((index, pair))
    gathered = list(judged)
    for row in (row for rows in groups.values() for row in rows if len(row) > 1):
        for index, _ in row:
            gathered[index] = None
        gathered[row[0][0]] = _together([pair for _, pair in row])
    return gathered


def _is_gathered(requirement: Requirement, verdict: Verdict) -> bool:
    demand = requirement.ask.demand
    if isinstance(demand, Settled):
        return True
    is_worded = isinstance(demand, Feature | Pick) and not demand.forbidden
    is_unnamed = isinstance(demand, Measure) and demand.key is None
    return verdict.reason == NOT_STATED and (is_worded or is_unnamed)


def _wording(ask: Ask) -> str:
    if isinstance(ask.demand, Measure):
        return ask.demand.name.rpartition(": ")[2] or ask.value
    return ask.value


def _values(group: Sequence[Judged]) -> str:
    said = dict.fromkeys(_wording(own.ask).rstrip(".") for own, _ in group)
    return ", ".join(own for own in said if not any(own != o and own in o for o in said))


def _together(group: list[Judged]) -> Judged:
    first, passage = group[0][0], group[0][0].passage
    values = _values(group)
    title = passage.title if passage else ""
    if isinstance(first.ask.demand, Settled):
        name, value = title or first.ask.name, shorten(values, _LONGEST_VALUE)
    elif len({own.ask.value for own, _ in group}) == 1:
        name, value = first.ask.name, first.ask.value
    else:
        subject, colon, _ = first.ask.name.partition(": ")
        title = title or (subject if colon else "")
        name, value = f"{title}: {values}" if title else values, values
    whole = replace(first, ask=Ask(shorten(name), value, _demand([own.ask for own, _ in group])))
    if passage and len({own.place.quote for own, _ in group}) > 1:
        whole = replace(whole, label=passage.label, place=passage.place)
    return whole, next((verdict for _, verdict in group if verdict.statement), group[0][1])


def _demand(asks: list[Ask]) -> Demand:
    """What a passage that a reader finds must say to meet all of them."""
    demands = (ask.demand.wording if isinstance(ask.demand, Pick) else ask.demand for ask in asks)
    features = [demand for demand in demands if isinstance(demand, Feature)]
    if not features:
        return asks[0].demand
    terms = (term for feature in features for way in feature.wordings[:1] for term in way)
    return replace(features[0], wordings=(tuple(dict.fromkeys(terms)),), count=0)
