"""What a submittal's cover says of it: its number, revision, section and date."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from core.documents.model import Document, Page
from core.review.lexicon import fold
from core.review.model import Transmittal

_SECTION = r"(?:0[1-9]|[1-4]\d)[ _-]?\d\d[ _-]?\d\d(?:\.\d\d)?"
_NO = r"(?: ?(?:no\.?|number|#|id))"
_FIELDS = {
    "project": r"(?:project|job)(?: name| title)?\s*:\s*(?!no\b)(\S.{2,70})",
    "contractor": (
        r"(?:(?:mechanical |electrical |plumbing |general |sub)?contractor"
        r"|submitted by)\s*:\s*(\S.{2,60})"
    ),
    "number": (
        rf"(?:submittal|transmittal)(?:{_NO}\s*:?|\s*:"
        rf"|(?= \d))\s*(\d[\w.-]*(?: \d[\w.-]*){{0,3}}|[A-Z]{{1,4}}-?\d[\w.-]*)"
    ),
    "revision": (
        rf"(?:revision|rev\.?|resubmittal){_NO}?(?:\s*:\s*|\s+)(\d{{1,2}}|[A-Z])\b(?![./-]\d)"
    ),
    "section": (
        rf"(?:spec(?:ification|\.)? section|spec(?:ification)?|section){_NO}?\s*:?\s*({_SECTION}"
        rf"|\d{{5}})\b"
    ),
    "date": (
        r"(?:date(?: submitted| sent| issued)?|(?:submittal|submission|issue) date"
        r"|submitted(?: on)?)\s*:\s*(\S.{5,20})"
    ),
}
_NAMED = re.compile(
    rf"(?<!\d)(?P<number>(?P<section>{_SECTION})[ _-]+\d{{1,3}})(?:\.(?P<revision>\d\d?))?(?!\d)"
)
_NAMED_SECTION = re.compile(r"(?<![\d-])(?:0[1-9]|1[0-4]|2[1-8]|3[1-5])[ _]?\d\d[ _]?\d\d(?![\d-])")
_NAMED_REVISION = re.compile(
    r"(?:(?<![a-z])rev(?:ision)?[ ._-]*|(?<![a-z])r)(\d\d?)(?![\da-z])", re.I
)
_NUMBER_WITH_REVISION = re.compile(r"(.*[ -]\d+)(?:\.|[ -]?R)(\d\d?)", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATES = (
    r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)",
    r"(?P<m>\d\d?)[/-](?P<d>\d\d?)[/-](?P<y>\d{4}|\d\d)\b",
    r"(?P<m>[a-z]{3})[a-z]*\.? (?P<d>\d\d?),? (?P<y>\d{4})",
    r"(?P<d>\d\d?)[ -](?P<m>[a-z]{3})[a-z]*\.?[ -](?P<y>\d{4})",
)
COVER_PAGES = 2
_LABEL = re.compile(
    r"(?:job |project )?(?:contractor|engineer|location|approval|date|architect|name|number)", re.I
)
"""What follows a field that was left blank."""
_NEXT_LABEL = re.compile(r"\s+(?:[A-Z][\w.#]*)(?: [Nn]o\.?| [Nn]ame| #)?:.*| [|·•] .*")


def read_transmittal(submittals: Sequence[Document], name: str = "") -> Transmittal:
    """From the first pages, and then from the file's name."""
    lines = [line for d in submittals for page in d.pages[:COVER_PAGES] for line in _labelled(page)]
    found = Transmittal(**{name: _first(pattern, lines) for name, pattern in _FIELDS.items()})
    found.date = _iso(found.date)
    if not found.number:
        found.revision = ""  # that of a catalogue's edition
    for own in (name, *(document.name for document in submittals[:1])):
        _complete_from_name(found, re.sub(r"\.[A-Za-z]{3,4}$", "", own))
    if numbered := _NUMBER_WITH_REVISION.fullmatch(found.number):
        found.number, found.revision = numbered[1], found.revision or numbered[2]
    if not found.section and (leading := _NAMED.match(found.number)):
        found.section = leading["section"]
    found.section = spaced(found.section)
    return found


def spaced(section: str) -> str:
    return re.sub(r"^(\d\d)[ _-]?(\d\d)[ _-]?(\d\d)", r"\1 \2 \3", section)


def _complete_from_name(found: Transmittal, stem: str) -> None:
    stem = re.sub(r"(?<!\d)20\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)", "", stem)  # a date
    if named := _NAMED.search(stem):
        found.number = found.number or named["number"].replace("_", " ")
        found.revision = found.revision or named["revision"] or ""
    if section := _NAMED_SECTION.search(stem):
        found.section = found.section or section[0]
    if revision := _NAMED_REVISION.search(stem):
        found.revision = found.revision or revision[1]


def _labelled(page: Page) -> Iterator[str]:
    """Each line, and each form's label joined to the value beside it."""
    for table in page.tables:
        for row in table.grid()[:30]:
            texts = list(dict.fromkeys(fold(cell.text) for cell in row if cell and cell.text))
            yield from texts
            yield from (f"{a.rstrip(':')}: {b}" for a, b in pairwise(texts) if ":" not in b)
    for index, line in enumerate(page.lines[:200]):
        yield fold(line.text)
        if line.text.endswith(":"):
            near = page.lines[max(0, index - 40) : index + 40]
            beside = [o for o in near if o.box.x0 >= line.box.x1 and o.box.gap(line.box)[1] < -2]
            if beside and ":" not in (value := min(beside, key=lambda o: o.box.x0).text):
                yield fold(f"{line.text} {value}")
    if not page.lines:
        yield from (fold(paragraph.text) for paragraph in page.paragraphs[:60])


def _first(pattern: str, lines: Sequence[str]) -> str:
    field = re.compile(rf"(?:^|[|·•,;] |(?<=\d) ){pattern}", re.I)
    values = (_NEXT_LABEL.sub("", f" {m[1]}").strip(" _.,") for m in map(field.search, lines) if m)
    return next((value for value in values if value and not _LABEL.fullmatch(value)), "")


def _iso(text: str) -> str:
    """A date with slashes is read month first, as in the US."""
    for parts in filter(None, (re.match(form, text.lower()) for form in _DATES)):
        try:
            month = int(parts["m"]) if parts["m"].isdigit() else _MONTHS.index(parts["m"]) + 1
            year = int(parts["y"])
            return date(year + 2000 * (year < 100), month, int(parts["d"])).isoformat()
        except ValueError:
            continue
    return ""
