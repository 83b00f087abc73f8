"""The engineer's own schedule, pasted into a submittal, says nothing of what is submitted."""

from collections.abc import Sequence
from dataclasses import replace

from core.documents.model import Document, Page, Table
from core.review.lexicon import squash

_FEWEST_CELLS = 6


def without_copies(
    submittals: Sequence[Document], schedules: Sequence[Document]
) -> tuple[list[Document], list[str]]:
    """The submittals without the tables and notes that repeat a schedule, and where those were."""
    pages = [page for document in schedules for page in document.pages]
    originals = [_texts(table) for page in pages for table in page.tables]
    prose = {squash(paragraph.text) for page in pages for paragraph in page.paragraphs}
    documents, notices = [], []
    for document in submittals:
        kept = [_without(page, originals, prose) for page in document.pages]
        documents.append(replace(document, pages=kept))
        notices += [
            f"{f'Page {page.number} of ' if page.number else ''}{document.name} repeats the "
            "schedule. The copy was not taken as evidence."
            for page, original in zip(kept, document.pages, strict=True)
            if page is not original
        ]
    return documents, notices


def _texts(table: Table) -> set[str]:
    return {squash(cell.text) for cell in table.cells} - {""}


def _without(page: Page, originals: Sequence[set[str]], prose: set[str]) -> Page:
    # A vendor who changes one cell has made the table a statement of their own.
    tables = [
        table
        for table in page.tables
        if len(texts := _texts(table)) < _FEWEST_CELLS
        or not any(texts <= original | prose for original in originals)
    ]
    if len(tables) == len(page.tables):
        return page
    paragraphs = [p for p in page.paragraphs if squash(p.text) not in prose]
    return replace(page, tables=tables, paragraphs=paragraphs)
