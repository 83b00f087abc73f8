"""A specification as a tree: sections, articles and numbered paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core.documents.model import Document, Page
from core.review.lexicon import fold
from core.review.specs.pieces import FENCE, Piece, in_margin, pieces_of, running_lines

SECTION_NUMBER = r"\d{2} ?\d{2} ?\d{1,2}(?:\.\d{2})?(?: \d{2}\b)?"
_SECTION = re.compile(
    rf"(?:section\s+({SECTION_NUMBER})\b[\s:-]*"
    rf"|({SECTION_NUMBER})(?:\s+-\s+(?=[A-Z]{{3}})|\s+(?=(?-i:[A-Z][A-Z ,&/-]{{5,}})$)))(.*)",
    re.I,
)
_RUNNING_NUMBER = re.compile(rf"section ({SECTION_NUMBER})\b", re.I)
_PART_NAMES = {"gen": 1, "pro": 2, "mat": 2, "equ": 2, "exe": 3}
_PART_NUMBERS = {"i": 1, "one": 1, "ii": 2, "two": 2, "iii": 3, "three": 3, "iv": 4}
_PART = re.compile(
    r"part\s*(?P<number>[1-4]|i{1,3}|iv|one|two|three)\b(?:\.0+)?[\s.:-]*"
    r"(?:(?P<name>general|products?|materials?|equipment|execution)\b|installation\b|$)"
    r"|(?:[123](?:\.0*)?[\s-]+|(?=[PE]))(?P<alone>general|products|execution)$",
    re.I,
)
_DECIMAL = re.compile(
    r"(\d{1,2}(?:\.\d{1,2}){1,5})\.?(?:\s+|$)(?![a-z%\"]|(?:HP|KW|GPM|MM|IN|PSI)\b(?![- ]LINE))"
)
_ITEM = re.compile(
    r"(\()?(([A-Za-z])\3?|[ivx]{2,4}|\d{1,2})([.)])(?:\s+|$|(?<=\.)(?=[A-Z][a-z]))|[•▪■●◦·*-]\s+"
)
# Canadian specifications number every level .1, .2, .3.
_POINT = re.compile(r"\.(\d{1,2})(?:\s+(?![a-z%\"]{1,4}\b)|$)")
# "2.06 SCREENS: Provide..." is a heading and its first paragraph.
_RUN_IN = re.compile(r"([A-Z][A-Z0-9 ,/&()'’-]{3,70}?)(?::|\.| [-–—])\s+(?=[A-Z][a-z ])")
_BINDING = re.compile(r"\b(?:shall|must)\b", re.I)
_NOTE = re.compile(r"\W*(?:notes?|specifier|designer)\b", re.I)
_TO_SPECIFIER = re.compile(
    r"\W*(?:spec(?:ifier|\.?[ -]?writer)'?s?'? notes?|notes? to (?:the )?(?:spec|design|edit))",
    re.I,
)
# Makers' guide specifications put a MasterFormat number before each paragraph's own letter.
_REFERENCE = re.compile(r"\d\d \d\d \d\d\.\d\d\.(?=[A-Z]\. )")
_BRACKETED_REFERENCE = re.compile(r"^\(\d\d \d\d \d\d[\w.]*\)\s*")
# A text file keeps the footers of the pages that it was made from.
_PAGE_FURNITURE = re.compile(
    rf"^[^a-z]*\b{SECTION_NUMBER} ?- ?\d{{1,3}}$|^THIS PAGE .*BLANK$|^Part \d+\W+\(\d\d \d\d"
    r"|^\W*END\W*$|\bPage \d+(?: of \d+)?$"
)
_DRAWING_WIDTH = 1200
_INDENT = 12
_LONGEST_TITLE = 110
_HEADINGS = ("decimal", "heading")


@dataclass(slots=True, eq=False)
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
        if self.style == "note":
            return False
        if self.style in _HEADINGS:
            is_sentence = not self.children and bool(re.search(r"[a-z].*\.$|: \S", text))
            return len(text) < _LONGEST_TITLE and not _BINDING.search(text) and not is_sentence
        return (
            bool(self.children)
            and len(text.split()) <= (12 if text.isupper() else 7)
            and not re.search(r"(?i)\b(?:shall|must|provide)\b|: \S", text)
        )

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(slots=True, eq=False)
class Section:
    file: str
    number: str = ""
    title: str = ""
    articles: list[Node] = field(default_factory=list)


def read_outline(document: Document) -> list[Section]:
    builder = _Builder(document.name)
    running = running_lines(document.pages)
    previous = None
    for page in document.pages:
        if page.number and previous and page.number != previous + 1:
            builder.close_section()
        previous = page.number
        builder.section.number = builder.section.number or _running_number(page)
        for piece in pieces_of(page, running):
            builder.add(piece)
    builder.close_section()
    return builder.sections


def _running_number(page: Page) -> str:
    """The section's number from the margin of a page that does not open the section."""
    if any(_part_number(fold(paragraph.text)) == 1 for paragraph in page.paragraphs):
        return ""
    margins = (p.text for p in page.paragraphs if in_margin(p.box, page) and len(p.text) < 40)
    return next((found[1] for found in map(_RUNNING_NUMBER.search, margins) if found), "")


