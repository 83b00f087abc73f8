"""The header of a table without vertical rules: wrapped headings, and groups over columns."""

import re
from itertools import pairwise

from core.documents.layout.columns import Column
from core.documents.layout.rules import Ruling
from core.documents.layout.slots import Slot
from core.documents.layout.wrapping import Span, TextRow, is_number, is_quantity
from core.documents.model import Box, Word

_MAX_LINES = 5

Heading = tuple[Span, int, int, list[Word]]
"""Its columns, its first and last line of the header, and its words."""


def header_height(rows: list[TextRow], ruled_below: list[bool], count: int) -> int:
    """How many lines of text the header has; 0 where there is no sign of one."""
    limit = min(_MAX_LINES, len(rows) - 1)
    bold = next((i for i, row in enumerate(rows) if not row.bold), 0)
    while bold and len(rows[bold - 1].cells) == 1 and rows[bold - 1].labelled:
        bold -= 1  # A section row.
    ruled = next((i + 1 for i in range(limit) if ruled_below[i] and len(rows[i].cells) > 1), 0)
    figures = next(
        (
            i
            for i, row in enumerate(rows)
            if row.labelled and any(is_quantity(row.text(span)) for span in row.cells)
        ),
        0,
    )
    while figures and len(rows[figures - 1].cells) == 1 and rows[figures - 1].labelled:
        figures -= 1
    if 0 < bold <= limit:
        return min(bold, ruled) if ruled and len(rows[ruled - 1].cells) == count else bold
    if count < 3:
        return 0
    if ruled and (ruled <= figures or not any(row.labelled for row in rows[1:ruled])):
        return ruled
    if 0 < figures <= limit:
        # Only one line of a header names the first column, unless the name wraps closely.
        named = [i for i in range(figures) if rows[i].labelled]
        numeric = [s for s in rows[figures].cells if is_number(rows[figures].text(s))]
        return figures if len(named) < 2 or 2 * len(numeric) >= count else named[1]
    return 0


def header_slots(
    rows: list[TextRow], columns: list[Column], xs: list[float], ys: list[float], ruling: Ruling
) -> list[Slot]:
    found = _headings(rows, columns, ruling)
    slots: list[Slot] = []
    # Each heading reaches up to the one above it, and the lowest down to the body.
    for number, ((first, last), _, bottom, words) in enumerate(found):
        stack = [i for i, h in enumerate(found) if h[0][0] <= last and first <= h[0][1]]
        y0 = max((slots[i].y1 for i in stack if i < number), default=ys[0])
        y1 = ys[bottom + 1] if stack[-1] > number else ys[len(rows)]
        slots.append(Slot(xs[first], min(y0, ys[bottom]), xs[last + 1], y1, words))
    if rows:
        for x0, x1 in pairwise(xs):
            y0 = max((s.y1 for s in slots if s.x0 <= x0 < s.x1), default=ys[0])
            if y0 < ys[len(rows)]:
                slots.append(Slot(x0, y0, x1, ys[len(rows)]))
    return slots


def _headings(rows: list[TextRow], columns: list[Column], ruling: Ruling) -> list[Heading]:
    """Lines that stand over the same columns are one heading."""
    found: list[Heading] = []
    for index, row in enumerate(rows):
        taken = {c for first, last in row.cells for c in range(first, last + 1)}
        for span, words in row.cells.items():
            others = taken - set(range(span[0], span[1] + 1))
            span = _widened(span, words, others, rows, index, columns, ruling)
            taken |= set(range(span[0], span[1] + 1))
            over = [h for h in found if h[0][0] <= span[1] and span[0] <= h[0][1]]
            if over and over[-1][0] == span:
                found[found.index(over[-1])] = (span, over[-1][1], index, over[-1][3] + words)
            else:
                found.append((span, index, index, list(words)))
    return found


def _widened(
    span: Span,
    words: list[Word],
    taken: set[int],
    rows: list[TextRow],
    index: int,
    columns: list[Column],
    ruling: Ruling,
) -> Span:
    """The columns that a group's heading stands over, though its text is narrower."""
    lower = {s[0]: row.text(s) for row in reversed(rows[index + 1 :]) for s in row.cells}
    if not lower or (span == (0, 0) and 0 not in lower):
        return span
    box, size = Box.around(word.box for word in words), words[0].size
    centre = box.center[0]
    low, high = span
    while low - 1 in lower and low - 1 not in taken:
        low -= 1
    while high + 1 in lower and high + 1 not in taken:
        high += 1
    reaches = [
        rule[1:] for rule in ruling.horizontal.across(box.center[1], rows[index + 1].level, centre)
    ]
    before = ruling.vertical.across(columns[0][0] - 4 * size, box.x0, box.center[1])
    after = ruling.vertical.across(box.x1, columns[-1][1] + 4 * size, box.center[1])
    if before and after:
        reaches.insert(0, (before[-1].at, after[0].at))
    for start, end in reaches:
        under = [i for i, (a, b) in enumerate(columns) if start <= (a + b) / 2 <= end]
        if under and low <= under[0] <= span[0] and span[1] <= under[-1] <= high:
            return under[0], under[-1]
    if (low, high) == span:
        return span
    names = list(lower.values())
    own = lower.get(span[0], "")
    shape = re.sub(r"\d+", "0", own)
    alike = "0" in shape and sum(re.sub(r"\d+", "0", name) == shape for name in names) > 1
    repeated = names.count(own) > 1 and own[:1] not in "(["
    left, right = columns[span[0]]
    astride = span[0] < span[1] or not left <= centre <= right
    astride |= min(abs(centre - (left + right) / 2), abs(box.x0 - left), abs(box.x1 - right)) > size
    hanging = sum(s[0] not in lower and s[1] not in lower for s in rows[index].cells) > 0
    if not (astride or alike or repeated or (hanging and own[:1].isupper())):
        return span

    def miss(option: Span) -> float:
        return abs((columns[option[0]][0] + columns[option[1]][1]) / 2 - centre)

    options = [(a, b) for a in range(low, span[0] + 1) for b in range(span[1], high + 1) if a < b]
    # The heading of the next group needs as much room on its side.
    rivals = [
        Box.around(w.box for w in other).center[0]
        for s, other in rows[index].cells.items()
        if other is not words and s[0] in lower
    ]
    centred = [
        option
        for option in options
        if miss(option) < 1.2 * size
        and not any(
            abs(rival - sum(columns[end]) / 2) < abs(centre - sum(columns[end]) / 2) - 4 * size
            for rival in rivals
            for end in option
        )
    ]
    if centred:
        return max(centred, key=lambda option: option[1] - option[0])
    if abs(box.x0 - left) < size and (repeated or alike or astride):
        return span[0], high
    return min(options, key=miss) if astride and options else span
