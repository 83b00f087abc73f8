"""The ways in which a submittal is laid out, and which of its models is the submitted one."""

import pytest

from core.documents.model import Box, Word
from tests.review.builders import document, findings, pdf, pick, review
from tests.review.samples import OPEN, expect, judged, schedule_of, sheet_of
from utils.errors import SpecdeskError

SCHEDULE = schedule_of("INPUT (MBH) = 1,000; OUTPUT (MBH) = 950; WEIGHT (LB) = 900")
IN_ROWS = """
    # Acme Condensing Boilers
    Model  | Input (MBH) | Output (MBH) | Operating weight (lb)
    AX-75  | 750         | 710          | 700
    AX-100 | 1,000       | 940          | 880
    AX-150 | 1,500       | 1,420        | 1,200

    Power supply: 120/1/60
"""
IN_COLUMNS = """
    # Acme Condensing Boilers
    Model                 | AX-75 | AX-100 | AX-150
    Input (MBH)           | 750   | 1,000  | 1,500
    Output (MBH)          | 710   | 940    | 1,420
    Operating weight (lb) | 700   | 880    | 1,200

    Power supply: 120/1/60
"""
CATALOGUES = (IN_ROWS, IN_COLUMNS)


def chosen(result):
    return [(unit.tag, unit.model, unit.chosen_by) for unit in result.units]


@pytest.mark.parametrize(
    "submittal",
    [
        pytest.param(IN_ROWS, id="models in rows"),
        pytest.param(IN_COLUMNS, id="models in columns"),
        pytest.param(
            sheet_of("Input | 1,000 MBH; Output | 940 MBH; Operating weight | 880 lb"),
            id="labels and values",
        ),
        pytest.param(
            sheet_of(
                "Input | 1,000 MBH | Operating weight | 880 lb; Fuel | Gas | Output | 940 MBH"
            ),
            id="blocks side by side",
        ),
        pytest.param(
            sheet_of("Input | MBH | 1,000; Output | MBH | 940; Operating weight | lb | 880"),
            id="units before values",
        ),
        pytest.param(
            sheet_of("Input | 1,000 | MBH; Output | 940 | MBH; Operating weight | 880 | lb"),
            id="units after values",
        ),
        pytest.param(
            sheet_of("Input (MBH) | Output (MBH) | Operating weight (lb); 1,000 | 940 | 880"),
            id="labels over values",
        ),
        pytest.param(
            sheet_of("1,000 MBH | Input; 940 MBH | Output; 880 lb | Operating weight"),
            id="values before labels",
        ),
        pytest.param(
            sheet_of("1,000 MBH input; 940 MBH output; 880 lb operating weight"),
            id="values before labels in lines",
        ),
        pytest.param(
            sheet_of("Input ..... 1,000 MBH; Output ..... 940 MBH; Operating weight ..... 880 lb"),
            id="leaders",
        ),
        pytest.param(
            sheet_of("Input: 1,000 MBH   Output: 940 MBH   Operating weight: 880 lb"),
            id="several on a line",
        ),
        pytest.param(
            sheet_of(
                "It has an input of 1,000 MBH and an output of "
                "940 MBH. Its operating weight is 880 lb."
            ),
            id="prose",
        ),
        pytest.param(
            sheet_of(
                "Input | 1,000 MBH (293 kW); Output | 275 kW [940 "
                "MBH]; Operating weight | 880 lb / 399 kg"
            ),
            id="dual units in a cell",
        ),
        pytest.param(
            sheet_of(
                "Input, MBH (kW) | 1,000 (293); Output, MBH (kW) | "
                "940 (275); Operating weight, lb (kg) | 880 (399)"
            ),
            id="dual units in the label",
        ),
        pytest.param(
            sheet_of(
                "Input | MBH | 1,000; ^ | kW | 293; Output | MBH | "
                "940; ^ | kW | 275; Operating weight | kg | 399"
            ),
            id="dual units in rows",
        ),
        pytest.param(
            sheet_of(
                "Input¹ | 1,000 MBH; Output (2) | 940* MBH; Operating "
                "weight | 880 lb³; * At 100 °F return water."
            ),
            id="footnotes",
        ),
        pytest.param(
            """
            # Acme Boiler Submittal
            Tag | Model  | Input (MBH) | Output (MBH) | Operating weight (lb)
            B-7 | AX-150 | 1,500       | 1,420        | 1,200
            B-1 | AX-100 | 1,000       | 940          | 880
            """,
            id="tags in rows",
        ),
        pytest.param(
            """
            # Acme Condensing Boilers
            Model  | Input (MBH) | Output (MBH)
            AX-100 | 1,000       | 940
            AX-150 | 1,500       | 1,420
            ---
            Size                  | 150   | 100
            Operating weight (lb) | 1,200 | 880
            """,
            id="a second table by size",
        ),
        pytest.param(
            sheet_of("Output: 40 MBH; Operating weight: 2,000 lb", "unit heater").replace(
                "AX-100", "UH-40"
            )
            + "\n---\n"
            + sheet_of("Input: 1,000 MBH; Output: 940 MBH; Operating weight: 880 lb"),
            id="a package with other equipment",
        ),
        pytest.param(
            "# Transmittal\nTag: B-1\nModel: AX-100\n---\n" + IN_COLUMNS,
            id="a cover sheet and a catalogue",
        ),
        pytest.param(
            sheet_of("Input: 1,000 MBH; ---; Output: 940 MBH; ---; Operating weight: 880 lb"),
            id="pages that go on without a tag",
        ),
        pytest.param(
            (sheet_of("Input: 1,000 MBH"), sheet_of("Output: 940 MBH; Operating weight: 880 lb")),
            id="two files",
        ),
    ],
)
def test_every_layout_gives_the_same_verdicts(submittal):
    result = review(SCHEDULE, submittal)
    expect(result, "complies", "input", "B-1")
    expect(result, "deviates", "output", "B-1")
    expect(result, "complies", "weight", "B-1")


