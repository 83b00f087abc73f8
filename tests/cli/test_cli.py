import json
import os
import subprocess
import sys
import types
from pathlib import Path

import openpyxl
import pytest

import app
from agents.executor import AgentExecutor
from app.cli import COMMANDS, main
from app.cli.summary import print_summary
from core.review.model import Evidence, Finding, Input, Review
from tests.agents.papers import write_project
from tests.model_server import KEY, says, status

ROOT = Path(__file__).parents[2]
HOSTILE = "[bold red]x[/] [/nothing] \x1b]0;title\x07\x9b2J ≥ 94 漢"
OUTPUTS = ["--out", "review.xlsx", "--json", "review.json"]


@pytest.fixture
def names():
    return [path.name for path in write_project(Path.cwd())]


@pytest.fixture
def asked(monkeypatch):
    """Stands in for the comparison, where only the command around it is under test."""
    calls = []

    def compare(executor, files, *, select, **_):
        calls.append(([(str(path), role) for path, role in files], select))
        return hostile_review()

    monkeypatch.setattr(AgentExecutor, "compare", compare)
    return calls


def hostile_review():
    side = Evidence(HOSTILE, HOSTILE, HOSTILE, HOSTILE, 1)
    finding = Finding("1", HOSTILE, HOSTILE, "deviates", HOSTILE, schedule=side, submitted=side)
    inputs = [Input(HOSTILE, "schedule", "")]
    return Review("compared", HOSTILE, "rejected", HOSTILE, inputs, [], [finding], [HOSTILE])


def test_a_cold_comparison_writes_both_files_and_imports_nothing_heavy(names):
    command = [sys.executable, "-X", "importtime", "-m", "app.cli", "compare", *names, *OUTPUTS]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="cp1252")
    assert done.returncode == 0, done.stderr[-2000:]
    assert json.loads(Path("review.json").read_bytes())["action"] == "revise_and_resubmit"
    assert "Comparison" in openpyxl.load_workbook("review.xlsx").sheetnames
    for words in ("Deviates", "1,400 MBH", "No model is set", "Saved review.xlsx"):
        assert words in done.stdout
    assert "Judging each requirement..." in done.stderr
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not imported & {"gradio", "openai", "pydantic", "rich", "numpy", "pymupdf", "dotenv"}


def test_an_unreadable_file_still_gets_its_json(names, capsys):
    assert main(["compare", *names, "gone.pdf", *OUTPUTS]) == 1
    assert json.loads(Path("review.json").read_bytes())["outcome"] == "unreadable"
    assert not Path("review.xlsx").exists()
    assert "gone.pdf" in capsys.readouterr().out


def test_roles_files_and_selections_mix_in_any_order(asked):
    words = "compare a --spec s1 b --spec s2 --select B-1=X --submittal d --select Y"
    assert main(words.split()) == 0
    files = [("a", None), ("b", None), ("d", "submittal"), ("s1", "spec"), ("s2", "spec")]
    assert asked == [(files, ["B-1=X", "Y"])]


def test_a_wildcard_that_the_shell_left_is_expanded(names, asked):
    main(["compare", "*.txt"])
    assert asked[0][0] == [("three.txt", None), ("two.txt", None)]


@pytest.mark.parametrize(
    ("output", "words"),
    [
        (["--out", "sub/../book.xlsx"], "would overwrite"),
        (["--json", "three.txt"], "ends in .json"),
        (["--out", "review.pdf"], "ends in .xlsx"),
    ],
)
def test_an_output_never_replaces_a_document(names, asked, capsys, output, words):
    Path("sub").mkdir()
    Path("book.xlsx").write_text("mine")
    assert main(["compare", "book.xlsx", *output]) == 2
    assert words in capsys.readouterr().err
    assert (asked, Path("book.xlsx").read_text()) == ([], "mine")


def test_a_workbook_that_excel_holds_is_kept_and_the_new_one_saved_beside_it(
    asked, capsys, monkeypatch
):
    Path("review.xlsx").write_text("open in Excel")
    replace = os.replace

    def locked(source, target):
        if Path(target).name == "review.xlsx":
            raise PermissionError
        replace(source, target)

    monkeypatch.setattr(os, "replace", locked)
    assert main(["compare", "a", *OUTPUTS]) == 3
    printed = capsys.readouterr()
    assert "open in another program" in printed.err
    assert "Saved review (2).xlsx" in printed.out
    assert Path("review.xlsx").read_text() == "open in Excel"
    assert sorted(os.listdir()) == ["review (2).xlsx", "review.json", "review.xlsx"]  # noqa: PTH208


@pytest.mark.parametrize("terminal", [False, True])
def test_document_text_is_neither_markup_nor_escapes(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    print_summary(hostile_review())
    out = capsys.readouterr().out
    assert out.count("[bold red]x[/] [/nothing]") >= 8
    assert not any(control in out for control in ("\x1b]", "\x07", "\x9b"))


def test_a_cp1252_console_gets_the_meaning_and_the_json_gets_everything(asked, monkeypatch):
    with Path("console").open("w", encoding="cp1252") as console, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", console)
        assert main(["compare", "a", "--json", "review.json"]) == 0
    assert ">= 94 ?" in Path("console").read_text(encoding="cp1252")
    assert json.loads(Path("review.json").read_bytes())["message"] == HOSTILE


def test_an_unforeseen_failure_points_to_the_log(capsys, monkeypatch, specdesk_home):
    monkeypatch.setattr(AgentExecutor, "_reader", lambda _: {}["\x1b[2J"])
    assert main(["compare", "a"]) == 4
    err = capsys.readouterr().err
    assert "specdesk.jsonl" in err
    assert "\x1b" not in err
    assert "Traceback" in (specdesk_home / "logs" / "specdesk.jsonl").read_text()


@pytest.mark.parametrize(
    ("words", "address"),
    [
        ("", ("127.0.0.1", None)),
        ("--port 8000", ("127.0.0.1", 8000)),
        ("serve --host localhost", ("localhost", None)),
    ],
)
def test_serving_is_the_default(monkeypatch, words, address):
    served = []
    server = types.SimpleNamespace(serve=lambda *address: served.append(address))
    monkeypatch.setattr(app, "server", server, raising=False)
    assert (main(words.split()), served) == (0, [address])


@pytest.mark.parametrize("words", ["compare", "compair a.pdf", "--port 99999"])
def test_a_mistyped_command_gets_its_usage(capsys, words):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert "usage: specdesk" in capsys.readouterr().err


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_names_every_command_and_flag(capsys, name):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    flags = {word for word in capsys.readouterr().out.split() if word.startswith("--")}
    manual = " ".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert [word for word in [f"specdesk {name}", *flags] if word not in manual] == []


def test_the_doctor_tries_every_part(capsys):
    assert main(["doctor"]) == 0
    out = capsys.readouterr().out
    assert out.count("A sample was read correctly.") == 2
    assert "No model is set" in out


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [(says({"ready": True}), 0, "test-model answered"), (status(401, KEY), 1, "Check the key")],
)
def test_the_doctor_tries_the_model(model_server, monkeypatch, capsys, step, code, words):
    from app.cli import doctor

    monkeypatch.setattr(doctor, "CHECKS", {"Model": doctor.CHECKS["Model"]})
    for name, value in model_server.variables().items():
        monkeypatch.setenv(name, value)
    model_server.script(step)
    assert main(["doctor"]) == code
    out = capsys.readouterr().out
    assert words in out
    assert KEY not in out
