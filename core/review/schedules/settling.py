"""What a cell means in the light of the other cells of its unit."""

import re
from dataclasses import replace

from core.review.circuits import are_swapped, swapped
from core.review.demands import Ask, Demand, Requirement, Settled
from core.review.labels import Vocabulary, with_facet
from core.review.measures import Measure
from core.review.schedules.fields import name_of

_TOTAL = re.compile(r"\b(?:total|combined|plant|system)\b", re.I)


def settled(requirements: list[Requirement], vocabulary: Vocabulary) -> list[Requirement]:
    return _settle_circuits(_settle_kilowatts(_settle_extremes(requirements), vocabulary))


def settle_totals(requirements: list[Requirement], units: int) -> list[Requirement]:
    """Set aside a total that is the sum of the figure for each of the row's several units."""
    measures = [r.ask.demand for r in requirements if isinstance(r.ask.demand, Measure)]
    counts = {units} | {
        r.ask.demand.quantity.high
        for r in requirements
        if isinstance(r.ask.demand, Measure) and re.fullmatch(r"(?i)qty\.?|quantity", r.label)
    }

    def is_sum(total: Demand) -> bool:
        return isinstance(total, Measure) and any(
            total.quantity.near(replace(each.quantity, high=each.quantity.high * count))
            for each in measures
            for count in counts
            if count > 1 and each is not total and each.key and each.key == total.key
        )

    summed = Settled("not_applicable", "It is the total of several units, each checked alone.")
    return [
        replace(r, ask=replace(r.ask, demand=summed))
        if _TOTAL.search(r.label) and is_sum(r.ask.demand)
        else r
        for r in requirements
    ]


def _settle_kilowatts(requirements: list[Requirement], vocabulary: Vocabulary) -> list[Requirement]:
    """Beside a capacity in MBH or tons, a bare "cooling kW" is the power that it draws."""

    def in_watts(demand: Demand) -> bool | None:
        if not isinstance(demand, Measure) or demand.key != "capacity" or not demand.quantity.unit:
            return None
        return "_watt" in demand.quantity.unit.hints

    if False not in map(in_watts, (r.ask.demand for r in requirements)):
        return requirements
    settled = []
    for requirement in requirements:
        demand = requirement.ask.demand
        bare = isinstance(demand, Measure) and demand.meaning.wording <= {"cool"}
        if isinstance(demand, Measure) and bare and in_watts(demand):
            power = vocabulary.attributes["input_power"]
            demand = replace(demand, meaning=replace(demand.meaning, attribute=power))
            requirement = replace(requirement, ask=Ask(power.name, requirement.ask.value, demand))
        settled.append(requirement)
    return settled


def _settle_circuits(requirements: list[Requirement]) -> list[Requirement]:
    """Make the hotter of an exchanger's circuits its hot one."""
    if not are_swapped(r.ask.demand for r in requirements if isinstance(r.ask.demand, Measure)):
        return requirements
    turned = []
    for requirement in requirements:
        if isinstance(demand := requirement.ask.demand, Measure):
            name = name_of(swapped(demand), tuple(requirement.label.split(" / ")), 1)
            ask = replace(requirement.ask, demand=swapped(demand), name=name)
            requirement = replace(requirement, ask=ask)
        turned.append(requirement)
    return turned


def _settle_extremes(requirements: list[Requirement]) -> list[Requirement]:
    """Decide whether "min." names a quantity or limits it.

    MIN. INPUT beside MAX. INPUT are two quantities. MIN. OUTPUT alone is the least output that
    will do.
    """
    measures = [r.ask.demand for r in requirements if isinstance(r.ask.demand, Measure)]
    limits: dict[str | None, set[str | None]] = {}
    for measure in measures:
        limits.setdefault(measure.key, set()).add(measure.meaning.limit)
    return [
        settle_extreme(r)
        if isinstance(m := r.ask.demand, Measure) and not limits[m.key] >= {"at_least", "at_most"}
        else _as_end_of_range(r)
        for r in requirements
    ]


def _as_end_of_range(requirement: Requirement) -> Requirement:
    """Beside a minimum water flow, the maximum is the most that the unit must be able to take."""
    measure = requirement.ask.demand
    if not isinstance(measure, Measure) or measure.key != "water_flow":
        return requirement
    if "maximum" in measure.meaning.facets.get("extreme", ()) and not measure.tolerance:
        measure = replace(measure, limit="at_least")
    return replace(requirement, ask=replace(requirement.ask, demand=measure))


def settle_extreme(requirement: Requirement) -> Requirement:
    """Take the label's "min." or "max." as the requirement's direction."""
    measure = requirement.ask.demand
    if not isinstance(measure, Measure) or not measure.meaning.limit:
        return requirement
    attribute = measure.meaning.attribute
    if attribute and attribute.fixed and measure.meaning.limit_is_near and not measure.in_prose:
        return requirement
    limit = measure.limit or (None if attribute and attribute.fixed else measure.meaning.limit)
    measure = replace(measure, limit=limit, meaning=with_facet(measure.meaning, "extreme", None))
    return replace(requirement, ask=replace(requirement.ask, demand=measure))
