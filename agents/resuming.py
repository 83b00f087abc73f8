"""Checkpoints for a graph that has no job around it, so that repeating a command resumes it."""

import contextlib
import hashlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from langgraph.checkpoint.sqlite import SqliteSaver

from services.model.errors import Transient, Unavailable
from utils.settings import Settings

KEEP_SECONDS = 24 * 3600


@contextlib.contextmanager
def resumable(kind: str, task: object, settings: Settings) -> Iterator[SqliteSaver]:
    """A task is known again by its repr. Its file is its own, since no job's deletion clears it."""
    folder = settings.home / "cache" / kind
    model = settings.endpoint and (settings.endpoint.url, settings.endpoint.model)
    name = hashlib.sha256(ascii((task, model)).encode()).hexdigest()[:32]
    path: Path | None = folder / f"{name}.db"
    with contextlib.ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _forget_stale(folder)
            stack.enter_context(FileLock(folder / f"{name}.lock", timeout=0))
        except (Timeout, OSError):  # The same is being done in another window.
            path = None
        try:
            file = sqlite3.connect(path or ":memory:", check_same_thread=False)
            with contextlib.closing(file):
                yield SqliteSaver(file)
        except (Transient, Unavailable):
            raise  # The endpoint may come back.
        except Exception:
            _remove(path)  # Going on would only fail in the same way.
            raise
        _remove(path)


def _remove(path: Path | None) -> None:
    for one in path.parent.glob(f"{path.name}*") if path else ():
        with contextlib.suppress(OSError):
            one.unlink()


def _forget_stale(folder: Path) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > KEEP_SECONDS:
                _remove(path)
