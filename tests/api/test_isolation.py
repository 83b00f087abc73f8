"""One user cannot reach another's data, by our routes or by Gradio's. Nor can an administrator."""

import re
from urllib.parse import quote

import pytest

from tests.hosting import EXAMPLE
from tests.servers import wait_for

SECRET_NAME = "merger-plans.pdf"


@pytest.fixture
def ann(person):
    return person()


@pytest.fixture
def boss(person):
    return person(admin=True)


@pytest.fixture
def private(tmp_path):
    path = tmp_path / SECRET_NAME
    path.write_bytes(EXAMPLE[0].read_bytes())
    return path


def test_anothers_job_and_file_are_as_absent_as_ones_that_never_were(ann, boss, private):
    file_id = ann.api.upload(private)
    done = ann.api.wait(ann.api.submit("probe", [file_id]))["job_id"]
    asking = ann.api.wait(ann.api.submit("probe", act="ask"), "needs_input")["job_id"]

    def attempts(client, job_id, file_id):
        route = f"/agent/job/{job_id}"
        responses = [client.get(route + end) for end in ("", "/download", "/events")]
        responses += [
            client.post(route + end, json={"answer": ""}) for end in ("/cancel", "/answer")
        ]
        responses.append(client.post("/agent", json={"kind": "probe", "files": [file_id]}))
        return [(r.status_code, re.sub("[0-9a-f]{32}", "ID", r.text)) for r in responses]

    absent = attempts(boss.api, "0" * 32, "0" * 32)
    assert {status for status, _ in absent} == {404}
    for client in (boss.api, boss.page):
        assert attempts(client, done, file_id) == attempts(client, asking, file_id) == absent
    assert ann.api.job(asking)["status"] == "needs_input"


def test_the_workbench_and_other_jobs_options_lead_to_no_one_elses_review(ann, boss):
    job = ann.api.wait(ann.api.compare_example())
    finding = next(one for one in job["result"]["findings"] if one["schedule"])["id"]
    route = f"/workbench/{job['job_id']}"
    ends = ["", f"/findings/{finding}", f"/findings/{finding}/pictures/0"]
    for end in (*ends, "/pages/1?file=submittal.pdf"):
        assert [who.page.get(route + end).status_code for who in (ann, boss)] == [200, 404], end
    decision = {"kind": "action", "value": "approved"}
    assert boss.page.post(f"{route}/decisions", json=decision).status_code == 404
    assert ann.page.post("/workbench/firm", json={}).status_code == 403
    own = [boss.api.upload(EXAMPLE[0])]
    for previous in (job["job_id"], job["artifacts"][2]["file_id"]):
        body = {"kind": "compare", "files": own, "options": {"previous": previous}}
        assert boss.api.post("/agent", json=body).status_code == 404


def test_memory_and_the_word_library_are_each_users_own(ann, boss):
    route, fact = "/memory/session/project", "The merger closes in May"
    ann.api.post(f"{route}/remember", json={"content": fact}).raise_for_status()
    ann.api.wait(ann.api.submit("document", request="# The merger", from_markdown=True))
    [document] = ann.api.get("/documents").json()["documents"]
    listings = ["/memory/sessions", "/memory/export", route, f"{route}/recall?query=closes"]
    assert not [path for path in (*listings, "/documents") if "merger" in boss.api.get(path).text]
    assert boss.api.get(f"/documents/{document['filename']}").status_code == 404
    boss.api.delete(route)
    assert fact in ann.api.get(route).text


def test_history_and_the_log_show_only_ones_own(office, ann, boss, private):
    dropped = ann.drop(private)
    ann.call("_add", None, [dropped])
    ann.call("_identify", None)  # This one runs in the app, outside any job.
    ann.call("_compare", None, "")
    [job] = office.store.jobs.recent(ann.user.id)

    def log(who):
        return who.call("_refresh", None, "debug", "", "")

    assert SECRET_NAME in ann.call("_find", None, "")
    assert SECRET_NAME in log(ann)
    wait_for(lambda: "identifying files" in str(office.store.logs.latest(ann.user.id, False, 99)))
    assert "The desk is ready" not in str(office.store.logs.latest(ann.user.id, False, 99))
    boss_saw = log(boss)
    assert "The desk is ready" in boss_saw
    boss_saw += boss.call("_find", None, "") + boss.call("_find", None, "merger")
    for action in ("open", "cancel", "delete"):
        boss_saw += boss.call("_act_on_job", None, id=job.id, action=action)
    boss_saw += boss.call("open_job", None, None)
    assert SECRET_NAME not in boss_saw
    assert ann.api.job(job.id)["status"] == "completed"


