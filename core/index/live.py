"""An index that looks after itself: it catches up before its first answer, and mends damage."""

import contextlib
import time
from pathlib import Path
from typing import Self

from core.index.database import IndexDamaged
from core.index.folders import Tickets
from core.index.index import FileIndex
from core.index.keeper import Keeper
from core.index.query import Request
from core.index.results import Hits
from core.index.scan import SMALL
from core.index.store import Root
from core.index.syntax import parse

QUICK_SECONDS = 2
CATCH_UP_SECONDS = 8
"""How long a first search waits for the names, and then for the text, before it says so."""
REBUILD_SECONDS = 45


class LiveIndex:
    def __init__(self, home: Path, lasting: bool = True, contents: bool = True) -> None:
        """One that is not `lasting` watches nothing, and scans only what is quick to scan."""
        self.index = FileIndex(home)
        roots = self.index.status().roots
        self._quick = {root.path for root in roots if _is_quick(root)}
        self._slow = [] if lasting else [root for root in roots if not _is_quick(root)]
        only = None if lasting else self._quick
        self._keeper = Keeper(self.index.names, watch=lasting, contents=contents, only=only)
        self._awaited: dict[bool, Tickets] = {}
        """The scans that a search of names (False) or of contents (True) has yet to wait for."""

    def __enter__(self) -> Self:
        if self._keeper.take_lock() and self._quick:
            self._awaited = dict.fromkeys((False, True), self.index.folders.ask_again(*self._quick))
        self._keeper.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._keeper.__exit__()

    def search(self, request: Request) -> Hits:
        contents = parse(request.query, request.switches).reads_contents
        if tickets := self._awaited.get(contents):
            self.index.wait(tickets, CATCH_UP_SECONDS, contents)
            self._awaited.pop(contents, None)
        hits = self._search_or_rebuild(request, contents)
        if self._keeper.problem:
            hits.notices.append(f"The index is not being kept current. {self._keeper.problem}")
        for root in self._slow if self._keeper.writing else ():
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(root.scanned_at))
            hits.notices.append(f"{root.path} was last scanned {when}. To scan it: specdesk index")
        return hits

    def _search_or_rebuild(self, request: Request, contents: bool) -> Hits:
        for _ in range(2):  # The names and the text may each be damaged.
            with contextlib.suppress(IndexDamaged):
                return self.index.search(request)
            self._quick.update(root.path for root in self._slow)
            self._slow = []
            self.index.wait(self.index.folders.ask_again(), REBUILD_SECONDS, contents)
        return self.index.search(request)


def _is_quick(root: Root) -> bool:
    small = root.entries < SMALL and root.seconds < CATCH_UP_SECONDS
    return small or root.seconds < QUICK_SECONDS
