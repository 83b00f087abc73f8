"""Runs jobs, one at a time, in a process of its own: a job can then crash, or be killed, alone."""

import contextlib
import gc
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from agents.executor import AgentExecutor
from app.jobs.context import JobContext, Question
from app.jobs.kind import Outcome
from app.jobs.registry import KINDS, find_kind
from core.documents.worker import serve
from services.store import Store, open_store
from services.store.queue import Claim
from utils.errors import Interruption, NotFound, SpecdeskError, Unavailable
from utils.logs import Log, describe_error, on_behalf_of, redact, seconds_since
from utils.settings import Endpoint, load_settings

FAULT = "Specdesk met a fault of its own. The job's log has the details to report."

log = Log("Jobs")


def run_claim(claim: Claim, store: Store, executor: AgentExecutor, folder: Path) -> None:
    """Run a job to its end or its next question. If the database is away, it stays claimed."""
    with on_behalf_of(claim.owner_id, claim.job_id):
        try:
            _run(claim, store, executor, folder)
        except Question as question:
            log.info("Waiting for an answer", question=question.questions[-1]["text"])
            store.logs.flush()
            store.queue.ask(claim, question.questions)
        except Interruption:
            log.info("Stopped: the job was cancelled, or given to another worker")
        except Unavailable:
            raise
        except Exception as error:
            log.error("The job failed", **describe_error(error))
            store.logs.flush()
            store.queue.fail(
                claim, redact(str(error)) if isinstance(error, SpecdeskError) else FAULT
            )


def run_next(store: Store, executor: AgentExecutor) -> bool:
    """Run one queued job in this thread, with no supervision. Returns whether there was one."""
    claim = store.queue.claim("this process", KINDS, timedelta(hours=1))
    if claim:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            run_claim(claim, store, executor, Path(folder))
    return claim is not None


def _run(claim: Claim, store: Store, executor: AgentExecutor, folder: Path) -> None:
    start = time.perf_counter()
    job = store.jobs.get(claim.owner_id, claim.job_id)
    if (job.status, job.attempt) != ("running", claim.attempt):
        raise Interruption
    log.info("Took up the job", kind=job.kind, worker=job.worker, attempt=job.attempt)
    kind = find_kind(job.kind)
    with contextlib.ExitStack() as closing:
        options = kind.options.model_validate(job.options)
        context = JobContext(job, options, store, executor, folder, closing)
        outcome = kind.run(context)
    log.info("Storing the result", files=len(outcome.artifacts), seconds=seconds_since(start))
    store.logs.flush()  # Whoever sees the job end must see its whole log.
    try:
        _complete(claim, store, context, outcome)
    except NotFound:  # An identical file was ours to share, but went with its job just now.
        _complete(claim, store, context, outcome)


def _complete(claim: Claim, store: Store, context: JobContext, outcome: Outcome) -> None:
    artifacts = [
        (artifact.key, store.files.put(claim.owner_id, artifact.name, artifact.content).id)
        for artifact in outcome.artifacts
    ]
    plan = [step | {"status": "completed"} for step in context.plan]
    if not store.queue.complete(claim, plan, outcome.summary, outcome.result, artifacts):
        raise Interruption


def main() -> None:
    """Takes jobs from the Worker that started this process, and ends when that one does."""
    gc.set_threshold(50_000)
    with contextlib.ExitStack() as stack:
        opened: list[tuple[Store, AgentExecutor]] = []

        def run(_: Callable[[Any], None], claim: tuple, endpoint: Any, folder: str) -> None:
            # Not before `serve`, which first takes the standard streams out of harm's way.
            if not opened:
                store = stack.enter_context(open_store(load_settings()))
                stack.enter_context(store.logs.collecting())
                opened.append((store, stack.enter_context(AgentExecutor())))
            store, executor = opened[0]
            chosen = endpoint and Endpoint(**endpoint)
            executor.settings = replace(executor.settings, endpoint=chosen, model_problem="")
            try:
                run_claim(Claim(*claim), store, executor, Path(folder))
            finally:
                store.logs.flush()

        serve({"run": run})


if __name__ == "__main__":
    main()
