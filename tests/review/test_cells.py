"""Figures that are packed, abbreviated or worded as the trade does, from cells.txt."""

from pathlib import Path

import pytest

from tests.review.builders import pick, review
from tests.review.samples import expect, judged

BLOCKS = Path(__file__).with_name("cells.txt").read_text(encoding="utf-8").split("\n# ")[1:]
CASES = [
    (equipment, *line.split(" >> "))
    for equipment, *lines in map(str.splitlines, BLOCKS)
    for line in lines
]


@pytest.mark.parametrize(("equipment", "columns", "lines", "status"), CASES)
def test_a_cell_gets_its_status(equipment, columns, lines, status):
    expect(judged(columns, lines, equipment=equipment), status)


def test_a_specified_duty_asks_for_its_head_too():
    result = judged("", "Flow: 200 gpm; Head: 50 ft", "Capacity: 200 gpm at 60 feet.", "pump")
    expect(result, "deviates", "head")


def test_in_under_mbh_is_the_input():
    schedule = "UNIT HEATER SCHEDULE |\nTAG | MBH | <\n^ | IN | OUT\nUH-1 | 100 | 83"
    result = review(schedule, "Tag: UH-1\nInput: 125,000 Btu/h", equipment="unit heater")
    assert pick(result, "input").status == "deviates"
