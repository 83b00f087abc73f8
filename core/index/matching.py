"""Tests of names and paths over a table: a quick scan for literals, then the exact pattern."""

import re

import numpy as np

from core.index import patterns
from core.index.folding import decode_lines, encode, fold
from core.index.lines import BLOCK_ROWS, Lines, Mask, Rows
from core.index.query import Text
from core.index.table import Table

# Under this share of the rows, it is quicker to copy them out than to scan all.
FEW = 0.04


def match_text(table: Table, text: Text, within: Mask) -> Mask:
    found = within
    if not text.path and (shape := _plain_shape(text)):
        found = _by_shape(table, shape, found)
    else:
        for literal in patterns.required_literals(text):
            found = (_in_path if text.path else _in_name)(table, encode(literal), found)
            if not found.any():
                return found
    if _settled_by_literals(text):
        return found
    regex, rows = patterns.line_regex(text), np.flatnonzero(found)
    exact = np.zeros(len(table), bool)
    for first in range(0, len(rows), BLOCK_ROWS):
        block = rows[first : first + BLOCK_ROWS]
        exact[block] = _as_compared(table, block, text).matching(regex)
    return exact


def match_extensions(table: Table, wanted: set[bytes]) -> Mask:
    numbers = [n for n, extension in enumerate(table.extensions.split()) if extension in wanted]
    if len(numbers) > 8:
        return np.isin(table.extension, numbers, kind="table")
    found = np.zeros(len(table), bool)
    for number in numbers:
        found |= table.extension == number
    return found


def _plain_shape(text: Text) -> bytes:
    """One needle that says it all, with newlines for the ends that it is tied to."""
    value, start, end = text.value, *(text.anchor in (side, "whole") for side in ("start", "end"))
    if text.form == "wildcards":
        free = text.anchor == "anywhere"
        start = (start or free) and not value.startswith("*")
        end = (end or free) and not value.endswith("*")
        value = value.strip("*")
    if text.form == "regex" or (text.form == "wildcards" and re.search(r"[*?]", value)):
        return b""
    needle = encode(fold(value))
    return needle and b"\n" * start + needle + b"\n" * end


def _settled_by_literals(text: Text) -> bool:
    if text.case or text.accents or text.whole_word:
        return False
    if text.path:
        return text.form == "plain" and text.anchor == "anywhere"
    return bool(_plain_shape(text)) or (text.form == "wildcards" and not text.value.strip("*"))


def _by_shape(table: Table, shape: bytes, within: Mask) -> Mask:
    if extension := re.fullmatch(rb"\.([^.\n]+)\n", shape):
        return within & match_extensions(table, {extension[1]})
    return _in_name(table, shape, within)


def _in_name(table: Table, needle: bytes, within: Mask) -> Mask:
    if np.count_nonzero(within) > FEW * len(table):
        return within & table.folded.holding(needle)
    found, rows = np.zeros(len(table), bool), np.flatnonzero(within)
    found[rows] = table.folded.take(rows).holding(needle)
    return found


def _in_path(table: Table, needle: bytes, within: Mask) -> Mask:
    """It is in the folder, in the name, or starts in the one and ends in the other."""
    needle = needle.replace(b"\\", b"/")
    in_folder = table.spread(table.folded_folders.holding(needle))
    head, separator, tail = needle.rpartition(b"/")
    rest = within & ~in_folder
    if not separator:
        rest = _in_name(table, needle, rest)
    elif tail:
        rest &= table.spread(table.folded_folders.holding(head + b"/\n"))
        rest = _in_name(table, b"\n" + tail, rest)
    else:
        return within & in_folder
    return (within & in_folder) | rest


def _as_compared(table: Table, rows: Rows, text: Text) -> Lines:
    if not (text.path or text.case or text.accents):
        return table.folded.take(rows)
    names = table.names.take(rows).split()
    folders = table.folders.take(table.folder_of(rows)).split() if text.path else [b""] * len(rows)
    raw = b"".join(folder + name + b"\n" for folder, name in zip(folders, names, strict=True))
    return Lines.of(fold(decode_lines(raw), text.case, text.accents).encode())
