"""What every agent shares: the run that it works in, a voice in the log and a prompt."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, ClassVar, TypeVar

from utils.logs import Log, in_this_run
from utils.settings import Settings

if TYPE_CHECKING:
    from services.model import Model
    from services.model.replies import Reply

Progress = Callable[[str, float], None]
"""Told the stage in words, and how much of the whole is done, from 0 to 1."""

T = TypeVar("T")
U = TypeVar("U")


class Run:
    """One request to the executor, as its agents share it. Thread-safe."""

    def __init__(self, settings: Settings, progress: Progress | None = None) -> None:
        self.settings = settings
        self.notices: list[str] = []
        """What the user must be told beside the result."""
        self._progress = progress
        self._done = 0.0
        self._model: Model | None = None
        self._lock = threading.RLock()

    @property
    def has_model(self) -> bool:
        return self.settings.endpoint is not None

    @property
    def model(self) -> "Model":
        """Raises ModelError when none is set."""
        from services.model import Model

        with self._lock:
            self._model = self._model or Model(self.settings)
            return self._model

    def report(self, stage: str, done: float) -> None:
        """Tell the progress. It never runs backwards, whichever thread is first."""
        with self._lock:
            self._done = max(self._done, min(done, 1))
            if self._progress:
                self._progress(stage, self._done)

    def notice(self, *texts: str) -> None:
        with self._lock:
            self.notices[:] = dict.fromkeys([*self.notices, *texts])


class Agent:
    """A step of a run. Its instructions are in `prompts/`, under its name in lower case."""

    name: ClassVar[str]

    def __init__(self, run: Run) -> None:
        self.run = run
        self.log = Log(self.name)

    @property
    def instructions(self) -> str:
        from prompts import load_prompt

        return load_prompt(self.name.lower())

    def ask(self, material: str, shape: "type[Reply]") -> "Reply":
        """The model's answer about material that `quotes.fence` has wrapped. Raises ModelError."""
        return self.run.model.ask(self.instructions, material, shape, self.log)


def in_parallel(work: Callable[[T], U], items: Sequence[T], at_once: int) -> list[U]:
    """`work` on each item, in threads that log under this run. Results keep the items' order."""
    # Not a ThreadPoolExecutor: Python waits for its threads as it exits, so Ctrl+C would hang
    # until a slow model had answered.
    futures: list[Future[U]] = [Future() for _ in items]
    waiting = deque(zip(items, futures, strict=True))

    def take_turns() -> None:
        with contextlib.suppress(IndexError):
            while True:
                item, future = waiting.popleft()
                try:
                    future.set_result(work(item))
                except BaseException as error:
                    future.set_exception(error)

    for _ in range(min(at_once, len(items))):
        threading.Thread(target=in_this_run(take_turns), daemon=True).start()
    try:
        return [_result(future) for future in futures]
    finally:
        waiting.clear()


def _result(future: Future[U]) -> U:
    while not future.done():
        wait([future], 0.2)  # on Windows, Ctrl+C cannot break into a wait that has no end
    return future.result()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
