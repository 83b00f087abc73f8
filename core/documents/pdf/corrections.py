"""What drawn lines do to words: they strike them out, and they make check boxes beside them."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from core.documents.layout.rules import Rule
from core.documents.model import Box, Mark, Word
from core.documents.pdf.shapes import Shape

_MAX_BOXES = 400
_CROSSES = ("X", "x", "✓", "✗", "☒", "☑", "■", "•", "●", "√")


class _Levels:
    """Upright words, sorted by the height of their middles."""

    def __init__(self, words: list[Word]) -> None:
        self.words = sorted([w for w in words if not w.angle], key=lambda w: w.box[1] + w.box[3])
        self.ys = [(word.box[1] + word.box[3]) / 2 for word in self.words]

    def between(self, y0: float, y1: float) -> list[Word]:
        return self.words[bisect_left(self.ys, y0) : bisect_right(self.ys, y1)]

    def crossed(self, x0: float, x1: float, y: float, reach: float = 0.21) -> list[Word]:
        return [
            word
            for word in self.between(y - 4, y + 4)
            if min(x1, word.box[2]) - max(x0, word.box[0]) > 0.7 * word.box.width
            and abs(word.box.center[1] + 0.03 * word.size - y) < reach * word.size
        ]


def without_struck(
    words: list[Word], rules: list[Rule], marks: list[Mark]
) -> tuple[list[Word], list[Rule], list[Mark]]:
    """Leaves out struck words and the lines through them. A strike under text is an underline."""
    levels = _Levels(words)
    struck: set[int] = set()
    kept_rules, kept_marks = [], []
    for mark in marks:
        if mark.kind == "strike":
            x0, y0, x1, y1 = box = mark.box
            if box.height < 5:
                hit = levels.crossed(x0, x1, box.center[1], reach=0.3)
                if not hit and (above := levels.crossed(x0, x1, y0 - 4, reach=0.5)):
                    mark.kind, mark.box = "highlight", Box.around(word.box for word in above)
            else:
                hit = [word for word in words if box.holds(*word.box.center)]
            mark.text = mark.text or " ".join(word.text for word in hit)
            struck.update(map(id, hit))
        kept_marks.append(mark)
    for rule in rules:
        x0, y0, x1, y1 = rule
        hit = levels.crossed(x0, x1, y0) if y0 == y1 and x1 - x0 > 4 else []
        if hit and _is_strike(rule, hit):
            struck.update(map(id, hit))
            hit.sort(key=lambda word: word.box.x0)
            text = " ".join(word.text for word in hit)
            kept_marks.append(Mark("strike", Box.around(w.box for w in hit), text, flattened=True))
        else:
            kept_rules.append(rule)
    return [word for word in words if id(word) not in struck], kept_rules, kept_marks


def _is_strike(rule: Rule, words: list[Word]) -> bool:
    """It begins and ends with the text, which a grid line or a dimension line does not."""
    boxes, size, text = sorted(word.box for word in words), words[0].size, words[0].text
    fraction_bar = "/" in text and rule.x1 - rule.x0 < 1.5 * size
    return (
        abs(rule.x0 - boxes[0].x0) < 0.7 * size
        and abs(rule.x1 - boxes[-1].x1) < 1.3 * size
        and all(b.x0 - a.x1 < 5 * size for a, b in pairwise(boxes))
        and (len(words) > 1 or not (len(text) == 1 or fraction_bar))
    )


def with_check_boxes(
    words: list[Word], shapes: list[Shape], marks: list[Mark]
) -> tuple[list[Word], set[Shape]]:
    """Small drawn squares before text become ☐ or ☑. Also gives the shapes that this used."""
    squares = [shape for shape in shapes if _is_square(shape)]
    ticks = [mark.box.center for mark in marks if mark.kind == "check"]
    used: set[Shape] = set()
    if 0 < len(squares) <= _MAX_BOXES:
        words, used = _drawn_boxes(words, squares, shapes)
    if ticks or any(word.text == "☐" for word in words):
        crosses = [word for word in words if word.text in _CROSSES]
        spent: set[int] = set()
        for word in words:
            if word.text == "☐":
                inner = [cross for cross in crosses if word.box.holds(*cross.box.center)]
                spent.update(map(id, inner))
                if inner or any(word.box.holds(*tick, margin=2) for tick in ticks):
                    word.text = "☑"
        words = [word for word in words if id(word) not in spent]
    return words, used


def _is_square(shape: Shape) -> bool:
    x0, y0, x1, y1 = shape.box
    return (
        4.5 <= x1 - x0 <= 15
        and abs(x1 - x0 - y1 + y0) < 0.12 * (x1 - x0)
        and shape.stroke is not None
        and 3 <= len(shape.rules) <= 4
        and (shape.fill is None or min(shape.fill) > 0.85)
    )


def _drawn_boxes(
    words: list[Word], squares: list[Shape], shapes: list[Shape]
) -> tuple[list[Word], set[Shape]]:
    levels = _Levels(words)
    small = sorted((s for s in shapes if s.box.width < 22), key=lambda s: s.box.center[1])
    ys = [shape.box.center[1] for shape in small]
    boxes, used = [], set()
    for square in squares:
        box = square.box
        beside = [w for w in levels.between(box.y0, box.y1) if w.text not in _CROSSES]
        label = next((w for w in beside if -0.5 < w.box.x0 - box.x1 < 2.5 * w.size), None)
        if square in used or not label or not 0.55 < box.height / label.size < 1.6:
            continue
        if any(word.box.gap(box)[0] < -1 for word in beside):
            continue
        near = small[bisect_left(ys, box.y0) : bisect_right(ys, box.y1)]
        if any(s is not square and s in squares and abs(s.box.gap(box)[0]) < 0.5 for s in near):
            continue  # A cell of a fine grid.
        inner = [s for s in near if box.holds(*s.box.center) and s.box.height < 1.8 * box.height]
        ticked = any(not _is_square(s) and min(s.stroke or s.fill or (1,)) < 0.85 for s in inner)
        place = Box(box.x0, label.box.y0, box.x1, label.box.y1)
        boxes.append(Word("☑" if ticked else "☐", place, label.size))
        used.update(inner)
    return words + boxes, used
