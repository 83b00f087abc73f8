"""The trade's many names for one figure, a whole data sheet at a time."""

from pathlib import Path

import pytest

from core.review.lexicon import fold
from tests.review.builders import described, review
from tests.review.samples import TAGS

BLOCKS = (Path(__file__).parent / "wordings.txt").read_text(encoding="utf-8").split("\n== ")[1:]


def header_rows(paths):
    for depth in range(max(map(len, paths))):
        cells, before = ["^" if depth else "TAG"], ()
        for path in paths:
            grouped = depth < min(len(path), len(before)) - 1
            same = grouped and path[: depth + 1] == before[: depth + 1]
            cells.append("<" if same else path[depth] if depth < len(path) else "^")
            before = path
        yield " | ".join(cells)


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.partition("\n")[0])
def test_each_scheduled_cell_is_met_by_its_own_line(block):
    equipment, *lines = block.strip().splitlines()
    tag = TAGS.get(equipment, "X-1")
    sheet, columns = [f"# {equipment.title()} Submittal", f"Tag: {tag}"], []
    for line in filter(None, lines):
        asked, _, said = line.rpartition(" -> ")
        if asked:
            heading, _, cell = asked.partition(" = ")
            columns.append((tuple(heading.split(" > ")), cell, said.lstrip("^")))
        if not said.startswith("^"):
            sheet.append(said)
    schedule = [
        f"{equipment.upper()} SCHEDULE |",
        *header_rows([path for path, _, _ in columns]),
        " | ".join([tag, *(cell for _, cell, _ in columns)]),
    ]

    result = review("\n".join(schedule), "\n".join(sheet), None, equipment=equipment)

    for path, _, said in columns:
        found = [f for f in result.findings if f.schedule.label == fold(" / ".join(path))]
        assert {f.status for f in found} == {"complies"}, f"{path}\n{described(result)}"
        for finding in found:
            quote = finding.submitted.quote
            assert quote in f"{said}." or said in quote, f"{path} was judged on {quote!r}"
