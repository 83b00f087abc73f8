"""Words that speak of a thing without supplying it."""

import re
from collections.abc import Iterable, Iterator

from core.review.labels import Vocabulary

# No name of a thing has more words.
_LONGEST_NAME = 5


def is_only_mentioned(wanted: frozenset[str], texts: Iterable[str], vocabulary: Vocabulary) -> bool:
    """Whether each naming of the thing stands beside words such as "ready" or "works with"."""
    language = vocabulary.language
    mentions = [
        bool(
            language.mention_before.search(text[:start]) or language.mention_after.match(text, end)
        )
        for text in texts
        for start, end in _namings(wanted, text, vocabulary)
    ]
    return bool(mentions) and all(mentions)


def _namings(
    wanted: frozenset[str], text: str, vocabulary: Vocabulary
) -> Iterator[tuple[int, int]]:
    """The shortest runs of words that hold all of the terms."""
    words = list(re.finditer(r"\w+", text)) if wanted <= set(vocabulary.content(text)) else []
    resume = 0
    for last in range(len(words)):
        window = text[words[max(resume, last - _LONGEST_NAME + 1)].start() : words[last].end()]
        if not wanted <= set(vocabulary.content(window)):
            continue
        for first in range(last, max(resume, last - _LONGEST_NAME + 1) - 1, -1):
            start, end = words[first].start(), words[last].end()
            if wanted <= set(vocabulary.content(text[start:end])):
                resume = last + 1
                yield start, _longest(start, end, words[resume : resume + 1], text, vocabulary)
                break


def _longest(
    start: int, end: int, following: list[re.Match[str]], text: str, vocabulary: Vocabulary
) -> int:
    """A "low water cutoff" does not end at "low water", though that is a name for it too."""
    lexicon = vocabulary.lexicon

    def said(upto: int) -> set[str]:
        return set(lexicon.terms(text[start:upto])) - {"duty"}

    return next((word.end() for word in following if said(word.end()) == said(end)), end)
