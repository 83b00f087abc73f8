from html import escape

from app.web import render
from core.reports.table import COLUMNS, failures, group_by_tag, total_counts
from core.review.model import Evidence, Finding, Review, Unit
from utils.logs import Record


def test_markup_from_a_document_stays_text_in_the_page():
    text = "<img src=x>"
    evidence = Evidence(text, text, text, text, 1)
    finding = Finding(text, text, text, "deviates", text, "rule", evidence, evidence, evidence)
    units = [Unit(text, text, "mark")]
    review = Review("compared", text, "rejected", text, [], units, [finding], [text])
    groups = group_by_tag(review)
    record = Record("2026-01-01T09:00:00.000", "info", text, text, text, {text: [text]})
    for html in (
        render("summary.html", review=review, failures=failures(groups)),
        render("findings.html", groups=groups, counts=total_counts(review), columns=COLUMNS),
        render("log.html", records=[record], total=1),
        render("progress.html", stages=[text], percent=0),
    ):
        assert escape(text) in html
        assert "<img" not in html
