import random
from itertools import pairwise

import pymupdf
import pytest

from core.documents.layout.page import blocks_of, build_page, paragraphs_of
from core.documents.layout.rules import Rule
from core.documents.model import Box, Word
from core.documents.pdf.page import read_page

YS = [100, 116, 132, 148, 164, 180]
GREY = (0.85, 0.85, 0.85)


def lines(sheet, xs):
    sheet.across(xs[0], xs[-1], *YS)
    sheet.down(100, 180, *xs)


def thin_rectangles(sheet, xs):
    for y in YS:
        sheet.page.draw_rect((xs[0], y, xs[-1], y + 0.5), color=None, fill=0)
    for x in xs:
        sheet.page.draw_rect((x, 100, x + 0.5, 180), color=None, fill=0)


def boxes(sheet, xs, inset=0, **style):
    for x0, x1 in pairwise(xs):
        for y0, y1 in pairwise(YS):
            sheet.page.draw_rect((x0 + inset, y0 + inset, x1 - inset, y1 - inset), **style)


def shaded_cells(sheet, xs):
    boxes(sheet, xs, inset=0.7, color=None, fill=GREY)


def open_sides(sheet, xs):
    sheet.across(xs[0], xs[-1], *YS)
    sheet.down(100, 180, *xs[1:-1])


def inner_rules_only(sheet, xs):
    sheet.across(xs[0], xs[-1], *YS[1:-1])
    sheet.down(100, 180, *xs[1:-1])


def open_sides_under_a_shaded_header(sheet, xs):
    sheet.page.draw_rect((xs[0], 100, xs[-1], 116), color=None, fill=GREY)
    open_sides(sheet, xs)


def no_rules_between_rows(sheet, xs):
    sheet.across(xs[0], xs[-1], 100, 116, 180)
    sheet.down(100, 180, *xs)


def vertical_rules_only(sheet, xs):
    sheet.down(100, 180, *xs)
    sheet.across(xs[0], xs[-1], 116)


def columns_ruled_in_the_header_only(sheet, xs):
    sheet.across(xs[0], xs[-1], *YS)
    sheet.down(100, 116, *xs)
    sheet.down(100, 180, xs[0], xs[-1])


def header_above_the_rules(sheet, xs):
    sheet.across(xs[0], xs[-1], *YS[1:])
    sheet.down(116, 180, *xs)


def one_vertical_rule(sheet, xs):
    sheet.across(xs[0], xs[-1], *YS)
    sheet.down(100, 180, xs[1])


def horizontal_rules(sheet, xs):
    sheet.across(xs[0], xs[-1], *YS)


def bands(sheet, xs):
    for y in YS[:-1:2]:
        sheet.page.draw_rect((xs[0], y, xs[-1], y + 16), color=None, fill=GREY)


def banded_cells(sheet, xs):
    for y in YS[:-1:2]:
        for x0, x1 in pairwise(xs):
            sheet.page.draw_rect((x0, y, x1, y + 16), color=None, fill=GREY)


def nothing(sheet, xs):
    pass


@pytest.mark.parametrize(
    "draw",
    [
        lines, thin_rectangles, boxes, shaded_cells, open_sides, inner_rules_only,
        open_sides_under_a_shaded_header, no_rules_between_rows, vertical_rules_only,
        columns_ruled_in_the_header_only, header_above_the_rules, one_vertical_rule,
        horizontal_rules, bands, banded_cells, nothing,
    ],
)  # fmt: skip
@pytest.mark.parametrize("framed", [False, True])
def test_a_table_reads_the_same_however_it_is_ruled(sheet, pumps, xs, draw, framed):
    if framed:
        sheet.page.draw_rect((20, 20, 592, 772))
    draw(sheet, xs)
    sheet.rows(xs, 100, pumps)
    assert sheet.grids() == [pumps]
    assert sheet.paragraphs() == []


def test_merged_headers_keep_their_spans(sheet, pumps, xs):
    sheet.table(xs, 132, pumps[1:])
    sheet.across(50, 330, 100)
    sheet.across(210, 330, 116)
    sheet.down(100, 132, 50, 110, 210, 330)
    sheet.down(116, 132, 270)
    sheet.rows(xs, 108, [["Tag", "Service"]])
    sheet.centred(270, 111, "Duty point")
    sheet.rows(xs[2:], 116, [["Flow", "Head"]])
    cells = {cell.text: cell for cell in sheet.read().tables[0].cells}
    assert (cells["Tag"].row_span, cells["Duty point"].column_span) == (2, 2)
    assert (cells["Head"].row, cells["Head"].column) == (1, 3)


