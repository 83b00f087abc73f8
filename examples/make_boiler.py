"""Draws the three files of examples/boiler. The project and the manufacturers are invented.

Run `python examples/make_boiler.py`. The README beside it lists what a review should find.
"""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import docx
import pymupdf
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Pt, RGBColor

FOLDER = Path(__file__).parent / "boiler"
PROJECT = "Alder Creek Library"
INVENTED = "Invented for the Specdesk example. The project, manufacturers and ratings are not real."
Colour = tuple[float, float, float]
BLACK, GREY, TEAL, PALE = (0, 0, 0), (0.4, 0.4, 0.4), (0.05, 0.33, 0.4), (0.89, 0.94, 0.95)

# (header group, header, width, value)
BOILER_COLUMNS = [
    ("", "TAG", 42, ""),
    ("", "LOCATION", 62, "MECH 012"),
    ("BASIS OF DESIGN", "MANUFACTURER", 84, "EMBERWICK"),
    ("BASIS OF DESIGN", "MODEL", 54, "EC-1500"),
    ("", "FUEL", 72, "NATURAL GAS"),
    ("CAPACITY", "INPUT\n(MBH)", 46, "1,500"),
    ("CAPACITY", "OUTPUT\n(MBH)", 50, "1,440"),
    ("", "MIN.\nTHERMAL\nEFFICIENCY\n(%)", 62, "93"),
    ("", "MIN.\nTURNDOWN", 60, "10:1"),
    ("WATER", "FLOW\n(GPM)", 42, "96"),
    ("WATER", "EWT\n(°F)", 36, "110"),
    ("WATER", "LWT\n(°F)", 36, "140"),
    ("WATER", "MAX. WPD\n(FT)", 54, "6.0"),
    ("", "RELIEF\nVALVE\n(PSIG)", 46, "75"),
    ("ELECTRICAL", "V/PH/HZ", 54, "120/1/60"),
    ("ELECTRICAL", "FLA", 34, "12"),
    ("ELECTRICAL", "MOCP", 40, "20"),
    ("", "OPERATING\nWEIGHT\n(LBS)", 62, "2,100"),
    ("", "NOTES", 50, "1, 2, 3"),
]
BOILER_NOTES = [
    "1. PROVIDE CONDENSATE NEUTRALIZATION KIT.",
    "2. PROVIDE BACNET MS/TP INTERFACE.",
    "3. PROVIDE MOTORIZED ISOLATION VALVE.",
]
PUMP_ROWS = [
    ["TAG", "SERVICE", "TYPE", "FLOW (GPM)", "HEAD (FT)", "MOTOR (HP)", "RPM", "V/PH/HZ"],
    ["P-1", "HEATING WATER", "END SUCTION", "190", "60", "5", "1,750", "460/3/60"],
    ["P-2", "HEATING WATER", "END SUCTION", "190", "60", "5", "1,750", "460/3/60"],
]

RATINGS = [
    ["Model", "EC-1000", "EC-1500", "EC-2000"],
    ["Fuel", "Natural gas", "Natural gas", "Natural gas"],
    ["Maximum input (MBH)", "1,000", "1,500", "2,000"],
    ["Rated heat output (kW)", "274", "410", "548"],
    ["Thermal efficiency (%)", "93.5", "93.3", "93.5"],
    ["Turndown ratio", "10:1", "15:1", "20:1"],
    ["NOx emissions (ppm)", "18", "18", "18"],
    ["Design water flow (gpm)", "62", "94", "125"],
    ["Entering water temperature (°F)", "110", "110", "110"],
    ["Leaving water temperature (°F)", "140", "140", "140"],
    ["Water pressure drop (ft)", "3.6", "4.8", "5.9"],
    ["Maximum working pressure (psig)", "160", "160", "160"],
    ["Relief valve setting (psig)", "75", "75", "75"],
    ["Power supply (V/Ph/Hz)", "120/1/60", "120/1/60", "208/1/60"],
    ["Full load amps (FLA)", "8.5", "11.2", "9.8"],
    ["Maximum overcurrent protection (A)", "15", "25", "20"],
    ["Shipping weight (lb)", "1,210", "1,540", "1,890"],
    ["Operating weight (kg)", "680", "905", "1,130"],
]
FEATURES = [
    "Fire-tube condensing boiler, factory assembled and fire tested",
    "Type 316L stainless steel heat exchanger",
    "Constructed and stamped to ASME Section IV",
    "Listed to UL 795",
    "Gas train complies with ASME CSD-1",
    "Fully modulating premix burner with direct spark ignition",
    "Low water cutoff with manual reset",
    "Outdoor air temperature reset",
    "BACnet MS/TP interface",
    "Condensate neutralization kit included",
]

