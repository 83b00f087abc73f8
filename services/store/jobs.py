"""Jobs as their owners use them. Every method takes the owner, and finds only what is theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from services.store.checkpoints import delete_checkpoints
from services.store.files import Files
from services.store.job import (
    ENDED,
    FORMAT,
    Event,
    Job,
    Place,
    change,
    link_files,
    load_jobs,
    set_outputs,
)
from services.store.tables import (
    files,
    job_events,
    job_files,
    job_results,
    jobs,
    log_records,
    threads,
)
from utils.database import Database, new_id, storable
from utils.errors import Conflict, NotFound, TooMany

_QUEUE_LOCK = 2


@dataclass(frozen=True, slots=True)
class NewJob:
    kind: str
    title: str
    request: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    files: Sequence[tuple[str, str | None]] = ()
    """Each an id and a role."""
    plan: Sequence[str] = ()
    follows: str | None = None
    """The job whose thread it joins."""
    idempotency_key: str | None = None
    place: Place = "any"


class Jobs:
    def __init__(self, database: Database, files: Files) -> None:
        self._database = database
        self._files = files

    def add(
        self,
        owner_id: str,
        new: NewJob,
        most_queued: int | None = None,
        most_own: int | None = None,
    ) -> Job:
        """Queue a job. Once this returns, no crash can lose it."""
        with self._database.write() as connection:
            self._database.exclude_others(connection, _QUEUE_LOCK)
            if earlier := _repeated(connection, owner_id, new):
                return earlier
            _check_room(connection, owner_id, most_queued, most_own)
            job_id, now = new_id(), self._database.now(connection)
            mine = {"owner_id": owner_id, "created_at": now}
            if new.follows is not None:
                thread_id = _find(connection, owner_id, new.follows).thread_id
            else:
                thread_id = new_id()
                connection.execute(threads.insert(), {"id": thread_id, **mine})
            row = {
                "id": job_id,
                "thread_id": thread_id,
                "kind": new.kind,
                "format": FORMAT,
                "title": new.title,
                "request": new.request,
                "options": new.options,
                "idempotency_key": new.idempotency_key,
                "place": new.place,
                "status": "queued",
                "plan": [{"step": step, "status": "pending"} for step in new.plan],
                "current_step": "",
                "questions": [],
                "summary": "",
                **dict.fromkeys(("progress", "attempt", "crashes", "last_event"), 0),
            }
            connection.execute(jobs.insert(), row | mine)
            link_files(connection, owner_id, job_id, "input", new.files)
            change(connection, now, job_id, status="queued", current_step="Waiting for a worker")
            return _find(connection, owner_id, job_id)

    def get(self, owner_id: str, job_id: str, with_result: bool = True) -> Job:
        with self._database.read() as connection:
            job = _find(connection, owner_id, job_id)
            if with_result and job.status == "completed":
                result = sa.select(job_results.c.result).where(job_results.c.job_id == job_id)
                job.result = connection.scalar(result)
            return job

    def recent(
        self,
        owner_id: str,
        kind: str | None = None,
        thread_id: str | None = None,
        words: str = "",
        limit: int = 50,
        offset: int = 0,
    ) -> list[Job]:
        """Newest first, without results. Each word must be in a text or a file's name."""
        query = sa.select(jobs).where(jobs.c.owner_id == owner_id)
        if kind:
            query = query.where(jobs.c.kind == kind)
        if thread_id:
            query = query.where(jobs.c.thread_id == thread_id)
        for word in words.split()[:10]:
            named = sa.select(job_files.c.job_id).join(files)
            named = named.where(files.c.name.icontains(word, autoescape=True))
            texts = (jobs.c.title, jobs.c.summary, jobs.c.request, jobs.c.status)
            told = [text.icontains(word, autoescape=True) for text in texts]
            query = query.where(
                sa.or_(*told, named.where(job_files.c.job_id == jobs.c.id).exists())
            )
        query = query.order_by(jobs.c.created_at.desc(), jobs.c.id).limit(limit).offset(offset)
        with self._database.read() as connection:
            return load_jobs(connection, query)

    def events(self, owner_id: str, job_id: str, after: int = 0) -> tuple[list[Event], bool]:
        """The events numbered above `after`, and whether the job has ended."""
        state = sa.select(jobs.c.status, jobs.c.last_event).where(*_mine(owner_id, job_id))
        query = sa.select(job_events.c.number, job_events.c.type, job_events.c.data)
        query = query.where(job_events.c.job_id == job_id, job_events.c.number > after)
        with self._database.read() as connection:
            if (job := connection.execute(state).first()) is None:
                raise _no_job(job_id)
            rows = connection.execute(query.order_by("number")) if job.last_event > after else ()
            return [Event(*row) for row in rows], job.status in ENDED

    def cancel(self, owner_id: str, job_id: str) -> Job:
        """Takes effect at once: whatever a worker still does for the job is refused."""
        with self._database.write() as connection:
            job = _find(connection, owner_id, job_id, lock=True)
            if job.status in ("completed", "failed"):
                raise Conflict(f"The job has already {job.status}.")
            if not job.ended:
                now = self._database.now(connection)
                change(connection, now, job_id, status="cancelled", current_step="Cancelled")
            return _find(connection, owner_id, job_id)

    def answer(self, owner_id: str, job_id: str, text: str) -> Job:
        with self._database.write() as connection:
            job = _find(connection, owner_id, job_id, lock=True)
            if job.status != "needs_input":
                raise Conflict(f"The job is waiting for no answer: it is {job.status}.")
            job.questions[-1]["answer"] = text
            values = {"questions": job.questions, "current_step": "Waiting for a worker"}
            change(connection, self._database.now(connection), job_id, status="queued", **values)
            return _find(connection, owner_id, job_id)

    def revise(
        self,
        owner_id: str,
        job_id: str,
        *,
        result: dict[str, Any],
        artifacts: Sequence[tuple[str, str]],
        summary: str | None = None,
    ) -> None:
        """Replace a completed job's result and artifacts, each of them a key and a file's id."""
        with self._database.write() as connection:
            job = _find(connection, owner_id, job_id, lock=True)
            if job.status != "completed":
                raise Conflict(f"The job has no result to change: it is {job.status}.")
            set_outputs(connection, owner_id, job_id, result, artifacts)
            if summary is not None:
                connection.execute(jobs.update().where(jobs.c.id == job_id), {"summary": summary})
            self._let_go(connection, [file.id for file in job.artifacts])

    def summarise(self, owner_id: str, job_id: str, summary: str) -> None:
        own = (jobs.c.id == job_id, jobs.c.owner_id == owner_id)
        with self._database.write() as connection:
            connection.execute(jobs.update().where(*own), {"summary": summary})

    def delete(self, owner_id: str, job_id: str) -> None:
        """Remove a job in any state, with its log, its checkpoints and the files only it uses."""
        with self._database.write() as connection:
            job = _find(connection, owner_id, job_id, lock=True)
            connection.execute(jobs.delete().where(jobs.c.id == job_id))
            connection.execute(log_records.delete().where(log_records.c.job_id == job_id))
            unused = ~sa.exists().where(jobs.c.thread_id == job.thread_id)
            thread = threads.delete().where(threads.c.id == job.thread_id, unused)
            gone = [job_id, job.thread_id] if connection.execute(thread).rowcount else [job_id]
            self._let_go(connection, [file.id for file in job.artifacts])
        delete_checkpoints(self._database, gone)
        self._files.sweep([file.id for file in (*job.inputs, *job.artifacts)])

    def ended_before(self, age: timedelta, limit: int = 100) -> list[tuple[str, str]]:
        """The owners and ids of jobs that ended longer ago than `age`."""
        with self._database.read() as connection:
            old = jobs.c.finished_at < self._database.now(connection) - age
            query = sa.select(jobs.c.owner_id, jobs.c.id).where(old).limit(limit)
            return [(row.owner_id, row.id) for row in connection.execute(query)]

    def _let_go(self, connection: sa.Connection, file_ids: list[str]) -> None:
        until = {"keep_until": self._database.now(connection)}
        connection.execute(files.update().where(files.c.id.in_(file_ids)), until)


