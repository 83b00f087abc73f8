"""A scan made straight, of a known text size, and black on white throughout."""

import cv2
import numpy as np

from core.documents.ocr.engine import Pixels

Rectangle = tuple[int, int, int, int]
"""Left, top, right and bottom in pixels; the last two lie just outside."""

_STEEPEST_SKEW = 12
_SKEW_POINTS = 60_000


def kernel(width: float, height: float) -> Pixels:
    """Odd in size, so that opening and closing shift nothing."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def blobs(mask: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    """Connected parts: a picture of their numbers from 1, their rectangles and their areas."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
    corners = stats[1:, :2]
    return labels, np.hstack([corners, corners + stats[1:, 2:4]]), stats[1:, 4]


def rough_ink(grey: Pixels) -> Pixels:
    return cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, 30)


def letter_height(ink: Pixels) -> float | None:
    """The usual height of a letter in pixels, whichever way the page lies; None without any."""
    _, boxes, areas = blobs(ink)
    sides = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1)
    short, long = sides[:, 0], sides[:, 1]
    filled = areas / (short * long)
    letters = long[
        (long >= 5) & (long < 300) & (long < 2.5 * short) & (filled > 0.2) & (filled < 0.8)
    ]
    if not len(letters):
        return None
    # Weighted by size, so that specks and the dots of a shaded area do not outvote the letters.
    letters = np.sort(letters)
    weight = np.cumsum(np.minimum(letters, 30) ** 2)
    return float(letters[np.searchsorted(weight, weight[-1] / 2)])


def skew(ink: Pixels) -> float:
    """The turn in degrees, anticlockwise, after which rows and columns of ink are sharpest."""
    points = cv2.findNonZero(ink)
    if points is None:
        return 0
    points = points.reshape(-1, 2)
    chosen = np.random.default_rng(0).integers(len(points), size=_SKEW_POINTS)
    # Without the jitter, the pixel grid itself would look sharpest at zero.
    x, y = (points[chosen] + np.random.default_rng(1).random((_SKEW_POINTS, 2))).T

    def sharpness(degrees: float, step: float) -> float:
        sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        total = 0.0
        for place in (y * cosine - x * sine, x * cosine + y * sine):
            profile = np.bincount(((place - place.min()) / step).astype(int)).astype(float)
            total += float((np.diff(profile) ** 2).sum())
        return total

    best, coarse = 0.0, max(2, max(ink.shape) / 400)
    for reach, step, width in ((_STEEPEST_SKEW, 0.25, coarse), (0.3, 0.03, 1.5)):
        angles = best + np.arange(-reach, reach + step / 2, step)
        best = float(max(angles, key=lambda angle: sharpness(angle, width)))
    return best if sharpness(best, 1.5) > 1.1 * sharpness(0, 1.5) else 0


def warp(picture: Pixels, degrees: float, scale: float) -> tuple[Pixels, Pixels]:
    """The picture turned anticlockwise and scaled, and the 3 x 3 matrix that did it."""
    if scale < 1:  # warping alone would skip over thin lines
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rows, columns = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D((0, 0), degrees, max(1, scale))
    corners = matrix[:, :2] @ [[0, columns, 0, columns], [0, 0, rows, rows]]
    matrix[:, 2] = -corners.min(axis=1)
    whole = np.vstack([matrix, [0, 0, 1]]) @ np.diag([min(1, scale), min(1, scale), 1])
    if scale <= 1 and degrees % 90 == 0:
        return np.ascontiguousarray(np.rot90(picture, int(degrees // 90))), whole
    paper = np.atleast_1d(np.median(picture[::16, ::16], axis=(0, 1))).tolist()
    size = np.ptp(corners, axis=1).round().astype(int).tolist()
    return cv2.warpAffine(picture, matrix, size, flags=cv2.INTER_CUBIC, borderValue=paper), whole


def whiten(grey: Pixels, letter: float) -> tuple[Pixels, list[Rectangle]]:
    """Shadows, tints and highlighter turned white, dark bands inverted; and those bands."""
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, kernel(letter, letter))
    white = cv2.divide(grey, paper, scale=255)
    bands = []
    for (left, top, right, bottom), inside in _dark_bands(grey, letter):
        inverse = 255 - grey[top:bottom, left:right]
        tone = float(np.median(inverse[inside]))
        lettering = (255 * inverse.astype(np.float32) / max(tone, 1)).clip(0, 255)
        margin = cv2.dilate(inside.view(np.uint8), kernel(5, 5)).view(bool)
        core = cv2.erode(inside.view(np.uint8), kernel(3, 3), borderValue=0).view(bool)
        white[top:bottom, left:right][margin] = 255
        white[top:bottom, left:right][core] = lettering[core]
        if inside.mean() > 0.85:
            bands.append((left, top, right, bottom))
    return white, bands


def _dark_bands(grey: Pixels, letter: float) -> list[tuple[Rectangle, Pixels]]:
    """Filled areas with light lettering, each with the mask of its pixels."""
    paper = max(float(np.percentile(grey[::8, ::8], 90)), 200)
    dark = (grey < 0.68 * paper).view(np.uint8)
    # Lines and letters that touch a band are thin, and must not become part of it.
    solid = cv2.morphologyEx(dark, cv2.MORPH_CLOSE, kernel(0.45 * letter, 0.45 * letter))
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, kernel(1.3 * letter, 1.3 * letter))
    labels, boxes, areas = blobs(solid)
    bands = []
    for index in np.flatnonzero(areas > 4 * letter**2):
        left, top, right, bottom = map(int, boxes[index])
        inside = labels[top:bottom, left:right] == index + 1
        tones = grey[top:bottom, left:right][inside]
        tone = np.median(tones)
        even = (abs(tones - tone) < 25).mean()
        lighter, darker = (tones > tone + 60).sum(), (tones < tone - 60).sum()
        if even > 0.55 and tone < 0.66 * paper and lighter >= darker:
            filled = inside.astype(np.uint8)
            outlines, _ = cv2.findContours(filled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
            for outline in outlines:  # the holes that large letters leave
                if cv2.contourArea(outline) < 25 * letter**2:
                    cv2.drawContours(filled, [outline], 0, 1, cv2.FILLED)
            bands.append(((left, top, right, bottom), filled.view(bool)))
    return bands


def ink_of(white: Pixels) -> Pixels:
    threshold, _ = cv2.threshold(white[::2, ::2], 0, 1, cv2.THRESH_OTSU)
    return (white < np.clip(threshold + 10, 140, 195)).view(np.uint8)
