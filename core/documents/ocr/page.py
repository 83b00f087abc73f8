"""A picture of a page becomes a Page, through the same layout as a PDF's own words."""

import math
import os
import time
from collections.abc import Callable
from statistics import fmean
from typing import Any

import cv2
import numpy as np

from core.documents.layout.page import build_page
from core.documents.layout.rules import Rule
from core.documents.model import DOUBTFUL, Box, Mark, Page, Word
from core.documents.ocr import cleaning
from core.documents.ocr.colour import lift_marks, on_text
from core.documents.ocr.engine import Pixels
from core.documents.ocr.pictures import WORKING_PIXELS, load_frame
from core.documents.ocr.ruling import lift_rules, outline, without_text_lines
from core.documents.ocr.strips import Strip, find_strips
from core.documents.ocr.words import even_out, read_strip, upright_turn

_RENDER_DPI = 250
_LETTER_PIXELS = (18, 30)
"""Scans are scaled until a letter's height lies between these."""
_LETTER_POINTS = 7
"""The height that layout is told a letter has, whatever the scan's resolution."""
_SHARP_EM_PIXELS = 17
"""In smaller print, two readings can agree on the same mistake, so more certainty is asked for."""

Report = Callable[[str], None]

cv2.setNumThreads(int(os.environ.get("OMP_NUM_THREADS", "1")))


def read_picture(name: str, content: bytes, number: int, report: Report) -> tuple[Page, list[str]]:
    picture, width, height = load_frame(name, content, number)
    page = read_pixels(np.asarray(picture), number, Box(0, 0, width, height), report)
    return page, _notices(page)


def read_region(source: Any, region: Box, report: Report | None = None) -> Page:
    """Part of a PyMuPDF page, without its annotations."""
    dpi = min(_RENDER_DPI, 72 * math.sqrt(WORKING_PIXELS / (region.width * region.height)))
    drawn = source.get_pixmap(clip=region, dpi=max(1, int(dpi)), annots=False)
    pixels = np.frombuffer(drawn.samples_mv, np.uint8).reshape(drawn.height, drawn.width, 3)
    return read_pixels(pixels, source.number + 1, region, report)


def read_scanned_page(source: Any, report: Report) -> tuple[Page, list[str]]:
    """A PyMuPDF page. Its annotations are kept as marks, and not read as print."""
    from core.documents.pdf.page import page_marks

    page = read_region(source, Box(*source.rect), report)
    drawn_in = page_marks(source)
    page.marks = drawn_in + [
        mark
        for mark in page.marks
        if not any(mark.kind == own.kind and own.box.holds(*mark.box.center) for own in drawn_in)
    ]
    return page, _notices(page)


def _notices(page: Page) -> list[str]:
    words = [word for line in page.lines for word in line.words]
    if not words:
        return [f"no text was found in the picture on page {page.number}."]
    if fmean(word.confidence < DOUBTFUL for word in words) > 0.25 and len(words) > 20:
        return [f"page {page.number} is hard to read. A scan at 300 dpi would do better."]
    return []


def read_pixels(pixels: Pixels, number: int, region: Box, report: Report | None = None) -> Page:
    """`pixels`, grey or RGB, show `region` of a page. `report` hears of the text read so far."""
    rough = cleaning.rough_ink(_grey(pixels))
    letter = cleaning.letter_height(rough)
    if letter is None:
        return Page(number, region.x1, region.y1, ocr=True)
    scale = float(np.clip(letter, *_LETTER_PIXELS)) / letter
    scale = min(scale, max(1, math.sqrt(WORKING_PIXELS / rough.size)))
    letter *= scale
    straight, matrix = cleaning.warp(pixels, cleaning.skew(rough), scale)
    white, rules, marks = _separate(straight, letter)
    if turn := upright_turn(white, cleaning.ink_of(white), letter):
        straight, turning = cleaning.warp(straight, 90 * turn, 1)
        matrix = turning @ matrix
        white, rules, marks = _separate(straight, letter)
    ink = cleaning.ink_of(white)
    strips = find_strips(white, ink, rules, letter)
    words = _read_strips(white, ink, strips, letter, report)
    for word in words:
        if word.size / scale < _SHARP_EM_PIXELS:
            word.confidence **= 4
    even_out(words, white)
    rules = without_text_lines(rules, words)

    points = _LETTER_POINTS / letter
    page = _lay_out(number, white.shape, words, rules, on_text(marks, words), points)
    to_display = np.diag([region.width / pixels.shape[1], region.height / pixels.shape[0], 1])
    to_display[:2, 2] = region.x0, region.y0
    _move(page, to_display @ np.linalg.inv(matrix) @ np.diag([1 / points, 1 / points, 1]), turn)
    page.width, page.height = region.x1, region.y1
    return page


