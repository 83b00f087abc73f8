"""What the form of a table's cells shows, whatever their words mean."""

import re
from collections.abc import Sequence

from core.documents.model import Cell
from core.review.grids import Row, filled, is_numeric, text_of, without_empty_columns


def is_series(texts: Sequence[str]) -> bool:
    """Whether headings of one form count upwards: 170, 235, 330, or 040A3, 060B3, 080C4."""
    forms = {re.sub("[A-Z]+", "A", re.sub(r"\d+", "0", text)) for text in texts}
    numbers = [int(found[0]) for text in texts if (found := re.search(r"\d+", text))]
    coded = len(forms) == 1 and re.fullmatch("[0A-]+", min(forms))
    return bool(coded) and len(numbers) == len(texts) > 2 and numbers == sorted(set(numbers))


def are_bare(cells: Sequence[Cell]) -> bool:
    return len(cells) > 1 and all(re.fullmatch(r"[\d.,]+", text_of(cell)) for cell in cells)


def has_figures(rows: Sequence[Row]) -> bool:
    return sum(is_numeric(text_of(cell)) for row in rows for cell in filled(row)) > 2


def ends_pairs(row: Row) -> bool:
    return sum(text_of(cell).endswith(":") for cell in filled(row)) > 1


def colon_pairs(rows: Sequence[Row]) -> list[Row]:
    """Rows of "Label: | value | Label: | value" in two columns, whatever stands empty between."""
    lines = [cells for row in rows if (cells := filled(row))]
    labels = ([text_of(cell).endswith(":") for cell in cells] for cells in lines)
    if not any(map(ends_pairs, rows)) or any(
        is_label != [True, False] * (len(is_label) // 2) for is_label in labels
    ):
        return []
    pairs: list[Row] = [[*cells[at : at + 2]] for cells in lines for at in range(0, len(cells), 2)]
    return sorted(pairs, key=lambda pair: pair[0].column if pair[0] else 0)


def heads_over_values(rows: Sequence[Row]) -> list[list[Row]]:
    """A printout's strips: a title perhaps, a row of labels, and one row of values under it."""
    strips: list[list[Row]] = []
    strip: list[Row] = []
    for row in (row for row in rows if filled(row)):
        texts = [text_of(cell) for cell in filled(row)]
        figures = sum(text[0].isdigit() for text in texts)
        has_labels = bool(strip) and len(filled(strip[-1])) > 1
        if has_labels and 2 * figures >= len(texts):
            strips.append(without_empty_columns([*strip, row]))
            strip = []
        elif has_labels or figures:
            return []
        else:
            strip.append(row if len(texts) > 1 else [filled(row)[0]] * len(row))
    return strips if len(strips) > 2 and not strip else []


def without_line_numbers(rows: list[Row]) -> list[Row]:
    """A form whose every line is numbered, from its first, says nothing by the numbers."""
    numbered = [text_of(row[0]) for row in rows] == [str(n + 1) for n in range(len(rows))]
    is_form = numbered and len(rows) > 7 and len(rows[0]) > 2
    return [row[1:] for row in rows] if is_form else rows


def alternates(rows: Sequence[Row]) -> bool:
    """Whether labels in one weight of type alternate with values in the other."""
    weights = [
        cell.bold == bool(column % 2)
        for row in rows
        for column, cell in enumerate(row)
        if cell and cell.text.strip() and cell.column_span == 1
    ]
    return len(weights) > 5 and not 0.08 < sum(weights) / len(weights) < 0.92
