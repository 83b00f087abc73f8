import pytest

from agents.executor import AgentExecutor
from core.reports.markdown import to_markdown
from core.workbench.addenda.naming import title_of
from tests.review.builders import findings, pick, save
from tests.workbench.reviews import SCHEDULE, SPEC, reviewed, submittal

SECTION = "Section 23 52 16 - Condensing Boilers\n"


def amended(*texts, **options):
    addenda = [f"ADDENDUM NO. {number}\n{text}" for number, text in enumerate(texts, 1)]
    return reviewed(addenda=addenda[::-1], **options)


def unapplied(review):
    return findings(review, "change to check")


@pytest.mark.parametrize(
    "text",
    [
        "1. Sheet M-601: Change B-1 output from 1,440 MBH to 1,380 MBH.",
        "Drawing M-601, Boiler Schedule\na. Revise the output of B-1 to 1,380 MBH.",
        "Boiler B-1:\nOutput shall be 1,380 MBH in lieu of 1,440 MBH.",
        "Sheet M-601: Reduce output to 1,380 MBH for B-1.",
        'Sheet M-601, B-1: Revise output to read "1,380".',
        "The output of B-1 is revised from 1,440 to 1,380; change P-1 flow to 90 gpm.",
        "Tag | Item | Was | Revised to\nB-1 | Output | 1,440 MBH | 1,380 MBH",
        "BOILER SCHEDULE |\nTAG | OUTPUT (MBH) | MOCP (A)\nB-1 | 1,380 | 20",
    ],
)
def test_a_scheduled_value_is_overridden_and_both_are_shown(text):
    review = amended(text)
    output = pick(review, "output", "B-1")
    assert (output.status, output.schedule.file) == ("complies", "addendum0.pdf")
    assert [(r.addendum, r.was.value) for r in output.revisions] == [("Addendum 1", "1,440 MBH")]
    assert "1,380 MBH \\[Addendum 1; was 1,440 MBH\\]" in to_markdown(review)
    assert output.id == pick(reviewed(), "output", "B-1").id
    assert [f for f in review.findings if f.revisions] == [output] and not unapplied(review)
    assert pick(review, "output", "B-2").status == "deviates"


def test_a_change_under_the_schedules_title_is_for_every_unit():
    review = amended("Sheet M-601, Boiler Schedule: Change voltage from 120/1/60 to 208/1/60.")
    assert [f.status for f in findings(review, "voltage")] == ["deviates"] * 2
    assert [f.status for f in findings(review, "phase")] == ["complies"] * 2


def test_addenda_apply_in_their_order_and_each_step_is_kept():
    review = amended("Change B-1 output to 1,380 MBH.", "Change B-1 output from 1,380 to 1,420.")
    output = pick(review, "output", "B-1")
    assert (output.status, output.schedule.value) == ("deviates", "1,420 MBH")
    assert [revision.was.value for revision in output.revisions] == ["1,440 MBH", "1,380 MBH"]


def test_notes_are_deleted_and_added():
    review = amended('Boiler Schedule\nDelete note 1.\nAdd note 2: "Provide an alarm horn."')
    assert pick(review, "Note 1", "B-1").status == "not_applicable"
    assert pick(review, "horn", "B-2").status == "not_shown"


@pytest.mark.parametrize(
    "text",
    [
        'Paragraph 2.2.B: Change "20 ppm" to "30 ppm".',
        'Revise paragraph 2.02 B to read: "NOx emissions shall not exceed 30 ppm."',
        "Delete paragraph 2.2.B and replace with the following:\nB. NOx emissions shall not exceed 30 ppm.",  # noqa: E501
        "Article 2.2, Paragraph B: Change the NOx limit from 20 ppm to 30 ppm.",
        'Paragraph 2.2.B: Delete "20" and insert "30".',
    ],
)
def test_a_clause_is_overridden_and_both_are_shown(text):
    review = amended(SECTION + text)
    nox = pick(review, "NOx")
    assert (nox.status, nox.spec.value, nox.spec.label) == ("complies", "30 ppm", "2.2.B")
    assert (nox.revisions[0].was.value, nox.revisions[0].was.file) == ("20 ppm", "spec.pdf")
    assert not unapplied(review) and pick(review, "efficiency").status == "complies"


