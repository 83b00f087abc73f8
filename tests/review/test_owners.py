"""However a submittal tells its units apart, each gets its own figures and no other's."""

import pytest

from tests.review.builders import described, pick, review
from tests.review.samples import expect, judged

PUMPS = """
    PUMP SCHEDULE |
    TAG | GPM | HEAD (FT) | HP
    {} | 200 | 60 | 5
    {} | 300 | 80 | 10
"""
RIGHT = ["complies", "deviates", "complies", "complies", "complies", "deviates"]


def statuses(submittal, tags=("P-1", "P-2")):
    result = review(PUMPS.format(*tags), f"# Pump Submittal\n{submittal}", equipment="pump")
    return [finding.status for finding in result.findings], described(result)


@pytest.mark.parametrize(
    ("tags", "headings"),
    [
        (("P-GYM", "P-POOL"), ("Details: P-GYM", "Details: P-POOL")),
        (("CHWP-1", "CHWP-2"), ("Selection - CHWP 1", "Selection - CHWP2")),
        (("P1A", "JKY"), ("Pump P1A", 'Jockey pump "JKY"')),
        (("P-1", "P-2"), ("Pump P-1\nInterlocked with: P-2", "Pump P-2\nInterlocked with: P-1")),
    ],
)
def test_a_heading_names_its_unit_as_the_schedule_does(tags, headings):
    first = f"# {headings[0]}\nFlow: 200 gpm\nHead: 50 ft\nMotor: 5 hp"
    second = f"# {headings[1]}\nFlow: 300 gpm\nHead: 80 ft\nMotor: 15 hp"
    found, told = statuses(f"{first}\n---\n{second}", tags)
    assert found == RIGHT, told


@pytest.mark.parametrize(
    "submittal",
    [
        """Flow: 200 gpm (P-1); 300 gpm (P-2)
        Head: 50 ft (P-1); 80 ft (P-2)
        Motor: 5 hp (P-1); 15 hp (P-2)""",
        """Flow (P-1): 200 gpm\nFlow (P-2): 300 gpm\nHead (P-1): 50 ft\nHead (P-2): 80 ft
        Motor (P-1): 5 hp\nMotor (P-2): 15 hp""",
        """P-1 |\nFlow | 200 gpm\nHead | 50 ft\nMotor | 5 hp
        P-2 |\nFlow | 300 gpm\nHead | 80 ft\nMotor | 15 hp""",
        "# P-1\n200 gpm, 50 ft head, 5 hp\n# P-2\n300 gpm, 80 ft head, 15 hp",
        """Pump P-1 delivers 200 gpm at 50 ft head with a 5 hp motor.
        Pump P-2 delivers 300 gpm at 80 ft head with a 15 hp motor.""",
        """Line | Qty | Description
        1 | 1 | Tag P-1: end suction pump, 200 gpm @ 50 ft, 5 hp
        2 | 1 | Tag P-2: end suction pump, 300 gpm @ 80 ft TDH, 15 hp""",
        """Parameter | P-1 Specified | P-1 Submitted | P-2 Specified | P-2 Submitted
        Flow (gpm) | 200 | 200 | 300 | 300
        Head (ft) | 60 | 50 | 80 | 80
        Motor (hp) | 5 | 5 | 10 | 15""",
        """Tag | Basis | Flow (gpm) | Head (ft) | Motor (hp)
        P-1 | Scheduled | 200 | 60 | 5
        ^ | Offered | 200 | 50 | 5
        P-2 | Scheduled | 300 | 80 | 10
        ^ | Offered | 300 | 80 | 15""",
    ],
    ids=["values", "labels", "banners", "headings", "prose", "quotation", "columns", "rows"],
)
def test_units_may_share_a_page(submittal):
    found, told = statuses(submittal)
    assert found == RIGHT, told


def test_an_exception_is_not_given_to_the_unit_that_it_names():
    submittal = "Pump P-1 delivers 200 gpm.\nAll pumps except P-2 have a 10 hp motor."
    submittal += "\nPump P-2 has a 15 hp motor."
    result = review(PUMPS.format("P-1", "P-2"), submittal, equipment="pump")
    assert pick(result, "motor", "P-2").status == "deviates"


def test_a_total_is_no_unit():
    schedule = f"{PUMPS.format('P-1', 'P-2').rstrip()}\nTOTAL | 500 | 140 | 15"
    result = review(schedule, "Tag: P-1\nFlow: 200 gpm", equipment="pump")
    assert [unit.tag for unit in result.units] == ["P-1", "P-2"]


def test_an_empty_offer_is_not_filled_from_what_was_asked():
    sheet = "Item | Specified | Submitted; Flow (gpm) | 200 | 200; Head (ft) | 60 | -"
    expect(judged("HEAD (FT) = 60", sheet, equipment="pump"), ("not_shown", "review"))


def test_a_catalogues_rating_point_is_not_the_units_duty():
    schedule = "FAN SCHEDULE |\nTAG | CFM | ESP\nEF-1 | 100 | 0.25"
    result = review(schedule, "# Ceiling Fan\nMoves 110 cfm at 0.1 in. w.g.", equipment="fan")
    assert pick(result, "static").status in ("not_shown", "review")
