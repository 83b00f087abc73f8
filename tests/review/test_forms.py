"""Data sheets whose layout, not their words, says what a value belongs to."""

import pymupdf
import pytest

from tests.review.builders import findings, pick, read, review
from tests.review.samples import OPEN, expect, judged, schedule_of, sheet_of


def drawn(tmp_path, texts, lines=()):
    """A page of `(x, y, text)`, where a star makes the text bold."""
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        for x, y, text in texts:
            font = "hebo" if text.startswith("*") else "helv"
            page.insert_text((x, y), text.lstrip("*"), fontname=font, fontsize=9)
        for start, end in lines:
            page.draw_line(start, end)
        pdf.save(tmp_path / "sheet.pdf")
    return read(tmp_path / "sheet.pdf")


def test_labels_that_differ_from_their_values_only_in_weight_are_read_in_pairs(tmp_path):
    rows = [
        ("Unit tag", "AHU-1", "Model", "AX-100"),
        ("Supply air", "9,000 cfm", "Outside air", "2,000 cfm"),
        ("Shipping weight", "4,100 lb", "Operating weight", "4,650 lb"),
        ("Overall length", "180 in", "Air blender", "None"),
    ]
    texts = []
    for index, row in enumerate(rows):
        for x, label, value in ((150, *row[:2]), (380, *row[2:])):
            width, y = pymupdf.get_text_length(label, "helv", 9), 100 + 13 * index
            texts += [(x - 4 - width, y, label), (x, y, f"*{value}")]
    schedule = schedule_of("OA CFM = 2000; OPER. WT = 4500; AIR BLENDER = YES", "air handling unit")
    result = review(schedule, drawn(tmp_path, texts), None, "air handling unit")
    assert pick(result, "OA CFM").status == "complies"
    assert pick(result, "OPER. WT").submitted.value == "4,650 lb"
    assert pick(result, "OPER. WT").status == pick(result, "AIR BLENDER").status == "deviates"


def test_a_cell_that_holds_a_form_is_read_line_by_line_under_its_heading(tmp_path):
    texts = [(60, 70, "Tag: AHU-1"), (60, 112, "*Supply fan"), (310, 112, "*Return fan")]
    for x, values in (
        (60, ("9,000 cfm", "3.0 in wg", "10 hp")),
        (310, ("8,000 cfm", "1.0 in wg", "5 hp")),
    ):
        for index, pair in enumerate(zip(("Airflow", "Static", "Motor"), values, strict=True)):
            texts += [(x, 135 + 14 * index, pair[0]), (x + 100, 135 + 14 * index, f": {pair[1]}")]
    lines = [((50, y), (550, y)) for y in (100, 118, 175)]
    lines += [((x, 100), (x, 175)) for x in (50, 300, 550)]
    schedule = schedule_of("SUPPLY FAN HP = 10; RETURN FAN HP = 7.5", "air handling unit")
    result = review(schedule, drawn(tmp_path, texts, lines), None, "air handling unit")
    assert pick(result, "SUPPLY FAN HP").status == "complies"
    assert pick(result, "RETURN FAN HP").submitted.value == "5 hp"


def test_a_centred_heading_governs_the_short_lines_at_the_margin(tmp_path):
    texts = [
        (50, 70, "Tag: CH-1"),
        (280, 100, "*Not Included"),
        (50, 118, "- Flow switch"),
        (50, 131, "- Rigging"),
    ]
    schedule = schedule_of("FLOW SWITCH = YES", "chiller")
    result = review(schedule, drawn(tmp_path, texts), None, "chiller")
    assert pick(result, "FLOW SWITCH").status == "deviates"


def test_the_ticked_one_of_several_boxes_in_a_line_counts():
    line = "Relief valve: ☐ 30 psi ☒ 50 psi ☐ 80 psi"
    expect(judged("RELIEF VALVE (PSI) = 50", line), "complies")
    expect(judged("RELIEF VALVE (PSI) = 30", line), "deviates")


def test_by_others_holds_only_for_its_own_part_of_a_list():
    sheet = sheet_of("# Included") + "Flow switch; alarm bell by others for field wiring; gauges"
    result = review(schedule_of("FLOW SWITCH = YES; ALARM BELL = YES"), sheet, None, "boiler")
    assert pick(result, "FLOW SWITCH").status == "complies"
    assert pick(result, "ALARM BELL").status == "deviates"


def test_a_cross_under_available_options_is_only_an_offer():
    sheet = sheet_of("# Available Options") + "Item | Factory\nFlow switch | X\nAlarm bell | X"
    expect(review(schedule_of("FLOW SWITCH = YES"), sheet, None, "boiler"), "not_shown")


def test_an_exchangers_hot_side_is_the_one_that_enters_hotter():
    sheet = sheet_of("# Duty", "heat exchanger") + (
        "Item | Side 1 | Side 2\nInlet temperature (°F) | 45 | 58\nPressure drop (psi) | 9.5 | 7.5"
    )
    schedule = schedule_of("HOT SIDE PD (PSI) = 7; COLD SIDE PD (PSI) = 10", "heat exchanger")
    result = review(schedule, sheet, None, "heat exchanger")
    assert pick(result, "HOT SIDE").submitted.value == "7.5 psi"
    assert pick(result, "COLD SIDE").status == "complies"


