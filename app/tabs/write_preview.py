"""A DOCX file's text, tables and pictures as a page. It shows the content, not Word's layout."""

import base64
import io

from PIL import Image

from app.web import render
from core.word.pictures import decode
from core.word.reading import Reading
from utils.errors import SpecdeskError

MOST_BLOCKS = 1500
MOST_ROWS = 300
MOST_PICTURES = 30
PICTURE_PIXELS = 1100


def preview(content: bytes, name: str) -> str:
    reading = Reading(content, name)
    parts = dict.fromkeys(part for line in reading.lines() for part, _ in line.pictures)
    return render(
        "write_preview.html",
        reading=reading,
        most_blocks=MOST_BLOCKS,
        most_rows=MOST_ROWS,
        pictures={part: _address(reading, part) for part in list(parts)[:MOST_PICTURES]},
    )


def _address(reading: Reading, part: str) -> str:
    """Empty for a picture that is linked from elsewhere, or that a browser cannot show."""
    if not reading.package.holds(part):
        return ""
    try:
        bitmap = decode(reading.package.content(part))
    except SpecdeskError:
        return ""
    content = bitmap.content
    if max(bitmap.width, bitmap.height) > PICTURE_PIXELS:
        with Image.open(io.BytesIO(content)) as image:
            image.thumbnail((PICTURE_PIXELS, PICTURE_PIXELS))
            image.save(smaller := io.BytesIO(), bitmap.format)
        content = smaller.getvalue()
    return f"data:image/{bitmap.format};base64,{base64.b64encode(content).decode()}"
