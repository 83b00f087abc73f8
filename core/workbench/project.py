"""A project's submittals in order, and the scheduled equipment that none of them covers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.documents.model import Document
from core.review.catalogue import Catalogue
from core.review.lexicon import squash
from core.review.model import Review, Transmittal
from core.review.schedules.units import Schedule, find_schedules
from core.review.tags import tag_key, tags_in

_NOT_EQUIPMENT = re.compile(
    r"\b(?:rooms?|ventilation|sheets?|drawings?|abbreviations?|symbols?|points?|revisions?|loads?)"
    r"(?: (?:schedule|list|index|summary|calculations?))?$",
    re.I,
)


@dataclass(slots=True)
class Entry:
    """One submittal: a file of the folder, or a folder of files within it."""

    name: str
    review: Review
    files: list[Path]
    file_date: str
    superseded_by: str = ""
    """The name of its next revision."""


@dataclass(slots=True)
class Outstanding:
    tag: str
    schedule: str
    file: str
    page: int | None


@dataclass(slots=True)
class Project:
    entries: list[Entry] = field(default_factory=list)
    outstanding: list[Outstanding] = field(default_factory=list)
    """Scheduled, and in no submittal."""
    notices: list[str] = field(default_factory=list)


def series_of(name: str, transmittal: Transmittal) -> str:
    """What the revisions of one submittal share: its number, or else the rest of its name."""
    bare = re.sub(r"(?i)(?<![a-z])(?:rev(?:ision)?[ ._-]*|r)\d\d?(?![\da-z])|\.\w{3,4}$", "", name)
    if not transmittal.number:
        return squash(bare)
    number, section = tag_key(transmittal.number.replace(" ", "")), squash(transmittal.section)
    return number if number.startswith(section) else f"{section}-{number}"


def revision_of(transmittal: Transmittal) -> int:
    mark = transmittal.revision
    return int(mark) if mark.isdecimal() else ord(mark.upper()[0]) - ord("A") + 1 if mark else 0


def outstanding(
    drawings: Sequence[Document], entries: Sequence[Entry], catalogue: Catalogue
) -> list[Outstanding]:
    units = (unit for entry in entries for unit in entry.review.units)
    covered = {tag_key(u.tag) for u in units if u.tag and u.chosen_by != "not_submitted"}
    schedules = [s for s in find_schedules(drawings, catalogue.language) if _of_new_equipment(s)]
    scheduled = {tag_key(tag) for schedule in schedules for tag in schedule.tags}
    found: dict[str, Outstanding] = {}
    for schedule in schedules:
        # The fans of an "AHU-2 fan schedule" come with AHU-2, and so does AHU-2-SF.
        owners = set(map(tag_key, tags_in(schedule.title))) - set(map(tag_key, schedule.tags))
        for file, page, part in schedule.parts if owners.isdisjoint(scheduled) else ():
            records = (r for r in part.records if covered.isdisjoint(map(tag_key, r.aliases)))
            for tag in (tag for record in records for tag in record.tags):
                key, is_existing = tag_key(tag), tag.upper().startswith("(E)")
                whole = re.match(r"[a-z]+-\d+(?=-[a-z]{2})", key)
                if key not in covered and not is_existing and not (whole and whole[0] in scheduled):
                    found.setdefault(key, Outstanding(tag, schedule.title, file, page.number))
    return list(found.values())


def _of_new_equipment(schedule: Schedule) -> bool:
    if re.match(r"(?i)existing|demoli", schedule.title):
        return False
    return not _NOT_EQUIPMENT.search(schedule.title)
