import random

import pytest

from core.documents.layout.page import build_page
from core.documents.layout.rules import Rule
from core.documents.model import Box, Word

PROSE = [
    "The casing is formed from heavy galvanized steel",
    "and lined with one inch of closed cell foam that",
    "keeps the outer surface dry in humid weather and",
    "lowers the radiated sound.",
]
AIR = [["Airflow", "1200 CFM"], ["Static pressure", "0.5 in"], ["Fan speed", "900 RPM"]]
POWER = [["Voltage", "208 V"], ["Full load current", "4.2 A"], ["Breaker", "15 A"]]
SIZE = [["Length", "40 in"], ["Width", "22 in"], ["Weight", "95 lb"]]


def test_blocks_side_by_side_are_separate_tables(sheet):
    for x, block in zip((30, 220, 410), (AIR, POWER, SIZE), strict=True):
        sheet.rows([x, x + 95], 100, block)
    assert sheet.grids() == [AIR, POWER, SIZE]


def test_dot_leaders_part_labels_from_values(sheet):
    sheet.lines(50, 100, [label.ljust(30, ".") + value for label, value in AIR], font="cour")
    assert sheet.grids() == [AIR]


def test_a_block_beside_prose_stays_apart_from_it(sheet):
    sheet.lines(50, 106, PROSE)
    sheet.rows([300, 400], 100, AIR + POWER[:1], step=11)
    assert sheet.grids() == [AIR + POWER[:1]]
    assert sheet.paragraphs() == [" ".join(PROSE)]


def test_group_headings_span_their_columns(sheet):
    rows = [
        ["Model", "High", "Low", "High", "Low"],
        ["A1", "900", "600", "42", "35"],
        ["A2", "1200", "800", "47", "39"],
    ]
    for y, row in zip((114, 130, 146), rows, strict=True):
        for x, text in zip((70, 150, 210, 270, 330), row, strict=True):
            sheet.centred(x, y, text)
    sheet.centred(180, 100, "Airflow")
    sheet.centred(300, 100, "Sound")
    assert sheet.grids() == [[["Model", "Airflow", "Airflow", "Sound", "Sound"], *rows]]


def test_section_rows_and_wrapped_cells_stay_in_the_table(sheet):
    xs = [50, 200, 280]
    sheet.rows(xs, 100, [["Model", "S-10", "S-20"]], font="hebo")
    sheet.rows(xs, 116, [["Input", "100", "200"], ["Water flow at", "10", "20"]])
    sheet.text(53, 153, "full load")
    sheet.text(53, 169, "Electrical", font="hebo")
    sheet.rows(xs, 174, [["Amps", "4", "6"]])
    (grid,) = sheet.grids()
    assert [row[0] for row in grid] == [
        "Model",
        "Input",
        "Water flow at\nfull load",
        "Electrical",
        "Amps",
    ]


def test_columns_of_prose_are_read_one_after_the_other(sheet):
    sheet.centred(300, 70, "Product description and features", size=14, font="hebo")
    sheet.lines(320, 100, [line.replace("casing", "plenum") for line in PROSE])
    sheet.lines(70, 100, PROSE)
    title, first, second = sheet.paragraphs()
    assert (title, first) == ("Product description and features", " ".join(PROSE))
    assert second == first.replace("casing", "plenum")


@pytest.mark.parametrize(("font", "step"), [("helv", 11), ("helv", 22), ("cour", 11)])
def test_numbered_clauses_are_paragraphs(sheet, font, step):
    sheet.lines(50, 100, ["2.3", "A.", "", "", "B.", "C."], step, font=font)
    clauses = [
        "BOILERS",
        "Provide a relief valve that is set to open at no more than",
        "2.5 times the working pressure, as is required by Section",
        "4. Pipe it to a drain.",
        "Voltage: 480 V.",
        "Phase: three.",
    ]
    sheet.lines(86, 100, clauses, step, font=font)
    assert sheet.grids() == []
    assert sheet.paragraphs() == [
        "2.3 BOILERS",
        "A. " + " ".join(clauses[1:4]),
        "B. Voltage: 480 V.",
        "C. Phase: three.",
    ]


def test_lists_side_by_side_are_not_a_table(sheet):
    for x, items in ((50, ["Steel casing", "Copper coil"]), (300, ["Drain pan", "Filter rack"])):
        sheet.lines(x, 100, ["·", "·"])
        sheet.lines(x + 14, 100, items)
    assert sheet.grids() == []
    assert [text[2:] for text in sheet.paragraphs()] == [
        "Steel casing",
        "Copper coil",
        "Drain pan",
        "Filter rack",
    ]


