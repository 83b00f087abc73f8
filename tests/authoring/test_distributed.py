"""A document job on Celery, Redis and PostgreSQL. The desk and its workers share no folder."""

import contextlib
from pathlib import Path

import pytest

from tests.authoring.team import USUAL, Team
from tests.hosting import Server, Worker
from tests.servers import Redis
from tests.word.papers import lines, made, opened, picture


@pytest.mark.slow
def test_one_worker_asks_and_another_writes_and_revises(postgres, model_server, tmp_path):
    team = Team(
        model_server,
        structure=[USUAL["structure"], USUAL["structure"] | {"revises": True}],
        questions=[{"questions": ["Which fuel?"]}, {"questions": ["By\x00 when?"]}],
        section=lambda request: "It burns oil\x00 at 410 kW [S1].",
    )
    (tmp_path / "notes.txt").write_text("The load is 410 kW.")
    (tmp_path / "plant.png").write_bytes(picture())
    (firm := tmp_path / "app" / "templates" / "default.dotx").parent.mkdir(parents=True)
    firm.write_bytes(made("---\nheader: Acme\n---\nSample"))
    with contextlib.ExitStack() as stack:
        shared = {"database_url": postgres.new_database(), "environment": model_server.variables()}
        shared |= {"broker_url": stack.enter_context(Redis()).url}
        desk = Server(tmp_path / "app", **shared)
        api = stack.enter_context(stack.enter_context(desk).client())
        files = [api.upload(tmp_path / name) for name in ("notes.txt", "plant.png")]
        request = "Write a memo with the photo. I prefer short sentences."
        with Worker(tmp_path / "first", workers=1, **shared):
            job_id = api.submit("document", files, request, session="mill")
            assert api.wait(job_id, "needs_input")["question"]["text"] == "Which fuel?"
        api.post(f"/agent/job/{job_id}/answer", json={"answer": "Oil."}).raise_for_status()
        with Worker(tmp_path / "second", workers=1, **shared):
            first = api.wait(job_id)
            assert (first["error"], first["result"]["score"]) == (None, 8)
            assert len(team.told("structure")) == 1 and "fuel? Oil." in team.told("section")[0]
            again = {"session": "mill", "unattended": True}
            revised = api.wait(api.submit("document", [], "Make it shorter.", **again))

        assert revised["result"]["preferences"] == ["I prefer short sentences."]
        content = api.get(revised["document_path"]).content
        assert ("Caption", "Figure 1. Plant") in lines(content)
        assert opened(content).sections[0].header.paragraphs[0].text == "Acme"
        listed = api.get("/documents").json()["documents"]
        assert len(listed) == 2 and content in {Path(one["path"]).read_bytes() for one in listed}
        session = api.get("/memory/session/mill").json()
        assert [turn["role"] for turn in session["history"]] == ["user", "assistant"] * 3
        api.delete("/memory/session/mill").raise_for_status()
        assert api.get("/memory/sessions").json() == {"sessions": []}
