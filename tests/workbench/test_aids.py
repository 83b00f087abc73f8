import pytest

from core.review.model import Transmittal
from core.workbench.conclusion import conclude
from core.workbench.transmittal import read_transmittal
from tests.review.builders import document
from tests.workbench.reviews import SPEC, among, reviewed, reviewer, submittal


def asking_for(paragraphs):
    return SPEC.replace("PART 2 -", f"1.2 SUBMITTALS\n{paragraphs}\nPART 2 -")


def test_coordination_lists_what_differs_and_what_is_not_scheduled():
    review = reviewed(submittal(power=None, **{"MCA (A)": "14"}))
    rows = {f.attribute: (f.status, *f.coordination) for f in review.coordination if f.tag == "B-1"}
    assert rows == {
        "Maximum overcurrent protection": ("review", "electrical"),
        "Operating weight": ("complies", "structural"),
        "Voltage": ("not_shown", "electrical"),
        "Phase": ("not_shown", "electrical"),
        "Minimum circuit ampacity": ("not_applicable", "electrical"),
    }


CHECKS = [
    ("boiler", "Water-side", "Output: {} MBH\nFlow: 100 gpm\nEWT: 110 °F\nLWT: 140 °F", 1490, 1200),
    (
        "boiler",
        "Water-side",
        "Output: {} kW\nWater flow: 6.31 L/s\nEWT: 50 °C\nLWT: 70 °C",
        528,
        400,
    ),
    ("boiler", "from input", "Output: {} MBH\nInput: 1,000 MBH\nThermal efficiency: 95%", 950, 850),
    ("boiler", "within input", "Output: {} MBH\nInput: 1,000 MBH", 950, 1050),
    (
        "unit heater",
        "Air-side",
        "Output: {} MBH\nAirflow: 1,000 cfm\nEAT: 60 °F\nLAT: 100 °F",
        43,
        60,
    ),
    (
        "pump",
        "Pump power",
        "Flow: 200 gpm\nHead: 60 ft\nEfficiency: 75%\nBrake power: {} bhp",
        4.1,
        3,
    ),
    ("pump", "motor size", "Brake power: {} bhp\nMotor: 5 hp", 4.1, 5.4),
    ("fan coil", "Sensible", "Total cooling: 12 MBH\nSensible cooling: {} MBH", 9, 13),
]


@pytest.mark.parametrize(("equipment", "name", "data", "right", "wrong"), CHECKS)
def test_a_cross_check_warns_and_decides_nothing(equipment, name, data, right, wrong):
    spec = f"SECTION 23 00 00 - {equipment.upper()}S\nPART 2 - PRODUCTS\n2.1 UNITS\nA. UL listed."
    good, bad = (reviewed(data.format(n), None, spec, equipment=equipment) for n in (right, wrong))
    assert among(good.cross_checks, name).status == "complies"
    assert among(bad.cross_checks, name).status == "review"
    assert (bad.findings, bad.action) == (good.findings, good.action)


def test_a_cross_check_does_not_choose_among_several_figures():
    data = "Boiler\nOutput: 900 MBH\nInput: 1,000 MBH\nInput: 800 MBH"
    assert not reviewed(data, None).cross_checks


def test_the_schedules_own_figures_are_checked_too():
    schedule = "BOILER SCHEDULE |\nTAG | INPUT (MBH) | OUTPUT (MBH)\nB-1 | 1,440 | 1,500"
    (check,) = [f for f in reviewed(schedule=schedule).cross_checks if f.schedule]
    assert (check.status, check.in_house, check.number) == ("review", True, None)


@pytest.mark.parametrize(
    ("page", "status"),
    [
        ("# Wiring Diagram", "complies"),
        ("Wiring diagrams are available on request.", "review"),
        ("Wiring diagram: to follow", "review"),
        ("Painted jacket", "not_shown"),
    ],
)
def test_an_item_is_found_by_its_title_and_not_by_a_mention(page, status):
    review = reviewed(submittal(f"---\n{page}"), spec=asking_for("A. Wiring Diagrams: Power."))
    (item,) = review.completeness
    assert (item.attribute, item.status, item.spec.label) == ("Wiring diagrams", status, "1.2.A")
    assert bool(item.number) == (status == "not_shown")
    assert status == "not_shown" or item.submitted.page == 2


def test_closeout_items_are_due_later_and_unknown_ones_are_not_dropped():
    asked = "A. Product Data.\nB. Operation and Maintenance Data.\nC. Water analysis."
    items = {f.attribute: f.status for f in reviewed(spec=asking_for(asked)).completeness}
    assert items == {
        "Product data": "complies",
        "Operation and maintenance data": "not_applicable",
        "Water analysis": "review",
    }


def test_the_checklist_points_at_the_drawing_pages():
    review = reviewed(submittal("---\nFront view\n---\nService Clearances"))
    clearances = among(review.checklist, "Clearances")
    assert [place.page for place in (clearances.submitted, *clearances.see_also)] == [3, 2]
    assert among(review.checklist, "Handing").submitted.page == 2
    assert among(review.checklist, "Wiring").status == "not_shown"
    assert not any(finding.number for finding in review.checklist)
    made = reviewer(review).on_finding(clearances.id, "deviates", "No room to pull the burner.")
    assert among(conclude(review, made).checklist, "Clearances").number


@pytest.mark.parametrize(
    ("cover", "name", "expected"),
    [
        (
            "Project: Alder Creek\nSubmittal No.: 235216-003.1\nDate: 3/9/26",
            "a.pdf",
            Transmittal("Alder Creek", "235216-003", "1", "23 52 16", "2026-03-09"),
        ),
        (
            "Submittal # | 14 | Revision | B\nSpec Section | 23 21 23 | Date | 9 March 2026",
            "a.pdf",
            Transmittal("", "14", "B", "23 21 23", "2026-03-09"),
        ),
        (
            "Data sheet\nRev. 7",
            "23 52 16-02 R1 boilers.pdf",
            Transmittal("", "23 52 16-02", "1", "23 52 16"),
        ),
        ("Job Name: Contractor:\nDate: ______\nRev. 7", "scan 2026-03-09.pdf", Transmittal()),
    ],
)
def test_a_cover_or_a_files_name_gives_the_number_and_the_revision(cover, name, expected):
    assert read_transmittal([document(cover, name)]) == expected
