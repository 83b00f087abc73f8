"""The Clerk makes what the reviewer looks at, and what goes back to the contractor."""

import contextlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from agents.base import Agent
from core.documents.model import Box
from core.documents.reader import Reader
from core.documents.source import Source, identify, load
from core.reports.firm import load_firm
from core.reports.press import Press
from core.review.model import Evidence, Input, Review
from core.workbench.excerpts import Excerpt, frame_of, text_excerpt
from utils.errors import SpecdeskError, UnreadableFile

PAGED = ("pdf", "png", "jpeg", "tiff")


class Clerk(Agent):
    name = "Clerk"

    def markup(self, review: Review, files: Sequence[Path], press: Press) -> bytes:
        from core.reports.markup import markup_plan

        _check_compared(review)
        sources = [_source(given, files) for given in review.inputs if given.role == "submittal"]
        paged = [source for source in sources if source.format in PAGED]
        firm = load_firm(self.run.settings.home)
        return press.markup(paged, markup_plan(review, firm, [source.name for source in paged]))

    def letter(self, review: Review) -> bytes:
        from core.reports.letter import letter_bytes
        from services.library import choose_template

        _check_compared(review)
        home = self.run.settings.home
        return letter_bytes(review, load_firm(home), choose_template(home))


def excerpt(
    file: Path, evidence: Evidence, tag: str | None, whole_page: bool, reader: Reader, press: Press
) -> Excerpt:
    try:
        stamp = file.stat()
    except OSError as error:
        raise UnreadableFile(f"{file.name} cannot be read: {error.strerror}.") from error
    source = _opened(file.absolute(), stamp.st_mtime_ns, stamp.st_size)
    if source.format not in PAGED:
        return text_excerpt(reader.read(source), evidence, tag)
    frame: dict[str, Any] = {"box": evidence.box}
    if evidence.box and evidence.quote and not whole_page:
        for page in reader.read(source, [evidence.page or 1]).pages:
            frame |= frame_of(page, Box(*evidence.box))
    return Excerpt(*press.picture(source, evidence.page or 1, frame))


@lru_cache(maxsize=32)
def _opened(path: Path, *_stamp: int) -> Source:
    """Hashing a drawing set takes longer than drawing a part of it."""
    return identify(path, path.name, load(path, path.name))


def _check_compared(review: Review) -> None:
    if review.outcome != "compared":
        raise SpecdeskError("Nothing was compared, so there is nothing to send.", review.message)


def _source(given: Input, files: Sequence[Path]) -> Source:
    """Found by its content, since marks on any other version would be in the wrong places."""
    for path in sorted(files, key=lambda path: path.name != given.file):
        with contextlib.suppress(UnreadableFile):
            source = identify(path.absolute(), given.file, load(path, given.file))
            if source.sha256 == given.sha256:
                return source
    raise UnreadableFile(
        f"{given.file} is gone, or has changed since it was compared.", "Compare it again."
    )
