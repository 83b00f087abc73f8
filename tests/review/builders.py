'''Small invented documents, in memory or as real files, and reviews of them.

A document is written as text. Each line is a paragraph (`# ` makes it bold), lines that hold `|`
are the rows of a table, a blank line ends a table, and `---` starts a new page. In a table, `<`
merges with the cell to the left, `^` with the one above, `~~` breaks a line, and a row of one
cell (`TITLE |`) spans the whole width.

    result = review(
        schedule="""
            BOILER SCHEDULE |
            TAG | CAPACITY (MBH) | <
            ^   | INPUT          | OUTPUT
            B-1 | 1,000          | 950
        """,
        submittal="Boiler B-1\\nOutput: 900 MBH",
    )
    assert pick(result, "output").status == "deviates"

`save(tmp_path / "schedule.pdf", text)` writes the same text as a PDF, XLSX, DOCX, CSV or TXT file,
and `review` takes such paths too.
'''

import csv
import hashlib
from pathlib import Path

from core.documents.model import Cell, Document, Page, Paragraph, Table
from core.documents.reader import plain_text
from core.review.catalogue import load_catalogue
from core.review.compare import Options, compare

FONT_SIZE = 9
LEADING = 12
MARGIN = 50


def table(rows):
    """A table from rows of strings, in which `<` and `^` are covered by a merged cell."""
    width = max(map(len, rows))
    owners = {}
    for r, row in enumerate(rows):
        padded = [*row, *["<" if len(row) == 1 else ""] * (width - len(row))]
        for c, text in enumerate(padded):
            owner = owners.get({"<": (r, c - 1), "^": (r - 1, c)}.get(text))
            cell = owners[r, c] = owner or Cell(text.replace("~~", "\n"), r, c)
            cell.row_span = max(cell.row_span, r - cell.row + 1)
            cell.column_span = max(cell.column_span, c - cell.column + 1)
    cells = {id(cell): cell for cell in owners.values()}
    return Table(list(cells.values()), len(rows), width)


def paragraph(text):
    return Paragraph(text.removeprefix("# "), bold=text.startswith("# "))


def page(*blocks, number=1):
    """A page of tables and paragraphs; a string is a paragraph."""
    built = Page(number)
    for order, block in enumerate(blocks):
        block = paragraph(block) if isinstance(block, str) else block
        block.order = order
        (built.tables if isinstance(block, Table) else built.paragraphs).append(block)
    return built


def pages(text):
    sheets, rows = [[]], []
    for line in (*map(str.strip, text.split("\n")), ""):
        if "|" in line:
            cells = [cell.strip() for cell in line.split("|")]
            rows.append(cells[:1] if cells[1:] == [""] else cells)
            continue
        if rows:
            sheets[-1].append(table(rows))
            rows = []
        if line == "---":
            sheets.append([])
        elif line:
            sheets[-1].append(line)
    return [page(*blocks, number=number) for number, blocks in enumerate(sheets, 1)]


def document(content, name="document.pdf"):
    """A Document from text, a page, a list of pages, a file's path, or a Document."""
    if isinstance(content, Document):
        return content
    if isinstance(content, Path):
        return read(content)
    built = pages(content) if isinstance(content, str) else content
    built = [built] if isinstance(built, Page) else built
    return Document(name, hashlib.sha256(name.encode()).hexdigest(), "pdf", built, len(built))


def texts(content):
    """What a skim of the document would give."""
    return [plain_text(sheet) for sheet in document(content).pages]


def comparison(
    schedule=None, submittal=None, spec=None, equipment="boiler", select=(), families=None
):
    """A role takes whatever `document` does, or a tuple of those for several files."""

    def documents(role, given):
        files = () if given is None else given if isinstance(given, tuple) else (given,)
        return [document(file, f"{role}{index or ''}.pdf") for index, file in enumerate(files)]

    return compare(
        documents("schedule", schedule),
        documents("submittal", submittal),
        documents("spec", spec),
        equipment,
        load_catalogue(families),
        Options(select=(select,) if isinstance(select, str) else tuple(select)),
    )


def review(*roles, **options):
    return comparison(*roles, **options).review


def findings(result, words="", tag=None):
    """The findings whose name, or whose requirement's label or value, holds the words."""

    def asked(finding):
        sides = [side for side in (finding.schedule, finding.spec) if side]
        return " ".join([finding.attribute, *(f"{side.label} {side.value}" for side in sides)])

    return [
        finding
        for finding in result.findings
        if words.lower() in asked(finding).lower() and (tag is None or finding.tag in (tag, None))
    ]


def pick(result, words="", tag=None):
    found = findings(result, words, tag)
    assert len(found) == 1, f"{len(found)} findings on {words!r} among:\n{described(result)}"
    return found[0]


def described(result):
    """A line for each finding, for a failing test to show."""
    lines = [
        f"{f.tag} | {f.attribute} | {(side := f.schedule or f.spec) and side.value} | "
        f"{f.submitted and f.submitted.value} | {f.status} | {f.reason}"
        for f in result.findings
    ]
    return "\n".join([*lines, *map(str, result.units), *result.notices])


