"""Which file is which, and whether they belong together."""

from itertools import permutations

import pytest

from core.review.catalogue import load_catalogue
from core.review.triage import Upload, triage
from tests.review.builders import texts
from tests.review.samples import TAGS, schedule_of, sheet_of, spec_of

MINUTES = "Minutes of the garden club\nThe spring sale will be held on 4 May. Dues are 20 dollars."
RECIPE = "Bread\nMix 500 g of flour with water, rest for 2 hours and bake at 450 °F."


def project(equipment="boiler"):
    clauses = "Units shall be factory assembled.; Units shall be UL listed."
    return {
        "schedule": schedule_of("LOCATION = ROOM 1; VOLTS = 120; WEIGHT (LB) = 90", equipment),
        "submittal": sheet_of(
            "Voltage: 120 V; Operating weight: 80 lb; MCA: 9 A; Motor: 1 hp", equipment
        ),
        "spec": spec_of(clauses, equipment),
    }


def sort(*contents, equipment=None):
    uploads = [Upload(f"{index}.pdf", texts(text)) for index, text in enumerate(contents)]
    return triage(uploads, load_catalogue(), equipment)


def roles(result):
    return [reading.role for reading in result.readings]


def test_files_are_told_apart_in_any_order():
    for order in permutations(project().items()):
        result = sort(*(text for _, text in order))
        assert (result.outcome, result.equipment) == ("compared", "boiler")
        assert roles(result) == [role for role, _ in order]


@pytest.mark.parametrize("equipment", tuple(TAGS))
def test_every_family_is_recognised(equipment):
    catalogue = load_catalogue()
    result = sort(*project(equipment).values())
    assert (result.outcome, roles(result)) == ("compared", ["schedule", "submittal", "spec"])
    assert catalogue.family(result.equipment) is catalogue.family(equipment)
    assert catalogue.family(equipment).key in catalogue.families


def test_the_submittal_decides_which_part_of_a_sheet_and_a_manual_matters():
    projects = [project(equipment) for equipment in ("boiler", "pump", "chiller")]
    sheet, manual = ("\n---\n".join(p[role] for p in projects) for role in ("schedule", "spec"))
    result = sort(manual, projects[1]["submittal"], sheet)
    assert (result.equipment, roles(result)) == ("pump", ["spec", "submittal", "schedule"])


@pytest.mark.parametrize(
    "odd",
    [
        "schedule",
        "submittal",
        "spec",
    ],
)
def test_a_file_about_other_equipment_is_a_mismatch(odd):
    result = sort(
        *(project() | {odd: project("luminaire")[odd].replace("AX-100", "LX-2")}).values()
    )
    assert result.outcome == "mismatched"
    assert all(
        words in result.message for words in ("0.pdf", "1.pdf", "2.pdf", "boiler", "luminaire")
    )


@pytest.mark.parametrize(
    "contents",
    [
        (MINUTES, RECIPE, MINUTES),
        (MINUTES,),
        ("", ""),
        (project()["submittal"],),
        (project()["submittal"], MINUTES),
        (project()["schedule"], project()["spec"]),
        (project()["schedule"], RECIPE, project()["spec"]),
    ],
)
def test_without_a_submittal_and_something_to_check_it_against_nothing_is_compared(contents):
    result = sort(*contents)
    assert result.outcome == "unsupported"
    assert all(reading.file in result.message for reading in result.readings)


def test_no_files_are_unsupported():
    assert sort().outcome == "unsupported"


@pytest.mark.parametrize("missing", ["schedule", "spec"])
def test_a_missing_role_is_allowed_and_said(missing):
    given = {role: text for role, text in project().items() if role != missing}
    result = sort(*given.values())
    assert (result.outcome, roles(result)) == ("compared", list(given))
    assert any(f"No {missing}" in notice for notice in result.notices)


def test_a_role_may_have_several_files():
    files = [
        *project().items(),
        *((role, text.replace("B-1", "B-2")) for role, text in project().items()),
    ]
    result = sort(*(text for _, text in files))
    assert (result.outcome, roles(result)) == ("compared", [role for role, _ in files])


def test_a_stray_file_is_left_out_and_said():
    result = sort(*project().values(), MINUTES)
    assert (result.outcome, roles(result)[-1]) == ("compared", None)
    assert any("3.pdf" in notice for notice in result.notices)


def test_a_stated_role_and_equipment_are_kept():
    schedule = texts(project("pump")["schedule"])
    uploads = [Upload("a", schedule, "submittal"), Upload("b", schedule, "schedule")]
    result = triage(uploads, load_catalogue(), "circulating pumps")
    assert (result.equipment, roles(result)) == ("pump", ["submittal", "schedule"])


@pytest.mark.parametrize(
    ("title", "scheduled", "tag", "name"),
    [
        ("Energy Recovery Ventilation | Indoor Units", "energy recovery unit", "ERV-1", "energy"),
        ("Reduced Pressure Zone Assemblies", "backflow preventer", "RPZ-1", "backflow"),
        ("Constant Volume Fan Terminal", "fan powered box", "FPB-1", "VAV"),
        ("Performance Summary", "VAV box", "VAV-1", "VAV"),
        ("Dust Collector Submittal", "dust collector", "DC-1", "dust collector"),
        ("Dock Leveler Submittal", "dock leveler", "DL-1", "dock leveler"),
        ("Ozone Generator Submittal", "ozone generator", "OZ-1", "ozone generator"),
    ],
)
def test_a_product_is_not_taken_for_its_parts(title, scheduled, tag, name):
    parts = "Check Valve\nShutoff Valve" if "RPZ" in tag else "Fan\nFan Motor\nFan Speed"
    sheet = f"# {title}\nTag: {tag}\nModel: AX-100\nVoltage: 120 V\nWeight: 80 lb\n{parts}"
    result = sort(schedule_of("VOLTS = 120", scheduled).replace("X-1 ", f"{tag} "), sheet)
    assert result.outcome == "compared" and name in result.equipment


def test_a_part_of_an_unrelated_product_does_not_make_it_match():
    sheet = "# Rotary Screw Air Compressor\nTag: AC-1\nFan airflow\nFan static\nMotor: 30 hp"
    result = sort(project("exhaust fan")["schedule"].replace("AX-100", "F2"), sheet)
    assert (result.outcome, result.equipment) == ("mismatched", "air compressor")


def test_a_printout_with_the_scheduled_tag_need_not_name_its_product():
    sheet = "# Performance Data Sheet\nTag: QX-1\nFan Data\nFan speed: 900 rpm\nAirflow: 800 cfm"
    schedule = schedule_of("CFM = 800", "water source heat pump").replace("X-1 ", "QX-1 ")
    result = sort(schedule.replace("AX-100", "H24"), sheet)
    assert (result.outcome, result.equipment) == ("compared", "water source heat pump")


def test_equipment_of_no_known_family_can_be_a_mismatch():
    sheet = project("dock leveler")["submittal"].replace("AX-100", "DL-6")
    result = sort(*(project() | {"submittal": sheet}).values())
    assert (result.outcome, result.equipment) == ("mismatched", "dock leveler")


@pytest.mark.parametrize("line", ["Total fan power 50 hp", "Series flow, hot water heat"])
def test_words_that_share_only_their_stems_with_a_name_do_not_name_it(line):
    named = {family.key for family in load_catalogue().named_in(line)}
    assert named.isdisjoint({"vav", "water_heater"})
