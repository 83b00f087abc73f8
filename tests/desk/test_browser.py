"""The desk as a user meets it: real Chromium, the real server and the real review."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[2] / "examples" / "boiler"
FILES = [EXAMPLE / name for name in ("submittal.pdf", "specification.docx", "schedule.pdf")]
MARKUP = "<i>{{7*7}}</i> ${7*7}"  # HTML, and the two template languages of Gradio's panels
KEY = "a-key-for-this-test-only"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def double_click(page, button, between):
    """As a hand does it: the page has time to answer the first click before the second."""
    button.click()
    between()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(1500)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def drop(page, files):
    page.set_input_files("#drop input[type=file]", files)


def role_of(page, name):
    return page.get_by_label(f"Role of {name}")


def choose(page, label, option):
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).first.click()


def download(page, button, folder):
    with page.expect_download() as started:
        press(page, button)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_three_files_become_a_workbook_while_the_log_runs(page, desk_url, tmp_path):
    watcher = page.context.new_page()
    watcher.goto(desk_url)
    open_tab(watcher, "Logs")
    expect(watcher.locator("#log")).to_contain_text("The desk is ready")
    finished = watcher.locator("#log tr", has_text="Finished the comparison")
    before = finished.count()

    page.bring_to_front()
    drop(page, FILES)
    for file, role in zip(FILES, ("submittal", "spec", "schedule"), strict=True):
        expect(role_of(page, file.name)).to_have_value(role)
    press(page, "Compare")
    expect(page.locator(".verdict h2")).to_have_text("Revise and resubmit")

    workbook = download(page, "Download Excel", tmp_path)
    assert workbook.name == "submittal-review.xlsx"
    book = openpyxl.load_workbook(workbook)
    assert book.sheetnames[:3] == ["Summary", "Comparison", "Findings"]
    header, spacer, first_tag, *rows = book["Comparison"].iter_rows(values_only=True)
    assert header == ("Item", "Schedule", "Specification", "Shop drawing", "Status", "Remarks")
    assert not any(spacer)
    assert first_tag[0].startswith("B-1: EC-1500")
    output = next(row for row in rows if str(row[1]).startswith("1,440"))
    assert "p. 1" in output[1]
    assert output[3].startswith("410") and "p. 2" in output[3]
    assert output[4] == "Deviates"
    review = json.loads(download(page, "JSON", tmp_path).read_bytes())
    assert len(review["findings"]) == book["Findings"].max_row - 1
    assert "| Item | Schedule |" in download(page, "Markdown", tmp_path).read_text("utf-8")

    watcher.bring_to_front()
    expect(finished).to_have_count(before + 1)
    choose(watcher, "Agent", "Expert")
    expect(finished).to_have_count(0)
    assert set(watcher.locator("#log td:nth-child(3)").all_inner_texts()) == {"Expert"}
    choose(watcher, "Agent", "All agents")
    choose(watcher, "Run", "·")
    expect(watcher.locator("#log")).not_to_contain_text("The desk is ready")
    expect(finished).to_have_count(1)
    choose(watcher, "Level", "Errors only")
    expect(watcher.locator("#log")).to_contain_text("No line matches")


def test_the_example_takes_one_click_and_its_table_filters(page):
    press(page, "Try the example")
    rows = page.locator("#findings tr[data-status]:visible")
    expect(rows.first).to_be_visible()
    page.locator('.filters [data-status="deviates"]').click()
    assert {row.get_attribute("data-status") for row in rows.all()} == {"deviates"}
    page.get_by_label("Find in the table").fill("1,440")
    expect(rows).to_have_count(2)
    page.get_by_label("Tag", exact=True).select_option(label="B-2")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("B-2")

    role_of(page, "specification.docx").select_option("submittal")
    expect(page.locator("#findings table")).to_have_count(0)
    press(page, "Compare")
    expect(page.locator(".verdict")).to_be_visible()
    expect(role_of(page, "specification.docx")).to_have_value("submittal")


def test_bad_files_are_named_and_the_desk_carries_on(page, tmp_path):
    press(page, "Compare")
    expect(page.get_by_role("alert")).to_contain_text("no files yet")
    empty = tmp_path / "empty.pdf"
    empty.touch()
    drop(page, [empty, *FILES])
    expect(role_of(page, "schedule.pdf")).to_have_value("schedule")
    drop(page, FILES[:1])
    expect(page.locator("#progress")).to_contain_text("Already in the list: submittal.pdf")
    press(page, "Compare")
    expect(page.locator(".verdict")).to_contain_text("empty.pdf is empty")
    press(page, "Remove empty.pdf")
    expect(page.locator("#files li")).to_have_count(3)
    press(page, "Compare")
    expect(page.locator(".verdict h2")).to_have_text("Revise and resubmit")


@pytest.fixture
def model_server():
    keys = []

    class Ready(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            keys.append(self.headers["Authorization"])
            message = {"role": "assistant", "content": '{"ready": true}'}
            body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]})
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Ready) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", keys
        server.shutdown()


def test_an_endpoint_is_saved_tested_and_removed_and_its_key_never_returns(page, model_server):
    url, keys = model_server
    answer, privacy = page.locator("#settings-answer"), page.locator(".privacy")
    expect(privacy).to_contain_text("Documents stay on this computer")
    open_tab(page, "Settings")
    page.get_by_label("OpenAI-compatible").check()
    page.get_by_label("Address").fill(url)
    press(page, "Save")
    expect(answer).to_contain_text("The model has no name")
    page.get_by_label("Model or deployment").fill(MARKUP)
    page.get_by_label("API key").fill(KEY)
    press(page, "Save")
    expect(privacy).to_contain_text(MARKUP)
    expect(page.get_by_label("API key")).to_have_value("")

    page.reload()
    open_tab(page, "Settings")
    expect(page.get_by_label("Address")).to_have_value(url)
    expect(page.get_by_label("API key")).to_have_value("")
    press(page, "Test")
    expect(answer).to_contain_text("The model works")
    assert keys == [f"Bearer {KEY}"]
    assert KEY not in page.content()

    press(page, "Remove")
    expect(privacy).to_contain_text("No model is set")
    expect(page.get_by_label("Address")).to_have_value("")
