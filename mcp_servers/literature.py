"""The `research` server's tools for reading: pages, arXiv and Semantic Scholar."""

import contextlib
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field, StringConstraints

from mcp_servers.hosting import SEARCHES, Result, tool
from services.store import open_store
from services.store.turns import Turns
from services.web import arxiv, scholar
from services.web.fetching import Fetcher
from services.web.pages import read_page
from services.web.papers import load_paper_settings
from services.web.settings import WebSettings
from utils.settings import load_settings

ENGINE_SECONDS = 0.5
"""Between two web searches. The engines publish no limit."""

Query = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=400),
    Field(description="It leaves this computer: put nothing confidential in it"),
]
Most = Annotated[int, Field(ge=1, le=100)]
_NEXT = "The last answer's next_offset"


@contextlib.contextmanager
def open_turns(home: Path, settings: WebSettings) -> Iterator[Turns]:
    settings.require_enabled()
    with open_store(replace(load_settings(), home=home)) as store:
        yield Turns(store.database)


def await_engine(home: Path, settings: WebSettings) -> None:
    with open_turns(home, settings) as turns:
        turns.space("The web search", ENGINE_SECONDS)


def add_literature(server: FastMCP, home: Path, settings: WebSettings, fetcher: Fetcher) -> None:
    @tool(server, SEARCHES)
    def fetch_page(
        url: Annotated[str, Field(max_length=4000)],
        max_characters: Annotated[int, Field(ge=1, le=1_000_000)] = 20_000,
        offset: Annotated[int, Field(ge=0, description=_NEXT)] = 0,
    ) -> Result:
        """Read a public web page, text file or PDF. In a PDF's `text`, a form feed ends each
        page, and `page` is the one on which the text starts."""
        found = read_page(fetcher, url)
        whole = "\f".join(page.replace("\f", "\n") for page in found.pages)
        end = offset + max_characters
        return {
            "url": found.url,
            "title": found.title,
            "text": whole[offset:end],
            "page": whole.count("\f", 0, offset) + 1 if found.paged else None,
            "next_offset": end if end < len(whole) else None,
            "notices": found.notices,
        }

    @tool(server, SEARCHES)
    def arxiv_search(
        query: Query,
        max_results: Most = 8,
        offset: Annotated[int, Field(ge=0, lt=arxiv.REACH, description=_NEXT)] = 0,
    ) -> Result:
        """Search arXiv's preprints for all of a few words or "phrases", or in arXiv's own syntax
        (ti: au: abs: cat: all:). Each result has a title, url, abstract, authors and year."""
        with open_turns(home, settings) as turns:
            given = load_paper_settings(), turns, home / "cache" / "arxiv"
            return asdict(arxiv.search_arxiv(query, max_results, offset, *given))

    @tool(server, SEARCHES)
    def semantic_scholar_search(
        query: Query,
        max_results: Most = 8,
        offset: Annotated[int, Field(ge=0, lt=scholar.REACH, description=_NEXT)] = 0,
    ) -> Result:
        """Search published papers by plain words. Each result has a title, url, authors, year
        and, unless its publisher withholds it, an abstract."""
        with open_turns(home, settings) as turns:
            given = load_paper_settings(), turns
            return asdict(scholar.search_scholar(query, max_results, offset, *given))
