"""What the research graph carries from step to step, and the report that it ends with."""

import operator
import re
from dataclasses import asdict, dataclass, field, fields
from typing import Annotated, Any, Literal, NotRequired, Self

from typing_extensions import TypedDict  # pydantic takes no other before Python 3.12

from agents.base import count
from utils.errors import SpecdeskError

FORMAT = 1
PASS_MARK = 3
MOST_RETURNS = 3
"""How often the Critic may send its feedback back."""
SOURCES = {
    "local": "Indexed files",
    "web": "The web",
    "arxiv": "arXiv",
    "scholar": "Semantic Scholar",
}
PLAN, GATHER, CRITIQUE, WRITE = "Plan", "Gather evidence", "Critique", "Write and check"
USUAL_PLAN = (PLAN, GATHER, CRITIQUE, WRITE)

Outcome = Literal["report", "digest", "no_evidence"]


class Origin(TypedDict):
    """A document, as its source described it. No model has a hand in any of this."""

    origin: str
    """A key of SOURCES."""
    source: str
    """A file's path, or a web address."""
    title: str
    authors: list[str]
    year: int | None
    doi: str
    part: Literal["text", "abstract", "snippet"]
    """How much of the document was read."""


class Passage(Origin):
    page: int | None
    quote: str
    """Verbatim, but for its spacing."""
    table: NotRequired[list[list[str]]]
    """If the quote is from a table: its headings, then the rows and columns that were asked for."""


class Evidence(Passage):
    id: str


def wording(passage: Passage) -> str:
    """What is read, by a model or by the checks. A table's row is a sentence."""
    header, *rows = passage.get("table") or [[]]
    pairs = (zip(header, row, strict=True) for row in rows)
    lines = ("; ".join(f"{head} {cell}".strip() for head, cell in row if cell) for row in pairs)
    return "\n".join(lines) or passage["quote"]


class Task(TypedDict):
    """One Researcher's work in one round."""

    round: int
    topic: int
    title: str
    local: list[str]
    outside: list[str]
    """The queries that may leave this computer."""


class Lookup(TypedDict):
    source: str
    query: str
    passages: int
    error: str
    """Why the source failed; empty if it answered."""


class Haul(TypedDict):
    task: Task
    passages: list[Passage]
    lookups: list[Lookup]


class Feedback(TypedDict):
    topic: int
    """From 1; 0 is the whole."""
    advice: str


class Critique(TypedDict):
    coverage: int
    accuracy: int
    depth: int
    score: int
    """The lowest of the three: depth does not make up for being wrong."""
    feedback: list[Feedback]
    round: int


class Sentence(TypedDict):
    text: str
    evidence: list[str]
    doubt: str
    """Why code could not confirm it; empty if it could."""


class Section(TypedDict):
    title: str
    sentences: list[Sentence]
    passages: list[str]
    """Evidence to show as it stands, where nothing was written from it."""


class Removal(TypedDict):
    section: str
    reason: str


class Cost(TypedDict):
    stage: str
    """Steps that run side by side share one."""
    seconds: float
    tokens: int


class State(TypedDict, total=False):
    """Plain JSON, so that a checkpoint outlives the classes of one release."""

    topics: list[str]
    tasks: list[Task]
    """Of the round that is next or under way."""
    hauls: Annotated[list[Haul], operator.add]
    critiques: Annotated[list[Critique], operator.add]
    goes_back: bool
    sections: Annotated[list[Section], operator.add]
    summary: list[Sentence]
    removed: Annotated[list[Removal], operator.add]
    notices: Annotated[list[str], operator.add]
    costs: Annotated[list[Cost], operator.add]


@dataclass(slots=True)
class Report:
    question: str
    outcome: Outcome
    message: str
    """What kind of answer this is, or why there is none."""
    sources: list[str]
    earlier: list[str] = field(default_factory=list)
    """The questions that this one follows, oldest first."""
    summary: list[Sentence] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    iterations: int = 0
    critiques: list[Critique] = field(default_factory=list)
    searches: list[Lookup] = field(default_factory=list)
    removed: list[Removal] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    tokens: int = 0
    seconds: float = 0

    @property
    def score(self) -> int | None:
        """The Critic's, of the evidence as it finally stood."""
        last = self.critiques[-1] if self.critiques else None
        return last["score"] if last and last["round"] == self.iterations else None

    @property
    def sentences(self) -> list[Sentence]:
        return [*self.summary, *(one for part in self.sections for one in part["sentences"])]

    @property
    def cited(self) -> list[Evidence]:
        used = {one for sentence in self.sentences for one in sentence["evidence"]}
        used |= {one for section in self.sections for one in section["passages"]}
        return [one for one in self.evidence if one["id"] in used]

    @property
    def failures(self) -> list[str]:
        """Each source that failed, by name and with the reason."""
        failed = ((SOURCES[one["source"]], one["error"]) for one in self.searches if one["error"])
        named = (error if error.startswith(name) else f"{name}: {error}" for name, error in failed)
        return list(dict.fromkeys(named))

    @property
    def stem(self) -> str:
        """For a file's name."""
        words = "-".join(re.findall(r"[^\W_]+", self.question.lower())[:9])
        return f"research-{words[:70]}".rstrip("-")

    def verdict(self) -> str:
        if self.outcome == "no_evidence":
            return "No evidence, so no report"
        passages = count(len(self.cited), "cited passage")
        if self.outcome == "digest":
            return f"Digest of {passages}"
        scored = "" if self.score is None else f", scored {self.score} of 5"
        return f"Report on {passages}{scored}"

    def markdown(self) -> str:
        """Raises SpecdeskError if there was no evidence."""
        from agents.research.document import to_markdown

        return to_markdown(self)

    def docx(self, template: bytes | None = None) -> bytes:
        """Raises SpecdeskError if there was no evidence."""
        from agents.research.document import manuscript
        from core.word.render import render

        return render(manuscript(self), template).content

    def as_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self), "score": self.score, "failures": self.failures}

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        from pydantic import TypeAdapter

        try:
            if stored["format"] > FORMAT:
                raise SpecdeskError("That research was saved by a newer Specdesk.", "Upgrade.")
            known = {one.name: stored[one.name] for one in fields(cls) if one.name in stored}
            report = TypeAdapter(cls).validate_python(known)
            if all(re.fullmatch(r"E\d{1,6}", one["id"]) for one in report.evidence):
                return report
        except (LookupError, TypeError, ValueError):
            pass
        raise SpecdeskError(
            "That is not the JSON of a research.", "Give what `specdesk research --json` wrote."
        )