def test_headings_and_short_labelled_lines_stand_alone(sheet):
    sheet.text(50, 89, "Construction", font="hebo")
    sheet.lines(50, 100, [*PROSE, "Model: AB-12", "Voltage: 208 V"])
    assert sheet.paragraphs() == ["Construction", " ".join(PROSE), "Model: AB-12", "Voltage: 208 V"]


@pytest.mark.parametrize("seed", range(12))
def test_no_word_is_lost_or_repeated(seed):
    chance = random.Random(seed)
    words, rules = [], []
    for number in range(150):
        x, y = chance.randrange(12) * 40 + chance.choice([2, 2, 9]), chance.randrange(30) * 12
        text = chance.choice(["{}", "Word{}", "and{}", "{}.", "Label{}:"]).format(number)
        box = Box(x, y + 1, x + chance.uniform(8, 60), y + 10)
        words.append(Word(text, box, 9, chance.random() < 0.2, chance.choice([0] * 20 + [90])))
    for _ in range(seed * 4):
        x, y, length = (
            chance.randrange(12) * 40,
            chance.randrange(30) * 12,
            chance.randrange(1, 4) * 120,
        )
        rules.append(chance.choice([Rule(x, y, x + length, y), Rule(x, y, x, y + length)]))
    page = build_page(1, 612, 792, words, rules)
    texts = [p.text for p in page.paragraphs] + [c.text for t in page.tables for c in t.cells]
    assert sorted(" ".join(texts).split()) == sorted(word.text for word in words)


def test_cells_centred_beside_wrapped_ones_share_their_row(sheet):
    sheet.across(50, 400, 100, 140, 160, 200)
    sheet.rows([50, 100, 300], 84, [["Type", "Description", "Watts"]], font="hebo")
    for y, tag, watts in ((123, "A", "32"), (153, "B", "14"), (183, "C", "25")):
        sheet.text(53, y, tag)
        sheet.text(303, y, watts)
    for y in (112, 172):
        sheet.lines(
            103, y, ["Recessed troffer with a frosted", "acrylic lens and a dimming", "driver"]
        )
    sheet.text(103, 153, "Downlight")
    (grid,) = sheet.grids()
    assert [(row[0], row[1].count("\n"), row[2]) for row in grid[1:]] == [
        ("A", 2, "32"),
        ("B", 0, "14"),
        ("C", 2, "25"),
    ]


def test_a_label_covers_the_rows_whose_rules_stop_short_of_it(sheet):
    sheet.across(50, 300, 100, 132, 164)
    sheet.across(110, 300, 116, 148)
    sheet.rows([50, 110, 220], 84, [["Rating", "Quantity", "G100"]], font="hebo")
    sheet.rows([110, 220], 100, [["Power", "100"], ["Fuel", "7.5"], ["Power", "90"], ["Fuel", "7"]])
    sheet.lines(53, 119, ["Standby", "Prime"], step=32)
    assert [row[0] for row in sheet.grids()[0]] == [
        "Rating",
        "Standby",
        "Standby",
        "Prime",
        "Prime",
    ]


def test_long_labels_keep_their_figures(sheet):
    rows = [
        [f"Highest {name} that the unit allows at full load", "160"]
        for name in ("flow", "head", "speed")
    ]
    sheet.rows([50, 300], 100, rows)
    assert sheet.grids() == [rows]


def test_a_ruled_table_nearby_does_not_part_labels_from_values(sheet, pumps):
    sheet.rows([50, 150], 100, AIR + POWER)
    sheet.table([300, 350, 450, 500, 550], 110, pumps)
    assert sheet.grids() == [AIR + POWER, pumps]


def test_a_value_centred_beside_a_wrapped_label_belongs_to_it(sheet):
    sheet.lines(50, 100, ["Highest working pressure of the", "heat exchanger"])
    sheet.lines(50, 128, ["Lowest water flow at the high", "firing rate"])
    sheet.lines(250, 105.5, ["160", "250"], step=28)
    assert sheet.grids() == [
        [
            ["Highest working pressure of the\nheat exchanger", "160"],
            ["Lowest water flow at the high\nfiring rate", "250"],
        ]
    ]
