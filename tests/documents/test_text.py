import pytest

SPECIFICATION = """\
PART 2 - PRODUCTS
2.1  END-SUCTION PUMPS
A.  Casing: Cast iron, rated for 175 psig working pressure and a water
    temperature of 250°F.  Provide the manufacturer’s “standard” finish.
B.  Motor: Premium efficiency, not overloading at any point, and at least
    1.5 HP larger than the load.
    1.\tEnclosure: TEFC.
    2.\tSpeed: 1750 rpm.
Flow: 120 gpm
Head: 45 ft
"""


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [
        ("utf-8", "\n"),
        ("utf-16", "\r\n"),
        ("utf-16-le", "\n"),
        ("cp1252", "\r\n"),
        ("mac_roman", "\r"),
    ],
)
def test_wrapped_lines_are_joined_however_the_file_was_saved(read, encoding, ending):
    (page,) = read("spec.txt", SPECIFICATION.replace("\n", ending).encode(encoding)).pages
    assert [paragraph.text for paragraph in page.paragraphs] == [
        "PART 2 - PRODUCTS",
        "2.1 END-SUCTION PUMPS",
        "A. Casing: Cast iron, rated for 175 psig working pressure and a water temperature of "
        "250°F. Provide the manufacturer’s “standard” finish.",
        "B. Motor: Premium efficiency, not overloading at any point, and at least 1.5 HP larger "
        "than the load.",
        "1. Enclosure: TEFC.",
        "2. Speed: 1750 rpm.",
        "Flow: 120 gpm",
        "Head: 45 ft",
    ]


def test_a_footer_does_not_cut_a_sentence(read):
    start = "A. Each boiler shall be tested by a recognized laboratory in accordance"
    text = f"BOILERS 235216 - 1\n\n{start}\nBOILERS 235216 - 2\nwith UL 795.\n\nBOILERS 235216 - 3"
    assert read("spec.txt", text).pages[0].paragraphs[1].text == f"{start} with UL 795."


@pytest.mark.parametrize(
    "table",
    [
        "Tag\tMotor HP\tFlow\nP-1\t\t120\nP-2\t7.5\t1250",
        "| Tag | Motor HP | Flow |\n|---|---|---|\n| P-1 | | 120 |\n| P-2 | 7.5 | 1250 |",
        "Tag    Motor HP    Flow\n-----------------------\n"
        "P-1                 120\nP-2    7.5         1250",
        "Tag,Motor HP,Flow\nP-1,,120\nP-2,7.5,1250",
    ],
)  # fmt: skip
def test_aligned_or_separated_lines_become_a_table(read, rows, table):
    (found,) = read("schedule.txt", f"PUMP SCHEDULE\n\n{table}\n").pages[0].tables
    assert rows(found)[-3:] == [
        ["Tag", "Motor HP", "Flow"],
        ["P-1", "", "120"],
        ["P-2", "7.5", "1250"],
    ]
