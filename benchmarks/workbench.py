"""How long the workbench takes to answer with 2,000 findings, beside a review of 16.

    PYTHONPATH=. python benchmarks/workbench.py

It needs Chromium on PATH. Each time is the median of five, from the gesture to its result on the
page. The browser and the desk share this machine's cores.
"""

import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.conftest import MODEL_VARIABLES
from tests.desk.test_workbench import compare, rows
from tests.hosting import Server
from tests.review.builders import save
from tests.workbench.reviews import SCHEDULE

ROUNDS = 5
PICTURES_SHOWN = """() => {
    const pictures = [...document.querySelectorAll('.bench img')];
    return pictures.length > 0 && pictures.every(one => one.complete && one.naturalWidth);
}"""


def files(folder: Path, tags: int) -> list[Path]:
    header, row = SCHEDULE.strip().splitlines()[1:3]
    units = (row.replace("B-1", f"B-{number}") for number in range(1, tags + 1))
    data = f"Condensing Boiler\nModel: HX-1500\nOutput: 1,400 MBH\nInput: 1,500 MBH\nQuote {tags}"
    return [
        save(folder / "schedule.csv", "\n".join(["BOILER SCHEDULE |", header, *units])),
        save(folder / "data.pdf", data),
    ]


def timed(gesture: Callable[[], object], page: Page, done: str) -> float:
    start = time.perf_counter()
    gesture()
    page.wait_for_function(done)
    return time.perf_counter() - start


def measure(page: Page) -> dict[str, float]:
    tag = page.get_by_label("Tag", exact=True)
    times: dict[str, list[float]] = {"Filter": [], "Evidence": [], "Decision": []}
    for turn in range(ROUNDS):
        tag.select_option("B-2")
        listed = "() => document.querySelectorAll('.bench tr[data-id]').length > 8"
        times["Filter"].append(timed(lambda: tag.select_option(""), page, listed))
        tag.select_option("B-2")
        page.evaluate("document.querySelectorAll('.bench img').forEach(one => one.remove())")
        times["Evidence"].append(timed(rows(page, "1,440").first.click, page, PICTURES_SHOWN))
        page.locator(".decision").get_by_label("Comment").fill(f"Turn {turn}.")
        button = page.locator(".decision").get_by_role("button", name="Save the comment")
        shown = f"() => document.querySelector('.bench tbody').textContent.includes('Turn {turn}.')"
        times["Decision"].append(timed(button.click, page, shown))
        rows(page, "1,500").first.click()
        page.wait_for_function(PICTURES_SHOWN)
    return {name: statistics.median(own) for name, own in times.items()}


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch, "home"), environment=dict.fromkeys(MODEL_VARIABLES, "")) as desk,
        sync_playwright() as playwright,
    ):
        expect.set_options(timeout=60_000)
        offline = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        measured = []
        for tags in (2, 250):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            with page.expect_response(re.compile("/queue/data")):
                page.goto(desk.url)
            compare(page, files(Path(scratch), tags))
            print(page.locator('[data-list="findings"]').inner_text())
            measured.append(measure(page))
            page.close()
    for name, few in measured[0].items():
        many = measured[1][name]
        print(f"{name:10}{few:6.2f} s{many:6.2f} s{many / few:6.1f} times")


if __name__ == "__main__":
    main()
