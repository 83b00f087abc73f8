"""Cuts a page at its gutters into single columns, in reading order.

White space runs down between a table's columns as well as between a page's. A gutter is cut only
where its two sides are independent: prose, lists, ruled tables, or text on different baselines.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.documents.layout.lines import Row, middle, rows_of, typical_size
from core.documents.layout.markers import is_marker, may_be_marker
from core.documents.layout.rules import Ruling
from core.documents.model import Box, Line

_MAX_DEPTH = 40
_MAX_JUDGED = 60

Span = tuple[float, float]


@dataclass(slots=True)
class _Gutter:
    x0: float
    x1: float
    first: int
    last: int
    """The rows that it runs through; `last` is not among them."""


def stand_in(box: Box, size: float) -> Line:
    """A line without words, which holds the place of a ruled table."""
    return Line("", box, [], size)


def find_columns(lines: list[Line], ruling: Ruling, depth: int = 0) -> Iterator[list[Row]]:
    rows = rows_of(lines)
    cut = _best_cut(rows, lines, ruling) if len(lines) > 1 and depth < _MAX_DEPTH else None
    if cut is None:
        if rows:
            yield rows
        return
    beside = [line for row in rows[cut.first : cut.last] for line in row]
    x = (cut.x0 + cut.x1) / 2
    above = [line for row in rows[: cut.first] for line in row]
    below = [line for row in rows[cut.last :] for line in row]
    sides = []
    for side in ([ln for ln in beside if ln.box[0] < x], [ln for ln in beside if ln.box[0] >= x]):
        own = rows_of(side)
        head = _attached(own, rows[max(0, cut.first - 3) : cut.first])
        tail = _attached(own[head:][::-1], rows[cut.last : cut.last + 3])
        above += [line for row in own[:head] for line in row]
        below += [line for row in own[len(own) - tail :] for line in row]
        sides.append([line for row in own[head : len(own) - tail] for line in row])
    for part in (above, *sides, below):
        yield from find_columns(part, ruling, depth + 1)


def _attached(rows: list[Row], outside: list[Row]) -> int:
    """How many rows at one end of a column are the rest of a block that lies beyond the gutter."""

    def space(first: Line, second: Line) -> float:
        return first.box.gap(second.box)[1] / min(first.size, second.size)

    if not rows:
        return 0
    spaces = [
        space(line, other)
        for line in rows[0]
        for row in outside
        for other in row
        if line.words and other.words and abs(line.box.x0 - other.box.x0) < 2 * line.size
    ]
    if not spaces or min(spaces) > 1.1:
        return 0
    for index, (row, following) in enumerate(pairwise(rows[:8])):
        if space(row[0], following[0]) > max(min(spaces), 0) + 0.6:
            return index + 1
    return 0


def _best_cut(rows: list[Row], lines: list[Line], ruling: Ruling) -> _Gutter | None:
    size = typical_size(lines)
    gaps = _gaps(rows, lines, 0.7 * size)
    scored = []
    for gutter in _gutters(gaps, 0.7 * size):
        left = right = 0.0
        for row in rows[gutter.first : gutter.last]:
            if row[0].box[0] < gutter.x0:
                left += row[0].box.height
            if row[-1].box[2] > gutter.x1:
                right += row[-1].box.height
        if left and right:
            scored.append((min(left, right) + 0.2 * max(left, right), gutter))
    scored.sort(key=lambda pair: -pair[0])
    for _, gutter in scored[:_MAX_JUDGED]:
        if cut := _independent_part(gutter, rows, ruling, size):
            return cut
    return None


def _gaps(rows: list[Row], lines: list[Line], least: float) -> list[list[Span]]:
    """The white stretches of each row, margins included."""
    taken = [[(line.box[0], line.box[2]) for line in row] for row in rows]
    levels = [min(map(middle, row)) for row in rows]
    for line in lines:
        if not line.words:
            for index in range(bisect_left(levels, line.box.y0), bisect_right(levels, line.box.y1)):
                taken[index].append((line.box.x0, line.box.x1))
    left, right = min(line.box[0] for line in lines), max(line.box[2] for line in lines)
    gaps = []
    for spans in taken:
        free, reached = [], left
        for start, end in [*sorted(spans), (right, right)]:
            if start - reached >= least:
                free.append((reached, start))
            if end > reached:
                reached = end
        gaps.append(free)
    return gaps


def _gutters(gaps: list[list[Span]], least: float) -> list[_Gutter]:
    """Tall white rectangles, found by narrowing each gap from row to row until it closes."""
    closed: list[_Gutter] = []
    running: list[_Gutter] = []
    for index, free in enumerate([*gaps, []]):
        following, used = [], set()
        ends = [end for _, end in free]
        for gutter in running:
            survived = False
            for place in range(bisect_left(ends, gutter.x0 + least), len(free)):
                x0, x1 = max(free[place][0], gutter.x0), min(free[place][1], gutter.x1)
                if x0 >= gutter.x1:
                    break
                if x1 - x0 >= least:
                    following.append(_Gutter(x0, x1, gutter.first, index + 1))
                    used.add(place)
                    survived = True
            if not survived:
                closed.append(gutter)
        following += [_Gutter(*s, index, index + 1) for i, s in enumerate(free) if i not in used]
        running = following
    for gutter in closed:
        while gutter.first and gaps[gutter.first - 1]:
            x0, x1 = max(
                ((max(a, gutter.x0), min(b, gutter.x1)) for a, b in gaps[gutter.first - 1]),
                key=lambda span: span[1] - span[0],
            )
            if x1 - x0 < least:
                break
            gutter.x0, gutter.x1, gutter.first = x0, x1, gutter.first - 1
    return closed


def _independent_part(
    gutter: _Gutter, rows: list[Row], ruling: Ruling, size: float
) -> _Gutter | None:
    """The gutter, less any table at its top or bottom that merely has a gap in the same place."""
    starts, reached = [], float("-inf")
    for index in range(gutter.first, gutter.last):
        if min(line.box[1] for line in rows[index]) - reached > 1.5 * size:
            starts.append(index)
        reached = max(reached, *(line.box[3] for line in rows[index]))
    stretches = list(pairwise([*starts, gutter.last]))
    verdicts = [_judge(gutter, rows[a:b], ruling, size) for a, b in stretches]
    if True not in verdicts:
        whole = len(verdicts) > 1 and _judge(gutter, rows[gutter.first : gutter.last], ruling, size)
        return gutter if whole else None
    first = last = verdicts.index(True)
    while first and verdicts[first - 1] is not False:
        first -= 1
    while last + 1 < len(verdicts) and (
        verdicts[last + 1] is not False or True in verdicts[last + 1 :]
    ):
        last += 1
    return _Gutter(gutter.x0, gutter.x1, stretches[first][0], stretches[last][1])


def _judge(gutter: _Gutter, rows: list[Row], ruling: Ruling, size: float) -> bool | None:
    """True if the two sides are independent, False if they are one table, None if unclear."""
    x = (gutter.x0 + gutter.x1) / 2
    lefts, rights, pairs = [], [], []
    for row in rows:
        place = bisect_left(row, x, key=lambda line: line.box[0])
        if place:
            lefts.append(row[place - 1])
        if place < len(row):
            rights.append(row[place])
        if 0 < place < len(row) and abs(middle(row[place - 1]) - middle(row[place])) < 0.25 * size:
            pairs.append((row[place - 1], row[place]))
    if not lefts or not rights:
        return None
    if not all(line.words for line in lefts + rights):
        return True
    fewer = min(len(lefts), len(rights))
    if sum(may_be_marker(line.text) for line in lefts) > 0.6 * len(lefts) and len(
        pairs
    ) >= 0.6 * len(lefts):
        return False if fewer > 2 else None
    top, bottom = rows[0][0].box.y0, rows[-1][0].box.y1
    near = ruling.horizontal.between(top - size, bottom + size)
    crossing = sum(s.start < gutter.x0 - size and s.end > gutter.x1 + size for s in near)
    if crossing >= max(3, 0.25 * fewer):
        return False
    ending = sum(
        gutter.x0 - size < s.end < gutter.x1 and s.start < gutter.x0 - 8 * size for s in near
    )
    starting = sum(
        gutter.x0 < s.start < gutter.x1 + size and s.end > gutter.x1 + 8 * size for s in near
    )
    if not crossing and max(ending, starting) >= 3 and _parts_tables(rows, x, ending, starting):
        return True
    if _is_running_text(lefts) and (_is_running_text(rights) or not _are_values(rights, pairs)):
        return True
    if (
        _is_running_text(rights)
        and sum(b.text[0].islower() for _, b in pairs) > 0.3 * len(lefts) > 1
    ):
        return True
    if fewer < 2:
        return None
    if len(pairs) < 0.5 * fewer:
        return True
    return False if fewer > 2 else None


def _parts_tables(rows: list[Row], x: float, ending: int, starting: int) -> bool:
    """Rules stop at the gutter, and are not just the underlining of single columns."""
    left = sum(len(row) > 1 and row[1].box[0] < x for row in rows)
    right = sum(len(row) > 1 and row[-2].box[0] > x for row in rows)
    return (ending < 3 or left >= 2) and (starting < 3 or right >= 2)


def _is_running_text(lines: list[Line]) -> bool:
    """Wrapped sentences or a list, as opposed to labels or values."""
    count = len(lines)
    items = sum(len(line.words) > 1 and is_marker(line.words[0].text) for line in lines)
    long = sum(len(line.words) >= 8 for line in lines)
    wrapped = sum(
        len(above.words) >= 4 and below.text[:2].islower() and below.text[:2].isalpha()
        for above, below in pairwise(lines)
    )
    return count >= 2 and (items + long + 2 * wrapped) >= max(2, 0.45 * count)


def _are_values(lines: list[Line], pairs: list[tuple[Line, Line]]) -> bool:
    """Short texts that each stand beside the beginning of a label."""
    return (
        len(pairs) >= 0.9 * len(lines)
        and sum(len(line.words) <= 4 for line in lines) >= 0.8 * len(lines)
        and sum(label.text[:2].islower() for label, _ in pairs) <= 0.25 * len(pairs)
    )
