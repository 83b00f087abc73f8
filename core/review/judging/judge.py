"""Every requirement's verdict for one unit."""

from dataclasses import replace

from core.review.demands import (
    Basis,
    Breakers,
    Feature,
    Listing,
    Makers,
    Pick,
    Requirement,
    Settled,
    Sides,
)
from core.review.judging.amounts import judge_amount
from core.review.judging.arithmetic import compare_amounts
from core.review.judging.breakers import judge_breakers
from core.review.judging.cautions import caution
from core.review.judging.circumstances import Circumstances
from core.review.judging.dossier import Dossier
from core.review.judging.entries import judge_entry
from core.review.judging.identity import Identity
from core.review.judging.sheet_metal import as_gauge
from core.review.judging.verdict import WORST_FIRST, Verdict
from core.review.judging.wording import (
    NOT_STATED,
    closest,
    judge_feature,
    judge_listing,
    judge_pick,
)
from core.review.labels import with_facet
from core.review.lexicon import fold
from core.review.measures import Measure, is_unnamed


class Judge:
    def __init__(self, dossier: Dossier, identity: Identity) -> None:
        self.dossier, self._identity = dossier, identity
        unit = dossier.selection.scheduled
        self._around = Circumstances.of(unit.requirements if unit else (), dossier)

    def verdict(self, requirement: Requirement) -> Verdict:
        ask = requirement.ask
        verdict = self._by_demand(requirement)
        is_cell = requirement.source == "schedule" and isinstance(ask.demand, Feature | Pick)
        if is_cell and (
            verdict is None
            or (verdict.status in ("review", "not_shown") and isinstance(ask.demand, Feature))
        ):
            verdict = judge_entry(requirement, self.dossier) or verdict
        elif is_cell and verdict and verdict.status == "review":
            # "Steel" does not say which steel, but under the same label it is no aluminum.
            entry = judge_entry(requirement, self.dossier)
            if entry and entry.status == "deviates" and entry.statement is verdict.statement:
                verdict = entry
        if verdict is None or (verdict.statement is None and verdict.status == "review"):
            near = (
                closest(f"{ask.name} {ask.value}", self.dossier)
                if not isinstance(ask.demand, Basis | Makers)
                else []
            )
            verdict = replace(
                verdict or Verdict("not_shown", NOT_STATED), statement=next(iter(near), None)
            )
        return self.tempered(verdict, requirement)

    def tempered(self, verdict: Verdict, requirement: Requirement) -> Verdict:
        """Hand to the engineer what the evidence does not quite carry."""
        decided = verdict.status in ("complies", "deviates")
        return verdict.doubted(caution(requirement, verdict, self.dossier) if decided else "")

    def on_statement(self, requirement: Requirement, found: Verdict) -> Verdict:
        """Judge by one statement that is known to be the relevant one, whatever its label."""
        demand, statement = requirement.ask.demand, found.statement
        if statement is None or statement.supply != "included":
            return found
        alone = Dossier([statement], self.dossier.selection, self.dossier.readings)
        if not isinstance(demand, Measure):
            return Judge(alone, self._identity)._by_demand(requirement) or Verdict(
                "not_shown", NOT_STATED
            )
        facts = [
            fact.measure
            for facts in alone.facts.values()
            for fact in facts
            if fact.measure.key == demand.key or is_unnamed(fact.measure)
            if fact.measure.quantity.dimension == demand.quantity.dimension
            if fact.measure.quantity.text in fold(found.value)
            or fold(found.value) in fact.measure.value
        ]
        if len(facts) != 1:
            return Verdict("not_shown", NOT_STATED)
        status, reason = compare_amounts(
            demand,
            replace(facts[0], meaning=demand.meaning),
            alone.vocabulary,
            requirement.source == "schedule",
        )
        return Verdict(status, reason, statement, facts[0].value)

    def _by_demand(self, requirement: Requirement) -> Verdict | None:
        dossier, selection = self.dossier, self.dossier.selection
        match requirement.ask.demand:
            case Settled(status, reason):
                return Verdict(status, reason)
            case Breakers() as breakers:
                return judge_breakers(breakers, dossier.statements)
            case Listing() as listing:
                return judge_listing(listing, dossier)
            case Pick() as pick:
                return judge_pick(pick, dossier)
            case Feature() as feature:
                return judge_feature(feature, dossier)
            case Makers() as makers:
                basis = selection.scheduled.basis(is_model=False) if selection.scheduled else []
                return self._identity.judge_list(makers, basis)
            case Basis() as basis_of_design:
                return self._identity.judge_basis(
                    basis_of_design, selection.seen_as(basis_of_design.text)
                )
            case Sides(measures):
                verdicts = [
                    self._amount(side, requirement) or Verdict("not_shown", NOT_STATED)
                    for side in measures
                ]
                worst = min(verdicts, key=lambda verdict: WORST_FIRST.index(verdict.status))
                return replace(worst, value="") if worst.statement else None
            case Measure() as measure:
                return self._amount(measure, requirement)

    def _amount(self, measure: Measure, requirement: Requirement) -> Verdict | None:
        if excuse := self._other_voltage(measure):
            return Verdict("not_applicable", excuse)
        verdict = judge_amount(
            measure, self.dossier, self._around, requirement.source == "schedule"
        )
        if verdict is None and measure.key == "ambient" and measure.limit == "at_most":
            coldest = replace(measure, meaning=with_facet(measure.meaning, "extreme", "minimum"))
            verdict = judge_amount(coldest, self.dossier, self._around, False)
        if verdict is None or verdict.status == "review":
            gauge = as_gauge(measure, requirement.place.quote, self.dossier.vocabulary)
            verdict = (gauge and judge_amount(gauge, self.dossier, self._around, False)) or verdict
        if measure.in_prose and (verdict is None or verdict.status != "complies"):
            # "A 4 inch alarm bell" is not met by any size if the bell is not included.
            wording = tuple(
                sorted(measure.meaning.near_words - self.dossier.vocabulary.lexicon.soft)
            )
            thing = judge_feature(Feature((wording,)), self.dossier) if len(wording) > 1 else None
            if (
                thing
                and thing.status == "deviates"
                and not (verdict and verdict.status == "deviates")
            ):
                return thing
        return verdict

    def _other_voltage(self, measure: Measure) -> str:
        voltages = self._around.scheduled.get("voltage", [])
        for condition in measure.meaning.conditions:
            if measure.in_prose and condition.dimension == "voltage" and voltages:
                limited = replace(voltages[0], quantity=condition, numbers=(condition.high,))
                highest = replace(voltages[0], numbers=(voltages[0].quantity.high,))
                is_rating = (
                    measure.key in ("aic", "sccr")
                    and 0.85 * condition.high <= highest.numbers[0] <= condition.high
                )
                if (
                    not is_rating
                    and compare_amounts(limited, highest, self.dossier.vocabulary, False)[0]
                    == "deviates"
                ):
                    return f"It is for {condition.text} equipment, and this is {voltages[0].value}."
        return ""