@pytest.mark.parametrize("catalogue", CATALOGUES)
def test_the_scheduled_model_stands_in_when_nothing_is_marked(catalogue):
    result = review(SCHEDULE, catalogue)
    assert chosen(result) == [("B-1", "AX-100", "schedule")]
    model = pick(result, "model")
    assert model.status == "review" and "marked" in model.reason


@pytest.mark.parametrize("catalogue", CATALOGUES)
def test_the_model_that_would_pass_is_never_chosen(catalogue):
    schedule = schedule_of("OUTPUT (MBH) = 1,400; VOLTS = 120").replace("AX-100", "QQ-9")
    result = review(schedule, catalogue)
    assert chosen(result) == [("B-1", None, "none")]
    assert result.units[0].candidates == ["AX-75", "AX-100", "AX-150"]
    assert pick(result, "output").status == "review"
    assert pick(result, "volts").status == "complies"
    assert result.action == "revise_and_resubmit"


def test_a_value_that_all_models_share_is_decided_without_one():
    schedule = schedule_of("OUTPUT (MBH) = 700; MAWP (PSI) = 160").replace("AX-100", "QQ-9")
    catalogue = IN_COLUMNS.replace(
        "Operating weight (lb) | 700   | 880    | 1,200", "MAWP (psi) | 80 | 80 | 80"
    )
    assert pick(review(schedule, catalogue), "MAWP").status == "deviates"


@pytest.mark.parametrize(
    "select",
    [
        "AX-150",
        "B-1=AX-150",
        "b1 = ax150",
    ],
)
def test_the_users_selection_comes_first(select):
    result = review(SCHEDULE, "Tag: B-1\nModel: AX-75\n---\n" + IN_ROWS, select=select)
    assert chosen(result) == [("B-1", "AX-150", "user")]
    assert pick(result, "input").submitted.value.startswith("1,500")


