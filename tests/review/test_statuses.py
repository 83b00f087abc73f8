"""What each status means, the suggested action, and the ids of findings."""

import pytest

from tests.review.builders import findings, pick, review
from tests.review.samples import OPEN, expect, judged, schedule_of, sheet_of, spec_of

TWO_BOILERS = """
    BOILER SCHEDULE |
    TAG | MANUFACTURER | MODEL  | OUTPUT (MBH) | MCA
    B-1 | Acme         | AX-100 | 900          | 12
    B-2 | Acme         | AX-200 | 1,800        | 20
"""


def test_a_finding_cites_both_sides():
    finding = pick(judged("OUTPUT (MBH) = 1,440", "Rated heat output: 410 kW"), "output")
    asked, stated = finding.schedule, finding.submitted
    assert (finding.tag, finding.status, finding.decided_by) == ("B-1", "deviates", "rule")
    assert (asked.value, asked.quote, asked.file, asked.page) == (
        "1,440 MBH",
        "1,440",
        "schedule.pdf",
        1,
    )
    assert (stated.value, stated.file, stated.page) == ("410 kW", "submittal.pdf", 1)
    assert stated.quote == "Rated heat output: 410 kW"
    assert "1,399" in finding.reason


def test_silence_never_passes():
    expect(
        judged("OUTPUT (MBH) = 900; MCA = 12; FUEL = NATURAL GAS; FLOW SWITCH = YES", ""),
        "not_shown",
    )
    result = judged("OUTPUT (MBH) = 900; MCA = 12; FUEL = NATURAL GAS", "")
    assert [f.status for f in result.findings].count("not_shown") == 3


def test_a_tag_that_was_not_submitted_borrows_nothing():
    result = review(TWO_BOILERS, sheet_of("Output: 900 MBH; MCA: 10 A"))
    assert {f.status for f in findings(result, tag="B-1")} == {"complies"}
    assert {(f.status, f.submitted) for f in findings(result, tag="B-2")} == {("not_shown", None)}
    assert any("B-2" in notice for notice in result.notices)


def test_a_submitted_tag_that_is_not_scheduled_is_reported():
    extra = sheet_of("Output: 500 MBH").replace("B-1", "B-9")
    result = review(TWO_BOILERS, f"{sheet_of('Output: 900 MBH')}\n---\n{extra}")
    assert [f.status for f in findings(result, tag="B-9")] == ["review"]
    assert pick(result, "output", "B-1").status == "complies"


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ("Condensate neutralizer: Yes", "complies"),
        ("Condensate neutralizer: Included", "complies"),
        ("☒ Condensate neutralizer; ☐ Flow switch", "complies"),
        ("Condensate neutralizer: No", "deviates"),
        ("Condensate neutralizer: None", "deviates"),
        ("Condensate neutralizer: Not included", "deviates"),
        ("A condensate neutralizer is not provided.", "deviates"),
        ("☐ Condensate neutralizer; ☒ Flow switch", "deviates"),
        ("☐ Condensate neutralizer; ☐ Flow switch", "not_shown"),
        ("# Available options; • Condensate neutralizer; • Flow switch", "not_shown"),
        (
            "# Standard equipment; • Condensate neutralizer; # Optional equipment; • Flow switch",
            "complies",
        ),
        (
            "# Standard equipment; • Flow switch; # Optional equipment; • Condensate neutralizer",
            "not_shown",
        ),
    ],
)
def test_an_accessory_is_included_refused_or_merely_offered(lines, status):
    expect(judged("CONDENSATE NEUTRALIZER = YES", lines), status)


def test_each_part_of_a_split_cell_has_its_own_value():
    result = judged("V/PH/HZ = 460/3/60", "Power supply: 460/1/60")
    parts = {f.schedule.value.split()[0]: f.status for f in findings(result, "V/PH/HZ")}
    assert parts == {"460": "complies", "3": "deviates", "60": "complies"}