def read(path):
    """A file as the product reads it, but in this process, which is quicker."""
    from core.documents.codec import decode
    from core.documents.source import identify
    from core.documents.tasks import TASKS

    source = identify(path, path.name, path.read_bytes())
    file = (str(path), source.name, source.sha256, source.format)
    if source.format == "pdf":
        numbers = range(1, TASKS["count_pages"](None, file) + 1)
        found = [decode(TASKS["read_page"](lambda _: None, file, n))[0] for n in numbers]
    else:
        found, _ = decode(TASKS["read_whole"](None, file))
    return Document(source.name, source.sha256, source.format, found, len(found))


def save(path, text):
    """Write the text as a file of the format that the path's suffix names."""
    writers = {".csv": _csv, ".txt": _txt, ".xlsx": _xlsx, ".docx": _docx, ".pdf": _pdf}
    writers[path.suffix](path, pages(text))
    return path


def _rows(block):
    """Rows of text, in which a merged cell stands only at its first place."""
    if isinstance(block, Paragraph):
        return [[block.text]]
    rows = [[""] * block.columns for _ in range(block.rows)]
    for cell in block.cells:
        rows[cell.row][cell.column] = cell.text
    return rows


def _blocks(sheets):
    return [block for sheet in sheets for block in sheet.blocks()]


def _merged(block):
    for cell in block.cells if isinstance(block, Table) else ():
        if cell.row_span * cell.column_span > 1:
            yield cell, cell.row + cell.row_span - 1, cell.column + cell.column_span - 1


def _csv(path, sheets):
    with path.open("w", newline="", encoding="utf-8") as file:
        for block in _blocks(sheets):
            csv.writer(file).writerows([*_rows(block), *[[]] * isinstance(block, Table)])


def _txt(path, sheets):
    lines = []
    for block in _blocks(sheets):
        rows = [[" ".join(text.split()) for text in row] for row in _rows(block)]
        body = [row for row in rows if any(row[1:])] or rows
        widths = [max(map(len, column)) for column in zip(*body, strict=True)]
        lines += ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows] + [""]
    path.write_text("\n".join(lines), encoding="utf-8")


def _xlsx(path, sheets):
    import openpyxl

    workbook = openpyxl.Workbook()
    for index, sheet in enumerate(sheets):
        cells, top = workbook.create_sheet() if index else workbook.active, 1
        for block in sheet.blocks():
            for r, row in enumerate(_rows(block), top):
                for c, text in enumerate(row, 1):
                    cells.cell(r, c, text or None)
            for cell, bottom, right in _merged(block):
                cells.merge_cells(None, top + cell.row, 1 + cell.column, top + bottom, 1 + right)
            top += block.rows + 1 if isinstance(block, Table) else 1
    workbook.save(path)


def _docx(path, sheets):
    import docx

    file = docx.Document()
    for block in _blocks(sheets):
        if isinstance(block, Paragraph):
            file.add_paragraph().add_run(block.text).bold = block.bold
            continue
        grid = file.add_table(block.rows, block.columns)
        for cell, bottom, right in _merged(block):
            grid.cell(cell.row, cell.column).merge(grid.cell(bottom, right))
        for cell in block.cells:
            grid.cell(cell.row, cell.column).text = cell.text
        file.add_paragraph()
    file.save(path)


def _pdf(path, sheets):
    path.write_bytes(pdf(sheets).tobytes())


def pdf(content, ruling="full"):
    """An open PyMuPDF document, to mark before saving. `ruling` is full, rows or none."""
    import pymupdf

    file = pymupdf.open()
    for sheet in document(content).pages:
        widest = max((_edges(block)[-1] for block in sheet.tables), default=0)
        paper = file.new_page(width=max(612, widest + MARGIN), height=792)
        pen, top = paper.new_shape(), MARGIN
        for block in sheet.blocks():
            if isinstance(block, Table):
                top = _draw_table(pen, block, top, ruling) + 1.5 * LEADING
                continue
            frame = pymupdf.Rect(MARGIN, top, 612 - MARGIN, 792)
            font = "hebo" if block.bold else "helv"
            unused = pen.insert_textbox(frame, block.text, fontsize=FONT_SIZE, fontname=font)
            top += frame.height - unused + LEADING / 2
        pen.commit()
    return file


def _edges(block):
    """Where each column starts, and where the last one ends."""
    from pymupdf import get_text_length

    widths = [24.0] * block.columns
    for cell in sorted(block.cells, key=lambda cell: cell.column_span):
        needed = max(get_text_length(line, fontsize=FONT_SIZE) for line in cell.text.split("\n"))
        covered = range(cell.column, cell.column + cell.column_span)
        short = max(0, needed + 20 - sum(widths[column] for column in covered))
        for column in covered:
            widths[column] += short / len(covered)
    return [MARGIN + sum(widths[:column]) for column in range(block.columns + 1)]


def _draw_table(pen, block, top, ruling):
    xs, ys = _edges(block), [top]
    for row in range(block.rows):
        breaks = [cell.text.count("\n") for cell in block.cells if cell.row == row]
        ys.append(ys[-1] + 5 + LEADING * (1 + max(breaks, default=0)))
    for cell in block.cells:
        x0, x1 = xs[cell.column], xs[cell.column + cell.column_span]
        y0, y1 = ys[cell.row], ys[cell.row + cell.row_span]
        if ruling == "full":
            pen.draw_rect((x0, y0, x1, y1))
        elif ruling == "rows":
            pen.draw_line((x0, y1), (x1, y1))
        pen.finish(width=0.5, closePath=False)
        if cell.text:
            pen.insert_text((x0 + 4, y0 + LEADING), cell.text, fontsize=FONT_SIZE)
    return ys[-1]
