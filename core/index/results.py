"""What a search returns."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from core.index.folding import printable


class Entry(NamedTuple):
    """A file or a folder. Times are Unix seconds."""

    folder: str
    """With its closing separator."""
    name: str
    size: int
    """-1 marks a folder."""
    modified: float | None
    created: float | None
    accessed: float | None

    @property
    def path(self) -> str:
        return self.folder + self.name

    @property
    def is_folder(self) -> bool:
        return self.size < 0

    @property
    def extension(self) -> str:
        _, dot, extension = self.name.rpartition(".")
        return extension if dot and not self.is_folder else ""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Entry":
        stamps = (fields[name] for name in ("modified", "created", "accessed"))
        times = (datetime.fromisoformat(stamp).timestamp() if stamp else None for stamp in stamps)
        size = -1 if fields["is_folder"] else fields["size"]
        return cls(fields["path"].removesuffix(fields["name"]), fields["name"], size, *times)

    def as_json(self) -> dict[str, Any]:
        return {
            "path": printable(self.path),
            "name": printable(self.name),
            "is_folder": self.is_folder,
            "size": None if self.is_folder else self.size,
            "modified": _local_time(self.modified),
            "created": _local_time(self.created),
            "accessed": _local_time(self.accessed),
        }


@dataclass(slots=True)
class Hits:
    total: int
    entries: list[Entry]
    offset: int = 0
    notices: list[str] = field(default_factory=list)
    """Why the answer may be incomplete."""

    def as_json(self) -> dict[str, Any]:
        end = self.offset + len(self.entries)
        return {
            "total": self.total,
            "offset": self.offset,
            "next_offset": end if self.entries and end < self.total else None,
            "results": [entry.as_json() for entry in self.entries],
            "notices": [printable(notice) for notice in self.notices],
        }


def as_folder(path: str) -> str:
    """The path with exactly one closing separator."""
    return path.rstrip(os.sep) + os.sep


def _local_time(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    try:
        return datetime.fromtimestamp(seconds).isoformat(timespec="seconds")
    except (OSError, OverflowError, ValueError):  # Windows has no local time before 1970.
        return None
