"""A schedule's worded cell against the submittal's entry under the same label."""

from collections.abc import Set

from core.review.demands import Requirement
from core.review.judging.dossier import Dossier
from core.review.judging.verdict import Verdict
from core.review.lexicon import Terms
from core.review.submittals.statements import Statement

# Longer values are descriptions, which may differ in words and agree in sense.
_LONGEST_OPPOSITE = 2
_IDLE = frozenset({"input", "method", "option", "style"})


def judge_entry(requirement: Requirement, dossier: Dossier) -> Verdict | None:
    """None when the submittal has no entry of that name."""
    vocabulary = dossier.vocabulary
    ignored = vocabulary.lexicon.neutral | vocabulary.own_names
    headings = [set(vocabulary.content(part)) - ignored for part in requirement.label.split(" / ")]
    label = next(filter(None, reversed(headings)), None)
    asked = vocabulary.content(requirement.ask.value)
    if not label or not asked or requirement.ask.value != requirement.place.quote:
        return None
    entries = _entries(label - _IDLE or label, dossier)
    if not entries:
        return _under_another_name(label, asked, dossier)
    statement, said = max(entries, key=lambda entry: _share(asked, entry[1]))
    share = _share(asked, said)
    if len({entry[1] for entry in entries}) > 1 and (dossier.candidates or share < 1):
        return Verdict("review", "The submittal has several entries of this name.", statement)
    if share == 1 and not dossier.readings.of(statement).denied:
        return Verdict("complies", "The submittal states it.", statement)
    first = vocabulary.content(statement.text.partition(",")[0])
    worded = all(term.isalpha() and len(term) > 2 for term in (*asked, *first))
    if not share and worded and max(len(asked), len(first)) <= _LONGEST_OPPOSITE:
        return Verdict("deviates", f"{statement.text} is submitted instead.", statement)
    return Verdict("review", f"The submittal says: {statement.text}.", statement)


def _entries(label: Set[str], dossier: Dossier) -> list[tuple[Statement, Terms]]:
    vocabulary = dossier.vocabulary
    ignored = (vocabulary.lexicon.neutral | vocabulary.own_names | _IDLE) - label
    return [
        (statement, said)
        for statement in dossier.holding(sorted(label))
        if statement.supply == "included" and statement.path and not statement.flag
        if set(vocabulary.content(statement.path[-1])) - ignored == label
        if len(statement.text) < 80 and (said := vocabulary.content(statement.text))
    ]


def _under_another_name(label: Set[str], asked: Terms, dossier: Dossier) -> Verdict | None:
    """A schedule's "frame" is a maker's "border". The likeness proves a match, never a mismatch."""
    names = (
        n for group in dossier.vocabulary.lexicon.alike_labels if label in group for n in group
    )
    entries = [entry for name in names for entry in _entries(name, dossier)]
    if not entries or dossier.candidates:
        return None
    statement, said = max(entries, key=lambda entry: _share(asked, entry[1]))
    if _share(asked, said) == 1 and not dossier.readings.of(statement).denied:
        return Verdict("complies", "The submittal states it.", statement)
    return Verdict("review", f"The submittal says: {statement.text}.", statement)


def _share(asked: Terms, said: Terms) -> float:
    """How many of the asked words are said, taking "horiz" for "horizontal"."""

    def is_said(word: str) -> bool:
        return any(
            word == other
            or (
                min(len(word), len(other)) > 3
                and (other.startswith(word) or word.startswith(other))
            )
            for other in said
        )

    return sum(map(is_said, asked)) / len(asked)
