"""A submittal's pages as statements, each knowing which units and models its page is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from core.documents.layout.page import paragraphs_of
from core.documents.model import Cell, Document, Page, Paragraph
from core.review.labels import Path, Vocabulary
from core.review.lexicon import fold
from core.review.places import Place, cell_place, one_line, paragraph_place, sentences
from core.review.submittals.marks import apply_marks, note_tags
from core.review.submittals.statements import Statement, supply_of
from core.review.submittals.tables import TableReader
from core.review.tags import expand_tags, looks_like_model, tag_key, tags_in

_BULLET = re.compile(r"^(?:[•▪■●○◦·*>–-]|n(?= [A-Z])|\d{1,2}[.)](?= ))\s*")
_LABELLED = re.compile(r"([A-Za-z#][^:.;]{0,44}?(?:\.)?)(?::(?!\d)|\.{3,}| = )\s*(.*)")
_NAMES_MODEL = re.compile(
    r"(?i)\b(?:model|catalog)(?: no\.?| number| #)?\W{1,3}(?=\S*\d)([A-Z0-9][\w/.()-]{2,})"
)
_COPIED_SPEC = re.compile(r"(?i)^part [123]\b\W*(?:general|products|execution)|^end of section")
_HEADLINE_SHARE = 0.22


@dataclass(slots=True)
class Sheet:
    """One page of a submittal."""

    page: Page
    statements: list[Statement]
    headline: str
    """Its top and its large type, which say what the page is about."""
    tags: list[str] = field(default_factory=list)
    models: list[Statement] = field(default_factory=list)
    """Where it declares the model, with just the model as the text."""


def read_sheets(
    documents: Sequence[Document], vocabulary: Vocabulary, scheduled: frozenset[str]
) -> list[list[Sheet]]:
    reader = _SheetReader(vocabulary, scheduled)
    return [
        [sheet for page in document.pages for sheet in reader.read(document.name, page)]
        for document in documents
    ]


class _SheetReader:
    def __init__(self, vocabulary: Vocabulary, scheduled: frozenset[str]) -> None:
        self._vocabulary, self._language = vocabulary, vocabulary.language
        self._scheduled = scheduled
        self._tables = TableReader(vocabulary, scheduled)

    def read(self, file: str, page: Page) -> list[Sheet]:
        """Usually one sheet; several where a page holds one unit after another."""
        statements = list(self._statements(file, page))
        used = apply_marks(page, statements, self._scheduled)
        stamps = [
            mark
            for mark in page.marks
            if mark.kind == "note" and mark.text.strip() and id(mark) not in used
        ]
        statements += [
            Statement((), fold(m.text), Place(file, page.number, one_line(m.text), m.box), True)
            for m in stamps
        ]
        if self._is_copied_spec(page):
            for statement in statements:
                statement.supply = "claimed"
        headline = _headline(page)
        reference = self._language.reference_heading
        whole_page = any(
            reference.search(line) and len(line) < 45 for line in headline.splitlines()
        )
        for statement in statements:
            if any(map(reference.search, statement.path)) or (
                whole_page
                and not statement.models
                and not re.search(r"[a-z]{3}.* .* ", statement.text)
            ):
                statement.supply = "incidental"
        declared = [
            (index, tags)
            for index, s in enumerate(statements)
            if (tags := self._declared_tags(s, headline))
        ]
        if not declared:
            lines = (line.text for line in page.lines if line.text in headline or line.bold)
            declared = [
                (0, tags)
                for text in lines
                if (tags := note_tags(text, self._scheduled))
                and len(text) < 30
                and self._stands_alone(text, page)
            ]
        starts = [
            (index, tags)
            for (index, tags), before in zip(declared, [(0, []), *declared], strict=False)
            if tags != before[1]
        ]
        if len(starts) < 2 or any(
            b[0] - a[0] < 4 for a, b in zip(starts, starts[1:], strict=False)
        ):
            starts = [(0, list(dict.fromkeys(tag for _, tags in declared for tag in tags)))]
        cuts = [0, *(index for index, _ in starts[1:]), len(statements)]
        return [
            Sheet(page, part, headline, tags, [m for s in part if (m := self._declared_model(s))])
            for (_, tags), start, end in zip(starts, cuts, cuts[1:], strict=False)
            for part in [statements[start:end]]
        ]

    def _stands_alone(self, text: str, page: Page) -> bool:
        """A lone letter is a tag only on a page that speaks of a type, and no cell is a stamp."""
        in_list = any(
            cell.text == text and table.rows > 3 for table in page.tables for cell in table.cells
        )
        typed = len(text) > 2 or any(
            re.fullmatch(r"(?i)(?:fixture )?type:?", line.text) for line in page.lines
        )
        return typed and not in_list

    def _is_copied_spec(self, page: Page) -> bool:
        texts = [paragraph.text for paragraph in page.paragraphs]
        numbered = sum(bool(re.match(r"[A-Z]\. |\d\.\d+ ", text)) for text in texts)
        project = any(
            re.search(r"(?i)\bsection \d\d ?\d\d|\b\d\d ?\d\d ?\d\d ?- ?\d", text) for text in texts
        )
        return numbered > 3 and (project or any(map(_COPIED_SPEC.search, texts)))

    def _declared_tags(self, statement: Statement, headline: str) -> list[str]:
        if statement.tags or statement.models or statement.supply == "claimed":
            return []
        label, text = (statement.path[-1] if statement.path else ""), statement.text
        if self._language.tag_heading.search(label) and not re.search(
            r"(?i)code|^ref|label|^id", label
        ):
            return tags_in(text) or expand_tags(text) or note_tags(text, self._scheduled)
        named = self._language.weak_tag_heading.search(label) or self._language.tag_heading.search(
            label
        )
        if len(text) < 70 and (
            named
            or not statement.place.box
            or statement.place.quote in headline
            or not statement.path
        ):
            found = note_tags(text, self._scheduled)
            if named or tags_in(text) or len(text) > 1 and not statement.path:
                return [tag for tag in found if tag_key(tag) in self._scheduled]
        return []

    def _declared_model(self, statement: Statement) -> Statement | None:
        if statement.models or statement.supply != "included":
            return None
        label = statement.path[-1] if statement.path else ""
        if (
            self._language.model_heading.search(label)
            and len(label) < 24
            and not self._language.component_heading.search(label)
        ):
            if looks_like_model(statement.text.replace("_", "")) or re.fullmatch(
                r"[A-Z][A-Z-]{1,12}", statement.text
            ):
                return statement
        if len(statement.text) < 110 and (named := _NAMES_MODEL.search(statement.text)):
            return replace(statement, text=named[1].rstrip("."))
        return None

    def _statements(self, file: str, page: Page) -> Iterator[Statement]:
        heading, lead = "", ""
        blocks = page.blocks()
        for index, block in enumerate(blocks):
            if isinstance(block, Paragraph):
                text = _BULLET.sub("", fold(block.text))
                heading = _heading_over(block, page) if block.box else heading
                if _is_heading(block, page):
                    yield from self._prose(file, page, block, ())
                    heading, lead = text.rstrip(":"), ""
                    continue
                yield from self._prose(file, page, block, tuple(filter(None, (heading, lead))))
                is_list = bool(lead) and _BULLET.match(block.text)
                lead = (
                    text.rstrip(":")
                    if text.endswith(":") and len(text) < 50
                    else lead
                    if is_list
                    else ""
                )
                continue
            if block.box:
                heading = _heading_over(block, page)
                before = blocks[index - 1] if index else None
                if (
                    isinstance(before, Paragraph)
                    and len(before.text) < 50
                    and before.box
                    and not heading
                ):
                    across, down = before.box.gap(block.box)
                    heading = fold(before.text) if across < 0 and down < 25 else ""
            statements, prose = self._tables.read(file, page, block, lead or heading)
            yield from statements
            for cell in prose:
                yield from self._cell_prose(file, page, cell, (heading,) if heading else ())
            lead = ""

    def _cell_prose(self, file: str, page: Page, cell: Cell, path: Path) -> Iterator[Statement]:
        if cell.words and "\n" in cell.text:
            for paragraph in paragraphs_of(cell.words):
                yield from self._prose(file, page, paragraph, path)
        else:
            place = cell_place(file, page, cell)
            for line in cell.text.splitlines():
                yield from self._sentence(line, path, replace(place, quote=one_line(line)))

    def _prose(
        self, file: str, page: Page, paragraph: Paragraph, path: Path
    ) -> Iterator[Statement]:
        for index, sentence in enumerate(sentences(paragraph.text)):
            place = paragraph_place(file, page, paragraph, sentence)
            found = list(self._sentence(sentence, path, place))
            yield from found
            if index == 0 and len(found) == 1 and len(found[0].path) > len(path):
                path = found[0].path  # "Lens: Acrylic. UV stabilized." goes on about the lens.

    def _sentence(self, sentence: str, path: Path, place: Place) -> Iterator[Statement]:
        heading = " ".join(path)
        for piece in _BULLET.sub("", fold(sentence)).split(" | "):
            labelled = _LABELLED.fullmatch(piece)
            supply = supply_of(piece, heading, self._language)
            if labelled and labelled[2] and len(labelled[1].split()) <= 6:
                short = len(labelled[2].split()) <= 6
                yield Statement(
                    (*path, labelled[1]),
                    labelled[2].rstrip(".") if short else labelled[2],
                    place,
                    not short,
                    supply,
                )
            elif piece.strip(" _:"):
                yield Statement(path, piece, place, True, supply)


def _is_heading(paragraph: Paragraph, page: Page) -> bool:
    text = paragraph.text.strip()
    if (
        len(text) > 80
        or len(text.split()) > 9
        or text.endswith(".")
        or (_BULLET.match(text) and not paragraph.bold)
    ):
        return False
    return (
        paragraph.bold
        or (
            text.isupper()
            and not re.search(r"\d|:.", text)
            and len(text) > 4
            and page.number is None
        )
        or (bool(page.lines) and paragraph.size > 1.2 * _body_size(page))
    )


def _body_size(page: Page) -> float:
    sizes = sorted(line.size for line in page.lines[:: max(1, len(page.lines) // 15)])
    return sizes[len(sizes) // 2]


def _heading_over(block: Paragraph | object, page: Page) -> str:
    """The nearest heading above a block and in its column."""
    box = block.box  # type: ignore[attr-defined]
    above = [
        p
        for p in page.paragraphs
        if p.box and p.box.y1 <= box.y0 + 3 and p.box.gap(box)[0] < 0 and p is not block
        if _is_heading(p, page)
    ]
    nearest = max(above, key=lambda p: p.box.y1 if p.box else 0, default=None)
    if nearest is None or nearest.box is None:
        return ""
    # A table between the two has taken the heading for itself.
    taken = any(
        t.box
        and t is not block
        and t.box.gap(box)[0] < 0
        and nearest.box.y1 - 3 <= t.box.y0
        and t.box.y1 <= box.y0 + 3
        for t in page.tables
    )
    return "" if taken else fold(nearest.text).rstrip(":")


def _headline(page: Page) -> str:
    if not page.lines:
        return "\n".join(paragraph.text for paragraph in page.paragraphs[:4])
    size = _body_size(page)
    cells = [table.box for table in page.tables if table.box and table.rows > 4]
    return "\n".join(
        line.text
        for line in page.lines
        if line.box.y1 < _HEADLINE_SHARE * page.height or line.size > 1.35 * size
        if len(line.text) < 90 and not any(box.holds(*line.box.center) for box in cells)
    )
