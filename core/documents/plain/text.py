"""A TXT file: wrapped lines joined into paragraphs, and aligned lines into tables."""

import re

from core.documents.characters import tidy
from core.documents.grids import as_page
from core.documents.model import Page, Paragraph, Table
from core.documents.plain.columns import RULE, find_table
from core.documents.plain.decoding import decode_text
from core.documents.plain.delimited import best_separator, read_sheet
from core.documents.plain.wrapping import LABEL, MARKER, OPEN_END, joined, rejoin, running_heads

_NARROWEST_WRAP = 50
_WIDEST_WRAP = 135


def parse(name: str, content: bytes) -> tuple[list[Page], list[str]]:
    text = decode_text(name, content).replace("\f", "\n")
    lines = [line.rstrip() for line in text.split("\n")]
    separator, share, width = best_separator(text)
    # Excel saves a sheet as "Text" too. In prose, a space follows every comma.
    bare = len(re.findall(rf"{separator}(?!\s|\d{{3}}\b)", text)) if separator in ",;" else 0
    if share > 0.5 and width > 2 and bare >= sum(map(bool, lines)):
        return read_sheet(name, text, separator)
    return [as_page(rejoin(_blocks(name, lines)))], []


def _wrap_width(lines: list[str]) -> float:
    """Where the file's lines were broken; infinite if its paragraphs are not wrapped."""
    lengths = sorted(len(line.expandtabs()) for line in lines if line.strip())
    width = lengths[int(0.95 * (len(lengths) - 1) + 0.5)]
    return max(width, _NARROWEST_WRAP) if width <= _WIDEST_WRAP else float("inf")


def _blocks(name: str, lines: list[str]) -> list[Paragraph | Table]:
    width = _wrap_width(lines)
    blocks: list[Paragraph | Table] = []
    heads = running_heads([tidy(line) for line in lines])
    previous = ""
    index = onward = 0
    while index < len(lines):
        if index >= onward:
            table, onward = find_table(name, lines, index)
            if table:
                blocks.append(table)
                index, previous = onward, ""
                continue
        line = lines[index].expandtabs()
        index += 1
        words = tidy(line)
        if not words or RULE.fullmatch(words):
            # A number that stands alone still belongs to the text after it.
            previous = previous if _is_bare_marker(previous) else ""
            continue
        last = blocks[-1] if previous else None
        if words in heads:
            blocks.append(Paragraph(words))
            line = ""
        elif isinstance(last, Paragraph) and _continues(previous, line, width):
            last.text = joined(last.text, words)
        else:
            heading = re.match(r"#{1,6} ", words)
            blocks.append(
                Paragraph(words[heading.end() :] if heading else words, bold=bool(heading))
            )
        previous = line
    return blocks


def _is_bare_marker(line: str) -> bool:
    return bool(re.fullmatch(r"\s*(\(?(\d{1,2}|[A-Za-z])[.)]|\d\.\d{1,2}|•)", line))


def _continues(previous: str, line: str, width: float) -> bool:
    """Whether `line` goes on with the paragraph whose last line is `previous`."""
    words, before = line.strip(), previous.strip()
    full = len(previous) + 1 + len(words.split()[0]) > 0.85 * width
    if MARKER.match(words):
        # "... a ratio of" and then "2.5 MBH", but not "...; and" and then "2. Motors".
        return full and words[0].isdigit() and bool(re.search(r" (of|to|at|than|be)$", before))
    if _is_bare_marker(previous):
        return True
    if before.startswith("#"):
        return False
    if LABEL.match(words) and not OPEN_END.search(before):
        return False
    if words[0].islower():
        return full or not re.search(r"[.:]$", before)
    if before.isupper() != words.isupper() and (before.isupper() or before.endswith(".")):
        return full and not before.isupper() and words.endswith(".")
    marker = re.match(r"\s*\S+\s+", previous) if MARKER.match(before) else None
    hanging = marker is not None and len(line) - len(line.lstrip()) == marker.end()
    return full or bool(OPEN_END.search(before)) or (hanging and not before.endswith(":"))
