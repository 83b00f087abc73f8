"""The word server knows only the library. This carries files between it and the session."""

import contextlib
import re
from collections.abc import Callable
from pathlib import Path, PurePath

from agents.assistant.model import Json, Occasion
from app.library import open_library
from services.library import Library, safe_name
from services.store.workspace import ATTACHMENT, Workspace
from utils.errors import NotFound, SpecdeskError

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_MARKDOWN_PICTURE = re.compile(
    r"(?<=\]\()<?([^<>\n]{1,200}?\.(?:png|jpe?g|gif|webp))>?(?=\))", re.I
)
_NO_DOCUMENT = ("create_document", "download_image", "delete_document", "undo_edit")


def through_library(
    home: Path,
    tool: str,
    changes: bool,
    call: Callable[[Json, Occasion], Json],
    arguments: Json,
    occasion: Occasion,
) -> Json:
    """Session files that the call names are copied in, and what it wrote goes to the canvas."""
    workspace, arguments = occasion.workspace, dict(arguments)
    library = open_library(workspace.store, home, workspace.owner_id)
    if isinstance(name := arguments.get("filename"), str) and tool not in _NO_DOCUMENT:
        arguments["filename"] = _document(name, workspace, library)
    if isinstance(name := arguments.get("image"), str):
        arguments["image"] = _picture(name, workspace, library)
    if isinstance(text := arguments.get("content"), str) and "filename" in arguments:
        arguments["content"] = _MARKDOWN_PICTURE.sub(
            lambda found: f"<{_picture(found[1], workspace, library)}>", text
        )
    result = call(arguments, occasion)
    if changes and (name := result.get("filename")):
        with contextlib.suppress(NotFound):  # Its creation was undone.
            content = library.picture(name)[0] if tool == "download_image" else library.read(name)
            workspace.write(name, content, tool)
    return result


def _document(name: str, workspace: Workspace, library: Library) -> str:
    """The library's name for a Word file that was attached or converted, which may be another."""
    version = workspace.find(name) or workspace.find(f"{name}.docx")
    if not version or version.suffix != ".docx":
        return name
    if version.origin not in (ATTACHMENT, "convert_file", "run_python"):
        with contextlib.suppress(SpecdeskError):
            return library.entry(name).filename
    return library.file_once(version.id, safe_name(version.name), lambda: workspace.read(version))


def _picture(name: str, workspace: Workspace, library: Library) -> str:
    version = workspace.find(name.replace("%20", " "))
    if not version or version.suffix not in _PICTURES:
        return name
    content = workspace.read(version)
    with contextlib.suppress(SpecdeskError):
        if library.picture(version.name)[0] == content:
            return version.name
    return library.add_picture(PurePath(version.name).stem, version.suffix, content, "").name
