"""The Search tab's preview. Every file that the tab reads or serves passes `admit`."""

import base64
import contextlib
import shutil
from collections import defaultdict, deque
from pathlib import Path

import gradio as gr

from agents.search.model import Candidate
from app.access.current import current_user
from app.desk import Desk
from app.tabs.compare import Updates
from app.web import alert, panel, render
from core.index.contents import PAGE_BREAK
from core.index.database import IndexDamaged
from core.index.extract import IN_THE_CLOUD, PICTURES
from core.index.folding import printable
from core.index.index import FileIndex
from core.index.preview import draw_page
from core.index.results import Entry
from core.index.volumes import is_placeholder
from utils.errors import SpecdeskError
from utils.limits import MEGABYTE

SHOWN_CHARACTERS = 6000
DOWNLOAD_BYTES = 50 * MEGABYTE
KEPT_COPIES = 8


class PreviewPane:
    def __init__(self, desk: Desk, index: FileIndex) -> None:
        self._desk, self._index = desk, index
        self._copies: dict[str, deque[Path]] = defaultdict(deque)
        self._page = panel(_render(None), "preview", script="search_preview.js")
        self._download = gr.DownloadButton("Download a copy", size="md", visible=False)
        self.outputs = [self._page, self._download]

    def admit(self, candidate: Candidate) -> Path:
        path = self._index.folders.admit(candidate.entry.path)
        try:
            in_cloud = is_placeholder(path.stat())
        except OSError as error:
            raise SpecdeskError(
                f"{printable(path.name)} cannot be reached.",
                "It was moved or deleted, or its drive is not connected.",
            ) from error
        if in_cloud:
            raise SpecdeskError(IN_THE_CLOUD, "Open it once in your file manager.")
        return path

    def show(self, candidate: Candidate | None) -> Updates:
        if candidate is None or candidate.entry.is_folder:
            return self._showing(_render(candidate))
        try:
            path = self.admit(candidate)
        except SpecdeskError as error:
            return self.refuse(error)
        if not path.is_file():
            return self._showing(_render(candidate))
        quote = candidate.verdict.quote if candidate.verdict else candidate.snippet
        text, picture = "", b""
        with contextlib.suppress(IndexDamaged):
            known = self._index.contents.stored(candidate.entry)
            text = known.text if known else ""
        place = max(0, text.find(quote))
        page = text.count(PAGE_BREAK, 0, place) + 1
        if candidate.entry.extension.lower() in {"pdf", *PICTURES}:
            picture = base64.b64encode(draw_page(path, page, quote))
        start = text.rfind("\n", 0, max(0, place - 300)) + 1
        excerpt = text[max(start, place - 600) :][:SHOWN_CHARACTERS].replace(PAGE_BREAK, "\n")
        pages = f"page {page} of {text.count(PAGE_BREAK) + 1}" if picture and text else ""
        parts = excerpt.partition(quote) if quote else (excerpt, "", "")
        return self._showing(_render(candidate, picture.decode(), parts, pages), self._copy(path))

    def refuse(self, error: SpecdeskError) -> Updates:
        return self._showing(printable(alert(error)))

    def _showing(self, html: str, copy: str | None = None) -> Updates:
        return {self._page: html, self._download: gr.DownloadButton(value=copy, visible=bool(copy))}

    def _copy(self, path: Path) -> str | None:
        """The server serves the user's own folder and no other."""
        try:
            if path.stat().st_size > DOWNLOAD_BYTES:
                return None
            folder, copies = self._desk.scratch(), self._copies[current_user().id]
            copies.append(folder)
            if len(copies) > KEPT_COPIES:
                shutil.rmtree(copies.popleft(), ignore_errors=True)
            return str(shutil.copyfile(path, folder / printable(path.name)))
        except OSError:
            return None


def describe(entry: Entry) -> str:
    """Its date and size."""
    day = (entry.as_json()["modified"] or "")[:10]
    if entry.is_folder:
        return f"{day} · folder"
    if entry.size < MEGABYTE:
        return f"{day} · {-(-entry.size // 1024):,} KB"
    return f"{day} · {entry.size / MEGABYTE:,.1f} MB"


def _render(
    candidate: Candidate | None,
    picture: str = "",
    excerpt: tuple[str, str, str] = ("", "", ""),
    pages: str = "",
) -> str:
    facts = [describe(candidate.entry), pages] if candidate else []
    values = {"file": candidate, "picture": picture, "excerpt": excerpt, "facts": facts}
    return printable(render("search_preview.html", **values))
