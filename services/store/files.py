"""Files by id. They are kept in the database, so any host can read them and one backup has all."""

import hashlib
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import IO

import sqlalchemy as sa

from services.store.tables import file_chunks, files, metadata
from utils.database import Database, new_id
from utils.errors import NotFound, TooLarge
from utils.limits import FILE_BYTES, MEGABYTE

CHUNK_BYTES = 2 * MEGABYTE
KEEP = timedelta(days=1)
NAME_BYTES = 200
_FORBIDDEN = re.compile('[\x00-\x1f\x7f<>:"|?*\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class StoredFile:
    id: str
    name: str
    size: int
    sha256: str


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(
        self,
        owner_id: str,
        name: str,
        content: bytes | IO[bytes],
        *,
        keep: timedelta = KEEP,
        most_bytes: int = FILE_BYTES,
        quota_bytes: int | None = None,
    ) -> StoredFile:
        """Store a file for `keep`, and then for as long as a row of any table refers to it.

        The same name and content again give the same id, and take no more room.
        """
        stream = io.BytesIO(content) if isinstance(content, bytes) else content
        name, size = safe_name(name), stream.seek(0, io.SEEK_END)
        if size > most_bytes:
            raise TooLarge(
                f"{name} is larger than the limit of {most_bytes // MEGABYTE:,} MB.",
                "Save only the pages that matter.",
            )
        digest = hashlib.sha256()
        for chunk in _chunks(stream):
            digest.update(chunk)
        file = StoredFile(new_id(), name, size, digest.hexdigest())
        if known := self._renew(owner_id, file, keep):
            return known
        with self._database.write() as connection:
            if quota_bytes is not None and _used(connection, owner_id) + size > quota_bytes:
                raise TooLarge(
                    f"Your files would take more than your {quota_bytes // MEGABYTE:,} MB.",
                    "Delete old jobs under History.",
                )
            now = self._database.now(connection)
            values = {"name": name, "size": size, "sha256": file.sha256, "complete": False}
            times = {"created_at": now, "keep_until": now + KEEP}
            connection.execute(
                files.insert(), {"id": file.id, "owner_id": owner_id} | values | times
            )
        # A transaction to a chunk: a large file must not keep other writers waiting.
        for position, chunk in enumerate(_chunks(stream)):
            with self._database.write() as connection:
                row = {"file_id": file.id, "position": position, "content": chunk}
                connection.execute(file_chunks.insert(), row)
        with self._database.write() as connection:
            done = {"complete": True, "keep_until": self._database.now(connection) + keep}
            connection.execute(files.update().where(files.c.id == file.id), done)
        return file

    def get(self, owner_id: str, file_id: str) -> StoredFile:
        with self._database.read() as connection:
            return find_file(connection, owner_id, file_id)

    def stream(self, owner_id: str, file_id: str) -> Iterator[bytes]:
        """Holds no connection between chunks, so a slow download costs the database nothing."""
        left, position = self.get(owner_id, file_id).size, 0
        while left > 0:
            place = (file_chunks.c.file_id == file_id, file_chunks.c.position == position)
            with self._database.read() as connection:
                chunk = connection.scalar(sa.select(file_chunks.c.content).where(*place))
            if chunk is None:
                raise NotFound("The file was deleted while it was being read.")
            yield chunk
            left, position = left - len(chunk), position + 1

    def read(self, owner_id: str, file_id: str) -> bytes:
        return b"".join(self.stream(owner_id, file_id))

    def copy_to(self, owner_id: str, file_id: str, folder: Path) -> Path:
        """A local copy under the file's own name."""
        path = folder / self.get(owner_id, file_id).name
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as copy:
            copy.writelines(self.stream(owner_id, file_id))
        return path

    def used_bytes(self, owner_id: str) -> int:
        with self._database.read() as connection:
            return _used(connection, owner_id)

    def sweep(self, among: Collection[str] | None = None) -> int:
        """Delete the files whose time is up and to which nothing refers. Returns how many."""
        unused = [
            ~sa.exists().where(key.parent == files.c.id)
            for table in metadata.tables.values()
            for key in table.foreign_keys
            if key.references(files) and table is not file_chunks
        ]
        with self._database.read() as connection:
            due = [files.c.keep_until <= self._database.now(connection), *unused]
            chosen = [] if among is None else [files.c.id.in_(among)]
            ids = connection.scalars(sa.select(files.c.id).where(*due, *chosen)).all()
        for file_id in ids:
            try:
                with self._database.write() as connection:
                    connection.execute(files.delete().where(files.c.id == file_id, *due))
            except sa.exc.IntegrityError:
                continue  # A job has just taken it up.
        return len(ids)

    def _renew(self, owner_id: str, file: StoredFile, keep: timedelta) -> StoredFile | None:
        same = (files.c.owner_id == owner_id, files.c.sha256 == file.sha256)
        query = sa.select(files).where(*same, files.c.name == file.name, files.c.complete)
        with self._database.write() as connection:
            row = connection.execute(query.limit(1).with_for_update(key_share=True)).first()
            if row is None:
                return None
            until = max(row.keep_until, self._database.now(connection) + keep)
            connection.execute(files.update().where(files.c.id == row.id), {"keep_until": until})
        return StoredFile(row.id, row.name, row.size, row.sha256)


def find_file(connection: sa.Connection, owner_id: str, file_id: str) -> StoredFile:
    mine = (files.c.id == file_id, files.c.owner_id == owner_id, files.c.complete)
    if row := connection.execute(sa.select(files).where(*mine)).first():
        return StoredFile(row.id, row.name, row.size, row.sha256)
    raise NotFound(f"There is no file {file_id[:64]!r}.", "Upload it again.")


def safe_name(name: str) -> str:
    """A name that any host can give to a file, and that leads out of no folder."""
    name = _FORBIDDEN.sub("_", re.split(r"[/\\]", name)[-1]).strip().rstrip(". ") or "file"
    if len(name.encode()) > NAME_BYTES:
        suffix = PurePosixPath(name).suffix[:10]
        name = name.encode()[: NAME_BYTES - len(suffix.encode())].decode(errors="ignore") + suffix
    return f"_{name}" if _DEVICE.match(name) else name


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    return iter(lambda: stream.read(CHUNK_BYTES), b"")


def _used(connection: sa.Connection, owner_id: str) -> int:
    total = sa.select(sa.func.sum(files.c.size)).where(files.c.owner_id == owner_id)
    return int(connection.scalar(total) or 0)