def test_a_windows_session_is_its_users_alone_even_under_the_same_name(ann, boss, private):
    ann.join("_add", None, [ann.drop(private)]).raise_for_status()
    assert SECRET_NAME not in boss.call("_find", None, "")
    assert SECRET_NAME in ann.listen()
    assert "no files yet" in boss.call("_compare", None, "")
    assert SECRET_NAME not in boss.call("_identify", None)
    assert SECRET_NAME in ann.call("_identify", None)


def test_gradio_serves_and_takes_only_the_users_own_files(office, ann, boss, private):
    dropped = ann.drop(private)
    own = boss.drop(private)["path"]
    assert ann.page.get(f"/gradio_api/file={dropped['path']}").content == private.read_bytes()
    climbing = dropped["path"].replace(ann.user.id, f"{boss.user.id}/../{ann.user.id}")
    assert own != dropped["path"]
    for path in (
        dropped["path"],
        climbing,
        str(office.home / "specdesk.db"),
        f"{office.url}/health",
    ):
        assert boss.page.get(f"/gradio_api/file={quote(path, safe='')}").status_code == 403
        assert boss.join("_add", None, [dropped | {"path": path}]).status_code == 403


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/gradio_api/deep_link?session_hash=window"),
        ("GET", "/gradio_api/file/x"),
        ("GET", "/gradio_api/proxy=x"),
        ("GET", "/gradio_api/call/_add/window"),
        ("GET", "/gradio_api/stream/window/1/1/playlist-file"),
        ("POST", "/gradio_api/call/_add"),
        ("POST", "/gradio_api/api/_add"),
        ("POST", "/gradio_api/process_recording"),
        ("GET", "/monitoring/summary"),
    ],
)
def test_the_routes_of_gradio_that_the_page_does_not_need_are_closed(boss, method, path):
    assert boss.page.request(method, path).json() == {"detail": "Not Found"}


def test_only_an_administrator_changes_the_model_or_the_indexed_folders(
    office, ann, boss, tmp_path
):
    form = ("openai", f"{office.url}/v1", "a-model", "", "")
    saved = office.home / "settings" / "model.json"
    for handler in ("_save", "_test"):
        assert "Only an administrator" in ann.call(handler, *form)
    assert "Only an administrator" in ann.call("_add_folder", str(tmp_path))
    assert "Only an administrator" in ann.call("_change_folder", key="any", action="remove")
    assert not saved.exists()

    boss.call("_save", *form)
    try:
        assert ann.api.wait(ann.api.submit("probe"))["result"]["model"] == ["a-model", ""]
        assert str(office.home) not in ann.call("_current")
        assert "Only an administrator" in ann.call("_remove")
        assert saved.exists()
    finally:
        boss.call("_remove")
    assert not saved.exists()


def test_the_library_and_the_memory_are_ones_own(ann, boss):
    ann.api.wait(ann.api.submit("document", request="# Merger", from_markdown=True))
    ann.api.post("/memory/session/deal/remember", json={"content": "I prefer mergers."})
    assert ann.page.get("/documents/Merger.docx").status_code == 200
    assert boss.api.get("/documents").json()["documents"] == []
    assert boss.page.get("/documents/Merger.docx").status_code == 404
    assert boss.page.get("/memory/export").json()["sessions"] == []
    assert boss.api.get("/memory/session/deal/recall").json() == {"memories": []}
    assert boss.api.delete("/memory/session/deal").status_code == 404
    assert len(ann.api.get("/memory/session/deal").json()["memories"]) == 1
