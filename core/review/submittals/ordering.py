"""Ordering guides, and the catalogue numbers that choose from them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from core.documents.model import Box, Cell
from core.review.grids import Row, filled, is_banner, label_of, text_of
from core.review.lexicon import fold, squash
from core.review.places import Place, one_line
from core.review.submittals.statements import Statement
from core.review.tags import segments

_CODE = r"[\[(]?[Bb]lank[\])]?|[/-]?[A-Z0-9][A-Z0-9/_.-]{0,11}"
_ENTRY = re.compile(rf"({_CODE})(?:\(\))?(?: ?= ?| - |: | (?=\S))(.*)")
SUFFIX_CODE = re.compile(r"-?([A-Z]{1,4}\d?)(?: ?[-=])?")
"""What a list of options adds to a model's number: "-XH", "FS –"."""
_NOTES = re.compile(r"(?i)notes?\b|\(\d+\) ")
_ANNOUNCED = re.compile(r"(?i)\border|nomenclature|catalog|example|part number")
_CITATION = re.compile(r"[⁰¹²³⁴-⁹]+")
_NOT_ORDERED = "not ordered"
_FEWEST_COLUMNS = 3


def ordering_guide(
    rows: list[Row], heading: str, place: Callable[[Cell], Place], continued: bool
) -> list[Statement]:
    """Each code of a guide as an offered statement; nothing if the table is not a guide.

    A long guide goes on in a second frame, which need not say what it is: that is `continued`.
    """
    fewest = 2 if continued else _FEWEST_COLUMNS
    titles = " ".join(label_of(filled(row)[0]) for row in rows if is_banner(row))
    rows = [row for row in rows if not is_banner(row) and filled(row)]
    notes = (
        i
        for i, row in enumerate(rows)
        if i and all(_NOTES.match(text_of(c)) for c in filled(row)[:2])
    )
    rows = rows[: next(notes, len(rows))]
    if len(rows) < 2 or len(rows[0]) < fewest:
        return []
    lanes = [lane for lane in _lanes(rows, place) if lane]
    entries = [entry for lane in lanes for entry in lane]
    equated = sum("=" in entry.place.quote for entry in entries) > len(entries) / 2
    worded = sum(bool(re.search(r"[A-Za-z]", entry.place.quote)) for entry in entries)
    cells = len(filled(cell for row in rows[1:] for cell in row))
    leads = label_of(rows[0][0]).lower() in ("series", "family", "product family")
    stacked = (continued or leads) and len(entries) > 1.5 * cells
    named = stacked or bool(_ANNOUNCED.search(f"{heading} {titles}"))
    announced = named and worded > 0.5 * len(entries)
    enough = len(lanes) >= fewest and len(entries) >= cells / 2.5
    return entries if enough and (announced or equated) else []


def _lanes(rows: list[Row], place: Callable[[Cell], Place]) -> Iterator[list[Statement]]:
    heads = rows[0]
    column = 0
    while column < len(heads):
        # A heading may stand over a column of codes and a column of their meanings.
        following = heads[column + 1] if heads[column + 1 :] else heads[column]
        paired = column + 1 < len(heads) and (following is heads[column] or not text_of(following))
        codes = filled(row[column] for row in rows[1:])
        paired = paired and all(
            re.fullmatch(_CODE, fold(line)) for c in codes for line in c.text.splitlines()
        )
        paired = paired and len(filled(row[column + 1] for row in rows[1:])) >= len(codes) > 1
        lane: list[Statement] = []
        for row in rows[1:]:
            cell = row[column]
            if cell and text_of(cell) and not (column and row[column - 1] is cell):
                _add_entries(
                    lane, label_of(heads[column]), cell, row[column + 1] if paired else None, place
                )
        yield lane
        column += 1 + paired


def _add_entries(
    lane: list[Statement],
    head: str,
    cell: Cell,
    meanings: Cell | None,
    place: Callable[[Cell], Place],
) -> None:
    lines = cell.text.splitlines()
    if meanings and len(said := meanings.text.splitlines()) >= len(lines):
        said = said if len(said) == len(lines) else [meanings.text] * len(lines)
        for code, meaning in zip(lines, said, strict=True):
            where = replace(place(meanings), quote=one_line(meaning))
            lane.append(_entry(head, fold(code), fold(meaning), where, lane, _line_box(cell, code)))
        return
    equated = "=" in cell.text
    for line in lines:
        entry = _ENTRY.fullmatch(fold(line).rstrip("*"))
        if entry and (not equated or "=" in line):
            where = replace(place(cell), quote=one_line(line))
            lane.append(_entry(head, entry[1], entry[2], where, lane, _line_box(cell, line)))
        elif lane and len(lines) > 1 and line != lines[0]:
            lane[-1].text = f"{lane[-1].text} {fold(line)}".strip()
            lane[-1].place = replace(
                lane[-1].place, quote=f"{lane[-1].place.quote} {one_line(line)}"
            )


