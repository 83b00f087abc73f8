"""The job kind `compare`: `specdesk compare` on stored files."""

import json
import re
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any, get_args

from pydantic import Field, TypeAdapter

from app.jobs.kind import Artifact, Kind, Options, Outcome, Submission
from core.reports import wording
from core.review.model import Review, Role
from utils.errors import SpecdeskError

if TYPE_CHECKING:
    from app.jobs.context import JobContext

# Each step, and the share of the executor's progress at which it begins.
_STEPS = {"Sort the files": 0.0, "Read the documents": 0.25, "Judge each requirement": 0.7}
_WRITE = "Write the reports"
_REVIEW_SHARE = 0.95


class CompareOptions(Options):
    select: list[Annotated[str, Field(max_length=500)]] = Field(
        default=[],
        max_length=1000,
        description="Which of a catalogue's models are submitted, each as `MODEL` or `TAG=MODEL`.",
    )


def accept(submission: Submission) -> str:
    if not submission.files:
        raise SpecdeskError(
            "A comparison needs files.", "Give a submittal, and a schedule or a spec or both."
        )
    return submission.request or ", ".join(file.name for file in submission.files)


def run(job: "JobContext") -> Outcome:
    def tell(words: str, done: float) -> None:
        if done < 1:
            step = [step for step, start in _STEPS.items() if start <= done][-1]
            job.step(step, words, done * _REVIEW_SHARE)

    review = job.executor.compare(job.inputs(), select=job.options.select, progress=tell)
    job.step(_WRITE, "Writing the reports", _REVIEW_SHARE)
    return outcome_of(review)


def outcome_of(review: Review) -> Outcome:
    from core.reports.json_file import to_json
    from core.reports.markdown import to_markdown
    from core.reports.table import total_counts
    from core.reports.workbook import workbook_bytes

    submittals = [PurePath(given.file).stem for given in review.inputs if given.role == "submittal"]
    stem = re.sub(r"[^\w.-]+", "-", "-".join([*submittals[:1], "review"]))[-60:].lstrip(".-")
    contents = {
        "xlsx": workbook_bytes(review),
        "md": to_markdown(review).encode(),
        "json": to_json(review).encode(),
    }
    counts = total_counts(review)
    for status in ("complies", "not_applicable"):
        del counts[status]
    summary = [wording.equipment_name(review), wording.verdict(review).words]
    return Outcome(
        json.loads(contents["json"]),
        [Artifact(key, f"{stem}.{key}", content) for key, content in contents.items()],
        " · ".join(filter(None, [*summary, wording.describe_counts(counts)])),
    )


def review_of(result: dict[str, Any] | None) -> Review:
    """A completed job's result as values again."""
    return _reviews().validate_python(result)


@cache
def _reviews() -> TypeAdapter[Review]:
    return TypeAdapter(Review)


KIND = Kind(
    name="compare",
    label="Comparison",
    options=CompareOptions,
    plan=[*_STEPS, _WRITE],
    roles=get_args(Role),
    accept=accept,
    run=run,
)
