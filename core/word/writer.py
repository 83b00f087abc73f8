"""Blocks to Word's paragraphs and tables, in the styles of the document that receives them."""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.word import blocks as b
from core.word import inline, pictures, tables
from core.word.measure import proportions
from core.word.numbering import LEVELS, STEP, Numbering, indent
from core.word.ooxml import Element, R, W, field, number, paragraph, run, select, w
from core.word.package import Package
from core.word.sheet import Sheet
from core.word.styles import Styles

TABLE_STYLE = "Banded Table"
TALLEST_PICTURE = 0.6
"""Of the page's height."""
SHORT_BLOCK = 8
"""Rows of a table or lines of code, up to which they stay on one page."""
LONG_ROW = 1200
"""Characters, past which a row may break across pages."""


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a block stands."""

    part: str
    style: str | None = None
    """Of the callout, quotation or footnote around it."""
    depth: int = 0
    """The lists around it."""
    rank: int = 0
    """The numbered ones among them."""


class Writer:
    def __init__(self, package: Package, sheet: Sheet, language: str | None = None) -> None:
        self.package, self.sheet = package, sheet
        self.styles = Styles(package)
        self.body_style: str | None = None
        """The id of the style for plain paragraphs, where it is not Body Text."""
        self.heading_styles: dict[int, str] = {}
        """Likewise for headings, by level."""
        self._language = language or "zh-CN"
        self._captions: Counter[str] = Counter()
        self._anchors: dict[str, str] = {}
        self._media: dict[bytes, str] = {}

    def write(self, blocks: Sequence[b.Block]) -> list[Element]:
        for block in b.walk(blocks):
            if isinstance(block, b.Heading):
                name = f"_Ref{self.package.new_id():09}"
                self._anchors.setdefault(inline.slug(b.plain(block.text)), name)
        self._unplaced = dict(self._anchors)
        return list(self._blocks(blocks, _Place(self.package.main)))

    def paragraph(self, style: str, text: b.Text, *properties: Element | None) -> Element:
        return paragraph(self.styles[style], self.runs(text), *properties)

    def runs(
        self, text: b.Text, style: str | None = None, part: str = "", size: int | None = None
    ) -> list[Element]:
        made: list[Element] = []
        for span in b.spans(text):
            link = self._link(span.link, part or self.package.main) if span.link else None
            name = "Hyperlink" if link is not None else "Inline Code" if span.code else style
            pieces = inline.runs(span, name and self.styles[name], self._language, size)
            if link is None:
                made += pieces
            else:
                link.extend(pieces)
                made.append(link)
            if span.footnote:
                made.append(self._footnote(span.footnote))
        return made

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering(self.package)

    def _blocks(self, blocks: Sequence[b.Block], place: _Place) -> Iterator[Element]:
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            match block:
                case b.Heading() if place.style:
                    bold = [replace(span, bold=True) for span in b.spans(block.text)]
                    yield self._text(bold, place, keep=True)
                case b.Heading():
                    yield self._heading(block)
                case b.Paragraph():
                    leads_in = following is not None and b.plain(block.text).endswith(":")
                    yield self._text(block.text, place, leads_in, block.unbroken)
                case b.Listing():
                    yield from self._listing(block, place)
                case b.Table():
                    yield from self._table(block, place)
                case b.Callout():
                    yield from self._callout(block, place)
                case b.Quote():
                    yield from self._blocks(block.blocks, replace(place, style="Quote"))
                case b.Code():
                    yield from self._code(block, place)
                case b.Picture():
                    yield from self._picture(block, place)
                case b.Rule():
                    yield self.paragraph("Horizontal Rule", "")
                case b.PageBreak():
                    yield paragraph(self.styles["Table Gap"], [w("r", w("br", type="page"))])
            if isinstance(block, b.Callout | b.Code) and isinstance(following, b.Callout | b.Code):
                yield self.paragraph("Table Gap", "")  # or Word would join the two boxes

    def _text(
        self, text: b.Text, place: _Place, keep: bool = False, unbroken: bool = False
    ) -> Element:
        name = place.style or ("List Continue" if place.depth else None)
        return paragraph(
            self.styles[name] if name else self.body_style or self.styles["Body Text"],
            self.runs(text, part=place.part),
            w("keepNext") if keep else None,
            w("keepLines") if unbroken else None,
            w("bidi") if inline.reads_right_to_left(b.plain(text)) else None,
            w("ind", left=indent(place.depth - 1)) if place.depth and not place.style else None,
        )

    def _heading(self, heading: b.Heading) -> Element:
        text = b.plain(heading.text)
        content = self.runs(heading.text)
        if name := self._unplaced.pop(inline.slug(text), None):
            mark = self.package.new_id()
            content = [w("bookmarkStart", id=mark, name=name), *content, w("bookmarkEnd", id=mark)]
        level = min(max(heading.level, 1), 6)
        style = self.heading_styles.get(level) or self.styles[f"heading {level}"]
        return paragraph(style, content, w("bidi") if inline.reads_right_to_left(text) else None)

    def _listing(self, listing: b.Listing, place: _Place) -> list[Element]:
        depth, numbered = min(place.depth, LEVELS - 1), listing.start is not None
        if listing.start is None:
            identifier = self._numbering.bullets()
        else:
            identifier = self._numbering.numbers(depth, listing.start, place.rank)
        inside = replace(place, depth=place.depth + 1, rank=place.rank + numbered)
        style = self.styles[place.style or ("List Number" if numbered else "List Bullet")]
        made = []
        for item in listing.items:
            rest = list(b.item_blocks(item))
            text: b.Text = ""
            if rest and isinstance(first := rest[0], b.Paragraph | b.Heading):
                text, rest = first.text, rest[1:]
            label = w("numPr", w("ilvl", val=depth), w("numId", val=identifier))
            made.append(
                paragraph(
                    style,
                    self.runs(text, part=place.part),
                    label,
                    w("bidi") if inline.reads_right_to_left(b.plain(text)) else None,
                    self._boxed_indent(style, depth) if place.style else None,
                )
            )
            made += self._blocks(rest, inside)
        if made and not (place.depth or place.style) and made[-1].tag == W + "p":
            _space_after(made[-1], 140)
        return made

    def _boxed_indent(self, style: str, depth: int) -> Element:
        """A box's edge follows the first line's start, so that must stay where the style has it."""
        edge = number(self.styles.lookup(paragraph(style, []), "pPr/ind", "left"))
        return w("ind", left=edge + STEP * (depth + 1), hanging=STEP * (depth + 1))

    def _callout(self, callout: b.Callout, place: _Place) -> Iterator[Element]:
        style = f"Callout {callout.kind}"
        label = self.runs(callout.title or callout.kind.capitalize(), f"{style} Label")
        yield paragraph(self.styles[style], label, w("keepNext"))
        yield from self._blocks(callout.blocks, _Place(place.part, style))

    def _code(self, code: b.Code, place: _Place) -> Iterator[Element]:
        lines = inline.highlighted(code.text, code.language)
        for count, line in enumerate(lines, 1):
            yield paragraph(
                self.styles["Source Code"],
                [made for text, style in line for made in self.runs(text, style)],
                w("keepNext") if count < len(lines) <= SHORT_BLOCK * 2 else None,
                w("ind", left=indent(place.depth - 1) + 170) if place.depth else None,
            )

    def _picture(self, picture: b.Picture, place: _Place) -> Iterator[Element]:
        bitmap = pictures.decode(picture.content)
        if picture.content not in self._media:
            part = self.package.free_name("word/media/image", bitmap.format)
            self.package.add(part, bitmap.content, f"image/{bitmap.format}")
            self._media[picture.content] = part
        tallest = int(self.sheet.height * (0.9 if picture.inches else TALLEST_PICTURE))
        drawing = pictures.drawing(
            self.package.relate(place.part, "image", self._media[picture.content]),
            self.package.new_id(),
            bitmap.fitted(picture.inches, self.sheet.width, tallest),
            picture.description or picture.caption,
        )
        made = [paragraph(self.styles["Figure"], [drawing])]
        if picture.caption:
            made.append(self._caption("Figure", picture.caption, w("jc", val="center")))
        if picture.credit:
            credit = self.runs(picture.credit, part=place.part)
            made.append(paragraph(self.styles["Figure Credit"], credit))
        for kept in made[:-1]:
            kept[0].insert(1, w("keepNext"))
        _space_after(made[-1], 200)
        yield from made

    def _caption(self, kind: str, text: str, *properties: Element) -> Element:
        self._captions[kind] += 1
        counted = field(f"SEQ {kind} \\* ARABIC", self._captions[kind])
        content = [run(f"{kind} "), *counted, *self.runs(f". {text}")]
        return paragraph(self.styles["caption"], content, *properties)

    def _table(self, table: b.Table, place: _Place) -> Iterator[Element]:
        left = indent(place.depth - 1) if place.depth else 0
        font = self.styles.lookup(self.paragraph("Table Text", ""), "rPr/rFonts", "ascii")
        grid = tables.lay_out(table, max(self.sheet.width - left, 720), proportions(font)[0])
        if table.caption:
            yield self._caption("Table", table.caption, w("keepNext"))
        headed = bool(table.header)
        look = {"firstRow": int(headed), "noHBand": 0, "noVBand": 1}
        properties = w(
            "tblPr",
            w("tblStyle", val=self.styles[TABLE_STYLE]),
            w("tblW", w=sum(grid.widths), type="dxa"),
            w("tblInd", w=left, type="dxa"),
            w("tblLayout", type="fixed"),
            w("tblLook", val="0420" if headed else "0400", **look),
        )
        columns = w("tblGrid", *(w("gridCol", w=width) for width in grid.widths))
        brief = sum(len(b.plain(cell)) for row in grid.rows for cell in row) < LONG_ROW
        together = len(grid.rows) - 1 if len(grid.rows) <= SHORT_BLOCK and brief else 0
        rows = (
            self._row(row, grid, place, headed and not count, count < together)
            for count, row in enumerate(grid.rows)
        )
        yield w("tbl", properties, columns, *rows)
        yield self.paragraph("Table Gap", "")

    def _row(
        self, cells: list[b.Text], grid: tables.Grid, place: _Place, header: bool, keep: bool
    ) -> Element:
        # Viewers that ignore table styles would show the white heading on white.
        fill = self.styles.header_fill(TABLE_STYLE) if header else None
        style = self.styles["Table Heading" if header else "Table Text"]
        whole = sum(len(b.plain(cell)) for cell in cells) < LONG_ROW
        row = w("tr", w("trPr", w("cantSplit") if whole else None))
        if header:
            row[0].append(w("tblHeader"))
        for cell, width, align in zip(cells, grid.widths, grid.align, strict=True):
            shading = w("shd", val="clear", color="auto", fill=fill) if fill else None
            text = paragraph(
                style,
                self.runs(cell, part=place.part, size=grid.size),
                w("keepNext") if keep else None,
                w("jc", val=align) if align != "left" else None,
            )
            bottom = w("vAlign", val="bottom") if header else None
            row.append(w("tc", w("tcPr", w("tcW", w=width, type="dxa"), shading, bottom), text))
        return row

    def _link(self, link: str, part: str) -> Element | None:
        if link.startswith("#"):
            anchor = self._anchors.get(inline.slug(link))
            return w("hyperlink", anchor=anchor) if anchor else None
        if address := inline.web_address(link):
            element = w("hyperlink")
            element.set(R + "id", self.package.relate(part, "hyperlink", address))
            return element
        return None

    def _footnote(self, blocks: Sequence[b.Block]) -> Element:
        part = self.package.companion("footnotes")
        notes = self.package.xml(part)
        if not len(notes):
            for count, kind in enumerate(("separator", "continuationSeparator"), -1):
                notes.append(w("footnote", w("p", w("r", w(kind))), type=kind, id=count))
        identifier = max(0, *(number(note.get(W + "id")) for note in notes)) + 1
        note = w("footnote", id=identifier)
        notes.append(note)
        note.extend(self._blocks(blocks, _Place(part, "footnote text")))
        raised = w("rPr", w("rStyle", val=self.styles["footnote reference"]))
        for first in select(note, "w:p[1]"):
            first[1:1] = [w("r", copy.deepcopy(raised), w("footnoteRef")), run(" ")]
        return w("r", raised, w("footnoteReference", id=identifier))


def _space_after(element: Element, twips: int) -> None:
    later = select(element, "w:pPr/w:ind | w:pPr/w:jc")
    element[0].insert(
        element[0].index(later[0]) if later else len(element[0]), w("spacing", after=twips)
    )