# A part's or an article's heading, or a paragraph; its number tells which.
SPECIFICATION = """\
PART 1 - GENERAL
1.1\tSUMMARY
A.\tSection includes gas-fired, fire-tube condensing boilers for heating water.
1.2\tSUBMITTALS
A.\tProduct Data: Include rated capacities, operating characteristics and accessories.
1.3\tQUALITY ASSURANCE
A.\tBoilers shall be constructed and stamped in accordance with ASME Section IV.
B.\tBoilers shall be listed to UL 795.
1.4\tWARRANTY
A.\tHeat exchanger warranty: Minimum 10 years from Substantial Completion.
PART 2 - PRODUCTS
2.1\tMANUFACTURERS
A.\tSubject to compliance with requirements, provide products by one of the following:
1.\tEmberwick.
2.\tQuillon Thermal.
3.\tTarnwell Boiler Works.
2.2\tCONDENSING BOILERS
A.\tDescription: Factory-assembled, fire-tested, fire-tube condensing boiler.
B.\tHeat Exchanger: Type 316L stainless steel.
C.\tMaximum Working Pressure: Not less than 150 psig.
D.\tThermal Efficiency: Minimum 92 percent.
2.3\tBURNER
A.\tFuel: Natural gas.
B.\tTurndown: Minimum 10:1.
C.\tNOx emissions shall not exceed 20 ppm.
D.\tGas train shall comply with ASME CSD-1.
2.4\tTRIM AND CONTROLS
A.\tProvide a low water cutoff with manual reset.
B.\tProvide outdoor air temperature reset.
C.\tProvide a BACnet MS/TP interface.
D.\tSound pressure level shall not exceed 65 dBA at 3 feet.
PART 3 - EXECUTION
3.1\tINSTALLATION
A.\tInstall boilers level on a 4-inch concrete base.
B.\tPipe the relief valve and the condensate drain to the nearest floor drain.
END OF SECTION 23 52 16"""


def write(
    page: pymupdf.Page,
    x: float,
    y: float,
    text: str,
    size: float = 10,
    bold: bool = False,
    colour: Colour = BLACK,
) -> None:
    page.insert_text((x, y), text, fontsize=size, fontname="hebo" if bold else "helv", color=colour)


def draw_cell(
    page: pymupdf.Page,
    box: Sequence[float],
    text: str,
    size: float = 8,
    bold: bool = False,
    fill: Colour | None = None,
    left: bool = False,
) -> None:
    x0, y0, x1, y1 = box
    page.draw_rect(pymupdf.Rect(box), color=BLACK, fill=fill, width=0.6)
    lines = text.split("\n")
    top = (y0 + y1) / 2 - len(lines) * size * 0.6 + size * 0.95
    for number, line in enumerate(lines):
        length = pymupdf.get_text_length(line, "hebo" if bold else "helv", size)
        x = x0 + 6 if left else (x0 + x1 - length) / 2
        write(page, x, top + number * size * 1.2, line, size, bold)


def draw_table(
    page: pymupdf.Page,
    x: float,
    y: float,
    widths: Sequence[float],
    rows: Sequence[Sequence[str]],
    size: float = 8,
    catalogue: bool = False,
) -> None:
    edges = list(accumulate(widths, initial=x))
    for number, row in enumerate(rows):
        fill = PALE if catalogue and number == 0 else None
        for column, text in enumerate(row):
            box = (edges[column], y + number * 22, edges[column + 1], y + number * 22 + 22)
            draw_cell(page, box, text, size, number == 0, fill, left=catalogue and column == 0)


def draw_boiler_schedule(page: pymupdf.Page) -> None:
    edges = list(accumulate((column[2] for column in BOILER_COLUMNS), initial=60))
    draw_cell(page, (edges[0], 70, edges[-1], 98), "BOILER SCHEDULE", 14, bold=True)
    groups = [column[0] for column in BOILER_COLUMNS]
    for at, (group, header, _, value) in enumerate(BOILER_COLUMNS):
        x0, x1 = edges[at : at + 2]
        if group and groups.index(group) == at:
            draw_cell(page, (x0, 98, edges[at + groups.count(group)], 116), group, bold=True)
        draw_cell(page, (x0, 116 if group else 98, x1, 148), header, bold=True)
        for top, tag in ((148, "B-1"), (168, "B-2")):
            draw_cell(page, (x0, top, x1, top + 20), value or tag)
    write(page, 62, 204, "NOTES:", 8, bold=True)
    for number, note in enumerate(BOILER_NOTES):
        write(page, 62, 217 + 12 * number, note, 8)


