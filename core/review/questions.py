"""Open findings as questions for a model, and its verified evidence as verdicts."""

from dataclasses import dataclass

from core.documents.model import Box
from core.review.demands import Feature, Listing, Pick
from core.review.findings import Case, joint_verdict
from core.review.judging.verdict import Verdict
from core.review.judging.wording import closest
from core.review.lexicon import fold
from core.review.measures import Measure, is_unnamed
from core.review.model import Evidence, Status
from core.review.submittals.statements import Statement

_PASSAGES = 3


@dataclass(frozen=True, slots=True)
class Passage:
    file: str
    page: int | None
    box: Box | None
    cell: str | None
    text: str


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    tag: str | None
    requirement: str
    passages: list[Passage]


def _offered(case: Case) -> list[Statement]:
    """The passages that a model may choose from: this unit's own, and only what is supplied."""
    ask = case.requirements[0].ask
    if case.judge is None or not isinstance(ask.demand, Measure | Listing | Pick | Feature):
        return []
    dossier = case.judge.dossier
    near = closest(f"{ask.name} {ask.value}", dossier, 2 * _PASSAGES)
    if isinstance(ask.demand, Measure):
        # The rules could not name these numbers, and one of them may be the one.
        dimension = ask.demand.quantity.dimension
        unnamed = [
            fact.statement
            for facts in dossier.facts.values()
            for fact in facts
            if fact.measure.quantity.dimension == dimension and is_unnamed(fact.measure)
        ]
        near = [*unnamed[:2], *(s for s in near if dossier.readings.of(s).measures)]
    usable = (
        s
        for s in near
        if s.supply in ("included", "excluded") and not (dossier.candidates and s.models)
    )
    return list(dict.fromkeys(usable))[:_PASSAGES]


def question_of(case: Case) -> Question | None:
    finding = case.finding
    if finding.status not in ("review", "not_shown") or not (offered := _offered(case)):
        return None
    ask = case.requirements[0].ask
    requirement = (
        ask.value
        if ask.value.lower() in ask.name.lower() and len(ask.name) <= len(ask.value)
        else f"{ask.name}: {ask.value}"
    )
    return Question(finding.id, finding.tag, requirement, [_passage(s) for s in offered])


def _passage(statement: Statement) -> Passage:
    place = statement.place
    labelled = statement.path and not statement.in_prose and statement.path[-1] not in place.quote
    text = f"{' '.join(statement.path[-2:])}: {place.quote}" if labelled else place.quote
    return Passage(place.file, place.page, place.box, place.cell, text)


def _is_cited(statement: Statement, submitted: Evidence) -> bool:
    own = statement.place.evidence("", "")
    return (own.file, own.page, own.box, own.cell) == (
        submitted.file,
        submitted.page,
        submitted.box,
        submitted.cell,
    )


def rejudged(case: Case, submitted: Evidence, opinion: Status) -> tuple[Status, str] | None:
    """The status that the evidence earns. The model's opinion alone never passes or fails."""
    quote = fold(submitted.quote).lower()
    statement = next(
        (
            s
            for s in _offered(case)
            if _is_cited(s, submitted) and quote in fold(_passage(s).text).lower()
        ),
        None,
    )
    if (
        statement is None
        or case.judge is None
        or case.finding.status not in ("review", "not_shown")
    ):
        return None
    judge, found = case.judge, Verdict("review", "", statement, submitted.value)
    verdicts = [judge.tempered(judge.on_statement(r, found), r) for r in case.requirements]
    verdict = joint_verdict(case.requirements, verdicts, judge)
    if (
        verdict.status == opinion
        and verdict.status in ("complies", "deviates")
        and case.finding.status == "not_shown"
    ):
        return verdict.status, f"{verdict.reason} A model found the passage."
    if opinion not in ("complies", "deviates") or (
        verdict.status == "not_shown" and isinstance(case.requirements[0].ask.demand, Measure)
    ):
        return None
    if verdict.status in ("complies", "deviates", "review"):
        return "review", f"A model points at this passage. If it is the right one: {verdict.reason}"
    reading = "meets" if opinion == "complies" else "breaks"
    return (
        "review",
        f"A model reads this passage as one that {reading} the requirement; "
        "the rules cannot confirm it.",
    )
