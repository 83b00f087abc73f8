"""Whether a submitted amount meets a required one. No other code compares numbers."""

import math
from dataclasses import dataclass, replace

from core.review.catalogue import Rule
from core.review.labels import Vocabulary
from core.review.measures import Measure
from core.review.model import Status
from core.review.quantities import Quantity
from core.review.supply import is_range

_EXACT = 1e-9
# Equal amounts in two systems of units are catalogue sizes: an 11 kW motor is a 15 hp one.
_CONVERTED_EQUAL = 0.02
_LARGEST_ROUNDING = 0.03
# Catalogues convert with four digits: 3 kW is printed as 10,236 Btu/h.
_SHORT_FACTOR = 1e-4
_FARTHEST = 9
MILD = 65
"""In °F: a limit of operation below this is the cold end."""
_TON = 12
_CONTROL_VOLTS = 50
_MODULATED = ("capacity", "heat_input", "input_power", "fla")
_OPPOSITE: dict[Rule, Rule] = {"at_least": "at_most", "at_most": "at_least"}


@dataclass(frozen=True, slots=True)
class Allowed:
    """The values that meet a requirement, in base units."""

    rule: Rule | None
    low: float
    high: float


def _is_per_ton(measure: Measure) -> bool:
    """An efficiency under 2 with no unit is in kW/ton."""
    bare = measure.quantity.dimension == "energy ratio" and not measure.meaning.unit_printed
    return bare and 0 < measure.quantity.low <= measure.quantity.high < 2


def _ends(measure: Measure) -> tuple[float, float]:
    attribute, quantity = measure.meaning.attribute, measure.quantity
    low, high = quantity.in_base(bool(attribute and attribute.difference))
    if _is_per_ton(measure):
        return _TON / high, _TON / low
    if attribute and quantity.dimension == "percent":
        if attribute.ratio:
            return 100 / max(high, _EXACT), 100 / max(low, _EXACT)
        if attribute.fraction:
            return low / 100, high / 100
    return low, high


def _runs_backwards(measure: Measure) -> bool:
    """Whether a larger printed number is a smaller base value: kW/ton, gauge, % minimum fire."""
    attribute, unit = measure.meaning.attribute, measure.quantity.unit
    percent = bool(attribute and attribute.ratio and unit)
    return (
        percent
        or _is_per_ton(measure)
        or bool(unit and unit.inverse)
        or bool(attribute and attribute.reversed)
    )


def rule_of(required: Measure) -> Rule | None:
    """The document's own wording, else the attribute's; None when nothing gives a direction."""
    attribute = required.meaning.attribute
    if required.tolerance:
        return "within"
    if attribute and attribute.rule == "supply":
        return "supply"
    spans = required.quantity.low != required.quantity.high
    if spans and not (attribute and attribute.lowest):
        ranged = attribute and (attribute.rule == "covers" or attribute.key == "ambient")
        return "covers" if ranged or required.limit == "at_least" else "within"
    if required.limit:
        return _OPPOSITE[required.limit] if _runs_backwards(required) else required.limit
    if attribute is None:
        return None
    if attribute.key == "ambient" and required.in_prose:
        # "Operate down to 0 °F" and "rated for 104 °F" each name the end that is hard to reach.
        return "at_most" if required.quantity.in_base()[0] < MILD else "at_least"
    cases = sorted(required.meaning.parts.union(required.meaning.facets.get("extreme", ())))
    return next((attribute.rule_when[c] for c in cases if c in attribute.rule_when), attribute.rule)


def allowed(required: Measure) -> Allowed:
    rule, (low, high) = rule_of(required), _ends(required)
    attribute = required.meaning.attribute
    if rule == "at_least":
        return Allowed(rule, low, math.inf)
    if rule == "at_most":
        return Allowed(rule, -math.inf, low if attribute and attribute.lowest else high)
    if rule == "within" and low == high:
        given = required.tolerance
        amount = given.low if given else attribute.tolerance if attribute else 0
        degrees = required.quantity.dimension == "temperature"
        if (given.text == "%") if given else not degrees:
            amount *= abs(low) / 100
        elif given and required.quantity.unit:
            amount *= required.quantity.unit.size
        return Allowed(rule, low - amount, high + amount)
    return Allowed(rule, low, high)


def _converted(required: Quantity, submitted: Quantity) -> bool:
    """Whether the units differ by more than a round factor, so that print had to round."""
    if not required.unit or not submitted.unit or required.unit is submitted.unit:
        return False
    ratio = max(required.unit.size, submitted.unit.size) / min(
        required.unit.size, submitted.unit.size
    )
    return abs(ratio - round(ratio)) > 1e-4 * ratio


