"""The canvas: one version of one of a session's files, shown as what it is."""

import tarfile
import zipfile
from collections.abc import Callable
from io import BytesIO
from itertools import islice
from typing import Any

from app.api.canvas import PICTURES, WEB_PAGES
from app.tabs.assistant_markdown import code_html, markdown_html
from app.tabs.write_preview import preview
from app.web import render
from core.conversion import slides
from core.documents.plain.decoding import decode_text, is_text
from core.documents.reader import Reader
from core.documents.source import SUFFIXES
from services.extraction import read_sheets
from services.shelf import Item
from services.store.workspace import Version, Workspace
from utils.errors import SpecdeskError
from utils.limits import MEGABYTE

SHOWN_BYTES = 50 * MEGABYTE
SHOWN_CHARACTERS = 100_000
SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_SHEETS = 300, 40, 12
SHOWN_PAGES = 30
LONG_CELL = 14


def canvas(workspace: Workspace, chosen: str, reader: Callable[[], Reader]) -> str:
    """`chosen` is a version's id; by default the newest is shown."""
    every = workspace.versions()
    # A reply's table is in view already, and must not push aside the chart that came before it.
    newest = [one for one in every if (one.origin, one.suffix) != ("reply", ".csv")] or every
    shown = next((one for one in every if one.id == chosen), newest[-1] if every else None)
    view: dict[str, Any] = {}
    if shown:
        try:
            view = _view(workspace, shown, reader)
        except SpecdeskError as error:
            view = {"kind": "none", "why": str(error)}
    return render(
        "assistant_canvas.html",
        files=list({one.name: one for one in every}.values())[::-1],
        versions=[one for one in every if shown and one.name == shown.name],
        shown=shown,
        view=view,
        spans=_spans,
        most={"rows": SHOWN_ROWS, "columns": SHOWN_COLUMNS, "pages": SHOWN_PAGES},
    )


def _view(workspace: Workspace, version: Version, reader: Callable[[], Reader]) -> dict[str, Any]:
    suffix, kind = version.suffix, SUFFIXES.get(version.suffix)
    if version.size > SHOWN_BYTES:
        raise SpecdeskError("It is too large to show here.")
    if suffix in PICTURES:
        return {"kind": "picture"}
    if suffix in WEB_PAGES:
        return {"kind": "page"}
    item = Item(version.name, workspace.read(version))
    if kind == "docx":
        return {"kind": "html", "html": preview(item.content, item.name)}
    if kind in ("pdf", "tiff"):
        return {"kind": "pages", "count": _page_count(reader(), item) if kind == "pdf" else 1}
    if kind in ("csv", "xlsx"):
        sheets = read_sheets(reader(), item)[0]
        return {"kind": "tables", "sheets": dict(islice(sheets.items(), SHOWN_SHEETS))}
    if suffix in slides.SUFFIXES:
        texts = (text for text, _ in slides.read_slides(item.name, item.content))
        rows = [[str(number), text] for number, text in enumerate(texts, 1)]
        return {"kind": "tables", "sheets": {"": [["Slide", "Text"], *rows]}}
    if item.name.lower().endswith((".zip", ".tar.gz")) and version.origin != "attachment":
        return {"kind": "tables", "sheets": {"": [["File", "Bytes"], *_members(item)]}}
    if not is_text(item.content):
        raise SpecdeskError("Files of this kind are not shown here.")
    text = decode_text(item.name, item.content)
    start = text[:SHOWN_CHARACTERS]
    html = markdown_html(start) if suffix == ".md" else code_html(start, suffix[1:])
    return {"kind": "prose", "html": html, "cut": start != text}


def _spans(row: list[str]) -> list[tuple[str, int]]:
    """Each cell and its width. As in Excel, a long text runs on over the empty cells beside it."""
    cells: list[tuple[str, int]] = []
    for text in row[:SHOWN_COLUMNS]:
        if not text and cells and len(cells[-1][0]) > LONG_CELL:
            cells[-1] = (cells[-1][0], cells[-1][1] + 1)
        else:
            cells.append((text, 1))
    return cells


def _page_count(reader: Reader, item: Item) -> int:
    with item.on_disk() as path:
        return reader.read(reader.open(path, item.name), []).page_count


def _members(item: Item) -> list[list[str]]:
    try:
        if item.suffix == ".zip":
            with zipfile.ZipFile(BytesIO(item.content)) as zipped:
                return [[one.filename, f"{one.file_size:,}"] for one in zipped.infolist()]
        with tarfile.open(fileobj=BytesIO(item.content), mode="r:gz") as tarred:
            return [[one.name, f"{one.size:,}"] for one in islice(tarred, SHOWN_ROWS + 1)]
    except (zipfile.BadZipFile, tarfile.TarError, OSError, EOFError, ValueError) as error:
        raise SpecdeskError("The archive is damaged.") from error
