"""The one door to jobs, for the tabs and the routes."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from pydantic import ValidationError

from app.jobs.broker import Broker
from app.jobs.kind import Kind, Options, Submission
from app.jobs.registry import find_kind
from app.jobs.sharing import Publisher, withdraw
from app.jobs.upkeep import Routines, keep_house, pulse
from app.jobs.worker import Worker
from services.store import Store
from services.store.job import Job, JobFile, Place
from services.store.jobs import NewJob
from services.store.queue import Load
from utils.errors import SpecdeskError
from utils.hosting import Hosting
from utils.logs import Log, on_behalf_of
from utils.settings import Settings

MOST_FILES = 50
LONGEST_TEXT = 100_000
"""A request or an answer, in characters."""
LONGEST_TITLE = 200
POLL_SECONDS = 1
FOLLOW_SECONDS = 0.2

log = Log("Jobs")


class JobService:
    def __init__(self, store: Store, hosting: Hosting, settings: Callable[[], Settings]) -> None:
        self._store, self._hosting, self._settings = store, hosting, settings
        self._publisher = Publisher(store) if hosting.broker_url else None
        self._bells: list[threading.Event] = []
        self.load: Load | None = Load(0, 0, {})
        """As of a second ago. None while the database does not answer."""
        self.broker_answers = True

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Have the queue served, by this process or by the workers."""
        with contextlib.ExitStack() as stack:
            start = self._start_waking if self._hosting.broker_url else self._start_working
            routines = start(stack)
            keep_house(routines, self._store, self._hosting, self._settings().home)
            yield

    def submit(
        self,
        owner_id: str,
        kind: str,
        *,
        request: str = "",
        files: Sequence[tuple[str, str | None]] = (),
        options: Mapping[str, Any] | None = None,
        follows: str | None = None,
        idempotency_key: str | None = None,
    ) -> Job:
        """Queue a job on stored files, each an id and a role. `follows` names a job to re-run."""
        chosen = find_kind(kind)
        _check_length(request, "request")
        _check_files(chosen, files)
        parsed, settings = _parse(chosen, options or {}), self._settings()
        stored = ((self._store.files.get(owner_id, file_id), role) for file_id, role in files)
        found = [JobFile(**asdict(file), role=role) for file, role in stored]
        title = chosen.accept(Submission(owner_id, request, found, parsed, settings, self._store))
        if self._publisher:
            self._publisher.publish(settings)
        new = NewJob(
            kind,
            " ".join(title.split())[:LONGEST_TITLE],
            request,
            # Only what was given: a worker of the release before need not know the rest.
            parsed.model_dump(mode="json", exclude_unset=True),
            files,
            chosen.plan,
            follows,
            idempotency_key,
            _place(chosen, parsed, settings),
        )
        limits = self._hosting.queue_limit, self._hosting.user_queue_limit
        job = self._store.jobs.add(owner_id, new, *limits)
        self._ring()
        return job

    def get(self, owner_id: str, job_id: str) -> Job:
        return self._store.jobs.get(owner_id, job_id)

    def follow(self, owner_id: str, job_id: str) -> Iterator[Job]:
        """The job at each change, and each second, until it ends or waits for an answer."""
        seen, told = -1, 0.0
        while (job := self.get(owner_id, job_id)).status in ("queued", "running"):
            if job.last_event != seen or time.monotonic() - told > POLL_SECONDS:
                seen, told = job.last_event, time.monotonic()
                yield job
            time.sleep(FOLLOW_SECONDS)
        yield job

    def cancel(self, owner_id: str, job_id: str) -> Job:
        job = self._store.jobs.cancel(owner_id, job_id)
        with on_behalf_of(owner_id, job_id):
            log.info("Cancelled by its owner")
        return job

    def answer(self, owner_id: str, job_id: str, text: str) -> Job:
        _check_length(text, "answer")
        job = self._store.jobs.answer(owner_id, job_id, text)
        self._ring()
        return job

    def delete(self, owner_id: str, job_id: str) -> None:
        self._store.jobs.delete(owner_id, job_id)

    def settings_changed(self) -> None:
        """Jobs that are still waiting must not go to a model that has been removed."""
        if self._publisher:
            self._publisher.publish(self._settings())

    def _ring(self) -> None:
        for bell in self._bells:
            bell.set()

    def _measure(self) -> Load:
        try:
            self.load = self._store.queue.load()
        except SpecdeskError:
            self.load = None
            raise
        return self.load

    def _employ(self, stack: contextlib.ExitStack, place: Place | None) -> tuple[Worker, Routines]:
        """A Worker inside the app, and the routines that end with it."""
        hosting, settings = self._hosting, self._settings
        worker = Worker(self._store, settings(), hosting, lambda: settings().endpoint, place)
        stack.callback(worker.close)
        routines = stack.enter_context(Routines())
        stack.callback(worker.stop)
        if place is None:
            worker.warm()
            worker.announce()
        for _ in range(hosting.workers):
            self._bells.append(routines.repeat("run jobs", POLL_SECONDS, worker.drain))
        routines.repeat("watch the queue", POLL_SECONDS, self._measure)
        return worker, routines

    def _start_working(self, stack: contextlib.ExitStack) -> Routines:
        withdraw(self._store)
        worker, routines = self._employ(stack, None)
        routines.repeat("announce the worker", pulse(self._hosting), worker.announce)
        return routines

    def _start_waking(self, stack: contextlib.ExitStack) -> Routines:
        broker = stack.enter_context(contextlib.closing(Broker(self._hosting.broker_url)))
        self.settings_changed()

        def wake() -> None:
            """Going by the queue, not by submissions, makes up for every lost message."""
            load = self.load and self._measure()
            try:
                broker.wake(min(load.queued, max(1, sum(load.workers.values()))) if load else 0)
            except SpecdeskError:
                self.broker_answers = False
                raise
            self.broker_answers = True

        _, routines = self._employ(stack, "app")
        self._bells.append(routines.repeat("wake the workers", POLL_SECONDS, wake))
        return routines


def _place(kind: Kind, options: Options, settings: Settings) -> Place:
    if not (kind.uses_index and kind.uses_index(options)):
        return "any"
    from core.index.index import FileIndex

    return "app" if FileIndex(settings.home).folders.read() else "any"


def _check_length(text: str, what: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise SpecdeskError(
            f"The {what} is longer than {LONGEST_TEXT:,} characters.", "Attach long text as a file."
        )


def _check_files(kind: Kind, files: Sequence[tuple[str, str | None]]) -> None:
    if len(files) > MOST_FILES:
        raise SpecdeskError(f"A job takes {MOST_FILES} files, and {len(files)} were given.")
    for _, role in files:
        if role is not None and role not in kind.roles:
            roles = f"Use {', '.join(kind.roles)}, or leave" if kind.roles else "Leave"
            raise SpecdeskError(
                f"{role[:40]!r} is not a role in a {kind.name} job.", f"{roles} it out."
            )


def _parse(kind: Kind, options: Mapping[str, Any]) -> Options:
    try:
        return kind.options.model_validate(options)
    except ValidationError as error:
        known = ", ".join(kind.options.model_fields) or "none"
        raise SpecdeskError(
            describe_faults(error.errors(), "options"), f"The options of {kind.name}: {known}."
        ) from error


def describe_faults(faults: Sequence[Any], *within: str) -> str:
    """Pydantic's first few complaints as sentences, without the input that it would repeat."""
    places = (".".join(map(str, [*within, *fault["loc"]]))[:80] for fault in faults)
    return " ".join(f"{at}: {fault['msg']}." for at, fault in zip(places, faults[:3], strict=False))
