"""A schedule typed as lines: each unit's tag, then its `label: value` pairs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core.documents.model import Box, Cell, Page, Paragraph, Table
from core.review.catalogue import Language
from core.review.lexicon import fold
from core.review.schedules.tables import SCHEDULE, Record, ScheduleTable
from core.review.tags import expand_tags

_PAIR = re.compile(r"[-•* ]*([A-Za-z][^:=]{0,48}?) ?[:=] ?(\S.*)")
_BETWEEN_PAIRS = re.compile(r"(?:\s{2,}|[;,] )(?=[A-Za-z][^:=;,]{0,30}[:=])")
_NAMED_UNIT = re.compile(r"(?:[A-Za-z]+ ){0,3}?([A-Z]{1,6}-\d[^:]{0,24}):?")
_LONGEST_TITLE = 90
_FEWEST_FIELDS = 2


@dataclass(slots=True)
class _Listing:
    title: str
    records: list[Record] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    order: int = 0

    def as_table(self) -> ScheduleTable:
        boxes = [cell.box for cell in self.cells if cell.box]
        frame = Table([], 0, 0, Box.around(boxes) if boxes else None, False, self.order)
        return ScheduleTable(self.title, self.records, [], frame)


def listed_schedules(
    page: Page, language: Language, before: ScheduleTable | None
) -> Iterator[ScheduleTable]:
    """`before` is the last schedule of the page before, whose last unit may run on."""
    listings = [_Listing("")]
    if before and not before.table.cells:
        listings = [_Listing(before.title, [Record(before.records[-1].tags, [])])]
    in_notes = False
    for paragraph in page.paragraphs:
        for cell in _entries(paragraph):
            text, listing = fold(cell.text), listings[-1]
            pair = _PAIR.fullmatch(text)
            if tags := _tags_named(text, language):
                listing.records.append(Record(tags, []))
                in_notes = False
            elif not pair and SCHEDULE.search(text) and len(text) < _LONGEST_TITLE:
                listings += [] if text.endswith(".") else [_Listing(text)]
            elif language.notes_heading.search(text) or re.match(r"(?i)notes?: \(?1[.)]", text):
                in_notes = True
            elif pair and listing.records and not in_notes:
                value = replace(cell, text=re.split("[:=]", cell.text, maxsplit=1)[-1].strip())
                listing.records[-1].fields.append(((pair[1],), value))
                listing.cells.append(cell)
                listing.order = paragraph.order
    for listing in listings:
        fewest = 1 if listing.title else _FEWEST_FIELDS
        listing.records = [record for record in listing.records if len(record.fields) >= fewest]
        if listing.records:
            yield listing.as_table()


def _entries(paragraph: Paragraph) -> Iterator[Cell]:
    """Its printed lines, and each of the pairs that share one."""
    lines = [Cell(line.text, 0, 0, box=line.box, words=line.words) for line in paragraph.lines]
    if not all(_PAIR.fullmatch(fold(line.text)) for line in lines[1:]) or not lines:
        words = [word for line in lines for word in line.words]
        lines = [Cell(paragraph.text, 0, 0, box=paragraph.box, words=words)]
    for line in lines:
        yield from (replace(line, text=piece) for piece in _BETWEEN_PAIRS.split(line.text))


def _tags_named(text: str, language: Language) -> list[str]:
    """The units that "Tag: P-1" or a heading such as "Pump P-1" introduces."""
    if pair := _PAIR.fullmatch(text):
        return expand_tags(pair[2]) if language.tag_heading.search(pair[1]) else []
    named = _NAMED_UNIT.fullmatch(text)
    return expand_tags(named[1]) if named else []
