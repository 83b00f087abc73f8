"""The text that a paragraph shows, and which element shows each character of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.word.ooxml import MC, Element, W, name_of

BARRIER = "\ufffc"
"""Stands for what is not text, such as a picture. No search matches across it."""
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OBJECTS = ("drawing", "pict", "object", "sym", "fldChar")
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
    """Through links, content controls and tracked insertions, but not into text boxes."""
    for child in parent:
        if child.tag == W + "r":
            yield child
        elif name_of(child) not in _SKIPPED:
            yield from runs_of(child)


def shown_by(element: Element) -> str:
    """What a run's child adds to the paragraph's text."""
    name = name_of(element)
    if name == "t":
        return element.text or ""
    if name in _OBJECTS or element.get(W + "type") in ("page", "column"):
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
