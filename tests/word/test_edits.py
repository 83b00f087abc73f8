import copy
from xml.sax.saxutils import escape

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from core.word import blocks as b
from core.word.edits import edited
from core.word.markdown import parse, parse_fragment
from core.word.reading import Reading
from core.word.transcript import as_markdown
from tests.word.papers import NAMES, find, lines, made, opened, parts, picture, saved, with_xml
from utils.errors import SpecdeskError


def r(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def p(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def edit(content, method, *arguments, **options):
    result = edited(
        content, "a.docx", lambda editor: getattr(editor, method)(*arguments, **options)
    )
    return result or content


def md(text):
    return parse_fragment(text, lambda name: (picture(), ""), under_title=True).blocks


def accepted(content):
    return "".join(find(content, "//w:t/text()"))


def rejected(content, author="Lee"):
    theirs = f"ancestor::w:ins[@w:author='{author}']"
    return "".join(find(content, f"//w:t[not({theirs})]/text() | //w:delText/text()"))


def test_text_split_across_runs_is_replaced_in_its_own_formatting():
    before = with_xml(
        p(r("Provide "), r("Ac", "<w:b/>"), "<w:proofErr/>", r("me pumps", "<w:i/>"), r("."))
    )
    after = edit(before, "search_replace", "Provide Acme pumps", "Provide Zenith pumps")
    runs = [(one.text, one.bold, one.italic) for one in opened(after).paragraphs[0].runs]
    assert runs == [
        ("Provide ", None, None),
        ("Zenith", True, None),
        (" pumps", None, True),
        (".", None, None),
    ]


def test_tables_headers_footers_and_both_copies_of_a_text_box_are_searched():
    box = f"<w:txbxContent>{p(r('Ac'), r('me'))}</w:txbxContent>"
    shape = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    document = opened(with_xml(p(f"<w:r><mc:AlternateContent>{shape}</mc:AlternateContent></w:r>")))
    document.add_table(1, 1).cell(0, 0).add_table(1, 1).cell(0, 0).text = "Acme"
    document.sections[0].header.paragraphs[0].text = "Acme"
    document.sections[0].footer.paragraphs[0].text = "Acme"
    counts = []
    after = edited(saved(document), "a", lambda e: counts.append(e.search_replace("Acme", "Zed")))
    assert counts == [4]
    assert accepted(after) == "ZedZedZed"
    assert not any(b"Acme" in content for content in parts(after).values())


def test_a_search_sees_through_curly_quotes_but_not_through_pictures_or_deleted_text():
    deleted = '<w:del w:id="1" w:author="A"><w:r><w:delText>old</w:delText></w:r></w:del>'
    before = with_xml(
        p(r("Owner’s\xa0rep")), p(r("a"), "<w:r><w:drawing/></w:r>", r("b")), p(deleted)
    )
    floating = with_xml(p(r("a"), "<w:r><w:drawing><wp:anchor/></w:drawing></w:r>", r("b")))
    assert find(edit(floating, "search_replace", "ab", "x"), "//w:p[.//wp:anchor]//w:t/text()") == [
        "x"
    ]
    assert accepted(edit(before, "search_replace", "Owner's rep", "Agent")) == "Agentab"
    for absent in ("ab", "old", "owner"):
        assert edited(before, "a", lambda e, text=absent: e.search_replace(text, "x")) is None


def test_a_tracked_change_marks_only_the_words_that_differ():
    before = with_xml(p(r("Rated 1,440 MBH", "<w:b/>")))
    after = edit(before, "search_replace", "Rated 1,440 MBH", "Rated 1,500 MBH", tracked_by="Lee")
    assert find(after, "//w:del[@w:author='Lee'][@w:date]/w:r[w:rPr/w:b]/w:delText/text()") == [
        "1,440"
    ]
    assert find(after, "//w:ins[@w:author='Lee']/w:r[w:rPr/w:b]/w:t/text()") == ["1,500"]
    assert Reading(after, "a").tracked_changes() == 2


WRAPPERS = [
    "{}",
    '<w:hyperlink w:anchor="x">{}</w:hyperlink>',
    '<w:ins w:id="{id}" w:author="Al">{}</w:ins>',
    "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
]
TEXT = st.text("ab <", max_size=5)


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(TEXT, st.sampled_from(WRAPPERS)), min_size=1, max_size=6),
    st.text("ab ", min_size=1, max_size=3),
    TEXT,
)
def test_replacing_agrees_with_plain_text_and_rejecting_gives_the_original(pieces, search, new):
    runs = (wrap.format(r(text), id=n) for n, (text, wrap) in enumerate(pieces))
    before, text = with_xml(p(*runs)), "".join(text for text, _ in pieces)
    assert accepted(edit(before, "search_replace", search, new)) == text.replace(search, new)
    tracked = edit(before, "search_replace", search, new, tracked_by="Lee")
    assert (accepted(tracked), rejected(tracked)) == (text.replace(search, new), text)
    assert not find(tracked, "//w:ins//w:ins")
    assert len(ids := find(tracked, "//@w:id")) == len(set(ids))


