"""Ruling lines in the pixels."""

import cv2
import numpy as np

from core.documents.layout.rules import Rule
from core.documents.model import Word
from core.documents.ocr.cleaning import Rectangle, blobs, kernel
from core.documents.ocr.engine import Pixels

_LONG = 4
"""In letter heights: no stroke of ordinary text is this long."""
_STRUCK = 0.3
_SHORT = 1.2
"""A line this short counts only if it joins two long ones."""


def lift_rules(white: Pixels, letter: float) -> list[Rule]:
    """The page's horizontal and vertical lines, which are erased from `white`."""
    # Hairlines come out grey, and paler than any text.
    grain = 255 - float(np.percentile(white[::4, ::4], 35))
    faint = (white < min(222, 240 - 3 * grain)).view(np.uint8)
    frames = faint, cv2.transpose(faint)
    greys = white, cv2.transpose(white)
    runs = [_runs(frame, grey, letter) for frame, grey in zip(frames, greys, strict=True)]
    long = [_draw(labels, [n for n, _, is_long in found if is_long]) for labels, found in runs]
    rules = []
    erased = np.zeros_like(faint)
    for axis, (labels, found) in enumerate(runs):
        crossing = cv2.dilate(cv2.transpose(long[1 - axis]), kernel(7, 3))
        kept = []
        for number, (left, top, right, bottom), is_long in found:
            ends = crossing[top:bottom, left].any(), crossing[top:bottom, right - 1].any()
            if is_long or all(ends):
                kept.append(number)
                at = (top + bottom) / 2
                rules.append(Rule(at, left, at, right) if axis else Rule(left, at, right, at))
        mask = cv2.dilate(_draw(labels, kept), kernel(3, 3))
        erased = np.maximum(erased, cv2.transpose(mask) if axis else mask)
    white[erased.view(bool)] = 255
    # A descender that crosses its underline is joined up again.
    mended = cv2.morphologyEx(white, cv2.MORPH_OPEN, kernel(1, 0.35 * letter))
    np.copyto(white, mended, where=erased.view(bool))
    return rules


def _runs(
    faint: Pixels, grey: Pixels, letter: float
) -> tuple[Pixels, list[tuple[int, Rectangle, bool]]]:
    """Thin horizontal runs of ink: a picture of their numbers, and whether each is long."""
    strokes = cv2.morphologyEx(faint, cv2.MORPH_OPEN, kernel(_SHORT * letter, 1))
    longer = cv2.morphologyEx(strokes, cv2.MORPH_OPEN, kernel(2.5 * letter, 1))
    # Blurred letters that stand on a line make short runs along it, which are not the line.
    beside = cv2.dilate(longer, kernel(1, 0.6 * letter))
    near = cv2.dilate(longer, kernel(1, 3))
    strokes[beside > near] = 0
    labels, boxes, areas = blobs(cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, kernel(5, 1)))
    found = []
    for index, (left, top, right, bottom) in enumerate(boxes.tolist()):
        length = right - left
        if areas[index] / length > max(0.45 * letter, min(letter, length / 40)):
            continue
        is_long = length >= _LONG * letter and _stands_out(grey, (left, top, right, bottom), letter)
        found.append((index + 1, (left, top, right, bottom), is_long))
    return labels, found


def _stands_out(grey: Pixels, box: Rectangle, letter: float) -> bool:
    """False for the feet of blurred serif letters, which run together but are uneven."""
    left, top, right, bottom = box
    if right - left > 25 * letter:
        return True
    darkest = grey[top:bottom, left:right].min(axis=0).astype(float)
    reach = max(3, round(0.25 * letter))
    rows = [row for row in (top - reach, bottom + reach - 1) if 0 <= row < len(grey)]
    crowded = max(((grey[row, left:right] < 160).mean() for row in rows), default=0)
    return bool(crowded < 0.2 or darkest.std() < 18)


def _draw(labels: Pixels, numbers: list[int]) -> Pixels:
    chosen = np.zeros(int(labels.max()) + 1, np.uint8)
    chosen[numbers] = 1
    return chosen[labels]


def outline(band: Rectangle) -> list[Rule]:
    left, top, right, bottom = band
    return [
        Rule(left, top, right, top),
        Rule(left, bottom, right, bottom),
        Rule(left, top, left, bottom),
        Rule(right, top, right, bottom),
    ]


def without_text_lines(rules: list[Rule], words: list[Word]) -> list[Rule]:
    """Without underlines and strike-outs. Struck words are made doubtful, for a person to see."""
    boxes = np.array([word.box for word in words]).reshape(-1, 4)
    heights = boxes[:, 3] - boxes[:, 1]
    upright = np.array([word.angle == 0 for word in words], bool)
    ends = np.array([rule for rule in rules if rule.x0 == rule.x1]).reshape(-1, 4)
    kept = []
    for rule in rules:
        depth = (rule.y0 - boxes[:, 1]) / heights
        middles = (boxes[:, 0] + boxes[:, 2]) / 2
        along = upright & (rule.x0 < middles) & (middles < rule.x1)
        struck = np.flatnonzero(along & (depth > 0.35) & (depth < 0.68))
        for index in struck:
            words[index].confidence = min(words[index].confidence, _STRUCK)
        above = along & (depth > 0.35) & (depth < 1.15)
        if above.any():
            reach = heights[above].max() / 2
            overhang = max(boxes[above, 0].min() - rule.x0, rule.x1 - boxes[above, 2].max())
            meets = (abs(ends[:, 0] - rule.x0) < reach) & (ends[:, 1] - reach < rule.y0)
            in_grid = (meets & (rule.y0 < ends[:, 3] + reach)).any()
            covered = (boxes[above, 2] - boxes[above, 0]).sum() / (rule.x1 - rule.x0)
            if len(struck) > above.sum() / 2 or (
                overhang < reach and covered > 0.7 and not in_grid
            ):
                continue
        kept.append(rule)
    return kept
