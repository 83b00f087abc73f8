"""The Clerk makes what goes back to the contractor, in the firm's words."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from agents.base import Agent
from core.documents.source import Source, identify, load
from core.reports.firm import letterhead, load_firm
from core.reports.press import Press
from core.review.model import Input, Review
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

        _check_compared(review)
        home = self.run.settings.home
        return letter_bytes(review, load_firm(home), letterhead(home))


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
