"""The reviewer's work in real Chromium: see the evidence, decide, and send the answer."""

import io
import json
import uuid
import zipfile

import docx
import openpyxl
import pymupdf
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.desk.test_browser import EXAMPLE, double_click, download, drop, open_tab, press, role_of
from tests.review.builders import save
from tests.workbench.reviews import SCHEDULE, SPEC, submittal

DOCUMENTS = [EXAMPLE / "schedule.pdf", EXAMPLE / "specification.docx"]
REVISION = EXAMPLE.parent / "project" / "submittals" / "235216-01-boilers-rev1.pdf"
COMMENT = "The plant has <b>spare</b> capacity."


@pytest.fixture
def own_copy(tmp_path):
    """Decisions follow a submittal's content, and the tests share a desk."""

    def copy(path, name=None):
        own = tmp_path / (name or path.name)
        own.write_bytes(path.read_bytes() + f"%{uuid.uuid4()}\n".encode())
        return own

    return copy


def add(page, files):
    drop(page, files)
    for file in files:
        expect(role_of(page, file.name)).not_to_have_value("")


def compare(page, files):
    add(page, files)
    press(page, "Compare")
    expect(page.locator(".bench tr[data-id]").first).to_be_visible()


def rows(page, words=""):
    return page.locator(".bench tr[data-id]", has_text=words)


def choose_row(page, words):
    rows(page, words).first.click()
    return page.locator(".decision")


def cells(path, sheet):
    return list(openpyxl.load_workbook(path)[sheet].iter_rows(values_only=True))


def test_an_overruled_finding_survives_a_reload_and_reaches_every_output(page, own_copy, tmp_path):
    compare(page, [data := own_copy(EXAMPLE / "submittal.pdf"), *DOCUMENTS])
    press(page, "Name and stamp")
    page.get_by_label("Your name").fill("R. Vale")
    page.get_by_label("Wording").fill("Our own stamp.")
    press(page, "Save the stamp")
    expect(page.locator(".who")).to_contain_text("R. Vale")
    form = choose_row(page, "1,440")
    form.get_by_label("Comment").fill(COMMENT)
    form.get_by_label("Apply to").select_option("alike")
    form.get_by_role("button", name="Complies").click()
    expect(rows(page, COMMENT)).to_have_count(2)
    page.get_by_label("Final action").select_option("approved_as_noted")
    expect(page.locator(".verdict h2")).to_have_text("Approved as noted")

    page.reload()
    expect(page.locator(".verdict h2")).to_have_text("Approved as noted")
    expect(rows(page, COMMENT).and_(page.locator('[data-status="complies"]'))).to_have_count(2)
    workbook = download(page, "Download Excel", tmp_path)
    decided = [row for row in cells(workbook, "Comparison") if COMMENT in str(row[5])]
    assert [(row[4], "Decided by R. Vale, 20" in row[5]) for row in decided] == [
        ("Complies", True)
    ] * 2
    (number,) = [row[0] for row in cells(workbook, "Comments") if COMMENT in str(row[3])]
    marked = pymupdf.open(download(page, "Marked-up PDF", tmp_path))
    ratings = marked[1]
    (box,) = [own for own in ratings.annots() if COMMENT in own.info["content"]]
    assert box.info["content"].startswith(f"{number}. B-1, B-2")
    assert (box.info["title"], ratings.get_textbox(box.rect).strip()) == ("R. Vale", "410")
    assert all(
        words in marked[2].get_text() for words in (COMMENT, "Our own stamp.", "By: R. Vale")
    )
    letter = [
        own.text for own in docx.Document(download(page, "Comment letter", tmp_path)).paragraphs
    ]
    (at,) = [at for at, text in enumerate(letter) if f"Accepted as submitted. {COMMENT}" in text]
    assert letter[at - 1].startswith(f"{number}. B-1, B-2")

    # Dropped afresh, with an addendum: the decision stands, and the action is asked for again.
    press(page, "Clear")
    expect(page.locator("#files li")).to_have_count(0)
    compare(page, [data, *DOCUMENTS, EXAMPLE.parent / "project" / "addendum-1.pdf"])
    expect(rows(page, COMMENT)).to_have_count(2)
    expect(page.get_by_label("Final action")).to_have_value("")
    choose_row(page, "Addendum 1; was 20")
    titles = ["Addendum 1", "Schedule, before", "Shop drawing"]
    expect(page.locator(".panes figcaption strong")).to_have_text(titles)


