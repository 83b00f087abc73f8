"""The part of a document to show for a piece of evidence, with enough around it to be judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from core.documents.model import Box, Cell, Document, Page, Table
from core.review.lexicon import squash
from core.review.model import Evidence
from core.review.places import one_line
from core.review.tags import expand_tags, tag_key

Span = tuple[float, float]
_HEADER_ROWS = 4
_LONGEST_NEIGHBOUR = 240


@dataclass(slots=True)
class Excerpt:
    """A picture, or for a format without pages some rows or paragraphs."""

    picture: bytes = b""
    """A JPEG."""
    page_size: tuple[float, float] = (0, 0)
    rows: list[list[tuple[str, bool]]] = field(default_factory=list)
    """Each cell with whether it is the cited one."""
    passage: tuple[str, str, str] = ("", "", "")
    """What comes before the quote, the quote, and what follows."""


def frame_of(page: Page, box: Box) -> dict[str, Any]:
    """The spans to draw. A table's value comes with its row's first cell and its heading."""
    words = [w for line in page.lines for w in line.words if box.holds(*w.box.center)]
    angle, em = (words[0].angle, max(5.0, words[0].size)) if words else (0, 9.0)
    table = next((t for t in page.tables if t.box and t.box.holds(*box.center)), None)
    cell = table and next((c for c in table.cells if c.box and c.box.holds(*box.center)), None)
    if (
        table
        and cell
        and cell.box
        and not angle
        and max(cell.box.width, 3 * cell.box.height) < 32 * em
    ):
        across, down = _table_spans(table, cell, em)
    else:
        blocks = (p.box for p in page.paragraphs if p.box and p.box.holds(*box.center))
        around = Box.around([box, next(blocks, box)])
        if angle % 180:
            across, down = (
                [(box.x0 - 5 * em, box.x1 + 5 * em)],
                [_at_least(around.y0, around.y1, 30 * em)],
            )
        else:
            across, down = (
                [_at_least(around.x0 - 3 * em, around.x1 + em, 32 * em)],
                [(box.y0 - 4.5 * em, box.y1 + 4.5 * em)],
            )
    return {
        "across": _joined(across, page.width, em),
        "down": _joined(down, page.height, em),
        "angle": angle,
    }


def _at_least(start: float, end: float, length: float) -> Span:
    more = max(0, length - (end - start))
    return start - more / 4, end + 3 * more / 4


def _table_spans(table: Table, cell: Cell, em: float) -> tuple[list[Span], list[Span]]:
    assert cell.box
    grid = table.grid()
    row = [own.box for own in grid[cell.row] if own and own.box]
    column = [own for cells in grid if (own := cells[cell.column]) and own.box]
    beside = [b for b in row if b.gap(cell.box)[0] < 5 * em and b.width < 32 * em]
    boxes = [own.box for own in column if own.box]
    near = [b for b in boxes if b.gap(cell.box)[1] < 1.5 * em and b.height < 12 * em]
    values = (own for own in column if own is cell or own.text.lstrip("<>-.(")[:1].isdigit())
    first_value = min(next(values).row, _HEADER_ROWS)
    headings = [own.box for own in column if own.box and own.row < max(1, first_value)]
    label = (row[0].x0, min(row[0].x1, row[0].x0 + 26 * em))
    across = [label, (min(b.x0 for b in beside), max(b.x1 for b in beside))]
    down = [(min(b.y0 for b in near), max(b.y1 for b in near))]
    if headings:
        down.append((max(headings[0].y0, headings[-1].y1 - 14 * em), headings[-1].y1))
    return [(a - 2, b + 2) for a, b in across], [(a - 2, b + 2) for a, b in down]


def _joined(spans: Sequence[Span], length: float, em: float) -> list[Span]:
    """Within the page, and with no tear where little would be left out."""
    joined: list[Span] = []
    for start, end in sorted((max(0, a), min(length, b)) for a, b in spans):
        if joined and start - joined[-1][1] < 5 * em:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif end > start:
            joined.append((start, end))
    return joined


def text_excerpt(document: Document, evidence: Evidence, tag: str | None) -> Excerpt:
    tables = [table for page in document.pages for table in page.tables]
    cells = [
        (table, cell)
        for table in tables
        for cell in table.cells
        if (cell.ref == evidence.cell if evidence.cell else one_line(cell.text) == evidence.quote)
    ]
    if cells:
        table, cell = max(cells, key=lambda own: _fit(own[0], own[1], evidence.label, tag))
        return Excerpt(rows=_rows(table, cell))
    texts = [one_line(p.text) for page in document.pages for p in page.paragraphs]
    holding = [at for at, text in enumerate(texts) if evidence.quote and evidence.quote in text]
    if not holding:
        return Excerpt(passage=("", evidence.quote, ""))
    mark = f"{evidence.label.rpartition('.')[2]}."
    at = next((at for at in holding if texts[at].startswith(mark)), holding[0])
    before, quote, after = texts[at].partition(evidence.quote)
    above = [text[-_LONGEST_NEIGHBOUR:] for text in texts[max(0, at - 1) : at]]
    below = [text[:_LONGEST_NEIGHBOUR] for text in texts[at + 1 : at + 2]]
    return Excerpt(passage=("\n".join([*above, before]), quote, "\n".join([after, *below])))


def _fit(table: Table, cell: Cell, label: str, tag: str | None) -> int:
    """Several cells may hold one text. The cited one is in line with the tag and the label."""
    lined_up = [
        other.text
        for other in table.cells
        if other.row <= cell.row < other.row + other.row_span
        or other.column <= cell.column < other.column + other.column_span
    ]
    tags = {
        tag_key(own) for text in lined_up if len(text) < 60 for own in (text, *expand_tags(text))
    }
    labels = set(map(squash, label.split(" / ")))
    return 3 * (tag_key(tag or "") in tags and bool(tag)) + len(labels & set(map(squash, lined_up)))


def _rows(table: Table, cell: Cell) -> list[list[tuple[str, bool]]]:
    grid = table.grid()
    column = [cells[cell.column] for cells in grid[: cell.row]]
    headings = [
        at for at, own in enumerate(column) if own and own.text and own.column_span < table.columns
    ]
    values = [at for at in headings if (own := column[at]) and own.text[0].isdigit()]
    rows = [at for at in headings if at < min(values, default=headings[0] + 2 if headings else 0)]
    first = next(own.column for own in grid[cell.row] if own and (own.text or own is cell))
    columns = sorted(
        {first, *range(max(first, cell.column - 1), min(table.columns, cell.column + 2))}
    )
    shown: set[int] = set()

    def once(own: Cell | None) -> tuple[str, bool]:
        """A merged cell stands at several places."""
        if own is None or id(own) in shown:
            return "", False
        shown.add(id(own))
        return one_line(own.text), own is cell

    return [[once(grid[at][c]) for c in columns] for at in (*rows[-_HEADER_ROWS:], cell.row)]
