"""Rows of text, from and to CSV and XLSX."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from core.documents.model import Document, Table
from core.documents.plain.decoding import decode_text
from core.documents.plain.delimited import best_separator
from core.documents.source import check_count, check_size
from utils import limits
from utils.errors import UnreadableFile

Rows = list[list[str]]

# Not 007, 1E5 or sixteen digits: those are names, which Excel would damage.
_NUMBER = re.compile(
    r"-?(0|[1-9]\d{0,2}(?P<groups>(,\d{3})+)|[1-9]\d*)(\.(?P<decimals>\d+))?", re.A
)
_DIGITS = 15
_FORMULA = re.compile(r"\s*[=@]|\s*[+-](?![\d.,\s%°/A-Za-z-]*$)")
_PLACE = re.compile(r"([A-Z]+)(\d+)$")
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767


def read_csv(name: str, content: bytes) -> Rows:
    """In any usual encoding and with any usual separator."""
    check_size(name, len(content), limits.TEXT_BYTES)
    text = decode_text(name, content)
    if declared := re.match(r'(?i)"?sep=(.)"?\n', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = best_separator(text)[0]
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    check_count(name, sum(map(len, rows)), limits.CELLS, "cells")
    return rows


def worksheets(workbook: Document) -> dict[str, Rows]:
    """Each visible sheet that is not empty, with its cells in their places and as displayed."""
    sheets = {}
    for page in workbook.pages:
        texts = {}
        for cell in (cell for table in page.tables for cell in table.cells):
            if cell.text and (place := _PLACE.search(cell.ref or "")):
                letters = enumerate(reversed(place[1]))
                column = sum((ord(letter) - 64) * 26**power for power, letter in letters)
                texts[int(place[2]) - 1, column - 1] = cell.text
        if texts:
            height, width = (max(axis) + 1 for axis in zip(*texts, strict=True))
            check_count(workbook.name, height * width, 10 * limits.CELLS, "places in one sheet")
            sheets[page.name] = [
                [texts.get((row, column), "") for column in range(width)] for row in range(height)
            ]
    return sheets


def rows_of(table: Table) -> Rows:
    """A merged cell's text stands once, at its top left."""
    rows = [[""] * table.columns for _ in range(table.rows)]
    for cell in table.cells:
        rows[cell.row][cell.column] = cell.text
    return rows


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """For Excel: with a byte order mark, and an apostrophe before what it would run."""
    text = io.StringIO()
    cells = (["" if cell is None else str(cell) for cell in row] for row in rows)
    csv.writer(text).writerows(
        [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in cells
    )
    return text.getvalue().encode("utf-8-sig", errors="replace")


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """Numbers become numbers, shown as they were written. Nothing becomes a formula or a link."""
    import xlsxwriter

    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as workbook:
        formats = {"lines": workbook.add_format({"text_wrap": True})}
        for title, rows in sheets.items():
            _check_fit(title, rows)
            sheet = workbook.add_worksheet(
                re.sub(r"[\[\]:*?/\\']", " ", title)[:31].strip() or None
            )
            for row, texts in enumerate(rows):
                for column, text in enumerate(texts):
                    if code := _number_format(text):
                        if code not in formats:
                            formats[code] = workbook.add_format({"num_format": code})
                        sheet.write_number(row, column, float(text.replace(",", "")), formats[code])
                    elif text:
                        style = formats["lines"] if "\n" in text else None
                        sheet.write_string(row, column, text, style)
            sheet.autofit(max_width=420)
    return content.getvalue()


def _number_format(text: str) -> str:
    number = _NUMBER.fullmatch(text)
    if not number or sum(map(str.isdigit, text)) > _DIGITS:
        return ""
    decimals = "0" * len(number["decimals"] or "")
    return ("#,##0" if number["groups"] else "0") + (decimals and f".{decimals}")


def _check_fit(title: str, rows: Rows) -> None:
    longest = max((len(text) for row in rows for text in row), default=0)
    widest = max(map(len, rows), default=0)
    if len(rows) > _MOST_ROWS or widest > _MOST_COLUMNS or longest > _LONGEST_CELL:
        raise UnreadableFile(
            f"{title} does not fit Excel, which takes {_MOST_ROWS:,} rows, {_MOST_COLUMNS:,} "
            f"columns and {_LONGEST_CELL:,} characters in a cell.",
            "Split it.",
        )
