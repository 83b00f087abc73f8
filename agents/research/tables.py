"""A passage from a table is an unreadable run of cells. This finds its rows and columns."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from agents.research.keywords import Concept, held_by, stems
from agents.research.model import Passage, wording
from agents.research.passages import Match, is_prose
from core.documents.model import Table
from core.documents.reader import Reader
from core.index.volumes import long_path
from core.review.grids import Row, column_paths, filled, grid_of, is_numeric, label_of, rows_of
from core.review.schedules.tables import SCHEDULE
from utils.errors import SpecdeskError

MOST_ROWS, MOST_COLUMNS = 10, 9
"""A table of no more is shown whole."""
LONGEST_CELL = 200
DEEPEST_HEADER = 4

Excerpt = list[list[str]]


def with_tables(matches: Sequence[Match], wanted: Sequence[Concept], reader: Reader) -> list[Match]:
    """For the user's files. Two passages of the same rows become one, and loose figures go last."""
    shown: dict[str, Match] = {}
    for match in matches:
        passage, rows = match.passage, None
        if not is_prose(passage["quote"]):
            with contextlib.suppress(SpecdeskError):  # The passage stands, as it was indexed.
                source = reader.open(Path(long_path(passage["source"])))
                pages = reader.read(source, [passage["page"]] if passage["page"] else None).pages
                rows = excerpt(passage["quote"], [t for page in pages for t in page.tables], wanted)
        passage = passage | {"table": rows} if rows else passage
        shown.setdefault(wording(passage), replace(match, passage=passage))
    return sorted(shown.values(), key=lambda one: _is_loose(one.passage))


def _is_loose(passage: Passage) -> bool:
    return "table" not in passage and bool(re.search(r"(?: [\d.,/-]+){6} ", passage["quote"]))


def excerpt(quote: str, tables: Sequence[Table], wanted: Sequence[Concept]) -> Excerpt | None:
    """Headings, then rows, of the table in which the quote has the most of what is wanted."""
    squashed = _squashed(quote)
    asked = [one for one in wanted if not one.is_equipment and not one.is_vague] or wanted
    quoted = {
        place: [cell.text for cell in table.cells if _squashed(cell.text) in squashed]
        for place, table in enumerate(tables)
    }

    def merit(place: int) -> tuple[int, int]:
        labels = (re.sub(r"-\n", "", text) for text in quoted[place] if len(text) <= LONGEST_CELL)
        held = {one for text in labels for one in held_by(text, asked)}
        return len(held), len(set(stems(" ".join(quoted[place]))))

    best = max(quoted, key=merit, default=None)
    # A note under a schedule may have a heading's word, and is no part of the table.
    if best is None or not merit(best)[0] or merit(best)[1] < 4:
        return None
    rows = grid_of(rows_of(tables[best])).rows
    if rows and len(filled(rows[0])) <= 2 and SCHEDULE.search(label_of(filled(rows[0])[-1])):
        del rows[0]  # A title, with a number beside it.
    return _narrowed(rows, asked) if len(rows) > 1 and len(rows[0]) > 1 else None


def _narrowed(rows: Sequence[Row], asked: Sequence[Concept]) -> Excerpt:
    depth, width = _header_depth(rows), len(rows[0])
    header = [" / ".join(path) for path in column_paths(rows[:depth], width)]
    body = list(map(_texts, rows[depth:]))
    columns = list(range(width))
    if len(body) > MOST_ROWS or width > MOST_COLUMNS:
        held = [len(held_by(" ; ".join(row), asked)) for row in body]
        body = [row for row, count in zip(body, held, strict=True) if count == max(held)]
        headed = [n for n in columns if held_by(header[n], asked)]
        named = [n for n in columns if any(held_by(row[n], asked) for row in body)]
        # If no heading has it, a row's label does, and any column may hold its values.
        ranked = dict.fromkeys([0, *headed, *named, *([] if headed else columns)])
        columns = sorted(list(ranked)[:MOST_COLUMNS])
    kept = [header, *body[:MOST_ROWS]]
    columns = [n for n in columns if any(row[n] for row in kept)]
    return [[_shortened(row[n]) for n in columns] for row in kept]


def _header_depth(rows: Sequence[Row]) -> int:
    """None in a form, whose rows are labels with their values beside them."""
    first, second = filled(rows[0]), filled(rows[1])
    if len(rows[0]) == 2 and not (all(cell.bold for cell in first) and not second[0].bold):
        return 0
    alternates = len(first) > 3 and all(a.bold != b.bold for a, b in pairwise(first))
    if alternates or not any(map(label_of, rows[0][1::2])) or first[0].text.endswith(":"):
        return 0
    depth = 1
    while depth < min(DEEPEST_HEADER, len(rows) - 1):
        above, row = rows[depth - 1], rows[depth]
        merged = any(cell and cell is other for cell, other in zip(row, above, strict=True))
        figures = any(is_numeric(label_of(cell)) for cell in filled(row))
        if not (row[0] is above[0] if figures else merged or not label_of(row[0])):
            break
        depth += 1
    return depth


def _texts(row: Row) -> list[str]:
    """A label that is merged across columns stands in the first of them. A value, in each."""
    cells = (None if place and cell is row[0] else cell for place, cell in enumerate(row))
    return [" ".join(cell.text.split()) if cell else "" for cell in cells]


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL].rpartition(' ')[0]} …"


def _squashed(text: str) -> str:
    return "".join(text.split())
