"""The text of a specification's pages in reading order, without headers and footers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.documents.layout.page import paragraphs_of
from core.documents.model import Box, Page, Paragraph, Table
from core.review.grids import filled
from core.review.lexicon import fold

FENCE = re.compile(r"\*{12,}")
"""Guide specifications put their notes to the designer between rows of asterisks."""
_NUMBERED = re.compile(r"\(?\w{1,2}[.)]\s|[•▪■●◦·*-]\s")
_RUNNING_TITLE = re.compile(r"(?!section|end of|part\b)[a-z]{3}.{0,70}[^.:]", re.I)
_MARGIN = 0.11
_FOOT = 0.92
_LONGEST_FOOTER = 60
_LONGEST_CELL = 400


@dataclass(slots=True)
class Piece:
    page: Page
    paragraph: Paragraph
    text: str
    """The paragraph's text after its number, verbatim."""
    cell: str | None = None


def in_margin(box: Box | None, page: Page) -> bool:
    return box is not None and (
        box.y1 < _MARGIN * page.height or box.y0 > (1 - _MARGIN) * page.height
    )


def running_lines(pages: Sequence[Page]) -> set[str]:
    """Headers and footers: what the margins repeat from page to page."""
    counts = Counter(shape for page in pages for shape in set(map(_shape, _outermost(page))))
    return {shape for shape, count in counts.items() if count > 1}


def _outermost(page: Page) -> list[Paragraph | Table]:
    """What stands in the margins; in a text file, a first or last line that is a title."""
    blocks = page.blocks()
    ends = (block for block in (*blocks[:1], *blocks[-1:]) if block.box is None)
    titles = [block for block in ends if _RUNNING_TITLE.fullmatch(_text(block))]
    return [block for block in blocks if in_margin(block.box, page)] + titles


def pieces_of(page: Page, running: set[str]) -> Iterator[Piece]:
    for block in _in_order(page):
        if _is_furniture(block, page, running):
            continue
        if isinstance(block, Paragraph):
            yield Piece(page, block, block.text.strip())
        else:
            yield from _rows(block, page)


def _text(block: Paragraph | Table) -> str:
    return block.text if isinstance(block, Paragraph) else " ".join(c.text for c in block.cells)


def _shape(block: Paragraph | Table) -> str:
    return re.sub(r"\d+", "#", fold(_text(block)))


def _in_order(page: Page) -> list[Paragraph | Table]:
    """A page of one column is read from the top, however its titles and headers are aligned."""
    blocks = page.blocks()
    wide = sum(len(_text(b)) for b in blocks if b.box and b.box.width > page.width / 2)
    if wide > sum(len(_text(block)) for block in blocks) / 4:
        blocks.sort(key=lambda block: round(block.box.y0 / 4) if block.box else 0)
    return blocks


def _is_furniture(block: Paragraph | Table, page: Page, running: set[str]) -> bool:
    text = _text(block)
    if FENCE.search(text):
        return False
    if block.box is None:
        return _shape(block) in running
    is_footer = (
        block.box.y0 > _FOOT * page.height
        and len(text) < _LONGEST_FOOTER
        and not text.endswith(".")
        and not _NUMBERED.match(text)
    )
    return is_footer or (in_margin(block.box, page) and _shape(block) in running)


def _rows(table: Table, page: Page) -> Iterator[Piece]:
    for cells in map(filled, table.grid()):
        if any(len(cell.text) > _LONGEST_CELL and cell.words for cell in cells):
            yield from (Piece(page, p, p.text) for c in cells for p in paragraphs_of(c.words))
        elif cells:
            text = " ".join(" ".join(cell.text.split()) for cell in cells)
            boxes = [cell.box for cell in cells if cell.box]
            box = Box.around(boxes) if boxes else None
            yield Piece(page, Paragraph(text, box, style="row"), text, cells[-1].ref)
