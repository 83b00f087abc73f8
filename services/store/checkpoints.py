"""LangGraph's checkpoints, in the same database. LangGraph makes and versions their tables."""

import contextlib
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from utils.database import BUSY_SECONDS, CONNECT_SECONDS, Database, missing_extra

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

Ask = Callable[[str, Sequence[str], str], str]
"""Given a question, its choices and a key that is the same after a restart, gives the answer."""

_SETUP_LOCK = 0x5350_4543_4350


@contextlib.contextmanager
def open_checkpointer(database: Database) -> Iterator["BaseCheckpointSaver[Any]"]:
    if database.is_sqlite:
        from langgraph.checkpoint.sqlite import SqliteSaver

        path = database.url.database or ""
        file = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        with contextlib.closing(file):
            file.execute("PRAGMA secure_delete=ON")
            yield SqliteSaver(file)
        return
    try:
        import psycopg
        from langgraph.checkpoint.postgres import PostgresSaver
    except ImportError as error:
        raise missing_extra("PostgreSQL") from error
    address = database.url.set(drivername="postgresql").render_as_string(hide_password=False)
    with psycopg.connect(
        address, autocommit=True, row_factory=psycopg.rows.dict_row, connect_timeout=CONNECT_SECONDS
    ) as connection:
        saver = PostgresSaver(connection)
        # Polled, not awaited: `setup` builds indexes concurrently, which waits for any waiter.
        take = "SELECT pg_try_advisory_lock(%s) AS taken"
        while connection.execute(take, [_SETUP_LOCK]).fetchone() != {"taken": True}:
            time.sleep(0.05)
        saver.setup()
        connection.execute("SELECT pg_advisory_unlock(%s)", [_SETUP_LOCK])
        yield saver


def delete_checkpoints(database: Database, thread_ids: Iterable[str]) -> None:
    table = sa.table("checkpoints", sa.column("thread_id"))
    with database.read() as connection:  # LangGraph is slow to import, and most jobs have none.
        if not sa.inspect(connection).has_table(table.name):
            return
        query = sa.select(table.c.thread_id).where(table.c.thread_id.in_(list(thread_ids)))
        found = connection.scalars(query.distinct()).all()
    if found:
        with open_checkpointer(database) as saver:
            for thread_id in found:
                saver.delete_thread(thread_id)


def run_graph(graph: Any, inputs: Any, thread_id: str, ask: Ask, **config: Any) -> Any:
    """Run a compiled graph to its end, going on from its last checkpoint if it has one.

    A node asks by `interrupt("text")` or `interrupt({"question": ..., "choices": [...]})`.
    """
    from langgraph.types import Command

    config["configurable"] = {**config.get("configurable", {}), "thread_id": thread_id}
    command = None if graph.get_state(config).created_at else inputs
    while True:
        # Each step is saved before the next begins, so a crash repeats one step at most.
        state = graph.invoke(command, config, durability="sync")
        if not (interrupts := state.get("__interrupt__")):
            return state
        answers = {}
        for interrupt in interrupts:
            value = interrupt.value
            asked = value if isinstance(value, dict) else {"question": value}
            text = str(asked["question"])
            # All the interrupts of one node have one id.
            answers[interrupt.id] = ask(text, asked.get("choices") or (), f"{interrupt.id} {text}")
        command = Command(resume=answers)
