"""A specification as a tree: sections, articles and numbered paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core.documents.layout.page import paragraphs_of
from core.documents.model import Document, Page, Paragraph, Table
from core.review.grids import filled
from core.review.lexicon import fold

SECTION_NUMBER = r"\d{2} ?\d{2} ?\d{1,2}(?:\.\d{2})?(?: \d{2}\b)?"
_SECTION = re.compile(
    rf"(?:section\s+({SECTION_NUMBER})\b[\s:-]*|({SECTION_NUMBER})\s+-\s+(?=[A-Z]{{3}}))(.*)", re.I
)
_RUNNING_NUMBER = re.compile(rf"section ({SECTION_NUMBER})\b", re.I)
_PART = re.compile(
    r"part\s*([1-4])\b[\s.:-]*(?:general|products?|materials?|execution|$)|([123])\.?0?\s+(?:general|products|execution)$",
    re.I,
)
_DECIMAL = re.compile(
    r"(\d{1,2}(?:\.\d{1,2}){1,5})\.?(?:\s+|$)(?![a-z%\"]|(?:HP|KW|GPM|MM|IN|PSI)\b)"
)
_ITEM = re.compile(
    r"(\()?([A-Za-z]{1,2}|[ivx]{2,4}|\d{1,2})([.)])(?:\s+|$|(?<=\.)(?=[A-Z][a-z]))|[•▪■●◦·*-]\s+"
)
# A text file keeps the footers of the pages that it was made from.
_PAGE_FURNITURE = re.compile(rf"^[^a-z]*\b{SECTION_NUMBER} ?- ?\d{{1,3}}$|^THIS PAGE .*BLANK$")
_FENCE = re.compile(r"\*{12,}")
_MARGIN = 0.11
_DRAWING_WIDTH = 1200


@dataclass(slots=True)
class Piece:
    page: Page
    paragraph: Paragraph
    text: str
    """The paragraph's text after its number, verbatim."""
    cell: str | None = None


