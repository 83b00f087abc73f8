"""A worksheet that takes only text and counts, and knows the workbook's look."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.format import Format

from core.reports.table import Cited
from core.reports.wording import Badge, one_line, shorten

Style = tuple[tuple[str, Any], ...]
"""XlsxWriter's format properties, as pairs so that styles can be added together and hashed."""


def style(**properties: Any) -> Style:
    return tuple(properties.items())


NAVY = "#1F3A5F"
PLAIN = style(font_name="Calibri", font_size=10, valign="top", text_wrap=True)
CELL = PLAIN + style(border=1, border_color="#CDD3DB")
BOLD = style(bold=True)
CENTRED = style(align="center")
MUTED = style(font_color="#5F6B7A")
HEADER = CELL + BOLD + style(font_color="#FFFFFF", bg_color=NAVY, valign="vcenter")
BAND = CELL + BOLD + style(font_color=NAVY, bg_color="#E4EAF2", valign="vcenter", font_size=11)
_PLACE = MUTED + style(font_name="Calibri", font_size=8)

# Excel holds 32,767 UTF-16 units in a cell, and a character may take two.
MOST_CHARACTERS = 16_000
_MOST_POINTS = 409  # Excel's tallest row
_LINE_POINTS = 13.2
_SMALL = 0.8  # a place's type, against a value's
_LETTER_PAPER = 1
_CAPITAL = re.compile("[A-Z]")
_FULL_WIDTH = re.compile("[\u2e80-\U0003ffff]")


def coloured(badge: Badge) -> Style:
    return CELL + BOLD + style(font_color=badge.ink, bg_color=badge.fill)


class Sheet:
    """Each row gets its height: Excel fits none to merged cells, and previews fit none at all."""

    def __init__(self, book: Workbook, name: str, widths: Sequence[int], title: str) -> None:
        self._book = book
        self._widths = widths
        self._formats: dict[Style, Format] = {}
        self._place = self._format(_PLACE)
        self.grid = book.add_worksheet(name)
        self.grid.ignore_errors({"number_stored_as_text": "A1:Z1048576"})
        for column, width in enumerate(widths):
            self.grid.set_column(column, column, width)
        self._set_up_printing(title)

    def put_row(self, row: int, values: Sequence[str | Cited], looks: Sequence[Style]) -> None:
        """A value to a column. A citation's place goes beneath its value, in small grey type."""
        lines = 1.0
        for column, (value, look, width) in enumerate(
            zip(values, looks, self._widths, strict=True)
        ):
            if isinstance(value, str):
                if value or look is CELL:  # an empty cell is written only for its border
                    self._put(row, column, value, look)
                    lines = max(lines, wrapped_lines(value, width))
            elif value.value and value.place:
                parts = (value.value, self._place, f"\n{value.place}")
                self.grid.write_rich_string(row, column, *parts, self._text_format(parts[0], look))
                small = wrapped_lines(value.place, width / _SMALL) * _SMALL
                lines = max(lines, wrapped_lines(value.value, width) + small)
            else:
                self._put(row, column, value.value or value.place, look)
        self._fit(row, lines)

    def put_spans(
        self, row: int, spans: Sequence[tuple[int, str | int, Style]], least_height: float = 0
    ) -> None:
        """Fill a row with (columns covered, value, look)."""
        column, lines = 0, 1.0
        for covered, value, look in spans:
            if covered > 1:
                last = column + covered - 1
                self.grid.merge_range(row, column, row, last, "", self._format(look))
            self._put(row, column, value, look)
            width = sum(self._widths[column : column + covered])
            scale = dict(look)["font_size"] / 10
            lines = max(lines, wrapped_lines(str(value), width / scale) * scale)
            column += covered
        self._fit(row, lines, least_height)

    def put_header(self, names: Sequence[str]) -> None:
        """A first row that stays in view, and repeats on each printed page."""
        self.put_spans(0, [(1, name, HEADER) for name in names], least_height=22)
        self.grid.freeze_panes(1, 0)
        self.grid.repeat_rows(0)

    def _put(self, row: int, column: int, value: str | int, look: Style) -> None:
        """Write a count, or text that no spreadsheet will take for anything else."""
        if isinstance(value, int):
            self.grid.write_number(row, column, value, self._format(look))
        elif not value:
            self.grid.write_blank(row, column, None, self._format(look))
        else:
            text = shorten(value, MOST_CHARACTERS)
            self.grid.write_string(row, column, text, self._text_format(text, look))

    def _fit(self, row: int, lines: float, least_height: float = 0) -> None:
        height = max(least_height, round(lines * _LINE_POINTS) + 4)
        self.grid.set_row(row, min(_MOST_POINTS, height))

    def _text_format(self, text: str, look: Style) -> Format:
        # The prefix keeps what looks like a formula as text even when the cell is edited.
        return self._format(look + style(quote_prefix=True) if text[0] in "=+-@" else look)

    def _format(self, look: Style) -> Format:
        found = self._formats.get(look)
        if found is None:
            found = self._formats[look] = self._book.add_format(dict(look))
        return found

    def _set_up_printing(self, title: str) -> None:
        self.grid.set_landscape()
        self.grid.set_paper(_LETTER_PAPER)
        self.grid.fit_to_pages(1, 0)
        self.grid.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.6)
        # In a footer "&" starts a code, and the whole may hold 255 characters.
        words = shorten(one_line(title), 80).replace("&", "&&")
        self.grid.set_footer(f"&L&8 {words}&C&8&A&R&8Page &P of &N", {"margin": 0.3})


@lru_cache(maxsize=8192)
def wrapped_lines(text: str, width: float) -> int:
    """How many lines 10-point text takes in a column `width` digits wide. It errs on the tall."""
    if len(text) < width * 0.8 and "\n" not in text:
        return 1
    capitals = len(_CAPITAL.findall(text)) / len(text)
    wide = 0 if text.isascii() else len(_FULL_WIDTH.findall(text)) / len(text)
    per_line = max(1, int(width / (0.86 + 0.25 * capitals + 1.1 * wide)))
    return max(1, len(_line_pattern(per_line).findall(text)))


@cache
def _line_pattern(characters: int) -> re.Pattern[str]:
    """Matches one wrapped line: as many whole words as fit, or a piece of a longer word."""
    return re.compile(rf".{{1,{characters}}}(?:\s|$)|.{{{characters}}}")
