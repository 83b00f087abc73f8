"""The text of documents, in SQLite's full-text index."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from core.index.database import Database
from core.index.folding import encode, fold
from core.index.patterns import compile_regex
from core.index.query import Content, Role
from core.index.results import Entry

PAGE_BREAK = "\f"
HEAD_CHARACTERS = 600
HEAD_WEIGHT = 8
"""The start of a document says what it is about; the rest, only what it mentions."""

_SCHEMA = """
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, size INTEGER, modified REAL,
    state TEXT, note TEXT, sha256 TEXT, role TEXT, equipment TEXT, taken_for TEXT, sure INTEGER
);
CREATE INDEX by_content ON documents (sha256) WHERE state = 'read';
CREATE INDEX by_state ON documents (state, role);
CREATE VIRTUAL TABLE texts USING fts5 (body, head, tokenize = 'unicode61 remove_diacritics 2');
CREATE TABLE progress (id INTEGER PRIMARY KEY, record TEXT)
"""
_RECORD = "SELECT state, note, sha256, role, equipment, taken_for, sure, body FROM documents"


class Extract(NamedTuple):
    """What came of opening a file."""

    state: Literal["read", "skipped", "later"]
    """`later` is for what may yet be read though it has not changed: a locked or cloud file."""
    note: str = ""
    sha256: str | None = None
    role: str | None = None
    equipment: str | None = None
    taken_for: str = ""
    sure: bool = False
    text: str = ""
    """Pages are parted by PAGE_BREAK."""


@dataclass(slots=True)
class ContentProgress:
    done: int = 0
    total: int = 0
    answered: dict[str, int] = field(default_factory=dict)
    """For each folder, the ticket of the last scan whose documents have all been tried."""


class ContentStore:
    def __init__(self, directory: Path) -> None:
        self.database = Database(directory / "contents-1.sqlite", _SCHEMA)

    def matching(self, test: Content | Role) -> dict[bytes, float]:
        """The encoded paths of the documents that pass, each with how well it does."""
        with self.database.reading() as connection:
            if isinstance(test, Role):
                query = "SELECT path, 1 FROM documents WHERE state = 'read' AND role = ?"
                return dict(connection.execute(query, [test.value]))
            joined = "FROM texts CROSS JOIN documents ON id = texts.rowid"
            if test.regex:
                regex = compile_regex(f"(?m){fold(test.value, True, True)}", test.case)
                found = connection.execute(f"SELECT path, CAST(body AS BLOB) {joined}")
                return {path: 1 for path, body in found if regex.search(body)}
            words = re.findall(r"[^\W_]+", fold(test.value, case=True, accents=True))
            phrase = f'"{" ".join(words)}"' + ("" if test.whole_word else "*")
            body = "body" if test.case else "''"
            found = connection.execute(
                f"SELECT path, -bm25(texts, 1, {HEAD_WEIGHT}), {body} {joined} WHERE texts MATCH ?",
                [phrase],
            )
            as_typed = re.compile(r"[\W_]+".join(words) if test.case else "")
            return {path: score for path, score, text in found if as_typed.search(text)}

    def stored(self, entry: Entry) -> Extract | None:
        """What was read from the file, unless it has changed since. Dates may be whole seconds."""
        return self._extract(
            "path = ? AND size = ? AND modified - ? BETWEEN -1e-5 AND 1",
            [encode(entry.path), entry.size, entry.modified],
        )

    def twin(self, sha256: str) -> Extract | None:
        """A copy or a renamed file need not be read again."""
        return self._extract("sha256 = ? AND state = 'read'", [sha256])

    def progress(self) -> ContentProgress:
        with self.database.reading() as connection:
            row = connection.execute("SELECT record FROM progress").fetchone()
            try:
                return ContentProgress(**json.loads(row[0])) if row else ContentProgress()
            except (ValueError, TypeError) as error:
                raise sqlite3.DatabaseError("a record is garbled") from error

    def tally(self) -> dict[str, int]:
        """Documents by their state."""
        with self.database.reading() as connection:
            return dict(connection.execute("SELECT state, count(*) FROM documents GROUP BY state"))

    def inventory(self) -> Iterator[list[tuple[int, bytes, int, float, str]]]:
        """Each document's id, path, size, date and state, in batches."""
        with self.database.reading() as connection:
            found = connection.execute("SELECT id, path, size, modified, state FROM documents")
            while batch := found.fetchmany(10_000):
                yield batch

    def put(self, extracts: Sequence[tuple[Entry, Extract]], progress: ContentProgress) -> None:
        with self.database.writing() as connection:
            for entry, extract in extracts:
                path = encode(entry.path)
                old = connection.execute("SELECT id FROM documents WHERE path = ?", [path])
                _delete(connection, old.fetchall())
                number = connection.execute(
                    "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [path, entry.size, entry.modified, *extract[:-1]],
                ).lastrowid
                if text := extract.text:
                    head = text.lstrip()[:HEAD_CHARACTERS].rpartition(" ")[0]
                    connection.execute(
                        "INSERT INTO texts (rowid, body, head) VALUES (?, ?, ?)",
                        [number, text, head],
                    )
            connection.execute(
                "REPLACE INTO progress VALUES (1, ?)", [json.dumps(asdict(progress))]
            )

    def forget(self, numbers: Iterable[int]) -> None:
        with self.database.writing() as connection:
            _delete(connection, [(number,) for number in numbers])

    def _extract(self, condition: str, values: list[object]) -> Extract | None:
        with self.database.reading() as connection:
            query = f"{_RECORD} LEFT JOIN texts ON id = texts.rowid WHERE {condition}"
            row = connection.execute(query, values).fetchone()
        return Extract._make([*row[:-1], row[-1] or ""]) if row else None


def _delete(connection: sqlite3.Connection, numbers: list[tuple[int]]) -> None:
    if numbers:
        connection.executemany("DELETE FROM texts WHERE rowid = ?", numbers)
        connection.executemany("DELETE FROM documents WHERE id = ?", numbers)
