"""Highlighter and red pen in a colour scan."""

import cv2
import numpy as np

from core.documents.model import Box, Mark, Word
from core.documents.ocr.cleaning import blobs, kernel
from core.documents.ocr.engine import Pixels

# OpenCV's hue runs from 0 to 180. Blue is left out: in catalogues it is nearly always design.
_HIGHLIGHTERS = (
    ((22, 60, 190), (36, 255, 255)),  # yellow
    ((37, 90, 200), (75, 255, 255)),  # green
    ((140, 60, 215), (172, 200, 255)),  # pink
)
_REDS = (((0, 90, 130), (8, 255, 255)), ((170, 90, 130), (180, 255, 255)))
_TALLEST_HIGHLIGHT = 8
"""In letter heights; more is a tinted panel."""


def lift_marks(rgb: Pixels, grey: Pixels, letter: float) -> list[Mark]:
    """Marks, in pixels. Red boxes and arrows are erased from `grey`: they are not rules or text."""
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    if not (hsv[::3, ::3, 1] > 60).any():
        return []
    marks = []
    for low, high in _HIGHLIGHTERS:
        marks += _highlights(cv2.inRange(hsv, low, high), grey, letter)
    red = np.maximum(*(cv2.inRange(hsv, low, high) for low, high in _REDS))
    labels, boxes, _ = blobs(cv2.morphologyEx(red, cv2.MORPH_CLOSE, kernel(5, 5)))
    for index in np.flatnonzero(
        (boxes[:, 2:] - boxes[:, :2]).max(axis=1, initial=0) > 1.6 * letter
    ):
        left, top, right, bottom = boxes[index].tolist()
        stroke = (labels[top:bottom, left:right] == index + 1).view(np.uint8)
        box = Box(left, top, right, bottom)
        if mark := _ring(stroke, box, letter) or _arrow(stroke, box, letter):
            marks.append(mark)
            around = np.s_[max(0, top - 2) : bottom + 2, max(0, left - 2) : right + 2]
            pen = cv2.dilate((labels[around] == index + 1).view(np.uint8), kernel(5, 5)).view(bool)
            # In the red channel the pen is as pale as paper, and print under it stays dark.
            under = rgb[around][..., 0][pen]
            grey[around][pen] = np.where(under > 130, 255, under)
    return marks


def _highlights(tinted: Pixels, grey: Pixels, letter: float) -> list[Mark]:
    if not tinted.any():
        return []
    patches = cv2.morphologyEx(tinted, cv2.MORPH_CLOSE, kernel(0.6 * letter, 0.4 * letter))
    _, boxes, areas = blobs(
        cv2.morphologyEx(patches, cv2.MORPH_OPEN, kernel(0.6 * letter, 0.6 * letter))
    )
    marks = []
    for (left, top, right, bottom), area in zip(boxes.tolist(), areas, strict=True):
        inside = np.s_[top:bottom, left:right]
        if (
            min(right - left, bottom - top) < _TALLEST_HIGHLIGHT * letter
            and area > 0.6 * (right - left) * (bottom - top)
            and (tinted[inside] > 0).mean() > 0.45
            and (grey[inside] < 130).mean() > 0.005
        ):
            marks.append(Mark("highlight", Box(left, top, right, bottom), flattened=True))
    return marks


def _ring(stroke: Pixels, box: Box, letter: float) -> Mark | None:
    """A box, an oval or a cloud: a thin line around something at least as tall as a letter."""
    if min(box.width, box.height) < 1.2 * letter:
        return None
    hull = np.zeros_like(stroke)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(stroke)), 1)
    depth = cv2.distanceTransform(np.pad(hull, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    rim = min(0.7 * letter, 0.25 * min(box.width, box.height))
    near_pen = cv2.dilate(stroke, kernel(2 * rim, 2 * rim))
    hollow = stroke[depth > rim].sum() < 0.1 * stroke.sum()
    closed = near_pen[(depth > 0) & (depth < 2)].mean() > 0.88
    # A large red letter O is hollow too, but its line is thick for its size.
    thin = stroke.sum() < 0.45 * hull.sum() and hull.mean() > 0.6
    return Mark("box", box, flattened=True) if hollow and closed and thin else None


def _arrow(stroke: Pixels, box: Box, letter: float) -> Mark | None:
    """A straight shaft that widens near one end."""
    points = cv2.findNonZero(stroke).reshape(-1, 2).astype(float)
    centre = points.mean(axis=0)
    axes = np.linalg.eigh(np.cov(points.T))[1]
    across, along = ((points - centre) @ axes).T
    if np.ptp(along) < max(2 * letter, 2 * np.ptp(across)):
        return None
    part = np.minimum((along - along.min()) / np.ptp(along) * 5, 4).astype(int)
    widths = [
        np.ptp(across[part == index]) + 1 if (part == index).any() else 0 for index in range(5)
    ]
    forward = max(widths[3:]) > max(widths[:2])
    head, shaft = (widths[3:], widths[:3]) if forward else (widths[:2], widths[2:])
    if max(head) < max(1.8 * max(shaft), 0.4 * letter):
        return None
    ends = [(x + box.x0, y + box.y0) for x, y in points[[along.argmin(), along.argmax()]].tolist()]
    tail, target = ends if forward else ends[::-1]
    return Mark("arrow", box, target=target, tail=tail, flattened=True)


def on_text(marks: list[Mark], words: list[Word]) -> list[Mark]:
    """Without the patches and rings that hold no word, which are parts of pictures."""
    return [
        mark
        for mark in marks
        if mark.kind == "arrow" or any(max(mark.box.gap(word.box)) < 0 for word in words)
    ]
