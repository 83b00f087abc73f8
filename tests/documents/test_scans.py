"""Scans are made from a vector page, so what they say and where is known."""

import io

import numpy as np
import pymupdf
import pytest
from PIL import Image

from core.documents.model import DOUBTFUL
from core.documents.ocr.numerals import checked
from core.documents.reader import Reader

SCHEDULE = [["TAG", "FLOW", "HP", "QTY"], ["P-1", "9000", "7.5", "9"], ["P-2", "1,260", "-", "6"]]
DPI = 200


def drawing():
    """A ruled schedule whose header is white on black. Cells are 60 by 20, from (20, 40)."""
    page = pymupdf.open().new_page(width=300, height=150)
    page.insert_text((20, 30), "HEATING WATER PUMP SCHEDULE", fontsize=10)
    for row, texts in enumerate(SCHEDULE):
        for column, text in enumerate(texts):
            x, y = 20 + 60 * column, 40 + 20 * row
            page.draw_rect((x, y, x + 60, y + 20), width=0.5, fill=None if row else (0, 0, 0))
            page.insert_text((x + 8, y + 14), text, fontsize=10, color=[float(not row)] * 3)
    return page


def picture(page):
    return page.get_pixmap(dpi=DPI).pil_image()


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **{"dpi": (DPI, DPI), **options})
    return buffer.getvalue()


def words(page):
    return {word.text: word for line in page.lines for word in line.words}


def body(rows, page):
    return rows(page.tables[0])[-2:]


def test_a_table_in_pixels_becomes_a_table_of_trusted_words(read, rows):
    (page,) = read("scan.png", saved(picture(drawing()))).pages
    assert body(rows, page) == SCHEDULE[1:]
    assert {"TAG", "FLOW", "HP", "QTY"} <= set(words(page))
    assert page.ocr
    assert page.paragraphs[0].text == "HEATING WATER PUMP SCHEDULE"
    assert all(DOUBTFUL <= words(page)[text].confidence < 1 for text in ("9000", "7.5", "9", "6"))
    assert words(page)["9000"].box.holds(99, 70)


@pytest.mark.parametrize("degrees", [3, 88, 180, 270])
def test_a_turned_scan_reads_the_same_with_boxes_where_they_are_displayed(read, rows, degrees):
    turned = picture(drawing()).rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white")
    (page,) = read("scan.jpg", saved(turned, "JPEG")).pages
    assert body(rows, page) == SCHEDULE[1:]
    place = complex(99 - 150, 70 - 75) * np.exp(-1j * np.radians(degrees))
    word = words(page)["9000"]
    assert word.box.holds(place.real + page.width / 2, place.imag + page.height / 2)
    assert word.angle == round(degrees / 90) * 90


def test_a_photograph_is_displayed_as_its_camera_was_held(read):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = picture(drawing()).rotate(90, expand=True)
    (page,) = read("photo.jpg", saved(sideways, "JPEG", exif=exif)).pages
    assert words(page)["9000"].box.holds(99, 70)


