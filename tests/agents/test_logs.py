import json
from pathlib import Path

import pytest

from agents.base import in_parallel
from utils import logs
from utils.logs import Feed, Log, keep_secret, log_to_file, new_run

log = Log("Test")


def test_a_task_logs_its_start_and_its_end(logged):
    with log.timed("reading", files=2) as results:
        results["pages"] = 7
    start, end = logged()
    assert (start.message, start.fields) == ("Started reading", {"files": 2})
    assert (end.message, set(end.fields)) == ("Finished reading", {"pages", "seconds"})


def test_a_task_that_fails_says_where(logged):
    with pytest.raises(ZeroDivisionError), log.timed("dividing"):
        _ = 1 / 0
    end = logged()[-1]
    assert (end.level, end.message) == ("error", "Failed dividing")
    assert "1 / 0" in end.fields["traceback"]


def test_runs_keep_their_ids_across_threads(logged):
    def run(name):
        with new_run() as run_id:
            in_parallel(log.info, [name] * 3, 3)
        return name, run_id

    ids = dict(in_parallel(run, ["a", "b"], 2))
    assert ids["a"] != ids["b"]
    assert sorted((r.message, r.run) for r in logged()) == sorted([*ids.items()] * 3)


def test_a_cursor_gets_only_what_is_new_and_still_held():
    feed = Feed(size=3)
    feed.add("a")
    _, cursor = feed.since()
    assert feed.since(cursor) == ([], cursor)
    for record in "bcde":
        feed.add(record)
    assert feed.since(cursor) == (["c", "d", "e"], 5)


def test_keys_reach_neither_the_feed_nor_the_file(specdesk_home, logged):
    path = log_to_file(specdesk_home)
    keep_secret("known-SECRET")
    log.error(
        "Tried known-SECRET and sk-SECRETSECRETSECRET",
        error=ValueError("Bearer SECRET-token"),
        request={"api-key": "SECRET", "urls": ["https://me:SECRET@x.example/?api_key=SECRET"]},
    )
    assert "SECRET" not in f"{logged()} {path.read_text()}"
    assert "x.example" in path.read_text()


def test_any_text_stays_on_one_line_of_the_file(specdesk_home):
    path = log_to_file(specdesk_home)
    log.info("two\nlines \udcff ≥", file=Path("a"))
    (line,) = path.read_text().splitlines()
    assert json.loads(line)["message"] == "two\nlines \udcff ≥"


def test_the_file_rotates_and_the_oldest_goes(specdesk_home, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 1)
    folder = log_to_file(specdesk_home).parent
    for number in range(6):
        log.info(str(number))
    kept = {path.name: json.loads(path.read_text())["message"] for path in folder.iterdir()}
    assert kept == {"specdesk.1.jsonl": "5", "specdesk.2.jsonl": "4", "specdesk.3.jsonl": "3"}


def test_a_file_that_cannot_be_written_stops_nothing(specdesk_home, logged):
    (specdesk_home / "logs").write_text("in the way")
    log_to_file(specdesk_home)
    log.info("Still here")
    assert logged()[0].message == "Still here"
