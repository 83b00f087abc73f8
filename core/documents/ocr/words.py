"""Strips of ink become words, each with its box and an honest confidence."""

import re
from itertools import pairwise
from statistics import fmean, median

import cv2
import numpy as np

from core.documents.model import Box, Word
from core.documents.ocr.engine import Character, Pixels, read_line
from core.documents.ocr.numerals import checked
from core.documents.ocr.strips import Strip, chains, find_glyphs, is_dash

_CAP_HEIGHT, _X_HEIGHT, _DESCENT = 0.72, 0.52, 0.21
"""In ems, for common sans-serif faces."""
_FIRST_LOOK = {"margin": 0.22, "stretch": 0.9}
_SECOND_LOOK = {"margin": 0.36, "stretch": 1.25}
_DISPUTED = 0.5


def _read(crop: Pixels, margin: float, stretch: float) -> list[Character]:
    """A tight crop is given clean margins, so that no neighbour's ink comes along."""
    pad = max(2, round(margin * len(crop)))
    side = pad + len(crop) // 8
    padded = cv2.copyMakeBorder(crop, pad, pad, side, side, cv2.BORDER_CONSTANT, value=255)
    darkest = min(int(crop.min()), 160)
    padded = cv2.convertScaleAbs(
        padded, alpha=255 / (255 - darkest), beta=-255 * darkest / (255 - darkest)
    )
    return [found._replace(x=found.x - side) for found in read_line(padded, stretch)]


def _legibility(characters: list[Character]) -> float:
    """Roughly how many letters and digits were read with certainty."""
    return sum(found.probability**8 for found in characters if found.text.isalnum())


def _crop(picture: Pixels, strip: Strip, quarter_turns: int = 0) -> Pixels:
    left, top, right, bottom = strip.box
    return np.ascontiguousarray(np.rot90(picture[top:bottom, left:right], quarter_turns))


