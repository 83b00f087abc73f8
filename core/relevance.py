"""Which of a few thousand short texts bear on a question, by BM25 over word stems."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_STOP_WORDS = (
    "a about all an and any are as at be by can do does for from has have how i in is it its me my "
    "of on or our please should so that the their there this to us was we what when where which "
    "who will with you your"
)
_STOPS = frozenset(_STOP_WORDS.split())
_WORD = re.compile(r"[\u2e80-\ud7af]|[^\W_\u2e80-\ud7af]+(?:[-.,]\d+)*")
_ENDING = re.compile(r"(?<=\w{3})(ies|ied|ing|ed|es|e|y|(?<!s)s)$")
SATURATION, LENGTH_WEIGHT = 1.2, 0.6


def terms(text: str) -> list[str]:
    found = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return [_ENDING.sub("", word) for word in found if word not in _STOPS]


def scores(question: str, texts: Sequence[str]) -> list[float]:
    """0 for a text that shares no word with the question."""
    counts = [Counter(terms(text)) for text in texts]
    usual = sum(count.total() for count in counts) / max(len(counts), 1) or 1
    totals = [0.0] * len(texts)
    for term in sorted(set(terms(question))):
        holders = [place for place, count in enumerate(counts) if term in count]
        rarity = math.log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for place in holders:
            times, length = counts[place][term], counts[place].total() / usual
            damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length)
            totals[place] += rarity * times * (SATURATION + 1) / (times + damping)
    return totals
