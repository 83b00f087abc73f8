"""Telling an addendum, or a sheet that one reissued, from the documents that it revises."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_NAME = (
    r"(addendum|bulletin|asi)\s*(?:no\.?|number|#)?\s*[-:]?\s*(\d{1,3}|[a-z]\b|one|two|three"
    r"|four|five|six)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\d\d?/\d"
_TITLE = re.compile(
    rf"(?:(?:document|section) [\d .]+\W*|\w+ )?{_NAME}(?:\s*(?:[-–—,:(]|to\b|dated?\b"
    rf"|{_MONTH}).{{0,70}})?",
    re.I,
)
_CITED = re.compile(r"\b(addendum)\s*(?:no\.?|number|#)?\s*(\d{1,3})\b", re.I)
_INSTRUCTION = re.compile(
    r"\bthis (?:addendum|bulletin|asi)\b|\bto read\b|\bin lieu of\b"
    r"|(?:^|[:.] )\s*(?:revise|change|delete|add|replace|increase|decrease|reduce)\b",
    re.I | re.M,
)
_WORDS = ("one", "two", "three", "four", "five", "six")
_OPENING_LINES = 25


class Issue(NamedTuple):
    """Sorts in the order of issue."""

    order: int
    name: str


def title_of(texts: Sequence[str]) -> Issue | None:
    """The addendum that a file's first lines say it is."""
    lines = [" ".join(line.split()).strip(',"') for line in "".join(texts[:1]).splitlines()]
    opening = [line for line in lines if line][:_OPENING_LINES]
    # A form sets "ADDENDUM NUMBER:" apart from its value.
    for line in (
        *opening,
        *(f"{label} {value}" for label, value in pairwise(opening) if len(value) < 4),
    ):
        title = _TITLE.fullmatch(line)
        if not title or re.search(r"(?i)acknowledg|^(?:per|includes?|see|ref)\b", line):
            continue
        # A manufacturer's "Bulletin 210" is a data sheet.
        if title[1].lower() == "addendum" or re.search(r"(?i)contract documents", texts[0]):
            return _issue(title)
    return None


def last_cited(texts: Sequence[str]) -> Issue | None:
    """The latest addendum that a sheet's revision block or a section's header names."""
    return max((_issue(found) for text in texts for found in _CITED.finditer(text)), default=None)


def instructs(text: str) -> bool:
    return bool(_INSTRUCTION.search(text))


def _issue(match: re.Match[str]) -> Issue:
    kind, mark = match[1].lower(), match[2].lower()
    if mark in _WORDS:
        mark = str(_WORDS.index(mark) + 1)
    order = int(mark) if mark.isdigit() else ord(mark) - ord("a") + 1
    # Addenda come before the contract is let, and the others after.
    later = 0 if kind == "addendum" else 1000
    return Issue(order + later, f"{'ASI' if kind == 'asi' else kind.title()} {mark.upper()}")
