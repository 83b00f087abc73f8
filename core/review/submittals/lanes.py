"""What the cells of one row or column share: their owner, their place and their tick."""

from collections.abc import Iterable

from core.documents.model import Box, Cell
from core.review.grids import text_of
from core.review.submittals.anatomy import Key
from core.review.submittals.statements import TICKS, Statement


def keyed(lane: list[Statement], key: Key, extent: Box | None, listing: int) -> list[Statement]:
    for statement in lane:
        statement.tags, statement.models, statement.size = key.tags, key.models, key.size
        statement.extent, statement.listing = extent, listing
    return lane


def mark_if_ticked(lane: list[Statement], heads: Iterable[Cell | None]) -> None:
    """A ticked box before a row's or a column's name marks all of it."""
    if any(text_of(cell).startswith(TICKS) for cell in heads):
        for statement in lane:
            statement.marked = 1


def extent_of(cells: Iterable[Cell | None]) -> Box | None:
    boxes = [cell.box for cell in cells if cell and cell.box]
    return Box.around(boxes) if boxes else None
