"""Tells the marks that somebody flattened into a page from the page's own design.

A mark has a pen's or a highlighter's colour, and is drawn after the text that it points at.
A design's colours come back all over the page, and are mostly laid down before the text.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from math import dist

from core.documents.layout.lines import text_of
from core.documents.model import Box, Mark, Word
from core.documents.pdf.figures import Point, arrow_in, block_arrow, head_at, is_cross, is_tick
from core.documents.pdf.shapes import Colour, Display, Shape

_MAX_OF_A_COLOUR = 80
"""More shapes of one colour than this are a grid or a drawing."""
_MAX_NOTE_WORDS = 40
_ADDRESS = re.compile(r"www\.|https?:|@|\.com\b")


@dataclass(slots=True)
class Flattened:
    marks: list[Mark] = field(default_factory=list)
    shapes: set[Shape] = field(default_factory=set)
    """What the marks were made of, which is no part of the page's own content."""
    words: set[int] = field(default_factory=set)
    """The same for notes, as places in the list of words."""


def _saturation(colour: Colour) -> float:
    return max(colour) - min(colour)


def _is_pen(colour: Colour) -> bool:
    """Red, or one of the pure colours at the top of a mark-up tool's palette."""
    red, green, blue = colour
    pure = all(part < 0.12 or part > 0.88 for part in colour) and _saturation(colour) > 0.8
    return pure or (red > 0.72 and max(green, blue) < 0.24)


def _is_highlighter(colour: Colour) -> bool:
    red, green, blue = colour
    yellow = red > 0.94 and green > 0.88 and blue < 0.66
    return yellow or (green > 0.97 and _saturation(colour) > 0.4)


def _same(first: Colour, second: Colour) -> bool:
    return dist(first, second) < 0.12


def _rgb(colour: int) -> Colour:
    return (colour >> 16) / 255, (colour >> 8 & 255) / 255, (colour & 255) / 255


