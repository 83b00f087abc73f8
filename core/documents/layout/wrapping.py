"""Tells a table's next row from the next line of a wrapped cell."""

import re
from dataclasses import dataclass
from itertools import pairwise

from core.documents.model import Word

_NUMBER = re.compile(r"[-+<>≤≥±~$]?\.?\d[\d.,/ x×–-]*(?:[%\"'°”″]|°[FC])?[*⁰¹²³⁴-⁹,]*")
_QUANTITY = re.compile(r"[-+<>≤≥±~$]?\.?\d[\d.,/–-]* ?\S{0,7}(?: \S{1,5})?")
_GOES_ON = re.compile(r"[(\[&@]|[a-z]{2,}(?![A-Z/\d])\b")
_LEFT_OPEN = re.compile(r"(?:[,&(]|\w[-/]| (?i:and|or|with|of|for|to|at|per|the))$")

Span = tuple[int, int]
"""The first and last column."""


@dataclass(slots=True)
class TextRow:
    """One baseline of a table."""

    y0: float
    y1: float
    size: float
    cells: dict[Span, list[Word]]

    @staticmethod
    def of(cells: dict[Span, list[Word]]) -> "TextRow":
        words = [word for cell in cells.values() for word in cell]
        return TextRow(
            min([word.box[1] for word in words]),
            max([word.box[3] for word in words]),
            words[0].size,
            cells,
        )

    @property
    def level(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def bold(self) -> bool:
        return all(words[0].bold and words[-1].bold for words in self.cells.values())

    @property
    def labelled(self) -> bool:
        return min(self.cells)[0] == 0

    def text(self, span: Span) -> str:
        return " ".join([word.text for word in self.cells[span]])


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def is_quantity(text: str) -> bool:
    """A number, bare or with a short unit."""
    return is_number(text) or _QUANTITY.fullmatch(text) is not None


def logical_rows(rows: list[TextRow], boxed: bool = False) -> list[list[TextRow]]:
    """`boxed`: the table rules its rows, and no rule runs between these."""
    steps = sorted(
        below.level - above.level
        for above, below in pairwise(rows)
        if below.labelled and len(below.cells) > 1
    )
    pitch = steps[len(steps) // 2] if steps else 0
    groups = [[rows[0]]]
    for row in rows[1:]:
        if _wraps(groups[-1], row, pitch, boxed):
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def _wraps(group: list[TextRow], row: TextRow, pitch: float, boxed: bool) -> bool:
    last = group[-1]
    step = row.level - last.level
    if step < 0.8 * row.size:
        return True  # A short cell centred beside a wrapped one.
    if step > 1.75 * row.size and not boxed:
        return False
    above = {span: earlier.text(span) for earlier in group for span in earlier.cells}
    texts = {span: row.text(span) for span in row.cells}
    stacked = [span for span in texts if span in above]
    if all(text[0] in "([" for text in texts.values()):
        return True
    if any(is_quantity(texts[s]) and is_quantity(above[s]) for s in stacked) and len(texts) > 1:
        return False
    tight = step < 0.85 * pitch
    goes_on = [bool(_GOES_ON.match(texts[s]) or _LEFT_OPEN.search(above[s])) for s in stacked]
    if not row.labelled:
        if not any(earlier.labelled for earlier in group) and len(texts) > 1:
            return boxed or tight
        if len(texts) == 1:
            return boxed or len(above) > 1 or bool(stacked)
        return boxed or tight or any(goes_on)
    first = min(texts)
    if first not in above:
        return boxed or any(goes_on)
    if row.cells[first][0].bold != next(r for r in group if first in r.cells).cells[first][0].bold:
        return False
    label_goes_on = goes_on[stacked.index(first)] and not above[first][:2].islower()
    if len(texts) == 1 or len(above) == 1:
        return boxed or tight or label_goes_on
    return (label_goes_on and (boxed or tight or all(goes_on))) or (
        boxed and len(group) < 3 and len(texts) < len(above)
    )
