"""A number's reading checked against the shapes of its ink.

The network is sure of itself on three things that change a value: it reads small raised digits
as ordinary ones, takes a comma for a point, and can miss a point altogether.
"""

import re

import numpy as np

from core.documents.characters import superscript
from core.documents.ocr.cleaning import blobs
from core.documents.ocr.engine import Pixels


def checked(text: str, mask: Pixels) -> tuple[str, bool]:
    """The text, with a raised part set apart, and whether the word's ink bears it out."""
    _, boxes, areas = blobs(np.ascontiguousarray(mask))
    if len(boxes) < 2 or not re.fullmatch(r"[\d.,/]+[\"']?", text):
        return text, True
    order = boxes[:, 0].argsort()
    boxes, areas = boxes[order], areas[order]
    heights, widths = boxes[:, 3] - boxes[:, 1], boxes[:, 2] - boxes[:, 0]
    tall = heights > 0.8 * heights.max()
    height, baseline = np.median(heights[tall]), np.median(boxes[tall, 3])
    lift = (baseline - boxes[:, 3]) / height
    raised = (lift > 0.25) & (heights > 0.42 * height) & ~tall
    # A numerator that touches its slash makes one piece, much wider than a digit.
    if "/" not in text and len(boxes) < len(text) and (~tall & (heights > 0.5 * height)).any():
        return text, False
    if raised.any() and text[-1].isdigit():
        return _with_raised_part(text, raised)
    inside = (boxes[:, 0] > boxes[tall, 0].min()) & (boxes[:, 2] < boxes[tall, 2].max())
    small = (heights < 0.45 * height) & (widths < 0.35 * height) & (areas > 0.008 * height**2)
    dots = np.flatnonzero(inside & small & (lift < 0.1))
    separators = re.findall(r"(?<=\d)[.,](?=\d)", text)
    if len(dots) == 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        hangs = lift[dots[0]] < -0.08
        return text, bool(hangs == (separators == [","]))
    return text, len(dots) <= len(separators)


def _with_raised_part(text: str, raised: Pixels) -> tuple[str, bool]:
    """`43/4` as `4 3/4`, and `1502` as `150²`."""
    first = int(raised.argmax())
    whole, rest = text[:first], text[first:]
    if re.fullmatch(r"\d+/\d+", rest):
        above, below = map(int, rest.split("/"))
        return f"{whole} {rest}".strip(), 0 < above < below
    if whole and len(raised) == len(text) and raised[first:].all():
        return whole + superscript(rest, ""), True
    return text, False
