"""A sheet of cells cut into the tables that a person sees on it."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from core.documents.model import Cell, Page, Paragraph, Table
from core.documents.source import check_count
from utils import limits

Row = list[Cell]
_SPARSE_FACTOR = 10
"""A table's grid may have this many times more places than a file may have filled cells."""


def cell_name(row: int, column: int) -> str:
    """`B4` for row 3 and column 1."""
    letters = ""
    column += 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def as_page(blocks: Iterable[Paragraph | Table], name: str = "") -> Page:
    """A page of a format without pages, from its blocks in reading order."""
    page = Page(None, name=name)
    for order, block in enumerate(blocks):
        block.order = order
        if isinstance(block, Table):
            page.tables.append(block)
        else:
            block.text = block.text.replace("\n", " ")
            page.paragraphs.append(block)
    return page


def sheet_tables(name: str, cells: list[Cell]) -> list[Table]:
    """Tables from the filled cells of a sheet, whose rows and columns are the sheet's own.

    Titles and notes stay with their table as rows of full width, so that they keep their `ref`.
    """
    return [
        compact(name, part)
        for band in _stacked(_rows(cells))
        for side in _side_by_side(band)
        for part in _stacked(side)
    ]


def _rows(cells: Iterable[Cell]) -> list[Row]:
    ordered = sorted(cells, key=lambda cell: (cell.row, cell.column))
    return [list(row) for _, row in groupby(ordered, lambda cell: cell.row)]


def _is_value(cell: Cell) -> bool:
    return bool(re.match(r"[-+<>≤≥~$]?\s*\.?\d|[A-Za-z]{1,5}[- ]?\d+[A-Za-z]?$", cell.text))


def _is_text_row(row: Row) -> bool:
    """A title or a note: one cell, perhaps after its number."""
    if len(row) == 2:
        marker = re.fullmatch(r"(?i)\(?(\d{1,2}|[a-z])[.)]|\d{1,2}|\*+|notes?:?", row[0].text)
        return bool(marker) and row[1].text.count(" ") >= 2
    return len(row) == 1


def _is_header(row: Row) -> bool:
    return len(row) > 1 and not any(map(_is_value, row))


def _stacked(rows: list[Row]) -> list[list[Row]]:
    """Cut where a new table begins under the data of another: at its title or its header."""
    tables: list[list[Row]] = []
    start = 0
    data: list[int] = []
    header: Row = []
    for index, row in enumerate(rows):
        if _is_text_row(row):
            continue
        if data and (cut := _cut_before(rows, data[-1], index, header)) is not None:
            tables.append(rows[start:cut])
            start, data, header = cut, [], []
        header = header or row
        if not _is_header(row):
            data.append(index)
    return [*tables, rows[start:]] if rows else []


def _cut_before(rows: list[Row], last_data: int, index: int, header: Row) -> int | None:
    """Where the table that `rows[index]` heads would begin; None if it goes on with the last."""
    row = rows[index]
    if not _is_header(row):
        return None
    first = index
    while first - 1 > last_data and _is_text_row(rows[first - 1]):
        first -= 1
    between = range(first, index + 1)
    gaps = [at for at in between if rows[at][0].row > _bottom(rows[at - 1])]
    titles = [at for at in between[:-1] if re.search(r"(?i)\bschedule\s*$", rows[at][0].text)]
    if not gaps and not titles:
        return None
    # A sparse row of words after a spacer, such as "SPARE", is data.
    if first == index and not all(cell.bold for cell in row) and 2 * len(row) <= len(header):
        return None
    # Labels with values in words look like headers, but head nothing.
    if len(row) == len(header) == 2 and first == index:
        return None
    before_title = [at for at in gaps if at < index]
    return titles[-1] if titles else (before_title or gaps)[-1]


def _bottom(row: Row) -> int:
    return max(cell.row + cell.row_span for cell in row)


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """Cut at an empty column if what stands to its right is a table by itself."""
    cells = [cell for row in rows for cell in row]
    reach = None
    for column, end in sorted({(cell.column, cell.column + cell.column_span) for cell in cells}):
        if reach is not None and column > reach:
            left = _rows(cell for cell in cells if cell.column < column)
            right = _rows(cell for cell in cells if cell.column >= column)
            if _stands_apart(left, right):
                return [left, *_side_by_side(right)]
        reach = max(reach or 0, end)
    return [rows]


def _stands_apart(left: list[Row], right: list[Row]) -> bool:
    """False for a spacer column, after which the same rows go on with more values."""
    bodies = [[row for row in side if len(row) > 1] for side in (left, right)]
    if min(map(len, bodies)) < 2:
        return False
    if bodies[0][0][0].text.casefold() == bodies[1][0][0].text.casefold():
        return True
    titled = all(len(side[0]) == 1 for side in (left, right))
    level = {row[0].row for row in bodies[1]} <= {row[0].row for row in left}
    named = titled and "schedule" in right[0][0].text.casefold()
    return named or not level


def compact(name: str, rows: list[Row]) -> Table:
    """A table without the empty rows and columns, in which every place has a cell."""
    body = [row for row in rows if not _is_text_row(row)]
    tops = [row[0].row for row in rows]
    lefts = sorted({cell.column for row in body for cell in row})
    if not lefts:
        lefts = [min(row[0].column for row in rows)]
    places = len(tops) * len(lefts)
    check_count(name, places, limits.CELLS * _SPARSE_FACTOR, "places in one table")
    cells: list[Cell] = []
    taken_until = [0] * len(lefts)
    for index, row in enumerate(rows):
        if _is_text_row(row) and max(taken_until) <= index and _spans_table(row, lefts, body):
            text = " ".join(cell.text for cell in row)
            cells.append(Cell(text, index, 0, 1, len(lefts), bold=row[0].bold, ref=row[-1].ref))
            continue
        placed: dict[int, Cell] = {}
        for cell in row:
            column = min(bisect_left(lefts, cell.column), len(lefts) - 1)
            if column in placed:
                cell = replace(cell, text=f"{placed[column].text} {cell.text}")
            placed[column] = replace(
                cell,
                row=index,
                column=column,
                row_span=bisect_left(tops, cell.row + cell.row_span) - index,
                column_span=max(1, bisect_left(lefts, cell.column + cell.column_span) - column),
            )
        for column in range(len(lefts)):
            if column in placed or taken_until[column] <= index:
                cell = placed.get(column) or Cell("", index, column)
                cells.append(cell)
                taken_until[column : column + cell.column_span] = [
                    index + cell.row_span
                ] * cell.column_span
    return Table(cells, len(tops), len(lefts))


def _spans_table(row: Row, lefts: list[int], body: list[Row]) -> bool:
    """False for a lone cell that belongs to its columns: a group header, or a value."""
    cell = row[0]
    if not body or cell.row > body[-1][0].row + 1:
        return True
    if cell.column <= lefts[0]:
        return cell.row_span == 1 and not (len(row) == 1 and _is_tag(cell, body))
    return cell.row + 1 < body[0][0].row or "schedule" in cell.text.casefold()


def _is_tag(cell: Cell, body: list[Row]) -> bool:
    """A row with a name and no values yet, which must not be taken for a value in each column."""
    return cell.row > body[0][0].row and " " not in cell.text and _is_value(cell)
