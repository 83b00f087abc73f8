"""Reading documents in the background, newest first, until the text index agrees with the names."""

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from core.index import extract
from core.index.contents import ContentProgress, ContentStore, Extract
from core.index.database import IndexDamaged
from core.index.folders import Folders
from core.index.folding import encode
from core.index.matching import match_extensions
from core.index.memory import release_freed_memory
from core.index.results import Entry
from core.index.store import NameStore, Root, RootView, Segment
from core.index.table import path_keys
from utils.limits import SKIM_SECONDS
from utils.logs import Log

if TYPE_CHECKING:
    from core.documents.reader import Reader

AT_ONCE = 2
TICK_SECONDS = 0.2
SAVE_SECONDS = 0.5
REPLAN_SECONDS = 10
"""During a long backlog, how soon a new file may jump the queue."""
RETRY_SECONDS = 900
IDLE_SECONDS = 20
"""The readers' processes are let go after this long without work."""

Views = list[tuple[Root, RootView | None]]
Stamps = NDArray[np.int64]
"""A number for each document that changes with its path, size or date."""

log = Log("Index")


class ContentKeeper:
    def __init__(self, names: NameStore) -> None:
        self._names, self._folders = names, Folders(names.directory)
        self.problem = ""
        self._store = ContentStore(names.directory)
        self._tried: Stamps = np.empty(0, np.int64)
        self._progress = ContentProgress()
        self._reader: Reader | None = None
        self._reader_lock = threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._release_reader()
        self._thread.join(10)

    def _keep(self) -> None:
        database = self._store.database
        settled: object = None
        retry_at = worked_at = 0.0
        while not self._stop.is_set():
            try:
                if time.monotonic() > retry_at or database.damaged or not database.path.exists():
                    self._take_stock()
                    settled, retry_at = None, time.monotonic() + RETRY_SECONDS
                if (state := self._state()) != settled:
                    spent = time.thread_time()
                    settled = state if self._work(state) else None
                    worked_at = time.monotonic()
                    release_freed_memory()
                    # Planning over a million files must not take a core whenever one changes.
                    self._stop.wait(min(REPLAN_SECONDS, 4 * (time.thread_time() - spent)))
                elif time.monotonic() - worked_at > IDLE_SECONDS:
                    self._release_reader()
                self.problem = ""
            except IndexDamaged:
                retry_at = 0
            except Exception as error:
                if self.problem != str(error):
                    log.warning("Could not index contents", error=repr(error))
                self.problem, retry_at = str(error), 0
            self._stop.wait(TICK_SECONDS)
        self._release_reader()

    def _state(self) -> object:
        chosen = self._folders.read()
        roots = (root for root in self._names.roots().values() if root.path in chosen)
        return [(r.path, r.snapshot, r.revision, r.answered, r.offline) for r in roots]

    def _take_stock(self) -> None:
        self._store.database.prepare()
        self._progress = self._store.progress()
        batches = ([row for row in b if row[4] != "later"] for b in self._store.inventory())
        self._tried = np.concatenate([np.empty(0, np.int64), *map(_stored_stamps, batches)])
        self._tried.sort()

    def _work(self, state: object) -> bool:
        """One pass over the documents. False if it broke off to plan again."""
        views = self._names.views(self._folders.read())
        present, backlog = [np.empty(0, np.int64)], []
        for root, view in views:
            for segment in view.segments if view else ():
                rows, stamps = _documents(segment)
                present.append(stamps)
                if not root.offline:
                    new = ~_among(stamps, self._tried)
                    backlog.append((segment, rows[new], stamps[new]))
        progress, waiting = self._progress, sum(len(rows) for _, rows, _ in backlog)
        progress.total = sum(map(len, present))
        progress.done = progress.total - waiting
        self._store.put([], progress)
        if waiting and not self._read_all(_in_turn(backlog), state):
            return False
        self._purge(np.sort(np.concatenate(present)), views)
        progress.answered = {root.path: root.answered for root, _ in views}
        self._store.put([], progress)
        return True

    def _read_all(self, backlog: Iterator[tuple[Entry, int]], state: object) -> bool:
        finished: list[tuple[Entry, int, Extract]] = []
        running: dict[Future[Extract], tuple[Entry, int]] = {}
        tried: list[Stamps] = [self._tried]
        saved = planned = time.monotonic()

        def collect(until: int) -> None:
            nonlocal saved
            while True:
                if len(running) > until:
                    for future in wait(running, SAVE_SECONDS, FIRST_COMPLETED).done:
                        finished.append((*running.pop(future), future.result()))
                if self._stop.is_set():
                    return  # What the closing reader cut short must not be stored as unreadable.
                if finished and (time.monotonic() - saved > SAVE_SECONDS or not until):
                    self._progress.done += len(finished)
                    self._store.put([(entry, got) for entry, _, got in finished], self._progress)
                    tried.append(np.array([stamp for _, stamp, _ in finished], np.int64))
                    finished.clear()
                    saved = time.monotonic()
                if len(running) <= until:
                    return

        complete = True
        with ThreadPoolExecutor(AT_ONCE) as pool:
            for entry, stamp in backlog:
                if refusal := extract.refusal(entry.path):
                    finished.append((entry, stamp, refusal))
                else:
                    running[pool.submit(self._read, entry)] = entry, stamp
                collect(AT_ONCE)
                if time.monotonic() - planned > REPLAN_SECONDS:
                    planned, complete = time.monotonic(), self._state() == state
                if self._stop.is_set() or not complete:
                    break
            collect(0)
        self._tried = np.sort(np.concatenate(tried))
        return complete and not self._stop.is_set()

    def _read(self, entry: Entry) -> Extract:
        from core.documents.reader import Reader
        from core.review.catalogue import load_catalogue

        try:
            if entry.extension.lower() in extract.PICTURES and extract.is_photograph(entry.path):
                return Extract("skipped", "It looks like a photograph.")
            with self._reader_lock:
                if self._stop.is_set():
                    return Extract("later")
                reader = self._reader = self._reader or Reader(None, AT_ONCE)
            catalogue = load_catalogue(self._names.directory.parent / "families")
            return extract.extract(entry.path, reader, catalogue, SKIM_SECONDS, self._store.twin)
        except Exception as error:  # No one file may end the indexing of the rest.
            if not self._stop.is_set():
                log.warning(f"Could not read {entry.path}", error=repr(error))
            return Extract("later", "It could not be read.")

    def _purge(self, present: Stamps, views: Views) -> None:
        """Forget what is gone, but not what a folder that awaits its scan may still hold."""
        kept = _among(self._tried, present)
        if kept.all() and sum(self._store.tally().values()) <= len(kept):
            return
        unscanned = tuple(encode(r.path) for r, view in views if not (view and r.scanned_at))
        gone = [
            row[0]
            for batch in self._store.inventory()
            for row, here in zip(batch, _among(_stored_stamps(batch), present), strict=True)
            if not here and not row[1].startswith(unscanned)
        ]
        self._store.forget(gone)
        self._tried = self._tried[kept]

    def _release_reader(self) -> None:
        with self._reader_lock, contextlib.suppress(OSError):
            if self._reader:
                self._reader.close()
            self._reader = None


