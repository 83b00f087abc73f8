"""The numbered comments in words, the same for the marked-up PDF, the letter and the workbook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from core.reports.open_items import listed
from core.reports.table import crowded_files, is_only_near
from core.reports.wording import ALL_UNITS, OPEN, ROLES, STATUSES, one_line, sentence, shorten, who
from core.review.model import UNSETTLED, Evidence, Finding, Review, Side
from core.workbench.decisions import ruled_status
from core.workbench.numbering import GATHERED, Kind, kinds

_LONGEST_VALUE = 240
_SIDES: tuple[Side, ...] = ("schedule", "spec")


@dataclass(slots=True)
class Comment:
    number: int
    kind: Kind
    findings: list[Finding]
    tags: str = ""
    title: str = ""
    text: str = ""
    items: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    rfi: int | None = None
    places: list[Evidence] = field(default_factory=list)
    """Where in the submittal to put its number."""

    @property
    def heading(self) -> str:
        return f"{self.tags}: {self.title}" if self.tags not in ("", ALL_UNITS) else self.title


def comments_of(review: Review) -> list[Comment]:
    by_number: dict[int, Comment] = {}
    for finding, kind in kinds(review):
        if finding.number:
            own = by_number.setdefault(finding.number, Comment(finding.number, kind, []))
            own.findings.append(finding)
    comments, crowded = [by_number[n] for n in sorted(by_number)], crowded_files(review)
    partly_met = {f.spec.quote for f in review.findings if f.spec and f.status not in OPEN}
    rfis: dict[object, int] = {}
    for comment in comments:
        first = comment.findings[0]
        comment.tags = tags_of(comment.findings)
        if comment.kind in GATHERED:
            _gather(comment, crowded, partly_met)
            continue
        if comment.kind == "conflict" and first.schedule and first.spec:
            key = (first.schedule.value, first.spec.label, first.spec.value)
            comment.rfi = rfis.setdefault(key, len(rfis) + 1)
        comment.title = shorten(one_line(first.attribute), 120)
        comment.text = one_line(" ".join(_sentences(comment)))
        comment.places = _places(comment.findings)
        comment.references = list(_references(comment, crowded))
    return comments


def tags_of(findings: Sequence[Finding]) -> str:
    return one_line(", ".join(dict.fromkeys(finding.tag or ALL_UNITS for finding in findings)))


def unremarked_decisions(review: Review) -> list[str]:
    """A line for each status that the reviewer set and that makes no comment of its own."""
    alike: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in review.every_finding():
        decision = finding.decision
        if decision and decision.value and finding.status not in UNSETTLED and not finding.number:
            key = (finding.attribute, STATUSES[finding.status].words, who(decision))
            alike.setdefault(key, []).append(finding)
    return [
        one_line(f"{tags_of(findings)}: {item}. {status} ({by}).")
        for (item, status, by), findings in alike.items()
    ]


def where(evidence: Evidence, named: bool) -> str:
    parts = [evidence.file if named else "", f"p. {evidence.page}" if evidence.page else ""]
    label = evidence.label if evidence.label != evidence.value else ""
    return one_line(", ".join(filter(None, (*parts, evidence.cell, shorten(label, 70)))))


def _sentences(comment: Comment) -> Iterator[str]:
    finding, kind = comment.findings[0], comment.kind
    decision, before = finding.decision, finding.previous
    if finding.change == "still_open" and before and before.number:
        yield f"Comment {before.number} of the previous review is still open."
    if finding.change == "changed_without_notice" and before:
        now = (
            f"is now {_short(finding.submitted.value)}"
            if _is_stated(finding) and finding.submitted
            else "is no longer stated"
        )
        yield f"Changed without notice: it was {_short(before.value)}, and {now}."
    overruled = (
        decision and decision.value and finding.ruled and finding.ruled.status != finding.status
    )
    if kind == "note" and decision and decision.value == "complies" and finding.ruled:
        yield "Accepted as submitted."
    elif kind == "note" and decision and decision.value == "not_applicable":
        yield "Not required."
    elif not overruled and kind not in ("changed", "note") and finding.reason:
        yield from dict.fromkeys(own.reason for own in comment.findings)
    elif kind == "deviation" and not (decision and decision.comment):
        yield "It does not meet the requirement."
    yield sentence(decision.comment) if decision and decision.comment else _direction(comment)
    if comment.rfi:
        yield f"See RFI {comment.rfi}."
    if finding.coordination and kind != "coordination" and finding.status != "not_applicable":
        yield f"Any change must be coordinated with the {' and '.join(finding.coordination)} work."


def _direction(comment: Comment) -> str:
    finding = comment.findings[0]
    if comment.kind == "deviation" and finding.topic == "manufacturer":
        return "Provide a listed manufacturer, or request a substitution."
    if comment.kind == "question" and finding.topic == "model":
        return "Mark the model and the options that are submitted."
    return {
        "deviation": "Revise to comply.",
        "conflict": "Do not release this item until the conflict is resolved.",
        "changed": "State the reason, and identify every change in a resubmittal.",
        "coordination": (
            f"Coordinate with the {' and '.join(finding.coordination)} work before release."
        ),
        "question": "Clarify, and confirm compliance.",
    }.get(comment.kind, "")


def _is_stated(finding: Finding) -> bool:
    return ruled_status(finding) != "not_shown" and finding.submitted is not None


def _places(findings: Sequence[Finding]) -> list[Evidence]:
    cited = (finding.submitted for finding in findings if _is_stated(finding))
    return list({(p.file, p.page, str(p.box), p.cell): p for p in cited if p}.values())


def _references(comment: Comment, crowded: set[str]) -> Iterator[str]:
    finding = comment.findings[0]
    for side in _SIDES:
        if required := getattr(finding, side):
            # A clause's "1 inch" means little without its sentence.
            quoted = side == "spec" and len(required.quote) <= _LONGEST_VALUE
            said = replace(required, value=f"“{required.quote}”") if quoted else required
            yield _reference(ROLES[side], said, required.file in crowded)
        for revision in (own for own in finding.revisions if own.side == side):
            was = f"revised it from {_short(revision.was.value)}" if revision.was else "added it"
            yield one_line(f"{revision.addendum} {was}")
    for place in comment.places[:1]:
        pages = list(dict.fromkeys(str(p.page) for p in comment.places if p.page))
        role = "Nearest in the submittal" if is_only_near(finding) else "Submitted"
        label = place.label.split(" / ")[-1] if len(place.quote.split()) < 4 else ""
        own = replace(place, label=label)
        also = f"; also p. {shorten(', '.join(pages[1:]), 60)}" if pages[1:] else ""
        yield _reference(role, own, place.file in crowded) + also


def _reference(role: str, evidence: Evidence, named: bool) -> str:
    place, value = where(evidence, named), _short(evidence.value)
    return f"{role}: {f'{value} ({place})' if place and value else value or place}"


def _short(text: str) -> str:
    return shorten(one_line(text), _LONGEST_VALUE).rstrip(".")


def _pages(cited: Sequence[Evidence], crowded: set[str]) -> Iterator[str]:
    """For each file, such as "p. 2, 5-9"."""
    for file in dict.fromkeys(side.file for side in cited):
        numbers = sorted({side.page for side in cited if side.file == file and side.page})
        runs = [
            [n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])
        ]
        pages = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        if said := ", ".join(filter(None, (file * (file in crowded), pages and f"p. {pages}"))):
            yield one_line(said)


def _gather(comment: Comment, crowded: set[str], partly_met: set[str]) -> None:
    findings = comment.findings
    if comment.kind == "not_submitted":
        comment.title = "Not in this submittal"
        comment.text = (
            "Scheduled, but not included. This review does not cover it. Submit it separately."
        )
        return
    cited = [side for finding in findings if (side := finding.schedule or finding.spec)]
    pages = list(_pages(cited, crowded))
    role = ROLES["schedule" if comment.kind == "values" else "spec"]
    comment.references = [f"{role}: {shorten('; '.join(pages), 160)}"] if pages else []
    comment.title, comment.text, comment.items = listed(comment.kind, findings, partly_met)
