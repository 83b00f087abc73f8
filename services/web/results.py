"""One shape for what any engine finds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from core.word.inline import web_address

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Hit:
    title: str
    url: str
    snippet: str


@dataclass(frozen=True, slots=True)
class ImageHit:
    title: str
    image_url: str
    page_url: str
    width: int | None
    height: int | None


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    engine: str
    results: list[T]
    notices: list[str] = field(default_factory=list)


def hits(rows: Any, url: str, snippet: str) -> list[Hit]:
    """From an engine's rows, given its names for their fields."""
    return [Hit(_text(row, "title"), row[url], _text(row, snippet)) for row in _linked(rows, url)]


def image_hits(rows: Any, image: str, page: str, width: str, height: str) -> list[ImageHit]:
    return [
        ImageHit(
            _text(row, "title"),
            row[image],
            row[page] if _is_link(row.get(page)) else row[image],
            *(
                int(size) if (size := _text(row, key)).isdecimal() else None
                for key in (width, height)
            ),
        )
        for row in _linked(rows, image)
    ]


def _linked(rows: Any, key: str) -> Iterable[Mapping[str, Any]]:
    """Each address once, and only those on the web."""
    usable = [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []
    first: dict[str, Mapping[str, Any]] = {}
    for row in usable:
        if _is_link(row.get(key)):
            first.setdefault(row[key], row)
    return first.values()


def _is_link(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("http") and bool(web_address(value))


def _text(row: Mapping[str, Any], key: str) -> str:
    return " ".join(str(row.get(key) or "").split())[:1000]
