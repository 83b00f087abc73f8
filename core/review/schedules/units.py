"""The scheduled units of one kind of equipment, each with everything that is asked of it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from core.documents.model import Document, Page
from core.review.catalogue import Family, Language
from core.review.demands import Basis, Requirement
from core.review.grammar import read_sentence
from core.review.grids import text_of
from core.review.labels import Path, Vocabulary
from core.review.lexicon import squash
from core.review.places import cell_place, sentences
from core.review.schedules.branches import branch_requirements
from core.review.schedules.fields import field_requirements
from core.review.schedules.forms import form_table
from core.review.schedules.listed import listed_schedules
from core.review.schedules.notes import Note, citations, notes_beside, read_notes
from core.review.schedules.repairs import with_units_applied
from core.review.schedules.settling import settle_totals, settled
from core.review.schedules.tables import Record, ScheduleTable, schedule_tables
from core.review.tags import tag_key, tags_in

_SERVED = re.compile(
    r"(?i)^(?:unit|ahu|air handler|system|location|serv\w+|unit served|associated \w+)\W*$"
)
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


@dataclass(slots=True, eq=False)
class Schedule:
    """A table with its continuations."""

    title: str
    parts: list[tuple[str, Page, ScheduleTable]]
    notes: list[Note]

    @property
    def owners(self) -> set[str]:
        """The units that its rows may be parts of."""
        records = (record for _, _, part in self.parts for record in part.records)
        return {key for record in records for key in _owners(record)}

    @property
    def tags(self) -> list[str]:
        records = (record for _, _, part in self.parts for record in part.records)
        return [tag for record in records for tag in (*record.tags, *record.aliases)]


def _owners(record: Record) -> list[str]:
    """The row's own tag, the tags that it starts with, and those of the units that it serves."""
    keys = [tag_key(tag) for tag in record.tags]
    starts = ["-".join(key.split("-")[:length]) for key in keys for length in (3, 2)]
    served = (text_of(cell) for path, cell in record.fields if _SERVED.search(path[-1]))
    return [*keys, *starts, *(tag_key(tag) for text in served for tag in tags_in(text)[:1])]


def find_schedules(documents: Sequence[Document], language: Language) -> list[Schedule]:
    schedules: list[Schedule] = []
    for document in documents:
        parts: list[ScheduleTable] = []
        for page in document.pages:
            parts = _parts_on(page, language, parts[-1] if parts else None)
            frames = [part.table for part in parts]
            for part in parts:
                notes = read_notes(document.name, page, part.last_table, part.footer, frames)
                continued = (s for s in reversed(schedules) if _continues(part, s, notes))
                if (schedule := next(continued, None)) is None:
                    schedules.append(schedule := Schedule(part.title, [], []))
                schedule.parts.append((document.name, page, part))
                known = {note.text for note in schedule.notes}
                schedule.notes += [note for note in notes if note.text not in known]
    return schedules


def _parts_on(page: Page, language: Language, before: ScheduleTable | None) -> list[ScheduleTable]:
    forms = [form for table in page.tables if (form := form_table(table, page))]
    tables = [
        part
        for part in schedule_tables(page, language, before)
        if not any(part.table is form.table for form in forms)
    ]
    parts = forms + tables or list(listed_schedules(page, language, before))
    return sorted(parts, key=lambda part: part.table.order)


def _continues(part: ScheduleTable, schedule: Schedule, notes: list[Note]) -> bool:
    known = {note.key: note.text for note in schedule.notes if note.key}
    if any(known.get(note.key, note.text) != note.text for note in notes):
        return False
    if part.title:
        return squash(_CONTINUED.sub("", part.title)) == squash(_CONTINUED.sub("", schedule.title))
    return prefixes(part.records[0].tags) <= prefixes(schedule.tags)


def prefixes(tags: Iterable[str]) -> set[str]:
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
    if not named and prefixes(schedule.tags) & set(family.tags):
        return 2
    return 0


