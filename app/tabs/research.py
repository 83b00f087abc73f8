"""The Research tab: a question in, a report with its evidence out, and questions that follow."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from agents.research import document
from agents.research.model import PASS_MARK, SOURCES, Report
from app.access.current import current_user
from app.desk import Desk
from app.tabs.opener import Opener, Updates, nothing_more
from app.web import alert, panel, render
from core.word.inline import web_address
from services.store.job import Job
from utils.errors import SpecdeskError

THREAD_SHOWN = 30


@dataclass(slots=True)
class Window:
    job_id: str = ""
    answered: str = ""
    """The job that a follow-up goes on from: the last one shown that completed."""
    turn: int = 0
    """Counts the jobs shown, so that the following of an earlier one ends."""


class ResearchTab:
    def __init__(self, desk: Desk, opener: Opener) -> None:
        self._desk, self._opener = desk, opener
        with gr.Tab("Research", id="research") as tab, gr.Row(elem_id="research"):
            self._window = gr.State(Window())
            with gr.Column(scale=0, min_width=400):
                self._lay_out_question()
            with gr.Column(min_width=560):
                self._report = panel(render("research_welcome.html"), "research-report", "cite.js")
                self._cancel = gr.Button("Cancel", visible=False, elem_id="research-cancel")
        self._connect(tab)

    def _lay_out_question(self) -> None:
        self._model = panel("", "research-model")
        self._question = gr.Textbox(
            label="What do you want to know?",
            placeholder="What do our past specifications and the literature say about condensing "
            "boiler turndown?",
            lines=4,
            max_lines=12,
        )
        with gr.Group():
            self._sources = gr.CheckboxGroup(
                [(label, key) for key, label in SOURCES.items()],
                value=["local"],
                label="Look in",
                info="All but the indexed files are sent search words made from your question.",
            )
            self._share = gr.Checkbox(label="Text from my files may shape those search words")
        with gr.Row(elem_id="research-actions"):
            self._start = gr.Button("Research", variant="primary", elem_id="research-start")
            self._further = gr.Button("Ask as a follow-up", visible=False)
        self._thread = panel("", "research-thread", script="write_actions.js")

    def _connect(self, tab: gr.Tab) -> None:
        shown = [self._report, self._thread, self._cancel, self._start, self._further]
        shown += [self._question, self._sources, self._share, self._opener.address]
        form = [self._window, self._question, self._sources, self._share]
        quiet: dict[str, Any] = {"show_progress": "hidden"}
        self._start.click(self._ask_anew, form, shown, **quiet)
        self._further.click(self._ask_further, form, shown, **quiet)
        self._cancel.click(self._abandon, self._window, shown, **quiet)
        self._thread.input(self._turn_to, None, self._opener.wanted, **quiet)
        tab.select(self._say_model, outputs=self._model, **quiet)
        outputs = [*shown, self._model]
        self._opener.on(
            "research", tab="research", show=self._restore, inputs=[self._window], outputs=outputs
        )

    def _say_model(self) -> str:
        if self._desk.settings.endpoint:
            return ""
        text = "You get a digest of cited passages. For a written report, set one under Settings."
        return render("alert.html", tone="plain", heading="No model is set.", text=text)

    def _ask_anew(
        self, window: Window, question: str | None, sources: list[str], share: bool
    ) -> Iterator[Updates]:
        yield from self._ask(window, question, {"sources": sources, "share_local": share})

    def _ask_further(
        self, window: Window, question: str | None, sources: list[str], share: bool
    ) -> Iterator[Updates]:
        options = {"sources": sources, "share_local": share, "previous": window.answered}
        yield from self._ask(window, question, options)

    def _ask(self, window: Window, text: str | None, options: dict[str, Any]) -> Iterator[Updates]:
        try:
            job = self._desk.jobs.submit(
                current_user().id,
                "research",
                request=text or "",
                options=options,
                follows=options.get("previous"),
            )
        except SpecdeskError as error:  # The report that is being read stays.
            problem = render("alert.html", tone="bad", heading=error.cause, text=error.remedy)
            yield {self._thread: problem + self._listing(window.job_id)}
            return
        yield from self._watch(window, job)

    def _abandon(self, window: Window) -> Iterator[Updates]:
        user_id = current_user().id
        with contextlib.suppress(SpecdeskError):  # It has just ended, and that is being shown.
            yield from self._watch(window, self._desk.jobs.cancel(user_id, window.job_id))

    def _turn_to(self, event: gr.EventData) -> Any:
        return self._opener.ask_for(str(event.id))

    def _restore(self, job: Job, window: Window) -> Iterator[Updates]:
        yield {
            self._model: self._say_model(),
            self._question: "" if job.status == "completed" else job.request,
            self._sources: job.options.get("sources", ["local"]),
            self._share: job.options.get("share_local", False),
        }
        yield from self._watch(window, job)

    def _watch(self, window: Window, job: Job) -> Iterator[Updates]:
        window.job_id, window.answered = job.id, job.options.get("previous") or ""
        turn = window.turn = window.turn + 1
        yield {self._opener.address: job.id, self._thread: self._listing(job.id)}
        try:
            for now in self._desk.jobs.follow(current_user().id, job.id):
                if window.turn != turn:
                    yield nothing_more(self._opener.address)
                    return
                yield self._ended(window, now) if now.ended else self._waiting(window, now)
        except SpecdeskError as error:
            yield self._show(window, alert(error))

    def _waiting(self, window: Window, job: Job) -> Updates:
        load = self._desk.jobs.load
        idle = job.status == "queued" and load is not None and not load.workers
        return self._show(window, render("write_plan.html", job=job, idle=idle), busy=True)

    def _ended(self, window: Window, job: Job) -> Updates:
        if job.status == "cancelled":
            page = render("alert.html", tone="plain", heading="Cancelled.", text="")
        elif job.status == "failed":
            page = alert(SpecdeskError("The research was not finished.", job.error or ""))
        else:
            report = Report.from_json(job.result)
            page = report_page(report, job)
            if report.outcome != "no_evidence":  # Otherwise the question stays, to be reworded.
                window.answered = job.id
                done: Updates = self._show(window, page) | {self._thread: self._listing(job.id)}
                done[self._question]["value"] = ""
                return done
        return self._show(window, page) | {self._thread: self._listing(job.id)}

    def _show(self, window: Window, page: str, busy: bool = False) -> Updates:
        return {
            self._report: page,
            # The box is emptied when the report comes, with whatever was typed meanwhile.
            self._question: gr.update(interactive=not busy),
            self._cancel: gr.update(visible=busy),
            self._start: gr.update(interactive=not busy),
            self._further: gr.update(visible=bool(window.answered), interactive=not busy),
        }

    def _listing(self, job_id: str) -> str:
        user_id, jobs = current_user().id, self._desk.store.jobs
        try:
            thread = jobs.get(user_id, job_id, with_result=False).thread_id
            asked = jobs.recent(user_id, "research", thread, limit=THREAD_SHOWN)
        except SpecdeskError:
            return ""
        return render("research_thread.html", jobs=asked[::-1], current=job_id)


def report_page(report: Report, job: Job) -> str:
    weak = report.failures or (report.score is not None and report.score < PASS_MARK)
    tones = {"report": "good", "digest": "plain", "no_evidence": "warn"}
    return render(
        "research_report.html",
        job=job,
        report=report,
        tone="warn" if weak else tones[report.outcome],
        evidence={one["id"]: one for one in report.evidence},
        document=document,
        names=SOURCES,
        address=web_address,
    )
