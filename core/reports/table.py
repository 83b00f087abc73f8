"""A review arranged as the six-column table that the workbook, Markdown and the desk all show."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from core.reports.wording import (
    ALL_UNITS,
    CLOSEST_PASSAGE,
    FAILING,
    OPEN,
    describe_unit,
    one_line,
    shorten,
)
from core.review.model import Evidence, Finding, Review, Status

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
    files_in_role = Counter(given.role for given in review.inputs)
    crowded = {given.file for given in review.inputs if files_in_role[given.role] > 1}
    for finding in review.findings:
        groups[finding.tag].findings.append(finding)
        groups[finding.tag].rows.append(_row(finding, crowded))
    return list(groups.values())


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


def _row(finding: Finding, crowded: set[str]) -> Row:
    submitted = _cite(finding.submitted, crowded)
    if submitted.value and finding.status in OPEN:
        submitted = Cited(f"{CLOSEST_PASSAGE}: “{submitted.value}”", submitted.place)
    return Row(
        one_line(finding.attribute),
        _cite(finding.schedule, crowded),
        _cite(finding.spec, crowded),
        submitted,
        finding.status,
        _remarks(finding),
    )


def _cite(evidence: Evidence | None, crowded: set[str]) -> Cited:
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
    sentences = [finding.reason]
    if finding.coordination:
        sentences.append(f"Coordinate with: {', '.join(finding.coordination)}.")
    if finding.decided_by == "model":
        sentences.append("Evidence found by a language model and checked against the page.")
    elif finding.decided_by == "reviewer":
        sentences.append("Decided by the reviewer.")
    return one_line(" ".join(sentences))