def test_wrapped_cells_and_second_units_stay_in_their_row(sheet, xs):
    sheet.across(50, 330, 100, 128, 156)
    sheet.down(100, 156, *xs)
    sheet.rows(xs, 104, [["Unit", "Area", "Flow", "Head"], ["tag", "served", "GPM", "FT"]], 11)
    sheet.rows(xs, 132, [["P-1", "North", "120", "45"], ["", "wing", "(7.6)", "(13.7)"]], 11)
    assert sheet.grids()[0][1] == ["P-1", "North\nwing", "120\n(7.6)", "45\n(13.7)"]
    assert sheet.grids()[0][0][0] == "Unit\ntag"


def test_tables_touching_the_border_and_each_other_stay_apart(sheet, pumps):
    sheet.page.draw_rect((20, 20, 592, 772))
    sheet.table([20, 80, 180, 240, 300], 20, pumps)
    sheet.table([300, 360, 460, 520, 592], 20, pumps, step=23)
    sheet.text(30, 300, "Provide isolation valves.")
    assert sheet.grids() == [pumps, pumps]
    assert sheet.paragraphs() == ["Provide isolation valves."]


def test_a_title_begins_a_new_table_when_the_columns_change(sheet, pumps, xs):
    fans = [["Tag", "Airflow", "Speed"], ["F-1", "900", "1750"]]
    sheet.table(xs, 100, pumps)
    sheet.table([50, 330], 180, [["FAN SCHEDULE"]])
    sheet.table([50, 140, 240, 330], 196, fans)
    assert sheet.grids() == [pumps, [["FAN SCHEDULE"] * 3, *fans]]


def test_rotated_headers_read_upwards(sheet, pumps, xs):
    sheet.table(xs, 160, pumps[1:])
    sheet.across(50, 330, 100)
    sheet.down(100, 160, *xs)
    sheet.text(225, 156, "Design flow", rotate=90)
    sheet.text(236, 156, "in GPM", rotate=90)
    assert sheet.grids()[0][0][2] == "Design flow\nin GPM"


@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
@pytest.mark.parametrize("shown", [0, 90, 180, 270])
def test_turned_pages_give_the_same_table_with_boxes_as_displayed(sheet, pumps, xs, drawn, shown):
    sheet.table(xs, 100, pumps)
    page = pymupdf.open().new_page(width=792, height=792)
    page.show_pdf_page(page.rect, sheet.document, rotate=drawn)
    page.set_rotation(shown)
    (table,) = read_page(page).tables
    assert [[cell.text for cell in row] for row in table.grid()] == pumps
    place = page.search_for("Condenser")[0] * page.rotation_matrix
    cell = table.grid()[3][1]
    assert cell.box.holds(*Box(*place).center) and cell.words[0].box.holds(*Box(*place).center)


def test_a_big_cell_can_be_laid_out_again(sheet, pumps, xs):
    sheet.table(xs, 140, pumps)
    sheet.page.draw_rect((50, 100, 330, 140))
    sheet.rows(
        [50, 110, 200, 260],
        102,
        [["Volts:", "208", "Bus:", "Copper"], ["Phase:", "3", "Mains:", "100 A"]],
    )
    words = sheet.read().tables[0].cells[0].words
    assert sorted(p.text for p in paragraphs_of(words)) == [
        "Bus: Copper",
        "Mains: 100 A",
        "Phase: 3",
        "Volts: 208",
    ]
    assert [[cell.text for cell in block.cells] for block in blocks_of(words)] == [
        ["Volts:", "208", "Phase:", "3"],
        ["Bus:", "Copper", "Mains:", "100 A"],
    ]


@pytest.mark.parametrize("scale", [0.6, 1, 4])
@pytest.mark.parametrize("ruled", [True, False])
def test_noisy_boxes_give_the_same_table_at_any_scale(pumps, xs, scale, ruled):
    chance = random.Random(1)

    def shaken(*edges):
        return [(edge + chance.uniform(-0.7, 0.7)) * scale for edge in edges]

    words = [
        Word(text, Box(*shaken(x + 4, y + 4, x + 4 + 5 * len(text), y + 13)), confidence=0.9)
        for y, row in zip(YS, pumps, strict=False)
        for x, text in zip(xs, row, strict=False)
    ]
    rules = [Rule(*shaken(50, y, 330, y)) for y in YS] + [Rule(*shaken(x, 100, x, 180)) for x in xs]
    (table,) = build_page(
        1, 612 * scale, 792 * scale, words, rules if ruled else [], ocr=True
    ).tables
    assert [[cell.text for cell in row] for row in table.grid()] == pumps
