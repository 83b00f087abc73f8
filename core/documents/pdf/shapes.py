"""The paths of a PDF page become plain shapes, and shapes become rules."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pymupdf

from core.documents.layout.rules import Rule
from core.documents.layout.turning import turn_box
from core.documents.model import Box, Word

THIN = 3.0
"""A filled rectangle no thicker than this is a line."""
_STRAIGHT = 0.6
_MAX_ITEMS = 20_000
_MAX_FILLS = 20_000

Colour = tuple[float, ...]
Point = tuple[float, float]
WHITE = (1.0, 1.0, 1.0)


@dataclass(slots=True, eq=False)
class Shape:
    box: Box
    stroke: Colour | None
    fill: Colour | None
    opacity: float
    width: float
    order: int
    """Its place among everything drawn on the page, text included."""
    items: list[Any]
    """PyMuPDF's segments, in the page's unrotated space."""
    rules: list[Rule]
    areas: list[Box]
    """Filled rectangles too thick to be lines."""


class Display:
    """From the page's unrotated space to the page as displayed."""

    def __init__(self, page: pymupdf.Page) -> None:
        self.rotation = page.rotation
        self.dx, self.dy = page.rotation_matrix.e, page.rotation_matrix.f

    def box(self, box: tuple[float, float, float, float]) -> Box:
        if not self.rotation:
            return Box(*box)
        x0, y0, x1, y1 = turn_box(box, self.rotation)
        return Box(x0 + self.dx, y0 + self.dy, x1 + self.dx, y1 + self.dy)

    def point(self, point: Point) -> Point:
        x, y = point
        return self.box((x, y, x, y))[:2]

    def undo(self, box: tuple[float, float, float, float]) -> Box:
        x0, y0, x1, y1 = box
        return turn_box((x0 - self.dx, y0 - self.dy, x1 - self.dx, y1 - self.dy), -self.rotation)


def read_shapes(page: pymupdf.Page) -> list[Shape]:
    display = Display(page)
    shapes = []
    for path in page.get_cdrawings():
        x0, y0, x1, y1 = rect = path["rect"]
        if x1 - x0 < 2 and y1 - y0 < 2:
            continue
        items, stroke, fill = path["items"], path.get("color"), path.get("fill")
        opacity = path.get("fill_opacity" if fill else "stroke_opacity", 1)
        if fill and not opacity:
            fill, opacity = None, path.get("stroke_opacity", 0)
        if not opacity or len(items) > _MAX_ITEMS:
            continue
        rules: list[Rule] = []
        areas: list[Box] = []
        if stroke:
            rules = _straight_segments(items)
        if fill:
            for box in _rectangles(items, rect):
                if box.width > THIN and box.height > THIN:
                    areas.append(display.box(box))
                elif box.width > box.height:
                    rules.append(Rule(box.x0, (y := (box.y0 + box.y1) / 2), box.x1, y))
                else:
                    rules.append(Rule((x := (box.x0 + box.x1) / 2), box.y0, x, box.y1))
        if display.rotation:
            rules = [Rule(*display.box(rule)) for rule in rules]
        width = path.get("width") or 0
        box = display.box(rect)
        shapes.append(Shape(box, stroke, fill, opacity, width, path["seqno"], items, rules, areas))
    return shapes


def _straight_segments(items: list[Any]) -> list[Rule]:
    rules = []
    for item in items:
        kind = item[0]
        if kind == "l":
            (x0, y0), (x1, y1) = item[1], item[2]
            if -_STRAIGHT < y1 - y0 < _STRAIGHT:
                if abs(x1 - x0) > 1.5:
                    rules.append(Rule(min(x0, x1), y0, max(x0, x1), y0))
            elif -_STRAIGHT < x1 - x0 < _STRAIGHT and abs(y1 - y0) > 1.5:
                rules.append(Rule(x0, min(y0, y1), x0, max(y0, y1)))
        elif kind == "re":
            rules += edges_of(_ordered(item[1]))
        elif kind == "qu":
            a, b, c, d = item[1]
            rules += _straight_segments([("l", a, b), ("l", b, d), ("l", d, c), ("l", c, a)])
    return rules


def _ordered(rect: tuple[float, float, float, float]) -> Box:
    x0, y0, x1, y1 = rect
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def edges_of(box: Box) -> list[Rule]:
    x0, y0, x1, y1 = box
    return [Rule(x0, y0, x1, y0), Rule(x0, y1, x1, y1), Rule(x0, y0, x0, y1), Rule(x1, y0, x1, y1)]


def _rectangles(items: list[Any], rect: tuple[float, float, float, float]) -> list[Box]:
    """The rectangles that a filled path paints, however they are spelled."""
    if items[0][0] == "re":
        return [_ordered(item[1]) for item in items if item[0] == "re"]
    whole = Box(*rect)
    if min(whole.width, whole.height) <= THIN:
        return [whole] if max(whole.width, whole.height) > 8 and len(items) <= 8 else []
    if any(item[0] != "l" for item in items):
        sides = _straight_segments(items) if len(items) <= 10 else []
        straight = sum(side.x1 - side.x0 + side.y1 - side.y0 for side in sides)
        return [whole] if straight > 1.5 * (whole.width + whole.height) else []
    boxes, start = [], 0
    for index, item in enumerate(items):
        if index + 1 == len(items) or items[index + 1][1] != item[2] or item[2] == items[start][1]:
            outline, start = items[start : index + 1], index + 1
            if 3 <= len(outline) <= 5:
                xs, ys = zip(*(point for side in outline for point in side[1:]), strict=True)
                box = Box(min(xs), min(ys), max(xs), max(ys))
                thin = min(box.width, box.height) <= THIN and max(box.width, box.height) > 8
                if thin or len(_straight_segments(outline)) == len(outline):
                    boxes.append(box)
    return boxes


def fill_edges(shapes: list[Shape], words: list[Word]) -> list[Rule]:
    """The visible edges of shaded cells and bands."""
    by_colour: dict[Colour, set[Box]] = defaultdict(set)
    for shape in shapes:
        if shape.fill and min(shape.fill) < 0.985:
            by_colour[shape.fill].update(shape.areas)
    if not 0 < sum(map(len, by_colour.values())) <= _MAX_FILLS:
        return []
    ordered = sorted(words, key=lambda word: word.box[1] + word.box[3])
    levels = [(word.box[1] + word.box[3]) / 2 for word in ordered]

    def cuts_text(edge: Rule) -> bool:
        flat = edge.y0 == edge.y1
        reach = 1.5 if flat else 0
        return any(
            word.box[0] + 1.5 < edge.x1 and word.box[2] - 1.5 > edge.x0
            for word in ordered[
                bisect_left(levels, edge.y0 - reach) : bisect_right(levels, edge.y1 + reach)
            ]
        )

    return [
        edge
        for areas in by_colour.values()
        for area in _outermost(areas)
        for edge in edges_of(area)
        if not cuts_text(edge)
    ]


def _outermost(areas: set[Box]) -> list[Box]:
    """Word processors shade a cell, then each line in it again."""
    kept: list[Box] = []
    reaching: list[Box] = []
    for area in sorted(areas, key=lambda box: (round(box.y0), -box.width * box.height)):
        reaching = [box for box in reaching[-200:] if box.y1 > area.y0]
        if not any(
            box.x0 - 1 <= area.x0 and area.x1 <= box.x1 + 1 and area.y1 <= box.y1 + 1
            for box in reaching
        ):
            kept.append(area)
            reaching.append(area)
    return kept
