"""The numbers of a clause as demands: which way each binds, and what it is said of."""

import re
from dataclasses import replace
from itertools import pairwise

from core.review.demands import Ask, Sides
from core.review.duty_points import duty_pressures
from core.review.features import core_of, head_and_tail, shorten, titled
from core.review.figures import is_implied
from core.review.labels import SIDE_WORDS, Path, Vocabulary, with_facet
from core.review.lexicon import alternatives
from core.review.measures import Measure
from core.review.mentions import phrases
from core.review.prose import sentence_measures
from core.review.quantities import Limit
from core.review.things import thing_in

# In °F. A temperature that a product must stand is its upper end above this, and its lower below.
_MILD = 65
_HOTTEST_AIR = 150
_TEMPERATURES = ("ambient", "temperature_rating")
_SIZES = ("height", "width", "depth", "diameter")
_OF_SUPPLY = ("voltage", "phase", "frequency")


def measures_asked(text: str, path: Path, vocabulary: Vocabulary) -> list[Measure]:
    language = vocabulary.language
    measures = sentence_measures(path, text, vocabulary)
    is_warranty = language.warranty.search(f"{' '.join(path)} {text}")
    period = language.period.search(text) if is_warranty else None
    if period and all(measure.key != "warranty" for measure in measures):
        # Under a warranty, a period is its length, however the sentence leads up to it.
        measures = sentence_measures((*path, "Warranty"), text, vocabulary)
        if all(measure.key != "warranty" for measure in measures):
            measures = sentence_measures(path, f"Warranty: {period[0]}", vocabulary)
    measures += duty_pressures(measures, text, vocabulary)
    return [_as_rating(measure, text, vocabulary) for measure in measures]


def _as_rating(measure: Measure, clause: str, vocabulary: Vocabulary) -> Measure:
    """What must work "up to 3,300 ft", or is warranted "within five years", may do more."""
    language, meaning, quantity = vocabulary.language, measure.meaning, measure.quantity
    if measure.key in _TEMPERATURES and re.search(r"(?i)\b(?:above|over) ambient", measure.name):
        return replace(measure, meaning=replace(meaning, attribute=None))
    if measure.key == "temperature_rating" and language.surroundings.search(clause):
        meaning = replace(meaning, attribute=vocabulary.attributes["ambient"])
        measure = replace(measure, meaning=meaning)
    elif measure.key == "ambient" and quantity.in_base()[0] > _HOTTEST_AIR:
        meaning = replace(meaning, attribute=vocabulary.attributes["temperature_rating"])
        measure = replace(measure, meaning=meaning)
    of_part = meaning.parts & meaning.near_words - vocabulary.catalogue.body
    if measure.key in _SIZES and of_part and not (measure.limit or meaning.limit):
        # A unit must fit its room, but a bowl or a dial must be as large as was asked.
        return replace(measure, limit="at_least")
    if measure.key is None and not measure.limit and quantity.low == quantity.high:
        is_rating = language.rated_for.search(measure.name) and quantity.dimension != "length"
        return replace(measure, limit="at_least") if is_rating and quantity.low > 0 else measure
    if measure.key not in alternatives(language.source["ratings"]) or quantity.low != quantity.high:
        return measure
    limit: Limit = "at_least"
    if measure.key in _TEMPERATURES:
        is_rating = language.capability.search(clause) and not language.outcome.search(clause)
        if not is_rating:
            return measure
        limit = "at_most" if quantity.in_base()[0] < _MILD else "at_least"
        extreme = "minimum" if limit == "at_most" else "maximum"
        meaning = with_facet(meaning, "extreme", None if measure.key == "ambient" else extreme)
    elif measure.key == "runtime" or measure.limit != "at_most":
        return measure
    elif measure.key == "gas_pressure":
        if not language.capability.search(clause) or not re.search(r"(?i)\bup to\b", clause):
            return measure
        meaning = with_facet(meaning, "extreme", "maximum")
    quantity, meaning = replace(quantity, bound=None), replace(meaning, limit=None)
    return replace(measure, quantity=quantity, meaning=meaning, limit=limit)


