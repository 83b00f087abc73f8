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
    without_empty_columns,
)
from core.review.labels import Path
from core.review.lexicon import fold
from core.review.schedules.repairs import with_parted_headings, with_whole_tags
from core.review.tags import expand_tags, tag_key

SCHEDULE = re.compile(r"\bschedules?\b", re.I)
_LETTER_TAG = re.compile(r"[A-Z]{1,3}\d{0,3}[A-Z]{0,2}|\d{1,4}[A-Z]?|[A-Z]+-[A-Z0-9]+", re.I)
_SUMMARY = re.compile(r"TOTAL|TOT|SUM|AVG|MIN|MAX|ALL|SPARE|SPACE|UNITS?")
_HEADER_DEPTH = 8
_WEAK, _STRONG = 1, 3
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
    header: list[Row] = field(default_factory=list)
    """Its heading rows at the table's full width, for a continuation that repeats none."""
    unread: list[str] = field(default_factory=list)
    """The values that belong to no unit, or stand under no heading."""
    circuits: Table | None = None
    """A panel's circuits: its own table, or one that stands under it."""

    @property
    def last_table(self) -> Table:
        """What the notes stand under."""
        return self.circuits or self.table


@dataclass(frozen=True, slots=True)
class _Key:
    score: float
    column: int
    tags: dict[int, list[str]]
    """For each row that is a unit."""


def schedule_tables(
    page: Page, language: Language, before: ScheduleTable | None = None
) -> Iterator[ScheduleTable]:
    """`before` is the last schedule of the page before."""
    for table in page.tables:
        for rows in _stacked(rows_of(table)):
            found = _continuation(rows, table, before, language) or _read(rows, table, language)
            if found is None:
                continue
            found.title = found.title or title_near(table, page)
            if _is_schedule(found):
                yield (before := found)


def _is_schedule(found: ScheduleTable) -> bool:
    """A table of one value could as well be a legend, unless its title or its tags tell."""
    most = max(len(record.fields) for record in found.records)
    tagged = all(re.search(r"-\d", record.tags[0]) for record in found.records)
    return most >= 2 or (most == 1 and (tagged or bool(SCHEDULE.search(found.title))))


def _continuation(
    rows: list[Row], table: Table, before: ScheduleTable | None, language: Language
) -> ScheduleTable | None:
    """Rows that start with more units of the schedule before, read under its headings."""
    if not before or not before.header or len(before.header[0]) != table.columns:
        return None
    opening = [cell for row in grid_of(rows).rows[:1] for cell in filled(row)]
    tags = [tag for cell in opening[:2] for tag in expand_tags(text_of(cell))]
    known = {tag_key(tag) for record in before.records for tag in record.tags}
    alike = {key.partition("-")[0] for key in known}
    fresh = [key for key in map(tag_key, tags) if key.partition("-")[0] in alike]
    # Tags after a label head the columns of a transposed table.
    if not fresh or known.intersection(fresh) or not expand_tags(text_of(opening[0])):
        return None
    own = table.grid()[opening[0].row : max(c.row for row in rows for c in filled(row)) + 1]
    found = _read(without_empty_columns([*before.header, *own]), table, language)
    if found:
        borrowed = {id(cell) for row in before.header for cell in row}
        found.footer = [cell for cell in found.footer if id(cell) not in borrowed]
        found.title, found.header = before.title, before.header
    return found


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    """Split schedules that touch, each under its own title."""
    start = 0
    for index, row in enumerate(rows):
        title = " ".join(map(text_of, filled(row))) if is_banner(row) else ""
        titled = len(title) < 90 and SCHEDULE.search(title) and not title.endswith(".")
        if titled and not all(is_banner(r) or not filled(r) for r in rows[start:index]):
            yield rows[start:index]
            start = index
    yield rows[start:]


