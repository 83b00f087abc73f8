"""The pages of a long file that are worth reading in full."""

import re
from collections.abc import Sequence

from core.review.catalogue import Catalogue
from core.review.model import Role
from core.review.snippets import headings_naming

_READ_WHOLE = {"schedule": 4, "spec": 20}
_LONGEST_SECTION = 150
_LONGEST_ARTICLE = 12
_MOST_GUESSED = 60
_SECTION_END = re.compile(r"(?i)end of section")


def pages_to_read(
    role: Role, texts: Sequence[str], equipment: str, catalogue: Catalogue
) -> list[int]:
    everything = list(range(1, len(texts) + 1))
    if role == "submittal" or len(texts) <= _READ_WHOLE[role]:
        return everything
    family = catalogue.family(equipment)
    related = [catalogue.families[key] for key in family.related if key in catalogue.families]
    for families in ([family], related):
        headings = list(headings_naming(texts, families, catalogue)) if families else []
        if role == "schedule":
            titled = {page for page, line in headings if "schedule" in line.lower()}
            # A table may run on to the next page without its title.
            pages = {
                p for page in titled or {page for page, _ in headings} for p in (page, page + 1)
            }
        else:
            pages = {p for page, line in headings for p in _section(texts, page, line)}
            pages |= {p for page, line in headings for p in _article(texts, page, line)}
        if pages:
            return sorted(pages.intersection(everything))
    if len(texts) <= _LONGEST_SECTION:
        return everything
    return sorted({page for page, _ in headings_naming(texts, [family], catalogue)})[:_MOST_GUESSED]


def _section(texts: Sequence[str], page: int, title: str) -> range:
    """The pages of the section that this line is the title of, if it is one."""
    before, _, after = texts[page - 1].partition(title)
    numbered = re.search(r"(?i)section\s+\d[\d .]{3,}\W*$", before) or re.match(
        r"(?i)section\s+\d", title
    )
    if not numbered or not re.search(r"(?i)part\s*1\b", after):
        return range(0)
    last = min(len(texts), page + _LONGEST_SECTION)
    end = next(
        (
            p
            for p in range(page, last)
            if re.search(r"(?i)part\s*3\b", texts[p - 1]) or _SECTION_END.search(texts[p - 1])
        ),
        last,
    )
    end = next(
        (
            p
            for p in range(end, last)
            if _SECTION_END.search(texts[p - 1][-2000:]) and p > page or p == last
        ),
        last,
    )
    return range(page, end + 1)


def _article(texts: Sequence[str], page: int, heading: str) -> range:
    """The pages of the products article that this line heads, if it heads one."""
    text = texts[page - 1]
    start = text.find(heading)
    number = re.match(r"2\.(\d+)\s", heading) or re.search(r"(?m)^\s*2\.(\d+)\s*\Z", text[:start])
    if not number:
        return range(0)
    following = re.compile(rf"(?im)^\s*(?:2\.{int(number[1]) + 1}\s|part\s*3\b)")
    if following.search(text, start):
        return range(page, page + 1)
    last = min(len(texts), page + _LONGEST_ARTICLE)
    return range(
        page, next((p for p in range(page + 1, last) if following.search(texts[p - 1])), last) + 1
    )