def test_evidence_is_a_click_away_and_keys_do_the_rest(page, own_copy, tmp_path):
    compare(page, [own_copy(EXAMPLE / "submittal.pdf"), *DOCUMENTS])
    statuses = [row.get_attribute("data-status") for row in rows(page).all()]
    assert statuses == sorted(statuses, key=["deviates", "review", "not_shown", "complies"].index)
    choose_row(page, "93.3")
    expect(page.locator(".panes figcaption strong")).to_have_text(
        ["Schedule", "Specification", "Shop drawing"]
    )
    expect(page.locator(".panes mark")).to_have_text("Thermal Efficiency: Minimum 92 percent.")
    for picture in page.locator(".panes img").all():
        content = page.request.get(picture.evaluate("own => own.src")).body()
        colours = Image.open(io.BytesIO(content)).getcolors(1 << 20)
        assert sum(count for count, (red, _, blue) in colours if red > 240 and blue < 170) > 300

    second = rows(page).nth(1).get_attribute("data-id")
    expect(choose_row(page, "1,440")).to_be_visible()
    page.keyboard.press("n")
    expect(rows(page).first).to_have_attribute("data-status", "not_applicable")
    expect(page.locator(".decision [name=finding]")).to_have_value(second)
    page.keyboard.press("ArrowUp")
    press(page, "Undo")
    expect(rows(page).first).to_have_attribute("data-status", "deviates")

    press(page, "Add a finding")
    dialog = page.locator("#findings dialog")
    dialog.get_by_label("Item").fill("Burner make")
    dialog.get_by_label("Page", exact=True).fill("9")
    expect(dialog.get_by_role("alert")).to_contain_text("has no page 9")
    dialog.get_by_label("Page", exact=True).fill("1")
    expect(dialog.get_by_role("img")).to_be_visible()
    sheet = dialog.get_by_role("img").bounding_box()
    scale = sheet["width"] / 612
    page.mouse.move(sheet["x"] + 55 * scale, sheet["y"] + 165 * scale)
    page.mouse.down()
    page.mouse.move(sheet["x"] + 220 * scale, sheet["y"] + 180 * scale)
    page.mouse.up()
    press(page, "Add")
    expect(rows(page, "Burner make")).to_have_count(1)
    first = pymupdf.open(download(page, "Marked-up PDF", tmp_path))[0]
    (box,) = [own.rect for own in first.annots() if "Burner make" in own.info["content"]]
    assert "Manufacturer: Emberwick" in first.get_textbox(box)


def test_the_model_and_the_precedence_are_the_reviewers(page, tmp_path):
    catalogue = submittal(model=("HX-1000", "HX-2000"), output=("950", "1,450"))
    conflicting = SPEC.replace("C. Provide a hinged burner door.", "C. Voltage: 208 V.")
    files = [
        save(tmp_path / "s.xlsx", SCHEDULE),
        save(tmp_path / "catalogue.pdf", catalogue.replace("Tag | B-1 | B-2\n", "")),
        save(tmp_path / "spec.txt", conflicting),
    ]
    compare(page, files)
    page.get_by_label("Model of B-1").select_option("HX-2000")
    expect(rows(page, "1,450 MBH meets")).to_have_count(1)
    expect(page.get_by_label("Model of B-1")).to_have_value("HX-2000")
    page.get_by_label("In a conflict").select_option("schedule")
    expect(page.locator('.bench tr[data-status="conflict"]')).to_have_count(0)
    choose_row(page, "1,450 MBH meets")
    expect(page.locator(".cells")).to_contain_text("B-1")
    expect(page.locator(".cells mark")).to_have_text("1,440")
    review = json.loads(download(page, "JSON", tmp_path).read_bytes())
    assert [(own["kind"], own["value"]) for own in review["decisions"]] == [
        ("model", "HX-2000"),
        ("precedence", "schedule"),
    ]


