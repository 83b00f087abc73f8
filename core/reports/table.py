"""A review arranged as the six-column table that the workbook, Markdown and the desk all show."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from core.reports.wording import (
    ALL_UNITS,
    CLOSEST_PASSAGE,
    FAILING,
    OPEN,
    STATUSES,
    describe_unit,
    one_line,
    sentence,
    shorten,
    was_before,
    who,
)
from core.review.model import Evidence, Finding, Review, Side, Status

COLUMNS = ("Item", "Schedule", "Specification", "Shop drawing", "Status", "Remarks")


class Cited(NamedTuple):
    """A value and where it stands. Both are empty where a document says nothing."""

    value: str = ""
    place: str = ""


class Row(NamedTuple):
    item: str
    schedule: Cited
    spec: Cited
    submitted: Cited
    status: Status
    remarks: str


@dataclass(slots=True)
class Group:
    """One tag's findings, in the order of the documents."""

    tag: str
    model: str
    findings: list[Finding] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    """One for each finding."""

    @property
    def counts(self) -> Counter[Status]:
        return Counter(row.status for row in self.rows)

    @property
    def heading(self) -> str:
        return f"{self.tag}: {self.model}" if self.model else self.tag

    def applicable(self) -> list[Row]:
        return [row for row in self.rows if row.status != "not_applicable"]


def group_by_tag(review: Review) -> list[Group]:
    """The units in their own order, then the findings that hold for all of them."""
    units = {unit.tag: unit for unit in review.units}
    tags = dict.fromkeys([*units, *(finding.tag for finding in review.findings)])
    groups = {
        tag: Group(one_line(tag or ALL_UNITS), describe_unit(units.get(tag)))
        for tag in sorted(tags, key=lambda tag: tag is None)
    }
    crowded = crowded_files(review)
    for finding in review.findings:
        groups[finding.tag].findings.append(finding)
        groups[finding.tag].rows.append(row_of(finding, crowded))
    return list(groups.values())


def crowded_files(review: Review) -> set[str]:
    """The files that a role's name alone does not identify."""
    in_role = Counter(given.role for given in review.inputs)
    return {g.file for g in review.inputs if in_role[g.role] > 1 or g.role == "addendum"}


def merged(review: Review, findings: list[Finding]) -> list[tuple[str, Finding, Row]]:
    """The most pressing first. What several tags share stands once, with those tags."""
    crowded = crowded_files(review)
    alike: dict[object, tuple[list[str], Finding, Row]] = {}
    for finding in findings:
        row = row_of(finding, crowded)
        key = (
            *(side.value for side in (row.schedule, row.spec, row.submitted)),
            row.item,
            *row[4:],
        )
        alike.setdefault(key, ([], finding, row))[0].append(one_line(finding.tag or ALL_UNITS))
    rows = [(", ".join(dict.fromkeys(tags)), finding, row) for tags, finding, row in alike.values()]
    return sorted(rows, key=lambda own: list(STATUSES).index(own[1].status))


def failures(groups: list[Group]) -> list[tuple[list[str], Row]]:
    """Deviations, then conflicts. One that several tags share stands once, with those tags."""
    tags_of: dict[Row, list[str]] = {}
    for group in groups:
        for row in group.rows:
            if row.status in FAILING:
                tags_of.setdefault(row, []).append(group.tag)
    ordered = sorted(tags_of, key=lambda row: FAILING.index(row.status))
    return [(list(dict.fromkeys(tags_of[row])), row) for row in ordered]


def total_counts(review: Review) -> Counter[Status]:
    return Counter(finding.status for finding in review.findings)


def row_of(finding: Finding, crowded: set[str]) -> Row:
    submitted = cite(finding.submitted, crowded)
    if submitted.value and is_only_near(finding):
        submitted = Cited(f"{CLOSEST_PASSAGE}: “{submitted.value}”", submitted.place)
    return Row(
        one_line(finding.attribute),
        _required(finding, "schedule", crowded),
        _required(finding, "spec", crowded),
        submitted,
        finding.status,
        _remarks(finding),
    )


def is_only_near(finding: Finding) -> bool:
    """Whether the submitted text is a place to look, and not the value that was judged."""
    status = finding.ruled.status if finding.ruled else finding.status
    return status in OPEN and bool(finding.reason)


def _required(finding: Finding, side: Side, crowded: set[str]) -> Cited:
    """With what it was, if an addendum revised it."""
    value, place = cite(getattr(finding, side), crowded)
    for revision in reversed([own for own in finding.revisions if own.side == side]):
        was = cite(revision.was, crowded)
        change = f"was {shorten(was.value, 200)}" if revision.was else "added"
        value = f"{value} [{one_line(revision.addendum)}; {change}]"
        place = f"{place}; before: {was.place}" if revision.was else place
    return Cited(value, place)


def cite(evidence: Evidence | None, crowded: set[str]) -> Cited:
    """The file is named only where its role has several, or where nothing else locates it."""
    if evidence is None:
        return Cited()
    parts = [evidence.file] if evidence.file in crowded else []
    if evidence.page:
        parts.append(f"p. {evidence.page}")
    if evidence.cell:
        parts.append(evidence.cell)
    if evidence.label and evidence.label != evidence.value:
        parts.append(shorten(evidence.label, 60))
    place = ", ".join(parts) or evidence.file
    return Cited(one_line(evidence.value or evidence.quote), one_line(place))


def _remarks(finding: Finding) -> str:
    sentences = [was_before(finding), finding.reason]
    if decision := finding.decision:
        verb = "Added" if decision.kind == "added" else "Decided" if decision.value else "Comment"
        sentences[1:] = [sentence(decision.comment), f"{verb} by {who(decision)}."]
        ruled = finding.ruled
        lead = f"The rules found: {STATUSES[ruled.status].words}. " if ruled else ""
        sentences.append(lead + finding.reason)
    elif finding.decided_by == "model":
        sentences.append("Evidence found by a language model and checked against the page.")
    if finding.coordination:
        sentences.append(f"Coordinate with: {', '.join(finding.coordination)}.")
    return one_line(" ".join(sentences))
