"""Finding the schedules on a page: a table whose rows, or columns, are tagged units."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from core.documents.model import Box, Cell, Page, Paragraph, Table
from core.review.catalogue import Language
from core.review.grids import (
    Row,
    column_paths,
    filled,
    grid_of,
    is_banner,
    is_numeric,
    label_of,
    rows_of,
    text_of,
    transposed,
)
from core.review.labels import Path
from core.review.lexicon import fold
from core.review.tags import expand_tags

_SCHEDULE = re.compile(r"\bschedules?\b", re.I)
_LETTER_TAG = re.compile(r"[A-Z]{1,3}\d{0,3}[A-Z]{0,2}|\d{1,4}[A-Z]?|[A-Z]+-[A-Z0-9]+", re.I)
_HEADER_DEPTH = 8
_TITLE_REACH = 70


@dataclass(slots=True)
class Record:
    """One row of a schedule, or one column of a transposed one."""

    tags: list[str]
    fields: list[tuple[Path, Cell]]
    aliases: list[str] = field(default_factory=list)


@dataclass(slots=True)
class ScheduleTable:
    title: str
    records: list[Record]
    footer: list[Cell]
    """What stands inside the frame below the units: notes and legends."""
    table: Table


@dataclass(frozen=True, slots=True)
class _Key:
    score: float
    column: int
    tags: dict[int, list[str]]
    """For each row that is a unit."""


def schedule_tables(page: Page, language: Language) -> Iterator[ScheduleTable]:
    for table in page.tables:
        for rows in _stacked(rows_of(table)):
            if found := _read(rows, table, language):
                found.title = found.title or title_near(table, page)
                yield found


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    """Split schedules that touch, each under its own title."""
    start = 0
    for index, row in enumerate(rows):
        title = " ".join(map(text_of, filled(row))) if is_banner(row) else ""
        titled = len(title) < 90 and _SCHEDULE.search(title) and not title.endswith(".")
        if titled and not all(is_banner(r) or not filled(r) for r in rows[start:index]):
            yield rows[start:index]
            start = index
    yield rows[start:]


def _read(rows: list[Row], table: Table, language: Language) -> ScheduleTable | None:
    grid = grid_of(rows)
    if len(grid.rows) < 2:
        return None
    across = transposed(grid.rows)
    down_key, across_key = _key(grid.rows, language), _key(across, language)
    if across_key and (not down_key or across_key.score > down_key.score):
        records = _records(across, across_key, grid.sections, language)
        last = max((c.row for r in records for _, c in r.fields if c.column_span < 3), default=0)
        for record in records:
            record.fields = [(p, c) for p, c in record.fields if c.row <= last]
    elif down_key:
        records = _records(grid.rows, down_key, [""] * grid.columns, language)
        last = max(cell.row for cell in filled(grid.rows[max(down_key.tags)]))
    else:
        return None
    if not any(len(record.fields) >= 2 for record in records):
        return None
    footer = [cell for cell in filled(c for row in rows for c in row) if cell.row > last]
    titles = [label_of(cell) for cell in grid.titles if len(cell.text) < 120]
    title = max(
        reversed(titles),
        key=lambda t: (bool(_SCHEDULE.search(t)), not t.lower().endswith("schedules"), len(t)),
        default="",
    )
    return ScheduleTable(title, records, footer, table)


def _key(rows: Sequence[Row], language: Language) -> _Key | None:
    """The column that most surely holds the tags."""
    keys = (_column_as_key(rows, column, language) for column in range(len(rows[0])))
    return max(filter(None, keys), key=lambda key: key.score, default=None)


def _column_as_key(rows: Sequence[Row], column: int, language: Language) -> _Key | None:
    cells = [row[column] for row in rows]
    heading, weight = -1, 0.0
    for index, cell in enumerate(cells[:_HEADER_DEPTH]):
        text = label_of(cell)
        joined = f"{label_of(cells[index - 1])} {text}" if index else text
        if language.tag_heading.search(text) or language.tag_heading.search(joined):
            heading, weight = index, 3
        elif language.weak_tag_heading.search(text) and weight <= 1:
            heading, weight = index, 1
        elif text and expand_tags(text):
            break
        elif not weight and (
            language.model_heading.search(text) or language.project_heading.search(text)
        ):
            return None
    tags, sure, others = {}, 0.0, 0
    for index, cell in enumerate(cells[heading + 1 :], heading + 1):
        text = text_of(cell)
        if not text or (heading >= 0 and text == text_of(cells[heading])):
            continue
        if found := expand_tags(text) or expand_tags(re.sub(r"\(.*?\)|\*", "", text)):
            tags[index] = found
            sure += 1 if weight or "-" in text else 0.5
        elif weight and _LETTER_TAG.fullmatch(text) and not (weight < 3 and is_numeric(text)):
            tags[index] = [text]
            sure += 0.7 if len(text) <= 2 and not text.isdigit() else 0.3
        elif tags or weight:
            others += not language.blank.search(text)
    if (
        not tags
        or min(tags) == 0
        or (share := sure / (len(tags) + others)) < (0.25 if weight == 3 else 0.6)
    ):
        return None
    if not weight and column > 1:
        return None
    if sum(any(map(str.isdigit, found[0])) for found in tags.values()) > len(tags) / 2:
        # Among numbered tags, a word above the first is still a heading, and one below a total.
        tags = {
            i: found for i, found in tags.items() if len(found[0]) <= 2 or not found[0].isalpha()
        }
    return _Key(weight + 4 * share - column / 100, column, tags)


def _records(
    rows: Sequence[Row], key: _Key, sections: Sequence[str], language: Language
) -> list[Record]:
    paths = column_paths(rows[: min(key.tags)], len(rows[0]))
    records: list[Record] = []
    above: dict[int, Cell] = {}
    for index, tags in key.tags.items():
        record, seen = Record(tags, []), {id(rows[index][key.column])}
        for column, cell in enumerate(rows[index]):
            if cell is None or id(cell) in seen or not paths[column] or not text_of(cell):
                continue
            seen.add(id(cell))
            path = tuple(part for part in paths[column] if not language.blank.search(part))
            path = (sections[column], *path) if sections[column] else path
            if language.ditto.search(text_of(cell)) and column in above:
                cell = above[column]
            above[column] = cell
            if any(map(language.tag_heading.search, path[-1:])) and expand_tags(text_of(cell)):
                record.aliases += expand_tags(text_of(cell))
            elif path:
                record.fields.append((path, cell))
        records.append(record)
    return records


def title_near(table: Table, page: Page) -> str:
    """A title that stands outside the frame: just above it, or below it on a drawing."""
    if table.box is None:
        before = [block for block in page.blocks() if block.order < table.order][-4:]
        texts = [_short_text(block) for block in reversed(before)]
        texts = texts[: texts.index("")] if "" in texts else texts
        return next(filter(_SCHEDULE.search, texts), "") or next(iter(texts), "") or page.name
    near = [
        (not _SCHEDULE.search(p.text), p.box.y0 > table.box.y0, _distance(p.box, table.box), p.text)
        for p in page.paragraphs
        if p.box and _short_text(p) and _distance(p.box, table.box) < _TITLE_REACH
        if _SCHEDULE.search(p.text) or p.box.y1 <= table.box.y0 + 2
    ]
    return fold(min(near)[-1]) if near else ""


def _short_text(block: Paragraph | Table) -> str:
    cells = [block] if isinstance(block, Paragraph) else filled(block.cells)
    text = fold(cells[-1].text) if 0 < len(cells) <= 2 else ""
    return text if len(text) < 100 and not text.endswith(".") else ""


def _distance(one: Box, other: Box) -> float:
    across, down = one.gap(other)
    return down if across < 0 else float("inf")
