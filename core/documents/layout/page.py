"""Words and rules become a page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from core.documents.layout.aligned import tables_and_text
from core.documents.layout.joining import with_headers_joined
from core.documents.layout.lines import (
    Row,
    find_lines,
    joined,
    line_of,
    typical_size,
    with_markers_joined,
    without_leaders,
)
from core.documents.layout.markers import is_marker, may_be_marker
from core.documents.layout.paragraphs import paragraphs_in
from core.documents.layout.regions import find_columns, stand_in
from core.documents.layout.ruled import find_ruled_tables
from core.documents.layout.rules import NO_RULING, Rule, Ruling, Strokes, tidy
from core.documents.layout.seams import split_at_seams
from core.documents.layout.turning import main_angle, turn_box, turn_word
from core.documents.model import Block, Line, Mark, Page, Paragraph, Table, Word


def build_page(
    number: int | None,
    width: float,
    height: float,
    words: list[Word],
    rules: list[Rule],
    marks: Sequence[Mark] = (),
    ocr: bool = False,
) -> Page:
    page = Page(number, width, height, marks=list(marks), ocr=ocr)
    blocks, page.lines = _lay_out(words, rules, width * height, tables=True)
    for order, block in enumerate(blocks):
        block.order = order
        if isinstance(block, Table):
            page.tables.append(block)
        else:
            page.paragraphs.append(block)
    return page


def paragraphs_of(words: list[Word]) -> list[Paragraph]:
    """The inside of a big cell, in reading order. Aligned columns are read row by row."""
    blocks, _ = _lay_out(words, [], 0, tables=False)
    return [block for block in blocks if isinstance(block, Paragraph)]


def blocks_of(words: list[Word]) -> list[Block]:
    """The inside of a big cell, in reading order, with its aligned columns as tables."""
    return _lay_out(words, [], 0, tables=True)[0]


def _lay_out(
    words: list[Word], rules: list[Rule], area: float, tables: bool
) -> tuple[list[Block], list[Line]]:
    """Reads each direction of text in turn, the commonest first, as if it were upright."""
    blocks: list[Block] = []
    lines: list[Line] = []
    words = without_leaders(_sized(words))
    while words:
        angle = main_angle(words)
        turned = [turn_word(word, angle) for word in words] if angle else words
        ruling = NO_RULING
        if rules and (not blocks or len(words) > 20):
            upright = [Rule(*turn_box(rule, angle)) for rule in rules] if angle else rules
            ruling = tidy(upright, typical_size(words))
        found, own_lines, words = _lay_out_upright(turned, ruling, area, tables)
        if angle:
            _turn_back(found, own_lines, -angle)
            words = [turn_word(word, -angle) for word in words]
        blocks += found
        lines += own_lines
    for order, block in enumerate(blocks):
        block.order = order
    return blocks, lines


def _sized(words: list[Word]) -> list[Word]:
    return [
        word
        if word.size > 0
        else replace(word, size=max(1, word.box.width if word.angle % 180 else word.box.height))
        for word in words
        if word.text
    ]


def _lay_out_upright(
    words: list[Word], ruling: Ruling, area: float, tables: bool
) -> tuple[list[Block], list[Line], list[Word]]:
    """The blocks, their lines, and the words outside them that run another way."""
    ruled, free = find_ruled_tables(words, ruling, area) if ruling.vertical.all else ([], words)
    size = typical_size(words)
    places = {table.box: table for table in ruled if table.box}
    loose = with_markers_joined(find_lines([word for word in free if not word.angle], ruling))
    loose = split_at_seams(loose) if tables else loose
    blocks: list[Block] = []
    for column in find_columns([*loose, *(stand_in(box, size) for box in places)], ruling):
        for part in _around_tables(column):
            if isinstance(part, Line):
                blocks.append(places[part.box])
                continue
            for piece in tables_and_text(part, ruling) if tables else [part]:
                blocks += (
                    [piece] if isinstance(piece, Table) else _paragraphs(piece, ruling.horizontal)
                )
    for table in ruled:
        loose += [line for cell in table.cells for line in _cell_lines(cell.words)]
    loose.sort(key=lambda line: (round(line.box[3] / 3), line.box[0]))
    return with_headers_joined(blocks), loose, [word for word in free if word.angle]


def _around_tables(column: list[Row]) -> Iterator[Line | list[Row]]:
    """Runs of text, and between them the stand-ins of ruled tables."""
    run: list[Row] = []
    for row in column:
        for line in row:
            if not line.words:
                if run:
                    yield run
                yield line
                run = []
        if text := [line for line in row if line.words]:
            run.append(text)
    if run:
        yield run


def _paragraphs(rows: list[Row], rules: Strokes) -> list[Paragraph]:
    """A stray label to the right of the text stands alone, and does not break the text."""
    flow: list[Line] = []
    asides: list[Line] = []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        first, *rest = _phrases(row)
        stray = (
            flow
            and following
            and first.box.x0 > max(flow[-1].box.x1, following[0].box.x1)
            and following[0].box.y0 - flow[-1].box.y1 < following[0].size
        )
        (asides if stray else flow).append(first)
        asides += rest
    paragraphs = paragraphs_in(flow, rules)
    if asides:
        paragraphs += [p for line in asides for p in paragraphs_in([line], rules)]
        places = {id(line.words[0]): n for n, line in enumerate(ln for row in rows for ln in row)}
        paragraphs.sort(key=lambda paragraph: places[id(paragraph.lines[0].words[0])])
    return paragraphs


def _phrases(row: Row) -> Row:
    """Rejoins what a tab or justification parted; things far apart stay apart."""
    parts = [[row[0]]]
    for left, right in pairwise(row):
        gap = (right.box.x0 - left.box.x1) / right.size
        labelled = left.text.endswith(":") and not right.text.endswith(":")
        new_label = right.words[-1].text.endswith(":") or ": " in right.text[:30]
        if (
            (gap < 4 and not (new_label and ":" in parts[-1][0].text))
            or labelled
            or (gap < 14 and len(left.words) > 3 and right.text[:2].islower())
            or (
                len(row) == 2
                and is_marker(left.words[0].text)
                and not is_marker(right.words[0].text)
            )
            or (may_be_marker(left.text) and len(parts[-1]) == 1 and gap < 8)
        ):
            parts[-1].append(right)
        else:
            parts.append([right])
    return [joined(part) for part in parts]


def _cell_lines(words: list[Word]) -> list[Line]:
    if len(words) == 1:
        return [line_of(words[:])]
    lines = []
    for angle in {word.angle for word in words}:
        if angle:
            own = find_lines([turn_word(word, angle) for word in words if word.angle == angle])
            _turn_back([], own, -angle)
            lines += own
        else:
            lines += find_lines([word for word in words if not word.angle])
    return lines


def _turn_back(blocks: list[Block], lines: list[Line], angle: int) -> None:
    """Puts boxes where they are displayed. Rows and columns stay as a reader would count them."""
    lines = [*lines, *(line for b in blocks if isinstance(b, Paragraph) for line in b.lines)]
    cells = [cell for block in blocks if isinstance(block, Table) for cell in block.cells]
    words = [word for line in lines for word in line.words] + [w for c in cells for w in c.words]
    for word in {id(word): word for word in words}.values():
        word.box, word.angle = turn_box(word.box, angle), (word.angle - angle) % 360
    for line in {id(line): line for line in lines}.values():
        line.box = turn_box(line.box, angle)
    for block in blocks:
        block.box = block.box and turn_box(block.box, angle)
    for cell in cells:
        cell.box = cell.box and turn_box(cell.box, angle)
