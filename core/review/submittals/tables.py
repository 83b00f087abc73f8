"""A submittal's table as statements, whether its models run down, across or nowhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from core.documents.model import Cell, Page, Table
from core.review.grids import (
    Row,
    column_paths,
    filled,
    grid_of,
    is_numeric,
    label_of,
    rows_of,
    text_of,
    unstacked,
)
from core.review.labels import Path, Vocabulary
from core.review.places import Place, cell_place, one_line
from core.review.submittals.anatomy import Anatomy, Key, models_of
from core.review.submittals.frames import parted_from_fields
from core.review.submittals.lanes import extent_of, keyed, mark_if_ticked
from core.review.submittals.ordering import SUFFIX_CODE, ordering_guide
from core.review.submittals.rows import (
    is_caption,
    labels_first,
    listed_lines,
    stub_labels,
    with_section_rows,
)
from core.review.submittals.shapes import is_series
from core.review.submittals.sizes import SIZES, SUFFIX
from core.review.submittals.statements import (
    MODEL,
    Statement,
    Supply,
    by_supply,
    flagged,
    supply_of,
)

_LONGEST_TITLE = 90


@dataclass(slots=True)
class Contents:
    """What one block of a table says."""

    statements: list[Statement] = field(default_factory=list)
    captions: list[Cell] = field(default_factory=list)
    """Cells of running text above the rows, which may speak of all the models in them."""
    banners: list[Cell] = field(default_factory=list)
    """Cells of running text among and below the rows."""


@dataclass(frozen=True, slots=True)
class _Block:
    header: Sequence[Row]
    body: Sequence[Row]
    sections: Sequence[str]
    paths: Sequence[Path]
    stub: int
    listing: int


class TableReader:
    """Reads the tables of one page."""

    def __init__(
        self,
        file: str,
        page: Page,
        anatomy: Anatomy,
        vocabulary: Vocabulary,
        listings: "count[int]",
    ) -> None:
        self._file, self._page, self._anatomy = file, page, anatomy
        self._vocabulary, self._language = vocabulary, vocabulary.language
        self._listings = listings
        self._after_guide = False

    def read(self, table: Table, heading: str) -> list[Contents]:
        rows = rows_of(table)
        guide = ordering_guide(rows, heading, self._place, self._after_guide)
        self._after_guide = bool(guide)
        if guide:
            return [Contents(guide)]
        blocks = self._anatomy.blocks(unstacked(labels_first(rows)))
        return [self._read_block(block, heading) for block in blocks]

    def _place(self, cell: Cell) -> Place:
        return cell_place(self._file, self._page, cell)

    def _read_block(self, rows: list[Row], heading: str) -> Contents:
        above, rows, below = parted_from_fields(rows)
        grid = grid_of(with_section_rows(rows))
        captions = [*above, *grid.titles]
        while len(grid.rows) > 2 and is_caption(grid.rows[0]):
            captions += filled(grid.rows.pop(0))
            grid.sections.pop(0)
        statements: list[Statement] = []
        if grid.rows:
            titles = [label_of(cell) for cell in grid.titles if len(cell.text) < _LONGEST_TITLE]
            if titles[1:] and self._vocabulary.meaning((titles[-1],)).unit_printed:
                titles = [f"{titles[0]}: {titles[-1]}"]  # "Temperature (F)" does not say of what.
            depth = self._anatomy.header_depth(grid.rows)
            header, body = grid.rows[:depth], grid.rows[depth:]
            sections = [section or (titles or [heading])[-1] for section in grid.sections[depth:]]
            paths, stub = column_paths(header, grid.columns), self._anatomy.stub_width(body, header)
            paths = self._under_corner(paths)
            statements = self._statements(
                _Block(header, body, sections, paths, stub, next(self._listings)), heading
            )
        return Contents(statements, captions, [*grid.banners, *below])

    def _under_corner(self, paths: list[Path]) -> list[Path]:
        """The numbers after a corner such as "Rise, °F" are so many degrees of it."""
        corner = " ".join(paths[0])
        numbered = all(len(path) == 1 and is_numeric(path[0]) for path in paths[1:])
        if not numbered or not self._language.varied.search(corner):
            return paths
        return [(), *((corner, *path) for path in paths[1:])]

    def _statements(self, block: _Block, heading: str) -> list[Statement]:
        if self._is_claim(block.header, heading):
            return [self._sentence(row, (heading,), "claimed") for row in block.body]
        if not block.header:
            return self._unkeyed(block)
        lanes = [
            [row[column] for row in block.header] for column in range(block.stub, len(block.paths))
        ]
        corners = [
            " ".join(label_of(c) for c in filled(row[: block.stub]) if c is not row[block.stub])
            for row in block.header
        ]
        across, key_rows = self._anatomy.keys(lanes, corners, across=True)
        if any(across):
            return self._by_column(block, across, key_rows)
        if sized := self._sizes_across(block, corners):
            return self._by_column(block, *sized)
        if series := self._series_across(block):
            return self._by_column(block, series, {len(block.header) - 1})
        down, key_columns = self._anatomy.keys(
            block.body, [path[-1] if path else "" for path in block.paths], across=False
        )
        return self._by_row(block, down, key_columns) if any(down) else self._unkeyed(block)

    def _sizes_across(
        self, block: _Block, corners: Sequence[str]
    ) -> tuple[list[Key], set[int]] | None:
        """The columns' keys, and the header rows that give them, if each column is for a size."""
        for depth, row in enumerate(block.header):
            texts = [text_of(cell) for cell in row[block.stub :]]
            above = {text_of(cell) for cell in block.header[depth - 1][block.stub :]}
            heading = above.pop() if depth and len(above) == 1 else ""
            named = self._language.size_row.search(heading or corners[depth] or block.sections[0])
            sized = all(map(SIZES.fullmatch, texts)) and (named or any(", " in t for t in texts))
            if len(set(texts)) > 1 and (sized or all(map(SUFFIX.fullmatch, texts))):
                return [Key(size=text) for text in texts], {depth, depth - bool(heading)}
        return None

    def _series_across(self, block: _Block) -> list[Key]:
        """Columns that count upwards, over rows of different quantities, are a series' models."""
        texts = [text_of(cell) for cell in block.header[-1][block.stub :]]
        if not is_series(texts) or any(len(path) != 1 for path in block.paths[block.stub :]):
            return []
        if any(self._vocabulary.meaning(path).unit for path in block.paths[: block.stub] if path):
            return []  # They are so many of what the corner names.
        labels = stub_labels(block.body, block.stub)
        named = {self._vocabulary.meaning(label).attribute for label in labels if label}
        return [Key(models=(text,)) for text in texts] if len(named - {None}) > 3 else []

    def _is_claim(self, header: Sequence[Row], heading: str) -> bool:
        names = " ".join(label_of(cell) for row in header for cell in filled(row))
        return bool(
            self._language.claim_heading.search(heading)
            or self._language.claim_columns.search(names)
        )

    def _add(self, lane: list[Statement], path: Path, cell: Cell) -> Statement:
        text, place = text_of(cell), self._place(cell)
        path = tuple(part for part in path if part and not self._language.blank.search(part))
        supply = flagged(text, self._language) if path else None
        if supply == "included" and self._only_marks_availability(path, text):
            supply = "offered"
        if supply and (len(path[-1].split()) > 1 or not self._vocabulary.meaning(path).attribute):
            lane.append(Statement(path[:-1], path[-1], place, True, supply, flag=text, row=lane))
            return lane[-1]
        offered = path and self._language.offered_label.search(path[-1])
        for piece in (p for line in listed_lines(cell) for p in by_supply(line, self._language)):
            supplies = (supply_of(piece, part, self._language) for part in path[:-1] or ("",))
            supply = (
                "offered" if offered else next((s for s in supplies if s != "included"), "included")
            )
            lane.append(Statement(path, piece, place, supply=supply, row=lane))
        return lane[-1]

    def _only_marks_availability(self, path: Sequence[str], flag: str) -> bool:
        """Under "Available options" a cross says that one can be had, and only "Std" that it is."""
        listed = any(map(self._language.availability_heading.search, path))
        return listed and not re.match(r"(?i)s(?:td|tandard)?\b|incl|[☑☒]|\[x", flag)

    def _by_column(self, block: _Block, keys: Sequence[Key], key_rows: set[int]) -> list[Statement]:
        kept = [row for index, row in enumerate(block.header) if index not in key_rows]
        paths = column_paths(kept, len(block.paths))
        labels = stub_labels(block.body, block.stub)
        statements = []
        for column, key in enumerate(keys, block.stub):
            heads = tuple(p for p in paths[column] if not self._language.model_heading.search(p))
            lane: list[Statement] = []
            for row, section, label in zip(block.body, block.sections, labels, strict=True):
                cell = row[column]
                if key and cell and text_of(cell) and cell is not row[0]:
                    statement = self._add(lane, (section, *heads, *label), cell)
                    if statement.flag and (words := filled(row[: block.stub])):
                        # The row's words are better evidence than the "X" beside them.
                        statement.place = self._place(words[-1])
            for cell in filled(row[column] for row in block.header):
                if key.models and key.models[0] in models_of(cell):
                    lane.append(Statement(MODEL, key.models[0], self._place(cell), row=lane))
            cells = (row[column] for row in (*block.header, *block.body))
            mark_if_ticked(lane, (row[column] for row in block.header))
            statements += keyed(
                lane, key, extent_of(c for c in cells if c and c.column_span == 1), block.listing
            )
        return statements

    def _by_row(self, block: _Block, keys: Sequence[Key], key_columns: set[int]) -> list[Statement]:
        statements, key, paths = [], Key(), block.paths
        for row, section, own in zip(block.body, block.sections, keys, strict=True):
            # A row that names nobody continues the one above, as a second line of units does.
            key = own if any(text_of(row[column]) for column in key_columns) else key
            lane: list[Statement] = []
            unit = ""
            for column, cell in enumerate(row):
                text = text_of(cell)
                if (
                    not cell
                    or not text
                    or (column and cell is row[column - 1] and paths[column] == paths[column - 1])
                ):
                    continue
                if column in key_columns:
                    is_model = not set(models_of(cell)).isdisjoint(key.models)
                    lane.append(
                        Statement(
                            MODEL if is_model else ("Tag",), text, self._place(cell), row=lane
                        )
                    )
                elif len(text) > 1 and self._vocabulary.units.spelled(text):
                    unit = f"({text})"
                else:
                    self._add(lane, (section, *paths[column], unit), cell)
            mark_if_ticked(lane, row[:1])
            statements += keyed(
                lane,
                key,
                extent_of(c for c in row if c and c.row_span == 1) or extent_of(row),
                block.listing,
            )
        return statements

    def _unkeyed(self, block: _Block) -> list[Statement]:
        body = block.body
        flags = [[self._flag(cell) for cell in row] for row in body]
        column = max(range(len(block.paths)), key=lambda c: sum(bool(f[c]) for f in flags))
        ticks = sum(bool(f[column]) for f in flags)
        checklist = len(block.paths) <= 5 and ticks >= max(
            1, 0.6 * len(filled(row[column] for row in body))
        )
        statements: list[Statement] = []
        paths = block.paths
        size_heading = " ".join(paths[0])
        sized = len(body) > 1 and self._language.size_column.search(size_heading)
        for row, section, label, flag in zip(
            body, block.sections, stub_labels(body, block.stub), flags, strict=True
        ):
            lane: list[Statement] = []
            worded = [cell for cell in filled(row) if cell is not row[column]]
            numbers = sum(is_numeric(text_of(cell)) for cell in filled(row[1:]))
            listed = supply_of("", section or " ".join(paths[0]), self._language)
            if checklist and worded and numbers < 2 and (flag[column] or not text_of(row[column])):
                lane.append(
                    self._sentence(
                        worded, (section, *paths[0][-1:]), flag[column] or self._blank_means()
                    )
                )
                lane[0].flag = text_of(row[column]) or "left blank"
                if flag[column] == "included" and self._only_marks_availability(
                    (section, *paths[column]), lane[0].flag
                ):
                    lane[0].supply = "offered"
            elif listed != "included" and len(worded) > 1 and not numbers:
                lane.append(self._sentence(row, (section,), listed))
                if listed == "offered" and (suffix := SUFFIX_CODE.fullmatch(text_of(row[0]))):
                    lane[0].code, lane[0].row = f"-{suffix[1]}", lane
            elif label and len(filled(row)) > 2 and self._language.subheading.search(label[-1]):
                # "Load | 1/4 | 1/2 | Full" heads the rows below it.
                paths = [
                    (*path, f"{text_of(cell)} {label[-1]}") if index >= block.stub else path
                    for index, (path, cell) in enumerate(zip(block.paths, row, strict=True))
                ]
            else:
                self._labelled_row(row, section, label, paths, block.stub, lane)
            for statement in lane:
                statement.tabulated = len(body) > 2 and is_numeric(text_of(row[0]))
                statement.size_heading = size_heading
            mark_if_ticked(lane, row[:1] if numbers else ())
            size = text_of(row[0]) if sized and SIZES.fullmatch(text_of(row[0])) else ""
            statements += keyed(lane, Key(size=size), extent_of(row), block.listing)
        return statements

    def _flag(self, cell: Cell | None) -> Supply | None:
        text = text_of(cell)
        return flagged(text[:1] if text[:1] in "☐☑☒" else text, self._language) if text else None

    def _labelled_row(
        self,
        row: Row,
        section: str,
        label: Path,
        paths: Sequence[Path],
        stub: int,
        lane: list[Statement],
    ) -> None:
        cells = [
            (c, cell)
            for c, cell in enumerate(row)
            if cell and text_of(cell) and (not c or cell is not row[c - 1])
        ]
        if not any(paths) and (len(cells) == 1 or cells[-1][0] < stub):
            heading = " ".join((section, *label[:-1]))
            lane.append(
                self._sentence(
                    row,
                    (section, *label[:-1]),
                    supply_of(text_of(cells[-1][1]), heading, self._language),
                )
            )
            return
        telling = [
            tuple(p for p in path if not self._language.general_heading_row.search(p))
            for path in paths
        ]
        # Under headings that name quantities the first cells are values too; otherwise just labels.
        is_record = any(self._vocabulary.meaning(path).attribute for path in paths[stub:] if path)
        sized = bool(label) and (is_numeric(label[0]) or SIZES.fullmatch(label[0]))
        sized = sized and not re.search(r"[A-Za-z°]", label[0])
        stub_names = () if sized else label
        corner, label = ((), label[1:]) if sized else (telling[0][-1:] if stub else (), label)
        for column, cell in cells:
            if column < stub:
                if paths[column] and is_record:
                    name = stub_names[:1] if column else ()
                    self._add(lane, (section, *name, *paths[column]), cell)
            elif column == stub or not self._anatomy.is_unit(text_of(cell)):
                following = text_of(row[column + 1]) if row[column + 1 :] else ""
                unit = f"({following})" if self._anatomy.is_unit(following) else ""
                self._add(
                    lane,
                    (section, *corner, *self._nearest_last(label, telling[column]), unit),
                    cell,
                )

    def _nearest_last(self, label: Path, heads: Path) -> Path:
        """Of a cell's two headings, the one that says what is measured goes nearest the value."""
        of_row, of_column = self._vocabulary.meaning(label), self._vocabulary.meaning(heads)
        if of_row.attribute and of_row.named:
            return (*heads, *label)
        by_column = of_column.attribute or of_column.unit or not of_row.wording
        return (
            (*label, *heads)
            if by_column and not (of_row.unit and of_row.wording)
            else (*heads, *label)
        )

    def _sentence(self, row: Sequence[Cell | None], path: Path, supply: Supply) -> Statement:
        """A row that reads as one statement. Its longest cell is what is quoted."""
        cell = max(filled(row), key=lambda cell: len(cell.text))
        return Statement(tuple(filter(None, path)), text_of(cell), self._place(cell), True, supply)

    def _blank_means(self) -> Supply:
        """An unmarked option is only offered, unless a legend says that blank is not included."""
        legend = any(
            self._language.blank_legend.search(one_line(line.text)) for line in self._page.lines
        )
        return "excluded" if legend else "offered"
