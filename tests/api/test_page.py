"""A shared desk in real Chromium: signing in, History, a closed tab, tokens and the API's page."""

import re

import pytest
from playwright.sync_api import expect

from tests.desk.test_browser import FILES, drop, open_tab, press, role_of


@pytest.fixture
def window(browser, office):
    """Opens an address. A script error or a request to another host fails the test."""
    faults = []

    def note_foreign(request):
        if not request.url.startswith((office.url, "data:", "blob:")):
            faults.append(request.url)

    def visit(path):
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(office.url + path)
        return page

    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(60_000)
        context.on("request", note_foreign)
        context.on("weberror", lambda failure: faults.append(failure.error))
        yield visit
    assert not faults


def sign_in(page, who):
    page.get_by_label("Name").fill(who.user.name)
    page.get_by_label("Password").fill(who.password)
    press(page, "Sign in")
    expect(page.locator("#header")).to_contain_text(who.user.name)


@pytest.mark.slow
def test_a_review_outlives_its_tab_and_history_reopens_and_deletes_it(window, person, gate):
    ann, bob = person(), person()
    bob.api.submit("probe", gate=str(gate))  # It keeps the one worker busy.
    page = window("/")
    sign_in(page, ann)
    drop(page, FILES)
    expect(role_of(page, "schedule.pdf")).to_have_value("schedule")
    press(page, "Compare")
    expect(page.locator("#progress")).to_contain_text("Waiting for a worker")
    press(page, "Cancel")
    expect(page.locator("#progress")).to_contain_text("Cancelled")
    press(page, "Compare")
    expect(page.locator("#progress")).to_contain_text("Waiting for a worker")
    page.close()

    page = window("/")
    expect(page.locator("#header")).to_contain_text(ann.user.name)
    open_tab(page, "History")
    rows = page.locator("#history tbody tr")
    expect(rows).to_have_count(2)
    expect(rows.first).to_contain_text("Queued")
    gate.open()
    expect(rows.first).to_contain_text("Revise and resubmit")
    with page.expect_download() as started:
        rows.first.get_by_role("link", name="xlsx").click()
    assert started.value.suggested_filename == "submittal-review.xlsx"
    page.get_by_placeholder("Find by file name").fill("revise")
    expect(rows).to_have_count(1)
    press(page, "Open")
    expect(page.locator(".verdict h2")).to_have_text("Revise and resubmit")
    expect(page).to_have_url(re.compile(r"\?job=\w{32}$"))
    page.reload()
    expect(page.locator(".verdict h2")).to_have_text("Revise and resubmit")
    expect(role_of(page, "specification.docx")).to_have_value("spec")

    address = page.url
    press(page, "Clear")
    expect(page).not_to_have_url(address)
    open_tab(page, "History")
    rows.first.get_by_role("button", name="Delete").click()
    expect(rows).to_have_count(1)
    assert ann.api.get(f"/agent/job/{address[-32:]}").status_code == 404
    press(page, "Sign out")
    expect(page.get_by_label("Password")).to_be_visible()


@pytest.mark.slow
def test_a_user_makes_a_token_and_changes_their_password_but_not_the_model(window, person, office):
    ann = person()
    page = window("/")
    sign_in(page, ann)
    open_tab(page, "Settings")
    expect(page.locator("#settings-status")).to_contain_text("Only an administrator")
    expect(page.get_by_label("API key")).to_be_hidden()
    page.get_by_placeholder("What a new token is for").fill("<b>estimating</b>")
    press(page, "Make a token")
    with office.client(page.locator("#tokens code").inner_text()) as program:
        assert program.get("/agent/job/none").status_code == 404
        row = page.locator("#tokens tr", has_text="<b>estimating</b>")
        row.get_by_role("button").click()
        expect(row).to_have_count(0)
        assert program.get("/agent/job/none").status_code == 401

    page.get_by_label("Present password").fill(ann.password)
    page.get_by_label("New password").fill("quite another password")
    press(page, "Change the password")
    expect(page.locator("#password-answer")).to_contain_text("Changed")
    assert ann.page.get("/config").status_code == 401
    assert page.request.get(f"{office.url}/config").status == 200

    expect(window("/docs").get_by_text("Start a job", exact=True)).to_be_visible()
