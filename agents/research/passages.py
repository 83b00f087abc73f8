"""Cutting documents into short verbatim passages, and finding those that bear on a query."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from agents.research.keywords import Concept, stems
from agents.research.model import Origin, Passage

LONGEST = 480
SHORTEST = 90
"""A shorter paragraph, such as a heading, is joined to what follows it."""
HEAD_CHARACTERS = 300
PAGES_OF_ONE = 150
FROM_ONE_DOCUMENT = 3
LATELY = 6
"""Equipment that was named within so many passages is still the subject."""
# What a word is worth to a passage that lacks it: a boiler's specification seldom repeats "boiler".
UNDERSTOOD, NEXT_DOOR = 0.8, 0.25
ENOUGH, ENOUGH_OF_ITS_OWN, NEAR_THE_BEST = 0.6, 0.3, 0.78

_PARAGRAPH = re.compile(
    r"\n\s*\n|[*=_]{20,}|\n(?=\s*(?:[A-Z]\.|[a-z][.)]|\d{1,2}[.)]|\(\w{1,2}\)|[•▪●*#-]+|PART \d)\s"
    r"|\s*\d{1,2}(?:\.\d{1,2})+[ \t]+[A-Z][A-Za-z]{3})"
)
# A PDF gives a table's cells a line each, and a figure belongs to the label before it.
_ROW = re.compile(r"\n(?=[ \t]*[^\W\d_])")
SENTENCE_END = re.compile(
    r"(?:(?<=[\w)%\"”\]]{2}[.!?])|(?<=[.!?][\"”)])|(?<=[\d°][ :]\w\.)|(?<=°[FC]\.))"
    r"(?<!\bal\.)(?<!\b[NDM][or]\.)(?<!\bFig\.)(?<!\bInc\.)(?<!\bvs\.)\s+(?=[A-Z“\"])"
)
_CONTENTS = re.compile(r"\.{6}|(?:\. ){5}|(?:\b\d+(?:\.\d+)+ \D{3,60}){5}")


@dataclass(frozen=True, slots=True)
class Reading:
    origin: Origin
    pages: Sequence[str]
    first_page: int | None = None
    """None for a document without pages."""


@dataclass(frozen=True, slots=True)
class Match:
    passage: Passage
    share: float
    """Of the query's weight, from 0 to 1."""
    merit: float
    whole: bool
    """Whether every word of the query is in it, or in its document's head."""


def cut(page: str) -> Iterator[str]:
    """Whole sentences where they fit, else whole lines, so that a table's row stays together."""
    passage = ""
    for paragraph in _PARAGRAPH.split(page):
        for place, piece in enumerate(_pieces(paragraph)):
            full = len(passage) + len(piece) >= LONGEST and len(passage) >= SHORTEST / 2
            if full or (place == 0 and len(passage) >= SHORTEST):
                yield passage
                passage = ""
            passage = f"{passage} {piece}".lstrip()
    if passage:
        yield passage


def _pieces(paragraph: str) -> Iterator[str]:
    for sentence in SENTENCE_END.split(paragraph):
        for part in _ROW.split(sentence) if len(sentence) > LONGEST else [sentence]:
            line = " ".join(part.split())
            if len(line) > LONGEST:
                yield from textwrap.wrap(line, LONGEST, break_on_hyphens=False)
            elif line:
                yield line


