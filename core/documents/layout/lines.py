"""Words become lines, and lines on one baseline become rows."""

import re
from collections.abc import Iterable, Sequence

from core.documents.layout.markers import BULLETS, is_marker
from core.documents.layout.rules import NO_RULING, Ruling
from core.documents.layout.turning import main_angle, turn_word
from core.documents.model import Box, Line, Word

COLUMN_GAP = 0.8
"""A space wider than this many ems parts two lines."""
_TYPEWRITER_GAP = 1.45
_BUCKET = 4.0
_LEADER = re.compile(r"(?:[.·…_] ?){4,}|…{2,}|[–—]{5,}")
_LETTERS = re.compile(r"[^\W\d_]{2}")

Row = list[Line]
"""Lines side by side, from the left."""


def middle(item: Word | Line) -> float:
    box = item.box
    return (box[1] + box[3]) / 2


def typical_size(words: Sequence[Word] | Sequence[Line]) -> float:
    sizes = sorted([word.size for word in words])
    return sizes[len(sizes) // 2] if sizes else 10


def line_of(words: list[Word]) -> Line:
    if len(words) == 1:
        word = words[0]
        return Line(word.text, word.box, words, word.size, word.bold)
    return Line(
        " ".join([word.text for word in words]),
        Box.around([word.box for word in words]),
        words,
        typical_size(words),
        all(word.bold or not any(map(str.isalnum, word.text)) for word in words)
        and any(word.bold for word in words),
    )


def without_leaders(words: Iterable[Word]) -> list[Word]:
    """Drops dot leaders and blanks to fill in, which leaves the gap that they bridged."""
    kept: list[Word] = []
    dots = 0
    for word in words:
        text = word.text
        if text == ".":
            dots += 1
        elif dots:
            if dots >= 3:
                del kept[-dots:]
            dots = 0
        # A bracketed blank is an option that the specifier left unedited.
        if len(text) < 2 or not _LEADER.search(text) or "[_" in text:
            kept.append(word)
        elif word.angle == 0:
            kept += _around_leaders(word)
        elif rest := _LEADER.sub(" ", text).strip():
            kept.append(Word(rest, word.box, word.size, word.bold, word.angle, word.confidence))
    return kept[:-dots] if dots >= 3 else kept


def _around_leaders(word: Word) -> list[Word]:
    x0, y0, x1, y1 = word.box
    # A dot is about half as wide as a letter.
    edges = [0.0]
    for character in word.text:
        edges.append(edges[-1] + (0.5 if character in ".· " else 1))
    scale = (x1 - x0) / edges[-1]
    cuts = [
        0,
        *(at for match in _LEADER.finditer(word.text) for at in match.span()),
        len(word.text),
    ]
    return [
        Word(
            word.text[start:end],
            Box(x0 + edges[start] * scale, y0, x0 + edges[end] * scale, y1),
            word.size,
            word.bold,
            confidence=word.confidence,
        )
        for start, end in zip(cuts[::2], cuts[1::2], strict=True)
        if start < end
    ]


def find_lines(words: list[Word], ruling: Ruling = NO_RULING) -> list[Line]:
    """Chains upright words from left to right, so that a slight skew does no harm."""
    chains: list[list[Word]] = []
    ends: dict[int, list[list[Word]]] = {}
    walls = ruling.vertical
    for word in sorted(words, key=lambda word: word.box[0]):
        x0, y0, _, y1 = word.box
        y, size = (y0 + y1) / 2, word.size
        best, nearest = None, 0.42 * size
        for bucket in range(int((y - nearest) // _BUCKET), int((y + nearest) // _BUCKET) + 1):
            for chain in ends.get(bucket, ())[-4:]:
                last = chain[-1]
                _, top, right, bottom = last.box
                offset = abs((top + bottom) / 2 - y)
                if offset >= nearest:
                    continue
                gap, em = x0 - right, min(size, last.size)
                if gap < -0.6 * em or max(size, last.size) > 2.2 * em:
                    continue
                if gap > COLUMN_GAP * em and not (
                    gap < _TYPEWRITER_GAP * em and _is_typed_space(last, word)
                ):
                    continue
                if walls.all and walls.across(right - 0.1 * em, x0 + 0.1 * em, y):
                    continue
                best, nearest = chain, offset
        key = int(y // _BUCKET)
        if best is None:
            best = []
            chains.append(best)
            ends.setdefault(key, []).append(best)
        elif (old := int(middle(best[-1]) // _BUCKET)) != key:
            ends[old] = [chain for chain in ends[old] if chain is not best]
            ends.setdefault(key, []).append(best)
        best.append(word)
    return [line_of(chain) for chain in chains]


def _is_typed_space(left: Word, right: Word) -> bool:
    """Two spaces in a typewriter's font are wider than many a column gap."""
    pitches = [word.box.width / len(word.text) / word.size for word in (left, right)]
    return all(0.592 < pitch < 0.608 for pitch in pitches) and left.text[-1] in ".:;,)]?"


def rows_of(lines: Iterable[Line]) -> list[Row]:
    rows: list[Row] = []
    level = size = 0.0
    for line in sorted(lines, key=middle):
        y = middle(line)
        if rows and y - level < 0.45 * min(size, line.size):
            rows[-1].append(line)
        else:
            rows.append([line])
            level, size = y, line.size
    for row in rows:
        if len(row) > 1:
            row.sort(key=lambda line: line.box[0])
    return rows


def joined(row: Row) -> Line:
    return row[0] if len(row) == 1 else line_of([word for line in row for word in line.words])


def with_markers_joined(lines: list[Line]) -> list[Line]:
    """Joins `A.` or a bullet to the text that hangs beside it."""
    result: list[Line] = []
    for row in rows_of(lines):
        waiting = False
        for line in row:
            if (
                waiting
                and line.box.x0 - result[-1].box.x1 < 5 * line.size
                and (_LETTERS.search(line.text) or (result[-1].text in BULLETS and len(row) == 2))
            ):
                result[-1] = joined([result[-1], line])
                waiting = False
            else:
                result.append(line)
                waiting = is_marker(line.text)
    return result


def text_of(words: list[Word]) -> str:
    """The words of a cell as printed, a line of text to a line, whichever way they run."""
    if len(words) < 2:
        return words[0].text if words else ""
    if any(word.angle for word in words):
        angle = main_angle(words)
        rest = text_of([word for word in words if word.angle != angle])
        text = text_of([turn_word(word, angle) for word in words if word.angle == angle])
        return f"{text}\n{rest}" if rest else text
    return "\n".join(" ".join([word.text for word in row]) for row in word_rows(words))


def word_rows(words: list[Word], tolerance: float = 0.5) -> list[list[Word]]:
    """Words grouped by baseline, whatever the gaps between them."""
    rows: list[list[Word]] = []
    level = size = 0.0
    for word in sorted(words, key=middle):
        y = middle(word)
        if rows and y - level < tolerance * max(size, word.size):
            rows[-1].append(word)
        else:
            rows.append([word])
            level, size = y, word.size
    for row in rows:
        row.sort(key=lambda word: word.box[0])
    return rows
