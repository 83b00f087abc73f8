"""Applies addenda, in their order, to the requirements of each kind of equipment."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from core.documents.model import Document, Page
from core.review.compare import Comparison
from core.review.demands import Requirement
from core.review.equipment import EquipmentReview
from core.review.findings import number
from core.review.lexicon import squash
from core.review.model import Evidence, Finding
from core.review.schedules.units import ScheduledUnit, affinity, find_schedules, units_of
from core.review.specs.outline import Section
from core.review.tags import tag_key
from core.workbench.addenda.clauses import apply_to_clauses, reissue_section
from core.workbench.addenda.instructions import Instruction, changes_in, read_instructions
from core.workbench.addenda.ledger import Ledger
from core.workbench.addenda.naming import Issue
from core.workbench.addenda.schedules import apply_to_unit, reissue

_PART_ONE = re.compile(r"part\s*(?:1\W+general|2\W+products)\W*", re.I)


class Amendments:
    def __init__(self, addenda: Sequence[Document], issues: Mapping[str, Issue]) -> None:
        """`issues` names the addendum of each of these, and of each reissued sheet or section."""
        self._issues, self._ledger = issues, Ledger()
        self._addenda: list[tuple[Document, list[Instruction]]] = []
        self._unapplied: dict[tuple[str, Instruction], bool] = {}
        """With whether it is about the specification."""
        self.sections: list[Document] = []
        """The specification's sections that addenda enclose, to be read with the others."""
        for document in sorted(addenda, key=lambda document: issues[document.name]):
            pages = document.pages
            start = next((at for at, page in enumerate(pages) if _opens_section(page)), len(pages))
            own = replace(document, pages=pages[:start])
            self._addenda.append((own, read_instructions(own)))
            if pages[start:]:
                self.sections.append(replace(document, pages=pages[start:]))

    def amend(self, kind: EquipmentReview) -> None:
        for unit in kind.units:
            self._settle_reissued_sheets(unit, kind)
        for document, instructions in self._addenda:
            name = self._issues[document.name].name
            self._apply_tables(document, name, kind)
            for instruction in instructions:
                for unit in _units_meant(instruction, kind):
                    if not apply_to_unit(instruction, unit, name, kind.vocabulary, self._ledger):
                        self._unapplied[name, instruction] = False
        kind.amend = partial(self._amend_clauses, kind)

    def show(self, comparison: Comparison) -> None:
        """Put the superseded values, and whatever could not be applied, into the review."""
        review = comparison.review
        for case in comparison.cases.values():
            self._ledger.show(case)
        unapplied = [
            _to_check(name, own, in_spec) for (name, own), in_spec in self._unapplied.items()
        ]
        number(unapplied, among="addenda")
        review.findings += unapplied
        applied = {
            revision.addendum for finding in review.findings for revision in finding.revisions
        }
        for document, _ in self._addenda:
            name = self._issues[document.name].name
            if name not in applied and all(own != name for own, _ in self._unapplied):
                review.notices.append(
                    f"Nothing was found in {name} ({document.name}) that revises this equipment. "
                    "Its sketches were not read."
                )

    def _order(self, file: str) -> int:
        return self._issues[file].order if file in self._issues else 0

    def _settle_reissued_sheets(self, unit: ScheduledUnit, kind: EquipmentReview) -> None:
        """Two issues of a sheet, both read as schedules, gave the unit two of each cell."""
        everything = unit.requirements
        first, *later = sorted({self._order(r.place.file) for r in everything} or {0})
        unit.requirements = [r for r in everything if self._order(r.place.file) == first]
        for order in later:
            new = [r for r in everything if self._order(r.place.file) == order]
            reissue(unit, new, self._issues[new[0].place.file].name, kind.vocabulary, self._ledger)

    def _apply_tables(self, document: Document, name: str, kind: EquipmentReview) -> None:
        pages = [
            replace(page, tables=[t for t in page.tables if not any(changes_in("", page, t))])
            for page in document.pages
        ]
        known = {key: unit for unit in kind.units for key in unit.keys}
        tables = [
            schedule
            for schedule in find_schedules(
                [replace(document, pages=pages)], kind.vocabulary.language
            )
            if affinity(schedule, kind.vocabulary) >= 2
            or known.keys() & map(tag_key, schedule.tags)
            if any(part.table.cells for _, _, part in schedule.parts)
        ]
        for row in units_of(tables, kind.vocabulary)[0]:
            unit = known.get(tag_key(row.tag))
            if unit is None:
                kind.units.append(unit := ScheduledUnit(row.tag, row.title, row.keys))
            reissue(unit, row.requirements, name, kind.vocabulary, self._ledger)

    def _amend_clauses(
        self, kind: EquipmentReview, clauses: list[Requirement]
    ) -> list[Requirement]:
        sections = sorted(kind.sections, key=lambda section: self._order(section.file))
        for old, new in combinations(list(sections), 2):
            same = old.number and squash(old.number) == squash(new.number) and old in sections
            if same and self._order(old.file) < self._order(new.file):
                name = self._issues[new.file].name
                clauses = reissue_section(old, new, clauses, name, self._ledger)
                sections.remove(old)
        kind.sections = sections
        for document, instructions in self._addenda:
            name = self._issues[document.name].name
            for instruction in instructions:
                for section in _sections_meant(instruction, sections, kind):
                    if self._order(section.file) >= self._order(document.name):
                        continue  # the reissued section has the change already
                    revised = apply_to_clauses(
                        instruction, section, clauses, name, kind.vocabulary, self._ledger
                    )
                    clauses = revised or clauses
                    if revised is None:
                        self._unapplied[name, instruction] = True
        return clauses


