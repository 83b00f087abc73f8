"""What a kind of job supplies, and what it is given before it is queued."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict

from services.store import Store
from services.store.job import Job, JobFile
from utils.settings import Settings

if TYPE_CHECKING:
    from app.desk import Desk
    from app.jobs.context import JobContext


class Options(BaseModel):
    """A misspelt option is refused, since ignoring it would change the result unseen."""

    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True, slots=True)
class Submission:
    owner_id: str
    request: str
    files: Sequence[JobFile]
    options: Any
    """An instance of the kind's `options`."""
    settings: Settings
    store: Store


@dataclass(frozen=True, slots=True)
class Artifact:
    key: str
    """What `?artifact=` takes, such as `xlsx`."""
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Outcome:
    result: dict[str, Any]
    artifacts: Sequence[Artifact] = ()
    """The first is the main file."""
    summary: str = ""
    """One line for History."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    name: str
    label: str
    options: type[Options]
    plan: Sequence[str]
    accept: Callable[[Submission], str]
    """Runs in the app, and must be quick. Returns the title, or raises SpecdeskError."""
    run: Callable[["JobContext"], Outcome]
    """Runs in a worker, and again from the top after a crash or an answer."""
    roles: Sequence[str] = ()
    """Those that a file may be given."""
    uses_index: Callable[[Any], bool] | None = None
    """Whether a job with these options reads the file index, which no worker elsewhere has."""
    refresh: Callable[["Desk", Job, str], None] | None = None
    """Runs in the app. Brings a completed job's result and the named artifact up to date."""
