"""The Write tab in Chromium, on a desk whose model is scripted."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.authoring.team import USUAL, Team
from tests.desk.test_browser import open_tab, press
from tests.hosting import Server
from tests.model_server import ModelServer
from tests.word.papers import find, lines, made

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def desk_url(tmp_path_factory):
    home = tmp_path_factory.mktemp("writing")
    model = ModelServer(home)

    def outline(request):
        if "A patient memo" in request.material:
            model.stopping.wait()
        return USUAL["outline"]

    Team(
        model,
        outline=outline,
        questions={"questions": ["Which fuel?"]},
        section=lambda request: (
            f"It burns {'oil' if 'Oil.' in request.material else 'gas'} {HOSTILE}."
        ),
    )
    with Server(home, environment=model.variables()) as server:
        yield server.url
    model.stop()


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link, exact=True).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


@pytest.mark.slow
def test_a_document_is_written_previewed_and_downloaded(page):
    page.get_by_role("tab", name="Write").click()
    page.get_by_label("What should be written?").fill("A boiler memo. I prefer short sentences.")
    page.locator("#write-start").click()
    expect(page.locator(".question")).to_have_text("Which fuel?")
    page.reload()
    page.get_by_label("Your answer").fill("Oil.")
    page.get_by_role("button", name="Answer", exact=True).click()

    expect(page.locator("#write-status .badge")).to_have_text("Score 8 of 10")
    expect(page.locator("#write-preview .paper")).to_contain_text(f"It burns oil {HOSTILE}.")
    name, content = downloaded(page, "Download Word")
    assert (name, lines(content)[0]) == ("boiler-memo.docx", ("Title", "Boiler memo"))

    page.get_by_role("tab", name="Memory").click()
    expect(page.locator("#memory li")).to_contain_text("I prefer short sentences.")
    (session,) = json.loads(downloaded(page, "Export all as JSON")[1])["sessions"]
    assert len(session["history"]) == 4
    page.get_by_role("button", name="Forget").click()
    expect(page.locator("#memory li")).to_have_count(0)


@pytest.mark.slow
def test_markdown_is_rendered_and_anothers_document_is_edited_and_restored(page, tmp_path):
    page.get_by_role("tab", name="Write").click()
    page.get_by_label("Render my Markdown").check()
    page.get_by_role("textbox", name="Markdown").fill("# Notes\n\n| Tag |\n|---|\n| B-1 |")
    page.locator("#write-start").click()
    expect(page.locator("#write-preview td").last).to_have_text("B-1")

    (theirs := tmp_path / "Spec #1.docx").write_bytes(original := made("Pumps by Acme."))
    page.get_by_role("tab", name="Library").click()
    paper = page.locator("#library-preview .paper")
    expect(paper).to_contain_text("Notes")
    page.locator("#library-drop input[type=file]").set_input_files(theirs)
    expect(paper).to_have_text("Pumps by Acme.")
    page.get_by_label("Find", exact=True).fill("Acme")
    page.get_by_label("Replacement, or comment").fill("Zenith")
    page.get_by_role("button", name="Replace all").click()
    expect(paper).to_have_text("Pumps by Zenith.")
    assert find(downloaded(page, "Download")[1], "//w:delText/text()") == ["Acme"]

    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Restore").click()
    page.get_by_role("button", name="Undo replace text").click()
    expect(paper).to_have_text("Pumps by Acme.")
    assert downloaded(page, "Download") == ("Spec #1.docx", original)


@pytest.mark.slow
def test_a_cancelled_document_stays_cancelled_on_the_page(page):
    page.get_by_role("tab", name="Write").click()
    page.get_by_label("What should be written?").fill("A patient memo on the boiler.")
    page.get_by_label("Ask me when unsure").uncheck()
    page.locator("#write-start").click()
    expect(page.locator("#write-status [data-status=running]")).to_contain_text("Outline")
    page.locator("#write-cancel").click()
    expect(page.locator("#write-status")).to_have_text("Cancelled.")
    page.wait_for_timeout(2000)  # The handler that followed the job ends a moment later.
    assert page.locator("#write-start").is_enabled()


def shelve(page, folder, **contents):
    open_tab(page, "Write")
    open_tab(page, "Library")
    expect(page.locator("#library .shelf")).to_be_visible()
    for name, content in contents.items():
        (folder / f"{name}.docx").write_bytes(content)
    paths = [folder / f"{name}.docx" for name in contents]
    page.locator("#library-drop input[type=file]").set_input_files(paths)
    page.locator("#library-told .alert").first.wait_for()


@pytest.mark.slow
def test_a_bad_file_does_not_keep_the_others_out_of_the_library(page, tmp_path):
    shelve(page, tmp_path, first=made("One."), broken=b"No.", last=made("Two."))
    added, *refused = page.locator("#library-told .alert").all_inner_texts()
    assert added.strip() == "Added first.docx, last.docx."
    assert [text.split()[0] for text in refused] == ["broken.docx"]


@pytest.mark.slow
def test_a_document_restored_in_two_windows_is_not_erased(page, desk_url, tmp_path):
    shelve(page, tmp_path, kept=made("Keep me."))
    press(page, "Delete")
    other = page.context.new_page()
    other.goto(desk_url)
    open_tab(other, "Write")
    open_tab(other, "Library")
    other.get_by_role("button", name="Restore").wait_for()
    for window in (page, other):
        press(window, "Restore")
        expect(window.locator("#library .deleted")).to_have_count(0)
    assert other.locator("#library-preview").inner_text().strip() == "Keep me."


@pytest.mark.slow
def test_a_half_typed_answer_is_not_offered_to_the_next_document(page):
    open_tab(page, "Write")
    page.get_by_label("What should be written?").fill("A memo on the flue.")
    page.locator("#write-start").click()
    page.get_by_label("Your answer").fill("Prop")
    page.locator("#write-cancel").click()
    expect(page.locator("#write-status")).to_have_text("Cancelled.")
    page.locator("#write-start").click()
    expect(page.locator(".question")).to_be_visible()
    assert page.get_by_label("Your answer").input_value() == ""


@pytest.mark.slow
def test_a_low_window_shows_the_complaint_and_history_keeps_its_headings(page):
    page.set_viewport_size({"width": 1280, "height": 600})
    open_tab(page, "Write")
    page.locator("#write-start").click()
    complaint = page.locator("#write-status .alert")
    expect(complaint).to_contain_text("The request is empty.")
    assert complaint.bounding_box()["y"] >= 0

    page.get_by_label("What should be written?").fill("A memo on gutters.")
    page.locator("#write-start").click()
    page.locator(".question").wait_for()
    open_tab(page, "History")
    page.get_by_label("Find a job").fill("gutters")  # It has no file to widen that column.
    expect(page.locator("#history tbody tr")).to_have_count(1)
    assert page.locator("#history thead").bounding_box()["height"] < 45
