"""From a question to the few words that a source must hold, and the other ways to spell them."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from agents.search import vocabulary
from core.relevance import terms
from core.review.catalogue import Catalogue
from core.review.lexicon import alternatives, unaccented

MOST_WORDS = 10
Stems = tuple[str, ...]
Spellings = tuple[Stems, ...]

_TOKEN = re.compile(r"[^\W_]+(?:[-.,:/]\d+)*|[,;?]|\.(?= )")
_JOINS = {"and", "or", ",", "versus", "vs"}


class Concept(NamedTuple):
    typed: str
    spellings: Spellings
    """The typed one first."""
    kin: Spellings = ()
    """For equipment, all its family's names, any of which shows what a document is about."""

    @property
    def is_equipment(self) -> bool:
        return bool(self.kin)

    @property
    def is_vague(self) -> bool:
        return listed("vague").issuperset(self.spellings[0])


@cache
def data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def stems(text: str) -> Stems:
    return tuple(terms(unaccented(text)))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(stems(" ".join(alternatives(data()[name]))))


def key_words(text: str) -> list[str]:
    return list(dict.fromkeys(filter(_is_key, _tokens(text))))[:MOST_WORDS]


def concepts(query: str, catalogue: Catalogue) -> list[Concept]:
    """A known phrase is one concept, and so is any other key word."""
    words, known, found = key_words(query), _phrases(catalogue), []
    while words:
        sizes = range(min(4, len(words)), 1, -1)
        size = next((n for n in sizes if stems(" ".join(words[:n])) in known), 1)
        typed, words = " ".join(words[:size]), words[size:]
        others, kin = known.get(stems(typed), ((), ()))
        found.append(Concept(typed, tuple(dict.fromkeys([stems(typed), *others])), kin))
    return found


def held_by(text: str, wanted: Sequence[Concept]) -> set[Concept]:
    words = stems(text)
    # "Turn down" and "turn-down" are "turndown". "Turned down" is not.
    joined = set(map("".join, pairwise(re.findall(r"\w+", text.lower()))))
    held = {one for one in wanted if says_any(words, one.spellings) or one.typed in joined}
    for one, other in pairwise(wanted):
        if "".join(one.spellings[0] + other.spellings[0]) in words:
            held |= {one, other}
    return held


def families(text: str, catalogue: Catalogue) -> set[Spellings]:
    """The kinds of equipment that it names, each as its kin."""
    words, known = stems(text), _phrases(catalogue)
    runs = (words[start : start + size] for start in range(len(words)) for size in (1, 2, 3))
    return {known[run][1] for run in runs if run in known} - {()}


def says_any(words: Stems, phrases: Spellings) -> bool:
    """Side by side, in any order: a hot water cabinet heater is no water heater."""
    return any(
        set(words[start : start + len(phrase)]) == set(phrase)
        for phrase in phrases
        if phrase and phrase[0] in words
        for start in range(len(words))
    )


def queries_by_rule(question: str, earlier: Sequence[str], catalogue: Catalogue) -> list[str]:
    """One for each thing asked about: "boiler turndown and warranty" is two."""

    def equipment(text: str) -> list[str]:
        return [one.typed for one in concepts(text, catalogue) if one.is_equipment]

    listed_runs, shared = _coordinated(question)
    asked = [" ".join([*run, *shared]) for run in listed_runs or [[]]]
    subject = next(filter(None, map(equipment, [question, *reversed(earlier)])), [])[:1]
    if earlier and not key_words(question):
        return queries_by_rule(earlier[-1], earlier[:-1], catalogue)
    if earlier and not subject:
        subject = key_words(earlier[0])[:3]
    whole = (one if equipment(one) else " ".join([*subject, one]) for one in asked)
    return list(dict.fromkeys(filter(None, (" ".join(key_words(one)) for one in whole))))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(re.sub(r"(?i)['’](s|re|ve|ll|d)\b|\w+n['’]t\b", "", text).lower())


def _is_key(word: str) -> bool:
    found = stems(word)
    if not found or found[0] in listed("asking"):
        return False
    filler = vocabulary.singular(word) in vocabulary.listed("filler")
    return not filler or found[0] in listed("subjects")


def _coordinated(question: str) -> tuple[list[list[str]], list[str]]:
    """The runs of key words that a conjunction joins, and all the other key words."""
    tokens = [one for one in _tokens(question) if one not in ("the", "a", "an")]
    groups = [(is_key, list(run)) for is_key, run in groupby(tokens, _is_key)]
    joined: set[int] = set()
    for place, (is_key, run) in enumerate(groups[1:-1], 1):
        if not is_key and set(run) <= _JOINS and (run != [","] or _JOINS & set(tokens) - {","}):
            joined |= {place - 1, place + 1}
    others = [run for at, (is_key, run) in enumerate(groups) if is_key and at not in joined]
    return [groups[at][1] for at in sorted(joined)], [word for run in others for word in run]


@lru_cache(maxsize=4)
def _phrases(catalogue: Catalogue) -> dict[Stems, tuple[Spellings, Spellings]]:
    """Each phrase with its equals and its kin, which differ: a grille is no diffuser."""
    known: dict[Stems, tuple[Spellings, Spellings]] = {}
    for group in (*vocabulary.data()["synonyms"]["groups"], *data()["synonyms"]):
        equals = tuple(map(stems, alternatives(group)))
        known |= dict.fromkeys(equals, (equals, ()))
    for family in (*catalogue.others.values(), *catalogue.families.values()):
        kin = tuple(filter(None, map(stems, family.names)))
        for name in family.names:
            known[stems(name)] = (tuple(map(stems, _abbreviations(name, family.names))), kin)
    return known


def _abbreviations(name: str, names: Sequence[str]) -> Iterator[str]:
    """Either way round: AHU and air handling unit, RTU and rooftop unit."""
    for other in names:
        short, long = sorted((name, other), key=len)
        spelled_out = " " in long and short not in long and len(short) <= 4
        if spelled_out and re.match(".*".join(map(re.escape, short)), long):
            yield other
