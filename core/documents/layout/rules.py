"""Ruling segments, and their tidying into whole lines."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple


class Rule(NamedTuple):
    """A horizontal or vertical ruling segment, or the edge of a filled area."""

    x0: float
    y0: float
    x1: float
    y1: float


class Stroke(NamedTuple):
    """A whole line on one axis: a horizontal one lies `at` a y and runs along x."""

    at: float
    start: float
    end: float


class Strokes:
    """Parallel lines, sorted by where they lie."""

    def __init__(self, strokes: Iterable[Stroke] = ()) -> None:
        self.all = sorted(strokes)
        self.places = [stroke.at for stroke in self.all]

    def between(self, low: float, high: float) -> list[Stroke]:
        return self.all[bisect_left(self.places, low) : bisect_right(self.places, high)]

    def across(self, low: float, high: float, point: float) -> list[Stroke]:
        """The lines between `low` and `high` that run past `point`."""
        return [s for s in self.between(low, high) if s.start <= point <= s.end]


class Ruling(NamedTuple):
    horizontal: Strokes
    vertical: Strokes
    tolerance: float
    """Lines nearer than this are one line."""


NO_RULING = Ruling(Strokes(), Strokes(), 2)


def tidy(rules: Iterable[Rule], text_size: float) -> Ruling:
    """Joins dashes, doubled lines and cell-by-cell segments."""
    tolerance = max(1.2, 0.3 * text_size)
    horizontal, vertical = set(), set()
    for x0, y0, x1, y1 in rules:
        if abs(x1 - x0) >= abs(y1 - y0):
            horizontal.add(((y0 + y1) / 2, x0, x1) if x0 < x1 else ((y0 + y1) / 2, x1, x0))
        else:
            vertical.add(((x0 + x1) / 2, y0, y1) if y0 < y1 else ((x0 + x1) / 2, y1, y0))
    return Ruling(
        Strokes(s for s in join(horizontal, tolerance) if s.end - s.start >= text_size),
        Strokes(s for s in join(vertical, tolerance) if s.end - s.start >= 0.7 * text_size),
        tolerance,
    )


def join(segments: Iterable[tuple[float, float, float]], tolerance: float) -> list[Stroke]:
    """Unites segments that lie on nearly the same line and touch."""
    joined: list[Stroke] = []
    for lane in _lanes(sorted(segments), tolerance):
        lane.sort(key=lambda segment: segment[1])
        at, start, end = lane[0]
        longest = end - start
        for place, low, high in lane[1:]:
            if low > end + tolerance:
                joined.append(Stroke(at, start, end))
                at, start, end, longest = place, low, high, high - low
                continue
            if high - low > longest:
                at, longest = place, high - low
            if high > end:
                end = high
        joined.append(Stroke(at, start, end))
    return joined


def _lanes(
    segments: list[tuple[float, float, float]], tolerance: float
) -> list[list[tuple[float, float, float]]]:
    """Groups sorted segments by place. Wide groups part at their widest step, never in a pair."""
    lanes = []
    steps = [b[0] - a[0] for a, b in pairwise(segments)]
    starts = [0, *(i + 1 for i, step in enumerate(steps) if step > tolerance)]
    pending = list(zip(starts, [*starts[1:], len(segments)], strict=True)) if segments else []
    while pending:
        first, last = pending.pop()
        spread = segments[last - 1][0] - segments[first][0]
        if spread <= 1.3 * tolerance:
            lanes.append(segments[first:last])
            continue
        # Hatching has thousands of equal steps: halving keeps that from being quadratic.
        margin = (last - first) // 4 if spread > 10 * tolerance else 0
        cut = max(range(first + margin, last - 1 - margin), key=steps.__getitem__) + 1
        pending += [(first, cut), (cut, last)]
    return lanes


def snap(values: Iterable[float], tolerance: float) -> dict[float, float]:
    """Maps each value to the first of the nearly equal values that it stands among."""
    snapped: dict[float, float] = {}
    anchor = float("-inf")
    for value in sorted(set(values)):
        if value - anchor > tolerance:
            anchor = value
        snapped[value] = anchor
    return snapped
