"""A project's submittal register, as a workbook."""

import io
from collections.abc import Sequence

from xlsxwriter import Workbook

from core.reports import wording
from core.reports.further_sheets import Value, add_table
from core.reports.table import total_counts
from core.reports.wording import one_line, shorten
from core.workbench.project import Entry, Project

_REGISTER = {
    "Number": 13,
    "Revision": 10,
    "Section": 10,
    "Equipment": 16,
    "Tags": 18,
    "Submitted": 12,
    "File date": 11,
    "Reviewed": 11,
    "Action": 20,
    "Findings": 22,
    "File": 26,
    "Remarks": 34,
}
_OUTSTANDING = {"Tag": 14, "Schedule": 50, "File": 36, "Page": 8}
_TITLE = "Submittal register"


def register_bytes(project: Project, day: str) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": _TITLE, "author": "Specdesk"})
        note = (
            "An action is a suggestion until its remarks say who chose it. Blank cells are what "
            "the submittal does not state."
        )
        rows = (_row(entry, day) for entry in project.entries)
        add_table(book, "Register", _TITLE, _REGISTER, rows, " ".join([note, *project.notices]))
        missing = (
            [one_line(own.tag), one_line(own.schedule), one_line(own.file), str(own.page or "")]
            for own in project.outstanding
        )
        note = "Scheduled equipment that is in none of the submittals that could be compared."
        add_table(book, "Not submitted", _TITLE, _OUTSTANDING, missing, note)
    return content.getvalue()


def _row(entry: Entry, day: str) -> Sequence[Value]:
    review, own = entry.review, entry.review.transmittal
    tags = wording.submitted_tags(review)
    remarks = [
        f"Superseded by {entry.superseded_by}." if entry.superseded_by else "",
        f"Chosen by {wording.who(review.signed)}." if review.signed else "",
        wording.describe_changes(review) if review.resubmittal else "",
        review.message.partition(". ")[0] if review.outcome != "compared" else "",
    ]
    counts = total_counts(review)
    del counts["not_applicable"]
    return (
        *map(one_line, (own.number, own.revision, own.section, wording.equipment_name(review))),
        shorten(one_line(tags), 400),
        own.date,
        entry.file_date,
        review.signed.at[:10] if review.signed else day if review.action else "",
        wording.verdict(review),
        wording.describe_counts(counts),
        one_line(entry.name),
        shorten(one_line(" ".join(remarks)), 600),
    )
