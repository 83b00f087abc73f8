import io

import pytest
from PIL import Image

from agents.executor import AgentExecutor
from core.documents.model import Box
from core.review.model import Evidence
from core.workbench.excerpts import frame_of, text_excerpt
from tests.review.builders import document, read, save
from tests.workbench.test_markup import turned

WIDE = "\n".join(
    [
        " | ".join(["TAG", *(f"HEADING {column}" for column in range(12))]),
        *(
            " | ".join([f"B-{row}", *(f"{row}0{column}" for column in range(12))])
            for row in range(1, 30)
        ),
    ]
)


def word(page, text):
    return next(own for line in page.lines for own in line.words if own.text == text)


def test_a_value_far_into_a_table_is_shown_with_its_tag_and_its_heading(tmp_path):
    page = read(save(tmp_path / "wide.pdf", WIDE)).pages[0]
    frame = frame_of(page, word(page, "2509").box)
    tiles = [Box(x0, y0, x1, y1) for x0, x1 in frame["across"] for y0, y1 in frame["down"]]
    shown = {line.text for line in page.lines if any(t.holds(*line.box.center) for t in tiles)}
    assert {"2509", "B-25", "HEADING 9", "TAG"} <= shown and len(shown) <= 16


def test_of_equal_cells_the_one_in_line_with_the_tag_and_the_label_is_marked():
    table = document("TAG | INPUT | OUTPUT\nB-1 | 900 | 900\nB-2 | 900 | 900")
    rows = text_excerpt(table, Evidence("OUTPUT", "900", "900", "s.docx"), "B-2").rows
    assert rows == [
        [("TAG", False), ("INPUT", False), ("OUTPUT", False)],
        [("B-2", False), ("900", False), ("900", True)],
    ]


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_box_is_drawn_around_ink(tmp_path, rotation):
    (path := tmp_path / "data.pdf").write_bytes(turned(rotation, cropped=True))
    box = word(read(path).pages[0], "1,310").box
    with AgentExecutor() as executor:
        excerpt = executor.excerpt(path, Evidence("", "", "1,310", path.name, 1, list(box)))
    picture = Image.open(io.BytesIO(excerpt.picture))
    red, _, blue = picture.split()
    tinted = Image.composite(blue, red, red.point(lambda own: 255 * (own > 240)))
    inside = picture.crop(tinted.point(lambda own: 140 < own < 160).getbbox())
    assert picture.width > picture.height and inside.convert("L").getextrema()[0] < 60
