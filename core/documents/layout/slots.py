"""Rectangles with words in them, and their numbering as a table's cells."""

from dataclasses import dataclass, field

from core.documents.layout.lines import text_of
from core.documents.layout.rules import snap
from core.documents.model import Box, Cell, Table, Word


@dataclass(slots=True, eq=False)
class Slot:
    """A cell that does not yet know its row and column."""

    x0: float
    y0: float
    x1: float
    y1: float
    words: list[Word] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(self.x0, self.y0, self.x1, self.y1)


def extent(slots: list[Slot]) -> Box:
    return Box.around([(s.x0, s.y0, s.x1, s.y1) for s in slots])  # type: ignore[misc]


def align(slots: list[Slot], tolerance: float) -> list[Slot]:
    """Gives nearly equal edges one value, and drops the slivers that this closes."""
    xs = snap([x for slot in slots for x in (slot.x0, slot.x1)], tolerance)
    ys = snap([y for slot in slots for y in (slot.y0, slot.y1)], tolerance)
    kept = []
    for slot in slots:
        x0, y0, x1, y1 = xs[slot.x0], ys[slot.y0], xs[slot.x1], ys[slot.y1]
        if x0 < x1 and y0 < y1:
            slot.x0, slot.y0, slot.x1, slot.y1 = x0, y0, x1, y1
        elif not slot.words:
            continue
        kept.append(slot)
    return kept


def table_of(slots: list[Slot], ruled: bool) -> Table:
    columns = _numbers({x for slot in slots for x in (slot.x0, slot.x1)})
    rows = _numbers({y for slot in slots for y in (slot.y0, slot.y1)})
    cells = [
        Cell(
            text_of(slot.words),
            rows[slot.y0],
            columns[slot.x0],
            rows[slot.y1] - rows[slot.y0],
            columns[slot.x1] - columns[slot.x0],
            slot.box,
            slot.words,
            bool(slot.words) and all(word.bold for word in slot.words),
        )
        for slot in sorted(slots, key=lambda slot: (slot.y0, slot.x0))
    ]
    return Table(cells, len(rows) - 1, len(columns) - 1, extent(slots), ruled)


def _numbers(edges: set[float]) -> dict[float, int]:
    return {edge: number for number, edge in enumerate(sorted(edges))}
