"""The job kind `compare`: `specdesk compare` on stored files."""

import json
import threading
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

from pydantic import Field

from agents.executor import AgentExecutor
from app.jobs.kind import Artifact, Kind, Options, Outcome, Submission
from app.jobs.reviews import current_review, file_name, local_copy, summary_of
from app.reports import report
from core.reports.firm import load_firm, reviewer_name
from core.reports.json_file import read_review, to_json
from core.review.model import Decision, Review, Role, Side
from core.workbench.decisions import now
from services.store import LOCAL_USER, Store
from services.store.job import Job
from utils.errors import NotFound, SpecdeskError

if TYPE_CHECKING:
    from app.desk import Desk
    from app.jobs.context import JobContext

# Each step, and the share of the executor's progress at which it begins.
_STEPS = {"Sort the files": 0.0, "Read the documents": 0.25, "Judge each requirement": 0.7}
_WRITE = "Write the reports"
_REVIEW_SHARE = 0.95
_USUAL, _ON_REQUEST = ("xlsx", "md", "json"), ("pdf", "docx")
_KEEP_UNLINKED = timedelta(minutes=1)
_refreshing = [threading.Lock() for _ in range(16)]


class CompareOptions(Options):
    select: list[Annotated[str, Field(max_length=500)]] = Field(
        default=[],
        max_length=1000,
        description="Which of a catalogue's models are submitted, each as `MODEL` or `TAG=MODEL`.",
    )
    previous: str = Field(
        default="",
        max_length=100,
        description="The review that this resubmittal follows: a job's id, or its uploaded JSON's.",
    )
    precedence: Side | None = Field(default=None, description="Which governs in a conflict.")
    markup: bool = Field(default=False, description="Make the artifact `pdf` at once.")
    letter: bool = Field(default=False, description="Make the artifact `docx` at once.")


def accept(submission: Submission) -> str:
    if not submission.files:
        raise SpecdeskError(
            "A comparison needs files.", "Give a submittal, and a schedule or a spec or both."
        )
    if previous := submission.options.previous:
        _is_job(submission.store, submission.owner_id, previous)
    return submission.request or ", ".join(file.name for file in submission.files)


def run(job: "JobContext") -> Outcome:
    def tell(words: str, done: float) -> None:
        if done < 1:
            step = [step for step, start in _STEPS.items() if start <= done][-1]
            job.step(step, words, done * _REVIEW_SHARE)

    options, inputs = job.options, job.inputs()
    decisions = job.store.decisions.of(job.owner_id, job.thread_id)
    review = job.executor.compare(
        inputs,
        select=options.select,
        previous=_previous(job),
        decisions=[*precedence_of(job), *decisions],
        progress=tell,
    )
    job.step(_WRITE, "Writing the reports", _REVIEW_SHARE)
    keys = [*_USUAL, *["pdf"] * options.markup, *["docx"] * options.letter]
    return outcome_of(job.executor, review, [path for path, _ in inputs], keys)


def precedence_of(job: "JobContext") -> list[Decision]:
    if not job.options.precedence:
        return []
    name = name_of(job.store, job.owner_id, job.settings.home)
    return [Decision("precedence", job.options.precedence, name, now())]


def name_of(store: Store, user_id: str, home: Path) -> str:
    """Who a user's decisions are signed by."""
    if user_id == LOCAL_USER.id:
        return reviewer_name(load_firm(home))
    return store.accounts.get(user_id).name


def _is_job(store: Store, owner_id: str, previous: str) -> bool:
    """Whether the id is a job's and not a file's. Raises NotFound if it is neither."""
    try:
        store.jobs.get(owner_id, previous, with_result=False)
        return True
    except NotFound:
        pass
    try:
        store.files.get(owner_id, previous)
        return False
    except NotFound as error:
        remedy = "It may have been deleted. Choose another, or none."
        raise NotFound("The previous review cannot be found.", remedy) from error


def _previous(job: "JobContext") -> Review | None:
    if not (previous := job.options.previous):
        return None
    if _is_job(job.store, job.owner_id, previous):
        return current_review(job.store, job.owner_id, previous)
    return read_review(job.store.files.copy_to(job.owner_id, previous, job.folder / "previous"))


def outcome_of(
    executor: AgentExecutor,
    review: Review,
    files: Sequence[Path] = (),
    keys: Sequence[str] = _USUAL,
) -> Outcome:
    keys = [key for key in keys if key in _USUAL or review.outcome == "compared"]
    artifacts = [
        Artifact(key, file_name(review, key), report(executor, review, files, f".{key}"))
        for key in keys
    ]
    return Outcome(json.loads(to_json(review)), artifacts, summary_of(review))


def refresh(desk: "Desk", job: Job, artifact: str) -> None:
    """A decision only appends a row. The files follow when one of them is next asked for."""
    store, owner_id = desk.store, job.owner_id
    asked = next((own.role for own in job.artifacts if own.name == artifact), artifact)
    keys = [*_USUAL, *[key for key in _ON_REQUEST if key == asked]]
    if len(keys) == len(_USUAL) and not store.decisions.count(owner_id, job.thread_id):
        return
    with _refreshing[hash(job.id) % len(_refreshing)]:
        job, review = store.jobs.get(owner_id, job.id), current_review(store, owner_id, job.id)
        is_current = len(review.decisions) == len((job.result or {}).get("decisions", ()))
        kept = {own.role or "": own.id for own in job.artifacts if is_current}
        # The firm's wording may have changed, so what bears the stamp is always made anew.
        keys = [key for key in keys if key not in kept or key in _ON_REQUEST]
        if not keys:
            return
        files = [local_copy(desk, owner_id, file) for file in job.inputs if "pdf" in keys]
        outcome = outcome_of(desk.executor, review, files, keys)
        kept |= keep(store, owner_id, outcome.artifacts)
        store.jobs.revise(
            owner_id,
            job.id,
            result=outcome.result,
            artifacts=list(kept.items()),
            summary=outcome.summary,
        )


def keep(store: Store, owner_id: str, artifacts: Sequence[Artifact]) -> dict[str, str]:
    """Stored just long enough to be linked to a job, so that superseded ones take no room."""
    return {
        own.key: store.files.put(owner_id, own.name, own.content, keep=_KEEP_UNLINKED).id
        for own in artifacts
    }


KIND = Kind(
    name="compare",
    label="Comparison",
    options=CompareOptions,
    plan=[*_STEPS, _WRITE],
    roles=get_args(Role),
    accept=accept,
    run=run,
    refresh=refresh,
)
