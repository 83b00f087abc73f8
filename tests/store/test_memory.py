import json

import pytest
from fastmcp import FastMCP

from core.notes import Note, find_notes
from mcp_servers.memory import add_memory_tools
from services.search_session import OWNER
from services.store.memory import Memory
from tests.tool_client import Refused, caller
from utils.errors import NotFound


@pytest.fixture
def memory(store):
    return Memory(store.database, "local")


def contents(records):
    return [record["content"] for record in records]


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Always use SI units.", "preference"),
        ("I prefer bullet lists.", "preference"),
        ("Put the project number in all my memos.", "preference"),
        ("My name is Dr. Dana K. Lee.", "preference"),
        ("The client is Mill School.", "fact"),
        ("Remember that the site has no gas.", "fact"),
        ("Keep it short.", None),
        ("The pump shall always run.", None),
        ("Never exceed 80 psi.", None),
        ("Remember to mention the pumps.", None),
        ("From now on the boilers will run on oil.", None),
    ],
)
def test_only_what_is_said_to_last_is_noted(said, kind):
    found = find_notes(f"Write a memo. {said} Thanks.")
    assert [note.kind for note in found] == ([kind] if kind else [])
    assert all(said.lower().endswith(note.content.lower()) for note in found)


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("Always use SI units.", "From now on use imperial units.", 1),
        ("Always use SI units.", "always use SI units", 1),
        ("The client is Mill School.", "The client is Oak Hospital.", 1),
        ("The client is Mill School.", "The client is unhappy.", 2),
        ("Always use SI units and short sentences.", "I prefer imperial units.", 2),
        ("Remember that B-1 is 400 kW.", "Remember that B-2 is 400 kW.", 2),
    ],
)
def test_a_later_note_replaces_only_what_it_settles(memory, old, new, kept):
    for said in (old, new):
        memory.remember("s", *find_notes(said))
    assert len(memory.notes("s")) == kept
    assert new.lower().endswith(memory.notes("s")[-1]["content"].lower())


def test_the_last_twenty_turns_are_kept_and_a_repeated_one_once(memory):
    for number in range(25):
        for _ in range(2):
            memory.add_turn("s", "user", str(number), key=str(number))
    assert contents(memory.history("s")) == [str(number) for number in range(5, 25)]


def test_recall_is_by_relevance_and_pruning_by_importance(memory, monkeypatch):
    monkeypatch.setattr("services.store.memory.NOTES", 3)
    memory.remember("s", Note("The boilers burn oil.", importance=0.9))
    memory.remember("s", Note("Lunch is at noon.", importance=0.1))
    memory.remember("s", Note("Boiler pumps are in the basement.", importance=0.5))
    memory.remember("s", Note("水泵在地下室", importance=0.4))
    assert "Lunch is at noon." not in contents(memory.notes("s"))
    found = contents(memory.recall("s", "Where is the boiler's pump?"))
    assert found == ["Boiler pumps are in the basement.", "The boilers burn oil."]
    assert contents(memory.recall("s", "水泵")) == ["水泵在地下室"]
    assert memory.recall("s", "chillers") == []


def test_clearing_keeps_the_notes_and_deleting_keeps_nothing(memory):
    memory.add_turn("s", "user", "Hello")
    memory.set_working("s", {"title": "Memo"})
    memory.remember("s", Note("I prefer lists.", "preference"))
    (exported,) = json.loads(json.dumps(memory.export()))["sessions"]
    assert (contents(exported["history"]), exported["working_memory"]) == (
        ["Hello"],
        {"title": "Memo"},
    )
    memory.clear("s")
    assert (memory.history("s"), memory.working("s"), len(memory.notes("other"))) == ([], {}, 1)
    memory.delete("s")
    assert (memory.sessions(), memory.notes("other")) == ([], [])


def test_a_tasks_files_last_as_long_as_it_does_in_each_session(memory, store):
    ids = {name: memory.keep_file(name, b"picture") for name in "ab"}
    for name, file_id in ids.items():
        memory.set_working(name, {"files": [file_id]})
    memory.delete("a")
    assert (store.files.used_bytes("local"), memory.file(ids["b"])) == (7, b"picture")
    memory.set_working("b", {})
    assert store.files.used_bytes("local") == 0


def test_the_tools_act_for_the_user_whom_the_host_names(store, memory):
    dana = store.accounts.add("dana", "a long enough password")
    add_memory_tools(server := FastMCP("test"), lambda owner: Memory(store.database, owner))
    call = caller(server)
    saved = call("save_to_memory", content="The user prefers tables.")
    assert saved["kind"] == "preference"
    assert contents(call("recall_memory", query="table")["memories"]) == [saved["content"]]
    assert call("get_memory_stats")["preferences"] == 1
    assert call("recall_memory", {OWNER: dana.id})["memories"] == []
    with pytest.raises(NotFound):
        Memory(store.database, dana.id).forget(saved["id"])
    with pytest.raises(Refused, match="from 1 to 500"):
        call("save_to_memory", content=" ")
