"""One message, from its words to its results: understand, search, and verify if asked."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from agents.base import Run
from agents.search.agent import SearchAgent
from agents.search.companions import find_companions
from agents.search.evidence import Dossier
from agents.search.model import Search
from agents.search.ranking import Ranker
from agents.search.understanding import asks_for_companions, understand
from agents.verifier import Verifier
from core.documents.reader import Reader
from core.index.database import IndexDamaged
from core.index.extract import extract, refusal, with_reading
from core.index.index import FileIndex
from core.index.results import Entry, as_folder
from core.review.catalogue import Catalogue
from services.search_session import ToolSession
from utils.errors import SpecdeskError, UnreadableFile
from utils.limits import SKIM_SECONDS

MAX_CHARACTERS = 2000
MAX_TARGET = 100
DEPTH = 60
"""Hits that are ranked by their text, and so the most that are verified for a small target."""


@dataclass(frozen=True, slots=True)
class Pipeline:
    run: Run
    session: ToolSession
    index: FileIndex
    catalogue: Catalogue
    reader: Callable[[], Reader]
    """Called only if a file must really be read."""

    def answer(
        self,
        message: str,
        target: int,
        previous: Search | None,
        about: Path | None,
        progress: Callable[[Search], None] | None,
    ) -> Search:
        _check(message, target)
        search = Search(message)

        def tell() -> None:
            search.notices = list(self.run.notices)
            if progress:
                progress(replace(search, rounds=list(search.rounds)))

        ranker = Ranker(self.index.contents, self.catalogue)
        agent = SearchAgent(self.run, self.session, ranker, tell, max(DEPTH, 3 * target))
        if asks_for_companions(message) and (subject := about or _subject(previous)):
            find_companions(search, self.open(subject), agent, ranker, self.catalogue)
        else:
            search.intent, goes_on = understand(message, self.catalogue, previous, datetime.now())
            if previous and goes_on:
                search.question = f"{previous.question[-MAX_CHARACTERS:]}; {message}"
            agent.find(search, previous if goes_on else None)
            if target and not search.intent.folders:
                verifier = Verifier(self.run, lambda entry: self.open(Path(entry.path)))
                verifier.verify(search, search.question, target, tell)
        tell()
        return search

    def open(self, path: Path) -> Dossier:
        return open_indexed(path, self.index, self.catalogue, self.reader)


def open_indexed(
    path: Path, index: FileIndex, catalogue: Catalogue, reader: Callable[[], Reader]
) -> Dossier:
    """The file as it is now. The index's text is used if the file has not changed since."""
    real = index.folders.admit(path)
    if refused := refusal(str(real)):
        raise UnreadableFile(refused.note)
    status = real.stat()
    entry = Entry(
        as_folder(str(real.parent)), real.name, status.st_size, status.st_mtime, None, None
    )
    known = None
    with contextlib.suppress(IndexDamaged):
        known = index.contents.stored(entry)
    if known and known.text:
        known = with_reading(known, catalogue)  # The rules or a firm's families may have changed.
    else:
        known = extract(os.fspath(real), reader(), catalogue, SKIM_SECONDS)
    if not known.text:
        raise UnreadableFile(known.note)
    return Dossier(entry, known, catalogue)


def _subject(previous: Search | None) -> Path | None:
    """What "its" means: the last answer's first submittal."""
    shown = (
        [previous.about] if previous and previous.about else previous.results if previous else []
    )
    chosen = next((one for one in shown if one.role == "submittal"), shown[0] if shown else None)
    return Path(chosen.entry.path) if chosen else None


def _check(message: str, target: int) -> None:
    if not message.strip():
        raise SpecdeskError("The search is empty.", "Say what to look for.")
    if len(message) > MAX_CHARACTERS:
        raise SpecdeskError(f"The search is over {MAX_CHARACTERS:,} characters.", "Shorten it.")
    if not 0 <= target <= MAX_TARGET:
        raise SpecdeskError(
            f"{target} files cannot be verified.", f"Give a number from 1 to {MAX_TARGET}."
        )
