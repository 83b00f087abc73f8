"""The review of one kind of equipment: its units, its pages, its clauses and their findings."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from core.documents.model import Document, Page
from core.review.catalogue import Catalogue, Family
from core.review.demands import Makers, Requirement
from core.review.findings import Case, submitted_cases, unsubmitted_cases
from core.review.judging.applicability import description_of
from core.review.judging.dossier import Dossier, Readings
from core.review.judging.identity import Identity
from core.review.judging.judge import Judge
from core.review.labels import Vocabulary
from core.review.model import Finding
from core.review.schedules.gaps import gap_notices
from core.review.schedules.units import Schedule, ScheduledUnit, affinity, find_schedules, units_of
from core.review.specs.clauses import spec_requirements
from core.review.specs.outline import Section
from core.review.specs.scope import Scope
from core.review.submittals.package import Claim
from core.review.submittals.pages import read_sheets
from core.review.submittals.roster import roster
from core.review.submittals.selection import Selection, Submittal
from core.review.tags import tag_key, tags_in

_OPENING_STATEMENTS = 25
_MOST_LISTED = 12


@dataclass(slots=True, eq=False)
class EquipmentReview:
    vocabulary: Vocabulary
    units: list[ScheduledUnit]
    submittal: Submittal
    elsewhere: frozenset[str]
    """The tags that the schedules give to other equipment."""
    unscheduled: bool
    """A schedule was given, but none of this equipment could be read from it."""
    notices: list[str]
    selections: list[Selection] = field(default_factory=list)
    statistics: dict[str, int] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    """Those of the specification that were compared."""
    judges: list[Judge] = field(default_factory=list)
    amend: Callable[[list[Requirement]], list[Requirement]] = list
    """What addenda make of the clauses."""

    @property
    def family(self) -> Family:
        return self.vocabulary.family

    def judge(self, specs: Sequence[Document], wishes: Sequence[str], alone: bool) -> list[Case]:
        """`alone` is false in a package, where a clause must name the tags that it binds."""
        submittal, vocabulary = self.submittal, self.vocabulary
        self.selections = self._of_submitted_schedules(roster(submittal, self.units, wishes))
        submitted = [s for s in self.selections if s.chosen_by != "not_submitted"]
        rows = [description_of(s.scheduled) for s in submitted if s.scheduled]
        scope = Scope(vocabulary, _identity(submittal, submitted), _description(submittal), rows)
        clauses, spec_notices, self.sections = spec_requirements(specs, scope, vocabulary)
        clauses = self.amend(clauses)
        noted = (requirement for unit in self.units[:1] for requirement in unit.requirements)
        lists = [r.ask.demand for r in (*clauses, *noted) if isinstance(r.ask.demand, Makers)]
        identity, readings = Identity(submittal, lists, vocabulary.language), Readings(vocabulary)
        judges = [Judge(Dossier(submittal.about(s), s, readings), identity) for s in submitted]
        self.judges = judges
        cases = submitted_cases(judges, clauses, alone)
        for selection in self.selections:
            if selection.chosen_by == "not_submitted":
                cases += unsubmitted_cases(selection)
            elif self.units and not selection.scheduled:
                cases.append(Case(_not_in_schedule(selection), (), None))
        if self.unscheduled:
            reason = (
                f"No schedule of the {self.family.name} could be read, "
                "so no scheduled value was checked."
            )
            cases.append(Case(Finding("", None, "Scheduled values", "review", reason), (), None))
            self.notices.append(reason)
        if specs and not any(
            case.finding.spec and case.finding.status != "not_applicable" for case in cases
        ):
            reason = f"No requirement on the {self.family.name} was found in the specification."
            cases.append(Case(Finding("", None, "Specification", "review", reason), (), None))
            self.notices.append(reason)
        self.notices += [*spec_notices, *_selection_notices(self.selections)]
        self.statistics = {
            "scheduled_units": len(self.units),
            "scheduled_requirements": sum(len(unit.requirements) for unit in self.units),
            "clauses": len(clauses),
            "submitted_statements": len(submittal.statements),
        }
        return cases

    def _of_submitted_schedules(self, selections: list[Selection]) -> list[Selection]:
        """Drop submitted tags of other equipment, and schedules of which nothing was submitted."""
        kept = [s for s in selections if s.scheduled or self.elsewhere.isdisjoint(s.keys)]
        titles = {s.scheduled.title for s in kept if s.scheduled and s.chosen_by != "not_submitted"}
        return [
            s for s in kept if not s.scheduled or not titles or s.scheduled.title in titles
        ] or selections


def prepare(
    schedules: Sequence[Document],
    submittals: Sequence[Document],
    families: Sequence[Family],
    catalogue: Catalogue,
) -> list[EquipmentReview]:
    """Share the schedules and the submittal's pages out among the kinds of equipment."""
    vocabularies = [Vocabulary(catalogue, family) for family in families]
    found = find_schedules(schedules, catalogue.language)
    scheduled = [_scheduled(schedules, found, submittals, v) for v in vocabularies]
    every_tag = frozenset(tag_key(tag) for schedule in found for tag in schedule.tags)
    claims = [
        Claim(
            (v.family,),
            frozenset(k for u in units for k in u.keys),
            tuple(dict.fromkeys(m for u in units for m in u.basis(True))),
        )
        for v, (units, _) in zip(vocabularies, scheduled, strict=True)
    ]
    package_tags = frozenset().union(*(claim.tags for claim in claims))
    reviews = []
    for vocabulary, (units, notices), ours in zip(vocabularies, scheduled, claims, strict=True):
        others = [claim for claim in claims if claim is not ours]
        theirs = Claim(
            tuple(c.families[0] for c in others),
            every_tag - ours.tags,
            tuple(m for c in others for m in c.models),
        )
        submittal = Submittal(
            read_sheets(submittals, vocabulary, package_tags), ours, theirs, vocabulary
        )
        reviews.append(
            EquipmentReview(
                vocabulary, units, submittal, theirs.tags, bool(schedules) and not units, notices
            )
        )
    return reviews


