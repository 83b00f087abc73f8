"""The ways in which a schedule is laid out."""

import pytest

from tests.review.builders import findings, pdf, pick, review, save
from tests.review.samples import expect, verdicts

SUBMITTAL = """
    # Pump Submittal
    Tag: P-1
    Flow: 100 gpm
    Head: 50 ft
    Voltage: 460/3/60
    Seal: Mechanical
    ---
    # Pump Submittal
    Tag: P-2
    Flow: 200 gpm
    Head: 40 ft
    Voltage: 460/3/60
    Seal: Packing
"""
PLAIN = """
    PUMP SCHEDULE |
    TAG | FLOW (GPM) | HEAD (FT) | V/PH/HZ
    P-1 | 100 | 50 | 460/3/60
    P-2 | 200 | 50 | 460/3/60
"""
EXPECTED = sorted(
    (tag, name, "deviates" if (tag, name) == ("P-2", "head") else "complies")
    for tag in ("P-1", "P-2")
    for name in ("water flow", "head", "voltage", "phase", "frequency")
)


def pumps(schedule, submittal=SUBMITTAL):
    return review(schedule, submittal, equipment="pump")


@pytest.mark.parametrize(
    "schedule",
    [
        pytest.param(PLAIN, id="plain"),
        pytest.param(PLAIN.replace("PUMP SCHEDULE |", "# PUMP SCHEDULE"), id="title above"),
        pytest.param(PLAIN.replace("PUMP SCHEDULE |", ""), id="no title"),
        pytest.param(PLAIN.replace("PUMP SCHEDULE |", "") + "\nPUMP SCHEDULE", id="title below"),
        pytest.param(PLAIN.replace("TAG", "PLAN~~MARK").replace(" (", "~~("), id="wrapped headers"),
        pytest.param(
            """
            PUMP SCHEDULE |
            MARK | PERFORMANCE | <    | ELECTRICAL | <  | <
            ^    | FLOW        | HEAD | VOLTS      | PH | HZ
            ^    | GPM         | FT   | ^          | ^  | ^
            P-1  | 100         | 50   | 460        | 3  | 60
            P-2  | 200         | 50   | 460        | 3  | 60
            """,
            id="three header rows",
        ),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG | FLOW    | HEAD  | POWER SUPPLY
            P-1 | 100 GPM | 50 FT | 460V/3PH/60HZ
            P-2 | 200 GPM | 50'   | 460V/3PH/60HZ
            """,
            id="units in cells",
        ),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG        | P-1      | P-2
            FLOW (GPM) | 100      | 200
            HEAD (FT)  | 50       | 50
            V/PH/HZ    | 460/3/60 | 460/3/60
            """,
            id="transposed",
        ),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG          | UNITS   | P-1      | P-2
            FLOW         | GPM     | 100      | 200
            HEAD         | FT      | 50       | <
            POWER SUPPLY | V/PH/HZ | 460/3/60 | <
            """,
            id="transposed with a column of units",
        ),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG | FLOW (GPM) | HEAD (FT) | V/PH/HZ
            P-1 | 100        | 50        | 460/3/60
            ---
            PUMP SCHEDULE (CONTINUED) |
            TAG | FLOW (GPM) | HEAD (FT) | V/PH/HZ
            P-2 | 200        | 50        | 460/3/60
            """,
            id="continued",
        ),
        pytest.param(
            PLAIN.replace("P-2", "TAG | FLOW (GPM) | HEAD (FT) | V/PH/HZ\nP-2"),
            id="header repeated",
        ),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG | FLOW (GPM) | HEAD (FT)
            P-1 | 100        | 50
            P-2 | 200        | 50

            PUMP SCHEDULE (CONT.) |
            TAG | VOLTS | PH/HZ
            P-2 | 460   | 3/60
            P-1 | 460   | 3/60
            """,
            id="a unit in two tables",
        ),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG | FLOW (GPM) | HEAD (FT)
            P-1 | 100        | 50
            P-2 | 200        | 50

            EQUIPMENT CONNECTION SCHEDULE |
            TAG  | VOLTS | PH | HZ
            EF-1 | 120   | 1  | 60
            P-1  | 460   | 3  | 60
            P-2  | 460   | 3  | 60
            """,
            id="electrical data in a shared table",
        ),
        pytest.param(PLAIN.replace("200 | 50 | 460/3/60", '200 | " | DITTO'), id="dittos"),
        pytest.param(PLAIN.replace("200 | 50 | 460/3/60", "200 | ^ | ^"), id="merged down"),
        pytest.param(PLAIN.replace("P-2", "SECONDARY LOOP |\nP-2"), id="a row that heads a group"),
        pytest.param(PLAIN + "TOTAL | 300 | | ", id="a row of totals"),
        pytest.param(
            """
            PUMP SCHEDULE |
            LOCATION | FLOW (GPM) | HEAD (FT) | V/PH/HZ  | TAG
            -        | 100        | 50        | 460/3/60 | P-1
            -        | 200        | 50        | 460/3/60 | P-2
            """,
            id="tags last",
        ),
        pytest.param(
            "EXHAUST FAN SCHEDULE |\nTAG | CFM | V/PH/HZ\nEF-1 | 500 | 120/1/60\n" + PLAIN,
            id="among other schedules",
        ),
    ],
)
def test_every_layout_gives_the_same_verdicts(schedule):
    assert verdicts(pumps(schedule)) == EXPECTED


