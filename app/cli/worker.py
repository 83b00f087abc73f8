"""`specdesk worker`"""

import contextlib
import signal
from argparse import ArgumentParser
from dataclasses import replace

from app.cli.terminal import complain
from utils.errors import SpecdeskError
from utils.hosting import Hosting, load_hosting
from utils.logs import Log, log_to_file
from utils.settings import load_settings

log = Log("Worker")


def worker(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    hosting = load_hosting()
    if not hosting.broker_url:
        raise SpecdeskError(
            "SPECDESK_BROKER_URL is not set, and without it the desk runs its jobs itself.",
            "To use workers, set it and SPECDESK_DATABASE_URL, here and for the desk.",
        )
    return _work(hosting)


def _work(hosting: Hosting) -> int:
    from app.jobs.broker import TASK, Broker
    from app.jobs.sharing import adopt
    from app.jobs.upkeep import Routines, keep_house, pulse
    from app.jobs.worker import Worker
    from services.store import open_store

    broker = Broker(hosting.broker_url)
    from celery.worker import state

    # A folder of its own, since `adopt` replaces the families there with the app's.
    settings = load_settings()
    settings = replace(settings, home=settings.home / "worker")
    log_to_file(settings.home)
    with contextlib.ExitStack() as stack:
        store = stack.enter_context(open_store(settings))
        stack.enter_context(store.logs.collecting())
        own = Worker(store, settings, hosting, lambda: adopt(store, settings), "any")
        stack.callback(own.close)
        routines = stack.enter_context(Routines())
        stack.callback(own.stop)
        own.warm()
        keep_house(routines, store, hosting, settings.home)

        @broker.celery.task(name=TASK)
        def run_jobs() -> None:
            own.drain()

        def ready(_: object) -> None:
            routines.repeat("announce the worker", pulse(hosting), own.announce)
            log.info("The worker is ready", worker=own.name, jobs_at_once=hosting.workers)
            print(f"Worker {own.name} is ready. Jobs at once: {hosting.workers}.", flush=True)

        def stop(*_: object) -> None:
            first = state.should_stop is None
            state.should_stop = 0  # Celery's loop leaves with this code, once its tasks have.
            own.stop(finish=first)
            if first:
                complain("Stopping after the running jobs. Ctrl+C again hands them back at once.")

        # Not Celery's `Worker`, whose answer to a second Ctrl+C needs a pool that forks.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        # Threads, as each only watches a process. Celery's usual pool cannot run on Windows.
        consumer = broker.celery.WorkController(
            hostname=own.name,
            pool_cls="threads",
            concurrency=hosting.workers,
            ready_callback=ready,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        consumer.start()
        return consumer.exitcode or 0
