"""A worksheet that takes only text and counts, and knows the workbook's look."""

import math
from collections.abc import Sequence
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
_LETTER_PAPER = 1


def coloured(badge: Badge) -> Style:
    return CELL + BOLD + style(font_color=badge.ink, bg_color=badge.fill)


class Sheet:
    """Rows without merged cells keep an automatic height, so they still fit after an edit."""

    def __init__(self, book: Workbook, name: str, widths: Sequence[float], title: str) -> None:
        self._book = book
        self._widths = widths
        self._formats: dict[Style, Format] = {}
        self.grid = book.add_worksheet(name)
        self.grid.hide_gridlines(2)
        self.grid.ignore_errors({"number_stored_as_text": "A1:Z1048576"})
        for column, width in enumerate(widths):
            self.grid.set_column(column, column, width)
        self._set_up_printing(title)

    def put(self, row: int, column: int, value: str | int, look: Style = CELL) -> None:
        """Write a count, or text that no spreadsheet will take for anything else."""
        if isinstance(value, int):
            self.grid.write_number(row, column, value, self._format(look))
        elif not value:
            self.grid.write_blank(row, column, None, self._format(look))
        elif value.startswith("<r>"):
            # XlsxWriter takes a string in <r> tags for its own rich-text XML, unescaped.
            rest = shorten(value[1:], MOST_CHARACTERS)
            self.grid.write_rich_string(row, column, "<", rest, self._format(look))
        else:
            if value[0] in "=+-@":
                look += style(quote_prefix=True)  # so that it stays text when the cell is edited
            self.grid.write_string(row, column, shorten(value, MOST_CHARACTERS), self._format(look))

    def put_cited(self, row: int, column: int, cited: Cited) -> None:
        """A value, with its place in small grey type beneath."""
        if not (cited.value and cited.place):
            self.put(row, column, cited.value or cited.place)
            return
        look = CELL + style(quote_prefix=True) if cited.value[0] in "=+-@" else CELL
        parts = (self._format(PLAIN), cited.value, self._format(_PLACE), f"\n{cited.place}")
        self.grid.write_rich_string(row, column, *parts, self._format(look))

    def put_spans(
        self, row: int, spans: Sequence[tuple[int, str | int, Style]], least_height: float = 17
    ) -> None:
        """Fill a row with (columns covered, value, look). Excel fits no row to merged cells."""
        column, lines = 0, 1
        for covered, value, look in spans:
            if covered > 1:
                self.grid.merge_range(
                    row, column, row, column + covered - 1, "", self._format(look)
                )
            self.put(row, column, value, look)
            width = sum(self._widths[column : column + covered])
            lines = max(lines, wrapped_lines(str(value), width * 10 / dict(look)["font_size"]))
            column += covered
        self.grid.set_row(row, min(_MOST_POINTS, max(least_height, lines * _LINE_POINTS + 4)))

    def put_header(self, names: Sequence[str]) -> None:
        """A first row that stays in view, and repeats on each printed page."""
        self.put_spans(0, [(1, name, HEADER) for name in names], least_height=22)
        self.grid.freeze_panes(1, 0)
        self.grid.repeat_rows(0)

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


def wrapped_lines(text: str, width: float) -> int:
    """How many lines 10-point text takes in a column `width` digits wide. It errs on the tall."""
    lines = 0
    for paragraph in text.split("\n"):
        lines += 1
        used = 0.0
        for word in paragraph.split():
            length = len(word) + 0.25 * sum(map(str.isupper, word))
            if used and used + length > width:
                lines, used = lines + 1, 0
            overflow = math.ceil(length / width) - 1
            lines += overflow
            used += length - overflow * width + 0.6
    return lines
