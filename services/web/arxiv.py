"""Searching arXiv's API, within its terms: one request in three seconds, and a day's cache."""

import contextlib
import hashlib
import re
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from lxml import etree

from core.relevance import terms
from services.store.turns import Turns
from services.web.papers import Paper, Papers, PaperSettings, Passing, Service, link, tidy
from services.web.settings import WebError
from utils.errors import UnwritableFile
from utils.files import write_atomically

REST_SECONDS = 3.0
CACHE_SECONDS = 24 * 3600
REACH = 30_000
"""arXiv gives no result past this one."""

_SPACES = {
    "a": "http://www.w3.org/2005/Atom",
    "x": "http://arxiv.org/schemas/atom",
    "o": "http://a9.com/-/spec/opensearch/1.1/",
}
_OWN_SYNTAX = re.compile(r"(?:^|[\s(])(?:ti|au|abs|cat|all):\S")


def search_arxiv(
    query: str, most: int, offset: int, settings: PaperSettings, turns: Turns, cache: Path
) -> Papers:
    parameters = {
        "search_query": _written(query),
        "start": offset,
        "max_results": min(most, REACH - offset),
        "sortBy": "relevance",
        "sortOrder": "descending",
    }
    key = hashlib.sha256(repr((settings.arxiv_url, parameters)).encode()).hexdigest()[:32]
    kept = cache / f"{key}.xml"
    _forget_stale(cache)
    with contextlib.suppress(OSError, WebError):
        return _read_feed(kept.read_bytes(), offset)
    service = Service("arXiv", settings.arxiv_url, REST_SECONDS, turns)
    return service.ask(parameters, partial(_read_and_keep, offset=offset, kept=kept))


def _written(query: str) -> str:
    """Plain words must all be there. Left bare, arXiv would take any of them."""
    if _OWN_SYNTAX.search(query):
        return query
    pieces = re.findall(r'"([^"]+)"|([^\s"]+)', query)
    phrases = [" ".join(re.findall(r"[^\W_]+", quoted or word)) for quoted, word in pieces]
    wanted = [f'all:"{one}"' if " " in one else f"all:{one}" for one in phrases if terms(one)]
    if not wanted:
        raise WebError("The query has no word to search for.")
    return " AND ".join(wanted)


def _read_and_keep(response: httpx.Response, offset: int, kept: Path) -> Papers:
    status = response.status_code
    if status != 200 and not (status == 400 and b"<entry" in response.content):
        raise WebError(f"arXiv answered {status}.", "Check SPECDESK_ARXIV_URL, or try later.")
    papers = _read_feed(response.content, offset)
    with contextlib.suppress(UnwritableFile):
        write_atomically(kept, response.content)
    return papers


def _read_feed(content: bytes, offset: int) -> Papers:
    try:
        feed = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
        entries = feed.findall("a:entry", _SPACES)
        # A refusal is a feed too, whose one entry must not be taken for a paper.
        if len(entries) == 1 and _text(entries[0], "a:title") == "Error":
            raise WebError(f"arXiv refused the query: {_text(entries[0], 'a:summary')}")
        total = int(_text(feed, "o:totalResults"))
    except (etree.XMLSyntaxError, ValueError) as error:
        raise Passing("arXiv's answer could not be read.", "Try again later.") from error
    if not entries and offset < total:  # It does so now and then, and a second try mends it.
        raise Passing("arXiv sent an empty page of results that it has.", "Try again later.")
    end = offset + len(entries)
    papers = Papers(total, [one for one in map(_paper, entries) if one.url and one.title], None)
    return replace(papers, next_offset=end) if end < min(total, REACH) else papers


def _paper(entry: Any) -> Paper:
    year, pdf = _text(entry, "a:published")[:4], entry.find("a:link[@title='pdf']", _SPACES)
    return Paper(
        title=_text(entry, "a:title"),
        url=link(_text(entry, "a:id")),
        abstract=_text(entry, "a:summary", 5000),
        authors=[tidy(name.text) for name in entry.findall("a:author/a:name", _SPACES)][:50],
        year=int(year) if year.isdecimal() else None,
        venue=_text(entry, "x:journal_ref"),
        doi=_text(entry, "x:doi"),
        pdf_url="" if pdf is None else link(pdf.get("href")),
    )


def _text(element: Any, path: str, longest: int = 500) -> str:
    return tidy(element.findtext(path, namespaces=_SPACES), longest)


def _forget_stale(cache: Path) -> None:
    for path in cache.glob("*.xml"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > CACHE_SECONDS:
                path.unlink()
