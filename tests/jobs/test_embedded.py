"""One desk with nothing else to start, through its API. The tests share it, and kill it."""

import hashlib
import io
import re
import shutil

import openpyxl
import psutil
import pytest

from tests.hosting import EXAMPLE, Server, is_alive
from tests.servers import wait_for
from utils.processes import ROOT


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("desk"), probe=True, lease_seconds=3, workers=2) as server:
        yield server


@pytest.fixture
def api(desk):
    with desk.client() as client:
        yield client


def test_a_comparison_from_upload_to_workbook(api):
    schedule, submittal, spec = map(api.upload, EXAMPLE)
    files = [submittal, {"id": spec, "role": "spec"}, schedule]
    accepted = api.post("/agent", json={"kind": "compare", "files": files})
    job_id = accepted.json()["job_id"]
    assert (accepted.status_code, accepted.json()) == (202, {"job_id": job_id, "status": "queued"})
    assert accepted.headers["Location"] == f"/agent/job/{job_id}"

    events = list(api.events(job_id))
    assert [event["id"] for event in events] == list(range(1, len(events) + 1))
    progress = [event["progress"] for event in events]
    assert progress == sorted(progress) and progress[-1] == 1 and len(set(progress)) > 3
    assert list(api.events(job_id, after=3)) == events[3:]
    ended = api.get(f"/agent/job/{job_id}/events", headers={"Last-Event-ID": str(len(events))})
    assert ended.status_code == 204

    job = api.job(job_id)
    assert (job["status"], job["error"]) == ("completed", None)
    assert {step["status"] for step in job["execution_plan"]} == {"completed"}
    assert {"Receptionist", "Expert"} <= {line["agent"] for line in job["agent_logs"]}
    assert job["result"]["action"] == "revise_and_resubmit"
    assert [given["file"] for given in job["result"]["inputs"]] == [f["name"] for f in job["files"]]
    main = api.get(job["document_path"])
    assert 'filename="submittal-review.xlsx"' in main.headers["Content-Disposition"]
    book = openpyxl.load_workbook(io.BytesIO(main.content))
    assert book["Findings"].max_row - 1 == len(job["result"]["findings"])
    for artifact in job["artifacts"]:
        assert hashlib.sha256(api.get(artifact["url"]).content).hexdigest() == artifact["sha256"]
    assert api.get(job["document_path"], params={"artifact": "json"}).json() == job["result"]
    assert api.get(job["document_path"], params={"artifact": "dwg"}).status_code == 404


def test_the_manuals_example_runs_as_printed(desk, capsys):
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    script = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0]
    shutil.copytree(EXAMPLE[0].parent, "examples/boiler")
    exec(script.replace("http://127.0.0.1:7860", desk.url), {})
    assert capsys.readouterr().out == "revise_and_resubmit\n"
    assert "Comparison" in openpyxl.load_workbook("review.xlsx").sheetnames


