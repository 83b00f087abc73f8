"""The routes, on a real desk with its real servers."""

import csv
import io
import json
import sys
import threading
from pathlib import Path

import docx
import pytest

from app.cli.search import SERVERS
from services.added_servers import parse_config
from services.store.chats import Chats
from tests.assistant.scripts import answers, call, check_and_plot, writes
from tests.authoring.team import Team
from tests.model_server import ModelServer, says
from tests.servers import wait_for
from utils.errors import SpecdeskError


def chat(someone, query, **more):
    return someone.api.post("/chat", json={"query": query, **more}).raise_for_status().json()


def use(someone, tool, /, **arguments):
    return someone.api.post("/call", json={"tool": tool, "arguments": arguments})


def upload(someone, name, content):
    return someone.api.post("/uploads", files={"file": (name, content)}).json()["file_id"]


def events(response):
    for line in response.raise_for_status().iter_lines():
        if line.startswith("event: "):
            kind = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield kind, json.loads(line.removeprefix("data: "))


def test_finding_checking_and_plotting_is_one_streamed_request(model, person):
    model.script(*check_and_plot("capacity"))
    me, query = person(), "Find the boiler submittal, check it and plot the output"
    with me.api.stream("POST", "/sse/agent", json={"query": query}) as response:
        told = list(events(response))
    kinds, reply = [kind for kind, _ in told], told[-1][1]
    assert [step["status"] for step in reply["steps"]] == ["completed"] * 4, reply
    assert kinds[:3] == ["start", "tool_call", "tool_result"] and "progress" in kinds
    assert "".join(data["text"] for kind, data in told if kind == "token") == reply["response"]
    report, figures, chart, _table = (me.api.get(one["url"]).content for one in reply["artifacts"])
    assert report.startswith(b"PK") and chart.startswith(b"\x89PNG") and not reply["notices"]
    rows = csv.DictReader(io.StringIO(figures.decode("utf-8-sig")))
    assert ("1440", "1399") in [(row["Scheduled"], row["Submitted"]) for row in rows]


def test_a_search_is_not_spoiled_by_a_word_given_for_a_path(person):
    someone = person()
    assert use(someone, "find_files", query="boiler", companions_of="submittal").is_success
    assert "full path" in use(someone, "find_files", companions_of="submittal").text


def test_research_is_a_tool_that_stays_off_the_web_unless_allowed(model, person):
    question = "What turndown do our boilers need?"
    model.script(call("research_question", question=question, sources=["arxiv"]), *answers("No."))
    assert "not allowed the web" in chat(person(), question)["steps"][0]["result"]


def test_research_and_writing_run_as_jobs_and_land_on_the_canvas(office, model, person):
    me = person()
    found = use(me, "research_question", question="What turndown do the boilers need?").json()
    assert "10:1" in found["result"]["report"] and len(found["artifacts"]) == 2
    Team(writers := ModelServer(office.home))
    model.otherwise = writers.respond
    written = use(me, "create_document_with_agents", request="A boiler memo.").json()
    writers.stop()
    assert [one["name"] for one in written["artifacts"]] == ["boiler-memo.docx"]


def test_the_tools_are_listed_and_called(person):
    me = person()
    listing = me.api.get("/tools").json()
    tools = {tool["name"]: tool for tool in listing["tools"]}
    servers = {tool["server"] for tool in tools.values()}
    assert servers == {"desk", "documents", "everything", "research", "word"}
    documents = {name for name, tool in tools.items() if tool["server"] == "documents"}
    assert documents == set(SERVERS["documents"][1].split())
    assert tools["delete_document"]["destructive"] and tools["web_search"]["web"]
    assert use(me, "run_python", code="6 * 7").json()["result"]["stdout"] == "42\n"
    assert use(me, "nothing").status_code == 404
    assert use(me, "run_python", source="").status_code == 422
    assert "files: Field required" in use(me, "compare_files").json()["detail"]


def test_an_attached_document_gets_a_chart_and_is_edited_only_once_allowed(model, person):
    me, original = person(), io.BytesIO()
    (memo := docx.Document()).add_paragraph("Pumps by Acme.")
    memo.save(original)
    model.script(
        call("generate_plot", kind="line", data={"Head": [3, 2]}, title="Pump curve"),
        call("insert_image", filename="memo.docx", image="Pump curve.png"),
        call("search_replace", filename="memo.docx", search="Acme", replace="Zenith"),
        *answers("Done."),
    )
    asked = chat(me, "Mend this", files=[upload(me, "memo.docx", original.getvalue())])
    assert asked["question"]["tool"] == "search_replace"
    assert "[Attached: memo.docx]" in model.requests[0].material
    (edited,) = chat(me, "yes")["artifacts"]
    changed = docx.Document(io.BytesIO(me.api.get(edited["url"]).content))
    assert changed.paragraphs[0].text == "Pumps by Zenith." and len(changed.inline_shapes) == 1
    assert edited["version"] == 2


