"""Packing open questions into as few tokens as will do, and checking the answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from agents.quotes import fence, find_quote, sentence_around
from core.review.compare import Passage, Question
from core.review.model import Evidence
from services.model.client import request_tokens

QUESTIONS_A_REQUEST = 12
TOKENS_A_REQUEST = 2500
"""Leaves room for the reply in the 4,096 tokens of a small local model."""
LONGEST_VALUE = 200

PassageKey = tuple[str, int | None, str | None, str]


class Answer(BaseModel):
    passage: str
    quote: str
    value: str
    opinion: Literal["complies", "deviates", "review"]


class Unproven(Exception):
    """An answer that the documents do not bear out. Its text says why."""


@dataclass(slots=True)
class Query:
    """What is asked once, for every tag that has the same requirement and the same passages."""

    requirement: str
    questions: list[Question]

    @property
    def passages(self) -> list[Passage]:
        return self.questions[0].passages


@dataclass(slots=True)
class Batch:
    """One request. A passage that several of its queries need is sent once."""

    queries: list[Query] = field(default_factory=list)
    tokens: int = 0

    @property
    def shape(self) -> type[BaseModel]:
        return _shape(len(self.queries))

    def labels(self) -> dict[PassageKey, str]:
        keys = dict.fromkeys(_key(passage) for query in self.queries for passage in query.passages)
        return {key: f"P{number}" for number, key in enumerate(keys, 1)}

    def material(self) -> str:
        labels = self.labels()
        entries = [(label, text) for (*_, text), label in labels.items()]
        for number, query in enumerate(self.queries, 1):
            own = " ".join(dict.fromkeys(labels[_key(passage)] for passage in query.passages))
            entries.append((f"Q{number} ({own})", query.requirement))
        return fence(entries)

    def cited(self, query: Query, answer: Answer) -> Passage:
        """The passage that an answer names. Another query's could be about another unit."""
        labels, named = self.labels(), answer.passage.strip().upper()
        for passage in query.passages:
            if labels[_key(passage)] == named:
                return passage
        raise Unproven("it cites no passage that was offered")


def merge_questions(questions: Iterable[Question]) -> list[Query]:
    queries: dict[object, Query] = {}
    for question in questions:
        if not question.passages:
            continue
        # Where the passages name the unit, each unit may have an answer of its own.
        tag = question.tag
        named = tag and any(find_quote(tag, passage.text) for passage in question.passages)
        requirement = f"For {tag}: {question.requirement}" if named else question.requirement
        key = requirement, tuple(map(_key, question.passages))
        queries.setdefault(key, Query(requirement, [])).questions.append(question)
    return list(queries.values())


def pack(queries: Iterable[Query], instructions: str, budget: int) -> list[Batch]:
    """Batches of at most `budget` tokens in all. Earlier queries come first; some may not fit."""

    def measured(queries: list[Query]) -> Batch:
        batch = Batch(queries)
        batch.tokens = request_tokens(instructions, batch.material(), batch.shape)
        return batch

    batches: list[Batch] = []
    for query in queries:
        last = batches[-1] if batches else Batch()
        grown = measured([*last.queries, query])
        if (
            batches
            and len(grown.queries) <= QUESTIONS_A_REQUEST
            and (grown.tokens <= TOKENS_A_REQUEST)
        ):
            if grown.tokens - last.tokens <= budget:
                budget -= grown.tokens - last.tokens
                batches[-1] = grown
        elif (alone := measured([query])).tokens <= budget:
            budget -= alone.tokens
            batches.append(alone)
    return batches


def verify(answer: Answer, passage: Passage, page: str) -> Evidence:
    """The answer as evidence, in the document's own characters. Raises Unproven."""
    heading, printed = _split(passage.text, page)
    span = find_quote(answer.quote, printed)
    if span is None and (with_heading := find_quote(answer.quote, passage.text)):
        span = 0, max(0, with_heading[1] - len(heading))
    if span is None or not printed:
        raise Unproven("its quote is not on the cited page")
    quote = sentence_around(span, printed)
    quoted = printed[slice(*span)]
    place = find_quote(answer.value, quoted)
    if place is None or len(answer.value) > LONGEST_VALUE:
        raise Unproven("its value is not in its quote")
    return Evidence(
        label=" ".join((heading or quoted[: place[0]]).split()).strip(" :=|"),
        value=quoted[slice(*place)],
        quote=quote,
        file=passage.file,
        page=passage.page,
        box=[round(edge, 1) for edge in passage.box] if passage.box else None,
        cell=passage.cell,
    )


def _split(text: str, page: str) -> tuple[str, str]:
    """A passage's heading, and the rest, which the page prints in one piece.

    A table's cell is offered as `heading: cell`, and its heading stands elsewhere on the page.
    """
    for start in (0, *(colon.end() for colon in re.finditer(": ", text))):
        if find_quote(text[start:], page):
            return text[:start], text[start:]
    return text, ""


def _key(passage: Passage) -> PassageKey:
    return passage.file, passage.page, passage.cell, passage.text


@cache
def _shape(queries: int) -> type[BaseModel]:
    # A field a query, rather than a list, makes even a small model answer each once and stop.
    fields: dict[str, Any] = {f"Q{n}": (Answer | None, None) for n in range(1, queries + 1)}
    return create_model("Answers", **fields)
