"""Signs that a sentence misreads its evidence, though the evidence has its words and its numbers.

Each can be wrong about a fair sentence, so it marks the sentence and never removes it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from agents.research.figures import RANGE, Figure, Placed, placed
from agents.research.keywords import data, families, listed, stems
from agents.research.passages import SENTENCE_END
from core.review.catalogue import Catalogue
from core.review.lexicon import alternatives, fold
from core.review.quantities import Units

NEARLY = 0.7
"""A part of the evidence is close to a claim if it shares this much of what the closest does."""

_CLAUSE_END = re.compile(r"; |,? (?:and|but|while|whereas) (?=the |an? )|, (?:and|but|so|while) ")
_JOINT = re.compile(r"[,;]|\b(?:and|but|or|while|whereas|against|versus|than)\b")
_MARKER = re.compile(r"(?<!\S)\w{1,2}[.)] ")
_OPTIONAL = re.compile(r"\b(?:not (?:be )?(?:required|needed)|need not)\b")
_BEFORE_A_NOUN = frozenset(
    alternatives("the|a|an|each|every|all|in|on|at|for|of|with|by|be|are|is")
)


class _Use(NamedTuple):
    """A figure, and the words around it that are its own and no like figure's."""

    figure: Figure
    statement: int
    before: list[str]
    after: list[str]


def doubt(sentence: str, texts: Sequence[str], title: str, catalogue: Catalogue) -> str:
    """In words for the reader; empty if there is no sign."""
    lines = [fold(line) for text in texts for line in text.splitlines()]
    statements = [one for line in lines for one in SENTENCE_END.split(line)]
    said = fold(sentence)
    if said in statements:
        return ""
    closest = _closest(said, statements)
    if all(_stance(said)[0] != _stance(one)[0] for one in closest):
        return "It or its evidence has a denial that the other lacks."
    clauses = [clause for one in statements for clause in _CLAUSE_END.split(one)]
    claims = _CLAUSE_END.split(said)
    if _reverses(said, closest) or any(_contrasts(one, _closest(one, clauses)) for one in claims):
        return "Its evidence may say the opposite, or speak of something else."
    if any(_misplaces_a_figure(one, statements, catalogue.units) for one in claims):
        return "Its evidence may give that number for something else."
    mine, theirs = (families(one, catalogue) for one in (said, " ; ".join([title, *lines])))
    if (
        (mine and theirs and not mine & theirs)
        or any(_changes_subject(one, clauses) for one in claims)
        or _replaces(said, statements, title)
    ):
        return "Its evidence may say this of something else."
    return ""


def claims_of(text: str) -> set[str]:
    return {word for word in _words(text) if word.isalpha()}


def _words(text: str) -> list[str]:
    """Tags and numbers too. Cut short, so that "efficient" and "efficiency" are one."""
    found = (word for word in stems(fold(text)) if word not in _idle())
    return [word[:6] if word.isalpha() else word for word in found]


@cache
def _idle() -> frozenset[str]:
    """Words that claim nothing, and those that have a check of their own."""
    sides = [side for pair in data()["opposites"] for side in pair]
    return listed("reporting") | listed("denials") | set(stems(" ".join(sides)))


def _closest(claim: str, parts: Sequence[str]) -> list[str]:
    overlaps = [len(set(_words(claim)) & set(_words(part))) for part in parts]
    return [one for one, n in zip(parts, overlaps, strict=True) if n >= NEARLY * max(overlaps)]


def _stance(text: str) -> tuple[bool, set[tuple[int, int, str]]]:
    """Whether it denies; and each side that it takes of a pair, with the word that follows.

    "Not less than" denies nothing.
    """
    text = re.sub(r"(?<=\bnot )be (?=\w+ than)|\bnot (?=only)|\bno\. ", "", text.lower())
    text = _OPTIONAL.sub("optional", text)
    pattern, sides = _opposites()
    taken = {
        (*sides[one[0]], "".join(_words(text[one.end() :])[:1])) for one in pattern.finditer(text)
    }
    denials = rf"\b(?:{'|'.join(alternatives(data()['denials']))})\b|n't"
    return bool(re.search(denials, pattern.sub(" ", text))), taken


@cache
def _opposites() -> tuple[re.Pattern[str], dict[str, tuple[int, int]]]:
    sides = {
        phrase: (pair, side)
        for pair, opposites in enumerate(data()["opposites"])
        for side, phrases in enumerate(opposites)
        for phrase in alternatives(phrases)
    }
    return re.compile(rf"\b(?:{'|'.join(sorted(sides, key=len, reverse=True))})\b"), sides


def _reverses(said: str, closest: Sequence[str]) -> bool:
    """Of the same word; or of any, if the evidence never takes the sentence's side."""
    theirs = {taken for one in closest for taken in _stance(one)[1]}
    return any(
        (pair, 1 - side, word) in theirs
        or {one[1] for one in theirs if one[0] == pair} == {1 - side}
        for pair, side, word in _stance(said)[1] - theirs
    )