def _documents(segment: Segment) -> tuple[NDArray[Any], Stamps]:
    table, alive = segment
    readable = match_extensions(table, {extension.encode() for extension in extract.READABLE})
    rows = np.flatnonzero(alive & readable & ~table.is_folder)
    sizes, dates = table.columns["size"][rows], table.columns["modified"][rows]
    return rows, _stamps(table.path_keys[rows], sizes, dates)


def _in_turn(
    backlog: list[tuple[Segment, NDArray[Any], Stamps]],
) -> Iterator[tuple[Entry, int]]:
    """Pictures come last, since they need OCR; and the latest changes before the snapshots."""
    pictures = {extension.encode() for extension in extract.PICTURES}
    for wanted in (False, True):
        for (table, _), rows, stamps in sorted(backlog, key=lambda part: len(part[1])):
            places = np.flatnonzero(match_extensions(table, pictures)[rows] == wanted)
            places = places[np.argsort(-table.columns["modified"][rows[places]])]
            for first in range(0, len(places), 500):
                some = places[first : first + 500]
                yield from zip(table.entries(rows[some]), stamps[some].tolist(), strict=True)


def _stored_stamps(batch: Sequence[tuple[int, bytes, int, float, str]]) -> Stamps:
    sizes, dates = (np.array([row[place] for row in batch], np.float64) for place in (2, 3))
    return _stamps(path_keys([row[1] for row in batch]), sizes, dates)


def _stamps(keys: Stamps, sizes: NDArray[Any], dates: NDArray[Any]) -> Stamps:
    return (keys * 31 + sizes.astype(np.int64)) * 1_000_003 + dates.view(np.int64)


def _among(stamps: Stamps, ordered: Stamps) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(stamps), bool)
    return ordered.take(np.searchsorted(ordered, stamps), mode="clip") == stamps
