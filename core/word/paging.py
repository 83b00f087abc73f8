"""On which page each paragraph will fall, worked out as a word processor would.

A DOCX file has no pages until a program lays it out. These numbers fill the table of contents, so
that it reads right in every viewer and Word need not ask to update it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core.word.measure import count_lines, proportions
from core.word.numbering import indent
from core.word.ooxml import EMU_A_TWIP, Element, W, number, select, value
from core.word.package import Package
from core.word.sheet import Sheet
from core.word.styles import Styles
from core.word.text import blocks_of, text_of

CELL_PADDING = (200, 130)
"""Across and down, with the rule between rows."""


@dataclass(slots=True)
class _Slab:
    """A paragraph or a table's row. Heights are in twips."""

    element: Element
    line: float
    lines: int = 1
    before: int = 0
    after: int = 0
    keep: bool = False
    """With the next."""
    whole: bool = True
    breaks_before: bool = False
    breaks_after: bool = False
    repeated: float = 0
    """The header that stands above this row if it starts a page."""
    notes: list["_Slab"] = field(default_factory=list)

    @property
    def height(self) -> float:
        return self.line * self.lines + sum(note.height + note.after for note in self.notes)

    @property
    def least(self) -> float:
        """What must fit for it to start on a page: no line is left alone at either end."""
        return (
            self.height
            if self.whole or self.lines < 4
            else self.height - self.line * (self.lines - 2)
        )


def paginate(package: Package, styles: Styles) -> tuple[dict[Element, int], int]:
    """The page of each paragraph of the body, and the number of pages."""
    sheet = Sheet.at(package.body[-1])
    slabs = list(_Measurer(package, styles).slabs(package.body, sheet.width))
    pages: dict[Element, int] = {}
    page, used, gap = 1, 0.0, 0
    for place, slab in enumerate(slabs):
        gap = max(gap, slab.before)
        needed = _needed(slabs, place, sheet.height)
        if used and (slab.breaks_before or used + gap + needed > sheet.height):
            page, used, gap = page + 1, slab.repeated, 0
        pages[slab.element] = page
        used += gap + slab.height
        while used > sheet.height:
            left_over = max(2, -((sheet.height - used) // slab.line)) * slab.line
            page, used = page + 1, min(left_over, used - sheet.height + 2 * slab.line)
            if slab.line * 2 >= sheet.height:
                used = min(used, sheet.height)
        gap = slab.after
        if slab.breaks_after:
            page, used, gap = page + 1, 0, 0
    return pages, page


def _needed(slabs: list[_Slab], place: int, page: int) -> float:
    """The room for a slab's start, or for it and all that it is kept with."""
    needed, last = 0.0, place
    while slabs[last].keep and last + 1 < len(slabs) and needed < page:
        needed += slabs[last].height + max(slabs[last].after, slabs[last + 1].before)
        last += 1
    needed += slabs[last].least
    return needed if needed < page else slabs[place].least


class _Measurer:
    def __init__(self, package: Package, styles: Styles) -> None:
        self._styles = styles
        self._notes = {note.get(W + "id"): note for note in package.existing("footnotes")}

    def slabs(self, parent: Element, width: int) -> Iterator[_Slab]:
        previous = None
        for block in blocks_of(parent):
            if block.tag == W + "tbl":
                previous = None
                yield from self._rows(block)
                continue
            slab = self._paragraph(block, width)
            if (
                previous
                and value(previous.element, "pPr/pStyle") == value(block, "pPr/pStyle")
                and self._styles.is_on(block, "pPr/contextualSpacing")
            ):
                previous.after = slab.before = 0
            elif self._styles.lookup(block, "pPr/pBdr/top"):
                slab.before += 220  # a box's padding, above and below
            yield (previous := slab)

    def _paragraph(self, element: Element, width: int) -> _Slab:
        styles = self._styles

        def twips(path: str, attribute: str, usual: int = 0) -> int:
            return number(styles.lookup(element, path, attribute), usual)

        size = 10 * max(
            2, number(value(element, "r/rPr/sz") or styles.lookup(element, "rPr/sz"), 20)
        )
        stretch, leading = proportions(styles.lookup(element, "rPr/rFonts", "ascii"))
        stretch *= 1.025 if styles.is_on(element, "rPr/b") else 1
        spacing = twips("pPr/spacing", "line", 240)
        fixed = styles.lookup(element, "pPr/spacing", "lineRule") in ("exact", "atLeast")
        line = max(20, spacing if fixed else size * leading * spacing / 240)
        depth = value(element, "pPr/numPr/ilvl")
        left = twips("pPr/ind", "left", 0 if depth is None else indent(number(depth)))
        room = width - left - twips("pPr/ind", "right")
        lines = count_lines(text_of(element), room / (size * stretch))
        if drawings := select(element, "w:r/w:drawing/wp:inline/wp:extent"):
            line, lines = max(line, *(number(one.get("cy")) / EMU_A_TWIP for one in drawings)), 1
        notes = (one.get(W + "id") for one in element.iter(W + "footnoteReference"))
        return _Slab(
            element,
            line,
            lines,
            twips("pPr/spacing", "before"),
            twips("pPr/spacing", "after"),
            styles.is_on(element, "pPr/keepNext"),
            styles.is_on(element, "pPr/keepLines"),
            styles.is_on(element, "pPr/pageBreakBefore"),
            bool(select(element, "w:r/w:br[@w:type='page'] | w:pPr/w:sectPr")),
            notes=[
                slab
                for key in notes
                if key in self._notes
                for slab in self.slabs(self._notes.pop(key), width)
            ],
        )

    def _rows(self, table: Element) -> Iterator[_Slab]:
        across, down = CELL_PADDING
        header = 0.0
        for row in table.iterchildren(W + "tr"):
            cells = [
                list(self.slabs(cell, number(value(cell, "tcPr/tcW", "w"), 2000) - across))
                for cell in row.iterchildren(W + "tc")
            ]
            heights = (sum(one.before + one.height + one.after for one in cell) for cell in cells)
            height = max(heights, default=0) + down
            whole = bool(select(row, "w:trPr/w:cantSplit"))
            lines = 1 if whole else max(1, int(height // 240))
            keep = any(one.keep for cell in cells[:1] for one in cell[:1])
            yield _Slab(row, height / lines, lines, keep=keep, whole=whole, repeated=header)
            header += height if select(row, "w:trPr/w:tblHeader") else 0
