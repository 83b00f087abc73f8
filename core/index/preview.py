"""A picture of one page, drawn in a process of its own, since a bad file can crash the drawing."""

import io
import json
import subprocess
import sys
from pathlib import Path

from core.index.volumes import long_path
from utils import limits
from utils.processes import start_module

PIXELS = 1400
SECONDS = 20


def draw_page(path: Path, page: int, quote: str) -> bytes:
    """A JPEG with the quote marked, or nothing if the file cannot be drawn in time."""
    request = json.dumps([long_path(str(path)), page, quote]).encode()
    pipe = subprocess.PIPE
    with start_module(__name__, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        try:
            picture = process.communicate(request, SECONDS)[0]
        except subprocess.TimeoutExpired:
            process.kill()
            return b""
    return b"" if process.returncode else picture


def _pdf_page(path: str, number: int, quote: str) -> bytes:
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)  # They would go to standard output.
    with pymupdf.open(path) as document:
        page = document[min(number, len(document)) - 1]
        if places := quote and page.search_for(quote, quads=True):
            page.add_highlight_annot(places[:4])
        zoom = PIXELS / max(page.rect.width, page.rect.height)
        return page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("jpeg", jpg_quality=85)


def _picture(path: str) -> bytes:
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = limits.IMAGE_PIXELS // 2  # Pillow refuses at twice this.
    with Image.open(path) as image:
        image.thumbnail((PIXELS, PIXELS))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    paper = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    paper.convert("RGB").save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()


if __name__ == "__main__":
    file, *place = json.load(sys.stdin)
    is_pdf = file.lower().endswith(".pdf")
    sys.stdout.buffer.write(_pdf_page(file, *place) if is_pdf else _picture(file))