@pytest.mark.parametrize(
    ("select", "named"),
    [
        ("ZZ-1", "ZZ-1"),
        ("B-8=AX-150", "B-8"),
        ("B-1=", "AX-75"),
    ],
)
def test_a_selection_that_matches_nothing_is_refused(select, named):
    with pytest.raises(SpecdeskError, match=named):
        review(SCHEDULE, IN_ROWS, select=select)


def test_the_tagged_model_comes_before_the_scheduled_one():
    result = review(SCHEDULE, "Tag: B-1\nModel: AX-75\n---\n" + IN_ROWS)
    assert chosen(result) == [("B-1", "AX-75", "tag")]
    assert pick(result, "output").submitted.value.startswith("710")


def test_the_only_model_described_is_the_submitted_one():
    result = review(SCHEDULE, "# Acme Boiler\nModel: AX-75\nOutput: 710 MBH")
    assert chosen(result) == [("B-1", "AX-75", "only_model")]
    assert pick(result, "model").status != "complies"


def test_a_model_is_not_taken_for_one_that_it_begins():
    result = review(SCHEDULE, IN_ROWS.replace("AX-100 ", "AX-1000"))
    assert chosen(result) == [("B-1", None, "none")]


def test_each_tag_takes_its_own_model_from_one_catalogue():
    schedule = SCHEDULE + "B-2 | Acme | AX-150 | 1,500 | 1,400 | 1,300"
    result = review(schedule, IN_COLUMNS)
    assert [f.status for f in findings(result, "output")] == ["deviates", "complies"]


def _around(box):
    return box.x0 - 3, box.y0 - 1, box.x1 + 3, box.y1 + 1


def _highlight(sheet, box):
    sheet.add_highlight_annot(box)


def _box(sheet, box):
    sheet.add_rect_annot(_around(box))


def _flat_highlight(sheet, box):
    sheet.draw_rect(box, color=None, fill=(1, 1, 0), fill_opacity=0.4)


def _flat_box(sheet, box):
    sheet.draw_rect(_around(box), color=(1, 0, 0), width=1.5)


def _flat_arrow(sheet, box):
    """From the margin, or from above for a column."""
    from pymupdf import Point

    in_row = box.x0 < 70
    tip = Point(box.x0 - 5, (box.y0 + box.y1) / 2) if in_row else Point(box.x1 - 8, box.y0 - 3)
    back, side = (Point(-1, 0), Point(0, 1)) if in_row else (Point(0, -1), Point(1, 0))
    head = [tip, tip + back * 8 + side * 3, tip + back * 8 - side * 3, tip]
    sheet.draw_line(tip + back * 35, tip + back * 8, color=(1, 0, 0), width=1.5)
    sheet.draw_polyline(head, color=(1, 0, 0), fill=(1, 0, 0))


@pytest.mark.parametrize("catalogue", CATALOGUES, ids=("rows", "columns"))
@pytest.mark.parametrize(
    "mark",
    [
        _highlight,
        _box,
        _flat_highlight,
        _flat_box,
        _flat_arrow,
    ],
)
def test_a_marked_model_comes_before_the_scheduled_one(tmp_path, catalogue, mark):
    file = pdf(catalogue)
    sheet = file[0]
    mark(sheet, sheet.search_for("AX-150")[0])
    file.save(tmp_path / "marked.pdf")
    assert chosen(review(SCHEDULE, tmp_path / "marked.pdf")) == [("B-1", "AX-150", "mark")]


