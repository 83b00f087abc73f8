"""The order of the steps.

plan -> research, each topic at once -> critique -> write, section by section -> summarise
            ^---------- revise <-----------+  below the pass mark, three times at most
"""

import time
from collections.abc import Callable
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.types import Send
from langsmith import tracing_context

from agents.base import Run
from agents.research.findings import conclude
from agents.research.inquiry import Inquiry, Means
from agents.research.model import Cost, Report, State
from agents.research.steps import MOST_TOPICS, Steps, Update
from core.documents.reader import Reader
from utils.database import new_id, storable

MOST_STEPS = 60


def research(inquiry: Inquiry, means: Means) -> Report:
    # Another program's LANGSMITH_TRACING must not apply.
    with tracing_context(enabled=False), Reader(means.settings.home / "cache") as reader:
        steps = Steps(inquiry, means, reader)
        graph = _build(steps, means).compile(checkpointer=means.host.checkpointer())
        # A thread for each Researcher, and some for saving what the first of them has finished.
        limited = graph.with_config(recursion_limit=MOST_STEPS, max_concurrency=3 * MOST_TOPICS)
        state = means.host.run_graph(limited, State(topics=[]))
    return conclude(state, inquiry, means)


def _build(steps: Steps, means: Means) -> StateGraph[State]:
    def writing(state: State) -> str:
        return "write" if len(state["sections"]) < len(state["topics"]) else "summarise"

    def researching(state: State) -> list[Send] | str:
        return [Send("research", task) for task in state["tasks"]] or writing(state)

    graph = StateGraph(State)
    for name in ("plan", "research", "critique", "revise", "write", "summarise"):
        graph.add_node(name, _node(getattr(steps, name), means))
    graph.add_edge(START, "plan")
    graph.add_conditional_edges("plan", researching)
    graph.add_edge("research", "critique")
    graph.add_conditional_edges("critique", lambda s: "revise" if s["goes_back"] else writing(s))
    graph.add_conditional_edges("revise", researching)
    graph.add_conditional_edges("write", writing)
    graph.add_edge("summarise", END)
    return graph


def _node(step: Callable[[Any, Run], Update], means: Means) -> Any:
    def node(given: Any) -> Update:
        run, start = Run(means.settings), time.monotonic()  # The model's time limit is a step's.
        update = step(given, run)
        usage = run.model.usage if run.has_model else {}
        cost = Cost(
            stage=f"round {given['round']}" if "round" in given else new_id(),
            seconds=time.monotonic() - start,
            tokens=usage.get("input_tokens", 0) + usage.get("output_tokens", 0),
        )
        return storable(update | {"notices": run.notices, "costs": [cost]})

    return node
