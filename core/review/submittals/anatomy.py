"""The parts of a submittal's table: its blocks, header, row labels, and whom each lane is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.documents.model import Cell
from core.review.grids import Row, filled, is_banner, is_numeric, label_of, text_of
from core.review.labels import Vocabulary
from core.review.submittals.shapes import (
    alternates,
    are_bare,
    colon_pairs,
    ends_pairs,
    has_figures,
    heads_over_values,
    is_series,
    without_line_numbers,
)
from core.review.submittals.sizes import SUFFIX
from core.review.submittals.statements import BOXES, flagged
from core.review.tags import expand_tags, looks_like_model, tag_key, tags_in

ITEM_CODE = re.compile(r"\d{1,2}\.?|[A-Z]|-?[A-Z]{1,3}-?\d+")
_SIZE_HEADING = re.compile(r"(?:unit|model|fan|cabinet) size", re.I)
_WORDED = re.compile("[A-Za-z]{3}")
_HEADER_DEPTH = 5
_WIDEST_STUB = 4


@dataclass(frozen=True, slots=True)
class Key:
    """Whom a row or a column is about."""

    tags: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    size: str = ""

    def __bool__(self) -> bool:
        return bool(self.tags or self.models or self.size)


def models_of(cell: Cell | None) -> tuple[str, ...]:
    """The models that a heading names: several, or one that the column's width broke."""
    text = text_of(cell).lstrip(BOXES)
    pieces = [piece.strip() for piece in re.split(r",|\n| & | / ", cell.text if cell else "")]
    alike = len({re.sub(r"\d.*", "", piece) for piece in pieces}) == 1
    if len(pieces) > 1 and alike and all(map(looks_like_model, pieces)):
        return tuple(pieces)
    return (text,) if text else ()


def _column(rows: Sequence[Row], column: int) -> list[str]:
    return [text for row in rows if (text := text_of(row[column]))]


