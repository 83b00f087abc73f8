"""Finds the tables that alignment holds together, with or without horizontal rules."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from core.documents.layout.columns import Column, find_columns_in, placed, second_block
from core.documents.layout.headers import header_height, header_slots
from core.documents.layout.lines import Row, middle
from core.documents.layout.markers import is_marker, may_be_marker
from core.documents.layout.rules import Ruling, Strokes
from core.documents.layout.slots import Slot, table_of
from core.documents.layout.wrapping import TextRow, is_number, logical_rows
from core.documents.model import Line, Table, Word

_GROUPING_COLUMNS = 3


def tables_and_text(rows: list[Row], ruling: Ruling) -> Iterator[Table | list[Row]]:
    """One column of the page, as tables and the runs of text between them."""
    rows = _with_centred_values_raised(rows)
    done = index = 0
    while index < len(rows):
        if not _is_tabular(rows[index]):
            index += 1
            continue
        end = _run_end(rows, index, ruling.horizontal)
        start = index
        while start > done and index - start < 3 and _heads(rows[start - 1], rows[start:end]):
            start -= 1
        if pieces := _read(rows[start:end], ruling):
            if done < start:
                yield rows[done:start]
            yield from pieces
            done = index = end
        else:
            index += 1 if end - index < 8 else (end - index) // 2
    if done < len(rows):
        yield rows[done:]


def _with_centred_values_raised(rows: list[Row]) -> list[Row]:
    """A value centred beside a label of two lines shares a baseline with neither."""
    raised = rows[:1]
    for row in rows[1:]:
        above = raised[-1]
        beside = row[0].box.x0 > above[-1].box.x1 + row[0].size
        if len(above) == 1 and beside and _step(above, row) < 0.75:
            raised[-1] = above + row
        else:
            raised.append(row)
    return raised


def _is_tabular(row: Row) -> bool:
    if len(row) < 2:
        return False
    first, second = row[:2]
    if len(row) == 2:
        numbered = may_be_marker(first.text) and any(map(str.isalpha, second.text[:2]))
        return not numbered and not is_marker(first.words[0].text)
    gaps = [right.box.x0 - left.box.x1 for left, right in pairwise(row)]
    justified = max(gaps) < 2 * first.size and max(gaps) - min(gaps) < 0.03 * first.size
    return not (justified and sum(line.text[0].islower() for line in row) >= 0.5 * len(row))


def _step(above: Row, below: Row) -> float:
    return (middle(below[0]) - middle(above[0])) / min(above[0].size, below[0].size)


def _lines_up(line: Line, others: list[Line]) -> bool:
    x0, _, x1, _ = line.box
    near = 0.6 * line.size
    return any(
        abs(o.box[0] - x0) < near
        or abs(o.box[2] - x1) < near
        or abs(o.box[0] + o.box[2] - x0 - x1) < near
        for o in others
    )


def _bridges(row: Row, other: Row) -> int:
    """How many of the gaps in `other` the lines of `row` run right across."""
    return sum(
        any(line.box[0] < left.box[2] and right.box[0] < line.box[2] for line in row)
        for left, right in pairwise(other)
    )


def _run_end(rows: list[Row], start: int, rules: Strokes) -> int:
    """Follows a table down, past wrapped lines and section rows."""
    full, end, pitch = [rows[start]], start + 1, 0.0
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        step = _step(above, row)
        widest = max(full[-6:], key=len)
        ruled = rules.across(middle(above[0]), middle(row[0]), widest[0].box.x1)
        if step > max(6 if ruled else 3.6, 1.5 * pitch):
            break
        if len(row) == 1 or not (
            _is_tabular(row) or (len(widest) == 2 < len(full) + 1 and _all_line_up(row, full))
        ):
            inner = len(row) == 1 and row[0].box.x0 > widest[0].box.x1 and not _bridges(row, widest)
            if index == end and (
                _wraps_a_cell(row, widest, step) or (inner and ruled and step < 2.5)
            ):
                end = index + 1
            elif index - end >= 2 or _interrupts(row, widest):
                break
            continue
        parted = index > end or (step > max(1.45 * pitch, 2.2) and (pitch > 0 or step > 2.8))
        if not _fits(
            row, full, widest, parted, any(r[0].size > 1.08 * row[0].size for r in rows[end:index])
        ):
            break
        if index == end:
            pitch = step if not pitch else (pitch + step) / 2
        full.append(row)
        end = index + 1
    return end


def _all_line_up(row: Row, full: list[Row]) -> bool:
    others = [line for earlier in full[-6:] for line in earlier]
    return not _is_item(row) and _lines_up(row[-1], others) and not _bridges(row, full[-1])


def _is_item(row: Row) -> bool:
    """`1. Voltage:  480 V` is a clause, where `1. Stem  Steel` under a header is a table's row."""
    first = row[0]
    if may_be_marker(first.text):
        return is_marker(first.text) or len(row[1].words) > 4
    return is_marker(first.words[0].text) and (
        first.text[-1] in ":." or not first.text[0].isdigit()
    )


