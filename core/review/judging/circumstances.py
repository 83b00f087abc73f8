"""Qualifiers and rating conditions: whether two numbers hold in the same circumstances."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.review.demands import Feature, Pick, Requirement
from core.review.judging.dossier import FLOWS, Dossier, Fact
from core.review.judging.fits import Fit
from core.review.measures import Measure
from core.review.quantities import Quantity
from core.review.submittals.statements import Statement

# The temperatures at which heat pumps and air conditioners are rated unless told otherwise.
_RATING_POINTS = (47, 95)
_MAINS_FREQUENCIES = (50, 60)
# A row's first cells say which size, output or voltage it is for.
_KEY_CELLS = 3
_FROST, _WARMEST_AIR = 18, 105


@dataclass(slots=True)
class Circumstances:
    """What else is known of a unit, which tells apart values rated at different conditions."""

    scheduled: dict[str | None, list[Measure]] = field(default_factory=dict)
    chosen: dict[str | None, list[Measure]] = field(default_factory=dict)
    """What the submittal says of this very unit, by its tag or its ordering codes."""
    facets: dict[str, frozenset[str]] = field(default_factory=dict)
    """Those that a cell of the schedule sets for the whole unit: "Prime", "Propane"."""
    titled: frozenset[str] = frozenset()
    """The terms of the schedule's title: every value of an exhaust fan is an exhaust one."""
    known: list[Quantity] = field(default_factory=list)
    duties: set[str] = field(default_factory=set)
    """What the scheduled capacities are for."""

    @staticmethod
    def of(requirements: Sequence[Requirement], dossier: Dossier) -> "Circumstances":
        around, vocabulary = Circumstances(), dossier.vocabulary
        unit = dossier.selection.scheduled
        around.titled = frozenset(vocabulary.content(unit.title) if unit else ())
        for requirement in requirements:
            demand = requirement.ask.demand
            if isinstance(demand, Measure):
                around.scheduled.setdefault(demand.key, []).append(demand)
                around.known += [demand.quantity] if demand.quantity.unit else []
            elif isinstance(demand, Feature | Pick) and re.fullmatch(
                r"\D{1,20}", requirement.place.quote
            ):
                terms = vocabulary.content(requirement.place.quote)
                for key, facet in vocabulary.catalogue.facets.items():
                    if facet.of_unit and (options := facet.options.find(terms)):
                        around.facets[key] = frozenset(options)
        for statement in dossier.statements:
            if statement.supply == "included" and (
                statement.code or statement.tags or statement.is_ticked
            ):
                for measure in dossier.readings.of(statement).measures:
                    around.chosen.setdefault(measure.key, []).append(measure)
        for measure in around.scheduled.get("capacity", ()):
            around.duties.update(measure.meaning.facets.get("duty", ()))
        # Catalogues rate flow and head loss by temperature rise, which schedules only imply.
        ends = (around.scheduled.get(key, []) for key in ("entering_water", "leaving_water"))
        for entering, leaving in zip(*ends, strict=False):
            rise = abs(entering.quantity.low - leaving.quantity.low)
            around.known.append(replace(entering.quantity, low=rise, high=rise))
        return around


def fit_facets(required: Measure, fit: Fit, dossier: Dossier, around: Circumstances) -> bool:
    wanted, found = required.meaning, fit.fact.measure.meaning
    # The other scheduled figures that this one could as well be meant for.
    siblings = [
        other.meaning.facets
        for other in around.scheduled.get(required.key, ())
        if all(o & found.facets.get(k, o) for k, o in other.meaning.facets.items())
    ]
    own = wanted.attribute.facets if wanted.attribute else ()
    for key in sorted(wanted.facets.keys() | found.facets.keys()):
        facet = dossier.vocabulary.catalogue.facets[key]
        mine, theirs = wanted.facets.get(key) or around.facets.get(key), found.facets.get(key)
        usual = facet.tacit[0] if facet.tacit else ""
        if key == "duty" and mine and theirs and _is_only_heater(mine, theirs, dossier, around):
            theirs = mine
        if mine and theirs and mine.isdisjoint(theirs):
            if not facet.is_basis:
                return False
            fit.doubted(f"It is the {min(theirs)} figure, and the {min(mine)} one is required.")
        elif mine and theirs:
            fit.score += 1.5
        elif mine and key in wanted.facets and mine.isdisjoint(facet.tacit):
            if key != "extreme":
                return False
            fit.doubted(f"It is not said to be the {min(mine)}.")
        elif mine:
            # With both a cooling and a heating figure scheduled, a silent label is the usual one.
            contested = any(other.get(key) != mine for other in siblings) and key in wanted.facets
            if contested and usual not in mine and not facet.loose:
                return False
        elif theirs and not theirs.isdisjoint(facet.options.find(tuple(sorted(around.titled)))):
            continue
        elif theirs and key in own and theirs.isdisjoint(facet.tacit):
            if key != "extreme" or required.key != "sound":
                return False
            fit.score -= 1.5
        elif theirs and usual not in theirs:
            if any(theirs & other.get(key, frozenset()) for other in siblings):
                return False
            fit.score -= 0 if facet.loose else 1.5 if facet.is_basis else 0.8
    return True


def _is_only_heater(
    mine: frozenset[str], theirs: frozenset[str], dossier: Dossier, around: Circumstances
) -> bool:
    """Whether one document's preheat coil is the other's heating coil, each having no other."""
    return mine | theirs == {"heating", "preheat"} and not (
        mine & dossier.duties or theirs & around.duties
    )


