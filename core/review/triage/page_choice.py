"""The pages of a long file that are worth reading in full."""

import re
from collections.abc import Sequence

from core.review.catalogue import Catalogue, Family
from core.review.model import Role
from core.review.phrasebook import in_its_division
from core.review.triage.snippets import headings_naming

Heading = tuple[int, str]
"""A line that names the equipment, and its page."""

_READ_WHOLE = {"schedule": 4, "spec": 20}
_LONGEST_SECTION = 150
_LONGEST_ARTICLE = 12
_MOST_GUESSED = 60
_NUMBER = r"\d\d ?\d\d ?\d\d?(?:\.\d\d)?(?: \d\d\b)?"
_SECTION_START = re.compile(rf"(?im)^\s*section\s+({_NUMBER})")
_SECTION_END = re.compile(r"(?i)end of section")
_PART_ONE = re.compile(r"(?im)\bpart\s*(?:1|i|one)\b|^\s*1\.0?1\s")
_PART_THREE = re.compile(r"(?i)\bpart\s*(?:3|iii|three)\b")


def pages_to_read(
    role: Role, texts: Sequence[str], equipment: str, catalogue: Catalogue
) -> list[int]:
    """The pages, from 1, for the equipment or for a package's several kinds."""
    everything = list(range(1, len(texts) + 1))
    if role == "submittal" or len(texts) <= _READ_WHOLE[role]:
        return everything
    pages: set[int] = set()
    for family in catalogue.families_of(equipment):
        related = [catalogue.families[key] for key in family.related if key in catalogue.families]
        own = list(headings_naming(texts, [family], catalogue))
        own = [h for h in own if role != "spec" or _may_specify(texts, h[0], family, catalogue)]
        found = _pages_under(own, role, texts)
        if not found and related:
            found = _pages_under(list(headings_naming(texts, related, catalogue)), role, texts)
        if not found and len(texts) <= _LONGEST_SECTION:
            return everything
        pages.update(found or sorted({page for page, _ in own})[:_MOST_GUESSED])
    return sorted(pages.intersection(everything))


def _may_specify(texts: Sequence[str], page: int, family: Family, catalogue: Catalogue) -> bool:
    """Whether a section that the page starts, or has in its margin, is of the right division."""
    numbers = re.findall(rf"(?m)^\s*SECTION\s+({_NUMBER})", texts[page - 1])
    return not numbers or any(in_its_division(number, family, catalogue) for number in numbers)


def _pages_under(headings: Sequence[Heading], role: Role, texts: Sequence[str]) -> set[int]:
    if role == "schedule":
        titled = [page for page, line in headings if "schedule" in line.lower()]
        # A table may run on to the next page without its title.
        return {p for page in titled or (page for page, _ in headings) for p in (page, page + 1)}
    return {p for own in headings for p in (*_section(texts, *own), *_article(texts, *own))}


def _section(texts: Sequence[str], page: int, title: str) -> range:
    """The pages of the section that this line is the title of, if it is one."""
    before, _, after = texts[page - 1].partition(title)
    number = re.match(rf"(?i)(?:section\s+)?({_NUMBER})", title) or re.search(
        rf"(?i)section\s+({_NUMBER})\W*$", before[-60:]
    )
    if not number or not _PART_ONE.search(after):
        return range(0)
    last, in_part_three = min(len(texts), page + _LONGEST_SECTION), bool(_PART_THREE.search(after))
    if in_part_three and _SECTION_END.search(after[-200:]) and "shall" in after:
        return range(page, page + 1)
    for later in range(page + 1, last):
        text = texts[later - 1]
        if _SECTION_END.search(text) or _opens_another(text, number[1]):
            return range(page, later + 1)
    return range(page, last + 1)


def _opens_another(text: str, number: str) -> bool:
    """Not every section says where it ends."""
    start = _SECTION_START.search(text)
    differs = start is not None and start[1].replace(" ", "") != number.replace(" ", "")
    return differs and bool(re.search(r"(?im)^\s*part\s*1\b\W*general", text))


def _article(texts: Sequence[str], page: int, heading: str) -> range:
    """The pages of the products article that this line heads, if it heads one."""
    text = texts[page - 1]
    start = text.find(heading)
    number = re.match(r"2\.(\d+)(?:\.\d+)?\.?\s", heading) or re.search(
        r"(?m)^\s*2\.(\d+)(?:\.\d+)?\s*\Z", text[:start]
    )
    if not number:
        return range(0)
    following = re.compile(rf"(?im)^\s*(?:2\.0?{int(number[1]) + 1}\.?\s|part\s*3\b)")
    if following.search(text, start):
        return range(page, page + 1)
    last = min(len(texts), page + _LONGEST_ARTICLE)
    end = next((p for p in range(page + 1, last) if following.search(texts[p - 1])), last)
    return range(page, end + 1)
