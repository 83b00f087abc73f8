"""Putting the index's hits in the order in which a person would open them."""

import contextlib
import math
from collections.abc import Callable, Iterable

from agents.search.evidence import Dossier, score, shortfalls
from agents.search.model import Candidate, Intent, Order
from core.index.contents import ContentStore
from core.index.database import IndexDamaged
from core.index.results import Entry
from core.review.catalogue import Catalogue

CLOSENESS = 0.15
"""The share of a score that is for the user's own words, as opposed to their synonyms."""
SNIPPETS = 30

_ORDERS: dict[Order, Callable[[Entry], float]] = {
    "newest": lambda entry: -(entry.modified or 0),
    "oldest": lambda entry: entry.modified or 0,
    "largest": lambda entry: -entry.size,
    "smallest": lambda entry: entry.size,
}


class Ranker:
    """For one search. It opens no file: the text is the index's."""

    def __init__(self, contents: ContentStore, catalogue: Catalogue) -> None:
        self._contents, self._catalogue = contents, catalogue
        self._dossiers: dict[str, Dossier] = {}

    def dossier(self, entry: Entry) -> Dossier:
        if entry.path not in self._dossiers:
            extract = None
            with contextlib.suppress(IndexDamaged):
                extract = self._contents.stored(entry)
            self._dossiers[entry.path] = Dossier(entry, extract, self._catalogue)
        return self._dossiers[entry.path]

    def rank(self, entries: Iterable[Entry], intent: Intent) -> list[Candidate]:
        dossiers = [self.dossier(entry) for entry in {e.path: e for e in entries}.values()]
        supports = [dossier.weigh(intent) for dossier in dossiers]
        # A word that few of the hits have tells more than one that all have.
        rarity = {
            concept: 0.7 + 0.3 * math.log((len(supports) + 1) / (having + 0.5))
            for place, concept in enumerate(intent.concepts)
            if concept.kind == "word" and (having := sum(s[place].holds for s in supports))
        }
        subjects = [concept for concept in intent.required if concept.kind != "paper"]
        candidates = [
            Candidate(
                dossier.entry,
                (1 - CLOSENESS) * score(own, rarity) + CLOSENESS * dossier.closeness(intent),
                not shortfalls(own, intent),
                not subjects or any(s.holds for s in own if s.concept in subjects),
                dossier.taken_for,
                dossier.extract.role,
            )
            for dossier, own in zip(dossiers, supports, strict=True)
        ]
        if key := _ORDERS.get(intent.order):
            return sorted(candidates, key=lambda one: (not one.fits, key(one.entry)))
        if intent.syntax:
            return candidates
        return sorted(
            candidates, key=lambda one: (-round(one.score, 2), -(one.entry.modified or 0))
        )

    def add_snippets(self, candidates: list[Candidate], intent: Intent) -> None:
        for candidate in candidates[:SNIPPETS]:
            candidate.snippet = self.dossier(candidate.entry).quote(intent)[0]
