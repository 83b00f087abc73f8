"""The routes of uploads and jobs."""

import json
import time
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import PurePath
from typing import Annotated

import anyio
from fastapi import APIRouter, Header, Query, Response, UploadFile
from fastapi.responses import StreamingResponse

from app.api.common import ERRORS, Caller, TheDesk, saved_as
from app.api.job_models import Answer, JobRequest, JobState, JobView, Upload, view_of
from app.desk import Desk
from app.jobs.registry import KINDS, find_kind
from services.store.job import Event
from utils.errors import Conflict, NotFound, TooMany, Unavailable

MOST_STREAMS = 250
"""Open at once, for each user."""
SHORTEST_PAUSE, LONGEST_PAUSE = 0.2, 1
KEEP_ALIVE_SECONDS = 15
_LAST_EVENT = 2**31 - 1
_OFFICE = "application/vnd.openxmlformats-officedocument"
# Not `mimetypes`, which on Windows says whatever the registry does.
_MEDIA_TYPES = {
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".pdf": "application/pdf",
    ".json": "application/json",
    ".md": "text/markdown",
}

router = APIRouter(tags=["Jobs"], responses=ERRORS)
_streams: Counter[str] = Counter()


@router.post("/uploads", summary="Upload a file")
def upload(file: UploadFile, user: Caller, desk: TheDesk) -> Upload:
    """It is kept for a day, and for as long as a job has it. Any number of jobs may use it."""
    stored = desk.upload(user.id, file.filename or "", file.file)
    return Upload(file_id=stored.id, name=stored.name, size=stored.size, sha256=stored.sha256)


@router.post("/agent", status_code=202, summary="Start a job")
def start_job(
    body: JobRequest,
    user: Caller,
    desk: TheDesk,
    response: Response,
    idempotency_key: Annotated[
        str,
        Header(max_length=200, description="Sent again, it gives the same job and not a second."),
    ] = "",
) -> JobState:
    """Answers as soon as the job is stored, after which no crash can lose it."""
    job = desk.jobs.submit(
        user.id,
        body.kind,
        request=body.request,
        files=[(f, None) if isinstance(f, str) else (f.id, f.role) for f in body.files],
        options=body.options,
        idempotency_key=idempotency_key or None,
    )
    response.headers["Location"] = f"/agent/job/{job.id}"
    return JobState(job_id=job.id, status=job.status)


@router.get("/agent/job/{job_id}", summary="Get a job")
def get_job(job_id: str, user: Caller, desk: TheDesk) -> JobView:
    _refresh(desk, user.id, job_id, "")
    return view_of(desk.jobs.get(user.id, job_id), desk.store.logs.of_job(user.id, job_id))


@router.get(
    "/agent/job/{job_id}/download",
    summary="Download a job's file",
    response_class=Response,
    responses={200: {"description": "The file.", "content": {"*/*": {}}}},
)
def download(
    job_id: str,
    user: Caller,
    desk: TheDesk,
    artifact: Annotated[str, Query(description="A key or a name. Default: the main file.")] = "",
) -> Response:
    _refresh(desk, user.id, job_id, artifact)
    job = desk.store.jobs.get(user.id, job_id, with_result=False)
    if job.status != "completed":
        raise Conflict(f"The job has no files: it is {job.status}.", job.error or "")
    file = next((one for one in job.artifacts if artifact in ("", one.role, one.name)), None)
    if file is None:
        keys = ", ".join(str(one.role) for one in job.artifacts) or "none"
        raise NotFound("The job has no such file.", f"It has: {keys}.")
    return StreamingResponse(
        desk.store.files.stream(user.id, file.id),
        media_type=_MEDIA_TYPES.get(PurePath(file.name).suffix.lower(), "application/octet-stream"),
        headers=saved_as(file.name) | {"Content-Length": str(file.size)},
    )


@router.get(
    "/agent/job/{job_id}/events",
    summary="Follow a job",
    response_class=Response,
    responses={
        200: {"description": "Server-sent events.", "content": {"text/event-stream": {}}},
        204: {"description": "The job has ended, and you have had its last event."},
    },
)
async def follow_job(
    job_id: str,
    user: Caller,
    desk: TheDesk,
    last_event_id: Annotated[
        int, Header(ge=0, le=_LAST_EVENT, description="Resume after the event with this id.")
    ] = 0,
) -> Response:
    """Every event from the first, then each as it happens, until the job ends.

    An event is named `status` or `progress`. Its data has the job's `job_id`, `status`,
    `current_step`, `progress`, `execution_plan`, `question` and `error`.
    """
    read = desk.store.jobs.events
    events, ended = await anyio.to_thread.run_sync(read, user.id, job_id, last_event_id)
    if ended and not events:
        return Response(status_code=204)  # A browser reconnects after any other answer.
    if _streams[user.id] >= MOST_STREAMS:
        raise TooMany(f"You have {MOST_STREAMS} event streams open.", "Close some, or poll.")
    return StreamingResponse(
        _stream(desk, user.id, job_id, last_event_id),
        media_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},  # or nginx would hold the events back
    )


@router.post("/agent/job/{job_id}/answer", summary="Answer a job's question")
def answer_job(job_id: str, body: Answer, user: Caller, desk: TheDesk) -> JobState:
    """For a job whose status is `needs_input`. It is then queued again."""
    return JobState(job_id=job_id, status=desk.jobs.answer(user.id, job_id, body.answer).status)


@router.post("/agent/job/{job_id}/cancel", summary="Cancel a job")
def cancel_job(job_id: str, user: Caller, desk: TheDesk) -> JobState:
    """It is cancelled when this answers. A job that has completed or failed gives 409."""
    return JobState(job_id=job_id, status=desk.jobs.cancel(user.id, job_id).status)


def _refresh(desk: Desk, user_id: str, job_id: str, artifact: str) -> None:
    job = desk.store.jobs.get(user_id, job_id, with_result=False)
    if job.status == "completed" and job.kind in KINDS and (refresh := find_kind(job.kind).refresh):
        refresh(desk, job, artifact)


async def _stream(desk: Desk, user_id: str, job_id: str, after: int) -> AsyncIterator[str]:
    pause, spoke = SHORTEST_PAUSE, time.monotonic()
    _streams[user_id] += 1
    try:
        while True:
            try:
                read = desk.store.jobs.events
                events, ended = await anyio.to_thread.run_sync(read, user_id, job_id, after)
            except NotFound:  # It was deleted.
                return
            except Unavailable:
                events, ended = [], False
            if events:
                yield "".join(map(_frame, events))
                after, spoke = events[-1].number, time.monotonic()
            elif time.monotonic() - spoke > KEEP_ALIVE_SECONDS:
                yield ": waiting\n\n"
                spoke = time.monotonic()
            if ended:
                return
            # A long queue's streams must not crowd out the work, so a quiet one slows down.
            pause = SHORTEST_PAUSE if events else min(LONGEST_PAUSE, pause * 1.25)
            await anyio.sleep(pause)
    finally:
        _streams[user_id] -= 1


def _frame(event: Event) -> str:
    return f"id: {event.number}\nevent: {event.type}\ndata: {json.dumps(event.data)}\n\n"