def _entry(
    head: str, code: str, text: str, place: Place, lane: list[Statement], box: Box | None
) -> Statement:
    code = "" if "blank" in code.lower() else code
    return Statement((head,), text, place, supply="offered", code=code, row=lane, extent=box)


def _line_box(cell: Cell, line: str) -> Box | None:
    return next((word.box for word in cell.words if line.split()[:1] == [word.text]), None)


def with_codes(statements: list[Statement], catalogue_number: str) -> list[Statement]:
    """The statements, with a guide's columns resolved where the number or a mark chooses."""
    guide = [statement for statement in statements if statement.code is not None]
    chosen = _ordered(guide, catalogue_number) | {entry for entry in guide if entry.marked > 0}

    def resolved(entry: Statement) -> Statement:
        if entry.code is None or chosen.isdisjoint(entry.row):
            return entry
        if entry in chosen:
            return replace(entry, supply="included")
        return replace(entry, supply="excluded", flag=_NOT_ORDERED)

    footnotes = [
        replace(note, supply="included", code=entry.code)
        for entry in guide
        if entry in chosen
        for note in entry.footnotes
    ]
    return [*map(resolved, statements), *footnotes] if chosen else statements


def as_unmarked(statements: list[Statement]) -> list[Statement]:
    """A number that only the schedule gives rules no option out: the vendor has not chosen."""
    return [
        replace(s, supply="offered", flag="") if s.flag == _NOT_ORDERED else s for s in statements
    ]


def bind_footnotes(statements: Sequence[Statement]) -> None:
    """Tie a page's numbered notes to the codes that cite them: a note binds only when ordered."""
    citing = [s for s in statements if s.code is not None and _CITATION.search(s.place.quote)]
    notes: dict[str, list[Statement]] = {}
    number, box = "", None
    for statement in (s for s in statements if citing and s.code is None and s.in_prose):
        if starts := re.match(r"\(?(\d{1,2})[.)] ", statement.place.quote):
            number, box = starts[1], statement.place.box
        if number and statement.place.box == box:
            notes.setdefault(number, []).append(statement)
    for entry in citing:
        cited = (unicodedata.normalize("NFKC", n) for n in _CITATION.findall(entry.place.quote))
        entry.footnotes = tuple(note for n in cited for note in notes.get(n, ()))
        for note in entry.footnotes:
            note.supply = "offered"


def _ordered(guide: Sequence[Statement], catalogue_number: str) -> set[Statement]:
    """The entries that a catalogue number chooses.

    Codes are separated in some numbers and run together in others, so a column whose code is
    no segment of its own tries the place where the last one ended.
    """
    lanes = list({id(entry.row): entry.row for entry in guide}.values())
    rest, left = squash(catalogue_number), segments(catalogue_number)
    whole_codes = {squash(entry.code or "") for entry in guide} & set(left)
    chosen: set[Statement] = set()
    for lane in lanes:
        codes = {entry: squash(entry.code or "") for entry in lane if squash(entry.code or "")}
        found = [entry for entry in codes if set(segments(entry.code or "")) <= set(left)]
        if not found and not any(map(rest.startswith, whole_codes)):
            starts = (rest,) if chosen else (rest, rest.lstrip("abcdefghijklmnopqrstuvwxyz"))
            ahead = [
                entry for entry, code in codes.items() if any(s.startswith(code) for s in starts)
            ]
            found = sorted(ahead, key=lambda entry: -len(codes[entry]))[:1]
        if found:
            rest = rest.partition(codes[found[0]])[2] if codes[found[0]] in rest else rest
            left = [segment for segment in left if segment not in map(codes.get, found)]
        chosen.update(found)
    # One code may match by chance; a number that fits the guide matches several.
    if len(chosen) < 2:
        return {entry for entry in chosen if (entry.code or "").startswith(("-", "/"))}
    blanks = (entry for lane in lanes if chosen.isdisjoint(lane) for entry in lane)
    return chosen | {entry for entry in blanks if entry.code == ""}
