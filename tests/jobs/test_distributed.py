"""A desk and Celery workers on real Redis and PostgreSQL. No two share a folder."""

import contextlib

import psutil
import pytest
import sqlalchemy as sa

from core.index.index import FileIndex
from services.store import LOCAL_USER, open_store
from tests.hosting import EXAMPLE, Server, Worker
from tests.servers import Redis, wait_for
from utils.settings import Settings

TWICE = ["queued", "running", "queued", "running", "completed"]


class Office:
    def __init__(self, stack, folders, postgres):
        self.folders, self.postgres = folders, postgres
        self.redis = stack.enter_context(Redis())
        url = postgres.new_database()
        self.variables = {"database_url": url, "broker_url": self.redis.url, "lease_seconds": 3}
        self.desk = stack.enter_context(Server(folders.mktemp("app"), probe=True, **self.variables))
        self.api = stack.enter_context(self.desk.client())
        self.store = stack.enter_context(open_store(Settings(self.desk.home, database_url=url)))
        self._workers = []
        stack.callback(self.staff, 0)

    def staff(self, count):
        """Exactly so many living workers, of one job at a time each."""
        for dead in [one for one in self._workers if one.process.poll() is not None]:
            dead.kill()
            self._workers.remove(dead)
        while len(self._workers) > count:
            self._workers.pop().stop()
        while len(self._workers) < count:
            home = self.folders.mktemp("worker")
            self._workers.append(Worker(home, probe=True, workers=1, **self.variables).start())
        return self._workers

    def worker_of(self, pid):
        parent = psutil.Process(pid).ppid()
        return next(one for one in self._workers if one.process.pid == parent)

    def health(self):
        return self.api.get("/health").json()

    def await_problems(self, *problems):
        wait_for(lambda: self.health()["problems"] == list(problems), f"the problems {problems}")


@pytest.fixture(scope="module")
def office(tmp_path_factory, postgres):
    with contextlib.ExitStack() as stack:
        yield Office(stack, tmp_path_factory, postgres)


def test_a_job_waits_for_a_worker_which_needs_no_path_of_the_apps(office):
    api = office.api
    office.staff(0)
    office.await_problems("No worker is running.")
    job_id = api.compare_example()
    assert api.job(job_id)["status"] == "queued"
    [worker] = office.staff(1)
    job = api.wait(job_id)
    assert job["result"]["action"] == "revise_and_resubmit"
    assert api.get(job["document_path"]).content.startswith(b"PK")
    assert job["agent_logs"][0]["fields"]["worker"] == worker.greeting[1]
    live = [record.message for record in office.store.logs.latest(LOCAL_USER.id, True, 100)]
    assert {"The desk is ready", "The worker is ready", "Finished the comparison"} <= set(live)
    assert not list(office.desk.home.glob("cache/*")) + list(office.desk.home.glob("*.db"))
    office.await_problems()
    assert (office.health()["status"], office.health()["mode"]) == ("ok", "distributed")


def test_workers_judge_by_the_apps_families(office):
    office.staff(1)
    own = office.desk.home / "families" / "ours.toml"
    own.parent.mkdir()
    own.write_text("")
    assert office.api.wait(office.api.submit("probe"))["result"]["families"] == ["ours.toml"]
    own.unlink()
    assert office.api.wait(office.api.submit("probe"))["result"]["families"] == []


def test_a_job_that_reads_the_index_runs_where_the_index_is(office, tmp_path):
    [worker] = office.staff(1)

    def host(**options):
        job = office.api.wait(office.api.submit("probe", **options))
        return psutil.Process(job["result"]["pid"]).ppid()

    assert host(index=True) == worker.process.pid
    folders = FileIndex(office.desk.home).folders
    folders.add(tmp_path)
    assert (host(index=True), host()) == (office.desk.process.pid, worker.process.pid)
    folders.remove(*folders.read())


