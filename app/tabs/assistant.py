"""The Assistant tab: a chat beside a canvas."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from agents.assistant.turn import CUT_SHORT
from app.access.current import current_user
from app.assistant.service import Turn
from app.desk import Desk
from app.tabs.assistant_canvas import canvas
from app.tabs.assistant_markdown import markdown_html
from app.tabs.assistant_tools import ToolsPane
from app.tabs.opener import Updates, nothing_more
from app.web import alert, panel, render
from core.documents.source import load
from services.store.chats import Chats
from services.store.memory import Memory
from utils.database import new_id, utc_now
from utils.errors import NotFound, SpecdeskError

REFRESH_SECONDS = 0.08
SHOWN_MESSAGES = 200


@dataclass(slots=True)
class Window:
    session: str = ""
    version_id: str = ""
    """On the canvas. Empty for the newest."""
    showing: object = None
    """Replaced whenever the window is drawn anew, which ends the following that came before."""


class AssistantTab:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        with gr.Tab("Assistant", id="assistant") as tab:
            window = gr.State(Window())
            with gr.Row(elem_id="assistant"):
                with gr.Column(scale=5, min_width=420, elem_id="assistant-side"):
                    self._lay_out_chat()
                with gr.Column(scale=6, min_width=480), gr.Tabs(elem_id="assistant-panes"):
                    with gr.Tab("Canvas", id="canvas"):
                        self._canvas = panel("", "canvas", script="assistant_actions.js")
                    ToolsPane(desk)
        shown = [self._bar, self._past, self._live, self._problem, self._box, self._canvas]
        quiet: dict[str, Any] = {"show_progress": "hidden", "trigger_mode": "multiple"}
        tab.select(self._enter_chat, window, shown, **quiet)
        self._box.submit(self._send_message, [window, self._box, self._web], shown, **quiet)
        self._box.stop(self._stop_reply, window, None, **quiet)
        acting = [self._bar.input, self._past.input, self._canvas.input]
        gr.on(acting, self._act_in_chat, window, shown, **quiet)

    def _lay_out_chat(self) -> None:
        self._bar = panel("", "assistant-bar", script="assistant_actions.js")
        with gr.Column(elem_id="assistant-chat"):
            self._past = panel("", "assistant-past", script="assistant_actions.js")
            self._live = panel("", "assistant-live", script="assistant_scroll.js")
        self._problem = panel("", "assistant-problem")
        self._box = gr.MultimodalTextbox(
            label="Message",
            show_label=False,
            placeholder="Ask, or attach files and say what to do with them",
            file_count="multiple",
            max_lines=8,
            max_plain_text_length=20_000,
            elem_id="assistant-box",
        )
        self._web = gr.Checkbox(
            label="Allow web searches, whose words may come from your files",
            container=False,
            elem_id="assistant-web",
        )

    def _enter_chat(self, window: Window) -> Iterator[Updates]:
        if self._desk.settings.endpoint:
            self._desk.assistant.warm()
        window.session = window.session or next(iter(self._chats().titles()), _new_session())
        yield from self._follow(window)

    def _send_message(
        self, window: Window, message: dict[str, Any] | None, web: bool
    ) -> Iterator[Updates]:
        user_id, assistant = current_user().id, self._desk.assistant
        text, paths = (message or {}).get("text") or "", (message or {}).get("files") or []
        window.session = window.session or _new_session()
        try:
            text = text if text.strip() or not paths else "What is this?"
            assistant.check(text, len(paths))
            files = [self._desk.upload(user_id, p.name, load(p, p.name)) for p in map(Path, paths)]
            assistant.send(user_id, window.session, text, [one.id for one in files], web=web)
        except SpecdeskError as error:
            yield {self._problem: alert(error)}  # What was typed stays in the box.
            return
        window.version_id = "" if files else window.version_id
        yield {self._box: gr.update(value=None)}
        yield from self._follow(window)

    def _stop_reply(self, window: Window) -> None:
        if turn := self._desk.assistant.running(current_user().id, window.session):
            turn.stop.set()

    def _act_in_chat(self, window: Window, event: gr.EventData) -> Iterator[Updates]:
        user_id, assistant = current_user().id, self._desk.assistant
        action, subject, problem = event.action, str(event.id), ""
        window.session = window.session or _new_session()  # The desk was restarted under the page.
        try:
            if action in ("show", "remove"):
                if action == "remove":
                    assistant.workspace(user_id, window.session).delete(subject)
                window.version_id = subject
                yield {self._canvas: self._drawn(window)}
                return
            if action in ("yes", "no"):
                assistant.send(user_id, window.session, action.title(), question_id=subject)
            elif action == "open":
                window.session = assistant.workspace(user_id, subject).session
            else:
                if action == "delete":
                    assistant.delete(user_id, window.session)
                window.session = _new_session()
        except NotFound:
            pass  # Another window deleted it.
        except SpecdeskError as error:
            problem = alert(error)
        yield from self._follow(window, problem)

    def _follow(self, window: Window, problem: str = "") -> Iterator[Updates]:
        window.showing = showing = object()
        turn = self._desk.assistant.running(current_user().id, window.session)
        yield self._whole(window, turn) | {self._problem: problem}
        if turn is None:
            return
        workspace = self._desk.assistant.workspace(current_user().id, window.session)
        seen, newest = 0, workspace.versions()[-1:]
        while window.showing is showing:
            news = [kind for kind, _ in turn.events[seen:]]
            seen += len(news)
            updates: Updates = {self._live: _under_way(turn)} if news else {}
            if {"tool_result", "done"} & set(news) and newest != workspace.versions()[-1:]:
                newest, window.version_id = workspace.versions()[-1:], ""
                updates[self._canvas] = self._drawn(window)
            if "done" in news:
                # A complaint that the assistant is still answering no longer holds.
                yield self._whole(window, None) | {self._problem: ""}
                return
            if updates:
                yield updates
            time.sleep(REFRESH_SECONDS)
        yield nothing_more(self._problem)

    def _whole(self, window: Window, turn: Turn | None) -> Updates:
        transcript = self._chats().read(window.session)
        if turn and transcript.entries and transcript.entries[-1].details.get("error") == CUT_SHORT:
            transcript.entries.pop()  # What would stand after a crash. The live reply is shown.
        sessions = self._chats().titles()
        for one in Memory(self._desk.store.database, current_user().id).sessions():
            sessions.setdefault(one["session_id"], one["session_id"])
        past = render(
            "assistant_past.html",
            entries=transcript.entries[-SHOWN_MESSAGES:],
            transcript=transcript,
            markdown=markdown_html,
            has_model=self._desk.settings.endpoint is not None,
        )
        return {
            self._bar: render("assistant_bar.html", sessions=sessions, current=window.session),
            self._past: past,
            self._live: _under_way(turn) if turn else "",
            self._box: gr.update(submit_btn=turn is None, stop_btn=turn is not None),
            self._canvas: self._drawn(window),
        }

    def _drawn(self, window: Window) -> str:
        workspace = self._desk.assistant.workspace(current_user().id, window.session)
        return canvas(workspace, window.version_id, self._desk.executor._reader)

    def _chats(self) -> Chats:
        return Chats(self._desk.store.database, current_user().id)


def _new_session() -> str:
    """A name that means something in the lists of the memory and the Write tab."""
    return f"Chat {utc_now():%Y-%m-%d} {new_id()[:6]}"


def _under_way(turn: Turn) -> str:
    steps: list[dict[str, Any]] = []
    text, doing = "", ""
    for kind, data in list(turn.events):
        if kind == "token":
            text += data["text"]
        elif kind == "tool_call":
            steps.append(data | {"status": "running"})
            text = ""
        elif kind == "tool_result":
            steps[-1], doing = data, ""
        elif kind == "progress":
            doing = data["text"]
    return render("assistant_live.html", steps=steps, html=markdown_html(text), doing=doing)
