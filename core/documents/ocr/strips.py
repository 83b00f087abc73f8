"""Where the text is: strips of ink, each one line within one cell.

The network tells text from drawings, but overlooks lone characters and runs neighbouring cells
together. So its strips are cut at rules and gaps, and the ink that it leaves is gathered too.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from core.documents.layout.rules import Rule
from core.documents.ocr.cleaning import Rectangle, blobs, kernel
from core.documents.ocr.engine import Pixels, text_likelihood

_DETECTED_LETTER = 10
"""Pixels of letter height at which the network looks for text."""
_COLUMN_GAP = 1.3
_UPRIGHT, _SIDEWAYS = [0, 1, 2, 3], [1, 0, 3, 2]


@dataclass(slots=True)
class Strip:
    box: Rectangle
    glyphs: Pixels
    """The rectangles of its connected pieces of ink."""
    vertical: bool = False
    detected: bool = True
    """False if only its ink suggests text."""

    @property
    def height(self) -> int:
        left, top, right, bottom = self.box
        return right - left if self.vertical else bottom - top


def _strip(glyphs: Pixels, vertical: bool = False, detected: bool = True) -> Strip:
    left, top = glyphs[:, :2].min(axis=0).tolist()
    right, bottom = glyphs[:, 2:].max(axis=0).tolist()
    return Strip((left, top, right, bottom), glyphs, vertical, detected)


def find_glyphs(ink: Pixels, letter: float) -> Pixels:
    _, boxes, areas = blobs(ink)
    return boxes[areas >= max(2, 0.006 * letter**2)]


def find_strips(white: Pixels, ink: Pixels, rules: list[Rule], letter: float) -> list[Strip]:
    glyphs = find_glyphs(ink, letter)
    cores = _cores(white, letter)
    owner = np.full(len(glyphs), -1)
    nearest = np.full(len(glyphs), np.inf)
    pieces = []
    for index, (core, vertical) in enumerate(cores):
        order = _SIDEWAYS if vertical else _UPRIGHT
        claimed, distances, shared = _claim(glyphs[:, order], core[order], letter)
        nearer = distances < nearest[claimed]
        owner[claimed[nearer]], nearest[claimed[nearer]] = index, distances[nearer]
        pieces.append(shared[:, order])
    walls = np.array(rules, float).reshape(-1, 4)
    strips = []
    left_over = [glyphs[owner < 0]]
    for index, (_, vertical) in enumerate(cores):
        own = np.vstack([glyphs[owner == index], pieces[index]])
        for line in [own] if vertical else _unstack(own, ink, letter):
            for part in _cut(line, walls, vertical, letter):
                if _is_line(part, vertical, letter):
                    strips.append(_strip(part, vertical))
                else:
                    left_over.append(part)
    strays = _gather(np.vstack(left_over), strips, walls, ink.shape, letter)
    strips = _without_repeats(strips)
    boxes = np.array([strip.box for strip in strips if len(strip.glyphs) > 1]).reshape(-1, 4)
    return strips + [stray for stray in strays if _is_lone_value(stray, boxes, white, letter)]


def _claim(glyphs: Pixels, core: Pixels, letter: float) -> tuple[Pixels, Pixels, Pixels]:
    """The glyphs that may be a horizontal line's own, and how far each lies from its core.

    Also its share of ink that joins two lines, such as a descender on a capital below.
    """
    thickness = core[3] - core[1]
    reach = max(0.75 * thickness, 0.45 * letter)
    near = np.flatnonzero((glyphs[:, 1] < core[3] + reach) & (glyphs[:, 3] > core[1] - reach))
    boxes = glyphs[near]
    middles, heights = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 3] - boxes[:, 1]
    outside = np.maximum(core[:2] - middles, middles - core[2:]).clip(0)
    fits = heights <= thickness + 2.2 * reach
    own = fits & (outside <= [1.3 * reach, reach]).all(axis=1)
    crosses = ((boxes[:, :2] < core[2:]) & (boxes[:, 2:] > core[:2])).all(axis=1)
    shared = boxes[crosses & ~fits & (heights < 3 * (thickness + reach))]
    shared[:, 1::2] = shared[:, 1::2].clip(core[1] - 0.6 * reach, core[3] + 0.6 * reach)
    return near[own], outside[own].sum(axis=1), shared


def _unstack(glyphs: Pixels, ink: Pixels, letter: float) -> list[Pixels]:
    """Lines set so tightly that the network saw one, parted along the palest row between them."""
    heights = glyphs[:, 3] - glyphs[:, 1]
    letters = heights[heights > 0.45 * letter]
    if len(letters) < 4:
        return [glyphs]
    usual = int(np.percentile(letters, 70))
    left, top, right, bottom = _strip(glyphs).box
    if bottom - top < 2.05 * usual:
        return [glyphs]
    profile = ink[top:bottom, left:right].sum(axis=1)
    margin = int(0.8 * usual)
    row = margin + int(profile[margin:-margin].argmin())
    if profile[row] > 0.35 * min(profile[:row].max(), profile[row:].max()):
        return [glyphs]
    above, below = glyphs.copy(), glyphs.copy()
    above[:, 3], below[:, 1] = above[:, 3].clip(None, top + row), below[:, 1].clip(top + row)
    halves = (half[half[:, 3] - half[:, 1] >= 0.35 * heights] for half in (above, below))
    return [line for half in halves for line in _unstack(half, ink, letter)]


def _without_repeats(strips: list[Strip]) -> list[Strip]:
    """Ink that two lines share can give a strip that lies mostly inside a larger one."""
    strips = sorted(strips, key=lambda strip: -len(strip.glyphs))
    boxes = np.array([strip.box for strip in strips]).reshape(-1, 4)
    kept = []
    for index, (strip, box) in enumerate(zip(strips, boxes, strict=True)):
        common = np.minimum(boxes[:index, 2:], box[2:]) - np.maximum(boxes[:index, :2], box[:2])
        if not (common.clip(0).prod(axis=1) > 0.7 * (box[2:] - box[:2]).prod()).any():
            kept.append(strip)
    return kept


def _is_lone_value(stray: Strip, lines: Pixels, white: Pixels, letter: float) -> bool:
    """Whether ink that the network passed over stands clear, and in a row or column of text."""
    left, top, right, bottom = stray.box
    reach = round(0.5 * letter)
    own = white[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1]
    around = white[max(0, top - reach) : bottom + reach, max(0, left - reach) : right + reach]
    if own.min() > 165 or (around < 190).sum() > 1.25 * (own < 190).sum():
        return False
    x, y = (left + right) / 2, (top + bottom) / 2
    heights = lines[:, 3] - lines[:, 1]
    in_row = abs((lines[:, 1] + lines[:, 3]) / 2 - y) < 0.3 * heights
    in_column = (lines[:, 0] < x) & (x < lines[:, 2]) & (abs(lines[:, 1] - y) < 6 * letter)
    return bool(in_column.any() or (in_row & (abs(lines[:, 0] - x) < 40 * letter)).any())


def _cores(white: Pixels, letter: float) -> list[tuple[Pixels, bool]]:
    """The middle band of each line that the network sees, and whether it runs vertically."""
    scale = min(1, _DETECTED_LETTER / letter)
    small = cv2.resize(white, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    likelihood = text_likelihood(small)
    labels, boxes, areas = blobs((likelihood > 0.3).view(np.uint8))
    strength = np.bincount(labels.ravel(), likelihood.ravel())[1:] / areas
    cores = []
    for box in boxes[(strength > 0.5) & (areas > 6)]:
        width, height = box[2:] - box[:2]
        cores.append((box / scale, bool(height > 1.6 * width and height > 1.3 * letter * scale)))
    return cores


def _cut(glyphs: Pixels, walls: Pixels, vertical: bool, letter: float) -> Iterator[Pixels]:
    """The glyphs of one line, parted wherever a rule or a wide gap lies between them."""
    if not len(glyphs):
        return
    along, across = (1, 0) if vertical else (0, 1)
    glyphs = glyphs[glyphs[:, along].argsort()]
    middle = np.median(glyphs[:, across] + glyphs[:, across + 2]) / 2
    height = max(float((glyphs[:, across + 2] - glyphs[:, across]).max()), 0.7 * letter)
    crossing = (walls[:, across] < middle) & (walls[:, across + 2] > middle)
    places = np.sort(walls[crossing, along])
    side = np.searchsorted(places, (glyphs[:, along] + glyphs[:, along + 2]) / 2)
    gaps = glyphs[1:, along] - np.maximum.accumulate(glyphs[:-1, along + 2])
    yield from np.split(
        glyphs, np.flatnonzero((gaps > _COLUMN_GAP * height) | (np.diff(side) != 0)) + 1
    )


def _is_line(glyphs: Pixels, vertical: bool, letter: float) -> bool:
    """False for specks, and for a column of single digits that was taken for a sideways word."""
    sizes = glyphs[:, 2:] - glyphs[:, :2]
    if not vertical:
        return bool(sizes[:, 1].max() >= 0.4 * letter)
    left, top, right, bottom = _strip(glyphs).box
    large = sizes[sizes.max(axis=1) > 0.5 * letter]
    lying = (large[:, 0] > large[:, 1]).sum()
    if len(large) == 1:
        return bool(bottom - top > 1.8 * letter and right - left > 0.7 * letter)
    return bool(len(large) and 2 * lying >= len(large))


def chains(glyphs: Pixels, shape: tuple[int, ...], letter: float, vertical: bool) -> list[Pixels]:
    """Glyphs grouped with their close neighbours in one direction."""
    step = max(1, int(letter / 6))
    canvas = np.zeros((shape[0] // step + 1, shape[1] // step + 1), np.uint8)
    for left, top, right, bottom in (glyphs // step).tolist():
        canvas[top : max(top + 1, bottom), left : max(left + 1, right)] = 1
    reach = 0.8 * letter / step
    labels, _, _ = blobs(cv2.dilate(canvas, kernel(1, reach) if vertical else kernel(reach, 1)))
    groups = labels[glyphs[:, 1] // step, glyphs[:, 0] // step]
    order = groups.argsort(kind="stable")
    return np.split(glyphs[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def _gather(
    glyphs: Pixels, strips: list[Strip], walls: Pixels, shape: tuple[int, ...], letter: float
) -> list[Strip]:
    """Join unclaimed ink to the `strips` that it continues. The rest are strips of their own."""
    strays = []
    sizes = glyphs[:, 2:] - glyphs[:, :2]
    glyphs = glyphs[(sizes[:, 1] < 1.9 * letter) & (sizes[:, 0] < 4 * letter)]
    boxes = np.array([strip.box for strip in strips], float).reshape(-1, 4)
    upright = np.array([not strip.vertical for strip in strips], bool)
    for chain in chains(glyphs, shape, letter, vertical=False):
        for part in _cut(chain, walls, False, letter):
            strip = _strip(part, detected=False)
            left, top, right, bottom = strip.box
            heights = boxes[:, 3] - boxes[:, 1]
            level = (boxes[:, 1] - 0.25 * heights <= top) & (bottom <= boxes[:, 3] + 0.3 * heights)
            gap = np.maximum(boxes[:, 0] - right, left - boxes[:, 2])
            for index in np.flatnonzero(level & upright & (gap < 0.7 * heights)):
                joined = np.vstack([strips[index].glyphs, part])
                if len(list(_cut(joined, walls, False, letter))) == 1:
                    strips[index] = _strip(joined)
                    break
            else:
                if 0.55 * letter <= bottom - top < 1.9 * letter or is_dash(strip, letter):
                    strays.append(strip)
    return strays


def is_dash(strip: Strip, letter: float) -> bool:
    left, top, right, bottom = strip.box
    width, height = right - left, bottom - top
    return height < 0.3 * letter and max(0.25 * letter, 1.4 * height) <= width < 2.5 * letter
