"""The Compare tab: files in, and their review on the workbench."""

import contextlib
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import gradio as gr

from app.access.current import current_user
from app.desk import Desk
from app.jobs.project import current_project, open_entry
from app.jobs.reviews import recent_reviews, same_review
from app.tabs.compare_tray import Entry, Tray
from app.tabs.opener import Opener, Updates, nothing_more
from app.web import alert, panel, render
from core.reports.table import COLUMNS
from core.reports.wording import ROLES
from core.review.model import Input, Role
from core.review.tags import tag_key
from services.store.job import Job
from utils.errors import NotFound, SpecdeskError
from utils.logs import Log

EXAMPLE = Path(__file__).parents[2] / "examples" / "boiler"
EXAMPLE_FILES = ("schedule.pdf", "submittal.pdf", "specification.docx")
MOST_EARLIER = 40
KEEP_UNUSED = timedelta(minutes=5)
"""Long enough to submit the job. After that, a file goes when the last job that has it does."""

log = Log("Desk")


class CompareTab:
    def __init__(self, desk: Desk, tabs: gr.Tabs, opener: Opener) -> None:
        self.desk = desk
        self.opener = opener
        self.tabs = tabs
        with gr.Tab("Compare", id="compare"), gr.Row(elem_id="compare"):
            with gr.Column(scale=0, min_width=310, elem_id="inputs"):
                self._lay_out_inputs()
            with gr.Column(min_width=640, elem_id="outputs"):
                self._lay_out_outputs()
        self._connect()

    def receive(
        self,
        trigger: Callable[..., Any],
        pick: Callable[..., Iterable[Path]],
        inputs: Sequence[Any],
    ) -> None:
        """Let another tab send files here: `compare.receive(button.click, pick, [results])`.

        On `trigger`, `pick` gets the values of `inputs` and returns the files to add, and this tab
        comes forward. The files are read where they lie, so `pick` must vouch for each path.
        """

        def take(tray: Tray, *values: Any) -> Updates:
            return {self.tabs: gr.Tabs(selected="compare"), **self._take(tray, pick(*values))}

        self._then_identify(trigger(take, [self.tray, *inputs], [self.tabs, *self._panels]))

    def _lay_out_inputs(self) -> None:
        self.tray = gr.State(Tray())
        self.drop = gr.File(file_count="multiple", show_label=False, height=132, elem_id="drop")
        self.files = panel(self._list_files(Tray()), "files", script="files.js")
        with gr.Accordion("Equipment model (optional)", open=False, elem_id="selection"):
            self.select = gr.Textbox(
                label="Submitted model",
                info="For a catalogue that marks none. One to a line: MODEL, or TAG=MODEL.",
                placeholder="B-1=EC-1500",
                lines=2,
            )
        self.start = gr.Button("Compare", variant="primary", elem_id="start")
        with gr.Row():
            self.example = gr.Button("Try the example", size="md", min_width=120)
            self.clear = gr.Button("Clear", size="md", min_width=120)

    def _lay_out_outputs(self) -> None:
        self.progress = panel(render("welcome.html"), "progress")
        self.cancel = gr.Button("Cancel", size="md", visible=False, elem_id="cancel-job")
        self.table = panel("", "findings", script="workbench.js")

    def _connect(self) -> None:
        self._panels: list[Any] = [self.files, self.progress, self.table]
        self._panels += [self.start, self.example, self.cancel, self.opener.address]
        everything = [*self._panels, self.drop, self.select]
        quiet: dict[str, Any] = {"outputs": everything, "show_progress": "hidden"}
        every: dict[str, Any] = {**quiet, "trigger_mode": "multiple"}
        self._then_identify(self.drop.upload(self._add, [self.tray, self.drop], **every))
        self._then_identify(self.files.input(self._edit, self.tray, **every))
        self.clear.click(self._empty, self.tray, **quiet)
        self.start.click(self._compare, [self.tray, self.select], **quiet)
        self.example.click(self._show_example, self.tray, **quiet)
        self.cancel.click(self._cancel, self.tray, show_progress="hidden")
        self.table.input(self._act, [self.tray, self.select], **quiet)
        for kind in ("compare", "project"):
            self.opener.on(
                kind, tab="compare", show=self._reopen, inputs=[self.tray], outputs=everything
            )

    def _then_identify(self, event: Any) -> None:
        # By default Gradio drops an event whose handler is busy, as it is while a scan is read.
        event.success(
            self._identify, self.tray, self._panels, show_progress="hidden", trigger_mode="multiple"
        )

    def _add(self, tray: Tray, uploads: list[str] | None) -> Updates:
        return {self.drop: None, **self._take(tray, map(Path, uploads or []))}

    def _take(self, tray: Tray, paths: Iterable[Path]) -> Updates:
        names = ", ".join(path.name for path in tray.add(paths))
        if not names:
            return self._changed(tray)
        heading, text = f"Already in the list: {names}.", "If you meant another file, add that one."
        warning = render("alert.html", tone="warn", heading=heading, text=text)
        return self._changed(tray) | {self.progress: warning}

    def _edit(self, tray: Tray, edit: gr.EventData) -> Updates:
        if edit.id == "project":
            tray.is_project = bool(edit.role)
        elif edit.id == "earlier":
            tray.earlier = str(edit.role) or None
        for entry in [entry for entry in tray.entries if entry.id == edit.id]:
            if edit.role == "remove":
                tray.entries.remove(entry)
                tray.previous = None
            else:
                entry.chosen = edit.role if edit.role in ROLES else None
        return self._changed(tray)

    def _empty(self, tray: Tray) -> Updates:
        tray.start_afresh([])
        return {self.select: "", **self._changed(tray)}

    def _changed(self, tray: Tray) -> Updates:
        """A review of other files must not stay on show beside these."""
        tray.showing = None
        welcome = self._instead_of_review(render("welcome.html"))
        return {self.files: self._list_files(tray), self.opener.address: "", **welcome}

    def _instead_of_review(self, html: str, busy: bool = False) -> Updates:
        return {
            self.progress: html,
            self.table: "",
            self.cancel: gr.Button(visible=False),
            **{button: gr.Button(interactive=not busy) for button in (self.start, self.example)},
        }

    def _identify(self, tray: Tray) -> Updates:
        entries = list(tray.entries)
        try:
            if entries:
                _note_findings(entries, self.desk.executor.identify(self._given(entries)))
        except Exception as error:
            return {self.progress: alert(_explain(error))}
        return {self.files: self._list_files(tray)}

    def _show_example(self, tray: Tray) -> Iterator[Updates]:
        tray.start_afresh([Entry(EXAMPLE / name) for name in EXAMPLE_FILES])
        yield {self.select: "", self.files: self._list_files(tray)}
        yield from self._compare(tray, "", afresh=True)

    def _compare(
        self, tray: Tray, selection: str | None, afresh: bool = False
    ) -> Iterator[Updates]:
        entries = list(tray.entries)
        if not entries:
            nothing = SpecdeskError("There are no files yet.", "Drop them on the left.")
            yield self._instead_of_review(alert(nothing))
            return
        tray.showing = showing = object()
        yield self._instead_of_review(_show_stages(["Storing the files"], 0), busy=True)
        select = [line.strip() for line in (selection or "").splitlines() if line.strip()]
        try:
            # An earlier review's decisions are found by the files' roles, so wait for those.
            if not (afresh or tray.previous or all(entry.found for entry in entries)):
                _note_findings(entries, self.desk.executor.identify(self._given(entries)))
            job = self._submit(tray, entries, select) if tray.showing is showing else None
        except Exception as error:
            yield self._instead_of_review(alert(_explain(error)))
            return
        if job and tray.showing is showing:
            yield from self._follow(tray, job)
        else:
            yield nothing_more(self.opener.address)

    def _submit(self, tray: Tray, entries: list[Entry], select: list[str]) -> Job:
        user_id = current_user().id
        files = []
        for path, role in self._given(entries):
            with _reading(path) as content:
                files.append((self.desk.upload(user_id, path.name, content, KEEP_UNUSED).id, role))
        if tray.is_project and tray.submittals > 1:
            roles = [(id_, entry.role) for (id_, _), entry in zip(files, entries, strict=True)]
            return self.desk.jobs.submit(user_id, "project", files=roles)
        options = {"select": select} | ({"previous": tray.earlier} if tray.earlier else {})
        submit = partial(self.desk.jobs.submit, user_id, "compare", files=files, options=options)
        # Decisions are the thread's, so the same submittal must come back to it however it was
        # dropped: another day, or with an addendum.
        same = same_review(
            recent_reviews(self.desk.store, user_id),
            tray.hashes("submittal"),
            tray.hashes("schedule", "spec"),
        )
        try:
            return submit(follows=tray.previous or (same.id if same else None))
        except NotFound:  # It was deleted under History.
            return submit()

    def _given(self, entries: list[Entry]) -> list[tuple[Path, Role | None]]:
        """A reopened job's files are fetched only now, when they are to be read."""
        for entry in entries:
            if entry.stored and not entry.path.exists():
                self.desk.store.files.copy_to(current_user().id, entry.stored, entry.path.parent)
        return [(entry.path, entry.chosen) for entry in entries]

    def _reopen(self, job: Job, tray: Tray) -> Iterator[Updates]:
        tray.start_afresh(
            [
                Entry(self.desk.scratch() / file.name, cast(Role | None, file.role), stored=file.id)
                for file in job.inputs
            ]
        )
        tray.earlier, tray.is_project = job.options.get("previous") or None, job.kind == "project"
        if tray.is_project:
            for entry, file in zip(tray.entries, job.inputs, strict=True):
                entry.found = Input(file.name, entry.chosen or "submittal", file.sha256)
        select = "\n".join(job.options.get("select", []))
        yield {self.select: select, self.files: self._list_files(tray)}
        yield from self._follow(tray, job)

    def _follow(self, tray: Tray, job: Job) -> Iterator[Updates]:
        """Until the job ends or this window turns to other files. The job goes on either way."""
        tray.showing = showing = object()
        tray.previous = job.id
        yield {self.opener.address: job.id}
        stages: list[str] = []
        states = self.desk.jobs.follow(job.owner_id, job.id)
        try:
            for job in states:
                if tray.showing is not showing:
                    yield nothing_more(self.opener.address)
                    return
                if not job.ended:
                    stages += [job.current_step] * (job.current_step not in stages[-1:])
                    html = _show_stages(stages, job.progress, self._note(job))
                    cancel = {self.cancel: gr.Button(visible=True)}
                    yield self._instead_of_review(html, busy=True) | cancel
            shown = self._conclude(tray, job)
        except Exception as error:
            shown = self._instead_of_review(alert(_explain(error)))
        yield shown | {self.files: self._list_files(tray)}

    def _note(self, job: Job) -> str:
        load = self.desk.jobs.load
        if job.status == "queued" and load and not load.workers:
            return "No worker is running. The job is kept, and starts as soon as one is."
        return "You may close this page. The review goes on, and History keeps it."

    def _cancel(self, tray: Tray) -> None:
        with contextlib.suppress(SpecdeskError):  # It has just ended, which the page will show.
            self.desk.jobs.cancel(current_user().id, tray.previous or "")

    def _conclude(self, tray: Tray, job: Job) -> Updates:
        if job.status == "failed":
            raise SpecdeskError("The review failed.", job.error or "")
        if job.status == "cancelled":
            words = {"heading": "Cancelled.", "text": "Press Compare to run it again."}
            return self._instead_of_review(render("alert.html", tone="plain", **words))
        if job.kind == "project":
            project, _ = current_project(self.desk.store, job)
            html = render("project.html", job_id=job.id, project=project)
        else:
            _note_findings(tray.entries, [Input(**own) for own in (job.result or {})["inputs"]])
            html = render("findings.html", job_id=job.id, columns=COLUMNS)
        return self._instead_of_review("") | {self.table: html}

    def _act(self, tray: Tray, selection: str | None, event: gr.EventData) -> Iterator[Updates]:
        """What the workbench cannot do by itself, because it changes the files or starts a job."""
        try:
            job = self.desk.jobs.get(current_user().id, str(event.job))
            if event.action == "resubmittal":
                yield self._await_resubmittal(tray, job)
            elif event.action == "entry":
                yield from self._reopen(open_entry(self.desk, job, int(event.entry)), tray)
            else:  # A model was chosen, which must not be overruled by one that was typed before.
                lines = (selection or "").splitlines() if event.tag else []
                kept = [
                    own for own in lines if tag_key(own.rpartition("=")[0]) != tag_key(event.tag)
                ]
                yield {self.select: "\n".join(kept)}
                yield from self._compare(tray, "\n".join(kept))
        except Exception as error:
            yield self._instead_of_review(alert(_explain(error)))

    def _await_resubmittal(self, tray: Tray, job: Job) -> Updates:
        tray.start_afresh([entry for entry in tray.entries if entry.role != "submittal"])
        tray.earlier = job.id
        words = {"heading": "Drop the resubmittal on the left.", "text": "Then press Compare."}
        hint = render("alert.html", tone="plain", **words)
        return self._changed(tray) | {self.progress: hint, self.select: ""}

    def _list_files(self, tray: Tray) -> str:
        earlier = []
        if tray.entries:
            with contextlib.suppress(SpecdeskError):  # The files matter more than this choice.
                earlier = _earlier_choices(recent_reviews(self.desk.store, current_user().id), tray)
        values = {"entries": tray.entries, "submittals": tray.submittals, "earlier": earlier}
        return render("files.html", tray=tray, **values)