def compare_amounts(
    required: Measure, submitted: Measure, vocabulary: Vocabulary, scheduled: bool
) -> tuple[Status, str]:
    attribute = required.meaning.attribute
    if attribute and attribute.rule == "supply":
        return _compare_voltages(required, submitted, vocabulary)
    if required.key in ("phase", "frequency") and (required.numbers or submitted.numbers):
        met = set(required.numbers or (required.quantity.low,)) & set(
            submitted.numbers or (submitted.quantity.low,)
        )
        return (
            ("complies", f"{submitted.value} as required.")
            if met
            else ("deviates", f"{submitted.value} is submitted, not {required.value}.")
        )
    if attribute and attribute.digitwise:
        pairs = zip(
            f"{required.quantity.low:03.0f}", f"{submitted.quantity.low:03.0f}", strict=False
        )
        enough = all(
            has <= needs if attribute.rule == "at_most" else has >= needs for needs, has in pairs
        )
        return (
            ("complies", f"{submitted.value} meets {required.value}.")
            if enough
            else ("deviates", f"{submitted.value} does not meet {required.value}.")
        )
    limits, (low, high) = allowed(required), _ends(submitted)
    slack = _EXACT * max(1, abs(high))
    if _converted(required.quantity, submitted.quantity) and submitted.quantity.unit:
        rounded = _ends(
            replace(
                submitted,
                quantity=replace(
                    submitted.quantity, high=submitted.quantity.high + submitted.quantity.rounding
                ),
            )
        )
        step = max(abs(rounded[0] - low), abs(rounded[1] - high))
        degrees = submitted.quantity.dimension == "temperature"
        slack += min(step, 0.5 if degrees else _LARGEST_ROUNDING * abs(high))
        slack += 0 if degrees else _SHORT_FACTOR * abs(high)
        if limits.rule in ("equal", None) and not degrees:
            slack = max(slack, _CONVERTED_EQUAL * abs(high))
    elif required.quantity.unit is not submitted.quantity.unit:
        slack += 1e-6 * abs(high)
    if limits.rule is None and submitted.quantity.dimension == "temperature":
        slack = max(slack, 1)
    shown = _shown(required, submitted)
    is_span = (
        low != high and attribute is not None and attribute.key in ("ambient", "temperature_rating")
    )
    if limits.rule == "covers" or (is_span and limits.rule == "within"):
        if low - slack <= limits.low and limits.high <= high + slack:
            return "complies", f"{shown} covers {required.value}."
        return (
            "deviates" if low != high or limits.low == limits.high else "review"
        ), f"{shown} does not cover {required.value}."
    if low != high and limits.rule in _OPPOSITE and attribute:
        # Of a range, a rating is its top, and how far a product turns down is its bottom.
        lowest = attribute.lowest or "minimum" in required.meaning.facets.get("extreme", ())
        lowest = lowest or (is_span and limits.rule == "at_most")
        if lowest or attribute.fixed or attribute.key in _MODULATED:
            low = high = low if lowest else high
    # "Rated up to 150 psi" states a rating; "up to 99% efficient" promises nothing.
    bound = (
        None
        if attribute
        and (attribute.fixed or attribute.key == "altitude")
        and "up to" in submitted.quantity.text.lower()
        else submitted.quantity.bound
    )
    if bound and _runs_backwards(submitted):
        bound = "at_most" if bound == "at_least" else "at_least"
    low, high = (
        (-math.inf if bound == "at_most" else low),
        (math.inf if bound == "at_least" else high),
    )
    if limits.low - slack <= low and high <= limits.high + slack:
        oversize = (
            attribute.oversize if attribute and scheduled and limits.rule == "at_least" else 0
        )
        if oversize and low > oversize * limits.low > 0:
            return (
                "review",
                f"{shown} is {low / limits.low - 1:.0%} above the scheduled {required.value}: "
                "check for oversizing.",
            )
        return "complies", f"{shown} {_MEETS[limits.rule]} {required.value}."
    if high >= limits.low - slack and low <= limits.high + slack:
        return "review", f"{shown} is a range, and only part of it meets {required.value}."
    if limits.rule is None:
        return (
            "review",
            f"{shown} differs from {required.value}, and the document gives no direction.",
        )
    return "deviates", f"{shown} {_shortfall(required, limits, high if high < limits.low else low)}"


_MEETS: dict[Rule | None, str] = {
    "at_least": "meets the required",
    "at_most": "is within the limit of",
    "within": "is within tolerance of",
    "equal": "equals the required",
    None: "matches the required",
}


