"""What is remembered for a user: each session's turns, task and facts, and their preferences."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from core.notes import LONGEST, Note, replaces
from core.relevance import scores
from services.store.files import Files
from services.store.tables import chats, files, memory_notes, memory_sessions, memory_turns
from utils.database import Database, new_id
from utils.errors import NotFound, SpecdeskError

FORMAT = 1
DEFAULT_SESSION = "default"
TURNS = 20
LONGEST_TURN = 8000
NOTES = 200
"""For one user."""
SESSIONS = 500
LONGEST_SESSION_ID = 100
HALF_LIFE_DAYS = 180
"""Of a note's importance, while it is not recalled."""
_LOCK = 7
_FOR_GOOD = timedelta(days=36500)

Record = dict[str, Any]


def check_session(session: str) -> str:
    name = session.strip()
    if not 0 < len(name) <= LONGEST_SESSION_ID or not name.isprintable() or "/" in name:
        raise SpecdeskError(
            "That is not a session's name.",
            f"Give up to {LONGEST_SESSION_ID} characters on one line, with no slash.",
        )
    return name


class Memory:
    """One user's. Every result is ready for JSON."""

    def __init__(self, database: Database, owner_id: str) -> None:
        self._database, self._owner = database, owner_id
        self._files = Files(database)

    def add_turn(self, session: str, role: str, content: str, key: str | None = None) -> None:
        """A turn whose `key` is known is not added again, as when a job is run twice."""
        turns = memory_turns.c
        with self._database.write() as connection:
            session, now = self.open(connection, session)
            here = self._within(memory_turns, session)
            if key and connection.scalar(sa.select(turns.id).where(*here, turns.key == key)):
                return
            turn = {"role": role, "content": content[:LONGEST_TURN], "key": key, "created_at": now}
            connection.execute(
                memory_turns.insert().values(owner_id=self._owner, session_id=session, **turn)
            )
            latest = sa.select(turns.id).where(*here).order_by(turns.id.desc()).limit(TURNS)
            connection.execute(memory_turns.delete().where(*here, turns.id.not_in(latest)))

    def history(self, session: str) -> list[Record]:
        """The oldest first."""
        turns = memory_turns.c
        query = sa.select(turns.role, turns.content, turns.created_at).order_by(turns.id)
        return self._rows(query.where(*self._within(memory_turns, session)))

    def set_working(self, session: str, task: Record) -> None:
        """The files whose ids are under its key `files` are kept for as long as the task is."""
        with self._database.write() as connection:
            session, _ = self.open(connection, session)
            dropped = self._replace_task(connection, session, task)
        self._files.sweep(dropped)

    def keep_file(self, session: str, content: bytes) -> str:
        """An id for a task's `files`. The name keeps two sessions from sharing one file."""
        name = f"memory {hashlib.sha256(session.strip().encode()).hexdigest()[:16]}"
        return self._files.put(self._owner, name, content).id

    def file(self, file_id: str) -> bytes:
        return self._files.read(self._owner, file_id)

    def working(self, session: str) -> Record:
        """The task under way, or the last one."""
        query = sa.select(memory_sessions.c.working).where(*self._within(memory_sessions, session))
        return next((row["working"] for row in self._rows(query)), {})

    def remember(self, session: str, note: Note) -> Record:
        """It takes the place of what it repeats or overrules. The least important may be pruned."""
        note = Note(" ".join(note.content.split()), note.kind, note.importance)
        if not 0 < len(note.content) <= LONGEST:
            raise SpecdeskError(f"A memory must have from 1 to {LONGEST} characters.")
        with self._database.write() as connection:
            session, now = self.open(connection, session)
            mine = memory_notes.select().where(memory_notes.c.owner_id == self._owner)
            known = connection.execute(mine).all()
            gone = [
                row
                for row in known
                if row.session_id == session or row.kind == note.kind == "preference"
                if replaces(note, Note(row.content, row.kind))
            ]
            kept = sorted((row for row in known if row not in gone), key=lambda r: -_worth(r, now))
            doomed = [row.id for row in (*gone, *kept[NOTES - 1 :])]
            connection.execute(memory_notes.delete().where(memory_notes.c.id.in_(doomed)))
            stored = {"id": new_id(), "session_id": session, "kind": note.kind}
            added = stored | {
                "content": note.content,
                "importance": max([note.importance, *(row.importance for row in gone)]),
                "created_at": now,
                "used_at": now,
            }
            connection.execute(memory_notes.insert().values(owner_id=self._owner, **added))
        return _plain(added) | {"replaced": [row.content for row in gone]}

    def notes(self, session: str) -> list[Record]:
        """The user's preferences and this session's facts, the oldest first."""
        notes = memory_notes.c
        return self._notes(sa.or_(notes.kind == "preference", notes.session_id == session.strip()))

    def recall(self, session: str, query: str, limit: int = 5) -> list[Record]:
        """The notes that bear most on the query; with no query, the most important."""
        notes = self.notes(session)
        relevance = scores(query, [note["content"] for note in notes])
        ranked = [
            note | {"score": round((score or 1) * (0.5 + note["importance"] / 2), 3)}
            for note, score in zip(notes, relevance, strict=True)
            if score or not query.strip()
        ]
        ranked.reverse()  # Of equals, the latest comes first.
        found = sorted(ranked, key=lambda note: -note["score"])[:limit]
        self.mark_used(found)
        return found

    def mark_used(self, notes: Sequence[Record]) -> None:
        if notes:
            these = memory_notes.c.id.in_([note["id"] for note in notes])
            update = memory_notes.update().where(memory_notes.c.owner_id == self._owner, these)
            with self._database.write() as connection:
                connection.execute(update.values(used_at=self._database.now(connection)))

    def forget(self, note_id: str) -> None:
        this = (memory_notes.c.owner_id == self._owner, memory_notes.c.id == note_id)
        with self._database.write() as connection:
            if not connection.execute(memory_notes.delete().where(*this)).rowcount:
                raise NotFound("There is no such memory.", "It may have been deleted.")

    def sessions(self) -> list[Record]:
        """The latest first."""
        own = memory_sessions.c

        def counted(table: sa.Table, label: str) -> Any:
            same = (table.c.owner_id == own.owner_id, table.c.session_id == own.session_id)
            return sa.select(sa.func.count()).where(*same).scalar_subquery().label(label)

        counts = counted(memory_turns, "turns"), counted(memory_notes, "memories")
        query = sa.select(own.session_id, own.created_at, own.updated_at, *counts)
        return self._rows(query.where(own.owner_id == self._owner).order_by(own.updated_at.desc()))

    def session(self, session: str) -> Record:
        """All that is kept of it, with the notes that were made in it."""
        found = next((one for one in self.sessions() if one["session_id"] == session.strip()), None)
        if found is None:
            raise NotFound(f"There is no session {session[:LONGEST_SESSION_ID]!r}.")
        return self._whole(found)

    def export(self) -> Record:
        return {"format": FORMAT, "sessions": [self._whole(one) for one in self.sessions()]}

    def stats(self, session: str) -> Record:
        kinds = [note["kind"] for note in self.notes(session)]
        return {
            "session_id": session,
            "turns": len(self.history(session)),
            "working_memory": bool(self.working(session)),
            "preferences": kinds.count("preference"),
            "facts": kinds.count("fact"),
            "sessions": len(self.sessions()),
            "limits": {"turns": TURNS, "memories": NOTES},
        }

    def clear(self, session: str) -> None:
        """Forget the turns, the assistant's too, and the task. Preferences and facts stay."""
        self.session(session)
        with self._database.write() as connection:
            for table in (memory_turns, chats):
                connection.execute(table.delete().where(*self._within(table, session)))
            dropped = self._replace_task(connection, session, {})
        self._files.sweep(dropped)

    def delete(self, session: str) -> None:
        """With all that was learned in it, preferences too."""
        self.clear(session)
        with self._database.write() as connection:
            this = self._within(memory_sessions, session)
            connection.execute(memory_sessions.delete().where(*this))

    def _replace_task(self, connection: sa.Connection, session: str, task: Record) -> set[str]:
        """Returns the ids of the files that only the old task needed."""
        this = self._within(memory_sessions, session)
        old = connection.scalar(sa.select(memory_sessions.c.working).where(*this)) or {}
        connection.execute(memory_sessions.update().where(*this).values(working=task))
        now, kept = self._database.now(connection), set(task.get("files", []))
        dropped = set(old.get("files", [])) - kept
        for ids, until in ((kept, now + _FOR_GOOD), (dropped, now)):
            these = files.c.owner_id == self._owner, files.c.id.in_(ids)
            connection.execute(files.update().where(*these).values(keep_until=until))
        return dropped

    def _whole(self, session: Record) -> Record:
        name = session["session_id"]
        return {
            "format": FORMAT,
            **{key: session[key] for key in ("session_id", "created_at", "updated_at")},
            "history": self.history(name),
            "working_memory": self.working(name),
            "memories": self._notes(memory_notes.c.session_id == name),
        }

    def open(self, connection: sa.Connection, session: str) -> tuple[str, datetime]:
        """Within a write: make the session if need be, and keep other writers out of it."""
        session = check_session(session)
        self._database.exclude_others(connection, _LOCK)
        now = self._database.now(connection)
        update = memory_sessions.update().where(*self._within(memory_sessions, session))
        if not connection.execute(update.values(updated_at=now)).rowcount:
            count = sa.select(sa.func.count()).where(memory_sessions.c.owner_id == self._owner)
            if connection.execute(count).scalar_one() >= SESSIONS:
                raise SpecdeskError(f"You have {SESSIONS} sessions, the limit.", "Delete some.")
            new = {"format": FORMAT, "working": {}, "created_at": now, "updated_at": now}
            connection.execute(
                memory_sessions.insert().values(owner_id=self._owner, session_id=session, **new)
            )
        return session, now

    def _within(self, table: sa.Table, session: str) -> tuple[Any, Any]:
        return table.c.owner_id == self._owner, table.c.session_id == session.strip()

    def _notes(self, condition: Any) -> list[Record]:
        shown = (column for column in memory_notes.c if column.name != "owner_id")
        query = sa.select(*shown).where(memory_notes.c.owner_id == self._owner, condition)
        return self._rows(query.order_by(memory_notes.c.created_at))

    def _rows(self, query: Any) -> list[Record]:
        with self._database.read() as connection:
            return [_plain(dict(row)) for row in connection.execute(query).mappings()]


def _worth(row: Any, now: datetime) -> float:
    days = (now - row.used_at).total_seconds() / 86400
    return float(row.importance * 0.5 ** (days / HALF_LIFE_DAYS))


def _plain(record: Record) -> Record:
    return {
        key: value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
        for key, value in record.items()
    }
