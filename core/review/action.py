"""The action that a review suggests to the engineer who signs it."""

from collections.abc import Sequence

from core.review.model import Action, Finding, Unit

_SUBSTANTIAL = ("performance", "electrical", "size")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def suggest(findings: Sequence[Finding], units: Sequence[Unit]) -> tuple[Action, str]:
    """The action and its reason. Units that are left for a later submittal do not fail this one."""
    later = {unit.tag for unit in units if unit.chosen_by == "not_submitted"}
    deviations = [f for f in findings if f.status == "deviates"]
    if any(f.topic == "manufacturer" for f in deviations):
        return "rejected", "The manufacturer is outside the specification's closed list."
    reasons = []
    if serious := sum(f.topic in _SUBSTANTIAL for f in deviations):
        reasons.append(f"{_counted(serious, 'deviation')} in performance, electrical data or size")
    if any(unit.chosen_by == "none" for unit in units):
        reasons.append("no model is identified")
    missing = [
        f for f in findings if f.status == "not_shown" and f.schedule and f.topic == "performance"
    ]
    if unshown := sum(f.tag not in later for f in missing):
        reasons.append(f"{_counted(unshown, 'scheduled performance value')} not shown")
    unsettled = sum(f.status in ("review", "not_shown") for f in findings)
    conflicts = sum(f.status == "conflict" for f in findings)
    tally = (
        f"{_counted(len(deviations), 'deviation')}, {_counted(conflicts, 'conflict')} "
        f"and {_counted(unsettled, 'open finding')}."
    )
    if reasons:
        reason = "; ".join(reasons)
        return "revise_and_resubmit", f"{reason[0].upper()}{reason[1:]}. In all, {tally}"
    if deviations or conflicts or unsettled:
        return "approved_as_noted", tally
    if not any(f.status == "complies" for f in findings):
        return "revise_and_resubmit", "No requirement was found to check the submittal against."
    return "approved", "Every applicable finding complies."
