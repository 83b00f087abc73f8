"""What must and must not change a verdict, on generated projects."""

import random
import string
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.review.builders import described, page, review, save, table

# A column's header, a data sheet's label, a typical value, the share of it that deviates, and the
# units that may print it with their sizes.
HEAT = {"MBH": 1, "Btu/h": 1000, "kW": 0.293071}
FLOW = {"gpm": 1, "L/s": 0.0630902, "m3/h": 0.227125}
AIR = {"cfm": 1, "L/s": 0.471947, "m3/h": 1.69901}
HEAD = {"ft": 1, "psi": 0.433528, "kPa": 2.98907}
WEIGHT = ("Operating weight", "Operating weight", 900, 1.1, {"lb": 1, "kg": 0.453592})
HEIGHT = ("Height", "Height", 60, 1.1, {"in": 1, "mm": 25.4, "cm": 2.54})
MCA = ("MCA", "Minimum circuit ampacity", 20, 1.1, {"A": 1})
FAMILIES = {
    "boiler": [
        ("Output", "Gross output", 900, 0.9, HEAT),
        ("Input", "Input", 1000, 1.1, HEAT),
        ("Flow", "Water flow", 90, 1.1, FLOW),
        ("WPD", "Water pressure drop", 8, 1.1, HEAD),
    ],
    "pump": [("Flow", "Flow", 200, 0.9, FLOW), ("Head", "Total head", 60, 0.9, HEAD)],
    "rooftop unit": [
        ("Supply air", "Supply airflow", 4000, 0.9, AIR),
        ("Outside air", "Outdoor airflow", 800, 1.1, AIR),
        ("ESP", "External static pressure", 1.5, 0.9, {"in wg": 1, "Pa": 249.089}),
        ("Total cooling", "Total cooling capacity", 120, 0.9, HEAT),
        ("Sensible cooling", "Sensible cooling capacity", 90, 0.9, HEAT),
    ],
}
PREFIXES = {"boiler": "B", "pump": "P", "rooftop unit": "RTU"}
SEEDS = range(6)


class Project:
    """Three units, of whose submitted values about a third deviate."""

    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.equipment = list(FAMILIES)[seed % len(FAMILIES)]
        self.columns = [*FAMILIES[self.equipment], WEIGHT, HEIGHT, MCA]
        self.tags = [f"{PREFIXES[self.equipment]}-{n}" for n in (1, 2, 3)]
        places = [(tag, column[0]) for tag in self.tags for column in self.columns]
        self.scale = {place: dice.uniform(0.5, 3) for place in places}
        self.deviating = {place for place in places if dice.random() < 0.3}

    def _amount(self, tag, column, unit, submitted):
        header, _, typical, failing, units = column
        passing = 1.02 if failing < 1 else 0.98
        share = (failing if (tag, header) in self.deviating else passing) if submitted else 1
        amount = typical * self.scale[tag, header] * share * units[unit]
        return f"{amount:,.{0 if amount > 500 else 3 if amount < 5 else 2}f}"

    def texts(self, other_units=False, shuffled=False, transposed=False):
        def order(items):
            return self.dice.sample(items, len(items)) if shuffled else items

        def with_units():
            return [
                (c, self.dice.choice(list(c[4])[: None if other_units else 1]))
                for c in order(self.columns)
            ]

        columns = with_units()
        rows = [["Tag", *(f"{column[0]} ({unit})" for column, unit in columns)]]
        rows += [
            [tag, *(self._amount(tag, *c, False) for c in columns)] for tag in order(self.tags)
        ]
        lines = map(" | ".join, zip(*rows, strict=True) if transposed else rows)
        sheets = [
            f"# {self.equipment} submittal\nTag: {tag}\n"
            + "\n".join(
                f"{c[1]} | {self._amount(tag, c, unit, True)} {unit}" for c, unit in with_units()
            )
            for tag in order(self.tags)
        ]
        return "\n".join([f"{self.equipment} schedule |", *lines]), "\n---\n".join(sheets)

    def check(self, schedule, submittal):
        result = review(schedule, submittal, equipment=self.equipment)
        found = {
            (f.tag.upper(), f.schedule.label.split(" (")[0].lower()): f.status
            for f in result.findings
        }
        expected = {
            (tag, header.lower()): "deviates" if (tag, header) in self.deviating else "complies"
            for tag, header in self.scale
        }
        assert found == expected, described(result)
        return result


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "change",
    [
        "shuffled",
        "transposed",
    ],
)
def test_units_and_order_change_no_verdict(seed, change):
    project = Project(seed)
    project.check(*project.texts(**{change: True}))


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize(
    "recase",
    [
        str.upper,
        str.lower,
        str.title,
        str.swapcase,
    ],
)
def test_letter_case_changes_no_verdict(seed, recase):
    project = Project(seed)
    project.check(*map(recase, project.texts(other_units=True)))


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize(
    "suffix",
    [
        ".pdf",
        ".xlsx",
        ".docx",
        ".txt",
    ],
)
def test_the_file_format_changes_no_verdict(tmp_path, seed, suffix):
    project = Project(seed)
    texts = project.texts(shuffled=True)
    project.check(*(save(tmp_path / f"{n}{suffix}", text) for n, text in enumerate(texts)))