def test_clauses_are_deleted_and_added():
    added = 'Add paragraph 2.2.D: "Turndown shall be at least 10:1."'
    review = amended(f"{SECTION}1. Delete paragraph 2.2.B.\n2. {added}")
    assert pick(review, "NOx").reason == "Addendum 1 deletes it."
    assert pick(review, "turndown").revisions[0].was is None


@pytest.mark.parametrize(
    "text",
    ["Add Tarnwell to the list of acceptable manufacturers.", 'Add paragraph 2.1.A.3: "Tarnwell."'],
)
def test_a_maker_that_an_addendum_adds_is_not_rejected(text):
    data = submittal().replace("Hearthline", "Tarnwell")
    assert reviewed(data).action == "rejected"
    assert pick(amended(SECTION + text, data=data), "manufacturer").status == "complies"


def test_an_enclosed_section_replaces_the_first():
    reissued = SPEC.replace("20 ppm", "30 ppm").replace("C. Provide a hinged burner door.", "")
    review = amended(f"The boiler section is reissued.\n---\n{reissued}")
    assert (pick(review, "NOx").status, len(pick(review, "NOx").revisions)) == ("complies", 1)
    assert pick(review, "door").status == "not_applicable"
    assert not pick(review, "efficiency").revisions


@pytest.mark.parametrize(
    "text",
    [
        "Change B-1 output from 1,200 MBH to 1,380 MBH.",
        "Change B-1 flue size to 8 inches.",
        "Change B-1 minimum fire output to 150 MBH.",
        "Delete boiler B-2.",
        "B-1: output 1,380 MBH",
        SECTION + "Tarnwell boilers were found equal to those that are listed.",
        SECTION + "Paragraph 2.2.B:\nRemove the shipping brackets before testing.",
        SECTION + "Revise paragraph 2.9.A to read: Provide a drain.",
        SECTION + "Paragraph 2.2.B: Delete the second sentence.",
    ],
)
def test_what_cannot_be_applied_is_put_before_the_reviewer(text):
    review = amended(text)
    assert [(f.status, f.in_house) for f in unapplied(review)] == [("review", True)]
    assert not any(finding.revisions for finding in review.findings)


def test_changes_to_other_work_change_nothing_and_the_review_says_so():
    review = amended(
        "Section 23 21 23 - Pumps\nDelete paragraph 2.2.B.\n"
        "Sheet M-602, Pump Schedule\nChange MOCP from 20 to 25.\n"
        "Sheet M-601, Boiler Schedule\nPumps:\nChange MOCP from 20 to 25."
    )
    assert review.findings == reviewed().findings
    assert any("Nothing was found in Addendum 1" in notice for notice in review.notices)


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("Alder Creek\nADDENDUM #02", "Addendum 02"),
        ("Addendum Two - March 2, 2026", "Addendum 2"),
        ("ADDENDUM NO. 1 DATE: FEBRUARY 26, 2021", "Addendum 1"),
        ("ADDENDUM NUMBER:\n3\nMODIFYING:", "Addendum 3"),
        ("Bulletin 210\nCentrifugal pumps", None),
        ("Submittal\nAddendum 1: acknowledged", None),
    ],
)
def test_an_addendum_is_known_by_its_title(opening, name):
    issue = title_of([opening])
    assert (issue and issue.name) == name


def test_a_sheet_that_an_addendum_reissued_replaces_the_first_issue(tmp_path):
    reissued = SCHEDULE.replace("1,440", "1,380") + "\nREV 2  03/02/26  ADDENDUM NO. 2"
    files = [
        (save(tmp_path / "new.xlsx", reissued), "schedule"),
        (save(tmp_path / "old.xlsx", SCHEDULE), "schedule"),
        (save(tmp_path / "data.docx", submittal()), "submittal"),
    ]
    with AgentExecutor() as executor:
        review = executor.compare(files)
        alone = executor.compare(files[::2])
    assert pick(review, "output", "B-1").revisions[0].was.file == "old.xlsx"
    assert [f.status for f in review.findings] == [f.status for f in alone.findings]
