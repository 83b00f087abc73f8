"""Several public engines through ddgs, with no key."""

from typing import Any

from ddgs import DDGS
from ddgs.exceptions import DDGSException, TimeoutException

from services.web.results import Found, Hit, ImageHit, hits, image_hits
from services.web.settings import WebError

SECONDS = 8
# ddgs drops every answer but a 200, so it cannot tell being throttled from finding nothing.
_NOTHING = "Nothing was found, or the engines are limiting requests: ddgs cannot tell which."


class Metasearch:
    def pages(self, query: str, most: int) -> Found[Hit]:
        rows = _ask("text", query, max_results=most)
        return Found("ddgs", hits(rows, "href", "body")[:most], [] if rows else [_NOTHING])

    def images(self, query: str, most: int, reusable: bool) -> Found[ImageHit]:
        # The other engines would ignore the licence without saying so.
        licence = {"backend": "duckduckgo", "license_image": "ShareCommercially"}
        rows = _ask("images", query, max_results=most, **(licence if reusable else {}))
        found = image_hits(rows, "image", "url", "width", "height")[:most]
        return Found("ddgs", found, [] if rows else [_NOTHING])


def _ask(category: str, query: str, **options: Any) -> list[dict[str, Any]]:
    try:
        return getattr(DDGS(timeout=SECONDS), category)(query, **options)
    except TimeoutException as error:
        raise WebError("The search engines did not answer in time.", "Try again.") from error
    except DDGSException as error:
        if "No results found" in str(error):
            return []
        raise WebError(
            "The search engines could not be reached.", "Check the network, or set SERPER_API_KEY."
        ) from error
