"""The names on disk: for each chosen folder a snapshot, and a log of the changes since.

A snapshot is written whole under a new name, and only then named in the database. So a kill at
any moment leaves the old state or the new, and no mapped file is ever replaced.
"""

import contextlib
import json
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from core.index.database import Database, IndexDamaged
from core.index.folding import decode, encode
from core.index.lines import Mask, Rows
from core.index.results import Entry
from core.index.table import Table, listings_of

_SCHEMA = """
CREATE TABLE roots (path BLOB PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE changes (
    snapshot TEXT, folder BLOB, name BLOB, hides INTEGER, size INTEGER,
    modified REAL, created REAL, accessed REAL, PRIMARY KEY (snapshot, folder, name)
) WITHOUT ROWID
"""


@dataclass(slots=True)
class Root:
    """What the writer knows of a chosen folder."""

    path: str
    snapshot: str = ""
    revision: int = 0
    """Counts the batches in the snapshot's log."""
    answered: int = 0
    """The ticket that stood when the last finished scan began."""
    scanned_at: float = 0
    """When a scan last saw the whole folder."""
    seconds: float = 0
    entries: int = 0
    scanning: int | None = None
    """During a scan, the entries seen so far."""
    kept_by: Literal["watching", "polling"] = "polling"
    offline: str = ""
    """Why the folder cannot be seen now."""
    unreadable: list[str] = field(default_factory=list)
    anchors: dict[str, list[int]] = field(default_factory=dict)


class Change(NamedTuple):
    folder: str
    name: str
    hides: int | None
    """The snapshot's row that no longer holds."""
    entry: Entry | None
    """None when it is gone."""


class Segment(NamedTuple):
    table: Table
    alive: Mask


class RootView:
    """A snapshot with its log laid over it. Immutable."""

    def __init__(self, base: Table, changes: Sequence[Change] = ()) -> None:
        self.base = base
        self.logged = len(changes)
        alive = np.ones(len(base), bool)
        alive[[change.hides for change in changes if change.hides is not None]] = False
        fresh = Table.build(listings_of(change.entry for change in changes if change.entry))
        self.segments = Segment(base, alive), Segment(fresh, np.ones(len(fresh), bool))

    def known(self, folder: str, deep: bool = False) -> Iterator[tuple[Entry, int | None]]:
        """What the index holds in a folder, each with its row if that is the snapshot's."""
        for table, alive in self.segments:
            rows: Rows = table.rows_under(folder) if deep else table.rows_in(folder)
            rows = rows[alive[rows]]
            for entry, row in zip(table.entries(rows), rows.tolist(), strict=True):
                yield entry, row if table is self.base else None


class NameStore:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.database = Database(directory / "names-1.sqlite", _SCHEMA)
        self._views: dict[str, tuple[str, int, RootView]] = {}
        self._lock = threading.Lock()

    def roots(self) -> dict[str, Root]:
        with self.database.reading() as connection:
            return _roots(connection)

    def views(self, folders: Collection[str]) -> list[tuple[Root, RootView | None]]:
        """Each folder as it now stands; with no view before its first scan, or if damaged."""
        with self._lock:
            self._views = {path: kept for path, kept in self._views.items() if path in folders}
        return [self.view(folder) for folder in folders]

    def view(self, folder: str) -> tuple[Root, RootView | None]:
        # The second try is for a snapshot that the writer retired while we were reaching for it.
        for _ in range(2):
            with self._lock, self.database.reading() as connection:
                root = _roots(connection).get(folder, Root(folder))
                with contextlib.suppress(IndexDamaged):
                    return root, self._view(connection, root) if root.snapshot else None
        return root, None

    def save(self, root: Root, changes: Sequence[Change] = (), retired: str = "") -> None:
        """For the writer: the root's record, more changes, and the end of an older snapshot."""
        with self.database.writing() as connection:
            connection.execute("DELETE FROM changes WHERE snapshot = ?", [retired])
            connection.executemany(
                "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                " (size, modified, created, accessed) ="
                " (excluded.size, excluded.modified, excluded.created, excluded.accessed)",
                (
                    (root.snapshot, encode(folder), encode(name), hides, *(entry or [None] * 6)[2:])
                    for folder, name, hides, entry in changes
                ),
            )
            if changes:  # A file that came and went leaves no trace.
                connection.execute("DELETE FROM changes WHERE hides IS NULL AND size IS NULL")
            record = json.dumps(asdict(root))
            connection.execute("REPLACE INTO roots VALUES (?, ?)", [encode(root.path), record])

    def keep_only(self, folders: Collection[str]) -> None:
        with self.database.writing() as connection:
            for root in _roots(connection).values():
                if root.path not in folders:
                    connection.execute("DELETE FROM changes WHERE snapshot = ?", [root.snapshot])
                    connection.execute("DELETE FROM roots WHERE path = ?", [encode(root.path)])

    def _view(self, connection: sqlite3.Connection, root: Root) -> RootView:
        snapshot, revision, view = self._views.get(root.path, ("", 0, None))
        if view and (snapshot, revision) == (root.snapshot, root.revision):
            return view
        same = view and snapshot == root.snapshot
        base = view.base if view and same else Table.load(self.directory / root.snapshot)
        changes = []
        query = "SELECT * FROM changes WHERE snapshot = ?"
        for _, folder, name, hides, *numbers in connection.execute(query, [root.snapshot]):
            entry = Entry(decode(folder), decode(name), *numbers)
            changes.append(Change(*entry[:2], hides, None if numbers[0] is None else entry))
        view = RootView(base, changes)
        self._views[root.path] = root.snapshot, root.revision, view
        return view


def _roots(connection: sqlite3.Connection) -> dict[str, Root]:
    try:
        roots = [
            Root(**json.loads(row[0])) for row in connection.execute("SELECT record FROM roots")
        ]
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a record is garbled") from error
    return {root.path: root for root in roots}
