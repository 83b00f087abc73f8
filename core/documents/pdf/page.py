"""Reads one page of a PDF."""

from collections.abc import Iterator
from contextlib import contextmanager

import pymupdf

from core.documents.layout.page import build_page
from core.documents.layout.rules import Rule, tidy
from core.documents.model import Mark, Page
from core.documents.pdf.shapes import Display, fill_edges, read_shapes
from core.documents.pdf.words import read_words


def page_text(page: pymupdf.Page) -> str:
    return page.get_text()


def needs_ocr(page: pymupdf.Page) -> bool:
    return len(page.get_text().strip()) < 20 and bool(page.get_images() or page.get_cdrawings())


def page_marks(page: pymupdf.Page) -> list[Mark]:
    return []


def read_page(page: pymupdf.Page) -> Page:
    with _annotations_hidden(page):
        shapes = read_shapes(page)
        rules = [rule for shape in shapes for rule in shape.rules]
        display = Display(page)
        walls = tidy([Rule(*display.undo(r)) for r in rules] if page.rotation else rules, 6)
        words, _ = read_words(page, walls.horizontal, walls.vertical)
    rules += fill_edges(shapes, words)
    return build_page(page.number + 1, page.rect.width, page.rect.height, words, rules)


@contextmanager
def _annotations_hidden(page: pymupdf.Page) -> Iterator[None]:
    annotations = list(page.annots())
    for annotation in annotations:
        pymupdf.mupdf.pdf_set_annot_hidden_for_editing(annotation.this, 1)
    try:
        yield
    finally:
        for annotation in annotations:
            pymupdf.mupdf.pdf_set_annot_hidden_for_editing(annotation.this, 0)
