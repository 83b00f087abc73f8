"""The whole `documents` server: its own tools, and the two that run agents."""

from collections.abc import Callable
from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

from agents.base import Run
from core.documents.reader import Reader
from mcp_servers.documents import File, Pages, Words, build_server, shelf_for_calls
from mcp_servers.hosting import ADDS, READS, Result, serve_stdio, tool
from services.extraction import extract
from services.shelf import Shelf
from services.store import open_store
from utils.errors import SpecdeskError
from utils.hosting import load_hosting
from utils.logs import log_to_file
from utils.settings import Settings, load_settings


def build_whole_server(
    shelf: Callable[[], Shelf], reader: Reader, settings: Callable[[], Settings]
) -> FastMCP:
    server = build_server(shelf, reader)

    def given(run: Run, text: str, file: str | None, pages: list[int] | None) -> tuple[str, str]:
        """The text, and the stem of its file's name."""
        _ = run.model  # Says that none is set before a long scan is read.
        if bool(text) == bool(file):
            raise SpecdeskError("Give `text` or `file`, and not both.")
        if not file:
            return text, ""
        item = shelf().open(file)
        found = extract(reader, item, pages or None)
        run.notice(*found.notices)
        return found.text, item.stem

    @tool(server, READS)
    def summarize_text(
        text: str = "",
        file: File | None = None,
        pages: Pages = None,
        max_words: Annotated[int, Field(ge=10, le=1000)] = 200,
        focus: Words = "",
    ) -> Result:
        """Summarise a text, or a file of any length. Needs a model."""
        from agents.assistant.texts import Summariser

        run = Run(settings())
        summary = Summariser(run, given(run, text, file, pages)[0]).summarise(max_words, focus)
        return {"summary": summary, "notices": run.notices}

    @tool(server, ADDS)
    def translate_text(
        target_language: Annotated[str, Field(min_length=2, max_length=40)],
        text: str = "",
        file: File | None = None,
        pages: Pages = None,
    ) -> Result:
        """Translate a text or a file. A file's translation is also saved. Needs a model."""
        from agents.assistant.texts import Translator

        run = Run(settings())
        text, stem = given(run, text, file, pages)
        translation = Translator(run, text).translate(target_language)
        name, content = f"{stem} ({target_language}).txt", translation.encode(errors="replace")
        saved = [shelf().save(name, content, "translate_text")] if stem else []
        return {"files": saved, "notices": run.notices, "translation": translation}

    return server


def serve() -> None:
    settings = load_settings()
    log_to_file(settings.home)
    with open_store(settings) as store, Reader(settings.home / "cache") as reader:
        shelf = shelf_for_calls(settings.home, store, load_hosting().storage_bytes)
        serve_stdio(build_whole_server(shelf, reader, load_settings))


if __name__ == "__main__":
    serve()
