"""Which heading a block of a page stands under."""

from collections.abc import Sequence

from core.documents.model import Block, Box, Paragraph, Table
from core.review.grids import filled, is_banner, label_of, rows_of
from core.review.lexicon import fold

# In points: the slack in "above", and the widest gap between two frames of one table.
_TOUCHING, _ATTACHED = 3, 12
_LONGEST_TITLE = 90


class Headings:
    def __init__(self, headings: Sequence[Paragraph], blocks: Sequence[Block]) -> None:
        boxes = [block.box for block in blocks if block.box]
        self._reaches = [(_reach(p.box, boxes), p) for p in headings if p.box]
        self._tables = [(b.box, b) for b in blocks if isinstance(b, Table) and b.box]

    def over(self, box: Box, is_table: bool) -> str:
        """The nearest heading above a block and in its column, unless a table has taken it."""
        above = [
            (reach.y1, p.box is not None and p.box.gap(box)[0] < 0, p.text)
            for reach, p in self._reaches
            if reach.y1 <= box.y0 + _TOUCHING and reach.gap(box)[0] < 0
        ]
        bottom, _, text = max(above, default=(0, False, ""))
        between = [
            (frame, table)
            for frame, table in self._tables
            if frame.gap(box)[0] < 0 and frame is not box
            if bottom - _TOUCHING <= frame.y0 and frame.y1 <= box.y0 + _TOUCHING
        ]
        if not between:
            return fold(text).rstrip(":")
        frame, table = max(between, key=lambda pair: pair[0].y1)
        if is_table and box.y0 - frame.y1 < _ATTACHED and frame.y0 < box.y0:
            return _last_title(table) or self.over(frame, is_table)
        return ""


def _reach(heading: Box, blocks: Sequence[Box]) -> Box:
    """A heading with the page to itself heads all of its width; one beside others, its column."""
    margin = heading.height / 2
    beside = [b for b in blocks if b is not heading and heading.gap(b)[1] < margin]
    beside = [b for b in beside if heading.gap(b)[0] > 0]
    return heading if beside else heading._replace(x0=float("-inf"), x1=float("inf"))


def _last_title(table: Table) -> str:
    banners = (label_of(filled(row)[0]) for row in reversed(rows_of(table)) if is_banner(row))
    return next((text for text in banners if len(text) < _LONGEST_TITLE and text[-1:] != "."), "")
