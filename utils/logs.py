"""Structured logs: a live feed for the desk and a rotating JSON-lines file.

    log = Log("Expert")
    with new_run():
        log.info("Read the schedule", pages=2)

Every record passes through `redact`, so a key reaches neither the feed nor the file.
"""

import contextlib
import contextvars
import json
import os
import re
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar

from utils.errors import Interruption, SpecdeskError

Level = Literal["debug", "info", "warning", "error"]
LEVELS: tuple[Level, ...] = ("debug", "info", "warning", "error")

FORMAT = 1
FEED_RECORDS = 5000
FILE_BYTES = 5_000_000
OLD_FILES = 3
HIDDEN = "[hidden]"
# Local servers take placeholder keys such as "x" or "none"; hiding those would garble the text.
SHORTEST_SECRET = 6

_KEY_SHAPES = re.compile(
    r"\bspecdesk_[\w-]{43}|"
    r"\bsk-[\w*-]{12,}|(?<=Bearer )[\w.~+/=-]{8,}|(?<=api[-_]key=)[^\s&]+|(?<=://)[^/\s@]+(?=@)",
    re.IGNORECASE,
)
_SECRET_FIELD = re.compile(r"(^|[_-])(api[_-]?key|password|secret|authorization)$", re.IGNORECASE)

P = ParamSpec("P")
T = TypeVar("T")

_run: contextvars.ContextVar[str] = contextvars.ContextVar("run", default="")
_whose: contextvars.ContextVar[tuple[str | None, str | None]] = contextvars.ContextVar(
    "whose", default=(None, None)
)
_listeners: "list[Listener]" = []
_secrets: tuple[str, ...] = ()
_file: Path | None = None
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Record:
    time: str
    """ISO 8601, in local time with its offset."""
    level: Level
    agent: str
    run: str
    """Empty outside a run."""
    message: str
    fields: dict[str, Any]


Listener = Callable[[Record, str | None, str | None], None]
"""Given each record, the id of the user for whom it was written, and that of the job."""


class Feed:
    """The latest records. A reader keeps a cursor and asks for what is new."""

    def __init__(self, size: int = FEED_RECORDS) -> None:
        self._records: deque[Record] = deque(maxlen=size)
        self._count = 0
        self._lock = threading.Lock()

    def add(self, record: Record) -> None:
        with self._lock:
            self._records.append(record)
            self._count += 1

    def since(self, cursor: int = 0) -> tuple[list[Record], int]:
        """The records after `cursor`, oldest first, and the cursor to pass next time."""
        with self._lock:
            new = self._count - cursor
            return (list(self._records)[-new:] if new > 0 else []), self._count


feed = Feed()


class Log:
    """One agent's, or one component's, voice in the log."""

    def __init__(self, agent: str) -> None:
        self.agent = agent

    def debug(self, message: str, /, **fields: object) -> None:
        self._write("debug", message, fields)

    def info(self, message: str, /, **fields: object) -> None:
        self._write("info", message, fields)

    def warning(self, message: str, /, **fields: object) -> None:
        self._write("warning", message, fields)

    def error(self, message: str, /, **fields: object) -> None:
        self._write("error", message, fields)

    @contextlib.contextmanager
    def timed(self, task: str, /, **fields: object) -> Iterator[dict[str, object]]:
        """Log a task's start and end. What is put in the yielded dict joins the last record."""
        results: dict[str, object] = {}
        self.info(f"Started {task}", **fields)
        start = time.perf_counter()
        try:
            yield results
        except Interruption:
            self.info(f"Broke off {task}", seconds=seconds_since(start))
            raise
        except BaseException as error:
            self.error(f"Failed {task}", **describe_error(error), seconds=seconds_since(start))
            raise
        self.info(f"Finished {task}", **results, seconds=seconds_since(start))

    def _write(self, level: Level, message: str, fields: dict[str, object]) -> None:
        now = datetime.now().astimezone().isoformat(timespec="milliseconds")
        record = Record(now, level, self.agent, _run.get(), redact(message), _plain(fields))
        feed.add(record)
        for listener in _listeners:
            listener(record, *_whose.get())
        if _file is not None:
            _append(_file, record)


def describe_error(error: BaseException) -> dict[str, str]:
    """Fields for a failure, with a traceback only when it was not foreseen."""
    if isinstance(error, SpecdeskError | KeyboardInterrupt):
        return {"error": str(error) or "Interrupted."}
    return {"error": repr(error), "traceback": "".join(traceback.format_exception(error))}


def seconds_since(start: float) -> float:
    """The time since a reading of `time.perf_counter`, rounded for a record."""
    return round(time.perf_counter() - start, 3)


@contextlib.contextmanager
def new_run() -> Iterator[str]:
    """Give one id to every record written inside. A run within a run keeps the outer id."""
    token = _run.set(_run.get() or os.urandom(4).hex())
    try:
        yield _run.get()
    finally:
        _run.reset(token)


@contextlib.contextmanager
def on_behalf_of(user_id: str | None, job_id: str | None = None) -> Iterator[None]:
    """Records written inside are this user's alone to read. A job is one run, in any process."""
    whose, run = _whose.set((user_id, job_id)), _run.set(job_id[:8] if job_id else _run.get())
    try:
        yield
    finally:
        _run.reset(run)
        _whose.reset(whose)


@contextlib.contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def in_this_run(function: Callable[P, T]) -> Callable[P, T]:
    """Wrap a function that another thread will call, so that its records keep this run's id."""
    context = contextvars.copy_context()
    return lambda *args, **kwargs: context.copy().run(function, *args, **kwargs)


def log_to_file(home: Path) -> Path:
    """From now on, also write each record to a file under `home`. Returns its path."""
    global _file
    _file = home / "logs" / "specdesk.jsonl"
    return _file


def keep_secret(secret: str) -> None:
    """Hide this text wherever it turns up in a record."""
    global _secrets
    if len(secret) >= SHORTEST_SECRET:
        with _lock:
            _secrets = tuple(sorted({*_secrets, secret}, key=len, reverse=True))


def redact(text: str) -> str:
    """Hide known secrets, and whatever is shaped like a key."""
    for secret in _secrets:
        text = text.replace(secret, HIDDEN)
    return _KEY_SHAPES.sub(HIDDEN, text)


def _plain(value: Any) -> Any:
    """A copy that JSON can hold, without secrets."""
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, dict):
        return {
            redact(str(name)): HIDDEN if _SECRET_FIELD.search(str(name)) else _plain(item)
            for name, item in value.items()
        }
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(item) for item in value]
    return redact(str(value))


def _append(path: Path, record: Record) -> None:
    # The file is never held open: the desk and a command share it, and Windows cannot rename an
    # open file. A log that cannot be written must not stop the work that it describes.
    line = json.dumps({"format": FORMAT, **asdict(record)}) + "\n"
    with _lock, contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(line.encode())
            full = file.tell() > FILE_BYTES
        if full:
            _rotate(path)


def _rotate(path: Path) -> None:
    # The live file moves first: if another program holds it, no older file has been lost.
    newest = path.replace(path.with_suffix(".0.jsonl"))
    for number in range(OLD_FILES, 0, -1):
        with contextlib.suppress(FileNotFoundError):
            older = newest.with_name(f"{path.stem}.{number - 1}.jsonl")
            older.replace(path.with_suffix(f".{number}.jsonl"))
