"""One step of a conversation: streamed, and with tools that the model may call."""

import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from services.model.client import Model
from services.model.errors import ModelError, Rejected, Transient
from services.model.tokens import count_tokens
from utils.database import new_id, storable
from utils.logs import Log, seconds_since
from utils.settings import Settings

Message = dict[str, Any]

_THINKING = re.compile(r"\A\s*<think>.*?(</think>\s*|\Z)", re.DOTALL)
_NO_TOOLS = re.compile(r"(?i)not support (tool|function)|tools? (param|use|choice)\b.*requires")


class NoTools(ModelError):
    """The model takes no tools. It may still answer without them."""


@dataclass(slots=True)
class Call:
    id: str = ""
    name: str = ""
    arguments: str = ""
    """JSON, if the model kept to it."""


@dataclass(slots=True)
class Said:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    finish: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    """Both are estimated where the endpoint reports none."""


def tokens_of(*parts: object) -> int:
    return count_tokens(json.dumps(parts, ensure_ascii=False, separators=(",", ":")))


class Chat(Model):
    """For one request, with the retries and the learned parameters of any other."""

    def __init__(
        self, settings: Settings, tools: Sequence[Message], hear: Callable[[str], None]
    ) -> None:
        """`hear` gets the text as it comes, and "" for other signs of life. It may raise."""
        super().__init__(settings)
        self._hear = hear
        self._extras: dict[str, Any] = {"stream_options": {"include_usage": True}}
        if tools:
            self._extras["tools"] = list(tools)

    def say(self, messages: list[Message], log: Log) -> Said:
        start = time.perf_counter()
        with self._clock.running():
            said: Said = self._complete(messages, None, log)
        if said.finish == "content_filter":
            raise ModelError("The model declined to answer.")
        said.input_tokens = said.input_tokens or tokens_of(messages, self._extras.get("tools"))
        written = (said.text, *(call.arguments for call in said.calls))
        said.output_tokens = said.output_tokens or sum(map(count_tokens, written))
        counts = {"input_tokens": said.input_tokens, "output_tokens": said.output_tokens}
        log.info("Model call", model=self.endpoint.model, **counts, seconds=seconds_since(start))
        return said

    def _send(self, request: dict[str, Any]) -> Said:
        from services.model.transport import stream

        reply = _Assembly()
        patience = self._seconds_for_a_request(), self._clock.left()
        try:
            for chunk in stream(self.endpoint, request | self._extras, *patience):
                self._hear(reply.add(chunk))
        except Rejected as error:
            if "stream_options" in error.complaint and self._extras.pop("stream_options", None):
                return self._send(request)
            if "tools" in self._extras and _NO_TOOLS.search(error.complaint):
                raise NoTools(f"{self.endpoint.model} cannot call tools.") from error
            raise
        except Transient:
            if not reply.said.text:  # Otherwise a second try would say it all again.
                raise
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise ModelError("What the endpoint sent is not a model's reply.") from error
        if not reply.said.finish:
            raise ModelError("The model's reply broke off.", "Send your message again.")
        return reply.whole()


class _Assembly:
    """Chunks to a reply. A whole completion is taken as one chunk."""

    def __init__(self) -> None:
        self.said = Said()
        self._raw = ""
        self._calls: dict[object, Call] = {}

    def add(self, chunk: Message) -> str:
        """Returns the text that is new to the reader."""
        said = self.said
        if usage := chunk.get("usage"):
            said.input_tokens = int(usage.get("prompt_tokens") or 0)
            said.output_tokens = int(usage.get("completion_tokens") or 0)
        for choice in (chunk.get("choices") or [])[:1]:  # Azure's first chunk has none.
            delta = choice.get("delta") or choice.get("message") or {}
            said.finish = choice.get("finish_reason") or said.finish
            self._raw += storable(delta.get("content") or delta.get("refusal") or "")
            for part in delta.get("tool_calls") or []:
                self._add_to_call(part)
        if "<think>".startswith(self._raw.lstrip()) and not said.finish:
            return ""
        before, said.text = said.text, _THINKING.sub("", self._raw)
        return said.text[len(before) :]

    def _add_to_call(self, part: Message) -> None:
        # Some servers number no call, and send each whole.
        call = self._calls.setdefault(part.get("index", len(self._calls)), Call())
        function = part.get("function") or {}
        arguments = function.get("arguments") or ""
        call.id, call.name = part.get("id") or call.id, function.get("name") or call.name
        call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def whole(self) -> Said:
        for call in self._calls.values():
            if not call.id or any(call.id == other.id for other in self.said.calls):
                call.id = f"call_{new_id()[:20]}"
            self.said.calls.append(Call(*storable([call.id, call.name, call.arguments])))
        self.said.text = self.said.text.strip()
        return self.said
