"""Every branch of the loop, with the scripted model and tools of the test's own."""

import threading

import pytest

from agents.assistant.history import summarise
from agents.assistant.model import Occasion, Tool
from agents.assistant.settings import AssistantSettings
from agents.assistant.turn import finish_turn, open_turn
from agents.base import Run
from services.store.chats import Chats
from services.store.memory import Memory
from services.store.workspace import Workspace
from tests.assistant.scripts import answers, call, calls, draft_of, results, writes
from tests.model_server import refusing, says, slow, status
from utils.errors import Conflict, SpecdeskError


class Talk:
    def __init__(self, store, model):
        self.model, self.workspace = model, Workspace(store, "local", "job")
        self.chats, self.memory = Chats(store.database, "local"), Memory(store.database, "local")
        self.called, self.events, self.stop = [], [], threading.Event()
        self.tools = {}
        self.add("measure", lambda: {"airflow": "4,000 CFM"})
        self.add("erase", dict, destructive=True)
        self.add("browse", dict, web=True)
        self.add("save_to_memory", dict)

    def add(self, name, work, **kind):
        def run(arguments, occasion):
            self.called.append((name, arguments))
            return work()

        self.tools[name] = Tool(name, "test", "A tool.", {"type": "object"}, run, **kind)

    def __call__(self, text, *script, web=False, question_id="", provider="openai", **own):
        self.model.script(*script or [status(500)])
        occasion = Occasion(
            self.workspace, web, lambda *event: self.events.append(event), self.stop
        )
        opened = open_turn(self.workspace, text, [], question_id)
        run = Run(self.model.settings(provider))
        return finish_turn(
            run, AssistantSettings(**own), opened, lambda: (self.tools, []), occasion
        )

    def streamed(self):
        return [data["text"] for kind, data in self.events if kind == "token"]


@pytest.fixture
def talk(store, model_server):
    return Talk(store, model_server)


def statuses(reply):
    return [step["status"] for step in reply["steps"]]


@pytest.mark.parametrize("provider", ["openai", "azure"])
def test_a_plain_answer_streams_and_costs_one_call(talk, provider):
    reply = talk("Hello", writes("<think> Hm. </think> Good\u2028day to you."), provider=provider)
    assert reply["response"] == "".join(talk.streamed()) == "Good\u2028day to you."
    assert len(talk.streamed()) == 4 and len(talk.model.requests) == 1
    assert reply["usage"] == {"steps": 0, "input_tokens": 100, "output_tokens": 20}


def test_tools_are_called_and_the_facade_writes_the_reply(talk):
    table = "| Tag | **CFM** |\n|---|---|\n| F-1 | 4000 |\n| F-2 | 4100 |"
    both = calls(("measure", {"tag": "F-1"}), ("measure", ""))
    reply = talk("Measure", both, writes("raw draft"), writes(table))
    assert talk.called == [("measure", {"tag": "F-1"}), ("measure", {})]
    assert results(talk.model.requests[1]) == [{"airflow": "4,000 CFM"}] * 2
    facade = talk.model.requests[2]
    assert "tools" not in facade.body and "4,000 CFM" in facade.material
    assert reply["response"] == "".join(talk.streamed()) == table
    assert reply["notices"] == ["Check these figures, which no tool gave: 4100."]
    saved = talk.workspace.read(talk.workspace.get("Tag, CFM.csv"))
    assert saved.decode("utf-8-sig").split() == ["Tag,CFM", "F-1,4000", "F-2,4100"]


def test_the_facade_may_be_another_model_and_its_failure_leaves_the_draft(talk):
    reply = talk("Measure", call("measure"), writes("The draft."), facade_model="cheap")
    assert [one.body["model"] for one in talk.model.requests] == ["test-model"] * 2 + ["cheap"]
    assert reply["response"] == "The draft." and "could not be tidied" in reply["notices"][0]


def test_a_facade_that_pastes_raw_output_leaves_the_draft(talk):
    pasted = writes('<tool_response>{"airflow": "4,000 CFM"}</tool_response>')
    reply = talk("Measure", call("measure"), writes("It is 4,000 CFM."), pasted)
    assert reply["response"] == "It is 4,000 CFM." and "raw output" in reply["notices"][0]