def test_what_an_edit_does_not_touch_is_saved_as_it_was():
    unknown = '<w:p><x:thing xmlns:x="urn:x" x:kept="1"> </x:thing><!-- a remark --></w:p>'
    before = with_xml(unknown, p(r("Acme")), p(r("Other", "<w:caps/>")))
    after = edit(before, "search_replace", "Acme", "Zed")
    old, new = parts(before), parts(after)
    assert list(old) == list(new)
    assert [name for name in old if old[name] != new[name]] == ["word/document.xml"]
    for place in (1, 3):
        same = (etree.tostring(find(one, f"//w:p[{place}]")[0]) for one in (before, after))
        assert len(set(same)) == 1


REPORT = "# T\n[TOC]\n## Scope\nOld scope.\n### Detail\nMore.\n## Cost\nSome money.\n\nSome time."


def body(content):
    return [text for _, text in lines(content)[1:]]


@pytest.mark.parametrize(
    ("method", "arguments", "expected"),
    [
        ("append", ("End.",), "Scope|Old scope.|Detail|More.|Cost|Some money.|Some time.|End."),
        (
            "insert",
            ("N", "scope", False),
            "Scope|N|Old scope.|Detail|More.|Cost|Some money.|Some time.",
        ),
        (
            "insert",
            ("## N", "Scope", False),
            "Scope|Old scope.|Detail|More.|N|Cost|Some money.|Some time.",
        ),
        (
            "insert",
            ("N", "money", True),
            "Scope|Old scope.|Detail|More.|Cost|N|Some money.|Some time.",
        ),
        ("replace", ("N", "## Scope"), "Scope|N|Cost|Some money.|Some time."),
        ("replace", ("## Aim\nN", "Scope"), "Aim|N|Cost|Some money.|Some time."),
        ("replace", ("", "Scope"), "Cost|Some money.|Some time."),
        ("replace", ("N", "Some", 2), "Scope|Old scope.|Detail|More.|Cost|Some money.|N"),
    ],
)
def test_text_goes_where_its_anchor_says_and_our_contents_follow(method, arguments, expected):
    after = edit(made(REPORT), method, md(arguments[0]), *arguments[1:])
    assert "|".join(body(after)) == expected
    headings = [text for style, text in lines(after) if style.startswith("Heading")]
    assert find(after, "//w:sdt//w:hyperlink/w:r[1]/w:t/text()") == headings
    assert set(find(after, "//@w:anchor")) <= set(find(after, "//w:bookmarkStart/@w:name"))


@pytest.mark.parametrize(("anchor", "cause"), [("Some", "2 paragraphs"), ("Absent", "not found")])
def test_an_anchor_that_is_not_one_place_changes_nothing(anchor, cause):
    with pytest.raises(SpecdeskError, match=cause):
        edit(made(REPORT), "replace", md("N"), anchor)


def test_the_whole_body_can_be_replaced_under_the_same_footer():
    before = made("---\ntitle: Old\nfooter: Acme\n---\n![x](y)\n\nSecret[^1]\n\n[^1]: Secret note")
    after = edit(before, "replace_all", parse("# New\nText"))
    assert lines(after) == [("Title", "New"), ("Body Text", "Text")]
    assert opened(after).sections[0].footer.paragraphs[0].text.startswith("Acme")
    assert not any(b"Secret" in part or b"PNG" in part for part in parts(after).values())


def test_a_new_clause_takes_the_numbering_and_font_of_its_neighbour():
    document = docx.Document()
    for text in ("First", "Last"):
        document.add_paragraph(style="List Number").add_run(text).font.name = "Courier New"
    after = edit(saved(document), "insert", md("A **new** one"), "1. First", False)
    assert as_markdown(Reading(after, "a")) == "1. First\n2. A **new** one\n3. Last"
    assert {one.font.name for one in opened(after).paragraphs[1].runs} == {"Courier New"}


