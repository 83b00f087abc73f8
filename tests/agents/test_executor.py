"""Whole runs, with the real reader and rules."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.executor import AgentExecutor
from core.documents.reader import Reader
from tests.agents.papers import BROCHURE, SPEC, SUBMITTAL, answering, entries, write_project
from tests.model_server import says, status
from utils.errors import SpecdeskError, UnreadableFile
from utils.settings import Settings

VAGUE = "Hearthline HX-1500\nA quiet steam kettle for any kitchen.\n"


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
        for text in [*[doors] * 5, SPEC]:
            manual.new_page().insert_text((50, 60), text)
        manual.save(tmp_path / "manual.pdf")
    review = executor.compare([*files[:2], (tmp_path / "manual.pdf", "spec")])
    (read,) = [record.fields for record in logged() if record.message == "Read manual.pdf"]
    assert read["pages"] < read["of_pages"] == 6
    assert finding(review, "efficiency").spec.page == 6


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


def test_an_unsure_receptionist_sends_snippets_and_says_what_it_took(
    executor, tmp_path, model_server
):
    executor.settings = model_server.settings()
    model_server.script(says({"F2": opinion()}), says({"Q1": None}))
    review = executor.compare(write_project(tmp_path, VAGUE + BROCHURE))
    assert review.inputs[1].role == "submittal"
    assert any("the model took" in notice for notice in review.notices)
    snippets = entries(model_server.requests[0])
    assert list(snippets) == ["F1", "F2", "F3"]
    assert max(map(len, snippets.values())) < 2600


def test_the_model_never_overrides_a_stated_or_a_sure_role(executor, tmp_path, model_server):
    executor.settings = model_server.settings()
    model_server.script(says({"F1": opinion("spec", "BOILER SCHEDULE"), "F2": opinion("spec")}))
    schedule, vague, _ = write_project(tmp_path, VAGUE)
    inputs = executor.identify([schedule, (vague, "submittal")])
    assert len(model_server.requests) == 1
    assert [given.role for given in inputs] == ["schedule", "submittal"]


@pytest.mark.parametrize("step", [says({"F2": opinion(quote="Boiler submittal")}), status(500)])
def test_an_invented_quote_or_a_fault_leaves_the_sorting_to_the_rules(
    executor, tmp_path, model_server, step
):
    files = write_project(tmp_path, VAGUE)
    by_rule = executor.identify(files)
    executor.settings = model_server.settings()
    model_server.script(step)
    assert executor.identify(files) == by_rule
    assert model_server.requests


def test_code_does_the_arithmetic_whatever_the_model_thinks(executor, tmp_path, model_server):
    line = "Heat output reaches the water at a steady rate, namely 400 kW, in service."
    files = write_project(tmp_path, SUBMITTAL.replace("Output: 1,400 MBH", line) + BROCHURE)
    assert finding(executor.compare(files), "output").status in ("review", "not_shown")
    executor.settings = model_server.settings("azure")
    answer = answering("output", "400 kW", quote=line, value="400 kW", opinion="complies")
    model_server.script(says(answer))
    output = finding(executor.compare(files), "output")
    assert (output.status, output.decided_by) == ("deviates", "model")


def test_a_dead_endpoint_gives_the_rules_review_and_a_notice(executor, tmp_path, model_server):
    files = write_project(tmp_path, SUBMITTAL + BROCHURE)
    by_rule = executor.compare(files)
    executor.settings = model_server.settings()
    model_server.stop()
    review = executor.compare(files)
    assert (review.findings, review.action) == (by_rule.findings, by_rule.action)
    assert any("could not be reached" in notice for notice in review.notices)
