"""Time limits, orderly stops, retention and what workers are told, without a server."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from app.jobs import registry, sharing, upkeep
from app.jobs.service import JobService
from services.store.jobs import NewJob
from services.store.tables import jobs
from tests.hosting import EXAMPLE, is_alive
from tests.servers import wait_for
from utils.database import utc_now
from utils.hosting import Hosting
from utils.processes import ROOT, module_environment
from utils.settings import Endpoint, Settings

ME = "local"


@pytest.fixture
def service(store, specdesk_home, monkeypatch):
    monkeypatch.setitem(registry.KINDS, "probe", "tests.jobs.probe:KIND")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(ROOT / "tests/jobs/site")]))
    return lambda **hosting: JobService(
        store, Hosting(workers=1, **hosting), lambda: Settings(specdesk_home)
    )


def test_a_job_past_its_time_is_killed_and_fails(service, gate):
    jobs = service(job_seconds=1)
    with jobs.running():
        job = jobs.submit(ME, "probe", options={"act": "deaf", "gate": str(gate)})
        *_, last = jobs.follow(ME, job.id)
    assert (last.status, "limit of 1 s" in last.error) == ("failed", True)


def test_an_orderly_stop_hands_the_job_back_and_leaves_no_process(service, gate, specdesk_home):
    jobs = service()
    with jobs.running():
        job = jobs.submit(ME, "probe", options={"gate": str(gate)})
        [pid] = gate.arrivals()
    assert jobs.get(ME, job.id).status == "queued"
    wait_for(lambda: not is_alive(pid))
    assert not list(specdesk_home.glob("work/*"))


def test_ended_jobs_are_deleted_by_age_only_when_that_is_set(store, specdesk_home):
    old, recent, waiting = (store.jobs.add(ME, NewJob("compare", "")).id for _ in range(3))
    for job_id in (old, recent):
        store.jobs.cancel(ME, job_id)
    long_ago = utc_now() - timedelta(days=31)
    with store.database.write() as connection:
        connection.execute(jobs.update().values(created_at=long_ago))
        connection.execute(jobs.update().where(jobs.c.id == old).values(finished_at=long_ago))
    upkeep.tidy(store, Hosting(), specdesk_home)
    assert len(store.jobs.recent(ME)) == 3
    upkeep.tidy(store, Hosting(keep=timedelta(days=30)), specdesk_home)
    assert {job.id for job in store.jobs.recent(ME)} == {recent, waiting}


def test_a_worker_uses_the_apps_model_and_a_key_only_where_it_belongs(store, tmp_path):
    saved = Endpoint("openai", "https://model.invalid/v1", "m", "the app's key")
    own = replace(saved, model="other", api_key="the worker's key")

    def adopted(apps, workers):
        sharing.Publisher(store).publish(Settings(tmp_path / "app", apps))
        endpoint = sharing.adopt(store, Settings(tmp_path / "worker", workers))
        return endpoint and (endpoint.model, endpoint.api_key)

    from_environment = replace(saved, source="environment")
    assert adopted(None, own) is None
    assert adopted(saved, own) == ("m", "the app's key")
    assert adopted(from_environment, own) == ("m", "the worker's key")
    assert adopted(from_environment, replace(own, url="https://other.invalid/v1")) == ("m", "")


def test_the_compare_command_loads_nothing_of_the_server():
    script = "import sys; from app.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "compare", *EXAMPLE, "--out", "review.xlsx"]
    output = subprocess.run(command, env=module_environment(), capture_output=True, check=True)
    loaded = set(output.stdout.decode().splitlines()[-1].split())
    assert "xlsxwriter" in loaded
    assert not loaded & {"sqlalchemy", "alembic", "celery", "fastapi", "langgraph", "gradio"}
