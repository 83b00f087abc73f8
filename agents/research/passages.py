"""Cutting documents into short verbatim passages, and finding those that bear on a query."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agents.research.keywords import Concept, held_by, says_any, stems
from agents.research.model import Origin, Passage, wording

LONGEST = 480
SHORTEST = 90
"""A shorter paragraph, such as a heading, is joined to what follows it."""
HEAD_CHARACTERS = 300
PAGES_OF_ONE = 150
FROM_ONE_DOCUMENT = 3
LATELY = 6
"""Equipment that was named within so many passages, in the same article, is still the subject."""
# What a word is worth to a passage that lacks it: a boiler's specification seldom repeats "boiler".
UNDERSTOOD, NEXT_DOOR = 0.8, 0.25
VAGUE = 0.25
"""What a vague word weighs, beside another that is as rare."""
ENOUGH, ENOUGH_OF_ITS_OWN, NEAR_THE_BEST = 0.6, 0.3, 0.78

_ARTICLE = r"\s*(?:PART \d\s|\d{1,2}(?:\.\d{1,2})+(?:[ \t]+[A-Z][a-z]{3}|\s+[A-Z]{3}[A-Z -]))"
_PARAGRAPH = re.compile(
    r"\n\s*\n|[*=_]{20,}|\n(?=\s*(?:[A-Z]\.|[a-z][.)]|\d{1,2}[.)]|\(\w{1,2}\)|[•▪●*#-]+)\s"
    rf"|{_ARTICLE})"
)
_SECTION = re.compile(r"(?s)\bSECTION \d[\d .]{4,}(.{4,}?)\bPART 1")
# In capitals or with capitals, up to where its text begins.
_HEADING = re.compile(
    r"(?:(?:PART \d|\d{1,2}(?:\.\d{1,2})+)(?: [^a-z\s][^\s.:]*(?= |:|$)){1,8} ?)+"
)
# A PDF gives a table's cells a line each, and a figure belongs to the label before it.
_ROW = re.compile(r"\n(?=[ \t]*[^\W\d_])")
SENTENCE_END = re.compile(
    r"(?:(?<=[\w)%\"”\]]{2}[.!?])|(?<=[.!?][\"”)])|(?<=[\d°][ :]\w\.)|(?<=°[FC]\.))"
    r"(?<!\bal\.)(?<!\b[NDM][or]\.)(?<!\bFig\.)(?<!\bInc\.)(?<!\bvs\.)\s+(?=[A-Z“\"])"
)
# Lists of contents, of sections and of standards name every subject, and say nothing of any.
_CONTENTS = re.compile(
    r"\.{6}|(?:\. ){5}|(?:\b\d+(?:\.\d+)+ \D{3,60}){5}|(?:\b\d\d \d\d \d\d[\d. ]* \D{3,90}){4}"
    r"|(?:\d \((?:19|20)\d\d[;)][^()]{10,200}){2}"
)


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


class _Piece(NamedTuple):
    passage: Passage
    held: set[Concept]
    article: int
    headed: set[Concept]
    """What the heading of that article has."""


def cut(page: str) -> Iterator[str]:
    """Whole sentences where they fit, else whole lines, so that a table's row stays together."""
    passage = ""
    for paragraph in _PARAGRAPH.split(page):
        if passage and re.match(_ARTICLE, paragraph) and not _HEADING.fullmatch(passage):
            yield passage
            passage = ""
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
    every = [one.held for document in documents for one in document]
    times = Counter(concept for held in every for concept in held)
    weights = {
        one: math.sqrt(math.log(1 + (len(every) + 1) / (max(times[one], 1) + 0.5)))
        * (VAGUE if one.is_vague else 1)
        for one in wanted
    }
    matches: list[Match] = []
    for reading, document in zip(readings, documents, strict=True):
        head = "".join(reading.pages[:1]).lstrip()[:HEAD_CHARACTERS]
        # A pump's specification for a "Boiler Room Upgrade" is not about boilers.
        head = section[1] if (section := _SECTION.search(head)) else head
        about = _subjects(f"{reading.origin['title']} {head}", wanted)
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
    held = [held_by(f"{one['title']} {one['quote']} {wording(one)}", wanted) for one in passages]
    return [one.typed for one in wanted if not one.is_vague and one not in set().union(*held)]


