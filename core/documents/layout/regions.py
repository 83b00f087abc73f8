"""Cuts a page at its gutters into single columns, in reading order.

White space runs down between a table's columns as well as between a page's. A gutter is cut only
where its two sides are independent: prose, lists, ruled tables, or text on different baselines.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.documents.layout.lines import Row, middle, rows_of, typical_size
from core.documents.layout.markers import is_marker, may_be_marker
from core.documents.layout.rules import Ruling, Stroke
from core.documents.layout.wrapping import is_quantity
from core.documents.model import Box, Line

_MAX_DEPTH = 40
_MAX_JUDGED = 60
_SHOUTED = re.compile(r"\b(?:AND|THE|OF|WITH|SHALL|FOR|TO|BE|OR|AT|ON|BY)\b|[A-Z]{3}[.,]$")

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


def find_columns(lines: list[Line], ruling: Ruling) -> Iterator[list[Row]]:
    return _columns(lines, ruling, _ladders(ruling, typical_size(lines)), 0)


def _ladders(ruling: Ruling, size: float) -> list[Box]:
    """Stacks of equal horizontal rules: a table's rows, through which no gutter runs."""
    stacks: dict[tuple[int, int], list[list[Stroke]]] = {}
    for rule in ruling.horizontal.all:
        if rule.end - rule.start > 10 * size:
            runs = stacks.setdefault((round(rule.start / size), round(rule.end / size)), [[]])
            if runs[-1] and rule.at - runs[-1][-1].at > 7 * size:
                runs.append([])
            runs[-1].append(rule)
    return [
        Box(run[0].start + size, run[0].at - 2 * size, run[0].end - size, run[-1].at)
        for runs in stacks.values()
        for run in runs
        if len(run) >= 3
    ]


def _columns(
    lines: list[Line], ruling: Ruling, ladders: list[Box], depth: int
) -> Iterator[list[Row]]:
    rows = rows_of(lines)
    cut = _best_cut(rows, lines, ruling, ladders) if len(lines) > 1 and depth < _MAX_DEPTH else None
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
        yield from _columns(part, ruling, ladders, depth + 1)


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


def _best_cut(
    rows: list[Row], lines: list[Line], ruling: Ruling, ladders: list[Box]
) -> _Gutter | None:
    size = typical_size(lines)
    gaps = _gaps(rows, lines, ladders, 0.7 * size)
    scored = []
    for gutter in _gutters(gaps, 0.7 * size):
        left = right = 0.0
        for row in rows[gutter.first : gutter.last]:
            if row[0].box[0] < gutter.x0:
                left += row[0].box.height
            # A column begins at its gutter; beside a river in justified text, little does.
            if beyond := next((line.box for line in row if line.box[2] > gutter.x1), None):
                right += beyond.height * (1 if beyond.x0 - gutter.x1 < 3 * size else 0.3)
        if left and right:
            scored.append((min(left, right) + 0.2 * max(left, right), gutter))
    scored.sort(key=lambda pair: -pair[0])
    for _, gutter in scored[:_MAX_JUDGED]:
        if cut := _independent_part(gutter, rows, ruling, size):
            return cut
    return None


def _gaps(rows: list[Row], lines: list[Line], ladders: list[Box], least: float) -> list[list[Span]]:
    """The white stretches of each row, margins included."""
    taken = [[(line.box[0], line.box[2]) for line in row] for row in rows]
    levels = [min(map(middle, row)) for row in rows]
    for line in lines:
        if not line.words:
            for index in range(bisect_left(levels, line.box.y0), bisect_right(levels, line.box.y1)):
                taken[index].append((line.box.x0, line.box.x1))
    for x0, y0, x1, y1 in ladders:
        first = bisect_left(levels, y0)
        for _ in range(3):
            first -= 0 < first < len(rows) and _is_header_line(rows[first - 1], rows[first], x0, x1)
        span = range(first, bisect_right(levels, y1))
        held = [
            ln.box for i in span for ln in rows[i] if ln.words and x0 < ln.box[2] and ln.box[0] < x1
        ]
        if held:
            box = Box.around(held)
            for index in span:
                taken[index].append((box.x0, box.x1))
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


