"""Schedules, submittals and specifications in; a review out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.documents.model import Document
from core.review.action import suggest
from core.review.catalogue import Catalogue
from core.review.demands import Makers
from core.review.findings import Case, number, submitted_cases, unsubmitted_cases
from core.review.judging.dossier import Dossier, Readings
from core.review.judging.identity import Identity
from core.review.judging.judge import Judge
from core.review.labels import Vocabulary
from core.review.model import Evidence, Finding, Review, Status, Unit
from core.review.questions import Passage, Question, question_of, rejudged
from core.review.schedules.units import Schedule, ScheduledUnit, affinity, find_schedules, units_of
from core.review.specs.clauses import spec_requirements
from core.review.specs.scope import Scope
from core.review.submittals.pages import read_sheets
from core.review.submittals.selection import Selection, Submittal
from core.review.tags import tag_key, tags_in

__all__ = ["Comparison", "Options", "Passage", "Question", "compare"]


@dataclass(frozen=True, slots=True)
class Options:
    select: tuple[str, ...] = ()
    """The user's choices, each `MODEL` or `TAG=MODEL`."""


@dataclass(slots=True)
class Comparison:
    review: Review
    statistics: dict[str, int]
    _cases: dict[str, Case] = field(default_factory=dict)

    def questions(self) -> list[Question]:
        """What the rules left open and a reader of the passages might settle."""
        return [question for case in self._cases.values() if (question := question_of(case))]

    def answer(self, question_id: str, submitted: Evidence, opinion: Status) -> bool:
        """Judge evidence that a model found and that is known to be on its page."""
        case = self._cases.get(question_id)
        judged = rejudged(case, submitted, opinion) if case else None
        if case is None or judged is None:
            return False
        finding = case.finding
        finding.status, finding.reason = judged
        finding.submitted, finding.decided_by = submitted, "model"
        self.review.action, self.review.message = suggest(self.review.findings, self.review.units)
        return True


def compare(
    schedules: Sequence[Document],
    submittals: Sequence[Document],
    specs: Sequence[Document],
    equipment: str,
    catalogue: Catalogue,
    options: Options = Options(),  # noqa: B008 - frozen
) -> Comparison:
    vocabulary = Vocabulary(catalogue, catalogue.family(equipment))
    found = find_schedules(schedules, vocabulary)
    units, notices = units_of(_relevant(found, submittals, vocabulary), vocabulary)
    if schedules and not units:
        notices.append(
            f"No schedule of the {vocabulary.family.name} could be read, so no scheduled value was checked."
        )
    keys = frozenset(key for unit in units for key in unit.keys)
    submittal = Submittal(read_sheets(submittals, vocabulary, keys), units, vocabulary)
    selections = _without_other_schedules(submittal.select(options.select), found)
    submitted = [selection for selection in selections if selection.chosen_by != "not_submitted"]
    scope = Scope(vocabulary, _identity(submittal, submitted), _description(submittal))
    clauses, spec_notices = spec_requirements(specs, scope, vocabulary)

    lists = [c.ask.demand for c in clauses if isinstance(c.ask.demand, Makers)]
    identity, readings = Identity(submittal, lists, vocabulary.language), Readings(vocabulary)
    judges = [Judge(Dossier(submittal.about(s), s, readings), identity) for s in submitted]
    cases = submitted_cases(judges, clauses)
    cases += [
        case for s in selections if s.chosen_by == "not_submitted" for case in unsubmitted_cases(s)
    ]
    findings = [case.finding for case in cases]
    findings += [_unscheduled(s) for s in submitted if units and not s.scheduled]
    if schedules and not units:
        findings.append(Finding("", None, "Scheduled values", "review", notices[-1]))
    number(findings)

    review = Review("compared", vocabulary.family.name, findings=findings)
    review.units = [Unit(s.tag, s.model, s.chosen_by, s.candidates) for s in selections]
    review.action, review.message = suggest(findings, review.units)
    review.notices = [*notices, *spec_notices, *_submittal_notices(submittal, selections)]
    statistics = {
        "schedules": len(found),
        "scheduled_units": len(units),
        "scheduled_requirements": sum(len(unit.requirements) for unit in units),
        "clauses": len(clauses),
        "submitted_statements": len(submittal.statements),
    }
    return Comparison(review, statistics, {case.finding.id: case for case in cases})