def _scheduled(
    documents: Sequence[Document],
    found: Sequence[Schedule],
    submittals: Sequence[Document],
    vocabulary: Vocabulary,
) -> tuple[list[ScheduledUnit], list[str]]:
    """The equipment's units, and notices of what could not be read."""
    relevant = _relevant(found, submittals, vocabulary)
    units, notices = units_of(relevant, vocabulary)
    return units, notices + gap_notices(documents, found, relevant)


def _relevant(
    found: Sequence[Schedule], submittals: Sequence[Document], vocabulary: Vocabulary
) -> list[Schedule]:
    """The schedules of this equipment: by their titles, else by the tags that were submitted."""
    ranks = [affinity(schedule, vocabulary) for schedule in found]
    if max(ranks, default=0) >= 2:
        titled = [schedule for schedule, rank in zip(found, ranks, strict=True) if rank >= 2]
        own = {tag_key(tag) for schedule in titled for tag in schedule.tags}
        # A table of the same units' fans or coils has another title, and the same tags.
        parts = [s for s in found if s not in titled and _names_part(s, vocabulary)]
        return titled + [schedule for schedule in parts if not own.isdisjoint(schedule.owners)]
    texts = (text for document in submittals for page in document.pages for text in _texts(page))
    named = {tag_key(tag) for t in texts if re.search(r"[A-Za-z]-\d", t) for tag in tags_in(t)}
    related = [schedule for schedule, rank in zip(found, ranks, strict=True) if rank]
    untitled = [s for s in found if not vocabulary.catalogue.named_in(s.title)]
    tagged = [s for s in found if not named.isdisjoint(map(tag_key, s.tags))]
    likely = [s for s in tagged if s in related or s in untitled]
    return likely or related or tagged[:1] or (untitled if len(found) == 1 else [])


def _texts(page: Page) -> Iterator[str]:
    yield from (paragraph.text for paragraph in page.paragraphs)
    yield from (mark.text for mark in page.marks)
    yield from (cell.text for table in page.tables for cell in table.cells)


def _names_part(schedule: Schedule, vocabulary: Vocabulary) -> bool:
    named = vocabulary.catalogue.named_in(schedule.title)
    return all(other.key in vocabulary.family.components and other.key != "vfd" for other in named)


def _identity(submittal: Submittal, submitted: Sequence[Selection]) -> str:
    """The words that say most directly what kind of product this is."""
    units = (s.scheduled.identity for s in submitted if s.scheduled)
    headlines = (sheet.headline for sheet in submittal.sheets)
    opening = (s for sheet in submittal.sheets[:1] for s in sheet.statements[:_OPENING_STATEMENTS])
    # "Drive: Direct" says direct drive.
    short = (
        " ".join((s.text, *s.path[-1:])) if " " not in s.text and not s.flag else s.text
        for s in opening
        if s.supply == "included" and len(s.text) < 100
    )
    return " . ".join(dict.fromkeys((*units, *headlines, *short)))


def _description(submittal: Submittal) -> str:
    texts = (
        text for s in submittal.statements if s.supply == "included" for text in (*s.path, s.text)
    )
    return " . ".join(text for text in dict.fromkeys(texts) if not text[:1].isdigit())


def _not_in_schedule(selection: Selection) -> Finding:
    at = selection.named_at
    evidence = at.place.evidence(at.label, at.text) if at else None
    reason = f"{selection.tag} is submitted, but is not in the schedule."
    return Finding(
        "", selection.tag, "Scheduled unit", "review", reason, submitted=evidence, topic="model"
    )


def _selection_notices(selections: Sequence[Selection]) -> list[str]:
    notices = []
    if later := [s.tag for s in selections if s.chosen_by == "not_submitted" and s.tag]:
        notices.append(f"Scheduled but not in this submittal: {', '.join(later)}.")
    if any(selection.presumed for selection in selections):
        notices.append(
            "The submittal has no tag and no scheduled model, and the units differ. "
            "Select TAG=MODEL to say which it is for."
        )
    if undecided := next((s for s in selections if s.chosen_by == "none"), None):
        notices.append(
            f"No single model is marked. "
            f"Select one of: {', '.join(undecided.candidates[:_MOST_LISTED])}."
        )
    return notices
