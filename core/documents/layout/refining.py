"""Adds to a grid of rules the rows and columns that it leaves to alignment."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from itertools import pairwise

from core.documents.layout.lines import COLUMN_GAP, find_lines, word_rows
from core.documents.layout.markers import is_marker, may_be_marker
from core.documents.layout.slots import Slot
from core.documents.layout.wrapping import Span, TextRow, is_number, is_quantity, logical_rows
from core.documents.model import Word


def refine(slots: list[Slot]) -> list[Slot]:
    xs = sorted({x for slot in slots for x in (slot.x0, slot.x1)})
    slots = [part for slot in slots for part in by_known_columns(slot, xs)]
    bands: dict[tuple[float, float], list[Slot]] = defaultdict(list)
    for slot in slots:
        bands[slot.y0, slot.y1].append(slot)
    slots = [part for band in bands.values() for part in _by_text_rows(band, len(bands))]
    columns: dict[tuple[float, float], list[Slot]] = defaultdict(list)
    for slot in slots:
        columns[slot.x0, slot.x1].append(slot)
    return [part for column in columns.values() for part in _by_common_gaps(column)]


def _cut(slot: Slot, xs: list[float]) -> list[Slot]:
    parts = [Slot(x0, slot.y0, x1, slot.y1) for x0, x1 in pairwise([slot.x0, *xs, slot.x1])]
    for word in slot.words:
        parts[bisect_right(xs, word.box.center[0])].words.append(word)
    return parts


def by_known_columns(slot: Slot, xs: list[float], hole: bool = False) -> list[Slot]:
    """Carries the header's columns down through rows that have no vertical rules."""
    inner = xs[bisect_right(xs, slot.x0) : bisect_left(xs, slot.x1)]
    if not inner or len(slot.words) < 2 - hole or any(word.angle for word in slot.words):
        return [slot]
    lines = find_lines(slot.words)
    used: set[int] = set()
    crossed: Counter[float] = Counter()
    for line in lines:
        slack = 0.3 * line.size
        first, last = (
            bisect_right(inner, line.box.x0 + slack),
            bisect_left(inner, line.box.x1 - slack),
        )
        crossed.update(inner[first:last])
        used.add(first)
    if hole and not crossed:
        return _cut(slot, inner)
    if len(used) < max(2, 0.6 * (len(inner) + 1)) or crossed.total() > 0.1 * len(lines):
        return [slot]
    if len(lines) == len(word_rows(slot.words)):
        return [slot]
    if sum(may_be_marker(line.text) for line in lines) >= 0.4 * len(lines) and len(used) == 2:
        return [slot]
    return _cut(slot, inner)


def _by_text_rows(band: list[Slot], bands: int) -> list[Slot]:
    """Splits cells that each hold a whole column of rows."""
    filled = sorted((slot for slot in band if slot.words), key=lambda slot: slot.x0)
    if len(filled) < 2 or band[0].y1 - band[0].y0 < 1.9 * filled[0].words[0].size:
        return band
    if any(word.angle for slot in filled[1:] for word in slot.words):
        return band
    counts = [0 if slot.words[0].angle else len(word_rows(slot.words)) for slot in filled]
    # A first cell with far fewer lines names the whole group of rows.
    if len(filled) > 2 and counts[1] >= 3 and counts[0] <= counts[1] / 2:
        filled, counts = filled[1:], counts[1:]
    if counts[0] < 2 or sum(count > 1 for count in counts) < max(2, 0.6 * len(counts)):
        return band
    rows = _text_rows(filled)
    groups = logical_rows(rows)
    if not _are_records(groups, filled, bands):
        return band
    ys = [band[0].y0, *((a[-1].y1 + b[0].y0) / 2 for a, b in pairwise(groups)), band[0].y1]
    if any(y0 >= y1 for y0, y1 in pairwise(ys)):
        return band
    parts = []
    for slot in band:
        if slot.words and slot not in filled:
            parts.append(slot)
            continue
        index = filled.index(slot) if slot.words else -1
        for group, (y0, y1) in zip(groups, pairwise(ys), strict=True):
            words = [word for row in group for word in row.cells.get((index, index), ())]
            parts.append(Slot(slot.x0, y0, slot.x1, y1, words))
    return parts


def _text_rows(slots: list[Slot]) -> list[TextRow]:
    column = {id(word): index for index, slot in enumerate(slots) for word in slot.words}
    rows = []
    for words in word_rows([word for slot in slots for word in slot.words], tolerance=0.35):
        cells: dict[Span, list[Word]] = {}
        for word in words:
            cells.setdefault((column[id(word)],) * 2, []).append(word)
        rows.append(TextRow.of(cells))
    return rows


def _are_records(groups: list[list[TextRow]], slots: list[Slot], bands: int) -> bool:
    """Rows of a table, as opposed to wrapped headings, or lists and prose side by side."""
    records = [
        {span: row.text(span) for row in reversed(group) for span in row.cells} for group in groups
    ]
    full = [r for r in records if (0, 0) in r and len(r) >= max(2, 0.5 * len(slots))]
    if len(full) < max(2, 0.55 * len(records)):
        return False
    texts = [text for record in full for text in record.values()]
    if sum(" " in text and is_marker(text.split()[0]) for text in texts) > 0.4 * len(texts):
        return False
    if sum(len(text.split()) > 6 for text in texts) > 0.6 * len(texts):
        return False
    columns = [[r[i, i] for r in full if (i, i) in r] for i in range(len(slots))]
    if any(sum(map(is_number, column)) >= max(2, 0.6 * len(full)) for column in columns):
        return len(full) > 2 or all(len(column) == 2 for column in columns)
    quantities = max(sum(map(is_quantity, column)) for column in columns)
    even = sum(len(column) >= 0.8 * len(full) for column in columns) >= 0.7 * len(columns)
    return even and (quantities >= max(3, 0.4 * len(full)) or (len(full) >= 5 and bands <= 4))


def _by_common_gaps(column: list[Slot]) -> list[Slot]:
    """Splits a ruled column in which every row has a gap at the same place."""
    filled = [slot for slot in column if slot.words]
    if len(filled) < 3:
        return column
    gaps = {slot: _gaps(slot.words) for slot in filled if len(slot.words) > 1}
    split = [found for found in gaps.values() if found]
    if len(split) < max(3, 0.7 * len(filled)):
        return column
    xs: list[float] = []
    for x0, x1 in max(split, key=len):
        shared = 0
        for found in split:
            for low, high in found:
                if min(x1, high) - max(x0, low) > 1:
                    x0, x1, shared = max(x0, low), min(x1, high), shared + 1
                    break
        if shared >= max(3, 0.7 * len(filled)):
            xs.append((x0 + x1) / 2)
    if not xs or sum(is_marker(slot.words[0].text) for slot in filled) > 0.5 * len(filled):
        return column
    parts = []
    for slot in column:
        heading = len(slot.words) > 1 or slot is filled[0] or any(w.bold for w in slot.words)
        if heading and not gaps.get(slot):
            parts.append(slot)
        else:
            clear = [x for x in xs if not any(w.box.x0 < x < w.box.x1 for w in slot.words)]
            parts += _cut(slot, clear)
    return parts


def _gaps(words: list[Word]) -> list[tuple[float, float]]:
    """The wide white stretches that run down through all of a cell's lines."""
    ordered = sorted(words, key=lambda word: word.box[0])
    gaps, reached = [], ordered[0].box[2]
    for word in ordered[1:]:
        if word.box[0] - reached > COLUMN_GAP * word.size and not word.angle:
            gaps.append((reached, word.box[0]))
        reached = max(reached, word.box[2])
    return gaps
