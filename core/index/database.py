"""A SQLite file that can be thrown away, because all that it holds can be found again."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from utils.errors import SpecdeskError

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class IndexDamaged(SpecdeskError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"The index file {path.name} is damaged.", "It is being rebuilt: try again shortly."
        )


class Database:
    """Nobody keeps a connection, so the writer can delete a damaged file, even on Windows.

    The format's version is in the file's name, so two versions of Specdesk never share one.
    """

    def __init__(self, path: Path, schema: str) -> None:
        self.path = path
        self._schema = schema
        self._mark = path.with_suffix(".damaged")

    @property
    def damaged(self) -> bool:
        return self._mark.exists()

    def prepare(self) -> None:
        """For the writer: create the file, or begin it again if anyone found it damaged."""
        if not self.damaged:
            with contextlib.suppress(IndexDamaged):
                return self._create()
        for ending in ("-wal", "-shm", ""):
            Path(f"{self.path}{ending}").unlink(missing_ok=True)
        self._create()
        self._mark.unlink(missing_ok=True)

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent state. Before the writer has made the file, an empty one."""
        if self.path.exists():
            with self._connection() as connection:
                connection.execute("BEGIN")
                if connection.execute("PRAGMA user_version").fetchone()[0]:
                    yield connection
                    return
        with contextlib.closing(sqlite3.connect(":memory:")) as empty:
            empty.executescript(self._schema)
            yield empty

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of it is stored, or none."""
        with self._connection() as connection:
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def _create(self) -> None:
        with self._connection() as connection:
            if not connection.execute("PRAGMA user_version").fetchone()[0]:
                connection.execute("PRAGMA journal_mode = WAL")
                connection.executescript(f"BEGIN; {self._schema}; PRAGMA user_version = 1; COMMIT")

    @contextlib.contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(self.path, 30, isolation_level=None)) as opened:
                yield opened
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                raise SpecdeskError(
                    f"The index in {self.path.parent} could not be used: {error}.",
                    "Check the free space there, or set SPECDESK_HOME to another folder.",
                ) from error
            with contextlib.suppress(OSError):
                self._mark.touch()
            raise IndexDamaged(self.path) from error
