"""`GET /health`"""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from app.api.common import ERRORS, TheDesk

router = APIRouter(tags=["Server"])


class Health(BaseModel):
    status: Literal["ok", "degraded", "down"] = Field(
        description="`degraded`: jobs are accepted, but must wait. `down`: none is accepted."
    )
    problems: list[str]
    mode: Literal["embedded", "distributed"]
    workers: int = Field(description="How many jobs can run at once.")
    queued: int
    running: int


@router.get(
    "/health",
    summary="Check the server",
    responses={403: ERRORS[403], 503: {"model": Health, "description": "The database is down."}},
)
async def health(desk: TheDesk, response: Response) -> Health:
    """Needs no token, has no rate limit and waits for nothing: its figures are a second old."""
    load = desk.jobs.load
    problems = {
        "The database does not answer.": load is None,
        "Redis does not answer.": not desk.jobs.broker_answers,
        "No worker is running.": load is not None and not load.workers,
    }
    found = [problem for problem, present in problems.items() if present]
    response.status_code = 200 if load else 503
    return Health(
        status="down" if load is None else "degraded" if found else "ok",
        problems=found,
        mode="distributed" if desk.hosting.broker_url else "embedded",
        workers=sum(load.workers.values()) if load else 0,
        queued=load.queued if load else 0,
        running=load.running if load else 0,
    )
