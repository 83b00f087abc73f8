"""Comparisons a minute through the API, with one and two workers, beside a bare loop.

    PYTHONPATH=. python benchmarks/throughput.py [--jobs 60] [--rounds 3]

The bare loop does the same work in one process, with no server, queue or database. Each job is the
boiler example with a shop drawing that no cache has seen. The distributed rows need redis-server,
PostgreSQL's programs and the extra `distributed`. Clients and servers share this machine's cores.
"""

import argparse
import contextlib
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from agents.executor import AgentExecutor
from app.jobs.compare import outcome_of
from tests.conftest import MODEL_VARIABLES
from tests.hosting import Server, Worker
from tests.load import SCHEDULE, SPECIFICATION, run_clients, submittal_rated
from tests.servers import Postgres, Redis, wait_for
from utils.settings import Settings

CLIENTS = 4
WARM_UP = 4

Submittals = dict[int, bytes]


def bare_loop(folder: Path, warm_up: Submittals, timed: Submittals) -> float:
    with AgentExecutor(Settings(folder)) as executor:
        for batch in (warm_up, timed):
            start = time.perf_counter()
            for rating, content in batch.items():
                (path := folder / f"{rating}.pdf").write_bytes(content)
                outcome_of(executor, executor.compare([SCHEDULE, SPECIFICATION, path]))
        return time.perf_counter() - start


def served(
    workers: int, distributed: bool, folder: Path, warm_up: Submittals, timed: Submittals
) -> float:
    with contextlib.ExitStack() as stack:
        shared = {"database_url": "", "broker_url": ""}
        if distributed:
            shared["database_url"] = stack.enter_context(Postgres()).new_database()
            shared["broker_url"] = stack.enter_context(Redis()).url
            for number in range(workers):
                stack.enter_context(Worker(folder / str(number), workers=1, **shared))
        server = stack.enter_context(Server(folder / "app", workers=workers, **shared))
        api = stack.enter_context(server.client())
        wait_for(lambda: api.get("/health").json()["workers"] == workers)
        run_clients(server, warm_up, [None] * CLIENTS)
        trial = run_clients(server, timed, [None] * CLIENTS)
    assert {job["result"]["outcome"] for job in trial.jobs.values()} == {"compared"}
    return trial.seconds


SET_UPS: dict[str, Callable[[Path, Submittals, Submittals], float]] = {
    "Bare loop": bare_loop,
    "Embedded, 1 worker": partial(served, 1, False),
    "Embedded, 2 workers": partial(served, 2, False),
    "Distributed, 1 worker": partial(served, 1, True),
    "Distributed, 2 workers": partial(served, 2, True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=60)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    os.environ.update(dict.fromkeys(MODEL_VARIABLES, ""))
    warm_up = {rating: submittal_rated(rating) for rating in range(300, 300 + WARM_UP)}
    timed = {rating: submittal_rated(rating) for rating in range(430, 430 + args.jobs)}
    rates: dict[str, list[float]] = {name: [] for name in SET_UPS}
    for _ in range(args.rounds):  # In turn, so that a busy spell does not fall on one alone.
        for name, run in SET_UPS.items():
            with tempfile.TemporaryDirectory() as folder:
                rates[name].append(60 * args.jobs / run(Path(folder), warm_up, timed))
    print(f"{args.jobs} jobs, the median of {args.rounds} rounds, {os.cpu_count()} cores\n")
    print("| | Comparisons a minute | Range | To the bare loop |\n|---|---|---|---|")
    for name, found in rates.items():
        rate, bare = statistics.median(found), statistics.median(rates["Bare loop"])
        print(f"| {name} | {rate:.0f} | {min(found):.0f} to {max(found):.0f} | {rate / bare:.2f} |")


if __name__ == "__main__":
    main()
