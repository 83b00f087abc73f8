import pymupdf
import pytest

from core.documents.pdf.page import read_page


class Sheet:
    """Draws a small PDF page and reads it back."""

    def __init__(self, width=612, height=792):
        self.document = pymupdf.open()
        self.page = self.document.new_page(width=width, height=height)

    def text(self, x, y, text, size=9, font="helv", **style):
        self.page.insert_text((x, y), text, fontsize=size, fontname=font, **style)
        return x + pymupdf.get_text_length(text, font, size)

    def centred(self, x, y, text, size=9, font="helv"):
        self.text(x - pymupdf.get_text_length(text, font, size) / 2, y, text, size, font)

    def lines(self, x, y, lines, step=11, **style):
        for number, line in enumerate(lines):
            if line:
                self.text(x, y + number * step, line, **style)

    def rows(self, xs, y, rows, step=16, **style):
        """Column by column, so that the order of drawing is no help."""
        for index, x in reversed(list(enumerate(xs[: len(rows[0])]))):
            self.lines(x + 3, y + step - 5, [row[index] for row in rows], step, **style)

    def across(self, x0, x1, *ys, **style):
        for y in ys:
            self.page.draw_line((x0, y), (x1, y), **style)

    def down(self, y0, y1, *xs, **style):
        for x in xs:
            self.page.draw_line((x, y0), (x, y1), **style)

    def table(self, xs, y, rows, step=16, **style):
        self.rows(xs, y, rows, step)
        self.across(xs[0], xs[-1], *(y + n * step for n in range(len(rows) + 1)), **style)
        self.down(y, y + len(rows) * step, *xs, **style)

    def saved(self):
        self.reopened = pymupdf.open(stream=self.document.tobytes())
        return self.reopened[0]

    def read(self):
        return read_page(self.saved())

    def grids(self):
        return [
            [[cell.text if cell else None for cell in row] for row in table.grid()]
            for table in self.read().tables
        ]

    def paragraphs(self):
        return [paragraph.text for paragraph in self.read().paragraphs]


@pytest.fixture
def sheet():
    return Sheet()


@pytest.fixture
def pumps():
    return [
        ["Tag", "Service", "Flow", "Head"],
        ["P-1", "Heating", "120", "45"],
        ["P-2", "Cooling", "340", "60"],
        ["P-3", "Condenser", "410", "55"],
        ["P-4", "Glycol", "25", "30"],
    ]


@pytest.fixture
def xs():
    return [50, 110, 210, 270, 330]
