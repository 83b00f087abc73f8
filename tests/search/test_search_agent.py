"""The agent and its verifiers, through the real server over stdio."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from agents.search import agent
from app.cli import main
from tests.model_server import says, status
from utils.errors import SpecdeskError


def names(search):
    return [candidate.entry.name for candidate in search.results]


@pytest.fixture
def with_model(executor, model_server):
    plain = executor.settings
    executor.settings = replace(model_server.settings(), home=plain.home)
    yield executor
    executor.settings = plain


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("the boiler shop drawing from last spring", "scan0042.pdf"),
        ("boiler cut sheet for Harbor", "scan0007.txt"),
        ("AHU submittal for Oakwood", "scan0043.pdf"),
        ("Harbor AHU shop drawing", "air_handler-cut_sheet.dwg"),
        ("oakwood boiler spec", "a1.txt"),
        ("the invoice for the boiler", "b7.txt"),
        ("oldest boiler data sheet that is a text file", "scan0007.txt"),
    ],
)
def test_the_right_file_comes_first(executor, question, first):
    found = executor.search(question)
    assert (names(found)[0], len(found.rounds), found.notices) == (first, 1, [])


def test_too_few_hits_loosen_the_query_and_the_user_is_told(executor):
    found = executor.search("Oakwood air handler submittal from 2011")
    assert [("dm:" in one.query, bool(one.total)) for one in found.rounds] == [
        (True, False),
        (False, True),
    ]
    assert names(found)[0] == "scan0043.pdf"
    assert "any date" in found.notices[0]


def test_it_gives_up_after_three_rounds(executor):
    found = executor.search("zeppelin mooring submittal from 2011")
    assert (len(found.rounds), found.total, found.results) == (3, 0, [])


def test_too_many_hits_tighten_the_query_and_keep_the_scan(executor, monkeypatch):
    monkeypatch.setattr(agent, "TOO_MANY", 2)
    found = executor.search("boiler submittal")
    assert "Too many" in found.rounds[1].why
    assert "scan0042.pdf" in names(found)[:3]


def test_follow_ups_narrow_the_last_answer(executor):
    first = executor.search("Halden boiler submittals, oldest first")
    assert names(first) == ["scan0007.txt", "scan0042.pdf"]
    assert names(executor.search("only PDFs", previous=first)) == ["scan0042.pdf"]
    assert names(executor.search("newer", previous=first)) == ["scan0042.pdf"]
    typed = executor.search("scan00*")
    assert names(executor.search("no PDFs", previous=typed)) == ["scan0007.txt"]


def test_typed_syntax_is_neither_changed_nor_refined(executor):
    assert [one.query for one in executor.search("ext:rvt boiler").rounds] == ["ext:rvt boiler"]
    with pytest.raises(SpecdeskError, match=r"column 9.*not a size"):
        executor.search("ext:pdf size:big")


@pytest.mark.parametrize(
    ("words", "verify"), [(" ", 0), ("please find it", 0), ("x" * 3000, 0), ("boiler", -1)]
)
def test_a_senseless_request_is_refused(executor, words, verify):
    with pytest.raises(SpecdeskError):
        executor.search(words, verify=verify)


def test_verifiers_pass_over_what_only_mentions_the_thing_or_cannot_be_read(executor):
    found = executor.search("boiler shop drawing", verify=10)
    assert sorted(names(found)) == ["scan0007.txt", "scan0042.pdf"]
    assert all("Condensing Boiler" in one.verdict.quote for one in found.results)
    verdicts = {one.entry.name: one.verdict for one in found.rejected}
    assert not verdicts["boiler submittal damaged.pdf"].opened
    assert "invoice" in verdicts["b7.txt"].reason
    assert {"confidence", "reason", "quote"} <= found.as_json()["results"][0].keys()


@pytest.mark.parametrize(
    ("project", "expected"), [("Oakwood", ["a2.csv", "a1.txt"]), ("Harbor", ["c2.csv", "c1.txt"])]
)
def test_a_submittal_leads_to_its_own_projects_schedule_and_spec(executor, project, expected):
    first = executor.search(f"Halden boiler submittal for {project}")
    found = executor.search("find its schedule and specification", previous=first)
    assert (names(found), found.notices) == (expected, [])


def test_a_missing_companion_is_said_and_an_outside_file_is_refused(executor, office, tmp_path):
    found = executor.search("its schedule and spec", about=office / "Oakwood/In/scan0043.pdf")
    assert (found.results, len(found.notices)) == ([], 2)
    (tmp_path / "mine.txt").write_text("boiler")
    with pytest.raises(SpecdeskError, match="outside the indexed folders"):
        executor.search("its schedule", about=tmp_path / "mine.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="finds our child process in /proc")
def test_a_dead_server_is_restarted_and_the_user_is_told(executor):
    executor.search("boiler")
    lists = Path("/proc/self/task").glob("*/children")
    for child in [child for path in lists for child in path.read_text().split()]:
        if b"mcp_servers.everything" in Path(f"/proc/{child}/cmdline").read_bytes():
            os.kill(int(child), signal.SIGKILL)
    found = executor.search("AHU submittal for Oakwood")
    assert names(found)[0] == "scan0043.pdf"
    assert "started again" in found.notices[0]
    assert executor.search("boiler").notices == []


def test_the_model_writes_the_query_and_hears_what_became_of_it(with_model, model_server):
    queries = ["size:big", "content:zeppelin", "content:norvik"]
    model_server.script(*(says({"query": query}) for query in queries))
    found = with_model.search("the thing on the roof")
    assert (names(found), found.query) == (["scan0043.pdf"], "content:norvik")
    assert "not a size" in model_server.requests[1].material
    assert "too few" in model_server.requests[2].material


def test_a_weak_model_can_neither_mislead_nor_veto_without_evidence(with_model, model_server):
    veto = {"quote": "", "reason": "", "match": False, "confidence": 0}
    model_server.script(says({"query": "*.csv"}), says(veto))
    assert names(with_model.search("Oakwood boiler cut sheet", verify=1)) == ["scan0042.pdf"]


def test_rules_stand_in_for_a_failing_model(with_model, model_server):
    model_server.script(status(401))
    found = with_model.search("Oakwood boiler shop drawing", verify=1)
    assert (names(found), found.results[0].verdict.decided_by) == (["scan0042.pdf"], "rule")
    assert "rules did" in found.notices[0]


def test_a_models_match_counts_only_with_a_quote_from_the_file(with_model, model_server):
    def reply(request):
        if "File name" not in request.material:
            return {"query": "scan0042|a1.txt"}
        quote = "halden ec-1500" if "scan0042" in request.material else "Approved as submitted"
        return {"quote": quote, "reason": "It is.", "match": True, "confidence": 90}

    model_server.script(says(reply))
    found = with_model.search("boiler shop drawing", verify=2)
    (match,), (spec,) = found.results, found.rejected
    assert (match.verdict.quote, match.verdict.confidence) == ("Halden EC-1500", 0.9)
    assert (spec.verdict.decided_by, match.verdict.decided_by) == ("rule", "model")
    assert "it is not a submittal" in spec.verdict.reason
    assert "not in its file" in found.notices[0]


def test_index_and_find_from_the_command_line(office, capsys):
    assert main(["index", str(office / "Oakwood" / "Design")]) == 0
    assert "the text of 2 documents" in capsys.readouterr().out
    assert main(["find", "content:boiler", "--limit", "1", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["total"], found["results"][0]["path"]) == (
        2,
        str(office / "Oakwood/Design/a1.txt"),
    )
    assert main(["find", "a <b"]) == 2
    assert capsys.readouterr().err.splitlines()[1:] == ["  a <b", "    ^"]
    assert main(["index", str(office / "nowhere")]) == 2


def test_search_and_call_from_the_command_line(home, monkeypatch, capsys):
    monkeypatch.setenv("SPECDESK_HOME", str(home))
    assert main(["search", "Oakwood boiler cut sheet", "--verify", "1", "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert (Path(result["path"]).name, result["confidence"] > 0.5) == ("scan0042.pdf", True)
    assert main(["call", "search", '{"base": {"query": "*.csv"}}']) == 0
    assert json.loads(capsys.readouterr().out)["total"] == 2
    assert main(["call", "search", "{base}"]) == 2


def test_the_mcp_command_speaks_nothing_but_the_protocol_and_ends_with_its_input():
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    command = [sys.executable, "-m", "app.cli", "mcp", "everything"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(json.dumps(request).encode() + b"\n")
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "everything"
        assert server.communicate(timeout=30)[0] == b""
    assert server.returncode == 0
