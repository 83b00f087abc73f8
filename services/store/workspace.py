"""A session's files. Writing to a name adds a version, so no tool can destroy anything."""

from dataclasses import asdict, dataclass
from itertools import count
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa

from services.store import Store
from services.store.files import StoredFile, safe_name
from services.store.memory import Memory, check_session
from services.store.tables import files, session_files
from utils.database import new_id
from utils.errors import NotFound, TooLarge

ATTACHMENT = "attachment"
MOST_VERSIONS = 2000
"""Of all the files of one session."""


@dataclass(frozen=True, slots=True)
class Version:
    id: str
    name: str
    version: int
    origin: str
    """ATTACHMENT, or the tool that made it."""
    file_id: str
    size: int

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"url": f"/chat/files/{self.id}"}


def find_version(store: Store, owner_id: str, version_id: str) -> Version:
    with store.database.read() as connection:
        found = _versions(connection, owner_id, session_files.c.id == version_id)
    if not found:
        raise NotFound("There is no such file.", "It may have been deleted.")
    return found[0]


class Workspace:
    def __init__(
        self, store: Store, owner_id: str, session: str, quota_bytes: int | None = None
    ) -> None:
        self.store, self.owner_id, self.session = store, owner_id, check_session(session)
        self._quota = quota_bytes
        self._here = session_files.c.session_id == self.session

    def versions(self) -> list[Version]:
        """Of every file, the oldest first."""
        with self.store.database.read() as connection:
            return _versions(connection, self.owner_id, self._here)

    def latest(self) -> list[Version]:
        """Each file's last version, the most recently written first."""
        last: dict[str, Version] = {}
        for version in reversed(self.versions()):
            last.setdefault(version.name, version)
        return list(last.values())

    def find(self, name: str) -> Version | None:
        """As on Windows, letter case does not tell two names apart."""
        return next((one for one in self.latest() if _same(one.name, name.strip())), None)

    def get(self, name: str) -> Version:
        if found := self.find(name):
            return found
        names = ", ".join(one.name for one in self.latest()[:20])
        raise NotFound(
            f"This session has no file {name[:200]!r}.",
            f"It has: {names}." if names else "Attach one, or search for it.",
        )

    def read(self, version: Version) -> bytes:
        return self.store.files.read(self.owner_id, version.file_id)

    def write(self, name: str, content: bytes, origin: str) -> Version:
        stored = self.store.files.put(self.owner_id, name, content, quota_bytes=self._quota)
        return self.link(stored, origin)

    def link(self, file: StoredFile, origin: str) -> Version:
        """What the user attached is never succeeded by a tool's file, which gets a number."""
        database = self.store.database
        with database.write() as connection:
            _, now = Memory(database, self.owner_id).open(connection, self.session)
            known = _versions(connection, self.owner_id, self._here)
            name = file.name if origin == ATTACHMENT else _spare_attachments(file.name, known)
            last = next((one for one in reversed(known) if _same(one.name, name)), None)
            if last and last.file_id == file.id:
                return last
            if len(known) >= MOST_VERSIONS:
                raise TooLarge(
                    f"This session holds {MOST_VERSIONS:,} files and versions, the limit.",
                    "Delete some, or start another.",
                )
            name, number = (last.name, last.version + 1) if last else (name, 1)
            row = {"id": new_id(), "name": name, "version": number, "origin": origin}
            place = {"owner_id": self.owner_id, "session_id": self.session, "created_at": now}
            connection.execute(session_files.insert(), row | place | {"file_id": file.id})
        return Version(str(row["id"]), name, number, origin, file.id, file.size)

    def delete(self, name: str) -> str:
        """With all its versions. Returns its name as it was stored."""
        name = self.get(name).name
        mine = (session_files.c.owner_id == self.owner_id, self._here, session_files.c.name == name)
        with self.store.database.write() as connection:
            connection.execute(session_files.delete().where(*mine))
        return name


def _spare_attachments(name: str, known: list[Version]) -> str:
    taken = {one.name.casefold() for one in known if one.origin == ATTACHMENT}
    path = PurePosixPath(name)
    names = (f"{path.stem[:45]} ({n}){path.suffix}" if n > 1 else name for n in count(1))
    return safe_name(next(one for one in names if one.casefold() not in taken))


def _same(name: str, other: str) -> bool:
    return name.casefold() == other.casefold()


def _versions(connection: sa.Connection, owner_id: str, condition: Any) -> list[Version]:
    own = session_files.c
    query = sa.select(own.id, own.name, own.version, own.origin, own.file_id, files.c.size)
    query = query.join_from(session_files, files).where(own.owner_id == owner_id, condition)
    return [
        Version(*row) for row in connection.execute(query.order_by(own.created_at, own.version))
    ]
