"""The job kind `document`: `specdesk write` on stored files."""

import json
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from agents.authoring.commission import Commission, check_request
from agents.authoring.model import RENDER, USUAL_PLAN, Written
from app.jobs.kind import Artifact, Kind, Options, Outcome, Submission
from services.store import Store
from services.store.job import Job
from services.store.memory import DEFAULT_SESSION, check_session
from utils.errors import SpecdeskError, TooLarge
from utils.hosting import load_hosting
from utils.limits import MEGABYTE

if TYPE_CHECKING:
    from app.jobs.context import JobContext

_MARKDOWN_FILES = (".md", ".markdown", ".txt")


class DocumentOptions(Options):
    from_markdown: bool = Field(
        False, description="Render an attached .md file, or else the request, with no model."
    )
    web: bool = Field(False, description="Allow searching the web, for facts and pictures.")
    no_index: bool = Field(False, description="Do not draw on the indexed folders.")
    unattended: bool = Field(False, description="Ask nothing, and list what was assumed.")
    session: str = Field(DEFAULT_SESSION, description="The project whose facts to recall.")
    reviews: list[Annotated[str, Field(max_length=64)]] = Field(
        default=[], max_length=10, description="The ids of completed comparisons to draw on."
    )


def accept(submission: Submission) -> str:
    options, files = submission.options, submission.files
    if sum(file.role == "template" for file in files) > 1:
        raise SpecdeskError("More than one template is given.", "Choose one.")
    _check_room(submission)
    if options.from_markdown:
        texts = [file.name for file in files if _is_markdown(file.name, file.role)]
        if len(texts) > 1 or not (texts or submission.request.strip()):
            raise SpecdeskError(
                "There must be one text to render.", "Type the Markdown, or attach one .md file."
            )
        lines = (line.strip("#- ") for line in submission.request.splitlines())
        return texts[0] if texts else next(filter(None, lines), "Markdown").removeprefix("title:")
    check_request(submission.request, len(files), submission.settings)
    check_session(options.session)
    _reviews(submission.store, submission.owner_id, options.reviews)
    return submission.request


def run(job: "JobContext") -> Outcome:
    from services.library import choose_template

    inputs, options = job.inputs(), job.options
    given = next((path for path, role in inputs if role == "template"), None)
    template = choose_template(job.settings.home, given)
    files = [(path, role) for path, role in inputs if role != "template"]
    if options.from_markdown:
        written = _render(job, files, template)
    else:
        check_request(job.request, len(files), job.settings)
        commission = Commission(
            job.request,
            files,
            [
                _as_decided(job.store, one)
                for one in _reviews(job.store, job.owner_id, options.reviews)
            ],
            template,
            options.web,
            not options.no_index,
            options.unattended,
            options.session,
        )
        written = job.executor._author(commission, job)
    artifacts = [Artifact("docx", written.filename, written.content)]
    if written.markdown:
        name = PurePath(written.filename).with_suffix(".md").name
        artifacts.append(Artifact("md", name, written.markdown.encode()))
    return Outcome(written.as_json(), artifacts, f"{written.title} · {written.verdict()}")


def _render(
    job: "JobContext", files: Sequence[tuple[Path, str | None]], template: bytes | None
) -> Written:
    from agents.authoring.markdown import among, read_markdown, render_markdown

    job.set_plan([RENDER])
    job.step(RENDER)
    pictures = among([path for path, _ in files])
    for path, role in files:
        if _is_markdown(path.name, role):
            return render_markdown(read_markdown(path), pictures, template, path.stem)
    return render_markdown(job.request, pictures, template)


def _check_room(submission: Submission) -> None:
    """A result is never refused, so a job that needs no upload is refused before it begins."""
    from services.library import Library

    Library(submission.settings.home, submission.owner_id).check_room(0)
    most = load_hosting().storage_bytes
    if submission.store.files.used_bytes(submission.owner_id) > most:
        raise TooLarge(
            f"Your files take more than your {most // MEGABYTE:,} MB.",
            "Delete old jobs under History.",
        )


def _is_markdown(name: str, role: str | None) -> bool:
    return role == "source" or (role is None and name.lower().endswith(_MARKDOWN_FILES))


def _reviews(store: Store, owner_id: str, ids: Sequence[str]) -> list[Job]:
    found = [store.jobs.get(owner_id, job_id) for job_id in ids]
    for job in found:
        if (job.kind, job.status) != ("compare", "completed"):
            raise SpecdeskError(f"The job {job.id} is not a completed comparison.")
    return found


def _as_decided(store: Store, comparison: Job) -> tuple[str, dict[str, Any]]:
    """The job's own result lacks what the engineer has decided since."""
    from app.jobs.reviews import current_review
    from core.reports.json_file import to_json

    review = current_review(store, comparison.owner_id, comparison.id)
    return f"Review of {comparison.title}", json.loads(to_json(review))


KIND = Kind(
    name="document",
    label="Document",
    options=DocumentOptions,
    plan=USUAL_PLAN,
    roles=("source", "picture", "template"),
    uses_index=lambda options: not (options.from_markdown or options.no_index),
    accept=accept,
    run=run,
)
