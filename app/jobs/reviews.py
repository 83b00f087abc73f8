"""A stored review as it stands now: its job's result, under every decision of its thread."""

import re
import threading
from collections.abc import Collection, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from core.reports import wording
from core.reports.json_file import from_json
from core.reports.table import total_counts
from core.review.model import Review
from core.workbench.conclusion import conclude
from services.store import Store
from services.store.job import Job, JobFile
from utils.errors import Conflict

if TYPE_CHECKING:
    from app.desk import Desk

JOBS_SEARCHED = 300
_copying = threading.Lock()


def current_review(store: Store, owner_id: str, job_id: str) -> Review:
    job = store.jobs.get(owner_id, job_id)
    if job.kind != "compare" or job.result is None:
        raise Conflict("That job is not a completed comparison.")
    return conclude(from_json(job.result), store.decisions.of(owner_id, job.thread_id))


def same_review(
    jobs: Sequence[Job], submittals: Collection[str], documents: Collection[str]
) -> Job | None:
    """The first job on this submittal and at least one of these documents, all given as hashes."""
    for job in jobs if submittals else ():
        hashes = {file.sha256 for file in job.inputs}
        if hashes.issuperset(submittals) and not hashes.isdisjoint(documents):
            return job
    return None


def recent_reviews(store: Store, owner_id: str) -> list[Job]:
    jobs = store.jobs.recent(owner_id, kind="compare", limit=JOBS_SEARCHED)
    return [job for job in jobs if job.status == "completed"]


def summary_of(review: Review) -> str:
    counts = total_counts(review)
    for status in ("complies", "not_applicable"):
        del counts[status]
    action = wording.verdict(review).words + (f" ({review.signed.by})" if review.signed else "")
    parts = (wording.equipment_name(review), action, wording.describe_counts(counts))
    return " · ".join(filter(None, parts))


def file_name(review: Review, key: str) -> str:
    submittals = [PurePath(given.file).stem for given in review.inputs if given.role == "submittal"]
    stem = re.sub(r"[^\w.-]+", "-", "-".join([*submittals[:1], "review"]))[-60:].lstrip(".-")
    return f"{stem}.{key}"


def local_copy(desk: "Desk", owner_id: str, file: JobFile) -> Path:
    """Fetched once, and kept as long as the user's other working copies."""
    folder = desk.folder_of(owner_id) / f"file-{file.id}"
    with _copying:
        if not (folder / file.name).is_file() or (folder / file.name).stat().st_size != file.size:
            desk.store.files.copy_to(owner_id, file.id, folder)
    return folder / file.name
