"""Whether the files can be compared, and what to tell the user if they cannot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.review.catalogue import Catalogue, Family
from core.review.model import Outcome, Role
from core.review.triage.naming import Naming
from core.review.triage.roles import NOUNS, Reading, Upload, assign_roles, read_upload

_BINDING: tuple[Role, ...] = ("schedule", "spec")


@dataclass(slots=True)
class Triage:
    outcome: Outcome
    equipment: str | None
    readings: list[Reading]
    message: str = ""
    notices: list[str] = field(default_factory=list)
    sure: bool = True


@dataclass(slots=True)
class _Files:
    uploads: Sequence[Upload]
    readings: list[Reading]

    def of(self, role: Role) -> list[tuple[Upload, Reading]]:
        pairs = zip(self.uploads, self.readings, strict=True)
        return [(upload, reading) for upload, reading in pairs if reading.role == role]

    def given(self, *roles: Role) -> list[Upload]:
        return [upload for role in roles for upload, _ in self.of(role)]

    def are_technical(self, *roles: Role) -> bool:
        return any(reading.technical for role in roles for _, reading in self.of(role))

    @property
    def sure(self) -> bool:
        return all(reading.sure for reading in self.readings)

    def refused(self, outcome: Outcome, cause: str, remedy: str, name: str | None = None) -> Triage:
        taken = " ".join(f"{r.file} was taken for {r.taken_for}." for r in self.readings)
        return Triage(outcome, name, self.readings, f"{cause} {taken} {remedy}", sure=self.sure)


def triage(uploads: Sequence[Upload], catalogue: Catalogue, equipment: str | None = None) -> Triage:
    files = _Files(uploads, [read_upload(upload, catalogue) for upload in uploads])
    assign_roles(uploads, files.readings)
    if unsupported := _unsupported(files):
        return unsupported
    naming = Naming(files.given("submittal"), files.given(*_BINDING), catalogue)
    submitted = [reading for _, reading in files.of("submittal")]
    family = catalogue.family(equipment) if equipment else naming.equipment(submitted)
    for reading in submitted:
        reading.take_for("submittal", family)
    if role := _about_other_equipment(files, family, naming):
        cause = f"The submittal is for {_one(family)}, which the {NOUNS[role]} does not cover."
        remedy = "Give the documents for the same equipment."
        return files.refused("mismatched", cause, remedy, family.name)
    for upload, reading in (pair for own in _BINDING for pair in files.of(own)):
        if naming.covers(upload, family):
            reading.take_for(reading.role, family)
    package = [family] if equipment else naming.package(family)
    for reading in submitted if len(package) > 1 else ():
        reading.taken_for = f"a submittal ({', '.join(other.name for other in package)})"
    name, sure = catalogue.name_of(package), files.sure and bool(family.key)
    return Triage("compared", name, files.readings, notices=_notices(files), sure=sure)


def _one(family: Family) -> str:
    return f"{'an' if re.match('[aeio]', family.name) else 'a'} {family.name}"


def _unsupported(files: _Files) -> Triage | None:
    if not files.are_technical("submittal"):
        for reading in files.readings:
            reading.take_for(reading.role if reading.technical else None)
        cause = "No file is a shop drawing or data sheet of equipment."
        remedy = "Add the manufacturer's submittal, or correct the roles."
    elif not files.are_technical(*_BINDING):
        cause = "There is nothing to check the submittal against."
        remedy = "Add the schedule or the specification, or correct the roles."
    else:
        return None
    return files.refused("unsupported", cause, remedy)


def _about_other_equipment(files: _Files, family: Family, naming: Naming) -> Role | None:
    """A single section on other equipment is the wrong file; a manual may just lack an article."""
    covering = [r for r in _BINDING if any(naming.covers(u, family) for u in files.given(r))]
    for role in _BINDING:
        own = files.of(role)
        if own and role not in covering and all(reading.families for _, reading in own):
            is_wrong = role == "schedule" or all(_is_one_section(upload) for upload, _ in own)
            if is_wrong or not covering:
                return role
    return None


def _is_one_section(upload: Upload) -> bool:
    return len(re.findall(r"(?im)^\W*part\s*2\b", "\n".join(upload.texts))) == 1


def _notices(files: _Files) -> list[str]:
    strays = (reading for reading in files.readings if not reading.role)
    missing = (NOUNS[role] for role in _BINDING if not files.of(role))
    return [
        *(f"{stray.file} was left out: it was taken for {stray.taken_for}." for stray in strays),
        *(f"No {noun} was given, so only the other document was checked." for noun in missing),
    ]
