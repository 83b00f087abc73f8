"""Brings a job back into the tab that made it: from History, or from the page's address."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import gradio as gr

from app.access.current import current_user
from app.desk import Desk
from app.web import panel
from services.store.job import Job
from utils.errors import SpecdeskError

Updates = dict[Any, Any]
"""New values, by component."""


def nothing_more(output: Any) -> Updates:
    """The last word of a handler that gives way to another. As a handler ends, Gradio sends what it
    last yielded once more, which would draw an old state over the new one."""
    return {output: gr.skip()}


class Opener:
    def __init__(self, desk: Desk, page: gr.Blocks) -> None:
        self._desk = desk
        self._tabs: dict[str, str] = {}
        self.address = panel("", "address", script="address.js")
        """Give it a job's id, and a reload comes back to that job. Give it "" to forget."""
        self.wanted = gr.State(("", "", ""))
        page.load(self._from_address, outputs=self.wanted, show_progress="hidden")

    def knows(self, kind: str) -> bool:
        return kind in self._tabs

    def on(
        self,
        kind: str,
        *,
        tab: str,
        show: Callable[..., Iterator[Updates]],
        inputs: Sequence[Any] = (),
        outputs: Sequence[Any],
    ) -> None:
        """When a job of this kind is opened, `tab` comes forward and `show(job, *inputs)` runs."""
        self._tabs[kind] = tab

        def open_job(wanted: tuple[str, str, str], *values: Any) -> Iterator[Updates]:
            _, wanted_kind, job_id = wanted
            if wanted_kind == kind and (job := self._find(job_id)):
                yield {self.address: job.id}
                yield from show(job, *values)
            else:
                yield {self.address: gr.skip()}

        self.wanted.change(
            open_job,
            [self.wanted, *inputs],
            list(dict.fromkeys([self.address, *outputs])),
            show_progress="hidden",
            trigger_mode="multiple",
        )

    def connect(self, tabs: gr.Tabs) -> None:
        def come_forward(wanted: tuple[str, str, str]) -> Any:
            return gr.Tabs(selected=self._tabs[wanted[1]]) if self.knows(wanted[1]) else gr.skip()

        self.wanted.change(come_forward, self.wanted, tabs, show_progress="hidden")

    def ask_for(self, job_id: str) -> Any:
        """The value of `wanted` that opens a job. It is new each time, so that it is a change."""
        job = self._find(job_id)
        return (uuid.uuid4().hex, job.kind, job.id) if job else gr.skip()

    def _from_address(self, request: gr.Request) -> Any:
        job_id = request.query_params.get("job")
        return self.ask_for(job_id) if job_id else gr.skip()

    def _find(self, job_id: str) -> Job | None:
        try:
            return self._desk.jobs.get(current_user().id, job_id)
        except SpecdeskError:
            gr.Warning("That job cannot be opened. It was deleted, or is someone else's.")
            return None
