"""The reviewer's decisions. They are only appended, so two windows cannot lose each other's."""

from collections.abc import Sequence
from dataclasses import asdict

import sqlalchemy as sa

from core.review.model import Decision, Evidence
from services.store.tables import decisions, threads
from utils.database import Database
from utils.errors import NotFound, TooLarge

FORMAT = 1
MOST_IN_A_THREAD = 50_000


class Decisions:
    """They belong to a review's thread: every re-run has them, and they go with its last job."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, owner_id: str, thread_id: str, made: Sequence[Decision]) -> None:
        if self.count(owner_id, thread_id) + len(made) > MOST_IN_A_THREAD:
            raise TooLarge(f"A review takes {MOST_IN_A_THREAD:,} decisions.")
        own = sa.select(threads.c.id).where(
            threads.c.id == thread_id, threads.c.owner_id == owner_id
        )
        place = {"owner_id": owner_id, "thread_id": thread_id, "format": FORMAT}
        with self._database.write() as connection:
            if connection.scalar(own.with_for_update()) is None:
                raise NotFound("That review has been deleted.")
            connection.execute(decisions.insert(), [place | {"decision": asdict(d)} for d in made])

    def count(self, owner_id: str, thread_id: str) -> int:
        query = sa.select(sa.func.count()).where(*_of(owner_id, thread_id))
        with self._database.read() as connection:
            return int(connection.scalar(query) or 0)

    def of(self, owner_id: str, thread_id: str) -> list[Decision]:
        query = sa.select(decisions.c.decision).where(*_of(owner_id, thread_id))
        with self._database.read() as connection:
            rows = connection.scalars(query.order_by(decisions.c.id)).all()
        return [
            Decision(**row | {"place": row["place"] and Evidence(**row["place"])}) for row in rows
        ]


def _of(owner_id: str, thread_id: str) -> tuple[sa.ColumnElement[bool], ...]:
    return decisions.c.owner_id == owner_id, decisions.c.thread_id == thread_id