def _mine(owner_id: str, job_id: str) -> tuple[Any, Any]:
    return jobs.c.id == job_id, jobs.c.owner_id == owner_id


def _no_job(job_id: str) -> NotFound:
    return NotFound(f"There is no job {job_id[:64]!r}.", "It may have been deleted.")


def _find(connection: sa.Connection, owner_id: str, job_id: str, lock: bool = False) -> Job:
    query = sa.select(jobs).where(*_mine(owner_id, job_id))
    if found := load_jobs(connection, query.with_for_update() if lock else query):
        return found[0]
    raise _no_job(job_id)


def _repeated(connection: sa.Connection, owner_id: str, new: NewJob) -> Job | None:
    if new.idempotency_key is None:
        return None
    same = (jobs.c.owner_id == owner_id, jobs.c.idempotency_key == new.idempotency_key)
    for job in load_jobs(connection, sa.select(jobs).where(*same)):
        before = [job.kind, job.request, job.options, [[f.id, f.role] for f in job.inputs]]
        if before != storable([new.kind, new.request, new.options, list(new.files)]):
            raise Conflict("That Idempotency-Key was used for another request.", "Make a new one.")
        return job
    return None


def _check_room(
    connection: sa.Connection, owner_id: str, most_queued: int | None, most_own: int | None
) -> None:
    own = sa.func.count().filter(jobs.c.owner_id == owner_id)
    query = sa.select(sa.func.count(), own).select_from(jobs).where(jobs.c.status == "queued")
    everyones, owners = connection.execute(query).one()
    if most_own is not None and owners >= most_own:
        raise TooMany(
            f"You have {owners:,} jobs waiting, which is the limit.",
            "Send this one again when some have run.",
        )
    if most_queued is not None and everyones >= most_queued:
        raise TooMany(
            f"The queue is full: {everyones:,} jobs are waiting.", "Send this one again later."
        )
