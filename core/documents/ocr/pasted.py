"""Tables that were pasted as pictures into a page that has text of its own.

Every PDF page passes through here, so nothing heavy is imported until a table is found.
"""

import re
from typing import Any

from core.documents.model import Box, Page

_LEAST_PIXELS = 500, 100
_LEAST_POINTS = 250, 40
_LEAST_RULES = 4
_FEW_CELLS = 30
_LITTLE_TEXT = 1000
_PROBE_DPI = 110
_DARK = bytes(tone < 215 for tone in range(256))


def add_pasted_tables(source: Any, page: Page) -> list[str]:
    """Add to `page` what OCR finds in such pictures on the PyMuPDF page. Returns notices."""
    notices = []
    for box in _pictures_without_text(source, page):
        if _is_ruled(source.get_pixmap(clip=box, dpi=_PROBE_DPI, colorspace="gray", annots=False)):
            from core.documents.ocr.page import read_region

            part = read_region(source, box)
            if not part.tables:
                continue
            start = len(page.paragraphs) + len(page.tables)
            for block in part.blocks():
                block.order += start
            page.lines += part.lines
            page.paragraphs += part.paragraphs
            page.tables += part.tables
            notices = [f"a table on page {page.number} is a picture, and was read by OCR."]
    return notices


def _may_lack_its_table(page: Page) -> bool:
    """Decoding every catalogue's photographs would cost more than reading its text."""
    if sum(len(table.cells) for table in page.tables) >= _FEW_CELLS:
        return False
    text = " ".join(line.text for line in page.lines)
    return len(text) < _LITTLE_TEXT or "schedule" in text.lower()


def _pictures_without_text(source: Any, page: Page) -> list[Box]:
    if not _may_lack_its_table(page):
        return []
    sizes = (sorted(image[2:4], reverse=True) for image in source.get_images())
    if not any(long >= _LEAST_PIXELS[0] and short >= _LEAST_PIXELS[1] for long, short in sizes):
        return []
    import pymupdf

    boxes: list[Box] = []
    for kind, place in source.get_bboxlog():
        if kind != "fill-image":
            continue
        box = Box(*(pymupdf.Rect(place) * source.rotation_matrix & source.rect))
        if (
            box.width >= _LEAST_POINTS[0]
            and box.height >= _LEAST_POINTS[1]
            and not any(other.holds(*box.center) for other in boxes)
            and sum(box.holds(*line.box.center) for line in page.lines) < 3
        ):
            boxes.append(box)
    return boxes


def _is_ruled(picture: Any) -> bool:
    """Mostly paper, and crossed by several thin lines from side to side, as few drawings are."""
    dark, width = picture.samples.translate(_DARK), picture.width
    if dark.count(1) > 0.45 * len(dark):
        return False
    line = b"\1" * int(0.8 * width)
    crossed = bytes(line in dark[top : top + width] for top in range(0, len(dark), width))
    if not any(crossed[: len(crossed) // 3]):
        return False
    rules = re.findall(b"\1+", crossed)  # a dark header counts as one or two thick ones
    return len(rules) >= _LEAST_RULES and 2 * sum(len(rule) <= 5 for rule in rules) >= len(rules)
