"""Whole runs, with the real reader and rules."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.executor import AgentExecutor
from core.documents.reader import Reader
from tests.agents.papers import BROCHURE, SPEC, SUBMITTAL, VAGUE, answering, entries, write_project
from tests.model_server import says, status
from utils.errors import SpecdeskError, UnreadableFile
from utils.settings import Settings


@pytest.fixture(scope="module")
def shared_executor(tmp_path_factory):
    with AgentExecutor(Settings(tmp_path_factory.mktemp("home"))) as executor:
        yield executor


@pytest.fixture
def executor(shared_executor, specdesk_home):
    shared_executor.settings = Settings(specdesk_home)
    return shared_executor


@pytest.fixture
def files(tmp_path):
    return write_project(tmp_path)


def finding(review, words, tag="B-1"):
    (found,) = [
        finding
        for finding in review.findings
        if finding.tag in (tag, None)
        and any(
            words in f"{s.label} {s.quote}".lower() for s in (finding.schedule, finding.spec) if s
        )
    ]
    return found


def test_files_in_any_order_are_sorted_and_compared(executor, files):
    review = executor.compare(files[::-1])
    assert (review.outcome, review.equipment) == ("compared", "boiler")
    assert [given.role for given in review.inputs] == ["spec", "submittal", "schedule"]
    assert finding(review, "output").status == "deviates"
    assert any(notice.startswith("No model is set") for notice in review.notices)


def test_progress_only_advances(executor, files):
    told = []
    executor.compare(files, progress=lambda stage, done: told.append((done, stage)))
    shares = [done for done, _ in told]
    assert shares == sorted(shares)
    assert told[-1] == (1, "Done")


def test_runs_at_once_each_log_their_agents_under_their_own_id(executor, files, logged):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(executor.compare, [files, files])
    assert first == second
    runs = {record.run for record in logged()}
    assert len(runs) == 2
    for run in runs:
        records = [record for record in logged() if record.run == run]
        ends = [r.agent for r in records if r.message.startswith("Finished")]
        assert ends == ["Receptionist", "Expert", "Executor"]
        assert sum("tables" in record.fields for record in records) == 3


def test_only_the_relevant_pages_of_a_manual_are_read(executor, files, tmp_path, logged):
    import pymupdf

    doors = SPEC.replace("23 52 16", "08 11 13").replace("CONDENSING BOILERS", "STEEL DOORS")
    doors = doors.replace("boiler", "door").replace("burner", "frame")
    with pymupdf.open() as manual:
        for text in [*[doors] * 29, SPEC]:
            manual.new_page().insert_text((50, 60), text)
        manual.save(tmp_path / "manual.pdf")
    review = executor.compare([*files[:2], (tmp_path / "manual.pdf", "spec")])
    (read,) = [record.fields for record in logged() if record.message == "Read manual.pdf"]
    assert read["pages"] < read["of_pages"] == 30
    assert finding(review, "efficiency").spec.page == 30


def test_an_unreadable_file_is_an_outcome_that_names_every_file(executor, files, tmp_path):
    (tmp_path / "empty.pdf").touch()
    review = executor.compare([files[0], tmp_path / "empty.pdf", tmp_path / "gone.pdf"])
    assert (review.outcome, review.findings, review.action) == ("unreadable", [], None)
    assert all(name in review.message for name in ("empty.pdf", "gone.pdf", "one.csv was taken"))
    assert [given.role for given in review.inputs] == ["schedule", None, None]


def test_damage_found_only_on_reading_is_an_outcome_too(executor, files, monkeypatch):
    def damaged(reader, source, *_):
        raise UnreadableFile(f"{source.name} is damaged.", "Export it again.")

    monkeypatch.setattr(Reader, "read", damaged)
    review = executor.compare(files)
    assert (review.outcome, len(review.inputs)) == ("unreadable", 3)
    assert "is damaged" in review.message


def test_a_second_copy_is_read_once_and_said(executor, files, tmp_path):
    copy = shutil.copy(files[1], tmp_path / "copy.txt")
    review = executor.compare([*files, copy])
    assert review.findings == executor.compare(files).findings
    assert review.inputs[-1].taken_for == "a second copy of two.txt"
    assert any("two.txt and copy.txt are the same file" in notice for notice in review.notices)


def test_one_file_twice_is_said_when_nothing_else_is_there(executor, files):
    review = executor.compare([files[1], files[1]])
    assert review.outcome == "unsupported"
    assert review.message.startswith("two.txt was given twice.")


def test_a_submittal_is_not_checked_against_itself(executor, files):
    review = executor.compare([files[0], (files[1], "spec"), (files[1], "submittal")])
    assert review.outcome == "unsupported"
    assert "against itself" in review.message


def test_one_sheet_may_be_both_schedule_and_specification(executor, files):
    inputs = executor.identify([(files[0], "schedule"), (files[0], "spec"), files[1]])
    assert [given.role for given in inputs] == ["schedule", "spec", "submittal"]


def test_different_files_of_one_name_stay_apart(executor, files, tmp_path):
    (tmp_path / "other").mkdir()
    namesake = shutil.copy(files[2], tmp_path / "other" / "TWO.txt")
    review = executor.compare([*files[:2], namesake])
    efficiency = finding(review, "efficiency")
    assert (efficiency.submitted.file, efficiency.spec.file) == ("two.txt", "TWO (2).txt")


@pytest.mark.parametrize(
    ("given", "words"),
    [([], "No file"), (["a.pdf"] * 51, "takes 50"), ([("a.pdf", "drawing")], "not a role")],
)
def test_a_request_that_makes_no_sense_is_refused(executor, given, words):
    with pytest.raises(SpecdeskError, match=words):
        executor.compare(given)


def test_a_sure_receptionist_asks_no_model(executor, files, model_server):
    executor.settings = model_server.settings()
    executor.identify(files)
    assert model_server.requests == []


def opinion(role="submittal", quote="quiet steam kettle", equipment="steam kettle"):
    return {"quote": quote, "role": role, "equipment": equipment}


@pytest.fixture
def doubtful(executor, tmp_path, model_server):
    """Files whose submittal the rules are unsure of, and the model in place."""
    executor.settings = model_server.settings()
    return write_project(tmp_path, VAGUE + BROCHURE)


def test_an_unsure_receptionist_sends_snippets_and_says_what_it_took(
    executor, doubtful, tmp_path, model_server
):
    (tmp_path / "notes.txt").write_text("Boiler room\nThe owner wants at least 1,500 MBH.")
    model_server.script(says({"F3": opinion("spec", "The owner wants")}), says({"Q1": None}))
    review = executor.compare([*doubtful[:2], doubtful[2].with_name("notes.txt"), doubtful[2]])
    assert [given.role for given in review.inputs] == ["schedule", "submittal", "spec", "spec"]
    assert any("model took notes.txt for a specification" in notice for notice in review.notices)
    snippets = entries(model_server.requests[0])
    assert list(snippets) == ["F1", "F2", "F3", "F4"]
    assert max(map(len, snippets.values())) < 2600


def test_the_model_never_overrides_a_stated_or_a_sure_role(executor, doubtful, model_server):
    schedule, vague, spec = doubtful
    lies = {"F1": opinion("spec", "BOILER SCHEDULE"), "F3": opinion("schedule", "SECTION 23")}
    model_server.script(says(lies))
    inputs = executor.identify([(schedule, "schedule"), vague, spec])
    assert len(model_server.requests) == 1
    assert [given.role for given in inputs] == ["schedule", "submittal", "spec"]


@pytest.mark.parametrize(
    "step",
    [
        says({"F2": opinion("spec", quote="The Contractor shall")}),
        says({"F2": opinion("spec")}),
        says({"F2": opinion()}),
        status(500),
    ],
    ids=["invented quote", "no submittal left", "known equipment", "fault"],
)
def test_a_model_that_is_wrong_or_down_leaves_the_sorting_to_the_rules(
    executor, doubtful, model_server, step
):
    model_server.script(step, says({"Q1": None}))
    review = executor.compare(doubtful)
    assert (review.outcome, review.equipment) == ("compared", "boiler")
    assert [given.role for given in review.inputs] == ["schedule", "submittal", "spec"]
    assert "F2" in entries(model_server.requests[0])


@pytest.mark.parametrize(("said", "taken"), [("Steam Kettle", True), ("soup cooker", False)])
def test_unknown_equipment_is_named_only_in_the_submittal_s_words(
    executor, doubtful, model_server, said, taken
):
    doubtful[0].write_text("TAG,INPUT (MBH),WEIGHT (LB)\nZZ-1,1500,900\n")
    model_server.script(says({"F2": opinion(equipment=said)}), says({"Q1": None}))
    review = executor.compare([(doubtful[0], "schedule"), (doubtful[1], "submittal")])
    assert (review.equipment == said.lower()) == taken


@pytest.mark.parametrize(
    ("about", "quote", "value"),
    [
        ("1440", "Input: 1,500 MBH", "1,500 MBH"),
        ("door", "The burner door swings aside", "swings aside"),
    ],
)
def test_a_model_s_opinion_alone_passes_nothing(
    executor, tmp_path, model_server, about, quote, value
):
    files = write_project(tmp_path, SUBMITTAL.replace("Output: 1,400 MBH", "") + BROCHURE)
    by_rule = executor.compare(files)
    executor.settings = model_server.settings("azure")
    model_server.script(says(answering(about, value, quote=quote, value=value, opinion="complies")))
    review = executor.compare(files)
    assert model_server.requests
    assert passed(review) == passed(by_rule)


def passed(review):
    return [finding.id for finding in review.findings if finding.status == "complies"]


def test_a_passage_that_the_model_found_is_shown_as_the_model_s(executor, tmp_path, model_server):
    executor.settings = model_server.settings()
    said = {"quote": "door swings aside", "value": "swings aside", "opinion": "complies"}
    model_server.script(says(answering("door", "swings", **said)))
    door = finding(executor.compare(write_project(tmp_path, SUBMITTAL + BROCHURE)), "door")
    assert door.decided_by == "model"
    assert door.submitted.quote == "The burner door swings aside on two pins for service."


def test_a_dead_endpoint_gives_the_rules_review_and_a_notice(executor, tmp_path, model_server):
    files = write_project(tmp_path, SUBMITTAL + BROCHURE)
    by_rule = executor.compare(files)
    executor.settings = model_server.settings()
    model_server.stop()
    review = executor.compare(files)
    assert (review.findings, review.action) == (by_rule.findings, by_rule.action)
    assert any("could not be reached" in notice for notice in review.notices)
