"""What each addendum replaced, kept until the findings exist that must show it."""

from collections.abc import Sequence
from dataclasses import replace

from core.review.demands import Pick, Requirement, Settled
from core.review.findings import Case
from core.review.lexicon import fold
from core.review.measures import Measure
from core.review.model import Revision
from core.review.places import Place
from core.review.tags import tag_key


class Ledger:
    def __init__(self) -> None:
        self._revisions: dict[tuple[str, Place, str], dict[str, list[Revision]]] = {}
        """By tag, place and label, then by the name of what is asked."""

    def supersede(
        self,
        among: Sequence[Requirement],
        old: Sequence[Requirement],
        new: Sequence[Requirement],
        addendum: str,
        tag: str = "",
    ) -> list[Requirement]:
        """`among`, with `new` in the place of `old`."""
        for requirement in new:
            was = counterpart(requirement, old) or next(iter(old), None)
            history = self._history(was, tag) if was else []
            if was is None or fold(was.ask.value).lower() != fold(requirement.ask.value).lower():
                history = [
                    *history,
                    Revision(addendum, requirement.source, was.evidence() if was else None),
                ]
            key = (tag_key(tag), requirement.place, requirement.label)
            self._revisions.setdefault(key, {})[requirement.ask.name] = history
        gone = set(map(id, old))
        at = next((index for index, own in enumerate(among) if id(own) in gone), len(among))
        return [*among[:at], *new, *(own for own in among[at:] if id(own) not in gone)]

    def show(self, case: Case) -> None:
        for requirement in case.requirements:
            tag = (case.finding.tag or "") if requirement.source == "schedule" else ""
            case.finding.revisions += self._history(requirement, tag)

    def _history(self, requirement: Requirement, tag: str) -> list[Revision]:
        own = self._revisions.get((tag_key(tag), requirement.place, requirement.label), {})
        return own.get(requirement.ask.name, next(iter(own.values()), []))


def counterpart(requirement: Requirement, others: Sequence[Requirement]) -> Requirement | None:
    """The one that asks about the same thing."""
    named = [other for other in others if other.ask.name == requirement.ask.name]
    alike = [other for other in others if _about(other) and _about(other) == _about(requirement)]
    return next(iter(named or alike), None)


def _about(requirement: Requirement) -> object:
    demand = requirement.ask.demand
    return demand.key if isinstance(demand, Measure) else isinstance(demand, Pick) and demand.choice


def deleted(old: Sequence[Requirement], place: Place, addendum: str) -> list[Requirement]:
    """They stay in the review, so that both the requirement and its deletion are shown."""
    settled = Settled("not_applicable", f"{addendum} deletes it.")
    return [
        replace(
            own, place=place, ask=replace(own.ask, value="Deleted", demand=settled, only_for=())
        )
        for own in old
    ]
