"""A review's speed beside its peers: whole processes, a cold cache, compiled bytecode.

    python benchmarks/review.py CORPUS [--part tables|manual|growth] [--repeat N] [--case NAME]

tables  the cases whose PDFs have text, against pdfplumber's extract_tables on the same PDFs
manual  the case with the longest PDF, against PyMuPDF's text pass, and its peak memory
growth  ten times the tags and ten times the pages, on generated files

Each time is the least of `--repeat` runs. Exits 1 when a target is missed.
"""

import argparse
import compileall
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil
import pymupdf
from review_cases import Case, load_cases, run_review, timed

from core.documents.pdf.page import needs_ocr
from tests.review.builders import save
from tests.review.samples import spec_of

ROOT = Path(__file__).parents[1]
PDFPLUMBER = """
import logging, sys, pdfplumber
logging.disable()
for path in sys.argv[1:]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_tables()
            page.close()
"""
PYMUPDF = """
import sys, pymupdf
for path in sys.argv[1:]:
    for page in pymupdf.open(path):
        page.get_text()
"""
SMALL, LARGE = 30, 300
CLAUSES = (
    "Casing: minimum 22 gauge galvanized steel.; Provide a disconnect switch.; "
    "Units shall be UL listed.; Sound shall not exceed NC 35.; Provide a five-year warranty."
)


def ours(case: Case, repeat: int) -> float:
    return min(run_review(case)[0] for _ in range(repeat))


def peer(script: str, case: Case, repeat: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return min(timed(["-c", script, *case.pdfs], Path(folder)) for _ in range(repeat))


def held(name: str, figure: float, target: float) -> bool:
    met = figure <= target
    print(f"{name}: {figure:.2f}, target {target:g}, {'met' if met else 'MISSED'}", flush=True)
    return met


def longest(cases: Sequence[Case]) -> Case:
    return max(cases, key=lambda c: max((len(pymupdf.open(p)) for p in c.pdfs), default=0))


def has_text(case: Case) -> bool:
    """It has PDFs, and neither a picture nor a PDF that is mostly scans."""
    if any(
        path.suffix.lower() in (".png", ".jpg", ".jpeg", ".tiff") for path in case.files.values()
    ):
        return False
    files = [pymupdf.open(path) for path in case.pdfs]
    return bool(files) and all(2 * sum(map(needs_ocr, file)) < len(file) for file in files)


def tables(cases: Sequence[Case], manual: Case, repeat: int) -> bool:
    times = []
    for case in cases:
        if case != manual and has_text(case):
            mine, theirs = ours(case, repeat), peer(PDFPLUMBER, case, repeat)
            print(f"  {case.name:28} {mine:6.2f} s, pdfplumber {theirs:6.2f} s", flush=True)
            times.append((mine, theirs))
    mine, theirs = map(sum, zip(*times, strict=True))
    print(f"  {f'{len(times)} cases':28} {mine:6.2f} s, pdfplumber {theirs:6.2f} s")
    return held("Review / pdfplumber", mine / theirs, 0.5)


def peak_bytes(case: Case) -> int:
    """Resident memory summed over the command and its workers, in a run that is not timed."""
    sums = []

    def watch(process: subprocess.Popen[bytes]) -> None:
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = (parent, *parent.children(recursive=True))
                sums.append(sum(member.memory_info().rss for member in family))
            time.sleep(0.02)

    run_review(case, watch)
    return max(sums)


def long_manual(case: Case, repeat: int) -> bool:
    mine, theirs = ours(case, repeat), peer(PYMUPDF, case, repeat)
    print(f"  {case.name:28} {mine:6.2f} s, PyMuPDF {theirs:6.2f} s")
    quick = held("Review / PyMuPDF", mine / theirs, 4)
    return held("Peak memory, GB", peak_bytes(case) / 1e9, 1) and quick


def generated(folder: Path, tags: int, pages: int) -> Case:
    """A terminal for each tag, on a page of its own, and further pages of data and clauses."""
    numbers = range(1, tags + 1)
    schedule = ["VAV TERMINAL SCHEDULE |", "TAG | MAX CFM | MIN CFM | REHEAT (MBH) | GPM | MAX NC"]
    schedule += [f"VAV-{n} | {900 + n} | {200 + n} | {20 + n % 9} | 2 | 30" for n in numbers]
    sheets = [
        f"""# VAV Terminal Submittal
        Tag: VAV-{n}
        Maximum airflow | {900 + n} cfm
        Minimum airflow | {200 + n} cfm
        Heating capacity | {19 + n % 9 + n % 2} MBH
        Water flow | 2 gpm
        Discharge NC | {22 + n % 7}
        Casing: 22 gauge galvanized steel"""
        for n in numbers
    ]
    sheets += [
        "\n".join(
            f"The damper of series {page} has {line} bearings, and leaks {line + page} cfm."
            for line in range(2, 30)
        )
        for page in range(pages)
    ]
    spec = [spec_of(CLAUSES, "VAV terminal"), *[spec_of(CLAUSES, "pump")] * pages]
    stem = folder / f"{tags}-{pages}"
    files = {
        "schedule": save(Path(f"{stem}-schedule.xlsx"), "\n".join(schedule)),
        "submittal": save(Path(f"{stem}-submittal.pdf"), "\n---\n".join(sheets)),
        "spec": save(Path(f"{stem}-spec.pdf"), "\n---\n".join(spec)),
    }
    case = Case(stem.name, files)
    if len(run_review(case)[1]["units"]) != tags:
        sys.exit(f"The review of {tags} generated tags did not find them all.")
    return case


def growth(repeat: int) -> bool:
    met = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start = ours(generated(folder, 1, 0), repeat)
        for what, sizes in (
            ("tags", ((SMALL, 0), (LARGE, 0))),
            ("pages", ((1, SMALL), (1, LARGE))),
        ):
            small, large = (ours(generated(folder, *size), repeat) for size in sizes)
            print(
                f"  {SMALL} {what} {small:.2f} s, {LARGE} {what} {large:.2f} s, "
                f"the least review {start:.2f} s"
            )
            met.append(held(f"Ten times the {what}", large / small, 10))
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--part", choices=("tables", "manual", "growth"))
    parser.add_argument("--repeat", type=int, default=1)
    parser.add_argument("--case", action="append", default=[], help="limits the part `tables`")
    args = parser.parse_args()
    for package in ("app", "agents", "core", "prompts", "services", "utils"):
        compileall.compile_dir(ROOT / package, quiet=1)
    manual = longest(load_cases(args.corpus))
    parts: dict[str, Callable[[], bool]] = {
        "tables": lambda: tables(load_cases(args.corpus, args.case), manual, args.repeat),
        "manual": lambda: long_manual(manual, args.repeat),
        "growth": lambda: growth(args.repeat),
    }
    met = []
    for name in [args.part] if args.part else parts:
        before = psutil.getloadavg()[0]
        met.append(parts[name]())
        print(f"Load {before:.1f}, then {psutil.getloadavg()[0]:.1f}, on {os.cpu_count()} cores\n")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
