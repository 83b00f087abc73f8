"""The name index beside plocate and fd, on a tree from make_tree.py. Linux only.

    python benchmarks/index_speed.py TREE

Every engine gives its first 100 hits and its total. The peers have no such mode, so they only
count (plocate) or print into a pipe (fd), unsorted, which is the least work for them.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from core.index.index import FileIndex
from core.index.keeper import Keeper
from core.index.query import Request
from services.search_session import ToolSession
from utils.settings import Settings

REGEX = r"^[am]-[0-9]+ .*boiler.*\.pdf$"


class Case(NamedTuple):
    name: str
    ours: str
    plocate: list[str] | None
    fd: list[str]


CASES = [
    Case("Rare term", "12345", ["-b", "12345"], ["-F", "12345"]),
    Case("Common term", "boiler", ["-b", "boiler"], ["-F", "boiler"]),
    Case("Two letters", "ro", ["-b", "ro"], ["-F", "ro"]),
    Case(
        "AND of OR",
        "<boiler> <shop|drawing>",
        ["-b", "--regex", "boiler", "shop|drawing"],
        ["boiler", "--and", "shop|drawing"],
    ),
    Case("Wildcard", "*.pdf", ["-b", "*.pdf"], ["-g", "*.pdf"]),
    Case(
        "Extension, size, date",
        "ext:pdf size:>1mb dm:>=2024",
        None,
        ["-e", "pdf", "-S", "+1048577b", "--changed-after", "2024-01-01 00:00:00"],
    ),
    Case("Path term", "submittals/boiler", ["submittals/boiler"], ["-Fp", "submittals/boiler"]),
    Case("Regex", f'regex:"{REGEX}"', ["-b", "--regex", REGEX], [REGEX]),
]


def timed(work: Callable[[], Any], runs: int) -> tuple[float, Any]:
    """The median, in seconds, and the last result."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def output(*command: str | Path) -> bytes:
    return subprocess.run(command, capture_output=True).stdout


def private_megabytes(process: int) -> float:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon")) / 1024


def children(process: int) -> list[int]:
    lists = Path(f"/proc/{process}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def load() -> str:
    return f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"


def measure_build(tree: Path, scratch: Path, runs: int) -> None:
    def updatedb() -> None:
        (scratch / "plocate.db").unlink(missing_ok=True)
        unpruned = ["--prunepaths=", "--prunefs=", "--prunenames=", "--prune-bind-mounts=no"]
        command = ["updatedb", "-l0", "-U", str(tree), "-o", f"{scratch}/plocate.db", *unpruned]
        subprocess.run(command, check=True)

    def build() -> None:
        shutil.rmtree(scratch / "home", ignore_errors=True)
        index = FileIndex(scratch / "home")
        with Keeper(index.names, watch=False, contents=False):
            index.wait(index.folders.add(tree), 3600)

    build()  # Fills the system's cache for both.
    pairs = [(timed(updatedb, 1)[0], timed(build, 1)[0]) for _ in range(runs)]
    theirs, ours = (statistics.median(seconds) for seconds in zip(*pairs, strict=True))
    print(f"Build: {ours:.1f} s; updatedb {theirs:.1f} s; {ours / theirs:.2f} times ({load()})")


def measure_queries(tree: Path, scratch: Path, session: ToolSession, runs: int) -> None:
    before = private_megabytes(os.getpid())
    index, fd = FileIndex(scratch / "home"), shutil.which("fdfind") or "fd"
    ratios: dict[str, list[float]] = {"in process": [], "through MCP": []}
    slowest = dict.fromkeys(ratios, float("inf"))
    print("| Query | Hits | In process | MCP | plocate | fd |\n|---|--:|--:|--:|--:|--:|")

    def measure(case: Case) -> None:
        own, hits = timed(lambda: index.search(Request(case.ours)), 5 * runs)
        mcp, page = timed(lambda: session.call("search", {"base": {"query": case.ours}}), 5 * runs)
        walk, listed = timed(lambda: output(fd, "-u", "-i", *case.fd, *pattern(case), tree), runs)
        totals, locate = {hits.total, page["total"], listed.count(b"\n")}, None
        if case.plocate:
            command = ["plocate", "-d", str(scratch / "plocate.db"), "-ic", *case.plocate]
            locate, counted = timed(lambda: output(*command), runs)
            totals.add(int(counted))
        for way, seconds in zip(ratios, (own, mcp), strict=True):
            ratios[way] += [locate / seconds] if locate else []
            slowest[way] = min(slowest[way], walk / seconds)
        times = " | ".join(f"{1000 * s:,.1f}" if s else "" for s in (own, mcp, locate, walk))
        doubt = "" if len(totals) == 1 else f" THE TOTALS DIFFER: {sorted(totals)}"
        print(f"| {case.name} | {hits.total:,} | {times} |{doubt}", flush=True)

    for case in CASES:
        measure(case)
    for way, gains in ratios.items():
        mean = statistics.geometric_mean(gains)
        print(f"{way}: {mean:.1f} times plocate; at least {slowest[way]:.0f} times fd ({load()})")
    print(f"A reader's private memory grew by {private_megabytes(os.getpid()) - before:.0f} MB")


def pattern(case: Case) -> list[str]:
    """fd's first free argument is the pattern, so a query of filters needs an empty one."""
    return [] if case.plocate else [""]


def measure_freshness(tree: Path, session: ToolSession, runs: int) -> None:
    folder, delays = next(path for path in tree.glob("*/*/*/*") if path.is_dir()), []
    for number in range(runs):
        path = folder / f"fresh-{os.getpid()}-{number}.pdf"
        start = time.perf_counter()
        path.touch()
        try:
            while not session.call("search", {"base": {"query": path.name}})["total"]:
                time.sleep(0.01)
        finally:
            path.unlink()
        delays.append(time.perf_counter() - start)
        time.sleep(0.5)
    print(f"A new file: found in {statistics.median(delays):.2f} s, at worst {max(delays):.2f} s")


def server_megabytes() -> tuple[float, float]:
    """The server's private memory, and that of its watcher and other children."""
    (server,) = children(os.getpid())
    return private_megabytes(server), sum(map(private_megabytes, children(server)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    tree = args.tree.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with ToolSession("everything", Settings(scratch / "none")) as session:
            session.call("search", {"base": {"query": ""}})
            bare = server_megabytes()[0]
        measure_build(tree, scratch, args.runs)
        index = FileIndex(scratch / "home")
        with ToolSession("everything", Settings(scratch / "home")) as session:
            start = time.perf_counter()
            session.call("search", {"base": {"query": ""}})
            index.wait(index.folders.ask_again(), 3600, contents=True)
            seconds, tried = time.perf_counter() - start, index.status().contents.total
            print(f"Catching up and trying {tried:,} hollow documents: {seconds:.0f} s")
            measure_queries(tree, scratch, session, args.runs)
            measure_freshness(tree, session, 3 * args.runs)
            time.sleep(15)  # The figure is for an index at rest, after all of that work.
            server, helpers = server_megabytes()
            print(
                f"Private memory: the server {server:.0f} MB, of which {bare:.0f} with no index; "
                f"its watcher {helpers:.0f} MB; so {server - bare + helpers:.0f} MB for the index"
            )


if __name__ == "__main__":
    main()