def _subjects(text: str, wanted: Sequence[Concept]) -> set[Concept]:
    """In a title or a heading, any of a family's names will do."""
    return held_by(text, wanted) | {one for one in wanted if says_any(stems(text), one.kin)}


def _matches(
    document: Sequence[_Piece], about: set[Concept], weights: dict[Concept, float]
) -> Iterator[Match]:
    def share(found: set[Concept]) -> float:
        return sum(weights[one] for one in found) / sum(weights.values())

    asked = {one for one in weights if not one.is_equipment and not one.is_vague} or set(weights)
    equipment = {one for one in weights if one.is_equipment}
    for place, (passage, held, article, headed) in enumerate(document):
        if not held & asked or _CONTENTS.search(quote := passage["quote"]):
            continue
        beside = document[max(place - 1, 0) : place + 2]
        near = set().union(*(one.held for one in beside if one.article == article))
        before = document[max(place - LATELY, 0) : place]
        lately = (one.held - asked for one in before if one.article == article)
        understood = about.union(headed, *lately) - held
        total = share(held) + UNDERSTOOD * share(understood)
        total += NEXT_DOOR * share(near - understood - held)
        elsewhere = equipment and not equipment & (near | understood)
        if total < ENOUGH or share(held) < ENOUGH_OF_ITS_OWN or elsewhere:
            continue
        sentences = [held_by(one, list(weights)) for one in SENTENCE_END.split(quote)]
        together = max(map(share, sentences))
        # With a word missing, the others may have met by chance, unless one sentence has them.
        if asked <= held | understood or (
            together + share(understood) >= ENOUGH and is_prose(quote)
        ):
            merit = total + 0.25 * together + 0.25 * _telling(quote, asked)
            merit += 0.2 * len(headed & asked) / len(asked)
            yield Match(passage, total, merit, len(held | about) == len(weights))


def is_prose(quote: str) -> bool:
    """A table has few words such as "the" and "of", which have no stem."""
    return len(stems(quote)) <= 0.8 * len(quote.split())


def _telling(quote: str, asked: set[Concept]) -> float:
    """From 0 to 1. A figure close after the thing asked about beats a title or a mention."""
    prose = len(re.findall(r"(?<!\S)[A-Za-z][a-z]+\b", quote)) / max(len(quote.split()), 15)
    words = stems(quote)
    lasts = {spelling[-1] for one in asked for spelling in one.spellings}
    places = [place for place, word in enumerate(words) if word in lasts]
    figure = any(re.search(r"\d", " ".join(words[place : place + 6])) for place in places)
    return 0.3 * prose + 0.1 * min(len(places) / len(asked), 3) + 0.4 * figure


def _passages(reading: Reading, wanted: Sequence[Concept]) -> Iterator[_Piece]:
    """Of a long manual, only the pages that have the most of the words."""
    starts = [[spelling[0][:4] for spelling in one.spellings] for one in wanted]

    def promise(place: int) -> int:
        page = reading.pages[place].lower()
        return -sum(any(start in page for start in spellings) for spellings in starts)

    article, headed = 0, set[Concept]()
    places = sorted(sorted(range(len(reading.pages)), key=promise)[:PAGES_OF_ONE])
    for place in places:
        page = None if reading.first_page is None else reading.first_page + place
        headed = headed if place - 1 in places else set()
        for quote in cut(reading.pages[place]):
            if heading := _HEADING.match(quote):
                article, headed = article + 1, _subjects(heading[0], wanted)
            passage = Passage(**reading.origin, page=page, quote=quote)
            yield _Piece(passage, held_by(quote, wanted), article, headed)
