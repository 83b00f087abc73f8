"""Where the document tools find a file by its name, and where they leave what they make."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from core.documents.source import load
from services.library import Library
from services.store.files import safe_name
from services.store.workspace import Workspace
from utils.errors import SpecdeskError
from utils.files import write_atomically


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    content: bytes

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @contextlib.contextmanager
    def on_disk(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (path := Path(folder, safe_name(self.name))).write_bytes(self.content)
            yield path


@dataclass(frozen=True, slots=True)
class Shelf:
    home: Path
    workspace: Workspace
    hosted: bool = True
    """False for a program that the user started on this computer, which may name any path."""

    def open(self, reference: str) -> Item:
        """A file of the session, a document of the user's library, or an indexed file's path."""
        path = Path(reference)
        # Or an earlier call's copy would stand in for a file that has changed since.
        if not self.hosted and os.path.isfile(reference):  # noqa: PTH113 - Path's can raise
            return Item(path.name, load(path, reference))
        if version := self.workspace.find(reference):
            return Item(version.name, self.workspace.read(version))
        with contextlib.suppress(SpecdeskError):
            if reference.lower().endswith(".docx"):
                library = Library(self.home, self.workspace.owner_id)
                return Item(library.entry(reference).filename, library.read(reference))
        if not self.hosted:
            return Item(path.name, load(path, reference))
        if not path.is_absolute():
            self.workspace.get(reference)  # raises, and says which files there are
        from core.index.folders import Folders

        return Item(path.name, load(Folders(self.home / "index").admit(reference), path.name))

    def save(self, name: str, content: bytes, origin: str) -> dict[str, Any]:
        version = self.workspace.write(name, content, origin)
        saved = {"name": version.name, "version": version.version, "size": version.size}
        if self.hosted:
            return saved
        path = self.home / "outputs" / version.id[:8] / version.name
        write_atomically(path, content)
        return saved | {"path": str(path)}
