from agents.executor import AgentExecutor
from tests.review.builders import pick, save
from tests.workbench.reviews import SCHEDULE, SPEC, submittal

DRAWINGS = f"""{SCHEDULE}

    AIR HANDLING UNIT SCHEDULE |
    TAG       | AIRFLOW (CFM) | ESP (IN)
    AHU-1     | 9,000         | 2.0
    (E) AHU-2 | 4,000         | 1.0

    AHU-1 FAN SCHEDULE |
    TAG  | AIRFLOW (CFM) | MOTOR (HP)
    SF-1 | 9,000         | 10
"""
VALVES = """
    SECTION 23 05 23 - VALVES
    PART 1 - GENERAL
    PART 2 - PRODUCTS
    2.1 BUTTERFLY VALVES
    A. Working Pressure: Minimum 200 psi.
    END OF SECTION
"""


def test_a_project_covers_what_is_only_specified_and_lists_only_what_is_owed(tmp_path):
    (folder := tmp_path / "in" / "boilers").mkdir(parents=True)
    save(folder / "cover.txt", "Condensing Boiler\nSubmittal No.: 23 52 16-04")
    save(folder / "data.docx", submittal())
    save(
        folder.parent / "valves.txt",
        "Butterfly Valve\nLug butterfly valve\nWorking pressure: 150 psi",
    )
    documents = [
        (save(tmp_path / "drawings.xlsx", DRAWINGS), "schedule"),
        (save(tmp_path / "manual.txt", SPEC + VALVES), "spec"),
    ]
    with AgentExecutor() as executor:
        project = executor.project(folder.parent, documents)
    boilers, valves = project.entries
    assert (boilers.review.transmittal.number, len(boilers.files)) == ("23 52 16-04", 2)
    assert pick(valves.review, "pressure").status == "deviates"
    assert valves.review.notices[0] == "The drawing set has nothing on this equipment."
    assert [own.tag for own in project.outstanding] == ["AHU-1"]
