"""The Expert's turn with a model: only open questions, only their passages, under a budget."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from agents.base import Agent, count, in_parallel
from agents.intake import Arrival
from agents.questions import Answer, Batch, Query, Unproven, merge_questions, pack, verify
from core.documents.model import Document
from core.documents.reader import plain_text
from core.review.compare import Comparison
from services.model import ModelError
from services.model.tokens import count_tokens

BUDGET_PERCENT = 30
"""Of the documents' tokens, for all that is sent: instructions and schemas too."""
REQUESTS_AT_ONCE = 4


class Consultation:
    def __init__(
        self,
        expert: Agent,
        comparison: Comparison,
        arrivals: Sequence[Arrival],
        documents: Sequence[Document],
    ) -> None:
        self._expert = expert
        self._run = expert.run
        self._comparison = comparison
        self._pages: defaultdict[tuple[str, int | None], str] = defaultdict(str)
        self._document_tokens = 0
        self._tally: Counter[str] = Counter()
        """Questions, by what became of them."""
        for arrival, document in zip(arrivals, documents, strict=True):
            self._take_stock(arrival, document)

    def hold(self) -> None:
        """Put what the model can show into the comparison, and say what became of the rest."""
        queries = merge_questions(self._comparison.questions())
        budget = self._document_tokens * BUDGET_PERCENT // 100
        batches = pack(queries, self._expert.instructions, budget)
        self._tally["asked"] = sum(_questions(batch.queries) for batch in batches)
        self._tally["over_budget"] = _questions(queries) - self._tally["asked"]
        failures: Counter[str] = Counter()
        for batch, reply in zip(batches, self._ask_all(batches), strict=True):
            if isinstance(reply, ModelError):
                failures[str(reply)] += _questions(batch.queries)
                continue
            for query, (_, answer) in zip(batch.queries, reply, strict=True):
                self._weigh(batch, query, answer)
        self._tally["failed"] = failures.total()
        self._log(sum(batch.tokens for batch in batches), budget)
        self._tell(failures)

    def _take_stock(self, arrival: Arrival, document: Document) -> None:
        """Note each page's text, and count the whole file: skimmed pages and those only read."""
        skim = arrival.skim
        self._document_tokens += sum(map(count_tokens, skim.texts))
        for page in document.pages:
            text = plain_text(page)
            self._pages[document.name, page.number] += f"{text}\n"
            if page.number in skim.unread:
                self._document_tokens += count_tokens(text)

    def _ask_all(self, batches: Sequence[Batch]) -> list[BaseModel | ModelError]:
        stage = f"Asking the model {count(self._tally['asked'], 'open question')}"
        answered: list[Batch] = []

        def ask(batch: Batch) -> BaseModel | ModelError:
            self._run.report(stage, 0.8)
            try:
                return self._expert.ask(batch.material(), batch.shape)
            except ModelError as error:
                return error
            finally:
                answered.append(batch)
                self._run.report(stage, 0.8 + 0.18 * len(answered) / len(batches))

        # A server on this computer works through requests in turn; queued ones would time out.
        at_once = 1 if self._run.model.endpoint.local else REQUESTS_AT_ONCE
        return in_parallel(ask, batches, at_once)

    def _weigh(self, batch: Batch, query: Query, answer: Answer | None) -> None:
        if answer is None:
            self._tally["unanswered"] += len(query.questions)
            return
        try:
            passage = batch.cited(query, answer)
            evidence = verify(answer, passage, self._pages[passage.file, passage.page])
        except Unproven as why:
            self._tally["thrown_away"] += len(query.questions)
            self._expert.log.info(f"Threw an answer away: {why}", question=query.questions[0].id)
            return
        for question in query.questions:
            used = self._comparison.answer(question.id, evidence, answer.opinion)
            self._tally["used" if used else "of_no_use"] += 1

    def _log(self, sent: int, budget: int) -> None:
        saved = round(100 * (1 - sent / max(1, self._document_tokens)), 1)
        self._expert.log.info(
            f"Sent {saved:g}% fewer tokens than the documents hold",
            document_tokens=self._document_tokens,
            sent_tokens=sent,
            budget_tokens=budget,
            saved_percent=saved,
            **self._tally,
        )

    def _tell(self, failures: Counter[str]) -> None:
        tally, notice, endpoint = self._tally, self._run.notice, self._run.model.endpoint
        where = "on this computer" if endpoint.local else f"at {endpoint.host}"
        if answered := tally["asked"] - tally["failed"]:
            notice(
                f"The model {endpoint.model} {where} was sent passages for "
                f"{count(answered, 'open question')}, and helped with {tally['used']}."
            )
        if tally["thrown_away"]:
            notice(
                f"{count(tally['thrown_away'], 'answer')} from the model had to be thrown away: "
                "the quote or the value was not on the cited page."
            )
        for cause, questions in failures.items():
            notice(
                f"The model gave no answer to {count(questions, 'open question')}, "
                f"so the rules' result stands. {cause}"
            )
        if tally["over_budget"]:
            notice(
                f"{count(tally['over_budget'], 'open question')} did not fit in what the model "
                f"may be sent ({BUDGET_PERCENT}% of the documents), so the rules' result stands."
            )


def _questions(queries: Sequence[Query]) -> int:
    return sum(len(query.questions) for query in queries)