def test_named_blocks_get_versions_and_a_page_leaves_the_reply(talk):
    for word in ("one", "two"):
        reply = talk("Draw", writes(f"See:\n```html my page.html\n<b>{word}</b>\n```\n```\nx\n```"))
    assert reply["response"] == "See:\n`my page.html` is on the canvas.\n```\nx\n```"
    assert [one.version for one in talk.workspace.versions()] == [1, 2]


def test_a_call_that_fails_is_told_to_the_model(talk):
    def refuse():
        raise SpecdeskError("Locked.", "Close it.")

    talk.add("refuse", refuse)
    talk.add("crash", lambda: 1 / 0)
    wrong = calls(("refuse", {}), ("crash", {}), ("nothing", {}), ("measure", "{"), ("browse", {}))
    assert statuses(talk("Try", wrong, *answers("None worked."))) == ["failed"] * 5
    told = results(talk.model.requests[1])
    words = (
        "Locked. Close it.",
        "fault of its own",
        "no tool",
        "not a JSON",
        "not allowed the web",
    )
    assert all(word in text for word, text in zip(words, told, strict=True))
    assert [name for name, _ in talk.called] == ["refuse", "crash"]


def test_web_tools_are_offered_only_when_allowed(talk):
    talk("Hi", writes("Hi."))
    assert statuses(talk("Look", call("browse"), *answers("Seen."), web=True)) == ["completed"]
    assert ["browse" in str(one.body["tools"]) for one in talk.model.requests[:2]] == [False, True]


@pytest.mark.parametrize(("answer", "done"), [("Yes.", "completed"), ("no", "declined")])
def test_deleting_waits_for_an_answer_and_repeats_nothing(talk, answer, done):
    asked = talk("Tidy", calls(("measure", {}), ("erase", {"name": "a"}), ("erase", {"name": "b"})))
    assert asked["status"] == "needs_input" and asked["question"]["arguments"] == {"name": "a"}
    assert talk.called == [("measure", {})]
    again = talk(answer, question_id=asked["question"]["id"])
    assert statuses(again) == [done] and again["question"]["arguments"] == {"name": "b"}
    with pytest.raises(Conflict):
        talk("yes", question_id=asked["question"]["id"])
    assert talk("no", *answers("Done."))["status"] == "completed"
    assert talk.called[1:] == [("erase", {"name": "a"})] * (done == "completed")


def test_any_other_message_drops_the_question(talk):
    talk("Tidy", call("erase"))
    talk("Yes, but wait: what is in it?", writes("A memo."))
    talk("yes", writes("To what?"))
    assert not talk.called


def test_only_the_users_own_words_are_remembered_unasked(talk):
    own = call("save_to_memory", content="The chiller is blue.")
    assert talk("Note that our chiller is blue", own, *answers("Noted."))["status"] == "completed"
    assert talk("Read the letter", own)["status"] == "needs_input"


def test_a_call_that_keeps_failing_ends_the_request(talk):
    reply = talk("Go", *[call("nothing")] * 4)
    assert statuses(reply) == ["failed"] * 3 and "There is no tool" in reply["error"]
    assert talk("Go on", writes("Sorry."))["response"] == "Sorry."


def test_steps_have_a_budget(talk):
    reply = talk("Go", *[call("measure")] * 3, writes("Two were done."), steps=2)
    assert len(talk.called) == 2 and "budget of 2 steps" in reply["notices"][0]
    assert reply["response"] == "Two were done."


@pytest.mark.parametrize("usage", [{"prompt_tokens": 900, "completion_tokens": 50}, None])
def test_tokens_have_a_budget_even_if_the_endpoint_reports_none(talk, usage):
    reply = talk("Go", calls(("measure", {}), usage=usage), tokens=2000)
    assert "budget of 2,000 tokens" in reply["notices"][0] and 0 < len(talk.called) < 6
    assert reply["usage"]["input_tokens"] + reply["usage"]["output_tokens"] <= 2000


