"""The characters of a PDF page become words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pymupdf

from core.documents.layout.markers import BULLETS
from core.documents.layout.rules import Strokes
from core.documents.layout.turning import turn_box
from core.documents.model import Box, Word
from core.documents.pdf.glyphs import font_table, is_bold, raised, with_plain_fractions

_ASCENT, _DESCENT = 0.8, 0.2
"""Fonts declare wild heights, so every word gets the same box about its baseline."""
_TOKEN = re.compile(rf"[{BULLETS}](?=[^\W\d_])|\S*\[_\S*|[._…]{{4,}}|(?:(?![._…]{{4}})\S)+")
_PLAIN_TOKEN = re.compile(r"\S+")
_SPECIAL = re.compile(rf"[{BULLETS}]|[._…]{{4}}")
_BOLD_FLAG = 16


@dataclass(slots=True)
class _Run:
    """A word in the making, measured along its own direction."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    bold: bool
    angle: int
    colour: int


def read_words(
    page: pymupdf.Page, horizontal: Strokes, vertical: Strokes
) -> tuple[list[Word], list[int]]:
    """Words in the order in which they are drawn, and their colours as 0xRRGGBB.

    The rules are in the page's unrotated space; a word is split where one runs between letters.
    """
    runs: list[_Run] = []
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block.get("lines", ()):
            angle = _angle(*line["dir"])
            slant = min(map(abs, line["dir"]))
            if angle is None or (slant > 0.25 and _is_watermark(line)):
                continue
            walls = horizontal if angle % 180 else vertical
            for span in line["spans"]:
                for index, run in enumerate(_runs(span, angle, walls)):
                    if index or not runs or not _absorb(runs[-1], run, walls):
                        runs.append(run)
    runs = _with_stray_superscripts_joined(_without_overprints(runs))
    rotation, dx, dy = page.rotation, page.rotation_matrix.e, page.rotation_matrix.f
    words = []
    for run in runs:
        size = run.size
        box = Box(run.start, run.baseline - _ASCENT * size, run.end, run.baseline + _DESCENT * size)
        angle = (run.angle - rotation) % 360
        if angle or rotation:
            x0, y0, x1, y1 = turn_box(box, -angle)
            box = Box(x0 + dx, y0 + dy, x1 + dx, y1 + dy)
        text = run.text if run.text.isascii() else with_plain_fractions(run.text)
        words.append(Word(text, box, size, run.bold, angle))
    return words, [run.colour for run in runs]


def _is_watermark(line: dict[str, Any]) -> bool:
    """Large slanting text, such as DRAFT, would otherwise land in the cells that it crosses."""
    return all(span["size"] >= 28 for span in line["spans"])


def _angle(dx: float, dy: float) -> int | None:
    """The nearest right angle; slanting text counts as upright."""
    if dx > 0.5:
        return 0
    if abs(dy) > abs(dx):
        return 90 if dy < 0 else 270
    return 180 if dx < 0 else None


def _runs(span: dict[str, Any], angle: int, walls: Strokes) -> Iterator[_Run]:
    chars, size = span["chars"], span["size"]
    text = "".join([char["c"] for char in chars])
    table, pictorial = font_table(span["font"])
    translate = pictorial or not text.isascii() or not text.isprintable()
    bold = bool(span["flags"] & _BOLD_FLAG) or is_bold(span["font"])
    colour = span["color"] & 0xFFFFFF
    if size < 1.5:  # Type 3 fonts may keep their scale in the glyphs.
        size = max(turn_box(span["bbox"], angle).height, 0.5)
    for match in (_TOKEN if _SPECIAL.search(text) else _PLAIN_TOKEN).finditer(text):
        first, last = match.span()
        while first < last:
            head, tail, (x, baseline) = (
                chars[first]["bbox"],
                chars[last - 1]["bbox"],
                chars[first]["origin"],
            )
            if angle:
                head, tail = turn_box(head, angle), turn_box(tail, angle)
                baseline = turn_box((x, baseline, x, baseline), angle).y0
            start, end, stop = head[0], tail[2], last
            if last - first > 1 and (
                found := _walls(walls, start + 1, end - 1, baseline - 0.3 * size, angle)
            ):
                stop = _break_at(found, chars, first, last, angle, size)
                end = turn_box(chars[stop - 1]["bbox"], angle)[2]
            token = text[first:stop].translate(table) if translate else text[first:stop]
            if token:
                yield _Run(token, start, max(start, end), baseline, size, bold, angle, colour)
            first = stop


def _walls(walls: Strokes, start: float, end: float, level: float, angle: int) -> list[float]:
    """Where rules cross a stretch of text, measured along the text."""
    if not walls.all:
        return []
    if angle in (90, 180):
        return [-s.at for s in walls.across(-end, -start, level if angle == 90 else -level)]
    return [s.at for s in walls.across(start, end, -level if angle else level)]


