"""What arXiv and Semantic Scholar share: a paper, their settings, and asking them in turn."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx

from services.store.turns import Turns
from services.web.fetching import proxy_for, system_certificates
from services.web.settings import WebError
from utils.errors import SpecdeskError
from utils.logs import keep_secret
from utils.settings import read_variables

ARXIV_URL = "https://export.arxiv.org/api/query"
SCHOLAR_URL = "https://api.semanticscholar.org/graph/v1"
RETRIES = 2
SECONDS = 20
LONGEST_PAUSE = 20
"""That one call waits out. A longer one ends the call, and still holds for every worker."""
LONGEST_REST = 3600

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Paper:
    title: str
    url: str
    abstract: str
    """Empty where the publisher withholds it."""
    authors: list[str]
    year: int | None
    venue: str
    doi: str
    pdf_url: str


@dataclass(frozen=True, slots=True)
class Papers:
    total: int
    results: list[Paper]
    next_offset: int | None
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class PaperSettings:
    arxiv_url: str = ARXIV_URL
    scholar_url: str = SCHOLAR_URL
    scholar_key: str = field(default="", repr=False)


def load_paper_settings() -> PaperSettings:
    values = read_variables()
    keep_secret(key := values.get("SEMANTIC_SCHOLAR_API_KEY", ""))
    if not (key.isascii() and key.isprintable()):
        raise SpecdeskError(
            "SEMANTIC_SCHOLAR_API_KEY holds a character that no key has.", "Copy it again."
        )
    scholar = values.get("SPECDESK_SCHOLAR_URL", SCHOLAR_URL).rstrip("/")
    return PaperSettings(values.get("SPECDESK_ARXIV_URL", ARXIV_URL), scholar, key)


class Passing(WebError):
    """The same request may succeed after a pause."""


@dataclass(frozen=True, slots=True)
class Service:
    """One request at a time, from all workers together, with a rest after each.

    `call_service` will not do: its retries would be out of turn, and its pauses its own.
    """

    name: str
    url: str
    rest: float
    turns: Turns
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def ask(self, parameters: Mapping[str, Any], read: Callable[[httpx.Response], T]) -> T:
        """`read` judges every answer but throttling and server faults, and may raise Passing."""
        attempt = 0
        while True:
            with self.turns.take(self.name, self.rest) as turn:
                asked = ""
                try:
                    response = self._get(parameters)
                    asked = response.headers.get("retry-after", "")
                    return read(self._checked(response))
                except Passing:
                    backoff = self.rest * 2 ** (attempt + 1) * random.uniform(0.75, 1)
                    wanted = float(asked) if asked.isdecimal() else 0
                    turn.rest = min(max(backoff, wanted), LONGEST_REST)
                    if attempt == RETRIES or turn.rest > LONGEST_PAUSE:
                        raise
            attempt += 1

    def _get(self, parameters: Mapping[str, Any]) -> httpx.Response:
        try:
            return httpx.get(
                self.url,
                params=parameters,
                headers={"User-Agent": "Specdesk (document desk)", **self.headers},
                proxy=proxy_for(httpx.URL(self.url)),
                verify=system_certificates(),
                trust_env=False,
                timeout=SECONDS,
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"{self.name} could not be reached ({type(error).__name__})."
            raise Passing(cause, "Check the network.") from error

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if (status := response.status_code) == 429:
            raise Passing(f"{self.name} is limiting requests (429).", "Try again later.")
        if status >= 500:
            raise Passing(f"{self.name} has a fault ({status}).", "Try again later.")
        return response


def tidy(value: object, longest: int = 500) -> str:
    """A field as one line. Anything but text, such as a null, is empty."""
    return " ".join(value.split())[:longest] if isinstance(value, str) else ""


def link(value: object) -> str:
    address = tidy(value, 2000)
    return address if address.startswith(("http://", "https://")) else ""
