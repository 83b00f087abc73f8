"""Running the graph with no job around it. A run that was cut short goes on when it is repeated."""

import contextlib
import hashlib
import sqlite3
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from langgraph.checkpoint.sqlite import SqliteSaver

from agents.base import Progress
from agents.research.inquiry import Inquiry
from agents.research.model import FORMAT
from services.store.checkpoints import run_graph
from utils.settings import Settings

KEEP_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Foreground:
    saver: SqliteSaver
    progress: Progress | None

    def set_plan(self, steps: Sequence[str]) -> None:
        """Only a job keeps a plan."""

    def step(self, name: str, words: str, done: float) -> None:
        if self.progress:
            self.progress(words, done)

    def checkpointer(self) -> SqliteSaver:
        return self.saver

    def run_graph(self, graph: Any, inputs: Any) -> Any:
        return run_graph(graph, inputs, "research", lambda *_: "")


@contextlib.contextmanager
def foreground(
    inquiry: Inquiry, settings: Settings, progress: Progress | None
) -> Iterator[Foreground]:
    """Its checkpoints have a file of their own, since no job's deletion would clear them."""
    folder = settings.home / "cache" / "research"
    model = settings.endpoint and (settings.endpoint.url, settings.endpoint.model)
    name = hashlib.sha256(ascii((FORMAT, inquiry, model)).encode()).hexdigest()[:32]
    path: Path | None = folder / f"{name}.db"
    with contextlib.ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _forget_stale(folder)
            stack.enter_context(FileLock(folder / f"{name}.lock", timeout=0))
        except (Timeout, OSError):  # The same question is being asked in another window.
            path = None
        try:
            with contextlib.closing(
                sqlite3.connect(path or ":memory:", check_same_thread=False)
            ) as file:
                yield Foreground(SqliteSaver(file), progress)
        except Exception:
            _remove(path)  # Only an interruption is worth going on from.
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
