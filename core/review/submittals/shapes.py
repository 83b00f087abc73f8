"""What the form of a table's cells shows, whatever their words mean."""

import re
from collections.abc import Sequence

from core.documents.model import Cell
from core.review.grids import Row, filled, is_numeric, text_of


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


def alternates(rows: Sequence[Row]) -> bool:
    """Whether labels in one weight of type alternate with values in the other."""
    weights = [
        cell.bold == bool(column % 2)
        for row in rows
        for column, cell in enumerate(row)
        if cell and cell.text.strip() and cell.column_span == 1
    ]
    return len(weights) > 5 and not 0.08 < sum(weights) / len(weights) < 0.92