def _read_strips(
    white: Pixels, ink: Pixels, strips: list[Strip], letter: float, report: Report | None
) -> list[Word]:
    """The largest lettering first, so that a skim whose time runs out has the titles."""
    lines: list[list[Word]] = []
    reported = time.monotonic()
    for strip in sorted(strips, key=lambda strip: -round(3 * strip.height / letter)):
        lines.append(read_strip(white, ink, strip, letter))
        if report and time.monotonic() > reported + 1:
            report("\n".join(" ".join(word.text for word in line) for line in lines if line))
            reported = time.monotonic()
    return [word for line in lines for word in line]


def _grey(pixels: Pixels) -> Pixels:
    return pixels.copy() if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _separate(pixels: Pixels, letter: float) -> tuple[Pixels, list[Rule], list[Mark]]:
    """The lettering alone, black on white; the rules; and what was drawn in colour."""
    grey = _grey(pixels)
    marks = lift_marks(pixels, grey, letter) if pixels.ndim == 3 else []
    white, bands = cleaning.whiten(grey, letter)
    rules = lift_rules(white, letter) + [rule for band in bands for rule in outline(band)]
    return white, rules, marks


def _lay_out(
    number: int,
    shape: tuple[int, ...],
    words: list[Word],
    rules: list[Rule],
    marks: list[Mark],
    points: float,
) -> Page:
    """Lay out the straightened page, at `points` to the pixel."""
    scaling = np.diag([points, points, 1])
    for word in words:
        word.box, word.size = _moved(word.box, scaling), word.size * points
    _move_marks(marks, scaling)
    scaled = [Rule(*(float(side * points) for side in rule)) for rule in rules]
    return build_page(number, shape[1] * points, shape[0] * points, words, scaled, marks, ocr=True)


def _moved(box: Box, matrix: Pixels) -> Box:
    x, y, _ = (matrix @ [[box.x0, box.x1] * 2, [box.y0] * 2 + [box.y1] * 2, [1] * 4]).tolist()
    return Box(min(x), min(y), max(x), max(y))


def _move_marks(marks: list[Mark], matrix: Pixels) -> None:
    for mark in marks:
        mark.box = _moved(mark.box, matrix)
        mark.target = mark.target and _moved(Box(*mark.target, *mark.target), matrix).center
        mark.tail = mark.tail and _moved(Box(*mark.tail, *mark.tail), matrix).center


def _move(page: Page, matrix: Pixels, turn: int) -> None:
    """Put everything back where the page displays it. Rows and columns stay as they are read."""
    scale = math.sqrt(abs(np.linalg.det(matrix)))
    cells = [cell for table in page.tables for cell in table.cells]
    lines = [*page.lines, *(line for paragraph in page.paragraphs for line in paragraph.lines)]
    words = [word for line in lines for word in line.words] + [w for c in cells for w in c.words]
    items: list[Any] = [*page.tables, *cells, *page.paragraphs, *lines, *words]
    for item in {id(item): item for item in items}.values():
        item.box = item.box and _moved(item.box, matrix)
        if hasattr(item, "size"):
            item.size = float(item.size * scale)
        if isinstance(item, Word):
            item.angle = (item.angle - 90 * turn) % 360
            item.confidence = float(item.confidence)
    _move_marks(page.marks, matrix)
