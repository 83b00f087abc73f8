"""Clauses and data-sheet lines as the trade words them, from the files in wording/.

`# equipment` starts a family, and `# equipment: HEADER = value` also schedules it. Each other line
is `clause >> data sheet >> verdict`. In a clause ` // ` starts a subparagraph, and `; ` parts the
sheet's lines.
"""

from pathlib import Path

import pytest

from tests.review.builders import described, review
from tests.review.samples import schedule_of, sheet_of, spec_of

VERDICTS = {
    "complies": lambda said: said - {"not_applicable"} == {"complies"},
    "partly": lambda said: "complies" in said and not said & {"deviates", "conflict"},
    "deviates": lambda said: "deviates" in said,
    "unproven": lambda said: bool(said - {"not_applicable"}) and "complies" not in said,
    "open": lambda said: bool(said & {"review", "not_shown"}) and said <= OPEN,
    "excused": lambda said: said <= {"not_applicable"},
    "conflict": lambda said: "conflict" in said,
}
OPEN = {"review", "not_shown", "not_applicable"}


def examples(path):
    equipment = columns = ""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            equipment, _, columns = line[2:].partition(": ")
        else:
            yield equipment, columns, *line.split(" >> ")


def judged(equipment, columns, clause, lines):
    first, *items = clause.split(" // ")
    text = "\n".join([first, *(f"{number}. {item}" for number, item in enumerate(items, 1))])
    spec = spec_of("CLAUSE", equipment).replace("CLAUSE", text)
    return review(schedule_of(columns, equipment), sheet_of(lines, equipment), spec, equipment)


def statuses(result):
    return {finding.status for finding in result.findings if finding.spec}


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("wording").glob("*.txt")), ids=lambda path: path.stem
)
def test_a_clause_gets_the_verdict_that_an_engineer_would_give(path):
    wrong = []
    for *given, verdict in examples(path):
        result = judged(*given)
        if not VERDICTS[verdict](statuses(result)):
            wrong.append(f"{' >> '.join(given)} >> {verdict}\n{described(result)}")
    assert not wrong, "\n\n".join(wrong)
