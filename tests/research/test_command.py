"""`specdesk research`, over servers in processes of their own."""

import json
from pathlib import Path

import pytest

from app.cli import main
from tests.research.outside import ARXIV, entry, feed
from tests.research.team import QUESTION, TURNDOWN


def test_a_digest_is_saved_with_its_evidence(indexed_home, site, monkeypatch, capsys):
    monkeypatch.setenv("SPECDESK_HOME", str(indexed_home))
    site.on(ARXIV, feed(entry(1, "Condensing boiler turndown cuts cycling.")))
    outputs = ["--out", "a.md", "--json", "a.json"]
    assert main(["research", QUESTION, "--sources", "local,arxiv", *outputs]) == 0
    evidence = json.loads(Path("a.json").read_text())["evidence"]
    assert {(Path(one["source"]).name, one["page"]) for one in evidence} == {
        ("mill.pdf", 1),
        ("2401.00001v1", None),
    }
    text = Path("a.md").read_text("utf-8")
    assert TURNDOWN in text and all(f"[{one['id']}]" in text for one in evidence)
    assert "Digest of 2 cited passages" in capsys.readouterr().out


def test_with_no_evidence_only_the_json_is_written(capsys):
    assert main(["research", QUESTION, "--out", "a.md", "--json", "a.json"]) == 1
    assert json.loads(Path("a.json").read_text())["evidence"] == []
    assert not Path("a.md").exists() and "No folder is indexed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([" ?"], "question is empty"),
        (["x" * 2001], "more than 2,000"),
        (["boilers", "--sources", "local,bing"], "'bing' is not a source"),
        (["boilers", "--sources", ""], "No source is chosen"),
        (["boilers", "--out", "spec.pdf"], "ends in .md"),
        (["boilers", "--previous", "review.json"], "not the JSON of a research"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(arguments, said, capsys):
    Path("review.json").write_text('{"format": 1, "outcome": "compared"}')
    assert main(["research", *arguments]) == 2
    assert said in capsys.readouterr().err
