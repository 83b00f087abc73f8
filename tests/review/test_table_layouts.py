"""Tables whose rows, columns or cells are not what they first seem."""

from tests.review.builders import pick, review
from tests.review.samples import expect, judged, schedule_of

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