def test_the_scheduled_static_pressure_picks_a_fan_tables_column():
    sheet = sheet_of("# Performance", "exhaust fan") + (
        "Model | Data | Static pressure (in. wg) | < | <\n^ | ^ | 0.125 | 0.25 | 0.5\n"
        "AX-100 | CFM | 520 | 470 | 380\nAX-200 | CFM | 900 | 850 | 700"
    )
    schedule = schedule_of("CFM = 500; SP (IN WG) = 0.5", "exhaust fan")
    finding = pick(review(schedule, sheet, None, "exhaust fan"), "CFM")
    assert (finding.status, finding.submitted.quote) == ("deviates", "380")


def test_the_pieces_of_a_catalogue_number_pick_a_row_and_a_column():
    sheet = """
        # Wall Pack
        Type: L1
        Catalog number: WP P2 40K
        # Performance
        Package | 30K Lumens | 40K Lumens
        P1 | 1,900 | 2,000
        P2 | 2,900 | 3,100
    """
    result = review(
        "LUMINAIRE SCHEDULE |\nTYPE | LUMENS | CRI\nL1 | 3000 | 80", sheet, None, "luminaire"
    )
    assert (pick(result, "LUMENS").status, pick(result, "LUMENS").submitted.quote) == (
        "complies",
        "3,100",
    )


def test_units_in_one_table_are_parted_at_their_tags():
    sheet = "Tag: P-1 |\nFlow | 100 gpm\nHead | 50 ft\nSpeed | 1750 rpm\nMotor | 3 hp\n"
    sheet += sheet.replace("P-1", "P-2").replace("100", "200")
    result = review(
        "PUMP SCHEDULE |\nTAG | GPM | HP\nP-1 | 100 | 3\nP-2 | 200 | 3", sheet, None, "pump"
    )
    assert {finding.status for finding in result.findings} == {"complies"}


def test_a_density_is_no_weight():
    expect(judged("MASS (KG) = 260", "Density: 1000 kg/m³", equipment="pump"), "not_shown")


def test_a_taller_curb_is_asked_for_not_forbidden():
    expect(
        judged('CURB HEIGHT = 18"', "Roof curb height: 12 in", equipment="exhaust fan"), "deviates"
    )


PANEL = """
    PANEL SCHEDULE |
    Panel: LP-1 | Volts: 208Y/120 | Bus: 225 A | AIC: 10,000 | Mounting: Surface | <
    CKT | TRIP | POLES | POLES | TRIP | CKT
    1 | 20 | 1 | 2 | 30 | 2
    3 | 20 | 1 | -- | -- | 4
    5 | 20 | 1 | 1 | 15 | 6
"""


def breaker_statuses(sheet):
    result = review(PANEL, f"# Panelboard Submittal\nTag: LP-1\n{sheet}", None, "panelboard")
    return {f.schedule.value: f.status for f in findings(result, "Branch breakers")}


def test_branch_breakers_are_counted_against_a_bill_of_materials():
    assert breaker_statuses("# Branches\n2 - 20A/1P bolt-on\n1 - 30A/2P bolt-on") == {
        "1 × 15 A, 1-pole": "deviates",
        "3 × 20 A, 1-pole": "deviates",
        "1 × 30 A, 2-pole": "complies",
    }


def test_branch_breakers_are_matched_by_circuit_number():
    sheet = "Ckt | Poles | Trip\n1 | 1 | 20\n2 | 2 | 40\n3 | 1 | 20\n5 | 1 | 20\n6 | 1 | 15"
    assert list(breaker_statuses(sheet).values()) == ["complies", "complies", "deviates"]


def test_a_submittal_that_lists_no_breakers_proves_none():
    assert set(breaker_statuses("Bus: 225 A").values()) == {"not_shown"}


@pytest.mark.parametrize(
    ("equipment", "columns", "line"),
    [
        ("chiller", "MAX PD (FT) = 12", "Strainer pressure drop: 3 ft"),
        ("pump", "HEAD FT = 80", "Head at end of curve: 80 ft"),
        ("pump", "GPM = 300", "Flow at BEP: 300 gpm"),
        ("water heater", "RECOVERY GPH = 200", "Recovery at 40F rise: 450 gph"),
        ("cooling tower", "FAN HP = 20", "Pump motor: 5 hp"),
        ("cooling tower", "GPM = 900", "Maximum flow: 910 gpm"),
        ("split system", "HEATING BTUH @ 5F = 20000", "Heating capacity: 21,000 Btu/h"),
        ("expansion tank", "VOLUME = 30 GAL", "System volume: 100 gal"),
        ("exhaust fan", "WEIGHT = 90", "Weight w/o accessories: 60 lb"),
    ],
)
def test_a_figure_of_something_near_at_hand_proves_nothing(equipment, columns, line):
    expect(judged(columns, line, equipment=equipment), OPEN)


def test_what_the_unit_does_outweighs_what_was_asked_of_it():
    lines = "Requested airflow: 1,500 cfm; Airflow: 1,300 cfm"
    expect(judged("CFM = 1500", lines, equipment="exhaust fan"), "deviates")


def test_available_static_pressure_is_no_option():
    line = "Available external static pressure: 1.2 in. w.g."
    expect(judged("ESP = 1.0", line, equipment="air handling unit"), "complies")


def test_a_control_voltage_is_no_conflict_with_the_scheduled_supply():
    result = judged("VOLTS = 277", "Voltage: 277 V", "Unit shall have 24-V wiring.", "VAV terminal")
    assert pick(result, "VOLTS").status == "complies"
