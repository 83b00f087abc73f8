"""Laying out a table: each column's width and alignment, and a size of type that fits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.word import limits
from core.word.blocks import Alignment, Table, Text, plain
from core.word.measure import ems, words
from utils.errors import SpecdeskError

SIZES = (20, 18, 16, 14)
"""Half points, tried in turn until no word must be broken."""
PADDING = 220
LONGEST_WORD = 14
"""In ems. A web address may break, so that it does not starve the other columns."""
_NUMBER = re.compile(r"[-−+±(~<>≤≥]?[$€£]?\d[\d,. ]*(%|\))?")
_BLANK = re.compile(r"(?i)|[-–—]|n/?a")


@dataclass(frozen=True, slots=True)
class Grid:
    rows: list[list[Text]]
    """The header first, if there is one. All are equally long."""
    widths: list[int]
    align: list[Alignment]
    size: int | None
    """None for the style's own."""


def lay_out(table: Table, room: int, font_width: float) -> Grid:
    given = [table.header, *table.rows] if table.header else list(table.rows)
    count = max(map(len, given), default=0)
    if not 0 < count <= limits.COLUMNS or count * len(given) > limits.CELLS:
        raise SpecdeskError(
            f"A table has {count:,} columns and {len(given):,} rows.",
            f"Give it from 1 to {limits.COLUMNS} columns, and at most {limits.CELLS:,} cells.",
        )
    rows = [[*row, *[""] * (count - len(row))] for row in given]
    columns = [[plain(cell) for cell in column] for column in zip(*rows, strict=True)]
    narrowest = [
        min(LONGEST_WORD, max([1, *(ems(word.strip()) for cell in column for word in words(cell))]))
        for column in columns
    ]
    widest = [max([1, *map(ems, "\n".join(column).split("\n"))]) for column in columns]
    for size in SIZES:
        em = size * 10 * font_width * 1.06  # the header is bold
        least = [width * em + PADDING for width in narrowest]
        if sum(least) <= room:
            break
    stated = [*table.align, *[None] * count]
    return Grid(
        rows,
        _share(room, least, [width * em + PADDING for width in widest]),
        [
            stated[place] or _alignment(column[bool(table.header) :], place)
            for place, column in enumerate(columns)
        ],
        None if size == SIZES[0] else size,
    )


def _share(room: int, least: Sequence[float], most: Sequence[float]) -> list[int]:
    """Short columns stay on one line, and long ones share the rest by how much they hold."""
    if sum(least) >= room or sum(most) <= room:
        widths = list(least if sum(least) >= room else most)
    else:
        short = room / len(most) * 0.8
        whole = [high if high <= short else low for low, high in zip(least, most, strict=True)]
        base = whole if sum(whole) <= room * 0.9 else least
        wants = [max(0, high - low) ** 0.75 for low, high in zip(base, most, strict=True)]
        spare = (room - sum(base)) / sum(wants)
        widths = [low + want * spare for low, want in zip(base, wants, strict=True)]
    return [int(width * room / sum(widths)) for width in widths]


def _alignment(cells: Sequence[str], place: int) -> Alignment:
    """Numbers in the first column name their rows, and stay left."""
    filled = [cell.strip() for cell in cells if not _BLANK.fullmatch(cell.strip())]
    return "right" if place and filled and all(map(_NUMBER.fullmatch, filled)) else "left"
