"""A review as an Excel workbook: Summary, Comparison, Findings and the further sheets."""

import io

from xlsxwriter import Workbook

from core.reports import wording
from core.reports.further_sheets import add_further_sheets
from core.reports.sheet import BAND, BOLD, CELL, CENTRED, MUTED, PLAIN, Sheet, coloured
from core.reports.summary_sheet import add_summary
from core.reports.table import COLUMNS, Cited, Group, Row, group_by_tag
from core.reports.wording import STATUSES, one_line, shorten
from core.review.model import Review

_COMPARISON_WIDTHS = (26, 26, 36, 32, 11, 38)
_CHARACTERS_PER_WIDTH = 22  # more would pass Excel's tallest row; Findings has the rest
_FINDINGS_COLUMNS = {
    "Tag": 10,
    "Item": 24,
    "Status": 14,
    "Schedule": 20,
    "Schedule reference": 20,
    "Specification": 38,
    "Specification reference": 22,
    "Shop drawing": 28,
    "Shop drawing reference": 23,
    "Remarks": 36,
    "Topic": 13,
    "Coordination": 15,
    "Decided by": 13,
    "ID": 16,
    "Comment": 11,
}
_STATUS_LOOKS = {status: coloured(badge) + CENTRED for status, badge in STATUSES.items()}
_PRINTED_FINDINGS_COLUMNS = 10
_ITEM = CELL + BOLD
_REFERENCE = PLAIN + MUTED
_FINDINGS_LOOKS = {
    status: (PLAIN, PLAIN + BOLD, look, *(PLAIN, _REFERENCE) * 3, *(PLAIN,) * 4, _REFERENCE, PLAIN)
    for status, look in _STATUS_LOOKS.items()
}


def workbook_bytes(review: Review) -> bytes:
    """The .xlsx file. A review that compared nothing has the Summary alone."""
    content = io.BytesIO()
    groups = group_by_tag(review)
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": shorten(wording.title(review), 200), "author": "Specdesk"})
        add_summary(book, review, groups)
        if review.outcome == "compared":
            _add_comparison(book, review, groups)
            _add_findings(book, review, groups)
            add_further_sheets(book, review)
    return content.getvalue()


def _add_comparison(book: Workbook, review: Review, groups: list[Group]) -> None:
    sheet = Sheet(book, "Comparison", _COMPARISON_WIDTHS, wording.title(review))
    sheet.put_header(COLUMNS)
    sheet.grid.hide_gridlines(2)
    sheet.grid.set_row(1, 6)  # the spacer under the header
    at = 2
    for group in groups:
        sheet.put_spans(at, [(len(COLUMNS), group.heading, BAND)], least_height=22)
        at += 1
        for row in group.applicable():
            _put_comparison_row(sheet, at, row)
            at += 1


def _put_comparison_row(sheet: Sheet, at: int, row: Row) -> None:
    sides = [
        Cited(_fit(cited.value, column), shorten(cited.place, 200))
        for column, cited in enumerate((row.schedule, row.spec, row.submitted), 1)
    ]
    sheet.put_row(
        at,
        (_fit(row.item, 0), *sides, STATUSES[row.status].words, _fit(row.remarks, 5)),
        (_ITEM, CELL, CELL, CELL, _STATUS_LOOKS[row.status], CELL),
    )


def _fit(text: str, column: int) -> str:
    limit = _COMPARISON_WIDTHS[column] * _CHARACTERS_PER_WIDTH
    return text if len(text) <= limit else f"{shorten(text, limit)} [continued in Findings]"


def _add_findings(book: Workbook, review: Review, groups: list[Group]) -> None:
    sheet = Sheet(book, "Findings", list(_FINDINGS_COLUMNS.values()), wording.title(review))
    sheet.put_header(list(_FINDINGS_COLUMNS))
    sheet.grid.freeze_panes(1, 2)
    at = 0
    for group in groups:
        for finding, row in zip(group.findings, group.rows, strict=True):
            at += 1
            values = (
                *(group.tag, row.item, STATUSES[row.status].words),
                *(*row.schedule, *row.spec, *row.submitted),
                *(row.remarks, finding.topic, one_line(", ".join(finding.coordination))),
                *(finding.decided_by, one_line(finding.id), str(finding.number or "")),
            )
            sheet.put_row(at, values, _FINDINGS_LOOKS[row.status])
    sheet.grid.hide_gridlines(0)  # they rule this sheet, on screen and on paper
    sheet.grid.print_area(0, 0, at, _PRINTED_FINDINGS_COLUMNS - 1)
    sheet.grid.autofilter(0, 0, at, len(_FINDINGS_COLUMNS) - 1)