class Anatomy:
    def __init__(self, vocabulary: Vocabulary, scheduled: frozenset[str]) -> None:
        self._vocabulary, self._language = vocabulary, vocabulary.language
        self._scheduled = scheduled

    def blocks(self, rows: list[Row]) -> Iterator[list[Row]]:
        """The tables that share one frame, above or beside each other."""
        if strips := heads_over_values(rows):
            yield from strips
            return
        for part in self._stacked(without_line_numbers(rows)):
            yield from [pairs] if (pairs := colon_pairs(part)) else self._side_by_side(part)

    def _stacked(self, rows: list[Row]) -> Iterator[list[Row]]:
        start, numbers = 0, False
        for index, row in enumerate(rows):
            cells = filled(row)
            texts = list(map(text_of, cells))
            titled = index > start and is_banner(rows[index - 1])
            worded = len(texts) > 2 and not any(map(is_numeric, texts))
            if index > start and (
                (is_banner(row) and self._is_tag_banner(texts[0]))
                or (worded and text_of(rows[start][0]).endswith(":") and self._heads_tags(texts))
            ):
                yield rows[start:index]
                start, numbers = index, False
            elif (
                numbers
                and worded
                and (
                    ((titled or ends_pairs(rows[index - 1])) and all(c.bold for c in cells[1:]))
                    or (self._language.model_heading.search(texts[0]) and len(texts[0]) < 20)
                    or (
                        self._name_quantities(texts[1:])
                        and has_figures(rows[index + 1 : index + 2])
                    )
                )
            ):
                yield rows[start : index - titled]
                start, numbers = index - titled, False
            numbers = numbers or sum(map(is_numeric, texts[1:])) > len(texts) / 3
        yield rows[start:]

    def _name_quantities(self, texts: Sequence[str]) -> bool:
        """Whether a row is a new header: most of its cells name a different quantity each."""
        named = {self._vocabulary.meaning((text,)).attribute for text in texts if len(text) < 30}
        return len(named - {None}) > max(2, 0.6 * len(texts))

    def _heads_tags(self, texts: Sequence[str]) -> bool:
        """Whether a row such as "Qty | Tag | Description" starts a list below a form's fields."""
        return all(":" not in text for text in texts) and any(
            map(self._language.tag_heading.search, texts)
        )

    def _is_tag_banner(self, text: str) -> bool:
        label, _, value = text.partition(": ")
        return bool(self._language.tag_heading.search(label) and self.tags(value, False))

    def _side_by_side(self, rows: list[Row]) -> list[list[Row]]:
        """Split label, value, label, value into two tables, also where units have a column."""
        body = [row for row in rows if filled(row) and not is_banner(row)]
        width = len(rows[0])
        if width > 2 and not width % 2 and alternates(body):
            return [[row[c : c + 2] for row in rows] for c in range(0, width, 2)]
        if not body or any(cell.row_span > 1 for cell in filled(body[0])):
            return [rows]
        firsts = [text_of(cell) for cell in filled(body[0])]
        columns = [_column(body, column) for column in range(width)]
        for size in (size for size in (2, 3) if width > size and not width % size):
            repeated = len(firsts) == width and firsts[:size] == firsts[size : 2 * size]
            ticked = all(any(text[0] in "☐☑☒" for text in texts) for texts in columns[::size])
            paired = (
                (len(firsts) < width or not self._is_plain_header(body))
                and all(self._are_labels(texts) for texts in columns[size::size])
                and not any(is_numeric(text) for texts in columns[size::size] for text in texts)
                and self._are_labels(columns[0], 0.4)
                and (size == 2 or any(map(self._are_units, columns[1:3])))
            )
            if repeated or paired or ticked:
                return [[row[c : c + size] for row in rows] for c in range(0, width, size)]
        return [rows]

    def _is_plain_header(self, body: Sequence[Row]) -> bool:
        cells = filled(body[0])
        texts = list(map(text_of, cells))
        valued = any(re.search(r"^\d|:$", text) or flagged(text, self._language) for text in texts)
        return not valued and (cells[1].bold or len(body) < 3)

    def is_unit(self, text: str) -> bool:
        found = (
            self._vocabulary.unit_in(f"({text})")
            if len(text) < 16 and not text[:1].isdigit()
            else None
        )
        return bool(
            found and found[1] == 1 and not re.search(r"[A-Za-z]{4}|\d", text[found[2] - 1 :])
        )

    def _are_units(self, texts: list[str]) -> bool:
        return sum(map(self.is_unit, texts)) > len(texts) / 2

    def _are_labels(self, texts: list[str], share: float = 0.75) -> bool:
        worded = [
            text
            for text in texts
            if re.match(r"[#(]? ?[A-Za-z]{2}", text) and not flagged(text, self._language)
            if not self._vocabulary.units.spelled(text) or len(text) > 4
            if not looks_like_model(text) or " " in text
        ]
        return (
            bool(texts)
            and len(set(worded)) >= share * len(set(texts))
            and len(set(worded)) >= 0.3 * len(texts)
        )

    def header_depth(self, rows: Sequence[Row]) -> int:
        if len(rows) < 2 or not self._starts_with_header(rows):
            return 0
        depth = 1
        while depth < min(len(rows) - 1, _HEADER_DEPTH) and self._continues_header(rows, depth):
            depth += 1
        return depth

    def _continues_header(self, rows: Sequence[Row], depth: int) -> bool:
        above, row, language = rows[depth - 1], rows[depth], self._language
        texts = [text_of(cell) for cell in filled(row)]
        corner = label_of(row[0])
        if corner and len(texts) > 2 and [*filter(is_numeric, texts)] == texts[-1:]:
            return False  # A group, a label and its one value.
        if any(
            cell and cell is upper and text_of(cell) for cell, upper in zip(row, above, strict=True)
        ):
            return True
        units = texts[1:] or texts
        if all(map(self.is_unit, units)) and not all(flagged(text, language) for text in units):
            return True
        if language.tag_heading.search(corner) or (
            language.model_heading.search(corner) and len(corner) < 24
        ):
            return True
        worded = not any(map(is_numeric, texts))
        divides = len(filled(row)) > len(filled(above)) or not corner
        groups = any(cell.column_span > 1 for cell in filled(above))
        numbers_follow = any(
            is_numeric(text_of(cell)) for later in rows[depth + 1 :] for cell in later
        )
        return divides and (
            (groups and (worded or len(filled(above)) < 3 or not corner))
            or (worded and numbers_follow)
        )

    def _starts_with_header(self, rows: Sequence[Row]) -> bool:
        first, language = rows[0], self._language
        cells = filled(first)
        texts = [label_of(cell) for cell in cells]
        corner = label_of(first[0])
        if text_of(cells[0]).endswith(":") or (flagged(texts[0], language) and len(texts[0]) < 4):
            return False
        is_plain = all(cell.row_span == cell.column_span == 1 for cell in cells[1:])
        if len(first) == 3 and cells[0].row_span > 1 and is_plain:
            return False  # A group's name, beside its labels and values.
        if is_series(texts[-3:]) and len(texts) > 3 and self._heads_series(corner):
            return True
        if len(first) == 2 and all(row[1].bold for row in rows if row[1]) and alternates(rows):
            return False  # Where every value is bold, a bold first one is no heading.
        if len(first) == 2 or self.stub_width(rows[1:], []) == len(first) - 1:
            # With one column of values, the first row is a header only if it holds no value.
            if (
                self.tags(texts[-1], False) and not language.tag_heading.search(corner)
            ) or not corner:
                return True
            bold = all(cell.bold for cell in cells) and not all(c.bold for c in filled(rows[1]))
            keyed = language.model_heading.search(corner) and looks_like_model(text_of(rows[1][0]))
            generic = any(language.general_heading_row.search(text) for text in (corner, texts[-1]))
            worded = len(first) > 2 and all(is_numeric(text_of(row[-1])) for row in rows[1:3])
            return not re.search(r"\d", texts[-1]) and bool(bold or keyed or generic or worded)
        return bool(
            not corner
            or any(cell.row_span > 1 for cell in cells[1:])
            or not any(map(is_numeric, texts[1:]))
            or (all(map(_WORDED.search, texts)) and are_bare(filled(rows[1])[1:]))
            or language.model_heading.search(corner)
            or language.series_heading.search(corner)
            or language.general_heading_row.search(corner)
            or all(cell.bold for cell in cells)
        )

    def _heads_series(self, corner: str) -> bool:
        """Whether the numbers that follow a corner are sizes or conditions, not its own values."""
        varied = self._language.varied.search(corner)
        meaning = self._vocabulary.meaning((corner,))
        is_name = not (meaning.unit or meaning.attribute) and len(corner.split()) < 3
        return bool(varied) or is_name

    def stub_width(self, body: Sequence[Row], header: Sequence[Row]) -> int:
        """How many leading columns label the rows: the first, and those of words or units."""
        if len(body) == 1 and header and is_numeric(text_of(body[0][0])):
            return 0
        width = 1
        codes = _column([row for row in body if len(row) < 2 or row[0] is not row[1]], 0)
        numbered = bool(codes) and all(len(c) < 3 or ITEM_CODE.fullmatch(c) for c in codes)
        while width < min(len(body[0]) - 1, _WIDEST_STUB):
            heads = [text_of(row[width]) for row in header if row[width] is not row[0]]
            if any(
                looks_like_model(h) or SUFFIX.fullmatch(h) or self.tags(h, False) for h in heads
            ):
                break
            own = [
                row
                for row in body
                if row[width] is not row[width - 1] and row[width] is not row[width + 1]
            ]
            texts = _column(own, width)
            spanned = len(body) - len(own) > len(body) / 4 and not any(map(is_numeric, texts))
            later = [text for row in body for cell in row[width + 1 :] if (text := text_of(cell))]
            later = [text for text in later if not self.is_unit(text)]
            values = sum(text[0].isdigit() or bool(flagged(text, self._language)) for text in later)
            valued = values > len(later) / 2 or (numbered and width == 1)
            worded = valued and len(body) > 1 and self._are_labels(texts, 0.6)
            # Under a group's label, the same few labels come round again.
            grouped = width == 1 and sum(c.row_span > 1 for c in filled(r[0] for r in body)) > 1
            worded = worded or (
                grouped and (valued or len(body[0]) == 3) and all(map(_WORDED.search, texts))
            )
            if not (
                (spanned and (texts or width == 1) and valued) or worded or self._are_units(texts)
            ):
                break
            width += 1
        return width

    def tags(self, text: str, headed: bool) -> tuple[str, ...]:
        tags = expand_tags(text)
        if headed and not tags:
            tags = (
                [text]
                if tag_key(text) in self._scheduled
                else [t for t in tags_in(text) if tag_key(t) in self._scheduled]
            )
        return tuple(tags) if headed or any(tag_key(tag) in self._scheduled for tag in tags) else ()

    def keys(
        self, lanes: Sequence[Sequence[Cell | None]], headings: Sequence[str], across: bool
    ) -> tuple[list[Key], set[int]]:
        """Whom each lane is about, and the places in a lane that say so.

        A lane is a row or a column; `headings` names each place along it.
        """
        language = self._language
        keys, places = [Key()] * len(lanes), set()
        for place, heading in enumerate(headings):
            texts = [text_of(lane[place]) for lane in lanes]
            is_model = bool(language.model_heading.search(heading))
            headed = bool(language.tag_heading.search(heading)) and "code" not in heading.lower()
            lettered = language.weak_tag_heading.search(heading) and any(
                tag_key(t) in self._scheduled for t in texts
            )
            tags = [self.tags(text, headed or bool(lettered)) for text in texts]
            known = any(tag_key(tag) in self._scheduled for own in tags for tag in own)
            if (
                any(tags)
                and not is_model
                and ((known and not self._any_known(keys)) or not any(key.tags for key in keys))
            ):
                keys = [Key(own, key.models) for own, key in zip(tags, keys, strict=True)]
                places.add(place)
            elif (is_model or not any(key.models for key in keys)) and self._are_models(
                texts, heading, place, across
            ):
                if re.search(r"(?i)\bpart\b", heading) and any(key.models for key in keys):
                    continue
                keys = [
                    Key(key.tags, key.models + models_of(lane[place]))
                    for lane, key in zip(lanes, keys, strict=True)
                ]
                places.add(place)
        return keys, places

    def _any_known(self, keys: Sequence[Key]) -> bool:
        return any(tag_key(tag) in self._scheduled for key in keys for tag in key.tags)

    def _are_models(self, texts: list[str], heading: str, place: int, across: bool) -> bool:
        language = self._language
        texts = [text.lstrip(BOXES) for text in texts]
        texts = [text for text in texts if text and not self._vocabulary.units.spelled(text)]
        coded = [
            t
            for t in texts
            if looks_like_model(t)
            and not self._is_amount(t)
            and not language.numbered_part.search(t)
            and not (" " in t and tag_key(t.split()[0]) in self._scheduled)
        ]
        if (
            not texts
            or len(heading) > 40
            or (len(texts) < 3 and language.component_heading.search(heading))
        ):
            return False
        if language.model_heading.search(heading) or _SIZE_HEADING.fullmatch(heading):
            # "Model" in the corner heads the first column at least as often as the first row.
            numbered = [text for text in texts if text in coded or text.isdigit()]
            return len(numbered) >= 0.7 * len(texts) or (not across and max(map(len, texts)) < 30)
        if (
            place == 0
            and len(coded) == len(texts) > 1
            and all(re.fullmatch(r"\d+[A-Z]{1,2}", t) for t in texts)
        ):
            return True
        vague = (
            place == 0
            or across
            or (place == 1 and (not heading or language.series_heading.search(heading)))
        )
        alike = len({re.sub(r"\d.*", "", text) for text in coded}) <= max(1, len(coded) // 2)
        parts = re.search(r"(?i)\b(?:part|code|item|suffix|option)\b", heading) and not across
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
