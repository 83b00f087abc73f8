"""The job kind, its routes and its tools, with real processes."""

import asyncio
import json
import threading
from pathlib import Path

import pytest
from fastmcp import Client
from fastmcp.client.transports import StdioTransport

from app.cli import main
from app.cli.search import SERVERS
from app.jobs.service import JobService
from services.library import Library
from tests.authoring.team import USUAL, Team, heading_of
from tests.hosting import Server
from tests.servers import PATIENCE_SECONDS
from tests.word.papers import lines, made, opened, picture
from utils.errors import TooLarge
from utils.hosting import load_hosting
from utils.processes import module_command, module_environment
from utils.settings import load_settings


@pytest.mark.slow
def test_a_job_asks_survives_a_kill_and_repeats_only_the_section_it_was_writing(
    model_server, specdesk_home
):
    reached, killed = threading.Event(), threading.Event()

    def stall(request):
        reached.set()
        killed.wait(PATIENCE_SECONDS)
        return "Lost words here."

    team = Team(
        model_server,
        questions={"questions": ["Which fuel?"]},
        section=[USUAL["section"], stall, USUAL["section"]],
        review=[
            {"score": 5, "feedback": [{"section": "Summary", "change": "More."}]},
            {"score": 9},
        ],
    )
    environment = model_server.variables()
    with Server(specdesk_home, environment=environment, lease_seconds=3) as server:
        client = server.client()
        review = client.compare_example()
        assert client.wait(review)["status"] == "completed"
        request = "Write a memo about the boilers. I prefer short sentences."
        job_id = client.submit("document", request=request, reviews=[review], session="mill")
        assert client.wait(job_id, "needs_input")["question"]["text"] == "Which fuel?"
        client.post(f"/agent/job/{job_id}/answer", json={"answer": "Oil."}).raise_for_status()
        assert reached.wait(PATIENCE_SECONDS)
        server.kill()
        killed.set()
        server.start()
        job = client.wait(job_id)

        assert (job["status"], job["result"]["scores"]) == ("completed", [5, 9])
        steps = [step["step"] for step in job["execution_plan"]]
        assert steps[-4:] == ["Check and review", "Rewrite, round 2", "Review, round 2", "Render"]
        assert {"Structurizer", "Co-author", "Reviewer"} <= {
            one["agent"] for one in job["agent_logs"]
        }
        assert [len(team.told(part)) for part in ("structure", "questions", "outline")] == [1, 1, 1]
        sections = [one for one in model_server.requests if "write this section" in one.material]
        assert list(map(heading_of, sections)) == ["Summary", "Capacity", "Capacity", "Summary"]
        assert "Which fuel? Oil." in sections[-1].material and "deviates" in sections[-1].material

        content = client.get(job["document_path"]).content
        (listed,) = client.get("/documents").json()["documents"]
        assert Path(listed["path"]).read_bytes() == content
        assert lines(content)[0] == ("Title", "Boiler memo")
        history = client.get("/memory/session/mill/history").json()["history"]
        assert [turn["role"] for turn in history] == ["user", "assistant", "user", "assistant"]


@pytest.mark.slow
def test_without_a_model_markdown_renders_and_memory_works(specdesk_home, tmp_path):
    (tmp_path / "plant.png").write_bytes(picture())
    (tmp_path / "other.png").write_bytes(picture())
    (tmp_path / "firm.docx").write_bytes(made("---\nheader: Acme\n---\nSample"))
    with Server(specdesk_home) as server:
        client = server.client()
        refused = client.post("/agent", json={"request": "Write a memo."})
        assert refused.status_code == 422 and "needs a model" in refused.json()["detail"]

        template = {"id": client.upload(tmp_path / "firm.docx"), "role": "template"}
        text = f"# Memo\n![a](img/plant.png)\n\n![b]({tmp_path / 'other.png'})"
        files = [client.upload(tmp_path / "plant.png"), template]
        job = client.wait(client.submit("document", files, text, from_markdown=True))
        document = opened(client.get(job["document_path"]).content)
        assert len(document.inline_shapes) == 1
        assert "not among the attached files" in job["result"]["notices"][0]
        assert document.sections[0].header.paragraphs[0].text == "Acme"
        assert client.get("/documents/Memo.docx").status_code == 200
        assert client.get("/documents/..%5Cspecdesk.db").status_code == 422

        session = "/memory/session/mill"
        assert client.get(session).status_code == 404
        client.post(f"{session}/remember", json={"content": "The boilers burn oil."})
        recalled = client.get(f"{session}/recall", params={"query": "boiler"}).json()["memories"]
        assert [one["content"] for one in recalled] == ["The boilers burn oil."]
        assert client.post(f"{session}/recall", json={"query": "pump"}).json() == {"memories": []}
        client.post(f"{session}/clear").raise_for_status()
        assert client.get("/memory/sessions").json()["sessions"][0]["memories"] == 1
        assert client.get("/memory/export").json()["sessions"] == [client.get(session).json()]
        client.delete(session).raise_for_status()
        assert client.get("/memory/sessions").json() == {"sessions": []}


@pytest.mark.slow
def test_the_word_server_runs_agents_as_a_job(model_server):
    team = Team(model_server, questions={"questions": ["Which fuel?"]})
    command, *arguments = module_command("app.cli", "mcp", "word")
    transport = StdioTransport(command, arguments, module_environment(model_server.variables()))

    async def use():
        async with Client(transport, init_timeout=PATIENCE_SECONDS) as client:

            async def call(tool, **given):
                return (await client.call_tool(tool, given)).structured_content

            names = {tool.name for tool in await client.list_tools()}
            assert names == set(SERVERS["word"][1].split())
            assert (await call("structurize_input", request="A memo."))["title"] == "Boiler memo"
            await call("create_document", filename="notes", content="The load is 410 kW.")
            given = {"request": "A memo.", "sources": ["notes"], "unattended": False}
            job = await call("create_document_with_agents", **given, wait_seconds=100)
            assert (job["status"], job["question"]["text"]) == ("needs_input", "Which fuel?")
            job = await call("get_document_job", job_id=job["job_id"], answer="Oil.")
            assert (job["status"], job["score"]) == ("completed", 8)
            assert "## Capacity" in (await call("read_document", filename=job["path"]))["content"]
        await transport.close()

    asyncio.run(use())
    assert "The load is 410 kW." in team.told("section")[0]


@pytest.mark.parametrize("full", ["library", "files"])
def test_a_user_with_no_room_left_starts_no_job(store, specdesk_home, monkeypatch, full):
    if full == "library":
        Library(specdesk_home, "local").create("big", bytes(2**20 + 1))
    else:
        store.files.put("local", "big", bytes(2**20 + 1))
    monkeypatch.setenv("SPECDESK_STORAGE_MB", "1")
    jobs = JobService(store, load_hosting(), load_settings)
    with pytest.raises(TooLarge, match=f"Your {full}"):
        jobs.submit("local", "document", request="# Memo", options={"from_markdown": True})


@pytest.mark.parametrize(
    ("tool", "arguments", "code", "said"),
    [
        ("create_document", {"filename": "a", "content": "# A"}, 0, '"path"'),
        ("create_document_with_agents", {"request": "A memo."}, 2, "needs a model"),
    ],
)
def test_a_tool_can_be_called_from_the_command_line(tool, arguments, code, said, capsys):
    assert main(["call", tool, json.dumps(arguments)]) == code
    assert said in "".join(capsys.readouterr())
