"""A DOCX file as it would print with its tracked changes accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from core.documents.characters import from_symbol_font, superscript, tidy
from core.documents.grids import as_page
from core.documents.model import Block, Cell, Page, Paragraph, Table
from core.documents.office.package import Package
from core.documents.office.word_styles import (
    Numbering,
    Properties,
    Styles,
    is_on,
    properties_of,
    value,
    whole,
)
from core.documents.plain.wrapping import rejoin
from core.documents.source import check_count
from utils import limits

_REMOVED = ("del", "moveFrom")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTICES = {
    "tracked": "it has tracked changes, and was read as if they were all accepted.",
    "hidden": "hidden text was left out.",
    "struck": "struck-through text was left out.",
    "picture": "pictures and embedded files were not read. If they hold data, save it as a PDF.",
}
_LARGE_PICTURE_EMU = 3 * 914_400
"""Three inches each way: more than a logo or a stamp."""


@dataclass(slots=True)
class _Text:
    """A paragraph's visible text while its runs are gathered."""

    text: str = ""
    bold: bool = True
    sizes: Counter[float] = field(default_factory=Counter)
    attached: list[Block] = field(default_factory=list)
    """Text boxes and footnotes, which follow the paragraph that anchors them."""


def parse(name: str, content: bytes) -> tuple[list[Page], list[str]]:
    story = _Story(Package(name, content))
    page = as_page(rejoin(story.read()))
    return [page], [notice for kind, notice in _NOTICES.items() if kind in story.seen]


