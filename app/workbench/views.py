"""A review as the workbench shows it: plain rows for the script, and templates for the rest."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from app.web import render
from core.reports.table import (
    Cited,
    cite,
    crowded_files,
    is_only_near,
    row_of,
)
from core.reports.wording import AIDS, CHANGES, ROLES, STATUSES, Badge, one_line, shorten
from core.review.model import LISTS, Evidence, Finding, Review, Status
from core.workbench.decisions import reached

_LONGEST_CELL = 400
_ORDER = ("deviates", "conflict", "review", "not_shown", "complies", "not_applicable")


class Pane(NamedTuple):
    title: str
    evidence: Evidence | None
    """None where the submittal has nothing to show."""


def list_of(review: Review, finding: Finding) -> str:
    return next(name for name in LISTS if any(own is finding for own in getattr(review, name)))


def statuses_of(name: str) -> dict[Status, Badge]:
    return AIDS[name].statuses if name in AIDS else STATUSES


def state(review: Review, reviewer: str, may_set_firm: bool) -> dict[str, Any]:
    submittals = [given.file for given in review.inputs if given.role == "submittal"]
    head = render(
        "summary.html",
        review=review,
        reviewer=reviewer,
        may_set_firm=may_set_firm,
    )
    return {
        "head": head,
        "decisions": len(review.decisions),
        "lists": [_list(review, name) for name in LISTS] if review.action else [],
        "tags": [unit.tag for unit in review.units if unit.tag],
        "changes": {key: badge.words for key, badge in CHANGES.items() if review.resubmittal},
        "submittals": submittals,
    }


def _list(review: Review, name: str) -> dict[str, Any]:
    crowded = crowded_files(review)
    absent = {unit.tag for unit in review.units if unit.chosen_by == "not_submitted"}
    return {
        "name": name,
        "title": AIDS[name].title if name in AIDS else "Findings",
        "about": AIDS[name].about if name in AIDS else "",
        "statuses": {status: statuses_of(name)[status].words for status in STATUSES},
        "rows": [_row(f, crowded, f.tag in absent, name in AIDS) for f in getattr(review, name)],
    }


def _row(finding: Finding, crowded: set[str], absent: bool, is_aid: bool) -> dict[str, Any]:
    row, rank = row_of(finding, crowded), float(_ORDER.index(finding.status))
    submitted = cite(finding.submitted, crowded) if is_aid else row.submitted
    if finding.change == "changed_without_notice":
        rank = min(rank, 1.5)
    return {
        "id": finding.id,
        "tag": finding.tag,
        "item": shorten(row.item, _LONGEST_CELL),
        "sides": [_short(cited) for cited in (row.schedule, row.spec, submitted)],
        "status": finding.status,
        "remarks": shorten(row.remarks, _LONGEST_CELL),
        "number": finding.number,
        "change": finding.change,
        "decided": finding.decision is not None,
        "rank": rank + 0.5 * absent,
    }


def _short(cited: Cited) -> tuple[str, str]:
    return shorten(cited.value, _LONGEST_CELL), cited.place


def panes(review: Review, finding: Finding) -> list[Pane]:
    return list(_panes(review, finding))


def _panes(review: Review, finding: Finding) -> Iterator[Pane]:
    roles = {given.file: ROLES[given.role] for given in review.inputs}
    for side in ("schedule", "spec"):
        if required := getattr(finding, side):
            revised = [own for own in finding.revisions if own.side == side]
            yield Pane(one_line(revised[-1].addendum) if revised else ROLES[side], required)
            yield from (
                Pane(f"{ROLES[own.side]}, before", own.was) for own in revised[-1:] if own.was
            )
    name = list_of(review, finding)
    if finding.submitted or name != "cross_checks":
        near = finding.submitted and name == "findings" and is_only_near(finding)
        yield Pane(ROLES["submittal"] + (": closest passage" if near else ""), finding.submitted)
    if finding.previous and finding.previous.notice:
        yield Pane("Notice of the change", finding.previous.notice)
    yield from (Pane(roles.get(own.file, ""), own) for own in finding.see_also)


def reaches(review: Review, finding: Finding) -> dict[str, str]:
    """The ways in which one decision can be applied, where they differ."""
    alike, every = (len(reached(review, finding, reach)) for reach in ("alike", "every_tag"))
    options = {"finding": f"{finding.tag} only"}
    if alike > 1:
        options["alike"] = f"{'All ' * (alike == every)}{alike} tags with these values"
    if every > alike:
        options["every_tag"] = f"All {every} tags, whatever their values"
    return options if len(options) > 1 else {}