@dataclass(slots=True)
class Node:
    number: str
    style: str
    pieces: list[Piece]
    """More than one where a paragraph runs on to the next page."""
    part: int = 0
    children: list["Node"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return fold(" ".join(piece.text for piece in self.pieces))

    @property
    def is_heading(self) -> bool:
        text = self.text
        if self.style in ("decimal", "heading"):
            return len(text) < 110 and not re.search(r"(?i)\b(?:shall|must)\b", text)
        return (
            bool(self.children)
            and len(text.split()) <= 7
            and not re.search(r"(?i)\b(?:shall|must|provide)\b|: \S", text)
        )

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(slots=True)
class Section:
    file: str
    number: str = ""
    title: str = ""
    articles: list[Node] = field(default_factory=list)


def read_outline(document: Document) -> list[Section]:
    builder = _Builder(document.name)
    running = _running_lines(document.pages)
    previous = None
    for page in document.pages:
        margins = [p.text for p in page.paragraphs if _in_margin(p.box, page)]
        numbers = [
            m[1] for text in margins if len(text) < 40 and (m := _RUNNING_NUMBER.search(text))
        ]
        if page.number and previous and page.number != previous + 1:
            builder.close_section()
        previous = page.number
        if numbers and not builder.section.number and not _opens_section(page):
            builder.section.number = numbers[0]
        for piece in _pieces(page, running):
            builder.add(piece)
    builder.close_section()
    return builder.sections


def _opens_section(page: Page) -> bool:
    return any(_PART.match(p.text) and "1" in p.text[:7] for p in page.paragraphs)


def _in_order(page: Page) -> list[Paragraph | Table]:
    """A page of one column is read from the top, however its titles and headers are aligned."""
    blocks = page.blocks()
    wide = sum(len(_block_text(b)) for b in blocks if b.box and b.box.width > page.width / 2)
    if wide > sum(len(_block_text(block)) for block in blocks) / 4:
        blocks.sort(key=lambda block: round(block.box.y0 / 4) if block.box else 0)
    return blocks


def _in_margin(box: tuple[float, float, float, float] | None, page: Page) -> bool:
    return box is not None and (
        box[3] < _MARGIN * page.height or box[1] > (1 - _MARGIN) * page.height
    )


def _shape(text: str) -> str:
    return re.sub(r"\d+", "#", fold(text))


def _block_text(block: Paragraph | Table) -> str:
    return block.text if isinstance(block, Paragraph) else " ".join(c.text for c in block.cells)


def _running_lines(pages: list[Page]) -> set[str]:
    """Headers and footers: what the margins repeat from page to page."""
    counts = Counter(
        shape
        for page in pages
        for shape in {_shape(_block_text(b)) for b in page.blocks() if _in_margin(b.box, page)}
    )
    return {shape for shape, count in counts.items() if count > 1}


def _pieces(page: Page, running: set[str]) -> Iterator[Piece]:
    for block in _in_order(page):
        text = _block_text(block)
        if isinstance(block, Paragraph) and _FENCE.search(text):
            yield Piece(page, block, text)
            continue
        at_foot = (
            block.box is not None
            and block.box.y0 > 0.92 * page.height
            and len(text) < 60
            and not text.endswith(".")
        )
        if (
            at_foot
            and not _ITEM.match(text)
            or (_in_margin(block.box, page) and _shape(text) in running)
        ):
            continue
        if isinstance(block, Paragraph):
            yield Piece(page, block, block.text.strip())
            continue
        for row in block.grid():
            cells = filled(row)
            if any(len(cell.text) > 400 and cell.words for cell in cells):
                yield from (
                    Piece(page, p, p.text) for cell in cells for p in paragraphs_of(cell.words)
                )
            elif cells:
                text = " ".join(" ".join(cell.text.split()) for cell in cells)
                boxes = [cell.box for cell in cells if cell.box]
                box = boxes[0].around(boxes) if boxes else None
                yield Piece(page, Paragraph(text, box, style="row"), text, cells[-1].ref)


class _Builder:
    def __init__(self, file: str) -> None:
        self.sections: list[Section] = []
        self.section = Section(file)
        self._stack: list[Node] = []
        self._part = 0
        self._in_note = self._fenced = False
        self._wants_title = False

    def close_section(self) -> None:
        if self.section.articles:
            self.sections.append(self.section)
        self.section = Section(self.section.file)
        self._stack, self._part, self._in_note = [], 0, False

    def add(self, piece: Piece) -> None:
        text = fold(piece.text)
        if self._skips_note(piece, text) or not text or _PAGE_FURNITURE.search(text):
            return
        if self._starts_division(text):
            return
        if decimal := _DECIMAL.match(text):
            if self._fits(decimal[1]):
                return self._add_decimal(decimal[1], _after(piece, decimal[0]))
        item = _ITEM.match(text)
        if item and (
            not item[2]
            or not item[2].isalpha()
            or len(set(item[2])) == 1
            or item[2] in ("iv", "vi", "ix", "vii")
        ):
            return self._add_item(item, _after(piece, item[0]))
        self._add_text(piece, text)

    def _skips_note(self, piece: Piece, text: str) -> bool:
        """Guide specifications fence their notes to the designer with rows of asterisks."""
        if _FENCE.search(text):
            before, *after = _FENCE.split(piece.text)
            for index, part in enumerate((before, *after)):
                self._in_note, self._fenced = (
                    (self._in_note, self._fenced) if not index else (False, True)
                )
                if part.strip():
                    self.add(replace(piece, text=part.strip()))
            return True
        if self._fenced and re.match(r"(?i)\W*(?:notes?|specifier|designer)\b", text):
            self._in_note = True
        self._fenced = False
        return self._in_note

    def _starts_division(self, text: str) -> bool:
        if end := re.match(rf"(?i)\W*end of section\W*({SECTION_NUMBER})?", text):
            self.section.number = self.section.number or end[1] or ""
            self.close_section()
        elif (
            (section := _SECTION.fullmatch(text))
            and text[:7] != "Section"
            or (section and not self.section.articles)
        ):
            if len(text) > 110 or text.endswith("."):
                return False
            self.close_section()
            self.section.number, self.section.title = section[1] or section[2], section[3]
            self._wants_title = not section[3]
        elif part := _PART.match(text):
            number = int(part[1] or part[2])
            if number < self._part:
                title, own = self.section.title, self.section.number
                has_text = any(
                    len(node.text) > 120 for a in self.section.articles for node in a.walk()
                )
                self.close_section()
                if not has_text:  # It was the section's table of contents.
                    self.section.title, self.section.number = title, own
            self._part, self._stack, self._wants_title = number, [], False
        elif self._wants_title:
            self.section.title, self._wants_title = text, False
        else:
            return False
        return True

    def _fits(self, number: str) -> bool:
        first = int(number.partition(".")[0])
        return not self._part or first in (self._part, self._part + 1)

    def _add_decimal(self, number: str, piece: Piece) -> None:
        first = int(number.partition(".")[0])
        if self._part or (self.section.number and first <= 3):
            self._part = first
        while self._stack and not (
            self._stack[-1].style == "decimal" and number.startswith(self._stack[-1].number + ".")
        ):
            self._stack.pop()
        self._push(Node(number, "decimal", [piece], self._part))

    def _add_item(self, item: re.Match[str], piece: Piece) -> None:
        mark = item[2] or ""
        kind = "1" if mark.isdigit() else "A" if mark.isupper() else "a" if mark else "bullet"
        style = f"{item[1] or ''}{kind}{item[3] or ''}"
        previous = next((node for node in reversed(self._stack) if node.style == style), None)
        follows = (
            previous is not None and len(mark) == 1 and previous.number[-1:] == chr(ord(mark) - 1)
        )
        if kind == "a" and re.fullmatch(r"[ivx]+", mark) and not follows:
            style = style.replace("a", "i")
        styles = [node.style for node in self._stack]
        if style in styles:
            del self._stack[styles.index(style) :]
        elif styles and styles[-1] == "text" and not self._stack[-1].text.endswith(":"):
            self._stack.pop()
        above = self._stack[-1].number if self._stack else ""
        self._push(Node(".".join(filter(None, (above, mark))), style, [piece], self._part))

    def _add_text(self, piece: Piece, text: str) -> None:
        last = self._stack[-1] if self._stack else None
        unfinished = (
            last is not None
            and not last.text.endswith((".", ":", ";", "]"))
            and last.pieces[-1].paragraph.style != "row"
        )
        new_page = last is not None and last.pieces[-1].page is not piece.page
        if last and (
            not last.text
            or (unfinished and (text[0].islower() or (new_page and len(last.text) > 60)))
        ):
            last.pieces = [*(p for p in last.pieces if p.text), piece]
            return
        titled = (
            len(text) < 80
            and not text.endswith(".")
            and not re.search(r"(?i)\b(?:shall|must)\b|: \S|\d ?%", text)
        )
        if (
            titled
            and (piece.paragraph.bold or (text.isupper() and piece.paragraph.style != "row"))
            and piece.page.width < _DRAWING_WIDTH
        ):
            if not self.section.title and not self.section.articles and not self._part:
                self.section.title = text
                return
            if not any(
                node.style == "decimal" for node in self._stack
            ) or piece.paragraph.style.lower().startswith("heading"):
                self._stack = []
                return self._push(Node("", "heading", [piece], self._part))
        if titled and not self.section.articles and not self._part:
            self.section.title = self.section.title or text
            return
        if piece.page.width >= _DRAWING_WIDTH and not text.endswith((".", ":")):
            return  # The title block of a drawing sheet.
        # Running text belongs to the nearest heading, not to the list that precedes it.
        while (
            self._stack
            and self._stack[-1].style not in ("decimal", "heading")
            and not (
                self._stack[-1].text.endswith(":")
                or (
                    self._stack[-1].style != "text"
                    and len(self._stack[-1].text.split()) <= 5
                    and not self._stack[-1].text.endswith(".")
                )
            )
        ):
            self._stack.pop()
        self._push(Node(self._stack[-1].number if self._stack else "", "text", [piece], self._part))

    def _push(self, node: Node) -> None:
        (self._stack[-1].children if self._stack else self.section.articles).append(node)
        self._stack.append(node)


def _after(piece: Piece, marker: str) -> Piece:
    piece.text = piece.text.strip()[len(marker.strip()) :].strip()
    return piece