def _break_at(
    walls: list[float], chars: list[dict[str, Any]], first: int, last: int, angle: int, size: float
) -> int:
    """The first letter beyond a rule. Text that merely overflows its cell has no gap there."""
    for index in range(first + 1, last):
        left, right = (
            turn_box(chars[index - 1]["bbox"], angle),
            turn_box(chars[index]["bbox"], angle),
        )
        if abs(right.x0 - left.x1) > 0.04 * size and any(
            left.x1 - 0.15 * size <= wall <= right.x0 + 0.15 * size for wall in walls
        ):
            return index
    return last


def _absorb(word: _Run, run: _Run, walls: Strokes) -> bool:
    """Adds `run` to `word` if it goes on from it in another font, size or height."""
    size = word.size
    gap, rise = run.start - word.end, word.baseline - run.baseline
    if run.angle != word.angle or gap > 0.3 * size or abs(rise) > 1.2 * size or gap < -1.5 * size:
        return False
    small = run.size < 0.87 * size
    if run.text.isdigit() and gap < -0.25 * run.size and rise < 0.15 * size:
        # The lower half of a stacked fraction starts back under the upper half.
        if small and word.text[-1] in "¹³⁵⁷⁹":
            text = "/" + run.text
        elif word.text.isdigit() and rise < -0.6 * size and _is_inch_fraction(word, run):
            text, word.baseline = "/" + run.text, (word.baseline + run.baseline) / 2
        elif word.text[-1] in "/⁄" and gap > -0.6 * size:
            text = run.text
        else:
            return False
    elif gap < -0.45 * size or abs(rise) > 0.7 * max(size, run.size):
        return False
    elif small and rise > 0.17 * size:
        text = raised(run.text)
    elif word.size < 0.87 * run.size and -rise > 0.17 * run.size and gap < 0.15 * run.size:
        if run.text[0] not in "/⁄" and raised(word.text) != "°":
            word.text = raised(word.text)
            return False
        word.text, word.size, word.baseline, text = (
            raised(word.text),
            run.size,
            run.baseline,
            run.text,
        )
    elif (
        gap > 0.14 * size
        or abs(rise) > 0.4 * size
        or word.text in BULLETS
        or ((_SPECIAL.search(run.text) or _SPECIAL.search(word.text)) and "[" not in word.text)
        or _walls(walls, word.end - 0.5, run.start + 0.5, word.baseline - 0.3 * size, word.angle)
    ):
        return False
    elif small and word.text[-1].isdigit() and re.match(r"\d\d?/\d", run.text):
        text = " " + run.text
    else:
        text = run.text
        if run.size > size:
            word.size, word.baseline = run.size, run.baseline
    word.text += text
    word.end = max(word.end, run.end)
    return True


def _is_inch_fraction(top: _Run, bottom: _Run) -> bool:
    """Closer together than two rows of a table can be."""
    return (
        bottom.baseline - top.baseline < 0.95 * top.size
        and bottom.text in ("2", "4", "8", "16", "32")
        and top.text in ("1", "3", "5", "7", "9", "11", "13", "15")
        and int(top.text) < int(bottom.text)
    )


def _without_overprints(runs: list[_Run]) -> list[_Run]:
    """Text printed twice in one place, for boldness or a shadow, counts once."""
    seen: dict[tuple[str, int], list[_Run]] = {}
    kept = []
    for run in runs:
        near = min(0.2 * run.size, 0.5 * (run.end - run.start) + 0.01)
        band = int(run.baseline // 16)
        for other in seen.get((run.text, band), ()):
            if abs(other.start - run.start) < near and abs(other.baseline - run.baseline) < near:
                break
        else:
            kept.append(run)
            seen.setdefault((run.text, band), []).append(run)
            for edge in (int((run.baseline - near) // 16), int((run.baseline + near) // 16)):
                if edge != band:
                    seen.setdefault((run.text, edge), []).append(run)
    return kept


def _with_stray_superscripts_joined(runs: list[_Run]) -> list[_Run]:
    """Finds the owners of footnote numbers that were drawn apart from them."""
    ends: dict[tuple[int, int], list[_Run]] = {}
    for run in runs:
        ends.setdefault((int(run.end // 16), int(run.baseline // 16)), []).append(run)
    kept = []
    for run in runs:
        if len(run.text) > 5 or not (owner := _owner(run, ends)):
            kept.append(run)
        else:
            owner.text += raised(run.text)
            owner.end = run.end
    return kept


def _owner(run: _Run, ends: dict[tuple[int, int], list[_Run]]) -> _Run | None:
    if raised(run.text) == run.text:
        return None
    for column in {int((run.start - 0.7 * run.size) // 16), int((run.start + 1) // 16)}:
        for row in {int(run.baseline // 16), int((run.baseline + run.size) // 16)}:
            for word in ends.get((column, row), ()):
                if (
                    word.angle == run.angle
                    and run.size < 0.87 * word.size < 2.2 * run.size
                    and -0.1 < (run.start - word.end) / word.size < 0.45
                    and 0.2 < (word.baseline - run.baseline) / word.size < 0.6
                ):
                    return word
    return None
