"""The folders that the user chose. Unlike the rest of the index, this cannot be found again."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from core.index.results import as_folder
from utils.errors import SpecdeskError, UnwritableFile
from utils.files import write_atomically

FORMAT = 1

Tickets = dict[str, int]
"""For each folder, when a fresh scan was last asked for. The writer records which it answered."""


class Folders:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._copies = directory / "folders.json", directory / "folders.spare.json"

    def read(self) -> Tickets:
        for copy in self._copies:
            try:
                stored = json.loads(copy.read_bytes())
                if stored["format"] > FORMAT:
                    raise SpecdeskError(f"{copy} was saved by a newer Specdesk.", "Upgrade.")
                return {str(folder): int(ticket) for folder, ticket in stored["folders"].items()}
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                continue
        return {}

    def add(self, *paths: Path) -> Tickets:
        """Choose folders, and ask for their scan. One inside another is part of that other."""
        wanted = [_existing_folder(path) for path in paths]
        with self._editing() as tickets:
            for folder in wanted:
                tickets[folder] = 0
            for folder in list(tickets):
                if any(other != folder and is_inside(folder, other) for other in tickets):
                    del tickets[folder]
            asked = [root for root in tickets if any(is_inside(new, root) for new in wanted)]
            tickets.update(dict.fromkeys(asked, time.time_ns()))
        return {folder: tickets[folder] for folder in asked}

    def remove(self, folder: str) -> None:
        with self._editing() as tickets:
            tickets.pop(as_folder(folder), None)

    def ask_again(self, *folders: str) -> Tickets:
        """Ask for a scan of these folders, or of all."""
        with self._editing() as tickets:
            asked = {folder: time.time_ns() for folder in folders or tickets if folder in tickets}
            tickets.update(asked)
        return asked

    def admit(self, path: str | Path) -> Path:
        """The real place of `path`, provided that it is inside a chosen folder."""
        with contextlib.suppress(OSError, ValueError):
            real = os.path.realpath(path) if self._holds(os.path.normpath(path)) else ""
            if self._holds(real):
                return Path(real)
        raise SpecdeskError(
            f"{Path(path).name} is outside the indexed folders, so it is not opened.",
            "Add the folder that really holds it.",
        )

    def _holds(self, path: str) -> bool:
        return any(is_inside(path, folder) for folder in self.read())

    @contextlib.contextmanager
    def _editing(self) -> Iterator[Tickets]:
        from filelock import FileLock

        try:
            self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._directory / "folders.lock", timeout=20):
                yield (tickets := self.read())
                content = json.dumps({"format": FORMAT, "folders": tickets}, indent=2).encode()
                for copy in self._copies:
                    _write_patiently(copy, content)
        except OSError as error:
            raise UnwritableFile(
                f"The index in {self._directory} could not be changed: {error.strerror or error}.",
                "Set SPECDESK_HOME to a folder that you may write to.",
            ) from error


def is_inside(path: str, folder: str) -> bool:
    """Also true of the folder itself."""
    return os.path.normcase(as_folder(path)).startswith(os.path.normcase(as_folder(folder)))


def _existing_folder(path: Path) -> str:
    try:
        real = path.expanduser().resolve(strict=True)
        with os.scandir(real):
            return as_folder(str(real))
    except NotADirectoryError as error:
        raise SpecdeskError(f"{path} is a file.", "Give the folder that holds it.") from error
    except PermissionError as error:
        raise SpecdeskError(f"You may not read {path}.", "Check its permissions.") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise SpecdeskError(
            f"The folder {path} was not found.", "Check its name, and that its drive is connected."
        ) from error


def _write_patiently(path: Path, content: bytes) -> None:
    """Windows refuses to replace a file in the instant in which another process reads it."""
    for _ in range(5):
        with contextlib.suppress(UnwritableFile):
            return write_atomically(path, content)
        time.sleep(0.02)
    write_atomically(path, content)
