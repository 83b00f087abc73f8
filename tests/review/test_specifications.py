"""Which clauses of a specification bind, and how they are cited."""

import re

import pytest

from core.review.catalogue import load_catalogue
from core.review.triage import pages_to_read
from tests.review.builders import findings, pick, review, save, texts
from tests.review.samples import OPEN, expect, judged, sheet_of, spec_of

BOILERS = """
    SECTION 235216 - CONDENSING BOILERS
    PART 1 - GENERAL
    1.1 SUBMITTALS
    A. Submit product data within 30 days.
    1.2 WARRANTY
    A. Heat exchanger: 10 years from Substantial Completion.
    ---
    PART 2 - PRODUCTS
    2.1 BOILERS
    A. Performance:
    1. Thermal efficiency shall be at least 95 percent.
    2. Turndown: minimum 10:1.
    B. Boiler shall be listed to UL 795.
    PART 3 - EXECUTION
    3.1 INSTALLATION
    A. Install boilers on a 4 inch concrete base.
    END OF SECTION
"""
PUMPS = """
    SECTION 232123 - HYDRONIC PUMPS
    PART 2 - PRODUCTS
    2.1 PUMPS
    A. Pumps that serve a boiler shall have a working pressure of 175 psig.
    END OF SECTION
"""
SHEET = sheet_of(
    "Thermal efficiency: 96%; Turndown: 5:1; Listed to UL 795; Heat exchanger warranty: 5 years"
)
MANUAL = "\n---\n".join([*[PUMPS] * 15, BOILERS, *[PUMPS] * 15])


def decided(result):
    return [(f.spec.label, f.status) for f in result.findings if f.status != "not_applicable"]


EXPECTED = [
    ("1.2.A", "deviates"),
    ("2.1.A.1", "complies"),
    ("2.1.A.2", "deviates"),
    ("2.1.B", "complies"),
]


def numbers(result):
    return [(re.search(r"\d\.\d\S*", label)[0], status) for label, status in decided(result)]


def test_clauses_keep_their_paragraph_numbers():
    assert numbers(review(None, SHEET, BOILERS)) == EXPECTED


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".txt"])
def test_the_format_of_a_specification_changes_nothing(tmp_path, suffix):
    assert numbers(review(None, SHEET, save(tmp_path / f"spec{suffix}", BOILERS))) == EXPECTED


def test_only_the_right_section_of_a_manual_binds():
    result = review(None, SHEET, MANUAL)
    assert numbers(result) == EXPECTED
    assert pick(result, "turndown").spec.page == 17


def test_only_the_right_pages_of_a_manual_are_read():
    chosen = pages_to_read("spec", texts(MANUAL), "boiler", load_catalogue())
    assert {16, 17} <= set(chosen) <= {15, 16, 17, 18}


def test_a_specification_may_stand_on_a_drawing_sheet():
    sheet = """
        MECHANICAL SPECIFICATIONS
        1. DUCTWORK
        A. DUCTS SHALL BE MINIMUM 24 GAUGE GALVANIZED STEEL.
        2. BOILERS
        A. BOILER SHALL HAVE A MINIMUM THERMAL EFFICIENCY OF 97%.
        3. PUMPS
        A. PUMPS SHALL BE RATED FOR 175 PSIG.
    """
    assert [status for _, status in decided(review(None, SHEET, sheet))] == ["deviates"]


def test_a_sentence_is_split_into_single_requirements():
    clause = (
        "Boiler shall have a stainless steel heat exchanger, a working "
        "pressure of 160 psig and a turndown of at least 10:1."
    )
    result = judged("", "Heat exchanger: 316L stainless steel; Working pressure: 80 psig", clause)
    parts = [f for f in result.findings if f.spec]
    assert sorted(f.status for f in parts) == ["complies", "deviates", "not_shown"]
    assert all(len(f.spec.value) < 45 and f.spec.quote.endswith(clause) for f in parts)


@pytest.mark.parametrize(
    ("clause", "met", "broken"),
    [
        ("NOx emissions shall not exceed 20 ppm.", "NOx: 9 ppm", "NOx: 30 ppm"),
        ("Sound level shall be 70 dBA or less.", "Sound level: 70 dBA", "Sound level: 71 dBA"),
        ("Water volume: no less than 50 gallons.", "Water volume: 60 gal", "Water volume: 12 gal"),
        (
            "Gas pressure range: 4 to 14 in. w.c.",
            "Gas pressure: 3.5-14 in wc",
            "Gas pressure: 7-14 in wc",
        ),
        (
            "Heat exchanger shall be stainless steel.",
            "Heat exchanger: 439 stainless steel",
            "Heat exchanger: cast aluminum",
        ),
        (
            "Heat exchanger: stainless steel or aluminum.",
            "Heat exchanger: aluminum",
            "Heat exchanger: copper",
        ),
        (
            "Aluminum heat exchangers are not acceptable.",
            "Heat exchanger: stainless steel",
            "Heat exchanger: aluminum",
        ),
        (
            "Provide a low water cutoff.",
            "Low water cutoff: Included",
            "Low water cutoff: by others",
        ),
        ("Provide a five-year warranty.", "Warranty: 5 years", "Warranty: 18 months"),
    ],
)
def test_each_kind_of_requirement_is_met_broken_or_not_shown(clause, met, broken):
    expect(judged("", met, clause), "complies")
    expect(judged("", broken, clause), "deviates")
    expect(judged("", "", clause), "not_shown")


@pytest.mark.parametrize(
    "clause",
    [
        "Contractor shall pipe the relief valve to the nearest floor drain.",
        "Install boilers level on concrete bases.",
        "NOTE TO SPECIFIER: Retain the paragraph below for 160 psig boilers.",
        "Retain one of two paragraphs below.",
    ],
)
def test_what_is_not_the_products_is_left_out_with_a_reason(clause):
    result = judged("", "Relief valve: 75 psig; Working pressure: 80 psig", clause)
    left = [f for f in result.findings if f.spec]
    assert left and all(f.status == "not_applicable" and f.reason for f in left)


def test_an_article_on_other_equipment_is_left_out_with_a_reason():
    other = "2.2 EXPANSION TANKS\nA. Working pressure: 125 psig.\nEND OF SECTION"
    spec = spec_of("Turndown: minimum 5:1.").replace("END OF SECTION", other)
    result = review(None, sheet_of("Turndown: 5:1; Working pressure: 80 psig"), spec)
    assert [(f.status, bool(f.reason)) for f in result.findings] == [
        ("complies", True),
        ("not_applicable", True),
    ]


def test_an_undecided_clause_shows_the_closest_passage():
    clause = "Burner door shall swing open for service without removing gas piping."
    finding = findings(
        judged("", "Fuel: gas; The burner door is hinged for service.", clause), "door"
    )[0]
    assert finding.status in OPEN
    assert "hinged" in finding.submitted.quote


def test_hidden_and_struck_text_is_no_requirement(tmp_path):
    import docx

    path = save(tmp_path / "spec.docx", BOILERS)
    file = docx.Document(path)
    runs = {run.text[:7]: run.font for paragraph in file.paragraphs for run in paragraph.runs}
    runs["2. Turn"].strike = runs["A. Heat"].hidden = True
    file.save(path)
    assert numbers(review(None, SHEET, path)) == [("2.1.A.1", "complies"), ("2.1.B", "complies")]


def test_several_specifications_all_bind():
    second = spec_of("NOx emissions shall not exceed 20 ppm.")
    result = review(None, SHEET, (BOILERS, second))
    assert {f.spec.file for f in result.findings} == {"spec.pdf", "spec1.pdf"}
