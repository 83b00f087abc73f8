"""A user's Word documents: a folder that no name leads out of, whose changes can be undone."""

import contextlib
import hashlib
import json
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from core.documents.source import check_size, load
from core.word import limits
from core.word.package import Package
from utils.errors import Conflict, NotFound, SpecdeskError, TooLarge, UnwritableFile
from utils.files import write_atomically
from utils.hosting import load_hosting
from utils.limits import MEGABYTE

FORMAT = 1
STEPS = 100
"""Changes to one document that can be undone."""
LOCK_SECONDS = 100
LONGEST_NAME = 120
PICTURES = "pictures"

_FIRM_TEMPLATE = "templates/default.dotx"
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)")


@dataclass(frozen=True, slots=True)
class Entry:
    filename: str
    path: Path
    size: int
    modified: datetime

    def as_json(self) -> dict[str, object]:
        return {
            "filename": self.filename,
            "path": str(self.path),
            "size": self.size,
            "modified": self.modified.isoformat(timespec="seconds"),
        }


@dataclass(frozen=True, slots=True)
class Step:
    """One change, stored beside the content that it displaced."""

    note: Path
    filename: str
    action: str
    before: bool
    """Whether the document existed."""
    after: str | None
    """The SHA-256 of what the change left; None for a deletion."""


def safe_name(text: str, suffix: str = ".docx", fallback: str = "Document") -> str:
    """Any text, such as a title, as a name that every platform accepts."""
    stem = " ".join(_FORBIDDEN.sub(" ", text).split())
    stem = re.sub(f"(?i){re.escape(suffix)}$", "", stem).lstrip(". ~$")
    stem = stem.encode()[: LONGEST_NAME - 20].decode(errors="ignore").rstrip(". ") or fallback
    return f"{fallback} {stem}{suffix}" if _DEVICE.match(stem) else stem + suffix


def choose_template(home: Path, given: Path | None = None) -> bytes | None:
    """The one given, or the firm's if it has set one. A file that cannot serve is refused now."""
    path = given or home / _FIRM_TEMPLATE
    if not given and not has_firm_template(home):
        return None
    name = given.name if given else "The firm's template"
    Package.open(content := load(path, name), name)
    return content


def has_firm_template(home: Path) -> bool:
    return (home / _FIRM_TEMPLATE).is_file()


def set_firm_template(home: Path, content: bytes | None) -> None:
    if content is not None:
        Package.open(content, "The template")
    _store(home / _FIRM_TEMPLATE, content)


def library_folder(home: Path, owner_id: str) -> Path:
    return home / "documents" / owner_id


