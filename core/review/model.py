"""A review as plain values. `dataclasses.asdict` of a Review is its public JSON."""

import os
from dataclasses import dataclass, field
from typing import Literal

Role = Literal["schedule", "submittal", "spec", "addendum"]
Side = Literal["schedule", "spec"]
Status = Literal["complies", "deviates", "not_shown", "review", "conflict", "not_applicable"]
Outcome = Literal["compared", "mismatched", "unsupported", "unreadable"]
Action = Literal["approved", "approved_as_noted", "revise_and_resubmit", "rejected"]
ChosenBy = Literal["user", "mark", "tag", "only_model", "schedule", "none", "not_submitted"]
Topic = Literal["performance", "electrical", "size", "manufacturer", "model", "other"]
DecidedBy = Literal["rule", "model", "reviewer"]
Change = Literal[
    "changed_without_notice", "new", "still_open", "resolved", "changed_with_notice", "unchanged"
]

FORMAT = 1
UNSETTLED: tuple[Status, ...] = ("deviates", "conflict", "not_shown", "review")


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
class Ruling:
    status: Status
    reason: str
    decided_by: DecidedBy = "rule"


@dataclass(slots=True)
class Decision:
    """One thing that the reviewer said. Of two about one thing, the later stands."""

    kind: Literal["finding", "added", "model", "precedence", "action"]
    value: str
    """A status, a model, a side or an action. Empty with no comment, it withdraws the earlier."""
    by: str
    at: str
    """In ISO 8601."""
    comment: str = ""
    tag: str | None = None
    requirement: str = ""
    item: str = ""
    basis: str = ""
    """A digest of what was decided on. When that changes, the decision lapses."""
    place: Evidence | None = None
    """Where in the submittal an added finding points."""
    id: str = field(default_factory=lambda: os.urandom(8).hex())


@dataclass(slots=True)
class Revision:
    """What a requirement was before an addendum."""

    addendum: str
    side: Side
    was: Evidence | None
    """None for one that the addendum adds."""


@dataclass(slots=True)
class Earlier:
    """A finding as the previous review left it."""

    status: Status
    value: str
    number: int | None = None
    changed: bool = False
    """The resubmittal states another value, or no longer states one."""
    notice: Evidence | None = None
    """Where the resubmittal points that change out."""


@dataclass(slots=True)
class Finding:
    """One requirement for one tag. A null tag holds for every unit."""

    id: str
    tag: str | None
    attribute: str
    status: Status
    reason: str
    decided_by: DecidedBy = "rule"
    schedule: Evidence | None = None
    spec: Evidence | None = None
    submitted: Evidence | None = None
    """On an open finding, the closest passage: something to look at, not proof."""
    topic: Topic = "other"
    coordination: list[str] = field(default_factory=list)
    """Trades that the submitted value affects: electrical, structural, piping, ductwork."""
    requirement: str = ""
    """The id without the tag: the same for every unit, whether they share a finding or not."""
    number: int | None = None
    """Of its comment in the marked-up PDF and the letter."""
    in_house: bool = False
    """It is a question for the design team, not for the contractor."""
    decision: Decision | None = None
    ruled: Ruling | None = None
    """The verdict before a decision or the precedence replaced it."""
    if_governs: dict[Side, Ruling] = field(default_factory=dict)
    """On a conflict, the verdict under each document alone."""
    revisions: list[Revision] = field(default_factory=list)
    previous: Earlier | None = None
    change: Change | None = None
    see_also: list[Evidence] = field(default_factory=list)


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
    offered: list[str] = field(default_factory=list)
    """The models among which the reviewer may choose, where the submittal marks none."""


@dataclass(slots=True)
class Transmittal:
    """What a submittal says of itself. Empty where it does not say."""

    project: str = ""
    number: str = ""
    revision: str = ""
    section: str = ""
    date: str = ""
    contractor: str = ""


@dataclass(slots=True)
class Resubmittal:
    """The review that this one follows."""

    files: list[str]
    action: Action | None
    unmatched: list[Finding] = field(default_factory=list)
    """Its unsettled findings that have no counterpart now."""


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
    transmittal: Transmittal = field(default_factory=Transmittal)
    coordination: list[Finding] = field(default_factory=list)
    cross_checks: list[Finding] = field(default_factory=list)
    completeness: list[Finding] = field(default_factory=list)
    checklist: list[Finding] = field(default_factory=list)
    resubmittal: Resubmittal | None = None
    decisions: list[Decision] = field(default_factory=list)
    """In the order in which they were made, withdrawn and lapsed ones included."""
    precedence: Side | None = None
    suggested: Action | None = None
    signed: Decision | None = None
    """The reviewer's choice of the action. Without it, `action` is the suggestion."""

    def every_finding(self) -> list[Finding]:
        return [finding for name in LISTS for finding in getattr(self, name)]


LISTS = ("findings", "coordination", "cross_checks", "completeness", "checklist")
"""A review's lists of findings. All but the first are aids, which decide nothing by themselves."""