def units_of(
    schedules: Sequence[Schedule], vocabulary: Vocabulary
) -> tuple[list[ScheduledUnit], list[str]]:
    """The units, and notices of cited notes that were not found."""
    units: dict[str, ScheduledUnit] = {}
    notices = []
    for schedule in sorted(schedules, key=lambda s: bool(_component(s, vocabulary))):
        own = _fill(schedule, units, vocabulary)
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
        unit.requirements = settled(unit.requirements, vocabulary)
    return list(units.values()), notices


def _fill(
    schedule: Schedule, units: dict[str, ScheduledUnit], vocabulary: Vocabulary
) -> list[ScheduledUnit]:
    """Give each unit its cells. Returns the units that the schedule is about."""
    filled: dict[str, ScheduledUnit] = {}
    component = _component(schedule, vocabulary)
    for file, page, part in schedule.parts:
        sharing = Counter(id(c) for r in part.records for _, c in r.fields for _ in r.tags)
        for record in part.records:
            owner = next((key for key in _owners(record) if key in units), None)
            if component and not owner and affinity(schedule, vocabulary) < 2:
                continue
            is_part = bool(component and owner)
            heading = (_role(record, component, vocabulary),) if is_part else ()
            requirements, cited = _record_requirements(
                record, heading, file, page, part, vocabulary
            )
            if not is_part:
                count = max((sharing[id(cell)] for _, cell in record.fields), default=1)
                requirements = settle_totals(requirements, count)
            for tag in [units[owner].tag] if is_part and owner else record.tags:
                key = tag_key(tag)
                unit = filled[key] = units.setdefault(
                    key, ScheduledUnit(tag, schedule.title, {key})
                )
                unit.keys.update(map(tag_key, record.aliases if not is_part else ()))
                unit.requirements += requirements
                unit.cited |= cited
    return list(filled.values())


def _component(schedule: Schedule, vocabulary: Vocabulary) -> str:
    """The part that a table such as "AHU fan schedule" is about; empty for a table of units."""
    words = re.sub(r"(?i)\bschedules?\b|\(.*?\)", "", schedule.title).split()
    if not words or vocabulary.content(words[-1])[-1:] in [
        (name,) for name in vocabulary.own_names
    ]:
        return ""
    is_part = (
        vocabulary.parts_in(vocabulary.content(words[-1])) or affinity(schedule, vocabulary) < 2
    )
    return (
        " ".join(word for word in words[-2:] if not re.search(r"\d", word)).lower()
        if is_part
        else ""
    )


def _role(record: Record, component: str, vocabulary: Vocabulary) -> str:
    """Which of the unit's fans or coils a row is, by its tag or its type."""
    letters = (piece for tag in record.tags for piece in tag_key(tag).split("-"))
    abbreviated = vocabulary.language.source["component_tags"]
    named = next((abbreviated[piece] for piece in letters if piece in abbreviated), "")
    kinds = (
        text_of(cell)
        for path, cell in record.fields
        if re.search(r"(?i)^(?:type|service|function|duty)$", path[-1])
    )
    return named or " ".join(
        (*(k for k in kinds if len(k) < 25 and not re.search(r"\d", k)), component)
    )


def _record_requirements(
    record: Record,
    heading: Path,
    file: str,
    page: Page,
    part: ScheduleTable,
    vocabulary: Vocabulary,
) -> tuple[list[Requirement], set[str]]:
    requirements: list[Requirement] = []
    cited: set[str] = set()
    for path, cell in with_units_applied(record.fields, vocabulary.units):
        place, text = cell_place(file, page, cell), text_of(cell)
        if vocabulary.language.notes_heading.search(path[-1]):
            keys, text = citations(cell.text)
            cited |= keys
        requirements += field_requirements((*heading, *path), text, place, vocabulary)
    if part.circuits:
        requirements += branch_requirements(file, page, part.circuits)
    return requirements, cited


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
