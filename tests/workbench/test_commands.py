import json
import shutil
from pathlib import Path

import docx
import openpyxl
import pymupdf
import pytest

from app.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
FIRST = str(EXAMPLES / "boiler" / "submittal.pdf")
SUBMITTALS = EXAMPLES / "project" / "submittals"
DOCUMENTS = [
    *("--schedule", str(EXAMPLES / "boiler" / "schedule.pdf")),
    *("--spec", str(EXAMPLES / "boiler" / "specification.docx")),
]


def rows(path, sheet):
    header, *others = openpyxl.load_workbook(path)[sheet].iter_rows(values_only=True)
    return [dict(zip(header, row, strict=True)) for row in others if any(row[1:])]


def test_the_example_resubmittal_shows_all_four_kinds_in_every_output():
    assert main(["compare", FIRST, *DOCUMENTS, "--json", "first.json"]) == 0
    second = str(SUBMITTALS / "235216-01-boilers-rev1.pdf")
    outputs = ["--out", "r.xlsx", "--markup", "r.pdf", "--letter", "r.docx"]
    assert main(["compare", second, *DOCUMENTS, "--previous", "first.json", *outputs]) == 0
    changes = {row["Item"].lower(): row["Change"] for row in rows("r.xlsx", "Resubmittal")}
    for words, change in {
        "overcurrent": "Resolved",
        "warranty": "Still open",
        "pressure drop": "New",
        "weight": "Changed without notice",
        "nox": "Changed without notice",
    }.items():
        assert [own for item, own in changes.items() if words in item] == [change]
    (weight,) = [row for row in rows("r.xlsx", "Comments") if "weight" in row["Item"]]
    heading = f"{weight['No.']}. B-1, B-2: {weight['Item']}"
    assert heading in [paragraph.text for paragraph in docx.Document("r.docx").paragraphs]
    page = pymupdf.open("r.pdf")[2]
    (box,) = [own.rect for own in page.annots() if own.info["content"].startswith(heading)]
    assert page.get_textbox(box).strip() == "945"


def test_the_example_addendum_is_recognised_and_applied():
    addendum = str(EXAMPLES / "project" / "addendum-1.pdf")
    assert main(["compare", addendum, FIRST, *DOCUMENTS[1::2], "--json", "r.json"]) == 0
    review = json.loads(Path("r.json").read_text(encoding="utf-8"))
    assert review["inputs"][0]["role"] == "addendum"
    revised = [
        (f["revisions"][0]["was"]["quote"], f["status"])
        for f in review["findings"]
        if f["revisions"]
    ]
    assert [status for _, status in revised] == ["complies"] * 3 + ["not_applicable"]
    assert not [f for f in review["findings"] if "to check" in f["attribute"]]  # its footer


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("not json", "is not JSON"),
        ("[1]", "is not a review"),
        ('{"format": 2}', "later Specdesk"),
        ('{"format": 1, "outcome": "compared", "findings": [3]}', "damaged at findings.0"),
    ],
)
def test_a_bad_previous_review_is_refused_before_any_work(capsys, content, words):
    Path("old.json").write_text(content)
    assert main(["compare", FIRST, *DOCUMENTS, "--previous", "old.json", "--out", "r.xlsx"]) == 2
    assert words in capsys.readouterr().err and not Path("r.xlsx").exists()


def test_no_output_may_replace_the_submittal_or_the_previous_review(capsys):
    shutil.copy(FIRST, "data.pdf")
    Path("old.json").write_text("{}")
    assert main(["compare", "data.pdf", *DOCUMENTS, "--markup", "data.pdf"]) == 2
    assert main(["compare", FIRST, *DOCUMENTS, "--previous", "old.json", "--json", "old.json"]) == 2
    assert capsys.readouterr().err.count("would overwrite it") == 2


def test_a_project_gives_a_review_for_each_submittal_and_a_register():
    shutil.copytree(SUBMITTALS, "in")
    Path("in/broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    Path("in/model.rvt").write_bytes(b"x")
    assert main(["project", "in", *DOCUMENTS, "--out", "out"]) == 1
    first, second, broken = rows("out/register.xlsx", "Register")
    said = [second[key] for key in ("Number", "Revision", "Section", "Submitted", "Action")]
    assert said == ["23 52 16-01", "1", "23 52 16", "2026-03-09", "Revise and resubmit"]
    assert first["Remarks"] == f"Superseded by {second['File']}."
    assert "Changed without notice 3" in second["Remarks"]
    assert "could not be read" in broken["Action"]
    assert [row["Tag"] for row in rows("out/register.xlsx", "Not submitted")] == ["P-1", "P-2"]
    suffixes = {path.suffix for path in Path("out").glob("*rev1 review.*")}
    assert suffixes == {".json", ".xlsx", ".pdf", ".docx"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere", *DOCUMENTS, "--out", "out"], "cannot be listed"),
        (["in", *DOCUMENTS, "--out", "out"], "holds 0 submittals"),
        (["in", "--out", "out"], "nothing to check"),
        (["in", *DOCUMENTS, "--out", "in/out"], "is inside"),
    ],
)
def test_a_project_that_makes_no_sense_is_refused(capsys, arguments, words):
    Path("in").mkdir()
    assert main(["project", *arguments]) == 2
    assert words in capsys.readouterr().err
