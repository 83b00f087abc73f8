"""What is asked, and the means that the host lends for answering it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from agents.research.model import SOURCES, Report
from utils.errors import SpecdeskError
from utils.settings import Settings

if TYPE_CHECKING:
    from core.index.contents import ContentStore
    from core.review.catalogue import Catalogue

LONGEST_QUESTION = 2000
REMEMBERED_QUESTIONS = 10


@dataclass(frozen=True, slots=True)
class Inquiry:
    question: str
    sources: Sequence[str] = ("local",)
    share_local: bool = False
    """Whether what was read in the user's files may shape a query that leaves this computer."""
    previous: Report | None = None

    @classmethod
    def of(
        cls, question: str, sources: Sequence[str], share_local: bool, previous: Report | None
    ) -> "Inquiry":
        """From what a user typed."""
        typed = " ".join(question.encode(errors="replace").decode().replace("\0", " ").split())
        return cls(typed, tuple(dict.fromkeys(sources)), share_local, previous)

    def __post_init__(self) -> None:
        if not any(map(str.isalnum, self.question)):
            raise SpecdeskError("The question is empty.", "Say what you want to know.")
        if len(self.question) > LONGEST_QUESTION:
            raise SpecdeskError(
                f"The question has more than {LONGEST_QUESTION:,} characters.", "Shorten it."
            )
        unknown = [one for one in self.sources if one not in SOURCES]
        if unknown or not self.sources:
            raise SpecdeskError(
                f"{unknown[0][:40]!r} is not a source." if unknown else "No source is chosen.",
                f"Choose among {', '.join(SOURCES)}.",
            )

    @property
    def outside(self) -> list[str]:
        return [one for one in SOURCES if one in self.sources and one != "local"]

    @property
    def earlier(self) -> list[str]:
        asked = [*self.previous.earlier, self.previous.question] if self.previous else []
        return asked[-REMEMBERED_QUESTIONS:]


class Host(Protocol):
    """Where the graph runs: in a job, or in the caller's own thread."""

    def set_plan(self, steps: Sequence[str], /) -> None: ...
    def step(self, name: str, words: str, done: float, /) -> None: ...
    def checkpointer(self) -> Any: ...
    def run_graph(self, graph: Any, inputs: Any, /) -> Any: ...


@dataclass(frozen=True, slots=True)
class Means:
    settings: Settings
    host: Host
    catalogue: "Catalogue"
    contents: "ContentStore"
    call: Callable[[str, str, dict[str, Any]], dict[str, Any]]
    """Given an MCP server's name, a tool and its arguments."""
