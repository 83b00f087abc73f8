import io
from datetime import datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from core.documents.office.number_formats import displayed

PUMPS = [
    ["Tag", "Maker", "Water °F", "Size"],
    ["P-1", "Müller", "180", '2"'],
    ["P-2", "Acme", "", "3"],
]


def workbook(*values):
    book = openpyxl.Workbook()
    book.active.title = "Pumps"
    for row in values:
        book.active.append([value or None for value in row])
    return book, book.active


@pytest.fixture
def read_book(read):
    def read_book(book):
        buffer = io.BytesIO()
        book.save(buffer)
        return read("schedule.xlsx", buffer.getvalue())

    return read_book


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234.5, "#,##0", "1,235"),
        (2.675, "0.00", "2.68"),
        (8, "00", "08"),
        (1.5, "0.0##", "1.5"),
        (0.955, "0.0%", "95.5%"),
        (1.5, "# ?/?", "1 1/2"),
        (0.75, '# ??/??\\"', '3/4"'),
        (2, "# ?/8", "2"),
        (1.25, "#-?/4", "1-1/4"),
        (450, '0" CFM"', "450 CFM"),
        (55.5, 'General"°F"', "55.5°F"),
        (1500000, '#,##0," MBH"', "1,500 MBH"),
        (-10, "0.0", "-10.0"),
        (-10, "0;[Red]0", "-10"),
        (0, '0;-0;"-"', "-"),
        (1200, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "1,200"),
        (0.0001, "0.00E+00", "1.00E-04"),
        (45000, "yyyy-mm-dd", "2023-03-15"),
        (10 / 24 + 1 / 1440, "h:mm", "10:01"),
    ],
)
def test_a_number_reads_as_excel_displays_it(number, code, shown):
    assert displayed(number, code, datetime(1899, 12, 30)) == shown


def test_merged_headers_titles_and_notes_keep_their_cells(read_book, rows):
    book, sheet = workbook(
        [], ["", "PUMP SCHEDULE"], ["", "Tag", "Motor"], ["", "", "HP", "RPM"], [],
        ["", "P-1", 7.5, 1750], [], ["", "P-2", 10, 3500], [], ["", "1.", "Provide a spare seal."],
    )  # fmt: skip
    sheet.merge_cells("B3:B4")
    sheet.merge_cells("C3:D3")
    (table,) = read_book(book).pages[0].tables
    assert rows(table) == [
        ["PUMP SCHEDULE"] * 3,
        ["Tag", "Motor", "Motor"],
        ["Tag", "HP", "RPM"],
        ["P-1", "7.5", "1750"],
        ["P-2", "10", "3500"],
        ["1. Provide a spare seal."] * 3,
    ]
    assert [row[1].ref for row in table.grid()[3:]] == ["Pumps!C6", "Pumps!C8", "Pumps!C10"]


def test_what_is_hidden_or_struck_is_left_out_with_a_notice(read_book, rows):
    book, sheet = workbook(["Tag", "Cost", "GPM"], ["P-0", 1, 2], ["P-1", 3, 4], ["P-2", 5, 6])
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    sheet["C3"].font = Font(strike=True)
    struck, raised = InlineFont(strike=True), InlineFont(vertAlign="superscript")
    sheet["C4"] = CellRichText(TextBlock(struck, "90"), "120", TextBlock(raised, "1"))
    book.create_sheet("Old").sheet_state = "hidden"
    document = read_book(book)
    (page,) = document.pages
    assert rows(page.tables[0]) == [["Tag", "GPM"], ["P-1", ""], ["P-2", "120¹"]]
    places = [notice.partition("(")[2] for notice in document.notices]
    assert places == ["Old).", "Pumps!2).", "Pumps!B).", "Pumps!C3, Pumps!C4)."]


def test_a_fraction_that_became_a_date_and_a_formula_without_result_are_noticed(read_book, rows):
    book, sheet = workbook(
        ["HP", "Due", "MBH"], [datetime(2025, 3, 4), datetime(2025, 3, 14), "=1+1"]
    )
    sheet["A2"].number_format = sheet["B2"].number_format = "d-mmm"
    document = read_book(book)
    assert rows(document.pages[0].tables[0])[1] == ["3/4", "14-Mar", ""]
    assert "no saved result (Pumps!C2)" in document.notices[0]
    assert "fractions" in document.notices[1]


@pytest.mark.parametrize(
    ("text", "first_cells"),
    [
        ("Tag,GPM,HP\nP-1,5,1\n1. Note.\n\nFANS\nTag,CFM,HP\nF-1,9,1",
         [["Tag", "P-1", "1. Note."], ["FANS", "Tag", "F-1"]]),
        ("Tag,GPM,HP\nP-1,5,1\n\nTag,CFM,HP\nF-1,9,1", [["Tag", "P-1"], ["Tag", "F-1"]]),
        ("Tag,GPM,,Tag,CFM\nP-1,5,,F-1,9", [["Tag", "P-1"], ["Tag", "F-1"]]),
        ("Tag,GPM,,Volts,Phase\nP-1,5,,460,3", [["Tag", "P-1"]]),
        ("Tag,GPM,HP\nP-1,5,1\n\nROOF\nP-2,9,1", [["Tag", "P-1", "ROOF", "P-2"]]),
        ("Flow,120\nHead,45\n\nSeal,Mechanical", [["Flow", "Head", "Seal"]]),
    ],
)  # fmt: skip
def test_a_sheet_is_cut_only_where_another_table_begins(read, rows, text, first_cells):
    tables = read("sheet.csv", text).pages[0].tables
    assert [[row[0] for row in rows(table)] for table in tables] == first_cells


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n"), ("mac_roman", "\r")],
)
def test_a_csv_reads_the_same_however_it_was_saved(read, rows, separator, encoding, ending):
    lines = ["Pumps, as issued", "", *(separator.join(row) for row in PUMPS)]
    lines[0] = f'"{lines[0]}"'
    (table,) = read("pumps.csv", ending.join(lines).encode(encoding)).pages[0].tables
    assert rows(table)[1:] == PUMPS
    assert table.grid()[2][1].ref == "B4"


def test_decimal_commas_stay_as_printed(read, rows):
    (table,) = read("pumps.csv", "Tag;Head;HP\nP-1;45,5;7,5\nP-2;1.200,5;0,5").pages[0].tables
    assert rows(table)[1:] == [["P-1", "45,5", "7,5"], ["P-2", "1.200,5", "0,5"]]


def test_a_stray_quotation_mark_swallows_no_rows(read, rows):
    document = read("pumps.csv", 'Tag,GPM,Maker\nP-1,5,Acme\nP-2,6,"\nP-3,7,Other\n')
    assert [row[0] for row in rows(document.pages[0].tables[0])] == ["Tag", "P-1", "P-2", "P-3"]
    assert "never closed" in document.notices[0]


def test_a_skim_has_a_text_for_each_sheet_and_a_line_for_each_row(reader, tmp_path):
    book, _ = workbook(["Tag", "Flow\n(GPM)"], ["P-1", 120])
    book.create_sheet("Fans").append(["F-1", 900])
    book.save(tmp_path / "all.xlsx")
    skim = reader.skim(reader.open(tmp_path / "all.xlsx"))
    assert skim.texts == ["Tag  Flow (GPM)\nP-1  120", "F-1  900"]