def _is_header_line(row: Row, below: Row, x0: float, x1: float) -> bool:
    """Several short texts just above a table's rules."""
    own = [line for line in row if x0 < line.box[2] and line.box[0] < x1]
    return (
        len(own) > 1
        and all(0 < len(line.words) <= 4 for line in own)
        and middle(below[0]) - middle(own[0]) < 2.4 * own[0].size
    )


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
        row = rows[index]
        heading = len(row) == 1 and (row[0].bold or row[0].size > 1.1 * size)
        if min(line.box[1] for line in row) - reached > (0.6 if heading else 1.5) * size:
            starts.append(index)
        reached = max(reached, *(line.box[3] for line in rows[index]))
    stretches = list(pairwise([*starts, gutter.last]))
    verdicts = [_judge(gutter, rows[a:b], ruling, size) for a, b in stretches]
    if True not in verdicts:
        whole = (
            len(verdicts) > 1
            and False not in verdicts
            and _judge(gutter, rows[gutter.first : gutter.last], ruling, size)
        )
        return gutter if whole else None
    first = last = verdicts.index(True)
    while first and verdicts[first - 1] is not False:
        first -= 1
    lengths = [end - start for start, end in stretches]
    free = sum(n for n, verdict in zip(lengths, verdicts, strict=True) if verdict)
    while last + 1 < len(verdicts) and (
        verdicts[last + 1] is not False
        or (True in verdicts[last + 1 :] and 4 * lengths[last + 1] < free)
    ):
        last += 1
    if verdicts[last] is None and lengths[last] == 1:
        last -= 1  # The heading of what follows.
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
    if _has_table_beside(lefts, rights, x) or _has_table_beside(rights, lefts, x):
        return True
    lefts, rights = [ln for ln in lefts if ln.words], [ln for ln in rights if ln.words]
    pairs = [(left, right) for left, right in pairs if left.words and right.words]
    if not lefts or not rights:
        return None
    if len(rights) == len(pairs) == 1 and rights[0].box.x0 - pairs[0][0].box.x1 < 6 * size:
        return None  # The rest of a line, after a blank to fill in.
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
    if _are_figures(rights, len(lefts)):
        return False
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


def _has_table_beside(own: list[Line], others: list[Line], x: float) -> bool:
    """A ruled table faces the other side, with no column of text between it and the gutter."""
    for table in (line.box for line in own if not line.words):
        near, far = (x, table.x0) if table.x0 > x else (table.x1, x)
        between = sum(near <= line.box.x0 and line.box.x1 <= far for line in own)
        if between < 3 and any(table.gap(line.box)[1] < 0 for line in others):
            return True
    return False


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
    # Capitals hide where a sentence wraps, but not its small words.
    long += sum(4 < len(line.words) < 8 and bool(_SHOUTED.search(line.text)) for line in lines)
    return count >= 2 and (items + long + 2 * wrapped) >= max(2, 0.45 * count)


def _are_figures(lines: list[Line], labels: int) -> bool:
    """A column of numbers has no meaning apart from the text on its left, however that wraps."""
    if len(lines) < max(2, 0.35 * labels) or not all(is_quantity(line.text) for line in lines):
        return False
    edges = (
        [ln.box.x0 for ln in lines],
        [ln.box.x1 for ln in lines],
        [ln.box.center[0] for ln in lines],
    )
    return any(max(xs) - min(xs) < lines[0].size for xs in edges)


def _are_values(lines: list[Line], pairs: list[tuple[Line, Line]]) -> bool:
    """Short texts that each stand beside the beginning of a label."""
    return (
        len(pairs) >= 0.9 * len(lines)
        and sum(len(line.words) <= 4 for line in lines) >= 0.8 * len(lines)
        and sum(label.text[:2].islower() for label, _ in pairs) <= 0.25 * len(pairs)
    )
