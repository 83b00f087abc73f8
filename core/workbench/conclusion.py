"""A review with the reviewer's decisions applied, its action settled and its comments numbered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from core.review.action import suggest
from core.review.findings import id_of
from core.review.model import (
    LISTS,
    UNSETTLED,
    Action,
    Change,
    Decision,
    Earlier,
    Finding,
    Review,
    Ruling,
    Side,
    Status,
)
from core.review.tags import tag_key
from core.workbench.decisions import basis_of, basis_of_action, submittal_digest
from core.workbench.numbering import number_comments

LAPSED = "No longer applied, because the documents have changed:"
_SIDES = {"schedule": "schedule", "spec": "specification"}
_MOST_NAMED = 12


def conclude(review: Review, decisions: Sequence[Decision] = ()) -> Review:
    """A new review, under its own decisions and any further ones. It can be concluded again."""
    if review.outcome != "compared":
        return review
    known = {decision.id for decision in review.decisions}
    result = replace(
        review, decisions=[*review.decisions, *(d for d in decisions if d.id not in known)]
    )
    result.precedence = cast(Side | None, _last(result.decisions, "precedence").value or None)
    docket = _Docket(result)
    for name in LISTS:
        ruled = (_as_ruled(f) for f in getattr(review, name) if not _is_added(f))
        governed = (_governed(finding, result.precedence) for finding in ruled)
        setattr(result, name, [own for finding in governed for own in docket.decide(finding)])
    result.findings += docket.added()
    _settle_action(result, docket.lapsed)
    result.notices = [notice for notice in review.notices if not notice.startswith(LAPSED)]
    if lapsed := list(dict.fromkeys(docket.lapsed)):
        more = f" and {len(lapsed) - _MOST_NAMED} more" if len(lapsed) > _MOST_NAMED else ""
        result.notices.append(
            f"{LAPSED} the reviewer's decision on {'; '.join(lapsed[:_MOST_NAMED])}{more}."
        )
    if result.resubmittal:
        for finding in (*result.findings, *(f for f in result.coordination if f.previous)):
            finding.change = _change_of(finding)
    number_comments(result)
    return result


def _change_of(finding: Finding) -> Change:
    before, unsettled = finding.previous, finding.status in UNSETTLED
    if before is None:
        return "new" if unsettled else "unchanged"
    if before.status in UNSETTLED:
        return "still_open" if unsettled else "resolved"
    if before.changed and before.notice is None:
        return "changed_without_notice"
    if unsettled:
        return "new"
    return "changed_with_notice" if before.changed else "unchanged"


def _last(decisions: Sequence[Decision], kind: str) -> Decision:
    own = (decision for decision in reversed(decisions) if decision.kind == kind)
    return next(own, Decision("action", "", "", ""))


def _is_added(finding: Finding) -> bool:
    return finding.decision is not None and finding.decision.kind == "added"


def _as_ruled(finding: Finding) -> Finding:
    own = replace(finding, decision=None, ruled=None, number=None)
    if ruled := finding.ruled:
        own.status, own.reason, own.decided_by = ruled.status, ruled.reason, ruled.decided_by
    return own


def _governed(finding: Finding, side: Side | None) -> Finding:
    if side and finding.status == "conflict" and (ruling := finding.if_governs.get(side)):
        finding.ruled = Ruling(finding.status, finding.reason, finding.decided_by)
        finding.status, finding.decided_by = ruling.status, "reviewer"
        finding.reason = f"{ruling.reason} The documents differ, and the {_SIDES[side]} governs."
    return finding


class _Docket:
    """Finds each finding's decision by its requirement, so that no grouping of tags loses one."""

    def __init__(self, review: Review) -> None:
        self.lapsed: list[str] = []
        self._submittal = submittal_digest(review)
        self._tags = [u.tag for u in review.units if u.tag and u.chosen_by != "not_submitted"]
        self._added = {d.requirement: d for d in review.decisions if d.kind == "added"}
        self._latest: dict[str, dict[str, Decision]] = {}
        """By requirement, then by tag; under the empty tag, one for all units."""
        for decision in review.decisions:
            if decision.kind == "finding":
                by_tag = self._latest.setdefault(decision.requirement, {})
                if decision.tag is None:
                    by_tag.clear()
                by_tag[tag_key(decision.tag or "")] = decision

    def decide(self, finding: Finding) -> Iterator[Finding]:
        """The finding; or one for each tag, where it holds for all and their decisions differ."""
        if finding.requirement not in self._latest:
            yield finding
            return
        tags = self._tags if finding.tag is None and self._tags else [finding.tag]
        standing = {tag: self._standing(finding, tag) for tag in tags}
        if len({d and (d.value, d.comment) for d in standing.values()}) == 1:
            yield _decided(finding, standing[tags[0]])
            return
        for tag, decision in standing.items():
            yield _decided(replace(finding, tag=tag, id=id_of(finding.requirement, tag)), decision)

    def _standing(self, finding: Finding, tag: str | None) -> Decision | None:
        by_tag = self._latest[finding.requirement]
        decision = by_tag.get(tag_key(tag or "")) or by_tag.get("")
        if decision is None or not (decision.value or decision.comment):
            return None
        if decision.basis != basis_of(finding, decision.value, self._submittal):
            self.lapsed.append(f"{finding.attribute} ({tag})" if tag else finding.attribute)
            return None
        return decision

    def added(self) -> Iterator[Finding]:
        for own in self._added.values():
            if own.value:
                # On a resubmittal the finding stays open, but its page is another file's.
                place = own.place if own.basis == self._submittal else None
                yield Finding(
                    id_of(own.requirement, own.tag),
                    own.tag,
                    own.item,
                    cast(Status, own.value),
                    "",
                    "reviewer",
                    submitted=place,
                    requirement=own.requirement,
                    decision=own,
                    previous=None if own.basis == self._submittal else _carried(own),
                )


def _carried(decision: Decision) -> Earlier:
    return Earlier("deviates" if decision.value == "complies" else cast(Status, decision.value), "")


def _decided(finding: Finding, decision: Decision | None) -> Finding:
    finding.decision = decision
    if decision and decision.value:
        finding.ruled = finding.ruled or Ruling(finding.status, finding.reason, finding.decided_by)
        finding.status, finding.decided_by = cast(Status, decision.value), "reviewer"
    return finding


def _settle_action(review: Review, lapsed: list[str]) -> None:
    aids = review.every_finding()[len(review.findings) :]
    upheld = [f for f in aids if f.decided_by == "reviewer" and f.status == "deviates"]
    review.suggested, review.message = suggest([*review.findings, *upheld], review.units)
    review.action, review.signed = review.suggested, None
    chosen = _last(review.decisions, "action")
    if chosen.value and chosen.basis == basis_of_action(review):
        review.action, review.signed = cast(Action, chosen.value), chosen
    elif chosen.value:
        lapsed.append("the final action")
