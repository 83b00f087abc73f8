"""What the app and every worker do in the background, so that none of them is needed for it."""

import contextlib
import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from services.store import Store
from utils.errors import NotFound
from utils.hosting import Hosting
from utils.logs import Log, describe_error, on_behalf_of

TIDY_SECONDS = 120
STOP_SECONDS = 10

log = Log("Jobs")


class Routines:
    """Threads that each repeat a task until the block ends. A failure never stops one."""

    def __init__(self) -> None:
        self._stopped = False
        self._threads: list[tuple[threading.Thread, threading.Event]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        for _thread, bell in self._threads:
            bell.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread, _bell in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def repeat(self, what: str, seconds: float, task: Callable[[], object]) -> threading.Event:
        """Setting the event that is returned cuts the pause short."""
        bell = threading.Event()

        def loop() -> None:
            failing = False
            while not self._stopped:
                try:
                    task()
                    if failing:
                        log.info(f"Can {what} again")
                    failing = False
                except Exception as error:
                    if not failing:
                        log.error(f"Cannot {what}", **describe_error(error))
                    failing = True
                bell.wait(seconds)
                bell.clear()

        thread = threading.Thread(target=loop, name=what, daemon=True)
        self._threads.append((thread, bell))
        thread.start()
        return bell


def keep_house(routines: Routines, store: Store, hosting: Hosting, home: Path) -> None:
    routines.repeat("recover jobs", pulse(hosting), lambda: recover(store))
    routines.repeat("tidy up", TIDY_SECONDS, lambda: tidy(store, hosting, home))


def pulse(hosting: Hosting) -> float:
    """Seconds between signs of life, so that several fit into a lease."""
    return hosting.lease.total_seconds() / 5


def recover(store: Store) -> None:
    for claim in store.queue.recover():
        with on_behalf_of(claim.owner_id, claim.job_id):
            log.warning("The job's worker fell silent", attempt=claim.attempt)


def tidy(store: Store, hosting: Hosting, home: Path) -> None:
    while hosting.keep and (old := store.jobs.ended_before(hosting.keep)):
        for owner_id, job_id in old:
            with contextlib.suppress(NotFound):  # Another process was quicker.
                store.jobs.delete(owner_id, job_id)
    store.files.sweep()
    store.logs.prune()
    store.database.release_space()
    remove_older(home / "work", "*", 2 * hosting.job_seconds)


def remove_older(parent: Path, pattern: str, seconds: float) -> None:
    """Delete the matching folders that have not changed for so long."""
    for folder in parent.glob(pattern):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > seconds:
                shutil.rmtree(folder)