def _read(rows: list[Row], table: Table, language: Language) -> ScheduleTable | None:
    grid = grid_of(with_whole_tags(with_parted_headings(rows), language))
    if len(grid.rows) < 2:
        return None
    across = _with_inner_labels(transposed(grid.rows))
    down_key, across_key = _key(grid.rows, language), _key(across, language)
    found = ScheduleTable(_title(grid.titles), [], [], table)
    if across_key and (not down_key or across_key.score > down_key.score):
        found.records = _records(across, across_key, grid.sections, language)
        values = (cell for record in found.records for _, cell in record.fields)
        last = max((cell.row for cell in values if cell.column_span < 3), default=0)
        for record in found.records:
            record.fields = [(path, cell) for path, cell in record.fields if cell.row <= last]
    elif down_key:
        found.records = _records(grid.rows, down_key, [""] * grid.columns, language)
        found.unread = _unread(grid.rows, down_key)
        last = max(cell.row for cell in filled(grid.rows[max(down_key.tags)]))
        headings = [cell.row for row in grid.rows[: min(down_key.tags)] for cell in filled(row)]
        found.header = table.grid()[min(headings) : max(headings) + 1]
    else:
        return None
    found.footer = [cell for cell in filled(c for row in rows for c in row) if cell.row > last]
    return found


def _with_inner_labels(columns: list[Row]) -> list[Row]:
    """A column of labels, into which the values of rows without a group are merged."""
    if len(columns) < 3 or columns[1][0] is not columns[2][0]:
        return columns
    triples = list(zip(*columns[:3], strict=True))
    pairs = [(text_of(own), text_of(value)) for _, own, value in triples if own is not value]
    labelled = sum(is_numeric(value) and not is_numeric(own) for own, value in pairs)
    if labelled <= len(pairs) / 2:
        return columns
    labels = [group if own is value else own for group, own, value in triples]
    return [columns[0], labels, *columns[2:]]


def _title(banners: Sequence[Cell]) -> str:
    """Of a sheet's title and the table's own, the latter."""
    return max(
        reversed([label_of(cell) for cell in banners if len(cell.text) < 120]),
        key=lambda t: (bool(SCHEDULE.search(t)), not t.lower().endswith("schedules"), len(t)),
        default="",
    )


def _unread(rows: Sequence[Row], key: _Key) -> list[str]:
    """The numbers in rows without a tag, and in columns without a heading."""
    first = min(key.tags)
    paths = column_paths(rows[:first], len(rows[0]))
    headings = {text_of(cell) for row in rows[:first] for cell in row}
    read = {id(cell) for at in key.tags for cell, p in zip(rows[at], paths, strict=True) if p}
    read |= {id(rows[at][key.column]) for at in key.tags}
    unread = []
    for index, row in enumerate(rows[first:], first):
        texts = [text_of(cell) for cell in filled(row) if id(cell) not in read]
        numbers = [text for text in texts if is_numeric(text) and text not in headings]
        is_total = bool(texts) and bool(re.match(r"(?i)(?:sub|grand )?total", texts[0]))
        if not is_total and (index <= max(key.tags) or len(numbers) > len(texts) / 2):
            unread += numbers
    return unread


def _key(rows: Sequence[Row], language: Language) -> _Key | None:
    """The column that most surely holds the tags."""
    keys = (_column_as_key(rows, column, language) for column in range(len(rows[0])))
    return max(filter(None, keys), key=lambda key: key.score, default=None)


def _column_as_key(rows: Sequence[Row], column: int, language: Language) -> _Key | None:
    cells = [row[column] for row in rows]
    heading = _tag_heading(cells, language)
    if heading is None:
        return None
    place, weight = heading
    tags, share = _tags_under(cells, place, weight, language)
    if not tags or min(tags) == 0 or (not weight and column > 1):
        return None
    if share < (0.25 if weight == _STRONG else 0.6):
        return None
    if sum(any(map(str.isdigit, found[0])) for found in tags.values()) > len(tags) / 2:
        # Among numbered tags, a word above the first is still a heading, and one below a total.
        words = {i for i, found in tags.items() if len(found[0]) > 2 and found[0].isalpha()}
        usual = min(_figures_in(rows[i], column) for i in tags.keys() - words)
        tags = {
            i: found
            for i, found in tags.items()
            if i not in words
            or (_is_acronym(found[0]) and _figures_in(rows[i], column) >= usual > 1)
        }
    return _Key(weight + 4 * share - column / 100, column, tags)


