"""Searching the web with whichever engine the settings choose."""

from typing import Protocol

from services.web.results import Found, Hit, ImageHit
from services.web.settings import WebSettings


class Engine(Protocol):
    def pages(self, query: str, most: int) -> Found[Hit]: ...

    def images(self, query: str, most: int, reusable: bool) -> Found[ImageHit]: ...


def choose_engine(settings: WebSettings) -> Engine:
    """When Serper fails, ddgs does not step in: the query would go to parties nobody chose."""
    settings.require_enabled()
    if settings.serper_key:
        from services.web.serper import Serper

        return Serper(settings)
    from services.web.metasearch import Metasearch

    return Metasearch()
