"""What follows from a thing being included, left out, offered or only claimed."""

from collections.abc import Sequence

from core.review.judging.verdict import Verdict
from core.review.submittals.statements import Statement

_SUREST_FIRST = ("included", "excluded", "offered", "claimed")


def best_supplied(statements: Sequence[Statement]) -> Statement:
    return min(statements, key=lambda statement: _SUREST_FIRST.index(statement.supply))


def unproven(statement: Statement) -> Verdict:
    """The verdict for something that is named, but not as a part of the product."""
    if statement.supply == "excluded":
        return Verdict("deviates", "The submittal says that it is not included.", statement)
    if statement.supply == "claimed":
        return Verdict("review", "The vendor claims it, but no product data shows it.", statement)
    reason = "It is offered as an option, and not marked as included."
    return Verdict("not_shown", reason, statement)
