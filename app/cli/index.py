"""`specdesk index` and `specdesk find`, which need no agent and no server."""

import json
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from agents.base import count
from app.cli.terminal import complain, say, show_progress
from core.index.folders import Tickets
from core.index.index import FileIndex, Status
from core.index.keeper import Keeper
from core.index.query import QueryError, Request
from core.index.syntax import parse
from utils.errors import SpecdeskError
from utils.logs import log_to_file
from utils.settings import load_settings

BAD_QUERY = 2
PATIENCE_SECONDS = 2


def index(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("roots", nargs="*", metavar="ROOT", help="default: those chosen before")
    roots = parser.parse_args(argv).roots
    if "" in roots:
        parser.error("a folder's name cannot be empty")
    home = load_settings().home
    log_to_file(home)
    files = FileIndex(home)
    tickets = files.folders.add(*map(Path, roots)) if roots else files.folders.ask_again()
    if not tickets:
        parser.error("name a folder to index")
    # If the desk is the writer, this one only waits, and takes over should the desk be closed.
    with Keeper(files.names, watch=False) as keeper, show_progress() as progress:
        report = _reporter(keeper, tickets, progress)
        files.wait(tickets, float("inf"), contents=True, report=report)
    return _summarise(files, tickets)


def find(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="in Everything's syntax")
    parser.add_argument("--limit", type=int, default=100, metavar="N", help="default: 100")
    parser.add_argument("--json", action="store_true", help="print the total and the details")
    args = parser.parse_intermixed_args(argv)
    if not 0 <= args.limit < 2**31:
        parser.error("--limit takes a number from 0")
    from services.search_engine import open_engine

    query = " ".join(args.query)
    try:
        with open_engine(load_settings(), False, _reads_contents(query)) as engine:
            hits = engine(Request(query, args.limit))
    except QueryError as error:
        for line in str(error).splitlines():
            complain(line)
        return BAD_QUERY
    if args.json:
        print(json.dumps(hits.as_json(), indent=2))
    else:
        for entry in hits.entries:
            say(entry.path)
        if hits.total > len(hits.entries):
            complain(f"The first {len(hits.entries):,} of {hits.total:,}. --limit shows more.")
        elif not hits.total:
            complain("Nothing matches.")
    for notice in hits.notices:
        complain(notice)
    return 0


def _reads_contents(query: str) -> bool:
    try:
        return parse(query).reads_contents
    except QueryError:
        return False


def _reporter(
    keeper: Keeper, tickets: Tickets, progress: Callable[[str, float], None]
) -> Callable[[Status], None]:
    well_at = time.monotonic()

    def report(status: Status) -> None:
        nonlocal well_at
        if not keeper.problem:
            well_at = time.monotonic()
        elif time.monotonic() - well_at > PATIENCE_SECONDS:
            raise SpecdeskError(f"The index could not be written. {keeper.problem}")
        if status.answers(tickets, contents=False):
            done, total = status.contents.done, status.contents.total
            stage, detail = "Names can be searched. Reading documents", f"{done:,} of {total:,}"
        else:
            done, total = 0, 1
            stage, detail = "Listing files", f"{sum(r.scanning or 0 for r in status.roots):,}"
        progress(f"{stage}: {detail}" if sys.stderr.isatty() else stage, done / (total + 1))

    return report


def _summarise(files: FileIndex, tickets: Tickets) -> int:
    roots = [root for root in files.status().roots if root.path in tickets]
    for root in roots:
        if root.offline:
            complain(f"{root.path} is kept as it last was: {root.offline}.")
        else:
            say(f"{root.path}  {root.entries:,} files and folders")
        for folder in root.unreadable:
            complain(f"Could not read {folder}.")
    tally = files.contents.tally()
    say(f"The index holds the text of {count(tally.get('read', 0), 'document')}.")
    if passed := tally.get("skipped", 0) + tally.get("later", 0):
        why = "photographs, or empty, damaged, locked or in the cloud"
        say(f"{passed:,} more can be found by name only: they are {why}.")
    return 1 if any(root.offline for root in roots) else 0
