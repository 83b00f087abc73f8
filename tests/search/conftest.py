"""One small office, indexed once, whose files' names say little or mislead."""

import os
from datetime import datetime

import pymupdf
import pytest

from agents.executor import AgentExecutor
from core.index.index import FileIndex
from core.index.keeper import Keeper
from utils.settings import Settings

BOILER_SHEET = """Halden EC-1500 Condensing Boiler
Submittal Data Sheet
Tag: B-1     Model: EC-1500
Input 1,500 MBH     Output 1,440 MBH     Flow 96 GPM
Standard features: stainless steel heat exchanger, circulating pump relay"""
BOILER_SPEC = """SECTION 23 52 16 - CONDENSING BOILERS
PART 1 - GENERAL
1.1 SUBMITTALS
A. Submit a boiler shop drawing for each boiler.
PART 2 - PRODUCTS
2.1 BOILERS
A. Boilers shall be rated for 160 psig. The contractor shall provide a relief valve.
PART 3 - EXECUTION"""
BOILER_SCHEDULE = """BOILER SCHEDULE
TAG,LOCATION,INPUT (MBH),OUTPUT (MBH),GPM,BASIS OF DESIGN,REMARKS
B-1,MECH ROOM,1500,1440,96,EC-1500,SEE NOTES"""
AHU_SHEET = """Norvik Air Handling Unit, Model NA-40
Product Data Sheet
Supply airflow 4,000 CFM     Motor 5 HP     Weight 2,100 lb"""


def last_april():
    now = datetime.now()
    return datetime(now.year - (now.month < 6), 4, 15)


def write(path, text, modified=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".pdf" and isinstance(text, str):
        with pymupdf.open() as document:
            document.new_page().insert_text((60, 72), text)
            text = document.tobytes()
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    stamp = (modified or datetime(2019, 1, 10)).timestamp()
    os.utime(path, (stamp, stamp))


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    root = tmp_path_factory.mktemp("office").resolve() / "jobs"
    files = {
        "Oakwood/In/scan0042.pdf": (BOILER_SHEET, last_april()),
        "Oakwood/Design/a1.txt": (BOILER_SPEC, last_april()),
        "Oakwood/Design/a2.csv": (BOILER_SCHEDULE, None),
        "Oakwood/In/scan0043.pdf": (AHU_SHEET, None),
        "Oakwood/In/b7.txt": ("INVOICE 4471\nOne boiler, 1,500 MBH. Amount due: $41,000", None),
        "Harbor/In/scan0007.txt": (BOILER_SHEET.replace("1500", "900"), datetime(2020, 9, 1)),
        "Harbor/Design/c1.txt": (BOILER_SPEC.replace("160", "125"), None),
        "Harbor/Design/c2.csv": (BOILER_SCHEDULE.replace("1500", "900"), None),
        "Harbor/In/boiler submittal damaged.pdf": (b"%PDF-1.7 cut short", None),
        "Harbor/In/air_handler-cut_sheet.dwg": (b"AC1032\0", None),
        "Harbor/In/inspection.txt": ("<img src=x onerror=alert(1)> The chiller room leaks.", None),
    }
    for name, (text, modified) in files.items():
        write(root / name, text, modified)
    return root


@pytest.fixture(scope="session")
def home(office):
    index = FileIndex(office.parent / "home")
    with Keeper(index.names, watch=False):
        assert index.wait(index.folders.add(office), 120, contents=True)
    return office.parent / "home"


@pytest.fixture(scope="session")
def executor(home):
    with AgentExecutor(Settings(home)) as executor:
        yield executor
