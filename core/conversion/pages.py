"""What was read from a PDF or a scan, as a Word document or a workbook that can be edited."""

from statistics import median

from core.conversion.sheets import rows_of, write_xlsx
from core.documents.model import DOUBTFUL, Document, Paragraph, Table
from core.word import blocks as b
from utils.errors import SpecdeskError

_LONGEST_HEADING = 120
_WIDEST_TABLE = 63  # Word's own limit


def to_docx(document: Document) -> tuple[bytes, list[str]]:
    from core.word.render import render

    sizes = [one.size for page in document.pages for one in page.paragraphs if one.size]
    usual = median(sizes) if sizes else 0
    blocks: list[b.Block] = []
    for page in document.pages:
        if blocks and page.blocks():
            blocks.append(b.PageBreak())
        for block in page.blocks():
            blocks += _tables(block) if isinstance(block, Table) else [_paragraph(block, usual)]
    if not blocks:
        raise SpecdeskError(f"No text was found in {document.name}.")
    first = document.pages[0]
    made = render(b.Manuscript(blocks=blocks, contents=False, landscape=first.width > first.height))
    kept = "Text and tables are kept; pictures and the exact layout are not."
    return made.content, [kept, *made.notices, *doubts(document)]


def to_xlsx(document: Document) -> tuple[bytes, list[str]]:
    sheets = {}
    for place, page in enumerate(document.pages, 1):
        for number, table in enumerate(page.tables, 1):
            which = f" table {number}" if len(page.tables) > 1 else ""
            sheets[f"Page {page.number or place}{which}"] = rows_of(table)
    if not sheets:
        raise SpecdeskError(f"No table was found in {document.name}.", "Convert it to docx.")
    return write_xlsx(sheets), ["Only the tables are kept, a sheet for each.", *doubts(document)]


def doubts(document: Document) -> list[str]:
    scans = [page for page in document.pages if page.ocr]
    words = (word for page in scans for line in page.lines for word in line.words)
    unsure = [word.text for word in words if word.confidence < DOUBTFUL]
    listed = f" It was unsure of {len(unsure)} words: {', '.join(unsure[:12])}." if unsure else ""
    return [f"Some text was read by OCR, so check its figures.{listed}"] if scans else []


def _paragraph(paragraph: Paragraph, usual_size: float) -> b.Block:
    larger = usual_size and paragraph.size > 1.2 * usual_size
    if len(paragraph.text) <= _LONGEST_HEADING and (larger or paragraph.bold):
        return b.Heading(paragraph.text, level=1 if larger else 2)
    return b.Paragraph(paragraph.text)


def _tables(table: Table) -> list[b.Block]:
    rows = rows_of(table)
    return [
        b.Table([], [row[start : start + _WIDEST_TABLE] for row in rows])
        for start in range(0, table.columns, _WIDEST_TABLE)
    ]
