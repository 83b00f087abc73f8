"""Keeps users apart inside Gradio, which by itself lets each reach every session and file.

Only the routes that our page needs are let through. A session's name is prefixed with its user's
id, and a file must lie in its user's folder. This holds with no login too, so it is always tested.
"""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

from anyio import to_thread
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.current import USER
from app.api.errors import error_response, refuse
from app.desk import Desk
from utils.errors import Forbidden, SpecdeskError, TooLarge
from utils.limits import MEGABYTE

PAGE_UPLOADS = "/gradio_api/upload"
_ASSETS = re.compile(
    r"/(assets|static|svelte|docs/static)/.+|/(theme\.css|favicon\.ico|manifest\.json|robots\.txt)"
)
_PAGE = re.compile(r"/(config)?|/gradio_api/.*", re.DOTALL)
_READS = re.compile(r"/(config)?|/gradio_api/(info|app_id|queue/data|upload_progress)")
_CALLS = re.compile(r"/gradio_api/(queue/join|run/predict|cancel|reset|component_server)/?")
_HEARTBEAT = "/gradio_api/heartbeat/"
_FILE = "/gradio_api/file="
_NOT_YOURS = "That file is not yours to open."


def is_asset(path: str) -> bool:
    """Scripts and styles, the same for everyone."""
    return bool(_ASSETS.fullmatch(path))


def is_page(path: str) -> bool:
    return bool(_PAGE.fullmatch(path))


class PageFence:
    def __init__(self, app: ASGIApp, gradio: ASGIApp, desk: Desk) -> None:
        self._api, self._gradio, self._desk = app, gradio, desk

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if is_asset(path) and not path.startswith("/docs/"):
            return await self._gradio(scope, receive, send)
        if not is_page(path):
            return await self._api(scope, receive, send)
        try:
            answer = await self._route(Request(scope, receive))
        except SpecdeskError as error:
            answer = error_response(error)
        except HTTPException as error:
            answer = refuse(error.status_code, error.detail)
        except ClientDisconnect:
            return
        await answer(scope, receive, send)

    async def _route(self, request: Request) -> ASGIApp:
        scope, path = request.scope, request.scope["path"]
        user_id = scope[USER].id
        folder = self._desk.folder_of(user_id)
        scope["query_string"] = urlencode(
            [
                (name, f"{user_id}-{value}" if name in ("session_hash", "upload_id") else value)
                for name, value in parse_qsl(scope["query_string"].decode("latin-1"))
                if name != "deep_link"
            ]
        ).encode()
        if request.method == "POST" and path == PAGE_UPLOADS:
            return await self._upload(request, folder)
        if request.method == "POST" and _CALLS.fullmatch(path):
            return self._with_body(_own_call(await request.body(), user_id, folder))
        if request.method in ("GET", "HEAD"):
            if path.startswith(_FILE):
                _check_inside(path.removeprefix(_FILE), folder)
                return self._gradio
            if path.startswith(_HEARTBEAT):
                scope["path"] = f"{_HEARTBEAT}{user_id}-{path.removeprefix(_HEARTBEAT)}"
                return self._gradio
            if _READS.fullmatch(path):
                return self._gradio
        return refuse(404, "Not Found")

    async def _upload(self, request: Request, folder: Path) -> ASGIApp:
        """Gradio's own upload, but into the user's folder and not the one that all share."""
        from gradio.route_utils import upload_fn
        from gradio.routes import MultiPartException, file_upload_statuses

        hosting = self._desk.hosting
        if await to_thread.run_sync(_size_of, folder) > hosting.storage_bytes:
            raise TooLarge(
                f"You have dropped more than {hosting.storage_bytes // MEGABYTE:,} MB in a day."
            )
        upload_id = request.query_params.get("upload_id")
        progress = file_upload_statuses if upload_id else None
        try:
            paths, _, _ = await upload_fn(
                request, str(folder), hosting.upload_bytes, upload_id, upload_progress=progress
            )
        except MultiPartException as error:
            return refuse(413 if "maximum allowed size" in error.message else 400, error.message)
        except TypeError:
            return refuse(400, "`files` must be files.")
        return JSONResponse(paths)

    def _with_body(self, body: bytes) -> ASGIApp:
        async def call(scope: Scope, receive: Receive, send: Send) -> None:
            unread: list[Message] = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            # Stated anew, so that Gradio cannot parse the body in another way than we did.
            stated = {b"content-length": b"%d" % len(body), b"content-type": b"application/json"}
            kept = [header for header in scope["headers"] if header[0] not in stated]
            await self._gradio({**scope, "headers": [*kept, *stated.items()]}, replay, send)

        return call


def _own_call(body: bytes, user_id: str, folder: Path) -> bytes:
    """The call, within this user's sessions. Raises Forbidden if it names another's file."""
    try:
        call = json.loads(body)
        if call.get("session_hash") is not None:
            call["session_hash"] = f"{user_id}-{call['session_hash']}"
        for path in _paths(call.get("data")):
            _check_inside(path, folder)
        return json.dumps(call).encode()
    except (ValueError, AttributeError, RecursionError) as error:
        raise HTTPException(400, "The body is not a JSON object.") from error


def _paths(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        if value.get("path"):
            yield value["path"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _paths(item)


def _check_inside(path: Any, folder: Path) -> None:
    """By the text alone: to look at a network path would make Windows sign in to its host."""
    if not isinstance(path, str) or "\0" in path or ".." in re.split(r"[/\\]", path):
        raise Forbidden(_NOT_YOURS)
    if not Path(os.path.normpath(path)).is_relative_to(folder):
        raise Forbidden(_NOT_YOURS)


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*/*"))
