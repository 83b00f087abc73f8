"""The anatomy that all tables share: banners, headers and the labels of each cell."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from core.documents.model import Box, Cell, Table
from core.review.labels import Path
from core.review.lexicon import fold

Row = list[Cell | None]

_NUMERIC = re.compile(r"[<>≤≥~±(]? ?-?\.?\d[\d.,/ x:'\"°%()+-]*(?:[a-z°%\"'/.() 0-9-]{0,12})", re.I)


def text_of(cell: Cell | None) -> str:
    return fold(cell.text).removeprefix(": ") if cell else ""


def label_of(cell: Cell | None) -> str:
    """A heading's words, with those that a narrow column broke put together again."""
    return fold(re.sub(r"(?<=[A-Za-z]-)\n", "", cell.text)).rstrip(":") if cell else ""


def is_numeric(text: str) -> bool:
    return bool(_NUMERIC.fullmatch(text))


def filled(row: Iterable[Cell | None]) -> list[Cell]:
    """The distinct cells of a row or column that hold text."""
    return list({id(cell): cell for cell in row if cell and cell.text.strip()}.values())


def is_banner(row: Row) -> bool:
    """Whether the row is one piece of text across the table: a title, a section or a note."""
    cells = filled(row)
    if len(row) < 2 or not cells or len(cells) > 2:
        return False
    widest = max(cells, key=lambda cell: sum(other is cell for other in row))
    if sum(cell is widest for cell in row) >= max(2, 0.75 * len(row)):
        return len(cells) == 1 or widest.column_span > 5
    leads = cells[0] is row[0] or text_of(cells[0]).lower().endswith(" schedule")
    return len(cells) == 1 and len(row) > 2 and leads and cells[0].row_span == 1


def transposed(rows: Sequence[Row]) -> list[Row]:
    return [list(column) for column in zip(*rows, strict=True)]


def column_paths(header: Sequence[Row], columns: int) -> list[Path]:
    """Each column's headings, from the top down."""
    header = _spread_groups(header)
    return [
        tuple(label_of(cell) for cell in filled(row[column] for row in header))
        for column in range(columns)
    ]


def _spread_groups(header: Sequence[Row]) -> Sequence[Row]:
    """Where a file cannot merge cells, a group's heading stands over its first column only."""
    cells = [cell for row in header for cell in filled(row)]
    if len(header) < 2 or any(c.box or c.column_span > 1 or c.row_span > 1 for c in cells):
        return header
    spread = [list(row) for row in header]
    for depth, row in enumerate(spread[:-1]):
        for column in range(1, len(row)):
            below = spread[depth + 1][column - 1 : column + 1]
            same_group = all(upper[column] is upper[column - 1] for upper in spread[:depth])
            if not text_of(row[column]) and all(map(text_of, below)) and same_group:
                row[column] = row[column - 1]
    return spread


@dataclass(slots=True)
class Grid:
    titles: list[Cell]
    rows: list[Row]
    """Neither banners nor empty."""
    sections: list[str]
    """For each row, the banner that it stands under."""
    banners: list[Cell]
    """Those below the titles."""

    @property
    def columns(self) -> int:
        return len(self.rows[0]) if self.rows else 0


def grid_of(rows: Sequence[Row]) -> Grid:
    grid, section = Grid([], [], [], []), ""
    for row in rows:
        cells = filled(row)
        if is_banner(row):
            (grid.banners if grid.rows else grid.titles).extend(cells)
            section = label_of(cells[0]) if grid.rows and len(cells[0].text) < 70 else section
        elif cells:
            grid.rows.append(row)
            grid.sections.append(section)
    return grid


def unstacked(rows: Sequence[Row]) -> list[Row]:
    """Split a ruled row whose every cell stacks the same number of values, one for each label."""
    result: list[Row] = []
    for row in rows:
        stacks = [cell.text.splitlines() if cell else [] for cell in row]
        if result and _has_units_on_top(stacks):
            result.append([result[-1][0], *(_line_of(cell, 0) for cell in row[1:])])
            result.append([row[0], *(_line_of(cell, 1) for cell in row[1:])])
            continue
        depth = len(stacks[-1])
        numeric = sum(is_numeric(fold(line)) for line in stacks[-1])
        even = all(len(stack) == depth for stack in stacks[1:]) and len(filled(row)) == len(row)
        if depth < 2 or numeric < 2 or not even or len(stacks[0]) - depth not in (0, 1):
            result.append(row)
            continue
        heading = [_line_of(row[0], 0)] * len(row) if len(stacks[0]) > depth else None
        result += [heading] if heading else []
        for index in range(depth):
            pairs = zip(row, stacks, strict=True)
            result.append([_line_of(c, index + len(s) - depth) for c, s in pairs])
    return result


def _has_units_on_top(stacks: Sequence[Sequence[str]]) -> bool:
    """Whether the header's line of units has fallen into the first row of values."""
    return (
        len(stacks) > 3
        and len(stacks[0]) == 1
        and all(
            len(stack) == 2
            and stack[0][:1].isalpha()
            and len(stack[0]) < 9
            and is_numeric(stack[1])
            for stack in stacks[1:]
        )
    )


def _line_of(cell: Cell | None, index: int) -> Cell | None:
    if cell is None:
        return None
    texts = cell.text.splitlines()
    skipped = sum(len(text.split()) for text in texts[:index])
    words = cell.words[skipped : skipped + len(texts[index].split())]
    box = Box.around(word.box for word in words) if words else cell.box
    return replace(cell, text=texts[index], words=words, box=box)


def rows_of(table: Table) -> list[Row]:
    """The table's rows without the columns that are empty throughout."""
    return without_empty_columns(table.grid())


def without_empty_columns(rows: Sequence[Row]) -> list[Row]:
    used = [
        column
        for column, cells in enumerate(zip(*rows, strict=True))
        if any(cell and cell.column == column and cell.text.strip() for cell in cells)
    ]
    return [[row[column] for column in used] for row in rows]
