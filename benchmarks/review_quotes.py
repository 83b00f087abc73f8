"""Whether every quote of every finding stands where the finding says.

    python benchmarks/review_quotes.py CORPUS [--case NAME]

A quote is looked for in PyMuPDF's text of the cited page, in the cited cell by openpyxl, in the
XML of a DOCX file, or in a text file. None of these uses Specdesk's readers. Text that exists only
as pixels can be held only against Specdesk's own OCR, and is counted apart. White space, hyphens,
a leading bullet and the forms of one character are ignored. Exits 1 when a quote is not found.
"""

import argparse
import re
import sys
import unicodedata
import zipfile
from collections import Counter
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any

import openpyxl
import pymupdf
from review_cases import load_cases, run_review

from core.documents.reader import Reader, plain_text

VERBATIM = "verbatim"
SCATTERED = "every word inside the cited box, stored in another order"
OCR_ONLY = "on scans or pictures, held against OCR only"
MISSING = "NOT FOUND"
_PLAIN = str.maketrans("‘’“”″′⁄", "''\"\"\"'/")
_MARGIN = 3
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "mac_roman")
# A symbol font stores these as letters.
_BULLET = re.compile(r"^[■□●○•▪◆➢✓✔☐☑☒] ")
# Word computes these, so they are on the page but not in the file's text.
_AUTOMATIC_NUMBER = re.compile(r"^(?:PART \d+ ?-?|\(?\w{1,4}[.)]|\d+(?:\.\d+)+|\W) ")


def squeezed(text: str) -> str:
    return re.sub(r"[\s\-\xad‐-―−]", "", unicodedata.normalize("NFKC", text).translate(_PLAIN))


@cache
def _pdf_page(path: Path, number: int) -> tuple[str, list[tuple[pymupdf.Rect, str]]]:
    """The page's text, and its words where they are displayed. Notes count as both."""
    page = pymupdf.open(path)[number - 1]
    words = [(pymupdf.Rect(word[:4]), word[4]) for word in page.get_text("words")]
    words += [(note.rect, note.info["content"]) for note in page.annots()]
    words += [(field.rect, str(field.field_value)) for field in page.widgets()]
    placed = [(box * page.rotation_matrix, text) for box, text in words]
    return squeezed("".join(text for _, text in words)), placed


@cache
def _whole_text(path: Path) -> str:
    if path.suffix.lower() != ".docx":
        text = "".join(path.read_bytes().decode(name, "replace") for name in _ENCODINGS)
        return squeezed(text + text.replace('""', '"'))
    with zipfile.ZipFile(path) as archive:
        parts = [
            archive.read(n).decode() for n in archive.namelist() if re.match(r"word/\w+\.xml", n)
        ]
    return squeezed(unescape("".join(re.findall(r"<w:t(?: [^>]*)?>([^<]*)", "".join(parts)))))


@cache
def _workbook(path: Path) -> openpyxl.Workbook:
    return openpyxl.load_workbook(path, data_only=True)


def _in_cell(path: Path, ref: str, quote: str) -> bool:
    name, _, place = ref.rpartition("!")
    sheet = _workbook(path)[name.strip("'")]
    cell = sheet[place]
    if isinstance(cell.value, int | float) and (number := re.search(r"-?[\d,]*\.?\d+", quote)):
        shown = cell.value * (100 if "%" in cell.number_format else 1)
        decimals = len(number[0].partition(".")[2])
        if abs(shown - float(number[0].replace(",", ""))) <= 0.5 / 10**decimals:
            return True
    # A note's number, or a value's label, may stand in a cell to the left.
    row = "".join(str(c.value) for c in sheet[cell.row][: cell.column] if c.value is not None)
    return cell.value is not None and squeezed(quote) in squeezed(row)


def _on_pdf_page(path: Path, evidence: dict[str, Any]) -> str | None:
    text, words = _pdf_page(path, evidence["page"])
    if squeezed(evidence["quote"]) in text:
        return VERBATIM
    if not evidence["box"]:
        return None
    x0, y0, x1, y1 = evidence["box"]
    cited = pymupdf.Rect(x0 - _MARGIN, y0 - _MARGIN, x1 + _MARGIN, y1 + _MARGIN)
    inside = squeezed("".join(word for box, word in words if box.intersects(cited)))
    return SCATTERED if all(squeezed(w) in inside for w in evidence["quote"].split()) else None


@cache
def _recognised(reader: Reader, path: Path, number: int) -> str:
    """OCR's text of a page that holds pictures; nothing for a page that is all text."""
    (page,) = reader.read(reader.open(path), [number]).pages
    words = (word for line in page.lines for word in line.words)
    from_pixels = page.ocr or any(word.confidence < 1 for word in words)
    return squeezed(plain_text(page) + "".join(line.text for line in page.lines)) * from_pixels


def standing(path: Path, evidence: dict[str, Any], reader: Reader) -> str:
    evidence = evidence | {"quote": _BULLET.sub("", evidence["quote"])}
    quote, suffix = evidence["quote"], path.suffix.lower()
    if not quote.strip():
        return MISSING
    if suffix == ".xlsx":
        return VERBATIM if evidence["cell"] and _in_cell(path, evidence["cell"], quote) else MISSING
    if suffix in (".docx", ".csv", ".txt"):
        typed = _AUTOMATIC_NUMBER.sub("", quote) if suffix == ".docx" else quote
        return VERBATIM if squeezed(typed) in _whole_text(path) else MISSING
    if suffix == ".pdf" and (found := _on_pdf_page(path, evidence)):
        return found
    return OCR_ONLY if squeezed(quote) in _recognised(reader, path, evidence["page"]) else MISSING


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--case", action="append", default=[])
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    with Reader(None) as reader:
        for case in load_cases(args.corpus, args.case):
            paths = {path.name: path for path in case.files.values()}
            findings = run_review(case)[1]["findings"]
            sides = (f[side] for f in findings for side in ("schedule", "spec", "submitted"))
            distinct = {
                (e["file"], e["page"], e["cell"], e["quote"], str(e["box"])): e for e in sides if e
            }
            for (file, page, cell, quote, _), evidence in distinct.items():
                found = standing(paths[file], evidence, reader)
                tally[found] += 1
                if found == MISSING:
                    print(
                        f"{case.name}: {file}, {page or cell or 'no page'}: {quote!r}", flush=True
                    )
    for kind in (VERBATIM, SCATTERED, OCR_ONLY, MISSING):
        print(f"{tally[kind]:6} {kind}")
    return 1 if tally[MISSING] else 0


if __name__ == "__main__":
    sys.exit(main())
