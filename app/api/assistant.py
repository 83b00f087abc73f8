"""The routes of the assistant, its tools and the user's live events."""

import contextlib
import json
import time
from collections import Counter
from collections.abc import AsyncIterator
from typing import Any

import anyio
from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from app.api.assistant_models import CallRequest, CallResult, ChatReply, ChatRequest, ToolList
from app.api.common import ERRORS, Caller, TheDesk
from app.api.jobs import KEEP_ALIVE_SECONDS
from app.assistant.service import Turn
from app.desk import Desk
from utils.errors import TooMany, Unavailable

MOST_FEEDS = 20
"""Open at once, for each user."""
FEED_SECONDS = 600
"""A feed then ends and its client connects again, so a revoked token cannot listen for ever."""
PAUSE_SECONDS = 0.04
WATCHED_JOBS = 100
_STREAM: dict[int | str, Any] = {
    200: {"description": "Server-sent events.", "content": {"text/event-stream": {}}}
}

router = APIRouter(tags=["Assistant"], responses=ERRORS)
_feeds: Counter[str] = Counter()


@router.post("/chat", summary="Ask the assistant", response_model=ChatReply)
async def chat(body: ChatRequest, user: Caller, desk: TheDesk) -> object:
    """Answers when the reply is whole, or the assistant must ask before deleting or overwriting."""
    turn = await _send(desk, user.id, body)
    while turn.reply is None:
        await anyio.sleep(PAUSE_SECONDS)
    return turn.reply


@router.post(
    "/sse/agent", summary="Ask the assistant, streamed", response_class=Response, responses=_STREAM
)
async def chat_streamed(body: ChatRequest, user: Caller, desk: TheDesk) -> Response:
    """The events are `start`, `token`, `tool_call`, `progress`, `tool_result` and last `done`,
    whose data is what `/chat` answers."""
    return _streamed(_of_turn(await _send(desk, user.id, body)))


@router.get("/sse", summary="Follow all your work", response_class=Response, responses=_STREAM)
async def follow_user(user: Caller, desk: TheDesk) -> Response:
    """After `ready`: the events of `/sse/agent` for all your sessions, and `job` when one of your
    jobs changes. It ends after ten minutes; connect again."""
    if _feeds[user.id] >= MOST_FEEDS:
        raise TooMany(f"You have {MOST_FEEDS} of these streams open.", "Close some.")
    return _streamed(_of_user(desk, user.id))


@router.get("/tools", summary="List the tools", response_model=ToolList)
def list_tools(_: Caller, desk: TheDesk) -> object:
    tools, notices = desk.assistant.toolbox.tools()
    keys = ("name", "server", "description", "destructive", "web")
    listed = [
        {key: getattr(tool, key) for key in keys} | {"input_schema": tool.schema}
        for tool in tools.values()
    ]
    return {"tools": listed, "notices": notices}


@router.post("/call", summary="Call a tool", response_model=CallResult)
async def call_tool(body: CallRequest, user: Caller, desk: TheDesk) -> object:
    """On your own files, with no model and no question. A tool's refusal is a 4xx."""
    given = user.id, body.session_id, body.tool, body.arguments, body.files
    # A limiter of its own: long calls must not take the threads that every route shares.
    alone = anyio.CapacityLimiter(1)
    return await anyio.to_thread.run_sync(desk.assistant.call, *given, limiter=alone)


async def _send(desk: Desk, user_id: str, body: ChatRequest) -> Turn:
    given = user_id, body.session_id, body.query, body.files
    return await anyio.to_thread.run_sync(
        lambda: desk.assistant.send(*given, web=body.web, question_id=body.question_id)
    )


def _streamed(batches: AsyncIterator[list[tuple[str, Any]]]) -> Response:
    async def frames() -> AsyncIterator[str]:
        spoke = time.monotonic()
        async with contextlib.aclosing(batches):  # type: ignore[type-var]
            async for events in batches:
                if events or time.monotonic() - spoke > KEEP_ALIVE_SECONDS:
                    told = (f"event: {kind}\ndata: {json.dumps(data)}\n\n" for kind, data in events)
                    yield "".join(told) or ": waiting\n\n"
                    spoke = time.monotonic()

    unbuffered = {"X-Accel-Buffering": "no"}
    return StreamingResponse(frames(), media_type="text/event-stream", headers=unbuffered)


async def _of_turn(turn: Turn) -> AsyncIterator[list[tuple[str, Any]]]:
    seen = 0
    while True:
        yield (events := turn.events[seen:])
        if events and events[-1][0] == "done":
            return
        seen += len(events)
        await anyio.sleep(PAUSE_SECONDS)


async def _of_user(desk: Desk, user_id: str) -> AsyncIterator[list[tuple[str, Any]]]:
    def jobs() -> dict[str, dict[str, Any]]:
        keys = ("kind", "status", "current_step", "progress", "question", "error")
        recent = desk.store.jobs.recent(user_id, limit=WATCHED_JOBS)
        return {job.id: {key: getattr(job, key) for key in keys} for job in reversed(recent)}

    _feeds[user_id] += 1
    try:
        _, cursor = desk.assistant.events(user_id, None)
        known, start = await anyio.to_thread.run_sync(jobs), time.monotonic()
        looked = start
        yield [("ready", {})]
        while (now := time.monotonic()) - start < FEED_SECONDS:
            await anyio.sleep(4 * PAUSE_SECONDS)
            events, cursor = desk.assistant.events(user_id, cursor)
            if now - looked > 1:
                with contextlib.suppress(Unavailable):
                    before, known = known, await anyio.to_thread.run_sync(jobs)
                    changed = (key for key in known if known[key] != before.get(key))
                    events += [("job", {"job_id": key, **known[key]}) for key in changed]
                looked = now
            yield events
    finally:
        _feeds[user_id] -= 1
