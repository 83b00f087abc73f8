"""The Assistant tab in Chromium."""

import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.assistant.scripts import answers, call, writes
from tests.desk.conftest import PATIENCE_MS
from tests.model_server import slow

HOSTILE = "<img src=x onerror=alert(1)>"
PAGE = """```html page.html
<p id="n"></p><script>
let reach = "the desk";
try { parent.document.title; } catch { reach = "nothing"; }
fetch("/health").catch(() => (n.textContent = `Draft %d reaches ${reach}`));
</script>
```"""


@pytest.fixture
def page(browser, office, person):
    faults = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        cookie = person().page.cookies["specdesk_session"]
        context.add_cookies([{"name": "specdesk_session", "value": cookie, "url": office.url}])
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: faults.append(failure.error))
        yield enter(context.new_page(), office.url)
    assert not faults


def enter(page, url):
    with page.expect_response(re.compile("/queue/data")):
        page.goto(url)
    page.get_by_role("tab", name="Assistant").click()
    page.get_by_label("Conversation").wait_for()
    return page


def send(page, text):
    page.locator("#assistant-box textarea").fill(text)
    page.locator("#assistant-box textarea").press("Enter")


@pytest.mark.slow
def test_a_conversation_from_an_attachment_to_a_download(page, model, office, tmp_path):
    (fans := tmp_path / "fans.csv").write_text(f"Tag,CFM\nF-1,400\n{HOSTILE},650\n")
    go_on = threading.Event()
    model.script(
        call("generate_plot", kind="bar", file="fans.csv", title="Fans"),
        lambda request: go_on.wait(60) and writes("Drawn.")(request),
        writes(f"It is **drawn** {HOSTILE} ![x](/health)."),
    )
    page.locator("#assistant-box input[type=file]").set_input_files(fans)
    page.locator("#assistant-box .thumbnail-item").wait_for()
    send(page, "Plot this")
    expect(page.locator("#assistant-live .step[data-status=completed]")).to_be_visible()
    expect(page.locator("#canvas img")).to_have_js_property("naturalWidth", 1200)
    enter(page, office.url)  # The reply goes on, and the window finds it again.
    go_on.set()
    expect(page.locator("#assistant-past .written")).to_contain_text(f"It is drawn {HOSTILE}")
    expect(page.locator("#assistant-chat img")).to_have_count(0)
    page.get_by_label("File", exact=True).select_option(label="fans.csv")
    expect(page.locator("#canvas td").nth(2)).to_have_text(HOSTILE)

    for draft in (1, 2):
        model.script(writes(PAGE % draft))
        send(page, "Make a page")
        shown = page.frame_locator("#canvas iframe").locator("#n")
        expect(shown).to_have_text(f"Draft {draft} reaches nothing")
        page.locator("#assistant-box .submit-button").wait_for()
    page.get_by_label("Version").select_option(label="Version 1 of 2")
    expect(shown).to_have_text("Draft 1 reaches nothing")
    with page.expect_download() as download:
        page.locator("#canvas").get_by_role("link", name="Download").click()
    assert "Draft 1" in Path(download.value.path()).read_text()

    model.script(call("delete_file", name="page.html"), *answers("It is gone."))
    send(page, "Delete the page")
    page.get_by_role("button", name="Allow", exact=True).click()
    expect(page.locator("#assistant-past .written").last).to_have_text("It is gone.")
    expect(page.locator("#canvas option")).to_have_text(["Fans.png", "fans.csv"])

    page.get_by_role("button", name="New", exact=True).click()
    expect(page.locator(".hello")).to_be_visible()
    model.script(slow(writes("Slowly " * 500), seconds_a_byte=0.002))
    send(page, "Take your time")
    expect(page.locator("#assistant-live .written")).to_contain_text("Slowly Slowly")
    page.locator("#assistant-box .stop-button").click()
    expect(page.locator("#assistant-past .reply")).to_contain_text("Stopped")
    page.get_by_label("Conversation").select_option(label="Plot this")
    expect(page.locator("#assistant-past .request")).to_have_count(5)


@pytest.mark.slow
def test_the_complaint_that_it_is_still_answering_goes_with_the_reply(page, model):
    go_on = threading.Event()
    model.script(lambda request: go_on.wait(60) and writes("At last.")(request))
    send(page, "Take your time")
    page.locator("#assistant-box .stop-button").wait_for()
    send(page, "And then this")
    expect(page.locator("#assistant-problem")).to_contain_text("still answering")
    go_on.set()
    expect(page.locator("#assistant-past .written")).to_have_text("At last.")
    assert page.locator("#assistant-problem .alert").count() == 0
    expect(page.locator("#assistant-box textarea")).to_have_value("And then this")
