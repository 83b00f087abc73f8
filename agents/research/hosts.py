"""Running the graph with no job around it. A run that was cut short goes on when it is repeated."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from langgraph.checkpoint.sqlite import SqliteSaver

from agents.base import Progress
from agents.research.inquiry import Inquiry
from agents.research.model import FORMAT
from agents.resuming import resumable
from services.store.checkpoints import run_graph
from utils.settings import Settings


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
    with resumable("research", (FORMAT, inquiry), settings) as saver:
        yield Foreground(saver, progress)
