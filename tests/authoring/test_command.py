import io
from pathlib import Path

import pytest

from app.cli import main
from tests.authoring.team import Team
from tests.word.papers import lines, made, opened, picture


def test_markdown_needs_no_model_and_finds_its_pictures(tmp_path, capsys):
    (tmp_path / "img").mkdir()
    (tmp_path / "img" / "a b.png").write_bytes(picture())
    text = "# Memo\r\n180 °F\r\n\r\n![Plant](img/a%20b.png)\r\n\r\n![Lost](gone.png)"
    (tmp_path / "memo.md").write_bytes(text.encode("utf-16"))
    (tmp_path / "firm.docx").write_bytes(made("---\nheader: Acme\n---\nSample"))
    command = ["write", "--from-markdown", str(tmp_path / "memo.md")]
    assert main([*command, "--out", "out.docx", "--template", str(tmp_path / "firm.docx")]) == 0
    document = opened(content := Path("out.docx").read_bytes())
    assert lines(content)[1] == ("Body Text", "180 °F") and len(document.inline_shapes) == 1
    assert document.sections[0].header.paragraphs[0].text == "Acme"
    assert "gone.png was not found" in capsys.readouterr().err
    assert [main(command), main(command)] == [0, 0]
    assert {path.name for path in Path().iterdir()} == {"out.docx", "memo.docx", "memo (2).docx"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["A memo.", "--out", "a.docx"], "needs a model"),
        (["--from-markdown", "a.png"], "not a text file"),
        (["--from-markdown", "gone.md"], "not found"),
        (["A memo.", "--out", "a.pdf"], "ends in .docx"),
    ],
)
def test_what_cannot_be_done_is_said_and_leaves_no_file(arguments, cause, capsys):
    Path("a.png").write_bytes(picture())
    assert main(["write", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["a.png"]


@pytest.mark.parametrize("terminal", [True, False])
def test_questions_are_asked_only_at_a_terminal(model_server, monkeypatch, capsys, terminal):
    for name, value in model_server.variables().items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("sys.stdin", typed := io.StringIO("Oil.\n"))
    typed.isatty = lambda: terminal
    team = Team(model_server, questions={"questions": ["Which fuel?"]})
    assert main(["write", "A", "memo."]) == 0
    printed = capsys.readouterr().out
    assert "Score 8 of 10" in printed and Path("boiler-memo.docx").exists()
    assert ("Oil." in team.told("section")[0]) == terminal
    assert ("Assumed: Which fuel? Natural gas." in printed) != terminal