def upright_turn(white: Pixels, ink: Pixels, letter: float) -> int:
    """The quarter turns, anticlockwise, after which most of the text reads left to right."""
    glyphs = find_glyphs(ink, letter)
    longest = (glyphs[:, 2:] - glyphs[:, :2]).max(axis=1, initial=0)
    glyphs = glyphs[(longest > 0.5 * letter) & (longest < 2.5 * letter)]
    scores = dict.fromkeys(range(4), 0.0)
    for vertical in (False, True):
        lines = []
        for chain in chains(glyphs, ink.shape, letter, vertical):
            (left, top), (right, bottom) = chain[:, :2].min(axis=0), chain[:, 2:].max(axis=0)
            if len(chain) >= 4 and (right - left if vertical else bottom - top) < 2.5 * letter:
                lines.append(Strip((left, top, right, bottom), chain, vertical))
        amount = sum(len(line.glyphs) for line in lines)
        if amount <= max(scores.values()):
            continue
        sample = lines[:: max(1, len(lines) // 6)][:6]
        for turn in (1, 3) if vertical else (0, 2):
            crops = [_crop(white, line, turn)[:, : int(10 * letter)] for line in sample]
            readings = [_read(crop, **_FIRST_LOOK) for crop in crops]
            room = sum(crop.shape[1] for crop in crops) / (0.8 * letter)
            scores[turn] = amount * sum(map(_legibility, readings)) / room
    scores[0] *= 1.15
    return max(scores, key=scores.__getitem__)


def read_strip(white: Pixels, ink: Pixels, strip: Strip, letter: float) -> list[Word]:
    """Its words, with boxes and sizes in pixels."""
    if is_dash(strip, letter):
        left, top, right, bottom = strip.box
        middle, em = (top + bottom) / 2, letter / _CAP_HEIGHT
        return [Word("-", Box(left, middle - em / 2, right, middle + em / 2), em)]
    turns = (3, 1) if strip.vertical else (0,)
    readings = {turn: _read(_crop(white, strip, turn), **_FIRST_LOOK) for turn in turns}
    turn = max(turns, key=lambda turn: _legibility(readings[turn]) * (1.2 if turn == 3 else 1))
    characters = readings[turn]
    if not characters or not _is_text(characters, strip):
        return []
    crop, mask = _crop(white, strip, turn), _crop(ink, strip, turn)
    upper, size = _em_box("".join(found.text for found in characters), len(crop))
    words = []
    for own, left, right in _split(characters, mask, size):
        text, confidence = _settle(own, crop[:, left:right])
        text, borne_out = checked(text, mask[:, left:right])
        confidence = confidence if borne_out else min(confidence, _DISPUTED)
        box = _place(Box(left, upper, right, upper + size), strip, turn)
        words.append(Word(text, box, size, angle=(-90 * turn) % 360, confidence=confidence))
    return words


def _is_text(characters: list[Character], strip: Strip) -> bool:
    """Bits of drawings also read as something, but seldom with certainty."""
    certainty = fmean(found.probability for found in characters)
    if any(found.text.isdigit() for found in characters):
        return certainty > 0.3  # a doubtful number is worth more than a silent gap
    return certainty > (0.45 if strip.detected else 0.7)


def _em_box(text: str, height: int) -> tuple[float, float]:
    """The top of the line's em square, from the top of its ink, and the font's size."""
    above = _X_HEIGHT if re.fullmatch(r"[acegmnopqrsuvwxyz.,:;=+-]+", text) else _CAP_HEIGHT
    below = (
        _DESCENT if re.search(r"[gjpqy()\[\]|@_]", text) else 0.12 * bool(re.search("[,;]", text))
    )
    size = height / (above + below)
    return (above - 0.85) * size, size


def _split(
    characters: list[Character], mask: Pixels, size: float
) -> list[tuple[list[Character], int, int]]:
    """Words and their ink's extent. The network drops spaces, so gaps in the ink count too."""
    inked = np.flatnonzero(mask.any(axis=0))
    if not len(inked):
        return []
    breaks = np.flatnonzero(np.diff(inked) > 1)
    gaps = list(zip((inked[breaks] + 1).tolist(), inked[breaks + 1].tolist(), strict=True))
    # In a typewriter's face, narrow characters stand far from their neighbours.
    pitch = median([b.x - a.x for a, b in pairwise(characters)] or [0])
    spans = [_widest_gap(gaps, before, after, size) for before, after in pairwise(characters)]
    widths = [(end - start) / size for start, end in spans]
    # A decimal point stands midway between its digits, and a full stop does not.
    unbroken = {
        side
        for at in range(1, len(characters) - 1)
        if re.fullmatch(r"\d\.\d", "".join(found.text for found in characters[at - 1 : at + 2]))
        and widths[at] < widths[at - 1] + 0.15
        for side in (at - 1, at)
    }
    words = []
    own, left = [characters[0]], int(inked[0])
    for at, (before, after) in enumerate(pairwise(characters)):
        (start, end), width = spans[at], widths[at]
        apart = after.x - before.x > 1.35 * pitch
        spaced = after.space_before > 0.5 or (after.space_before > 0.05 and width > 0.24)
        parted = spaced or width > 0.6 or (apart and width > 0.4)
        if parted and at not in unbroken and left < start and end < inked[-1]:
            words.append((own, left, start))
            own, left = [], end
        own.append(after)
    return [*words, (own, left, int(inked[-1]) + 1)]


def _widest_gap(
    gaps: list[tuple[int, int]], before: Character, after: Character, size: float
) -> tuple[int, int]:
    between = [gap for gap in gaps if before.x < (gap[0] + gap[1]) / 2 <= after.x + 0.1 * size]
    middle = int((before.x + after.x) / 2)
    return max(between, key=lambda gap: gap[1] - gap[0], default=(middle, middle))


def _settle(characters: list[Character], crop: Pixels) -> tuple[str, float]:
    """A word's text and confidence. A number is read again, by itself and at another scale."""
    text = "".join(found.text for found in characters)
    chances = [found.probability for found in characters]
    if not re.search(r"\d", text):
        return text, min(0.99, fmean(chances) if len(text) > 3 else min(chances))
    again = _read(crop, **_SECOND_LOOK)
    other = "".join(found.text for found in again)
    least, other_least = min(chances), min((found.probability for found in again), default=0)
    if _figures(other) == _figures(text):
        return text, min(0.99, (least + other_least) / 2)
    return other if other_least > least and len(other) >= len(text) else text, min(_DISPUTED, least)


def _figures(text: str) -> list[str]:
    return re.findall(r"\.?\d+(?:[.,/:-]\d+)*", text)


def _place(box: Box, strip: Strip, turn: int) -> Box:
    """From the upright crop back to the page."""
    left, top, right, bottom = strip.box
    if turn == 3:
        return Box(left + box.y0, bottom - box.x1, left + box.y1, bottom - box.x0)
    if turn == 1:
        return Box(right - box.y1, top + box.x0, right - box.y0, top + box.x1)
    return Box(left + box.x0, top + box.y0, left + box.x1, top + box.y1)


def even_out(words: list[Word], white: Pixels) -> None:
    """Give text of nearly one size the same size, and call bold what has thicker strokes."""
    if not words:
        return
    usual = median(word.size for word in words)
    for word in words:
        if abs(word.size / usual - 1) < 0.14:
            word.size = usual
    weights = [_stroke_width(white, word.box) / word.size for word in words]
    regular = float(np.percentile(weights, 35))
    for word, weight in zip(words, weights, strict=True):
        word.bold = weight > 1.3 * regular


def _stroke_width(white: Pixels, box: Box) -> float:
    """Twice the ink's area over the length of its outline."""
    left, top, right, bottom = (max(0, round(side)) for side in box)
    darkness = 255.0 - white[top:bottom, left:right]
    if min(darkness.shape) < 2:
        return 0
    return float(2 * darkness.sum() / max(1, np.hypot(*np.gradient(darkness)).sum()))
