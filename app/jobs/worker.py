"""Takes jobs from the queue and watches over the processes that run them.

The app has one Worker inside it, or each `specdesk worker` has one: both modes share all of this.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from app.jobs.registry import KINDS
from core.documents.codec import receive, send
from services.store import Store
from services.store.job import Place
from services.store.queue import Claim
from utils.errors import Unavailable
from utils.hosting import Hosting
from utils.logs import Log, on_behalf_of
from utils.processes import start_module
from utils.settings import Endpoint, Settings

WATCH_SECONDS = 0.5
GRACE_SECONDS = 2
"""For a cancelled job to stop by itself, which keeps its process and that one's caches."""

log = Log("Jobs")


class Runner:
    """A process of `app.jobs.runner`."""

    def __init__(self, settings: Settings) -> None:
        self._process = start_module(
            "app.jobs.runner",
            environment={
                "SPECDESK_HOME": str(settings.home),
                "SPECDESK_DATABASE_URL": settings.database_url,
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl+C is for its Worker, or it would look like a crash.
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def begin(self, seconds: float, *arguments: Any) -> Future[str]:
        """The future tells what went wrong, or is empty once the run has ended in order."""
        ended: Future[str] = Future()

        def call() -> None:
            assert self._process.stdin and self._process.stdout
            try:
                send(self._process.stdin, ("run", arguments, seconds))
                ended.set_result(str(receive(self._process.stdout)[1] or ""))
            except Exception:  # the pipe broke, or what came through it was no reply
                self._process.kill()
                ended.set_result(f"Its process ended with code {self._process.wait()}.")

        threading.Thread(target=call, daemon=True).start()
        return ended

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()


class Worker:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        hosting: Hosting,
        prepare: Callable[[], Endpoint | None],
        place: Place | None = None,
    ) -> None:
        """`prepare` is called before each job, and gives the model's endpoint for it.

        With a `place`, it takes only the jobs of that place.
        """
        self.name = f"{socket.gethostname()}-{os.getpid()}"
        self._store, self._settings, self._hosting = store, settings, hosting
        self._prepare, self._place = prepare, place
        self._idle: list[Runner] = []
        self._taking = True
        self._keeping = True

    def warm(self) -> None:
        """Start one process now, so that the first job does not wait for its imports."""
        self._idle.append(Runner(self._settings))

    def drain(self) -> None:
        """Run jobs until none is left. Each thread that calls this is one more job at a time."""
        queue, lease = self._store.queue, self._hosting.lease
        while self._taking and (claim := queue.claim(self.name, KINDS, lease, self._place)):
            folder = self._settings.home / "work" / f"{claim.job_id}-{claim.attempt}"
            try:
                with on_behalf_of(claim.owner_id, claim.job_id):
                    self._run(claim, folder)
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def announce(self) -> None:
        slots = self._hosting.workers if self._taking else 0
        self._store.queue.announce(self.name, slots, self._hosting.lease)

    def stop(self, finish: bool = False) -> None:
        """Take no more jobs. Unless they may `finish`, the running ones go back to the queue."""
        self._taking, self._keeping = False, finish

    def close(self) -> None:
        """After `stop`, once every `drain` has returned."""
        while self._idle:
            self._idle.pop().kill()
        with contextlib.suppress(Unavailable):
            self.announce()

    def _run(self, claim: Claim, folder: Path) -> None:
        endpoint = self._prepare()
        folder.mkdir(parents=True, exist_ok=True)
        runner = self._runner()
        # The runner's own timer is the later one: it is for when this process has died.
        seconds = self._hosting.job_seconds + GRACE_SECONDS
        ended = runner.begin(seconds, astuple(claim), endpoint and asdict(endpoint), str(folder))
        try:
            self._watch(claim, ended)
        finally:
            if ended.done() and runner.alive:
                self._idle.append(runner)
            else:
                runner.kill()

    def _runner(self) -> Runner:
        """The one that ran last, so that a quiet desk needs only one."""
        with contextlib.suppress(IndexError):
            while not (runner := self._idle.pop()).alive:
                runner.kill()
            return runner
        return Runner(self._settings)

    def _watch(self, claim: Claim, ended: Future[str]) -> None:
        """Keep the lease while the job runs. Returning before it has ended kills it."""
        queue, lease = self._store.queue, self._hosting.lease
        now = renewed = time.monotonic()
        spent = 0.0
        while not wait([ended], WATCH_SECONDS).done:
            before, now = now, time.monotonic()
            spent += min(now - before, lease.total_seconds())  # A laptop's sleep is not the job's.
            if not self._keeping:
                log.info("The worker is stopping, so the job goes back to the queue")
                queue.release(claim)
                return
            if spent > self._hosting.job_seconds:
                error = f"The job was stopped at the limit of {self._hosting.job_seconds:,.0f} s."
                log.error(error)
                queue.fail(claim, f"{error} Give it less, or have SPECDESK_JOB_SECONDS raised.")
                return
            with contextlib.suppress(Unavailable):
                due = now - renewed > lease.total_seconds() / 5
                if not (queue.renew(claim, lease) if due else queue.holds(claim)):
                    wait([ended], GRACE_SECONDS)
                    return
                renewed = now if due else renewed
        if cause := ended.result():
            log.warning("The job was cut short", cause=cause)
            self._store.logs.flush()
            queue.crashed(claim)
