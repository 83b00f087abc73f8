"""How well a submitted number's label fits a required one's."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.review.judging.dossier import Dossier, Fact
from core.review.labels import SIDE_WORDS, Meaning, Vocabulary
from core.review.measures import Measure
from core.review.quantities import Quantity

# Attributes whose value in a row says which of several rows is meant.
_SELECTORS = frozenset({"cri", "cct", "voltage", "phase"})
_CONTROL_VOLTS = 50
_EXTRAS = frozenset({"extend", "optional"})
# A column with this many attributes is the main data table, not a chart for one purpose.
_DATA_TABLE = 8
_RATING_POINTS = (47, 95)


@dataclass(slots=True)
class Fit:
    fact: Fact
    score: float = 0
    doubt: str = ""
    """Why the fact is related to the requirement but cannot decide it."""


@dataclass(slots=True)
class Circumstances:
    """What else is known of the unit, which tells apart values rated at different conditions."""

    scheduled: Sequence[Measure] = ()
    ordered: Sequence[Measure] = ()
    known: list[Quantity] = field(default_factory=list)


def fit(required: Measure, fact: Fact, dossier: Dossier, around: Circumstances) -> Fit | None:
    """None when the fact is about something else."""
    result = Fit(fact)
    steps = (_facets, _subject, _conditions, _source)
    return result if all(step(required, result, dossier, around) for step in steps) else None


def _facets(required: Measure, fit: Fit, dossier: Dossier, around: Circumstances) -> bool:
    wanted, found = required.meaning, fit.fact.measure.meaning
    for key in wanted.facets.keys() | found.facets.keys():
        mine, theirs = wanted.facets.get(key), found.facets.get(key)
        tacit = dossier.vocabulary.catalogue.facets[key].tacit
        if mine and theirs:
            if mine.isdisjoint(theirs):
                if key not in ("basis", "measure"):
                    return False
                fit.doubt = f"It is the {min(theirs)} figure, and the {min(mine)} one is required."
            fit.score += 1.5
        elif mine:
            if mine.isdisjoint(tacit) and key != "extreme":
                return False
            if mine.isdisjoint(tacit):
                fit.doubt = f"It is not said to be the {min(mine)}."
            elif tacit[0] not in mine and _contested(required, key, around):
                return False
        elif theirs:
            if theirs.isdisjoint(tacit) and key in (
                wanted.attribute.facets if wanted.attribute else ()
            ):
                if key != "extreme" or fit.fact.measure.key in (
                    "airflow",
                    "water_flow",
                    "heat_input",
                    "capacity",
                    "temperature_rating",
                    "ambient",
                ):
                    return False
                fit.score -= 1.5
            elif tacit and tacit[0] not in theirs:
                if any(
                    m.key == required.key and theirs & m.meaning.facets.get(key, frozenset())
                    for m in around.scheduled
                ):
                    return False
                fit.score -= 0.8 if key in ("duty", "basis", "season", "circuit") else 0
    return True


def _contested(required: Measure, key: str, around: Circumstances) -> bool:
    """Whether the schedule has this attribute twice, so that a silent label could be either."""
    mine = required.meaning.facets[key]
    return key not in ("end", "service", "filter") and any(
        other.key == required.key and other.meaning.facets.get(key) != mine
        for other in around.scheduled
    )


def is_vague(clause: Meaning, known: frozenset[str]) -> bool:
    """Whether a clause has words that may make its number another one: a hole in the vent."""
    is_length = clause.unit is not None and clause.unit.dimension == "length"
    return len(clause.near_words - known - clause.parts) > (0 if is_length else 2)


def own_parts(meaning: Meaning, vocabulary: Vocabulary) -> frozenset[str]:
    return meaning.parts - vocabulary.own_names


def _subject(required: Measure, fit: Fit, dossier: Dossier, around: Circumstances) -> bool:
    """Whether both numbers are of the same thing: the base rail's height is not the unit's."""
    vocabulary = dossier.vocabulary
    wanted, found = required.meaning, fit.fact.measure.meaning
    attribute = wanted.attribute
    if wanted.words & SIDE_WORDS != found.words & SIDE_WORDS:
        if wanted.words & SIDE_WORDS and found.words & SIDE_WORDS:
            return False
        fit.doubt = "One is round or a single size, and the other has two sides."
    body = vocabulary.catalogue.body
    mine, theirs = own_parts(wanted, vocabulary), own_parts(found, vocabulary)
    shared = (wanted.words & found.words) - SIDE_WORDS
    near_shared = shared & (wanted.near_words | found.near_words)
    same_part = not vocabulary.same_parts(mine).isdisjoint(theirs)
    # A heading far above a number may be about something else, so only near parts veto.
    near_theirs = (
        (theirs - body) & found.near_words if not fit.fact.measure.in_prose else theirs - body
    )
    broad = attribute is None or attribute.broad
    general = attribute is not None and attribute.general
    if same_part:
        fit.score += 1.5 + 0.5 * (mine == theirs)
        narrower = theirs - vocabulary.same_parts(mine) - body
        if broad and narrower and mine <= body:
            fit.doubt = f"It is of the {vocabulary.part_names(narrower)}."
    elif mine and theirs and (mine | theirs) - body and (required.in_prose or broad):
        if mine - body and theirs - body or broad or required.key == "warranty":
            return False
        fit.score -= 1
    elif mine - body and (required.in_prose or (broad and mine & wanted.near_words)):
        if broad and not shared:
            return False
        if not (shared or general):
            fit.doubt = f"It is not said to be of the {vocabulary.part_names(mine - body)}."
    elif theirs - body:
        fit.score -= 1 if near_theirs else 0.3
        if (
            near_theirs
            and not shared
            and not found.terms & body
            and (broad or required.key in _OF_THE_WHOLE)
        ):
            fit.doubt = f"It is of the {vocabulary.part_names(near_theirs)}."
    fit.score += 0.7 * min(3, len(near_shared)) + 0.3 * min(3, len(shared - near_shared))
    fit.score -= min(1.2, 0.3 * len(found.near_words - wanted.words))
    if attribute is None:
        return _same_wording(wanted, found, same_part, fit)
    if required.in_prose and not shared and not general and is_vague(wanted, found.terms):
        fit.doubt = fit.doubt or "The clause may be about something else."
    if attribute.prefers & found.terms:
        fit.score += 0.8
    if "nominal" in found.terms and "nominal" not in wanted.terms:
        fit.score -= 0.6
        if required.key == "capacity":
            fit.doubt = "It is a nominal size, not a rated capacity."
    if attribute.broad and not same_part and not shared:
        if (
            wanted.near_words - SIDE_WORDS - body
            and not required.in_prose
            and found.near_words - SIDE_WORDS
        ):
            return False
        loose = len(found.near_words - body - SIDE_WORDS) > (fit.fact.measure.in_prose and 3)
        sized = (
            attribute.unit is not None
            and attribute.unit.dimension in ("length", "area", "temperature")
            or attribute.unit is None
        )
        if sized and (loose or wanted.near_words - body - SIDE_WORDS):
            fit.doubt = fit.doubt or "Its label does not clearly name the same thing."
    return True


_OF_THE_WHOLE = frozenset({"voltage", "phase", "warranty", "mca", "mocp"})


def _same_wording(wanted: Meaning, found: Meaning, same_part: bool, fit: Fit) -> bool:
    """With no attribute to go by, the labels themselves must agree."""
    mine, theirs = (
        (wanted.near_words - SIDE_WORDS) or wanted.words - SIDE_WORDS,
        found.words | found.terms,
    )
    shared = mine & theirs
    if not shared and not same_part:
        return False
    back = len((found.near_words - SIDE_WORDS) & wanted.terms) / max(
        1, len(found.near_words - SIDE_WORDS)
    )
    if (
        len(shared) < 0.6 * len(mine)
        and not (len(shared) >= 2 and back >= 0.6)
        and not (same_part and not mine - wanted.parts)
    ):
        fit.doubt = "Its label is only similar."
    elif back < 0.5 and not fit.fact.measure.in_prose:
        fit.doubt = "Its label is only similar."
    if (
        wanted.terms & {"minimum", "maximum"}
        and found.limit
        and wanted.limit != found.limit
        and not wanted.near_words
    ):
        fit.score -= 1
    return True


def _conditions(required: Measure, fit: Fit, dossier: Dossier, around: Circumstances) -> bool:
    statement = fit.fact.statement
    stated = list(fit.fact.measure.meaning.conditions)
    for condition in required.meaning.conditions:
        alike = [other for other in stated if other.dimension == condition.dimension]
        same_unit = [other for other in alike if other.unit is condition.unit]
        if any(condition.near(other) for other in same_unit or alike):
            fit.score += 2
        elif alike and condition.dimension == "frequency":
            return False
        elif alike and condition.dimension != "length":
            fit.doubt = f"It is rated at {alike[0].text}, not at {condition.text}."
            fit.score -= 1
        elif condition.dimension == "frequency":
            return False
        stated = [other for other in stated if other not in alike]
    if required.key == "sound" and any(
        c.dimension == "frequency" and c.low not in (50, 60) for c in stated
    ):
        return False
    if required.key not in _SELECTORS and len(statement.row) > 2 and not statement.tags:
        beside = (
            m
            for other in statement.row[:4]
            if other is not statement
            for m in dossier.readings.of(other).measures
        )
        stated += [m.quantity for m in beside if m.key in _SELECTORS and m.quantity.unit]
    for condition in stated:
        known = [m.quantity for m in around.ordered if m.quantity.dimension == condition.dimension]
        known = known or [q for q in around.known if q.dimension == condition.dimension]
        if any(_holds(condition, quantity) for quantity in known):
            fit.score += 0.5
        elif condition.dimension == "temperature" and condition.low in _RATING_POINTS:
            fit.score -= 0.2
        else:
            fit.score -= 0.9 if known else 0.1
    return True


def _holds(condition: Quantity, known: Quantity) -> bool:
    if condition.dimension == "voltage":
        return 0.95 * condition.low <= known.high and known.low <= 1.05 * condition.high
    return condition.near(known)


def _source(required: Measure, fit: Fit, dossier: Dossier, around: Circumstances) -> bool:
    """Prefer what is said of this very unit, in a table, in the required unit."""
    statement, measure = fit.fact.statement, fit.fact.measure
    fit.score += 1.2 if statement.tags or statement.models else 0.3 if statement.page_tags else 0
    fit.score += 2 * statement.marked if not statement.models else 0
    if (
        required.key == "voltage"
        and measure.quantity.high < _CONTROL_VOLTS < required.quantity.high
    ):
        return False
    fit.score += 2.5 if statement.code and required.key in _SELECTORS else 0
    fit.score -= 0.8 if measure.in_prose and not statement.flag else 0
    fit.score -= 1 if measure.meaning.near_words & (_EXTRAS - required.meaning.terms) else 0
    fit.score += 0.6 if dossier.readings.breadth(statement.row) >= _DATA_TABLE else 0
    fit.score -= 0.1 if measure.quantity.unit is not required.quantity.unit else 0
    fit.score -= 1 if measure.key != required.key else 0
    if (
        ("_weighted" in required.quantity.unit.hints)
        != ("_weighted" in measure.quantity.unit.hints)
        if required.quantity.unit
        and measure.quantity.unit
        and required.meaning.unit_printed
        and measure.meaning.unit_printed
        else False
    ):
        fit.doubt = "One is A-weighted and the other is not."
    if not measure.meaning.unit_printed and measure.meaning.unit and required.meaning.unit_printed:
        fit.score -= 0.5
    return True
