"""A file's text, and its rows, whatever its format."""

import contextlib
import math
from dataclasses import dataclass, field

from core.conversion import slides
from core.conversion.pages import doubts
from core.conversion.sheets import Rows, read_csv, rows_of, worksheets
from core.documents.model import Document, Page, Paragraph
from core.documents.plain.decoding import decode_text, is_text
from core.documents.reader import Reader
from core.documents.source import SUFFIXES, check_size
from services.shelf import Item
from utils import limits
from utils.errors import SpecdeskError, UnreadableFile

AT_ONCE = 16
"""Pages."""
MOST_PICTURES = 30
"""In one presentation, that are read by OCR."""
SMALLEST_PICTURE_BYTES = 2000


@dataclass(slots=True)
class Extract:
    text: str
    page_count: int = 1
    ocr: bool = False
    notices: list[str] = field(default_factory=list)


def read_document(reader: Reader, item: Item, pages: list[int] | None = None) -> Document:
    with item.on_disk() as path:
        return reader.read(reader.open(path, item.name), pages)


def extract(
    reader: Reader, item: Item, pages: list[int] | None = None, enough: float = math.inf
) -> Extract:
    """Each page, sheet or slide stands under a line that names it.

    A long document is read only until its text has more than `enough` characters.
    """
    if item.suffix in slides.SUFFIXES:
        found = _from_slides(reader, item, pages)
    elif SUFFIXES.get(item.suffix, "txt") == "txt" and _is_plain(item.content):
        check_size(item.name, len(item.content), limits.TEXT_BYTES)
        found = Extract(decode_text(item.name, item.content))
    else:
        found = _from_pages(reader, item, pages, enough)
    if pages and min(pages) > found.page_count:
        raise SpecdeskError(f"{item.name} ends at page {found.page_count}.")
    return found


def read_sheets(reader: Reader, item: Item) -> tuple[dict[str, Rows], list[str]]:
    """The rows of a CSV file or of each worksheet, and notices."""
    if SUFFIXES.get(item.suffix) in ("csv", "txt") and _is_plain(item.content):
        return {item.stem: read_csv(item.name, item.content)}, []
    if SUFFIXES.get(item.suffix) in ("csv", "xlsx"):
        document = read_document(reader, item)
        if sheets := worksheets(document):
            return sheets, document.notices
    raise UnreadableFile(f"{item.name} is not a CSV or XLSX file with rows.", "Convert it to xlsx.")


def _from_pages(reader: Reader, item: Item, pages: list[int] | None, enough: float) -> Extract:
    texts: list[str] = []
    with item.on_disk() as path:
        source = reader.open(path, item.name)
        document = reader.read(source, [])
        left = sorted(set(pages or range(1, document.page_count + 1)))
        while left and sum(map(len, texts)) <= enough:
            # A read fails if all its pages do, so the last few are not left by themselves.
            count = AT_ONCE if enough < math.inf and len(left) >= 2 * AT_ONCE else len(left)
            part, left = reader.read(source, left[:count]), left[count:]
            texts += [_heading(page) + _page_text(page) for page in part.pages]
            document.pages += part.pages
            document.notices += part.notices
    notices = list(dict.fromkeys([*document.notices, *doubts(document)]))
    scanned = any(page.ocr for page in document.pages)
    return Extract("\n\n".join(texts), document.page_count, scanned, notices)


def _is_plain(content: bytes) -> bool:
    return is_text(content) and not content.startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf"))


def _heading(page: Page) -> str:
    return f"[Page {page.number}]\n" if page.number else page.name and f"[Sheet {page.name}]\n"


def _page_text(page: Page) -> str:
    """An empty cell keeps its place, or a value would slip under another heading."""
    lines = []
    for block in page.blocks():
        if isinstance(block, Paragraph):
            lines.append(block.text)
        else:
            cells = ((" ".join(text.split()) for text in row) for row in rows_of(block))
            lines += [" | ".join(row).rstrip("| ") for row in cells]
    lines += [f"Note: {mark.text}" for mark in page.marks if mark.text and not mark.flattened]
    return "\n".join(lines)


def _from_slides(reader: Reader, item: Item, pages: list[int] | None) -> Extract:
    every = slides.read_slides(item.name, item.content)
    found, texts = Extract("", len(every)), []
    seen: set[bytes] = set()
    for number, (text, pictures) in enumerate(every, 1):
        if pages and number not in pages:
            continue
        for picture in pictures:
            if picture not in seen and len(picture) >= SMALLEST_PICTURE_BYTES:
                seen.add(picture)
                if len(seen) <= MOST_PICTURES and (words := _recognise(reader, picture)):
                    text, found.ocr = f"{text}\nIn a picture: {words}".strip(), True
        texts.append(f"[Slide {number}]\n{text}")
    if len(seen) > MOST_PICTURES:
        found.notices.append(f"Only the first {MOST_PICTURES} pictures were read. Name `pages`.")
    found.text = "\n\n".join(texts)
    return found


def _recognise(reader: Reader, picture: bytes) -> str:
    with contextlib.suppress(UnreadableFile):
        return "\n".join(map(_page_text, read_document(reader, Item("picture", picture)).pages))
    return "(it could not be read)"
