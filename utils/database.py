"""One way to use SQLite and PostgreSQL: transactions, a shared clock and column types."""

import contextlib
import json
import math
import re
import sqlite3
import threading
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from utils.errors import SpecdeskError, Unavailable
from utils.logs import redact

BUSY_SECONDS = 30
CONNECT_SECONDS = 5
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ADVISORY_LOCKS = 0x5350_4543
"""Keeps our PostgreSQL advisory locks apart from another program's."""


def new_id() -> str:
    return uuid.uuid4().hex


def utc_now() -> datetime:
    return datetime.now(UTC)


def storable(value: Any) -> Any:
    """A copy without what one of the databases refuses: NUL, half a character, NaN."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


class Words(sa.TypeDecorator[str]):
    """Text from anywhere."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return storable(value)


class Moment(sa.TypeDecorator[datetime]):
    """A time with its zone, read back in UTC. SQLite has no zones, so it is given UTC too."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


Id = Words
"""Ids are looked up as a client gave them, so they too may hold anything."""
Json = sa.JSON(none_as_null=True)


class Database:
    """Safe to share between threads. A server that does not answer raises Unavailable."""

    def __init__(self, url: str, default_file: Path) -> None:
        self.url = _parse(url, default_file)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgres_engine(self.url)
        # SQLite's own waiting is by polling, which starves some of many threads.
        self._turn = threading.Lock() if self.is_sqlite else contextlib.nullcontext()

    def __str__(self) -> str:
        if self.is_sqlite:
            return f"SQLite at {self.url.database}"
        return f"PostgreSQL at {self.url.host or 'its socket'}/{self.url.database or ''}"

    def close(self) -> None:
        self.engine.dispose()

    @contextlib.contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """All the queries inside see one state of the database."""
        with self.explained(), self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextlib.contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction. Do not begin another inside it: SQLite has one writer."""
        with self.explained(), self._turn, self.engine.begin() as connection:
            if self.is_sqlite:
                # A plain BEGIN takes the lock at the first write, and cannot wait for it then.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def exclude_others(self, connection: sa.Connection, lock: int) -> None:
        """Within `write`, keep out whoever asks for the same lock, until the transaction ends."""
        if not self.is_sqlite:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCKS, lock)))

    def now(self, connection: sa.Connection) -> datetime:
        """The time by the one clock that all hosts share."""
        if self.is_sqlite:
            return utc_now()
        return connection.execute(sa.select(sa.func.clock_timestamp(type_=Moment))).scalar_one()

    def release_space(self) -> None:
        """Give deleted content's room back to the disk. PostgreSQL sees to that by itself."""
        if self.is_sqlite:
            with self.explained(), self._turn, self.engine.connect() as connection:
                # Only a script steps the pragma to its end. The bound keeps the lock brief.
                driver: Any = connection.connection.driver_connection
                driver.executescript("PRAGMA incremental_vacuum(25000)")

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DatabaseError, sa.exc.InterfaceError, sa.exc.TimeoutError) as error:
            # SQLite reports a damaged file by the base class. The other subclasses are our faults.
            if isinstance(
                error, sa.exc.IntegrityError | sa.exc.ProgrammingError | sa.exc.DataError
            ):
                raise
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            remedy = (
                "Check the free space and the folder's permissions, or restore a backup."
                if self.is_sqlite
                else "Check that it is running, and check SPECDESK_DATABASE_URL."
            )
            raise Unavailable(f"{self} cannot be used: {redact(cause)}.", remedy) from error


def _parse(text: str, default_file: Path) -> sa.URL:
    if not text:
        return sa.URL.create("sqlite", database=str(default_file))
    with contextlib.suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(text)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return sa.URL.create("sqlite", database=str(Path(url.database or "").absolute()))
    raise SpecdeskError(
        "SPECDESK_DATABASE_URL is not a database's address.",
        "Give one like postgresql://USER:PASSWORD@HOST/specdesk, or unset it to use SQLite.",
    )


def _encode(value: Any) -> str:
    return json.dumps(storable(value), ensure_ascii=False, separators=(",", ":"))


# Parameters hold users' text and password hashes, which an error's message must not.
_ENGINE: dict[str, Any] = {"json_serializer": _encode, "hide_parameters": True}


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    path = Path(url.database or "")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Not `touch` on an existing file: closing a descriptor drops this process's SQLite locks.
        if not path.exists():
            path.touch(0o600)
    except OSError as error:
        raise SpecdeskError(
            f"{path} could not be made: {error.strerror or error}.",
            "Set SPECDESK_HOME to a folder that you may write to.",
        ) from error
    arguments = {"timeout": BUSY_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=arguments, max_overflow=-1, **_ENGINE)

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(
            "PRAGMA foreign_keys=ON; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
            "PRAGMA journal_size_limit=16000000;"
        )
        # SQLite's own lower() knows only ASCII.
        connection.create_function("lower", 1, lambda text: text and text.lower())

    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    # The keepalives notice a host that vanished. The last option frees the rows that it locked.
    arguments = {
        "connect_timeout": CONNECT_SECONDS,
        "keepalives_idle": 10,
        "keepalives_interval": 3,
        "keepalives_count": 3,
        "application_name": "specdesk",
        "options": "-c idle_in_transaction_session_timeout=60s",
    }
    arguments = {name: value for name, value in arguments.items() if name not in url.query}
    try:
        return sa.create_engine(
            url, connect_args=arguments, pool_pre_ping=True, pool_size=5, max_overflow=10, **_ENGINE
        )
    except ImportError as error:
        raise missing_extra("PostgreSQL") from error


def missing_extra(what: str) -> SpecdeskError:
    return SpecdeskError(
        f"The packages for {what} are not installed.",
        'In Specdesk\'s folder, run: uv tool install ".[distributed]"',
    )
