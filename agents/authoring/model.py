"""A document in the making. The graph's state is plain JSON, so that any version can resume it."""

import operator
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypedDict

PASS_MARK = 7
ROUNDS = 3

UNDERSTAND, PLAN, GATHER = "Understand the request", "Plan", "Gather sources"
QUESTIONS, OUTLINE, DRAFT = "Settle open questions", "Outline", "Draft the sections"
REVIEW, PICTURES, RENDER = "Check and review", "Find pictures", "Render"
USUAL_PLAN = (UNDERSTAND, PLAN, GATHER, QUESTIONS, OUTLINE, DRAFT, REVIEW, RENDER)


class Brief(TypedDict):
    title: str
    filename: str
    kind: str
    audience: str
    requirements: list[str]
    details: list[list[str]]
    """The title block's labels and values."""
    missing: list[str]
    """Questions without whose answers the document cannot be begun."""
    revises: bool
    """Whether it is a new version of the session's last document."""


class Plan(TypedDict):
    file_searches: list[str]
    web_searches: list[str]
    pictures: list[str]


class Passage(TypedDict):
    id: str
    origin: Literal["file", "review", "index", "web", "memory", "draft"]
    source: str
    page: int | None
    url: str
    text: str


class Answer(TypedDict):
    question: str
    answer: str
    basis: str
    """`user`, `assumed`, `open`, or the id of the passage that says so."""


class Section(TypedDict):
    heading: str
    purpose: str
    text: str


class Problem(TypedDict):
    section: str
    """Empty for the whole document."""
    text: str


class Round(TypedDict):
    sections: list[Section]
    score: int | None
    """None when the Reviewer gave no usable reply."""
    problems: list[Problem]
    """Found by code."""
    feedback: list[Problem]


class Figure(TypedDict):
    subject: str
    content: bytes
    credit: str
    url: str


class State(TypedDict, total=False):
    request: str
    run: str
    """The id of the host that began it."""
    preferences: list[str]
    remembered: Annotated[list[str], operator.add]
    brief: Brief
    plan: Plan
    passages: list[Passage]
    questions: list[str]
    """Those that wait for the Answerer, since the user has passed them over."""
    asked: list[str]
    """The Co-author's, which the user is asked first."""
    answers: Annotated[list[Answer], operator.add]
    sections: list[Section]
    to_write: list[int]
    rounds: Annotated[list[Round], operator.add]
    figures: list[Figure]
    notices: Annotated[list[str], operator.add]
    tokens: Annotated[int, operator.add]
    content: bytes
    report: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Written:
    filename: str
    content: bytes = field(repr=False)
    """The DOCX file."""
    title: str
    notices: list[str]
    markdown: str = ""
    score: int | None = None
    """The Reviewer's, for the draft that was kept."""
    scores: list[int | None] = field(default_factory=list)
    """One for each round."""
    feedback: list[str] = field(default_factory=list)
    """What is still wrong with a draft that did not pass."""
    assumptions: list[str] = field(default_factory=list)
    sources: list[dict[str, Any]] = field(default_factory=list)
    preferences: list[str] = field(default_factory=list)
    """Those that the writers were given."""
    remembered: list[str] = field(default_factory=list)
    tokens: int = 0

    def as_json(self) -> dict[str, Any]:
        names = (name for name in self.__dataclass_fields__ if name != "content")
        return {"format": 1} | {name: getattr(self, name) for name in names}

    def verdict(self) -> str:
        if not self.scores:
            return "Rendered from Markdown"
        if self.score is None:
            return "Not scored"
        below = f", below the pass mark of {PASS_MARK}" if self.score < PASS_MARK else ""
        return f"Score {self.score} of 10{below}"


def best_round(rounds: list[Round]) -> Round:
    """Of those with the most sections written, the best scored; then the cleanest, and the last."""

    def merit(one: Round) -> tuple[int, int, int]:
        written = sum(bool(section["text"]) for section in one["sections"])
        return written, one["score"] or 0, -len(one["problems"])

    return max(reversed(rounds), key=merit)
