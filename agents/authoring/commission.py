"""What is asked for, and the means that the host lends for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from utils.errors import SpecdeskError
from utils.settings import Settings

if TYPE_CHECKING:
    from agents.search.model import Search
    from core.documents.reader import Reader
    from core.index.index import FileIndex
    from services.store import Store
    from services.store.memory import Memory

LONGEST_REQUEST = 20_000
MOST_FILES = 20


@dataclass(frozen=True, slots=True)
class Commission:
    request: str
    files: Sequence[tuple[Path, str | None]] = ()
    """Each with its role: `source`, `picture`, or None to tell from the file and the request."""
    reviews: Sequence[tuple[str, Mapping[str, Any]]] = ()
    """Comparisons, each by its name and as its JSON."""
    template: bytes | None = None
    web: bool = False
    index: bool = True
    unattended: bool = True
    session: str = "default"


class Host(Protocol):
    """Where the graph runs: in a job, or in the caller's own thread."""

    @property
    def id(self) -> str: ...
    @property
    def owner_id(self) -> str: ...
    @property
    def store(self) -> "Store": ...
    def set_plan(self, steps: Sequence[str], /) -> None: ...
    def step(self, name: str, /) -> None: ...
    def progress(self, stage: str, done: float, /) -> None: ...
    def checkpointer(self) -> Any: ...
    def run_graph(self, graph: Any, inputs: Any, /) -> Any: ...


@dataclass(frozen=True, slots=True)
class Means:
    settings: Settings
    host: Host
    memory: "Memory"
    reader: Callable[[], "Reader"]
    index: "FileIndex"
    search: Callable[[str], "Search"]
    research: Callable[[str, dict[str, Any]], dict[str, Any]]
    """Calls a tool of the `research` server."""


def check_request(request: str, files: int, settings: Settings) -> None:
    """Refuse at once what could only fail later."""
    if not request.strip():
        raise SpecdeskError("The request is empty.", "Say what to write, and for whom.")
    if len(request) > LONGEST_REQUEST:
        raise SpecdeskError(
            f"The request has more than {LONGEST_REQUEST:,} characters.",
            "Attach the rest as a file.",
        )
    if files > MOST_FILES:
        raise SpecdeskError(f"More than {MOST_FILES} files are attached.", "Leave some out.")
    if settings.endpoint is None:
        raise SpecdeskError(
            f"Writing needs a model, and no model is set. {settings.model_problem}".strip(),
            "Enter one under Settings or in .env. Your own Markdown can be rendered without one.",
        )
