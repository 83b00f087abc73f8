import json

import pytest

from core.reports.comments import comments_of
from core.reports.json_file import from_json, to_json
from core.workbench.conclusion import conclude
from tests.review.builders import findings, pick
from tests.workbench.reviews import SPEC, among, reviewed, reviewer, submittal
from utils.errors import SpecdeskError


@pytest.fixture(scope="module")
def first():
    return reviewed()


@pytest.mark.parametrize(
    ("changed", "words", "change"),
    [
        ({"output": "1,450"}, "output", "resolved"),
        ({"output": "1,420"}, "output", "still_open"),
        ({"operating": "2,080"}, "weight", "changed_without_notice"),
        ({"operating": "2,400"}, "weight", "changed_without_notice"),
        ({"operating": None}, "weight", "changed_without_notice"),
        ({"operating": "2000"}, "weight", "unchanged"),
        ({"operating": "907 kg"}, "weight", "unchanged"),
        ({"power": "208/1/60"}, "voltage", "changed_without_notice"),
        ({"after": "Provided with a hinged burner door."}, "door", "resolved"),
    ],
)
def test_each_finding_says_what_became_of_it(first, changed, words, change):
    assert pick(reviewed(submittal(**changed), previous=first), words, "B-1").change == change


@pytest.mark.parametrize(
    ("weight", "cover", "change"),
    [
        ("2,080", "The operating weight has increased.", "changed_with_notice"),
        ("2,400", "# Summary of changes\nHeavier casing: see operating weight.", "new"),
        ("2,080", "The operating weight of B-2 has increased.", "changed_without_notice"),
        ("2,080", "The operating weight has not changed.", "changed_without_notice"),
        ("2,080", "Operating weight is subject to change.", "changed_without_notice"),
        ("2,080", "The output has been corrected.", "changed_without_notice"),
    ],
)
def test_a_change_has_notice_only_when_the_resubmittal_names_it(first, weight, cover, change):
    second = reviewed(submittal(cover, operating=weight), previous=first)
    assert pick(second, "weight", "B-1").change == change


def test_a_silent_change_makes_a_comment_even_though_it_complies(first):
    second = reviewed(submittal(operating="2,080"), previous=first)
    weight = pick(second, "weight", "B-1")
    assert weight.status == "complies"
    assert "it was 2,000 lb, and is now 2,080 lb" in comments_of(second)[weight.number - 1].text
    assert "Comment 1 of the previous review is still open." in comments_of(second)[0].text


def test_a_value_that_nothing_requires_is_watched_too():
    before = reviewed(submittal(**{"MCA (A)": "14"}))
    after = reviewed(submittal(**{"MCA (A)": "19"}), previous=before)
    ampacity = among(after.coordination, "ampacity", "B-1")
    assert (ampacity.change, ampacity.previous.value) == ("changed_without_notice", "14 A")
    assert ampacity.number


def test_history_follows_a_clause_whether_or_not_the_units_agree(first):
    def changes(review):
        return {finding.tag: finding.change for finding in findings(review, "NOx")}

    second = reviewed(submittal(nox=("15", "25")), previous=first)
    assert changes(second) == {"B-1": "resolved", "B-2": "still_open"}
    third = reviewed(submittal(nox="18"), previous=second)
    assert changes(third) == {"B-1": "changed_without_notice", "B-2": "resolved"}
    assert not third.resubmittal.unmatched


def test_features_that_were_one_finding_are_followed_as_they_part():
    spec = SPEC.replace("a hinged burner door", "a sight glass, a lifting lug and an alarm horn")
    before = reviewed(spec=spec)
    after = reviewed(submittal("Includes an alarm horn."), spec=spec, previous=before)
    assert pick(after, "horn").change == "resolved"
    assert {finding.change for finding in findings(after, "sight glass")} == {"still_open"}


def test_an_acceptance_carries_over_only_for_the_value_that_was_accepted(first):
    made = reviewer(first).on_finding(pick(first, "output", "B-1").id, "complies", reach="alike")
    made += [reviewer(first).add("Flue side", "Left."), reviewer(first).choose_action("rejected")]
    second = reviewed(submittal(output=("1,400", "1,300")), previous=conclude(first, made))
    assert [(f.status, f.change) for f in findings(second, "output")] == [
        ("complies", "unchanged"),
        ("deviates", "changed_without_notice"),
    ]
    assert among(second.findings, "Flue side").change == "still_open"
    assert second.signed is None


def test_the_same_file_again_keeps_every_decision(first):
    signed = conclude(first, [reviewer(first).choose_action("rejected")])
    assert reviewed(previous=signed).action == "rejected"


def test_an_open_finding_is_not_lost_with_its_document(first):
    second = reviewed(submittal(output="1,450"), spec=None, previous=first)
    assert len(second.resubmittal.unmatched) == 2
    assert any("nothing in this one answers: 2" in notice for notice in second.notices)


def test_a_review_saved_before_requirements_had_ids_can_be_followed(first):
    saved = json.loads(to_json(first))
    for finding in saved["findings"]:
        del finding["requirement"]
    second = reviewed(submittal(output="1,450"), previous=from_json(saved))
    assert pick(second, "output", "B-1").change == "resolved"


def test_a_review_of_other_equipment_is_refused(first):
    pump = "PUMP SCHEDULE |\nTAG | FLOW (GPM) | HEAD (FT)\nP-1 | 100 | 50"
    with pytest.raises(SpecdeskError, match="is of a boiler"):
        reviewed("Pump P-1\nFlow: 100 gpm", pump, None, previous=first, equipment="pump")


def test_features_gathered_across_paragraphs_are_followed_too():
    trim = (
        "C. Trim:\n1. Provide a sight glass.\n2. Provide a lifting lug.\n3. Provide an alarm horn."
    )
    spec = SPEC.replace("C. Provide a hinged burner door.", trim)
    before = reviewed(spec=spec)
    after = reviewed(submittal("Includes an alarm horn."), spec=spec, previous=before)
    assert [f.change for f in after.findings if "horn" in f.attribute] == ["resolved"]
    assert not after.resubmittal.unmatched and all(f.change != "new" for f in after.findings)
    dropped = reviewed(spec=spec, previous=after)
    assert "changed_without_notice" in {f.change for f in findings(dropped, "horn")}
