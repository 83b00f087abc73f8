"""Joins a shaded header, which reads as a ruled table of its own, to the unruled rows under it."""

from dataclasses import replace

from core.documents.model import Block, Box, Table

_DEEPEST_HEADER = 4
# In points.
_WIDEST_GAP = 10


def with_headers_joined(blocks: list[Block]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        header = joined[-1] if joined else None
        if isinstance(header, Table) and isinstance(block, Table) and _heads(header, block):
            joined[-1] = _stacked(header, block)
        else:
            joined.append(block)
    return joined


def _heads(header: Table, body: Table) -> bool:
    if not (header.box and body.box and header.ruled) or body.ruled:
        return False
    if header.rows > _DEEPEST_HEADER or header.columns != body.columns or header.columns < 3:
        return False
    if not -2 < body.box.y0 - header.box.y1 < _WIDEST_GAP:
        return False
    heads = header.grid()[-1]
    return all(
        (head := heads[cell.column]) and head.box and head.box.x0 <= x <= head.box.x1
        for cell in body.cells
        if cell.words and cell.column_span == 1
        for x, _ in [Box.around(word.box for word in cell.words).center]
    )


def _stacked(header: Table, body: Table) -> Table:
    cells = [*header.cells, *(replace(cell, row=cell.row + header.rows) for cell in body.cells)]
    box = Box.around(table.box for table in (header, body) if table.box)
    return Table(cells, header.rows + body.rows, header.columns, box, ruled=False)
