"""The scheduled units of one kind of equipment, each with everything that is asked of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from core.documents.model import Document, Page
from core.review.catalogue import Family
from core.review.demands import Basis, Requirement
from core.review.grammar import read_sentence
from core.review.grids import text_of
from core.review.labels import Vocabulary
from core.review.lexicon import squash
from core.review.places import cell_place, sentences
from core.review.schedules.fields import field_requirements, settle_extremes
from core.review.schedules.forms import form_table
from core.review.schedules.notes import Note, citations, notes_beside, read_notes
from core.review.schedules.tables import ScheduleTable, schedule_tables
from core.review.tags import tag_key

_CONTINUED = re.compile(r"\(?\b(?:cont(?:inued|'d|\.)?|part \d|\d of \d)\b\.?\)?", re.I)


@dataclass(slots=True)
class ScheduledUnit:
    tag: str
    title: str
    keys: set[str]
    """Every tag that it goes by."""
    requirements: list[Requirement] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)

    @property
    def identity(self) -> str:
        """The words that say what kind of unit it is."""
        said = (
            r.place.quote for r in self.requirements if re.search(r"(?i)type|descr|fuel", r.label)
        )
        return " ".join(dict.fromkeys((self.title, *said)))

    def basis(self, is_model: bool) -> list[str]:
        demands = (requirement.ask.demand for requirement in self.requirements)
        return [d.text for d in demands if isinstance(d, Basis) and d.is_model == is_model]


@dataclass(slots=True)
class Schedule:
    """A table with its continuations."""

    title: str
    parts: list[tuple[str, Page, ScheduleTable]]
    notes: list[Note]

    @property
    def tags(self) -> list[str]:
        records = (record for _, _, part in self.parts for record in part.records)
        return [tag for record in records for tag in (*record.tags, *record.aliases)]


def find_schedules(documents: Sequence[Document], vocabulary: Vocabulary) -> list[Schedule]:
    schedules: list[Schedule] = []
    for document in documents:
        for page in document.pages:
            forms = [form for table in page.tables if (form := form_table(table, page))]
            parts = forms + [
                part
                for part in schedule_tables(page, vocabulary.language)
                if not any(part.table is form.table for form in forms)
            ]
            frames = [part.table for part in parts]
            for part in sorted(parts, key=lambda part: part.table.order):
                notes = read_notes(document.name, page, part.table, part.footer, frames)
                schedule = next(
                    (s for s in reversed(schedules) if _continues(part, s, notes)), None
                )
                if schedule is None:
                    schedules.append(schedule := Schedule(part.title, [], []))
                schedule.parts.append((document.name, page, part))
                schedule.notes += [
                    n for n in notes if n.text not in {o.text for o in schedule.notes}
                ]
    return schedules


def _continues(part: ScheduleTable, schedule: Schedule, notes: list[Note]) -> bool:
    known = {note.key: note.text for note in schedule.notes if note.key}
    if any(known.get(note.key, note.text) != note.text for note in notes):
        return False
    if part.title:
        return squash(_CONTINUED.sub("", part.title)) == squash(_CONTINUED.sub("", schedule.title))
    return _prefixes(part.records[0].tags) <= _prefixes(schedule.tags)


def _prefixes(tags: Iterable[str]) -> set[str]:
    return {tag_key(tag).partition("-")[0].upper() for tag in tags}


def affinity(schedule: Schedule, vocabulary: Vocabulary) -> int:
    """How surely a schedule is of this equipment: 3 by its title, 2 its tags, 1 a near relation."""
    family: Family = vocabulary.family
    named = vocabulary.catalogue.named_in(schedule.title)
    words = set(vocabulary.content(family.name))
    if family in named or (not family.key and words & set(vocabulary.content(schedule.title))):
        return 3
    if any(other.key in family.related for other in named):
        return 1
    if not named and _prefixes(schedule.tags) & set(family.tags):
        return 2
    return 0


def units_of(
    schedules: Sequence[Schedule], vocabulary: Vocabulary
) -> tuple[list[ScheduledUnit], list[str]]:
    """The units, and notices of cited notes that were not found."""
    units: dict[str, ScheduledUnit] = {}
    notices = []
    for schedule in schedules:
        own = list(_fill(schedule, units, vocabulary))
        cited = set().union(*(unit.cited for unit in own))
        notes = schedule.notes
        if cited - {"*"} and not any(note.key in cited for note in notes):
            file, page, part = schedule.parts[-1]
            frames = [p.table for s in schedules for _, on, p in s.parts if on is page]
            notes = notes + notes_beside(file, page, part.table, frames)
        if missing := sorted(cited - {"*"} - {note.key for note in notes}):
            notices.append(
                f"{schedule.title or 'The schedule'} cites notes that were not found: "
                f"{', '.join(missing)}. Check them by eye."
            )
        for note in notes:
            requirements = _note_requirements(note, vocabulary)
            for unit in own:
                if note.key not in cited or unit.cited & {note.key, "*"}:
                    unit.requirements += requirements
        for unit in own:
            unit.cited = set()
    for unit in units.values():
        unit.requirements = settle_extremes(unit.requirements)
    return list(units.values()), notices


def _fill(
    schedule: Schedule, units: dict[str, ScheduledUnit], vocabulary: Vocabulary
) -> Iterator[ScheduledUnit]:
    """Give each unit its cells, and yield it once."""
    seen = set()
    for file, page, part in schedule.parts:
        for record in part.records:
            requirements: list[Requirement] = []
            cited: set[str] = set()
            for path, cell in record.fields:
                place, text = cell_place(file, page, cell), text_of(cell)
                if vocabulary.language.notes_heading.search(path[-1]):
                    keys, text = citations(text)
                    cited |= keys
                requirements += field_requirements(path, text, place, cell, part.table, vocabulary)
            for tag in record.tags:
                key = tag_key(tag)
                unit = units.setdefault(key, ScheduledUnit(tag, schedule.title, {key}))
                unit.keys.update(map(tag_key, record.aliases))
                unit.requirements += requirements
                unit.cited |= cited
                if key not in seen:
                    seen.add(key)
                    yield unit


def _note_requirements(note: Note, vocabulary: Vocabulary) -> list[Requirement]:
    label = f"Note {note.key}".strip()
    parts = sentences(note.text)
    return [
        Requirement(
            "schedule",
            label,
            replace(note.place, quote=part)
            if len(parts) > 1 and part in note.place.quote
            else note.place,
            ask,
        )
        for part in parts
        for ask in read_sentence(part, (), vocabulary)
    ]
