"""The Compare tab: files in, a review and its downloads out."""

import re
import threading
import traceback
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import gradio as gr

from app.desk import Desk
from app.web import alert, panel, render
from core.reports.json_file import to_json
from core.reports.markdown import to_markdown
from core.reports.table import COLUMNS, failures, group_by_tag, total_counts
from core.reports.wording import ROLES
from core.reports.workbook import workbook_bytes
from core.review.model import Input, Review, Role
from utils.errors import SpecdeskError
from utils.files import write_atomically
from utils.logs import Log

EXAMPLE = Path(__file__).parents[2] / "examples" / "boiler"
EXAMPLE_FILES = ("schedule.pdf", "submittal.pdf", "specification.docx")

Updates = dict[Any, Any]
"""New values, by component."""

log = Log("Desk")


@dataclass(slots=True)
class Entry:
    path: Path
    chosen: Role | None = None
    """The user's correction."""
    found: Input | None = None
    """What the Receptionist took it for; None until it has looked."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def role(self) -> Role | None:
        return self.chosen or (self.found.role if self.found else None)


@dataclass(slots=True)
class Tray:
    """One browser window's files. Changed in place, so that overlapping events lose nothing."""

    entries: list[Entry] = field(default_factory=list)

    def add(self, paths: Iterable[Path]) -> list[Path]:
        """Returns those that it held already."""
        repeated = []
        for path in paths:
            # Gradio stores an upload under its content's hash: an equal path is the same file.
            if any(entry.path == path for entry in self.entries):
                repeated.append(path)
            else:
                self.entries.append(Entry(path))
        return repeated


class CompareTab:
    def __init__(self, desk: Desk, tabs: gr.Tabs) -> None:
        self.desk = desk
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
        self.files = panel(_list_files(Tray()), "files", script="files.js")
        with gr.Accordion("Choose the model (optional)", open=False, elem_id="selection"):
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
        self.summary = panel("", "summary")
        with gr.Row(visible=False, elem_id="downloads") as self.downloads:
            self.buttons = {
                "xlsx": gr.DownloadButton("Download Excel", variant="primary", size="md"),
                "md": gr.DownloadButton("Markdown", size="md"),
                "json": gr.DownloadButton("JSON", size="md"),
            }
        self.table = panel("", "findings", script="findings.js")

    def _connect(self) -> None:
        self._panels = [self.files, self.progress, self.summary, self.downloads, self.table]
        everything = [*self._panels, *self.buttons.values(), self.drop, self.select]
        controls = [self.start, self.example, self.clear]
        quiet: dict[str, Any] = {"outputs": everything + controls, "show_progress": "hidden"}
        every: dict[str, Any] = {**quiet, "trigger_mode": "multiple"}
        self._then_identify(self.drop.upload(self._add, [self.tray, self.drop], **every))
        self._then_identify(self.files.input(self._edit, self.tray, **every))
        self.clear.click(self._empty, self.tray, **quiet)
        self.start.click(self._compare, [self.tray, self.select], concurrency_limit=4, **quiet)
        self.example.click(self._show_example, self.tray, concurrency_limit=4, **quiet)

    def _then_identify(self, event: Any) -> None:
        event.success(self._identify, self.tray, self._panels, show_progress="hidden")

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
        for entry in [entry for entry in tray.entries if entry.id == edit.id]:
            if edit.role == "remove":
                tray.entries.remove(entry)
            else:
                entry.chosen = edit.role if edit.role in ROLES else None
        return self._changed(tray)

    def _empty(self, tray: Tray) -> Updates:
        tray.entries.clear()
        return {self.select: "", **self._changed(tray)}

    def _changed(self, tray: Tray) -> Updates:
        """A review of other files must not stay on show beside these."""
        return {self.files: _list_files(tray), **self._instead_of_review(render("welcome.html"))}

    def _instead_of_review(self, html: str) -> Updates:
        hidden = gr.Row(visible=False)
        return {self.progress: html, self.summary: "", self.downloads: hidden, self.table: ""}

    def _identify(self, tray: Tray) -> Updates:
        entries = list(tray.entries)
        try:
            _note_findings(entries, self.desk.executor.identify(_given(entries)) if entries else [])
        except Exception as error:
            return {self.progress: alert(_explain(error))}
        return {self.files: _list_files(tray)}

    def _show_example(self, tray: Tray) -> Iterator[Updates]:
        tray.entries = [Entry(EXAMPLE / name) for name in EXAMPLE_FILES]
        yield {self.select: "", self.files: _list_files(tray)}
        yield from self._compare(tray, "")

    def _compare(self, tray: Tray, selection: str | None) -> Iterator[Updates]:
        entries = list(tray.entries)
        asked = _given(entries)
        if not entries:
            nothing = SpecdeskError("There are no files yet.", "Drop them on the left.")
            yield self._instead_of_review(alert(nothing))
            return
        yield self._instead_of_review(_show_stages(["Starting"], 0)) | self._controls(False)
        select = [line.strip() for line in (selection or "").splitlines() if line.strip()]
        try:
            run = _Run(lambda tell: self.desk.executor.compare(asked, select=select, progress=tell))
            for stages, done in run.progress():
                yield {self.progress: _show_stages(stages, done)}
            review = run.result.result()
            if _given(tray.entries) != asked:
                raise SpecdeskError("The files changed during the review.", "Press Compare again.")
            _note_findings(entries, review.inputs)
            shown = self._show(review)
        except Exception as error:
            shown = self._instead_of_review(alert(_explain(error)))
        yield shown | self._controls(True) | {self.files: _list_files(tray)}

    def _controls(self, enabled: bool) -> Updates:
        buttons = (self.start, self.example, self.clear)
        return {button: gr.Button(interactive=enabled) for button in buttons}

    def _show(self, review: Review) -> Updates:
        groups, counts = group_by_tag(review), total_counts(review)
        saved = _save_reports(review, self.desk.folder / uuid.uuid4().hex)
        return {
            self.progress: "",
            self.summary: render("summary.html", review=review, failures=failures(groups)),
            self.table: render("findings.html", groups=groups, counts=counts, columns=COLUMNS),
            self.downloads: gr.Row(visible=True),
            **{self.buttons[kind]: str(path) for kind, path in saved.items()},
        }


