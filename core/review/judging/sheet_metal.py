"""A steel sheet's thickness as its gauge: specifications give one, and data sheets the other."""

import math
from dataclasses import replace

from core.review.labels import Vocabulary
from core.review.measures import Measure

# Inches, between the bare and the galvanized sheet of each gauge.
_THICKNESS = {
    10: 0.136, 11: 0.121, 12: 0.106, 14: 0.077, 16: 0.062, 18: 0.050,
    20: 0.038, 22: 0.032, 24: 0.026, 26: 0.020, 28: 0.017,
}  # fmt: skip
_SAME_SHEET = 0.12


def as_gauge(measure: Measure, clause: str, vocabulary: Vocabulary) -> Measure | None:
    """None unless it is the thickness of steel, and that of a standard gauge."""
    quantity, units = measure.quantity, vocabulary.units.by_name
    if measure.key != "thickness" or "steel" not in clause.lower() or quantity.low <= 0:
        return None
    inches = quantity.in_base()[0] / units["in"].size
    gap, gauge = min((abs(math.log(inches / own)), gauge) for gauge, own in _THICKNESS.items())
    if gap > _SAME_SHEET:
        return None
    return replace(
        measure,
        meaning=replace(
            measure.meaning, attribute=vocabulary.attributes["gauge"], unit=units["gauge"]
        ),
        quantity=replace(quantity, low=gauge, high=gauge, unit=units["gauge"], bound=None),
        value=f"{measure.value} ({gauge} gauge)",
        limit=None,
    )
