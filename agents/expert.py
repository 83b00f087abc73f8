"""The Expert reads what matters, judges it by rule, and asks a model about what stays open."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, get_args

from agents.addenda import addendum_pages, issues_of
from agents.base import Agent, Run, count, in_parallel
from agents.intake import Arrival
from core.documents.model import Document
from core.documents.reader import Reader
from core.review.catalogue import Catalogue
from core.review.compare import Comparison, Options, compare
from core.review.model import Decision, Review, Role
from core.review.triage import pages_to_read
from core.workbench.aids import add_aids
from core.workbench.decisions import selections, submittal_digest
from utils.errors import SpecdeskError
from utils.logs import seconds_since

if TYPE_CHECKING:
    from core.workbench.addenda.amendments import Amendments

FILES_AT_ONCE = 4
NO_MODEL = "No model is set, so the rules alone judged this review."


class Expert(Agent):
    name = "Expert"

    def __init__(self, run: Run, reader: Reader, catalogue: Catalogue) -> None:
        super().__init__(run)
        self._reader = reader
        self._catalogue = catalogue

    def review(
        self,
        arrivals: Sequence[Arrival],
        equipment: str,
        select: Sequence[str],
        previous: Review | None = None,
        decisions: Sequence[Decision] = (),
    ) -> Review:
        """Raises UnreadableFile when a file that could be skimmed cannot be read in full."""
        arrivals = [arrival for arrival in arrivals if arrival.usable and arrival.role]
        with self.log.timed("the review", equipment=equipment) as results:
            documents = self._read(arrivals, equipment)

            def given_as(role: Role) -> list[Document]:
                pairs = zip(arrivals, documents, strict=True)
                return [own for arrival, own in pairs if _serves_as(arrival) == role]

            self.run.report("Judging each requirement", 0.7)
            start = time.perf_counter()
            inputs = [arrival.as_input() for arrival in arrivals]
            earlier = [*(previous.decisions if previous else ()), *decisions]
            chosen = selections(earlier, submittal_digest(Review("compared", inputs=inputs)))
            given = {role: given_as(role) for role in get_args(Role)}
            try:
                comparison = self._compare(arrivals, given, equipment, [*chosen, *select])
            except SpecdeskError as error:
                if not chosen:
                    raise
                comparison = self._compare(arrivals, given, equipment, select)
                self.run.notice(f"The reviewer's choice of model no longer fits. {error.cause}")
            self.log.info("Judged by rule", **comparison.statistics, seconds=seconds_since(start))
            if self.run.has_model:
                from agents.consultation import Consultation

                Consultation(self, comparison, arrivals, documents).hold()
            else:
                self.run.notice(f"{NO_MODEL} {self.run.settings.model_problem}".strip())
            review = comparison.review
            review.inputs = inputs
            add_aids(comparison, given["submittal"])
            if previous:
                from core.workbench.following import follow

                follow(review, previous, given["submittal"], self._catalogue)
            statuses = Counter[str](finding.status for finding in review.findings)
            results.update(action=review.action, findings=len(review.findings), **statuses)
        return review

    def _compare(
        self,
        arrivals: Sequence[Arrival],
        given: dict[Role, list[Document]],
        equipment: str,
        select: Sequence[str],
    ) -> Comparison:
        amendments = _amendments(arrivals, given["addendum"])
        comparison = compare(
            given["schedule"],
            given["submittal"],
            given["spec"] + (amendments.sections if amendments else []),
            equipment,
            self._catalogue,
            Options(tuple(select), amendments.amend if amendments else None),
        )
        if amendments:
            amendments.show(comparison)
        return comparison

    def _read(self, arrivals: Sequence[Arrival], equipment: str) -> list[Document]:
        wanted = [self._pages(arrival, equipment) for arrival in arrivals]
        total = sum(map(len, wanted))
        done = [0.0] * len(arrivals)
        stage = f"Reading {count(total, 'page')}"
        self.run.report(stage, 0.25)

        def read(index: int) -> Document:
            def advance(pages_read: int, _: int) -> None:
                done[index] = pages_read
                self.run.report(stage, 0.25 + 0.45 * min(1, sum(done) / max(1, total)))

            arrival, start = arrivals[index], time.perf_counter()
            assert arrival.source
            document = self._reader.read(arrival.source, wanted[index], advance)
            self.log.info(
                f"Read {arrival.name}",
                pages=len(document.pages),
                of_pages=document.page_count,
                ocr_pages=sum(page.ocr for page in document.pages),
                tables=sum(len(page.tables) for page in document.pages),
                paragraphs=sum(len(page.paragraphs) for page in document.pages),
                marks=sum(len(page.marks) for page in document.pages),
                seconds=seconds_since(start),
            )
            return document

        documents = in_parallel(read, range(len(arrivals)), FILES_AT_ONCE)
        for document in documents:
            self.run.notice(*document.notices)
        return documents

    def _pages(self, arrival: Arrival, equipment: str) -> list[int]:
        """The relevant pages, and those of which the skim saw nothing and that may be relevant."""
        assert arrival.role
        if arrival.is_addendum:
            return addendum_pages(arrival, equipment, self._catalogue)
        relevant = pages_to_read(arrival.role, arrival.skim.texts, equipment, self._catalogue)
        unread = arrival.skim.unread
        if relevant and len(unread) < len(arrival.skim.texts) / 2 and arrival.role == "spec":
            # A manual that has text: its covers and drawings are no part of the section.
            unread = [page for page in unread if min(relevant) <= page <= max(relevant)]
        return sorted({*relevant, *unread})


def _serves_as(arrival: Arrival) -> Role | None:
    return "addendum" if arrival.is_addendum else arrival.role


def _amendments(arrivals: Sequence[Arrival], addenda: list[Document]) -> "Amendments | None":
    issues = issues_of(arrivals)
    if not issues:
        return None
    from core.workbench.addenda.amendments import Amendments

    return Amendments(addenda, issues)
