import pymupdf
import pytest

from core.documents.pdf.glyphs import font_table, with_plain_fractions
from core.documents.pdf.page import needs_ocr, page_text


@pytest.mark.parametrize("at_once", [True, False])
def test_a_footnote_number_does_not_become_a_digit(sheet, at_once):
    end = sheet.text(50, 100, "Efficiency 94.6")
    if not at_once:
        sheet.text(50, 300, "Other")
    sheet.text(end, 96.5, "1", size=6)
    assert sheet.paragraphs()[0] == "Efficiency 94.6¹"


@pytest.mark.parametrize("slash", [True, False])
def test_small_fractions_are_spelled_out(sheet, slash):
    start = sheet.text(50, 100, "Inlet 1")
    end = sheet.text(start, 96.5, "1", size=5.5)
    sheet.text(sheet.text(end, 100, "/") if slash else start, 101, "2", size=5.5)
    assert sheet.paragraphs() == ["Inlet 1 1/2"]


@pytest.mark.parametrize(
    ("run_in", "plain"), [("21⁄2", "2 1/2"), ("11⁄16", "11/16"), ("13⁄4", "1 3/4")]
)
def test_a_fraction_slash_parts_the_whole_number(run_in, plain):
    assert with_plain_fractions(run_in) == plain


@pytest.mark.parametrize(
    ("font", "text", "meaning"),
    [
        ("Wingdings", "\uf0fe\uf0a8", "☑☐"),
        ("SymbolMT", "\uf0b7\uf0b0", "•°"),
        ("Arial", "ﬂue", "flue"),
    ],
)
def test_symbols_and_ligatures_get_their_meaning(font, text, meaning):
    assert text.translate(font_table(font)[0]) == meaning


def test_overprints_watermarks_and_struck_words_are_left_out(sheet):
    for shift in (0, 0.3):
        start = sheet.text(50 + shift, 100, "Provide ")
    end = sheet.text(start, 100, "bronze")
    sheet.text(end, 100, " steel trim")
    sheet.across(start, end, 97.3, width=0.5)
    sheet.across(50, start - 3, 101.5, width=0.5)
    sheet.text(100, 400, "DRAFT", size=70, morph=(pymupdf.Point(100, 400), pymupdf.Matrix(40)))
    assert sheet.paragraphs() == ["Provide steel trim"]


def test_an_unedited_blank_is_kept(sheet):
    sheet.text(50, 100, "Rated for [_____] psi.")
    assert sheet.paragraphs() == ["Rated for [_____] psi."]


def test_drawn_check_boxes_show_what_is_ticked(sheet):
    sheet.lines(64, 100, ["Disconnect switch", "Roof curb"], step=16)
    sheet.page.draw_rect((50, 92, 58, 100))
    sheet.page.draw_rect((50, 108, 58, 116))
    sheet.page.draw_polyline([(51, 96), (53, 99), (58, 91)])
    assert sheet.paragraphs() == ["☑ Disconnect switch", "☐ Roof curb"]


def test_form_fields_are_read(sheet):
    sheet.lines(64, 100, ["Model:", "Roof curb"], step=30)
    for kind, rect, value in (
        (pymupdf.PDF_WIDGET_TYPE_TEXT, (95, 90, 200, 103), "AB-12"),
        (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (50, 122, 60, 132), True),
    ):
        widget = pymupdf.Widget()
        widget.field_type, widget.field_name, widget.field_value = kind, str(kind), value
        widget.rect, widget.text_fontsize = pymupdf.Rect(rect), 9
        sheet.page.add_widget(widget)
    assert sheet.paragraphs() == ["Model: AB-12", "☑ Roof curb"]


def test_autocad_comments_are_the_text_of_a_plot(sheet, pumps, xs):
    sheet.table(xs, 100, [[""] * 4] * 5)
    for number, row in enumerate(pumps):
        for x, text in zip(xs, row, strict=False):
            y = 103 + 16 * number
            note = sheet.page.add_rect_annot((x + 4, y, x + 4 + 6 * len(text), y + 9))
            note.set_info(title="AutoCAD SHX Text", content=text)
    assert sheet.grids() == [pumps]
    assert sheet.read().marks == []
    assert "Condenser" in page_text(sheet.saved())


def test_a_scan_needs_ocr_even_under_a_stamp(sheet):
    assert not needs_ocr(sheet.saved())
    sheet.text(50, 30, "Reviewed for general conformance only")
    assert not needs_ocr(sheet.saved())
    sheet.page.insert_image(sheet.page.rect, pixmap=sheet.page.get_pixmap(dpi=10))
    assert needs_ocr(sheet.saved())


def test_a_garbled_text_layer_needs_ocr(sheet):
    sheet.lines(50, 100, ["!#$% &'(# )*+$ ,!#/ %&$# (')!"] * 20)
    assert needs_ocr(sheet.saved())
