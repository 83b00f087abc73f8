"""The parts of a ruled table that its rules leave open: holes, labels beside it, a header above."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import groupby, pairwise

from core.documents.layout.columns import placed
from core.documents.layout.headers import header_slots
from core.documents.layout.lines import Row, find_lines, middle, rows_of
from core.documents.layout.refining import by_known_columns
from core.documents.layout.rules import Ruling
from core.documents.layout.slots import Slot, extent
from core.documents.layout.wrapping import is_quantity
from core.documents.model import Box, Word

_MAX_PLACES = 50_000

FreeWords = Callable[[Box], list[Word]]
"""The words in a box that belong to no table."""


def with_outskirts(slots: list[Slot], within: FreeWords, ruling: Ruling, size: float) -> list[Slot]:
    def free(box: Box) -> list[Word]:
        return [word for word in within(box) if not word.angle]

    slots = slots + _holes(slots, free)
    slots += _labels_beside(slots, free, size)
    return slots + _header_above(slots, free, ruling, size)


def _edges(slots: list[Slot]) -> tuple[list[float], list[float]]:
    return (
        sorted({x for slot in slots for x in (slot.x0, slot.x1)}),
        sorted({y for slot in slots for y in (slot.y0, slot.y1)}),
    )


def _holes(slots: list[Slot], free: FreeWords) -> list[Slot]:
    """Cells for the text in places of the grid that no rectangle closes."""
    xs, ys = _edges(slots)
    if len(xs) * len(ys) > _MAX_PLACES or not free(extent(slots)):
        return []
    covered = [[False] * (len(xs) - 1) for _ in ys[1:]]
    for slot in slots:
        first, last = bisect_left(xs, slot.x0), bisect_left(xs, slot.x1)
        for row in covered[bisect_left(ys, slot.y0) : bisect_left(ys, slot.y1)]:
            row[first:last] = [True] * (last - first)
    holes = []
    for row, (y0, y1) in zip(covered, pairwise(ys), strict=True):
        for closed, run in groupby(range(len(row)), key=row.__getitem__):
            if not closed:
                columns = list(run)
                hole = Slot(xs[columns[0]], y0, xs[columns[-1] + 1], y1)
                hole.words = free(hole.box)
                holes.append(hole)
    fits = all(
        hole.box.holds(*corner, margin=0.3 * word.size)
        for hole in holes
        for word in hole.words
        for corner in (word.box[:2], word.box[2:])
    )
    if not fits or any(len(hole.words) > 12 + 3 * len(xs) for hole in holes):
        return []
    return [part for hole in holes for part in by_known_columns(hole, xs, hole=True)]


def _is_value(slot: Slot) -> bool:
    return is_quantity(" ".join(word.text for word in slot.words))


def _labels_beside(slots: list[Slot], free: FreeWords, size: float) -> list[Slot]:
    """Where only the values are boxed, each row's label stands to the left of the grid."""
    box = extent(slots)
    first = [slot for slot in slots if slot.x0 == box.x0]
    if len(first) < 3 or sum(map(_is_value, first)) < 0.6 * len(first):
        return []
    lines = find_lines(free(Box(box.x0 - 40 * size, box.y0, box.x0, box.y1)))
    labels = []
    for slot in first:
        rows = rows_of(line for line in lines if slot.y0 <= middle(line) < slot.y1)
        if len(rows) == 1 and abs(middle(rows[0][-1]) - slot.box.center[1]) < 0.4 * size:
            labels.append((slot, rows[0][-1]))
    lefts = [line.box.x0 for _, line in labels]
    if (
        len(labels) < 0.8 * len(first)
        or len(lines) > len(first)
        or max(lefts) - min(lefts) > 2 * size
        or any(len(line.words) > 7 or line.text[:3].islower() for _, line in labels)
    ):
        return []
    words = {slot: line.words for slot, line in labels}
    return [Slot(min(lefts), s.y0, box.x0, s.y1, words.get(s, [])) for s in first]


def _header_above(slots: list[Slot], free: FreeWords, ruling: Ruling, size: float) -> list[Slot]:
    """Headings that stand over the top rule."""
    box = extent(slots)
    xs, _ = _edges(slots)
    top = [slot for slot in slots if slot.y0 == box.y0]
    if len(top) < 3 or len(top) < 0.7 * len(xs) - 1:
        return []
    rows: list[Row] = []
    floor = box.y0
    for row in reversed(rows_of(find_lines(free(Box(box.x0, floor - 7 * size, box.x1, floor))))):
        across = max(bisect_right(xs, line.box.x1) - bisect_left(xs, line.box.x0) for line in row)
        if floor - row[0].box.y1 > 1.2 * size or row[0].size > 1.3 * size:
            break
        if len(row) == 1 and (not rows or row[0].box.x0 < xs[1] or across > 0.5 * len(xs)):
            break
        rows.insert(0, row)
        floor = min(line.box.y0 for line in row)
    if not rows or max(map(len, rows)) < max(2, 0.6 * (len(xs) - 1)):
        return []
    if not any(map(_is_value, top)) and all(word.bold for slot in top for word in slot.words):
        return []
    columns = [[x0 + 0.2 * (x1 - x0), x1 - 0.2 * (x1 - x0)] for x0, x1 in pairwise(xs)]
    texts = [placed(row, columns) for row in rows]
    ys = [floor, *((a.level + b.level) / 2 for a, b in pairwise(texts)), box.y0]
    return header_slots(texts, columns, xs, ys, ruling)
