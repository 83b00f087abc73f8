"""Worker processes, which can be killed when a file hangs them and replaced when one crashes."""

import contextlib
import os
import subprocess
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from core.documents.codec import receive, send
from utils.errors import UnreadableFile
from utils.processes import start_module

_PATIENCE_SECONDS = 1

Report = Callable[[Any], None]
"""Hears of a task's partial results."""


class TaskFailed(Exception):
    """A task gave no result. The text completes "It could not be read: ..."."""


class _Worker:
    def __init__(self, module: str, arguments: tuple[str, ...], threads: int) -> None:
        self._process = start_module(
            module,
            *arguments,
            environment={"OMP_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._expired = False

    @property
    def alive(self) -> bool:
        return not self._expired and self._process.poll() is None

    def call(
        self, task: str, arguments: tuple[Any, ...], seconds: float, report: Report
    ) -> tuple[str, Any]:
        assert self._process.stdin and self._process.stdout
        timer = threading.Timer(seconds, self.kill)
        timer.daemon = True
        timer.start()
        try:
            send(self._process.stdin, (task, arguments, seconds))
            while (reply := receive(self._process.stdout))[0] == "so far":
                report(reply[1])
            return reply
        except (EOFError, OSError, ValueError):
            cause = f"it took more than {seconds:.0f} s" if self._expired else "the reader crashed"
            self.kill()
            return "failed", cause
        finally:
            timer.cancel()

    def kill(self) -> None:
        self._expired = True
        self._process.kill()

    def release(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                if pipe:
                    pipe.close()


class Pool:
    """Runs tasks in `size` processes, each started only when there is work for it.

    An urgent task that finds them all busy for long, with OCR say, gets one more.
    """

    def __init__(self, size: int, module: str = "core.documents.worker") -> None:
        self.size = max(1, size)
        self._module = module
        self._callers = ThreadPoolExecutor(self.size, thread_name_prefix="reader")
        self._urgent_callers = ThreadPoolExecutor(self.size, thread_name_prefix="skimmer")
        self._seats = threading.Semaphore(self.size)
        self._spare_seat = threading.Semaphore(1)
        self._idle: list[_Worker] = []
        self._workers: set[_Worker] = set()
        self._closed = False
        self._lock = threading.Lock()

    def warm(self) -> None:
        with self._lock:
            while not self._closed and len(self._workers) < self.size:
                self._idle.insert(0, self._start("--preload"))

    def submit(
        self,
        task: str,
        *arguments: Any,
        seconds: float,
        urgent: bool = False,
        report: Report = lambda _: None,
    ) -> Future[Any]:
        """The result may raise UnreadableFile or TaskFailed. Waiting in line is not timed."""
        callers = self._urgent_callers if urgent else self._callers
        return callers.submit(self._call, task, arguments, seconds, urgent, report)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers)
        for worker in workers:
            worker.kill()
        self._callers.shutdown()
        self._urgent_callers.shutdown()
        for worker in workers:
            worker.release()

    def _start(self, *arguments: str) -> _Worker:
        threads = min(4, max(1, (os.cpu_count() or 1) // self.size))
        worker = _Worker(self._module, arguments, threads)
        self._workers.add(worker)
        return worker

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise TaskFailed("reading was stopped")
            while self._idle:
                worker = self._idle.pop()
                if worker.alive:
                    return worker
                self._workers.discard(worker)
                worker.release()
            try:
                return self._start()
            except OSError as error:
                raise TaskFailed(f"no process could be started ({error})") from error

    def _seat(self, urgent: bool) -> threading.Semaphore:
        while not self._seats.acquire(timeout=_PATIENCE_SECONDS if urgent else None):
            if self._spare_seat.acquire(blocking=False):
                return self._spare_seat
        return self._seats

    def _call(
        self, task: str, arguments: tuple[Any, ...], seconds: float, urgent: bool, report: Report
    ) -> Any:
        with contextlib.ExitStack() as afterwards:
            afterwards.callback(self._seat(urgent).release)
            worker = self._take()
            afterwards.callback(self._idle.append, worker)
            outcome, value = worker.call(task, arguments, seconds, report)
        if outcome == "refused":
            raise UnreadableFile(*value)
        if outcome == "failed":
            raise TaskFailed(value)
        return value
