"""Asking each source, through its MCP tool, for the documents that a query finds."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from agents.base import Run, in_parallel
from agents.research.inquiry import Means
from agents.research.keywords import Concept
from agents.research.model import SOURCES, Origin
from agents.research.passages import Reading
from core.documents.reader import Reader
from core.index.contents import PAGE_BREAK
from core.index.index import NO_FOLDERS
from core.index.query import Sort
from core.index.results import Entry
from utils.errors import SpecdeskError

FILES = 12
KIN = 8
HITS = 6
PAGES_FETCHED = 3
PAGE_CHARACTERS = 400_000
PAPERS = 8
_PAGED = ("pdf", "tif", "tiff")
_TOOLS = {"arxiv": "arxiv_search", "scholar": "semantic_scholar_search"}


class Sources:
    """Shared by the Researchers of one run. Thread-safe."""

    def __init__(self, means: Means, reader: Reader) -> None:
        self._means, self.reader = means, reader
        self._one_at_a_time = {source: threading.Lock() for source in SOURCES}
        self._failed: dict[str, SpecdeskError] = {}
        self._pages: dict[str, Reading | None] = {}

    def read(self, source: str, query: str, wanted: Sequence[Concept], run: Run) -> list[Reading]:
        """Raises SpecdeskError if the source fails."""
        if source == "local":
            return list(self._files(wanted, run))
        if source == "web":
            return self._web(query, run)
        found = self._ask(source, _TOOLS[source], {"query": query, "max_results": PAPERS}, run)
        return [_abstract(source, paper) for paper in found if paper["abstract"]]

    def forgive(self) -> None:
        """A source that failed is left alone for the rest of its round, and then tried again."""
        self._failed.clear()

    def _ask(self, source: str, tool: str, arguments: dict[str, Any], run: Run) -> list[Any]:
        server = "everything" if source == "local" else "research"
        with self._one_at_a_time[source]:
            if failure := self._failed.get(source):
                raise SpecdeskError(failure.cause, failure.remedy)
            try:
                found = self._means.call(server, tool, arguments)
                if NO_FOLDERS in found["notices"]:
                    raise SpecdeskError(NO_FOLDERS)
            except SpecdeskError as error:
                self._failed[source] = error
                raise
        run.notice(*(f"{SOURCES[source]}: {notice}" for notice in found["notices"]))
        return list(found["results"])

    def _files(self, wanted: Sequence[Concept], run: Run) -> Iterator[Reading]:
        """Those that have all the words, and then those that have the most of them."""
        each = [_term(one) for one in [one for one in wanted if not one.is_vague] or wanted]
        entries: dict[str, Entry] = {}
        for query in dict.fromkeys([" ".join(each), "|".join(each)]):
            if len(entries) < FILES:
                base = {"query": query, "max_results": FILES, "sort_by": Sort.BEST_MATCH.value}
                found = self._ask("local", "search", {"base": base}, run)
                entries |= {fields["path"]: Entry.from_json(fields) for fields in found}
        for path, entry in list(entries.items())[:FILES]:
            if (stored := self._means.contents.stored(entry)) and stored.text:
                first = 1 if entry.extension.lower() in _PAGED else None
                origin = _origin("local", path, entry.name, "text")
                yield Reading(origin, stored.text.split(PAGE_BREAK), first)

    def _web(self, query: str, run: Run) -> list[Reading]:
        """Only addresses that the engine gave are fetched, never one from a model or a page."""
        hits = self._ask("web", "web_search", {"query": query, "max_results": HITS}, run)
        pages = in_parallel(partial(self._page, run=run), hits[:PAGES_FETCHED], PAGES_FETCHED)
        pages += [self._pages.get(hit["url"]) for hit in hits[PAGES_FETCHED:]]
        return [
            page or Reading(_origin("web", hit["url"], hit["title"], "snippet"), [hit["snippet"]])
            for hit, page in zip(hits, pages, strict=True)
        ]

    def _page(self, hit: dict[str, str], run: Run) -> Reading | None:
        if (url := hit["url"]) not in self._pages:
            try:
                asked = {"url": url, "max_characters": PAGE_CHARACTERS}
                page = self._means.call("research", "fetch_page", asked)
            except SpecdeskError as error:
                host = urlsplit(url).hostname
                run.notice(f"Of a page at {host}, only the snippet was read. {error.cause}")
                self._pages[url] = None
            else:
                run.notice(*page["notices"])
                title = hit["title"] if page["page"] else page["title"]
                origin = _origin("web", page["url"], title, "text")
                self._pages[url] = Reading(origin, page["text"].split("\f"), page["page"])
        return self._pages[url]


def _term(concept: Concept) -> str:
    """In the index's syntax, where `content:` finds a word by its start, which a stem is."""
    spellings = (
        " ".join(f'content:"{stem}"' for stem in spelling)
        for spelling in dict.fromkeys([*concept.spellings, *concept.kin[:KIN]])
    )
    return f"<{'|'.join(f'<{spelling}>' for spelling in spellings)}>"


def _origin(origin: str, source: str, title: str, part: Any) -> Origin:
    return Origin(
        origin=origin,
        source=source,
        title=title or source,
        authors=[],
        year=None,
        doi="",
        part=part,
    )


def _abstract(source: str, paper: dict[str, Any]) -> Reading:
    origin = _origin(source, paper["url"], paper["title"], "abstract")
    origin.update({"authors": paper["authors"], "year": paper["year"], "doi": paper["doi"]})
    return Reading(origin, [paper["abstract"]])
