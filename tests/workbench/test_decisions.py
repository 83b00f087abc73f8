import io
import json

import docx
import openpyxl
import pytest

from core.reports.comments import comments_of
from core.reports.firm import Firm
from core.reports.json_file import from_json, to_json
from core.reports.letter import letter_bytes
from core.reports.markdown import to_markdown
from core.reports.workbook import workbook_bytes
from core.workbench.conclusion import LAPSED, conclude
from tests.review.builders import findings, pick
from tests.workbench.reviews import SPEC, among, reviewed, reviewer, submittal
from utils.errors import SpecdeskError

CONFLICTING = SPEC.replace("C. Provide a hinged burner door.", "C. Voltage: 208 V.")


def statuses(review, words):
    return {finding.tag: finding.status for finding in findings(review, words)}


def letter_text(review, firm=None):
    letter = docx.Document(io.BytesIO(letter_bytes(review, firm or Firm())))
    cells = (cell for table in letter.tables for row in table.rows for cell in row.cells)
    return "\n".join(block.text for block in (*letter.paragraphs, *cells))


def test_a_decision_replaces_the_status_and_keeps_the_rules_verdict():
    review = reviewed()
    made = reviewer(review).on_finding(pick(review, "output", "B-1").id, "complies", "Spare plant.")
    decided = pick(conclude(review, made), "output", "B-1")
    assert (decided.status, decided.decided_by) == ("complies", "reviewer")
    assert (decided.ruled.status, decided.decision.by) == ("deviates", "R. Vale")
    assert statuses(review, "output") == {"B-1": "deviates", "B-2": "deviates"}


def test_withdrawing_a_decision_restores_the_review():
    review = reviewed()
    own = pick(review, "output", "B-1").id
    decided = conclude(review, reviewer(review).on_finding(own, "complies"))
    assert conclude(decided, reviewer(decided).on_finding(own)).findings == review.findings


@pytest.mark.parametrize(
    ("reach", "second"), [("finding", "deviates"), ("alike", "deviates"), ("every_tag", "complies")]
)
def test_one_decision_reaches_other_values_only_when_told_to(reach, second):
    review = reviewed(submittal(output=("1,400", "1,100")))
    made = reviewer(review).on_finding(pick(review, "output", "B-1").id, "complies", reach=reach)
    assert statuses(conclude(review, made), "output") == {"B-1": "complies", "B-2": second}


def test_every_tag_never_passes_a_unit_that_was_not_submitted():
    review = reviewed("Boiler\nTag: B-1\nModel: HX-1500\nOutput: 1,400 MBH")
    own = pick(review, "output", "B-1").id
    decided = conclude(review, reviewer(review).on_finding(own, "complies", reach="every_tag"))
    assert statuses(decided, "output") == {"B-1": "complies", "B-2": "not_shown"}


def test_a_decision_for_all_units_survives_their_ceasing_to_agree():
    together = reviewed()
    made = reviewer(together).on_finding(pick(together, "NOx").id, "complies")
    apart = reviewed(submittal(nox=("25", "40")), decisions=made)
    assert statuses(apart, "NOx") == {"B-1": "complies", "B-2": "deviates"}
    assert {f.requirement for f in findings(apart, "NOx")} == {pick(together, "NOx").requirement}


def test_a_decision_for_one_unit_is_not_spread_when_the_units_come_to_agree():
    apart = reviewed(submittal(nox=("25", "15")))
    made = reviewer(apart).on_finding(pick(apart, "NOx", "B-1").id, "complies")
    together = reviewed(decisions=made)
    assert statuses(together, "NOx") == {"B-1": "complies", "B-2": "deviates"}
    assert pick(together, "NOx", "B-1").id == pick(apart, "NOx", "B-1").id


def test_a_decision_lapses_aloud_when_its_value_changes():
    first = reviewed()
    made = reviewer(first).on_finding(pick(first, "output", "B-1").id, "complies")
    made += reviewer(first).on_finding(pick(first, "door").id, "complies", "Seen on the drawing.")
    made.append(reviewer(first).choose_action("approved"))
    worse = reviewed(submittal(output="140.0"), decisions=made)
    assert pick(worse, "output", "B-1").decision is None
    assert pick(worse, "door").status == "not_shown"
    assert (worse.action, worse.signed) == ("revise_and_resubmit", None)
    (notice,) = [notice for notice in conclude(worse).notices if notice.startswith(LAPSED)]
    assert "(B-1)" in notice and "the final action" in notice


