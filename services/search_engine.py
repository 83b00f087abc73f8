"""Who answers a query: Specdesk's own index, or on Windows Everything itself."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

from core.index.live import LiveIndex
from core.index.query import QueryError, Request, Sort
from core.index.results import Hits, as_folder
from core.index.syntax import parse, quote
from services.search_sdk import EverythingSdk
from utils.settings import Settings

Engine = Callable[[Request], Hits]

ON_WINDOWS = sys.platform == "win32"


@contextlib.contextmanager
def open_engine(
    settings: Settings, lasting: bool = True, contents: bool = True
) -> Iterator[Engine]:
    with LiveIndex(settings.home, lasting, contents) as own:
        if not (settings.everything_sdk_path and ON_WINDOWS):
            yield own.search
            return
        with EverythingSdk(settings.everything_sdk_path) as everything:

            def search(request: Request) -> Hits:
                if _needs_own_index(request) and own.index.folders.read():
                    return own.search(request)
                if request.under and not request.switches.regex:
                    inside = f"{quote(as_folder(request.under))} {request.query}"
                    request = replace(request, query=inside)
                return everything.search(request)

            yield search


def _needs_own_index(request: Request) -> bool:
    """Everything opens every file to answer `content:`, and knows no roles and no best match."""
    try:
        query = parse(request.query, request.switches)
    except QueryError:
        return False  # It may be syntax that only Everything has.
    return query.reads_contents or request.sort == Sort.BEST_MATCH
