"""A submitted number, and how well it answers a required one."""

from dataclasses import dataclass

from core.review.judging.dossier import Fact


@dataclass(slots=True)
class Fit:
    fact: Fact
    score: float = 0
    doubt: str = ""
    """Why the fact is related to the requirement but cannot decide it."""

    def doubted(self, why: str) -> None:
        self.doubt = self.doubt or why
