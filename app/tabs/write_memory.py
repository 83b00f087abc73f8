"""The Write tab's memory: all that is kept about the user, to read, add to and delete."""

import contextlib
from typing import Any

import gradio as gr

from app.access.current import current_user
from app.desk import Desk
from app.web import alert, panel, render
from core.notes import Note
from services.store.memory import DEFAULT_SESSION, TURNS, Memory
from utils.errors import NotFound, SpecdeskError


class MemoryPane:
    def __init__(self, desk: Desk, outer: gr.Tab) -> None:
        self._desk = desk
        with gr.Tab("Memory", id="memory") as tab, gr.Column(elem_id="memory-pane"):
            with gr.Row(elem_classes="actions"):
                words = gr.Textbox(
                    label="A preference",
                    placeholder="Add a preference, such as: Use SI units, on A4 paper",
                    container=False,
                    max_lines=1,
                    elem_id="memory-words",
                )
                add = gr.Button("Remember", size="md")
            kept = panel("", "memory", script="write_actions.js")
        quiet: dict[str, Any] = {"show_progress": "hidden"}
        gr.on([tab.select, outer.select], self._show, outputs=kept, **quiet)
        gr.on([add.click, words.submit], self._add, words, [words, kept], **quiet)
        kept.input(self._act, outputs=kept, trigger_mode="multiple", **quiet)

    def _add(self, words: str | None) -> tuple[str, str]:
        try:
            self._memory().remember(DEFAULT_SESSION, Note(words or "", "preference", 0.9))
        except SpecdeskError as error:
            return words or "", alert(error) + self._show()
        return "", self._show()

    def _act(self, event: gr.EventData) -> str:
        memory = self._memory()
        actions = {"forget": memory.forget, "clear": memory.clear, "delete": memory.delete}
        with contextlib.suppress(NotFound, KeyError):  # Another window was quicker.
            actions[str(event.action)](str(event.id))
        return self._show()

    def _show(self) -> str:
        try:
            sessions = self._memory().export()["sessions"]
        except SpecdeskError as error:
            return alert(error)
        notes = (note for session in sessions for note in session["memories"])
        preferences = [note for note in notes if note["kind"] == "preference"]
        return render("write_memory.html", sessions=sessions, preferences=preferences, turns=TURNS)

    def _memory(self) -> Memory:
        return Memory(self._desk.store.database, current_user().id)
