"""What a clause speaks of, where that is no part that the vocabulary knows: a shroud, a tie rod."""

import re
from functools import lru_cache

from core.review.labels import Vocabulary
from core.review.phrasebook import phrasebook

_LONGEST_NAME = 5
_PARTICIPLE = re.compile(
    r"\b[a-z]{3,}ed\b|\b(?:nickel|chromium).bearing\b"
    r"|(?:(?<=amca )|(?<=ratings )|(?<=ahri )|(?<= ari ))seal\b",
    re.I,
)
# Specifications coin these for the product itself: "each MUA", "VFCs".
_INITIALS = re.compile(r"[A-Z]{3,4}s?")
_SHEET_GAUGE = re.compile(r"(?:\d|\b(?:code|heavy|light))\W{0,3}(?:ga|gauge|gage)\b", re.I)


@lru_cache(maxsize=16384)
def not_parts(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    """The terms that only look like parts: those of "sealed", "insulated" and "22 gauge"."""
    looks = [*_PARTICIPLE.findall(text), *(["gauge"] if _SHEET_GAUGE.search(text) else [])]
    if not looks:
        return frozenset()
    rest = vocabulary.content(_PARTICIPLE.sub(" ", _SHEET_GAUGE.sub(" ", text)))
    return frozenset(vocabulary.content(" . ".join(looks))) - frozenset(rest)


def parts_named(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    return vocabulary.parts_in(vocabulary.content(text)) - not_parts(text, vocabulary)


@lru_cache(maxsize=16384)
def thing_in(name: str, vocabulary: Vocabulary) -> str:
    """The last noun of a short name, unless it is the product, a known part or a property."""
    head = re.split(r"(?i)\s(?:for|of|with|in|on|at|to|and|or)\s|[(,]", name)[0].strip(" .:")
    words, terms = head.split(), vocabulary.content(head)
    if not terms or len(words) > _LONGEST_NAME or not re.fullmatch(r"[A-Za-z]{3,}", words[-1]):
        return ""
    book, last = phrasebook(vocabulary.catalogue), terms[-1]
    is_known = (
        last in book.no_things
        or last in vocabulary.own_names
        or vocabulary.parts_in(terms[-2:]) - vocabulary.parts_in(terms[-2:-1])
        or vocabulary.content(words[-1])[-1:] != (last,)
        or _PARTICIPLE.fullmatch(words[-1])
        or _INITIALS.fullmatch(words[-1])
        or vocabulary.language.general_heading.search(words[-1])
        or vocabulary.family in vocabulary.catalogue.named_in(head)[-1:]
    )
    return "" if is_known else last