def test_files_that_cannot_be_compared_are_an_outcome(api, tmp_path):
    (tmp_path / "empty.pdf").touch()
    job = api.wait(api.submit("compare", map(api.upload, [tmp_path / "empty.pdf", EXAMPLE[0]])))
    assert (job["status"], job["result"]["outcome"]) == ("completed", "unreadable")
    assert "empty.pdf is empty" in job["result"]["message"]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"kind": "poem"}, 422, "no job of the kind 'poem'"),
        ({"kind": "compare"}, 422, "needs files"),
        ({"kind": "compare", "files": ["nothing"]}, 404, "no file 'nothing'"),
        ({"kind": "compare", "files": [{"id": "x", "role": "boss"}]}, 422, "schedule, submittal"),
        ({"kind": "compare", "options": {"selct": []}}, 422, "options.selct"),
        ({"kind": "compare", "file": []}, 422, "body.file"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused_in_words(api, body, status, words):
    response = api.post("/agent", json=body)
    assert response.status_code == status
    assert words in response.json()["detail"]


def test_a_body_that_is_not_json_is_told_so(api):
    assert "Content-Type" in api.post("/agent", data={"kind": "compare"}).json()["detail"]
    broken = api.post("/agent", content='{"kind":', headers={"Content-Type": "application/json"})
    assert (broken.status_code, "character 8" in broken.text) == (400, True)


def test_a_question_holds_no_worker_and_its_answer_ends_the_job(api):
    asking = [api.submit("probe", act="ask") for _ in range(3)]  # more than there are workers
    for job_id in asking:
        question = api.wait(job_id, "needs_input")["question"]
        assert question == {"text": "Which boiler?", "choices": ["B-1", "B-2"]}
    route = f"/agent/job/{asking[0]}"
    assert api.get(f"{route}/download").status_code == 409
    assert api.post(f"{route}/answer", json={"answer": "B-2"}).json()["status"] == "queued"
    assert api.wait(asking[0])["result"]["answer"] == "B-2"
    assert api.post(f"{route}/answer", json={"answer": "B-1"}).status_code == 409
    assert api.post(f"{route}/cancel").status_code == 409
    assert "R%C3%A9sum%C3%A9" in api.get(f"{route}/download").headers["Content-Disposition"]
    assert api.post(f"/agent/job/{asking[1]}/cancel").json()["status"] == "cancelled"


def test_cancelling_stops_even_a_job_that_does_not_listen(api, gate):
    job_id = api.submit("probe", act="deaf", gate=str(gate))
    [pid] = gate.arrivals()
    assert api.post(f"/agent/job/{job_id}/cancel").json()["status"] == "cancelled"
    wait_for(lambda: not is_alive(pid), "the job's process to end")
    assert api.statuses(job_id) == ["queued", "running", "cancelled"]


def test_a_failure_is_told_and_not_tried_again(api):
    refused, faulty = (api.submit("probe", act=act) for act in ("refuse", "raise"))
    assert api.wait(refused)["error"] == "It cannot be done. Ask for less."
    job = api.wait(faulty)
    assert "fault of its own" in job["error"]
    assert "ZeroDivisionError" in job["agent_logs"][-1]["fields"]["traceback"]
    assert api.statuses(faulty) == ["queued", "running", "failed"]


def test_a_job_that_kills_its_process_every_time_fails_and_harms_no_other(api, gate):
    bystander = api.submit("probe", gate=str(gate))
    gate.arrivals()
    poison = api.submit("probe", act="die")
    assert api.statuses(poison) == ["queued", "running"] * 3 + ["failed"]
    assert "stopped in the middle of it 3 times" in api.job(poison)["error"]
    gate.open()
    assert api.statuses(bystander) == ["queued", "running", "completed"]


def test_kill_9_of_the_app_loses_no_job_and_a_graph_goes_on_from_its_checkpoint(desk, api, gate):
    graph = api.submit("probe", act="graph", gate=str(gate))
    for question, answer in (("Who?", "Ann"), ("Tone?", "dry")):
        assert api.wait(graph, "needs_input")["question"]["text"] == question
        api.post(f"/agent/job/{graph}/answer", json={"answer": answer}).raise_for_status()
    running = api.submit("probe", gate=str(gate))
    gate.arrivals(2)
    waiting = api.compare_example()
    seen = next(api.events(running))
    before = {child.pid for child in psutil.Process(desk.process.pid).children()}

    desk.kill()
    gate.open()
    desk.start()

    assert api.statuses(running) == ["queued", "running", "queued", "running", "completed"]
    assert next(api.events(running, after=seen["id"]))["id"] == seen["id"] + 1
    assert api.statuses(waiting) == ["queued", "running", "completed"]
    assert api.job(waiting)["result"]["action"] == "revise_and_resubmit"
    first, *answers, last = api.wait(graph)["result"]["trail"]
    assert answers == ["Ann", "dry"]
    assert first in before and last not in before
