"""A job as plain values, and the one way in which its row changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from services.store.files import find_file
from services.store.tables import files, job_events, job_files, job_results, jobs

FORMAT = 1

Status = Literal["queued", "running", "needs_input", "completed", "failed", "cancelled"]
ENDED: tuple[Status, ...] = ("completed", "failed", "cancelled")
Place = Literal["any", "app"]
"""Where a job can run: on any worker, or only on the app's host."""
Side = Literal["input", "artifact"]
Step = dict[str, str]
"""`step`, and a `status`: pending, running or completed."""


@dataclass(frozen=True, slots=True)
class JobFile:
    id: str
    name: str
    size: int
    sha256: str
    role: str | None
    """An input's role, if one was stated. An artifact's key, such as `xlsx`."""


@dataclass(slots=True)
class Job:
    id: str
    owner_id: str
    thread_id: str
    """Shared with the job's re-runs and follow-ups."""
    kind: str
    title: str
    request: str
    options: dict[str, Any]
    status: Status
    plan: list[Step]
    current_step: str
    progress: float
    questions: list[dict[str, Any]]
    summary: str
    error: str | None
    attempt: int
    worker: str | None
    last_event: int
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    inputs: list[JobFile] = field(default_factory=list)
    artifacts: list[JobFile] = field(default_factory=list)
    """The first is the main file."""
    result: dict[str, Any] | None = None
    """None until it is completed, and in lists."""

    @property
    def ended(self) -> bool:
        return self.status in ENDED

    @property
    def question(self) -> dict[str, Any] | None:
        """What it waits for: `text` and `choices`."""
        return _open_question(self.status, self.questions)


@dataclass(frozen=True, slots=True)
class Event:
    number: int
    type: Literal["status", "progress"]
    data: dict[str, Any]


_COLUMNS = [member.name for member in fields(Job) if member.name in jobs.c]


def load_jobs(connection: sa.Connection, query: "sa.Select[Any]") -> list[Job]:
    found = {
        row.id: Job(**{name: getattr(row, name) for name in _COLUMNS})
        for row in connection.execute(query)
    }
    linked = sa.select(job_files, files.c.name, files.c.size, files.c.sha256).join(files)
    linked = linked.where(job_files.c.job_id.in_(found)).order_by(job_files.c.position)
    for row in connection.execute(linked):
        job = found[row.job_id]
        file = JobFile(row.file_id, row.name, row.size, row.sha256, row.role)
        (job.inputs if row.side == "input" else job.artifacts).append(file)
    return list(found.values())


def change(
    connection: sa.Connection, now: datetime, job_id: str, *conditions: Any, **values: Any
) -> bool:
    """Update a job and record the event, if the conditions hold. Returns whether they did."""
    if values.get("status") in ENDED:
        values["finished_at"] = now
    update = jobs.update().where(jobs.c.id == job_id, *conditions)
    update = update.values(**values, last_event=jobs.c.last_event + 1)
    row = connection.execute(update.returning(jobs)).first()
    if row is None:
        return False
    data = {
        "job_id": job_id,
        "status": row.status,
        "current_step": row.current_step,
        "progress": row.progress,
        "execution_plan": row.plan,
        "question": _open_question(row.status, row.questions),
        "error": row.error,
    }
    kind = "status" if "status" in values else "progress"
    event = {"number": row.last_event, "type": kind, "data": data, "created_at": now}
    connection.execute(job_events.insert(), {"job_id": job_id, **event})
    return True


def link_files(
    connection: sa.Connection,
    owner_id: str,
    job_id: str,
    side: Side,
    given: Sequence[tuple[str, str | None]],
) -> None:
    """Attach files, each an id and a role. Raises NotFound unless all are the owner's."""
    for position, (file_id, role) in enumerate(given):
        find_file(connection, owner_id, file_id)
        row = {"side": side, "position": position, "file_id": file_id, "role": role}
        connection.execute(job_files.insert(), {"job_id": job_id, **row})


def set_outputs(
    connection: sa.Connection,
    owner_id: str,
    job_id: str,
    result: dict[str, Any],
    artifacts: Sequence[tuple[str, str]],
) -> None:
    """Replace the result, and the artifacts, each a key and a file's id."""
    connection.execute(job_results.delete().where(job_results.c.job_id == job_id))
    connection.execute(job_results.insert(), {"job_id": job_id, "result": result})
    old = (job_files.c.job_id == job_id, job_files.c.side == "artifact")
    connection.execute(job_files.delete().where(*old))
    link_files(connection, owner_id, job_id, "artifact", [(id_, key) for key, id_ in artifacts])


def _open_question(status: str, questions: list[dict[str, Any]]) -> dict[str, Any] | None:
    if status != "needs_input":
        return None
    return {"text": questions[-1]["text"], "choices": questions[-1]["choices"]}
