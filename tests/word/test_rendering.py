import io
import shutil
import subprocess
import zipfile

import docx
import pytest
from docx.shared import Inches, Pt, RGBColor
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from core.word import blocks as b
from core.word.markdown import parse
from core.word.render import render
from tests.word.papers import find, lines, made, opened, parts, picture, saved
from utils.errors import SpecdeskError


def test_a_lone_top_heading_and_labelled_lines_become_the_title_block():
    content = made("# Pump memo\n**To:** Dana\n**From**: Lee\n\n---\n## Scope\nTwo pumps.")
    assert lines(content) == [
        ("Title", "Pump memo"),
        ("Document Details", "To\tDana"),
        ("Document Details", "From\tLee"),
        ("Heading 1", "Scope"),
        ("Body Text", "Two pumps."),
    ]
    properties = opened(content).core_properties
    assert (properties.title, properties.author) == ("Pump memo", "Lee")


def test_several_top_headings_stay_headings():
    assert lines(made("# One\n# Two")) == [("Heading 1", "One"), ("Heading 1", "Two")]


def test_front_matter_is_text_and_sets_the_page():
    content = made(
        "\ufeff---\r\ntitle: 'A: B'\r\nsection: 08.10\r\ncc:\r\n - Al\r\n - Bo\r\n"
        "paper: A4\r\nfooter: Acme\r\n---\r\nText"
    )
    assert [text for _, text in lines(content)] == ["A: B", "Section\t08.10", "CC\tAl, Bo", "Text"]
    section = opened(content).sections[0]
    assert round(section.page_width.mm) == 210
    assert section.header.paragraphs[0].text == "A: B"
    assert section.footer.paragraphs[0].text == "Acme\tPage 1 of 1"
    assert " PAGE " in section.footer._element.xml


def test_the_contents_are_a_filled_field_whose_links_lead_to_the_headings():
    content = made("# T\n[TOC]\n## One\n### Deep\n\\newpage\n## Two\nSee [it](#one).")
    entries = find(content, "//w:sdt//w:hyperlink")
    assert [entry.xpath("*/*[local-name()='t']/text()") for entry in entries] == [
        ["One", "1"],
        ["Deep", "1"],
        ["Two", "2"],
    ]
    assert find(content, "//w:instrText")[0].text.startswith(" TOC ")
    assert set(find(content, "//@w:anchor")) <= set(find(content, "//w:bookmarkStart/@w:name"))
    assert len(find(content, "//@w:anchor")) == 4
    assert not find(made("# T\n## One\n## Two\n## Three"), "//w:sdt")


def test_lists_nest_and_each_starts_from_its_own_number():
    content = made("1. a\n   1. b\n      - c\n2. d\n\nText\n\n1. e\n\nMore\n\n7. f")
    assert find(content, "//w:ilvl/@w:val") == ["0", "1", "2", "0", "0", "0"]
    a, _, _, d, e, f = find(content, "//w:numId/@w:val")
    assert a == d and len({a, e, f}) == 3
    start = f"//w:abstractNum[@w:abstractNumId='{f}']/w:lvl[1]/w:start/@w:val"
    assert find(content, start, "word/numbering.xml") == ["7"]


def test_a_table_has_a_coloured_repeating_header_bands_and_every_cell():
    content = made(
        "Table: Pumps\n\n| Tag | gpm |\n|---|---|\n| P\\|1 | 1,200 |\n| P-2 | 5 | spare |"
    )
    table = opened(content).tables[0]
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["Tag", "gpm", ""],
        ["P|1", "1,200", ""],
        ["P-2", "5", "spare"],
    ]
    assert lines(content) == [("Caption", "Table 1. Pumps")]
    assert len(find(content, "//w:tblHeader")) == 1
    assert find(content, "//w:tr[1]//w:shd/@w:fill") == ["1F4E79"] * 3
    assert "band2Horz" in table.style.element.xml
    assert find(content, "//w:tr[2]/w:tc[2]//w:jc/@w:val") == ["right"]


@pytest.mark.parametrize(
    ("markdown", "style", "texts"),
    [
        ("> [!WARNING] Gas\n> Low.", "Callout Warning", ["Gas", "Low."]),
        ("> [!tip]\n> Flush first.", "Callout Tip", ["Tip", "Flush first."]),
        ("> [!NOTE] All on one line.", "Callout Note", ["Note", "All on one line."]),
        ("> **Caution:** Hot.", "Callout Caution", ["Caution", "Hot."]),
        ("> Notes are kept.", "Quote", ["Notes are kept."]),
        ("```python\nif a:\n\tb = '<x>'\n```", "Source Code", ["if a:", "    b = '<x>'"]),
    ],
)
def test_boxes_have_styles_of_their_own(markdown, style, texts):
    assert lines(made(markdown)) == [(style, text) for text in texts]


