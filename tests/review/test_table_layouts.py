"""Tables whose rows, columns or cells are not what they first seem."""

import pymupdf
import pytest

from core.documents.model import Box
from tests.review.builders import described, document, pick, review
from tests.review.samples import expect, judged, schedule_of, spec_of

BOILERS = "BOILER SCHEDULE |\nTAG | OUTPUT (MBH) | VOLTS\nB-1 | 950 | 120\nB-2 | 700 | 120"
RELIEF = "Relief valve, factory installed"
RATINGS = """
    Model | AX-75 | AX-100 | AX-150
    Input (MBH) | 750 | 1,000 | 1,500
    Output (MBH) | 690 | 960 | 1,420
"""


def test_a_schedule_that_runs_down_may_group_some_of_its_labels():
    schedule = """
        CHILLER SCHEDULE |
        MARK | CH-1 | <
        PERFORMANCE | CAPACITY (TONS) | 115
        ^ | EER | 10.0
        ELECTRICAL | MCA | 260
        ^ | MOCP | 300
        OPERATING WEIGHT (LB) | 7,200 | <
    """
    sheet = "Tag: CH-1\nCapacity: 110 tons\nEER: 10.2\nMCA: 250 A\nMOCP: 300 A\nWeight: 7,900 lb"
    found = review(schedule, sheet, equipment="chiller").findings
    assert [one.status for one in found] == ["deviates", *["complies"] * 3, "deviates"]


def test_a_grouped_first_row_is_no_heading_and_outranks_the_titles_nominal_size():
    sheet = """
        # 24,000 BTU/H Wall-Mounted Heat Pump
        Tag: AC-1
        Specifications | < | < | System
        Cooling | Rated Capacity | BTU/H | 22,400
        ^ | Power Input | W | 1,800
        Heating | Rated Capacity | BTU/H | 27,600
    """
    schedule = schedule_of("COOLING (BTUH) = 24,000", "split system")
    result = review(schedule, sheet, equipment="split system")
    assert pick(result, "capacity").submitted.value.startswith("22,400")


def test_lists_side_by_side_share_no_ticks():
    lists = (
        "Standard features | Optional equipment; Low water cutoff | ☐ Alarm bell; "
        "Working pressure of 160 psi | ☐ Propane kit; Spark ignition | ☒ Flow switch"
    )
    result = judged("", lists, "Provide a flow switch.; Working pressure: 125 psi.")
    expect(result, "complies")
    expect(judged("", lists, "Provide an alarm bell."), "deviates")


def test_a_list_of_options_beside_the_features_is_only_offered():
    lists = "Features | Options; Low water cutoff | Alarm bell; Spark ignition | Flow switch"
    expect(judged("", lists, "Provide a flow switch."), "not_shown")


def test_numbered_parts_keep_their_materials_above_rows_of_ratings():
    parts = (
        "Item | Part | Material; 1 | Casing | Cast iron; 2 | Impeller | Stainless steel; "
        "14 | Shaft sleeve | Bronze; Maximum working pressure | < | 175 psig"
    )
    expect(judged("", parts, "Casing: Cast iron.", "pump"), "complies")
    expect(judged("", parts, "Impeller: Bronze.", "pump"), "deviates")


def test_a_quotation_below_a_forms_fields_gives_each_tag_its_model():
    cover = """
        Project: | < | Mill School
        Qty | Tag | Description
        1 | B-1 | Acme AX-100 condensing boiler
        1 | B-2 | Acme AX-75 condensing boiler
        ---
    """
    result = review(BOILERS, cover + RATINGS)
    assert [(one.model, one.chosen_by) for one in result.units] == [
        ("AX-100", "tag"),
        ("AX-75", "tag"),
    ]
    assert pick(result, "output", "B-2").status == "deviates"


def test_each_line_of_a_bill_of_material_is_read_for_its_own_unit():
    def item(tag, output, volts):
        lines = ("Condensing boiler, natural gas", f"Tag: {tag}", f"{output} MBH output")
        return "~~".join((*lines, f"{volts}V/1Ph/60Hz", "Stainless steel heat exchanger", RELIEF))

    rows = f"10 | 1 | {item('B-1', 960, 120)}\n20 | 1 | {item('B-2', 720, 208)}"
    found = review(BOILERS, f"# Quotation\nLine | Qty | Description\n{rows}").findings
    assert [one.status for one in found] == [*["complies"] * 3, "deviates"]


def test_a_capacity_on_hotter_water_than_its_heading_asks_is_doubted():
    schedule = """
        FAN COIL SCHEDULE |
        TAG | HW COIL (140°F EWT) | <
        ^ | MBH | GPM
        FCU-1 | 23 | 2.3
    """
    for water, status in ((140, "complies"), (160, "review")):
        sheet = f"Tag: FCU-1\n# Heating\nEntering water: {water} °F\nCapacity: 24,900 Btu/h"
        assert pick(review(schedule, sheet, equipment="fan coil"), "MBH").status == status


