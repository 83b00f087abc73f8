"""A process that tells which paths changed under a folder, a JSON line for each batch.

It is a process because setting up the watches holds the interpreter's lock for as long as a walk
of the tree takes, and because watchfiles gives up at a name that is not Unicode.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable

from utils.processes import start_module

Events = dict[str, bool]
"""Paths, each with whether it came or went, as opposed to being edited."""


class Watcher:
    """Calls `tell` from a thread: with no events once it is ready, and with None if it fails."""

    def __init__(self, folder: str, tell: Callable[[Events | None], None]) -> None:
        self._process = start_module(
            __name__,
            json.dumps(folder),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._closed = False
        self._thread = threading.Thread(target=self._listen, args=[tell], daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        assert self._process.stdin
        self._process.stdin.close()
        self._process.kill()
        self._thread.join(5)

    def _listen(self, tell: Callable[[Events | None], None]) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    tell(json.loads(line))
        self._process.wait()
        if not self._closed:
            tell(None)


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _main(folder: str) -> None:
    from watchfiles import Change, watch

    threading.Thread(target=_exit_with_parent, daemon=True).start()
    ready = False
    for changes in watch(
        folder,
        watch_filter=None,
        debounce=400,
        rust_timeout=50,
        yield_on_timeout=True,
        force_polling=False,
        ignore_permission_denied=True,
    ):
        if not ready:
            print("{}", flush=True)
            ready = True
        events: Events = {}
        for change, path in changes:
            events[path] = events.get(path, False) or change != Change.modified
        if events:
            print(json.dumps(events), flush=True)


if __name__ == "__main__":
    _main(json.loads(sys.argv[1]))
