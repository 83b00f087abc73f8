"""The job kind `research`: `specdesk research` in the queue."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from agents.research.inquiry import Inquiry
from agents.research.model import USUAL_PLAN, Report
from app.jobs.kind import Artifact, Kind, Options, Outcome, Submission
from services.store import Store
from utils.errors import SpecdeskError

if TYPE_CHECKING:
    from app.jobs.context import JobContext


class ResearchOptions(Options):
    sources: list[Literal["local", "web", "arxiv", "scholar"]] = Field(
        default=["local"], max_length=4, description="All but `local` leave this computer."
    )
    share_local: bool = Field(
        False, description="Let what is read in indexed files shape the queries that leave."
    )
    previous: str | None = Field(
        None, max_length=64, description="The id of the research that this question follows."
    )


def accept(submission: Submission) -> str:
    if submission.files:
        raise SpecdeskError("Research takes no files.", "Index their folder, and it is searched.")
    _inquiry(submission.request, submission.options, submission.store, submission.owner_id)
    return submission.request


def run(job: "JobContext") -> Outcome:
    from services.library import choose_template

    template = choose_template(job.settings.home, None)
    inquiry = _inquiry(job.request, job.options, job.store, job.owner_id)
    report = job.executor._investigate(inquiry, job, job.owner_id)
    artifacts = []
    if report.outcome != "no_evidence":
        artifacts = [
            Artifact("md", f"{report.stem}.md", report.markdown().encode()),
            Artifact("docx", f"{report.stem}.docx", report.docx(template)),
        ]
    return Outcome(report.as_json(), artifacts, report.verdict())


def _inquiry(question: str, options: ResearchOptions, store: Store, owner_id: str) -> Inquiry:
    previous = None
    if options.previous is not None:
        earlier = store.jobs.get(owner_id, options.previous)
        if (earlier.kind, earlier.status) != ("research", "completed"):
            raise SpecdeskError(f"The job {earlier.id} is not a completed research.")
        previous = Report.from_json(earlier.result)
    return Inquiry.of(question, options.sources, options.share_local, previous)


KIND = Kind(
    name="research",
    label="Research",
    options=ResearchOptions,
    plan=USUAL_PLAN,
    accept=accept,
    run=run,
    uses_index=lambda options: "local" in options.sources,
)
