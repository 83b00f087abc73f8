"""Which passages count as evidence, and how those from tables are shown."""

import pytest
from markdown_it import MarkdownIt

from agents.research.keywords import concepts
from agents.research.model import Report, wording
from agents.research.passages import Reading, best_passages, cut
from agents.research.tables import excerpt, with_tables
from core.documents.model import Cell, Table
from core.documents.reader import Reader
from core.review.catalogue import load_catalogue
from tests.word.papers import lines

CATALOGUE = load_catalogue()
ORIGIN = {"origin": "local", "source": "a.txt", "title": "a.txt", "authors": [], "year": None}
ORIGIN |= {"doi": "", "part": "text"}
WIDE = [
    ["Mark", *(f"Item {letter}" for letter in "ABCDEFGHJ"), "Min. turndown"],
    ["B-1", *"123456789", "10:1"],
    ["B-2", *"987654321", "5:1 | <b>"],
]


def quotes(query, *pages):
    found = best_passages(concepts(query, CATALOGUE), [Reading(ORIGIN, pages, 1)], 5)
    return [match.passage["quote"] for match in found]


def table(rows):
    cells = [Cell(text, r, c) for r, row in enumerate(rows) for c, text in enumerate(row)]
    return Table(cells, len(rows), len(rows[0]))


def test_a_heading_goes_with_what_follows_it():
    page = "A. Keep heaters dry.\nPART 2 - PRODUCTS\n2.1 \nWARRANTY\nA. Six years.\n2.2 TESTS"
    assert list(cut(page)) == [
        "A. Keep heaters dry.",
        "PART 2 - PRODUCTS 2.1 WARRANTY A. Six years.",
        "2.2 TESTS",
    ]


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("water heater warranty", "HOT WATER CABINET HEATERS\n\nThe warranty is two years."),
        ("boiler warranty", "BOILER HOUSE\nSECTION 23 21 23 PUMPS\nPART 1\n1.1 WARRANTY\nA year."),
        ("boiler owner training", "Give the owner two hours of training."),
        ("nurse station mounting", "Mount the float on the tank. It uses the station's battery."),
        ("louver finish", "UL 1 (2013) Finishes of all kinds UL 2 (2017) Louvers of all kinds"),
    ],
)
def test_words_that_met_by_chance_are_no_evidence(query, page):
    assert not quotes(query, page)


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("loud chiller", "CHILLERS\n\nSound pressure shall not exceed 70 dBA."),
        ("valve seat material", "2.3 BUTTERFLY VALVES\nA. Seat: EPDM."),
    ],
)
def test_a_passage_need_not_have_the_questions_own_words(query, page):
    assert quotes(query, page)


@pytest.mark.parametrize(
    ("query", "rows", "shown"),
    [
        ("turndown", WIDE, [["Mark", "Min. turndown"], ["B-1", "10:1"], ["B-2", "5:1 | <b>"]]),
        ("turndown B-1", WIDE, [["Mark", "Min. turndown"], ["B-1", "10:1"]]),
        (
            "weight",
            [["Model", "X-1", "X-2"], *[["Width", "3", "4"]] * 12, ["Weight, lb", "80", "95"]],
            [["Model", "X-1", "X-2"], ["Weight, lb", "80", "95"]],
        ),
        (
            "refrigerant",
            [["Refrigerant", "R-32"], ["Charge", "6 lb"]],
            [["", ""], ["Refrigerant", "R-32"], ["Charge", "6 lb"]],
        ),
        ("warranty", WIDE, None),
    ],
)
def test_of_a_table_the_rows_and_columns_asked_for_are_shown(query, rows, shown):
    quote = " ".join(cell for row in rows for cell in row) + " NOTE: SEE THE WARRANTY"
    assert excerpt(quote, [table(rows)], concepts(query, CATALOGUE)) == shown


def test_a_digest_shows_a_files_table_and_keeps_its_quote(tmp_path):
    (path := tmp_path / "boilers.csv").write_text("\n".join(map(",".join, WIDE)))
    wanted, origin = concepts("turndown", CATALOGUE), ORIGIN | {"source": str(path)}
    with Reader(None, workers=1) as reader:
        found = best_passages(wanted, [Reading(origin, reader.skim(reader.open(path)).texts)], 5)
        (match,) = with_tables(found * 2, wanted, reader)
        path.unlink()
        assert with_tables(found, wanted, reader) == found
    assert match.passage["quote"] == found[0].passage["quote"]
    assert wording(match.passage).startswith("Mark B-1; Min. turndown 10:1\n")
    section = {"title": "Turndown", "sentences": [], "passages": ["E1"]}
    report = Report("Turndown?", "digest", "A digest.", ["local"], sections=[section])
    report.evidence.append(match.passage | {"id": "E1"})
    assert Report.from_json(report.as_json()) == report
    assert "<td>5:1 | &lt;b&gt;</td>" in MarkdownIt().enable("table").render(report.markdown())
    assert "part of a table" in str(lines(report.docx()))
