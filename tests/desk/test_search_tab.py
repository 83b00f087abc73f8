"""The Search tab as a user meets it: real Chromium, the real index and the real server."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[2] / "examples" / "boiler"
MARKUP = "<img src=x onerror=document.title='run'>"


def ask(page, words):
    """The finished turn."""
    before = page.locator(".turn").count()
    page.get_by_placeholder("The boiler shop drawing").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator(".turn[data-done=true]")).to_have_count(before + 1)
    return page.locator(".turn").last


def add_folder(page, text):
    page.get_by_placeholder("Paste a folder's path").fill(text)
    page.get_by_role("button", name="Add folder").click()


@pytest.fixture
def jobs(page, tmp_path):
    """The boiler example under meaningless names, indexed through the page."""
    folder = tmp_path.resolve() / "jobs"
    folder.mkdir()
    names = {
        "submittal.pdf": "scan0042.pdf",
        "schedule.pdf": "a.pdf",
        "specification.docx": "b.docx",
    }
    for source, name in names.items():
        shutil.copyfile(EXAMPLE / source, folder / name)
    (folder / "note.txt").write_text(f"Call about the boiler {MARKUP}")
    page.get_by_role("tab", name="Search", exact=True).click()
    add_folder(page, f'"{folder}"')
    expect(page.locator("#folders")).to_contain_text("Up to date: 4 documents")
    yield folder
    page.get_by_role("tab", name="Search", exact=True).click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Remove jobs").click()
    expect(page.locator("#folders")).to_contain_text("None yet")


def test_a_scan_is_found_by_chat_verified_previewed_and_sent_to_compare(page, jobs):
    turn = ask(page, "anything about boilers")
    expect(turn.locator(".hit")).to_have_count(4)
    expect(turn.locator(".round code")).to_contain_text("content:<boiler")
    expect(ask(page, "only PDFs").locator(".hit")).to_have_count(2)

    page.get_by_label("Open the files to verify them").check()
    page.get_by_label("Stop after").fill("1")
    turn = ask(page, "the boiler shop drawing")
    expect(turn.locator(".tally")).to_contain_text("1 confirmed")
    expect(turn.locator(".hit").first).to_contain_text("scan0042.pdf")
    expect(turn.locator(".hit .badge").first).to_contain_text("Verified")
    expect(page.locator("#preview img")).to_have_attribute("alt", "A page of scan0042.pdf")
    with page.expect_download() as started:
        page.get_by_role("button", name="Download a copy").click()
    assert started.value.path().read_bytes() == (jobs / "scan0042.pdf").read_bytes()

    turn.get_by_role("button", name="Find its schedule and specification").first.click()
    for name, role in {"scan0042.pdf": "submittal", "a.pdf": "schedule", "b.docx": "spec"}.items():
        expect(page.get_by_label(f"Role of {name}")).to_have_value(role)
    expect(page.locator("#files")).to_be_visible()


def test_bad_input_is_explained_and_only_indexed_files_are_served(page, jobs, desk_url):
    add_folder(page, str(jobs / "missing"))
    expect(page.locator("#folder-fault")).to_contain_text("was not found")
    expect(ask(page, "boiler <shop").get_by_role("alert")).to_contain_text("never closed")

    turn = ask(page, "note.txt")
    expect(page.locator("#preview pre")).to_contain_text(MARKUP)
    assert page.title() == "Specdesk"
    assert page.request.get(f"{desk_url}/gradio_api/file={jobs / 'note.txt'}").status == 403

    turn.get_by_role("button", name="Send to Compare").click()
    expect(page.get_by_label("Role of note.txt")).to_be_visible()

    page.get_by_role("tab", name="Search", exact=True).click()
    (jobs.parent / "private.txt").write_text("not indexed")
    (jobs / "note.txt").unlink()
    try:
        (jobs / "note.txt").symlink_to(jobs.parent / "private.txt")
    except OSError:
        pytest.skip("this user may not make links")
    turn.get_by_role("button", name="note.txt").click()
    expect(page.locator("#preview")).to_contain_text("outside the indexed folders")
