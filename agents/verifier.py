"""Verifiers open the candidates, five at once in waves of fifteen, until enough are confirmed."""

import queue
import threading
import time
from collections.abc import Callable, Sequence

from pydantic import BaseModel

from agents.base import Agent, Run
from agents.quotes import fence, find_quote
from agents.search.evidence import Dossier, finder, judge, spaced
from agents.search.model import Candidate, Intent, Search, Verdict
from core.index.contents import PAGE_BREAK
from core.index.results import Entry
from utils.errors import SpecdeskError
from utils.logs import in_this_run

AT_ONCE = 5
WAVE = 15
FILE_SECONDS = 45
GRACE_SECONDS = 1.5
"""Once there are enough, how long a better-ranked file that is already open may still take."""
EXCERPT_CHARACTERS = 1200


class Opinion(BaseModel):
    quote: str
    reason: str
    match: bool
    confidence: float


class Verifier(Agent):
    name = "Verifier"

    def __init__(self, run: Run, open_file: Callable[[Entry], Dossier]) -> None:
        """`open_file` raises SpecdeskError when it cannot give the file's text."""
        super().__init__(run)
        self._open_file = open_file
        self._enough = threading.Event()

    def verify(self, search: Search, request: str, target: int, tell: Callable[[], None]) -> None:
        """Leaves in `search.results` up to `target` matches, in their ranked order."""
        line = [candidate for candidate in search.results if not candidate.entry.is_folder]
        search.candidates, search.results, search.total = len(line), [], 0

        def record(candidate: Candidate, verdict: Verdict) -> None:
            candidate.verdict = verdict
            matches = [one for one in line if one.verdict and one.verdict.match]
            search.results, search.total = matches[:target], len(matches[:target])
            search.rejected = [one for one in line if one.verdict and not one.verdict.match]
            if len(matches) >= target:
                self._enough.set()
            tell()

        def check(candidate: Candidate) -> Verdict:
            return self._check(candidate, request, search.intent)

        with self.log.timed("verifying", candidates=len(line), target=target) as results:
            for first in range(0, len(line), WAVE):
                if not self._enough.is_set():
                    self._wave(line[first : first + WAVE], check, record, search)
            results.update(opened=search.opened, matches=search.total)

    def _wave(
        self,
        wave: Sequence[Candidate],
        check: Callable[[Candidate], Verdict],
        record: Callable[[Candidate, Verdict], None],
        search: Search,
    ) -> None:
        """Threads of its own, not a pool: one that hangs on a dead share is simply left behind."""
        done: queue.SimpleQueue[tuple[int, Verdict]] = queue.SimpleQueue()
        deadlines: dict[int, float] = {}
        waiting = list(range(len(wave)))[::-1]
        work = in_this_run(lambda place: done.put((place, check(wave[place]))))
        while deadlines or waiting:
            while waiting and len(deadlines) < AT_ONCE:
                deadlines[waiting[-1]] = time.monotonic() + FILE_SECONDS
                threading.Thread(target=work, args=[waiting.pop()], daemon=True).start()
                search.opened += 1
            place = min(deadlines, key=deadlines.__getitem__)
            verdict = _unopened(f"It took over {FILE_SECONDS:g} s, and was passed over.")
            try:
                place, verdict = done.get(timeout=max(0, deadlines[place] - time.monotonic()))
            except queue.Empty:
                if self._enough.is_set():
                    return
            if deadlines.pop(place, None) is None:
                continue
            record(wave[place], verdict)
            if self._enough.is_set():
                waiting = []
                last_match = max(p for p, one in enumerate(wave) if one in search.results)
                grace = time.monotonic() + GRACE_SECONDS
                deadlines = {p: min(at, grace) for p, at in deadlines.items() if p < last_match}

    def _check(self, candidate: Candidate, request: str, intent: Intent) -> Verdict:
        try:
            dossier = self._open_file(candidate.entry)
            candidate.role, candidate.taken_for = dossier.extract.role, dossier.taken_for
            verdict = judge(dossier, intent)
            if self.run.has_model and not self._enough.is_set():
                verdict = self._ask_model(dossier, request, intent) or verdict
        except SpecdeskError as error:
            verdict = _unopened(str(error))
        except Exception as error:  # No one file may sink a search.
            self.log.error(f"Could not judge {candidate.entry.name}", error=repr(error))
            verdict = _unopened("It could not be read.")
        self.log.info(f"Judged {candidate.entry.name}", match=verdict.match, why=verdict.reason)
        return verdict

    def _ask_model(self, dossier: Dossier, request: str, intent: Intent) -> Verdict | None:
        """None leaves it to the rules."""
        text = dossier.extract.text
        material = [("Request", request), ("File name", dossier.entry.as_json()["name"])]
        material += [("Start", text[:EXCERPT_CHARACTERS]), ("Later lines", _lines(text, intent))]
        try:
            opinion = self.ask(fence(material), Opinion)
        except SpecdeskError as error:
            self.run.notice(f"The model could not judge every file, so rules did. {error}")
            return None
        quote, page = _locate(opinion.quote, text, [shown for _, shown in material[2:]])
        if not quote:  # Its no needs evidence as much as its yes, or it could hide the file.
            self.run.notice("A quote from the model was not in its file, so rules judged that one.")
            return None
        sure = opinion.confidence / 100 if opinion.confidence > 1 else opinion.confidence
        confidence = round(min(1, max(0, sure)), 2)
        paged = dossier.entry.extension.lower() == "pdf"
        reason = " ".join(opinion.reason.split())[:300] or "The model gave no reason."
        return Verdict(opinion.match, confidence, reason, quote, page if paged else None, "model")


def _unopened(reason: str) -> Verdict:
    return Verdict(False, 0, reason, opened=False)


def _lines(text: str, intent: Intent) -> str:
    pattern = finder(tuple(word for concept in intent.required for word in concept.spellings))
    lines = ""
    for line in text[EXCERPT_CHARACTERS:].splitlines()[1:]:
        if pattern.search(spaced(line[:300])):
            lines += f"{line[:300]}\n"
            if len(lines) > EXCERPT_CHARACTERS:
                break
    return lines


def _locate(quote: str, text: str, shown: list[str]) -> tuple[str, int | None]:
    """The quote as the file has it, and its page; nothing if the model was never shown it."""
    for excerpt in shown:
        span = find_quote(quote, excerpt)
        if span and (place := text.find(found := excerpt[span[0] : span[1]])) >= 0:
            return found, text.count(PAGE_BREAK, 0, place) + 1
    return "", None