def unruled(text):
    built = document(text)
    for table in built.pages[0].tables:
        table.ruled = False
    return built


@pytest.mark.parametrize(
    "lines",
    [
        "Stainless steel heat exchanger | ☒ BACnet gateway\n50 psi relief valve | ☐ Alarm bell",
        "Stainless steel heat exchanger | Rated to 210 F\nCopper tubes | Has a 50 psi relief valve",
        "Stainless steel heat exchanger | With 50 psi relief valve | Backlit touch screen display",
        "Tag: B-1 | Fuel: Gas\nItem | Low | High\nInput (MBH) | 100 | 1,000\nTurndown | 5:1 | 5:1\n"
        "Heat exchanger: Stainless steel | Relief valve: 50 psi | <",
    ],
    ids=["ticks", "two lists", "three lists", "fields in a table"],
)
def test_a_cell_that_states_something_is_no_label(lines):
    spec = spec_of("Heat Exchanger: Stainless steel.; Relief valve: 50 psi.")
    result = review(None, unruled(f"# Boiler\n{lines}"), spec)
    assert [one.status for one in result.findings] == ["complies"] * 2, described(result)


def test_strips_of_labels_over_values_keep_their_own_labels():
    strips = (
        "Capacity | Input Power | EER; 121 tons | 141 kW | 10.3; Ambient | Altitude | ; "
        "95 °F | 0 ft | ; Shipping Weight | Operating Weight | ; 6,980 lb | 7,215 lb | "
    )
    expect(judged("OPERATING WEIGHT (LB) = 7,000", strips, equipment="chiller"), "deviates")


def test_a_forms_line_numbers_are_not_its_labels():
    labels = ("Input", "Output", "Operating weight", "Height", "Width", "Length", "Depth", "MCA")
    lines = "; ".join(f"{n} | {label}: | {n}00" for n, label in enumerate(labels, 1))
    expect(judged("OPERATING WEIGHT (LB) = 250", lines), "deviates")


def test_units_that_fell_into_the_first_row_go_back_to_the_header():
    lines = (
        "Model | Height | < | Width | <; AX-75 | in~~37 | mm~~940 | in~~20 | mm~~508; "
        "AX-100 | 43 | 1092 | 24 | 610"
    )
    assert pick(judged("HEIGHT (IN) = 40", lines), "height").submitted.value == "43 in"


def test_upright_headings_in_one_box_go_to_their_columns(tmp_path):
    with pymupdf.open() as file:
        page = file.new_page()
        page.insert_text((50, 40), "EXHAUST FAN SCHEDULE")
        page.draw_rect((50, 50, 350, 130))
        columns = {"UNIT TAG": "EF-1", "AIR CFM": "900", "MOTOR HP": "1/2", "FAN RPM": "1200"}
        for place, (heading, value) in enumerate(columns.items()):
            left = 50 + 75 * place
            page.insert_text((left + 40, 125), heading, fontsize=9, rotate=90)
            for top, text in ((130, value), (150, value.replace("EF-1", "EF-2"))):
                page.draw_rect((left, top, left + 75, top + 20))
                page.insert_text((left + 20, top + 14), text, fontsize=9)
        file.save(tmp_path / "schedule.pdf")
    result = review(tmp_path / "schedule.pdf", "Tag: EF-1\nAirflow: 700 cfm", equipment="fan")
    assert pick(result, "airflow", "EF-1").status == "deviates"


def test_a_schedule_form_goes_on_in_a_second_block():
    form = document(
        "TAG: | CT-1\nCELLS: | 2\nEWT: | 95°F\nLWT: | 85°F\n\n"
        "FAN MOTOR: | 20 HP\nVOLTS: | 460\nOPERATING WEIGHT: | 19,000 LBS"
    )
    for table, left in zip(form.pages[0].tables, (50, 300), strict=True):
        table.box = Box(left, 100, left + 200, 180)
    result = review(form, "Tag: CT-1\nOperating weight: 20,460 lb", equipment="cooling tower")
    assert pick(result, "weight").status == "deviates"


@pytest.mark.parametrize(
    "lines",
    [
        "Stainless steel heat exchanger | Optional at extra cost\nCopper tubes | Fitted as usual",
        "Stainless steel heat exchanger | Is not included here | Ask the local dealer",
        "The item asked | As specified | As submitted\n"
        "Primary heat exchanger | Stainless steel heat exchanger | Cast iron heat exchanger",
        "Not included | Standard features\nStainless steel heat exchanger | Spark ignition system\n"
        "Copper tubes | Backlit touch screen",
    ],
    ids=["offered", "excluded", "asked", "heading"],
)
def test_a_cell_that_its_neighbour_qualifies_is_not_read_alone(lines):
    result = review(
        None, unruled(f"# Boiler\n{lines}"), spec_of("Heat Exchanger: Stainless steel.")
    )
    assert pick(result).status != "complies", described(result)
