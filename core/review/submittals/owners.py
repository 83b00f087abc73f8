"""A page that speaks of several units at once, or repeats what was asked beside what is offered."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.review.catalogue import Language
from core.review.submittals.marks import note_tags
from core.review.submittals.statements import Statement

_LONGEST_LABEL = 60
_TAG = re.compile(r"\b[A-Z]{1,6}-?\d[\w,.&/-]*")


def with_owners(
    statements: Sequence[Statement], scheduled: frozenset[str], language: Language
) -> list[Statement]:
    """Where figures name different tags, as "Flow (P-1)" and "Flow (P-2)", each is theirs alone."""

    def named(text: str) -> tuple[str, ...]:
        is_aside = language.neighbour.search(text) or language.other_units.search(text)
        return () if is_aside else tuple(note_tags(text, scheduled))

    def owners(statement: Statement) -> tuple[str, ...]:
        if statement.tags or statement.models:
            return ()
        labels = (part for part in reversed(statement.path) if len(part) < _LONGEST_LABEL)
        is_aside = any(map(language.neighbour.search, statement.path[-1:]))
        own = named(statement.text) if _has_figure(statement) and not is_aside else ()
        return own or next(filter(None, map(named, labels)), ())

    def parted(statement: Statement) -> list[Statement]:
        pieces = statement.text.split("; ")
        if len(pieces) < 2 or statement.tags or statement.models or not all(map(named, pieces)):
            return [statement]
        return [replace(statement, text=piece) for piece in pieces]

    parts = [part for statement in statements for part in parted(statement)]
    found = [(part, tags) for part in parts if (tags := owners(part))]
    if len({frozenset(tags) for part, tags in found if _has_figure(part)}) < 2:
        return list(statements)
    for part, tags in found:
        part.tags = tags
    return parts


def tag_rows(
    statements: Sequence[Statement], scheduled: frozenset[str], language: Language
) -> None:
    """A quotation's row is for the units that one of its lines names, as "Tag: FCU-1"."""
    for statement in statements:
        label, _, value = statement.text.partition(": ")
        if statement.tags or not value or not language.tag_heading.search(label):
            continue
        if sum(other.place is statement.place for other in statement.row) > 1:
            for other in statement.row:
                other.tags = tuple(note_tags(value, scheduled))


def _has_figure(statement: Statement) -> bool:
    return any(map(str.isdigit, _TAG.sub("", statement.text)))


def discount_echoes(statements: Sequence[Statement], language: Language) -> None:
    """Of a table's "Specified" and "Submitted" columns, or rows, the first proves nothing."""
    tables: dict[int, list[Statement]] = {}
    for statement in statements:
        if statement.listing:
            tables.setdefault(statement.listing, []).append(statement)
    for cells in tables.values():
        if not any(language.offer_side.search(part) for cell in cells for part in _sides(cell)):
            continue
        for cell in cells:
            own = _sides(cell)
            if any(map(language.asked_side.search, own)) and not any(
                map(language.offer_side.search, own)
            ):
                cell.supply = "claimed"


def _sides(cell: Statement) -> list[str]:
    """The headings and the opening cells that may say which of the two a cell is."""
    words = (*cell.path[1:], *(other.text for other in cell.row[:3]))
    return [_TAG.sub("", word) for word in words if len(word) < _LONGEST_LABEL]
