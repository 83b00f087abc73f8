"""The scheduling of verifiers, on files that open as slowly as a test likes."""

import threading
import time

import pytest

from agents import verifier
from agents.base import Run
from agents.search.evidence import Dossier
from agents.search.model import Candidate, Concept, Intent, Search
from core.index.contents import Extract
from core.index.results import Entry
from core.review.catalogue import load_catalogue
from utils.settings import Settings


@pytest.fixture
def verify(tmp_path):
    def run(count, target, text_of):
        entries = [Entry("/jobs/", str(number), 1, 0, 0, 0) for number in range(count)]
        search = Search("", Intent((Concept("wanted"),)), results=[*map(Candidate, entries)])

        def open_file(entry):
            return Dossier(entry, Extract("read", text=text_of(int(entry.name))), load_catalogue())

        verifier.Verifier(Run(Settings(tmp_path)), open_file).verify(search, "", target, lambda: 0)
        return search, [int(candidate.entry.name) for candidate in search.results]

    return run


def test_five_are_open_at_once_and_a_wave_ends_before_the_next(verify):
    five, events = threading.Barrier(5, timeout=10), []

    def text_of(number):
        events.append((number, 1))
        five.wait()
        events.append((number, -1))
        return "other"

    search, matches = verify(30, 1, text_of)
    steps = [step for _, step in events]
    assert max(sum(steps[:end]) for end in range(len(steps))) == 5
    assert {number for number, _ in events[:30]} == set(range(15))
    assert (matches, search.opened, len(search.rejected)) == ([], 30, 30)


def test_it_stops_at_the_target_without_waiting_for_the_rest(verify):
    hang = threading.Event()
    search, matches = verify(60, 2, lambda n: "wanted" if n < 2 or hang.wait(30) else "")
    hang.set()
    assert matches == [0, 1]
    assert search.opened <= 6
    assert search.rejected == []


def test_a_better_ranked_file_is_not_beaten_by_a_quicker_one(verify):
    assert verify(5, 1, lambda number: time.sleep(0.2 * (number == 0)) or "wanted")[1] == [0]


def test_neither_a_hanging_nor_a_crashing_file_sinks_the_search(verify, monkeypatch):
    monkeypatch.setattr(verifier, "FILE_SECONDS", 1)
    hang = threading.Event()

    def text_of(number):
        if number == 5:
            raise RuntimeError("a fault in a reader")
        return "wanted" if number > 5 or hang.wait(30) else ""

    search, matches = verify(8, 3, text_of)
    hang.set()
    assert matches == [6, 7]
    assert [one.verdict.opened for one in search.rejected] == [False] * 6
