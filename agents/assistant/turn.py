"""One message and its reply: storing both, and taking up a turn that waited for approval."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from agents.assistant.history import opening_messages
from agents.assistant.model import Json, Occasion, State, Tool
from agents.assistant.settings import AssistantSettings
from agents.base import Run
from core.notes import find_notes
from services.store.chats import Chats
from services.store.files import StoredFile
from services.store.memory import Memory
from services.store.workspace import ATTACHMENT, Workspace
from utils.errors import Conflict

Tools = Callable[[], tuple[Mapping[str, Tool], Sequence[str]]]
"""Gives the tools by name, and a notice for each server that failed."""

_YES = re.compile(r"(?i)(yes|y|ok|okay|allow|approve|go ahead|do it)(,? (please|it))?[.!]?")
_NO = re.compile(r"(?i)(no|n|deny|cancel|don['’]?t( allow)?)(,? thanks)?[.!]?")


@dataclass(frozen=True, slots=True)
class Opened:
    """A turn whose message is stored."""

    chat_id: str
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
    chat_id = chats.add_request(session, text, {"files": attached})
    memory.add_turn(session, "user", text)
    remembered = [memory.remember(session, note)["content"] for note in find_notes(text)[:20]]
    return Opened(chat_id, pending if approved is not None else {}, approved, remembered)


def finish_turn(
    run: Run, own: AssistantSettings, opened: Opened, tools: Tools, occasion: Occasion
) -> Json:
    """Work, store the reply and return it."""
    from agents.assistant.graph import Assistant

    workspace = occasion.workspace
    database, session = workspace.store.database, workspace.session
    chats, memory = Chats(database, workspace.owner_id), Memory(database, workspace.owner_id)
    before = {version.id for version in workspace.versions()}
    state: Any = {"steps": [], "question": None, "error": None, "draft": "", "reply": ""}
    if opened.pending:
        kept = opened.pending["state"]
        state |= {key: kept[key] for key in ("request", "messages", "queue", "usage")}
        state |= {"approved": opened.approved}
        occasion = replace(occasion, web=opened.pending["web"])
    else:
        transcript = chats.read(session)
        state |= {"request": transcript.entries[-1].content, "queue": [], "approved": None}
        state["messages"] = opening_messages(transcript, memory, occasion, own)
        state["usage"] = dict.fromkeys(("steps", "input_tokens", "output_tokens"), 0)
    available, faults = tools()
    state["notices"] = list(faults)
    done = Assistant(run, own, available, occasion).work(state)
    made = [one.as_json() for one in workspace.versions() if one.id not in before]
    details = _details(done) | {"artifacts": made, "remembered": opened.remembered}
    text = done["question"]["text"] if done["question"] else done["reply"]
    pending = {"state": done, "web": occasion.web} if done["question"] else {}
    chats.add_reply(opened.chat_id, text, details, pending)
    if text:
        memory.add_turn(session, "assistant", text)
    return {"response": text, **details}


def _details(state: State) -> Json:
    shown: Mapping[str, Any] = state
    return {key: shown[key] for key in ("status", "question", "error", "steps", "notices", "usage")}
