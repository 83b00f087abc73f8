"""The files of one request: opened, named apart, checked for copies and skimmed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePath
from typing import get_args

from core.documents.reader import Reader, Skim, Source
from core.review.model import Input, Role
from utils.errors import SpecdeskError, UnreadableFile

Files = Sequence[Path | tuple[Path, Role | None]]

MOST_FILES = 50


@dataclass(slots=True)
class Arrival:
    """One file, and what is known of it so far."""

    path: Path
    name: str
    """Unlike that of any other file in the request."""
    stated_role: Role | None
    """What the user says it is."""
    role: Role | None = None
    taken_for: str = ""
    source: Source | None = None
    skim: Skim = field(default_factory=lambda: Skim([], [], []))
    problem: str = ""
    """Why it cannot be read."""
    copy_of: "Arrival | None" = None
    is_addendum: bool = False

    @property
    def usable(self) -> bool:
        return not self.problem and self.copy_of is None

    def as_input(self) -> Input:
        sha256 = self.source.sha256 if self.source else ""
        if self.copy_of:
            return Input(self.name, None, sha256, f"a second copy of {self.copy_of.name}")
        if self.problem:
            return Input(self.name, self.stated_role, sha256, "a file that could not be read")
        return Input(self.name, self.role, sha256, self.taken_for)


def name_arrivals(files: Files) -> list[Arrival]:
    """An arrival for each file. Of two with one name, the later becomes `name (2).pdf`."""
    if not files:
        raise SpecdeskError("No file was given.", "Add a submittal, and a schedule or a spec.")
    if len(files) > MOST_FILES:
        raise SpecdeskError(
            f"{len(files)} files were given, and one review takes {MOST_FILES}.",
            "Review one submittal at a time.",
        )
    given = [file if isinstance(file, tuple | list) else (file, None) for file in files]
    own_names = {Path(path).name.casefold() for path, _ in given}
    taken: set[str] = set()
    arrivals = []
    for path, role in given:
        if role is not None and role not in get_args(Role):
            raise SpecdeskError(
                f"{role!r} is not a role.", "Use schedule, submittal, spec or addendum."
            )
        # A name that is not valid Unicode could be written to no report.
        name = (Path(path).name or str(path)).encode(errors="replace").decode()
        if name.casefold() in taken:
            name = _numbered(PurePath(name), taken | own_names)
        taken.add(name.casefold())
        arrivals.append(Arrival(Path(path), name, role))
    return arrivals


def _numbered(name: PurePath, taken: set[str]) -> str:
    names = (f"{name.stem} ({number}){name.suffix}" for number in count(2))
    return next(name for name in names if name.casefold() not in taken)


def open_arrival(arrival: Arrival, reader: Reader) -> None:
    try:
        arrival.source = reader.open(arrival.path, arrival.name)
    except UnreadableFile as error:
        arrival.problem = str(error)


def mark_copies(arrivals: Sequence[Arrival]) -> None:
    """Keep one of each set of identical files: the one with a stated role, if there is one.

    A sheet may hold both the schedule and the specification, so it may be given as both.
    """
    kept: dict[str, list[Arrival]] = {}
    for arrival in sorted(arrivals, key=lambda arrival: arrival.stated_role is None):
        if arrival.source is None:
            continue
        same = kept.setdefault(arrival.source.sha256, [])
        roles = {other.stated_role for other in (*same, arrival)}
        if not same or (len(same) == 1 and roles == {"schedule", "spec"}):
            same.append(arrival)
        else:
            arrival.copy_of = same[0]


def against_itself(arrival: Arrival) -> bool:
    """Whether the user gave this file both as the submittal and as its requirements."""
    if arrival.copy_of is None or arrival.stated_role is None:
        return False
    return (arrival.stated_role == "submittal") != (arrival.copy_of.stated_role == "submittal")


def same_file(arrival: Arrival) -> str:
    """The sentence about a copy."""
    first = arrival.copy_of or arrival
    if first.path.name == arrival.path.name:
        return f"{first.name} was given twice."
    return f"{first.name} and {arrival.name} are the same file."