@pytest.mark.parametrize(
    ("equipment", "column", "line", "status"),
    [
        ("boiler", "OUTPUT (MBH) = 1,000", "Output: 1,100 MBH", "complies"),
        ("boiler", "OUTPUT (MBH) = 1,000", "Output: 1,120 MBH", "review"),
        ("chiller", "CAPACITY (TONS) = 100", "Cooling capacity: 115 tons", "review"),
        ("expansion tank", "VOLUME (GAL) = 100", "Tank volume: 130 gal", "complies"),
    ],
)
def test_a_capacity_far_above_the_scheduled_one_needs_a_look(equipment, column, line, status):
    expect(judged(column, line, equipment=equipment), status)


def test_a_clause_for_another_subtype_does_not_apply():
    spec = """
        SECTION 233600 - AIR TERMINAL UNITS
        PART 2 - PRODUCTS
        2.1 SINGLE-DUCT AIR TERMINAL UNITS
        A. Casing: minimum 22 gauge galvanized steel.
        2.2 FAN-POWERED AIR TERMINAL UNITS
        A. Fan motor shall be electronically commutated.
    """
    vav = "VAV terminal"
    sheet = sheet_of("Type: Single duct terminal; Casing: 22 gauge galvanized steel", vav)
    result = review(schedule_of("TYPE = SINGLE DUCT", vav), sheet, spec, vav)
    expect(result, "complies", "22 gauge")
    skipped = [f for f in result.findings if f.spec and f.spec.label.startswith("2.2")]
    assert skipped and all(f.status == "not_applicable" and f.reason for f in skipped)


@pytest.mark.parametrize(
    ("column", "clause", "line", "status"),
    [
        (
            "THERMAL EFF (%) = 92",
            "Thermal efficiency shall be at least 95 percent.",
            "Thermal efficiency: 96%",
            "complies",
        ),
        (
            "THERMAL EFF (%) = 92",
            "Thermal efficiency shall be at least 95 percent.",
            "Thermal efficiency: 94%",
            "deviates",
        ),
        (
            "THERMAL EFF (%) = 95",
            "Thermal efficiency shall be at least 92 percent.",
            "Thermal efficiency: 94%",
            "deviates",
        ),
        (
            "THERMAL EFF (%) = 95",
            "Thermal efficiency shall be at least 92 percent.",
            "",
            "not_shown",
        ),
        ("VOLTS = 120", "Voltage: 208 V.", "Voltage: 120 V", "conflict"),
        ("VOLTS = 120", "Voltage: 208 V.", "Voltage: 480 V", "conflict"),
        ("VOLTS = 120", "Voltage: 208 V.", "", "conflict"),
        ("VOLTS = 480", "Voltage: 460 V.", "Voltage: 460 V", "complies"),
        ("FUEL = PROPANE", "Fuel: natural gas.", "Fuel: natural gas", "conflict"),
        (
            "RELIEF VALVE (PSI) = 50",
            "Relief valve shall be set at 75 psig.",
            "Relief valve: 50 psi",
            "conflict",
        ),
        ("OUTPUT (MBH) = 900", "Output shall not exceed 800 MBH.", "Output: 900 MBH", "conflict"),
    ],
)
def test_both_documents_bind_in_one_finding(column, clause, line, status):
    result = judged(column, line, clause)
    expect(result, status)
    assert [bool(f.schedule) for f in result.findings if f.spec] == [True]


