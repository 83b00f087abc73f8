"""A model may point at a passage; the verdict on it is still the code's."""

import pytest

from core.review.model import Evidence
from tests.review.builders import comparison, pick
from tests.review.samples import schedule_of, sheet_of, spec_of

SCHEDULE = schedule_of("MCA = 20; OUTPUT (MBH) = 900")


def asked(line):
    """A comparison in which the rules cannot name the line's number, and its one question."""
    compared = comparison(SCHEDULE, sheet_of(f"Output: 900 MBH; {line}"))
    (question,) = compared.questions()
    return compared, question


def citing(question, value, quote=None):
    passage = next(passage for passage in question.passages if value in passage.text)
    return Evidence("", value, quote or passage.text, passage.file, passage.page)


def test_only_open_findings_are_asked_about_with_few_passages():
    compared, question = asked("Feeder sizing basis: 18 A")
    assert (question.id, question.tag) == (pick(compared.review, "MCA").id, "B-1")
    assert "20" in question.requirement
    assert 0 < len(question.passages) <= 3


@pytest.mark.parametrize(
    ("value", "opinion", "status", "action"),
    [
        ("18 A", "complies", "complies", "approved"),
        ("24 A", "deviates", "deviates", "revise_and_resubmit"),
        ("24 A", "complies", "review", "approved_as_noted"),
        ("18 A", "deviates", "review", "approved_as_noted"),
    ],
)
def test_the_code_judges_what_the_model_found(value, opinion, status, action):
    compared, question = asked(f"Feeder sizing basis: {value}")
    assert compared.answer(question.id, citing(question, value), opinion)
    finding = pick(compared.review, "MCA")
    assert (finding.status, finding.decided_by, finding.submitted.value) == (status, "model", value)
    assert compared.review.action == action


def test_a_quote_that_was_not_offered_or_an_unknown_question_changes_nothing():
    compared, question = asked("Feeder sizing basis: 24 A")
    assert not compared.answer(question.id, citing(question, "24 A", "MCA: 18 A"), "complies")
    assert not compared.answer("unknown", citing(question, "24 A"), "deviates")
    finding = pick(compared.review, "MCA")
    assert finding.decided_by == "rule" and finding.status != "complies"


def test_a_bare_opinion_never_passes_a_clause():
    clause = "Burner door shall swing open for service without removing gas piping."
    compared = comparison(
        None, sheet_of("The burner door is painted for service."), spec_of(clause)
    )
    for question in compared.questions():
        compared.answer(question.id, citing(question, "painted"), "complies")
    assert {finding.status for finding in compared.review.findings} <= {"review", "not_shown"}
    assert "model" in {finding.decided_by for finding in compared.review.findings}


@pytest.mark.parametrize(
    ("column", "line", "value"),
    [
        ("MCA = 20", "FLA: 15 A", "15 A"),
        ("WEIGHT (LB) = 900", "Shipping weight: 800 lb", "800 lb"),
        ("OUTPUT (MBH) = 900", "Input: 950 MBH", "950 MBH"),
        ("FLOW SWITCH = YES", "Flow switch: optional", "optional"),
    ],
)
def test_a_model_cannot_pass_a_value_on_another_basis(column, line, value):
    compared = comparison(schedule_of(column), sheet_of(line))
    finding = compared.review.findings[-1]
    compared.answer(finding.id, Evidence("", value, line, "submittal.pdf", 1), "complies")
    assert finding.status in ("review", "not_shown")


def test_another_units_passages_are_never_offered():
    schedule = SCHEDULE + "B-2 | Acme | AX-200 | 30 | 1,800"
    second = sheet_of("Feeder sizing basis: 19 A").replace("B-1", "B-2").replace("AX-100", "AX-200")
    questions = comparison(schedule, f"{sheet_of('')}\n---\n{second}").questions()
    assert {q.tag for q in questions if any("19 A" in p.text for p in q.passages)} == {"B-2"}
