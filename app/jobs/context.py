"""What a running job can see and do."""

import contextlib
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.executor import AgentExecutor
from services.store import Store
from services.store.checkpoints import open_checkpointer, run_graph
from services.store.job import Job, Step
from services.store.queue import Claim
from utils.errors import Interruption, Unavailable

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

REPORT_SECONDS = 0.5
"""The least time between two events that differ only in their share done."""


class JobContext:
    """Safe to share between threads. Reporting raises Interruption once the job is not ours."""

    def __init__(
        self,
        job: Job,
        options: Any,
        store: Store,
        executor: AgentExecutor,
        folder: Path,
        closing: contextlib.ExitStack,
    ) -> None:
        self.id, self.thread_id, self.owner_id = job.id, job.thread_id, job.owner_id
        self.request, self.options = job.request, options
        self.store, self.executor, self.settings = store, executor, executor.settings
        self.folder = folder
        """Scratch, deleted when this run ends."""
        self.plan: list[Step] = job.plan
        self._job = job
        self._claim = Claim(job.id, job.owner_id, job.attempt)
        self._closing = closing
        self._words, self._done, self._reported = "", job.progress, 0.0
        self._checkpointer: BaseCheckpointSaver[Any] | None = None
        self._lock = threading.RLock()

    def inputs(self) -> list[tuple[Path, Any]]:
        """Local copies of the job's files, each with its role or None."""
        return [
            (self.store.files.copy_to(self.owner_id, file.id, self.folder / str(place)), file.role)
            for place, file in enumerate(self._job.inputs)
        ]

    def set_plan(self, steps: Sequence[str]) -> None:
        """Replace the plan. A step that it had before keeps its status."""
        with self._lock:
            known = {step["step"]: step["status"] for step in self.plan}
            self.plan = [{"step": step, "status": known.get(step, "pending")} for step in steps]
            self._report()

    def step(self, name: str, words: str = "", done: float | None = None) -> None:
        """Begin a step, which completes those before it. One not in the plan comes next."""
        with self._lock:
            names = [step["step"] for step in self.plan]
            if name not in names:
                begun = sum(step["status"] != "pending" for step in self.plan)
                names.insert(begun, name)
            at = names.index(name)
            statuses = ["completed"] * at + ["running"] + ["pending"] * len(names)
            plan = [{"step": n, "status": s} for n, s in zip(names, statuses, strict=False)]
            if plan != self.plan:
                self.plan, self._reported = plan, 0
            self.progress(words or name, at / len(names) if done is None else done)

    def progress(self, words: str, done: float) -> None:
        """Say what is happening, and how much of the whole is done, from 0 to 1."""
        with self._lock:
            news = words != self._words or time.monotonic() - self._reported > REPORT_SECONDS
            self._words, self._done = words, round(max(self._done, min(done, 1)), 3)
            if news:
                self._report()

    def ask(self, text: str, choices: Sequence[str] = (), key: str = "") -> str:
        """The user's answer. The first time, this run ends here; the run after the answer gets it.

        A question is known again by its text, or by `key` if the text may differ or recur.
        """
        key = key or text
        for question in self._job.questions:
            if question["key"] == key and question["answer"] is not None:
                return question["answer"]
        asked = {"key": key, "text": text, "choices": list(choices), "answer": None}
        raise Question([*self._job.questions, asked])

    def checkpointer(self) -> "BaseCheckpointSaver[Any]":
        with self._lock:
            if self._checkpointer is None:
                opening = open_checkpointer(self.store.database)
                self._checkpointer = self._closing.enter_context(opening)
            return self._checkpointer

    def run_graph(self, graph: Any, inputs: Any, **config: Any) -> Any:
        """Start or resume a graph that has this job's checkpointer. Its interrupts ask the user."""
        return run_graph(graph, inputs, self.id, self.ask, **config)

    def _report(self) -> None:
        self._reported = time.monotonic()
        with contextlib.suppress(Unavailable):  # The work can go on while the database restarts.
            if not self.store.queue.report(self._claim, self.plan, self._words, self._done):
                raise Interruption


class Question(Interruption):
    def __init__(self, questions: list[dict[str, Any]]) -> None:
        self.questions = questions
        """All that the job has asked. The last is open."""