def test_a_worker_that_freezes_and_wakes_does_not_complete_its_job_a_second_time(office, gate):
    office.staff(2)
    job_id = office.api.submit("probe", act="deaf", gate=str(gate))
    [sleeper] = gate.arrivals()
    frozen = [psutil.Process(sleeper), psutil.Process(sleeper).parent()]
    try:
        for process in frozen:
            process.suspend()
        _, heir = gate.arrivals(2)
        gate.open()
        office.api.wait(job_id)
        frozen[0].resume()
        wait_for(lambda: "Stopped" in str(office.api.job(job_id)["agent_logs"]), "its refusal")
    finally:
        for process in frozen:
            process.resume()
    assert office.api.statuses(job_id) == TWICE
    assert office.api.job(job_id)["result"]["pid"] == heir


def test_kill_9_of_a_worker_hands_its_graph_to_another_at_the_last_checkpoint(office, gate):
    api = office.api
    office.staff(2)
    job_id = api.submit("probe", [api.upload(EXAMPLE[0])], act="graph", gate=str(gate))
    for answer in ("Ann", "dry"):
        api.wait(job_id, "needs_input")
        api.post(f"/agent/job/{job_id}/answer", json={"answer": answer}).raise_for_status()
    [doomed] = gate.arrivals()
    office.worker_of(doomed).kill()
    _, heir = gate.arrivals(2)
    gate.open()
    assert api.statuses(job_id) == ["queued", "running", "needs_input"] * 2 + TWICE
    assert api.job(job_id)["result"]["trail"][1:] == ["Ann", "dry", heir]
    assert api.get(f"/agent/job/{job_id}/download").content == EXAMPLE[0].read_bytes()

    def checkpoints():
        with office.store.database.read() as connection:
            return connection.scalar(sa.text("SELECT count(*) FROM checkpoints"))

    assert checkpoints() > 0
    office.store.jobs.delete(LOCAL_USER.id, job_id)
    assert checkpoints() == 0


def test_a_restart_of_redis_that_loses_every_message_loses_no_job(office, gate):
    api = office.api
    office.staff(1)
    jobs = [api.submit("probe", gate=str(gate))]
    gate.arrivals()
    jobs.append(api.submit("probe"))
    office.redis.kill()
    office.await_problems("Redis does not answer.")
    jobs.append(api.submit("probe"))
    gate.open()  # The worker's task ends, and cannot be acknowledged.
    once = ["queued", "running", "completed"]
    assert [api.statuses(job_id) for job_id in jobs] == [once] * 3

    # An idle worker hears of work only through Redis, so it must have found its way back.
    wait_for(lambda: office.health()["running"] == 0)
    late = api.submit("probe")
    office.redis.start()
    assert api.statuses(late) == once
    office.await_problems()


@pytest.mark.slow
def test_a_job_outlasts_kill_9_of_the_app_and_a_restart_of_postgresql(office, gate):
    api = office.api
    office.staff(1)
    running = api.submit("probe", gate=str(gate))
    gate.arrivals()
    office.postgres.stop()
    try:
        office.await_problems("The database does not answer.")
        assert api.get("/health").status_code == 503
        refused = api.post("/agent", json={"kind": "probe"})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
    finally:
        office.postgres.start()
    waiting = api.submit("probe")
    office.desk.kill()
    gate.open()
    office.desk.start()
    for job_id in (running, waiting):
        statuses = api.statuses(job_id)
        assert (statuses[-1], statuses.count("completed")) == ("completed", 1)


def test_a_worker_that_is_asked_to_stop_finishes_its_job_and_takes_no_other(office, gate):
    api = office.api
    [worker] = office.staff(1)
    running = api.submit("probe", gate=str(gate))
    gate.arrivals()
    waiting = api.submit("probe")
    worker.process.terminate()
    office.await_problems("No worker is running.")
    gate.open()
    assert worker.process.wait(60) == 0
    assert api.statuses(running) == ["queued", "running", "completed"]
    assert api.post(f"/agent/job/{waiting}/cancel").json()["status"] == "cancelled"


def test_a_job_that_kills_its_worker_every_time_ends_as_failed(office):
    poison = office.api.submit("probe", act="kill worker")
    for _ in range(3):
        office.staff(1)[0].process.wait(120)
    assert office.api.statuses(poison) == ["queued", "running"] * 3 + ["failed"]
