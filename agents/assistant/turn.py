"""One message and its reply: storing both, and taking up a turn that waited for approval."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from agents.assistant.history import opening_messages
from agents.assistant.model import MAYBE_DONE, Json, Occasion, State, Status, Stopped, Tool
from agents.assistant.settings import AssistantSettings
from agents.base import Run
from core.notes import find_notes
from services.store.chats import Chats, Place
from services.store.files import StoredFile
from services.store.memory import Memory
from services.store.workspace import ATTACHMENT, Workspace
from utils.database import storable
from utils.errors import Conflict, NotFound, SpecdeskError
from utils.logs import Log, describe_error, redact

Tools = Callable[[], tuple[Mapping[str, Tool], Sequence[str]]]
"""Gives the tools by name, and a notice for each server that failed."""

CUT_SHORT = "Specdesk stopped before this reply was finished. Say “go on” to take it up."
FAULT = "Specdesk met a fault of its own. The log has the details to report."

log = Log("Assistant")

_YES = re.compile(r"(?i)(yes|y|ok|okay|allow|approve|go ahead|do it)(,? (please|it))?[.!]?")
_NO = re.compile(r"(?i)(no|n|deny|cancel|don['’]?t( allow)?)(,? thanks)?[.!]?")


@dataclass(frozen=True, slots=True)
class Opened:
    """A turn whose message is stored."""

    place: Place
    """Of its reply."""
    pending: Json
    """The turn that the message answers, if it does."""
    approved: bool | None
    remembered: list[str]


def open_turn(
    workspace: Workspace, text: str, files: Sequence[StoredFile], question_id: str = ""
) -> Opened:
    """Only a plain yes approves. Any message but a yes or a no drops the question."""
    database, session = workspace.store.database, workspace.session
    chats, memory = Chats(database, workspace.owner_id), Memory(database, workspace.owner_id)
    pending = chats.read(session).pending
    if question_id and (not pending or pending["state"]["question"]["id"] != question_id):
        raise Conflict("That question is no longer open.", "It was answered, or passed over.")
    approved = True if _YES.fullmatch(text) else False if _NO.fullmatch(text) else None
    attached = [workspace.link(file, ATTACHMENT).as_json() for file in files]
    place = chats.add_turn(session, text, {"files": attached}, _unfinished([]))
    memory.add_turn(session, "user", text)
    remembered = [memory.remember(session, note)["content"] for note in find_notes(text)[:20]]
    return Opened(place, pending if approved is not None else {}, approved, remembered)


def finish_turn(
    run: Run, own: AssistantSettings, opened: Opened, tools: Tools, occasion: Occasion
) -> Json:
    """Work, store the reply and return it. Whatever goes wrong is told in the reply."""
    occasion = replace(occasion, web=opened.pending.get("web", occasion.web))
    reply = _Reply(opened, occasion)
    try:
        reply.begin()
        return reply.end(_work(run, own, opened, tools, replace(occasion, tell=reply.hear)))
    except Stopped:
        return reply.break_off("cancelled", None)
    except Exception as error:
        log.error("The reply failed", **describe_error(error))
        told = redact(str(error)) if isinstance(error, SpecdeskError) else FAULT
        return reply.break_off("failed", told)


def _work(
    run: Run, own: AssistantSettings, opened: Opened, tools: Tools, occasion: Occasion
) -> State:
    from agents.assistant.graph import Assistant

    workspace = occasion.workspace
    database, owner = workspace.store.database, workspace.owner_id
    state: Any = {"steps": [], "question": None, "error": None, "draft": "", "reply": ""}
    if opened.pending:
        kept = opened.pending["state"]
        state |= {key: kept[key] for key in ("request", "messages", "queue", "usage")}
        state |= {"approved": opened.approved}
    else:
        whole = Chats(database, owner).read(workspace.session)
        if whole.id != opened.place.chat_id:
            raise NotFound("The conversation was deleted.")
        transcript = replace(whole, entries=whole.entries[: opened.place.number - 1])
        state |= {"request": transcript.entries[-1].content, "queue": [], "approved": None}
        state["messages"] = opening_messages(transcript, Memory(database, owner), occasion, own)
        state["usage"] = _unfinished([])["usage"]
    available, faults = tools()
    return Assistant(run, own, available, occasion).work(state | {"notices": list(faults)})


def _unfinished(remembered: list[str]) -> Json:
    """A reply's details, as they stand if Specdesk is killed before it ends."""
    usage = dict.fromkeys(("steps", "input_tokens", "output_tokens"), 0)
    about: Json = {"status": "failed", "error": CUT_SHORT, "question": None, "usage": usage}
    return about | {"steps": [], "artifacts": [], "notices": [], "remembered": remembered}


class _Reply:
    """Stored before and after each tool call, so that a crash loses none of them."""

    def __init__(self, opened: Opened, occasion: Occasion) -> None:
        self._place, self._occasion, self._workspace = opened.place, occasion, occasion.workspace
        self._details = _unfinished(opened.remembered)
        self._before: set[str] = set()

    def begin(self) -> None:
        self._before = {version.id for version in self._workspace.versions()}

    def hear(self, kind: str, data: Json) -> None:
        steps = self._details["steps"]
        if kind == "tool_call":
            steps.append(data | {"status": "stopped", "result": MAYBE_DONE, "seconds": 0})
        elif kind == "tool_result":
            steps[-1] = data
        if kind in ("tool_call", "tool_result"):
            self._store("", {})
        self._occasion.tell(kind, data)

    def end(self, done: Mapping[str, Any]) -> Json:
        told = ("status", "question", "error", "steps", "notices", "usage")
        self._details |= {key: done[key] for key in told}
        text = done["question"]["text"] if done["question"] else done["reply"]
        self._store(text, {"state": done, "web": self._occasion.web} if done["question"] else {})
        if text:
            memory = Memory(self._workspace.store.database, self._workspace.owner_id)
            with contextlib.suppress(SpecdeskError):  # The reply itself is stored, and stands.
                memory.add_turn(self._workspace.session, "assistant", text)
        return {"response": text, **self._details}

    def break_off(self, status: Status, error: str | None) -> Json:
        self._details |= {"status": status, "error": error, "question": None}
        with contextlib.suppress(SpecdeskError):
            self._store("", {})
        return {"response": "", **self._details}

    def _store(self, text: str, pending: Json) -> None:
        made = (one for one in self._workspace.versions() if one.id not in self._before)
        self._details["artifacts"] = [one.as_json() for one in made]
        chats = Chats(self._workspace.store.database, self._workspace.owner_id)
        chats.set_reply(self._place, text, storable(self._details), storable(pending))