def test_one_user_never_reaches_anothers_session_files_or_events(office, model, person):
    me, other = person(), person()
    mine = upload(me, "private.txt", b"My figures.")
    model.script(writes("```text kept.txt\nMy words.\n```"))
    with other.api.stream("GET", "/sse") as theirs, me.api.stream("GET", "/sse") as own:
        heard, overheard = events(own), events(theirs)
        assert next(heard)[0] == next(overheard)[0] == "ready"
        (kept,) = chat(me, "My secret", files=[mine])["artifacts"]
        chat(other, "Hello", session_id="theirs")
        assert next(heard) == ("start", {"session_id": "default"})
        assert next(overheard) == ("start", {"session_id": "theirs"})
    chat(other, "Hello")
    assert "secret" not in str(model.requests[-1].body["messages"])
    for path in ("", "/view", "/pages/1"):
        assert other.api.get(kept["url"] + path).status_code == 404
    assert other.api.post("/chat", json={"query": "Read", "files": [mine]}).status_code == 404
    assert "no file" in use(other, "extract_text", file="private.txt").text
    assert "private" not in use(other, "run_python", code="import os\nos.listdir('.')").text
    assert "outside" in use(other, "extract_text", file=str(office.home / "specdesk.db")).text
    with office.client() as stranger:
        assert {stranger.get(path).status_code for path in ("/tools", "/sse")} == {401}
    assert me.api.delete("/memory/session/default").is_success
    assert me.api.get(kept["url"]).status_code == 404


def test_a_summary_is_made_in_the_background_while_replies_go_on(office, model, person):
    me, begun, finish = person(), threading.Event(), threading.Event()
    model.otherwise = says(lambda _: begun.set() or (finish.wait(60) and "They spoke of ducts."))
    model.script(writes("Yes."))
    with me.api.stream("GET", "/sse") as feed:
        heard = events(feed)
        next(heard)
        for _ in range(3):
            chat(me, "duct " * 1500)
        assert next(data for kind, data in heard if kind == "job")["kind"] == "summary"
    assert begun.wait(60) and chat(me, "Sent meanwhile")["status"] == "completed"
    finish.set()
    wait_for(lambda: Chats(office.store.database, me.user.id).read("default").summary, "a summary")
    chat(me, "And now?")
    system, *sent = (one["content"] for one in model.requests[-1].body["messages"])
    assert "They spoke of ducts." in system and "Sent meanwhile" in sent and len(sent) == 7


def test_a_session_has_one_reply_at_a_time_and_a_user_four(model, person):
    me, finish = person(), threading.Event()
    model.script(writes("Hello."))
    model.respond = lambda request: finish.wait(60) and writes("Hello.")(request)
    try:
        for session in "abcd":  # Each goes on after its client has left.
            with me.api.stream("POST", "/sse/agent", json={"query": "Hi", "session_id": session}):
                pass
        sent = (me.api.post("/chat", json={"query": "Hi", "session_id": one}) for one in "ae")
        assert [response.status_code for response in sent] == [409, 429]
    finally:
        finish.set()
        del model.respond
    for session in "abcd":
        history = f"/memory/session/{session}/history"
        wait_for(lambda path=history: "Hello." in me.api.get(path).text, "the reply")


def test_only_an_administrator_adds_servers_and_their_tools_ask_first(model, person):
    me, admin = person(), person(admin=True)
    script = str(Path(__file__).with_name("notes_server.py"))
    notes = {"command": sys.executable, "args": [script], "env": {"NOTES_KEY": "a-key-for-notes"}}
    config = json.dumps({"mcpServers": {"notes": notes, "gone": {"command": script + ".absent"}}})
    assert "Only an administrator" in me.call("_save_servers", config)
    assert "notes__sketch" not in me.api.get("/tools").text
    try:
        assert "gone is left out" in admin.call("_save_servers", config)
        assert "a-key-for-notes" not in me.call("_offer_servers")
        model.script(call("notes__variables"), call("notes__sketch"), *answers("Drawn."))
        asked = chat(me, "Sketch")
        assert "NOTES_KEY" in (seen := asked["steps"][0]["result"]) and "OPENAI" not in seen
        (sketch,) = chat(me, "yes", question_id=asked["question"]["id"])["artifacts"]
        assert me.api.get(sketch["url"]).content == b"a picture"
    finally:
        admin.call("_save_servers", "")
    assert use(me, "notes__variables").status_code == 404


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("{", "not JSON"),
        ('{"servers": {}}', "must be an object"),
        ('{"mcpServers": {"a": {}}}', "either a `command`"),
        ('{"mcpServers": {"a": {"command": "x", "args": "y"}}}', "a.args"),
        ('{"mcpServers": {"../a": {"command": "x"}}}', "not a server's name"),
    ],
)
def test_a_faulty_list_of_servers_is_explained(text, told):
    with pytest.raises(SpecdeskError, match=told):
        parse_config(text)
