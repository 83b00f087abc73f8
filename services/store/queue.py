"""Jobs as workers use them.

A worker holds a job by a lease that it must renew. Each claim has a higher attempt number, and
every write names its attempt: a worker that was given up for dead can wake, but cannot write.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from services.store.job import FORMAT, Place, Step, change, set_outputs
from services.store.tables import jobs, workers
from utils.database import Database

MOST_CRASHES = 3


@dataclass(frozen=True, slots=True)
class Claim:
    job_id: str
    owner_id: str
    attempt: int


@dataclass(frozen=True, slots=True)
class Load:
    queued: int
    running: int
    workers: dict[str, int]
    """How many jobs each living worker runs at once."""


class Queue:
    """A method that takes a claim returns False, and changes nothing, once the claim is lost."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(
        self, worker: str, kinds: Collection[str], lease: timedelta, place: Place | None = None
    ) -> Claim | None:
        """Take the oldest job of the user who was served longest ago, so users take turns."""
        waiting = [jobs.c.status == "queued", jobs.c.kind.in_(kinds), jobs.c.format <= FORMAT]
        waiting += [jobs.c.place == place] if place else []
        with self._database.read() as connection:  # An idle worker must not take the write lock.
            owners = _in_turn(connection, waiting)
        for owner_id in owners:
            oldest = sa.select(jobs.c.id, jobs.c.attempt).where(
                *waiting, jobs.c.owner_id == owner_id
            )
            oldest = oldest.order_by(jobs.c.created_at).limit(1).with_for_update(skip_locked=True)
            with self._database.write() as connection:
                if row := connection.execute(oldest).first():
                    now, attempt = self._database.now(connection), row.attempt + 1
                    held = {"attempt": attempt, "worker": worker, "lease_until": now + lease}
                    begun = {"status": "running", "current_step": "Starting", "started_at": now}
                    change(connection, now, row.id, **held, **begun)
                    return Claim(row.id, owner_id, attempt)
        return None

    def holds(self, claim: Claim) -> bool:
        query = sa.select(jobs.c.id).where(jobs.c.id == claim.job_id, *_held(claim))
        with self._database.read() as connection:
            return connection.scalar(query) is not None

    def renew(self, claim: Claim, lease: timedelta) -> bool:
        with self._database.write() as connection:
            update = jobs.update().where(jobs.c.id == claim.job_id, *_held(claim))
            until = self._database.now(connection) + lease
            return bool(connection.execute(update, {"lease_until": until}).rowcount)

    def report(self, claim: Claim, plan: list[Step], current_step: str, progress: float) -> bool:
        return self._change(claim, plan=plan, current_step=current_step, progress=progress)

    def ask(self, claim: Claim, questions: list[dict[str, Any]]) -> bool:
        """Set the job aside, holding no worker, until the last of `questions` is answered."""
        step = "Waiting for your answer"
        return self._change(claim, status="needs_input", questions=questions, current_step=step)

    def complete(
        self,
        claim: Claim,
        plan: list[Step],
        summary: str,
        result: dict[str, Any],
        artifacts: Sequence[tuple[str, str]],
    ) -> bool:
        """The status, the result and the files, each a key and an id, appear together."""
        done = {"status": "completed", "current_step": "Done", "progress": 1, "summary": summary}
        with self._database.write() as connection:
            now = self._database.now(connection)
            if not change(connection, now, claim.job_id, *_held(claim), plan=plan, **done):
                return False
            set_outputs(connection, claim.owner_id, claim.job_id, result, artifacts)
            return True

    def fail(self, claim: Claim, error: str) -> bool:
        return self._change(claim, status="failed", current_step="Failed", error=error)

    def release(self, claim: Claim) -> bool:
        """Hand the job back, through no fault of its own."""
        return self._change(claim, status="queued", current_step="Waiting for a worker")

    def crashed(self, claim: Claim, *conditions: Any) -> bool:
        """The job's process died. It runs again, unless that has happened too often."""
        query = sa.select(jobs.c.crashes).where(jobs.c.id == claim.job_id, *_held(claim))
        with self._database.write() as connection:
            crashes = connection.scalar(query.where(*conditions).with_for_update())
            if crashes is None:
                return False
            values = {"status": "queued", "current_step": "Its worker stopped. Waiting for another"}
            if crashes + 1 >= MOST_CRASHES:
                error = (
                    f"The job's worker stopped in the middle of it {MOST_CRASHES} times, so it "
                    "was given up. A file may be damaged, or need more memory than there is."
                )
                values = {"status": "failed", "current_step": "Failed", "error": error}
            now = self._database.now(connection)
            return change(connection, now, claim.job_id, crashes=crashes + 1, **values)

    def recover(self) -> list[Claim]:
        """Take back the jobs whose leases have run out. Returns the claims that were ended."""
        query = sa.select(jobs.c.id, jobs.c.owner_id, jobs.c.attempt)
        with self._database.read() as connection:
            late = jobs.c.lease_until < self._database.now(connection)
            rows = connection.execute(query.where(jobs.c.status == "running", late)).all()
        return [Claim(*row) for row in rows if self.crashed(Claim(*row), late)]

    def announce(self, worker: str, slots: int, lease: timedelta) -> None:
        """Say that a worker lives. With no slots, that it has left."""
        with self._database.write() as connection:
            now = self._database.now(connection)
            forgotten = workers.c.alive_until < now - timedelta(days=1)
            connection.execute(workers.delete().where((workers.c.id == worker) | forgotten))
            if slots:
                row = {"id": worker, "slots": slots, "alive_until": now + lease}
                connection.execute(workers.insert(), row)

    def load(self) -> Load:
        active = sa.select(jobs.c.status, sa.func.count()).group_by(jobs.c.status)
        with self._database.read() as connection:
            rows = connection.execute(active.where(jobs.c.status.in_(("queued", "running"))))
            counts = dict(rows.all())
            alive = workers.c.alive_until > self._database.now(connection)
            rows = connection.execute(sa.select(workers.c.id, workers.c.slots).where(alive))
            slots = dict(rows.all())
        return Load(counts.get("queued", 0), counts.get("running", 0), slots)

    def _change(self, claim: Claim, **values: Any) -> bool:
        with self._database.write() as connection:
            now = self._database.now(connection)
            return change(connection, now, claim.job_id, *_held(claim), **values)


def _held(claim: Claim) -> tuple[Any, Any]:
    return jobs.c.status == "running", jobs.c.attempt == claim.attempt


def _in_turn(connection: sa.Connection, waiting: Sequence[Any]) -> list[str]:
    """The owners of waiting jobs. One who has had no job started since theirs came is first."""
    oldest = sa.func.min(jobs.c.created_at)
    since = connection.execute(
        sa.select(jobs.c.owner_id, oldest).where(*waiting).group_by(jobs.c.owner_id)
    ).all()
    if len(since) < 2:
        return [owner_id for owner_id, _ in since]
    latest = sa.select(jobs.c.owner_id, sa.func.max(jobs.c.started_at)).group_by(jobs.c.owner_id)
    latest = latest.where(jobs.c.owner_id.in_([owner_id for owner_id, _ in since]))
    served = dict(connection.execute(latest).all())
    turns = {owner_id: max(time, served[owner_id] or time) for owner_id, time in since}
    return sorted(turns, key=turns.__getitem__)
