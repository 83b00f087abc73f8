"""What the model is told of a conversation, and the summary that keeps that short."""

import json
from collections.abc import Sequence
from datetime import date

from agents.assistant.model import Json, Occasion
from agents.assistant.settings import AssistantSettings
from agents.assistant.texts import Summariser
from agents.base import Run
from agents.quotes import fence
from prompts import load_prompt
from services.model.chat import tokens_of
from services.store.chats import Chats, Entry, Transcript
from services.store.memory import Memory

KEPT_ENTRIES = 4
"""The latest, which are never summarised."""
SUMMARY_WORDS = 400
BACKLOG = 4
"""While a summary is awaited, the model is sent up to this many times the threshold."""
OLD_RESULT_CHARACTERS = 800
LISTED_FILES = 60
NOTES = 12


def call_message(text: str, calls: Sequence[Json]) -> Json:
    def valid(arguments: str) -> str:
        """Servers refuse a conversation in which their own model's arguments are not JSON."""
        try:
            return arguments if isinstance(json.loads(arguments), dict) else "{}"
        except (ValueError, RecursionError):
            return "{}"

    functions = ({"name": one["name"], "arguments": valid(one["arguments"])} for one in calls)
    made = [
        {"id": call["id"], "type": "function", "function": function}
        for call, function in zip(calls, functions, strict=True)
    ]
    return {"role": "assistant", "content": text or None, "tool_calls": made}


def result_message(call_id: str, text: str) -> Json:
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def opening_messages(
    transcript: Transcript, memory: Memory, occasion: Occasion, own: AssistantSettings
) -> list[Json]:
    """The instructions, the turns that no summary covers, and last the request."""
    *earlier, request = transcript.recent
    messages = _messages(request)
    room = BACKLOG * own.summary_tokens
    for entry in reversed(earlier):
        if (room := room - tokens_of(said := _messages(entry))) < 0:
            break
        messages = said + messages
    start = next(place for place, one in enumerate(messages) if one["role"] == "user")
    background = _background(transcript, request.content, memory, occasion)
    return [{"role": "system", "content": background}, *messages[start:]]


def to_summarise(transcript: Transcript, own: AssistantSettings) -> list[Entry]:
    """Whole turns. None while the conversation is short."""
    recent = transcript.recent
    if tokens_of(*map(_messages, recent)) <= own.summary_tokens:
        return []
    starts = [n for n, entry in enumerate(recent) if entry.role == "user"]
    return recent[: max((n for n in starts if n <= len(recent) - KEPT_ENTRIES), default=0)]


def summarise(run: Run, chats: Chats, session: str, own: AssistantSettings) -> int:
    """Returns how many messages it took in. Those that arrive meanwhile are left as they are."""
    seen = chats.read(session)
    if not (older := to_summarise(seen, own)):
        return 0
    told = [f"Summary of what came before: {seen.summary}"] if seen.summary else []
    for message in (message for entry in older for message in _messages(entry)):
        calls = (json.dumps(call["function"]) for call in message.get("tool_calls", ()))
        told.append(f"{message['role']}: {message['content'] or ' '.join(calls)}")
    text = "\n\n".join(told)[-Summariser.most_characters :]
    summary = Summariser(run, text).summarise(SUMMARY_WORDS, load_prompt("conversation_focus"))
    return len(older) if chats.set_summary(seen, summary, older[-1].number) else 0


def _messages(entry: Entry) -> list[Json]:
    if entry.role == "user":
        names = ", ".join(file["name"] for file in entry.details.get("files", ()))
        return [{"role": "user", "content": entry.content + (names and f"\n[Attached: {names}]")}]
    messages = []
    for place, step in enumerate(entry.details.get("steps", ())):
        arguments = {
            name: value if len(str(value)) <= 4 * OLD_RESULT_CHARACTERS else "[left out]"
            for name, value in step["arguments"].items()
        }
        call = {"id": f"c{entry.number:05}{place:03}", "name": step["tool"]}
        result = step["result"][:OLD_RESULT_CHARACTERS]
        messages.append(call_message("", [call | {"arguments": json.dumps(arguments)}]))
        messages.append(result_message(call["id"], result + " [cut]" * (result != step["result"])))
    return [*messages, {"role": "assistant", "content": entry.content or "[No reply was given.]"}]


def _background(transcript: Transcript, request: str, memory: Memory, occasion: Occasion) -> str:
    session = occasion.workspace.session
    recalled = [note["content"] for note in memory.recall(session, request[:2000], NOTES)]
    notes = sorted(memory.notes(session), key=lambda note: note["importance"])[::-1]
    lasting = {
        kind: [note["content"] for note in notes if note["kind"] == kind][:NOTES]
        for kind in ("preference", "fact")
    }
    facts = dict.fromkeys([*recalled, *lasting["fact"]])
    files = occasion.workspace.latest()[:LISTED_FILES]
    entries = [
        ("Today", date.today().isoformat()),
        ("Web", "allowed" if occasion.web else "not allowed"),
        *(("Preference", text) for text in lasting["preference"]),
        *(("Fact", text) for text in facts if text not in lasting["preference"]),
        *(("File", one.name) for one in files),
        *([("Earlier", transcript.summary)] if transcript.summary else []),
    ]
    return f"{load_prompt('assistant')}\n\n{fence(entries)}"
