"""Catalogues that speak of sizes, suffixes and ranges of models rather than of one unit."""

import pytest

from tests.review.builders import described, pick, review
from tests.review.samples import OPEN, expect, judged, schedule_of, sheet_of

SCHEDULE = schedule_of("INPUT (MBH) = 1,000; WEIGHT (LB) = 900")
SERIES = """
    # Acme Boilers
    Model  | Input (MBH) | Output (MBH)
    AX-75  | 750         | 710
    AX-100 | 1,000       | 940
    AX-150 | 1,500       | 1,420
    AX-200 | 2,000       | 1,890

"""


@pytest.mark.parametrize(
    "weights",
    [
        "Size | Operating weight (lb) | Vent (in)\n75 | 700 | 4\n100 | 880 | 6\n150 | 1,200 | 8",
        "Size | Operating weight (lb) | Vent (in)\n75, 100 | 880 | 4\n150, 200 | 1,200 | 8",
        "Size | Operating weight (lb) | Vent (in)\n50 - 125 | 880 | 4\n150 - 200 | 1,200 | 8",
        "Size | 150 | 100\nOperating weight (lb) | 1,200 | 880",
        " | Model AX sizes | <\n^ | 100 | 150\nOperating weight (lb) | 880 | 1,200",
    ],
)
def test_a_table_headed_by_size_is_read_for_the_models_size(weights):
    result = review(SCHEDULE, SERIES + weights)
    expect(result, "complies", "weight")
    assert pick(result, "weight").submitted.value.startswith("880")


def test_a_table_without_the_models_size_decides_nothing():
    weights = "Size | Operating weight (lb) | Vent (in)\n6 | 700 | 4\n8 | 880 | 6\n9 | 1,200 | 8"
    expect(review(SCHEDULE, SERIES + weights), OPEN, "weight")


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("A flow switch is standard on AX-100 and larger.", "complies"),
        ("A flow switch is standard on AX-150 and larger.", OPEN),
        ("A flow switch is standard on AX-75 through AX-150.", "complies"),
        ("A flow switch is not available on the AX-75 and AX-100.", "deviates"),
        ("Sizes 75 through 100 have a flow switch.", "complies"),
        ("Sizes 150 and larger have a flow switch.", OPEN),
        ("Flow switch (HD models only).", "deviates"),
    ],
)
def test_a_sentence_on_some_models_holds_for_those_alone(sentence, status):
    expect(review(schedule_of("FLOW SWITCH = YES"), SERIES + sentence), status, "flow switch")


def test_a_typed_line_gives_a_tag_its_model():
    result = review(SCHEDULE, f"{SERIES}B-1: AX-150")
    assert [(unit.model, unit.chosen_by) for unit in result.units] == [("AX-150", "tag")]


def test_a_variant_in_a_sister_table_is_another_model():
    variants = (
        SERIES + "Model | Input (MBH) | Output (MBH)\nAX-75L | 700 | 600\nAX-100L | 900 | 800"
    )
    result = review(schedule_of("OUTPUT (MBH) = 900"), variants)
    assert pick(result, "output").status == "complies", described(result)


@pytest.mark.parametrize(("box", "status"), [("■", "complies"), ("□", "deviates")])
def test_a_filled_square_among_empty_ones_is_a_tick(box, status):
    options = f"# Options; ■ Alarm bell; □ Condensate kit; {box} Flow switch"
    expect(judged("FLOW SWITCH = YES", options), status)


def test_an_option_matrix_is_read_in_the_models_column():
    options = "Feature | AX-75 | AX-100 | AX-150; Flow switch | S | S | S; Alarm bell | O | O | O"
    expect(judged("FLOW SWITCH = YES", f"{options}; S = standard, O = optional"), "complies")


def test_values_may_stand_before_their_labels():
    sheet = sheet_of("1,000 MBH | Input; 940 MBH | Output; 950 lb | Operating weight")
    result = review(SCHEDULE, sheet)
    expect(result, "complies", "input")
    expect(result, "deviates", "weight")


def test_a_copy_of_the_schedule_is_no_evidence():
    result = review(SCHEDULE, f"{SCHEDULE}\n---\n{sheet_of('Input: 1,000 MBH')}")
    expect(result, OPEN, "weight")
    assert any("repeats the schedule" in notice for notice in result.notices)


def test_a_selected_model_is_reported_as_printed():
    assert review(SCHEDULE, SERIES, select=["b1 = ax150"]).units[0].model == "AX-150"


def test_numbered_columns_over_many_quantities_are_a_series_of_models():
    sheet = """
        # Boiler Technical Data
        Solaris | 170 | 235 | 330
        Output, MBH | 550 | 760 | 1,070
        Input, MBH | 580 | 800 | 1,130
        Turndown | 5:1 | 5:1 | 10:1
        Operating weight, lb | 700 | 810 | 1,200
    """
    schedule = "BOILER SCHEDULE |\nTAG | MODEL | OUTPUT (MBH)\nB-1 | 235 | 780"
    finding = pick(review(schedule, sheet, None, "boiler"), "OUTPUT")
    assert (finding.status, finding.submitted.quote) == ("deviates", "760")


def test_a_ticked_box_before_a_columns_model_chooses_it():
    sheet = """
        # Water Heater
        Model | ☐ AX-100 | ☒ AX-150
        Input, MBH | 100 | 150
        Weight, lb | 60 | 70
    """
    schedule = "WATER HEATER SCHEDULE |\nTAG | INPUT (MBH) | WEIGHT (LB)\nWH-1 | 150 | 65"
    result = review(schedule, sheet, None, "water heater")
    assert result.units[0].model == "AX-150"
    assert pick(result, "WEIGHT").status == "deviates"


def test_a_row_headed_by_a_type_gives_it_its_catalogue_number():
    sheet = "# High Bay\nProject | Harbor\nType HB1 | HX-24L-UNV\nType HB2 | HX-36L-UNV"
    schedule = "LUMINAIRE SCHEDULE |\nTYPE | VOLTS | CRI\nHB1 | 277 | 80\nHB2 | 480 | 80"
    units = review(schedule, sheet, None, "luminaire").units
    assert [unit.model for unit in units] == ["HX-24L-UNV", "HX-36L-UNV"]