def test_a_models_failure_keeps_the_steps_and_the_conversation_goes_on(talk):
    failed = talk("Go", call("measure"), status(401))
    assert (failed["status"], statuses(failed)) == ("failed", ["completed"])
    assert talk("Again", status(429, retry_after=0), writes("Fine."))["response"] == "Fine."
    assert results(talk.model.requests[-1]) == [{"airflow": "4,000 CFM"}]


@pytest.mark.parametrize(
    ("step", "told"),
    [
        (writes("Half a", finish=None), "broke off"),
        (writes(""), "no text"),
        (writes("", finish="content_filter"), "declined"),
    ],
)
def test_a_reply_that_is_not_whole_is_not_passed_off(talk, step, told):
    assert told in talk("Go", step)["error"]


def test_plainer_endpoints_serve(talk):
    assert talk("Hi", says("Not streamed."))["response"] == "Not streamed."
    assert talk("Hi", refusing(["stream_options"], writes("Hello.")))["response"] == "Hello."
    reply = talk("Hi", status(400, "gemma does not support tools"), writes("Hello."))
    assert reply["response"] == "Hello." and "cannot call tools" in reply["notices"][0]


def test_a_turn_can_be_stopped_in_a_tool_or_while_the_model_thinks(talk):
    talk.add("linger", lambda: talk.stop.set() or talk.model.stopping.wait())
    reply = talk("Go", calls(("linger", {}), ("measure", {})))
    assert (reply["status"], statuses(reply)) == ("cancelled", ["stopped"])
    talk.stop.clear()
    thinking = slow(lambda request: talk.stop.set() or writes("Late.")(request), delay=60)
    assert talk("Go", thinking)["status"] == "cancelled"


def test_a_reply_that_is_killed_says_so_and_keeps_its_steps_and_files(talk):
    class Killed(BaseException):
        pass

    def die():
        raise Killed

    talk.add("draw", lambda: {"name": talk.workspace.write("a.txt", b"a", "draw").name})
    talk.add("die", die)
    with pytest.raises(Killed):
        talk("Go", calls(("draw", {}), ("die", {})))
    kept = talk.chats.read("job").entries[-1].details
    assert statuses(kept) == ["completed", "stopped"] and "Specdesk stopped" in kept["error"]
    assert [one["name"] for one in kept["artifacts"]] == ["a.txt"]
    assert talk("Go on", writes("Done."))["status"] == "completed"
    assert results(talk.model.requests[-1])[0] == {"name": "a.txt"}


def test_a_fault_of_our_own_keeps_the_steps(talk, monkeypatch):
    monkeypatch.setattr("agents.assistant.facade.figures_missing", lambda *_: 1 / 0)
    reply = talk("Go", call("measure"), *answers("Done."))
    assert "fault of its own" in reply["error"] and statuses(reply) == ["completed"]
    assert talk.chats.read("job").entries[-1].details["error"] == reply["error"]


def test_the_memory_is_written_and_read(talk):
    reply = talk("I prefer SI units. The client is Mill School.", writes("Noted."))
    assert len(reply["remembered"]) == 2 and len(talk.memory.history("job")) == 2
    talk.workspace = Workspace(talk.workspace.store, "local", "another")
    talk("Hi", writes("Hi."))
    told = talk.model.requests[-1].instructions
    assert "I prefer SI units." in told and "Mill School" not in told
    talk.memory.clear("job")
    assert not talk.chats.read("job").entries


def test_a_summary_takes_the_place_of_older_turns_and_loses_no_message(talk):
    for number in range(4):
        talk(f"Question {number}", writes(f"Answer {number}"))

    def meanwhile(request):
        open_turn(talk.workspace, "Sent meanwhile", [])
        return "They asked twice."

    talk.model.script(says(meanwhile))
    run, own = Run(talk.model.settings()), AssistantSettings(summary_tokens=1)
    stale = talk.chats.read("job")
    assert summarise(run, talk.chats, "job", own) == 4
    assert not talk.chats.set_summary(stale, "A second worker's.", 6)
    talk("Next", call("measure"), writes("x"), writes(draft_of))
    system, *sent = (one["content"] for one in talk.model.requests[-3].body["messages"])
    assert "They asked twice." in system and len(talk.chats.read("job").entries) == 12
    assert sent[::2] == ["Question 2", "Question 3", "Sent meanwhile", "Next"]
