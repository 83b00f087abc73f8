"""The index's one writer. Every process may run a Keeper; the one that holds the lock works."""

import contextlib
import threading
import time
from typing import Self

from filelock import FileLock

from core.index.content_keeper import ContentKeeper
from core.index.database import IndexDamaged
from core.index.folders import Folders, Tickets
from core.index.memory import release_freed_memory
from core.index.root_keeper import TICK_SECONDS, RootKeeper, sweep
from core.index.scan import snapshot_prefix
from core.index.store import NameStore
from utils.errors import SpecdeskError
from utils.logs import Log

RETRY_SECONDS = 3
TIDY_SECONDS = 5

log = Log("Index")


class Keeper:
    """The system frees the lock when its holder dies, and a waiting Keeper then takes over."""

    def __init__(
        self,
        store: NameStore,
        *,
        watch: bool = True,
        contents: bool = True,
        only: set[str] | None = None,
    ) -> None:
        """Without `watch`, folders are polled. `only` leaves other folders as they are."""
        self._store, self._watch, self._reads_contents, self._only = store, watch, contents, only
        self._folders = Folders(store.directory)
        self._lock = FileLock(store.directory / "writer.lock", timeout=0, thread_local=False)
        self._roots: dict[str, RootKeeper] = {}
        self._contents: ContentKeeper | None = None
        self._chosen: set[str] | None = None
        self._restart_after = 0.0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self.problem = ""
        """Why the index cannot be written at present."""

    @property
    def writing(self) -> bool:
        return self._lock.is_locked

    def __enter__(self) -> Self:
        self.take_lock()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def take_lock(self) -> bool:
        if not self.writing:
            with contextlib.suppress(OSError):  # Another process holds it, or we may only read.
                self._store.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock.acquire()
        return self.writing

    def _keep(self) -> None:
        tidy_at = 0.0
        try:
            while not self._stop.is_set():
                try:
                    if self.take_lock():
                        self._tend(self._folders.read())
                    parts = [*self._roots.values(), self._contents]
                    self.problem = " ".join(part.problem for part in parts if part and part.problem)
                except IndexDamaged:
                    pass  # It is marked, and is begun again at the next tick.
                except (SpecdeskError, OSError) as error:
                    if self.problem != str(error):
                        log.error(f"Could not write the index: {error}")
                    self.problem = str(error)
                if time.monotonic() > tidy_at:
                    release_freed_memory()
                    tidy_at = time.monotonic() + TIDY_SECONDS
                self._stop.wait(TICK_SECONDS)
        finally:
            self._dismiss()
            self._lock.release(force=True)

    def _tend(self, tickets: Tickets) -> None:
        database = self._store.database
        if self._chosen is None or database.damaged or not database.path.exists():
            self._dismiss()
            database.prepare()
            self._chosen = None
        restart = time.monotonic() > self._restart_after
        for folder, keeper in list(self._roots.items()):
            if folder not in tickets or (restart and not keeper.alive):
                self._roots.pop(folder).close()
                self._restart_after = time.monotonic() + RETRY_SECONDS
        if self._chosen != set(tickets):
            self._store.keep_only(tickets)
            prefixes = tuple(map(snapshot_prefix, tickets))
            names = (path.name for path in self._store.directory.glob("*.names"))
            sweep(self._store, "*.names", {name for name in names if name.startswith(prefixes)})
            self._chosen = set(tickets)
        for folder, ticket in tickets.items():
            if folder in self._roots:
                self._roots[folder].ticket = ticket
            elif self._only is None or folder in self._only:
                self._roots[folder] = RootKeeper(self._store, folder, ticket, self._watch)
        if self._reads_contents and not self._contents:
            self._contents = ContentKeeper(self._store)

    def _dismiss(self) -> None:
        if self._contents:
            self._contents.close()
        self._contents = None
        while self._roots:
            self._roots.popitem()[1].close()
