"""Closed rectangles become tables: frames are dropped, and tables that touch are parted."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from core.documents.layout.lattice import Network, find_networks, find_slots, groups
from core.documents.layout.lines import find_lines, middle, rows_of, typical_size
from core.documents.layout.outskirts import with_outskirts
from core.documents.layout.refining import refine
from core.documents.layout.rules import Ruling
from core.documents.layout.slots import Slot, align, extent, table_of
from core.documents.model import Box, Table, Word


class _Pool:
    """The words that no table has taken yet."""

    def __init__(self, words: list[Word]) -> None:
        self.words = sorted(words, key=middle)
        self.ys = [middle(word) for word in self.words]
        self.taken: set[int] = set()

    def within(self, box: Box) -> list[Word]:
        x0, x1 = 2 * box.x0, 2 * box.x1
        return [
            word
            for word in self.words[bisect_left(self.ys, box.y0) : bisect_left(self.ys, box.y1)]
            if x0 <= word.box[0] + word.box[2] < x1 and id(word) not in self.taken
        ]


def find_ruled_tables(
    words: list[Word], ruling: Ruling, page_area: float
) -> tuple[list[Table], list[Word]]:
    """The tables, and the words outside them."""
    pool = _Pool(words)
    tables: list[Table] = []
    grids: list[list[Slot]] = []
    boxes: list[Box] = []
    networks = [(_bounds(n), n) for n in find_networks(ruling)]
    # Inner networks come first, so that a frame is known by the tables that it holds.
    for bounds, network in sorted(networks, key=lambda pair: pair[0].width * pair[0].height):
        inside = pool.within(bounds)
        if len(inside) < 3:
            continue
        slots = align(find_slots(network, ruling.tolerance), ruling.tolerance)
        size = typical_size(inside)
        slots = _without_frames(slots, boxes, size, page_area)
        _fill(slots, inside)
        slots = [s for s in slots if s.words or not _is_waste(s, size)]
        for part in _grids(slots, size, page_area):
            held = [word for slot in part for word in slot.words]
            # A sideways table is read when the page is turned its way.
            sideways = 5 * sum(word.angle == 0 for word in held) < len(held)
            if not sideways and _is_tabular(part) and not _heads_open_rows(part, pool, size):
                grids.append(part)
                boxes.append(extent(part))
                pool.taken.update(map(id, held))
    for part in grids:
        size = typical_size([word for slot in part for word in slot.words])
        whole = with_outskirts(part, pool.within, ruling, size)
        pool.taken.update(id(word) for slot in whole[len(part) :] for word in slot.words)
        tables.append(table_of(whole, ruled=True))
    return tables, [word for word in words if id(word) not in pool.taken]


def _grids(slots: list[Slot], size: float, page_area: float) -> Iterator[list[Slot]]:
    for touching in _touching(slots):
        for part in _parted(touching):
            if len(part) < 2:
                continue
            refined = refine(part)
            kept = [slot for slot in refined if not _is_page_text(slot, size, page_area)]
            yield from [kept] if len(kept) == len(refined) else _touching(kept)


def _is_page_text(slot: Slot, size: float, page_area: float) -> bool:
    """The body of a framed page, or a ruled column of a sheet of specifications."""
    return _area(slot) > 0.3 * page_area or (
        slot.y1 - slot.y0 > 50 * size and len(slot.words) > 150
    )


def _is_tabular(slots: list[Slot]) -> bool:
    filled = [slot for slot in slots if slot.words]
    rows = Counter(slot.y0 for slot in filled)
    if len(rows) < 2 or max(rows.values()) < 2 or len(filled) < 0.1 * len(slots):
        return False
    counts = [len(slot.words) for slot in filled]
    panels = len(filled) < 8 and sum(count for count in counts if count > 40) > 0.7 * sum(counts)
    return not panels


def _heads_open_rows(slots: list[Slot], pool: _Pool, size: float) -> bool:
    """A ruled header over unruled rows is read with them, by alignment."""
    if len({slot.y0 for slot in slots}) > 4:
        return False
    box = extent(slots)
    last = [slot for slot in slots if slot.y1 == box.y1]
    if len(last) < 3:
        return False
    below = rows_of(find_lines(pool.within(Box(box.x0, box.y1, box.x1, box.y1 + 2 * size))))
    return any(len(row) >= max(3, 0.7 * len(last)) for row in below)


def _bounds(network: Network) -> Box:
    flat, upright = network
    return Box.around(
        [Box(s.start, s.at, s.end, s.at) for s in flat]
        + [Box(s.at, s.start, s.at, s.end) for s in upright]
    )


def _is_waste(slot: Slot, size: float) -> bool:
    """Blank paper between a table and the sheet's border."""
    return slot.y1 - slot.y0 > 12 * size and slot.x1 - slot.x0 > 12 * size


