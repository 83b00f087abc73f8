"""Verdicts as findings, with ids that survive a re-run and a resubmittal."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.review.demands import Basis, Breakers, Makers, Pick, Requirement, Settled, Sides
from core.review.gathering import gather_unstated
from core.review.judging.applicability import as_it_binds
from core.review.judging.cautions import other_conditions
from core.review.judging.judge import Judge
from core.review.judging.pairing import in_conflict, pair
from core.review.judging.verdict import WORST_FIRST, Verdict
from core.review.lexicon import squash
from core.review.measures import Measure
from core.review.model import Finding, Topic
from core.review.submittals.selection import Selection
from core.review.tags import tag_key


@dataclass(slots=True)
class Case:
    """A finding with what is needed to judge it again on new evidence."""

    finding: Finding
    requirements: tuple[Requirement, ...]
    judge: Judge | None


def _topic(requirement: Requirement) -> Topic:
    demand = requirement.ask.demand
    if isinstance(demand, Sides):
        return "size"
    if isinstance(demand, Breakers):
        return "electrical"
    if isinstance(demand, Basis | Makers):
        return "model" if isinstance(demand, Basis) and demand.is_model else "manufacturer"
    if isinstance(demand, Measure) and demand.meaning.attribute:
        minor = demand.meaning.attribute.broad and demand.in_prose and demand.meaning.parts
        return "other" if minor else demand.meaning.attribute.topic
    return "other"


def _coordination(requirement: Requirement, verdict: Verdict) -> list[str]:
    demand = requirement.ask.demand
    resized = (
        isinstance(demand, Measure)
        and demand.key == "motor_power"
        and "equals" not in verdict.reason
        and verdict.status == "complies"
        and squash(verdict.value) != squash(demand.value)
    )
    if verdict.status != "deviates" and not resized:
        return []
    if isinstance(demand, Pick):
        return ["refrigerant safety"] if demand.choice.coordination else []
    if not isinstance(demand, Measure) or not demand.meaning.attribute:
        return []
    ducted = demand.meaning.facets.get("service", frozenset()) & {"duct", "vent", "intake"}
    unpiped = demand.key == "connection" and (
        ducted or (not demand.meaning.facets.get("service") and demand.quantity.in_base()[0] > 110)
    )
    return ["ductwork"] if unpiped else list(demand.meaning.attribute.affects)


def make_case(
    tag: str | None, requirements: Sequence[Requirement], verdict: Verdict, judge: Judge | None
) -> Case:
    first = requirements[0]
    sides = {requirement.source: requirement.evidence() for requirement in requirements}
    finding = Finding(
        id="",
        tag=tag,
        attribute=first.ask.name,
        status=verdict.status,
        reason=verdict.reason.replace("..", "."),
        schedule=sides.get("schedule"),
        spec=sides.get("spec"),
        submitted=verdict.evidence() if verdict.status != "not_applicable" else None,
        topic=_topic(first),
        coordination=_coordination(first, verdict),
    )
    return Case(finding, tuple(requirements), judge)


def joint_verdict(
    requirements: Sequence[Requirement], verdicts: Sequence[Verdict], judge: Judge
) -> Verdict:
    """Both documents bind: the worse verdict stands, and a conflict outranks both."""
    if len(requirements) == 1:
        return verdicts[0]
    scheduled, clause = requirements
    if isinstance(clause.ask.demand, Makers) and verdicts[0].status == "complies":
        return verdicts[0]
    if judge.dossier.vocabulary.language.yielding.search(clause.place.quote):
        return verdicts[0]
    # One submitted value answers both, even if only one wording led to it.
    found = [v for v in verdicts if v.status != "not_shown"] or list(verdicts)
    if len(found) == 1 and isinstance(clause.ask.demand, Measure | Pick):
        missing = scheduled if found[0] is verdicts[1] else clause
        found.append(judge.on_statement(missing, found[0]))
    worst = min(found, key=lambda verdict: WORST_FIRST.index(verdict.status))
    if in_conflict(scheduled, clause, judge.dossier.vocabulary):
        reason = (
            f"The schedule asks for {scheduled.ask.value} "
            f"and the specification for {clause.ask.value}; nothing meets both."
        )
        return replace(worst, status="conflict", reason=reason)
    return worst


def unsubmitted_cases(selection: Selection) -> Iterator[Case]:
    for requirement in selection.scheduled.requirements if selection.scheduled else ():
        demand = requirement.ask.demand
        if isinstance(demand, Settled) and demand.status == "not_applicable":
            verdict = Verdict(demand.status, demand.reason)
        else:
            verdict = Verdict("not_shown", f"{selection.tag} is not in this submittal.")
        yield make_case(selection.tag, [requirement], verdict, None)


def submitted_cases(
    judges: Sequence[Judge], clauses: Sequence[Requirement], alone: bool
) -> list[Case]:
    """Each unit's scheduled values, then the clauses, once for all units where they agree."""
    cases: list[Case] = []
    by_clause: list[list[Case]] = [[] for _ in clauses]
    for judge in judges:
        selection = judge.dossier.selection
        listed = selection.scheduled.requirements if selection.scheduled else []
        scheduled = [as_it_binds(requirement, judge.dossier) for requirement in listed]
        own = [as_it_binds(clause, judge.dossier) for clause in clauses]
        pairs = pair(scheduled, own, judge.dossier.vocabulary)
        judged = [(requirement, judge.verdict(requirement)) for requirement in scheduled]
        for index, (requirement, verdict) in enumerate(judged):
            if verdict.status == "complies":
                verdict = verdict.doubted(
                    other_conditions(requirement, judged, judge.dossier.vocabulary.family.key)
                )
            both = [requirement, own[pairs[index]]] if index in pairs else [requirement]
            verdict = joint_verdict(both, [verdict, *map(judge.verdict, both[1:])], judge)
            cases.append(make_case(selection.tag, both, verdict, judge))
        paired = set(pairs.values())
        unpaired = [None if i in paired else (c, judge.verdict(c)) for i, c in enumerate(own)]
        for alike, found in zip(by_clause, gather_unstated(unpaired), strict=True):
            if found:
                alike.append(make_case(selection.tag, found[:1], found[1], judge))
    for alike in by_clause:
        cases += _once_if_alike(alike) if alone and len(alike) == len(judges) else _binding(alike)
    return cases


