"""Tables that are only a frame: each cell says for itself what it holds."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.documents.layout.lines import word_rows
from core.documents.model import Cell, Table
from core.review.catalogue import Language
from core.review.grids import Row, filled, is_banner, label_of, rows_of, text_of
from core.review.labels import Vocabulary
from core.review.mentions import mentions
from core.review.submittals.statements import BOXES, flagged

_LABELLED = re.compile(r"[A-Za-z][^:]{1,45}: \S")
# "Supply air 24,000 cfm"
_MEASURED = re.compile(r"[A-Z][A-Za-z ,./()-]{4,40} =? ?\d[\d.,/ ]* ?[A-Za-z°%\"][\w./ ]{0,9}")
_LONGEST_HEADING = 70
_FEWEST_LINES = 3


def is_frame(table: Table, vocabulary: Vocabulary) -> bool:
    rows, language = rows_of(table), vocabulary.language
    cells = filled(cell for row in rows for cell in row)
    if not cells or len(rows[0]) == 1:
        return True
    if len(filled(rows[0])) > 1 and all(_heads_list(cell, language) for cell in filled(rows[0])):
        return True  # Lists that stand side by side have no rows in common.
    texts = list(map(text_of, cells))
    may_be_lists = not table.ruled and not any(_qualifies(cell, language) for cell in cells)
    if may_be_lists and (
        _are_phrases(cells) if len(rows[0]) > 2 else _are_two_lists(rows, vocabulary)
    ):
        return True
    labelled = sum(bool(_LABELLED.match(text) or _MEASURED.fullmatch(text)) for text in texts)
    numbered = sum(bool(re.match(r"\d\. [A-Z]", text)) for text in texts) > 1
    in_forms = sum(len(cell.words) for cell in cells if holds_form(cell))
    return (
        labelled > len(cells) / 2
        or (numbered and not table.ruled and "Notes" in texts)
        or in_forms > 0.6 * sum(len(cell.words) for cell in cells)
    )


def parted_from_fields(rows: list[Row]) -> tuple[list[Cell], list[Row], list[Cell]]:
    """The rows of "Label: value" cells above a table's own rows, those rows, and the rest."""
    above: list[Cell] = []
    below: list[Cell] = []
    kept: list[Row] = []
    for row in rows:
        cells = filled(row)
        labels = {text_of(cell).partition(":")[0] for cell in cells}
        is_fields = len(labels) == len(cells) > 1 and cells[0] is row[0]
        if is_fields and all(c.row_span == 1 and _LABELLED.match(text_of(c)) for c in cells):
            (below if kept else above).extend(cells)
        else:
            kept.append(row)
    return (above, kept, below) if kept else ([], rows, [])


def _qualifies(cell: Cell, language: Language) -> bool:
    """Whether it may say that another cell is optional, left out, or only what was asked."""
    text = text_of(cell)
    if text[0] in BOXES:
        return False
    patterns = (language.offered_words, language.excluded_words, language.asked_side)
    return any(pattern.search(text) for pattern in patterns) and not _heads_list(cell, language)


def _are_two_lists(rows: list[Row], vocabulary: Vocabulary) -> bool:
    """Whether the first column states things itself, where labels would only name them."""
    pairs = [(text_of(row[0]), text_of(row[1])) for row in rows if len(filled(row)) == 2]
    if len(pairs) < 2 or any(left.endswith(":") or left[0] in BOXES for left, _ in pairs):
        return False
    if any(re.fullmatch(r"☐ ?[A-Za-z][^☐☑☒]+ [^☐☑☒]+", right) for _, right in pairs):
        return True  # An empty box is never a label's one value.
    worded = sum(right[0].isalpha() and " " in right for _, right in pairs)
    stating = sum(bool(mentions(left, (), vocabulary)) and " " in left for left, _ in pairs)
    answers = any(flagged(right, vocabulary.language) for _, right in pairs)
    return not answers and worded > 0.7 * len(pairs) and stating >= max(2, 0.4 * len(pairs))


def _are_phrases(cells: list[Cell]) -> bool:
    """Whether the columns hold running text or a list's items, under bold headings or none."""
    texts = [text_of(cell) for cell in cells if not (cell.bold and cell.row == cells[0].row)]
    phrases = sum(
        len(re.findall("[A-Za-z]{2,}", text)) > 1 and text.count(" ") > 1 for text in texts
    )
    return len(texts) > 2 and phrases > 0.85 * len(texts)


def _heads_list(cell: Cell, language: Language) -> bool:
    return bool(language.list_heading.fullmatch(label_of(cell)))


def holds_form(cell: Cell) -> bool:
    """Whether most lines of the cell are a label and, at some distance, a value."""
    if cell.text.count("\n") < _FEWEST_LINES - 1 or not cell.words:
        return False
    lines = word_rows(cell.words)
    parted = [
        line
        for line in lines
        if line[0].text[0].isalpha()
        if any(right.box.x0 - left.box.x1 > 1.2 * left.size for left, right in pairwise(line))
    ]
    return len(parted) >= max(_FEWEST_LINES, len(lines) / 2)


def headed_cells(table: Table, language: Language) -> Iterator[tuple[str, Cell]]:
    """Section by section and column by column, each cell with the heading over it, if any."""
    for section, rows in _sections(rows_of(table)):
        cells = sorted(filled(c for row in rows for c in row), key=lambda c: (c.column, c.row))
        heading, column = section, -1
        for cell in cells:
            if cell.column != column:
                heading, column = section, cell.column
            if (cell.bold and _may_head(cell)) or _heads_list(cell, language):
                yield "", cell
                heading = label_of(cell)
            else:
                yield heading, cell


def _may_head(cell: Cell) -> bool:
    text = text_of(cell)
    valued = _LABELLED.match(text) or _MEASURED.fullmatch(text)
    return len(text) < _LONGEST_HEADING and text[0].isalpha() and not valued and text[-1] != "."


def _sections(rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
    section, start = "", 0
    for index, row in enumerate(rows):
        if is_banner(row) and _may_head(title := filled(row)[0]):
            yield section, rows[start:index]
            yield "", [row]
            section, start = label_of(title), index + 1
    yield section, rows[start:]