def test_a_tag_written_beside_a_row_chooses_it(tmp_path):
    file = pdf(IN_ROWS)
    sheet = file[0]
    for tag, model in (("B-1", "AX-150"), ("B-2", "AX-75")):
        row = sheet.search_for(model)[0]
        sheet.add_freetext_annot((20, row.y0, 48, row.y1), tag, fontsize=9, text_color=(1, 0, 0))
    file.save(tmp_path / "marked.pdf")
    result = review(SCHEDULE + "B-2 | Acme | AX-100 | 1,000 | 950 | 900", tmp_path / "marked.pdf")
    assert [unit.model for unit in result.units] == ["AX-150", "AX-75"]


def test_two_marked_models_for_one_tag_decide_nothing(tmp_path):
    file = pdf(IN_ROWS)
    sheet = file[0]
    for model in ("AX-75", "AX-150"):
        _highlight(sheet, sheet.search_for(model)[0])
    file.save(tmp_path / "marked.pdf")
    assert pick(review(SCHEDULE, tmp_path / "marked.pdf"), "output").status == "review"


def test_a_marked_option_is_included(tmp_path):
    file = pdf(sheet_of("# Optional equipment; Condensate neutralizer; Flow switch"))
    sheet = file[0]
    _highlight(sheet, sheet.search_for("Flow switch")[0])
    file.save(tmp_path / "marked.pdf")
    schedule = schedule_of("FLOW SWITCH = YES; CONDENSATE NEUTRALIZER = YES")
    result = review(schedule, tmp_path / "marked.pdf")
    expect(result, "complies", "flow switch")
    expect(result, "not_shown", "neutralizer")


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("TRX-40L-35K-UNV", "complies"),
        ("TRX-40L-40K-UNV", "deviates"),
        ("TRX", OPEN),
    ],
)
def test_an_ordering_code_chooses_among_the_offered_values(code, status):
    schedule = "LUMINAIRE SCHEDULE |\nTYPE | CCT | LUMENS\nL1 | 3500K | 4000"
    sheet = f"""
        # LED Troffer
        Type: L1
        Catalog number: {code}
        # Ordering information
        Series | Lumens | Color temperature | Voltage
        TRX | 30L 3000 lumens | 30K 3000K | UNV 120-277V
        | 40L 4000 lumens | 35K 3500K | 347 347V
        | 50L 5000 lumens | 40K 4000K |
    """
    expect(review(schedule, sheet, equipment="luminaire"), status, "CCT")


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("S", "complies"),
        ("O", "not_shown"),
        ("N/A", ("deviates", "not_shown")),
    ],
)
def test_an_option_table_is_read_for_the_submitted_model(cell, status):
    options = (
        f"Feature | AX-75 | AX-100 | AX-150; Flow switch | S | {cell} | S; Alarm bell | O | O | O"
    )
    expect(judged("FLOW SWITCH = YES", f"{options}; S = standard, O = optional"), status)


def test_a_submittal_that_contradicts_itself_does_not_pass():
    result = judged("OUTPUT (MBH) = 950", "Output: 960 MBH; ---; Output: 900 MBH")
    expect(result, ("review", "deviates"))


def test_an_accessorys_rating_is_not_the_units():
    lines = "# Electrical; Voltage: 208 V; ---; # Condensate pump; Voltage: 120 V"
    expect(judged("VOLTS = 120", lines), ("review", "deviates"))


def test_a_schedule_copied_into_the_submittal_is_no_evidence():
    result = review(SCHEDULE, f"{SCHEDULE}\n---\n{sheet_of('Input: 1,000 MBH')}")
    expect(result, OPEN, "output")


@pytest.mark.parametrize(("confidence", "status"), [(0.99, "complies"), (0.5, "review")])
def test_a_doubtful_digit_decides_nothing(confidence, status):
    scan = document(sheet_of("Input | 1,000 MBH; Output | 960 MBH"))
    scan.pages[0].ocr = True
    number = scan.pages[0].tables[0].cells[-1]
    number.words = [
        Word("960", Box(0, 0, 9, 9), confidence=confidence),
        Word("MBH", Box(10, 0, 19, 9)),
    ]
    expect(review(SCHEDULE, scan), status, "output")