def _contrasts(claim: str, closest: Sequence[str]) -> bool:
    """Heating for cooling, or copper for steel."""
    mine, theirs = _kinds(claim), _kinds(" ".join(closest))
    return bool({group for group, _ in mine - theirs} & {group for group, _ in theirs - mine})


def _kinds(text: str) -> set[tuple[int, int]]:
    words = re.findall(r"\w+", _OPTIONAL.sub("optional", text.lower()))
    return {_contrasting()[word] for word in words if word in _contrasting()}


@cache
def _contrasting() -> dict[str, tuple[int, int]]:
    return {
        word: (group, kind)
        for group, kinds in enumerate(data()["contrasts"])
        for kind, spellings in enumerate(alternatives(kinds))
        for word in spellings.split()
    }


def _misplaces_a_figure(said: str, statements: Sequence[str], units: Units) -> bool:
    """The sentence has words that belong to another figure of that unit, and none of its own."""
    uses = [use for n, one in enumerate(statements) for use in _uses(one, n, units)]

    def is_astray(claimed: _Use, own: _Use, rival: _Use) -> bool:
        ours, theirs = own.before, rival.before
        if own.statement == rival.statement:  # Words that lead up to both belong to neither.
            shared = min(len(ours), len(theirs))
            ours, theirs = ours[len(ours) - shared :], theirs[len(theirs) - shared :]
        mine, other = {*ours, *own.after}, {*theirs, *rival.after}
        words = {*claimed.before, *claimed.after}
        return _weight(words & (other - mine - set(own.before))) > _weight(words & (mine - other))

    for claimed in _uses(said, -1, units):
        alike = [use for use in uses if use.figure.unit == claimed.figure.unit]
        owns = [use for use in alike if use.figure == claimed.figure]
        rivals = [use for use in alike if use.figure != claimed.figure]
        if owns and all(any(is_astray(claimed, own, one) for one in rivals) for own in owns):
            return True
    return False


def _weight(words: set[str]) -> tuple[int, int]:
    """A tag says whose figure it is, whatever the other words."""
    return sum(bool(re.match(r"[a-z]+-?\d", word)) for word in words), len(words)


def _uses(text: str, statement: int, units: Units) -> Iterator[_Use]:
    # The 1 of B-1 is no amount.
    every = [one for one in placed(text, units) if not re.search(r"\w-?$", text[: one.start])]
    for unit in dict.fromkeys(one.figure.unit for one in every):
        runs: list[list[Placed]] = []  # A figure, or the ends of a range.
        for one in (one for one in every if one.figure.unit == unit):
            if not (runs and RANGE.fullmatch(text, runs[-1][-1].end, one.start)):
                runs.append([])
            runs[-1].append(one)
        cuts = [0, *(_parting(text, a[-1].end, b[0].start) for a, b in pairwise(runs)), len(text)]
        for run, (start, end) in zip(runs, pairwise(cuts), strict=True):
            before, after = _words(text[start : run[0].start]), _words(text[run[-1].end : end])
            yield from (_Use(one.figure, statement, before, after) for one in run)


def _parting(text: str, start: int, end: int) -> int:
    """At a comma or a conjunction. Where there is none, a label stands before its value."""
    return joint.start() if (joint := _JOINT.search(text, start, end)) else start


def _changes_subject(claim: str, clauses: Sequence[str]) -> bool:
    """It opens as one clause of the evidence does, and goes on as another."""
    subject, *rest = _words(_MARKER.sub("", claim)) or [""]
    own = (_MARKER.sub("", one) for one in clauses)
    worded = [words for one in own if (words := _words(one)) and not _refers_back(one)]
    if not any(subject in words[:2] for words in worded):
        return False
    overlaps = {place: len(set(rest) & set(words)) for place, words in enumerate(worded)}
    best = [worded[place] for place, n in overlaps.items() if n == max(overlaps.values())]
    return all(subject not in words and words[0] not in rest for words in best)


def _refers_back(clause: str) -> bool:
    return bool(re.match(r"(?i)(it|its|they|their|th[eo]se|this)\b", clause))


def _replaces(said: str, statements: Sequence[str], title: str) -> bool:
    """It copies the evidence, but for a noun that the evidence has nowhere."""
    known = set(_words(" ".join([title, *statements])))
    tokens = ["the", *re.findall(r"[\w-]+", said.lower())]
    copied = [["the", *re.findall(r"[\w-]+", one.lower())] for one in statements]
    for place, word in enumerate(tokens[1:-2], 1):
        before, after = tokens[place - 1], tokens[place + 1 : place + 3]
        if before in _BEFORE_A_NOUN and claims_of(word) - known and not word.endswith(("ed", "ly")):
            for other in copied:
                taken = (n - 1 for n in range(1, len(other)) if other[n : n + 2] == after)
                if any(claims_of(other[n]) - claims_of(said) for n in taken):
                    return True
    return False
