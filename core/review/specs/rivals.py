"""Neighbouring clauses that ask for different options are for different circumstances."""

from collections.abc import Sequence
from dataclasses import replace

from core.review.demands import Pick, Requirement


def with_rivals_conditional(requirements: Sequence[Requirement]) -> list[Requirement]:
    """Where one item wants Type 1 and the next Type 4X, missing either is no deviation."""
    groups: dict[object, list[tuple[int, Pick]]] = {}
    for index, requirement in enumerate(requirements):
        pick, above = requirement.ask.demand, requirement.label.rpartition(".")[0]
        if isinstance(pick, Pick) and not pick.forbidden and not pick.choice.by_label:
            key = (above, pick.choice, pick.parts, pick.thing, requirement.ask.only_for)
            groups.setdefault(key, []).append((index, pick))
    found = list(requirements)
    for group in groups.values():
        for index, pick in group:
            if any(_excludes(pick, rival) for _, rival in group):
                found[index] = replace(
                    found[index], ask=replace(found[index].ask, conditional=True)
                )
    return found


def _excludes(one: Pick, other: Pick) -> bool:
    def named(pick: Pick) -> frozenset[str]:
        return pick.options.union(*(pick.choice.vague.get(option, ()) for option in pick.options))

    is_material = one.choice.key == "material"
    return not is_material and not one.choice.inclusive and named(one).isdisjoint(named(other))
