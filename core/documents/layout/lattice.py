"""Rules become crossings, crossings become networks, and networks become closed rectangles."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from core.documents.layout.rules import Ruling, Stroke, Strokes, join, snap
from core.documents.layout.slots import Slot

MAX_CROSSINGS = 200_000
"""A network with more than this is hatching or graph paper."""
_TRIES = 12

Network = tuple[list[Stroke], list[Stroke]]


def groups(count: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The connected sets among the numbers below `count`."""
    parent = list(range(count))

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = item = parent[parent[item]]
        return item

    for first, second in links:
        parent[root(second)] = root(first)
    found = defaultdict(list)
    for item in range(count):
        found[root(item)].append(item)
    return list(found.values())


def _crossings(horizontal: Strokes, vertical: Strokes, reach: float) -> list[list[int]]:
    """For each horizontal line, the vertical ones that it meets, from the left."""
    places, uprights = vertical.places, vertical.all
    return [
        [
            index
            for index in range(
                bisect_left(places, start - reach), bisect_right(places, end + reach)
            )
            if uprights[index][1] - reach <= y <= uprights[index][2] + reach
        ]
        for y, start, end in horizontal.all
    ]


def find_networks(ruling: Ruling) -> list[Network]:
    """Sets of lines that touch."""
    horizontal, vertical = ruling.horizontal.all, ruling.vertical.all
    count = len(horizontal)
    met = _crossings(ruling.horizontal, ruling.vertical, ruling.tolerance)
    links = ((h, count + v) for h, uprights in enumerate(met) for v in uprights)
    return [
        (
            [horizontal[i] for i in members if i < count],
            [vertical[i - count] for i in members if i >= count],
        )
        for members in groups(count + len(vertical), links)
        if len(members) >= 3
    ]


def _closures(strokes: list[Stroke], others: list[Stroke], tolerance: float) -> list[Stroke]:
    """The missing sides of an open table: lines through the ends of its outermost rules."""
    if not others:
        return []
    low, high = min(s.at for s in others), max(s.at for s in others)
    first, last = min(s.start for s in others), max(s.end for s in others)
    sides = []
    for edge, outward, ends in (
        (low, -1, [(s.start, s.at) for s in strokes if s.start < low + tolerance]),
        (high, 1, [(s.end, s.at) for s in strokes if s.end > high - tolerance]),
    ):
        beyond = [(end, at) for end, at in ends if outward * (end - edge) > 3 * tolerance]
        snapped = snap((end for end, _ in beyond), 2 * tolerance)
        level = defaultdict(list)
        for end, at in beyond:
            level[snapped[end]].append(at)
        for end, places in level.items():
            if len(places) >= 2 or len(strokes) == 1:
                sides.append(Stroke(end, min(*places, first), max(*places, last)))
        # A shaded header has sides where the rows under it have none.
        places = [at for end, at in ends if abs(end - edge) <= 3 * tolerance]
        if len(places) > 2 and not beyond:
            sides.append(Stroke(edge, min(places), max(places)))
    return sides


def find_slots(network: Network, tolerance: float) -> list[Slot]:
    """The smallest closed rectangle at each top left corner."""
    flat, upright = network
    sides, lids = _closures(flat, upright, tolerance), _closures(upright, flat, tolerance)
    left, right = min((s.start for s in flat), default=0), max((s.end for s in flat), default=0)
    drawn = {s.at for s in flat}
    lids = [lid if lid.at in drawn else Stroke(lid.at, left, right) for lid in lids]
    horizontal = Strokes(join([*flat, *lids], tolerance) if lids else flat)
    vertical = Strokes(join([*upright, *sides], tolerance) if sides else upright)
    reach = 2 * tolerance if len(vertical.all) > len(upright) else tolerance
    met = _crossings(horizontal, vertical, reach)
    if sum(map(len, met)) > MAX_CROSSINGS:
        return []
    down: list[list[int]] = [[] for _ in vertical.all]
    for h, uprights in enumerate(met):
        for v in uprights:
            down[v].append(h)
    meets = [set(uprights) for uprights in met]
    slots = []
    for top, uprights in enumerate(met):
        y0 = horizontal.places[top]
        posts = [v for v in uprights if down[v][-1] > top]
        for place, left in enumerate(posts[:-1]):
            x0 = vertical.places[left]
            rights = posts[place + 1 : place + 1 + _TRIES]
            for bottom in down[left][bisect_right(down[left], top) :]:
                if met[bottom][-1] < rights[0]:
                    continue
                right_post = next((v for v in rights if v in meets[bottom]), None)
                if right_post is not None:
                    slots.append(
                        Slot(x0, y0, vertical.places[right_post], horizontal.places[bottom])
                    )
                    break
    return slots
