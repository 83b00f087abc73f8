"""Undoing the ways in which a table scatters what belongs in one cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from core.documents.model import Box, Cell, Word
from core.review.catalogue import Language
from core.review.grids import Row, filled, label_of, text_of
from core.review.labels import Path
from core.review.quantities import Units

Field = tuple[Path, Cell]

_LETTERS = re.compile(r"[A-Z]{1,5}-?")
_NUMBERS = re.compile(r"-?\d{1,3}[A-Z]?(?:(?: ?[-.,&] ?| thru )\d{1,3}[A-Z]?)*", re.I)
_NUMBER_HEADING = re.compile(r"(?:no\.?|num(?:ber)?|#)?", re.I)
_UNITS_HEADING = re.compile(r"units?(?: of measure)?|u\.?o\.?m\.?", re.I)
_VALUE_HEADING = re.compile(r"value|amount", re.I)
_HEADER_DEPTH = 8


def with_whole_tags(rows: Sequence[Row], language: Language) -> list[Row]:
    """Join the halves of a hexagon's tag, "P" and "1", whether side by side or stacked."""
    joined = [list(row) for row in rows]
    for top, row in enumerate(rows[:_HEADER_DEPTH]):
        for column, cell in enumerate(row):
            heading = label_of(cell)
            if language.tag_heading.search(heading) or language.weak_tag_heading.search(heading):
                _join_stacked(joined[top + 1 :], column)
                for beside in row[column + 1 : column + 2]:
                    if beside is cell or _NUMBER_HEADING.fullmatch(label_of(beside)):
                        _join_beside(joined[top + 1 :], column)
    return joined


def _join_beside(rows: Sequence[Row], column: int) -> None:
    for row in rows:
        if tag := _whole_tag(row[column], row[column + 1]):
            row[column] = row[column + 1] = tag


def _join_stacked(rows: Sequence[Row], column: int) -> None:
    for upper, lower in pairwise(rows):
        pairs = (pair for at, pair in enumerate(zip(upper, lower, strict=True)) if at != column)
        one_unit = all(a is b or not text_of(a) or not text_of(b) for a, b in pairs)
        if one_unit and (tag := _whole_tag(upper[column], lower[column])):
            upper[column] = lower[column] = tag


def _whole_tag(letters: Cell | None, numbers: Cell | None) -> Cell | None:
    first, second = text_of(letters), text_of(numbers)
    if not (letters and numbers and _LETTERS.fullmatch(first) and _NUMBERS.fullmatch(second)):
        return None
    box = Box.around((letters.box, numbers.box)) if letters.box and numbers.box else None
    return replace(numbers, text=f"{first.rstrip('-')}-{second.lstrip('-')}", box=box)


def with_units_applied(fields: Sequence[Field], units: Units) -> Iterator[Field]:
    """Move the unit in a column of its own into the heading of the value before it."""

    def is_unit(path: Path, cell: Cell) -> bool:
        return bool(_UNITS_HEADING.fullmatch(path[-1]) and units.spelled(text_of(cell)))

    for index, (path, cell) in enumerate(fields):
        if is_unit(path, cell):
            continue
        for beside, unit in fields[index + 1 : index + 2]:
            adjacent = (unit.row, unit.column) in (
                (cell.row, cell.column + cell.column_span),
                (cell.row + cell.row_span, cell.column),
            )
            if adjacent and is_unit(beside, unit):
                path = path[:-1] if path[1:] and _VALUE_HEADING.fullmatch(path[-1]) else path
                path = (*path[:-1], f"{path[-1]} ({text_of(unit)})")
        yield path, cell


def with_parted_headings(rows: list[Row]) -> list[Row]:
    """Headings that share one box, with no rules between them, each over its own column."""
    return [_parted(row, below) or row for row, below in zip(rows, [*rows[1:], []], strict=True)]


def _parted(row: Row, below: Row) -> Row:
    cells, boxes = filled(row), [cell.box for cell in filled(below) if cell.box]
    if len(cells) != 1 or not len(boxes) == len(row) > 3:
        return []
    whole = cells[0]
    shares = [[w for w in whole.words if box.x0 <= w.box.x0 < w.box.x1 <= box.x1] for box in boxes]
    if not all(shares) or sum(map(len, shares)) < len(whole.words):
        return []
    return [_heading(whole, column, words) for column, words in enumerate(shares)]


def _heading(whole: Cell, column: int, words: list[Word]) -> Cell:
    if any(word.angle for word in words):  # They are read from the bottom up.
        words = sorted(words, key=lambda word: (round(word.box.x0), -word.box.y0))
    box = Box.around(word.box for word in words)
    return Cell(" ".join(word.text for word in words), whole.row, column, box=box, words=words)
