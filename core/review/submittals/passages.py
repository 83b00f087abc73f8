"""A page's paragraphs and tables as statements, each under its heading."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.documents.layout.page import blocks_of, paragraphs_of
from core.documents.layout.seams import seam_of
from core.documents.model import Cell, Mark, Page, Paragraph, Table
from core.review.catalogue import Language
from core.review.labels import Path, Vocabulary
from core.review.lexicon import fold
from core.review.places import Place, cell_place, one_line, paragraph_place, sentences
from core.review.submittals.frames import headed_cells, holds_form, is_frame
from core.review.submittals.headings import Headings
from core.review.submittals.joins import with_sentences_joined, with_values_joined
from core.review.submittals.ordering import SUFFIX_CODE
from core.review.submittals.sizes import limited
from core.review.submittals.statements import (
    Statement,
    by_supply,
    flagged,
    supply_of,
    ticked_alternatives,
)
from core.review.submittals.tables import TableReader

_BULLET = re.compile(r"^(?:[•▪■●○◦·*>–-]|n(?= [A-Z])|\d{1,2}[.)](?= ))\s*")
_LABELLED = re.compile(
    r"([A-Za-z#][^:;]{0,48}?) ?(?:(?<!\d):(?!\d\d)|:(?!\d)|(?: ?\.){3,}| = )\s*(.*)"
)
# Where a second pair starts on one line: "Motor: ODP Seals: EPDM".
_NEXT_LABEL = re.compile(r" (?=[A-Z][a-z]+(?: [A-Za-z][a-z]*\.?| #){0,2}: |Qty\b)")
_SUFFIX_OPTION = re.compile(r"([-/][A-Z0-9]{1,5}),? (?:= |- )?([A-Za-z].*)")
_LONGEST_HEADING = 80
_LONGEST_VALUE = 6


def body_size(page: Page) -> float:
    sizes = sorted(line.size for line in page.lines)
    return sizes[len(sizes) // 2] if sizes else 0


class PassageReader:
    """Reads one page."""

    def __init__(self, file: str, page: Page, tables: TableReader, vocabulary: Vocabulary) -> None:
        self._file, self._page, self._tables = file, page, tables
        self._vocabulary, self._language = vocabulary, vocabulary.language
        self._body_size = body_size(page)
        # Beside empty squares a filled one is a tick, not a bullet.
        self._has_filled_boxes = {"■", "□"} <= {p.text[:1] for p in page.paragraphs}
        self._blocks = with_values_joined(with_sentences_joined(page.blocks()))
        self._headings = [
            b for b in self._blocks if isinstance(b, Paragraph) and self._is_heading(b)
        ]

    def _is_heading(self, paragraph: Paragraph) -> bool:
        text = paragraph.text.strip()
        leeway = 1.6 if paragraph.bold and text.isupper() else 1
        too_long = len(text) > _LONGEST_HEADING * leeway or len(text.split()) > 10 * leeway
        if too_long or text.endswith("."):
            return False
        if self._language.stock_heading.fullmatch(text):
            return True
        if paragraph.bold:
            return not re.search(r": \S", text)
        shouted = text.isupper() and len(text) > 4 and not re.search(r"\d|:.", text)
        titled = text.istitle() and len(text.split()) < 5 and not re.search(r"[\d:]", text)
        step = 1.1 if titled and not self._page.ocr else 1.2
        large = bool(self._body_size) and paragraph.size > step * self._body_size
        return not _BULLET.match(text) and (
            large or (shouted and (self._page.ocr or not self._page.lines))
        )

    def statements(self) -> Iterator[Statement]:
        heading, lead, title = "", "", list[Statement]()
        headings = set(map(id, self._headings))
        placed = Headings(self._headings, self._blocks)
        previous: Paragraph | Table | None = None
        for block in self._blocks:
            heading = placed.over(block.box, isinstance(block, Table)) if block.box else heading
            if isinstance(block, Table):
                # Below a list of accessories, a table of models is not one of them.
                is_remote = isinstance(previous, Paragraph) and id(previous) not in headings
                over = "" if is_remote and _has_models(block, self._language) else heading
                yield from self._table(block, lead or over or _caption(previous, block))
                lead = ""
            elif id(block) in headings:
                yield from (title := list(self._prose(block, ())))
                heading, lead = _BULLET.sub("", fold(block.text)).rstrip(":"), ""
            else:
                said = list(self._prose(block, tuple(filter(None, (heading, lead)))))
                yield from said
                if id(previous) in headings and any(s.supply == "offered" for s in said):
                    # "Air gap fittings", over "sold separately", is no list of what is supplied.
                    for statement in (s for s in title if not re.search(r"\d", s.text)):
                        statement.supply = "offered"
                text = _BULLET.sub("", fold(block.text))
                if text.endswith(":") and len(text) < 50:
                    lead = text.rstrip(":")
                elif not _BULLET.match(block.text):
                    lead = ""
            previous = block

    def note(self, mark: Mark) -> Iterator[Statement]:
        """What somebody typed on the page. Lines without labels of their own are one sentence."""
        lines = mark.text.splitlines()
        for line in lines if sum(":" in line for line in lines) > 1 else [mark.text]:
            place = Place(self._file, self._page.number, one_line(line), mark.box)
            yield from self._sentence(line, (), place)

    def _table(self, table: Table, heading: str) -> Iterator[Statement]:
        path = (heading,) if heading else ()
        if is_frame(table, self._vocabulary):
            for own, cell in headed_cells(table, self._language):
                yield from self._cell(cell, (own,) if own else path)
            return
        for contents in self._tables.read(table, heading):
            # What a table's title says holds for the models in that table.
            models = tuple(dict.fromkeys(m for s in contents.statements for m in s.models))
            for statement in (s for cell in contents.captions for s in self._cell(cell, path)):
                if models and re.search(r"\d", statement.text):
                    statement.models, statement.listing = models, contents.statements[0].listing
                yield statement
            yield from contents.statements
            for cell in contents.banners:
                yield from self._cell(cell, path)

    def _cell(self, cell: Cell, path: Path) -> Iterator[Statement]:
        if not cell.words or "\n" not in cell.text:
            place = cell_place(self._file, self._page, cell)
            for line in cell.text.splitlines():
                yield from self._sentence(line, path, replace(place, quote=one_line(line)))
            return
        blocks = blocks_of(cell.words) if holds_form(cell) else [*paragraphs_of(cell.words)]
        for block in with_values_joined(blocks):
            if isinstance(block, Table):
                yield from self._table(block, path[-1] if path else "")
            elif block.bold and len(blocks) > 2 and self._is_heading(block):
                yield from self._prose(block, ())
                path = (fold(block.text).rstrip(":"),)
            else:
                yield from self._prose(block, path)

    def _prose(self, paragraph: Paragraph, path: Path) -> Iterator[Statement]:
        if pair := self._by_weight(paragraph):
            place = paragraph_place(self._file, self._page, paragraph, paragraph.text)
            yield self._pair(path, *pair, place)
            return
        for index, sentence in enumerate(_sentences(paragraph.text)):
            place = paragraph_place(self._file, self._page, paragraph, sentence)
            found = list(self._sentence(sentence, path, place))
            yield from found
            if index == 0 and len(found) == 1 and len(found[0].path) > len(path):
                path = found[0].path  # "Lens: Acrylic. UV stabilized." goes on about the lens.

    def _by_weight(self, paragraph: Paragraph) -> tuple[str, str] | None:
        """A label and a value that only the weight of their type tells apart."""
        place = seam_of(paragraph.lines[0]) if len(paragraph.lines) == 1 else 0
        if not place or ":" in paragraph.text:
            return None
        words = [fold(word.text) for word in paragraph.lines[0].words]
        label, value = " ".join(words[:place]), " ".join(words[place:])
        plain = value[:1].isdigit() or flagged(value, self._language)
        return (label, value) if plain and not value.endswith(".") else None

    def _sentence(self, sentence: str, path: Path, place: Place) -> Iterator[Statement]:
        text = fold(sentence)
        if self._has_filled_boxes and text.startswith("■"):
            text = f"☒{text[1:]}"
        text = _BULLET.sub("", text)
        if suffixes := _suffix_options(text, path, place):
            yield from suffixes
            return
        if ticked := ticked_alternatives(path, text, place):
            yield from ticked
            return
        pieces = re.split(r" [|•] ", text)
        pieces = [part for piece in pieces for part in _pairs(piece)]
        for piece in pieces:
            labelled = _LABELLED.fullmatch(piece)
            if labelled and labelled[2] and len(labelled[1].split()) <= 7:
                for value in by_supply(labelled[2], self._language):
                    yield self._pair(path, labelled[1], value, place)
            elif piece.strip(" _:"):
                for part in by_supply(piece, self._language):
                    supply = supply_of(part, " ".join(path), self._language)
                    statement = Statement(path, part, place, True, supply)
                    code, dash, _ = part.partition(" - ")
                    if supply == "offered" and dash and (suffix := SUFFIX_CODE.fullmatch(code)):
                        statement.code, statement.row = f"-{suffix[1]}", [statement]
                    yield from limited(statement)

    def _pair(self, path: Path, label: str, value: str, place: Place) -> Statement:
        if supply := flagged(value.rstrip("."), self._language):
            return Statement(path, label, place, True, supply, flag=value.rstrip("."))
        # Under "Options", a label with its value filled in is a choice that has been made.
        decides = self._language.offered_label, self._language.excluded_heading
        heading = label if any(pattern.search(label) for pattern in decides) else ""
        heading = heading or " ".join(
            p
            for p in path
            if not self._language.offered_heading.search(p) or "optional" in p.lower()
        )
        supply = supply_of(f"{label}: {value}", heading, self._language)
        short = len(value.split()) <= _LONGEST_VALUE or len(re.findall("[A-Za-z]{3,}", value)) < 3
        return Statement(
            (*path, label), value.rstrip(".") if short else value, place, not short, supply
        )


def _has_models(table: Table, language: Language) -> bool:
    return any(language.model_heading.search(cell.text) for cell in table.cells[:1])


def _sentences(text: str) -> list[str]:
    """The sentences, of which an abbreviated label such as "Max. Accept. Volume:" is none."""
    label = re.match(r"(?:[A-Z][\w/]{0,7}\.? ){1,4}[^:.]{1,25}\.?:", text)
    rest = sentences(text[label.end() :]) if label else []
    if not label or not rest:
        return sentences(text)
    return [text[: text.index(rest[0], label.end()) + len(rest[0])], *rest[1:]]


def _suffix_options(text: str, path: Path, place: Place) -> list[Statement]:
    """ "Options: -XH extended handle; -MS memory stop", as entries of an ordering guide."""
    entries = [_SUFFIX_OPTION.fullmatch(piece.strip(" .")) for piece in re.split(r"[;:]", text)]
    statements = [
        Statement(path[-1:], entry[2], place, True, "offered", code=entry[1])
        for entry in entries
        if entry
    ]
    for statement in statements:
        statement.row = [statement]
    return statements if len(statements) > 1 else []


def _pairs(line: str) -> list[str]:
    """The `label: value` pairs that share a line."""
    pairs: list[str] = []
    for piece in _NEXT_LABEL.split(line) if ": " in line else [line]:
        # A capitalised word before the colon may still be part of the label.
        complete = bool(pairs) and (re.search(r": \S|\d$", pairs[-1]) or len(pairs[-1].split()) > 7)
        if pairs and not complete:
            pairs[-1] += f" {piece}"
        else:
            pairs.append(piece)
    return pairs


def _caption(before: Paragraph | Table | None, table: Table) -> str:
    if not isinstance(before, Paragraph) or not before.box or not table.box:
        return ""
    if re.search("[☐☑☒]", before.text):  # Its unticked choices do not hold for the table.
        return ""
    if len(before.text) < (_LONGEST_HEADING if before.text.startswith("Table") else 50):
        across, down = before.box.gap(table.box)
        return fold(before.text) if across < 0 and down < 25 else ""
    return ""