def test_only_web_and_mail_addresses_become_links():
    content = made(
        "[a](https://x.example/é) [b](file://host/share) [c](javascript:x) <i@x.example>"
    )
    links = opened(content).paragraphs[0].hyperlinks
    assert [link.address for link in links] == ["https://x.example/%C3%A9", "mailto:i@x.example"]
    assert lines(content)[0][1] == "a b c i@x.example"


def test_a_picture_is_captioned_credited_and_fits_the_page():
    manuscript = parse('![Plant](p.webp "By Al")', lambda name: (picture((3000, 1000), "WEBP"), ""))
    content = render(manuscript).content
    shape = opened(content).inline_shapes[0]
    assert (shape.width, round(shape.width / shape.height)) == (Inches(6.5), 3)
    assert lines(content) == [("Caption", "Figure 1. Plant"), ("Figure Credit", "By Al")]
    assert parts(content)["word/media/image.png"].startswith(b"\x89PNG")


def test_a_photograph_taken_sideways_is_turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    content = render(b.Manuscript([b.Picture(picture((60, 40), "JPEG", exif=exif))])).content
    shape = opened(content).inline_shapes[0]
    assert shape.height > shape.width


@pytest.mark.parametrize("source", ["https://x.example/a.png", "notes.txt", "data:image/png,@"])
def test_a_picture_that_cannot_be_had_is_marked_and_told(source):
    rendering = render(parse(f"![Plant]({source})", lambda name: (b"text", "")))
    assert lines(rendering.content) == [("Body Text", "[Picture not included: Plant]")]
    assert "left out" in rendering.notices[0]


def test_east_asian_text_names_its_language_and_joins_without_spaces():
    content = made("定格出力\nです。\n\n출력\n\n# 仕様")
    assert find(content, "//w:lang/@w:eastAsia") == ["ja-JP", "ja-JP", "ko-KR", "ja-JP"]
    assert lines(content)[0][1] == "定格出力です。"


def test_a_footnote_is_a_real_one():
    content = made("Sized.[^a]\n\n[^a]: By [the book](https://x.example).")
    (number,) = find(content, "//w:footnoteReference/@w:id")
    note = find(content, f"string(//w:footnote[@w:id={number}])", "word/footnotes.xml")
    assert note == " By the book."
    assert b"x.example" in parts(content)["word/_rels/footnotes.xml.rels"]


def test_plain_text_in_blocks_is_never_markup():
    text = "**a** <b> [c](http://d) {{title}} \x00&"
    content = render(b.Manuscript([b.Paragraph(text), b.Table([text], [[text]])])).content
    assert lines(content)[0][1] == opened(content).tables[0].cell(1, 0).text
    assert lines(content)[0][1] == text.replace("\x00", "")


def firm_template(*body):
    document = docx.Document()
    document.styles["Heading 1"].font.color.rgb = RGBColor(0x80, 0, 0x20)
    document.styles["Heading 1"].element.styleId = "berschrift1"
    document.styles["Normal"].font.size = Pt(10)
    header = document.sections[0].header.paragraphs[0]
    for piece in ("Acme | {{pro", "ject}}"):
        header.add_run(piece)
    for line in body:
        document.add_paragraph(line)
    document.add_picture(io.BytesIO(picture()))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts(saved(document)).items():
            archive.writestr(name, content.replace(b"document.main+", b"template.main+"))
    return stream.getvalue()


def test_a_template_gives_its_styles_header_and_colour_but_not_its_sample_text():
    markdown = "---\ntitle: T\nproject: Mill\n---\n# Scope\n| A |\n|---|\n| 1 |"
    content = made(markdown, firm_template("Old words"))
    assert [text for _, text in lines(content)] == ["T", "Project\tMill", "Scope"]
    assert "berschrift1" in find(content, "//w:pStyle/@w:val")
    assert find(content, "//w:tr[1]//w:shd/@w:fill") == ["800020"]
    section = opened(content).sections[0]
    assert section.header.paragraphs[0].text == "Acme | Mill"
    assert "Page" in section.footer.paragraphs[0].text
    assert not [name for name in parts(content) if "media" in name]


