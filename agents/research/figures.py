"""The numbers of a text, each with its unit and its place, however they are spelled."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from agents.research.keywords import data
from core.review.lexicon import fold
from core.review.quantities import Units, to_number

_DIGITS = (
    r"(?:(?<![\w)\"'°%])-)?"
    r"(?:(?:\d+[- ])?\d{1,2}/(?:2|3|4|8|16|32|64)(?![\d/])|\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)"
    r"|\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
)
_RATIO = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?) ?(?::|-?to-?) ?(1)(?![\d,]?\d|\.\d)|(\d+):(\d+)")
RANGE = re.compile(r" ?(?:-|to|and|or|x|by) ?")


class Figure(NamedTuple):
    value: float | tuple[float, float]
    unit: str | None
    """Without "w.g.": "65 ft" is a fair way to say "65 ft of head"."""


class Placed(NamedTuple):
    start: int
    end: int
    figure: Figure


def figures(text: str, units: Units) -> set[Figure]:
    return {one.figure for one in placed(fold(text), units)}


def placed(text: str, units: Units) -> list[Placed]:
    """In a text that is folded already, and in its order."""
    words = {"one": 1, **data()["numbers"]}
    found = [
        Placed(*one.span(), Figure((float(one[1] or one[3]), float(one[2] or one[4])), None))
        for one in _RATIO.finditer(text)
    ]
    text = _RATIO.sub(lambda ratio: ";" * len(ratio[0]), text)
    following: tuple[int, str | None] = (len(text), None)
    for match in reversed(list(_number().finditer(text))):
        after = units.at(text, match.end())
        # "5 in the ..." and "5 a day" have no unit, though "5 A" and "5 in." do.
        if after and after[2] and re.match(r" [a-z]+ [a-z]", text[match.end() :]):
            after = None
        unit, end = (_short(after[0].name), after[1]) if after else (None, match.end())
        if unit is None and RANGE.fullmatch(text, end, following[0]):
            unit = following[1]
        following = match.start(), unit
        spelled = [words.get(word.casefold(), 0) for word in match.groups()[1:] if word]
        if spelled != [1] or unit:
            value = float(sum(spelled)) if spelled else to_number(match[1])
            found.append(Placed(match.start(), end, Figure(value, unit)))
    return sorted(found, key=lambda one: one.start)


def loose_units(text: str, units: Units) -> Iterator[str]:
    """Those that stand by themselves, and so belong to no one number."""
    for start in re.finditer(r"(?<![\w°])(?<!\d[ -])[^\s\d]", text := fold(text)):
        if found := units.at(text, start.start()):
            yield _short(found[0].name)


def _short(unit: str) -> str:
    return re.sub(r"\.?( w\.g\.)?$", "", unit)


@cache
def _number() -> re.Pattern[str]:
    words = "|".join(data()["numbers"])
    tens = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    return re.compile(
        rf"(?i)({_DIGITS})|\b({tens})[- ](one|{words})\b|\b({words}|one(?=[- ]\w))\b(?: \(\d+\))?"
    )