def test_a_removed_section_leaves_its_page_setup_and_no_half_of_a_comment():
    document = docx.Document()
    document.add_heading("Gone")
    first = document.add_paragraph("Commented")
    document.add_section()
    document.add_heading("Kept")
    document.add_comment([first.runs[0]], "Why?")
    mark = copy.deepcopy(find(saved(document), "//w:commentRangeStart")[0])
    mark.tag = mark.tag.replace("commentRange", "bookmark")
    first._p.append(mark)
    after = edit(saved(document), "replace", [], "Gone")
    assert len(opened(after).sections) == 2
    assert not list(opened(after).comments) and not find(after, "//w:commentRangeStart")
    assert find(after, "//w:body/w:bookmarkStart")


def test_a_cell_whose_paragraph_is_removed_still_has_one():
    after = edit(made("| A | B |\n|---|---|\n| x | y |"), "replace", [], "x")
    assert [len(cell.paragraphs) for cell in opened(after).tables[0].rows[1].cells] == [1, 1]


def test_a_table_added_beside_another_stays_apart_and_captions_are_counted_anew():
    before = made("Table: Old\n\n| A |\n|---|\n| cell |")
    after = edit(before, "insert", [b.Table(["B"], [["1"]])], "cell", False)
    assert not find(after, "//w:tbl[following-sibling::*[1][self::w:tbl]]")
    after = edit(after, "insert", [b.Table(["C"], [["2"]], "New")], "Old", True)
    assert [text for _, text in lines(after)] == ["Table 1. New", "Table 2. Old"]


def test_a_comment_holds_just_its_words_and_joins_those_already_there():
    document = opened(with_xml(p(r("The gas pre"), r("ssure is low"))))
    document.add_comment(document.paragraphs[0].runs[0], "First", "Al")
    after = edit(saved(document), "comment", "pressure", "Confirm <it>\nsoon", "Dana Lee")
    told = [(one.author, one.text) for one in opened(after).comments]
    assert told == [("Al", "First"), ("Dana Lee", "Confirm <it>\nsoon")]
    assert [one.about for one in Reading(after, "a").comments()] == ["The gas pre", "pressure"]
    assert accepted(after) == "The gas pressure is low"


def test_a_document_reads_back_as_the_markdown_that_made_it():
    markdown = (
        "# Memo\n\n## Scope\n\nUse **two** pumps, *not* 2\\*3, from [Acme](<https://x.example>).[^1]"
        "\n\n1. One\n   - Deep\n2. Two\n\n| A | B |\n|---|---|\n| x\\|y | 1<br>2 |\n\n"
        "> [!WARNING] Gas\n>\n> Low.\n\n[^1]: A note."
    )
    assert as_markdown(Reading(made(markdown), "a")) == markdown


def test_a_file_with_entities_is_refused():
    from core.word.package import Package

    package = Package(parts(made("Text")))
    xml = f'<!DOCTYPE d [<!ENTITY e "x">]><w:document xmlns:w="{NAMES["w"]}"><w:body/></w:document>'
    package.add("word/document.xml", xml.encode(), "application/xml")
    with pytest.raises(SpecdeskError, match="damaged"):
        Reading(package.save(), "a.docx")


def test_a_tracked_change_of_formatting_survives_on_both_sides_of_a_replacement():
    change = '<w:b/><w:rPrChange w:id="1" w:author="Al"><w:rPr/></w:rPrChange>'
    after = edit(with_xml(p(r("one two three", change))), "search_replace", "two", "2")
    assert len(set(find(after, "//w:rPrChange/@w:id"))) == len(find(after, "//w:r")) == 3


def field(text):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = "<w:r><w:instrText>REF a</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + r(text) + mark("end")


@pytest.mark.parametrize("tracked_by", [None, "Lee"])
@pytest.mark.parametrize(
    ("search", "new", "in_field"),
    [
        ("See Table 2 now", "Use Table 2 later", "Table 2"),
        ("Table 2", "Table 2 too", "Table 2"),
        ("Table 2", "new Table 2", "Table 2"),
        ("Table 2", "Table no. 2", "Table no. 2"),
        ("Table 2 now", "it", ""),
    ],
)
def test_a_search_crosses_a_field_and_adds_nothing_that_an_update_would_wipe(
    search, new, in_field, tracked_by
):
    before, text = with_xml(p(r("See "), field("Table 2"), r(" now"))), "See Table 2 now"
    after = edit(before, "search_replace", search, new, tracked_by=tracked_by)
    assert accepted(after) == text.replace(search, new)
    assert "".join(find(after, "//w:t[count(preceding::w:fldChar) = 2]/text()")) == in_field
    assert not tracked_by or rejected(after) == text


