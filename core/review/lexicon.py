"""Text to comparable terms: folded characters, stems, and one word for each trade synonym."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

Terms = tuple[str, ...]
T = TypeVar("T")

_LOOKALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("“”″˝", '"')
    | dict.fromkeys("‘’′´", "'")
    | dict.fromkeys("®™\u00ad\u200b\ufeff", "")
    | dict.fromkeys("Δ∆δ", " delta ")
    | dict.fromkeys("º˚", "°")
    | {"×": "x", "⁄": "/"}
)
_POWER = re.compile(r"(?i)(?<![a-z])(ft|in|m|cm|mm)([²³])")
_FOOTNOTE = re.compile(r"[⁰¹²³⁴-⁹ᵃ-ᶻ†‡](?:[,˒]?[⁰¹²³⁴-⁹])*")
_BEFORE_FRACTION = re.compile(r"(?<=\d)(?=[¼½¾⅓⅔⅛⅜⅝⅞])")
_DOTTED = re.compile(r"\b(?:[a-z]\.){1,4}[a-z]\b\.?")
_TOKEN = re.compile(r"[a-z0-9]+(?:\.\d+)*")
_ENDINGS = (("ization", "iz"), ("izer", "iz"), ("ation", "at"), ("ator", "at"), ("ing", ""))


@lru_cache(maxsize=65536)
def fold(text: str) -> str:
    """One spelling for dashes, quotes, fractions and white space; footnote marks removed."""
    if not text.isascii():
        text = _POWER.sub(lambda power: power[1] + "23"["²³".index(power[2])], text)
        text = _BEFORE_FRACTION.sub(" ", _FOOTNOTE.sub("", text)).translate(_LOOKALIKES)
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return " ".join(text.split())


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


@lru_cache(maxsize=65536)
def squash(text: str) -> str:
    """Letters and digits only, for names that are punctuated in many ways."""
    return re.sub(r"[^a-z0-9]", "", unaccented(fold(text)).lower())


def alternatives(listed: str) -> list[str]:
    """The entries of a data file's `a|b|c` list."""
    return [entry.strip() for entry in listed.split("|") if entry.strip()]


class Phrases(Generic[T]):
    """Finds known phrases in a run of terms: the longest first, and none overlapping."""

    def __init__(self, meanings: Iterable[tuple[Terms, T]]) -> None:
        self._meanings: dict[Terms, T] = {}
        self._longest: dict[str, int] = {}
        for phrase, meaning in meanings:
            if phrase:
                self._meanings.setdefault(phrase, meaning)
                self._longest[phrase[0]] = max(self._longest.get(phrase[0], 0), len(phrase))

    def spans(self, terms: Terms) -> Iterator[tuple[int, int, T]]:
        resume = 0
        for start, term in enumerate(terms):
            if start < resume or term not in self._longest:
                continue
            for end in range(min(start + self._longest[term], len(terms)), start, -1):
                if terms[start:end] in self._meanings:
                    yield start, end, self._meanings[terms[start:end]]
                    resume = end
                    break

    def first_terms(self) -> list[str]:
        return list(self._longest)

    def find(self, terms: Terms) -> list[T]:
        return [meaning for _, _, meaning in self.spans(terms)]


class Lexicon:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._whole = frozenset(alternatives(data["whole"]))
        self._stems: dict[str, str] = {}
        self.terms = lru_cache(maxsize=65536)(self._terms)
        self._synonyms = Phrases(
            (self.stems(variant), tuple(map(self._stem, word.split())))
            for word, variants in data["synonyms"].items()
            for variant in alternatives(variants)
        )
        self.filler, self.soft, self.neutral, self.primary, self.secondary, self.echoed = (
            frozenset(map(self._stem, alternatives(data[key])))
            for key in ("filler", "soft", "neutral", "primary", "secondary", "echoed")
        )
        self.alike_labels = [
            [frozenset(self.content(label)) for label in self.phrases(listed)]
            for listed in data["alike_labels"]
        ]

    def _stem(self, word: str) -> str:
        # A Porter stemmer would merge condenser, condensing and condensate.
        if word not in self._stems:
            self._stems[word] = self._strip_ending(word)
        return self._stems[word]

    def _strip_ending(self, word: str) -> str:
        if word in self._whole or len(word) < 4 or not word.isalpha():
            return word
        if word.endswith("ies"):
            word = word[:-3] + "y"
        elif word.endswith("s") and not word.endswith(("ss", "us")):
            word = word[:-1]
        if word in self._whole:
            return word
        if word.endswith("ied"):
            return word[:-3] + "y"
        for ending, replacement in (*_ENDINGS, ("ed", ""), ("e", "")):
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                word = word.removesuffix(ending) + replacement
                if word + "e" in self._whole and word not in ("lin", "plat", "pin"):
                    return word + "e"
                return word[:-1] if word[-1] == word[-2] and word[-1] not in "lsf" else word
        return word

    def stems(self, text: str) -> Terms:
        text = unaccented(fold(text)).lower().replace("&", " and ").replace("#", " no ")
        if "." in text:
            text = _DOTTED.sub(lambda letters: letters[0].replace(".", "") + " ", text)
        return tuple(map(self._stem, _TOKEN.findall(text)))

    def _terms(self, text: str) -> Terms:
        # Twice, because an abbreviation that is spelled out may complete a phrase.
        stems = self.stems(text)
        terms = self._one_word_each(stems)
        return terms if terms == stems else self._one_word_each(terms, phrases_only=True)

    def _one_word_each(self, stems: Terms, phrases_only: bool = False) -> Terms:
        terms: list[str] = []
        done = 0
        for start, end, meaning in self._synonyms.spans(stems):
            if not phrases_only or 1 < end - start >= len(meaning):
                terms += (*stems[done:start], *meaning)
                done = end
        return (*terms, *stems[done:])

    def phrase(self, text: str) -> Terms:
        """The terms of a data file's entry, in which a word with `_` is a term already."""
        terms: list[str] = []
        for index, piece in enumerate(re.split(r"(\S*[_*]\S*)", text)):
            terms += [piece] if index % 2 else self.terms(piece)
        return tuple(terms)

    def phrases(self, listed: str) -> list[Terms]:
        return [self.phrase(entry) for entry in alternatives(listed)]

    def content(self, terms: Sequence[str]) -> Terms:
        return tuple(term for term in terms if term not in self.filler)
