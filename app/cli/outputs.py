"""Saving a command's files without losing an input, an older file or the result."""

import contextlib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from app.cli.terminal import complain
from utils.errors import UnwritableFile
from utils.files import write_atomically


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
