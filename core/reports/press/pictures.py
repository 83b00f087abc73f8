"""A file's pages as a PDF, and parts of a page as a picture."""

import hashlib
import io
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import pymupdf

from core.documents.source import load
from utils.errors import UnreadableFile

File = tuple[str, str, str, str]
"""Its path, name, hash and format."""

_TEAR = (0.72, 0.75, 0.8)


def as_pdf(file: File) -> pymupdf.Document:
    """In memory: the original is never touched. A picture keeps the size that OCR gave it."""
    path, name, sha256, kind = file
    content = load(Path(path), name)
    if hashlib.sha256(content).hexdigest() != sha256:
        raise UnreadableFile(f"{name} has changed since it was compared.", "Compare it again.")
    if kind == "pdf":
        return pymupdf.open(stream=content, filetype="pdf")
    from core.documents.ocr.pictures import count_frames, load_frame

    document = pymupdf.open()
    for number in range(1, count_frames(name, content) + 1):
        frame, width, height = load_frame(name, content, number)
        frame.save(
            packed := io.BytesIO(),
            "JPEG" if kind == "jpeg" else "PNG",
            quality=92,
            compress_level=3,
        )
        page = document.new_page(width=width, height=height)
        page.insert_image(page.rect, stream=packed.getvalue(), keep_proportion=False)
    return document


_opened = lru_cache(maxsize=4)(as_pdf)


@lru_cache(maxsize=8)
def _drawing(file: File, number: int) -> pymupdf.DisplayList:
    """Reading a drawing sheet's paths takes longer than painting a part of them."""
    return _opened(file)[number - 1].get_displaylist()


def picture(file: File, number: int, frame: dict[str, Any]) -> bytes:
    """A JPEG of the `across` and `down` spans of the page, joined like a sheet's frozen panes."""
    across, down, gap = frame["across"], frame["down"], frame["gap"]
    lefts, tops = (
        list(accumulate((b - a + gap for a, b in own), initial=0)) for own in (across, down)
    )
    width, height = lefts[-1] - gap, tops[-1] - gap
    zoom = frame["pixels"] / max(width, height)
    canvas = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, int(width * zoom), int(height * zoom)), False)
    canvas.set_rect(canvas.irect, tuple(round(255 * part) for part in _TEAR))
    for (x0, x1), left in zip(across, lefts, strict=False):
        for (y0, y1), top in zip(down, tops, strict=False):
            tile = _drawing(file, number).get_pixmap(
                matrix=pymupdf.Matrix(zoom, zoom), clip=(x0, y0, x1, y1), alpha=False
            )
            tile.set_origin(int(left * zoom), int(top * zoom))
            canvas.copy(tile, tile.irect)
    return bytes(canvas.tobytes("jpeg", jpg_quality=88))
