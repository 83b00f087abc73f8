"""A submittal's table as statements, whether its models run down, across or nowhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.documents.model import Box, Cell, Page, Table
from core.review.grids import (
    Row,
    column_paths,
    filled,
    grid_of,
    is_banner,
    is_numeric,
    label_of,
    rows_of,
    text_of,
    unstacked,
)
from core.review.labels import Path, Vocabulary
from core.review.places import Place, cell_place, one_line
from core.review.submittals.ordering import ordering_guide
from core.review.submittals.statements import Statement, flagged, supply_of
from core.review.tags import expand_tags, looks_like_model, tag_key

_HEADER_DEPTH = 5
_ITEM_CODE = re.compile(r"\d{1,2}\.?|[A-Z]|-?[A-Z]{1,3}-?\d+")
_SIZE_HEADING = re.compile(r"(?:unit|model) size", re.I)


@dataclass(frozen=True, slots=True)
class _Key:
    """Whom a row or a column is about."""

    tags: tuple[str, ...] = ()
    models: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.tags or self.models)


class TableReader:
    def __init__(self, vocabulary: Vocabulary, scheduled: frozenset[str]) -> None:
        self._vocabulary, self._language = vocabulary, vocabulary.language
        self._scheduled = scheduled
        self._listings = 0

    def read(
        self, file: str, page: Page, table: Table, heading: str
    ) -> tuple[list[Statement], list[Cell]]:
        """The statements, and the cells of running text that the table also holds."""
        self._file, self._page = file, page
        rows = rows_of(table)
        if not rows or not rows[0]:
            return [], []
        if len(rows[0]) == 1:
            return [], filled(row[0] for row in rows)
        if guide := ordering_guide(rows, heading, self._place, self._language):
            return guide, []
        statements: list[Statement] = []
        prose: list[Cell] = []
        for part in self._stacked(unstacked(rows)):
            for block in self._side_by_side(part):
                statements += self._read_block(block, heading, prose)
        return statements, prose

    def _place(self, cell: Cell) -> Place:
        return cell_place(self._file, self._page, cell)

    def _stacked(self, rows: list[Row]) -> Iterator[list[Row]]:
        """Split where a second header starts another table in the same frame."""
        start, numbers = 0, False
        for index, row in enumerate(rows):
            texts = [text_of(cell) for cell in filled(row)]
            titled = index > start and is_banner(rows[index - 1])
            headed = (
                len(texts) > 2
                and not any(map(is_numeric, texts))
                and (
                    (titled and all(cell.bold for cell in filled(row)[1:]))
                    or (self._language.model_heading.search(texts[0]) and len(texts[0]) < 20)
                )
            )
            if numbers and headed:
                yield rows[start : index - titled]
                start, numbers = index - titled, False
            numbers = numbers or sum(map(is_numeric, texts[1:])) > len(texts) / 3
        yield rows[start:]

    def _side_by_side(self, rows: list[Row]) -> list[list[Row]]:
        """Split label, value, label, value into two tables, also where units have a column."""
        body = [row for row in rows if filled(row) and not is_banner(row)]
        width = len(rows[0])
        if not body or any(cell.row_span > 1 for cell in filled(body[0])):
            return [rows]
        firsts = [text_of(cell) for cell in filled(body[0])]
        for size in (2, 3):
            if width % size or width == size:
                continue
            repeated = len(firsts) == width and firsts[:size] == firsts[size : 2 * size]
            columns = [[t for row in body if (t := text_of(row[c]))] for c in range(width)]
            paired = (
                (len(firsts) < width or not self._is_plain_header(body))
                and all(self._are_labels(texts) for texts in columns[size::size])
                and not any(is_numeric(text) for texts in columns[size::size] for text in texts)
                and self._are_labels(columns[0], 0.4)
                and (size == 2 or any(map(self._are_units, columns[1:3])))
            )
            if repeated or paired:
                return [[row[c : c + size] for row in rows] for c in range(0, width, size)]
        return [rows]

    def _is_plain_header(self, body: Sequence[Row]) -> bool:
        cells = filled(body[0])
        valued = (
            re.search(r"^\d|:$", t) or flagged(t, self._language) for t in map(text_of, cells)
        )
        return not any(valued) and (cells[1].bold or len(body) < 3)

    def _are_units(self, texts: list[str]) -> bool:
        units = [
            t
            for t in texts
            if len(t) < 16 and not t[0].isdigit() and self._vocabulary.unit_in(f"({t})")
        ]
        return len(units) > len(texts) / 2

    def _are_labels(self, texts: list[str], share: float = 0.75) -> bool:
        worded = [
            text
            for text in texts
            if re.match(r"[#(]? ?[A-Za-z]{2}", text) and not flagged(text, self._language)
            if not self._vocabulary.units.spelled(text) or len(text) > 4
            if not looks_like_model(text) or " " in text
        ]
        return bool(texts) and len(set(worded)) >= share * len(texts)

    def _header_rows(self, rows: Sequence[Row]) -> int:
        if len(rows) < 2 or not self._is_header(rows):
            return 0
        depth = 1
        while depth < min(len(rows) - 1, _HEADER_DEPTH):
            above, row = rows[depth - 1], rows[depth]
            texts = [text_of(cell) for cell in filled(row)]
            spanned = any(cell and cell is upper for cell, upper in zip(row, above, strict=True))
            worded = not any(map(is_numeric, texts))
            divides = len(filled(row)) > len(filled(above)) or not text_of(row[0])
            units = all(self._vocabulary.units.spelled(text) for text in texts[1:] or texts)
            keys = self._language.tag_heading.search(
                label_of(row[0])
            ) or self._language.model_heading.search(label_of(row[0]))
            groups = any(cell.column_span > 1 for cell in filled(above))
            next_has_numbers = any(
                is_numeric(text_of(cell)) for later in rows[depth + 1 :] for cell in later
            )
            if not (
                spanned
                or units
                or keys
                or (divides and groups and (worded or len(filled(above)) < 3))
                or (divides and worded and next_has_numbers)
            ):
                break
            depth += 1
        return depth

    def _is_header(self, rows: Sequence[Row]) -> bool:
        first, language = rows[0], self._language
        cells = filled(first)
        texts = [label_of(cell) for cell in cells]
        if any(text_of(cell).endswith(":") for cell in cells[:1]):
            return False
        if len(first) == 2:
            named = language.general_heading_row.search(texts[-1]) or self._tags(texts[-1], False)
            generic = language.general_heading_row.search(texts[0]) and not re.search(
                r"\d", texts[-1]
            )
            bold = all(cell.bold for cell in cells) and not all(c.bold for c in filled(rows[1]))
            keyed = (
                language.model_heading.search(texts[0])
                and not re.search(r"\d", texts[-1])
                and looks_like_model(text_of(rows[1][0]))
            )
            return bool(
                named
                or generic
                or keyed
                or not text_of(first[0])
                or (bold and not re.search(r"\d", texts[-1]))
            )
        if any(flagged(text, language) for text in texts[:1]) and len(texts[0]) < 4:
            return False
        corner = label_of(first[0])
        return bool(
            not corner
            or any(cell.row_span > 1 for cell in cells[1:])
            or not any(map(is_numeric, texts[1:]))
            or language.model_heading.search(corner)
            or language.series_heading.search(corner)
            or language.general_heading_row.search(corner)
            or all(cell.bold for cell in cells)
        )

    def _tags(self, text: str, headed: bool) -> tuple[str, ...]:
        tags = expand_tags(text)
        if headed and not tags and tag_key(text) in self._scheduled:
            tags = [text]
        return tuple(tags) if headed or any(tag_key(tag) in self._scheduled for tag in tags) else ()

    def _keys(
        self, lanes: Sequence[Sequence[Cell | None]], headings: Sequence[str], across: bool = False
    ) -> tuple[list[_Key], set[int]]:
        """Whom each lane is about, and the places in a lane that say so.

        A lane is a row or a column; `headings` names each place along it.
        """
        language = self._language
        keys, places = [_Key()] * len(lanes), set()
        for place, heading in enumerate(headings):
            texts = [text_of(lane[place]) for lane in lanes]
            headed = bool(language.tag_heading.search(heading)) and "code" not in heading.lower()
            lettered = language.weak_tag_heading.search(heading) and any(
                tag_key(t) in self._scheduled for t in texts
            )
            tags = [self._tags(text, headed or bool(lettered)) for text in texts]
            if (
                any(tags)
                and not any(key.tags for key in keys)
                and not language.model_heading.search(heading)
            ):
                keys = [_Key(own, key.models) for own, key in zip(tags, keys, strict=True)]
                places.add(place)
            elif not any(key.models for key in keys) and self._are_models(
                texts, heading, place, across
            ):
                keys = [
                    _Key(key.tags, _models(lane[place]))
                    for lane, key in zip(lanes, keys, strict=True)
                ]
                places.add(place)
        return keys, places

    def _are_models(self, texts: list[str], heading: str, place: int, across: bool) -> bool:
        texts = [text for text in texts if text and not self._vocabulary.units.spelled(text)]
        coded = [t for t in texts if looks_like_model(t) and not self._is_amount(t)]
        if not texts or len(heading) > 40 or self._language.component_heading.search(heading):
            return False
        if self._language.model_heading.search(heading) or _SIZE_HEADING.fullmatch(heading):
            # "Model" in the corner heads the first column at least as often as the first row.
            numbered = [t for t in texts if t in coded or t.isdigit()]
            return len(numbered) >= 0.7 * len(texts) or (not across and max(map(len, texts)) < 30)
        if (
            place == 0
            and len(coded) == len(texts) > 1
            and all(re.fullmatch(r"\d+[A-Z]{1,2}", t) for t in texts)
        ):
            return True
        vague = place == 0 or (
            place == 1 and (not heading or self._language.series_heading.search(heading))
        )
        alike = len({re.sub(r"\d.*", "", text) for text in coded}) <= max(1, len(coded) // 2)
        parts = re.search(r"(?i)\b(?:part|code|item|suffix|option)\b", heading)
        return (
            bool(vague)
            and len(set(coded)) > 1
            and len(coded) >= 0.7 * len(texts)
            and alike
            and not parts
        )

    def _is_amount(self, text: str) -> bool:
        found = next(self._vocabulary.units.find(text), None)
        return bool(
            found and found.unit and found.start == 0 and (" " in text or found.unit.name != "L")
        )

    def _read_block(self, rows: list[Row], heading: str, prose: list[Cell]) -> list[Statement]:
        grid = grid_of(
            [
                row
                if len(row) > 2
                or len(filled(row)) != 1
                or not (row[0] and row[0].bold)
                or len(filled(r[1] for r in rows)) < len(rows) / 2
                else [row[0]] * 2
                for row in rows
            ]
        )
        prose += grid.titles + grid.banners
        if not grid.rows:
            return []
        title = (
            label_of(grid.titles[-1]) if grid.titles and len(grid.titles[-1].text) < 90 else heading
        )
        depth = self._header_rows(grid.rows)
        header, body = grid.rows[:depth], grid.rows[depth:]
        sections = [section or title for section in grid.sections[depth:]]
        if self._is_claim(header, heading):
            return [self._sentence(row, (heading,), "claimed") for row in body]
        self._listings += 1
        paths = column_paths(header, grid.columns)
        stub = self._stub_width(body, header)
        lanes = [[row[column] for row in header] for column in range(stub, grid.columns)]
        headings = [label_of(row[0]) if stub and row[0] is not row[stub] else "" for row in header]
        across, key_rows = (
            self._keys(lanes, headings, across=True) if lanes and header else ([], set())
        )
        if any(across):
            kept = [row for index, row in enumerate(header) if index not in key_rows]
            paths = [
                tuple(p for p in path if not self._language.model_heading.search(p))
                for path in column_paths(kept, grid.columns)
            ]
            return self._by_column(body, sections, paths, stub, across, header)
        down, key_columns = (
            self._keys(body, [path[-1] if path else "" for path in paths])
            if header
            else ([], set())
        )
        if any(down):
            return self._by_row(body, sections, paths, down, key_columns)
        return self._unkeyed(body, sections, paths, stub, heading)

    def _is_claim(self, header: Sequence[Row], heading: str) -> bool:
        names = " ".join(label_of(cell) for row in header for cell in filled(row))
        return bool(
            self._language.claim_heading.search(heading)
            or (
                re.search(r"(?i)\b(?:paragraph|clause|spec\w* (?:ref|section|item))", names)
                and re.search(r"(?i)compl|\bmark|c ?/ ?d|response|status", names)
            )
        )

    def _stub_width(self, body: Sequence[Row], header: Sequence[Row]) -> int:
        """How many leading columns label the rows: the first, and those of words or units."""
        if len(body) == 1 and header and is_numeric(text_of(body[0][0])):
            return 0
        width = 1
        numbered = all(_ITEM_CODE.fullmatch(text) for row in body if (text := text_of(row[0])))
        while width < min(len(body[0]) - 1, 4):
            texts = [text for row in body if (text := text_of(row[width]))]
            heads = [text_of(row[width]) for row in header if row[width] is not row[0]]
            if any(looks_like_model(head) or self._tags(head, False) for head in heads):
                break
            spanned = sum(row[width] is row[0] for row in body) > len(body) / 4
            later = [t for row in body for cell in row[width + 1 :] if (t := text_of(cell))]
            values = sum(is_numeric(t) or bool(flagged(t, self._language)) for t in later)
            valued = values > len(later) / 2 or (numbered and width == 1)
            worded = valued and len(body) > 1 and self._are_labels(texts, 0.6)
            if not (spanned or worded or self._are_units(texts)):
                break
            width += 1
        return width

    def _cell(self, path: Path, cell: Cell, row: list[Statement]) -> Statement:
        text, place = text_of(cell), self._place(cell)
        path = tuple(part for part in path if part and not self._language.blank.search(part))
        supply = flagged(text, self._language) if path else None
        if (
            supply
            and not self._vocabulary.meaning(path).attribute
            or supply
            and len(path[-1].split()) > 1
        ):
            statement = Statement(path[:-1], path[-1], place, True, supply, flag=text, row=row)
        else:
            supply = supply_of(text, path[0] if path else "", self._language)
            statement = Statement(path, text, place, supply=supply, row=row)
        row.append(statement)
        return statement

    def _by_column(
        self,
        body: Sequence[Row],
        sections: Sequence[str],
        paths: Sequence[Path],
        stub: int,
        keys: Sequence[_Key],
        header: Sequence[Row],
    ) -> list[Statement]:
        statements = []
        labels = _stub_labels(body, stub)
        for column, key in enumerate(keys, stub):
            lane: list[Statement] = []
            for row, section, label in zip(body, sections, labels, strict=True):
                cell = row[column]
                if key and cell and text_of(cell) and cell is not row[0]:
                    self._cell((section, *paths[column], *label), cell, lane)
                    if lane[-1].flag:
                        lane[-1].place = self._quoting([*filled(row[:stub])[-1:]], lane[-1].place)
            if key.models and (named := filled(row[column] for row in header)):
                lane.append(
                    Statement(
                        ("Model",),
                        key.models[0],
                        self._place(next((c for c in named if _models(c) == key.models), named[0])),
                        row=lane,
                    )
                )
            extent = _extent(
                row[column] for row in (*header, *body) if (c := row[column]) and c.column_span == 1
            )
            statements += self._keyed(lane, key, extent)
        return statements

    def _quoting(self, cells: list[Cell], fallback: Place) -> Place:
        """A row's words are better evidence than the "X" beside them."""
        return self._place(cells[0]) if cells else fallback

    def _by_row(
        self,
        body: Sequence[Row],
        sections: Sequence[str],
        paths: Sequence[Path],
        keys: Sequence[_Key],
        key_columns: set[int],
    ) -> list[Statement]:
        statements, key = [], _Key()
        for row, section, own in zip(body, sections, keys, strict=True):
            # A row that names nobody continues the one above, as a second line of units does.
            key = own or (key if not any(text_of(row[column]) for column in key_columns) else own)
            lane: list[Statement] = []
            unit = ""
            for column, cell in enumerate(row):
                text = text_of(cell)
                if (
                    cell is None
                    or not text
                    or (column and cell is row[column - 1] and paths[column] == paths[column - 1])
                ):
                    continue
                if (
                    len(text) > 1
                    and column not in key_columns
                    and self._vocabulary.units.spelled(text)
                ):
                    unit = f"({text})"
                elif column in key_columns:
                    name = "Model" if _models(cell) == key.models else "Tag"
                    lane.append(Statement((name,), text, self._place(cell), row=lane))
                else:
                    self._cell((section, *paths[column], unit), cell, lane)
            statements += self._keyed(lane, key, _extent(row)) if key else lane
        return statements

    def _keyed(self, lane: list[Statement], key: _Key, extent: Box | None) -> list[Statement]:
        for statement in lane:
            statement.tags, statement.models, statement.extent = key.tags, key.models, extent
            statement.listing = self._listings
        return lane

    def _unkeyed(
        self,
        body: Sequence[Row],
        sections: Sequence[str],
        paths: Sequence[Path],
        stub: int,
        heading: str,
    ) -> list[Statement]:
        flags = [[flagged(text_of(cell), self._language) for cell in row] for row in body]
        flag_column = max(range(len(paths)), key=lambda column: sum(bool(f[column]) for f in flags))
        checklist = (
            sum(bool(f[flag_column]) for f in flags)
            >= max(1, 0.6 * len(filled(row[flag_column] for row in body)))
            and len(paths) <= 5
        )
        statements: list[Statement] = []
        for row, section, label, flag in zip(
            body, sections, _stub_labels(body, stub), flags, strict=True
        ):
            lane: list[Statement] = []
            worded = [cell for cell in filled(row) if cell is not row[flag_column]]
            if (
                checklist
                and worded
                and sum(is_numeric(text_of(cell)) for cell in worded) < 2
                and (flag[flag_column] or not text_of(row[flag_column]))
            ):
                lane.append(
                    self._sentence(worded, (section,), flag[flag_column] or self._blank_means())
                )
                lane[0].flag = text_of(row[flag_column]) or "left blank"
            elif (
                not any(is_numeric(text_of(cell)) for cell in row[1:])
                and len(worded) > 1
                and supply_of("", section or " ".join(paths[0]), self._language) == "offered"
            ):
                lane.append(self._sentence(row, (section,), "offered"))
            else:
                self._labelled_row(row, (section,), label, paths, stub, lane)
            statements += self._keyed(lane, _Key(), _extent(row))
        return statements

    def _labelled_row(
        self,
        row: Row,
        section: Path,
        label: Path,
        paths: Sequence[Path],
        stub: int,
        lane: list[Statement],
    ) -> None:
        cells = [
            (column, cell)
            for column, cell in enumerate(row)
            if cell and text_of(cell) and (not column or cell is not row[column - 1])
        ]
        if len(cells) == 1 and not any(paths):
            lane.append(
                self._sentence(
                    row, section, supply_of(text_of(cells[0][1]), section[0], self._language)
                )
            )
            return
        for column, cell in cells:
            heads = tuple(
                p for p in paths[column] if not self._language.general_heading_row.search(p)
            )
            following = text_of(row[column + 1]) if row[column + 1 :] else ""
            unit = (
                f"({following})" if following and self._vocabulary.units.spelled(following) else ""
            )
            if column < stub:
                if paths[column]:
                    self._cell((*section, *paths[column]), cell, lane)
            elif not (self._vocabulary.units.spelled(text_of(cell)) and column > stub):
                corner = tuple(
                    p
                    for p in paths[0][-1:]
                    if stub and not self._language.general_heading_row.search(p)
                )
                # Whichever heading names an attribute goes last, nearest to the value.
                by_row = not heads or (
                    self._vocabulary.meaning(label).attribute
                    and not self._vocabulary.meaning(heads).attribute
                )
                path = (*heads, *label) if by_row else (*corner, *label, *heads)
                self._cell((*section, *path, unit), cell, lane)

    def _sentence(self, row: Sequence[Cell | None], path: Path, supply: str) -> Statement:
        """A row that reads as one statement. Its longest cell is what is quoted."""
        cell = max(filled(row), key=lambda cell: len(cell.text))
        return Statement(tuple(filter(None, path)), text_of(cell), self._place(cell), True, supply)  # type: ignore[arg-type]

    def _blank_means(self) -> str:
        """An unmarked option is only offered, unless a legend says that blank is not included."""
        legend = any(
            re.fullmatch(r"(?i)\W*(?:blank\W*)?not included\W*", one_line(line.text))
            for line in self._page.lines
        )
        return "excluded" if legend else "offered"


def _models(cell: Cell | None) -> tuple[str, ...]:
    """The models that a heading names: several, or one that the column's width broke."""
    text = text_of(cell)
    pieces = [piece.strip() for piece in re.split(r",|\n| & | / ", cell.text if cell else "")]
    alike = len({re.sub(r"\d.*", "", piece) for piece in pieces}) == 1
    if len(pieces) > 1 and alike and all(map(looks_like_model, pieces)):
        return tuple(pieces)
    return (text,) if text else ()


def _stub_labels(body: Sequence[Row], stub: int) -> list[Path]:
    """Each row's labels. A group's name that is printed once holds for the rows under it."""
    labels: list[Path] = []
    group = ""
    for row in body:
        parts = [label_of(cell) for cell in filled(row[:stub])]
        if parts and text_of(row[0]):
            group = parts[0]
        elif group and parts:
            parts.insert(0, group)
        labels.append(
            tuple(part for part in parts if not _ITEM_CODE.fullmatch(part) or len(parts) == 1)
        )
    return labels


def _extent(cells: Iterator[Cell | None] | Row) -> Box | None:
    boxes = [cell.box for cell in cells if cell and cell.box]
    return Box.around(boxes) if boxes else None
