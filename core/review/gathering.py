"""Fewer rows for the engineer, with nothing lost."""

from collections.abc import Sequence
from dataclasses import replace

from core.review.demands import Ask, Feature, Requirement
from core.review.features import shorten
from core.review.judging.verdict import Verdict
from core.review.judging.wording import NOT_STATED

Judged = tuple[Requirement, Verdict]


def gather_unstated(judged: Sequence[Judged | None]) -> list[Judged | None]:
    """Make one finding of all the features of a sentence on which the submittal is silent.

    The first of them stands for all, and None takes the place of the others.
    """
    groups: dict[tuple[str, str], list[tuple[int, Judged]]] = {}
    for index, pair in enumerate(judged):
        if pair and isinstance(pair[0].ask.demand, Feature) and pair[1].reason == NOT_STATED:
            groups.setdefault((pair[0].label, pair[0].place.quote), []).append((index, pair))
    gathered = list(judged)
    for group in (group for group in groups.values() if len(group) > 1):
        for index, _ in group:
            gathered[index] = None
        gathered[group[0][0]] = _together([pair for _, pair in group])
    return gathered


def _together(group: list[Judged]) -> Judged:
    asks = [requirement.ask for requirement, _ in group]
    features = [ask.demand for ask in asks if isinstance(ask.demand, Feature)]
    terms = (term for feature in features for way in feature.wordings[:1] for term in way)
    whole = replace(features[0], wordings=(tuple(dict.fromkeys(terms)),), count=0)
    values = [ask.value for ask in asks]
    ask = Ask(shorten(", ".join((asks[0].name, *values[1:]))), ", ".join(values), whole)
    near = next((verdict for _, verdict in group if verdict.statement), group[0][1])
    return replace(group[0][0], ask=ask), near