def test_a_template_with_a_place_for_the_content_keeps_its_own_layout():
    rendering = render(parse("# T\nBody"), firm_template("RE: {{title}}", "{{content}}", "Yours"))
    assert [text for _, text in lines(rendering.content)] == ["RE: T", "Body", "Yours"]
    assert "{{project}}" in rendering.notices[0]


@pytest.mark.parametrize(
    ("markdown", "template", "cause"),
    [
        (">" * 60 + " deep", None, "nested"),
        ("|a" * 64 + "|\n" + "|-" * 64 + "|", None, "64 columns"),
        ("x" * 2_000_001, None, "limit"),
        ("text", b"%PDF-1.7", "not a DOCX"),
    ],
    ids=["nesting", "columns", "length", "template"],
)
def test_what_is_past_a_limit_is_refused(markdown, template, cause):
    with pytest.raises(SpecdeskError, match=cause):
        made(markdown, template)


PIECES = ["# ", "- ", "1. ", "> ", "> [!NOTE]", "\n", "\n\n", "  ", "**", "`", "```", "|", "|-|\n"]
PIECES += [
    "a",
    "语",
    "\x0b",
    "![x](y)",
    "[^1]",
    "[^1]: ",
    "<b>",
    "<br>",
    "---",
    "[TOC]",
    ":",
    "[ ] ",
]


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_markdown_gives_a_file_that_opens(pieces):
    assert len(opened(made("".join(pieces))).sections) == 1


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_finds_the_headings_on_the_pages_that_the_contents_give(tmp_path):
    import pymupdf

    prose = "The lead boiler modulates to hold the supply temperature at its set point. " * 9
    table = "| Tag | Service |\n|---|---|\n" + "| P-1 | Heating water |\n" * 14
    sections = (f"## Part {n}x\n{prose}\n\n{table if n % 2 else prose}\n" for n in range(8))
    content = made("# Narrative\n" + "\n".join(sections))
    (tmp_path / "a.docx").write_bytes(content)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "a.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=240)
    with pymupdf.open(tmp_path / "a.pdf") as pdf:
        texts = [page.get_text() for page in pdf]
    actual = [max(p for p, text in enumerate(texts, 1) if f"Part {n}x" in text) for n in range(8)]
    stated = map(int, find(content, "//w:sdt//w:hyperlink/w:r[last()-1]/w:t/text()"))
    # Without Calibri or its twin Carlito, lines break elsewhere.
    assert all(abs(ours - theirs) <= 1 for ours, theirs in zip(stated, actual, strict=True))
    assert f"Page {len(texts)} of {len(texts)}" in texts[-1]


def test_the_contents_carry_the_numbers_that_a_template_gives_its_headings():
    document = docx.Document()
    numbered = document.styles["List Number"].element.pPr.numPr
    document.styles["Heading 1"].element.pPr._insert_numPr(numbered)
    content = made("[TOC]\n# Scope\n# Cost", saved(document))
    assert find(content, "//w:sdt//w:hyperlink/w:r[1]/w:t/text()") == ["1. Scope", "2. Cost"]


def test_emphasis_needs_no_space_in_chinese():
    runs = opened(made("见**「锅炉」**和**注意：**请检查")).paragraphs[0].runs
    assert [one.text for one in runs if one.bold] == ["「锅炉」", "注意："]


def test_two_spaces_nest_an_item_under_a_number():
    content = made("3. A\n  - a\n  - b\n4. B\n  1. c\n 5. C")
    assert find(content, "//w:ilvl/@w:val") == ["0", "1", "1", "0", "1", "0"]
    outer = set(find(content, "//w:numPr[w:ilvl/@w:val='0']/w:numId/@w:val"))
    assert len(outer) == 1
    assert find(made("- - a - b\n  - c"), "//w:ilvl/@w:val") == ["0", "1", "1"]


def test_lettered_lines_stay_lines_but_an_initial_does_not_make_one():
    assert lines(made("Provide:\na. Pumps\nb. Fans"))[0][1] == "Provide:\na. Pumps\nb. Fans"
    assert lines(made("Ask\nB. Lee"))[0][1] == "Ask B. Lee"


def test_a_comment_of_several_paragraphs_is_left_out():
    assert lines(made("<!-- Fee\n\nprivate -->\nKept")) == [("Body Text", "Kept")]
    assert lines(made("<!-- Never closed\n\nKept"))[-1] == ("Body Text", "Kept")
