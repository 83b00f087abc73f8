"""The submitted values that other trades build to, where they are not what was designed for."""

from collections.abc import Iterator, Sequence

from core.review.demands import Sides
from core.review.findings import Case
from core.review.judging.dossier import Dossier
from core.review.measures import Measure
from core.review.model import Finding, Status
from core.workbench.figures import cited_fact, measure_of, sole_figures
from core.workbench.knowledge import knowledge

_SAME = 0.005


def coordinate(
    tag: str | None, cases: Sequence[Case], dossier: Dossier | None
) -> Iterator[Finding]:
    """What differs or is not shown; then what the schedule leaves out, for the trades to know."""
    effects, asked = knowledge("coordination")["effects"], set()
    for case in cases:
        finding, measure = case.finding, _first_measure(case)
        key = measure.key if measure else None
        # A clause's inches are those of some part: a filter, a liner, a drain.
        of_the_unit = finding.schedule and measure and not measure.in_prose
        asked.add(key if of_the_unit else None)
        if finding.coordination or (of_the_unit and key in effects):
            effect = effects.get(key) or effects["other"]
            if verdict := _verdict(case, effect["check"]):
                trades = finding.coordination or _trades(measure, effect["trades"])
                yield Finding(
                    "",
                    tag,
                    finding.attribute,
                    *verdict,
                    schedule=finding.schedule,
                    spec=finding.spec,
                    submitted=finding.submitted if finding.status != "not_shown" else None,
                    topic=finding.topic,
                    coordination=trades,
                )
    for key, effect in effects.items() if dossier else ():
        if dossier and key not in asked and effect.get("unscheduled"):
            yield from _unscheduled(tag, key, effect["trades"], dossier)


def _first_measure(case: Case) -> Measure | None:
    demand = case.requirements[0].ask.demand if case.requirements else None
    return demand.measures[0] if isinstance(demand, Sides) else measure_of(case)


def _trades(measure: Measure | None, trades: list[str]) -> list[str]:
    ducted = measure and measure.meaning.facets.get("service", frozenset()) & {
        "duct",
        "vent",
        "intake",
    }
    return ["ductwork"] if ducted else list(trades)


def _verdict(case: Case, check: str) -> tuple[Status, str] | None:
    """None where the submitted value is the designed one."""
    finding = case.finding
    if finding.status == "not_applicable":
        return None
    if finding.status == "not_shown":
        return "not_shown", f"The submittal does not state it. {check}"
    if finding.status == "review":
        return "not_shown", f"{finding.reason} {check}"
    if finding.status != "complies" or finding.coordination:
        return "review", f"{finding.reason} {check}"
    required, fact = measure_of(case), cited_fact(case)
    if not required or not fact or required.numbers or fact.measure.numbers:
        return None
    if required.quantity.near(fact.measure.quantity, _SAME):
        return None
    return "complies", finding.reason


def _unscheduled(
    tag: str | None, key: str, trades: list[str], dossier: Dossier
) -> Iterator[Finding]:
    for figure in sole_figures(dossier, key):
        attribute = figure.measure.meaning.attribute
        assert attribute
        if attribute.broad and figure.measure.meaning.parts - dossier.vocabulary.catalogue.body:
            continue
        said = ", ".join(filter(None, map(figure.is_of, attribute.facets)))
        yield Finding(
            "",
            tag,
            f"{attribute.name} ({said})" if said else attribute.name,
            "not_applicable",
            "The schedule gives no value to hold it against.",
            submitted=figure.evidence,
            topic=attribute.topic,
            coordination=_trades(figure.measure, trades),
        )
