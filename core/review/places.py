"""Where a piece of text stands, kept so that it can be cited."""

import re
from dataclasses import dataclass

from core.documents.model import DOUBTFUL, Box, Cell, Page, Paragraph, Word
from core.review.model import Evidence

_SENTENCE_END = re.compile(r"[.!?][\"”)\]]*\s+(?=[\[\"“(]*[A-Z])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:no|nos|min|max|dia|approx|inc|co|corp|mfr|mfg|std|fig|sq|cu|ext|temp|elec|vs|sec|"
    r"div|nom|wt|eff|oper|qty|conn|ent|lvg|deg|gal|ga|nat|cat|[a-z])|\bi\.e|\be\.g|^\W*\w{1,2})\.$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    page: int | None
    quote: str
    box: Box | None = None
    cell: str | None = None
    doubtful: bool = False
    """OCR was unsure of a number in it."""

    def evidence(self, label: str, value: str) -> Evidence:
        box = [round(edge, 1) for edge in self.box] if self.box else None
        return Evidence(label, value, self.quote, self.file, self.page, box, self.cell)


def one_line(text: str) -> str:
    return " ".join(text.split())


def _place(
    file: str, page: Page, quote: str, words: list[Word], box: Box | None, cell: str | None = None
) -> Place:
    doubtful = page.ocr and any(
        word.confidence < DOUBTFUL and (len(words) == 1 or re.search(r"\d", word.text))
        for word in words
    )
    box = Box.around(word.box for word in words) if words else box
    return Place(file, page.number, quote, box, cell, doubtful)


def cell_place(file: str, page: Page, cell: Cell) -> Place:
    return _place(file, page, one_line(cell.text), cell.words, cell.box, cell.ref)


def paragraph_place(file: str, page: Page, paragraph: Paragraph, part: str = "") -> Place:
    """The place of a paragraph, or of a part of its text."""
    words = [word for line in paragraph.lines for word in line.words]
    if part and part != paragraph.text and (start := paragraph.text.find(part)) >= 0:
        # Counting letters survives the hyphens and spaces that joining the lines changed.
        first = sum(map(str.isalnum, paragraph.text[:start]))
        last, seen, inside = first + sum(map(str.isalnum, part)), 0, []
        for word in words:
            length = sum(map(str.isalnum, word.text))
            if seen + length > first and seen < last:
                inside.append(word)
            seen += length
        words = inside or words
    return _place(file, page, one_line(part or paragraph.text), words, paragraph.box)


def sentences(text: str) -> list[str]:
    """The sentences of a paragraph, each a verbatim part of it."""
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        if not _ABBREVIATION.search(text[start : end.start() + 1]) or re.search(
            r"(?:°|degrees |deg |\d ?)[FCAVW]\.$", text[start : end.start() + 1]
        ):
            found.append(text[start : end.end()].strip())
            start = end.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]
