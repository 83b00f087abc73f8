from datetime import UTC, datetime
from html import escape

from app.web import render
from app.workbench import views
from core.reports.wording import STATUSES
from core.review.model import Decision, Evidence, Finding, Review, Unit
from core.workbench.excerpts import Excerpt
from core.workbench.project import Entry, Outstanding, Project
from services.store.log_records import StoredRecord


def test_markup_from_a_document_stays_text_in_the_page():
    text = "<img src=x>"
    evidence = Evidence(text, text, text, text, 1)
    finding = Finding(text, text, text, "deviates", text, "rule", evidence, evidence, evidence)
    units = [Unit(text, text, "mark")]
    review = Review("compared", text, "rejected", text, [], units, [finding], [text])
    units[0].offered, finding.decision = [text], Decision("finding", "", text, text, text)
    shown = views.panes(review, finding)
    texts = dict.fromkeys(range(3), Excerpt(passage=(text, text, text)))
    evidence.page = None
    project = Project([Entry(text, review, [], "")], [Outstanding(text, text, text, 1)], [text])
    record = StoredRecord(1, datetime.now(UTC), "info", text, text, text, text, {text: [text]})
    for html in (
        views.state(review, text, True)["head"],
        render(
            "evidence.html",
            finding=finding,
            panes=shown,
            texts=texts,
            pictures="",
            drawings=False,
            statuses=STATUSES,
            reaches={"finding": text},
        ),
        render("project.html", job_id="", project=project),
        render("log.html", records=[record], total=1, hosts=True),
        render("progress.html", stages=[text], percent=0, note=""),
    ):
        assert escape(text) in html
        assert "<img" not in html