def test_a_resubmittal_is_reviewed_from_history(page, own_copy):
    compare(page, [own_copy(EXAMPLE / "submittal.pdf", "first-issue.pdf"), *DOCUMENTS])
    press(page, "Clear")
    open_tab(page, "History")
    page.locator("#history tr", has_text="first-issue.pdf").get_by_text("Open").click()
    press(page, "Review a resubmittal")
    expect(page.locator("#files li")).to_have_count(2)
    compare(page, [own_copy(REVISION)])
    expect(page.locator(".changes")).to_contain_text("Changed without notice 3 · New 2")
    page.get_by_label("Change", exact=True).select_option("changed_without_notice")
    expect(rows(page)).to_have_count(3)
    expect(rows(page, "it was 905 kg")).to_have_count(2)


def test_a_projects_register_follows_what_is_decided(page, own_copy, tmp_path):
    first = own_copy(EXAMPLE / "submittal.pdf", "235216-01.pdf")
    add(page, [first, own_copy(REVISION), *DOCUMENTS])
    page.get_by_label("with a register").check()
    press(page, "Compare")
    expect(page.locator(".verdict")).to_contain_text("P-1, P-2")
    register = page.url
    press(page, f"Review {REVISION.name}")
    expect(page.locator(".changes")).to_contain_text("Resolved")
    page.get_by_label("Final action").select_option("rejected")
    expect(page.locator(".verdict h2")).to_have_text("Rejected")
    page.goto(register)
    actions = [
        row[8] for row in cells(download(page, "Download the register", tmp_path), "Register")
    ]
    assert actions[1:3] == ["Revise and resubmit", "Rejected"]
    with zipfile.ZipFile(download(page, "Every review, as a ZIP", tmp_path)) as archive:
        assert len(archive.namelist()) == 9


def test_two_thousand_findings_are_drawn_as_they_are_reached(page, tmp_path):
    tags = [f"B-{number}" for number in range(1, 251)]
    header, row = SCHEDULE.strip().splitlines()[1:3]
    schedule = "\n".join(["BOILER SCHEDULE |", header, *(row.replace("B-1", tag) for tag in tags)])
    data = "Condensing Boiler\nModel: HX-1500\nOutput: 1,400 MBH\nInput: 1,500 MBH"
    compare(page, [save(tmp_path / "s.csv", schedule), save(tmp_path / "data.pdf", data)])
    expect(page.locator('[data-list="findings"]')).to_have_text("Findings 2,000")
    assert rows(page).count() < 200
    rows(page).last.scroll_into_view_if_needed()
    expect(rows(page).nth(100)).to_be_attached()
    page.get_by_label("Tag", exact=True).select_option("B-250")
    form = choose_row(page, "1,440")
    form.get_by_label("Apply to").select_option("alike")
    form.get_by_role("button", name="Complies").click()
    expect(rows(page, "Reviewer")).to_have_count(1)
    page.get_by_label("Tag", exact=True).select_option("")
    expect(page.locator('.bench tr[data-status="deviates"]')).to_have_count(0)


@pytest.mark.slow
def test_a_double_click_decides_one_finding(page, own_copy):
    compare(page, [own_copy(EXAMPLE / "submittal.pdf"), *DOCUMENTS])
    form = choose_row(page, "1,440")
    complies = form.get_by_role("button", name="Complies")

    def reach_the_next():
        expect(rows(page, "Reviewer")).to_have_attribute("aria-expanded", "false")
        complies.hover()

    double_click(page, complies, reach_the_next)
    assert rows(page, "Reviewer").count() == 1


@pytest.mark.slow
def test_a_low_window_shows_what_the_button_brings(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    add(page, [*DOCUMENTS, *REVISION.parent.iterdir(), REVISION.parents[1] / "addendum-1.pdf"])
    page.get_by_label("Review each shop drawing apart").check()
    page.get_by_role("button", name="Clear").hover()
    press(page, "Compare")
    register = page.get_by_role("button", name="Download the register")
    register.wait_for()
    assert register.bounding_box()["y"] >= 0
