"""Ordering guides, and the catalogue numbers that choose from them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from core.documents.model import Box, Cell
from core.review.catalogue import Language
from core.review.grids import Row, filled, is_banner, label_of
from core.review.lexicon import fold, squash
from core.review.places import Place, one_line
from core.review.submittals.statements import Statement
from core.review.tags import segments

_ENTRY = re.compile(
    r"(\[?\(?[Bb]lank\)?\]?|[/-]?[A-Z0-9][A-Z0-9/_.-]{0,11})(?: ?= ?| - |: | )(\S.*)"
)
_FEWEST_COLUMNS = 3


def ordering_guide(
    rows: list[Row], heading: str, place: Callable[[Cell], Place], language: Language
) -> list[Statement]:
    """Each code of a guide as an offered statement; nothing if the table is not a guide."""
    titles = " ".join(label_of(filled(row)[0]) for row in rows if is_banner(row))
    rows = [row for row in rows if not is_banner(row) and filled(row)]
    if len(rows) < 2 or len(rows[0]) < _FEWEST_COLUMNS:
        return []
    cells = filled(cell for row in rows[1:] for cell in row)
    lines = [fold(line) for cell in cells for line in cell.text.splitlines()]
    entries = [
        line
        for line in lines
        if (entry := _ENTRY.fullmatch(line)) and not re.fullmatch(r"[\d.,/ ]+", line)
    ]
    announced = re.search(r"(?i)\border|nomenclature|catalog", f"{heading} {titles}")
    if len(entries) < len(lines) / 2 or not (
        announced or sum("=" in line for line in entries) > len(entries) / 2
    ):
        return []
    statements: list[Statement] = []
    for column, head in enumerate(rows[0]):
        lane: list[Statement] = []
        for cell in filled(row[column] for row in rows[1:]):
            if cell.column_span > 1 and column and any(row[column - 1] is cell for row in rows):
                continue
            for line in cell.text.splitlines():
                entry = _ENTRY.fullmatch(fold(line).rstrip("*"))
                if entry:
                    code = "" if "blank" in entry[1].lower() else entry[1]
                    where = replace(place(cell), quote=one_line(line))
                    lane.append(
                        Statement(
                            (label_of(head),),
                            entry[2],
                            where,
                            supply="offered",
                            code=code,
                            row=lane,
                            extent=_line_box(cell, line),
                        )
                    )
                elif lane and line[:1].islower():
                    lane[-1].text += f" {fold(line)}"
        statements += lane
    return statements


def _line_box(cell: Cell, line: str) -> Box | None:
    first = next((word for word in cell.words if line.split()[:1] == [word.text]), None)
    return first.box if first else None


def ordered(guide: Sequence[Statement], catalogue_number: str) -> set[Statement]:
    """The entries that a catalogue number chooses.

    Codes run together in some numbers and are separated in others, so each column first tries
    the place where the last one ended, and then any separate segment.
    """
    lanes = list({id(entry.row): entry.row for entry in guide}.values())
    rest, known = squash(catalogue_number), segments(catalogue_number)
    chosen: set[Statement] = set()
    for lane in lanes:
        coded = sorted(
            (entry for entry in lane if squash(entry.code or "")),
            key=lambda entry: -len(squash(entry.code or "")),
        )
        whole = [entry for entry in coded if set(segments(entry.code or "")) <= set(known)]
        if not whole:
            ahead = rest if chosen else rest.lstrip("abcdefghijklmnopqrstuvwxyz")
            whole = [entry for entry in coded if ahead.startswith(squash(entry.code or ""))][:1]
            if any(
                segment == squash(e.code or "")
                for segment in known
                for o in lanes
                if o is not lane
                for e in o
                if ahead.startswith(segment)
            ):
                whole = []
        if whole:
            code = squash(whole[0].code or "")
            rest = rest.partition(code)[2] if code in rest else rest
            known = [s for s in known if s not in {squash(entry.code or "") for entry in whole}]
        chosen.update(whole)
    # One code may match by chance; a number that fits the guide matches several.
    if len(chosen) < 2:
        return set()
    blanks = (entry for lane in lanes if chosen.isdisjoint(lane) for entry in lane)
    return chosen | {entry for entry in blanks if entry.code == ""}
