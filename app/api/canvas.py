"""The files of the canvas: to download, and to show without letting them act on the page."""

import threading
from typing import Annotated

from fastapi import APIRouter, Path, Response
from fastapi.responses import StreamingResponse

from app.api.common import ERRORS, Caller, TheDesk, saved_as
from core.index.preview import draw_page
from services.shelf import Item
from services.store.workspace import find_version
from utils.errors import NotFound, UnreadableFile
from utils.limits import PAGES

PICTURES = {f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "bmp")}
PICTURES |= {".jpg": "image/jpeg", ".svg": "image/svg+xml"}
WEB_PAGES = dict.fromkeys((".html", ".htm"), "text/html")

# Its scripts run, but with no origin, so without our cookie or our page, and can load nothing.
_ISOLATED = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data: blob:; font-src data:; form-action 'none'"
)

router = APIRouter(tags=["Assistant"], responses=ERRORS)
_drawing = threading.Semaphore(2)


@router.get(
    "/chat/files/{version_id}",
    summary="Download a file of the canvas",
    response_class=Response,
    responses={200: {"description": "The file.", "content": {"*/*": {}}}},
)
def download_version(version_id: str, user: Caller, desk: TheDesk) -> Response:
    version = find_version(desk.store, user.id, version_id)
    return StreamingResponse(
        desk.store.files.stream(user.id, version.file_id),
        media_type="application/octet-stream",
        headers=saved_as(version.name),
    )


@router.get("/chat/files/{version_id}/view", include_in_schema=False)
def view_version(version_id: str, user: Caller, desk: TheDesk) -> Response:
    version = find_version(desk.store, user.id, version_id)
    if not (media_type := (PICTURES | WEB_PAGES).get(version.suffix)):
        raise NotFound(f"{version.name} can only be downloaded.")
    content = desk.store.files.stream(user.id, version.file_id)
    return StreamingResponse(content, 200, {"Content-Security-Policy": _ISOLATED}, media_type)


@router.get("/chat/files/{version_id}/pages/{page}", include_in_schema=False)
def view_page(
    version_id: str, page: Annotated[int, Path(ge=1, le=PAGES)], user: Caller, desk: TheDesk
) -> Response:
    version = find_version(desk.store, user.id, version_id)
    with _drawing:
        item = Item(version.name, desk.store.files.read(user.id, version.file_id))
        with item.on_disk() as path:
            picture = draw_page(path, page, "")
    if not picture:
        raise UnreadableFile(f"{version.name} could not be drawn.", "Download it.")
    return Response(picture, media_type="image/jpeg")
