"""A firm's own family files. The examples are those of the manual."""

import os
import re
from dataclasses import fields
from pathlib import Path

import pytest

import core
from core.review.catalogue import Attribute, Choice, Family, load_catalogue
from core.review.triage import Upload, triage
from tests.review.builders import texts
from tests.review.samples import expect, judged, schedule_of, sheet_of
from utils.errors import SpecdeskError

MANUAL = (Path(core.__file__).parents[1] / "docs" / "families.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("families")
    for name, content in re.findall(r"`(\w+\.toml)`:\s+```toml\n(.*?)```", MANUAL, re.S):
        (folder / name).write_text(content, encoding="utf-8-sig")  # as Notepad may save it
    return folder


@pytest.mark.parametrize(
    ("equipment", "column", "line", "status"),
    [
        ("baghouse", "CLOTH AREA (SQ FT) = 500", "Media area: 50 m²", "complies"),
        ("baghouse", "CLOTH AREA (SQ FT) = 500", "Media area: 40 m²", "deviates"),
        ("baghouse", "CFM = 2,000", "Airflow: 2,400 cfm", "complies"),
        ("baghouse", "CLEANING = PULSE JET", "Cleaning: reverse pulse", "complies"),
        ("baghouse", "CLEANING = PULSE JET", "Cleaning: shaker", "deviates"),
        ("pump", "GPM = 100", "Throughput: 6.3 L/s", "complies"),
        ("pump", "MOTOR HP = 5", "Motor: 3 hp", "complies"),
        ("pump", "RPM = 1,750", "Speed: 1,150 rpm", "deviates"),
    ],
)
def test_a_firms_files_add_and_extend_families(firm, equipment, column, line, status):
    expect(judged(column, line, equipment=equipment, families=firm), status)


def test_a_firms_rule_holds_for_its_family_and_its_folder_alone(firm):
    expect(judged("MOTOR HP = 5", "Motor: 3 hp", equipment="fan", families=firm), "deviates")
    expect(judged("MOTOR HP = 5", "Motor: 3 hp", equipment="pump"), "deviates")


@pytest.mark.parametrize(
    ("scheduled", "submitted", "family"),
    [
        ("baghouse", "cartridge collector", "dust collector"),
        ("pump", "wasserpumpe", "pump"),
    ],
)
def test_a_firms_names_are_recognised(firm, scheduled, submitted, family):
    files = schedule_of("CFM = 900; VOLTS = 120", scheduled), sheet_of("Voltage: 120 V", submitted)
    result = triage(
        [Upload(str(n), texts(file)) for n, file in enumerate(files)], load_catalogue(firm)
    )
    assert (result.outcome, result.equipment) == ("compared", family)


def test_an_edited_file_is_read_again(tmp_path):
    path = tmp_path / "kiln.toml"
    for time, name in enumerate(("kiln", "oven")):
        path.write_text(f'name = "{name}"\nnames = "kiln"')
        os.utime(path, (time, time))
        assert load_catalogue(tmp_path).family("kilns").name == name


KILN = 'name = "kiln"\nnames = "kiln"\n'
SOAK = KILN + '[attributes.soak]\nname = "Soak"\nsays = "soak"\n'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('name = "kiln', "kiln.toml"),
        ('name = "kiln"', "names"),
        (KILN + 'colour = "red"', "colour"),
        (KILN + '[rules]\nairflow = "bigger"', "bigger"),
        (KILN + '[says]\nair_flow = "draft"', "air_flow"),
        (SOAK + 'rule = "at_least"\nunit = "furlong"', "furlong"),
        (KILN + '[choices.door]\nname = "Door"', "options"),
    ],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "kiln.toml").write_text(content)
    with pytest.raises(SpecdeskError, match=r"kiln\.toml") as refusal:
        load_catalogue(tmp_path)
    assert cause in str(refusal.value)


def test_the_manual_explains_every_key():
    keys = {field.name for kind in (Family, Attribute, Choice) for field in fields(kind)}
    assert {key for key in keys - {"key"} if f"`{key}`" not in MANUAL} == set()