@pytest.mark.parametrize(
    ("clause", "status", "action"),
    [
        ("Manufacturers: Acme, Borealis, or Corvid.", "complies", "approved_as_noted"),
        ("Manufacturers: Acme, Corvid, or Dunlin.", "deviates", "rejected"),
        ("Manufacturers: Acme, Corvid, or approved equal.", "review", "approved_as_noted"),
        (
            "Manufacturers: Acme or Corvid. Substitutions are permitted.",
            "review",
            "approved_as_noted",
        ),
        ("Manufacturers: Acme or Corvid. No substitutions.", "deviates", "rejected"),
        (None, "review", "approved_as_noted"),
    ],
)
def test_another_manufacturer_is_judged_by_the_list(clause, status, action):
    sheet = sheet_of("Output: 900 MBH").replace("Acme", "Borealis").replace("AX-100", "BR-9")
    result = review(schedule_of("OUTPUT (MBH) = 900"), sheet, clause and spec_of(clause))
    assert {f.status for f in result.findings if f.topic == "manufacturer"} == {status}
    assert result.action == action or (status, result.action) == ("complies", "approved")


@pytest.mark.parametrize(
    ("columns", "lines", "clauses", "action"),
    [
        ("OUTPUT (MBH) = 900", "Output: 900 MBH", None, "approved"),
        ("OUTPUT (MBH) = 900; LOCATION = ROOM 101", "Output: 900 MBH", None, "approved"),
        ("OUTPUT (MBH) = 900", "Output: 800 MBH", None, "revise_and_resubmit"),
        ("OUTPUT (MBH) = 900", "", None, "revise_and_resubmit"),
        ("VOLTS = 120", "Voltage: 208 V", None, "revise_and_resubmit"),
        ("HEIGHT (IN) = 60", "Height: 70 in", None, "revise_and_resubmit"),
        ("MCA = 12", "", None, "approved_as_noted"),
        ("FLOW SWITCH = YES", "Flow switch: No", None, "approved_as_noted"),
        ("OUTPUT (MBH) = 900", "Output: 1,200 MBH", None, "approved_as_noted"),
        ("VOLTS = 120", "Voltage: 120 V", "Voltage: 208 V.", "approved_as_noted"),
        (
            "OUTPUT (MBH) = 900",
            "Output: 800 MBH",
            "Manufacturers: Corvid or Dunlin.",
            ("rejected", "revise_and_resubmit"),
        ),
    ],
)
def test_the_suggested_action(columns, lines, clauses, action):
    allowed = [action] if isinstance(action, str) else action
    assert judged(columns, lines, clauses).action in allowed


def test_the_summary_counts_the_open_findings():
    assert "2 open" in judged("MCA = 12; MOCP = 20", "").message


def test_nothing_is_approved_when_no_requirement_could_be_read():
    result = review("Boiler schedule to follow.", sheet_of("Output: 900 MBH"))
    assert result.action != "approved"
    assert result.notices


def test_nothing_is_approved_when_the_specification_could_not_be_read():
    spec = "SECTION 235216 - BOILERS\nTo follow."
    result = review(schedule_of("OUTPUT (MBH) = 900"), sheet_of("Output: 900 MBH"), spec)
    assert result.notices or any(f.status in OPEN for f in result.findings)


def _ids(result):
    return {(f.tag, f.attribute): f.id for f in result.findings}


def test_ids_are_unique_and_survive_a_resubmittal():
    spec = spec_of("Thermal efficiency shall be at least 95 percent.; Provide a flow switch.")
    first = review(TWO_BOILERS, sheet_of("Output: 800 MBH"), spec)
    second = review(TWO_BOILERS, sheet_of("Output: 900 MBH; Thermal efficiency: 96%"), spec)
    assert len({f.id for f in first.findings}) == len(first.findings)
    assert _ids(first) == _ids(second)


def test_ids_survive_a_reordered_or_revised_schedule():
    revised = """
        BOILER SCHEDULE |
        TAG | MANUFACTURER | MODEL  | MCA | OUTPUT (MBH)
        B-2 | Acme         | AX-200 | 20  | 1,800
        B-1 | Acme         | AX-100 | 12  | 950
    """
    sheet = sheet_of("Output: 900 MBH")
    assert _ids(review(TWO_BOILERS, sheet)) == _ids(review(revised, sheet))
