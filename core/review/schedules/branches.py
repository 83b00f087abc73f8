"""A panel's circuit table as requirements: so many breakers of each trip and number of poles."""

import re
from collections.abc import Iterator

from core.documents.model import Cell, Page, Table
from core.review.demands import Ask, Breakers, Requirement
from core.review.grids import text_of
from core.review.places import cell_place

TRIP = re.compile(r"(?i)(?:(?:bkr|breaker|cb|c/b)\W* )?trip\b.{0,10}|bkr\.?|breaker|c/?b|ocpd?|a/p")
POLES = re.compile(r"(?i)(?:(?:#|no\.?) (?:of )?)?poles?|p")
NUMBER = re.compile(r"(?i)(?:ckt|cct|circuit)\.?(?: ?(?:no\.?|#))?|no\.?|#")
_RATING = re.compile(r"(?i)(\d{2,4}) ?a?t?(?: ?[/-] ?([123]) ?p?)?")


def rating(trip: str, poles: str) -> tuple[int, int] | None:
    """The amperes and poles of "20" and "1", or of "20/1". Poles are 0 where they are not given."""
    if not (found := _RATING.fullmatch(trip)):
        return None
    count = found[2] or poles[:1]
    return int(found[1]), int(count) if count in ("1", "2", "3") else 0


def size_of(trip: int, poles: int) -> str:
    return f"{trip} A, {poles}-pole" if poles else f"{trip} A"


def trip_heading(table: Table) -> Cell | None:
    trips = (cell for cell in table.cells if TRIP.fullmatch(text_of(cell)))
    return max(trips, key=lambda cell: cell.row, default=None)


def branch_requirements(file: str, page: Page, table: Table) -> list[Requirement]:
    groups: dict[tuple[int, int], list[tuple[str, Cell]]] = {}
    for size, number, cell in _circuits(table):
        groups.setdefault(size, []).append((number, cell))
    requirements = []
    for (trip, poles), circuits in sorted(groups.items()):
        demand = Breakers(trip, poles, len(circuits), tuple(n for n, _ in circuits if n))
        words = size_of(trip, poles)
        ask = Ask(f"Branch breakers, {words}", f"{len(circuits)} × {words}", demand)
        place = cell_place(file, page, circuits[0][1])
        requirements.append(Requirement("schedule", "Circuits / Trip", place, ask))
    return requirements


def _circuits(table: Table) -> Iterator[tuple[tuple[int, int], str, Cell]]:
    """Each breaker's rating, circuit number and cell. Odd and even circuits stand side by side."""
    if not (heading := trip_heading(table)):
        return
    rows = table.grid()
    heads = [text_of(cell) for cell in rows[heading.row]]

    def nearest(pattern: re.Pattern[str], column: int) -> int | None:
        named = (index for index, head in enumerate(heads) if pattern.fullmatch(head))
        return min(named, key=lambda index: abs(index - column), default=None)

    trips = [column for column, head in enumerate(heads) if head == text_of(heading)]
    numbers = [column for column, head in enumerate(heads) if NUMBER.fullmatch(head)]
    for side, column in enumerate(trips):
        poles = nearest(POLES, column)
        number = numbers[side] if len(numbers) == len(trips) else None
        for index, row in enumerate(rows[heading.row + 1 :], heading.row + 1):
            cell = row[column]
            size = rating(text_of(cell), text_of(row[poles]) if poles is not None else "")
            if cell and size and (cell.row, cell.column_span) == (index, 1):
                yield size, text_of(row[number]) if number is not None else "", cell