def test_each_frame_of_a_fax_is_a_page(read, rows):
    whole = picture(drawing()).convert("L")
    fax = whole.resize((whole.width, whole.height // 2)).point(lambda tone: 255 * (tone > 190), "1")
    options = {"save_all": True, "append_images": [fax], "dpi": (DPI, DPI // 2)}
    document = read("fax.tif", saved(Image.new("1", fax.size, 1), "TIFF", **options))
    assert words(document.pages[1])["9000"].box.holds(99, 70)
    assert document.notices == ["fax.tif: no text was found in the picture on page 1."]


def test_a_vertical_header_is_read(read):
    page = drawing()
    page.insert_text((282, 110), "VOLTAGE", fontsize=10, rotate=90)
    assert words(read("scan.png", saved(picture(page))).pages[0])["VOLTAGE"].angle == 90


def test_highlighter_a_red_box_and_an_arrow_are_marks_and_not_rules(read, rows):
    page = drawing()
    page.draw_rect((24, 64, 130, 77), color=None, fill=(1, 1, 0.2), overlay=False)
    page.draw_rect((84, 83, 120, 98), color=(1, 0, 0))
    page.draw_line((100, 140), (100, 112), color=(1, 0, 0))
    page.draw_polyline([(96, 113), (100, 104), (104, 113)], color=None, fill=(1, 0, 0))
    (found,) = read("marked.png", saved(picture(page))).pages
    marks = {mark.kind: mark for mark in found.marks}
    assert marks["highlight"].box.holds(99, 70)
    assert marks["box"].box.holds(99, 90)
    assert marks["arrow"].target == pytest.approx((100, 104), abs=3)
    assert body(rows, found) == SCHEDULE[1:]


def test_a_smudged_or_struck_number_is_never_trusted(read):
    page = drawing()
    page.draw_oval((94, 67, 98.5, 73.5), fill=(0, 0, 0))
    page.insert_text((20, 125), "RATED 125 PSIG", fontsize=10)
    page.draw_line((19, 121.5), (102, 121.5), width=0.6)
    (found,) = read("smudged.png", saved(picture(page))).pages
    (smudged,) = [word for word in words(found).values() if word.box.holds(103, 70)]
    assert smudged.text == "9000" or smudged.confidence < DOUBTFUL
    assert words(found)["125"].confidence < DOUBTFUL


def ink(*pieces):
    page = pymupdf.open().new_page(width=60, height=20)
    x = 2
    for text, size, lift in pieces:
        page.insert_text((x, 14 - lift), text, fontsize=size)
        x += pymupdf.get_text_length(text, fontsize=size) + 0.4
    return (np.asarray(page.get_pixmap(dpi=300, colorspace="gray").pil_image()) < 150).view(
        np.uint8
    )


@pytest.mark.parametrize(
    ("printed", "read_as", "result"),
    [
        ([("1,700", 10, 0)], "1,700", ("1,700", True)),
        ([("1,700", 10, 0)], "1.700", ("1.700", False)),
        ([("7.5", 10, 0)], "75", ("75", False)),
        ([("150", 10, 0), ("2", 6, 3.5)], "1502", ("150²", True)),
        ([("4", 10, 0), ("3", 6, 3), ("/", 10, 0), ("4", 6, 0)], "43/4", ("4 3/4", True)),
    ],
)
def test_a_reading_is_checked_against_the_ink(printed, read_as, result):
    assert checked(read_as, ink(*printed)) == result


def scanned_pdf(*prose):
    document = pymupdf.open()
    page = document.new_page(width=300, height=150)
    page.insert_image(page.rect, stream=saved(picture(drawing())))
    page.add_highlight_annot(pymupdf.Rect(24, 64, 130, 77))
    for text in prose:
        document.new_page().insert_textbox((50, 50, 550, 750), text)
    return document.tobytes(deflate=True)


def test_a_skim_s_ocr_is_kept_for_the_read_along_with_annotations(reader, rows, tmp_path):
    path = tmp_path / "scan.pdf"
    path.write_bytes(scanned_pdf())
    source = reader.open(path)
    assert "P-1  9000  7.5  9" in reader.skim(source).texts[0]
    path.unlink()
    (page,) = reader.read(source).pages
    assert body(rows, page) == SCHEDULE[1:]
    assert [mark.kind for mark in page.marks] == ["highlight"]


def test_a_skim_does_no_ocr_when_the_text_says_enough(tmp_path):
    path = tmp_path / "manual.pdf"
    path.write_bytes(scanned_pdf(*["Provide pumps as scheduled. " * 50] * 2))
    with Reader(None, 1) as reader:
        skim = reader.skim(reader.open(path))
    assert (skim.unread, skim.texts[0]) == ([1], "")


def test_a_schedule_pasted_as_a_picture_among_text_is_read(read, rows):
    page = pymupdf.open().new_page()
    page.insert_textbox((50, 50, 550, 300), "Provide pumps as in the schedule below. " * 20)
    table = drawing().get_pixmap(dpi=DPI, clip=(15, 35, 265, 105))
    page.insert_image((100, 600, 400, 684), pixmap=table)
    document = read("sheet.pdf", page.parent.tobytes(deflate=True))
    assert body(rows, document.pages[0]) == SCHEDULE[1:]
    assert "is a picture" in document.notices[0]
