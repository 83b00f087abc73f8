"""What highlights, boxes, arrows and the notes beside them single out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.documents.model import Box, Cell, Mark, Page
from core.review.lexicon import fold
from core.review.submittals.statements import MODEL, Statement
from core.review.tags import expand_tags, scheduled_in, tag_key, tags_in

_ARROW_REACH = 40
_NOTE_REACH = 45


def apply_marks(page: Page, statements: Sequence[Statement], scheduled: frozenset[str]) -> set[str]:
    """Mark and tag the statements pointed at. Returns the texts of the notes that were used so."""
    lanes: dict[object, list[Statement]] = {}
    for statement in statements:
        together = statement.row and statement.code is None
        lanes.setdefault(id(statement.row) if together else statement, []).append(statement)
    notes = [mark for mark in page.marks if mark.kind == "note"]
    typed = [
        Mark("note", line.box, line.text)
        for line in page.lines
        if len(line.text) < 40
        if any(tag_key(tag) in scheduled for tag in expand_tags(line.text))
        if not any(line.text in cell.text for table in page.tables for cell in table.cells)
    ]
    notes += typed
    used: set[str] = set()
    catalogued = [
        lane for lane in lanes.values() if lane[0].models and lane[0].row and not lane[0].tags
    ]
    for mark in (*_joined(page.marks), *typed):
        # A tag that is merely typed in the margin can single out a model, but nothing else.
        is_typed = any(mark is note for note in typed)
        if is_typed and fold(mark.text) in used:
            continue
        hit = [
            lane for lane in (catalogued if is_typed else lanes.values()) if _points_at(mark, lane)
        ]
        if is_typed and len({lane[0].models for lane in hit}) != 1:
            continue
        if mark.kind == "strike" or not hit or (len(hit) > 3 and hit[0][0].models):
            continue
        note = mark if mark.kind == "note" else _note_of(mark, notes)
        tags = tuple(note_tags(note.text, scheduled)) if note else ()
        if mark.kind == "note" and not tags and not mark.target:
            continue
        if note is not mark and note and not note.target and all(lane[0].tags for lane in hit):
            tags = ()  # The row names its own unit, so a note nearby is another row's.
        for lane in hit:
            used.update([fold(note.text)] if note and tags else [])
            for statement in lane:
                statement.marked = 1
                statement.supply = "included" if statement.supply == "offered" else statement.supply
                statement.tags = tuple(dict.fromkeys((*statement.tags, *tags)))
    _emphasise(page, statements)
    chosen = {
        statement.listing for statement in statements if statement.marked and statement.listing
    }
    for statement in statements:
        if statement.listing in chosen and not statement.marked:
            statement.marked = -1
    return used


def _emphasise(page: Page, statements: Sequence[Statement]) -> None:
    """In a table with no models to mark, a vendor highlights single cells, or a column's head."""
    for mark in (mark for mark in _joined(page.marks) if mark.kind in ("highlight", "box")):
        for table in (t for t in page.tables if t.box and t.box.holds(*mark.box.center)):
            held = [c for c in table.cells if c.words and mark.box.holds(*_ink(c).center, margin=1)]
            if len(held) != 1 or not (cell := held[0]).box or not table.box:
                continue
            is_head = cell.row < 2 < table.rows and cell.column and cell.column_span == 1
            area = cell.box._replace(y1=table.box.y1) if is_head else cell.box
            for statement in statements:
                if statement.place.box and area.holds(*statement.place.box.center):
                    statement.emphasis += 1


def _ink(cell: Cell) -> Box:
    return Box.around(word.box for word in cell.words)


def _joined(marks: Sequence[Mark]) -> list[Mark]:
    """The marks, with the highlights of neighbouring cells in one row made one."""
    joined = [mark for mark in marks if mark.kind != "highlight"]
    run: Mark | None = None
    for mark in sorted(marks, key=lambda mark: (round(mark.box.y0), mark.box.x0)):
        if mark.kind != "highlight":
            continue
        if run and abs(run.box.y1 - mark.box.y1) < 1 and abs(run.box.x1 - mark.box.x0) < 1.5:
            run.box = Box.around([run.box, mark.box])
        else:
            joined.append(run := replace(mark))
    return joined


def note_tags(text: str, scheduled: frozenset[str]) -> list[str]:
    """The scheduled tags that a note names, also as "TYPE A"."""
    bare = re.sub(r"(?i)^(?:fixture |unit )?(?:type|tag|mark)s?\W+", "", text.strip())
    tags = tags_in(text) or expand_tags(bare) or [bare]
    if any(tag_key(tag) in scheduled for tag in tags):
        return tags
    return scheduled_in(text, scheduled)


def _points_at(mark: Mark, lane: list[Statement]) -> bool:
    extent = lane[0].extent or lane[0].place.box
    if extent is None:
        return False
    if mark.kind in ("arrow", "note", "check"):
        x, y = mark.target or mark.box.center
        reach = _ARROW_REACH + (0 if mark.target else mark.box.width / 2)
        if extent.width >= extent.height:
            return extent.y0 <= y <= extent.y1 and extent.x0 - reach <= x <= extent.x1 + reach
        return (
            extent.x0 <= x <= extent.x1
            and extent.y0 - _ARROW_REACH <= y <= extent.y1 + _ARROW_REACH
        )
    inside = [
        s
        for s in lane
        if s.place.box
        and mark.box.holds(*(s.extent if s.code is not None and s.extent else s.place.box).center)
    ]
    names = any(s.path == MODEL or s is lane[0] for s in inside)
    if not inside and len(lane) == 1 and lane[0].code is None:
        return max(mark.box.gap(extent)) < -3 and extent.height < 2.5 * mark.box.height
    return len(inside) > len(lane) / 2 or (
        names and (len(lane) < 3 or not _crosses(mark.box, extent))
    )


def _crosses(mark: Box, lane: Box) -> bool:
    """Whether the mark runs across the lane, as a boxed column runs across every row."""
    if lane.width >= lane.height:
        return mark.height > 3.5 * lane.height
    return mark.width > 2.5 * lane.width


def _note_of(mark: Mark, notes: Sequence[Mark]) -> Mark | None:
    """The note that belongs to a mark: the one that points at it, or stands beside it."""
    anchor = Box(*mark.tail, *mark.tail) if mark.tail else mark.box

    def distance(note: Mark) -> float:
        if note.target:
            return 0 if anchor.holds(*note.target, margin=6) else float("inf")
        across, down = anchor.gap(note.box)
        return max(across, down, 0) if min(across, down) < 0 or mark.tail else float("inf")

    nearest = min(notes, key=distance, default=None)
    return nearest if nearest and distance(nearest) <= _NOTE_REACH else None
