"""The word lists by which clauses are scoped and worded features are matched."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from core.review.catalogue import DATA, Catalogue, Family
from core.review.lexicon import Phrases, alternatives

Words = frozenset[str]


@dataclass(frozen=True, slots=True)
class Phrasebook:
    """data/phrasing.toml, as terms. That file explains each field."""

    needless: Words
    abstract: Words
    commonplace: Words
    endings: Words
    understood: Words
    qualifiers: Words
    assemblies: Words
    minor_parts: Words
    kind_of: dict[str, Words]
    alike: dict[str, Words]
    no_things: Words
    """Those of the file, and every word that names a property or an option."""
    shown_by: tuple[tuple[Words, tuple[Words, ...]], ...]
    opposites: dict[str, Words]
    places: dict[str, Words]

    def proofs_for(self, wanted: Words) -> list[tuple[Words, tuple[Words, ...]]]:
        """Each part of a wording that other words can show, with those words."""
        return [entry for entry in self.shown_by if entry[0] <= wanted]


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


@lru_cache(maxsize=4)
def phrasebook(catalogue: Catalogue) -> Phrasebook:
    data, lexicon = _load("phrasing.toml"), catalogue.lexicon

    @cache
    def sets(listed: str) -> tuple[Words, ...]:
        return tuple(frozenset(lexicon.content(phrase)) for phrase in lexicon.phrases(listed))

    def words(listed: str) -> Words:
        return frozenset().union(*sets(listed))

    def rivals(groups: list[list[str]]) -> dict[str, Words]:
        found: dict[str, Words] = {}
        for sides in groups:
            for side in sides:
                others = words("|".join(sides)) - words(side)
                found |= {term: found.get(term, frozenset()) | others for term in words(side)}
        return found

    return Phrasebook(
        needless=words(data["needless"]) | lexicon.soft | {"minimum", "maximum"},
        abstract=words(data["abstract"]),
        commonplace=words(data["commonplace"]),
        endings=words(data["endings"]),
        understood=words(data["understood"]),
        qualifiers=words(data["qualifiers"]),
        minor_parts=words(data["minor_parts"]),
        assemblies=words(data["assemblies"]),
        kind_of={min(words(noun)): words(kinds) for noun, kinds in data["kind_of"].items()},
        alike=rivals([alternatives(nouns) for nouns in data["alike"]]),
        no_things=words("|".join(data[key] for key in ("no_things", "needless", "abstract")))
        | (words(data["commonplace"]) | lexicon.soft | lexicon.neutral).union(
            *(attribute.vocabulary for attribute in catalogue.attributes.values()),
            *(choice.about for choice in catalogue.choices.values()),
            *(choice.options.first_terms() for choice in catalogue.choices.values()),
        ),
        shown_by=tuple(
            (wording, tuple(filter(None, sets(proofs))))
            for listed, proofs in data["shown_by"].items()
            for wording in filter(None, sets(listed))
        ),
        opposites=rivals(data["opposites"]),
        places=rivals(data["places"]),
    )


@lru_cache(maxsize=64)
def kinds_of(family: Family, catalogue: Catalogue) -> tuple[Phrases[str], ...]:
    """Each way of telling the family's kinds apart: its own, then those of varieties.toml."""
    finer = (
        Phrases(
            (catalogue.lexicon.stems(phrase), kind)
            for kind, listed in kinds.items()
            for phrase in alternatives(listed)
        )
        for kinds in _load("varieties.toml").get(family.key, ())
    )
    return (*family.kinds, *finer)


def in_its_division(number: str, family: Family, catalogue: Catalogue) -> bool:
    """Whether a section's MasterFormat number allows it to specify the family.

    Toilet compartments are in Division 10, and no toilet is.
    """
    digits, table = re.sub(r"\D", "", number), catalogue.language.source["foreign_divisions"]
    foreign = table.get(family.key, table["others"] if family.key in catalogue.families else "")
    return len(digits) < 5 or digits[:2] not in alternatives(foreign)
