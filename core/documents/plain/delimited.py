"""A CSV file, whatever its separator, as one sheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from core.documents.characters import tidy
from core.documents.grids import as_page, cell_name, sheet_tables
from core.documents.model import Cell, Page
from core.documents.plain.decoding import decode_text
from core.documents.source import check_count
from utils import limits

_SEPARATORS = "\t;|,"
"""A tie goes to the earlier: commas also stand inside values."""
_SAMPLE_ROWS = 200


def parse(name: str, content: bytes) -> tuple[list[Page], list[str]]:
    text = decode_text(name, content)
    if declared := re.match(r'(?i)"?sep=(.)"?\n', text):
        return read_sheet(name, text[declared.end() :], declared[1])
    return read_sheet(name, text, best_separator(text)[0])


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(limits.TEXT_BYTES)
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def best_separator(text: str) -> tuple[str, float, int]:
    """The separator that gives most rows one width; the share of such rows; that width.

    csv.Sniffer is misled by titles, notes and decimal commas.
    """
    results = []
    for separator in _SEPARATORS:
        rows = [row for row in islice(_rows(text, separator), _SAMPLE_ROWS) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width = max(widths, key=lambda width: widths[width] * width, default=1)
        # A separator that prose seldom has counts in ragged rows too.
        support = widths[width] if separator == "," else widths.total()
        results.append((support * min(width - 1, 2), separator, widths[width], len(rows), width))
    _, separator, even, total, width = max(results, key=lambda result: result[0])
    return separator if width > 1 else ",", even / max(1, total), width


def read_sheet(name: str, text: str, separator: str) -> tuple[list[Page], list[str]]:
    notices = []
    rows = list(_rows(text, separator))
    if _has_runaway_quote(text, separator, rows):
        rows = [next(_rows(line, separator), []) for line in text.split("\n")]
        notices.append("a quotation mark is never closed, so each line was read as one row.")
    cells: list[Cell] = []
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            if value := tidy(value):
                # Exporters write ="1/2" so that Excel will not make a date of it.
                value = value[2:-1] if re.fullmatch(r'="[^"]+"', value) else value
                cells.append(Cell(value, row, column, ref=cell_name(row, column)))
        check_count(name, len(cells), limits.CELLS, "cells")
    return [as_page(sheet_tables(name, cells))], notices


def _has_runaway_quote(text: str, separator: str, rows: list[list[str]]) -> bool:
    """A stray ditto mark opens a quotation that swallows the rows below it."""
    if not any("\n" in value for row in rows for value in row):
        return False
    try:
        list(_rows(text, separator, strict=True))
    except csv.Error:
        return any("\n" in value and separator in value for row in rows for value in row)
    return False
