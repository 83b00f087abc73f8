"""Schedules whose units, values or notes are easily lost."""

import pytest

from tests.review.builders import findings, review, save
from tests.review.samples import expect, judged, verdicts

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
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG | FLOW | UNITS | HEAD | UNITS | V/PH/HZ
            P-1 | 100  | GPM   | 50   | FT    | 460/3/60
            P-2 | 12.6 | L/S   | 50   | FT    | 460/3/60
            """,
            id="a column of units after each value",
        ),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG | FLOW (GPM) | HEAD (FT) | V/PH/HZ
            P   | 100 | 50 | 460/3/60
            1   | ^   | ^  | ^
            P   | 200 | 50 | 460/3/60
            2   | ^   | ^  | ^
            """,
            id="tags in two stacked cells",
        ),
        pytest.param(PLAIN.replace("P-2", "---\nP-2"), id="continued without its header"),
        pytest.param(
            """
            PUMP SCHEDULE |
            TAG | < | GPM / HEAD (FT) | V/PH/HZ
            P   | 1 | 100 / 50        | 460/3/60
            P   | 2 | 200 / 50        | 460/3/60
            """,
            id="tags in two cells and packed values",
        ),
        pytest.param(
            """
            # PUMP SCHEDULE
            Tag: P-1
            Flow: 100 gpm
            Head: 50 ft
            Power supply: 460/3/60
            Tag: P-2
            Flow: 200 gpm
            Head: 50 ft
            Power supply: 460/3/60
            """,
            id="labelled lines",
        ),
    ],
)
def test_every_layout_gives_the_same_verdicts(schedule):
    assert verdicts(pumps(schedule)) == EXPECTED


def test_a_table_of_one_value_is_a_schedule_too():
    expect(pumps("PUMP SCHEDULE |\nTAG | HEAD (FT)\nP-1 | 50\nP-2 | 50"), "deviates", "head", "P-2")


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("P-1, 2, 5-7", "P-1 P-2 P-5 P-6 P-7"),
        ("P-1–P-3", "P-1 P-2 P-3"),
        ("P-1A thru 1C", "P-1A P-1B P-1C"),
        ("P-1-1, 1-2", "P-1-1 P-1-2"),
    ],
)
def test_tags_are_expanded(cell, tags):
    result = pumps(
        f"PUMP SCHEDULE |\nTAG | GPM | RPM\n{cell} | 100 | 1750",
        f"Tag: {tags.split()[0]}\nFlow: 100 gpm",
    )
    assert [unit.tag for unit in result.units] == tags.split()


def test_a_total_is_not_asked_of_each_unit():
    schedule = "PUMP SCHEDULE |\nTAG | FLOW EACH (GPM) | TOTAL FLOW (GPM)\nP-1,2 | 100 | 200"
    result = pumps(schedule, "Tag: P-1, P-2\nFlow: 100 gpm")
    expect(result, "complies", "each")
    assert "deviates" not in {finding.status for finding in result.findings}


NOTED = """
    PUMP SCHEDULE |
    TAG | FLOW (GPM) | NOTES
    P-1 | 100 | {first}
    P-2 | 200 | {second}
    {notes}
"""
ONE, TWO, THREE = "PROVIDE SUCTION DIFFUSER.", "PROVIDE COUPLING GUARD.", "PROVIDE DRIP PAN."


@pytest.mark.parametrize(
    ("first", "second", "notes"),
    [
        ("1", "1 & 2", f"\nNOTES: 1. {ONE} 2. {TWO} 3. {THREE}"),
        ("1", "1, 2", f"\nNOTES:\n1  {ONE} 2  {TWO} 3  {THREE}"),
        ("1", "1, 2", f"\nNOTES:\n1 {ONE[:-1]} 2 {TWO[:-1]} 3 {THREE[:-1]}"),
        ("A", "A, B", f"NOTES: A. {ONE} B. {TWO} C. {THREE} |"),
        ("①", "①②", f"\nNOTES:\n① {ONE}\n② {TWO}\n③ {THREE}"),
    ],
)
def test_a_note_binds_the_tags_that_cite_it_or_else_all(first, second, notes):
    result = pumps(NOTED.format(first=first, second=second, notes=notes))
    bound = {
        words: [tag for tag in ("P-1", "P-2") if findings(result, words, tag)]
        for words in ("diffuser", "guard", "drip pan")
    }
    assert bound == {"diffuser": ["P-1", "P-2"], "guard": ["P-2"], "drip pan": ["P-1", "P-2"]}


def test_a_number_inside_a_note_starts_no_new_one():
    notes = "\nNOTES:\n1. PROVIDE (2) SUCTION DIFFUSERS. 2 INCH DRAIN. PROVIDE DRIP PAN."
    result = pumps(NOTED.format(first="1", second="", notes=notes))
    assert findings(result, "drip pan", "P-1")
    assert not findings(result, "drip pan", "P-2")


@pytest.mark.parametrize("suffix", [".txt", ".docx", ".pdf"])
def test_labelled_lines_are_read_from_any_file(tmp_path, suffix):
    units = (
        f"Tag: {tag}\nFlow: {flow} gpm\nHead: 50 ft\nPower supply: 460/3/60"
        for tag, flow in (("P-1", 100), ("P-2", 200))
    )
    schedule = save(tmp_path / f"schedule{suffix}", "\n".join(["# PUMP SCHEDULE", *units]))
    assert verdicts(pumps(schedule)) == EXPECTED


@pytest.mark.parametrize("date", ["2-Jan", "Jan-2", "2025-01-02", "1/2/2025"])
def test_a_fraction_that_became_a_date_is_left_to_a_person(date):
    expect(judged(f"GAS CONN (IN) = {date}", 'Gas connection: 2"'), "review")


@pytest.mark.parametrize(("amps", "status"), [("25", "complies"), ("10", "deviates")])
def test_k_after_an_interrupting_rating_is_thousands(amps, status):
    expect(judged("AIC = 22K", f"Interrupting rating: {amps} kA", equipment="panelboard"), status)


def test_min_in_a_cell_is_a_direction():
    expect(judged("FLOW (GPM) = 100 MIN", "Flow: 98 gpm", equipment="pump"), "deviates")


@pytest.mark.parametrize(
    ("schedule", "lost"),
    [
        (PLAIN.replace("P-2 | 200", " | 275"), "275"),
        (PLAIN.replace("HEAD (FT)", ""), "50"),
        (PLAIN + "\n---\nP-3 | 300 | 60", "P-3"),
    ],
)
def test_what_could_not_be_read_is_said(schedule, lost):
    assert any(lost in notice and "by eye" in notice for notice in pumps(schedule).notices)
