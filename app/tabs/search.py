"""The Search tab: a chat that finds files, beside the folders that it looks in and a preview."""

import threading
import traceback
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import gradio as gr

from agents.search.model import Candidate, Search
from app.desk import Desk
from app.tabs.compare import CompareTab, Updates
from app.tabs.search_folders import FoldersPane
from app.tabs.search_preview import PreviewPane, describe
from app.web import panel, render
from core.index.folding import printable
from core.index.index import FileIndex
from utils.errors import SpecdeskError
from utils.logs import Log, in_this_run

KEPT_TURNS = 20
COMPANIONS = "Find its schedule and specification"

log = Log("Desk")


@dataclass(slots=True)
class Turn:
    message: str
    verifying: bool
    search: Search | None = None
    error: str = ""
    done: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def candidates(self) -> dict[str, Candidate]:
        """By the key that the page knows each by. The page never names a path."""
        found = self.search or Search("")
        every = [*filter(None, [found.about]), *found.results, *found.rejected]
        return {self.key(candidate): candidate for candidate in every}

    def key(self, candidate: Candidate) -> str:
        return f"{self.id}:{id(candidate)}"


@dataclass(slots=True)
class Conversation:
    """One browser window's."""

    turns: list[Turn] = field(default_factory=list)
    chosen: str = ""
    """The key of the result in the preview."""

    def find(self, key: object) -> Candidate:
        for turn in self.turns:
            if candidate := turn.candidates().get(str(key)):
                return candidate
        raise gr.Error("That result is no longer on show. Search again.", print_exception=False)


class SearchTab:
    def __init__(self, desk: Desk, tabs: gr.Tabs, compare: CompareTab) -> None:
        self.desk = desk
        self.index = FileIndex(desk.settings.home)
        with gr.Tab("Search", id="search") as tab, gr.Row(elem_id="search"):
            with gr.Column(scale=0, min_width=270, elem_id="search-side"):
                FoldersPane(desk, self.index, tabs, tab)
            with gr.Column(scale=5, min_width=480, elem_id="search-chat"):
                self._lay_out_chat()
            with gr.Column(scale=3, min_width=300, elem_id="search-preview"):
                self.preview = PreviewPane(desk, self.index)
        self._connect()
        compare.receive(self.outbox.change, lambda parcel: parcel[1], [self.outbox])

    def _lay_out_chat(self) -> None:
        self.conversation = gr.State(Conversation())
        self.outbox = gr.State(("", []))
        self.chat = panel(_show(Conversation()), "chat", script="search_chat.js")
        with gr.Row(elem_id="asking"):
            self.message = gr.Textbox(
                label="What are you looking for?",
                placeholder="The boiler shop drawing from last spring",
                container=False,
                max_lines=1,
                elem_id="question",
            )
            self.send = gr.Button("Search", variant="primary", size="md", scale=0, min_width=90)
        with gr.Row(elem_id="search-options"):
            self.verify = gr.Checkbox(label="Open the files to verify them", container=False)
            self.target = gr.Number(3, label="Stop after", precision=0, elem_id="target")
            self.reset = gr.Button("New search", size="sm", scale=0, min_width=100)

    def _connect(self) -> None:
        state = self.conversation
        outputs = [self.chat, self.message, self.outbox, *self.preview.outputs]
        quiet: dict[str, Any] = {"outputs": outputs, "show_progress": "hidden"}
        every: dict[str, Any] = {**quiet, "trigger_mode": "multiple"}
        asked = [state, self.message, self.verify, self.target]
        gr.on([self.message.submit, self.send.click], self._ask, asked, **every)
        self.chat.input(self._act, state, **every)
        self.reset.click(self._forget, state, **quiet)

    def _ask(
        self, conversation: Conversation, message: str, verify: bool, target: int | None
    ) -> Iterator[Updates]:
        if not message.strip():
            yield {self.message: ""}
            return
        count = max(1, target or 1) if verify else 0
        latest = conversation.turns[-1].candidates() if conversation.turns else {}
        chosen = latest.get(conversation.chosen)
        about = Path(chosen.entry.path) if chosen and chosen.role == "submittal" else None
        yield {self.message: ""}
        yield from self._answer(conversation, message, count, about)

    def _act(self, conversation: Conversation, event: gr.EventData) -> Iterator[Updates]:
        candidate = conversation.find(event.key)
        if event.action == "companions":
            message = f"{COMPANIONS}: {printable(candidate.entry.name)}"
            yield from self._answer(conversation, message, 0, Path(candidate.entry.path))
        elif event.action == "compare":
            yield self._send([candidate])
        elif event.action == "compare-all":
            turn = next(turn for turn in conversation.turns if event.key in turn.candidates())
            yield self._send(list(turn.candidates().values()))
        else:
            conversation.chosen = event.key
            yield {self.chat: _show(conversation)}
            shown = self.preview.show(candidate)
            if conversation.chosen == event.key:  # A later click may have been quicker.
                yield shown

    def _answer(
        self, conversation: Conversation, message: str, verify: int, about: Path | None
    ) -> Iterator[Updates]:
        if any(turn.message == message and not turn.done for turn in conversation.turns):
            yield {self.chat: _show(conversation)}  # A double click.
            return
        earlier = [turn.search for turn in conversation.turns if turn.done and not turn.error]
        turn = Turn(message, bool(verify))
        conversation.turns[:] = [*conversation.turns[1 - KEPT_TURNS :], turn]
        news: SimpleQueue[None] = SimpleQueue()

        def tell(search: Search) -> None:
            turn.search = search
            news.put(None)

        def work() -> None:
            previous = earlier[-1] if earlier else None
            try:
                turn.search = self.desk.executor.search(
                    message, verify=verify, previous=previous, about=about, progress=tell
                )
            except SpecdeskError as error:
                turn.error = str(error)
            except Exception:
                log.error("A search failed", traceback=traceback.format_exc())
                turn.error = "Specdesk met a fault of its own. The Logs tab has the details."
            turn.done = True
            news.put(None)

        threading.Thread(target=in_this_run(work), daemon=True).start()
        while not turn.done:
            if news.empty():
                yield {self.chat: _show(conversation)}
            news.get()
        yield from self._conclude(conversation, turn)

    def _conclude(self, conversation: Conversation, turn: Turn) -> Iterator[Updates]:
        if not conversation.turns or conversation.turns[-1] is not turn:
            yield {self.chat: _show(conversation)}  # The user has gone on to another search.
            return
        found = turn.search
        first = found.results[0] if found and found.results and not turn.error else None
        conversation.chosen = turn.key(first) if first else ""
        yield {self.chat: _show(conversation)}
        if found and found.about and len(found.results) == 2 and not found.notices:
            yield self._send([found.about, *found.results])
        yield self.preview.show(first)

    def _send(self, candidates: list[Candidate]) -> Updates:
        try:
            paths = [self.preview.admit(candidate) for candidate in candidates]
        except SpecdeskError as error:
            return self.preview.refuse(error)
        return {self.outbox: (uuid.uuid4().hex, paths)}

    def _forget(self, conversation: Conversation) -> Updates:
        conversation.turns.clear()
        conversation.chosen = ""
        return {self.chat: _show(conversation), **self.preview.show(None)}


def _show(conversation: Conversation) -> str:
    html = render("search_chat.html", chat=conversation, describe=describe, companions=COMPANIONS)
    return printable(html)
