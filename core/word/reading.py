"""A DOCX file as lines and grids, its tracked changes accepted and its numbering spelled out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core.documents.characters import from_symbol_font
from core.documents.office.package import Package as Archive
from core.documents.office.word_styles import Numbering
from core.documents.office.word_styles import Styles as NumberedStyles
from core.word.blocks import Span, plain
from core.word.inline import web_address
from core.word.ooxml import MATH, NAMESPACES, Element, R, W, number, select, value
from core.word.package import Package
from core.word.styles import Styles
from core.word.text import BARRIER, blocks_of, is_fallback, runs_of, shown_by, text_of


@dataclass(slots=True)
class Line:
    element: Element
    style: str
    """Its name, in lower case."""
    spans: list[Span]
    heading: int | None = None
    label: str = ""
    """The automatic number or bullet."""
    depth: int | None = None
    align: str = ""
    pictures: list[tuple[str, str]] = field(default_factory=list)
    """Each one's part and description."""

    @property
    def text(self) -> str:
        return plain(self.spans)


@dataclass(slots=True)
class Cell:
    lines: list[Line]
    span: int = 1


@dataclass(slots=True)
class Grid:
    rows: list[list[Cell]]


@dataclass(frozen=True, slots=True)
class Comment:
    author: str
    text: str
    about: str


class Reading:
    def __init__(self, content: bytes, name: str) -> None:
        self.package = Package.open(content, name)
        self.styles = Styles(self.package)
        archive = Archive(name, content)
        main = archive.main_part()
        numbered = NumberedStyles(archive.xml(archive.related(main, "styles")))
        self._numbering = Numbering(archive.xml(archive.related(main, "numbering")), numbered)
        self._default_style = numbered.default_paragraph
        self._cited: list[tuple[str, str]] = []
        self.blocks = list(self._blocks(self.package.body))

    def lines(self) -> Iterator[Line]:
        """Of the body, in tables or not."""
        for block in self.blocks:
            yield from _lines_of(block)

    def notes(self) -> list[str]:
        """The footnotes and endnotes, in the order of their marks in the text."""
        texts = {
            (kind, note.get(W + "id")): _all_text(note)
            for kind in ("footnote", "endnote")
            for note in self.package.existing(f"{kind}s")
        }
        return [texts.get(key, "") for key in self._cited]

    def running_text(self, kind: str) -> list[str]:
        """Of each `header`, or each `footer`."""
        parts = self.package.related(self.package.main, kind)
        texts = (_all_text(self.package.xml(part)) for part in parts)
        return list(dict.fromkeys(filter(None, texts)))

    def comments(self) -> list[Comment]:
        about: dict[str, str] = {}
        open_now: set[str] = set()
        for element in self.package.body.iter(
            W + "commentRangeStart", W + "commentRangeEnd", W + "t"
        ):
            if element.tag == W + "t":
                about |= {key: about.get(key, "") + (element.text or "") for key in open_now}
            else:
                open_now ^= {element.get(W + "id")}
        return [
            Comment(one.get(W + "author", ""), _all_text(one), about.get(one.get(W + "id"), ""))
            for one in self.package.existing("comments").iter(W + "comment")
        ]

    def tracked_changes(self) -> int:
        roots = map(self.package.xml, self.package.stories())
        marks = (mark for root in roots for mark in root.iter(W + "ins", W + "del", W + "moveTo"))
        return sum(not is_fallback(mark) for mark in marks)

    def _blocks(self, parent: Element) -> Iterator[Line | Grid]:
        for element in blocks_of(parent):
            if element.tag == W + "tbl":
                rows = select(element, "(. | w:sdt/w:sdtContent)/w:tr[not(w:trPr/w:del)]")
                yield Grid([self._cells(row) for row in rows])
                continue
            yield self._line(element)
            for box in element.iter(W + "txbxContent"):
                if not is_fallback(box) and next(box.iterancestors(W + "p")) is element:
                    yield from self._blocks(box)

    def _cells(self, row: Element) -> list[Cell]:
        return [
            Cell(
                [line for block in self._blocks(cell) for line in _lines_of(block)],
                min(max(1, number(value(cell, "tcPr/gridSpan"))), 63),
            )
            for cell in select(row, "(. | w:sdt/w:sdtContent)/w:tc")
        ]

    def _line(self, element: Element) -> Line:
        style = value(element, "pPr/pStyle") or self._default_style
        direct = {key: value(element, f"pPr/numPr/{key}") for key in ("numId", "ilvl")}
        label, depth = self._numbering.advance(style, {k: v for k, v in direct.items() if v})
        line = Line(element, self.styles.name(style), [], self.styles.heading_level(element))
        line.label, line.depth = label, depth
        line.align = self.styles.lookup(element, "pPr/jc") or ""
        for run in runs_of(element):
            span = self._span(run)
            if line.spans and replace(line.spans[-1], text="") == replace(span, text=""):
                line.spans[-1] = replace(span, text=line.spans[-1].text + span.text)
            elif span.text:
                line.spans.append(span)
            for blip in run.iter(f"{{{NAMESPACES['a']}}}blip"):
                described = run.xpath("string(.//wp:docPr/@descr)", namespaces=NAMESPACES)
                part = self.package.target(self.package.main, blip.get(R + "embed"))
                line.pictures.append((part, str(described)))
        return line

    def _span(self, run: Element) -> Span:
        if run.tag == MATH + "oMath":  # Its characters in a row would say something else.
            return Span("(an equation)", italic=True)
        for kind in ("footnote", "endnote"):
            if key := value(run, f"{kind}Reference", "id"):
                self._cited.append((kind, key))
                return Span(f"[^{len(self._cited)}]", script="superscript")

        def on(switch: str) -> bool:
            found = run.find(f"{W}rPr/{W}{switch}")
            return found is not None and found.get(W + "val") not in ("0", "false", "off")

        style = self.styles.name(value(run, "rPr/rStyle"))
        linked = next(run.iterancestors(W + "hyperlink"), None)
        address = (
            "" if linked is None else self.package.target(self.package.main, linked.get(R + "id"))
        )
        raised = value(run, "rPr/vertAlign")
        text = "".join(map(shown_by, run)).replace(BARRIER, "")
        return Span(
            from_symbol_font(text, value(run, "rPr/rFonts", "ascii") or ""),
            bold=on("b") or style == "strong" or style.endswith(" label"),
            italic=on("i") or style == "emphasis",
            strike=on("strike"),
            code=style == "inline code",
            script="superscript"
            if raised == "superscript"
            else "subscript"
            if raised == "subscript"
            else "",
            link=web_address(address) or "",
        )


def _lines_of(block: Line | Grid) -> list[Line]:
    if isinstance(block, Line):
        return [block]
    return [line for row in block.rows for cell in row for line in cell.lines]


def _all_text(root: Element) -> str:
    texts = (text_of(line).strip() for line in root.iter(W + "p") if not is_fallback(line))
    return "\n".join(filter(None, texts))
