"""Many different comparisons from many clients, for the load test and the benchmark."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pymupdf

from tests.hosting import EXAMPLE

SCHEDULE, SUBMITTAL, SPECIFICATION = EXAMPLE
EXAMPLE_KILOWATTS = 410


def submittal_rated(kilowatts):
    """The example's shop drawing with another output, so that its review is like no other."""
    old, new = (f"({n})".encode() for n in (EXAMPLE_KILOWATTS, kilowatts))
    with pymupdf.open(SUBMITTAL) as document:
        streams = [xref for page in document for xref in page.get_contents()]
        [xref] = [xref for xref in streams if old in document.xref_stream(xref)]
        document.update_stream(xref, document.xref_stream(xref).replace(old, new))
        return document.tobytes()


@dataclass
class Trial:
    jobs: dict
    """By the key of the submittal: the ended job, with every status that it had as `statuses`."""
    seconds: float
    health_seconds: list


def run_clients(server, submittals, tokens):
    """A client for each token submits its whole share at once, then follows each job to its end."""
    keys, jobs, health, over = list(submittals), {}, [], threading.Event()

    def client(place):
        with server.client(tokens[place]) as api:
            common = [api.upload(SCHEDULE), api.upload(SPECIFICATION)]
            started = {}
            for key in keys[place :: len(tokens)]:
                sent = api.post("/uploads", files={"file": (SUBMITTAL.name, submittals[key])})
                started[key] = api.submit("compare", [*common, sent.json()["file_id"]])
            for key, job_id in started.items():
                statuses = api.statuses(job_id, seconds=3600)
                jobs[key] = api.job(job_id) | {"statuses": statuses}

    def watch():
        with server.client() as api:
            while not over.wait(0.2):
                answer = api.get("/health")
                assert answer.json()["status"] == "ok", answer.text
                health.append(answer.elapsed.total_seconds())

    with ThreadPoolExecutor(len(tokens) + 1) as threads:
        watcher, start = threads.submit(watch), time.perf_counter()
        try:
            list(threads.map(client, range(len(tokens))))
            seconds = time.perf_counter() - start
        finally:
            over.set()
        watcher.result()
    return Trial(jobs, seconds, health)
