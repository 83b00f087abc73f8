"""Schedules, submittals and specifications in; a review out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from core.documents.model import Document
from core.review.action import suggest
from core.review.catalogue import Catalogue
from core.review.equipment import EquipmentReview, prepare
from core.review.findings import Case, number
from core.review.model import Evidence, Review, Status, Unit
from core.review.questions import Passage, Question, question_of, rejudged
from core.review.submittals.copies import without_copies
from core.review.submittals.roster import concerns

__all__ = ["Comparison", "Options", "Passage", "Question", "compare"]


@dataclass(frozen=True, slots=True)
class Options:
    select: tuple[str, ...] = ()
    """The user's choices, each `MODEL` or `TAG=MODEL`."""
    amend: Callable[[EquipmentReview], None] | None = None
    """Changes the requirements of each kind of equipment before they are judged."""


_NO_CHOICES = Options()


@dataclass(slots=True)
class Comparison:
    review: Review
    statistics: dict[str, int]
    cases: dict[str, Case] = field(default_factory=dict)
    kinds: Sequence[EquipmentReview] = ()

    def questions(self) -> list[Question]:
        """What the rules left open and a reader of the passages might settle."""
        return [question for case in self.cases.values() if (question := question_of(case))]

    def answer(self, question_id: str, submitted: Evidence, opinion: Status) -> bool:
        """Judge evidence that a model found and that is known to be on its page."""
        case = self.cases.get(question_id)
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
    options: Options = _NO_CHOICES,
) -> Comparison:
    """Compare the equipment, or each of a package's several kinds."""
    submittals, copies = without_copies(submittals, schedules)
    kinds = prepare(schedules, submittals, catalogue.families_of(equipment), catalogue)
    review = Review("compared", catalogue.name_of([kind.family for kind in kinds]))
    cases: list[Case] = []
    statistics: Counter[str] = Counter()
    for kind in kinds:
        wishes = [wish for wish in options.select if _is_for(wish, kind, kinds)]
        if options.amend:
            options.amend(kind)
        cases += kind.judge(specs, wishes, alone=len(kinds) == 1)
        review.units += [Unit(s.tag, s.model, s.chosen_by, s.candidates) for s in kind.selections]
        review.notices += kind.notices
        statistics.update(kind.statistics)
    review.notices += [*copies, *_pages_left_out(submittals, kinds)]
    review.findings = [case.finding for case in cases]
    number(review.findings)
    review.action, review.message = suggest(review.findings, review.units)
    return Comparison(review, dict(statistics), {case.finding.id: case for case in cases}, kinds)


def _is_for(wish: str, kind: EquipmentReview, kinds: Sequence[EquipmentReview]) -> bool:
    """A choice that concerns no equipment goes to the first, which says what is wrong with it."""
    concerned = [other for other in kinds if concerns(wish, other.submittal, other.units)]
    return kind in (concerned or kinds[:1])


def _pages_left_out(submittals: Sequence[Document], kinds: Sequence[EquipmentReview]) -> list[str]:
    used = {id(sheet.page) for kind in kinds for sheet in kind.submittal.sheets}
    return [
        f"Pages {', '.join(pages)} of {document.name} are about other equipment, and were left out."
        for document in submittals
        if (pages := [str(p.number) for p in document.pages if p.number and id(p) not in used])
    ]
