"""The log of every process, where its owner can read it."""

import contextlib
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from services.store.tables import jobs, log_records
from utils.database import Database
from utils.errors import Unavailable
from utils.logs import Level, Record, listening

FLUSH_SECONDS = 0.5
MOST_WAITING = 10_000
"""While the database is away. The oldest are dropped; the log's file still has them."""
KEEP = timedelta(days=14)
"""Records outside a job. A job's last as long as it does."""
MOST_OF_A_JOB = 2_000


@dataclass(frozen=True, slots=True)
class StoredRecord:
    id: int
    time: datetime
    level: Level
    agent: str
    run: str
    host: str
    message: str
    fields: dict[str, Any]


_COLUMNS = [
    log_records.c[name]
    for name in ("id", "created_at", "level", "agent", "run", "host", "message", "fields")
]


class LogRecords:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[dict[str, Any]] = deque(maxlen=MOST_WAITING)
        self._flushing = threading.Lock()
        self._host = socket.gethostname()

    @contextlib.contextmanager
    def collecting(self, whose: Callable[[], str | None] = lambda: None) -> Iterator[None]:
        """Store this process's records, in batches, so that logging never waits.

        `whose` is asked for the owner of a record that was not written `on_behalf_of` anyone.
        """
        stop = threading.Event()

        def add(record: Record, owner_id: str | None, job_id: str | None) -> None:
            self._add(record, owner_id or whose(), job_id)

        def keep_flushing() -> None:
            while not stop.wait(FLUSH_SECONDS):
                self.flush()

        threading.Thread(target=keep_flushing, name="log", daemon=True).start()
        try:
            with listening(add):
                yield
        finally:
            stop.set()
            self.flush()

    def flush(self) -> None:
        with self._flushing:
            rows = [self._waiting.popleft() for _ in range(len(self._waiting))]
            try:
                if rows:
                    with self._database.write() as connection:
                        connection.execute(log_records.insert(), rows)
            except Unavailable:
                self._waiting.extendleft(reversed(rows))

    def of_job(self, owner_id: str, job_id: str) -> list[StoredRecord]:
        """Oldest first."""
        mine = (log_records.c.owner_id == owner_id) & (log_records.c.job_id == job_id)
        return self._latest(mine, MOST_OF_A_JOB)

    def latest(self, owner_id: str, servers_too: bool, limit: int) -> list[StoredRecord]:
        """A user's records, oldest first. `servers_too` adds those that are nobody's."""
        records = self._latest(log_records.c.owner_id == owner_id, limit)
        if servers_too:  # Two queries use the index, where one with OR would sort.
            records += self._latest(log_records.c.owner_id.is_(None), limit)
        return sorted(records, key=lambda record: (record.time, record.id))[-limit:]

    def newest_id(self, owner_id: str, servers_too: bool) -> int:
        """Changes when `latest` has something new."""
        newest = sa.select(sa.func.max(log_records.c.id))
        owners = [owner_id, None] if servers_too else [owner_id]
        with self._database.read() as connection:
            ids = [connection.scalar(newest.where(log_records.c.owner_id == one)) for one in owners]
        return max(filter(None, ids), default=0)

    def prune(self) -> None:
        job_id = log_records.c.job_id
        named = sa.select(job_id).where(job_id.is_not(None)).except_(sa.select(jobs.c.id))
        with self._database.read() as connection:  # The search must not hold up the writers.
            deleted = connection.scalars(named.limit(500)).all()
            old = log_records.c.created_at < self._database.now(connection) - KEEP
        with self._database.write() as connection:
            connection.execute(log_records.delete().where(job_id.in_(deleted)))
            connection.execute(log_records.delete().where(job_id.is_(None), old))

    def _latest(self, condition: Any, limit: int) -> list[StoredRecord]:
        query = sa.select(*_COLUMNS).where(condition).order_by(log_records.c.id.desc())
        with self._database.read() as connection:
            return [StoredRecord(*row) for row in connection.execute(query.limit(limit))][::-1]

    def _add(self, record: Record, owner_id: str | None, job_id: str | None) -> None:
        self._waiting.append(
            {
                "owner_id": owner_id,
                "job_id": job_id,
                "created_at": datetime.fromisoformat(record.time),
                "host": self._host,
                "level": record.level,
                "agent": record.agent,
                "run": record.run,
                "message": record.message,
                "fields": record.fields,
            }
        )
