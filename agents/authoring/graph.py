"""The order of the steps.

structurize -> (clarify) -> plan -> gather -> question -> (interview) -> (answer, one by one)
    -> outline -> draft, section by section <-> review -> (illustrate) -> render
"""

import contextlib
from collections.abc import Callable
from typing import Any

from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from agents.authoring.commission import Commission, Means
from agents.authoring.model import State, Written
from agents.authoring.steps import Steps, Update
from agents.base import Run
from agents.resuming import resumable

MOST_STEPS = 200


def write(commission: Commission, means: Means) -> Written:
    host = means.host
    start = State(request=commission.request.strip(), run=host.id, figures=[])
    with contextlib.ExitStack() as stack:
        saver = host.checkpointer() or stack.enter_context(
            resumable("writing", _identity(commission), means.settings)
        )
        graph = _build(commission, means).compile(checkpointer=saver)
        # A LANGSMITH_TRACING left in the environment for another program would send drafts away.
        with tracing_context(enabled=False):
            state = host.run_graph(graph.with_config(recursion_limit=MOST_STEPS), start)
    return Written(
        content=state["content"],
        notices=list(dict.fromkeys(state["notices"])),
        preferences=state["preferences"],
        remembered=list(dict.fromkeys(state["remembered"])),
        tokens=state["tokens"],
        **state["report"],
    )


def _identity(commission: Commission) -> object:
    """A file that has changed since makes it another task."""
    found = [(path.resolve(), path.stat()) for path, _ in commission.files if path.is_file()]
    return commission, [(path, status.st_size, status.st_mtime_ns) for path, status in found]


def _build(commission: Commission, means: Means) -> StateGraph[State]:
    steps, graph = Steps(commission, means), StateGraph(State)

    attended = not commission.unattended

    def answered(state: State) -> str:
        return "answer" if state["questions"] or state["asked"] else "outline"

    def reviewed(state: State) -> str:
        if state["to_write"]:
            return "draft"
        return "illustrate" if steps.wants_pictures(state) else "render"

    following: dict[str, str | Callable[[State], str]] = {
        "structurize": lambda state: "clarify" if attended and state["questions"] else "plan",
        "clarify": "plan",
        "plan": "gather",
        "gather": "question",
        "question": lambda state: "interview" if attended and state["asked"] else answered(state),
        "interview": answered,
        "answer": answered,
        "outline": "draft",
        "draft": lambda state: "draft" if state["to_write"] else "review",
        "review": reviewed,
        "illustrate": "render",
        "render": END,
    }
    for name in following:
        graph.add_node(name, _node(getattr(steps, name), means))
    graph.add_edge(START, "structurize")
    for name, after in following.items():
        if isinstance(after, str):
            graph.add_edge(name, after)
        else:
            graph.add_conditional_edges(name, after)
    return graph


def _node(step: Callable[[State, Run], Update], means: Means) -> Any:
    def node(state: State) -> Update:
        run = Run(means.settings)  # its own, so the model's time limit holds for each step
        update = step(state, run)
        usage = run.model.usage
        tokens = usage["input_tokens"] + usage["output_tokens"]
        return update | {"notices": run.notices, "tokens": tokens}

    return node
