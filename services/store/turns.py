"""Taking turns at an outside service, among all the processes and hosts that share a database."""

import contextlib
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass

import sqlalchemy as sa

from services.store.tables import shared_values
from utils.database import Database
from utils.errors import TooMany

LEASE_SECONDS = 45
"""A turn lapses after this, so that a process that died in it holds nobody up for long."""
PATIENCE_SECONDS = 75
POLL_SECONDS = 0.25
FORMAT = 1
_LOCK = 21


@dataclass(slots=True)
class Turn:
    rest: float
    """Seconds for which nobody may follow. Raise it when the service asks for a pause."""


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextlib.contextmanager
    def take(self, service: str, rest: float) -> Iterator[Turn]:
        """Wait until the service is free, and keep it until `rest` seconds after leaving."""
        self.space(service, LEASE_SECONDS)
        turn = Turn(rest)
        try:
            yield turn
        finally:
            with self._database.write() as connection:
                self._database.exclude_others(connection, _LOCK)
                _hold(connection, service, self._now(connection), turn.rest)

    def space(self, service: str, seconds: float) -> None:
        """Wait until the service is free, and let nobody follow for `seconds`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wait := self._try(service, seconds):
            left = deadline - time.monotonic()
            # A wait within the lease may end at any moment. A longer one is the service's wish.
            if left <= 0 or wait > max(left, LEASE_SECONDS):
                raise TooMany(f"{service} is busy, or is limiting requests.", "Try again later.")
            time.sleep(min(wait, POLL_SECONDS * random.uniform(0.5, 1)))

    def _try(self, service: str, seconds: float) -> float:
        """How long the service is still held by another; 0 if it is now ours."""
        with self._database.write() as connection:
            self._database.exclude_others(connection, _LOCK)
            held = connection.scalar(sa.select(shared_values.c.value).where(_named(service)))
            now = self._now(connection)
            # If the clock was set back, the hold would last for as much longer.
            if held and held["since"] <= now < held["until"]:
                return float(held["until"] - now)
            _hold(connection, service, now, seconds)
            return 0

    def _now(self, connection: sa.Connection) -> float:
        return self._database.now(connection).timestamp()


def _named(service: str) -> sa.ColumnElement[bool]:
    return shared_values.c.name == f"turn at {service}"


def _hold(connection: sa.Connection, service: str, now: float, seconds: float) -> None:
    value = {"format": FORMAT, "since": now, "until": now + seconds}
    connection.execute(shared_values.delete().where(_named(service)))
    connection.execute(shared_values.insert(), {"name": f"turn at {service}", "value": value})
