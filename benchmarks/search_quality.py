"""How often a plain question puts the right file first, with no model and meaningless names.

    python benchmarks/search_quality.py DOCUMENTS QUESTIONS.json...

A file of questions is a list of {"question": ..., "file": a name in DOCUMENTS}. Every file in
DOCUMENTS is copied to a scratch folder as scanNNNN, in shuffled order and with the same date.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from agents.executor import AgentExecutor
from core.index.index import FileIndex
from core.index.keeper import Keeper
from utils.settings import Settings


def disguise(documents: Path, folder: Path, copies: int) -> dict[str, str]:
    """The real names, by the meaningless ones."""
    paths = sorted(path for path in documents.iterdir() if path.is_file()) * copies
    random.Random(0).shuffle(paths)
    folder.mkdir(exist_ok=True)
    names = {f"scan{number:04}{path.suffix}": path.name for number, path in enumerate(paths)}
    for name, real in names.items():
        os.utime(shutil.copyfile(documents / real, folder / name), (1.7e9, 1.7e9))
    return names


def score(executor: AgentExecutor, questions: Path, names: dict[str, str], verbose: bool) -> None:
    cases = json.loads(questions.read_text("utf-8"))
    first = top_three = confirmed = opened = candidates = 0
    seconds = []
    for case in cases:
        start = time.perf_counter()
        found = executor.search(case["question"])
        seconds.append(time.perf_counter() - start)
        checked = executor.search(case["question"], verify=1)
        ranked, matches = ([names[c.entry.name] for c in s.results] for s in (found, checked))
        first += ranked[:1] == [case["file"]]
        top_three += case["file"] in ranked[:3]
        confirmed += matches == [case["file"]]
        opened, candidates = opened + checked.opened, candidates + checked.candidates
        if verbose and not ranked[:1] == matches == [case["file"]]:
            print(f"  {case['question']!r} wants {case['file']}: {ranked[:3]}, verified {matches}")
    print(
        f"{questions.name}: first {first} of {len(cases)}, in the first three {top_three}, "
        f"confirmed by --verify 1 {confirmed}; opened {opened} of {candidates} candidates; "
        f"median {statistics.median(seconds):.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--scratch", type=Path, help="keep the copies and the index here")
    parser.add_argument("--copies", type=int, default=1, help="of each document, as in an office")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = args.scratch or Path(temporary)
        scratch.mkdir(exist_ok=True)
        names = disguise(args.documents, scratch / "scans", args.copies)
        index, start = FileIndex(scratch / "home"), time.perf_counter()
        with Keeper(index.names, watch=False):
            index.wait(index.folders.add(scratch / "scans"), 3600, contents=True)
        print(f"Indexed {index.contents.tally()} in {time.perf_counter() - start:.0f} s")
        with AgentExecutor(Settings(scratch / "home")) as executor:
            for questions in args.questions:
                score(executor, questions, names, args.verbose)


if __name__ == "__main__":
    main()