def _shown(required: Measure, submitted: Measure) -> str:
    """The submitted value, also in the required unit where that is another."""
    mine, theirs = required.quantity.unit, submitted.quantity.unit
    quantity, attribute = submitted.quantity, required.meaning.attribute
    if (
        not mine
        or not theirs
        or mine.size == theirs.size
        or quantity.low != quantity.high
        or mine.dimension != theirs.dimension
    ):
        return submitted.value
    base = _ends(submitted)[0]
    offset = 0 if attribute and attribute.difference else mine.offset
    number = mine.size / base if mine.inverse else (base - offset) / mine.size
    printed = (
        f"{number:,.0f}"
        if abs(number) >= 1000
        else f"{number:.4g}"
        if abs(number) >= 100
        else f"{number:.3g}"
    )
    name = (
        mine.name.removesuffix("s") if (printed, mine.dimension) == ("1", "period") else mine.name
    )
    return f"{submitted.value} ({printed} {name})"


def _shortfall(required: Measure, limits: Allowed, value: float) -> str:
    low, high = _ends(required)
    if limits.rule == "equal" or low != high or _runs_backwards(required):
        return f"does not meet the required {required.value}."
    side = "below" if value < low else "above"
    if required.quantity.dimension == "temperature":
        amount = f"{abs(value - low):.3g} °F "
    elif required.quantity.dimension in ("percent", "period"):
        amount = ""  # A percentage of a percentage misleads, and one of a warranty says nothing.
    else:
        amount = f"{abs(value / low - 1):.1%} " if low > 0 else ""
    what = {"at_least": "the minimum of", "at_most": "the maximum of"}.get(
        limits.rule or "", "the required"
    )
    return f"is {amount}{side} {what} {required.value}."


def _systems(measure: Measure, vocabulary: Vocabulary) -> set[float]:
    numbers = measure.numbers or measure.quantity.in_base()
    return {vocabulary.units.voltage_classes.get(number, number) for number in numbers}


def _compare_voltages(
    required: Measure, submitted: Measure, vocabulary: Vocabulary
) -> tuple[Status, str]:
    needed, offered = _systems(required, vocabulary), _systems(submitted, vocabulary)
    if vocabulary.family.supplies_power:
        needed, offered = (
            set(required.numbers or required.quantity.in_base()),
            set(submitted.numbers or submitted.quantity.in_base()),
        )
        spanned = "-" in submitted.quantity.text and min(offered) <= max(needed) <= max(offered)
        met = needed == offered or spanned or (len(needed) == 1 and max(offered) in needed)
        if submitted.meaning.limit == "at_most":
            return (
                "review" if max(offered) >= max(needed) else "deviates"
            ), f"It is rated up to {submitted.value}; the system voltage is not stated."
        if not met and max(needed) == max(offered) and len(offered) == 1:
            return (
                "review",
                f"{submitted.value} does not say whether it is the {required.value} system.",
            )
    elif is_range(submitted.quantity.text, submitted.numbers):
        met = all(min(offered) <= system <= max(offered) for system in needed)
    elif is_range(required.quantity.text, required.numbers):
        met = min(offered) <= min(needed) and max(offered) >= max(needed)
    else:
        # 208Y/120 names one system, and 208-230 a unit that will do for either.
        met = not needed.isdisjoint(offered)
    if met:
        return "complies", f"{submitted.value} suits the required {required.value}."
    return "deviates", f"{submitted.value} is submitted, and {required.value} is required."


def are_control_and_supply(one: Measure, other: Measure) -> bool:
    lower, higher = sorted((one.quantity.high, other.quantity.high))
    return one.key == "voltage" and lower < _CONTROL_VOLTS < higher


def can_meet_both(one: Measure, other: Measure, vocabulary: Vocabulary) -> bool:
    if rule_of(one) == "supply":
        return (
            compare_amounts(one, other, vocabulary, False)[0] != "deviates"
            or compare_amounts(other, one, vocabulary, False)[0] != "deviates"
        )
    mine, theirs = allowed(one), allowed(other)
    if {mine.rule, theirs.rule} & {"covers", None}:
        return True
    slack = _CONVERTED_EQUAL if _converted(one.quantity, other.quantity) else _EXACT
    top = min(mine.high, theirs.high)
    return max(mine.low, theirs.low) <= top + slack * abs(top)


def is_implausible(required: Measure, submitted: Measure) -> bool:
    """Whether the two are too far apart to be the same quantity in the units that were read."""
    attribute = required.meaning.attribute
    if required.quantity.dimension == "temperature" or (attribute and attribute.wide):
        return False
    lower, higher = sorted((abs(_ends(required)[1]), abs(_ends(submitted)[1])))
    return lower > 0 and higher > _FARTHEST * lower
