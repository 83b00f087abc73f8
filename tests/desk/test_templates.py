from datetime import UTC, datetime
from html import escape

from app.web import render
from core.reports.table import COLUMNS, failures, group_by_tag, total_counts
from core.review.model import Evidence, Finding, Review, Unit
from services.store.log_records import StoredRecord


def test_markup_from_a_document_stays_text_in_the_page():
    text = "<img src=x>"
    evidence = Evidence(text, text, text, text, 1)
    finding = Finding(text, text, text, "deviates", text, "rule", evidence, evidence, evidence)
    units = [Unit(text, text, "mark")]
    review = Review("compared", text, "rejected", text, [], units, [finding], [text])
    groups = group_by_tag(review)
    record = StoredRecord(1, datetime.now(UTC), "info", text, text, text, text, {text: [text]})
    for html in (
        render("summary.html", review=review, failures=failures(groups)),
        render("findings.html", groups=groups, counts=total_counts(review), columns=COLUMNS),
        render("log.html", records=[record], total=1, hosts=True),
        render("progress.html", stages=[text], percent=0, note=""),
    ):
        assert escape(text) in html
        assert "<img" not in html
