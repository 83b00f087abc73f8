"""Tables in plain text, whose columns are kept apart by tabs, bars or runs of spaces."""

import re
from collections.abc import Callable

from core.documents.grids import compact
from core.documents.model import Cell, Table

RULE = re.compile(r"[\s|+:]*([-=_─═━┌┐└┘├┤┬┴┼]{3}[-=_─═━┌┐└┘├┤┬┴┼|+:\s]*)")
_BAR = re.compile(r"[|│║]")
_FIELD = re.compile(r"\S+(?: \S+)*")
_MARKER = re.compile(r"PART \w+|\(?(\d{1,2}|[A-Za-z]{1,2})[.)]|\d{1,2}(\.\d{1,2})+\.?|[-*•·]")

Field = tuple[int, int, str]
"""Where it starts and ends, in characters or in separators, and its text."""


def find_table(name: str, lines: list[str], start: int) -> tuple[Table | None, int]:
    """The table that begins on this line, if any, and the next line at which one could."""
    onward = start + 1
    for split in (_by_bars, _by_tabs, _by_spaces):
        rows, end = _take_rows(lines, start, split)
        if split is _by_spaces:
            # Trying a long ragged run again from each of its lines would take quadratic time.
            onward += len(rows) // 20
            rows = _aligned(rows)
        if len(rows) >= 2:
            cells = [
                [Cell(text, row, left, 1, right - left) for left, right, text in fields]
                for row, fields in enumerate(rows)
            ]
            table = compact(name, cells)
            table.ruled = split is not _by_spaces
            return table, end
    return None, onward


def _separated(values: list[str]) -> list[Field]:
    texts = (" ".join(value.split()) for value in values)
    fields = [(index, index + 1, text) for index, text in enumerate(texts) if text]
    return fields if len(values) > 1 else []


def _by_bars(line: str) -> list[Field]:
    return _separated(_BAR.split(line))


def _by_tabs(line: str) -> list[Field]:
    fields = _separated(line.split("\t"))
    return [] if _is_prose(fields) else fields


def _by_spaces(line: str) -> list[Field]:
    fields = [(*match.span(), match[0]) for match in _FIELD.finditer(line.expandtabs())]
    return [] if _is_prose(fields) else fields


def _is_prose(fields: list[Field]) -> bool:
    """A list item set off from its number, or sentences with two spaces between them."""
    texts = [text for _, _, text in fields]
    numbered = bool(texts) and bool(_MARKER.fullmatch(texts[0]))
    if len(texts) - numbered < 2:
        return True
    breaks = [text for text in texts[numbered:-1] if text.endswith((".", ":", ";"))]
    sentences = any(text.count(" ") >= 5 for text in texts)
    return len(breaks) == len(texts) - numbered - 1 and (numbered or sentences)


def _take_rows(
    lines: list[str], start: int, split: Callable[[str], list[Field]]
) -> tuple[list[list[Field]], int]:
    """Rows from `start` on. Rules and single blank lines between rows do not end a table."""
    rows: list[list[Field]] = []
    end = start
    for index in range(start, len(lines)):
        line = lines[index]
        if rows and (RULE.fullmatch(line) or (not line and lines[index - 1])):
            continue
        fields = [] if RULE.fullmatch(line) else split(line)
        if not fields and rows and split is _by_spaces and end == index:
            fields = _wrapped_cell(line, rows[-1])
        if not fields or (rows and not lines[index - 1] and not _fits(fields, rows)):
            break
        rows.append(fields)
        end = index + 1
    return rows, end


def _fits(fields: list[Field], rows: list[list[Field]]) -> bool:
    """Whether a row after a blank line is more of the same, and not another table's header."""
    has_digits = any(re.search(r"\d", text) for _, _, text in fields)
    return abs(len(fields) - len(rows[-1])) <= 1 and (has_digits or len(fields) == 2)


def _wrapped_cell(line: str, above: list[Field]) -> list[Field]:
    """A lone piece of text that starts exactly under a later column."""
    line = line.expandtabs()
    left = len(line) - len(line.lstrip())
    under = any(start == left for start, _, _ in above[len(above) > 1 :])
    return [(left, len(line), line.strip())] if under and "  " not in line.strip() else []


def _aligned(rows: list[list[Field]]) -> list[list[Field]]:
    """Character positions to columns. No rows if the fields do not line up."""
    if len(rows) < 2:
        return []
    # The fullest rows define the columns, so that a header may span several.
    bands: list[list[int]] = []
    for fields in sorted(rows, key=len, reverse=True):
        for left, right, _ in fields:
            touched = [band for band in bands if left < band[1] and right > band[0]]
            if not touched:
                bands.append([left, right])
            elif len(touched) == 1:
                touched[0][:] = min(left, touched[0][0]), max(right, touched[0][1])
    bands.sort()
    placed: list[list[Field]] = []
    for fields in rows:
        row = []
        for left, right, text in fields:
            under = [at for at, band in enumerate(bands) if left < band[1] and right > band[0]]
            row.append((under[0], under[-1] + 1, text))
        if len({first for first, _, _ in row}) < len(row):
            return []
        if len(row) == 1 and placed:
            column, _, text = row[0]
            placed[-1] = [(a, b, f"{t}\n{text}" if a == column else t) for a, b, t in placed[-1]]
        else:
            placed.append(row)
    spanning = sum(last - first > 1 for row in placed for first, last, _ in row)
    return placed if len(bands) > 1 and spanning <= sum(map(len, placed)) / 4 else []
