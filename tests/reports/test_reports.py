import io
import json
from dataclasses import asdict, replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core.reports.json_file import to_json
from core.reports.markdown import to_markdown
from core.reports.wording import one_line
from core.reports.workbook import workbook_bytes
from core.review.model import Evidence, Finding, Input, Review, Unit

COLUMNS = ["Item", "Schedule", "Specification", "Shop drawing", "Status", "Remarks"]
AWKWARD = [
    '=HYPERLINK("x","y")',
    "+1+1",
    "-2+3",
    "@SUM(A1)",
    "{=1+1}",
    "a | b \\| c",
    "<script>alert(1)</script> &amp;",
    "<r><t>x</r>",
    "![x](picture.png) [y](page.html) **z** `c` ~~s~~ _e_",
    "# heading",
    "1. first",
    "---",
    "1/2",
    "mailto:someone",
]


def boiler_review():
    output = Evidence("OUTPUT (MBH)", "1,440 MBH", "1,440", "M-601.pdf", 1, [1, 2, 3, 4])
    rated = Evidence("Rated output", "410 kW", "Rated output 410 kW", "boiler.pdf", 3)
    clause = Evidence("2.3.A", "Provide a neutralizer.", "A. Provide a neutralizer.", "spec.docx")
    near = Evidence("", "Condensate trap", "Condensate trap", "boiler.pdf", 2)
    fuel = Evidence("FUEL", "Gas", "Gas", "M-601.pdf", 1)
    return Review(
        "compared",
        "boiler",
        "revise_and_resubmit",
        "The output is short.",
        [
            Input("M-601.pdf", "schedule", "a"),
            Input("boiler.pdf", "submittal", "b"),
            Input("spec.docx", "spec", "c"),
        ],
        [Unit("B-1", "X-1500", "mark"), Unit("B-2", None, "not_submitted")],
        [
            Finding(
                "1", None, "Neutralizer", "not_shown", "Not stated.", "rule", None, clause, near
            ),
            Finding("2", "B-1", "Fuel", "complies", "Equal.", schedule=fuel, submitted=fuel),
            Finding("3", "B-2", "Output", "not_shown", "B-2 was not submitted.", schedule=output),
            Finding("4", "B-1", "Output", "deviates", "2.8% short.", "rule", output, None, rated),
            Finding("5", None, "Housekeeping pad", "not_applicable", "Field work.", spec=clause),
        ],
        ["Page 4 of boiler.pdf could not be read."],
    )


def review_saying(text):
    evidence = Evidence(text, text, text, text, 1)
    finding = Finding(text, text, text, "deviates", text, "rule", evidence, evidence, evidence)
    inputs, units = [Input(text, "spec", "a", text)], [Unit(text, text, "mark")]
    return Review("compared", text, "rejected", text, inputs, units, [finding], [text])


def opened(review):
    return openpyxl.load_workbook(io.BytesIO(workbook_bytes(review)))


def rows(sheet):
    return [[value or "" for value in row] for row in sheet.iter_rows(values_only=True)]


def words(sheet):
    return "\n".join(str(value) for row in rows(sheet) for value in row)


def test_the_comparison_has_six_columns_a_spacer_and_a_group_for_each_tag():
    table = rows(opened(boiler_review())["Comparison"])
    assert table[:2] == [COLUMNS, [""] * 6]
    assert [row[0] for row in table[2:]] == [
        *("B-1: X-1500 (marked in the shop drawing)", "Fuel", "Output"),
        *("B-2: Not submitted", "Output"),
        *("All units", "Neutralizer"),
    ]
    assert table[4][1:] == [
        *("1,440 MBH\np. 1, OUTPUT (MBH)", "", "410 kW\np. 3, Rated output"),
        *("Deviates", "2.8% short."),
    ]


def test_the_comparison_is_coloured_frozen_and_ready_to_print():
    sheet = opened(boiler_review())["Comparison"]
    assert len({sheet.cell(row, 5).fill.fgColor.rgb for row in (4, 5, 7)}) == 3
    assert (sheet.freeze_panes, sheet.print_title_rows) == ("A2", "$1:$1")
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight) == ("landscape", 0)