class Library:
    """Safe between threads and processes: a change holds the library's lock."""

    def __init__(self, home: Path, owner_id: str) -> None:
        if not re.fullmatch(r"[\w-]{1,64}", owner_id, re.ASCII):
            raise SpecdeskError("The user's id is not valid.")
        self.folder = library_folder(home, owner_id)
        self._history = self.folder / ".history"

    def entries(self) -> list[Entry]:
        """The newest first."""
        found = []
        for path in self.folder.glob("*.[dD][oO][cC][xX]"):
            with contextlib.suppress(OSError, SpecdeskError):
                found.append(self.entry(path.name))
        return sorted(found, key=lambda entry: entry.modified, reverse=True)

    def as_json(self) -> dict[str, object]:
        documents = [entry.as_json() for entry in self.entries()]
        return {"total": len(documents), "documents": documents, "deleted": self.deleted()}

    def deleted(self) -> list[str]:
        """The names that `undo` would bring back."""
        with self._locked():
            last = (self._steps(folder)[-1:] for folder in self._history.glob("*/"))
            gone = [step.filename for steps in last for step in steps if step.after is None]
        return sorted(name for name in gone if not (self.folder / name).exists())

    def entry(self, filename: str) -> Entry:
        path = self._path(filename)
        if not path.is_file():
            raise NotFound(
                f"{path.name} is not in the library.", "List the documents to see what is."
            )
        status = path.stat()
        return Entry(path.name, path, status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))

    def read(self, filename: str) -> bytes:
        with self._locked():  # On Windows, an open file cannot be replaced.
            return self._read(self.entry(filename).path)

    def create(self, filename: str, content: bytes) -> Entry:
        """A name that is taken gets a number."""
        with self._locked():
            self.check_room(len(content))
            return self._create(filename, content)

    def file_once(self, key: str, filename: str, content: Callable[[], bytes]) -> str:
        """Add a document the first time that `key` is seen. Returns the name that it was given.

        It is never refused for room: the work is done, and was let in when it began.
        """
        with self._locked():
            if not (name := self.filed_as(key)):
                name = self._create(filename, content()).filename
                write_atomically(self._receipt(key), name.encode())
            return name

    def filed_as(self, key: str) -> str:
        """Empty if it has not been."""
        receipt = self._receipt(key)
        return receipt.read_text(encoding="utf-8") if receipt.exists() else ""

    def check_room(self, size: int) -> None:
        """Earlier versions and deleted documents take room too."""
        most = load_hosting().storage_bytes
        for path in self.folder.rglob("*"):
            with contextlib.suppress(FileNotFoundError):
                size += path.lstat().st_size
        if size > most:
            raise TooLarge(
                f"Your library would pass its limit of {most // MEGABYTE:,} MB.",
                "Under Write > Library, delete some documents and then erase them.",
            )

    def change(self, filename: str, action: str, edit: Callable[[bytes], bytes | None]) -> Entry:
        """`edit` gets the latest content, and returns None to leave it as it is."""
        with self._locked():
            path = self.entry(filename).path
            before = self._read(path)
            if (after := edit(before)) is not None:
                if self._read(path) != before:  # Word knows nothing of our lock.
                    raise Conflict(f"{path.name} was saved by another program.", "Try again.")
                self.check_room(len(after))
                self._commit(path, action, before, after)
            return self.entry(filename)

    def delete(self, filename: str) -> str:
        with self._locked():
            path = self.entry(filename).path
            self._commit(path, "delete", self._read(path), None)
            return path.name

    def undo(self, filename: str) -> tuple[Step, Entry | None]:
        """Take back the last change. Work done since in another program is saved as a copy."""
        with self._locked():
            path = self._path(filename)
            if not (steps := self._steps(self._history_of(path))):
                raise NotFound(f"{path.name} has no change to undo.")
            step, copy = steps[-1], None
            earlier = step.note.with_suffix(".docx")
            content = self._read(earlier) if step.before else None
            if path.exists() and _digest(now := self._read(path)) != step.after and now != content:
                copy = self._create(safe_name(f"{path.stem[:80]} (before undo)"), now)
            _store(path if path.exists() else self.folder / step.filename, content)
            step.note.unlink()
            earlier.unlink(missing_ok=True)
            return step, copy

    def last_action(self, filename: str) -> str | None:
        with self._locked():
            steps = self._steps(self._history_of(self._path(filename)))
        return steps[-1].action if steps else None

    def purge(self, filename: str) -> None:
        """Forget a document's earlier versions for good, and so a deleted one itself."""
        with self._locked():
            shutil.rmtree(self._history_of(self._path(filename)), ignore_errors=True)

    def picture(self, name: str) -> tuple[bytes, str]:
        """A file of the library or of its folder of pictures, and its credit if it has one."""
        bare = self._bare(name).removeprefix(f"{PICTURES}/")
        _check(bare, f"Put the picture in {self.folder / PICTURES}, and give its name alone.")
        for folder in (self.folder / PICTURES, self.folder):
            if (path := self._inside(folder, bare)).is_file():
                content = self._read(path)
                credit = self._history / "credits" / _digest(content)
                return content, credit.read_text(encoding="utf-8") if credit.exists() else ""
        raise NotFound(f"{bare} is not in the library.", f"Put it in {self.folder / PICTURES}.")

    def add_picture(self, name: str, suffix: str, content: bytes, credit: str) -> Path:
        with self._locked():
            self.check_room(len(content))
            path = self._free(self.folder / PICTURES, safe_name(name, suffix, "picture"))
            write_atomically(self._history / "credits" / _digest(content), credit.encode())
            write_atomically(path, content)
            return path

    def template(self, name: str) -> bytes:
        """A document or a .dotx file of the library."""
        bare = self._bare(name)
        if bare.lower().endswith(".dotx"):
            return self._read(self._inside(self.folder, bare))
        return self.read(bare)

    def _create(self, filename: str, content: bytes) -> Entry:
        path = self._free(self.folder, self._path(filename).name)
        self._commit(path, "create", None, content)
        return self.entry(path.name)

    def _commit(self, path: Path, action: str, before: bytes | None, after: bytes | None) -> None:
        """The old content is safe before the file is touched."""
        check_size(path.name, len(after or b""), limits.DOCUMENT_BYTES, "would hold")
        folder = self._history_of(path)
        steps = self._steps(folder)
        note = folder / f"{int(steps[-1].note.stem) + 1 if steps else 1:08}.json"
        if before is not None:
            write_atomically(note.with_suffix(".docx"), before)
        record = {"format": FORMAT, "filename": path.name, "action": action}
        states = {"before": before is not None, "after": None if after is None else _digest(after)}
        write_atomically(note, json.dumps(record | states).encode())
        stale = [step.note for step in steps[: 1 - STEPS]]
        try:
            _store(path, after)
        except UnwritableFile:
            stale = [note]
            raise
        finally:
            for old in stale:
                old.unlink()
                old.with_suffix(".docx").unlink(missing_ok=True)

    def _steps(self, folder: Path) -> list[Step]:
        steps = []
        for note in sorted(folder.glob("[0-9]*.json")):
            with contextlib.suppress(ValueError, LookupError, TypeError):
                stored = json.loads(note.read_bytes())
                if stored["format"] > FORMAT:
                    raise SpecdeskError("A newer Specdesk changed this library.", "Upgrade.")
                fields = (stored[key] for key in ("filename", "action", "before", "after"))
                steps.append(Step(note, *fields))
        return steps

    def _receipt(self, key: str) -> Path:
        return self._history / "filed" / _digest(key.encode())

    def _history_of(self, path: Path) -> Path:
        return self._history / _digest(_folded(path.name).encode())[:24]

    def _path(self, filename: str) -> Path:
        name = self._bare(filename).strip()
        _check(name)
        return self._inside(self.folder, name if name.lower().endswith(".docx") else f"{name}.docx")

    def _bare(self, name: str) -> str:
        """A path that we gave out stands for its file's name."""
        ours = (self.folder, self.folder / PICTURES)
        return Path(name).name if Path(name).parent in ours else name

    def _inside(self, folder: Path, name: str) -> Path:
        """As on Windows, letter case does not tell two names apart."""
        _check(name)
        path = folder / name
        if folder.is_dir() and not path.exists():
            path = next(
                (one for one in folder.iterdir() if _folded(one.name) == _folded(name)), path
            )
        if path.is_symlink() or not path.resolve().is_relative_to(self.folder.resolve()):
            raise SpecdeskError(
                f"{name} is a link, and links are not followed.", "Copy the file in."
            )
        return path

    def _free(self, folder: Path, name: str) -> Path:
        stem, suffix = Path(name).stem[: LONGEST_NAME - 12], Path(name).suffix
        names = (f"{stem} ({number}){suffix}" if number > 1 else name for number in count(1))
        return next(path for one in names if not (path := self._inside(folder, one)).exists())

    @staticmethod
    def _read(path: Path) -> bytes:
        return load(path, path.name)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        lock = FileLock(self._history / "lock", timeout=LOCK_SECONDS)
        try:
            self._history.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout as error:
            raise Conflict("The library is busy with another change.", "Try again.") from error
        except OSError as error:
            raise UnwritableFile(
                f"{self.folder} could not be opened: {error.strerror}.", "Check SPECDESK_HOME."
            ) from error
        try:
            yield
        finally:
            lock.release()


def _check(name: str, remedy: str = "") -> None:
    if (
        not name
        or _FORBIDDEN.search(name)
        or _DEVICE.match(name)
        or name.startswith((".", "~$"))
        or len(name) > LONGEST_NAME
        or len(name.encode()) > 240
    ):
        raise SpecdeskError(
            f"{name[:LONGEST_NAME]!r} is not a name in the library.",
            remedy
            or f"Give a plain file name of up to {LONGEST_NAME} characters, "
            'with no folder and none of <>:"|?*.',
        )


def _store(path: Path, content: bytes | None) -> None:
    if content is not None:
        write_atomically(path, content)
        return
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise UnwritableFile(
            f"{path.name} could not be deleted: it is open in another program, or read-only.",
            "Close it.",
        ) from error


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
