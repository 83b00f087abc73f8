"""The amounts that a schedule or a submittal gives for one unit, where there is no doubt which."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.review.findings import Case
from core.review.judging.dossier import Dossier, Fact
from core.review.measures import Measure
from core.review.model import Evidence


@dataclass(frozen=True, slots=True)
class Figure:
    measure: Measure
    facets: Mapping[str, frozenset[str]]
    """The schedule's qualifiers, for a submitted value whose own label leaves them out."""
    evidence: Evidence

    def is_of(self, facet: str) -> str:
        return min(self.facets.get(facet, ()), default="")


def measure_of(case: Case) -> Measure | None:
    demand = case.requirements[0].ask.demand if case.requirements else None
    return demand if isinstance(demand, Measure) else None


def scheduled_figures(cases: Iterable[Case]) -> Iterator[Figure]:
    for case in cases:
        measure, cell = measure_of(case), case.finding.schedule
        if measure and cell and not measure.in_prose:
            yield Figure(measure, measure.meaning.facets, cell)


def cited_fact(case: Case) -> Fact | None:
    """The submitted amount on which a decided finding rests."""
    measure, cited = measure_of(case), case.finding.submitted
    decided = case.finding.status in ("complies", "deviates") or "oversiz" in case.finding.reason
    if not (measure and cited and case.judge and decided):
        return None
    attribute = measure.meaning.attribute
    keys = (measure.key, *(attribute.also if attribute else ()))
    facts = (fact for key in keys for fact in case.judge.dossier.facts.get(key, ()))
    return next((f for f in facts if f.measure.value == cited.value and _is_at(f, cited)), None)


def _is_at(fact: Fact, cited: Evidence) -> bool:
    place = fact.statement.place
    return (place.page, place.quote) == (cited.page, cited.quote)


def submitted_figures(cases: Sequence[Case], dossier: Dossier, keys: Iterable[str]) -> list[Figure]:
    """Those that answer the schedule; and of what is not scheduled, those stated just once."""
    figures, asked = [], set()
    for case in cases:
        if (measure := measure_of(case)) and case.finding.schedule:
            asked.add(measure.key)
            if (fact := cited_fact(case)) and case.finding.submitted:
                facets = {**fact.measure.meaning.facets, **measure.meaning.facets}
                figures.append(Figure(fact.measure, facets, case.finding.submitted))
    return figures + [f for key in keys if key not in asked for f in sole_figures(dossier, key)]


def sole_figures(dossier: Dossier, key: str) -> list[Figure]:
    """For each set of qualifiers, the submittal's value, unless it gives several."""
    alike: dict[object, list[Fact]] = {}
    for fact in dossier.facts.get(key, ()):
        measure, statement = fact.measure, fact.statement
        plain = measure.meaning.named and not measure.in_prose and not statement.tabulated
        plain = plain and measure.quantity.high != 0
        if plain and statement.supply == "included" and not statement.place.doubtful:
            own = measure.meaning.attribute.facets if measure.meaning.attribute else ()
            facets = frozenset(pair for pair in measure.meaning.facets.items() if pair[0] in own)
            alike.setdefault(facets, []).append(fact)
    return [
        Figure(
            first.measure,
            first.measure.meaning.facets,
            first.statement.place.evidence(first.statement.label, first.measure.value),
        )
        for first, *others in alike.values()
        if all(first.measure.quantity.near(other.measure.quantity) for other in others)
    ]
