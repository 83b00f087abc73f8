"""Passages that share a requirement's words and speak of something else."""

import pytest

from core.documents.model import Box
from core.review.places import Place
from core.review.schedules.notes import _notes
from tests.review.builders import described, findings, review
from tests.review.samples import OPEN, expect, judged, schedule_of, sheet_of


@pytest.mark.parametrize(
    ("equipment", "columns", "clause", "lines"),
    [
        (
            "generator",
            "DUTY = Standby",
            "The circuit breaker ratings must be continuous ratings.",
            "Duty: Standby",
        ),
        (
            "generator",
            "",
            "The current in any of the 3 phases must be balanced.",
            "Output: single phase",
        ),
        (
            "water heater",
            "ELEMENTS QTY = 2",
            None,
            "Recovery is measured with one element energized.",
        ),
        (
            "boiler",
            "",
            "Provide valves required for the water connections.",
            "Option | Included; Motorized isolation valve | No",
        ),
        (
            "rooftop unit",
            "",
            "Controller shall include a display screen.",
            "Option | Included; Remote display | No",
        ),
        (
            "rooftop unit",
            "",
            "Controls shall respond to humidity as well as indoor temperature.",
            "The controls read the outdoor temperature.",
        ),
        (
            "boiler",
            "",
            "Heat exchanger warranty: 10 years, without proration.",
            "Heat exchanger warranty: 10 years, not prorated",
        ),
        (
            "air handling unit",
            "",
            "Filter Gauge: Provide static-pressure tips and aluminum tubing.",
            "Coil: copper tubes",
        ),
        (
            "chiller",
            "MIN. FLOW (GPM) = 200; MAX. FLOW (GPM) = 500",
            None,
            "Minimum flow: 150 gpm; Maximum flow: 620 gpm",
        ),
    ],
)
def test_no_alarm_is_raised(equipment, columns, clause, lines):
    result = judged(columns, lines, clause, equipment)
    assert len(result.findings) > 2
    assert not {f.status for f in result.findings} & {"deviates", "conflict"}, described(result)


@pytest.mark.parametrize(
    ("equipment", "clause", "lines"),
    [
        (
            "water heater",
            "All other parts shall be warranted for one year.",
            "Tank warranty: 6 years",
        ),
        (
            "air handling unit",
            "Fan wheel shall be galvanized steel.",
            "Damper: galvanized steel blade",
        ),
        ("fan", "Fans shall bear the AMCA certified seal.", "Fans are rated to AMCA 210."),
        ("rooftop unit", "Provide a low pressure switch.", "# Alarm Table; Low pressure switch"),
        (
            "generator",
            "Provide an overload capability.",
            "# Rating definitions; Prime power has an overload capability.",
        ),
        (
            "boiler",
            "Suitable for gas supply pressures up to 14 inches w.c.",
            "Gas pressure / manifold pressure: 2 in. w.c.",
        ),
    ],
)
def test_nothing_is_passed(equipment, clause, lines):
    expect(judged("", lines, clause, equipment), OPEN)


@pytest.mark.parametrize(
    ("highest", "status"), [(14, "complies"), (21, "complies"), (10, "deviates")]
)
def test_a_pressure_that_must_be_withstood_is_a_rating(highest, status):
    clause = "Suitable for gas supply pressures up to 14 inches w.c."
    expect(judged("", f"Maximum gas pressure: {highest} in. w.c.", clause), status)


def test_proration_is_still_a_deviation():
    clause = "Heat exchanger warranty: 10 years, without proration."
    expect(judged("", "Heat exchanger warranty: 10 years, prorated", clause), "deviates")


def test_a_note_on_how_heights_are_measured_asks_nothing():
    schedule = schedule_of("", "unit heater") + "\nNOTES:\n1. MOUNTING HEIGHTS ARE FROM THE FLOOR."
    result = review(schedule, sheet_of("Mounting: recessed", "unit heater"), None, "unit heater")
    assert [f.status for f in findings(result, "note 1")] == ["not_applicable"]


def test_a_note_broken_in_mid_sentence_is_one_note():
    lines = ["1. WHERE THE LARGER FRAME IS", "THE ONLY CHOICE A BELT DRIVE SHALL BE PROVIDED."]
    places = [
        Place("m.pdf", 1, text, Box(0, 10 * n, 90, 10 * n + 9)) for n, text in enumerate(lines)
    ]
    (note,) = _notes(places)
    assert (note.place.quote, note.place.box) == (" ".join(lines), Box(0, 0, 90, 19))


def test_the_codes_minimum_is_not_the_submitted_value():
    lines = "Rating | ASHRAE 90.1 Min. Efficiency | Unit; IEER | 12.0 | 18.2"
    expect(judged("IEER = 17.5", lines, equipment="rooftop unit"), "complies")


def test_a_tables_title_is_kept_beside_a_banner_that_gives_the_unit():
    lines = (
        "Energy Recovery Performance |; Temperature (F) |; Season | Outdoor Air | Leaving Air; "
        "Summer | 92.0 | 80.0; Winter | 5.0 | 48.0"
    )
    result = judged("ENERGY WHEEL SUMMER LAT (°F) = 80", lines, equipment="rooftop unit")
    expect(result, "complies")


@pytest.mark.parametrize(("reset", "status"), [("manual", "complies"), ("automatic", "deviates")])
def test_what_follows_with_is_said_of_the_part_before_it(reset, status):
    spec = "PART 2 - PRODUCTS\n2.1 BOILER TRIM\nA. Provide a low water cutoff with manual reset."
    sheet = sheet_of(f"Low water cutoff with {reset} reset; High limit with manual reset")
    (finding,) = findings(review(schedule_of(""), sheet, spec), "manual reset")
    assert finding.status == status
