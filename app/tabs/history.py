"""The History tab: every job of the user's, to reopen, download, cancel or delete."""

from dataclasses import dataclass
from typing import Any

import gradio as gr

from app.access.current import current_user
from app.desk import Desk
from app.jobs.registry import KINDS, find_kind
from app.tabs.opener import Opener, Updates
from app.web import alert, panel, render
from utils.errors import SpecdeskError
from utils.limits import MEGABYTE

PAGE_JOBS = 25
REFRESH_SECONDS = 2
STATUSES = {
    "queued": ("Queued", "plain"),
    "running": ("Running", "plain"),
    "needs_input": ("Needs your answer", "warn"),
    "completed": ("Completed", "good"),
    "failed": ("Failed", "bad"),
    "cancelled": ("Cancelled", "not_applicable"),
}


@dataclass(slots=True)
class View:
    """One browser window's."""

    words: str = ""
    page: int = 0


class HistoryTab:
    def __init__(self, desk: Desk, tabs: gr.Tabs, opener: Opener) -> None:
        self._desk, self._opener = desk, opener
        with gr.Tab("History", id="history") as tab:
            words = gr.Textbox(
                label="Find a job",
                placeholder="Find by file name, equipment, action or status",
                container=False,
                max_lines=1,
                elem_id="history-words",
            )
            self._listing = panel("", "history", script="history.js")
            view = gr.State(View())
            timer = gr.Timer(REFRESH_SECONDS, active=False)

        def follow(picked: gr.SelectData) -> gr.Timer:
            return gr.Timer(active=picked.value == "History")

        quiet: dict[str, Any] = {"show_progress": "hidden"}
        tabs.select(follow, outputs=timer, **quiet)
        gr.on([tab.select, timer.tick], self._show, view, self._listing, **quiet)
        words.change(self._find, [view, words], self._listing, trigger_mode="always_last", **quiet)
        outputs = [self._listing, opener.wanted]
        self._listing.input(self._act_on_job, view, outputs, trigger_mode="multiple", **quiet)

    def _find(self, view: View, words: str | None) -> str:
        view.words, view.page = (words or "")[:200], 0
        return self._show(view)

    def _act_on_job(self, view: View, event: gr.EventData) -> Updates:
        user_id, job_id = current_user().id, str(event.id)
        if event.action == "open":
            return {self._opener.wanted: self._opener.ask_for(job_id)}
        try:
            if event.action == "delete":
                self._desk.jobs.delete(user_id, job_id)
            elif event.action == "cancel":
                self._desk.jobs.cancel(user_id, job_id)
            else:
                view.page = max(0, view.page + (1 if event.action == "older" else -1))
        except SpecdeskError:
            gr.Warning("That job has ended, or was deleted, in the meantime.")
        return {self._listing: self._show(view)}

    def _show(self, view: View) -> str:
        user_id, store = current_user().id, self._desk.store
        try:
            offset = view.page * PAGE_JOBS
            jobs = store.jobs.recent(user_id, words=view.words, limit=PAGE_JOBS + 1, offset=offset)
            used = store.files.used_bytes(user_id)
        except SpecdeskError as error:
            return alert(error)
        if view.page and not jobs:
            view.page -= 1
            return self._show(view)
        hosting = self._desk.hosting
        return render(
            "history.html",
            jobs=jobs[:PAGE_JOBS],
            more=len(jobs) > PAGE_JOBS,
            view=view,
            statuses=STATUSES,
            labels={name: find_kind(name).label for name in KINDS},
            opens=self._opener.knows,
            megabytes=(used / MEGABYTE, hosting.storage_bytes // MEGABYTE),
            days=hosting.keep and hosting.keep.days,
        )
