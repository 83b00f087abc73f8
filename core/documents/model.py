"""The one shape that every file is read into.

Boxes are in points from the top left of the page as displayed, so after its rotation.
Formats without pages (DOCX, XLSX, CSV, TXT) have no page numbers and no boxes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Format = Literal["pdf", "docx", "xlsx", "csv", "txt", "png", "jpeg", "tiff"]
MarkKind = Literal["highlight", "box", "arrow", "note", "strike", "check"]


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def center(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def holds(self, x: float, y: float, margin: float = 0) -> bool:
        return (
            self.x0 - margin <= x <= self.x1 + margin and self.y0 - margin <= y <= self.y1 + margin
        )

    def gap(self, other: "Box") -> tuple[float, float]:
        """The horizontal and vertical distance between two boxes; negative where they overlap."""
        return (
            max(self.x0, other.x0) - min(self.x1, other.x1),
            max(self.y0, other.y0) - min(self.y1, other.y1),
        )

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return Box(min(x0), min(y0), max(x1), max(y1))


@dataclass(slots=True)
class Word:
    text: str
    box: Box
    size: float = 0
    """Font size in points; the height of the text when it came from OCR."""
    bold: bool = False
    angle: int = 0
    """0 reads left to right as displayed, 90 upwards, 270 downwards."""
    confidence: float = 1
    """Below 1 only after OCR. Under DOUBTFUL, the word must not decide a verdict."""


DOUBTFUL = 0.8


@dataclass(slots=True)
class Line:
    """Words on one baseline with no column gap or rule between them."""

    text: str
    box: Box
    words: list[Word]
    size: float = 0
    bold: bool = False


@dataclass(slots=True)
class Paragraph:
    """A heading, a list item, a label or wrapped prose, outside any table."""

    text: str
    """Wrapped lines joined by spaces. It starts with its number or bullet, typed or automatic."""
    box: Box | None = None
    lines: list[Line] = field(default_factory=list)
    bold: bool = False
    """Bold throughout, or styled as a heading."""
    size: float = 0
    level: int | None = None
    """Depth in the file's own automatic numbering, from 0."""
    style: str = ""
    order: int = 0
    """Place in reading order among the page's paragraphs and tables."""


@dataclass(slots=True)
class Cell:
    text: str
    """Printed lines are separated by newlines."""
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    box: Box | None = None
    words: list[Word] = field(default_factory=list)
    bold: bool = False
    ref: str | None = None
    """Where a workbook holds it: `Sheet1!B4`."""


@dataclass(slots=True)
class Table:
    """A grid as printed: a title, headers and notes inside its frame are rows like any other."""

    cells: list[Cell]
    rows: int
    columns: int
    box: Box | None = None
    ruled: bool = True
    """False when its columns were inferred from alignment alone."""
    order: int = 0

    def grid(self) -> list[list[Cell | None]]:
        """Rows of cells, in which a merged cell stands at every place that it covers."""
        grid: list[list[Cell | None]] = [[None] * self.columns for _ in range(self.rows)]
        for cell in self.cells:
            for row in grid[cell.row : cell.row + cell.row_span]:
                for column in range(cell.column, min(cell.column + cell.column_span, self.columns)):
                    row[column] = cell
        return grid


Block = Paragraph | Table


@dataclass(slots=True)
class Mark:
    """What somebody drew to point at part of a page: an annotation, or one flattened into it."""

    kind: MarkKind
    box: Box
    text: str = ""
    """A note's words."""
    target: tuple[float, float] | None = None
    """Where an arrow, or a note's leader, points."""
    tail: tuple[float, float] | None = None
    """Where an arrow starts."""
    flattened: bool = False


@dataclass(slots=True)
class Page:
    number: int | None
    """From 1; None in a format without pages."""
    width: float = 0
    height: float = 0
    name: str = ""
    """A worksheet's name."""
    lines: list[Line] = field(default_factory=list)
    """Every line of the page, in tables or not. Empty in a format without pages."""
    paragraphs: list[Paragraph] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    ocr: bool = False

    def blocks(self) -> list[Paragraph | Table]:
        """Paragraphs and tables in reading order."""
        blocks: list[Paragraph | Table] = [*self.paragraphs, *self.tables]
        return sorted(blocks, key=lambda block: block.order)


@dataclass(slots=True)
class Document:
    name: str
    sha256: str
    format: Format
    pages: list[Page]
    """The pages that were asked for, in order."""
    page_count: int = 1
    notices: list[str] = field(default_factory=list)
    """What could not be read, in words for the user."""