def _earlier_choices(jobs: list[Job], tray: Tray) -> list[Job]:
    """The latest run of each review of another submittal."""
    own = tray.hashes("submittal")
    latest = {job.thread_id: job for job in reversed(jobs)}
    others = [
        job
        for job in jobs
        if latest[job.thread_id] is job and own.isdisjoint(file.sha256 for file in job.inputs)
    ][:MOST_EARLIER]
    return others + [job for job in jobs if job.id == tray.earlier and job not in others]


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as content:
            yield content
    except OSError as error:
        raise SpecdeskError(
            f"{path.name} cannot be read: {error.strerror}.", "Remove it, and add it again."
        ) from error


def _note_findings(entries: list[Entry], inputs: list[Input]) -> None:
    for entry, found in zip(entries, inputs, strict=False):
        entry.found = found


def _show_stages(stages: list[str], done: float, note: str = "") -> str:
    return render("progress.html", stages=stages[-8:], percent=round(100 * done), note=note)


def _explain(error: Exception) -> SpecdeskError:
    if isinstance(error, SpecdeskError):
        return error
    log.error("A review failed", traceback="".join(traceback.format_exception(error)))
    return SpecdeskError(
        "Specdesk met a fault of its own, and your files are unchanged.",
        "The Logs tab has the details to report.",
    )
