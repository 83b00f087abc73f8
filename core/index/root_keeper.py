"""Keeping one folder's names current: by its watcher where that can be trusted, and by scans."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from core.index.crawl import identity
from core.index.database import IndexDamaged
from core.index.reconcile import MOST_CHANGES, Stale, reconcile, stale_folders
from core.index.scan import Report, own_data, scan, snapshot_prefix
from core.index.store import NameStore, Root, RootView
from core.index.table import Table
from core.index.volumes import must_be_polled
from core.index.watch import Events, Watcher
from utils.logs import Log

TICK_SECONDS = 0.1
POLL_SECONDS = 20
LOST_WATCH_POLL_SECONDS = 1
"""For a local folder that cannot be watched: past the system's limit, or with undecodable names."""
WATCHED_RESCAN_SECONDS = 3600
"""A watcher can lose events without saying so."""
REST_FACTOR = 10
"""Between scans, rest at least this many times as long as one takes."""
WATCHER_PATIENCE_SECONDS = 5
WATCHER_FAILURES = 3
FLOOD = 2000
"""Events in one batch, past which the system's queue may have overflowed."""

log = Log("Index")


class RootKeeper:
    """Has a thread of its own, so that a hung share holds up no other folder."""

    def __init__(self, store: NameStore, folder: str, ticket: int, watch: bool) -> None:
        self.ticket = ticket
        """Assign a new one to ask for a scan."""
        self.problem = ""
        self._store, self._folder, self._may_watch = store, folder, watch
        self._skip = own_data(store.directory)
        self._root = Root(folder)
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._watcher: Watcher | None = None
        self._watcher_failures = 0
        self._identity: list[int] | None = None
        self._scan_due = 0.0
        self._scanner: threading.Thread | None = None
        self._scan_ticket = ticket
        self._scan_began = 0.0
        self._since_scan: Stale = {}
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        self._stop.set()
        self._inbox.put(lambda: None)
        self._thread.join(5)

    def _keep(self) -> None:
        try:
            self._root = self._store.roots().get(self._folder, self._root)
            self._root.kept_by = "polling"
            self._save(scanning=0)
            while not self._stop.is_set():
                self._tick()
                with contextlib.suppress(queue.Empty):
                    self._inbox.get(timeout=TICK_SECONDS)()
            self._save(scanning=None)
        except IndexDamaged:
            pass  # The Keeper sees the mark, and begins again.
        except Exception as error:
            self.problem = f"{self._folder}: {error}"
            log.warning(f"Could not keep {self._folder} current", error=repr(error))
        finally:
            self._stop.set()
            self._stop_watching()
            if self._scanner:
                self._scanner.join(2)

    def _tick(self) -> None:
        if self._watcher or self._root.offline or not self._scan_began:
            self._notice_plugging()
        asked = self.ticket != self._scan_ticket
        if not self._scanner and (asked or time.monotonic() >= self._scan_due):
            self._scan_ticket, self._scan_began = self.ticket, time.monotonic()
            self._scan_due, self._since_scan = float("inf"), {}
            self._save(scanning=0)
            self._scanner = threading.Thread(target=self._scan, daemon=True)
            self._scanner.start()

    def _notice_plugging(self) -> None:
        if (now := identity(self._folder)) != self._identity:
            self._identity, self._watcher_failures = now, 0
            self._start_watching()

    def _start_watching(self) -> None:
        """The watcher goes first, so that nothing slips between the scan and it."""
        self._stop_watching()
        self._scan_due = 0
        able = self._may_watch and self._identity and self._watcher_failures < WATCHER_FAILURES
        if able and not must_be_polled(self._folder):
            self._scan_due = time.monotonic() + WATCHER_PATIENCE_SECONDS
            self._watcher = Watcher(
                self._folder, lambda events: self._inbox.put(lambda: self._on_events(events))
            )

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher, self._root.kept_by = None, "polling"

    def _on_events(self, events: Events | None) -> None:
        if events is None:
            self._watcher_failures += 1
            log.warning(f"Lost the watch on {self._folder}; it is scanned again instead")
            self._start_watching()
        elif not events:
            self._scan_due, self._root.kept_by = 0, "watching"
        elif stale := stale_folders(events, self._folder, self._skip):
            for folder, deep in stale.items() if self._scanner else ():
                self._since_scan[folder] = deep or self._since_scan.get(folder, False)
            if len(events) > FLOOD:
                self._scan_due = 0
            if view := self._store.view(self._folder)[1]:
                self._apply(view, stale)

    def _apply(self, view: RootView, stale: Stale, retired: str = "") -> None:
        changes, complete = reconcile(view, self._root, stale, self._skip)
        if not complete or view.logged + len(changes) > MOST_CHANGES:
            self._scan_due = 0
        self._root.revision += bool(changes)
        self._store.save(self._root, changes, retired)

    def _scan(self) -> None:
        try:
            for report in scan(self._store.directory, self._folder, self._root.entries, self._stop):
                self._post(report)
        except Exception as error:  # Whatever it was, those who wait for the scan must hear.
            self._post(Report(self._root.entries, finished=True, offline=str(error).rstrip(".")))

    def _post(self, report: Report) -> None:
        self._inbox.put(lambda: self._on_report(report))

    def _on_report(self, report: Report) -> None:
        root, retired = self._root, self._root.snapshot
        root.scanning = report.entries
        if report.finished:
            self._finish(report)
        if not report.snapshot or report.snapshot == retired:
            self._save()
            return
        view = RootView(Table.load(self._store.directory / report.snapshot))
        root.snapshot = report.snapshot
        # What changed during the scan is stored with it, so no file vanishes for a moment.
        self._apply(view, self._since_scan, retired)
        if report.finished:
            sweep(self._store, f"{snapshot_prefix(self._folder)}-*.names", {root.snapshot})

    def _finish(self, report: Report) -> None:
        root, seconds = self._root, time.monotonic() - self._scan_began
        self._scanner = None
        root.scanning, root.answered, root.offline = None, self._scan_ticket, report.offline
        if report.offline:
            log.warning(f"Kept what was known of {self._folder}: {report.offline}")
        else:
            if report.snapshot != root.snapshot:
                log.info(f"Scanned {root.path}", entries=report.entries, seconds=round(seconds, 2))
            root.scanned_at, root.seconds, root.entries = time.time(), seconds, report.entries
            root.unreadable, root.anchors = report.unreadable, report.anchors
        rest: float = POLL_SECONDS
        if root.kept_by == "watching" and not report.offline:
            rest = WATCHED_RESCAN_SECONDS
        elif self._watcher_failures and not report.offline:
            rest = LOST_WATCH_POLL_SECONDS
        rest = max(rest, REST_FACTOR * seconds)
        self._scan_due = min(self._scan_due, time.monotonic() + rest)

    def _save(self, **fields: int | None) -> None:
        self._root = replace(self._root, **fields)  # type: ignore[arg-type]
        self._store.save(self._root)


def sweep(store: NameStore, pattern: str, kept: set[str]) -> None:
    """Delete retired snapshots. One that Windows still has mapped goes at a later sweep."""
    for path in store.directory.glob(pattern):
        if path.name not in kept:
            with contextlib.suppress(OSError):
                path.unlink()
