"""PNG, JPEG and TIFF files as pixels, the way a viewer shows them."""

import contextlib
import io
import math
from collections.abc import Iterator

from PIL import Image, ImageOps

from core.documents.source import check_count, damaged
from utils import limits
from utils.errors import UnreadableFile

WORKING_PIXELS = 50_000_000
"""Larger pictures are reduced: a 36 x 48 inch sheet still has 170 dpi."""
_USUAL_DPI = 96
_GREY_MODES = ("1", "L")

# Pillow's own limit would refuse a drawing sheet; ours is checked before any pixel is decoded.
Image.MAX_IMAGE_PIXELS = None


@contextlib.contextmanager
def _opened(name: str, content: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "TIFF")) as picture:
            _check_size(name, picture)
            yield picture
    except (OSError, SyntaxError, ValueError, EOFError, TypeError) as error:
        raise damaged(name) from error


def _check_size(name: str, picture: Image.Image) -> None:
    if picture.width * picture.height > limits.IMAGE_PIXELS:
        raise UnreadableFile(
            f"{name} is {picture.width:,} x {picture.height:,} pixels, "
            f"past the limit of {limits.IMAGE_PIXELS // 1_000_000} million.",
            "Scan or export it at 300 dpi or less, or crop it to the part that matters.",
        )


def count_frames(name: str, content: bytes) -> int:
    """Only a TIFF has pages; further frames in the others are previews or animation."""
    with _opened(name, content) as picture:
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    check_count(name, count, limits.PAGES, "pages")
    return count


def load_frame(name: str, content: bytes, number: int) -> tuple[Image.Image, float, float]:
    """The page in grey or RGB with square pixels, and its width and height in points."""
    with _opened(name, content) as picture:
        picture.seek(number - 1)
        _check_size(name, picture)
        stated = [float(value) for value in picture.info.get("dpi", ())]
        believable = len(stated) == 2 and all(50 <= value <= 2400 for value in stated)
        across, down = stated if believable else (_USUAL_DPI, _USUAL_DPI)
        stored = picture.size
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.size != stored:
            across, down = down, across
        width, height = picture.width / across, picture.height / down
        # A fax has half as many rows to the inch as columns.
        dpi = min(max(across, down), math.sqrt(WORKING_PIXELS / (width * height)))
        size = max(1, round(width * dpi)), max(1, round(height * dpi))
        return _on_white(picture).resize(size, Image.Resampling.BICUBIC), width * 72, height * 72


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        return picture.convert("I").point(lambda value: value / 257).convert("L")
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    return picture.convert("L" if picture.mode in _GREY_MODES else "RGB")
