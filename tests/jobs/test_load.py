"""200 comparisons from 20 users at once. Run with `pytest -m load -s`."""

import contextlib
import io

import openpyxl
import pytest

from services.store import open_store
from tests.hosting import Server, Worker
from tests.load import run_clients, submittal_rated
from tests.servers import Redis, free_port, wait_for
from utils.settings import Settings

CLIENTS = 20
# The schedule asks for 1,440 MBH, which is 422 kW. Far above that, the rules ask for a look.
RATINGS = [*range(240, 410), *range(430, 460)]


@pytest.mark.load
@pytest.mark.parametrize("mode", ["embedded", "distributed"])
def test_every_job_ends_once_with_its_own_result_while_health_answers(mode, request, tmp_path):
    with contextlib.ExitStack() as stack:
        shared = {}
        if mode == "distributed":
            shared["database_url"] = request.getfixturevalue("postgres").new_database()
            shared["broker_url"] = stack.enter_context(Redis()).url
            for name in ("one", "two"):
                stack.enter_context(Worker(tmp_path / name, workers=1, **shared))
        home, port = tmp_path / "app", free_port()
        settings = Settings(home, database_url=shared.get("database_url", ""))
        store = stack.enter_context(open_store(settings))
        users = [store.accounts.add(f"user{number}", None).id for number in range(CLIENTS)]
        tokens = [store.accounts.issue(user, "token", "load") for user in users]
        address = {"port": port, "public_url": f"http://127.0.0.1:{port}"}
        server = stack.enter_context(Server(home, workers=2, **address, **shared))
        anyone = stack.enter_context(server.client())
        wait_for(lambda: anyone.get("/health").json()["workers"] == 2, "the workers")

        trial = run_clients(server, {rating: submittal_rated(rating) for rating in RATINGS}, tokens)

        for place, rating in enumerate(RATINGS):
            job = trial.jobs[rating]
            assert job["statuses"] == ["queued", "running", "completed"]
            findings = job["result"]["findings"]
            outputs = [f for f in findings if "1,440" in (f["schedule"] or {}).get("value", "")]
            found = {(f["submitted"]["value"].split()[0], f["status"]) for f in outputs}
            assert found == {(str(rating), "complies" if rating > 422 else "deviates")}
            workbook = store.files.read(users[place % CLIENTS], job["artifacts"][0]["file_id"])
            rows = openpyxl.load_workbook(io.BytesIO(workbook), read_only=True)["Comparison"].values
            assert any(str(cell).startswith(f"{rating} kW") for row in rows for cell in row)
    asked, slowest = len(trial.health_seconds), max(trial.health_seconds)
    print(f"\n{mode}: {trial.seconds:.0f} s; /health {asked} times, slowest {slowest:.2f} s")
