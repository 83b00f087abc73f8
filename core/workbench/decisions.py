"""Making the reviewer's decisions. Each remembers what it was made on; see `conclusion`."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

from core.review.findings import digest
from core.review.lexicon import squash
from core.review.model import Action, Decision, Evidence, Finding, Review, Side, Status
from core.review.tags import tag_key
from utils.errors import SpecdeskError

Reach = Literal["finding", "alike", "every_tag"]
"""This finding; the tags whose values are the same; or every submitted tag."""

LONGEST_COMMENT = 4000
LONGEST_ITEM = 200


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def ruled_status(finding: Finding) -> Status:
    return finding.ruled.status if finding.ruled else finding.status


def submittal_digest(review: Review) -> str:
    return digest(*sorted(given.sha256 for given in review.inputs if given.role == "submittal"))


def basis_of(finding: Finding, status: str, submittal: str) -> str:
    """What must stay the same for a decision on this finding to stand."""
    required = [squash(side.value) for side in (finding.schedule, finding.spec) if side]
    if status == "not_applicable":
        return digest(*required)
    if ruled_status(finding) in ("not_shown", "review"):
        # The reviewer saw what the rules could not, so it holds for those very pages only.
        return digest(*required, submittal)
    # Not squashed: 1.5 and 15 are different values.
    return digest(*required, " ".join(finding.submitted.value.split()) if finding.submitted else "")


def basis_of_action(review: Review) -> str:
    files = sorted(given.sha256 for given in review.inputs if given.role)
    return digest(*files, *(f"{unit.tag}={unit.model}" for unit in review.units))


def reached(review: Review, finding: Finding, reach: Reach) -> list[Finding]:
    """The findings that one decision on `finding` would settle."""
    if reach == "finding":
        return [finding]
    absent = {unit.tag for unit in review.units if unit.chosen_by == "not_submitted"}
    own = (ruled_status(finding), basis_of(finding, "", ""))
    return [
        other
        for other in review.every_finding()
        if other.requirement == finding.requirement
        if other is finding or other.tag not in absent
        if reach == "every_tag" or (ruled_status(other), basis_of(other, "", "")) == own
    ]


def find(review: Review, finding_id: str) -> Finding:
    found = next((f for f in review.every_finding() if f.id == finding_id), None)
    if found is None:
        raise SpecdeskError("This review has no such finding.", "Reload it, and choose again.")
    return found


@dataclass(frozen=True, slots=True)
class Reviewer:
    """Somebody deciding on a review. Every method raises SpecdeskError on what makes no sense."""

    review: Review
    name: str
    at: str = field(default_factory=now)

    def on_finding(
        self, finding_id: str, status: str = "", comment: str = "", reach: Reach = "finding"
    ) -> list[Decision]:
        """With neither a status nor a comment, the rules' verdict stands again."""
        finding = find(self.review, finding_id)
        _check(status, ("", *get_args(Status)), "status")
        _check(reach, get_args(Reach), "reach")
        if finding.decision and finding.decision.kind == "added":
            status = status or (finding.status if comment.strip() else "")
            added = self._added(
                finding.tag, finding.attribute, status, comment, finding.decision.place
            )
            added.requirement = finding.requirement
            return [added]
        submittal = submittal_digest(self.review)
        return [
            Decision(
                "finding",
                status,
                self.name,
                self.at,
                _comment(comment),
                own.tag,
                own.requirement,
                own.attribute,
                basis_of(own, status, submittal),
            )
            for own in reached(self.review, finding, reach)
        ]

    def add(
        self,
        item: str,
        comment: str,
        status: str = "deviates",
        tag: str | None = None,
        place: Evidence | None = None,
    ) -> Decision:
        _check(status, get_args(Status), "status")
        item = " ".join(item.split())
        if not item or len(item) > LONGEST_ITEM:
            raise SpecdeskError(
                "A finding needs a short name.", f"Give one of up to {LONGEST_ITEM} characters."
            )
        return self._added(self._tag(tag), item, status, comment, place)

    def choose_model(self, model: str, tag: str | None = None) -> Decision:
        """It takes effect when the comparison is run again."""
        tag, basis = self._tag(tag), submittal_digest(self.review)
        units = (unit for unit in self.review.units if tag in (None, unit.tag))
        if model and not any(model in unit.offered for unit in units):
            raise SpecdeskError(
                f"The submittal does not offer {model[:80]!r}.", "Choose from its list."
            )
        return Decision("model", model, self.name, self.at, tag=tag, basis=basis)

    def set_precedence(self, side: str) -> Decision:
        _check(side, ("", *get_args(Side)), "precedence")
        return Decision("precedence", side, self.name, self.at)

    def choose_action(self, action: str, comment: str = "") -> Decision:
        _check(action, ("", *get_args(Action)), "action")
        basis = basis_of_action(self.review)
        return Decision("action", action, self.name, self.at, _comment(comment), basis=basis)

    def _added(
        self, tag: str | None, item: str, status: str, comment: str, place: Evidence | None
    ) -> Decision:
        own, basis = uuid.uuid4().hex[:12], submittal_digest(self.review)
        text = _comment(comment)
        return Decision("added", status, self.name, self.at, text, tag, own, item, basis, place)

    def _tag(self, tag: str | None) -> str | None:
        tags = {tag_key(unit.tag): unit.tag for unit in self.review.units if unit.tag}
        if tag and tag_key(tag) not in tags:
            raise SpecdeskError(f"No unit is tagged {tag}.", "Choose one of the review's tags.")
        return tags[tag_key(tag)] if tag else None


def selections(decisions: list[Decision], submittal: str) -> list[str]:
    """The reviewer's choices of model for this submittal, each as `[TAG=]MODEL`."""
    chosen: dict[str | None, str] = {}
    for decision in decisions:
        if decision.kind == "model" and decision.basis == submittal:
            if decision.tag is None:
                chosen.clear()
            chosen[decision.tag] = decision.value
    return [f"{tag}={model}" if tag else model for tag, model in chosen.items() if model]


def _comment(text: str) -> str:
    if len(text) > LONGEST_COMMENT:
        raise SpecdeskError(
            f"The comment has {len(text):,} characters.", f"Keep it under {LONGEST_COMMENT:,}."
        )
    return text.strip().encode(errors="replace").decode()


def _check(value: str, allowed: tuple[str, ...], name: str) -> None:
    if value not in allowed:
        choices = ", ".join(filter(None, allowed))
        raise SpecdeskError(f"{value!r} is no {name}.", f"Use one of: {choices}.")
