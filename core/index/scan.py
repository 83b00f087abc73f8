"""A full scan of one folder, which ends in a new snapshot.

A large one runs as a process of its own: its memory goes back to the system, and searches do
not wait behind it for the interpreter.
"""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from core.index.crawl import Crawl
from core.index.folding import encode
from core.index.results import as_folder
from core.index.store import NameStore
from core.index.table import Listing, Table, listings_of
from utils.errors import SpecdeskError
from utils.processes import start_module

SMALL = 20_000
"""Entries that are scanned without a process."""
REPORT_SECONDS = 0.5
FIRST_PARTIAL_SECONDS = 15
"""A slow first scan is published part-way after this long, and then ever more rarely."""
UNREADABLE_NAMED = 20


@dataclass(slots=True)
class Report:
    entries: int
    snapshot: str = ""
    finished: bool = False
    offline: str = ""
    unreadable: list[str] = field(default_factory=list)
    anchors: dict[str, list[int]] = field(default_factory=dict)


def snapshot_prefix(folder: str) -> str:
    return hashlib.sha256(encode(folder)).hexdigest()[:12]


def own_data(directory: Path) -> str:
    """Never indexed: each write to it would be a change that calls for another write."""
    return as_folder(os.path.realpath(directory.parent))


def scan(directory: Path, folder: str, expected: int, stop: threading.Event) -> Iterator[Report]:
    """Progress, and at last a finished report, unless `stop` was set."""
    if expected <= SMALL:
        for report in _scan(directory, folder, SMALL):
            yield report
            if report.finished or stop.is_set():
                return
    arguments = json.dumps([str(directory), folder])
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with start_module(__name__, arguments, environment=None, **pipes) as process:
        assert process.stdout
        last = b"it was stopped"
        try:
            for last in process.stdout:
                if last.startswith(b"{"):
                    yield (report := Report(**json.loads(last)))
                    if report.finished or stop.is_set():
                        return
        finally:
            process.kill()
    cause = "it was stopped" if last.startswith(b"{") else last.decode(errors="replace").strip()
    raise SpecdeskError(f"The scan failed: {cause}.")


def _scan(directory: Path, folder: str, limit: float) -> Iterator[Report]:
    """Ends with no finished report once it has met more than `limit` entries."""
    root, earlier = NameStore(directory).view(folder)
    crawl = Crawl(folder, own_data(directory), root.anchors)
    listings: list[Listing] = []
    start = reported = time.monotonic()
    partial_after = FIRST_PARTIAL_SECONDS
    for listing in crawl:
        listings.append(listing)
        if crawl.entries > limit:
            return
        if (now := time.monotonic()) - reported > REPORT_SECONDS:
            reported, report = now, Report(crawl.entries)
            if not (earlier and root.scanned_at) and now - start > partial_after:
                partial_after *= 3
                report.snapshot = _save(Table.build(listings), directory, folder)
            yield report
    # Looked at again, because a drive that went away part-way looks like deleted folders.
    again = Crawl(folder, "", crawl.anchors)
    next(iter(again), None)
    if offline := crawl.unreadable.get(folder) or again.unreadable.get(folder):
        yield Report(root.entries, finished=True, offline=offline)
        return
    for unreadable in crawl.unreadable if earlier else ():
        assert earlier
        listings += listings_of(entry for entry, _ in earlier.known(unreadable, deep=True))
    table = Table.build(listings)
    unchanged = earlier and not earlier.logged and table.same_as(earlier.base)
    yield Report(
        len(table),
        root.snapshot if unchanged else _save(table, directory, folder),
        finished=True,
        unreadable=[f"{path}: {why}" for path, why in crawl.unreadable.items()][:UNREADABLE_NAMED],
        anchors=crawl.anchors,
    )


def _save(table: Table, directory: Path, folder: str) -> str:
    name = f"{snapshot_prefix(folder)}-{os.urandom(6).hex()}.names"
    try:
        table.save(directory / name)
    except OSError:
        with contextlib.suppress(OSError):
            (directory / name).unlink()
        raise
    return name


def _main(directory: str, folder: str) -> None:
    # Once the writer is gone, the next report breaks the pipe and ends this process.
    for report in _scan(Path(directory), folder, float("inf")):
        print(json.dumps(asdict(report)), flush=True)


if __name__ == "__main__":
    _main(*json.loads(sys.argv[1]))
