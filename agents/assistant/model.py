"""What a turn of the assistant works with, and the state that its graph passes on."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, TypeVar

from services.store.workspace import Workspace
from utils.errors import Interruption
from utils.logs import in_this_run

Json = dict[str, Any]
Status = Literal["completed", "needs_input", "failed", "cancelled"]
T = TypeVar("T")

DESTROYS = "may delete or overwrite something"
MAYBE_DONE = "The reply ended during this call, which may have been done all the same."


class Stopped(Interruption):
    """The user stopped the turn."""


@dataclass(frozen=True, slots=True)
class Occasion:
    """What the host, never the model, tells a tool."""

    workspace: Workspace
    web: bool = False
    tell: Callable[[str, Json], None] = lambda _kind, _data: None
    """Hears each event."""
    stop: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def unless_stopped(self, work: Callable[[], T]) -> T:
        """In a thread that can be left behind, since a server's answer cannot be hurried."""
        self.check()
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=in_this_run(run), daemon=True).start()
        while not wait([outcome], 0.1).done:
            self.check()
        return outcome.result()


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    server: str
    description: str
    schema: Json
    call: Callable[[Json, Occasion], Json]
    """Raises SpecdeskError."""
    destructive: bool = False
    web: bool = False

    def for_the_model(self) -> Json:
        described = {"name": self.name, "description": " ".join(self.description.split())}
        return {"type": "function", "function": described | {"parameters": _lean(self.schema)}}


class State(TypedDict, total=False):
    """Plain JSON, so that a turn that waits for approval can be stored."""

    request: str
    messages: list[Json]
    """All that the model has been sent and has said."""
    queue: list[Json]
    """The calls that it asked for and that have not been made."""
    steps: list[Json]
    """The calls since the turn began or resumed, as the user sees them."""
    question: Json | None
    approved: bool | None
    """The answer about the first call in the queue."""
    usage: dict[str, int]
    notices: list[str]
    draft: str
    reply: str
    status: Status
    error: str | None


def _lean(node: Any) -> Any:
    """Without what costs tokens and guides no model. The server checks every limit itself."""
    if isinstance(node, list):
        return [_lean(item) for item in node]
    if not isinstance(node, dict):
        return node
    lean = {
        key: {name: _lean(one) for name, one in value.items()}
        if key in ("properties", "$defs") and isinstance(value, dict)
        else _lean(value)
        for key, value in node.items()
        if key not in ("title", "maxLength", "maxItems") and (key, value) != ("default", None)
    }
    with contextlib.suppress(KeyError, ValueError, TypeError):
        (only,) = (one for one in lean["anyOf"] if one != {"type": "null"})
        lean = only | {key: value for key, value in lean.items() if key != "anyOf"}
    return lean
