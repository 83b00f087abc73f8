"""Specifications in the styles of different offices."""

import pytest

from tests.review.builders import pick, review
from tests.review.samples import expect, sheet_of, spec_of

SHEET = sheet_of("Turndown: 5:1; Working pressure: 80 psi; Heat exchanger: cast aluminum")


def bound(spec, sheet=SHEET, equipment="boiler"):
    found = review(None, sheet, spec, equipment).findings
    return [(f.spec.label, f.status) for f in found if f.spec and f.status != "not_applicable"]


def test_a_note_to_the_specifier_takes_its_numbered_list_with_it():
    spec = spec_of("Turndown: 5:1.").replace(
        "END OF",
        """SPEC WRITER NOTES:
        1. Specify a working pressure of 250 psig for tall buildings.
        2. Select the fuel.
        B. Working pressure: 80 psig.
        END OF""",
    )
    assert bound(spec) == [("2.1.A", "complies"), ("2.1.B", "complies")]


def test_points_are_numbered_as_in_canada():
    spec = """
        PART 2 PRODUCTS
        2.1 BOILERS
        .1 General: packaged.
        .2 Performance:
        .1 Turndown: 10:1.
        .3 Heat exchanger: aluminum.
    """
    assert bound(spec) == [("2.1.2.1", "deviates"), ("2.1.3", "complies")]


def test_an_article_on_in_line_pumps_is_no_length_in_inches():
    spec = spec_of("Impeller: bronze.", "pump").replace("2.1 PUMPS", "2.1 IN-LINE PUMPS")
    assert bound(spec, sheet_of("Impeller: bronze", "pump"), "pump") == [("2.1.A", "complies")]


def test_on_a_drawing_each_labelled_paragraph_has_its_own_equipment():
    spec = """
        MECHANICAL SPECIFICATIONS
        BOILERS: PROVIDE MIN. 10:1 TURNDOWN. ZENITH, ACME OR EQUAL.
        PUMPS: PROVIDE PUMPS RATED FOR 175 PSI WORKING PRESSURE.
    """
    assert sorted(status for _, status in bound(spec)) == ["complies", "deviates"]


def test_a_section_of_another_division_does_not_specify_a_fixture():
    screens = spec_of("Panels shall be stainless steel.", "toilet compartment")
    manual = "\n---\n".join([screens.replace("230000", "102113"), spec_of("Fill: PVC.", "tower")])
    assert not bound(manual, sheet_of("Material: vitreous china", "toilet"), "plumbing fixture")


def test_one_part_of_an_article_on_many_things_binds():
    spec = """
        SECTION 220000 - PLUMBING
        PART 2 - PRODUCTS
        2.5 SPECIALTIES
        2.5.1 Backflow Preventers
        Body shall be bronze.
        2.5.2 Wall Hydrants
        Body shall be cast iron.
    """
    sheet = sheet_of("Body: bronze", "backflow preventer")
    assert bound(spec, sheet, "backflow preventer") == [("2.5.1", "complies")]


@pytest.mark.parametrize(
    ("clause", "names"),
    [
        ("Acceptable Manufacturer: Zenith Co., located at: 1 Main St., Troy, NY.", "Zenith Co"),
        ("Furnish a Zenith Model ZX-20 or approved equal by Borealis.", "Zenith, Borealis"),
    ],
)
def test_a_maker_is_read_without_its_address_or_model(clause, names):
    assert pick(review(None, SHEET, spec_of(clause)), "manufacturer").spec.value == names


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Acme is a Zenith Industries company.", "complies"),
        ("A division of Zenith Industries", "complies"),
        ("Replaces boilers by Zenith Industries.", "deviates"),
    ],
)
def test_a_maker_is_listed_under_its_owner(line, status):
    spec = spec_of("Manufacturers: Borealis or Zenith Industries.")
    expect(review(None, sheet_of(line), spec), status, "manufacturer")


def test_what_a_list_leaves_open_is_one_finding():
    items = "Accessories:\n1. Alarm bell.\n2. Flow switch.\n3. Seismic bracket.\n4. Casters."
    result = review(None, sheet_of("Flow switch: Yes"), spec_of(items))
    rest = next(f for f in result.findings if f.status == "not_shown")
    assert sorted(f.status for f in result.findings) == ["complies", "not_shown"]
    assert rest.spec.value == "Alarm bell, Seismic bracket, Casters"


def test_a_table_read_as_one_sentence_gives_few_numbers():
    result = review(None, SHEET, spec_of("Sizes: " + "12 psi, " * 400))
    assert len(result.findings) < 40


def test_a_clause_runs_on_past_the_running_heads_of_a_text_file():
    spec = """
        RIVERSIDE SCHOOL
        SECTION 235216 - BOILERS
        PART 2 - PRODUCTS
        2.1 BOILERS
        A. Working pressure shall be not less than
        Heating Boilers - 1
        ---
        RIVERSIDE SCHOOL
        160 psig.
        Heating Boilers - 2
    """
    assert bound(spec) == [("2.1.A", "deviates")]
