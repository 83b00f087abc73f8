"""The Write tab: a request in, a Word document out. Beside it, the library and the memory."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from agents.authoring.model import PASS_MARK
from app.access.current import current_user
from app.desk import Desk
from app.library import open_library
from app.tabs.opener import Opener, Updates, nothing_more
from app.tabs.write_library import LibraryPane
from app.tabs.write_memory import MemoryPane
from app.tabs.write_preview import preview
from app.web import alert, panel, render
from core.documents.source import load
from services.store.job import Job
from services.store.memory import DEFAULT_SESSION, Memory
from utils.errors import SpecdeskError

WRITE, MARKDOWN = "Write it for me", "Render my Markdown"
ASK, INDEX, WEB = "Ask me when unsure", "Use the indexed folders", "Search the web"
REVIEWS_OFFERED = 30
_PROMPTS = {
    WRITE: (
        "What should be written?",
        "An RFI to the architect about the boiler flue's route, with a table of the clearances "
        "in the attached submittal.",
        "Write",
    ),
    MARKDOWN: (
        "Markdown",
        "# Title\n\n**To:** Dana\n**From:** Lee\n\n## Summary\n\nType here, or attach a .md file "
        "and its pictures.",
        "Render",
    ),
}


@dataclass(slots=True)
class Window:
    job_id: str = ""
    showing: object = None
    """Replaced whenever the window turns to another job, which ends the following of this one."""


class WriteTab:
    def __init__(self, desk: Desk, opener: Opener) -> None:
        self._desk, self._opener = desk, opener
        with gr.Tab("Write", id="write") as tab:
            self._window = gr.State(Window())
            with gr.Tabs(elem_id="write-panes") as self._panes:
                with gr.Tab("New document", id="new") as new, gr.Row(elem_classes="beside"):
                    with gr.Column(scale=0, min_width=400):
                        self._lay_out_request()
                    with gr.Column(min_width=560, elem_id="write-outputs"):
                        self._lay_out_result()
                LibraryPane(desk, tab)
                MemoryPane(desk, tab)
        self._connect(tab, new)

    def _lay_out_request(self) -> None:
        label, hint, action = _PROMPTS[WRITE]
        self._mode = gr.Radio(list(_PROMPTS), value=WRITE, label="How", container=False)
        self._model = panel("", "write-model")
        self._request = gr.Textbox(
            label=label, placeholder=hint, lines=6, max_lines=18, elem_id="write-request"
        )
        self._files = gr.File(file_count="multiple", show_label=False, elem_id="write-files")
        with gr.Group() as self._choices:
            self._allowed = gr.CheckboxGroup(
                [ASK, INDEX, WEB],
                value=[ASK, INDEX],
                label="The team may",
                info="Web searches are made from your request alone, never from your files.",
            )
            self._reviews = gr.Dropdown(
                label="Reviews to draw on", multiselect=True, elem_id="write-reviews"
            )
            self._session = gr.Dropdown(
                [DEFAULT_SESSION],
                label="Session",
                info="Facts are remembered by session. Type a name to start one for a project.",
                allow_custom_value=True,
                elem_id="write-session",
            )
        self._start = gr.Button(action, variant="primary", elem_id="write-start")

    def _lay_out_result(self) -> None:
        self._status = panel(render("write_welcome.html"), "write-status")
        with gr.Column(visible=False, elem_id="write-question") as self._asking:
            self._reply = gr.Textbox(label="Your answer", lines=3, elem_id="write-reply")
            with gr.Row(elem_classes="actions"):
                self._send = gr.Button("Answer", variant="primary", size="md")
                self._skip = gr.Button("Assume, and say so in the document", size="md")
        with gr.Row(visible=False, elem_classes="actions") as self._running:
            self._cancel = gr.Button("Cancel", size="md", elem_id="write-cancel")
        self._preview = panel("", "write-preview")

    def _connect(self, tab: gr.Tab, new: gr.Tab) -> None:
        shown = [self._status, self._asking, self._running, self._preview, self._start]
        shown += [self._reply, self._opener.address]
        quiet: dict[str, Any] = {"show_progress": "hidden"}
        form = [self._mode, self._request, self._files, self._allowed, self._reviews, self._session]
        self._start.click(self._submit, [self._window, *form], shown, **quiet)
        self._send.click(self._answer, [self._window, self._reply], shown, **quiet)
        self._skip.click(self._answer, self._window, shown, **quiet)
        self._cancel.click(self._stop, self._window, shown, **quiet)
        offered = [self._model, self._reviews, self._session, self._choices]
        offered += [self._request, self._start]
        events = [tab.select, new.select, self._mode.change]
        gr.on(events, self._offer, self._mode, offered, trigger_mode="always_last", **quiet)
        outputs = [*shown, *offered, self._panes, self._mode, self._allowed, self._files]
        self._opener.on(
            "document", tab="write", show=self._reopen, inputs=[self._window], outputs=outputs
        )

    def _offer(self, mode: str, request: str | None = None) -> Updates:
        user_id, store = current_user().id, self._desk.store
        label, hint, action = _PROMPTS[mode]
        compared = store.jobs.recent(user_id, "compare", words="completed", limit=REVIEWS_OFFERED)
        reviews = [(f"{job.created_at:%d %b}: {job.title[:70]}", job.id) for job in compared]
        sessions = [one["session_id"] for one in Memory(store.database, user_id).sessions()]
        warning = ""
        if mode == WRITE and self._desk.settings.endpoint is None:
            text = f'Enter one under Settings. "{MARKDOWN}" and the library work without one.'
            warning = render("alert.html", tone="warn", heading="Writing needs a model.", text=text)
        typed: dict[str, Any] = {} if request is None else {"value": request}
        return {
            self._model: warning,
            self._reviews: gr.update(choices=reviews, visible=bool(reviews)),
            self._session: gr.update(choices=list(dict.fromkeys([DEFAULT_SESSION, *sessions]))),
            self._choices: gr.update(visible=mode == WRITE),
            self._request: gr.update(label=label, placeholder=hint, **typed),
            self._start: gr.update(value=action),
        }

    def _submit(
        self,
        window: Window,
        mode: str,
        request: str | None,
        uploads: list[str] | None,
        allowed: list[str],
        reviews: list[str] | None,
        session: str | None,
    ) -> Iterator[Updates]:
        user_id = current_user().id
        options: dict[str, Any] = {"from_markdown": True}
        if mode == WRITE:
            options = {"web": WEB in allowed, "no_index": INDEX not in allowed}
            options |= {"unattended": ASK not in allowed, "reviews": reviews or []}
            options |= {"session": session or DEFAULT_SESSION}
        window.showing = None
        try:
            files = [
                (
                    self._desk.upload(user_id, path.name, load(path, path.name)).id,
                    "template" if path.suffix.lower() == ".dotx" else None,
                )
                for path in map(Path, uploads or [])
            ]
            job = self._desk.jobs.submit(
                user_id, "document", request=request or "", files=files, options=options
            )
        except SpecdeskError as error:
            yield self._only(alert(error))
            return
        yield from self._follow(window, job.id)

    def _answer(self, window: Window, reply: str | None = "") -> Iterator[Updates]:
        with contextlib.suppress(SpecdeskError):  # Another window answered; following shows it.
            self._desk.jobs.answer(
                current_user().id, window.job_id, (reply or "").strip() or "Skip"
            )
        yield from self._follow(window, window.job_id)

    def _stop(self, window: Window) -> Iterator[Updates]:
        with contextlib.suppress(SpecdeskError):  # It has just ended.
            self._desk.jobs.cancel(current_user().id, window.job_id)
        yield from self._follow(window, window.job_id)

    def _reopen(self, job: Job, window: Window) -> Iterator[Updates]:
        options = job.options
        mode = MARKDOWN if options.get("from_markdown") else WRITE
        given = {ASK: not options.get("unattended"), INDEX: not options.get("no_index")}
        allowed = [name for name, on in (given | {WEB: options.get("web")}).items() if on]
        offered = self._offer(mode, job.request)
        offered[self._session]["value"] = options.get("session", DEFAULT_SESSION)
        known = [job_id for _, job_id in offered[self._reviews]["choices"]]
        offered[self._reviews]["value"] = [
            one for one in options.get("reviews", []) if one in known
        ]
        files = self._desk.store.files
        copies = [files.copy_to(job.owner_id, one.id, self._desk.scratch()) for one in job.inputs]
        offered[self._files] = list(map(str, copies)) or None
        yield offered | {
            self._mode: mode,
            self._allowed: allowed,
            self._panes: gr.Tabs(selected="new"),
        }
        yield from self._follow(window, job.id)

    def _follow(self, window: Window, job_id: str) -> Iterator[Updates]:
        window.job_id, window.showing = job_id, (showing := object())
        yield {self._opener.address: job_id, self._reply: ""}
        try:
            for job in self._desk.jobs.follow(current_user().id, job_id):
                if window.showing is not showing:
                    yield nothing_more(self._status)
                    return
                yield self._conclude(job) if job.ended else self._under_way(job)
        except SpecdeskError as error:
            yield self._only(alert(error))

    def _under_way(self, job: Job) -> Updates:
        load = self._desk.jobs.load
        idle = job.status == "queued" and load is not None and not load.workers
        return self._only(render("write_plan.html", job=job, idle=idle)) | {
            self._asking: gr.update(visible=job.question is not None),
            self._running: gr.update(visible=True),
            self._start: gr.update(interactive=job.question is not None),
        }

    def _conclude(self, job: Job) -> Updates:
        if job.status == "failed":
            raise SpecdeskError("The document was not written.", job.error or "")
        if job.status == "cancelled":
            return self._only(render("alert.html", tone="plain", heading="Cancelled.", text=""))
        store, file = self._desk.store, job.artifacts[0]
        filed = open_library(store, self._desk.settings.home, job.owner_id).filed_as(job.id)
        summary = render("write_result.html", job=job, filed=filed, pass_mark=PASS_MARK)
        page = preview(store.files.read(job.owner_id, file.id), file.name)
        return self._only(summary) | {self._preview: page}

    def _only(self, status: str) -> Updates:
        return {
            self._status: status,
            self._asking: gr.update(visible=False),
            self._running: gr.update(visible=False),
            self._preview: "",
            self._start: gr.update(interactive=True),
        }
