"""Google's results through Serper, for those who have its key."""

from typing import Any

from services.web.calls import call_service
from services.web.results import Found, Hit, ImageHit, hits, image_hits
from services.web.settings import WebError, WebSettings
from utils.logs import redact

PAGE = 10
"""Whether Serper gives more than this at once is not documented, so we ask page by page."""


class Serper:
    def __init__(self, settings: WebSettings) -> None:
        self._settings = settings

    def pages(self, query: str, most: int) -> Found[Hit]:
        rows = self._rows("search", "organic", query, most)
        return Found("serper", hits(rows, "link", "snippet")[:most])

    def images(self, query: str, most: int, reusable: bool) -> Found[ImageHit]:
        rows = self._rows("images", "images", query, most)
        found = image_hits(rows, "imageUrl", "link", "imageWidth", "imageHeight")[:most]
        return Found("serper", found, ["Serper cannot filter by licence."] if reusable else [])

    def _rows(self, route: str, key: str, query: str, most: int) -> list[Any]:
        rows: list[Any] = []
        for page in range(1, -(-most // PAGE) + 1):
            more = self._ask(route, {"q": query, "num": PAGE, "page": page}).get(key)
            rows += more if isinstance(more, list) else []
            if not more or len(rows) >= most:
                break
        return rows

    def _ask(self, route: str, question: dict[str, Any]) -> dict[str, Any]:
        url, key = f"{self._settings.serper_url}/{route}", self._settings.serper_key
        response = call_service("Serper", "POST", url, json=question, headers={"X-API-KEY": key})
        try:
            reply = response.json()
        except (ValueError, RecursionError):
            reply = None
        status = response.status_code
        if status == 200 and isinstance(reply, dict):
            return reply
        said = redact(str(reply.get("message", "")))[:200] if isinstance(reply, dict) else ""
        if status in (401, 403):
            raise WebError("Serper did not accept the key.", "Check SERPER_API_KEY.")
        if "credits" in said.lower():  # It comes as a 400.
            raise WebError(
                "The Serper account has no credit left.",
                "Add some, or unset SERPER_API_KEY to search without a key.",
            )
        raise WebError(f"Serper answered {status} with no results. {said}".strip())