def test_words_that_stay_keep_their_formatting_and_a_note_keeps_its_place():
    before = with_xml(p(r("one "), r("bold", "<w:b/>"), r(" three")))
    after = edit(before, "search_replace", "one bold three", "1 bold 3")
    assert as_markdown(Reading(after, "a")) == "1 **bold** 3"
    noted = made("By [Acme](https://x.example) or Bell[^1] pumps\n\n[^1]: Note")
    after = edit(noted, "search_replace", "By Acme or Bell pumps", "Fans")
    assert as_markdown(Reading(after, "a")) == "Fans[^1]\n\n[^1]: Note"
    assert not find(after, "//w:hyperlink")


def test_a_controls_prompt_becomes_its_value():
    prompt = r("Click here", '<w:rStyle w:val="PlaceholderText"/>')
    control = f"<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{prompt}</w:sdtContent>"
    after = edit(with_xml(p(f"<w:sdt>{control}</w:sdt>")), "search_replace", "Click here", "Dana")
    assert accepted(after) == "Dana" and not find(after, "//w:showingPlcHdr | //w:rStyle")


def test_symbols_are_read_and_found_and_an_equation_is_not_passed_over():
    degree = '<w:r><w:sym w:font="Symbol" w:char="F0B0"/></w:r>'
    math = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    equation = f'<oMath xmlns="{math}"><r><t>Q</t></r></oMath>'
    at_least = r("\xb3", '<w:rFonts w:ascii="Symbol"/>')
    before = with_xml(p(at_least, r("180"), degree, r("F")), p(r("a "), equation, r(" b")))
    assert as_markdown(Reading(before, "a")) == "≥180°F\n\na *(an equation)* b"
    assert "82 °C" in accepted(edit(before, "search_replace", "180°F", "82 °C"))
    assert edit(before, "search_replace", "a  b", "x") == before


def test_text_beside_a_content_control_goes_where_its_anchor_is():
    heading = f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{r("Scope")}</w:p>'
    before = with_xml(f"<w:sdt><w:sdtContent>{heading}</w:sdtContent></w:sdt>", p(r("Old")))
    assert accepted(edit(before, "insert", md("New"), "Scope", False)) == "ScopeNewOld"
    assert accepted(edit(before, "replace", md("New"), "Scope")) == "ScopeNew"


def test_a_sections_break_follows_inserted_text_and_leaves_no_blank_page_in_a_new_body():
    before = with_xml(f"<w:p><w:pPr><w:sectPr/></w:pPr>{r('One')}</w:p>", p(r("Two")))
    after = edit(before, "insert", md("New"), "One", False)
    assert find(after, "//w:p[w:pPr/w:sectPr]/following::w:t/text()") == ["Two"]
    assert len(opened(edit(before, "replace_all", parse("New"))).sections) == 1


def test_a_replaced_paragraph_hands_on_its_bookmark_and_its_text_box():
    box = f"<w:txbxContent>{p(r('Boxed'))}</w:txbxContent>"
    shape = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    marked = f'<w:bookmarkStart w:id="1" w:name="a"/>{r("Old")}<w:bookmarkEnd w:id="1"/>'
    before = with_xml(p(marked, f"<w:r><mc:AlternateContent>{shape}</mc:AlternateContent></w:r>"))
    after = edit(before, "replace", md("New"), "Old")
    assert accepted(after) == "NewBoxedBoxed"
    assert find(after, "//w:bookmarkStart[@w:name='a']/following::w:t[1]/text()") == ["New"]
    assert accepted(edit(before, "replace", md("New"), "Boxed")) == "OldNewNew"
    with pytest.raises(SpecdeskError, match="text box"):
        edit(before, "comment", "Boxed", "Why?", "Lee")


def test_a_new_heading_takes_the_documents_own_style_and_its_text_no_asides_indent():
    document = docx.Document()
    article = document.styles.add_style("Article", 1)
    article.base_style = document.styles["Heading 1"]
    document.add_paragraph("SCOPE", article)
    document.add_paragraph("A long note to the writer.").paragraph_format.left_indent = 3_000_000
    added = opened(edit(saved(document), "append", md("# COST\nLow."))).paragraphs[2:]
    assert [one.style.name for one in added] == ["Article", "Normal"]
    assert added[1].paragraph_format.left_indent is None


def test_a_comment_finds_its_words_however_they_are_spaced_and_must_say_something():
    before = with_xml(p(r("The end.  Next")))
    (comment,) = Reading(edit(before, "comment", "end. next", "Why?", "Lee"), "a").comments()
    assert comment.about == "end.  Next"
    with pytest.raises(SpecdeskError, match="comment is empty"):
        edit(before, "comment", "end", " ", "Lee")
