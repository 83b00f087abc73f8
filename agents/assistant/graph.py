"""The loop: the model, then the tools that it asks for, until it answers; then the facade.

agent <-> tools -> (a question for the user)
  |         |
  +-> facade <+  when a budget is spent
"""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from agents.assistant.facade import Facade, with_usage
from agents.assistant.history import call_message, result_message
from agents.assistant.model import DESTROYS, MAYBE_DONE, Json, Occasion, State, Stopped, Tool
from agents.assistant.settings import AssistantSettings
from agents.base import Agent, Run
from core.relevance import terms
from services.model import ModelError
from services.model.chat import Chat, NoTools, Said, tokens_of
from utils.database import new_id, storable
from utils.errors import SpecdeskError
from utils.logs import describe_error, redact, seconds_since

RESULT_CHARACTERS = 24_000
"""Of one tool's result, for the model."""
SHOWN_CHARACTERS = 3000
SAME_TRIES = 3
DECLINED = "The user did not allow this call. Do not try it, or another way to do it, again."


class Assistant(Agent):
    name = "Assistant"

    def __init__(
        self, run: Run, own: AssistantSettings, tools: Mapping[str, Tool], occasion: Occasion
    ) -> None:
        super().__init__(run)
        self._own, self._tools, self._occasion = own, tools, occasion
        allowed = (tool for tool in tools.values() if occasion.web or not tool.web)
        self._offered = [tool.for_the_model() for tool in allowed]

    def work(self, state: State) -> State:
        """To the reply or the next question."""
        graph = StateGraph(State)
        nodes = {"agent": self._think, "tools": self._act}
        nodes["facade"] = Facade(self.run, self._own, self._occasion).present
        for name, node in nodes.items():
            graph.add_node(name, _stoppable(node))
        for name in (START, "agent", "tools"):
            graph.add_conditional_edges(name, _next, [*nodes, END])
        graph.add_edge("facade", END)
        with tracing_context(enabled=False):  # LANGSMITH_TRACING would send it all elsewhere.
            done: Any = graph.compile().invoke(state, {"recursion_limit": 2 * self._own.steps + 10})
        return done

    def _think(self, state: State) -> State:
        used = state["usage"]["input_tokens"] + state["usage"]["output_tokens"]
        if (left := self._own.tokens - used - tokens_of(state["messages"], self._offered)) <= 0:
            return self._spend(state, "tokens")
        try:
            said = self._say(state, left)
        except NoTools as error:
            self._offered = []
            return {"notices": [*state["notices"], f"{error} It answered without them."]}
        except ModelError as error:
            self.log.warning("Model call failed", error=str(error))
            return {"status": "failed", "error": str(error)}
        change: State = {"usage": with_usage(state["usage"], said)}
        if said.finish == "length":  # Its last call, too, may be only a part of what it meant.
            cut = "The model's reply was cut off. Raise SPECDESK_MAX_OUTPUT_TOKENS."
            change |= {"notices": [*state["notices"], cut]}
        elif said.calls:
            calls = list(map(asdict, said.calls))
            asked = call_message(said.text, calls)
            return change | {"messages": [*state["messages"], asked], "queue": calls}
        if not said.text and not state["usage"]["steps"]:
            return change | {"status": "failed", "error": "The model's reply held no text."}
        return change | {"draft": said.text, "status": "completed"}

    def _say(self, state: State, most_tokens: int) -> Said:
        def hear(text: str) -> None:
            self._occasion.check()
            if text and not state["usage"]["steps"]:  # After a tool, the facade does the talking.
                self._occasion.tell("token", {"text": text})

        usual = self.run.settings
        settings = replace(
            usual,
            writing_temperature=usual.temperature,
            max_output_tokens=max(16, min(usual.max_output_tokens, most_tokens)),
        )
        chat = Chat(settings, self._offered, hear)
        return self._occasion.unless_stopped(lambda: chat.say(state["messages"], self.log))

    def _act(self, state: State) -> State:
        """One call, so that a question or a stop can come between any two."""
        call, *rest = state["queue"]
        if state["usage"]["steps"] >= self._own.steps:
            return self._spend(state, "steps")
        arguments = _parsed(call["arguments"])
        step = {"id": call["id"], "tool": call["name"], "arguments": arguments or {}}
        if _is_stuck(step, state["steps"]):
            told = _cut(state["steps"][-1]["result"], 300)
            error = f"The model kept making a call that fails. The tool said: {told}"
            return {"status": "failed", "error": error}
        if (risk := self._risk(step, state["request"])) and state["approved"] is None:
            text = f"The tool {call['name']} {risk}. Allow it?"
            return {"status": "needs_input", "question": step | {"id": new_id(), "text": text}}
        self._occasion.tell("tool_call", step)
        start, change = time.perf_counter(), State()
        try:
            declined = state["approved"] is False
            status, text = ("declined", DECLINED) if declined else self._call(call, arguments)
        except Stopped:
            status, text = "stopped", MAYBE_DONE
            change = {"status": "cancelled"}
        step |= {"status": status, "result": _cut(text, SHOWN_CHARACTERS)}
        step["seconds"] = seconds_since(start)
        self.log.info("Tool call", tool=call["name"][:80], status=status, seconds=step["seconds"])
        self._occasion.tell("tool_result", step)
        answer = result_message(call["id"], _cut(text, RESULT_CHARACTERS))
        return change | {
            "messages": [*state["messages"], answer],
            "queue": rest,
            "steps": [*state["steps"], step],
            "approved": None,
            "usage": state["usage"] | {"steps": state["usage"]["steps"] + 1},
        }

    def _risk(self, step: Json, request: str) -> str:
        if step["tool"] == "save_to_memory":
            # What is remembered steers every later turn, so a document must not put it there.
            words = set(terms(str(step["arguments"].get("content", ""))))
            if 2 * len(words & set(terms(request))) < len(words):
                return "would remember something that you did not just say"
        tool = self._tools.get(step["tool"])
        return DESTROYS if tool and tool.destructive else ""

    def _call(self, call: Json, arguments: Json | None) -> tuple[str, str]:
        """A failure is a result like any other: the model can often mend its call."""
        if (tool := self._tools.get(call["name"])) is None:
            return "failed", f"There is no tool {call['name'][:80]!r}."
        if tool.web and not self._occasion.web:
            return "failed", "The user has not allowed the web for this request."
        if arguments is None:
            return "failed", "The arguments are not a JSON object."
        try:
            result = self._occasion.unless_stopped(lambda: tool.call(arguments, self._occasion))
        except SpecdeskError as error:
            return "failed", redact(str(error))
        except Exception as error:
            self.log.error("A tool failed", tool=tool.name, **describe_error(error))
            return "failed", "The tool met a fault of its own. The log has the details."
        status = "failed" if result.get("error") else "completed"
        return status, json.dumps(storable(result), ensure_ascii=False, default=str)

    def _spend(self, state: State, budget: str) -> State:
        most = getattr(self._own, budget)
        notice = (
            f"The request was not finished: it reached its budget of {most:,} {budget}. "
            f"Say “go on”, or raise SPECDESK_ASSISTANT_{budget.upper()}."
        )
        return {"status": "completed", "notices": [*state["notices"], notice]}


def _is_stuck(step: Json, before: list[Json]) -> bool:
    """A few tries may outlast a passing fault. More would only use up the budget."""
    latest = [(one["tool"], one["arguments"], one["status"]) for one in before[-SAME_TRIES:]]
    return latest == [(step["tool"], step["arguments"], "failed")] * SAME_TRIES


def _next(state: State) -> str:
    if status := state.get("status"):
        return "facade" if status == "completed" else END
    return "tools" if state["queue"] else "agent"


def _stoppable(node: Callable[[State], State]) -> Any:
    def run(state: State) -> State:
        try:
            return node(state)
        except Stopped:
            return {"status": "cancelled"}

    return run


def _parsed(text: str) -> Json | None:
    try:
        arguments = json.loads(text.strip() or "{}")
        return storable(arguments) if isinstance(arguments, dict) else None
    except (ValueError, RecursionError):
        return None


def _cut(text: str, most: int) -> str:
    more = len(text) - most
    return text if more <= 0 else f"{text[:most]} [{more:,} more characters were left out]"
