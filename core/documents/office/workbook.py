"""An XLSX file as Excel shows it: a page for each visible sheet.

The XML is read directly, since importing openpyxl alone takes longer than a whole schedule.
"""

import math
import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from core.documents.characters import from_symbol_font, superscript, tidy
from core.documents.grids import as_page, cell_name, sheet_tables
from core.documents.model import Cell, Page, Paragraph
from core.documents.office import number_formats
from core.documents.office.package import Package
from core.documents.office.word_styles import Properties, is_on, properties_of, whole
from core.documents.source import check_count, damaged
from utils import limits

_COLUMNS = 16_384
_NOTICES = {
    "sheet": "hidden sheets were left out ({}).",
    "row": "hidden rows were left out ({}).",
    "column": "hidden columns were left out ({}).",
    "struck": "struck-through text was left out ({}).",
    "formula": "formulas have no saved result ({}). Open the workbook in Excel and save it.",
    "error": "cells show an error in place of a value ({}).",
    "fraction": "dates were read as the fractions that Excel turns into dates ({}).",
    "picture": "pictures were not read ({}). If they hold data, save the sheet as a PDF.",
}
_EXAMPLES = 6


class _Style(NamedTuple):
    code: str
    font: Properties


def parse(name: str, content: bytes) -> tuple[list[Page], list[str]]:
    workbook = _Workbook(Package(name, content))
    pages = workbook.read()
    notices = []
    for kind, notice in _NOTICES.items():
        if places := list(workbook.noticed.get(kind, ())):
            more = f" and {len(places) - _EXAMPLES} more" if len(places) > _EXAMPLES else ""
            notices.append(notice.format(", ".join(places[:_EXAMPLES]) + more))
    return pages, notices


@lru_cache(maxsize=_COLUMNS)
def _column(letters: str) -> int:
    return sum((ord(c) - 64) * 26**power for power, c in enumerate(reversed(letters))) - 1


def _place(reference: str) -> tuple[int, int] | None:
    match = re.fullmatch(r"\$?([A-Z]{1,3})\$?(\d{1,7})", reference.upper())
    return (int(match[2]) - 1, _column(match[1])) if match else None


def _is_hidden(element: Element, size: str) -> bool:
    return is_on(element.attrib, "hidden") or element.get(size) in ("0", "0.0")


