"""Recognises ticks, crosses and arrows in a few strokes."""

from itertools import pairwise
from math import dist

Point = tuple[float, float]
Segment = tuple[Point, Point]


def is_tick(points: list[Point]) -> bool:
    """A short stroke down and a longer one up, or the filled outline of them."""
    left, right = min(points), max(points)
    low = max(points, key=lambda point: point[1])
    width, height = right[0] - left[0], low[1] - min(y for _, y in points)
    return (
        3 <= width <= 30
        and 0.5 * width <= height <= 2 * width
        and 0.1 * width < low[0] - left[0] < 0.48 * width
        and low[1] - right[1] > 0.7 * height
        and 0.15 * height < low[1] - left[1] < 0.72 * height
        and not any(x < low[0] and low[1] - y > 0.8 * height for x, y in points)
    )


def is_cross(segments: list[Segment]) -> bool:
    """Two slanting strokes that meet near their middles."""
    if len(segments) != 2:
        return False
    slopes = [(b[0] - a[0]) * (b[1] - a[1]) for a, b in segments]
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in segments]
    return slopes[0] * slopes[1] < -1 and dist(*middles) < 0.2 * dist(*segments[0])


def arrow_in(strokes: list[list[Point]]) -> Segment | None:
    """The tail and tip of an arrow: the longest segment, with barbs on both sides of one end."""
    segments = [pair for stroke in strokes for pair in pairwise(stroke)]
    if not 3 <= len(segments) <= 12:
        return None
    shaft = max(segments, key=lambda segment: dist(*segment))
    points = [point for stroke in strokes for point in stroke]
    for tail, end in (shaft, shaft[::-1]):
        if tip := head_at(tail, end, points):
            return tail, tip
    return None


def head_at(tail: Point, end: Point, points: list[Point]) -> Point | None:
    """The tip, if `points` near the end of a shaft make an arrowhead."""
    length = dist(tail, end)
    if length < 8:
        return None
    ux, uy = (end[0] - tail[0]) / length, (end[1] - tail[1]) / length
    near = [
        ((x - end[0]) * ux + (y - end[1]) * uy, (y - end[1]) * ux - (x - end[0]) * uy, (x, y))
        for x, y in points
        if dist((x, y), end) < min(25, 0.8 * length)
    ]
    if len(near) < 3:
        return None
    ahead, aside, tip = max(near)
    left, right = min(near, key=lambda p: p[1]), max(near, key=lambda p: p[1])
    spread = right[1] - left[1]
    if (
        spread > 2
        and abs(left[1] + right[1]) < 0.4 * spread
        and abs(aside) < 0.2 * spread
        and ahead - max(left[0], right[0]) > 0.3 * spread
    ):
        return tip
    return None


def block_arrow(corners: list[Point]) -> Segment | None:
    """The tail and tip of a broad arrow, an outline of seven corners that mirror about the tip."""
    if len(corners) != 7:
        return None
    for index, tip in enumerate(corners):
        reach = [
            [dist(tip, corners[(index + side * n) % 7]) for n in (1, 2, 3)] for side in (1, -1)
        ]
        if all(abs(a - b) < 0.1 * a for a, b in zip(*reach, strict=True)):
            a, b = corners[(index + 3) % 7], corners[(index + 4) % 7]
            return ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), tip
    return None