def amount_asks(
    measures: list[Measure], clause: str, subject: str, vocabulary: Vocabulary
) -> list[Ask]:
    measures = [_of_thing(m, subject, vocabulary) for m in measures if not is_implied(m)]
    measures = _with_own_supply(measures, clause, vocabulary)
    sides = [measure for measure in measures if measure.meaning.words & SIDE_WORDS]
    asks = [_ask(m, subject, vocabulary) for m in measures if len(sides) < 2 or m not in sides]
    asks = [replace(ask, conditional=_is_one_of(ask, measures, clause)) for ask in asks]
    if len(sides) > 1:
        value = clause[sides[0].quantity.start : sides[-1].quantity.end]
        limited = tuple(replace(side, limit=sides[0].limit) for side in sides)
        asks.append(Ask(shorten(subject or clause), value, Sides(limited)))
    return asks


def _is_one_of(ask: Ask, measures: list[Measure], clause: str) -> bool:
    """Missing one of "3000 K, 3500 K or 4000 K" is no deviation."""
    key = ask.demand.key if isinstance(ask.demand, Measure) else None
    alike = [measure.quantity for measure in measures if key and measure.key == key]
    gaps = [clause[one.end : other.start].strip(" ,").lower() for one, other in pairwise(alike)]
    return "or" in gaps and set(gaps) <= {"or", ""}


def _of_thing(measure: Measure, subject: str, vocabulary: Vocabulary) -> Measure:
    """A hanger wire's gauge is not the housing's."""
    attribute = measure.meaning.attribute
    if attribute is None or attribute.general:
        return measure
    return replace(measure, thing=thing_in(subject, vocabulary))


def _with_own_supply(measures: list[Measure], clause: str, vocabulary: Vocabulary) -> list[Measure]:
    """The supply of a receptacle or of the controls is not the unit's."""
    supply = [measure for measure in measures if measure.key in _OF_SUPPLY]
    if not supply:
        return measures
    unit = set(vocabulary.content(vocabulary.language.source["supplied_with_unit"]))
    nouns = core_of(head_and_tail(_after_supply(supply, clause), vocabulary)[0], vocabulary)
    is_accessory = nouns and nouns[-1].isalpha() and unit.isdisjoint(nouns)
    parts = supply[0].meaning.parts - vocabulary.catalogue.body - vocabulary.own_names
    others = sorted(parts) if unit.isdisjoint(parts) else []
    thing = nouns[-1] if is_accessory else next(iter(others), "")
    return [replace(m, thing=thing or m.thing) if m.key in _OF_SUPPLY else m for m in measures]


def accessories(asks: list[Ask], clause: str, vocabulary: Vocabulary) -> list[str]:
    """A "115 V convenience outlet" asks for the outlet, and not only for its voltage."""
    measures = (ask.demand for ask in asks if isinstance(ask.demand, Measure))
    supply = [measure for measure in measures if measure.key in _OF_SUPPLY]
    if not supply or not supply[0].thing:
        return []
    name = _after_supply(supply, clause).strip(" .,-")
    return [name] if supply[0].thing in vocabulary.content(name) else []


def _after_supply(supply: list[Measure], clause: str) -> str:
    last = max(measure.quantity.end for measure in supply)
    return clause[last : next((end for _, end in phrases(clause) if end >= last), None)]


def _ask(measure: Measure, subject: str, vocabulary: Vocabulary) -> Ask:
    attribute = measure.meaning.attribute
    nearest = measure.name.removeprefix(subject)
    nearest = vocabulary.language.leading_verb.sub("", nearest) or measure.value
    if attribute is None:
        says_more = core_of(nearest.replace(measure.quantity.text, ""), vocabulary)
        name = titled(subject, nearest if says_more else subject or nearest, vocabulary)
        return Ask(name, measure.value, measure)
    if len(subject.split()) > 6 or not core_of(subject, vocabulary):
        parts = measure.meaning.parts & measure.meaning.near_words
        subject = vocabulary.part_names(parts)
    is_plain = set(vocabulary.content(subject)) <= attribute.vocabulary | vocabulary.own_names
    name = attribute.name if is_plain else titled(subject, attribute.name, vocabulary)
    return Ask(name, measure.value, measure)
