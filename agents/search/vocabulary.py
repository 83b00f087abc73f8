"""The phrases that mean something in a question: words.toml, and the catalogue's equipment."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from core.review.catalogue import Catalogue
from core.review.lexicon import Phrases, Terms, alternatives


class Meaning(NamedTuple):
    kind: str
    key: str = ""
    spellings: tuple[str, ...] = ()


@cache
def data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(alternatives(data()[name]))


def singular(word: str) -> str:
    """Or as much of it as its singular and its plural share: a query finds words by their start."""
    latin = len(word) > 4 and word.endswith(("us", "is"))  # Campus is singular, but not AHUs.
    if len(word) < 4 or not word.isalpha() or word.endswith("ss") or latin:
        return word
    return re.sub(r"(?<=\w{3})ies$|(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", word)


def key_of(phrase: str) -> Terms:
    return tuple(re.sub(r"(?<=\w{3})y$", "", singular(word)) for word in phrase.split())


@lru_cache(maxsize=4)
def phrase_tables(catalogue: Catalogue) -> list[Phrases[Meaning]]:
    """In order of precedence, and spelled backwards, because the last noun decides."""
    words = data()
    general = [
        (phrase, Meaning(kind, key))
        for kind in ("kinds", "orders", "comparatives", "sizes")
        for key, phrases in words[kind].items()
        for phrase in alternatives(phrases)
    ]
    groups = [("paper", key, phrases) for key, phrases in words["papers"].items()]
    groups += [("word", "", phrases) for phrases in words["synonyms"]["groups"]]
    for kind, key, phrases in groups:
        spellings = tuple(alternatives(phrases))
        general += [(phrase, Meaning(kind, key, spellings)) for phrase in spellings]
    equipment = [
        (phrase, Meaning("equipment", family.key, family.names))
        for family in (*catalogue.families.values(), *catalogue.others.values())
        for phrase in (*family.names, *alternatives(words["nicknames"].get(family.key, "")))
    ]
    return [
        Phrases((key_of(phrase)[::-1], meaning) for phrase, meaning in table)
        for table in (general, equipment)
    ]
