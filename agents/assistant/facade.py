"""The last step: raw tool output to a reply in clean Markdown, and its parts to the canvas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from markdown_it import MarkdownIt

from agents.assistant.model import Occasion, State
from agents.assistant.settings import AssistantSettings
from agents.assistant.texts import figures_missing
from agents.base import Agent, Run
from agents.quotes import fence
from core.conversion.sheets import write_csv
from services.model import ModelError
from services.model.chat import Chat, Said, tokens_of
from utils.errors import SpecdeskError

MATERIAL_CHARACTERS = 40_000
SHORTEST_CODE = 6
"""Lines. A shorter block stays in the reply alone, unless it is given a file's name."""
MOST_PARTS = 12
PASTED_CHARACTERS = 40

_SUFFIXES = {"python": "py", "javascript": "js", "markdown": "md", "powershell": "ps1"}
_SUFFIXES |= {"bash": "sh", "shell": "sh", "text": "txt", "": "txt"}
_FILE_NAME = re.compile(r"[\w][\w ()-]{0,80}\.\w{1,5}")
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


def with_usage(usage: dict[str, int], said: Said) -> dict[str, int]:
    added = {"input_tokens": said.input_tokens, "output_tokens": said.output_tokens}
    return {name: amount + added.get(name, 0) for name, amount in usage.items()}


class Facade(Agent):
    name = "Facade"

    def __init__(self, run: Run, own: AssistantSettings, occasion: Occasion) -> None:
        super().__init__(run)
        self._own, self._occasion = own, occasion

    def present(self, state: State) -> State:
        """With no tool output to tidy, the draft is the reply and no model is asked."""
        reply, usage, notices = state["draft"], state["usage"], list(state["notices"])
        if outputs := _outputs(state):
            try:
                if said := self._rewrite(state, outputs):
                    usage = with_usage(usage, said)
                    if said.finish == "length" or not said.text:
                        raise ModelError("Its reply was cut off.")
                    if reply and any(_is_pasted(text, said.text, reply) for _, text in outputs):
                        raise ModelError("The model repeated a tool's raw output.")
                    reply = said.text
            except ModelError as error:
                notices.append(f"The reply could not be tidied. {error}")
            given = (one["content"] or "" for one in state["messages"])
            if strange := figures_missing(reply, "\n".join(given)):
                listed = ", ".join(strange[:12])
                notices.append(f"Check these figures, which no tool gave: {listed}.")
        try:
            reply = self._lift(reply)
        except SpecdeskError as error:
            notices.append(f"A part of the reply is not on the canvas. {error}")
        return {"reply": reply, "usage": usage, "notices": notices}

    def _rewrite(self, state: State, outputs: list[tuple[str, str]]) -> Said | None:
        share = MATERIAL_CHARACTERS // len(outputs)
        entries = [(name, text[:share] + " [cut]" * (len(text) > share)) for name, text in outputs]
        draft = state["draft"] or "(None: the work stopped before it was finished.)"
        material = fence([("Request", state["request"]), *entries])
        messages = [
            {"role": "system", "content": self.instructions},
            # The draft is outside the block, whose folding of spaces would break its code.
            {"role": "user", "content": f"{material}\nDraft:\n{draft}"},
        ]
        usage, settings = state["usage"], self.run.settings
        used = usage["input_tokens"] + usage["output_tokens"]
        if (left := self._own.tokens - used - tokens_of(messages)) <= 0:
            return None
        endpoint = settings.endpoint
        if endpoint and self._own.facade_model:
            endpoint = replace(endpoint, model=self._own.facade_model)
        settings = replace(
            settings,
            endpoint=endpoint,
            writing_temperature=settings.temperature,
            max_output_tokens=max(16, min(settings.max_output_tokens, left)),
        )

        def hear(text: str) -> None:
            self._occasion.check()
            if text:
                self._occasion.tell("token", {"text": text})

        chat = Chat(settings, (), hear)
        return self._occasion.unless_stopped(lambda: chat.say(messages, self.log))

    def _lift(self, reply: str) -> str:
        """Tables and code are copied to the canvas. A page or a drawing is moved there."""
        lines: list[str | None] = list(re.split(r"\r\n?|\n", reply))
        for name, content, (first, last) in list(_parts(reply))[:MOST_PARTS]:
            version = self._occasion.workspace.write(name, content, "reply")
            if version.suffix in (".html", ".svg"):
                pointer = f"`{version.name}` is on the canvas."
                lines[first:last] = [pointer, *[None] * (last - first - 1)]
        return "\n".join(line for line in lines if line is not None)


def _is_pasted(output: str, rewritten: str, draft: str) -> bool:
    """Whether the rewrite shows JSON that the draft had put into words."""
    opening = output[:PASTED_CHARACTERS]
    return output.startswith('{"') and opening in rewritten and opening not in draft


def _outputs(state: State) -> list[tuple[str, str]]:
    """Each tool's name and result, in this request."""
    messages = state["messages"]
    start = max(place for place, one in enumerate(messages) if one["role"] == "user")
    calls = (call for one in messages[start:] for call in one.get("tool_calls", ()))
    names = {call["id"]: call["function"]["name"] for call in calls}
    results = (one for one in messages[start:] if one["role"] == "tool")
    return [(names[one["tool_call_id"]], one["content"]) for one in results]


def _parts(reply: str) -> Iterator[tuple[str, bytes, Sequence[int]]]:
    """Each table and block of code: a file's name, its content, and its lines in the reply."""
    rows: list[list[str]] | None = None
    span: Sequence[int] = (0, 0)
    for token in _markdown.parse(reply):
        if token.type == "fence" and token.map:
            language, _, rest = token.info.strip().partition(" ")
            language = language.lower() if language.isalnum() else ""
            named = _FILE_NAME.search(rest.rpartition("=")[2])
            shown = language in ("html", "svg")
            if named or shown or token.content.count("\n") >= SHORTEST_CODE:
                usual = f"{'page' if shown else 'code'}.{_SUFFIXES.get(language, language[:5])}"
                yield named[0] if named else usual, token.content.encode(), token.map
        elif token.type == "table_open":
            rows, span = [], token.map or span
        elif rows is not None and token.type == "tr_open":
            rows.append([])
        elif rows is not None and token.type == "inline":
            rows[-1].append(_plain(token))
        elif rows is not None and token.type == "table_close":
            title = re.sub(r"[^\w ,()-]+", " ", ", ".join(filter(None, rows[0])))[:60].strip(" ,")
            yield f"{title or 'table'}.csv", write_csv(rows), span
            rows = None


def _plain(inline: Any) -> str:
    return "".join(child.content for child in inline.children or ())
