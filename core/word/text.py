"""The text that a paragraph shows, and which element shows each character of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.documents.characters import from_symbol_font
from core.word.ooxml import MATH, MC, Element, W, name_of

BARRIER = "\ufffc"
"""Stands for what is not text, such as a picture. No search matches across it."""
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OBJECTS = ("drawing", "pict", "object", "sym")
_SKIPPED = ("pPr", "del", "moveFrom", "sdtPr", "sdtEndPr")


@dataclass(frozen=True, slots=True)
class Piece:
    element: Element
    """A child of a run."""
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def runs_of(parent: Element) -> Iterator[Element]:
    """Through links, content controls and tracked insertions, but not into text boxes.

    An equation counts as one run.
    """
    for child in parent:
        if child.tag in (W + "r", MATH + "oMath"):
            yield child
        elif name_of(child) not in _SKIPPED:
            yield from runs_of(child)


def shown_by(element: Element) -> str:
    """What a run's child adds to the paragraph's text."""
    name = name_of(element)
    if element.tag == W + "t":
        return element.text or ""
    if name == "sym" and re.fullmatch("(?i)(00|f0)?[2-9a-f][0-9a-f]", element.get(W + "char", "")):
        return from_symbol_font(chr(int(element.get(W + "char"), 16)), element.get(W + "font", ""))
    if name == "drawing" and element.find("{*}anchor") is not None:
        return ""  # It floats, so the reader sees the words on both sides together.
    breaks = element.get(W + "type") in ("page", "column")
    if breaks or name in _OBJECTS or str(element.tag).startswith(MATH):
        return BARRIER
    return _CHARACTERS.get(name, "")


def pieces_of(paragraph: Element) -> list[Piece]:
    pieces, start = [], 0
    for run in runs_of(paragraph):
        for child in run:
            if text := shown_by(child):
                pieces.append(Piece(child, start, text))
                start += len(text)
    return pieces


def text_of(paragraph: Element) -> str:
    return "".join(piece.text for piece in pieces_of(paragraph)).replace(BARRIER, "")


def field_edge(run: Element, forward: bool) -> Element | None:
    """What ends, or begins, the field whose result this run shows. None if it is in no field."""
    if (parent := run.getparent()).tag == W + "fldSimple":
        return parent
    depth = 0
    steps = {"begin": 1, "end": -1} if forward else {"begin": -1, "end": 1}
    for other in run.itersiblings(W + "r", preceding=not forward):
        for mark in other.iterchildren(W + "fldChar", reversed=not forward):
            if (depth := depth + steps.get(mark.get(W + "fldCharType"), 0)) < 0:
                return other
    return None


def is_fallback(element: Element) -> bool:
    """Word stores a text box twice, the second time for older programs."""
    return next(element.iterancestors(MC + "Fallback"), None) is not None


def blocks_of(parent: Element) -> Iterator[Element]:
    """Paragraphs and tables, through content controls."""
    for child in parent:
        if child.tag in (W + "p", W + "tbl"):
            yield child
        elif name_of(child) in ("sdt", "sdtContent", "customXml"):
            yield from blocks_of(child)