def _opens_section(page: Page) -> bool:
    return any(_PART_ONE.fullmatch(paragraph.text.strip()) for paragraph in page.paragraphs)


def _names_it(instruction: Instruction, kind: EquipmentReview) -> bool:
    """The nearest words that name any equipment decide. A unit's own fan or coil is no other."""
    for text in (instruction.order, *reversed(instruction.heading.split(" | "))):
        named = kind.vocabulary.catalogue.named_in(text)
        if kind.family in named or kind.family.name in text.lower():
            return True
        parts = kind.family.components if text is instruction.order else ()
        if any(other.key not in parts for other in named):
            return False
    return False


def _is_about_text(instruction: Instruction) -> bool:
    return bool(instruction.section or re.search(r"(?i)\bparagraph \d", instruction.order))


def _units_meant(instruction: Instruction, kind: EquipmentReview) -> list[ScheduledUnit]:
    if _is_about_text(instruction):
        return []
    if instruction.tags:
        keys = set(map(tag_key, instruction.tags))
        return [unit for unit in kind.units if unit.keys & keys]
    return kind.units if _names_it(instruction, kind) else []


def _sections_meant(
    instruction: Instruction, sections: Sequence[Section], kind: EquipmentReview
) -> Iterable[Section]:
    if not _is_about_text(instruction):
        return []
    same = [s for s in sections if s.number and squash(s.number) == squash(instruction.section)]
    unnumbered = [s for s in sections if not (s.number and instruction.section)]
    return same or (unnumbered if not instruction.section or _names_it(instruction, kind) else [])


def _to_check(addendum: str, instruction: Instruction, in_spec: bool) -> Finding:
    said = f"{instruction.order.strip()} {instruction.wording}".strip()
    cited: Evidence = instruction.place.evidence(addendum, said)
    return Finding(
        "",
        None,
        f"{addendum}: change to check",
        "review",
        "It is about this equipment, and could not be applied. The findings do not reflect it.",
        schedule=None if in_spec else cited,
        spec=cited if in_spec else None,
        in_house=True,
    )
