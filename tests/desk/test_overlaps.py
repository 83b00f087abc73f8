"""A second action while the first still waits for the model, in Chromium."""

import threading

import pytest
from playwright.sync_api import expect

from tests.desk.test_browser import EXAMPLE, FILES, drop, open_tab, press, role_of
from tests.desk.test_search_tab import jobs  # noqa: F401
from tests.desk.test_workbench import choose_row, compare, rows
from tests.hosting import Server
from tests.model_server import ModelServer, says
from tests.servers import PATIENCE_SECONDS, wait_for


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    server = ModelServer(tmp_path_factory.mktemp("overlaps"))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def desk_url(model):
    with Server(model.home, environment=model.variables()) as server:
        yield server.url


@pytest.fixture
def go_on(model):
    """The model answers nothing until this is set."""
    event = threading.Event()
    model.requests.clear()
    model.script(lambda request: event.wait(PATIENCE_SECONDS) and says({})(request))
    yield event
    event.set()


@pytest.mark.slow
def test_a_file_dropped_while_another_is_read_gets_its_role(page, model, go_on, tmp_path):
    (note := tmp_path / "note.txt").write_text("Soup and bread for the whole team on Friday.")
    drop(page, [note])
    wait_for(lambda: model.requests, "the question about its role")
    drop(page, [EXAMPLE / "schedule.pdf"])
    role_of(page, "schedule.pdf").wait_for()
    page.wait_for_timeout(1000)
    go_on.set()
    expect(role_of(page, "schedule.pdf")).to_have_value("schedule", timeout=20_000)


@pytest.mark.slow
@pytest.mark.usefixtures("jobs")
def test_a_double_click_asks_once(page, model, go_on):
    page.get_by_placeholder("The boiler shop drawing").fill("the boiler shop drawing")
    page.get_by_role("button", name="Search", exact=True).dblclick()
    wait_for(lambda: model.requests, "the search")
    go_on.set()
    page.locator("#preview img").wait_for()
    assert page.locator(".turn").count() == 1


@pytest.mark.slow
@pytest.mark.usefixtures("jobs")
def test_a_search_that_was_left_behind_previews_nothing(page, go_on):
    page.get_by_placeholder("The boiler shop drawing").fill("the boiler shop drawing")
    press(page, "Search")
    page.locator(".turn").wait_for()
    press(page, "New search")
    expect(page.locator(".turn")).to_have_count(0)
    open_tab(page, "Logs")
    ended = page.locator("#log tr", has_text="Finished the search")
    expect(page.locator("#log")).to_contain_text("The desk is ready")
    before = ended.count()
    go_on.set()
    expect(ended).to_have_count(before + 1)
    open_tab(page, "Search")
    page.wait_for_timeout(3000)
    assert page.locator("#preview img").count() == 0


@pytest.mark.slow
def test_decisions_come_back_when_compare_is_pressed_before_the_files_are_read(
    page, go_on, tmp_path
):
    go_on.set()
    compare(page, FILES)
    choose_row(page, "1,440").get_by_role("button", name="Complies").click()
    expect(rows(page, "Reviewer")).to_have_count(1)
    press(page, "Clear")
    page.wait_for_selector(".welcome")

    go_on.clear()
    (note := tmp_path / "note.txt").write_text("Tea and cake for the visitors on Monday.")
    drop(page, [*FILES, note])
    role_of(page, "note.txt").wait_for()
    press(page, "Compare")
    page.locator(".stages").wait_for()
    go_on.set()
    expect(rows(page).first).to_be_visible()
    assert rows(page, "Reviewer").count() == 1
