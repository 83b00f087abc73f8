"""Real desks and workers in processes of their own, and a client for their API."""

import contextlib
import json
import os
import re
import subprocess
import time
from pathlib import Path

import httpx
import psutil

from tests.servers import PATIENCE_SECONDS, wait_for
from utils.processes import ROOT, module_command, module_environment

EXAMPLE = [
    ROOT / "examples" / "boiler" / name
    for name in ("schedule.pdf", "submittal.pdf", "specification.docx")
]
ENDED = ("completed", "failed", "cancelled")


class Process:
    """A `specdesk` command. Keywords are its SPECDESK_ variables; `probe` adds that job kind."""

    arguments = ()
    ready = ""

    def __init__(self, home, probe=False, environment=None, **variables):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        variables = {f"SPECDESK_{name.upper()}": str(value) for name, value in variables.items()}
        self.environment = module_environment(
            {"SPECDESK_HOME": str(home), **variables, **(environment or {})}
        )
        if probe:
            self.environment["PYTHONPATH"] += os.pathsep + str(ROOT / "tests" / "jobs" / "site")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(
            module_command("app.cli", *self.arguments),
            cwd=self.home,
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.greeting = re.search(self.ready, self.process.stdout.readline())
        assert self.greeting, f"specdesk {self.arguments[0]} did not start"
        return self

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        """`kill -9` of this process alone. Its children must follow by themselves."""
        children = []
        with contextlib.suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        wait_for(lambda: not any(map(is_alive, (child.pid for child in children))), "its children")


class Worker(Process):
    arguments = ("worker",)
    ready = r"Worker (\S+) is ready"


class Server(Process):
    ready = r"https?://\S+"

    def __init__(self, home, port=0, **options):
        super().__init__(home, **options)
        self.port = port

    @property
    def arguments(self):
        return ("serve", "--port", str(self.port))

    def start(self):
        """A restart takes the same port."""
        super().start()
        self.port = self.port or int(self.greeting[0].rpartition(":")[2])
        self.url = f"http://127.0.0.1:{self.port}"
        # It greets just before it accepts, and its port is open by then.
        return self

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return Client(base_url=self.url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)


class Client(httpx.Client):
    def upload(self, path, name=None):
        sent = {"file": (name or path.name, path.read_bytes())}
        return self.post("/uploads", files=sent).raise_for_status().json()["file_id"]

    def submit(self, kind, files=(), request="", **options):
        body = {"kind": kind, "files": list(files), "request": request, "options": options}
        response = self.post("/agent", json=body)
        assert response.status_code == 202, response.text
        return response.json()["job_id"]

    def compare_example(self):
        return self.submit("compare", map(self.upload, EXAMPLE))

    def job(self, job_id):
        return self.get(f"/agent/job/{job_id}").raise_for_status().json()

    def wait(self, job_id, *statuses):
        """The job, once it has one of these statuses or has ended."""

        def reached():
            job = self.job(job_id)
            return job["status"] in (*statuses, *ENDED) and job

        return wait_for(reached, f"job {job_id}")

    def events(self, job_id, after=None, seconds=PATIENCE_SECONDS):
        """Yields each event's data, with its `id` and `event`, as it arrives."""
        headers = {} if after is None else {"Last-Event-ID": str(after)}
        with self.stream("GET", f"/agent/job/{job_id}/events", headers=headers) as response:
            event, deadline = {}, time.monotonic() + seconds
            for line in response.raise_for_status().iter_lines():
                assert time.monotonic() < deadline, f"gave up waiting for job {job_id}"
                name, _, value = line.partition(": ")
                if name == "data":
                    yield {"id": int(event["id"]), "event": event["event"], **json.loads(value)}
                event[name] = value

    def statuses(self, job_id, seconds=PATIENCE_SECONDS):
        """Every status that the job has had. Waits for its end."""
        events = self.events(job_id, seconds=seconds)
        return [event["status"] for event in events if event["event"] == "status"]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
