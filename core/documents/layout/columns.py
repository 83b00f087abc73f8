"""The columns of a table without vertical rules, and the cells that stand in them."""

import re
from bisect import insort
from collections import defaultdict
from itertools import pairwise

from core.documents.layout.lines import Row, line_of
from core.documents.layout.wrapping import Span, TextRow, is_quantity
from core.documents.model import Line, Word

Column = list[float]
"""Its left and right edge."""

_WORDY = re.compile(r"[^\W\d_]{3,}(?![-\w]*\d)")


def overlapped(columns: list[Column], x0: float, x1: float) -> list[int]:
    return [i for i, (left, right) in enumerate(columns) if left < x1 and x0 < right]


def find_columns_in(rows: list[Row]) -> list[Column]:
    """The fullest rows found the columns, and the others widen them where they can."""
    columns: list[Column] = []
    full = [row for row in reversed(rows) if len(row) > 1]
    for row in sorted(full, key=len, reverse=True):
        for line in row:
            x0, _, x1, _ = line.box
            hit = overlapped(columns, x0, x1)
            if not hit:
                insort(columns, [x0, x1])
            elif len(hit) == 1:
                column = columns[hit[0]]
                if sum(o.box[0] < column[1] and column[0] < o.box[2] for o in row) == 1:
                    column[:] = min(x0, column[0]), max(x1, column[1])
    return _without_strays(columns, full[::-1])


def _without_strays(columns: list[Column], rows: list[Row]) -> list[Column]:
    """A heading that is aligned differently from its values has no column of its own."""
    users: list[set[int]] = [set() for _ in columns]
    for number, row in enumerate(rows):
        for line in row:
            for index in overlapped(columns, line.box[0], line.box[2]):
                users[index].add(number)
    index = 0
    while index < len(columns) and len(rows) > 1:
        free = [
            other
            for other in (index - 1, index + 1)
            if 0 <= other < len(columns)
            and not users[other] & users[index]
            and len(users[other]) >= len(users[index])
        ]
        if free and (len(users[index]) == 1 or max(users[index]) < 2 < len(rows) - 1):
            column = columns[index]
            near = min(
                free, key=lambda o: max(columns[o][0] - column[1], column[0] - columns[o][1])
            )
            if len(free) == 1 or users[index] != {0}:
                columns[near] = [min(column[0], columns[near][0]), max(column[1], columns[near][1])]
                users[near] |= users[index]
            del columns[index], users[index]
        else:
            index += 1
    return columns


def placed(row: Row, columns: list[Column]) -> TextRow:
    cells: dict[Span, list[Word]] = {}
    previous: Span | None = None
    for line in row:
        for part in _parts(line, columns) if len(row) > 1 else [line]:
            span = _span(part, columns)
            words = list(part.words)
            if previous and span[0] <= previous[1]:
                if span[1] > previous[1]:
                    span = (previous[1] + 1, span[1])
                elif previous[0] < span[0]:
                    cells[previous[0], span[0] - 1] = cells.pop(previous)
                else:
                    span, words = previous, cells[previous] + words
            cells[span], previous = words, span
    return TextRow.of(cells)


def _span(line: Line, columns: list[Column]) -> Span:
    x0, _, x1, _ = line.box
    if hit := overlapped(columns, x0, x1):
        return hit[0], hit[-1]
    near = min(range(len(columns)), key=lambda i: max(columns[i][0] - x1, x0 - columns[i][1]))
    return near, near


def _parts(line: Line, columns: list[Column]) -> list[Line]:
    """Parts the values that nearly touch in a crowded row."""
    if len(line.words) < 2 or len(overlapped(columns, line.box[0], line.box[2])) < 2:
        return [line]
    parts = [[line.words[0]]]
    for left, right in pairwise(line.words):
        before = overlapped(columns, parts[-1][0].box.x0, left.box.x1)
        after = overlapped(columns, right.box.x0, right.box.x1)
        wide = right.box.x0 - left.box.x1 > 0.4 * line.size
        numbers = left.text[-1].isdigit() and right.text[0].isdigit()
        if before and after and before[-1] < after[0] and (wide or numbers):
            parts.append([])
        parts[-1].append(right)
    return [line_of(part) for part in parts]


def second_block(rows: list[TextRow], count: int) -> int | None:
    """The column where another block of labels and values begins, if two stand side by side."""
    cells: dict[int, list[list[Word]]] = defaultdict(list)
    for row in rows:
        for (first, _), words in row.cells.items():
            cells[first].append(words)
    texts = {i: [" ".join(word.text for word in cell) for cell in cells[i]] for i in range(count)}
    top = rows[0]
    heads = {span[0]: top.text(span) for span in top.cells}
    headed = len(heads) >= count - 1 and not any(map(is_quantity, heads.values()))

    def share(flags: list[bool]) -> float:
        return sum(flags) / len(flags) if flags else 0

    def has_colons(column: int) -> bool:
        return share([text.endswith(":") for text in texts[column]]) >= 0.6

    def is_bold(column: int) -> bool:
        return share([cell[0].bold for cell in cells[column]]) >= 0.8

    def is_labels(column: int) -> bool:
        own = texts[column]
        lefts = sorted(cell[0].box.x0 for cell in cells[column])
        return (
            len(own) >= 2
            and len(set(own)) >= 0.75 * len(own)
            and share([bool(_WORDY.search(t)) and not is_quantity(t) for t in own]) >= 0.75
            and share([abs(x - lefts[len(lefts) // 2]) < top.size for x in lefts]) >= 0.75
        )

    def has_figures(column: int) -> bool:
        return share([any(map(str.isdigit, text)) for text in texts[column]]) >= 0.3

    for column in range(2, count - 1):
        if has_colons(0) and has_colons(column):
            return column
        mirrored = {text for text in set(texts[0]) & set(texts[column]) if _WORDY.search(text)}
        if count == 2 * column and len(mirrored) >= max(2, 0.5 * len(set(texts[0]))):
            return column
        titled = rows[0].cells.keys() == {(0, 0), (column, column)}
        valued = len(rows) > 2 and all(len(row.cells) == count for row in rows[1:3])
        if count == 2 * column and is_labels(column) and titled and valued and not rows[1].bold:
            return column
        if column > 4 or not (is_labels(0) and is_labels(column)):
            continue
        if is_bold(0) and is_bold(column) and not is_bold(1) and not is_bold(column + 1):
            return column
        if headed and (top.bold or len(rows) > 2) and heads.get(0) != heads.get(column):
            figures = [i for i in heads if share([is_quantity(t) for t in texts[i][1:]]) > 0.7]
            if top.bold or figures:
                continue
        if count <= 2 * column + 3 and (has_figures(1) or (column == 2 and has_figures(3))):
            return column
    return None
