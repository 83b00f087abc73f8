"""What a schedule holds that could not be read, said so that nothing is lost unseen."""

import re
from collections.abc import Iterator, Sequence

from core.documents.model import Document, Page
from core.review.grids import filled, text_of
from core.review.lexicon import fold
from core.review.schedules.units import Schedule, prefixes
from core.review.tags import tag_key, tags_in

_MOST_LISTED = 8
_FEWEST_NUMBERS = 2


def gap_notices(
    documents: Sequence[Document], found: Sequence[Schedule], relevant: Sequence[Schedule]
) -> list[str]:
    notices = [
        f"Values of {schedule.title or 'the schedule'} have no tag or no heading, and were not "
        f"checked: {_listed(unread)}. Check them by eye."
        for schedule in relevant
        if (unread := [text for _, _, part in schedule.parts for text in part.unread])
    ]
    ours = prefixes(tag for schedule in relevant for tag in schedule.tags)
    read = {tag_key(tag) for schedule in found for tag in schedule.tags}
    missed = [
        tag
        for document in documents
        for page in document.pages
        for tag in _tags_leading_values(page)
        if tag_key(tag) not in read and prefixes([tag]) <= ours
    ]
    if missed:
        notices.append(
            f"The schedule seems to list {_listed(missed)}, whose values could not be read. "
            "Check them by eye."
        )
    return notices


def _tags_leading_values(page: Page) -> Iterator[str]:
    rows = (" | ".join(map(text_of, filled(row))) for table in page.tables for row in table.grid())
    for line in (*rows, *(fold(paragraph.text) for paragraph in page.paragraphs)):
        if (start := re.match(r"[A-Z]{1,6}-\d[^|]{0,20}", line)) and (tags := tags_in(start[0])):
            numbers = re.findall(r"(?<![\w.,/-])\d", line)
            yield from tags if len(numbers) >= _FEWEST_NUMBERS else ()


def _listed(texts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    more = len(distinct) - _MOST_LISTED
    return ", ".join(distinct[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