class _Run:
    """Work on another thread, whose progress a generator can pass to the page."""

    def __init__(self, work: Callable[[Callable[[str, float], None]], Review]) -> None:
        self.result: Future[Review] = Future()
        self._steps: SimpleQueue[tuple[str, float] | None] = SimpleQueue()
        threading.Thread(target=self._do, args=(work,), daemon=True).start()

    def _do(self, work: Callable[[Callable[[str, float], None]], Review]) -> None:
        try:
            self.result.set_result(work(lambda stage, done: self._steps.put((stage, done))))
        except BaseException as error:
            self.result.set_exception(error)
        self._steps.put(None)

    def progress(self) -> Iterator[tuple[list[str], float]]:
        """The stages so far and the share done, until the work ends."""
        stages: list[str] = []
        while step := self._steps.get():
            if step[0] not in stages[-1:]:
                stages.append(step[0])
            if self._steps.empty():
                yield stages, step[1]


def _given(entries: list[Entry]) -> list[tuple[Path, Role | None]]:
    return [(entry.path, entry.chosen) for entry in entries]


def _note_findings(entries: list[Entry], inputs: list[Input]) -> None:
    for entry, found in zip(entries, inputs, strict=True):
        entry.found = found


def _list_files(tray: Tray) -> str:
    return render("files.html", entries=tray.entries)


def _show_stages(stages: list[str], done: float) -> str:
    return render("progress.html", stages=stages[-8:], percent=round(100 * done))


def _save_reports(review: Review, folder: Path) -> dict[str, Path]:
    submittals = [Path(given.file).stem for given in review.inputs if given.role == "submittal"]
    stem = re.sub(r"[^\w.-]+", "-", "-".join([*submittals[:1], "review"]))[-60:].lstrip(".-")
    contents = {
        "xlsx": workbook_bytes(review),
        "md": to_markdown(review).encode(),
        "json": to_json(review).encode(),
    }
    paths = {kind: folder / f"{stem}.{kind}" for kind in contents}
    for kind, content in contents.items():
        write_atomically(paths[kind], content)
    return paths


def _explain(error: Exception) -> SpecdeskError:
    if isinstance(error, SpecdeskError):
        return error
    log.error("A review failed", traceback="".join(traceback.format_exception(error)))
    return SpecdeskError(
        "Specdesk met a fault of its own, and your files are unchanged.",
        "The Logs tab has the details to report.",
    )
