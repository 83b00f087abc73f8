"""Judging a demand for one option of a choice: a material, a refrigerant, a drive."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.review.demands import Pick
from core.review.features import core_of
from core.review.judging.dossier import Dossier
from core.review.judging.presence import is_elsewhere, judge_feature
from core.review.judging.supplied import best_supplied, unproven
from core.review.judging.verdict import Verdict
from core.review.mentions import Mention, mentions
from core.review.model import Status
from core.review.phrasebook import phrasebook
from core.review.submittals.statements import Statement

# Mentions whose ranks are this close speak equally directly.
_SAME_RANK = 0.4


@dataclass(frozen=True, slots=True)
class _Named:
    mention: Mention
    statement: Statement
    affirmed: bool
    rank: float
    """How directly it speaks of the required subject."""
    sure: bool
    """Whether it can decide."""

    @property
    def option(self) -> str:
        return self.mention.option

    @property
    def is_stated(self) -> bool:
        return self.affirmed and self.statement.supply == "included"

    def verdict(self, status: Status, reason: str) -> Verdict:
        return Verdict(status, reason[0].upper() + reason[1:], self.statement)


def judge_pick(pick: Pick, dossier: Dossier) -> Verdict | None:
    found = list(_candidates(pick, dossier))
    stated = [named for named in found if named.is_stated]
    top = max((named.rank for named in stated if named.sure), default=0)
    leading = [
        n for n in stated if n.sure and (n.rank >= top - _SAME_RANK or pick.choice.inclusive)
    ]
    accepted = _accepted(pick)
    meeting = [named for named in leading if named.option in accepted]
    # "Stainless steel" beside "Type 304 stainless steel" is no second opinion.
    others = [
        named
        for named in leading
        if named.option not in accepted
        and pick.options.isdisjoint(pick.choice.vague.get(named.option, ()))
    ]
    if pick.forbidden:
        return _judge_ban(meeting, others)
    if meeting and others and _is_undecided(meeting, others, dossier):
        return _both(meeting[0], others[0])
    if meeting:
        return meeting[0].verdict("complies", f"{meeting[0].option} is submitted.")
    right = [named for named in found if named.sure and named.option in accepted]
    if others and not pick.choice.inclusive:
        return _judge_other(pick, others[0], right)
    return _judge_absent(pick, right, leading or stated, dossier)


def _accepted(pick: Pick) -> frozenset[str]:
    wider = pick.choice.vague if pick.forbidden else pick.choice.accepts
    banned_alone = pick.forbidden and "steel" in pick.options
    return pick.options.union(*(() if banned_alone else wider.get(o, ()) for o in pick.options))


def _required(pick: Pick) -> str:
    return " or ".join(sorted(pick.options))


def _both(one: _Named, other: _Named) -> Verdict:
    return other.verdict("review", f"The submittal names both {one.option} and {other.option}.")


def _judge_ban(meeting: list[_Named], others: list[_Named]) -> Verdict | None:
    if meeting:
        return meeting[0].verdict("deviates", f"{meeting[0].option} is not acceptable.")
    return others[0].verdict("complies", f"{others[0].option} is submitted.") if others else None


def _is_undecided(meeting: list[_Named], others: list[_Named], dossier: Dossier) -> bool:
    """Whether the submittal leaves open which of the options that it names this unit has."""
    choice = meeting[0].mention.choice
    if dossier.candidates and any(named.statement.models for named in (*meeting, *others)):
        return True
    together = [m.statement for m in meeting if any(o.statement is m.statement for o in others)]
    if choice.inclusive or choice.convertible:
        return False
    if all(_is_alternative(named.statement) for named in meeting):
        return True
    if len(together) == len(meeting):
        return all(re.search(r"(?i)\bor\b|[a-z] ?/ ?[a-z]", s.text) for s in together)
    return not together and (choice.by_part or choice.coordination)


def _is_alternative(statement: Statement) -> bool:
    """Whether its sentence offers it beside another: "with aluminum or copper bus"."""
    offers = re.search(r"(?i)\b(?:offered|choice|either)\b", statement.text)
    return statement.in_prose and bool(offers)


def _judge_other(pick: Pick, other: _Named, right: list[_Named]) -> Verdict:
    also = next((named for named in right if named.is_stated), None)
    if also and not other.mention.labelled:
        return _both(also, other)
    reason = f"{other.option} is submitted, and {_required(pick)} is required."
    return other.verdict("deviates", reason)


def _judge_absent(
    pick: Pick, right: list[_Named], vague: list[_Named], dossier: Dossier
) -> Verdict | None:
    absent = [named for named in right if not named.is_stated]
    if denied := [named for named in absent if named.statement.supply == "included"]:
        return denied[0].verdict("deviates", "The submittal rules it out.")
    if absent:
        return unproven(best_supplied([named.statement for named in absent]))
    if vague:
        reason = f"{vague[0].option} is named, which does not show {_required(pick)} here."
        return vague[0].verdict("review", reason)
    for statement in dossier.holding(sorted(pick.choice.about)):
        name = frozenset(core_of(statement.text, dossier.vocabulary))
        if statement.supply == "excluded" and name and name <= pick.choice.about:
            return unproven(statement)  # "Bypass: none" has no kind of bypass.
    # The submittal may use the same words without those that make them this choice.
    worded = pick.wording and not pick.choice.alone and not pick.choice.labelled
    verdict = judge_feature(pick.wording, dossier) if worded and pick.wording else None
    return verdict if verdict and verdict.status != "review" else None


def _candidates(pick: Pick, dossier: Dossier) -> Iterator[_Named]:
    named = [*dossier.named.get(pick.choice, ()), *_named_in_labels(pick, dossier)]
    for mention, affirmed, statement in named:
        if ranked := _rank(pick, mention, statement, dossier):
            yield _Named(mention, statement, affirmed, *ranked)


def _named_in_labels(pick: Pick, dossier: Dossier) -> Iterator[tuple[Mention, bool, Statement]]:
    """A table of benefits has the fact on the left: "Galvanized box | Resists rust"."""
    for statement in dossier.holding(sorted(pick.parts) if pick.choice.by_part else ()):
        reading = dossier.readings.of(statement)
        if statement.path and not (reading.measures or reading.named or statement.in_prose):
            named = mentions(statement.path[-1], (), dossier.vocabulary)
            if len(statement.text.split()) > 2 and not _is_denied_beside(statement):
                yield from ((m, True, statement) for m in named if m.choice is pick.choice)


def _is_denied_beside(statement: Statement) -> bool:
    others = (other for other in statement.row if other is not statement)
    return any(o.path == statement.path and o.supply != "included" for o in others)


def _rank(
    pick: Pick, mention: Mention, statement: Statement, dossier: Dossier
) -> tuple[float, bool] | None:
    choice, reading = pick.choice, dossier.readings.of(statement)
    own = frozenset(reading.terms) - frozenset(mention.terms)
    shared = bool((pick.words - choice.about) & (own | reading.context))
    is_particular = bool(statement.tags or statement.models or statement.code)
    rank = (mention.labelled and not statement.in_prose) + 0.5 * is_particular
    rank -= _is_alternative(statement)
    if choice.by_label and not shared:
        return None
    if pick.wording and is_elsewhere(
        pick.wording, own | _nearest_label(statement, dossier), dossier
    ):
        return None
    if choice.by_label or choice.key == "discharge":
        own -= choice.about
        rank += 2 * len(pick.words & own) - 0.5 * len(own - pick.words)
    if not choice.by_part:
        return rank, True
    if _is_in_another_assembly(pick, mention, own | reading.context, dossier):
        return None
    if pick.thing:
        return (rank + 3, True) if pick.thing in own | reading.context else None
    fit = _fit_of_parts(pick, mention, shared, dossier)
    if fit and mention.thing and mention.thing not in pick.words:
        # An aluminum shroud says nothing of the casing, but a heading may be only a heading.
        is_heading = statement.in_prose and mention.thing not in own
        return (rank + fit[0], fit[1]) if is_heading else None
    return (rank + fit[0], fit[1]) if fit else None


def _is_in_another_assembly(
    pick: Pick, mention: Mention, said: frozenset[str], dossier: Dossier
) -> bool:
    """A damper's blade is not the fan's, nor are a coil's tubes the gauge's."""
    vocabulary = dossier.vocabulary
    if pick.parts <= vocabulary.catalogue.body:
        return False
    assemblies = phrasebook(vocabulary.catalogue).assemblies
    mine = (pick.parts | pick.words - vocabulary.own_names) & assemblies
    theirs = (mention.parts | said - vocabulary.own_names - {"gauge"}) & assemblies
    return bool(mine and theirs) and vocabulary.same_parts(mine).isdisjoint(theirs)


def _nearest_label(statement: Statement, dossier: Dossier) -> frozenset[str]:
    return frozenset(dossier.vocabulary.content("".join(statement.path[-1:])))


def _fit_of_parts(
    pick: Pick, mention: Mention, shares_words: bool, dossier: Dossier
) -> tuple[float, bool] | None:
    vocabulary, any_part = dossier.vocabulary, pick.choice.any_part
    mine, theirs = pick.parts, mention.parts
    whole = vocabulary.catalogue.body | vocabulary.own_names
    if mine - whole and theirs and theirs <= whole and not any_part:
        # A fan's casing is not the unit's, unless the part goes by that name.
        return (3, True) if theirs <= vocabulary.same_parts(mine - whole) else None
    if theirs and theirs <= vocabulary.same_parts(mine):
        return 3 + (mine == theirs), True
    if not vocabulary.same_parts(mine).isdisjoint(theirs):
        if mine - whole and vocabulary.same_parts(mine - whole).isdisjoint(theirs):
            return None
        # A coil's frame is not its tubes, but a fin is a fin of the coil.
        whole |= phrasebook(vocabulary.catalogue).assemblies
        only_theirs = theirs - vocabulary.same_parts(mine) - whole
        if only_theirs and mine - vocabulary.same_parts(theirs) - whole:
            return None
        return 1, any_part or not only_theirs or not (mine - whole or mine) < theirs
    if mine <= whole and theirs <= whole:
        agrees = mention.option in pick.options
        return 0.5, bool(mine and theirs) or (
            mention.labelled and not theirs
        ) or any_part or shares_words or agrees
    if any_part and not (mine - whole and theirs - whole):
        is_minor = not theirs.isdisjoint(phrasebook(vocabulary.catalogue).minor_parts)
        return 0, not theirs - whole or not (mine or is_minor)
    return None
