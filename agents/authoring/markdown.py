"""A user's own Markdown to a document. No model is asked."""

from collections.abc import Callable, Sequence
from pathlib import Path, PureWindowsPath

from agents.authoring.model import Written
from core.documents.plain.decoding import decode_text, is_text
from core.documents.source import check_size, load
from core.word.markdown import parse
from core.word.render import render
from services.library import safe_name
from utils import limits
from utils.errors import SpecdeskError, UnreadableFile


def read_markdown(path: Path) -> str:
    content = load(path, path.name)
    check_size(path.name, len(content), limits.TEXT_BYTES)
    if content.strip() and (not is_text(content) or content.startswith(b"%PDF-")):
        raise UnreadableFile(f"{path.name} is not a text file.", "Give a Markdown file.")
    return decode_text(path.name, content)


def render_markdown(
    text: str, find: Callable[[str], Path], template: bytes | None, name: str = ""
) -> Written:
    """`find` gives the file of a picture that the text names."""
    if not text.strip():
        raise SpecdeskError("There is no Markdown to render.", "Type some, or attach a .md file.")
    manuscript = parse(text, lambda source: (load(find(source), source), ""))
    rendering = render(manuscript, template)
    filename = safe_name(name or manuscript.title)
    title = manuscript.title or Path(filename).stem
    return Written(filename, rendering.content, title, rendering.notices)


def beside(folder: Path) -> Callable[[str], Path]:
    def find(source: str) -> Path:
        # Merely opening a share sends it the user's Windows credentials.
        if PureWindowsPath(source).drive.startswith("\\\\"):
            raise SpecdeskError(f"{source} is on a network share.", "Copy it beside the Markdown.")
        return folder / source.replace("\\", "/")

    return find


def among(files: Sequence[Path]) -> Callable[[str], Path]:
    """By name alone: on a server, a path in the text must not reach any other file."""
    named = {path.name.casefold(): path for path in files}

    def find(source: str) -> Path:
        if path := named.get(PureWindowsPath(source).name.casefold()):
            return path
        raise SpecdeskError(f"{source} is not among the attached files.", "Attach it.")

    return find