def fit_conditions(required: Measure, fit: Fit, dossier: Dossier, around: Circumstances) -> bool:
    stated = fit.fact.measure.meaning.conditions
    for condition in required.meaning.conditions:
        alike = [other for other in stated if other.dimension == condition.dimension]
        same_unit = [other for other in alike if other.unit is condition.unit]
        if any(condition.near(other) for other in same_unit or alike):
            fit.score += 2
        elif _is_octave(condition):
            return False
        elif alike and (condition.dimension != "length" or required.key == "sound"):
            fit.doubted(f"It is rated at {alike[0].text}, not at {condition.text}.")
            fit.score -= 1
        elif required.key == "capacity" and _is_cold(condition):
            fit.doubted(f"It is not said to be rated at {condition.text}.")
    if water := _other_water(required, fit.fact, dossier):
        fit.doubted(f"It is rated at {water.value}, not at the scheduled water temperature.")
    asked = {condition.dimension for condition in required.meaning.conditions}
    for condition in stated:
        if condition.dimension in asked:
            continue
        if _is_octave(condition):
            return False
        usual = [
            q
            for q in dossier.vocabulary.usual_conditions(required.key)
            if q.dimension == condition.dimension
        ]
        plausibility = _plausibility(condition, around)
        if any(map(condition.near, usual)):
            plausibility = 1.5
        elif usual and plausibility <= 0:
            fit.doubted(f"It is rated at {condition.text}, not at the usual {usual[0].text}.")
        fit.score += plausibility
    fit.score += _row_agreement(required, fit, dossier, around)
    fit.score += _flow_agreement(required, fit.fact.statement, dossier, around)
    return True


def _other_water(required: Measure, fact: Fact, dossier: Dossier) -> Measure | None:
    """The entering water beside a capacity, if a heading such as "140 °F EWT" asks for another."""
    if required.key != "capacity" or "water" not in required.meaning.terms:
        return None
    asked = [one for one in required.meaning.conditions if one.dimension == "temperature"]
    if not any(one.in_base()[0] > _WARMEST_AIR for one in asked):
        return None
    beside = [
        other.measure
        for other in dossier.facts.get("entering_water", ())
        if other.statement.path[:-1] == fact.statement.path[:-1]
        if other.measure.meaning.facets.get("duty") == fact.measure.meaning.facets.get("duty")
    ]
    agrees = any(one.near(other.quantity) for one in asked for other in beside)
    return beside[0] if beside and not agrees else None


def _is_cold(condition: Quantity) -> bool:
    """A heat pump's plain rating is at 47 °F, and says nothing of a frost."""
    return condition.dimension == "temperature" and condition.in_base()[1] < _FROST


def _is_octave(condition: Quantity) -> bool:
    return condition.dimension == "frequency" and condition.low not in _MAINS_FREQUENCIES


def _plausibility(condition: Quantity, around: Circumstances) -> float:
    """Whether a condition that the requirement does not name is one that holds for this unit."""
    chosen = (measure.quantity for measures in around.chosen.values() for measure in measures)
    known = [q for q in chosen if q.dimension == condition.dimension]
    if not known or condition.dimension == "temperature":
        known = [q for q in around.known if q.dimension == condition.dimension]
    if any(_holds(condition, quantity) for quantity in known):
        return 0.5
    if condition.dimension == "temperature" and condition.low in _RATING_POINTS:
        return -0.2
    if condition.dimension == "percent":
        return 0 if condition.low == 100 else -0.6
    return -0.9 if known else -0.1


def _holds(condition: Quantity, known: Quantity) -> bool:
    if condition.dimension == "voltage":
        # 277/480 and 347/600 overlap, but are not one system.
        is_span = any("-" in quantity.text for quantity in (condition, known))
        lowest, other = (condition.low, known.low) if is_span else (condition.high, known.high)
        return 0.95 * lowest <= known.high and other <= 1.05 * condition.high
    return condition.near(known)


def _flow_agreement(
    required: Measure, statement: Statement, dossier: Dossier, around: Circumstances
) -> float:
    """Of figures that are tabulated beside several flows, the scheduled flow picks its own."""
    if not statement.row or required.key in FLOWS or statement.tags:
        return 0
    flows = dossier.flows_beside(statement)
    if len(flows) != 1:
        flows = dossier.flows_in_row(statement)
    return 0.6 * any(
        flow.measure.quantity.near(scheduled.quantity, 0.05)
        for flow in flows
        for scheduled in around.scheduled.get(flow.measure.key, ())
    )


def _row_agreement(required: Measure, fit: Fit, dossier: Dossier, around: Circumstances) -> float:
    """In a table by size or rating, the unit's own size or rating picks the row."""
    statement = fit.fact.statement
    if statement.tags or statement.code is not None or not statement.runs_across:
        return 0
    score = 0.0
    for index, cell in enumerate(statement.row[:_KEY_CELLS]):
        for measure in dossier.readings.of(cell).measures[:1] if cell is not statement else ():
            attribute = measure.meaning.attribute
            if not attribute or not (attribute.selects or (index == 0 and not statement.models)):
                continue
            known = around.chosen.get(attribute.key) or around.scheduled.get(attribute.key)
            if known and attribute.key != required.key:
                agrees = any(_holds(measure.quantity, other.quantity) for other in known)
                score += 1 if agrees else -1
            elif attribute.key == "load":
                score += 0 if measure.quantity.high == 100 else -1
    return score