@pytest.mark.parametrize(
    ("ruling", "rotation"),
    [
        ("full", 0),
        ("rows", 0),
        ("none", 0),
        ("full", 90),
        ("none", 270),
    ],
)
def test_a_drawn_table_is_read_however_it_is_ruled_or_turned(tmp_path, ruling, rotation):
    file = pdf(PLAIN, ruling)
    file[0].set_rotation(rotation)
    file.save(tmp_path / "schedule.pdf")
    assert verdicts(pumps(tmp_path / "schedule.pdf")) == EXPECTED


def test_a_schedule_may_come_in_several_files():
    first, second = (PLAIN.replace(f"{row}\n", "") for row in PLAIN.splitlines()[3:5])
    assert verdicts(pumps((first, second))) == EXPECTED


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("P-1,2", "P-1 P-2"),
        ("P-1, P-2", "P-1 P-2"),
        ("P-1 & 2", "P-1 P-2"),
        ("P-1/P-2", "P-1 P-2"),
        ("P-1~~P-2", "P-1 P-2"),
        ("P-1 thru 4", "P-1 P-2 P-3 P-4"),
        ("P-1 THROUGH P-3", "P-1 P-2 P-3"),
        ("P-1 TO P-3", "P-1 P-2 P-3"),
        ("P-1, 2A & 2B", "P-1 P-2A P-2B"),
        ("P-1 (NOTE 2)", "P-1"),
    ],
)
def test_tags_are_expanded(cell, tags):
    result = pumps(
        f"PUMP SCHEDULE |\nTAG | GPM | RPM\n{cell} | 100 | 1750", "Tag: P-1\nFlow: 100 gpm"
    )
    assert [unit.tag for unit in result.units] == tags.split()


@pytest.mark.parametrize(
    "written",
    [
        "P1",
        "P 1",
        "p-1",
        "P–1",
        "P-01",
    ],
)
def test_a_tag_is_known_however_it_is_written(written):
    assert verdicts(pumps(PLAIN, SUBMITTAL.replace("P-1", written))) == EXPECTED


def test_a_unit_is_found_under_its_second_tag():
    schedule = """
        SPLIT SYSTEM SCHEDULE |
        INDOOR UNIT TAG | OUTDOOR UNIT TAG | COOLING (MBH) | MCA
        AC-1            | CU-1             | 24            | 18
        AC-2            | CU-2             | 36            | 25
    """
    sheet = "# Split System\nTag: CU-2\nCooling capacity: 30 MBH"
    result = review(schedule, sheet, equipment="split system")
    statuses = {f.tag: f.status for f in findings(result, "cooling")}
    assert statuses == {"AC-1": "not_shown", "AC-2": "deviates"}


NOTED = """
    PUMP SCHEDULE |
    TAG | FLOW (GPM) | NOTES
    P-1 | 100 | {first}
    P-2 | 200 | {second}
    {notes}
"""
ONE, TWO, THREE = "PROVIDE SUCTION DIFFUSER.", "PROVIDE COUPLING GUARD.", "PROVIDE DRIP PAN."
IN_FRAME = f"NOTES: |\n1. {ONE} |\n2. {TWO} |\n3. {THREE} |"


@pytest.mark.parametrize(
    ("first", "second", "notes"),
    [
        ("1", "1, 2", IN_FRAME),
        ("1", "1,2", "\n" + IN_FRAME.replace("|", "")),
        ("1", "1-2", f"NOTES:~~1. {ONE}~~2. {TWO}~~3. {THREE} |"),
        ("(1)", "(1)(2)", f"\nREMARKS:\n(1) {ONE}\n(2) {TWO}\n(3) {THREE}"),
        ("A", "A, B", f"\nNOTES:\nA. {ONE}\nB. {TWO}\nC. {THREE}"),
        ("SEE NOTE 1", "NOTES 1 AND 2", IN_FRAME),
        ("1", "1, 2", f"\nNOTES:\n1. {ONE}\n2. {TWO}\nGENERAL NOTES:\n1. {THREE}"),
        ("1", "1, 2", f"\nNOTES: |\n1 | {ONE}\n2 | {TWO}\n3 | {THREE}"),
    ],
)
def test_a_note_binds_the_tags_that_cite_it_or_else_all(first, second, notes):
    result = pumps(NOTED.format(first=first, second=second, notes=notes))
    bound = {
        words: [tag for tag in ("P-1", "P-2") if findings(result, words, tag)]
        for words in ("diffuser", "guard", "drip pan")
    }
    assert bound == {"diffuser": ["P-1", "P-2"], "guard": ["P-2"], "drip pan": ["P-1", "P-2"]}


