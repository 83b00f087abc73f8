"""A scheduled value and a clause on the same attribute are one finding."""

from collections.abc import Sequence
from itertools import product

from core.review.demands import Basis, Makers, Pick, Requirement
from core.review.judging.arithmetic import are_control_and_supply, can_meet_both
from core.review.judging.subjects import is_vague, own_parts
from core.review.labels import Vocabulary
from core.review.measures import Measure


def same_subject(scheduled: Requirement, clause: Requirement, vocabulary: Vocabulary) -> bool:
    one, other = scheduled.ask.demand, clause.ask.demand
    if clause.ask.conditional or scheduled.ask.conditional:
        return False
    if isinstance(one, Basis) and isinstance(other, Makers):
        return not one.is_model
    if isinstance(one, Pick) and isinstance(other, Pick):
        whole = vocabulary.catalogue.body | vocabulary.own_names
        parts = one.parts - whole == other.parts - whole or not one.choice.by_part
        is_barred = other.forbidden and not one.forbidden and one.options <= other.options
        plain = is_barred or not (
            one.forbidden or other.forbidden or one.choice.inclusive or one.choice.by_label
        )
        parts = parts and one.thing == other.thing
        return one.choice is other.choice and parts and plain
    if isinstance(one, Measure) and isinstance(other, Measure):
        return _same_amount(one, other, vocabulary)
    return False


def _same_amount(one: Measure, other: Measure, vocabulary: Vocabulary) -> bool:
    attribute = one.meaning.attribute
    if attribute is None or one.key != other.key or one.thing != other.thing:
        return False
    if are_control_and_supply(one, other):
        return False
    for key in one.meaning.facets.keys() | other.meaning.facets.keys():
        mine, theirs = one.meaning.facets.get(key), other.meaning.facets.get(key)
        usual = frozenset(vocabulary.catalogue.facets[key].tacit[:1])
        if (mine or usual) != (theirs or usual):
            return False
    conditions = product(one.meaning.conditions, other.meaning.conditions)
    if any(a.dimension == b.dimension and not a.near(b) for a, b in conditions):
        return False
    body = vocabulary.catalogue.body
    parts = own_parts(other.meaning, vocabulary) - body
    if attribute.broad:
        return (
            one.meaning.near_words - body == other.meaning.near_words - body
            and parts <= one.meaning.terms
        )
    if is_vague(other.meaning, one.meaning.terms):
        return False
    near = parts & other.meaning.near_words if attribute.general else parts
    return near <= one.meaning.terms | attribute.vocabulary


def in_conflict(scheduled: Requirement, clause: Requirement, vocabulary: Vocabulary) -> bool:
    one, other = scheduled.ask.demand, clause.ask.demand
    if isinstance(one, Measure) and isinstance(other, Measure):
        return not can_meet_both(one, other, vocabulary)
    if isinstance(one, Pick) and isinstance(other, Pick):
        return other.forbidden or _meeting(one).isdisjoint(_meeting(other))
    return False


def _meeting(pick: Pick) -> frozenset[str]:
    return pick.options.union(*(pick.choice.accepts.get(option, ()) for option in pick.options))


def pair(
    scheduled: Sequence[Requirement], clauses: Sequence[Requirement], vocabulary: Vocabulary
) -> dict[int, int]:
    """For each scheduled requirement that has one, the index of its clause."""
    by_kind: dict[object, list[int]] = {}
    for index, clause in enumerate(clauses):
        by_kind.setdefault(_kind(clause), []).append(index)
    pairs: dict[int, int] = {}
    for index, requirement in enumerate(scheduled):
        free = (i for i in by_kind.get(_kind(requirement) or "none", ()) if i not in pairs.values())
        alike = [i for i in free if same_subject(requirement, clauses[i], vocabulary)]
        # Clauses that offer different options are for different circumstances, not in conflict.
        agreeing = [i for i in alike if not in_conflict(requirement, clauses[i], vocabulary)]
        if alike:
            pairs[index] = (agreeing or alike)[0]
    return pairs


def _kind(requirement: Requirement) -> object:
    demand = requirement.ask.demand
    if isinstance(demand, Basis | Makers):
        return Makers
    return (
        demand.key
        if isinstance(demand, Measure)
        else demand.choice
        if isinstance(demand, Pick)
        else None
    )
