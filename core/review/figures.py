"""Figures that the trade writes as idioms: L/240, G90, 2 FCAN, years 2 through 5."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache

from core.review.catalogue import DATA, Attribute
from core.review.labels import Meaning, Path, Vocabulary
from core.review.measures import Measure
from core.review.quantities import Quantity

_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "fif": 5, "ten": 10}


@dataclass(frozen=True, slots=True)
class _Idiom:
    """data/figures.toml explains each field."""

    attribute: str
    cue: str
    patterns: list[str]
    unit: str = ""
    times: float = 1
    worth: float = 0
    asked_above: float = 0


@dataclass(frozen=True, slots=True)
class _Idioms:
    idioms: tuple[_Idiom, ...]
    attributes: dict[str, Attribute]
    any_cue: re.Pattern[str]


@cache
def _load() -> _Idioms:
    data = tomllib.loads((DATA / "figures.toml").read_text(encoding="utf-8"))
    attributes = {
        key: Attribute(
            key, own.pop("name"), own.pop("rule"), (), topic="other", general=True, wide=True
        )
        for key, own in data.items()
        if "name" in own
    }
    idioms = tuple(_Idiom(**{"attribute": key} | own) for key, own in data.items())
    return _Idioms(idioms, attributes, re.compile("|".join(i.cue for i in idioms), re.I))


def take_figures(path: Path, text: str, vocabulary: Vocabulary) -> tuple[list[Measure], str]:
    """The figures of a folded sentence or cell, and the text with them blanked out."""
    known, label = _load(), f"{path[-1]}: " if path else ""
    said, measures = label + text, []
    if not known.any_cue.search(said):
        return [], text
    for idiom in (idiom for idiom in known.idioms if re.search(idiom.cue, label + text, re.I)):
        for pattern in idiom.patterns:
            for found in re.finditer(pattern, said, re.I):
                start, end = max(0, found.start() - len(label)), found.end() - len(label)
                if end > 0:
                    measures.append(_measure(idiom, found, (start, end), path, text, vocabulary))
                    said = f"{said[: found.start()]}{' ' * len(found[0])}{said[found.end() :]}"
    return measures, said[len(label) :]


def is_implied(measure: Measure) -> bool:
    """Whether a figure only defines a term, as L70 does a lamp's life."""
    floors = (idiom.asked_above for idiom in _load().idioms if idiom.attribute == measure.key)
    return 0 < measure.quantity.low <= max(floors, default=0)


def _measure(
    idiom: _Idiom,
    found: re.Match[str],
    span: tuple[int, int],
    path: Path,
    text: str,
    vocabulary: Vocabulary,
) -> Measure:
    printed = next(filter(None, found.groups()), "").lower()
    number = idiom.times * (idiom.worth or _WORDS.get(printed) or float(printed.replace(",", "")))
    unit, value = vocabulary.units.by_name.get(idiom.unit), text[slice(*span)].strip(" :,")
    attribute = _load().attributes.get(idiom.attribute) or vocabulary.attributes[idiom.attribute]
    about = vocabulary.meaning((*path, text[: span[0]] + text[span[1] :]), unit)
    meaning = Meaning(attribute, unit, parts=about.parts, terms=about.terms)
    if unit:
        meaning = replace(meaning, words=about.words, near_words=about.near_words & about.parts)
    return Measure(meaning, Quantity(number, number, unit, value, *span), value, attribute.name)