class _Page:
    """What was drawn, and in which order. The order of the text is fetched only if needed."""

    def __init__(
        self, words: list[Word], colours: list[int], texts: Callable[[], list[tuple[int, Box]]]
    ) -> None:
        self.words, self.colours, self._texts = words, colours, texts
        palette = {colour: _rgb(colour) for colour in set(colours)}
        self.inks = {colour: rgb for colour, rgb in palette.items() if _saturation(rgb) > 0.4}

    @cached_property
    def texts(self) -> list[tuple[int, Box]]:
        return self._texts()

    @cached_property
    def plain_count(self) -> int:
        """How many words there are up to the last one that is not coloured."""
        count = len(self.colours)
        while count and self.colours[count - 1] in self.inks:
            count -= 1
        return count

    @cached_property
    def finished(self) -> int:
        """When the page's own text was all but complete; a footer may still follow."""
        if not self.plain_count:
            return 0
        word = self.words[max(0, self.plain_count - 1 - min(15, self.plain_count // 8))]
        x, y = word.box.center
        return min((order for order, box in self.texts if box.holds(x, y, 1)), default=0)

    def inside(self, box: Box, colour: Colour) -> list[Word]:
        """The words in a box, but for those in the box's own colour."""
        own = {code for code, rgb in self.inks.items() if _same(rgb, colour)}
        x0, y0, x1, y1 = (2 * edge for edge in box)
        return [
            word
            for word, code in zip(self.words, self.colours, strict=True)
            if y0 <= word.box[1] + word.box[3] <= y1
            and x0 <= word.box[0] + word.box[2] <= x1
            and code not in own
        ]

    def is_over(self, shape: Shape, words: list[Word]) -> bool:
        x, y = words[-1].box.center
        orders = [order for order, box in self.texts if box.holds(x, y, 1)]
        return bool(orders) and max(orders) < shape.order


def find_flattened(
    shapes: list[Shape],
    words: list[Word],
    colours: list[int],
    display: Display,
    texts: Callable[[], list[tuple[int, Box]]],
) -> Flattened:
    """`texts` gives the place in the drawing order and the box of each run of text."""
    found = Flattened()
    page = _Page(words, colours, texts)
    by_colour: dict[Colour, list[Shape]] = defaultdict(list)
    for shape in shapes:
        for colour in {shape.stroke, shape.fill}:
            if colour and len(colour) == 3 and _saturation(colour) > 0.15:
                by_colour[colour].append(shape)
    pens = []
    for colour, own in list(by_colour.items())[:200]:
        if len(own) > _MAX_OF_A_COLOUR or not words:
            continue
        _add_highlights(found, colour, own, page)
        rest = [shape for shape in own if shape not in found.shapes]
        if rest and _saturation(colour) > 0.4 and (drawn := _pen_strokes(colour, rest, page)):
            before = len(found.marks)
            _add_drawings(found, colour, drawn, page, display)
            pens += [colour] * (len(found.marks) > before)
    _add_notes(found, page, pens, shapes)
    return found


def _add_highlights(found: Flattened, colour: Colour, shapes: list[Shape], page: _Page) -> None:
    bright = _is_highlighter(colour)
    if not bright and max(colour) < 0.8 and all(shape.opacity > 0.9 for shape in shapes):
        return
    taken: list[tuple[Shape, Box, bool]] = []
    for shape in shapes:
        translucent = shape.opacity < 0.9
        for box in _painted(shape, colour):
            under = page.inside(box, colour)
            if not under or len(under) > 0.6 * len(page.words) > 30:
                continue
            # An opaque fill over text that stays readable was blended into it.
            over = (bright or translucent or shape is shapes[-1] or bool(taken)) and page.is_over(
                shape, under
            )
            heading = all(word.bold for word in under)
            if over or (bright and len(shapes) <= 16 and (translucent or not heading)):
                taken.append((shape, box, over))
    rows = sorted({round(box.y0) for _, box, _ in taken})
    steps = [b - a for a, b in pairwise(rows)]
    banding = (
        len(rows) >= 4 and max(steps) - min(steps) <= 2 and min(steps) > 1.7 * taken[0][1].height
    )
    for shape, box, over in taken:
        if over or not banding:
            found.marks.append(Mark("highlight", box, flattened=True))
            found.shapes.add(shape)


def _painted(shape: Shape, colour: Colour) -> list[Box]:
    if shape.fill == colour:
        rounded = len(shape.items) <= 8 and min(shape.box.width, shape.box.height) > 4
        return shape.areas or ([shape.box] if rounded else [])
    if shape.width >= 5:
        x0, y0, x1, y1 = shape.box
        half = shape.width / 2
        return [Box(x0 - half, y0 - half, x1 + half, y1 + half)]
    return []


def _pen_strokes(colour: Colour, shapes: list[Shape], page: _Page) -> list[Shape]:
    """The shapes of one colour that were added to the page, if any were."""
    pen = _is_pen(colour)
    if not pen and any(s.fill == colour and s.box.width * s.box.height > 900 for s in shapes):
        return []
    long = [r for s in shapes for r in s.rules if len(s.rules) == 1 and dist(r[:2], r[2:]) > 40]
    flat = sum(rule.y0 == rule.y1 for rule in long)
    boxes = [s.box for s in shapes if len(s.rules) == 4]
    abutting = sum(abs(a.x1 - b.x0) < 1 and abs(a.y0 - b.y0) < 1 for a in boxes for b in boxes)
    if min(flat, len(long) - flat) >= 3 or abutting >= 3:
        return []
    early = [s for s in shapes if s.order < page.finished]
    if not pen:
        text = page.colours[: page.plain_count]
        in_text = any(_same(rgb, colour) and code in text for code, rgb in page.inks.items())
        return [] if early or in_text else shapes
    return [
        s
        for s in shapes
        if s not in early
        or (s.fill is None and (under := page.inside(s.box, colour)) and page.is_over(s, under))
    ]


def _strokes(shape: Shape, display: Display) -> list[list[Point]]:
    strokes: list[list[Point]] = []
    for item in shape.items:
        if item[0] in ("l", "c"):
            start, end = display.point(item[1]), display.point(item[-1])
            if not strokes or dist(strokes[-1][-1], start) > 0.1:
                strokes.append([start])
            strokes[-1].append(end)
    return strokes


def _add_drawings(
    found: Flattened, colour: Colour, shapes: list[Shape], page: _Page, display: Display
) -> None:
    strokes = {shape: _strokes(shape, display) for shape in shapes}

    def add(mark: Mark, *parts: Shape) -> None:
        mark.flattened = True
        found.marks.append(mark)
        found.shapes.update(parts)

    for shape in shapes:
        if arrow := _arrow(shape, strokes, found.shapes):
            tail, tip, parts = arrow
            add(Mark("arrow", Box.around(part.box for part in parts), "", tip, tail), *parts)
    slants = [s for s in shapes if [len(stroke) for stroke in strokes[s]] == [2]]
    for first, second in pairwise(slants):
        if is_cross([(strokes[s][0][0], strokes[s][0][1]) for s in (first, second)]):
            add(_cross(Box.around([first.box, second.box])), first, second)
    for shape in shapes:
        own, box = strokes[shape], shape.box
        if shape in found.shapes:
            continue
        if len(own) == 1 and 2 < len(own[0]) < 12 and box.width > 4.5 and is_tick(own[0]):
            add(Mark("check", box), shape)
        elif is_cross([(stroke[0], stroke[-1]) for stroke in own]):
            add(_cross(box), shape)
        elif box.height < 3 and box.width > 6:
            # A lone coloured line is as often the design's; only through text is it a mark.
            if page.inside(Box(box.x0, box.y0 - 2, box.x1, box.y1 + 2), colour):
                add(Mark("strike", box), shape)
        elif shape.stroke == colour and _is_closed(shape, own) and min(box.width, box.height) > 5:
            held = page.inside(box, colour)
            if (
                held
                and len(held) < 0.8 * len(page.words)
                and (not shape.fill or shape.opacity < 0.9)
            ):
                add(Mark("box", box), shape)


def _cross(box: Box) -> Mark:
    return Mark("check" if max(box.width, box.height) < 20 else "strike", box)


def _is_closed(shape: Shape, strokes: list[list[Point]]) -> bool:
    if not strokes:
        return True
    reach = max(shape.box.width, shape.box.height)
    return (len(shape.items) >= 2 and dist(strokes[0][0], strokes[-1][-1]) < 0.3 * reach) or len(
        shape.rules
    ) >= 3


def _arrow(
    shape: Shape, strokes: dict[Shape, list[list[Point]]], used: set[Shape]
) -> tuple[Point, Point, list[Shape]] | None:
    own = strokes[shape]
    if not own or shape in used:
        return None
    corners = own[0][:-1] if dist(own[0][0], own[0][-1]) < 0.1 else own[0]
    if whole := (len(own) == 1 and block_arrow(corners)) or arrow_in(own):
        return *whole, [shape]
    if len(own) > 1 or len(own[0]) > 4 or (shape.fill and len(own[0]) > 2):
        return None
    for line in (own[0], own[0][::-1]):
        heads = [
            other
            for other in strokes
            if other is not shape
            and other not in used
            and max(other.box.width, other.box.height) < 25
            and other.box.holds(*line[-1], margin=3)
        ]
        points = [point for head in heads for stroke in strokes[head] for point in stroke]
        if tip := head_at(line[-2], line[-1], points):
            return line[0], tip, [shape, *heads]
    return None


def _add_notes(found: Flattened, page: _Page, pens: list[Colour], shapes: list[Shape]) -> None:
    """Coloured text that was added last, in a colour that the page does not otherwise use."""
    for code, rgb in page.inks.items():
        places = [index for index, colour in enumerate(page.colours) if colour == code]
        marked = any(_same(rgb, pen) for pen in pens)
        late = page.plain_count - (min(15, page.plain_count // 8) if marked else 0)
        if marked:
            places = [index for index in places if index >= late]
        if not places or places[0] < late or late < 10 or not (marked or _is_pen(rgb)):
            continue
        for group in _neighbours(places, page.words):
            words = [page.words[index] for index in group]
            text, box = text_of(words), Box.around(word.box for word in words)
            if len(words) > _MAX_NOTE_WORDS or _ADDRESS.search(text):
                continue
            if text in ("X", "x", "✓", "✗"):
                found.marks.append(Mark("check", box, flattened=True))
                continue
            if not _fills_a_blank(box, page.words):
                found.words.update(group)
            note = Mark("note", box, text, flattened=True)
            for arrow in found.marks:
                if arrow.kind == "arrow" and arrow.tail and box.holds(*arrow.tail, margin=12):
                    note.target, note.tail = arrow.target, arrow.tail
            found.marks.append(note)
            found.shapes.update(
                shape
                for shape in shapes[-4 * _MAX_OF_A_COLOUR :]
                if shape.stroke and _same(shape.stroke, rgb) and shape.box.holds(*box.center)
            )


def _neighbours(places: list[int], words: list[Word]) -> list[list[int]]:
    numbers = [0]
    start = words[places[0]]
    for before, after in pairwise(places):
        last, word = words[before], words[after]
        across, down = last.box.gap(word.box)
        below = 0 <= word.box.y0 - last.box.y1 + 0.3 * word.size < 0.9 * word.size
        wraps = below and abs(word.box.x0 - start.box.x0) < 4 * word.size and len(numbers) > 1
        follows = max(across, down) < word.size and min(across, down) < -0.5 * word.size
        if not follows or below:
            start = word
        numbers.append(numbers[-1] + (not (follows or wraps)))
    groups = groupby(zip(numbers, places, strict=True), key=lambda pair: pair[0])
    return [[place for _, place in group] for _, group in groups]


def _fills_a_blank(box: Box, words: list[Word]) -> bool:
    """Typed after `Model:`, it is that label's value as well as a note."""
    y = box.center[1]
    left = [w for w in words if abs(w.box.center[1] - y) < 0.6 * w.size and w.box.x1 <= box.x0 + 1]
    last = max(left, key=lambda word: word.box.x1, default=None)
    return last is not None and last.text[-1] == ":" and box.x0 - last.box.x1 < 12 * last.size