def _once_if_alike(cases: list[Case]) -> list[Case]:
    if len({_gist(case.finding) for case in cases}) != 1:
        return _binding(cases)
    cases[0].finding.tag = None
    return cases[:1]


def _binding(cases: list[Case]) -> list[Case]:
    """A clause for some of the units needs no row for each of the others."""
    return [case for case in cases if case.finding.status != "not_applicable"] or cases[:1]


def _gist(finding: Finding) -> tuple[object, ...]:
    decided = finding.status in ("complies", "deviates") and finding.submitted
    return (
        finding.status,
        finding.reason,
        finding.attribute,
        finding.submitted.value if decided and finding.submitted else None,
    )


def number(findings: Sequence[Finding], among: str = "") -> None:
    """Give ids that depend on the tag and the requirement, never on the submittal.

    `among` keeps the ids of one list apart from those of another.
    """
    seen: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        side = finding.schedule or finding.spec
        asked = (side.label, side.value if not finding.schedule else "") if side else ()
        key = "|".join((among, *map(squash, (finding.attribute, *asked))))
        seen[own := (tag_key(finding.tag or ""), key)] += 1
        finding.requirement = digest(key, seen[own])
        finding.id = id_of(finding.requirement, finding.tag)


def id_of(requirement: str, tag: str | None) -> str:
    return digest(tag_key(tag or ""), requirement)


def digest(*parts: object) -> str:
    return hashlib.sha256("|".join(map(str, parts)).encode(errors="replace")).hexdigest()[:12]
