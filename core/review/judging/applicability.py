"""Whether a clause that is limited to some units binds this one."""

import re
from collections.abc import Iterable
from dataclasses import replace

from core.review.demands import OfKind, OfSize, Requirement, Restriction, Settled, Tagged
from core.review.judging.dossier import Dossier
from core.review.lexicon import alternatives
from core.review.measures import Measure
from core.review.restrictions import kinds_named
from core.review.schedules.units import ScheduledUnit

_DESCRIBES = re.compile(r"type|descr|fuel|fixture|style|config|drive|serv|mount", re.I)
_OPENING_STATEMENTS = 12
# A clause for these binds the special kinds too.
_ORDINARY = frozenset({"general purpose"})
_ROUNDING = 1e-4


def description_of(unit: ScheduledUnit | None) -> str:
    """The cells of a unit's row that say what kind it is."""
    said = (
        r.place.quote for r in (unit.requirements if unit else ()) if _DESCRIBES.search(r.label)
    )
    return " . ".join(dict.fromkeys(said))


def as_it_binds(requirement: Requirement, dossier: Dossier) -> Requirement:
    """The requirement for this unit: excused, conditional where that is unclear, or as it is."""
    ask = requirement.ask
    excuses = [_excuse(restriction, dossier) for restriction in ask.only_for]
    if excuse := next(filter(None, excuses), None):
        return replace(requirement, ask=replace(ask, demand=Settled("not_applicable", excuse)))
    if None in excuses:
        return replace(requirement, ask=replace(ask, conditional=True))
    return requirement


def _excuse(restriction: Restriction, dossier: Dossier) -> str | None:
    """Why the unit is outside a restriction; empty if it is inside, None if that is unknown."""
    selection = dossier.selection
    match restriction:
        case Tagged(tags) if selection.tag:
            return "" if selection.among(tags) else f"It is for {', '.join(tags)}."
        case OfKind():
            return _other_kind(restriction, dossier)
        case OfSize():
            return _other_size(restriction, dossier)
    return None


def _other_kind(restriction: OfKind, dossier: Dossier) -> str:
    own = [s for s in dossier.statements if (s.tags or s.page_tags) and s.supply == "included"]
    descriptions = (
        description_of(dossier.selection.scheduled),
        " . ".join(statement.text for statement in own[:_OPENING_STATEMENTS]),
    )
    named = (kinds_named(text, restriction.among, dossier.vocabulary) for text in descriptions)
    kinds = next(filter(None, named), None)
    return other_kind_reason(restriction.kinds, kinds or ())


def other_kind_reason(named: frozenset[str], own: Iterable[str]) -> str:
    """Why a clause for the named kinds does not bind a product; empty if it does, or may."""
    kinds = sorted(own)
    if named <= _ORDINARY or not kinds or not named.isdisjoint(kinds):
        return ""
    return f"It is for the {' or '.join(sorted(named))} kind; this one is {' and '.join(kinds)}."


def _other_size(size: OfSize, dossier: Dossier) -> str | None:
    sizes = _sizes(size, dossier)
    ends = [end for measure in sizes for end in measure.quantity.in_base()]
    low, high = size.low * (1 - _ROUNDING), size.high * (1 + _ROUNDING)
    if not ends:
        return None
    if max(ends) < low or min(ends) > high:
        return f"It is for {size.wording}, and this one is {sizes[0].value}."
    return "" if low <= min(ends) and max(ends) <= high else None


def _sizes(size: OfSize, dossier: Dossier) -> list[Measure]:
    """The unit's own size in the restriction's terms: as scheduled, or else as submitted."""
    vocabulary, unit = dossier.vocabulary, size.quantity.unit
    table = vocabulary.language.source["sized_by"]
    if unit is None or (unit.dimension == "length" and not _is_pipe_size(size, dossier)):
        return []
    keys = alternatives(table.get(unit.name, table.get(unit.dimension, "")))
    scheduled = dossier.selection.scheduled
    demands = [r.ask.demand for r in scheduled.requirements] if scheduled else []
    submitted = [fact.measure for key in keys for fact in dossier.facts.get(key, ())]
    for measures in ([d for d in demands if isinstance(d, Measure)], submitted):
        alike = [m for m in measures if m.quantity.dimension == unit.dimension]
        for key in keys:
            if found := [measure for measure in alike if measure.key == key]:
                return found
    named = (d for d in demands if isinstance(d, Measure) and d.meaning.terms >= {"size"})
    return [measure for measure in named if measure.quantity.dimension == unit.dimension]


def _is_pipe_size(size: OfSize, dossier: Dossier) -> bool:
    """Inches may be those of a wheel or a panel, unless the equipment is sized by its pipe."""
    by_pipe = "connection" in dossier.vocabulary.family.rules
    return by_pipe or bool(re.search(r"(?i)nps|dn", size.wording))
