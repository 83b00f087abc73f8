"""A corpus's cases, and `specdesk compare` on one of them as a cold process with no model."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROLES = ("schedule", "submittal", "spec")
_MODEL_VARIABLES = ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", "OPENAI_BASE_URL")

Watcher = Callable[[subprocess.Popen[bytes]], None]


class Case(NamedTuple):
    name: str
    files: dict[str, Path]
    select: Sequence[str] = ()

    @property
    def pdfs(self) -> list[Path]:
        return [path for path in self.files.values() if path.suffix.lower() == ".pdf"]


def load_cases(corpus: Path, names: Sequence[str] = ()) -> list[Case]:
    """The cases of `corpus/cases/*.json`, or those whose names hold one of `names`."""
    cases = []
    for path in sorted(corpus.glob("cases/*.json")):
        if not names or any(name in path.stem for name in names):
            case = json.loads(path.read_text(encoding="utf-8"))
            files = {role: corpus.resolve() / case[role] for role in ROLES if case.get(role)}
            cases.append(Case(path.stem, files, case.get("select", ())))
    return cases or sys.exit(f"No case was found in {corpus / 'cases'}.")


def timed(command: Sequence[str | Path], folder: Path, watch: Watcher | None = None) -> float:
    """Seconds on the clock for a Python process whose data folder is empty."""
    environment = os.environ | dict.fromkeys((*_MODEL_VARIABLES, "OPENAI_API_KEY"), "")
    environment["SPECDESK_HOME"] = str(folder / "home")
    start = time.perf_counter()
    with (folder / "output.txt").open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, *command], cwd=folder, env=environment, stdout=output, stderr=output
        )
        if watch:
            watch(process)
        if process.wait() and not (folder / "review.json").exists():
            sys.exit((folder / "output.txt").read_text(encoding="utf-8", errors="replace"))
    return time.perf_counter() - start


def run_review(case: Case, watch: Watcher | None = None) -> tuple[float, dict[str, Any]]:
    """The seconds that a review takes, workbook included, and its JSON."""
    command: list[str | Path] = ["-m", "app.cli", "compare", "--json", "review.json"]
    command += ["--out", "review.xlsx", *(f"--select={choice}" for choice in case.select)]
    command += [f"--{role}={path}" for role, path in case.files.items()]
    with tempfile.TemporaryDirectory() as folder:
        seconds = timed(command, Path(folder), watch)
        return seconds, json.loads(Path(folder, "review.json").read_text(encoding="utf-8"))
