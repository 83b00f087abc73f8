"""Every unit that is scheduled or submitted, with the user's own choices of model applied."""

from collections.abc import Sequence

from core.review.schedules.units import ScheduledUnit
from core.review.submittals.selection import Selection, Submittal
from core.review.tags import model_likeness, tag_key
from utils.errors import SpecdeskError

_MOST_LISTED = 12


def roster(
    submittal: Submittal, units: Sequence[ScheduledUnit], wishes: Sequence[str]
) -> list[Selection]:
    """A selection for each scheduled unit, and for each tag that only the submittal has."""
    selections = [Selection(unit.tag, unit) for unit in units]
    known = {key for selection in selections for key in selection.keys}
    prefixes = {key.partition("-")[0] for key in known}
    selections += [
        Selection(tag, None)
        for key, tag in submittal.tags.items()
        if key not in known and (not known or key.partition("-")[0] in prefixes)
    ]
    selections = selections or [Selection(None, None)]
    tagged = not known.isdisjoint(submittal.tags)
    by_tag, for_all = _wishes(wishes, selections, submittal)
    for selection in selections:
        submitted = selection.tag is None or not selection.keys.isdisjoint(submittal.tags)
        wish = by_tag.get(selection.tag) or (for_all if submitted or not tagged else "")
        if wish:
            submittal.choose(selection, wish, "user")
        elif submitted:
            submittal.choose_model(selection)
    if units and not tagged and (for_all or not by_tag):
        submittal.choose_untagged([s for s in selections if s.scheduled and s.tag not in by_tag])
    return selections


def concerns(wish: str, submittal: Submittal, units: Sequence[ScheduledUnit]) -> bool:
    """Whether a choice is about this equipment, in a package of several."""
    tag, model = _parts(wish)
    if tag:
        return tag_key(tag) in submittal.tags or any(tag_key(tag) in unit.keys for unit in units)
    return _is_listed(model, submittal)


def _parts(wish: str) -> tuple[str, str]:
    tag, _, model = wish.rpartition("=")
    return tag.strip(), model.strip()


def _is_listed(model: str, submittal: Submittal) -> bool:
    listed = (name for statement in submittal.listed for name in statement.models)
    guided = any(statement.code for statement in submittal.statements)
    return bool(model) and bool(
        guided or submittal.find(model) or any(model_likeness(model, name) for name in listed)
    )


def _wishes(
    wishes: Sequence[str], selections: Sequence[Selection], submittal: Submittal
) -> tuple[dict[str | None, str], str]:
    by_tag: dict[str | None, str] = {}
    for_all = ""
    tags = [selection.tag for selection in selections if selection.tag]
    for tag, model in map(_parts, wishes):
        owner = next((selection for selection in selections if selection.among([tag])), None)
        if tag and tags and owner is None:
            raise SpecdeskError(
                f"No unit is tagged {tag}.", f"Select one of: {', '.join(tags[:_MOST_LISTED])}."
            )
        if not _is_listed(model, submittal):
            listed = ", ".join(submittal.catalogue[:_MOST_LISTED])
            remedy = (
                f"Select one of: {listed}." if listed else "Type it as the submittal prints it."
            )
            raise SpecdeskError(f"The submittal does not list the model {model!r}.", remedy)
        if tag and owner:
            by_tag[owner.tag] = model
        else:
            for_all = model
    return by_tag, for_all
