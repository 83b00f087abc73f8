"""What a worker does with a file. Each parser is imported when it is first needed.

Notices made here leave out the file's name, since the cache knows a file by its content alone.
"""

import hashlib
import time
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from core.documents.codec import encode
from core.documents.model import Page
from core.documents.source import REMOVE_PASSWORD, check_count, damaged, load
from utils import limits
from utils.errors import UnreadableFile

_WHOLE_FILE_PARSERS = {
    "docx": "core.documents.office.word",
    "xlsx": "core.documents.office.workbook",
    "csv": "core.documents.plain.delimited",
    "txt": "core.documents.plain.text",
}


class _File(NamedTuple):
    path: str
    name: str
    sha256: str
    format: str

    def content(self) -> bytes:
        content = load(Path(self.path), self.name)
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise UnreadableFile(
                f"{self.name} changed while it was being read.", "Let it finish saving; try again."
            )
        return content


@lru_cache(maxsize=3)
def _open_pdf(file: _File) -> Any:
    """Opened from memory, since Windows could not move or delete a file that we held open."""
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        document = pymupdf.open(stream=file.content(), filetype="pdf")
        if document.needs_pass:
            raise UnreadableFile(f"{file.name} is protected by a password.", REMOVE_PASSWORD)
        count = document.page_count
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged(file.name) from error
    if not count:
        raise damaged(file.name)
    check_count(file.name, count, limits.PAGES, "pages")
    return document


def count_pages(file: _File) -> int:
    if file.format == "pdf":
        return int(_open_pdf(file).page_count)
    from core.documents.ocr.pictures import count_frames

    return count_frames(file.name, file.content())


def skim_pages(file: _File, first: int, last: int, until: float) -> tuple[int, dict[int, Any]]:
    """The page count, and each page's text, or None where it needs OCR.

    A page that is damaged, or not reached by the clock time `until`, is left out.
    """
    count = count_pages(file)
    numbers = range(first, min(last, count) + 1)
    if file.format != "pdf":
        return count, dict.fromkeys(numbers)
    from core.documents.pdf.page import needs_ocr, page_text

    document = _open_pdf(file)
    texts: dict[int, str | None] = {}
    for number in numbers:
        if time.time() > until:
            break
        try:
            page = document[number - 1]
            text = page_text(page)
            texts[number] = None if needs_ocr(page, text) else text
        except Exception:  # one damaged page must not cost the others
            continue
    return count, texts


def read_page(file: _File, number: int, report: Callable[[str], None]) -> bytes:
    """One page and its notices, encoded."""
    if file.format != "pdf":
        from core.documents.ocr.page import read_picture

        return encode(read_picture(file.name, file.content(), number, report))
    from core.documents.ocr.pasted import add_pasted_tables
    from core.documents.pdf import page as pdf

    page = _open_pdf(file)[number - 1]
    if pdf.needs_ocr(page):
        from core.documents.ocr.page import read_scanned_page

        return encode(read_scanned_page(page, report))
    laid_out = pdf.read_page(page)
    return encode((laid_out, add_pasted_tables(page, laid_out)))


def read_whole(file: _File) -> bytes:
    """All of a file without pages, and its notices, encoded."""
    parse: Callable[[str, bytes], tuple[list[Page], list[str]]]
    parse = import_module(_WHOLE_FILE_PARSERS[file.format]).parse
    try:
        return encode(parse(file.name, file.content()))
    except RecursionError as error:
        raise UnreadableFile(
            f"{file.name} is nested hundreds of levels deep.", "Save or print it as a PDF."
        ) from error


TASKS: dict[str, Callable[..., Any]] = {
    "count_pages": lambda _, file: count_pages(_File(*file)),
    "skim_pages": lambda _, file, *span: skim_pages(_File(*file), *span),
    "read_page": lambda report, file, number: read_page(_File(*file), number, report),
    "read_whole": lambda _, file: read_whole(_File(*file)),
}
