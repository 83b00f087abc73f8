import pymupdf
import pytest

from core.documents.pdf.page import page_marks

RED, YELLOW = (0.9, 0, 0), (1, 1, 0)
ROW = (48, 131, 332, 149)


@pytest.fixture
def chart(sheet, pumps, xs):
    sheet.table(xs, 100, pumps)
    return sheet


@pytest.mark.parametrize("flattened", [False, True])
def test_marks_read_the_same_as_annotations_and_flattened(chart, pumps, flattened):
    page = chart.page
    page.add_highlight_annot(pymupdf.Rect(50, 117, 330, 131))
    page.add_rect_annot(ROW)
    page.add_circle_annot((205, 164, 240, 180))
    page.add_line_annot((400, 156), (335, 156)).set_line_ends(0, pymupdf.PDF_ANNOT_LE_OPEN_ARROW)
    page.add_freetext_annot((290, 133, 330, 147), "CHP-1", fontsize=9, text_color=RED)
    if flattened:
        chart.document.bake()
    marks = chart.read().marks
    assert sorted(mark.kind for mark in marks) == ["arrow", "box", "box", "highlight", "note"]
    assert {mark.flattened for mark in marks} == {flattened}
    kinds = {mark.kind: mark for mark in marks}
    assert kinds["arrow"].target == pytest.approx((335, 156), abs=4)
    assert kinds["note"].text == "CHP-1"
    assert chart.grids() == [pumps]


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_callout_points_where_it_is_displayed(chart, rotation):
    chart.page.add_freetext_annot((400, 60, 480, 80), "CHP-1", callout=[(330, 140), (400, 70)])
    chart.page.set_rotation(rotation)
    (note,) = page_marks(chart.saved())
    target = pymupdf.Point(330, 140) * chart.page.rotation_matrix
    assert (note.text, note.target) == ("CHP-1", pytest.approx(tuple(target)))


def test_ticks_arrows_and_translucent_fills_are_marks(chart):
    chart.page.draw_rect(ROW, color=None, fill=(0.3, 0.6, 1), fill_opacity=0.3)
    chart.page.draw_polyline([(36, 124), (39, 128), (46, 118)], color=RED)
    chart.page.draw_line((400, 156), (342, 156), color=RED)
    chart.page.draw_polyline(
        [(342, 152), (334, 156), (342, 160)], color=RED, fill=RED, closePath=True
    )
    assert sorted(mark.kind for mark in chart.read().marks) == ["arrow", "check", "highlight"]


def test_a_struck_row_is_left_out(chart):
    chart.page.add_strikeout_annot(pymupdf.Rect(50, 133, 330, 147))
    chart.across(45, 335, 156, color=RED)
    assert [row[0] for row in chart.grids()[0]] == ["Tag", "P-1", "", "", "P-4"]


@pytest.mark.parametrize("brand", [RED, (0, 0.45, 0.75)])
def test_a_design_in_colour_is_not_marked(sheet, pumps, xs, brand):
    sheet.text(50, 80, "Pump range", size=14, color=brand)
    sheet.page.draw_rect((50, 100, 330, 116), color=None, fill=brand)
    for y in (132, 164):
        sheet.page.draw_rect((50, y, 330, y + 16), color=None, fill=(0.8, 0.9, 1))
    sheet.table(xs, 100, pumps, color=brand)
    sheet.page.draw_rect((50, 100, 330, 180), color=brand)
    assert sheet.read().marks == []
    assert sheet.grids() == [pumps]