WORDS = """
    0 1 3 60 460 1/2 1/0 0/0 1,000 1e9 .5 99999999999999999999 B-1 B-2 AX-100 thru to x
    MBH kW kW/ton gpm °F in ft % V A ga NEMA UL ASME R-410A MERV DN
    Tag Model Output Notes Voltage Turndown Warranty Manufacturers minimum shall not or
    SECTION PART 2.1 A. 1. SCHEDULE boiler Provide Yes No ☐ ☒ ± ½ ² ① ٣ İ
"""
PIECES = [*WORDS.split(), *string.punctuation, "\n"]
TEXT = st.one_of(
    st.builds(
        str.join,
        st.sampled_from([" ", "", "/", "-"]),
        st.lists(st.sampled_from(PIECES), max_size=7),
    ),
    st.text(max_size=12),
)


def surrounded(a, b, c):
    """A review of documents that hold the three texts wherever text can stand."""
    grid = [
        ["TAG", "MODEL", "OUTPUT (MBH)", a, "V/PH", "NOTES"],
        ["B-1", c, b, b, c, a],
        [a, b, c, c, a, b],
    ]
    models = [["Model", "AX-100", a], ["Output", b, c], [a, c, b]]
    return review(
        page(table([["BOILER SCHEDULE"], *grid]), "NOTES:", f"1. {a} {b}", c),
        page(
            "# Boiler",
            "Tag: B-1",
            f"Tag: {c}",
            f"Model: {a}",
            f"{a}: {b}",
            f"Output: {c}",
            b,
            table(models),
            table([[a, b]]),
        ),
        page(
            "SECTION 235216 - BOILERS",
            "PART 2 - PRODUCTS",
            "2.1 BOILERS",
            f"A. {a}: {b}",
            f"B. Output shall be {c}",
            f"C. Manufacturers: {b}",
            a,
        ),
    )


@settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(TEXT, TEXT, TEXT)
def test_arbitrary_text_never_breaks_a_review(a, b, c):
    result = surrounded(a, b, c)
    assert result.action
    assert all(f.submitted for f in result.findings if f.status in ("complies", "deviates"))


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("B-1 thru 99999999", id="an endless range"),
        pytest.param("9" * 500, id="digits"),
        pytest.param("1/" * 200, id="slashes"),
        pytest.param("1 " * 200, id="numbers"),
        pytest.param("a" * 500, id="letters"),
        pytest.param(" " * 500 + "x", id="spaces"),
        pytest.param("([" * 200, id="brackets"),
        pytest.param("A-" * 200, id="hyphens"),
        pytest.param("steel, " * 100, id="a list"),
        pytest.param("for 5 psi " * 80, id="conditions"),
    ],
)
def test_long_or_repetitive_text_does_not_stall_a_review(text):
    """The limit is for runaway patterns, which take minutes; it is no measure of speed."""
    start = time.process_time()
    assert surrounded(text, text, text).action
    assert time.process_time() - start < 5
