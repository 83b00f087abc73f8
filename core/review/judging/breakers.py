"""Scheduled branch breakers against a submittal's circuit table or bill of materials."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.review.demands import Breakers
from core.review.judging.verdict import Verdict
from core.review.schedules.branches import NUMBER, POLES, TRIP, rating, size_of
from core.review.submittals.statements import Statement

_LINE = re.compile(
    r"(?i)^(?:\(?(?P<count>\d{1,3})\)? ?(?:[-x] ?| ))?.*?\b(?:"
    r"(?P<trip>\d{2,4}) ?a(?:mps?|t)?[ ,/-]+(?P<poles>[123])[ -]?p(?:ole)?"
    r"|(?P<first>[123])[ -]?p(?:ole)?[ ,/-]+(?P<second>\d{2,4}) ?a(?:mps?|t)?)\b"
)
_COUNT = re.compile(r"(?i)qty\.?|quantity")
_NO_BRANCH = re.compile(r"(?i)\bmain\b|\bmcb\b|\bspace\b|\bprovision")


@dataclass(frozen=True, slots=True)
class _Listed:
    trip: int
    poles: int
    count: int | None
    circuit: str
    statement: Statement


def judge_breakers(demand: Breakers, statements: Sequence[Statement]) -> Verdict | None:
    """None when the submittal lists no branch breakers for this panel."""
    own = [s for s in statements if s.supply == "included" and (s.tags or s.page_tags)]
    listed = list(_in_circuit_table(own)) or list(_in_lines(own))
    if not listed:
        return None
    alike = [b for b in listed if b.trip == demand.trip and _same_poles(b, demand)]
    for other in listed:
        if other.circuit in demand.circuits and other not in alike:
            size = size_of(other.trip, other.poles)
            return Verdict("deviates", f"Circuit {other.circuit} is {size}.", other.statement, size)
    if not alike:
        return Verdict(
            "deviates", "The submitted breakers include none of this size.", listed[0].statement
        )
    count, first = sum(breaker.count or 1 for breaker in alike), alike[0].statement
    value = f"{count} × {demand.trip} A"
    if count >= demand.count:
        return Verdict(
            "complies", f"{count} submitted, and {demand.count} scheduled.", first, value
        )
    if any(breaker.count is None for breaker in alike):
        return Verdict("review", "This size is listed, but how many could not be read.", first)
    return Verdict(
        "deviates", f"Only {count} submitted, of {demand.count} scheduled.", first, value
    )


def _same_poles(breaker: _Listed, demand: Breakers) -> bool:
    return breaker.poles == demand.poles or not (breaker.poles and demand.poles)


def _beside(statement: Statement, heading: re.Pattern[str]) -> str:
    cells = (cell for cell in statement.row if any(map(heading.fullmatch, cell.path[-2:])))
    return next((cell.text for cell in cells if cell.text.isdigit() and cell is not statement), "")


def _in_circuit_table(statements: Sequence[Statement]) -> Iterator[_Listed]:
    for statement in statements:
        if not statement.row or not any(map(TRIP.fullmatch, statement.path[-2:])):
            continue
        size = rating(statement.text, _beside(statement, POLES))
        circuit, count = _beside(statement, NUMBER), _beside(statement, _COUNT)
        if size and (circuit or count) and not _NO_BRANCH.search(" ".join(statement.path[1:])):
            yield _Listed(*size, int(count or 1), "" if count else circuit, statement)


def _in_lines(statements: Sequence[Statement]) -> Iterator[_Listed]:
    for statement in statements:
        line = _LINE.match(statement.text)
        if line and not _NO_BRANCH.search(f"{statement.text} {statement.path[1:]}"):
            count = line["count"] or _beside(statement, _COUNT)
            trip, poles = line["trip"] or line["second"], line["poles"] or line["first"]
            yield _Listed(int(trip), int(poles), int(count) if count else None, "", statement)
