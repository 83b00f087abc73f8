"""The sheets after Findings: comments, the resubmittal, the four aids and the decisions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from xlsxwriter import Workbook

from core.reports import wording
from core.reports.comments import comments_of
from core.reports.sheet import BOLD, CELL, CENTRED, MUTED, PLAIN, Sheet, Style, coloured
from core.reports.table import Cited, Row, cite, crowded_files, merged
from core.reports.wording import AIDS, CHANGES, ROLES, STATUSES, Badge, one_line, shorten
from core.review.model import Decision, Finding, Review

Value = str | Cited | Badge
_MOST_IN_CELL = 900
_DECIDED = {
    "finding": "",
    "added": "Added: ",
    "model": "Model",
    "precedence": "Precedence",
    "action": "Final action",
}


def add_further_sheets(book: Workbook, review: Review) -> None:
    def add(
        name: str, columns: Mapping[str, int], rows: Iterable[Sequence[Value]], note: str
    ) -> None:
        add_table(book, name, wording.title(review), columns, rows, note)

    columns = {"No.": 6, "Tag": 14, "Item": 28, "Comment": 70, "References": 50}
    add("Comments", columns, _comments(review), "Numbered as in the marked-up PDF and the letter.")
    if review.resubmittal:
        columns = {"Change": 16, "Tag": 12, "Item": 26, "Required": 28, "Before": 26, "Now": 26}
        note = (
            f"Against the review of {', '.join(review.resubmittal.files)}. What is unchanged is "
            f"left out."
        )
        add("Resubmittal", columns | {"Status": 11, "Remarks": 36}, _changes(review), note)
    aids = {
        "coordination": (
            {
                "Tag": 14,
                "Item": 26,
                "Trade": 14,
                "Designed": 26,
                "Submitted": 30,
                "Status": 14,
                "Remarks": 46,
            },
            _coordination,
        ),
        "cross_checks": (
            {"Tag": 14, "Check": 28, "Document": 14, "Status": 10, "Working": 52, "Figures": 54},
            _cross_checks,
        ),
        "completeness": (
            {"Item": 28, "Part 1 asks": 56, "Status": 12, "In the submittal": 36, "Remarks": 38},
            _completeness,
        ),
        "checklist": (
            {"Item": 22, "What to check": 52, "Look at": 48, "The documents say": 34, "Status": 14},
            _checklist,
        ),
    }
    for name, (columns, rows) in aids.items():
        add(AIDS[name].title, columns, rows(review), AIDS[name].about)
    if review.decisions:
        columns = {"When": 18, "Who": 20, "Tag": 12, "About": 34, "Decision": 22, "Comment": 60}
        add(
            "Decisions",
            columns,
            map(_decision, review.decisions),
            "Of two about one thing, the later stands.",
        )


def add_table(
    book: Workbook,
    name: str,
    title: str,
    columns: Mapping[str, int],
    rows: Iterable[Sequence[Value]],
    note: str,
) -> Sheet:
    """A header, the rows under a filter, and a note beneath them."""
    sheet = Sheet(book, name, list(columns.values()), title)
    sheet.put_header(list(columns))
    sheet.grid.hide_gridlines(2)
    at = 0
    for at, row in enumerate(rows, 1):
        looks = [_look(value, heading) for value, heading in zip(row, columns, strict=True)]
        sheet.put_row(at, [_fitted(value) for value in row], looks)
    if at:
        sheet.grid.autofilter(0, 0, at, len(columns) - 1)
    note = one_line(note if at else f"Nothing to list. {note}")
    sheet.put_spans(at + 2, [(len(columns), note, PLAIN + MUTED)])
    return sheet


def _look(value: Value, heading: str) -> Style:
    if isinstance(value, Badge):
        return coloured(value) + CENTRED
    return _ITEM if heading in ("Item", "Check", "No.") else CELL


_ITEM = CELL + BOLD


def _fitted(value: Value) -> str | Cited:
    if isinstance(value, Cited):
        return Cited(shorten(value.value, _MOST_IN_CELL), shorten(value.place, 200))
    return value.words if isinstance(value, Badge) else value


def _comments(review: Review) -> Iterator[Sequence[Value]]:
    for own in comments_of(review):
        text = "\n".join([own.text, *(f"• {item}" for item in own.items)])
        yield str(own.number), own.tags, own.title, text, "\n".join(own.references)


def _required(row: Row) -> Cited:
    return row.schedule if row.schedule.value else row.spec


def _changes(review: Review) -> Iterator[Sequence[Value]]:
    for change, badge in list(CHANGES.items())[:-1]:
        alike = [finding for finding in review.every_finding() if finding.change == change]
        for tags, finding, row in merged(review, alike):
            remarks = row.remarks.removeprefix(wording.was_before(finding)).strip()
            if notice := finding.previous and finding.previous.notice:
                remarks += f" The resubmittal says: “{one_line(notice.quote)}”"
            status = STATUSES[row.status]
            yield (
                badge,
                tags,
                row.item,
                _required(row),
                _before(finding),
                row.submitted,
                status,
                remarks,
            )
    for tags, _, row in merged(review, review.resubmittal.unmatched if review.resubmittal else []):
        was = Cited(row.submitted.value or STATUSES[row.status].words, row.submitted.place)
        gone = CHANGES["still_open"]._replace(words="Not compared now")
        yield gone, tags, row.item, _required(row), was, "", "", row.remarks


def _before(finding: Finding) -> Cited:
    if not (before := finding.previous):
        return Cited("Not in that review")
    state = STATUSES[before.status].words + (f", comment {before.number}" if before.number else "")
    return Cited(one_line(before.value) or "Not stated", state)


def _plain(finding: Finding, crowded: set[str]) -> Cited:
    return cite(finding.submitted, crowded)


def _coordination(review: Review) -> Iterator[Sequence[Value]]:
    crowded, statuses = crowded_files(review), AIDS["coordination"].statuses
    for tags, finding, row in merged(review, review.coordination):
        trades = one_line(", ".join(finding.coordination)).capitalize()
        submitted = row.submitted if finding.status == "not_shown" else _plain(finding, crowded)
        remarks = row.remarks.partition(" Coordinate with:")[0]
        yield tags, row.item, trades, _required(row), submitted, statuses[row.status], remarks


def _places(review: Review, finding: Finding, first: bool = True) -> str:
    crowded = crowded_files(review)
    own = [finding.submitted or finding.schedule] if first else []
    cited = (cite(evidence, crowded) for evidence in (*own, *finding.see_also) if evidence)
    return "\n".join(f"{shorten(value, 70)} ({place})" for value, place in cited)


def _cross_checks(review: Review) -> Iterator[Sequence[Value]]:
    for tags, finding, row in merged(review, review.cross_checks):
        source = ROLES["schedule" if finding.schedule else "submittal"]
        status = AIDS["cross_checks"].statuses[row.status]
        yield tags, row.item, source, status, row.remarks, _places(review, finding)


def _completeness(review: Review) -> Iterator[Sequence[Value]]:
    for _, finding, row in merged(review, review.completeness):
        status = AIDS["completeness"].statuses[row.status]
        yield row.item, row.spec, status, _places(review, finding), row.remarks


def _checklist(review: Review) -> Iterator[Sequence[Value]]:
    for _, finding, row in merged(review, review.checklist):
        places = _places(review, finding, first=bool(finding.submitted))
        yield row.item, row.remarks, places, _required(row), AIDS["checklist"].statuses[row.status]


def _decision(decision: Decision) -> Sequence[Value]:
    return (
        one_line(decision.at[:16].replace("T", " ")),
        one_line(decision.by),
        one_line(decision.tag or ""),
        one_line(_DECIDED[decision.kind] + decision.item),
        wording.decided(decision),
        one_line(decision.comment),
    )