def make_schedule() -> pymupdf.Document:
    document = pymupdf.open()
    page = document.new_page(width=1224, height=792)
    page.draw_rect(pymupdf.Rect(24, 24, 1200, 768), color=BLACK, width=1.5)
    draw_boiler_schedule(page)
    widths = (42, 100, 90, 70, 64, 70, 50, 60)
    draw_cell(page, (60, 300, 60 + sum(widths), 328), "PUMP SCHEDULE", 14, bold=True)
    draw_table(page, 60, 328, widths, PUMP_ROWS)
    draw_cell(page, (840, 708, 1100, 768), f"{PROJECT.upper()}\nMECHANICAL SCHEDULES", 11, True)
    draw_cell(page, (1100, 708, 1200, 768), "M-601", 20, bold=True)
    write(page, 36, 758, INVENTED, 8, colour=GREY)
    return document


def submittal_page(document: pymupdf.Document, heading: str, numbered: bool = True) -> pymupdf.Page:
    page = document.new_page(width=612, height=792)
    write(page, 60, 66, "EMBERWICK", 22, bold=True, colour=TEAL)
    write(page, 60, 84, "EC Series Condensing Boilers", 11, colour=TEAL)
    page.draw_line((60, 94), (552, 94), color=TEAL, width=1.5)
    write(page, 60, 128, heading, 15, bold=True)
    write(page, 60, 756, INVENTED, 7.5, colour=GREY)
    if numbered:
        write(page, 524, 756, f"Page {len(document)}", 7.5, colour=GREY)
    return page


def make_submittal(
    ratings: Sequence[Sequence[str]] = RATINGS, extras: Sequence[str] = ()
) -> pymupdf.Document:
    document = pymupdf.open()
    page = submittal_page(document, "Submittal Data")
    facts = [f"Project: {PROJECT}", "Manufacturer: Emberwick", "Tags: B-1, B-2", "Model: EC-1500"]
    for number, fact in enumerate(facts):
        write(page, 60, 158 + 18 * number, fact, 11)
    write(page, 60, 256, "Standard Features", 13, bold=True)
    for number, feature in enumerate([*FEATURES, *extras]):
        write(page, 66, 280 + 19 * number, f"·  {feature}", 10.5)
    write(page, 60, 496, "Warranty", 13, bold=True)
    write(page, 60, 520, "Heat exchanger warranty: 7 years", 10.5)

    page = submittal_page(document, "Ratings and Technical Data")
    draw_table(page, 60, 148, (222, 90, 90, 90), ratings, 9.5, catalogue=True)
    selection = page.add_rect_annot(pymupdf.Rect(370, 145, 464, 151 + 22 * len(RATINGS)))
    selection.set_colors(stroke=(0.85, 0.1, 0.1))
    selection.set_border(width=2)
    selection.update()
    return document


def make_specification(path: Path) -> None:
    document = docx.Document()
    for name in ("Normal", "Heading 1", "Heading 2"):
        font = document.styles[name].font
        font.name, font.size, font.color.rgb = "Arial", Pt(10), RGBColor(0, 0, 0)
    document.core_properties.author = "Specdesk"
    document.core_properties.comments = INVENTED
    document.sections[0].header.paragraphs[0].text = PROJECT
    document.sections[0].footer.paragraphs[0].text = INVENTED
    title = document.add_heading("SECTION 23 52 16 - CONDENSING BOILERS", 1)
    title.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for line in SPECIFICATION.splitlines():
        number, numbered, _ = line.partition("\t")
        if not numbered:
            document.add_heading(line, 1)
            continue
        depth = 1 if not number.endswith(".") else 2 if number[0].isalpha() else 3
        paragraph = document.add_heading(line, 2) if depth == 1 else document.add_paragraph(line)
        paragraph.paragraph_format.left_indent = Inches(0.45 * depth)
        paragraph.paragraph_format.first_line_indent = Inches(-0.45)
        paragraph.paragraph_format.space_after = Pt(4)
    document.save(str(path))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    make_schedule().save(FOLDER / "schedule.pdf", garbage=4, deflate=True, clean=True)
    make_submittal().save(FOLDER / "submittal.pdf", garbage=4, deflate=True, clean=True)
    make_specification(FOLDER / "specification.docx")