class _Story:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = package.main_part()
        self._styles = Styles(self._related("styles"))
        self._numbering = Numbering(self._related("numbering"), self._styles)
        self._notes = {
            (f"{note.tag}Reference", note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for note in self._related(kind)
        }
        self._note_count = 0
        self.seen: set[str] = set()

    def _related(self, kind: str) -> Element:
        return self._package.xml(self._package.related(self._part, kind))

    def read(self) -> list[Block]:
        return self._blocks(self._package.required_xml(self._part))

    def _inside(self, parent: Element, *tags: str) -> Iterator[Element]:
        """Elements with these tags, through wrappers such as content controls and links."""
        for child in parent:
            if child.tag in tags:
                yield child
            elif child.tag in _REMOVED:
                self.seen.add("tracked")
            elif child.tag == "AlternateContent":
                # The fallback repeats the first choice for older programs.
                yield from (found for first in child[:1] for found in self._inside(first, *tags))
            elif not child.tag.endswith("Pr"):
                if child.tag in ("ins", "moveTo"):
                    self.seen.add("tracked")
                yield from self._inside(child, *tags)

    def _blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        text = _Text()
        for element in self._inside(parent, "p", "tbl", "altChunk"):
            if element.tag == "altChunk":
                self.seen.add("picture")
            elif element.tag == "tbl":
                blocks += [*self._flush(text), *self._table(element)]
                text = _Text()
            elif (finished := self._paragraph(element, text)) is not None:
                blocks += finished
                text = _Text()
        return blocks + self._flush(text)

    @staticmethod
    def _flush(text: _Text) -> list[Block]:
        own: list[Block] = [Paragraph(tidy(text.text))] if text.text.strip() else []
        return own + text.attached

    def _paragraph(self, element: Element, text: _Text) -> list[Block] | None:
        """None when its paragraph mark was deleted, so that `text` runs on into the next."""
        direct = properties_of(element.find("pPr"))
        style = direct.get("pStyle", self._styles.default_paragraph)
        inherited = self._styles.default_run | self._styles.properties(style, "rPr")
        for run in self._inside(element, "r"):
            self._add_run(run, inherited, text)
        mark = inherited | properties_of(element.find("pPr/rPr"))
        if any(tag in mark for tag in _REMOVED):
            return None
        words = tidy(text.text)
        if not words and is_on(mark, "vanish"):
            return text.attached  # Word gives a hidden paragraph no number
        label, level = self._numbering.advance(style, direct)
        if not words:
            return text.attached
        style_name = self._styles.name(style)
        paragraph = Paragraph(
            f"{label} {words}".strip(),
            bold=text.bold or style_name.lower().startswith(("heading", "title")),
            size=max(text.sizes, key=text.sizes.__getitem__, default=0),
            level=level,
            style=style_name,
        )
        return [paragraph, *text.attached]

    def _add_run(self, run: Element, inherited: Properties, text: _Text) -> None:
        direct = properties_of(run.find("rPr"))
        look = inherited | self._styles.properties(direct.get("rStyle", ""), "rPr") | direct
        hidden = is_on(look, "vanish")
        if hidden or is_on(look, "strike") or is_on(look, "dstrike"):
            if any((piece.text or "").strip() for piece in run.iter("t")):
                self.seen.add("hidden" if hidden else "struck")
            return
        words = "".join(self._characters(child, look, text) for child in run)
        if look.get("vertAlign") == "superscript":
            words = superscript(words, text.text)
        text.text += words.upper() if is_on(look, "caps") else words
        if words.strip():
            text.bold &= is_on(look, "b")
            text.sizes[whole(look.get("sz"), 20) / 2] += len(words)

    def _characters(self, element: Element, look: Properties, text: _Text) -> str:
        """What one child of a run prints. Whatever it anchors is attached to `text`."""
        if element.tag == "t":
            return from_symbol_font(element.text or "", look.get("font", ""))
        if element.tag == "sym":
            return from_symbol_font(
                chr(int(element.get("char", "20"), 16)), element.get("font", "")
            )
        if element.tag == "fldChar" and (box := element.find("ffData/checkBox")) is not None:
            state = properties_of(box)
            return "☒" if is_on(state, "checked" if "checked" in state else "default") else "☐"
        if (note := self._notes.pop((element.tag, element.get("id")), None)) is not None:
            self._note_count += 1
            number = superscript(str(self._note_count), "")
            blocks = self._blocks(note)
            if blocks and isinstance(blocks[0], Paragraph):
                blocks[0].text = f"{number} {blocks[0].text}"
            text.attached += blocks
            return number
        if element.tag in ("drawing", "pict", "object", "AlternateContent"):
            drawing = element[0] if element.tag == "AlternateContent" and len(element) else element
            for box in self._inside(drawing, "txbxContent"):
                text.attached += self._blocks(box)
            if element.tag == "object" or _is_large_picture(drawing):
                self.seen.add("picture")
        return _CHARACTERS.get(element.tag, "")

    def _table(self, element: Element) -> list[Block]:
        """The table, then the tables nested in it. One that only frames text gives that text."""
        cells: list[Cell] = []
        contents: list[Block] = []
        above: dict[int, Cell] = {}
        row = 0
        for row_element in self._inside(element, "tr"):
            if row_element.find("trPr/del") is not None:
                self.seen.add("tracked")
                continue
            column = whole(value(row_element, "trPr/gridBefore"))
            current: dict[int, Cell] = {}
            for cell_element in self._inside(row_element, "tc"):
                look = properties_of(cell_element.find("tcPr"))
                span = max(1, whole(look.get("gridSpan")))
                if look.get("vMerge", "restart") != "restart" and column in above:
                    current[column] = above[column]
                    current[column].row_span += 1
                elif look.get("hMerge", "restart") != "restart" and current:
                    cells[-1].column_span += span
                else:
                    blocks = self._blocks(cell_element)
                    contents += blocks
                    current[column] = _cell(blocks, row, column, span)
                    cells.append(current[column])
                column += span
            above = current
            row += 1
        columns = max((cell.column + cell.column_span for cell in cells), default=0)
        check_count(self._package.name, row * columns, limits.CELLS, "cells in one table")
        if columns <= 1 or not any(cell.text for cell in cells):
            return contents
        nested = [block for block in contents if isinstance(block, Table)]
        return [Table(cells, row, columns), *nested]


def _cell(blocks: list[Block], row: int, column: int, span: int) -> Cell:
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    bold = bool(paragraphs) and all(paragraph.bold for paragraph in paragraphs)
    texts = (
        text
        for block in blocks
        for text in (
            [block.text] if isinstance(block, Paragraph) else [c.text for c in block.cells]
        )
    )
    return Cell("\n".join(filter(None, texts)), row, column, 1, span, bold=bold)


def _is_large_picture(drawing: Element) -> bool:
    extent = drawing.find(".//extent")
    if extent is None or drawing.find(".//blip") is None:
        return False
    return whole(extent.get("cx")) * whole(extent.get("cy")) >= _LARGE_PICTURE_EMU**2
