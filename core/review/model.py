"""A review as plain values. `dataclasses.asdict` of a Review is its public JSON."""

from dataclasses import dataclass, field
from typing import Literal

Role = Literal["schedule", "submittal", "spec"]
Status = Literal["complies", "deviates", "not_shown", "review", "conflict", "not_applicable"]
Outcome = Literal["compared", "mismatched", "unsupported", "unreadable"]
Action = Literal["approved", "approved_as_noted", "revise_and_resubmit", "rejected"]
ChosenBy = Literal["user", "mark", "tag", "only_model", "schedule", "none", "not_submitted"]
Topic = Literal["performance", "electrical", "size", "manufacturer", "model", "other"]

FORMAT = 1


@dataclass(slots=True)
class Evidence:
    """One side of a finding, and where it stands."""

    label: str
    """The header path, row label, note or paragraph number."""
    value: str
    """As printed, with its unit."""
    quote: str
    """Verbatim: the cell, line or sentence."""
    file: str
    page: int | None = None
    box: list[float] | None = None
    cell: str | None = None


@dataclass(slots=True)
class Finding:
    """One requirement for one tag. A null tag holds for every unit."""

    id: str
    tag: str | None
    attribute: str
    status: Status
    reason: str
    decided_by: Literal["rule", "model", "reviewer"] = "rule"
    schedule: Evidence | None = None
    spec: Evidence | None = None
    submitted: Evidence | None = None
    """On an open finding, the closest passage: something to look at, not proof."""
    topic: Topic = "other"
    coordination: list[str] = field(default_factory=list)
    """Trades that the submitted value affects: electrical, structural, piping, ductwork."""


@dataclass(slots=True)
class Input:
    file: str
    role: Role | None
    sha256: str
    taken_for: str = ""
    """In words: "a submittal for a boiler"."""


@dataclass(slots=True)
class Unit:
    tag: str | None
    model: str | None
    chosen_by: ChosenBy
    candidates: list[str] = field(default_factory=list)
    """The catalogue's models, when none could be chosen."""


@dataclass(slots=True)
class Review:
    outcome: Outcome
    equipment: str | None = None
    action: Action | None = None
    message: str = ""
    """Why nothing was compared, or why this action is suggested."""
    inputs: list[Input] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """Whatever could not be read or checked."""
    format: int = FORMAT
