"""A review's amounts as rows that can be plotted: each row's values are in one unit."""

from core.review.lexicon import fold
from core.review.model import Evidence, Review
from core.review.quantities import Quantity, Units

HEADER = ("Tag", "Attribute", "Unit", "Scheduled", "Specified", "Submitted", "Status")


def figure_rows(review: Review, units: Units) -> list[list[str]]:
    """A value that is not one plain amount, or that cannot be converted, is left empty."""
    rows = []
    for finding in review.findings:
        sides = (finding.schedule, finding.spec, finding.submitted)
        amounts = [_amount(side, units) for side in sides]
        if finding.status not in ("complies", "deviates", "conflict"):
            amounts[2] = None  # An open finding's passage is something to look at, not a value.
        if (lead := amounts[0] or amounts[1]) and finding.status != "not_applicable":
            values = [_in_unit_of(lead, amount) for amount in amounts]
            unit = lead.unit.name if lead.unit else ""
            rows.append([finding.tag or "All", finding.attribute, unit, *values, finding.status])
    return rows


def _amount(side: Evidence | None, units: Units) -> Quantity | None:
    found = list(units.find(text := fold(side.value))) if side else []
    if len(found) == 2 and found[0].unit and found[0].near(found[1]):  # 410 kW (1,399 MBH)
        del found[1]
    if len(found) != 1 or found[0].low != found[0].high or found[0].bound:
        return None
    return found[0] if found[0].unit or found[0].text == text.strip() else None


def _in_unit_of(lead: Quantity, amount: Quantity | None) -> str:
    if amount is None:
        return ""
    if amount.unit == lead.unit:
        return f"{amount.low:.10g}"
    mine, theirs = amount.unit, lead.unit
    # A temperature and a difference of temperatures convert differently, and look alike.
    if not mine or not theirs or mine.dimension != theirs.dimension or mine.offset or theirs.offset:
        return ""
    base = amount.in_base()[0]
    value = theirs.size / (base or 1e-9) if theirs.inverse else base / theirs.size
    return f"{float(f'{value:.5g}'):.10g}"