def test_the_suggestion_follows_the_decisions_and_the_reviewer_may_overrule_it():
    review = reviewed()
    for finding in [f for f in review.findings if f.status in ("deviates", "not_shown")]:
        review = conclude(review, reviewer(review).on_finding(finding.id, "complies"))
    assert (review.action, review.signed) == ("approved", None)
    signed = conclude(review, [reviewer(review).choose_action("rejected")])
    assert (signed.action, signed.suggested, signed.signed.by) == (
        "rejected",
        "approved",
        "R. Vale",
    )


def test_an_added_finding_is_numbered_can_be_edited_and_can_be_removed():
    review = reviewed()
    review = conclude(review, [reviewer(review).add("Flue side", "Vent on the left.", tag="b1")])
    added = among(review.findings, "Flue side")
    assert (added.tag, added.status) == ("B-1", "deviates")
    assert comments_of(review)[added.number - 1].text == "Vent on the left."
    review = conclude(review, reviewer(review).on_finding(added.id, "review", "Which side?"))
    assert among(review.findings, "Flue side").decision.comment == "Which side?"
    assert not findings(conclude(review, reviewer(review).on_finding(added.id)), "Flue side")


@pytest.mark.parametrize(("side", "status"), [("schedule", "complies"), ("spec", "deviates")])
def test_a_precedence_settles_a_conflict_and_removes_its_rfi(side, status):
    review = reviewed(spec=CONFLICTING)
    governed = conclude(review, [reviewer(review).set_precedence(side)])
    assert statuses(governed, "voltage") == {"B-1": status, "B-2": status}
    assert "Draft RFI" not in letter_text(governed) and "governs (R. Vale" in letter_text(governed)
    cleared = conclude(governed, [reviewer(review).set_precedence("")])
    assert cleared.findings == review.findings


def test_the_letter_has_one_rfi_for_a_conflict_that_two_tags_share():
    review = reviewed(spec=CONFLICTING)
    text = letter_text(review, Firm(actions={"revise_and_resubmit": "Amend and return"}))
    assert text.count("Draft RFI") == 1 and "See RFI 1." in text and "Amend and return" in text
    assert "120 V, as scheduled, or 208 V, as specified" in text
    assert "2.2.C" in text and "If the specification governs: deviates." in text


def test_comments_run_from_one_and_every_unsettled_finding_has_its_number():
    review = reviewed(submittal(output=("1,400", "1,300")))
    comments, text = comments_of(review), letter_text(review)
    assert [comment.number for comment in comments] == list(range(1, len(comments) + 1))
    assert all(f"{comment.number}. {comment.heading}" in text for comment in comments)
    for finding in review.findings:
        assert bool(finding.number) == (finding.status not in ("complies", "not_applicable"))
    assert len({f.number for f in findings(review, "output")}) == 2
    assert len({f.number for f in findings(review, "MOCP")}) == 1


def test_an_accepted_change_still_goes_to_the_trade_that_it_affects():
    review = reviewed()
    own = pick(review, "MOCP", "B-1").id
    accepted = conclude(review, reviewer(review).on_finding(own, "complies", reach="alike"))
    (comment,) = [c for c in comments_of(accepted) if "overcurrent" in c.title]
    assert "Coordinate with the electrical work" in comment.text and "Revise" not in comment.text


def test_a_question_for_the_designer_is_not_put_to_the_contractor():
    review = reviewed(spec=SPEC.replace("a hinged burner door", "a [125] [160] psig relief valve"))
    unedited = pick(review, "[125]")
    assert (unedited.status, unedited.in_house, unedited.number) == ("review", True, None)


def test_a_decision_reaches_every_output_as_text_and_comes_back_from_json():
    review, words = reviewed(), "=SUM(A1) <b>& spare</b>\x00"
    made = reviewer(review).on_finding(pick(review, "output", "B-1").id, "complies", words)
    decided = conclude(review, made)
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes(decided)))
    for name in ("Comparison", "Findings", "Comments", "Decisions"):
        cells = [cell for row in book[name] for cell in row if "=SUM(A1) <b>" in str(cell.value)]
        assert [cell.data_type for cell in cells] == ["s"]
    assert "Accepted as submitted. =SUM(A1) <b>& spare</b>" in letter_text(decided)
    assert "Decided by R. Vale, 2026-03-02 09:30" in to_markdown(decided)
    assert from_json(json.loads(to_json(decided))) == decided == conclude(decided)


def test_nonsense_is_refused():
    review = reviewed()
    own, who = review.findings[0].id, reviewer(review)
    for attempt in (
        lambda: who.on_finding("nothing", "complies"),
        lambda: who.on_finding(own, "fine"),
        lambda: who.on_finding(own, comment="x" * 5000),
        lambda: who.add(" ", "No name."),
        lambda: who.add("Flue", "", tag="B-9"),
        lambda: who.choose_action("ship it"),
        lambda: who.set_precedence("addendum"),
    ):
        with pytest.raises(SpecdeskError):
            attempt()
