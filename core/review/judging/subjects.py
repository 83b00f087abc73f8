"""Whether two numbers are of the same thing: the base rail's height is not the unit's."""

import re

from core.review.judging.fits import Fit
from core.review.labels import SIDE_WORDS, Meaning, Vocabulary
from core.review.measures import Measure

_UNCLEAR = "Its label does not clearly name the same thing."
_SIMILAR = "Its label is only similar."
# Many attributes share these, so the unit alone does not say which one a number is.
_CROWDED = frozenset({"pressure", "current", "flow", "power", "temperature", "length", "percent"})
# A coil's coating and a cabinet's paint each have their own.
_OF_ONE_PART = ("salt_spray",)
_HOTTEST_AIR, _FREEZING = 150, 40
_THE_REST = re.compile(r"\b(?:balance|remainder|remaining|other)\b", re.I)


def own_parts(meaning: Meaning, vocabulary: Vocabulary) -> frozenset[str]:
    is_gauge = meaning.attribute is not None and meaning.attribute.key == "gauge"
    return meaning.parts - vocabulary.own_names - set(vocabulary.content("gauge") * is_gauge)


def is_vague(clause: Meaning, known: frozenset[str]) -> bool:
    """Whether a clause has words that may make its number another one: a hole in the vent."""
    if clause.attribute and clause.attribute.key == "ambient" and "ambient" in clause.terms:
        return False
    is_length = clause.unit is not None and clause.unit.dimension == "length"
    return len(clause.near_words - known - clause.parts - SIDE_WORDS) > (0 if is_length else 2)


def worded_alike(wanted: Meaning, found: Meaning) -> bool:
    """Whether one label repeats the other, whatever the vocabulary makes of either."""
    mine, theirs = wanted.wording, found.wording
    if not mine or not theirs:
        return False
    if mine == theirs:
        return True
    return len(mine) > 1 and mine <= found.terms and len(theirs - wanted.terms) <= 2


def fit_subject(required: Measure, fit: Fit, vocabulary: Vocabulary) -> bool:
    wanted, found = required.meaning, fit.fact.measure.meaning
    my_side, their_side = wanted.words & SIDE_WORDS, found.words & SIDE_WORDS
    if my_side != their_side:
        if my_side and their_side:
            return False
        fit.doubted("One is round or a single size, and the other has two sides.")
    if not _fit_thing(required, fit, vocabulary):
        return False
    shared = (wanted.words & found.words) - SIDE_WORDS
    near = shared & (wanted.near_words | found.near_words)
    fit.score += 0.8 * min(3, len(near)) + 0.3 * min(3, len(shared - near))
    fit.score -= min(1.2, 0.3 * len(found.near_words - wanted.terms))
    same_part = not vocabulary.same_parts(own_parts(wanted, vocabulary)).isdisjoint(found.parts)
    alike = worded_alike(wanted, found) and not (
        required.in_prose and wanted.parts and not same_part
    )
    if not _fit_parts(required, fit, vocabulary, same_part, bool(shared) or alike):
        return False
    if alike:
        fit.score += 0.4 + 0.4 * bool(wanted.near_words)
    elif wanted.attribute is None:
        return _fit_by_words(required, fit, same_part)
    elif not same_part and not shared:
        return _fit_without_shared_words(required, fit, vocabulary)
    return True


def _fit_thing(required: Measure, fit: Fit, vocabulary: Vocabulary) -> bool:
    """Cylinders are not counted for batteries, nor is a hanger wire's gauge the housing's."""
    wanted, statement = required.meaning, fit.fact.statement
    found = fit.fact.measure
    if found.key == "ambient" != required.key and required.quantity.in_base()[1] > _HOTTEST_AIR:
        return False
    theirs = own_parts(found.meaning, vocabulary) - vocabulary.catalogue.body
    if found.key == "ambient" and "indoor" in found.meaning.near_words - wanted.terms:
        return False
    is_coldest = required.key == "ambient" and required.in_prose and required.limit == "at_most"
    is_point = found.quantity.low == found.quantity.high
    if is_coldest and is_point and found.quantity.in_base()[0] > _FREEZING:
        fit.doubted("It may be a rating condition, not a limit of operation.")
    is_rest = required.key == "warranty" and _THE_REST.search(f"{statement.label} {statement.text}")
    if is_rest and wanted.parts and not theirs:
        fit.doubted("It is for the parts that have no warranty of their own.")
    asks_rest = required.key == "warranty" and _THE_REST.search(required.name)
    if asks_rest and not is_rest and found.meaning.parts - vocabulary.own_names:
        fit.doubted("It is one part's warranty, and the clause is about the others.")
    if "manifold" in found.meaning.terms - wanted.terms and required.key == "gas_pressure":
        return False
    if required.key in _OF_ONE_PART and theirs and theirs.isdisjoint(wanted.parts):
        return False
    counted = wanted.attribute.counts & wanted.terms if wanted.attribute else None
    if required.key == "quantity" and counted and counted.isdisjoint(found.meaning.terms):
        return False
    return not required.thing or required.thing in vocabulary.content(
        f"{statement.label} {statement.text}"
    )