def _is_acronym(word: str) -> bool:
    """As the MDP among panels H1 and L1."""
    return word.isupper() and not _SUMMARY.fullmatch(word)


def _figures_in(row: Row, beside: int) -> int:
    cells = filled(cell for column, cell in enumerate(row) if column != beside)
    return sum(any(map(str.isdigit, text_of(cell))) for cell in cells)


def _tag_heading(cells: Row, language: Language) -> tuple[int, int] | None:
    """The heading's row, and how strongly it says "tag"; None if it says otherwise."""
    place, weight = -1, 0
    for index, cell in enumerate(cells[:_HEADER_DEPTH]):
        text = label_of(cell)
        joined = f"{label_of(cells[index - 1])} {text}" if index else text
        if language.tag_heading.search(text) or language.tag_heading.search(joined):
            place, weight = index, _STRONG
        elif language.weak_tag_heading.search(text) and weight <= _WEAK:
            place, weight = index, _WEAK
        elif text and expand_tags(text):
            break
        elif not weight and (
            language.model_heading.search(text) or language.project_heading.search(text)
        ):
            return None
    return place, weight


def _tags_under(
    cells: Row, heading: int, weight: int, language: Language
) -> tuple[dict[int, list[str]], float]:
    """The tags of each row, and the share of the column that surely is tags."""
    tags, sure, others = {}, 0.0, 0
    for index, cell in enumerate(cells[heading + 1 :], heading + 1):
        text = text_of(cell)
        if not text or (heading >= 0 and text == text_of(cells[heading])):
            continue
        if found := expand_tags(text) or expand_tags(re.sub(r"\(.*?\)|\*", "", text)):
            tags[index] = found
            sure += 1 if weight or "-" in text else 0.5
        elif weight and _LETTER_TAG.fullmatch(text) and (weight == _STRONG or not is_numeric(text)):
            tags[index] = [text]
            is_short = len(text) <= 2 and not text.isdigit()
            sure += 0.7 if is_short or re.fullmatch(r"[A-Z]{1,4}-[A-Z]+", text) else 0.3
        elif tags or weight:
            others += not language.blank.search(text)
    return tags, sure / (len(tags) + others or 1)


def _records(
    rows: Sequence[Row], key: _Key, sections: Sequence[str], language: Language
) -> list[Record]:
    paths = column_paths(rows[: min(key.tags)], len(rows[0]))
    records: list[Record] = []
    above: dict[int, Cell] = {}
    seen: set[int] = set()
    for index, tags in key.tags.items():
        # A cell that is merged down the rows of one unit is asked of it once.
        seen = seen if records and records[-1].tags == tags else set()
        seen.add(id(rows[index][key.column]))
        record = Record(tags, [])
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
        return next(filter(SCHEDULE.search, texts), "") or next(iter(texts), "") or page.name
    near = [
        (not SCHEDULE.search(p.text), p.box.y0 > table.box.y0, _distance(p.box, table.box), p.text)
        for p in page.paragraphs
        if p.box and _short_text(p) and _distance(p.box, table.box) < _TITLE_REACH
        if SCHEDULE.search(p.text) or p.box.y1 <= table.box.y0 + 2
    ]
    return fold(min(near)[-1]) if near else ""


def _short_text(block: Paragraph | Table) -> str:
    cells = [block] if isinstance(block, Paragraph) else filled(block.cells)
    text = fold(cells[-1].text) if 0 < len(cells) <= 2 else ""
    return text if len(text) < 100 and not text.endswith(".") else ""


def _distance(one: Box, other: Box) -> float:
    across, down = one.gap(other)
    return down if across < 0 else float("inf")
