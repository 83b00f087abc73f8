"""Which findings go to the contractor, and which of them share a comment and its number."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Literal, get_args

from core.review.model import Finding, Review

Kind = Literal[
    "deviation",
    "conflict",
    "changed",
    "note",
    "coordination",
    "question",
    "not_submitted",
    "values",
    "clauses",
    "items",
]
"""In the order of the letter. Each of the last four gathers several findings into a list."""

GATHERED: tuple[Kind, ...] = ("not_submitted", "values", "clauses", "items")
# With more of them open, one request for a statement replaces the comment for each article.
_MOST_PARAGRAPHS = 40
_POINTED = re.compile(r"oversiz|another basis|rated at|differs from|is a range")
_ARTICLE = re.compile(r".*?\d+\.\d+|[^.]*")


def kinds(review: Review) -> Iterator[tuple[Finding, Kind]]:
    """Each finding that makes a comment, with the kind of that comment."""
    absent = {unit.tag for unit in review.units if unit.chosen_by == "not_submitted"}
    said = set()
    for finding in review.findings:
        if kind := _remarked(finding) or _unanswered(finding, finding.tag in absent):
            said.add((finding.tag, finding.attribute))
            yield finding, kind
        elif finding.status == "not_applicable":
            said.add((finding.tag, finding.attribute))
    for finding in review.coordination:
        if kind := _remarked(finding):
            if finding.decision or (finding.tag, finding.attribute) not in said:
                yield finding, kind
        elif finding.status == "review" and (finding.tag, finding.attribute) not in said:
            yield finding, "coordination"
    for finding in review.completeness:
        if kind := _remarked(finding) or ("items" if finding.status == "not_shown" else None):
            yield finding, kind
    for finding in (*review.cross_checks, *review.checklist):
        asked = finding.decided_by == "reviewer" and finding.status in ("review", "not_shown")
        if kind := _remarked(finding) or ("question" if asked else None):
            yield finding, kind


def _remarked(finding: Finding) -> Kind | None:
    if finding.status == "deviates":
        return "deviation"
    if finding.status == "conflict":
        return "conflict"
    decision = finding.decision
    if decision and (decision.comment or decision.kind == "added"):
        return "question" if finding.status in ("review", "not_shown") else "note"
    if finding.change == "changed_without_notice" and not decision:
        return "changed"
    return None


def _unanswered(finding: Finding, absent: bool) -> Kind | None:
    if finding.status not in ("review", "not_shown") or finding.in_house:
        return None
    if absent:
        return "not_submitted"
    if finding.schedule:
        # The other doubts are about our reading, and mean nothing to a contractor.
        pointed = finding.topic in ("model", "manufacturer") or _POINTED.search(finding.reason)
        return "question" if finding.status == "review" and pointed else "values"
    return "clauses" if finding.spec else "question"


def article_of(finding: Finding) -> str:
    """2.3 of 2.3.A.1, with the section's number if the label has one."""
    found = _ARTICLE.match(finding.spec.label if finding.spec else "")
    return found[0] if found else ""


def number_comments(review: Review) -> None:
    """Tags that share a remark share its number. What is merely not shown is gathered."""
    commented = list(kinds(review))
    tags: defaultdict[Hashable, set[str | None]] = defaultdict(set)
    for finding, kind in commented:
        tags[kind, _asked(finding)].add(finding.tag)
    numbers: dict[Hashable, int] = {}
    paragraphs = {f.spec.label for f, kind in commented if kind == "clauses" and f.spec}
    for finding, kind in sorted(commented, key=lambda pair: get_args(Kind).index(pair[1])):
        key: Hashable = None
        if kind == "values":
            key = frozenset(tags[kind, _asked(finding)])
        elif kind == "clauses" and len(paragraphs) <= _MOST_PARAGRAPHS:
            key = article_of(finding), frozenset(tags[kind, _asked(finding)])
        elif kind not in GATHERED:
            key = _remark(finding)
        finding.number = numbers.setdefault((kind, key), len(numbers) + 1)


def _asked(finding: Finding) -> Hashable:
    sides = (finding.schedule, finding.spec)
    return finding.attribute, *(side and (side.label, side.value) for side in sides)


def _remark(finding: Finding) -> Hashable:
    decision, previous = finding.decision, finding.previous
    # "Hot surface; spark is not acceptable" is two findings, and one thing for the maker to mend.
    clause = finding.spec if finding.status == "deviates" and not finding.schedule else None
    return (
        (clause.label, clause.quote) if clause else (_asked(finding), finding.reason),
        finding.status,
        finding.submitted and finding.submitted.value,
        decision and decision.comment,
        finding.change,
        previous and previous.value,
    )
