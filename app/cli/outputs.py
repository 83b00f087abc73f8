"""Saving a command's files without losing an input, an older file or the result."""

import contextlib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.terminal import complain
from app.reports import report
from utils.errors import SpecdeskError, UnwritableFile
from utils.files import write_atomically

if TYPE_CHECKING:
    from agents.executor import AgentExecutor
    from core.review.model import Review


def check_outputs(outputs: Mapping[str, Path | None], inputs: Sequence[Path]) -> None:
    """Refuse, before any work, an output that would destroy something. Keys are suffixes."""
    for suffix, path in outputs.items():
        if path is None:
            continue
        if any(_same_file(path, other) for other in inputs):
            raise UnwritableFile(
                f"{path} is one of the files to read, and saving would overwrite it.",
                "Choose another name for the output.",
            )
        # This also catches `--json schedule.pdf`, where the output's name was forgotten.
        if path.suffix.lower() != suffix:
            raise UnwritableFile(
                f"{path} is not a name for this output.", f"Give one that ends in {suffix}."
            )


def save_reports(
    executor: "AgentExecutor",
    review: "Review",
    files: Sequence[Path],
    outputs: Mapping[str, Path | None],
) -> dict[Path, Path | None]:
    """Where each output went. One that fails does not cost the others."""
    saved: dict[Path, Path | None] = {}
    for suffix, path in outputs.items():
        if path and (suffix == ".json" or review.outcome == "compared"):
            try:
                saved[path] = save(path, report(executor, review, files, suffix))
            except SpecdeskError as error:
                complain(f"{path} was not written. {error}")
                saved[path] = None
    return saved


def save(path: Path, content: bytes) -> Path | None:
    """Where the content went: `path`, or a free name beside it when that is locked, or nowhere."""
    try:
        write_atomically(path, content)
        return path
    except UnwritableFile as error:
        complain(str(error))
    with contextlib.suppress(UnwritableFile, OSError):
        names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
        spare = next(name for name in names if not name.exists())
        write_atomically(spare, content)
        return spare
    return None


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
