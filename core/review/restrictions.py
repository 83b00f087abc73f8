"""The words that limit a clause to some of the units: by size, by tag or by kind."""

import math
import re
from collections import Counter
from dataclasses import replace

from core.review.demands import OfKind, OfSize, Restriction, Tagged
from core.review.labels import Vocabulary
from core.review.lexicon import Phrases
from core.review.phrasebook import kinds_of
from core.review.prose import blank_standards
from core.review.quantities import Quantity
from core.review.tags import tags_in

_SIZED_BY = frozenset({"length", "power", "apparent power", "current", "flow", "volume"})
# The ends of "over 5 tons" leave out 5 tons itself.
_STRICTLY = 1.001
# A kind counts as the product's when it is named at least this share as often as the leader.
_KIND_SHARE = 0.34


def restrictions_in(heading: str, vocabulary: Vocabulary) -> tuple[Restriction, ...]:
    """What a heading, a label or a sentence's subject says of the units that it is for."""
    kinds = (
        OfKind(named, among)
        for among in kinds_of(vocabulary.family, vocabulary.catalogue)
        if (named := frozenset(kinds_in(heading, among, vocabulary)))
    )
    tags = tuple(
        tag
        for tag in tags_in(blank_standards(heading, vocabulary))
        if tag.partition("-")[0].upper() in vocabulary.family.tags
    )
    sizes = (size for size, _, _ in sizes_in(heading, len(heading), vocabulary))
    return (*kinds, *sizes, *([Tagged(tags)] if tags else []))


def kinds_in(text: str, among: Phrases[str], vocabulary: Vocabulary) -> list[str]:
    """Each naming of a kind, in the words of its list or else in their synonyms."""
    return among.find(vocabulary.lexicon.stems(text)) or among.find(vocabulary.lexicon.terms(text))


def kinds_named(text: str, among: Phrases[str], vocabulary: Vocabulary) -> frozenset[str]:
    """The kinds that a description names, less those that it names only in passing."""
    counts = Counter(kinds_in(text, among, vocabulary))
    most = max(counts.values(), default=0)
    return frozenset(kind for kind, count in counts.items() if count >= _KIND_SHARE * most)


def sizes_in(text: str, subject_end: int, vocabulary: Vocabulary) -> list[tuple[OfSize, int, int]]:
    """Each limit of size, and where it stands.

    "5 hp and larger" is always one. "Over 5 hp" is one only in the subject, or after "for units".
    """
    language = vocabulary.language
    if not language.size_cue.search(text) or not re.search(r"\d", text):
        return []
    found = []
    quantities = list(vocabulary.units.find(blank_standards(text, vocabulary)))
    for previous, quantity in zip([None, *quantities], quantities, strict=False):
        if quantity.dimension not in _SIZED_BY:
            continue
        if previous and previous.end + 1 == quantity.start and previous.near(quantity, 0.17):
            # Guide specifications put the metric figure first.
            quantity = replace(quantity, start=previous.start)
        start = quantity.start + _first_number(quantity.text)
        before = language.size_before.search(text, 0, start)
        after = language.size_after.match(text, quantity.end)
        start = min(quantity.start, before.start()) if before else quantity.start
        units = language.size_of_units.search(text, 0, start)
        selects = bool(units) or quantity.end <= subject_end
        if (after and after["always"]) or (selects and (after or before or _is_range(quantity))):
            end = after.end() if after else quantity.end
            size = OfSize(text[start:end], quantity, *_ends(quantity, after or before))
            found.append((size, units.start() if units else start, end))
    return found


def _first_number(text: str) -> int:
    return next(re.finditer(r"(?i)nps|dn|[\d.]|$", text)).start()


def _is_range(quantity: Quantity) -> bool:
    return quantity.low < quantity.high


def _ends(quantity: Quantity, words: re.Match[str] | None) -> tuple[float, float]:
    low, high = quantity.in_base()
    if words is None:
        return low, high
    strictly = (
        _STRICTLY if re.search(r"(?i)than(?! or)|^(?:over|under|ab|bel|exc)", words[0]) else 1
    )
    return (low * strictly, math.inf) if words["upwards"] else (0, high / strictly)
