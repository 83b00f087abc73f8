import io
import zipfile

import docx
import pytest

SPACES = 'xmlns:w="w" xmlns:mc="mc"'


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, look=""):
    return f"<w:p><w:pPr>{look}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def item(text, level, number=1):
    return paragraph(
        text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    )


def styled(text, style, look=""):
    return paragraph(text, f'<w:pStyle w:val="{style}"/>{look}')


def level(index, kind, pattern, extra=""):
    return (
        f'<w:lvl w:ilvl="{index}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{pattern}"/>{extra}</w:lvl>'
    )


NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + level(0, "decimal", "PART %1 -", '<w:pStyle w:val="PRT"/>')
    + level(1, "decimalZero", "%1.%2", '<w:pStyle w:val="ART"/>')
    + level(2, "upperLetter", "%3.")
    + level(3, "lowerRoman", "(%4)")
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="2"><w:startOverride w:val="5"/></w:lvlOverride></w:num>'
)
STYLES = (
    "".join(
        f'<w:style w:styleId="{name}">'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        for name in ("PRT", "ART")
    )
    + '<w:style w:styleId="Child"><w:basedOn w:val="ART"/></w:style>'
    '<w:style w:styleId="CMT"><w:rPr><w:vanish/></w:rPr></w:style>'
)


@pytest.fixture
def word(read):
    def word(*body, footnotes=""):
        parts = {"numbering": NUMBERING, "styles": STYLES, "footnotes": footnotes}
        links = "".join(f'<Relationship Id="{k}" Type="x/{k}" Target="{k}.xml"/>' for k in parts)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as package:
            package.writestr("word/_rels/document.xml.rels", f"<all>{links}</all>")
            for name, xml in (parts | {"document": f"<w:body>{''.join(body)}</w:body>"}).items():
                package.writestr(f"word/{name}.xml", f"<w:{name} {SPACES}>{xml}</w:{name}>")
        return read("spec.docx", buffer.getvalue())

    return word


def texts(document):
    return [paragraph.text for paragraph in document.pages[0].paragraphs]


def test_automatic_numbers_begin_their_paragraphs(word):
    document = word(
        styled("GENERAL", "PRT"),
        styled("PRODUCTS", "PRT"),
        styled("BOILERS", "ART"),
        item("Casing", 2),
        item("Steel", 3),
        item("Painted", 3),
        item("Burner", 2),
        item("Gas", 3),
        styled("PUMPS", "Child"),
        item("Seal", 2),
        item("Motor", 2, number=2),
        item("Base", 2, number=2),
        styled("Unnumbered", "ART", '<w:numPr><w:numId w:val="0"/></w:numPr>'),
    )
    assert texts(document) == [
        "PART 1 - GENERAL", "PART 2 - PRODUCTS", "2.01 BOILERS", "A. Casing", "(i) Steel",
        "(ii) Painted", "B. Burner", "(i) Gas", "2.02 PUMPS", "A. Seal", "E. Motor", "F. Base",
        "Unnumbered",
    ]  # fmt: skip
    article = document.pages[0].paragraphs[2]
    assert (article.level, article.style) == (1, "ART")


def test_tracked_changes_are_accepted_and_a_deleted_item_gives_up_its_number(word):
    gone = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
    document = word(
        styled(gone, "PRT", "<w:rPr><w:del/></w:rPr>"),
        styled(run("NOx ") + gone + f"<w:ins>{run('20')}</w:ins>" + run(" ppm"), "PRT"),
    )
    assert texts(document) == ["PART 1 - NOx 20 ppm"]
    assert "tracked changes" in document.notices[0]


def test_hidden_and_struck_text_is_left_out_with_a_notice(word):
    document = word(
        styled("Retain one of the options below.", "CMT"),
        paragraph(run("Rated ") + run("125 ", "<w:strike/>") + run("160", '<w:strike w:val="0"/>')),
    )
    assert texts(document) == ["Rated 160"]
    assert len(document.notices) == 2


def test_a_text_box_is_read_once_and_a_content_control_in_place(word):
    box = f"<w:txbxContent>{paragraph('In the box')}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    document = word(
        paragraph(run("Anchor") + f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"),
        f"<w:sdt><w:sdtPr/><w:sdtContent>{paragraph('Chosen')}</w:sdtContent></w:sdt>",
    )
    assert texts(document) == ["Anchor", "In the box", "Chosen"]


def test_raised_text_footnotes_and_symbols_keep_their_meaning(word):
    raised = '<w:vertAlign w:val="superscript"/>'
    document = word(
        paragraph(run("150") + run("2", raised) + run(" psi at 180") + run("o", raised) + run("F")),
        paragraph(
            '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>'
            + run(" 95")
            + '<w:r><w:footnoteReference w:id="4"/></w:r>'
        ),
        footnotes=f'<w:footnote w:id="4">{paragraph("At full fire.")}</w:footnote>',
    )
    assert texts(document) == ["150² psi at 180°F", "≥ 95¹", "¹ At full fire."]


def test_a_sentence_broken_over_paragraphs_is_one_again(word):
    start = "A. Provide units whose performance ratings have been determined by"
    assert texts(word(paragraph(start), paragraph("testing."), paragraph("b. Next."))) == [
        f"{start} testing.",
        "b. Next.",
    ]


def test_merged_and_nested_cells_keep_their_places(read, rows):
    source = docx.Document()
    table = source.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Tag"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Water"
    for row, column, text in ((1, 1, "EWT"), (1, 2, "LWT"), (2, 0, "B-1"), (2, 1, "110")):
        table.cell(row, column).text = text
    inner = table.cell(2, 2).add_table(1, 2)
    inner.cell(0, 0).text, inner.cell(0, 1).text = "Summer", "140"
    source.add_table(1, 1).cell(0, 0).text = "A framed note."
    buffer = io.BytesIO()
    source.save(buffer)
    outer, nested, note = read("schedule.docx", buffer.getvalue()).pages[0].blocks()
    assert rows(outer) == [
        ["Tag", "Water", "Water"],
        ["Tag", "EWT", "LWT"],
        ["B-1", "110", "Summer\n140"],
    ]
    assert (rows(nested), note.text) == ([["Summer", "140"]], "A framed note.")
