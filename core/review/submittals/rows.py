"""What a submittal's rows are besides data: captions, section heads and labels."""

import re
from collections.abc import Sequence

from core.documents.model import Cell
from core.review.grids import Row, filled, label_of, text_of
from core.review.labels import Path
from core.review.lexicon import fold
from core.review.submittals.anatomy import ITEM_CODE


def labels_first(rows: list[Row]) -> list[Row]:
    """A table of two columns whose values stand before their labels, turned round."""
    pairs = [(text_of(row[0]), text_of(row[1])) for row in rows if len(filled(row)) == 2]
    turned = [
        value
        for value, label in pairs
        if re.fullmatch(r"\d[\d.,/]* ?[A-Za-z°%][\w./ ]{0,8}", value)
        if re.fullmatch(r"[A-Za-z][A-Za-z ./()-]{3,40}", label)
    ]
    varied = len({value.lstrip("0123456789.,/ ") for value in turned}) > 1
    is_turned = len(rows[0]) == 2 and varied and len(turned) > 0.7 * len(pairs)
    return [row[::-1] for row in rows] if is_turned else rows


def with_section_rows(rows: list[Row]) -> list[Row]:
    """Among pairs of label and value, a bold label without a value heads a section."""
    if len(rows[0]) != 2 or len(filled(row[1] for row in rows)) < len(rows) / 2:
        return rows
    return [
        [row[0]] * 2 if row[0] and row[0].bold and filled(row) == [row[0]] else row for row in rows
    ]


def listed_lines(cell: Cell) -> list[str]:
    """A long cell's lines where each is an item, as in a bill of material; or else its text."""
    if len(cell.text) > 120 and not cell.text.isupper():
        lines = [fold(line) for line in cell.text.splitlines() if line.strip()]
        if len(lines) > 4 and all(line[0].isupper() or line[0].isdigit() for line in lines):
            return lines
    return [text_of(cell)]


def is_caption(row: Row) -> bool:
    """Whether a row above the header is a title in pieces: "Table 2 | Copper, 115 °C rise"."""
    cells = filled(row)
    plain = cells[0] is row[0] and all(cell.row_span == 1 for cell in cells)
    return (
        plain
        and len(cells) <= len(row) / 2
        and any(len(cell.text) > 25 and re.search(r"\d.*,|,.*\d", cell.text) for cell in cells)
    )


def stub_labels(body: Sequence[Row], stub: int) -> list[Path]:
    """Each row's labels. A group's name that is printed once holds for the rows under it."""
    labels: list[Path] = []
    group = ""
    for row in body:
        parts = [label_of(cell) for cell in filled(row[:stub])]
        if parts and text_of(row[0]):
            group = parts[0]
        elif group and parts:
            parts.insert(0, group)
        labels.append(
            tuple(
                p
                for p in parts
                if len(parts) == 1 or p is not parts[0] or not ITEM_CODE.fullmatch(p)
            )
        )
    return labels
