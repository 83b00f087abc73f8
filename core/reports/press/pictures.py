"""A file's pages as a PDF, and parts of a page as a picture."""

import hashlib
import io
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import pymupdf
from PIL import Image, ImageChops, ImageDraw

from core.documents.source import load
from utils.errors import UnreadableFile

File = tuple[str, str, str, str]
"""Its path, name, hash and format."""

_TEAR, _TINT, _OUTLINE = (176, 185, 199), (255, 243, 150), (225, 30, 30)
_GAP = 3
_CROP_PIXELS, _PAGE_PIXELS = 1100, 3600
_GREATEST_ZOOM = 3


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


def picture(file: File, number: int, frame: dict[str, Any]) -> tuple[bytes, tuple[float, float]]:
    """The `across` and `down` spans of a page, joined like a sheet's frozen panes; or all of it."""
    if not 0 < number <= len(_opened(file)):
        raise UnreadableFile(f"{file[1]} has no page {number}.", f"It has {len(_opened(file))}.")
    drawing = _drawing(file, number)
    size = drawing.rect.width, drawing.rect.height
    across, down = frame.get("across") or [(0, size[0])], frame.get("down") or [(0, size[1])]
    lefts, tops = (
        list(accumulate((b - a + _GAP for a, b in own), initial=0)) for own in (across, down)
    )
    width, height = lefts[-1] - _GAP, tops[-1] - _GAP
    pixels = _CROP_PIXELS if frame.get("across") else min(2 * max(size), _PAGE_PIXELS)
    zoom = min(pixels / max(width, height), _GREATEST_ZOOM)
    canvas = Image.new("RGB", (max(1, int(width * zoom)), max(1, int(height * zoom))), _TEAR)
    for (x0, x1), left in zip(across, lefts, strict=False):
        for (y0, y1), top in zip(down, tops, strict=False):
            drawn = drawing.get_pixmap(
                matrix=pymupdf.Matrix(zoom, zoom), clip=(x0, y0, x1, y1), alpha=False
            )
            tile = Image.frombytes("RGB", (drawn.width, drawn.height), drawn.samples)
            if frame["box"]:
                _box(
                    tile,
                    [
                        (edge - at) * zoom
                        for edge, at in zip(frame["box"], (x0, y0) * 2, strict=True)
                    ],
                    zoom,
                )
            canvas.paste(tile, (int(left * zoom), int(top * zoom)))
    canvas.rotate(-frame.get("angle", 0), expand=True).save(
        packed := io.BytesIO(), "JPEG", quality=88, subsampling=0
    )
    return packed.getvalue(), size


def _box(tile: Image.Image, edges: list[float], zoom: float) -> None:
    margin = 2.5 * zoom
    box = (edges[0] - margin, edges[1] - margin, edges[2] + margin, edges[3] + margin)
    tint = Image.new("RGB", tile.size, "white")
    ImageDraw.Draw(tint).rectangle(box, fill=_TINT, outline=_OUTLINE, width=max(2, round(zoom)))
    tile.paste(ImageChops.multiply(tile, tint))
