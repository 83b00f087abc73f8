"""A search as plain values: what was asked, and what was found."""

from dataclasses import dataclass, field
from typing import Any, Literal

from core.index.folding import printable
from core.index.results import Entry

Order = Literal["best", "newest", "oldest", "largest", "smallest"]


@dataclass(frozen=True, slots=True)
class Concept:
    """One thing that the file should be, or be about."""

    typed: str
    kind: Literal["equipment", "paper", "word", "weak"] = "word"
    others: tuple[str, ...] = ()
    """Other ways to say it."""
    keys: tuple[str, ...] = ()
    """The equipment's families, or the paper's roles: several after an "or"."""

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.typed, *self.others)))


@dataclass(frozen=True, slots=True)
class Intent:
    concepts: tuple[Concept, ...] = ()
    excluded: tuple[Concept, ...] = ()
    extensions: tuple[str, ...] = ()
    not_extensions: tuple[str, ...] = ()
    folders: bool = False
    period: str = ""
    """A whole term: `dm:lastweek`."""
    size: str = ""
    order: Order = "best"
    syntax: str = ""
    """A query that was typed as such."""

    @property
    def required(self) -> list[Concept]:
        strong = [concept for concept in self.concepts if concept.kind != "weak"]
        return strong or list(self.concepts)


@dataclass(frozen=True, slots=True)
class Verdict:
    match: bool
    confidence: float
    """That the file is the one asked for, from 0 to 1."""
    reason: str
    quote: str = ""
    page: int | None = None
    decided_by: Literal["rule", "model"] = "rule"
    opened: bool = True
    """False when its text could not be had, so that nothing is known."""


@dataclass(slots=True)
class Candidate:
    entry: Entry
    score: float = 0
    fits: bool = False
    """Whether all that was asked for shows in what the index knows of it."""
    relevant: bool = True
    """False when it has none of the subjects, or has them only in passing."""
    taken_for: str = ""
    role: str | None = None
    snippet: str = ""
    verdict: Verdict | None = None

    def as_json(self) -> dict[str, Any]:
        fields = self.entry.as_json() | {"score": round(self.score, 2)}
        fields |= {"taken_for": self.taken_for or None, "snippet": self.snippet or None}
        if verdict := self.verdict:
            names = ("match", "confidence", "reason", "quote", "page", "decided_by")
            fields |= {name: getattr(verdict, name) for name in names}
        return fields


@dataclass(frozen=True, slots=True)
class Round:
    query: str
    total: int
    why: str = ""
    """What was changed since the last round."""


@dataclass(slots=True)
class Search:
    """The answer to one message. Pass it as `previous` with the next."""

    question: str
    intent: Intent = Intent()
    rounds: list[Round] = field(default_factory=list)
    query: str = ""
    """The round's that gave the results."""
    total: int = 0
    """Files that the query finds; once verified, the matches."""
    results: list[Candidate] = field(default_factory=list)
    rejected: list[Candidate] = field(default_factory=list)
    """Those that a verifier turned down or could not open."""
    candidates: int = 0
    """How many were in line to be verified."""
    opened: int = 0
    notices: list[str] = field(default_factory=list)
    about: Candidate | None = None
    """The submittal, when the results are its schedule and its specification."""

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "results": [candidate.as_json() for candidate in self.results],
            "query": printable(self.query),
            "rounds": [
                {"query": printable(one.query), "total": one.total, "why": one.why}
                for one in self.rounds
            ],
            "rejected": [candidate.as_json() for candidate in self.rejected],
            "candidates": self.candidates,
            "opened": self.opened,
            "notices": self.notices,
        }