class _Workbook:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = package.main_part()
        self._root = package.required_xml(self._part)
        self._strings = list(package.xml(package.related(self._part, "sharedStrings")))
        self._styles = _styles(package.xml(package.related(self._part, "styles")))
        mac = any(is_on(item.attrib, "date1904") for item in self._root.iter("workbookPr"))
        self._epoch = datetime(1904, 1, 1) if mac else datetime(1899, 12, 30)
        self._filled = 0
        self.noticed: dict[str, dict[str, None]] = {}

    def _notice(self, kind: str, place: str) -> None:
        self.noticed.setdefault(kind, {})[place] = None

    def read(self) -> list[Page]:
        parts = self._package.relations(self._part)
        pages = []
        for sheet in self._root.findall("sheets/sheet"):
            title = sheet.get("name", "")
            kind, part = parts.get(sheet.get("id", ""), ("worksheet", ""))
            if sheet.get("state", "visible") != "visible":
                self._notice("sheet", title)
            elif kind == "worksheet":
                cells = self._cells(self._package.required_xml(part), title)
                tables = sheet_tables(self._package.name, cells)
                pages.append(as_page([*tables, *self._text_boxes(part, title)], title))
        return pages

    def _cells(self, sheet: Element, title: str) -> list[Cell]:
        hidden_rows: set[int] = set()
        hidden_columns = {
            column
            for span in sheet.findall("cols/col")
            if _is_hidden(span, "width")
            for column in range(whole(span.get("min")) - 1, min(whole(span.get("max")), _COLUMNS))
        }
        merges = _merges(sheet)
        cells = []
        row = -1
        for row_element in sheet.findall("sheetData/row"):
            row, column = whole(row_element.get("r"), row + 2) - 1, -1
            if _is_hidden(row_element, "ht"):
                hidden_rows.add(row)
            for element in row_element:
                letters = element.get("r", "").rstrip("0123456789")
                column = _column(letters[:3]) if letters else column + 1
                if len(element):
                    cells.append((row, column, element))
            check_count(self._package.name, self._filled + len(cells), limits.CELLS, "cells")
        self._filled += len(cells)
        shown = []
        covered_until: dict[int, int] = {}
        for row, column, element in cells:
            if covered_until.get(column, 0) > row:
                continue  # a value left under a merged cell
            rows, columns = merges.get((row, column), (1, 1))
            if rows * columns > 1:
                covered_until |= dict.fromkeys(range(column, column + columns), row + rows)
            top = next((at for at in range(row, row + rows) if at not in hidden_rows), None)
            left = next(
                (at for at in range(column, column + columns) if at not in hidden_columns), None
            )
            name = cell_name(row, column)
            if top is None:
                self._notice("row", f"{title}!{row + 1}")
            elif left is None:
                self._notice("column", f"{title}!{name.rstrip('0123456789')}")
            else:
                style = self._styles.get(whole(element.get("s")), _Style("General", {}))
                ref = f"{title}!{name}"
                if text := tidy(self._text(element, style, ref)):
                    spans = row + rows - top, column + columns - left
                    shown.append(
                        Cell(text, top, left, *spans, bold=is_on(style.font, "b"), ref=ref)
                    )
        return shown

    def _text(self, element: Element, style: _Style, ref: str) -> str:
        kind, stored = element.get("t", "n"), element.findtext("v") or ""
        if kind == "inlineStr":
            return "".join(self._rich(item, style.font, ref) for item in element.findall("is"))
        if not stored:
            if kind != "str" and element.find("f") is not None:
                self._notice("formula", ref)
            return ""
        if kind == "s":
            if (index := whole(stored.strip(), len(self._strings))) >= len(self._strings):
                raise damaged(self._package.name)
            return self._rich(self._strings[index], style.font, ref)
        if kind == "e":
            self._notice("error", ref)
        elif kind == "b":
            stored = "TRUE" if stored == "1" else "FALSE"
        elif kind == "n":
            stored = self._number(stored, style.code, ref)
        return self._styled(stored, style.font, "", ref)

    def _number(self, stored: str, code: str, ref: str) -> str:
        try:
            number = float(stored)
        except ValueError:
            return stored
        if not math.isfinite(number):
            return stored
        if code != "General" and (
            typed := number_formats.typed_fraction(number, code, self._epoch)
        ):
            self._notice("fraction", ref)
            return typed
        return number_formats.displayed(number, code, self._epoch)

    def _rich(self, string: Element, font: Properties, ref: str) -> str:
        text = ""
        for piece in string:
            if piece.tag == "t":
                text += self._styled(piece.text or "", font, text, ref)
            elif piece.tag == "r":
                own = piece.find("rPr")
                look = font if own is None else properties_of(own)
                text += self._styled(piece.findtext("t") or "", look, text, ref)
        if "_x" in text:  # how Excel stores control characters
            text = re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text)
        return text

    def _styled(self, text: str, font: Properties, before: str, ref: str) -> str:
        if is_on(font, "strike") and text.strip():
            self._notice("struck", ref)
            return ""
        text = from_symbol_font(text, font.get("name") or font.get("rFont", ""))
        return superscript(text, before) if font.get("vertAlign") == "superscript" else text

    def _text_boxes(self, part: str, title: str) -> list[Paragraph]:
        """Notes are often typed into a shape that floats under the schedule."""
        drawing = self._package.xml(self._package.related(part, "drawing"))
        if drawing.find(".//pic") is not None:
            self._notice("picture", title)
        texts = []
        for paragraph in drawing.findall(".//txBody/p"):
            runs = [run for run in paragraph if not _is_struck_run(run)]
            if len(runs) < len(paragraph):
                self._notice("struck", f"a text box on {title}")
            texts.append("".join(" " if run.tag == "br" else run.findtext("t", "") for run in runs))
        return [Paragraph(tidy(text)) for text in texts if text.strip()]


def _is_struck_run(run: Element) -> bool:
    return any(look.get("strike", "noStrike") != "noStrike" for look in run.findall("rPr"))


def _styles(root: Element) -> dict[int, _Style]:
    codes = number_formats.BUILT_IN | {
        whole(item.get("numFmtId")): item.get("formatCode", "")
        for item in root.findall("numFmts/numFmt")
    }
    fonts = dict(enumerate(map(properties_of, root.findall("fonts/font"))))
    return {
        index: _Style(
            codes.get(whole(item.get("numFmtId")), "General"),
            fonts.get(whole(item.get("fontId")), {}),
        )
        for index, item in enumerate(root.findall("cellXfs/xf"))
    }


def _merges(sheet: Element) -> dict[tuple[int, int], tuple[int, int]]:
    """How many rows and columns each merged cell covers, by its first place."""
    merges = {}
    for merge in sheet.findall("mergeCells/mergeCell"):
        start, _, end = merge.get("ref", "").partition(":")
        if (first := _place(start)) and (last := _place(end)):
            merges[first] = max(1, last[0] - first[0] + 1), max(1, last[1] - first[1] + 1)
    return merges