def _relevant(
    found: Sequence[Schedule], submittals: Sequence[Document], vocabulary: Vocabulary
) -> list[Schedule]:
    """The schedules of this equipment: by their titles, else by the tags that were submitted."""
    ranks = [affinity(schedule, vocabulary) for schedule in found]
    if max(ranks, default=0) >= 2:
        return [schedule for schedule, rank in zip(found, ranks, strict=True) if rank >= 2]
    pages = (page for document in submittals for page in document.pages)
    texts = (
        b.text
        for page in pages
        for b in (*page.paragraphs, *page.marks, *(c for t in page.tables for c in t.cells))
    )
    named = {
        tag_key(tag) for text in texts if re.search(r"[A-Za-z]-\d", text) for tag in tags_in(text)
    }
    tagged = [schedule for schedule in found if not named.isdisjoint(map(tag_key, schedule.tags))]
    related = [schedule for schedule, rank in zip(found, ranks, strict=True) if rank]
    untitled = [schedule for schedule in found if not vocabulary.catalogue.named_in(schedule.title)]
    return (
        [s for s in tagged if s in related or s in untitled]
        or related
        or (untitled if len(found) == 1 else [])
    )


def _without_other_schedules(
    selections: list[Selection], found: Sequence[Schedule]
) -> list[Selection]:
    """Drop submitted tags of other equipment, and schedules of which nothing was submitted."""
    elsewhere = {tag_key(tag) for schedule in found for tag in schedule.tags}
    kept = [s for s in selections if s.scheduled or elsewhere.isdisjoint(s.keys)]
    titles = {s.scheduled.title for s in kept if s.scheduled and s.chosen_by != "not_submitted"}
    return [
        s for s in kept if not s.scheduled or not titles or s.scheduled.title in titles
    ] or selections


def _identity(submittal: Submittal, submitted: Sequence[Selection]) -> str:
    """The words that say most directly what kind of product this is."""
    units: list[ScheduledUnit] = [s.scheduled for s in submitted if s.scheduled]
    headlines = (sheet.headline for sheet in submittal.sheets)
    opening = (
        s.text
        for sheet in submittal.sheets[:1]
        for s in sheet.statements[:25]
        if s.supply == "included" and len(s.text) < 100
    )
    return " . ".join(dict.fromkeys((*(unit.identity for unit in units), *headlines, *opening)))


def _description(submittal: Submittal) -> str:
    stated = (s for s in submittal.statements if s.supply == "included")
    return " . ".join(
        dict.fromkeys(text for s in stated for text in (*s.path, s.text) if not text[:1].isdigit())
    )


def _unscheduled(selection: Selection) -> Finding:
    at = selection.named_at
    evidence = at.place.evidence(at.label, at.text) if at else None
    reason = f"{selection.tag} is submitted, but is not in the schedule."
    return Finding(
        "", selection.tag, "Scheduled unit", "review", reason, submitted=evidence, topic="model"
    )


def _submittal_notices(submittal: Submittal, selections: Sequence[Selection]) -> list[str]:
    notices = []
    if later := [s.tag for s in selections if s.chosen_by == "not_submitted" and s.tag]:
        notices.append(f"Scheduled but not in this submittal: {', '.join(later)}.")
    if any(selection.presumed for selection in selections):
        notices.append(
            "The submittal has no tag and no scheduled model, and the units differ. Select TAG=MODEL to say which it is for."
        )
    if open_choice := next((s for s in selections if s.chosen_by == "none"), None):
        notices.append(
            f"No model is marked. Select one of: {', '.join(open_choice.candidates[:12])}."
        )
    if pages := sorted({sheet.page.number for sheet in submittal.left_out if sheet.page.number}):
        notices.append(
            f"These submittal pages are about other equipment, and were left out: {', '.join(map(str, pages))}."
        )
    return notices
