"""The files that one browser window has put on the Compare tab."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from core.review.model import Input, Role


@dataclass(slots=True)
class Entry:
    path: Path
    chosen: Role | None = None
    """The user's correction."""
    found: Input | None = None
    """What the Receptionist took it for; None until it has looked."""
    stored: str | None = None
    """Its id in the store, when it comes from a reopened job."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def role(self) -> Role | None:
        return self.chosen or (self.found.role if self.found else None)


@dataclass(slots=True)
class Tray:
    """One browser window's files. Changed in place, so that overlapping events lose nothing."""

    entries: list[Entry] = field(default_factory=list)
    previous: str | None = None
    """The last job on these very files. The next is its re-run, and shares its thread."""
    earlier: str | None = None
    """The job whose submittal this one is a resubmittal of."""
    is_project: bool = False
    showing: object = None
    """Replaced whenever the window turns to something else, which ends the following of a job."""

    def add(self, paths: Iterable[Path]) -> list[Path]:
        """Returns those that it held already."""
        repeated = []
        for path in paths:
            # Gradio stores an upload under its content's hash: an equal path is the same file.
            if any(entry.path == path for entry in self.entries):
                repeated.append(path)
            else:
                self.entries.append(Entry(path))
                self.previous = None
        return repeated

    def hashes(self, *roles: Role) -> set[str]:
        return {own.found.sha256 for own in self.entries if own.found and own.role in roles}

    @property
    def submittals(self) -> int:
        return sum(entry.role == "submittal" for entry in self.entries)

    def start_afresh(self, entries: list[Entry]) -> None:
        self.entries, self.previous, self.earlier, self.is_project = entries, None, None, False
