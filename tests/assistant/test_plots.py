"""From data as people have it to columns, and charts that do not mislead."""

import pytest

from core import plots


def drawn(kind, columns, **options):
    plot = plots.Plot(kind, **options)
    return plots.draw(plot, columns, "svg").decode(), plot.notices


def test_a_schedules_title_group_headings_and_notes_are_not_data():
    rows = [
        ["", "FAN SCHEDULE"],
        ["", "Tag", "CFM", "", "Power", "Remarks"],
        ["", "", "Max", "Min", "kW", ""],
        ["", "F-1", "400", "100", "2", ""],
        ["", "F-2", "650"],
        ["", "Note: provide a curb."],
    ]
    columns = plots.columns_of(rows)
    assert list(columns) == ["Tag", "CFM Max", "CFM Min", "Power kW", "Remarks"]
    assert columns["Tag"] == ["F-1", "F-2"]
    assert plots.select(columns, {"min": "100"})["Tag"] == ["F-1"]


@pytest.mark.parametrize(
    ("data", "columns"),
    [
        ([{"Tag": "A", "CFM": 4}, {"Tag": "B"}], {"Tag": ["A", "B"], "CFM": [4, None]}),
        ([[1, 2], [3, 4]], {"1": [1, 3], "2": [2, 4]}),
        ([1, 2], {"Value": [1, 2]}),
        ({"A": 3}, {"Label": ["A"], "Value": [3]}),
    ],
)
def test_data_may_have_other_shapes(data, columns):
    assert plots.as_columns(data) == columns


def test_a_gap_along_the_axis_does_not_turn_amounts_into_labels():
    chart, notices = drawn("scatter", {"GPM": [0.13, "", 90, 7], "MBH": [1, 2, 3, 4]})
    assert "<!-- 40 -->" in chart and "<!-- 0.13 -->" not in chart
    assert notices == ["1 of 4 rows have no number under GPM."]


def test_dates_keep_their_distances_and_a_missing_character_is_told():
    days = {"Day": ["2024-01-01", "2024-01-02", "2024-09-01"], "kWh": [1, 2, 3]}
    chart, notices = drawn("line", days, title="冷")
    assert "<!-- 2024-05 -->" in chart and "font lacks" in notices[0]
