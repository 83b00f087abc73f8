"""The assistant and research on Celery, Redis and PostgreSQL, with no folder in common."""

import contextlib
import threading

import pytest

from services.store import open_store
from services.store.chats import Chats
from tests.assistant.conftest import Model
from tests.assistant.scripts import answers, call, results, writes
from tests.hosting import Server, Worker
from tests.model_server import ModelServer, says
from tests.research.outside import ARXIV, entry, feed
from tests.research.team import QUESTION, USUAL, Team, index_office
from tests.servers import Redis, wait_for
from utils.settings import Settings

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(postgres, site, tmp_path):
    """Yields the desk, a client of it, the model and a function that starts a worker."""
    with contextlib.ExitStack() as stack:
        stack.callback((model := Model(tmp_path)).stop)
        url, redis = postgres.new_database(), stack.enter_context(Redis())
        shared = {"database_url": url, "broker_url": redis.url, "lease_seconds": 3}
        shared |= {"environment": model.variables() | site.variables(), "summary_tokens": 1000}
        desk = stack.enter_context(Server(tmp_path / "app", **shared))
        desk.store = stack.enter_context(open_store(Settings(desk.home, database_url=url)))

        def hire(name):
            return stack.enter_context(Worker(tmp_path / name, workers=1, **shared))

        yield desk, stack.enter_context(desk.client()), model, hire


def test_a_conversation_outlasts_kill_9_and_a_worker_summarises_it(cluster):
    desk, api, model, hire = cluster
    chats, reached = Chats(desk.store.database, "local"), threading.Event()

    def chat(query):
        return api.post("/chat", json={"query": query}).raise_for_status().json()

    code = "print('\\0')\nopen('a.txt', 'w').write('kept')"
    model.script(call("run_python", code=code), lambda _: reached.set() or model.stopping.wait())
    with api.stream("POST", "/sse/agent", json={"query": "Make\0 a file"}):
        assert reached.wait(120)
    desk.kill()
    desk.start()
    cut = chats.read("default").entries[-1].details
    assert "Specdesk stopped" in cut["error"] and cut["steps"][0]["status"] == "completed"
    assert api.get(cut["artifacts"][0]["url"]).text == "kept"

    model.script(call("delete_file", name="a.txt"), *answers("It is\0 gone."))
    assert chat("Go on")["status"] == "needs_input"
    assert results(model.requests[-1])[0]["files"][0]["name"] == "a.txt"
    assert chat("yes")["steps"][0]["status"] == "completed"

    model.otherwise = says("They spoke\0 of a file.")
    model.script(writes("Yes."))
    chat("duct " * 1500)
    hire("worker")
    assert "of a file" in wait_for(lambda: chats.read("default").summary, "a summary")
    api.delete("/memory/session/default").raise_for_status()
    assert not chats.titles()


def test_a_research_passes_from_a_killed_worker_to_another(cluster, site, tmp_path):
    desk, api, model, hire = cluster
    reached, writers = threading.Event(), ModelServer(tmp_path)

    def linger(_):
        reached.set()
        model.stopping.wait()

    team = Team(writers, critique=[linger, USUAL["critique"]])
    model.otherwise = writers.respond
    site.on(ARXIV, feed(entry(1, "Boiler turndown of 5:1 cut cycling by 40%.")))
    first = hire("first")
    job_id = api.submit("research", request=QUESTION, sources=["arxiv"])
    assert reached.wait(120)
    first.kill()
    hire("second")
    job = api.wait(job_id)
    assert (job["error"], job["result"]["outcome"], len(team.told("plan"))) == (None, "report", 1)
    assert api.get(f"/agent/job/{job_id}/download?artifact=docx").content.startswith(b"PK")

    (tmp_path / "office").mkdir()
    index_office(desk.home, (tmp_path / "office").resolve())
    further = api.wait(api.submit("research", request="And ours?", previous=job_id))["result"]
    assert {one["origin"] for one in further["evidence"]} == {"arxiv", "local"}
    writers.stop()
