"""Running the graph in the caller's own thread, with no job around it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from agents.base import Progress
from services.store import LOCAL_USER, Store
from services.store.checkpoints import run_graph
from utils.database import new_id

THREAD = "writing"


@dataclass(frozen=True, slots=True)
class Foreground:
    store: Store
    ask: Callable[[str], str] | None
    report: Progress | None
    id: str = field(default_factory=new_id)
    owner_id: str = LOCAL_USER.id

    def set_plan(self, steps: Sequence[str]) -> None:
        """Only a job keeps a plan."""

    def step(self, name: str) -> None:
        """Each step reports its progress, too."""

    def progress(self, stage: str, done: float) -> None:
        if self.report:
            self.report(stage, done)

    def checkpointer(self) -> None:
        """It has none, and the graph keeps its checkpoints in a file."""

    def run_graph(self, graph: Any, inputs: Any) -> Any:
        if graph.get_state({"configurable": {"thread_id": THREAD}}).created_at:
            self.progress("Going on from where the same request was cut short", 0)
        return run_graph(graph, inputs, THREAD, lambda text, *_: self.ask(text) if self.ask else "")
