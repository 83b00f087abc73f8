"""The process that reads files. It takes tasks on standard input and ends when that closes."""

import faulthandler
import gc
import os
import queue
import sys
import threading
from collections.abc import Callable, Mapping
from typing import IO, Any

from core.documents.codec import receive, send
from utils.errors import UnreadableFile

_GRACE_SECONDS = 5


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off the standard streams.

    Libraries print to the one, and on Windows loading a DLL hangs while a thread reads the other.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return requests, replies


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes however the parent ends, and we follow it, in the middle of a task too."""
    try:
        while True:
            inbox.put(receive(requests))
    finally:
        os._exit(0)


def serve(tasks: Mapping[str, Callable[..., Any]]) -> None:
    """Each task is called with a function that reports its partial result, then its arguments."""
    requests, replies = _take_pipes()
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    while True:
        task, arguments, seconds = inbox.get()
        # C code stuck with the interpreter's lock would outlive a dead parent. This timer
        # needs no lock.
        faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)
        try:
            reply = "done", tasks[task](lambda value: send(replies, ("so far", value)), *arguments)
        except UnreadableFile as error:
            reply = "refused", (error.cause, error.remedy)
        except Exception as error:  # a damaged file can make a parser fail in any way
            reply = "failed", f"{type(error).__name__}: {str(error)[:200]}"
        faulthandler.cancel_dump_traceback_later()
        send(replies, reply)


def main() -> None:
    # Reading makes many small objects and few cycles.
    gc.set_threshold(100_000)
    from core.documents.tasks import TASKS

    if "--preload" in sys.argv:
        import core.documents.pdf.page  # noqa: F401, I001
        import pymupdf  # noqa: F401

    serve(TASKS)


if __name__ == "__main__":
    main()
