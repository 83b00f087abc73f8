"""A session's conversation with the assistant: every message, and a summary of the older ones."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa

from services.store.memory import Memory, check_session
from services.store.tables import chat_messages, chats
from utils.database import Database, new_id
from utils.errors import NotFound, SpecdeskError

FORMAT = 1
LONGEST_TITLE = 70

Record = dict[str, Any]


class Place(NamedTuple):
    chat_id: str
    number: int


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    role: str
    content: str
    details: Record
    """Its tool calls, files and notices."""


@dataclass(frozen=True, slots=True)
class Transcript:
    id: str = ""
    """New when the session is cleared. Empty before its first message."""
    entries: list[Entry] = field(default_factory=list)
    summary: str = ""
    summarised: int = 0
    """The number of the last entry that the summary covers."""
    pending: Record = field(default_factory=dict)
    """The state of a turn that waits for approval."""

    @property
    def recent(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.number > self.summarised]


class Chats:
    """One user's."""

    def __init__(self, database: Database, owner_id: str) -> None:
        self._database, self._owner = database, owner_id

    def titles(self) -> dict[str, str]:
        """By session, the latest first."""
        query = sa.select(chats).where(chats.c.owner_id == self._owner)
        query = query.with_only_columns(chats.c.session_id, chats.c.title)
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(chats.c.updated_at.desc()))
            return {row.session_id: row.title for row in rows}

    def read(self, session: str) -> Transcript:
        with self._database.read() as connection:
            if (chat := self._find(connection, check_session(session))) is None:
                return Transcript()
            query = chat_messages.select().where(chat_messages.c.chat_id == chat.id)
            rows = connection.execute(query.order_by(chat_messages.c.number))
            entries = [Entry(row.number, row.role, row.content, row.details) for row in rows]
        return Transcript(chat.id, entries, chat.summary, chat.summarised, chat.pending)

    def add_turn(self, session: str, text: str, details: Record, reply: Record) -> Place:
        """A message, and the details that its reply has until `set_reply` is given its place.

        A question that was waiting is thereby closed.
        """
        with self._database.write() as connection:
            session, now = Memory(self._database, self._owner).open(connection, session)
            if (chat := self._find(connection, session)) is None:
                chat_id = new_id()
                row = {"id": chat_id, "owner_id": self._owner, "session_id": session}
                empty = {"summary": "", "summarised": 0, "last_message": 0, "pending": {}}
                title = " ".join(text.split())[:LONGEST_TITLE]
                about = {"format": FORMAT, "title": title, "updated_at": now}
                connection.execute(chats.insert(), row | empty | about)
            else:
                chat_id = chat.id
            last = self._touch(connection, chat_id, 2, {})
            rows = [
                {"number": last - 1, "role": "user", "content": text, "details": details},
                {"number": last, "role": "assistant", "content": "", "details": reply},
            ]
            connection.execute(chat_messages.insert(), [{"chat_id": chat_id} | r for r in rows])
        return Place(chat_id, last)

    def set_reply(self, place: Place, text: str, details: Record, pending: Record) -> None:
        """By id, so that a conversation that was deleted meanwhile does not come back."""
        own = (chat_messages.c.chat_id == place.chat_id, chat_messages.c.number == place.number)
        with self._database.write() as connection:
            self._touch(connection, place.chat_id, 0, pending)
            update = chat_messages.update().where(*own).values(content=text, details=details)
            connection.execute(update)

    def set_summary(self, seen: Transcript, summary: str, last: int) -> bool:
        """Only if the summary is still the one that was `seen`. No message is touched."""
        same = (chats.c.id == seen.id, chats.c.summarised == seen.summarised)
        update = chats.update().where(chats.c.owner_id == self._owner, *same)
        with self._database.write() as connection:
            changed = connection.execute(update.values(summary=summary, summarised=last))
            return bool(changed.rowcount)

    def _touch(self, connection: sa.Connection, chat_id: str, added: int, pending: Record) -> int:
        """Returns the number of its last message."""
        update = chats.update().where(chats.c.owner_id == self._owner, chats.c.id == chat_id)
        update = update.values(
            last_message=chats.c.last_message + added,
            pending=pending,
            updated_at=self._database.now(connection),
        )
        if (number := connection.scalar(update.returning(chats.c.last_message))) is None:
            raise NotFound("The conversation was deleted.")
        return int(number)

    def _find(self, connection: sa.Connection, session: str) -> "sa.Row[Any] | None":
        mine = (chats.c.owner_id == self._owner, chats.c.session_id == session)
        chat = connection.execute(chats.select().where(*mine)).first()
        if chat and chat.format > FORMAT:
            raise SpecdeskError("A newer Specdesk held this conversation.", "Upgrade.")
        return chat
