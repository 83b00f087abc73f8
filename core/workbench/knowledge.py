"""The workbench's data files, and the search of a submittal's lines for their cues."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from core.documents.model import Box, Document, Page
from core.review.model import Evidence
from core.review.places import Place, one_line

_LONGEST_QUOTE = 200
_ELSEWHERE = re.compile(
    r"\b(?:see|refer|available|request|per|consult|contact|visit|will|shall|must|is|are|not?|none"
    r"|later|follow|separate(?:ly)?|others|tbd|pending|n/a|optional)\b|www\.|☐",
    re.I,
)
_CONTENTS = re.compile(r"(?:table of )?contents|index", re.I)
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}")


@cache
def knowledge(name: str) -> dict[str, Any]:
    path = Path(__file__).with_name("data") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


class Lines:
    """Every line of some documents. Patterns are in lower case, and match within one line."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._lines = [
            (document.name, page.number, *line)
            for document in documents
            for page in document.pages
            for line in _lines_of(page)
        ]
        lowered = [one_line(line[2]).lower() for line in self._lines]
        self._starts = list(accumulate((len(text) + 1 for text in lowered), initial=0))
        self._text = "\n".join(lowered)

    def matching(self, pattern: str) -> Iterator[Evidence]:
        compiled, start = re.compile(pattern, re.M), 0
        while start < len(self._text) and (match := compiled.search(self._text, start)):
            index = bisect_right(self._starts, match.start()) - 1
            file, page, text, box, cell = self._lines[index]
            quote = one_line(text)
            yield Place(file, page, quote, box, cell).evidence("", quote[:_LONGEST_QUOTE])
            start = self._starts[index + 1]


def _lines_of(page: Page) -> Iterator[tuple[str, Box | None, str | None]]:
    if page.lines:
        # A table of contents names what may or may not follow.
        titles = [line.box for line in page.lines if _CONTENTS.fullmatch(line.text)]
        for line in page.lines:
            listed = any(line.box.y0 > box.y0 and line.box.x1 > box.x0 - 250 for box in titles)
            if not listed and not _CONTENTS_ENTRY.search(line.text):
                yield line.text, line.box, None
        return
    yield from ((paragraph.text, paragraph.box, None) for paragraph in page.paragraphs)
    yield from ((cell.text, cell.box, cell.ref) for table in page.tables for cell in table.cells)


def is_title(text: str) -> bool:
    """Whether a line could head a page or a figure, rather than speak of one elsewhere."""
    return len(text.split()) <= 8 and not text.endswith((".", ",")) and not _ELSEWHERE.search(text)
