"""Draws examples/project: the boiler submittal, its resubmittal and an addendum.

Run `python -m examples.make_project`. The README beside it lists what is planted in them.
"""

import shutil
from pathlib import Path

import pymupdf

from examples.make_boiler import FOLDER as BOILER
from examples.make_boiler import (
    GREY,
    INVENTED,
    PROJECT,
    RATINGS,
    make_submittal,
    submittal_page,
    write,
)

FOLDER = Path(__file__).parent / "project"

# The EC-1500's ratings in revision 1. The cover tells of the first three only.
REVISED = {
    "Rated heat output (kW)": "424",
    "Maximum overcurrent protection (A)": "20",
    "Water pressure drop (ft)": "6.8",
    "Operating weight (kg)": "945",
    "NOx emissions (ppm)": "24",
}
COVER = [
    f"Project: {PROJECT}",
    "Submittal No.: 23 52 16-01",
    "Revision: 1",
    "Date: March 9, 2026",
    "Contractor: Stonewhistle Mechanical",
]
CHANGES = [
    "1. The heat output has been corrected as comment 1 asks.",
    "2. The overcurrent protection has been corrected as comment 2 asks.",
    "3. The water pressure drop has increased with the larger heat exchanger.",
]
ADDENDUM = [
    "# ADDENDUM NO. 1",
    PROJECT,
    "This addendum forms a part of the contract documents.",
    "# Drawings",
    "1. Sheet M-601, Boiler Schedule: Change B-1 and B-2 MOCP from 20 to 25.",
    "# Specifications",
    "2. Section 23 52 16 - Condensing Boilers",
    'a. Paragraph 1.4.A: Change "10 years" to "7 years".',
    "b. Delete paragraph 2.4.D.",
]


def make_resubmittal() -> pymupdf.Document:
    ratings = [[*row[:2], REVISED.get(row[0], row[2]), row[3]] for row in RATINGS]
    document = make_submittal(ratings, ["Motorized isolation valve included"])
    page = submittal_page(document, "Resubmittal", numbered=False)
    for number, line in enumerate(COVER):
        write(page, 60, 158 + 18 * number, line, 11)
    write(page, 60, 280, "Summary of Changes", 13, bold=True)
    for number, line in enumerate(CHANGES):
        write(page, 60, 304 + 22 * number, line, 10.5)
    document.move_page(len(document) - 1, 0)
    return document


def make_addendum() -> pymupdf.Document:
    document = pymupdf.open()
    page = document.new_page(width=612, height=792)
    for number, line in enumerate(ADDENDUM):
        is_heading = line.startswith("# ")
        left = 84 if line[0].islower() else 60
        write(
            page, left, 80 + 28 * number, line.lstrip("# "), 13 if is_heading else 10.5, is_heading
        )
    write(page, 60, 756, INVENTED, 7.5, colour=GREY)
    return document


if __name__ == "__main__":
    submittals = FOLDER / "submittals"
    submittals.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BOILER / "submittal.pdf", submittals / "235216-01-boilers.pdf")
    compact = {"garbage": 4, "deflate": True, "clean": True}
    make_resubmittal().save(submittals / "235216-01-boilers-rev1.pdf", **compact)
    make_addendum().save(FOLDER / "addendum-1.pdf", **compact)
