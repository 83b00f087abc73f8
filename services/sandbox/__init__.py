"""Running Python that a model wrote. There is no way to run it outside a sandbox."""

import threading
from pathlib import Path
from typing import Literal

from services.sandbox import bubblewrap, monty
from services.sandbox.model import Execution, Limits
from utils.errors import SpecdeskError
from utils.limits import MEGABYTE
from utils.settings import read_number, read_variables

__all__ = ["Execution", "Limits", "choose_sandbox", "load_limits", "run_python"]

Sandbox = Literal["bubblewrap", "monty"]
AT_ONCE = 2

_seats = threading.Semaphore(AT_ONCE)


def load_limits() -> Limits:
    values, usual = read_variables(), Limits()
    megabytes = usual.memory_bytes // MEGABYTE
    return Limits(
        read_number(values, "SPECDESK_PYTHON_SECONDS", usual.seconds, 1, 600),
        int(read_number(values, "SPECDESK_PYTHON_MB", megabytes, 64, 1_000_000)) * MEGABYTE,
    )


def choose_sandbox() -> Sandbox:
    """The best one that works here, of those that SPECDESK_SANDBOX allows."""
    wanted = read_variables().get("SPECDESK_SANDBOX", "auto").lower()
    if wanted in ("auto", "bubblewrap") and bubblewrap.works():
        return "bubblewrap"
    if wanted in ("auto", "monty") and monty.works():
        return "monty"
    raise SpecdeskError(
        f"No code is run, because there is no sandbox (SPECDESK_SANDBOX is {wanted[:20]!r}).",
        "Set it to auto, and install bubblewrap on Linux or pydantic-monty anywhere.",
    )


def run_python(code: str, folder: Path, sandbox: Sandbox, limits: Limits) -> Execution:
    """`folder` holds copies of the files that the code may see, and may be changed."""
    with _seats:
        return (bubblewrap if sandbox == "bubblewrap" else monty).run(code, folder, limits)