def test_a_cited_note_that_is_missing_is_reported():
    result = pumps(NOTED.format(first="1, 7", second="1", notes=IN_FRAME))
    assert any("7" in text for text in (*result.notices, *(f.reason for f in result.findings)))


def test_the_notes_of_another_schedule_do_not_bind():
    fans = "\nFAN SCHEDULE |\nTAG | CFM | NOTES\nEF-1 | 500 | 1\n\nNOTES:\n1. PROVIDE BIRD SCREEN."
    assert not findings(pumps(NOTED.format(first="1", second="2", notes=IN_FRAME) + fans), "bird")


@pytest.mark.parametrize(
    ("note", "status"),
    [
        ("PROVIDE MECHANICAL SEAL.", "complies"),
        ("MINIMUM HEAD SHALL BE 55 FT.", "deviates"),
        ("PROVIDE SUCTION DIFFUSER.", "not_shown"),
        ("DISCONNECT BY ELECTRICAL CONTRACTOR.", "not_applicable"),
        ("INSTALL ON 4 INCH HOUSEKEEPING PAD.", "not_applicable"),
    ],
)
def test_a_note_is_judged_like_a_clause(note, status):
    result = pumps(NOTED.format(first="1", second="", notes=f"NOTES: |\n1. {note} |"))
    noted = [f for f in findings(result, tag="P-1") if f.schedule.quote != "100"]
    assert {f.status for f in noted} == {status}


@pytest.mark.parametrize(
    ("header", "cell", "line", "status"),
    [
        ("FLUSH LINE LENGTH (IN)", "12", "Flush line length: 305 mm", "complies"),
        ("MIN SUBMERGENCE (IN)", "12", "Submergence: 12 in", "complies"),
        ("MAX SHAFT DEFLECTION (MILS)", "2", "Shaft deflection: 3 mils", "deviates"),
        ("GLAND TEMP (°F)", "200", "Gland temperature: 150 °F", ("review", "deviates")),
        ("GLAND TEMP (°F)", "200", "Gland pressure: 200 psi", ("not_shown", "review")),
        ("PAINT COLOR", "TEAL", "Paint color: Teal", "complies"),
        ("PAINT COLOR", "TEAL", "Paint color: Ochre", ("review", "deviates")),
    ],
)
def test_an_unknown_column_is_compared_by_label_and_dimension(header, cell, line, status):
    schedule = f"PUMP SCHEDULE |\nTAG | GPM | {header}\nP-1 | 100 | {cell}"
    expect(pumps(schedule, f"Tag: P-1\nFlow: 100 gpm\n{line}"), status, header)


def test_a_header_path_tells_columns_of_one_name_apart():
    schedule = """
        FAN COIL UNIT SCHEDULE |
        TAG   | COOLING COIL | <   | HEATING COIL | <
        ^     | MBH          | GPM | MBH          | GPM
        FCU-1 | 24           | 5   | 30           | 3
    """
    sheet = """
        Tag: FCU-1
        # Heating coil
        Capacity: 24 MBH
        Water flow: 3 gpm
        # Cooling coil
        Capacity: 24 MBH
        Water flow: 3 gpm
    """
    result = review(schedule, sheet, equipment="fan coil unit")
    assert [f.status for f in result.findings] == ["complies", "deviates", "deviates", "complies"]


def test_a_workbook_is_cited_by_cell(tmp_path):
    asked = pick(pumps(save(tmp_path / "pumps.xlsx", PLAIN)), "head", "P-2").schedule
    assert (asked.cell, asked.page, asked.quote) == ("Sheet!C4", None, "50")


def test_a_struck_value_is_no_requirement(tmp_path):
    file = pdf(PLAIN.replace("200 | 50", "200 | 57  40"))
    sheet = file[0]
    sheet.add_strikeout_annot(sheet.search_for("57"))
    file.save(tmp_path / "schedule.pdf")
    expect(pumps(tmp_path / "schedule.pdf"), "complies", "head", "P-2")
