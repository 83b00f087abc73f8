"""The outcome of judging one requirement."""

from dataclasses import dataclass, replace

from core.review.model import Evidence, Status
from core.review.submittals.statements import Statement

WORST_FIRST: tuple[Status, ...] = (
    "conflict",
    "deviates",
    "review",
    "not_shown",
    "complies",
    "not_applicable",
)


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    reason: str
    statement: Statement | None = None
    value: str = ""

    def doubted(self, why: str) -> "Verdict":
        return replace(self, status="review", reason=f"{self.reason} {why}") if why else self

    def evidence(self) -> Evidence | None:
        statement = self.statement
        if statement is None:
            return None
        return statement.place.evidence(statement.label, self.value or statement.shown[:280])
