"""A schedule in the form of a panel's: one unit, as `label: value` pairs over its circuits."""

import re
from collections.abc import Iterator

from core.documents.model import Box, Cell, Line, Page, Table
from core.review.grids import Row, filled, grid_of, label_of, rows_of, text_of
from core.review.labels import Path
from core.review.lexicon import fold
from core.review.schedules.branches import trip_heading
from core.review.schedules.tables import Record, ScheduleTable, title_near

_FEWEST_PAIRS = 3
_HEADER_REACH = 130
_LEVEL = 4
_PAIR = re.compile(r"([A-Za-z][^:]{1,34}):\s*(.*)")
_NAMING = re.compile(
    r"^(?:branch )?(?:panel(?:board)?|tag|mark|designation|name|unit|equipment)\b"
    r"(?! type| rating| volt)|schedule$",
    re.I,
)
_NAMED = re.compile(
    r"(?:panel(?:board)?|schedule)\W+(?:schedule\W+)?"
    r"[\"']?([A-Z0-9][\w-]{0,9})[\"']?(?: schedule)?$",
    re.I,
)


def form_table(table: Table, page: Page) -> ScheduleTable | None:
    rows = rows_of(table)
    grid = grid_of(rows)
    pairs = _pairs_in(rows, page)
    if len(pairs) < _FEWEST_PAIRS and table.box:
        above = table.box._replace(y0=table.box.y0 - _HEADER_REACH, y1=table.box.y0)
        pairs += _line_pairs(page, above) if trip_heading(table) else []
    titles = [label_of(cell) for cell in grid.titles if len(cell.text) < 80]
    title = next(iter(titles), "") or title_near(table, page)
    tag = next((text_of(cell) for (label, *_), cell in pairs if _NAMING.search(label)), "")
    if not tag and (named := _NAMED.search(title)) and named[1].lower() != "schedule":
        tag = named[1]
    fields = [(path, cell) for path, cell in pairs if not _NAMING.search(path[0])]
    if not tag or len(tag) > 14 or len(fields) < _FEWEST_PAIRS:
        return None
    fields += _pairs_beside(table, page)
    circuits = table if trip_heading(table) else _circuits_under(table, page)
    if circuits:
        title = title if "panel" in title.lower() else f"{title} panelboard"
    last = max(cell.row for row in grid.rows for cell in filled(row)) if grid.rows else 0
    footer = [cell for cell in grid.banners if cell.row > last]
    return ScheduleTable(
        title, [Record([tag.strip("\"'")], fields)], footer, table, circuits=circuits
    )


def _pairs_beside(form: Table, page: Page) -> Iterator[tuple[Path, Cell]]:
    """The form's further columns, which stand level with it and name no unit of their own."""
    level = [
        table
        for table in page.tables
        if form.box and table.box and table.box.x0 >= form.box.x1
        if abs(table.box.y0 - form.box.y0) < _LEVEL
    ]
    for table in sorted(level, key=lambda table: table.box.x0 if table.box else 0):
        pairs = _pairs_in(rows_of(table), page)
        if len(pairs) < _FEWEST_PAIRS or any(_NAMING.search(path[0]) for path, _ in pairs):
            return
        yield from pairs


def _circuits_under(form: Table, page: Page) -> Table | None:
    for table in page.tables:
        if form.box and table.box and table.box.y0 > form.box.y0 and trip_heading(table):
            across, down = form.box.gap(table.box)
            if across < 0 and down < _HEADER_REACH / 2:
                return table
    return None


def _pairs_in(rows: list[Row], page: Page) -> list[tuple[Path, Cell]]:
    return [pair for row in rows for pair in _row_pairs(filled(row), page)]


def _row_pairs(cells: list[Cell], page: Page) -> Iterator[tuple[Path, Cell]]:
    for cell, following in zip(cells, [*cells[1:], None], strict=False):
        text = text_of(cell)
        if text.count(":") > 1 and cell.box:
            yield from _line_pairs(page, cell.box)
        elif text.endswith(":") and text.count(":") == 1:
            if following and ":" not in following.text:
                yield (label_of(cell),), following
        else:
            for line in re.split(r"\n|\s{3,}", cell.text):
                if (pair := _PAIR.fullmatch(fold(line))) and pair[2]:
                    yield (
                        (pair[1],),
                        Cell(pair[2], cell.row, cell.column, box=cell.box, ref=cell.ref),
                    )


def _line_pairs(page: Page, area: Box) -> Iterator[tuple[Path, Cell]]:
    lines = [line for line in page.lines if area.holds(*line.box.center)]
    for line in lines:
        if not (pair := _PAIR.fullmatch(fold(line.text))):
            continue
        if pair[2]:
            yield (pair[1],), Cell(pair[2], 0, 0, box=line.box, words=line.words)
        elif (value := _next_right(line, lines)) and ":" not in value.text:
            yield (pair[1],), Cell(value.text, 0, 0, box=value.box, words=value.words)


def _next_right(line: Line, lines: list[Line]) -> Line | None:
    beside = [
        other
        for other in lines
        if other.box.x0 >= line.box.x1 - 1 and other.box.y0 < line.box.center[1] < other.box.y1
    ]
    return min(beside, key=lambda other: other.box.x0, default=None)
