"""Reads one page of a PDF."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager

import pymupdf

from core.documents.layout.page import build_page
from core.documents.layout.rules import Rule, Stroke, Strokes
from core.documents.model import Box, Mark, Page, Word
from core.documents.pdf.annotations import drafted_text, drafted_words, hidden, read_annotations
from core.documents.pdf.corrections import with_check_boxes, without_struck
from core.documents.pdf.flattened import find_flattened
from core.documents.pdf.shapes import Display, Shape, fill_edges, read_shapes
from core.documents.pdf.words import read_words

_LITTLE_TEXT = 400
"""A page with fewer letters than this may be a scan with a stamp or a header added."""
_OUTLINED_LETTERS = 150
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uefff\uf100-\uf8ff\ufffd]")
_ORDINARY = re.compile(r"[^\W_À-ÿ]")


def page_text(page: pymupdf.Page) -> str:
    """The plain text, annotations included, in the order in which it was drawn."""
    text = page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP)
    if page.first_annot is not None and (drafted := drafted_text(page)):
        text += "\n".join(drafted) + "\n"
    return text


def needs_ocr(page: pymupdf.Page, text: str | None = None) -> bool:
    """Whether the page shows more than its text layer says. `text` saves `page_text`'s time."""
    letters = "".join((page_text(page) if text is None else text).split())
    if _is_garbage(letters):
        return True
    if len(letters) >= _LITTLE_TEXT:
        return False
    with hidden(page):
        log = page.get_bboxlog()
    paper = Display(page).undo(tuple(page.rect))
    pictures = sum(_shared_area(Box(*box), paper) for kind, box in log if "-im" in kind)
    if pictures > (0.5 if len(letters) > 20 else 0.08) * paper.width * paper.height:
        # An invisible text layer is an earlier OCR's reading of the picture.
        return len(letters) < 100 or not any(kind == "ignore-text" for kind, _ in log)
    # Text that was converted to outlines, a letter or a word to a path.
    small = sum(kind.endswith("path") and 2 < min(b[2] - b[0], b[3] - b[1]) < 30 for kind, b in log)
    return small > max(_OUTLINED_LETTERS, 3 * len(letters)) or (not letters and small > 10)


def _is_garbage(letters: str) -> bool:
    """Fonts without a map to Unicode give control codes, or mostly punctuation."""
    sample = re.sub(r"[-._=*]{3,}", "", letters[:1500])
    if len(_UNREADABLE.findall(sample)) > max(3, 0.2 * len(sample)):
        return True
    return len(sample) > 80 and len(_ORDINARY.findall(sample)) < 0.4 * len(sample)


def _shared_area(first: Box, second: Box) -> float:
    across, down = first.gap(second)
    return across * down if across < 0 and down < 0 else 0


def page_marks(page: pymupdf.Page) -> list[Mark]:
    """The marks alone, for a page whose words come from OCR."""
    return _contents(page)[2]


def read_page(page: pymupdf.Page) -> Page:
    with _collector_paused():
        words, rules, marks = _contents(page)
        return build_page(page.number + 1, page.rect.width, page.rect.height, words, rules, marks)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page makes a dictionary for each letter, and collections among them would find nothing."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _contents(page: pymupdf.Page) -> tuple[list[Word], list[Rule], list[Mark]]:
    display = Display(page)
    annotations = read_annotations(page)

    def texts() -> list[tuple[int, Box]]:
        log = enumerate(page.get_bboxlog())
        return [(order, display.box(box)) for order, (kind, box) in log if kind.endswith("text")]

    with hidden(page):
        shapes = read_shapes(page)
        words, colours = read_words(page, *_walls(shapes, display))
        flattened = find_flattened(shapes, words, colours, display, texts)
    words = [word for index, word in enumerate(words) if index not in flattened.words]
    words += annotations.words
    if annotations.drafted:
        words += drafted_words(annotations.drafted)
    marks = annotations.marks + flattened.marks
    shapes = [shape for shape in shapes if shape not in flattened.shapes]
    words, boxes = with_check_boxes(words, shapes, marks)
    rules = [rule for shape in shapes if shape not in boxes for rule in shape.rules]
    words, rules, marks = without_struck(words, rules, marks)
    return words, rules + fill_edges(shapes, words), marks


def _walls(shapes: list[Shape], display: Display) -> tuple[Strokes, Strokes]:
    """The horizontal and the vertical rules, in the page's unrotated space."""
    horizontal, vertical = [], []
    for shape in shapes:
        for rule in shape.rules:
            x0, y0, x1, y1 = display.undo(rule) if display.rotation else rule
            if x1 - x0 > 5:
                horizontal.append(Stroke(y0, x0, x1))
            elif y1 - y0 > 5:
                vertical.append(Stroke(x0, y0, y1))
    return Strokes(horizontal), Strokes(vertical)
