"""Worker processes, which can be killed when a file hangs them and replaced when one crashes."""

import contextlib
import os
import subprocess
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from core.documents.codec import receive, send
from utils.errors import UnreadableFile
from utils.processes import start_module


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

    def call(self, task: str, arguments: tuple[Any, ...], seconds: float) -> tuple[str, Any]:
        assert self._process.stdin and self._process.stdout
        timer = threading.Timer(seconds, self.kill)
        timer.daemon = True
        timer.start()
        try:
            send(self._process.stdin, (task, arguments, seconds))
            return receive(self._process.stdout)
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
    """Runs tasks in up to `size` processes, each started only when there is work for it."""

    def __init__(self, size: int, module: str = "core.documents.worker") -> None:
        self.size = max(1, size)
        self._module = module
        self._callers = ThreadPoolExecutor(self.size, thread_name_prefix="reader")
        self._idle: list[_Worker] = []
        self._workers: set[_Worker] = set()
        self._closed = False
        self._lock = threading.Lock()

    def warm(self) -> None:
        with self._lock:
            while not self._closed and len(self._workers) < self.size:
                self._idle.insert(0, self._start("--preload"))

    def submit(self, task: str, *arguments: Any, seconds: float) -> Future[Any]:
        """The result may raise UnreadableFile or TaskFailed. Waiting in line is not timed."""
        return self._callers.submit(self._call, task, arguments, seconds)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers)
        for worker in workers:
            worker.kill()
        self._callers.shutdown()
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

    def _call(self, task: str, arguments: tuple[Any, ...], seconds: float) -> Any:
        worker = self._take()
        try:
            outcome, value = worker.call(task, arguments, seconds)
        finally:
            with self._lock:
                self._idle.append(worker)
        if outcome == "refused":
            raise UnreadableFile(*value)
        if outcome == "failed":
            raise TaskFailed(value)
        return value
