"""The job kind `project`: `specdesk project` on stored files."""

import io
import json
import shutil
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from pydantic import Field

from agents.executor import AgentExecutor
from agents.intake import name_arrivals
from app.jobs.compare import keep, precedence_of
from app.jobs.kind import Artifact, Kind, Options, Outcome, Submission
from app.jobs.reviews import current_review, local_copy, recent_reviews, same_review
from app.reports import project_stems, report
from core.reports.json_file import from_json, to_json
from core.reports.register import register_bytes
from core.review.model import Role, Side
from core.workbench.project import Entry, Outstanding, Project
from services.store import Store
from services.store.job import Job
from utils.errors import SpecdeskError

if TYPE_CHECKING:
    from app.desk import Desk
    from app.jobs.context import JobContext

FORMAT = 1
_KEEP_PREVIOUS = timedelta(days=365)
_PLAN = ("Review each submittal", "Write the register")


class ProjectOptions(Options):
    precedence: Side | None = Field(default=None, description="Which governs in a conflict.")


def accept(submission: Submission) -> str:
    roles = [file.role or "submittal" for file in submission.files]
    if "submittal" not in roles or not {"schedule", "spec"} & set(roles):
        raise SpecdeskError(
            "A project needs submittals, and the drawing set or the manual.",
            "Give those two the roles schedule and spec. A file with no role is a submittal.",
        )
    count = roles.count("submittal")
    return submission.request or f"Register of {count} submittal{'s' * (count > 1)}"


def run(job: "JobContext") -> Outcome:
    folder, documents = job.folder / "submittals", []
    folder.mkdir()
    for arrival in name_arrivals(job.inputs()):
        if arrival.stated_role in (None, "submittal"):
            shutil.move(arrival.path, folder / arrival.name)
        else:
            documents.append((arrival.path, arrival.stated_role))
    project = job.executor.project(
        folder,
        documents,
        decisions=precedence_of(job),
        progress=lambda words, done: job.step(_PLAN[0], words, 0.95 * done),
    )
    job.step(_PLAN[1])
    return _outcome(project, date.today().isoformat())


def _outcome(project: Project, day: str) -> Outcome:
    entries = [
        {
            "name": own.name,
            "file_date": own.file_date,
            "superseded_by": own.superseded_by,
            "review": json.loads(to_json(own.review)),
        }
        for own in project.entries
    ]
    result = {"format": FORMAT, "date": day, "entries": entries, "notices": project.notices}
    result["outstanding"] = [asdict(own) for own in project.outstanding]
    summary = f"Submittals {len(entries)} · Scheduled and not submitted {len(project.outstanding)}"
    return Outcome(
        result, [Artifact("xlsx", "register.xlsx", register_bytes(project, day))], summary
    )


def current_project(store: Store, job: Job) -> tuple[Project, list[Job | None]]:
    """Where a submittal has since been opened for review, that review stands in its place."""
    result: dict[str, Any] = job.result or {}
    outstanding = [Outstanding(**own) for own in result["outstanding"]]
    project, opened = Project([], outstanding, result["notices"]), []
    jobs = recent_reviews(store, job.owner_id)
    for own in result["entries"]:
        review = from_json(own["review"])
        submittals = [given.sha256 for given in review.inputs if given.role == "submittal"]
        documents = [given.sha256 for given in review.inputs if given.role != "submittal"]
        same = [j for j in jobs if {f.sha256 for f in j.inputs} == {*submittals, *documents}]
        opened.append(found := same_review(same, submittals, documents))
        if found:
            transmittal, review = review.transmittal, current_review(store, job.owner_id, found.id)
            review.transmittal = transmittal
        project.entries.append(
            Entry(own["name"], review, [], own["file_date"], own["superseded_by"])
        )
    return project, opened


def open_entry(desk: "Desk", job: Job, index: int) -> Job:
    """The comparison in which one submittal is decided on. It is started the first time."""
    project, opened = current_project(desk.store, job)
    if found := opened[index]:
        return found
    entry, by_hash = project.entries[index], {file.sha256: file.id for file in job.inputs}
    options = dict(job.options)
    for before in (own for own in project.entries if own.superseded_by == entry.name):
        content = to_json(before.review).encode()
        options["previous"] = desk.upload(job.owner_id, "previous.json", content, _KEEP_PREVIOUS).id
    files = [(by_hash[given.sha256], given.role) for given in entry.review.inputs if given.role]
    return desk.jobs.submit(job.owner_id, "compare", files=files, options=options)


def refresh(desk: "Desk", job: Job, artifact: str) -> None:
    job = desk.store.jobs.get(job.owner_id, job.id)
    project, opened = current_project(desk.store, job)
    zipped = artifact in ("zip", "reviews.zip")
    outcome = _outcome(project, (job.result or {})["date"])
    if not zipped and (not any(opened) or outcome.result == job.result):
        return
    artifacts = list(outcome.artifacts)
    if zipped:
        files = [local_copy(desk, job.owner_id, file) for file in job.inputs]
        artifacts.append(
            Artifact("zip", "reviews.zip", _zip(desk.executor, project, files, artifacts[0]))
        )
    kept = keep(desk.store, job.owner_id, artifacts)
    desk.store.jobs.revise(
        job.owner_id, job.id, result=outcome.result, artifacts=list(kept.items())
    )


def _zip(
    executor: AgentExecutor, project: Project, files: Sequence[Path], register: Artifact
) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(register.name, register.content)
        for entry, stem in zip(project.entries, project_stems(project), strict=True):
            for suffix in (
                (".json", ".xlsx", ".pdf", ".docx") if entry.review.action else (".json",)
            ):
                archive.writestr(stem + suffix, report(executor, entry.review, files, suffix))
    return content.getvalue()


KIND = Kind(
    name="project",
    label="Project",
    options=ProjectOptions,
    plan=_PLAN,
    roles=get_args(Role),
    accept=accept,
    run=run,
    refresh=refresh,
)