def _wraps_a_cell(row: Row, widest: Row, step: float) -> bool:
    line = row[0]
    if (
        step > 1.7
        or len(row) > 1
        or _bridges(row, widest)
        or abs(line.size / widest[0].size - 1) > 0.25
    ):
        return False
    if line.box.x0 > widest[0].box.x1:
        return True
    return step < 0.8 or (
        (line.text[0].islower() or line.text[0] == "(") and not is_marker(line.words[0].text)
    )


def _interrupts(row: Row, widest: Row) -> bool:
    """Prose or a list, as opposed to the title of a section of the table."""
    line = row[0]
    return (
        len(row) > 1
        or (len(line.words) > 1 and is_marker(line.words[0].text) and not line.bold)
        or (len(line.words) > 7 and not line.bold and _bridges(row, widest) > 0)
    )


def _fits(row: Row, full: list[Row], widest: Row, parted: bool, titled: bool) -> bool:
    """`parted`: by white space or a line of text. `titled`: and that line is a larger heading."""
    others = [line for earlier in full[-6:] for line in earlier]
    lined_up = sum(_lines_up(line, others) for line in row)
    bridges = _bridges(row, widest) + _bridges(widest, row)
    new_header = all(line.bold for line in row) and not all(line.bold for line in full[-1])
    if titled and (len(widest) < 3 or new_header or len(row) != len(widest)):
        return False
    if parted:
        if len(full) == 1 and not all(_lines_up(line, row) for line in widest[1:]) and len(row) < 3:
            return False
        if len(full) == 1 and not bridges and len(row) >= 3 and 0 <= len(row) - len(widest) <= 1:
            return True
        if new_header and len(row) != len(widest):
            return False
        return (
            not bridges
            and lined_up >= 0.75 * len(row)
            and (len(full) > 1 or len(row) >= len(widest))
        )
    if len(full) <= 2 and len(row) >= len(widest):
        return row[0].size > 0.7 * widest[0].size
    return bridges <= 0.34 * (len(widest) - 1) or lined_up == len(row)


def _heads(row: Row, table: list[Row]) -> bool:
    """A lone line of the header, which a title is not: that begins at the left, or is larger."""
    widest = max(table, key=len)
    line = row[0]
    return (
        len(row) == 1
        and len(widest) > 2
        and _step(row, table[0]) < 2.2
        and len(line.words) < 7
        and line.size < 1.1 * table[0][0].size
        and widest[0].box.x1 < line.box.x0 < widest[-1].box.x1
    ) or (len(row) == 1 and _step(row, table[0]) < 0.8 and not _bridges(row, widest))


def _read(rows: list[Row], ruling: Ruling) -> list[Table | list[Row]]:
    if sum(len(row) > 1 for row in rows) < 2:
        return []
    columns = find_columns_in(rows)
    if len(columns) < 2:
        return []
    texts = [placed(row, columns) for row in rows]
    if not _holds_together(rows, texts, len(columns)):
        return []
    if (second := second_block(texts, len(columns))) is not None:
        x = (columns[second - 1][1] + columns[second][0]) / 2
        pieces: list[Table | list[Row]] = []
        for left in (True, False):
            side = [[line for line in row if (line.box.x0 < x) == left] for row in rows]
            pieces += tables_and_text([row for row in side if row], ruling)
        return pieces
    table = _table(texts, columns, ruling)
    return [table] if table.rows > 1 and table.columns > 1 else []


def _holds_together(rows: list[Row], texts: list[TextRow], count: int) -> bool:
    """Rules out the scattered labels of a drawing, and the rivers in justified prose."""
    full = [row for row in rows if len(row) > 1]
    lines = [line for row in full for line in row]
    lined_up = 0
    for index, row in enumerate(full):
        others = [o for r in full[max(0, index - 3) : index + 4] if r is not row for o in r]
        lined_up += sum(_lines_up(line, others) for line in row)
    if len(full) == 2 and len(full[0]) == len(full[1]) == count > 2:
        return lined_up >= 0.3 * len(lines)
    if len(full) == 2 and count == 2:
        # A running header has two such lines: one text at each margin.
        first, second = full
        near = all(row[1].box.x0 - row[0].box.x1 < 22 * row[0].size for row in full)
        return lined_up == len(lines) and near and abs(first[0].size - second[0].size) < 1
    filled = sum(len(text.cells) for text in texts if len(text.cells) > 1)
    return lined_up >= 0.62 * len(lines) and filled >= 0.3 * count * len(full)