def test_an_open_finding_shows_its_passage_as_no_more_than_the_closest():
    assert "Closest passage: “Condensate trap”" in words(opened(boiler_review())["Comparison"])
    assert "Closest passage: “Condensate trap” (p. 2)" in to_markdown(boiler_review())


def test_findings_are_flat_filterable_and_keep_what_does_not_apply():
    sheet = opened(boiler_review())["Findings"]
    assert sheet.auto_filter.ref == "A1:O6"
    last = dict(zip(rows(sheet)[0], rows(sheet)[-1], strict=True))
    assert [last[name] for name in ("Tag", "Status", "Remarks")] == [
        *("All units", "Not applicable", "Field work.")
    ]


def test_the_summary_gives_the_action_then_deviations_then_counts_and_notices():
    sheet = opened(boiler_review())["Summary"]
    text = words(sheet)
    order = ["Revise and resubmit", "M-601.pdf", "2.8% short.", "Findings by tag", "Page 4 of"]
    assert sorted(order, key=text.index) == order
    assert ["Total", "", 1, "", 2, "", 1, 1, 5] in rows(sheet)


def test_a_deviation_that_tags_share_stands_once_in_the_summary():
    review = boiler_review()
    review.findings[2] = replace(review.findings[3], tag="B-2")
    text = words(opened(review)["Summary"])
    assert text.count("2.8% short.") == 1
    assert "B-1, B-2" in text


def test_a_value_names_its_file_when_the_role_has_several():
    review = boiler_review()
    review.inputs.append(Input("wiring.pdf", "submittal", "d"))
    assert "410 kW\nboiler.pdf, p. 3" in words(opened(review)["Comparison"])


@pytest.mark.parametrize("outcome", ["mismatched", "unsupported", "unreadable"])
def test_a_review_that_compared_nothing_says_why(outcome):
    review = Review(outcome, message="It is a menu.", inputs=[Input("a.pdf", None, "", "a menu")])
    book = opened(review)
    assert book.sheetnames == ["Summary"]
    for text in (words(book["Summary"]), to_markdown(review)):
        assert all(part in text for part in ("Not compared", "It is a menu.", "a.pdf"))
        assert "Suggested action" not in text


def test_rows_grow_with_their_text_and_long_text_continues_in_findings():
    review = boiler_review()
    review.findings[1].reason = "word " * 40
    review.findings[3].reason = "\U0001f525" * 50_000
    book = opened(review)
    heights = book["Comparison"].row_dimensions
    assert 4 * 13 < heights[4].height < heights[5].height <= 409
    assert book["Comparison"]["F5"].value.endswith("[continued in Findings]")
    assert len(book["Findings"]["J3"].value) == 16_000


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_stays_text_in_the_workbook(text):
    book = opened(review_saying(text))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert all(cell.quotePrefix for cell in cells if str(cell.value)[0] in "=+-@")
    assert rows(book["Comparison"])[3][:2] == [text, f"{text}\np. 1"]


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_stays_text_in_markdown(text):
    def parsed(text):
        parser = MarkdownIt().enable(["table", "strikethrough"])
        return parser.parse(to_markdown(review_saying(text)))

    def structure(tokens):
        inline = [child.type for token in tokens for child in token.children or []]
        return [token.type for token in tokens], [kind for kind in inline if kind != "text"]

    tokens = parsed(text)
    assert structure(tokens) == structure(parsed("plain"))
    assert text in ["".join(child.content for child in token.children or []) for token in tokens]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.text(st.sampled_from("\x00\x07\x1b\n\t\ud800\uffff\u202e=&é ") | st.characters()))
def test_any_characters_give_files_that_open(text):
    review = review_saying(text)
    assert rows(opened(review)["Findings"])[1][1] == one_line(text)
    assert "\x00" not in to_markdown(review).encode().decode()
    assert json.loads(to_json(review).encode())["format"] == 1


def test_the_json_is_the_review_whole():
    for review in (boiler_review(), Review("unreadable"), review_saying('"\\\n\x00é')):
        assert json.loads(to_json(review)) == asdict(review)
