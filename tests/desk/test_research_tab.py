"""The Research tab in Chromium and its job through the API, on a desk whose model is scripted."""

import sqlite3
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.hosting import Server
from tests.model_server import ModelServer
from tests.research.team import QUESTION, TURNDOWN, USUAL, Team, index_office, plan
from tests.servers import PATIENCE_SECONDS, wait_for
from tests.word.papers import lines


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    server = ModelServer(tmp_path_factory.mktemp("research"))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    index_office(model.home, tmp_path_factory.mktemp("office").resolve())
    variables = model.variables() | {"SPECDESK_WEB": "off"}
    with Server(model.home, environment=variables, lease_seconds=4, workers=1) as server:
        yield server


@pytest.fixture(scope="module")
def desk_url(server):
    return server.url


@pytest.mark.slow
def test_a_killed_job_repeats_only_the_researcher_that_had_not_finished(server, model):
    killed = threading.Event()

    def sift(request):
        if "Topic: Venting" in request.material:
            killed.wait(PATIENCE_SECONDS)
        return USUAL["sift"](request)

    def saved():
        with sqlite3.connect(model.home / "specdesk.db") as file:
            return file.execute("SELECT count(*) FROM writes WHERE channel = 'hauls'").fetchone()

    team, client = Team(model, sift=sift), server.client()
    job_id = client.submit("research", request=QUESTION)
    wait_for(lambda: len(team.told("sift")) == 3 and saved() == (2,), "two researchers")
    server.kill()
    killed.set()
    server.start()
    job = client.wait(job_id)

    assert (job["status"], job["result"]["score"]) == ("completed", 4)
    assert (len(team.told("plan")), len(team.told("sift"))) == (1, 4)
    assert "Topic: Venting" in team.told("sift")[-1]
    steps = [step["step"] for step in job["execution_plan"]]
    assert steps == ["Plan", "Gather evidence", "Critique", "Write and check"]
    assert TURNDOWN in client.get(job["document_path"]).text

    for options, code in (({"previous": "nobodys"}, 404), ({"sources": ["bing"]}, 422)):
        body = {"kind": "research", "request": "Why?", "options": options}
        assert client.post("/agent", json=body).status_code == code


@pytest.mark.slow
def test_a_report_is_read_downloaded_and_followed_up(page, model):
    def planner(request):
        return plan({"Pumps": "pump warranty"}) if "Earlier" in request.material else USUAL["plan"]

    Team(model, plan=planner)
    page.get_by_role("tab", name="Research").click()
    page.locator("#research-start").click()
    expect(page.locator("#research-thread .alert")).to_contain_text("The question is empty.")
    page.get_by_label("What do you want to know?").fill(QUESTION)
    page.get_by_label("arXiv").check()
    page.locator("#research-start").click()

    report = page.locator("#research-report")
    expect(report.locator("dd")).to_contain_text(["2", "1", "4 of 5", "1,080", " s"])
    expect(report.locator(".verdict li")).to_contain_text("A source failed. arXiv")
    expect(report.locator("article")).to_contain_text("<img src=x onerror=alert(1)>")
    report.get_by_role("button", name="E1").first.click()
    expect(report.locator("li:focus")).to_contain_text(TURNDOWN)
    files = {}
    for suffix in (".md", ".docx"):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download {suffix}").click()
        assert download.value.suggested_filename.endswith(suffix)
        files[suffix] = Path(download.value.path()).read_bytes()
    assert b"## Executive summary" in files[".md"]
    assert lines(files[".docx"])[0] == ("Title", "Research report")

    page.get_by_label("What do you want to know?").fill("And for pumps?")
    page.get_by_role("button", name="Ask as a follow-up").click()
    expect(report.locator("article")).to_contain_text("each pump shall run for two years.E4")
    page.reload()
    expect(report.locator("h2")).to_have_text("And for pumps?")
    page.locator("#research-thread").get_by_role("button", name=QUESTION).click()
    expect(report.locator("h2")).to_have_text(QUESTION)


@pytest.mark.slow
def test_a_research_can_be_cancelled(page, model):
    released = threading.Event()
    Team(model, plan=lambda _: released.wait(PATIENCE_SECONDS) and USUAL["plan"])
    page.get_by_role("tab", name="Research").click()
    page.get_by_label("What do you want to know?").fill(QUESTION)
    page.locator("#research-start").click()
    page.locator("#research-cancel").wait_for()
    assert page.get_by_label("What do you want to know?").is_disabled()
    page.locator("#research-cancel").click()
    expect(page.locator("#research-report")).to_have_text("Cancelled.")
    expect(page.get_by_label("What do you want to know?")).to_have_value(QUESTION)
    expect(page.get_by_label("What do you want to know?")).to_be_editable()
    released.set()