def _fit_parts(
    required: Measure, fit: Fit, vocabulary: Vocabulary, same_part: bool, related: bool
) -> bool:
    wanted, submitted = required.meaning, fit.fact.measure
    attribute, body = wanted.attribute, vocabulary.catalogue.body
    mine, theirs = own_parts(wanted, vocabulary), own_parts(submitted.meaning, vocabulary)
    broad = attribute is None or attribute.broad
    general = attribute is not None and attribute.general
    # A heading far above a number may be about something else, so only near parts weigh fully.
    near_mine = mine - body if required.in_prose else (mine - body) & wanted.near_words
    near_theirs = (
        theirs - body if submitted.in_prose else (theirs - body) & submitted.meaning.near_words
    )
    if same_part:
        fit.score += 1.5 + 0.5 * (mine == theirs)
        narrower = theirs - vocabulary.same_parts(mine) - body
        if broad and narrower and mine <= body:
            fit.doubted(f"It is of the {vocabulary.part_names(narrower)}.")
    elif mine and theirs and (mine | theirs) - body and (required.in_prose or broad):
        if (near_mine and near_theirs) or (broad and not related) or required.key == "warranty":
            return False
        fit.score -= 1
    elif near_mine and (required.in_prose or broad) and not related:
        if broad and not (fit.fact.statement.tags and not submitted.meaning.near_words):
            return False
        # A pump has one speed, which is its motor's.
        is_driver = (
            required.key in ("speed", "speeds", "ambient", "temperature_rise") and not theirs
        )
        is_driver = is_driver or (near_mine <= {"driver", "ballast"} and not theirs)
        if not general and required.in_prose and not is_driver:
            fit.doubted(f"It is not said to be of the {vocabulary.part_names(near_mine)}.")
    elif theirs - body:
        fit.score -= 1 if near_theirs else 0.3
        of_the_whole = broad or (attribute is not None and attribute.whole)
        if near_theirs and of_the_whole and not related and not submitted.meaning.terms & body:
            fit.doubted(f"It is of the {vocabulary.part_names(near_theirs)}.")
    return True


def _fit_without_shared_words(required: Measure, fit: Fit, vocabulary: Vocabulary) -> bool:
    """The attribute is all that the two labels have in common."""
    wanted, submitted = required.meaning, fit.fact.measure
    attribute, ignored = wanted.attribute, vocabulary.catalogue.body | SIDE_WORDS
    assert attribute
    if attribute.key == "temperature_rating":
        ignored |= set(vocabulary.content("continuous water liquid medium media service"))
    mine, theirs = wanted.near_words - ignored, submitted.meaning.near_words - ignored
    dimension = attribute.unit.dimension if attribute.unit else None
    if attribute.broad and mine and theirs and not required.in_prose:
        return False
    if required.in_prose and not attribute.general and is_vague(wanted, submitted.meaning.terms):
        fit.doubted("The clause may be about something else.")
    elif attribute.broad and dimension in (None, "length", "area", "temperature"):
        spare = (
            3
            if submitted.in_prose
            else 1
            if dimension == "length" and submitted.meaning.named
            else 0
        )
        if len(theirs) > spare or (mine - wanted.parts and not required.in_prose):
            fit.doubted(_UNCLEAR)
    elif (
        dimension in _CROWDED and not required.in_prose and len(mine - wanted.parts) > 1 and theirs
    ):
        fit.doubted(_UNCLEAR)
    if (
        dimension in _CROWDED
        and not submitted.meaning.named
        and len(theirs) > (2 if submitted.in_prose else 0)
    ):
        fit.doubted(_UNCLEAR)
    is_plain = attribute.key in submitted.meaning.terms and dimension in ("current", "percent")
    if attribute.unit and not submitted.meaning.unit_printed and theirs and not is_plain:
        fit.doubted("It has no unit, and its label says more than the requirement's.")
    return True


def _fit_by_words(required: Measure, fit: Fit, same_part: bool) -> bool:
    """With no attribute to go by, the labels themselves must agree."""
    wanted, submitted = required.meaning, fit.fact.measure
    found = submitted.meaning
    mine = (wanted.near_words - SIDE_WORDS) or wanted.words - SIDE_WORDS
    theirs = found.near_words - SIDE_WORDS
    shared = mine & found.terms
    returned = len(theirs & wanted.terms) / len(theirs) if theirs else 1
    if not shared and not same_part and not (theirs and returned == 1):
        return False
    enough = (
        len(shared) >= 0.6 * len(mine)
        or (len(theirs) > (0 if required.in_prose else 1) and returned == 1)
        or (len(shared) >= 2 and returned >= 0.6)
        or (same_part and not mine - wanted.parts)
    )
    if not enough or (returned < 0.5 and not submitted.in_prose):
        fit.doubted(_SIMILAR)
    return True