def _table(rows: list[TextRow], columns: list[Column], ruling: Ruling) -> Table:
    rules = ruling.horizontal
    left = min(columns[0][0], *(words[0].box.x0 for r in rows for words in r.cells.values()))
    right = max(columns[-1][1], *(words[-1].box.x1 for r in rows for words in r.cells.values()))
    xs = [left, *((a[1] + b[0]) / 2 for a, b in pairwise(columns)), right]
    ruled_below = [
        sum(max(0, min(s.end, right) - max(s.start, left)) for s in rules.between(a.level, b.level))
        > 0.7 * (right - left)
        for a, b in pairwise(rows)
    ] + [True]
    height = header_height(rows, ruled_below, len(columns))
    body = _body_rows(rows[height:], ruled_below[height:])
    ys = _edges([*([row] for row in rows[:height]), *body])
    slots = header_slots(rows[:height], columns, xs, ys, ruling)
    labels = [row.cells[0, 0][0].bold for row in rows[height:] if row.cells.keys() > {(0, 0)}]
    sections = sum(labels) <= len(labels) / 2
    for group, (y0, y1) in zip(body, pairwise(ys[height:]), strict=True):
        slots += _row_slots(group, xs, y0, y1, sections)
    for column in range(min(_GROUPING_COLUMNS, len(columns) - 2)):
        slots = _with_row_groups(slots, xs[column:], ys[height], rules)
    return table_of(slots, ruled=False)


def _with_row_groups(slots: list[Slot], xs: list[float], top: float, rules: Strokes) -> list[Slot]:
    """A label stands for all the rows whose rules stop short of its column."""
    labels = [slot for slot in slots if slot.y0 >= top and (slot.x0, slot.x1) == (xs[0], xs[1])]
    starts = Counter(round(rule.start) for rule in rules.between(top, max(s.y1 for s in slots)))

    def stops_short(start: float) -> bool:
        # One rule that starts further right is an underline; a run of them parts a group's rows.
        reached = _GROUPING_COLUMNS + 1 if starts[round(start)] > 2 else 2
        return (xs[0] + xs[1]) / 2 < start < xs[min(reached, len(xs) - 2)]

    spent = set()
    for below, above in pairwise(reversed(labels)):
        reach = 0.6 * (above.y1 - above.y0)
        near = rules.across(above.y1 - reach, above.y1 + reach, (xs[-2] + xs[-1]) / 2)
        short = bool(near) and all(stops_short(rule.start) for rule in near)
        if short and above.y1 == below.y0:
            above.y1, above.words = below.y1, above.words + below.words
            spent.add(below)
    return [slot for slot in slots if slot not in spent]


def _edges(groups: list[list[TextRow]]) -> list[float]:
    ys = [groups[0][0].y0]
    for above, below in pairwise(groups):
        ys.append(max((above[-1].y1 + below[0].y0) / 2, ys[-1] + 0.1))
    return [*ys, max(groups[-1][-1].y1, ys[-1] + 0.1)]


def _body_rows(rows: list[TextRow], ruled_below: list[bool]) -> list[list[TextRow]]:
    bands: list[list[TextRow]] = [[]]
    for row, ruled in zip(rows, ruled_below, strict=True):
        bands[-1].append(row)
        if ruled:
            bands.append([])
    bands.pop()
    records = [sum(row.labelled and len(row.cells) > 1 for row in band) for band in bands]
    boxed = len(bands) >= 3 and sum(count <= 1 for count in records) >= 0.6 * len(bands)
    return [
        group
        for band, count in zip(bands, records, strict=True)
        for group in (
            [band] if boxed and _is_one_record(band, count) else logical_rows(band, boxed)
        )
    ]


def _is_one_record(band: list[TextRow], records: int) -> bool:
    """One label and one number to a column, however the other cells wrap."""
    labels = [row for row in band if row.labelled]
    figures = [span for row in band for span in row.cells if is_number(row.text(span))]
    return records == len(labels) == 1 and len(figures) == len(set(figures))


def _row_slots(
    group: list[TextRow], xs: list[float], y0: float, y1: float, sections: bool
) -> list[Slot]:
    """`sections`: a lone bold label is the title of a section, since labels are not bold."""
    merged: list[tuple[int, int, list[Word]]] = []
    cells = sorted((item for row in group for item in row.cells.items()), key=lambda item: item[0])
    for (first, last), words in cells:
        if merged and first <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]), merged[-1][2] + words)
        else:
            merged.append((first, last, words))
    if len(merged) == 1 and merged[0][0] == 0 and group[0].bold and sections:
        return [Slot(xs[0], y0, xs[-1], y1, merged[0][2])]
    used = {column for first, last, _ in merged for column in range(first, last + 1)}
    merged += [(column, column, []) for column in range(len(xs) - 1) if column not in used]
    return [Slot(xs[first], y0, xs[last + 1], y1, words) for first, last, words in merged]
