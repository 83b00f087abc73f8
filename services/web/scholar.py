"""Searching Semantic Scholar's papers, with or without a key."""

from functools import partial
from typing import Any

import httpx

from services.store.turns import Turns
from services.web.papers import Paper, Papers, PaperSettings, Passing, Service, link, tidy
from services.web.settings import WebError
from utils.logs import redact

REST_SECONDS = 1.0
REACH = 1000
"""It gives no result past this one."""
_FIELDS = "title,abstract,authors,year,venue,url,externalIds,openAccessPdf"


def search_scholar(
    query: str, most: int, offset: int, settings: PaperSettings, turns: Turns
) -> Papers:
    key = {"x-api-key": settings.scholar_key} if settings.scholar_key else {}
    url = f"{settings.scholar_url}/paper/search"
    service = Service("Semantic Scholar", url, REST_SECONDS, turns, key)
    # A word with a hyphen finds nothing there.
    asked = {"query": " ".join(query.replace("-", " ").split()), "fields": _FIELDS}
    papers: dict[str, Paper] = {}
    notices: list[str] = []
    total, start = 0, offset if offset < REACH else None
    while start is not None and (wanted := min(offset + most, REACH) - start) > 0:
        try:
            page = service.ask(asked | {"offset": start, "limit": wanted}, partial(_read, at=start))
        except WebError as error:
            if not papers:
                raise
            notices.append(f"Only the first results were had. {error}")
            break
        papers |= {paper.url: paper for paper in page.results}
        total, start = page.total, page.next_offset
    return Papers(total, list(papers.values())[:most], start, notices)


def _read(response: httpx.Response, at: int) -> Papers:
    try:
        reply = response.json()
    except (ValueError, RecursionError):
        reply = None
    status, fields = response.status_code, _mapping(reply)
    if status in (401, 403):
        raise WebError(
            "Semantic Scholar did not accept the request's key.",
            "Check SEMANTIC_SCHOLAR_API_KEY, or unset it to search without one.",
        )
    if status != 200:
        said = redact(tidy(fields.get("error") or fields.get("message"), 200))
        raise WebError(f"Semantic Scholar answered {status}.", said)
    if not isinstance(total := fields.get("total"), int):
        raise Passing("Semantic Scholar's answer could not be read.", "Try again later.")
    rows, following = _listed(fields.get("data")), fields.get("next")
    more = rows and isinstance(following, int) and at < following < REACH
    papers = [paper for paper in map(_paper, rows) if paper.url and paper.title]
    return Papers(total, papers, following if more else None)


def _paper(row: dict[str, Any]) -> Paper:
    names = (tidy(author.get("name")) for author in _listed(row.get("authors")))
    return Paper(
        title=tidy(row.get("title")),
        url=link(row.get("url")),
        abstract=tidy(row.get("abstract"), 5000),
        authors=list(filter(None, names))[:50],
        year=year if isinstance(year := row.get("year"), int) else None,
        venue=tidy(row.get("venue")),
        doi=tidy(_mapping(row.get("externalIds")).get("DOI")),
        pdf_url=link(_mapping(row.get("openAccessPdf")).get("url")),
    )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[dict[str, Any]]:
    return list(map(_mapping, value)) if isinstance(value, list) else []
