"""Word's own list numbering. Each list gets a definition, so each counts from its own start."""

from core.word.ooxml import Element, W, number, w
from core.word.package import Package

LEVELS = 9
STEP = 360
_BULLETS = "•–◦"
_FORMATS = ("decimal", "lowerLetter", "lowerRoman")


class Numbering:
    def __init__(self, package: Package) -> None:
        self._root = package.xml(package.companion("numbering"))
        self._last = max(
            (
                number(element.get(W + "numId") or element.get(W + "abstractNumId"))
                for element in self._root
            ),
            default=0,
        )
        self._bullets: int | None = None

    def bullets(self) -> int:
        self._bullets = self._bullets or self._define(
            [_level(depth, "bullet", _BULLETS[depth % 3], 1) for depth in range(LEVELS)]
        )
        return self._bullets

    def numbers(self, depth: int, start: int, rank: int) -> int:
        """`rank` counts the numbered lists around this one, which turn 1 into a, then into i."""
        levels = []
        for level in range(LEVELS):
            kind = _FORMATS[(rank + level - depth) % 3] if level >= depth and start else "decimal"
            levels.append(_level(level, kind, f"%{level + 1}.", start if level == depth else 1))
        return self._define(levels)

    def _define(self, levels: list[Element]) -> int:
        self._last += 1
        definition = w(
            "abstractNum", w("multiLevelType", val="multilevel"), *levels, abstractNumId=self._last
        )
        instance = w("num", w("abstractNumId", val=self._last), numId=self._last)
        # The schema wants every definition before the first instance, and the clean-up mark last.
        self._insert(definition, before=(W + "num", W + "numIdMacAtCleanup"))
        self._insert(instance, before=(W + "numIdMacAtCleanup",))
        return self._last

    def _insert(self, element: Element, before: tuple[str, ...]) -> None:
        following = next(self._root.iterchildren(*before), None)
        if following is None:
            self._root.append(element)
        else:
            following.addprevious(element)


def indent(depth: int) -> int:
    """Where an item's text starts, in twips."""
    return STEP * (min(depth, LEVELS - 1) + 1) + STEP // 2


def _level(depth: int, kind: str, pattern: str, start: int) -> Element:
    return w(
        "lvl",
        w("start", val=start),
        w("numFmt", val=kind),
        w("lvlText", val=pattern),
        w("lvlJc", val="left"),
        w("pPr", w("ind", left=indent(depth), hanging=STEP)),
        ilvl=depth,
    )