def _part_number(text: str) -> int:
    """Which part a line opens, 0 for none. Its name counts for more than its number."""
    part = _PART.match(text)
    if not part:
        return 0
    if name := part["name"] or part["alone"]:
        return _PART_NAMES[name[:3].lower()]
    return _PART_NUMBERS.get(part["number"].lower()) or int(part["number"])


class _Builder:
    def __init__(self, file: str) -> None:
        self.sections: list[Section] = []
        self.section = Section(file)
        self._stack: list[Node] = []
        self._part = 0
        self._in_note = self._fenced = False
        self._wants_title = False
        self._note: Node | None = None

    def close_section(self) -> None:
        if self.section.articles:
            self.sections.append(self.section)
        self.section = Section(self.section.file)
        self._stack, self._part, self._in_note = [], 0, False

    def add(self, piece: Piece) -> None:
        text = fold(piece.text)
        if self._skips_note(piece, text) or not text or _PAGE_FURNITURE.search(text):
            return
        if self._starts_division(text) or self._takes_note(piece, text):
            return
        if reference := _REFERENCE.match(text):
            piece = _after(piece, reference[0])
            text = fold(piece.text)
        if (decimal := _DECIMAL.match(text)) and self._fits(decimal[1]):
            self._add_decimal(decimal[1], _after(piece, decimal[0]))
        elif (point := _POINT.match(text)) and self._stack:
            self._add_point(int(point[1]), _after(piece, point[0]))
        elif item := _ITEM.match(text):
            self._add_item(item, _after(piece, item[0]))
        elif self._continues(piece, text):
            last = self._stack[-1]
            last.pieces = [*(p for p in last.pieces if p.text), piece]
        else:
            self._add_text(piece, text)

    def _takes_note(self, piece: Piece, text: str) -> bool:
        """A note to the specifier, with its own numbered list, stands beside the outline."""
        if self._note and text.startswith(f"{len(self._note.pieces)}. "):
            self._note.pieces.append(piece)
            return True
        self._note = None
        if not _TO_SPECIFIER.match(text):
            return False
        note = Node(self._stack[-1].number if self._stack else "", "note", [piece], self._part)
        (self._stack[0].children if self._stack else self.section.articles).append(note)
        self._note = note if text.endswith(":") else None
        return True

    def _skips_note(self, piece: Piece, text: str) -> bool:
        if FENCE.search(text):
            for index, part in enumerate(FENCE.split(piece.text)):
                if index:
                    self._in_note, self._fenced = False, True
                if part.strip():
                    self.add(replace(piece, text=part.strip()))
            return True
        self._in_note = self._in_note or (self._fenced and bool(_NOTE.match(text)))
        self._fenced = False
        return self._in_note

    def _starts_division(self, text: str) -> bool:
        if end := re.match(rf"(?i)\W*end of section\W*({SECTION_NUMBER})?", text):
            self.section.number = self.section.number or end[1] or ""
            self.close_section()
        elif section := self._section_title(text):
            self.close_section()
            self.section.number, self.section.title = section[1] or section[2], section[3]
            self._wants_title = not section[3]
        elif number := _part_number(text):
            self._open_part(number)
        elif self._wants_title:
            self.section.title, self._wants_title = text, False
        else:
            return False
        return True

    def _section_title(self, text: str) -> re.Match[str] | None:
        """Inside a section, "Section 23 05 13" in running letters only refers to another."""
        refers = text.startswith("Section") and bool(self.section.articles) and self._part < 3
        if refers or len(text) > _LONGEST_TITLE or text.endswith("."):
            return None
        return _SECTION.fullmatch(text)

    def _open_part(self, number: int) -> None:
        if number < self._part:
            ended = self.section
            self.close_section()
            if not any(len(node.text) > 120 for a in ended.articles for node in a.walk()):
                # It was the section's table of contents.
                self.section.title, self.section.number = ended.title, ended.number
        if number == 1 and not self._part and self.section.number:
            # What stands between a section's title and its first part is a preface.
            self.section.articles.clear()
        self._part, self._stack, self._wants_title = number, [], False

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
        if run_in := _RUN_IN.match(piece.text):
            self._push(number, "decimal", replace(piece, text=run_in[1]))
            self._push(number, "text", replace(piece, text=piece.text[run_in.end() :]))
        else:
            self._push(number, "decimal", piece)

    def _add_item(self, item: re.Match[str], piece: Piece) -> None:
        mark, style = item[2] or "", self._item_style(item)
        styles = [node.style for node in self._stack]
        if style in styles:
            del self._stack[styles.index(style) :]
        elif styles[-1:] == ["text"] and not _leads_a_list(self._stack[-1].text):
            self._stack.pop()
        above = self._stack[-1].number if self._stack else ""
        self._push(".".join(filter(None, (above, mark))), style, piece)

    def _add_point(self, number: int, piece: Piece) -> None:
        """Point 1 opens a level. A later one follows the nearest with the number before."""
        follows = [
            depth
            for depth, node in reversed(list(enumerate(self._stack)))
            if node.style == "point" and node.number.endswith(f".{number - 1}")
        ]
        if follows:
            depth = min(follows, key=lambda own: round(_offset(self._stack[own], piece) / _INDENT))
            del self._stack[depth:]
        above = self._stack[-1].number if self._stack else ""
        self._push(f"{above}.{number}", "point", piece)

    def _item_style(self, item: re.Match[str]) -> str:
        """The look of an item's mark, such as "(a)". An "i" is a letter only after an "h"."""
        mark = item[2] or ""
        kind = "1" if mark.isdigit() else "A" if mark.isupper() else "a" if mark else "bullet"
        style = f"{item[1] or ''}{kind}{item[4] or ''}"
        if not re.fullmatch(r"[ivx]+", mark):
            return style
        letters = [node.number[-1:] for node in self._stack if node.style == style]
        follows = len(mark) == 1 and letters[-1:] == [chr(ord(mark) - 1)]
        return style if follows else style.replace("a", "i")

    def _continues(self, piece: Piece, text: str) -> bool:
        """Whether this is the rest of the last paragraph, cut off by a page or a stray break."""
        if not self._stack:
            return False
        last = self._stack[-1]
        said, end = last.text, last.pieces[-1]
        if not said:
            return True
        if said.endswith((".", ":", ";", "]")) or end.paragraph.style == "row":
            return False
        hanging = re.search(r"(?:,| (?:and|or|of|the|to|with|an?|than|be|for))$", said)
        return text[0].islower() or bool(hanging) or (end.page is not piece.page and len(said) > 60)

    def _add_text(self, piece: Piece, text: str) -> None:
        on_drawing = piece.page.width >= _DRAWING_WIDTH
        titled = len(text) < 80 and not re.search(r"(?i)\b(?:shall|must)\b|: \S|\d ?%|\.$", text)
        opening = not self.section.articles and not self._part
        stands_out = piece.paragraph.bold or (text.isupper() and piece.paragraph.style != "row")
        if (
            titled
            and opening
            and not self.section.title
            and (text.isupper() or not self.section.number)
        ):
            self.section.title = text
        elif titled and stands_out and not on_drawing and self._takes_heading(piece):
            self._stack = []
            self._push("", "heading", piece)
        elif not (titled and opening) and (not on_drawing or text.endswith((".", ":"))):
            # Running text belongs to the nearest heading, not to the list that precedes it.
            while self._stack and not _takes_text(self._stack[-1]):
                self._stack.pop()
            self._push(self._stack[-1].number if self._stack else "", "text", piece)

    def _takes_heading(self, piece: Piece) -> bool:
        numbered = any(node.style == "decimal" for node in self._stack)
        return not numbered or piece.paragraph.style.lower().startswith("heading")

    def _push(self, number: str, style: str, piece: Piece) -> None:
        node = Node(number, style, [piece], self._part)
        (self._stack[-1].children if self._stack else self.section.articles).append(node)
        self._stack.append(node)


def _offset(node: Node, piece: Piece) -> float:
    """How far apart the two start, in points; 0 in a format without pages."""
    one, other = node.pieces[0].paragraph.box, piece.paragraph.box
    return abs(one.x0 - other.x0) if one and other else 0


def _leads_a_list(text: str) -> bool:
    return text.endswith(":") or (len(text.split()) <= 5 and text[-1:].isalpha())


def _takes_text(node: Node) -> bool:
    text = node.text
    is_label = node.style != "text" and len(text.split()) <= 5 and not text.endswith(".")
    return node.style in _HEADINGS or text.endswith(":") or is_label


def _after(piece: Piece, marker: str) -> Piece:
    rest = piece.text.strip()[len(marker.strip()) :].strip()
    return replace(piece, text=_BRACKETED_REFERENCE.sub("", rest))
