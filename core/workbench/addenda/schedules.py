"""An addendum's changes to a scheduled unit: by a sentence, or by a reissued table."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.review.demands import Requirement, Sides
from core.review.grammar import read_sentence
from core.review.judging.pairing import same_subject
from core.review.labels import Vocabulary
from core.review.lexicon import squash
from core.review.measures import Measure
from core.review.places import sentences
from core.review.schedules.fields import field_requirements
from core.review.schedules.units import ScheduledUnit
from core.review.tags import tags_in
from core.workbench.addenda.instructions import VERB, Instruction, from_and_to
from core.workbench.addenda.ledger import Ledger, counterpart, deleted

_NOTE = re.compile(r"\bnote\s*(?:no\.?|#)?\s*(\w{1,2})\b", re.I)
_BEFORE_SUBJECT = re.compile(
    rf"^.*\b{VERB}\b|^.*[:,] |\b(?:is|are|has been|shall be) \w+ed\b", re.I
)
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_Change = tuple[list[Requirement], list[Requirement]]
"""The old requirements, and the new."""


def apply_to_unit(
    instruction: Instruction,
    unit: ScheduledUnit,
    addendum: str,
    vocabulary: Vocabulary,
    ledger: Ledger,
) -> bool:
    """False unless it is certain what the instruction changes."""
    if re.search(r"(?i)\bnotes?\b|\bprovide\b", instruction.order):
        change = _of_note(instruction, unit, addendum, vocabulary)
    else:
        change = _of_cell(instruction, unit, vocabulary)
    if change:
        unit.requirements = ledger.supersede(unit.requirements, *change, addendum, unit.tag)
    return change is not None


def _of_note(
    instruction: Instruction, unit: ScheduledUnit, addendum: str, vocabulary: Vocabulary
) -> _Change | None:
    order, wording = instruction.order, instruction.wording
    numbered = _NOTE.search(order)
    label = f"Note {numbered[1]}" if numbered else "Note"
    old = [own for own in unit.requirements if numbered and squash(own.label) == squash(label)]
    adds = re.search(r"(?i)\b(?:add|insert)\b", order) and not re.search(r"(?i)\bdelete\b", order)
    if not wording and not numbered and (provided := re.search(r"(?i)\bprovide\b.*", order)):
        # "Provide X in lieu of Y" does not say which requirement Y was.
        wording, adds = ("" if "lieu" in order.lower() else provided[0]), True
    if wording and (old or adds):
        asks = (ask for part in sentences(wording) for ask in read_sentence(part, (), vocabulary))
        new = [Requirement("schedule", label, instruction.place, ask) for ask in asks]
        return [] if adds else old, new
    if old and re.search(r"(?i)\b(?:delete|omit|remove)d?\b", order) and '"' not in order:
        return old, deleted(old, instruction.place, addendum)
    # A unit that does not cite the note is not touched by its revision.
    return ([], []) if numbered and not old and not adds and not instruction.tags else None


def _of_cell(
    instruction: Instruction, unit: ScheduledUnit, vocabulary: Vocabulary
) -> _Change | None:
    parts = from_and_to(instruction)
    if parts is None or re.search(r"(?i)\b(?:and|from|to)\b", parts[2]):
        return None
    subject, was, value = parts
    cell = _cell_meant(_bare(subject), was, unit, vocabulary)
    if not cell:
        return None
    path = tuple(cell[0].label.split(" / "))
    read = field_requirements(path, value, instruction.place, vocabulary)
    pairs = [
        (cell[0] if len(cell) == len(read) == 1 else counterpart(new, cell), new) for new in read
    ]
    old = [own for own, new in pairs if own and _is_amount(own) == _is_amount(new)]
    if not read or len(old) < len(read):
        return None
    return old, [_in_place_of(own, new) for own, new in zip(old, read, strict=True)]


def _bare(subject: str) -> str:
    for tag in tags_in(subject):
        subject = re.sub(rf"{re.escape(tag)}(?:'s)?", " ", subject, flags=re.I)
    subject = _BEFORE_SUBJECT.sub(" ", subject)
    return re.sub(
        r"(?i)\b(?:the|of|for|on|and|thru|through|scheduled?|value|column|all)\b|[,&:]",
        " ",
        subject,
    )


def _cell_meant(
    subject: str, was: str, unit: ScheduledUnit, vocabulary: Vocabulary
) -> list[Requirement]:
    """The requirements of the one cell that the words, and the old value if given, fit."""
    cells: dict[str, list[Requirement]] = {}
    for requirement in unit.requirements:
        if not _NOTE.match(requirement.label):
            cells.setdefault(requirement.label, []).append(requirement)
    words = set(vocabulary.content(subject)) - vocabulary.own_names
    meant = vocabulary.meaning((subject.strip(),))

    def fit(cell: list[Requirement]) -> int:
        names = " ".join([cell[0].label, *(own.ask.name for own in cell)])
        measures = [own.ask.demand for own in cell if isinstance(own.ask.demand, Measure)]
        same = any(
            meant.attribute
            and measure.key == meant.attribute.key
            and all(
                not own.isdisjoint(measure.meaning.facets.get(key, own))
                for key, own in meant.facets.items()
            )
            for measure in measures
        )
        worded = bool(words) and words <= set(vocabulary.content(names))
        # With no old value to confirm it, words that the heading lacks may mean another thing.
        return (
            2 * worded
            + (same and bool(worded or was or not meant.words))
            + (bool(was) and not words)
        )

    fits = [(fit(cell), cell) for cell in cells.values() if not was or _holds(cell, was)]
    best = max((score for score, _ in fits), default=0)
    winners = [cell for score, cell in fits if score == best > 0]
    return winners[0] if len(winners) == 1 else []


def _holds(cell: Sequence[Requirement], was: str) -> bool:
    said = " ".join(own.ask.value for own in cell)
    numbers = [{float(n.replace(",", "")) for n in _NUMBER.findall(text)} for text in (was, said)]
    return numbers[0] <= numbers[1] if numbers[0] else squash(was) in squash(said)


def _is_amount(requirement: Requirement) -> bool:
    return isinstance(requirement.ask.demand, Measure | Sides)


def _in_place_of(old: Requirement, new: Requirement) -> Requirement:
    """The new value, with the name and the direction that the whole row gave the old."""
    before, demand = old.ask.demand, new.ask.demand
    if isinstance(before, Measure) and isinstance(demand, Measure) and before.key == demand.key:
        meaning = replace(demand.meaning, facets=before.meaning.facets)
        demand = replace(demand, meaning=meaning, limit=demand.limit or before.limit)
    return replace(new, ask=replace(new.ask, name=old.ask.name, demand=demand))


def reissue(
    unit: ScheduledUnit,
    new: Sequence[Requirement],
    addendum: str,
    vocabulary: Vocabulary,
    ledger: Ledger,
) -> None:
    """A reissued row replaces the cells and notes that it has, and leaves the others."""
    standing = list(unit.requirements)
    by_label: dict[str, list[Requirement]] = {}
    for requirement in new:
        by_label.setdefault(requirement.label, []).append(requirement)
    for label, own in by_label.items():
        old = [r for r in standing if squash(r.label) == squash(label)]
        if squash(label) == "note":  # unnumbered notes are told apart by their words alone
            old = [r for r in old if any(squash(r.ask.value) == squash(n.ask.value) for n in own)]
        elif not old and not _NOTE.match(label):
            old = [r for r in standing if any(same_subject(r, n, vocabulary) for n in own)]
            if len({r.label for r in old}) > 1:
                old = []
            own = [_relabelled(n, old) for n in own]
        unit.requirements = ledger.supersede(unit.requirements, old, own, addendum, unit.tag)


def _relabelled(new: Requirement, old: Sequence[Requirement]) -> Requirement:
    """Under the first schedule's heading, so that the finding keeps its id."""
    was = counterpart(new, old)
    return replace(_in_place_of(was, new), label=was.label) if was else new