def _without_frames(
    slots: list[Slot], tables: list[Box], size: float, page_area: float
) -> list[Slot]:
    """Drops rectangles that hold other rectangles or a table."""
    centres = sorted([((s.y0 + s.y1) / 2, (s.x0 + s.x1) / 2, _area(s)) for s in slots])
    ys = [y for y, _, _ in centres]
    kept = []
    for slot in slots:
        if slot.y1 - slot.y0 > 3 * size:
            area = _area(slot)
            inner = sum(
                slot.x0 < x < slot.x1 and other < area
                for _, x, other in centres[bisect_right(ys, slot.y0) : bisect_left(ys, slot.y1)]
            )
            if inner > (0 if area > 0.05 * page_area else 3) or any(
                slot.box.holds(*box.center) for box in tables
            ):
                continue
        kept.append(slot)
    return kept


def _area(slot: Slot) -> float:
    return (slot.x1 - slot.x0) * (slot.y1 - slot.y0)


def _fill(slots: list[Slot], words: list[Word]) -> None:
    """Puts each word into the smallest rectangle that holds its centre."""
    ys = sorted({y for slot in slots for y in (slot.y0, slot.y1)})
    bands: list[list[Slot]] = [[] for _ in range(len(ys) + 1)]
    for slot in sorted(slots, key=_area):
        for band in range(bisect_right(ys, slot.y0), bisect_right(ys, slot.y1)):
            bands[band].append(slot)
    for word in words:
        x0, y0, x1, y1 = word.box
        x = (x0 + x1) / 2
        for slot in bands[bisect_right(ys, (y0 + y1) / 2)]:
            if slot.x0 <= x < slot.x1:
                slot.words.append(word)
                break


def _touching(slots: list[Slot]) -> list[list[Slot]]:
    """Sets of rectangles that share corners."""
    corners: dict[tuple[float, float], int] = {}
    links = []
    for index, s in enumerate(slots):
        for corner in ((s.x0, s.y0), (s.x1, s.y0), (s.x0, s.y1), (s.x1, s.y1)):
            if (other := corners.setdefault(corner, index)) != index:
                links.append((other, index))
    return [[slots[i] for i in members] for members in groups(len(slots), links)]


def _parted(slots: list[Slot]) -> Iterator[list[Slot]]:
    pending = [slots]
    while pending:
        part = pending.pop()
        pieces = _stacked(part)
        if len(pieces) == 1:
            pieces = _side_by_side(part)
        if len(pieces) == 1:
            yield part
        else:
            pending += pieces


def _strips(slots: list[Slot], vertical: bool) -> list[list[Slot]]:
    """The pieces left by cutting along every line that runs right through."""
    strips: list[list[Slot]] = []
    reached = float("-inf")
    for slot in sorted(slots, key=lambda s: s.x0 if vertical else s.y0):
        start, end = (slot.x0, slot.x1) if vertical else (slot.y0, slot.y1)
        if start >= reached:
            strips.append([])
        strips[-1].append(slot)
        reached = max(reached, end)
    return strips


def _stacked(slots: list[Slot]) -> list[list[Slot]]:
    """Parts tables at a title under which the columns, or the width, are different."""
    strips = _strips(slots, vertical=False)
    edges = [{x for slot in strip for x in (slot.x0, slot.x1)} for strip in strips]
    pieces: list[list[Slot]] = [[]]
    above: set[float] = set()
    gridded = 0
    for index, strip in enumerate(strips):
        if gridded >= 2 and len(strip) <= 2 and len(edges[index]) < len(above):
            below = set().union(*edges[index + 1 : index + 4])
            following = edges[index + 1] if index + 1 < len(strips) else set()
            shared = len(above & below) - 2
            if (
                len(following) > 2
                and any(slot.words for slot in strip)
                and (
                    (
                        (len(strip) == 1 and shared < 0.7 * (max(len(above), len(below)) - 2))
                        and not below <= above
                    )
                    or _is_title(strip, pieces[-1])
                )
            ):
                pieces.append([])
                above, gridded = set(), 0
        pieces[-1] += strip
        above |= edges[index]
        if len(edges[index]) > 2:
            gridded += len({slot.y0 for slot in strip})
    return pieces


def _is_title(strip: list[Slot], above: list[Slot]) -> bool:
    """Larger type than the table above, which a section row within one table seldom has."""
    words = [word for slot in strip for word in slot.words]
    body = [word for slot in above[-60:] for word in slot.words]
    return bool(body) and typical_size(words) > 1.25 * typical_size(body)


def _side_by_side(slots: list[Slot]) -> list[list[Slot]]:
    """Parts tables whose rows do not run on from one into the other."""
    strips = _strips(slots, vertical=True)
    edges = [{y for slot in strip for y in (slot.y0, slot.y1)} for strip in strips]
    pieces = [strips[0]]
    for strip, (left, right) in zip(strips[1:], pairwise(edges), strict=True):
        shared = len(left & right)
        if (min(len(left), len(right)) - shared >= max(2, shared)) or (
            _has_title(pieces[-1]) and _has_title(strip)
        ):
            pieces.append([])
        pieces[-1] += strip
    return pieces


def _has_title(slots: list[Slot]) -> bool:
    """One cell in larger type above several columns."""
    rows = defaultdict(list)
    for slot in slots:
        rows[slot.y0].append(slot)
    top = rows[min(rows)]
    return (
        len(top) == 1
        and bool(top[0].words)
        and max(map(len, rows.values())) > 1
        and _is_title(top, slots)
    )