def best_passages(wanted: Sequence[Concept], readings: Sequence[Reading], most: int) -> list[Match]:
    """A rare word counts for more. A passage that has only the common ones is no evidence."""
    documents = [list(_passages(reading, wanted)) for reading in readings]
    every = [held for document in documents for _, held in document]
    times = Counter(concept for held in every for concept in held)
    weights = {
        one: math.sqrt(math.log(1 + (len(every) + 1) / (max(times[one], 1) + 0.5)))
        for one in wanted
    }
    matches: list[Match] = []
    for reading, document in zip(readings, documents, strict=True):
        head = " ".join([reading.origin["title"], *reading.pages[:1]]).lstrip()
        head = head[: len(reading.origin["title"]) + HEAD_CHARACTERS]
        about, words = _held(head, wanted), set(stems(head))
        about |= {one for one in wanted if any(map(words.issuperset, one.kin))}
        matches += _matches(document, about, weights)
    best = max((match.share for match in matches), default=0)
    chosen: dict[str, Match] = {}
    taken: Counter[str] = Counter()
    for match in sorted(matches, key=lambda one: -one.merit):
        quote, source = match.passage["quote"], match.passage["source"]
        fresh = quote not in chosen and taken[source] < FROM_ONE_DOCUMENT
        if fresh and match.share >= NEAR_THE_BEST * best:
            chosen[quote] = match
            taken[source] += 1
    return list(chosen.values())[:most]


def absent(wanted: Sequence[Concept], passages: Sequence[Passage]) -> list[str]:
    """The words that none of the passages has, nor its document's title."""
    held = [_held(f"{one['title']} {one['quote']}", wanted) for one in passages]
    return [one.typed for one in wanted if not any(one in found for found in held)]


def _matches(
    document: Sequence[tuple[Passage, set[Concept]]],
    about: set[Concept],
    weights: dict[Concept, float],
) -> Iterator[Match]:
    def share(found: set[Concept]) -> float:
        return sum(weights[one] for one in found) / sum(weights.values())

    asked = {one for one in weights if not one.is_equipment} or set(weights)
    for place, (passage, held) in enumerate(document):
        if not held & asked or _CONTENTS.search(quote := passage["quote"]):
            continue
        near = set().union(*(found for _, found in document[max(place - 1, 0) : place + 2]))
        lately = (found - asked for _, found in document[max(place - LATELY, 0) : place])
        understood = about.union(*lately) - held
        total = share(held) + UNDERSTOOD * share(understood)
        total += NEXT_DOOR * share(near - understood - held)
        if total >= ENOUGH and share(held) >= ENOUGH_OF_ITS_OWN:
            together = max(share(_held(one, list(weights))) for one in SENTENCE_END.split(quote))
            merit = total + 0.25 * together + 0.25 * _telling(quote, asked)
            yield Match(passage, total, merit, len(held | about) == len(weights))


def _telling(quote: str, asked: set[Concept]) -> float:
    """From 0 to 1. Prose that dwells on the thing and gives a figure beats a title or a grid."""
    prose = len(re.findall(r"(?<!\S)[A-Za-z][a-z]+\b", quote)) / max(len(quote.split()), 15)
    words = stems(quote)
    mentions = sum(words.count(one.spellings[0][-1]) for one in asked) / len(asked)
    return 0.55 * prose + 0.1 * min(mentions, 3) + 0.15 * bool(re.search(r"[a-z] \d", quote))


def _passages(
    reading: Reading, wanted: Sequence[Concept]
) -> Iterator[tuple[Passage, set[Concept]]]:
    """Of a long manual, only the pages that have the most of the words."""
    starts = [[spelling[0][:4] for spelling in one.spellings] for one in wanted]

    def promise(place: int) -> int:
        page = reading.pages[place].lower()
        return -sum(any(start in page for start in spellings) for spellings in starts)

    for place in sorted(sorted(range(len(reading.pages)), key=promise)[:PAGES_OF_ONE]):
        page = None if reading.first_page is None else reading.first_page + place
        for quote in cut(reading.pages[place]):
            yield Passage(**reading.origin, page=page, quote=quote), _held(quote, wanted)


def _held(text: str, wanted: Sequence[Concept]) -> set[Concept]:
    present = set(stems(text))
    # "Turn down" and "turn-down" are "turndown". "Turned down" is not.
    joined = set(map("".join, pairwise(re.findall(r"\w+", text.lower()))))
    held = {one for one in wanted if any(map(present.issuperset, one.spellings))}
    held |= {one for one in wanted if one.typed in joined}
    for one, other in pairwise(wanted):
        if "".join(one.spellings[0] + other.spellings[0]) in present:
            held |= {one, other}
    return held
