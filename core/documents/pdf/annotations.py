"""Annotations become marks; form fields and AutoCAD's text comments become words."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import pymupdf
from pymupdf import mupdf

from core.documents.layout.turning import turn_box
from core.documents.model import Box, Mark, Word
from core.documents.pdf.figures import Point, arrow_in, is_cross, is_tick

_SHX_AUTHOR = "AutoCAD SHX Text"
"""AutoCAD plots its own fonts as strokes, and keeps each text in a comment by this author."""
_SHX_CODES = {"%%D": "°", "%%P": "±", "%%C": "Ø", "%%U": "", "%%O": "", "%%%": "%"}
_SHX_CODE = re.compile("|".join(_SHX_CODES), re.IGNORECASE)
_OURS = "specdesk-"
"""A returned markup's boxes are the reviewer's, not the vendor's choice of a model."""
_UNSEEN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW
_TICKED = (mupdf.PDF_WIDGET_TYPE_CHECKBOX, mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)


@dataclass(slots=True)
class Annotations:
    marks: list[Mark] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    """Check boxes of forms."""
    drafted: list[tuple[str, Box]] = field(default_factory=list)
    """AutoCAD's texts, whose direction is not recorded."""


def _all(page: pymupdf.Page, widgets: bool = False) -> Iterator[mupdf.PdfAnnot]:
    """`Page.annots` searches the list anew for each item, which a plot's thousands make slow."""
    if not page.parent.is_pdf:
        return
    first, following = (
        (mupdf.pdf_first_widget, mupdf.pdf_next_widget)
        if widgets
        else (mupdf.pdf_first_annot, mupdf.pdf_next_annot)
    )
    own = page.this
    item = first(own if isinstance(own, mupdf.PdfPage) else mupdf.pdf_page_from_fz_page(own))
    while item.m_internal:
        yield item
        item = following(item)


def _entry(item: mupdf.PdfAnnot, key: str) -> mupdf.PdfObj:
    return mupdf.pdf_dict_gets(mupdf.pdf_annot_obj(item), key)


def _text(item: mupdf.PdfAnnot, key: str) -> str:
    return mupdf.pdf_to_text_string(_entry(item, key)).encode(errors="replace").decode()


def _numbers(array: mupdf.PdfObj) -> list[float]:
    return [mupdf.pdf_array_get_real(array, i) for i in range(mupdf.pdf_array_len(array))]


def drafted_text(page: pymupdf.Page) -> list[str]:
    return [_plain(_text(a, "Contents")) for a in _all(page) if _text(a, "T") == _SHX_AUTHOR]


def _plain(text: str) -> str:
    return _SHX_CODE.sub(lambda code: _SHX_CODES[code[0].upper()], text).strip()


@contextmanager
def hidden(page: pymupdf.Page) -> Iterator[None]:
    """Leaves the page's own content and the text of its form fields. The file is not changed."""
    items = [*_all(page), *(w for w in _all(page, True) if mupdf.pdf_widget_type(w) in _TICKED)]
    for item in items:
        mupdf.pdf_set_annot_hidden_for_editing(item, 1)
    try:
        yield
    finally:
        for item in items:
            mupdf.pdf_set_annot_hidden_for_editing(item, 0)


def read_annotations(page: pymupdf.Page) -> Annotations:
    found = Annotations()
    for item in _all(page):
        if _text(item, "T") == _SHX_AUTHOR:
            found.drafted.append((_plain(_text(item, "Contents")), _bounds(item)))
        elif not (mupdf.pdf_annot_flags(item) & _UNSEEN or _text(item, "NM").startswith(_OURS)):
            found.marks += _marks(item)
    for item in _all(page, widgets=True):
        if mupdf.pdf_widget_type(item) in _TICKED and not mupdf.pdf_annot_flags(item) & _UNSEEN:
            state = mupdf.pdf_to_name(_entry(item, "AS")) or mupdf.pdf_annot_field_value(item)
            box = _bounds(item)
            found.words.append(Word("☐" if state in ("", "Off") else "☑", box, min(box.height, 10)))
    return found


def _bounds(item: mupdf.PdfAnnot) -> Box:
    rect = mupdf.pdf_bound_annot(item)
    return Box(rect.x0, rect.y0, rect.x1, rect.y1)


def _points(array: mupdf.PdfObj, item: mupdf.PdfAnnot) -> list[Point]:
    matrix = mupdf.FzMatrix()
    mupdf.pdf_page_transform(mupdf.pdf_annot_page(item), mupdf.FzRect(), matrix)
    a, b, c, d, e, f = matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
    numbers = _numbers(array)
    pairs = zip(numbers[::2], numbers[1::2], strict=False)
    return [(a * x + c * y + e, b * x + d * y + f) for x, y in pairs]


def _around(points: list[Point]) -> Box:
    return Box.around(Box(x, y, x, y) for x, y in points)


def _marks(item: mupdf.PdfAnnot) -> list[Mark]:
    box, text = _bounds(item), " ".join(_text(item, "Contents").split())
    match mupdf.pdf_to_name(_entry(item, "Subtype")):
        case "Highlight" | "Underline" | "Squiggly":
            return [Mark("highlight", part, text) for part in _quads(item) or [box]]
        case "StrikeOut":
            return [Mark("strike", part, text) for part in _quads(item) or [box]]
        case "Square" | "Circle" | "Polygon":
            filled = (
                len(_numbers(_entry(item, "IC"))) > 0 and min(_numbers(_entry(item, "IC"))) < 0.9
            )
            return [Mark("highlight" if filled else "box", box, text)]
        case "Line":
            return _line(item, _points(_entry(item, "L"), item), box, text)
        case "PolyLine":
            return _line(item, _points(_entry(item, "Vertices"), item), box, text)
        case "Ink":
            return _ink(item, box, text)
        case "FreeText":
            return _note(item, box, _text(item, "Contents") or _shown_text(item))
        case "Stamp":
            return _note(item, box, _shown_text(item) or text or _stamp_name(item))
        case "Text" | "Caret":
            return [Mark("note", box, text)] if text else []
    return []


def _quads(item: mupdf.PdfAnnot) -> list[Box]:
    points = _points(_entry(item, "QuadPoints"), item)
    return [_around(points[i : i + 4]) for i in range(0, len(points) - 3, 4)]


def _line(item: mupdf.PdfAnnot, points: list[Point], box: Box, text: str) -> list[Mark]:
    if len(points) < 2:
        return []
    ends = _entry(item, "LE")
    heads = ["Arrow" in mupdf.pdf_to_name(mupdf.pdf_array_get(ends, i)) for i in (0, 1)]
    if any(heads):
        tail, tip = (points[0], points[-1]) if heads[1] else (points[-1], points[0])
        return [Mark("arrow", box, text, tip, tail)]
    return _freehand([points], box, text, broad=mupdf.pdf_annot_border_width(item) >= 5)


def _ink(item: mupdf.PdfAnnot, box: Box, text: str) -> list[Mark]:
    lists = _entry(item, "InkList")
    strokes = [
        _points(mupdf.pdf_array_get(lists, i), item) for i in range(mupdf.pdf_array_len(lists))
    ]
    strokes = [stroke for stroke in strokes if len(stroke) > 1]
    broad = mupdf.pdf_annot_border_width(item) >= 5
    return _freehand(strokes, box, text, broad) if strokes else []


def _freehand(strokes: list[list[Point]], box: Box, text: str, broad: bool) -> list[Mark]:
    """A flat stroke is called a strike here; the page's words decide if it underlines instead."""
    drawn = _around([point for stroke in strokes for point in stroke])
    if broad:
        return [Mark("highlight", box, text)]
    if len(strokes) == 1 and is_tick(strokes[0]):
        return [Mark("check", drawn, text)]
    if is_cross([(stroke[0], stroke[-1]) for stroke in strokes]):
        return [Mark("check" if max(drawn.width, drawn.height) < 20 else "strike", drawn, text)]
    if arrow := arrow_in(strokes):
        return [Mark("arrow", drawn, text, arrow[1], arrow[0])]
    if drawn.height < 5:
        return [Mark("strike", drawn, text)]
    if len(strokes) == 1 and len(strokes[0]) == 2:
        return [Mark("arrow", drawn, text, strokes[0][1], strokes[0][0])]
    return [Mark("box", drawn, text)]


def _note(item: mupdf.PdfAnnot, box: Box, text: str) -> list[Mark]:
    text = "\n".join(line.strip() for line in text.splitlines() if line.strip())
    if text in ("X", "x", "✓", "✔", "√"):
        return [Mark("check", box)]
    leader = _points(_entry(item, "CL"), item)
    # Some writers leave a leader in a plain text box, where it is not drawn.
    if len(leader) < 2 or mupdf.pdf_to_name(_entry(item, "IT")) != "FreeTextCallout":
        return [Mark("note", box, text)] if text else []
    return [Mark("note", _shown_box(item) or box, text, leader[0], leader[-1])]


def _shown(item: mupdf.PdfAnnot) -> pymupdf.TextPage:
    return pymupdf.TextPage(mupdf.FzStextPage(item, mupdf.FzStextOptions()))


def _shown_text(item: mupdf.PdfAnnot) -> str:
    return _shown(item).extractText().strip()


def _shown_box(item: mupdf.PdfAnnot) -> Box | None:
    """A callout's own rectangle includes its leader."""
    words = _shown(item).extractWORDS()
    return Box.around(Box(*word[:4]) for word in words) if words else None


def _stamp_name(item: mupdf.PdfAnnot) -> str:
    name = mupdf.pdf_to_name(_entry(item, "Name"))
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name) if name.isalpha() else ""


def drafted_words(texts: list[tuple[str, Box]]) -> list[Word]:
    """Spreads each of AutoCAD's texts over its box, wrapping it where the box is tall."""
    single = sorted(min(b.width, b.height) for text, b in texts if 3 <= len(text) <= 20)
    usual = single[len(single) // 2] if single else 10
    words = []
    for text, box in texts:
        angle = (
            90 if len(text) > 2 and box.height > 1.5 * box.width and box.width < 2 * usual else 0
        )
        x0, y0, x1, y1 = turn_box(box, angle)
        if not text or x1 <= x0 or y1 <= y0:
            continue
        lines = _wrapped(text, x1 - x0, y1 - y0, usual)
        height = (y1 - y0) / len(lines)
        size = usual if 0.6 < height / usual < 1.6 else height
        pitch = (x1 - x0) / max(map(len, lines))
        for number, line in enumerate(lines):
            y = y0 + (number + 0.5) * height
            for match in re.finditer(r"\S+", line):
                left, right = (x0 + at * pitch for at in match.span())
                place = turn_box((left, y - size / 2, right, y + size / 2), -angle)
                words.append(Word(match[0], place, size, angle=angle))
    return words


def _wrapped(text: str, width: float, height: float, usual: float) -> list[str]:
    if len(lines := text.splitlines()) > 1:
        return lines
    # Letters less than a third as wide as they are tall mean that the text takes several lines.
    if width / len(text) > 0.3 * height or height < 1.7 * usual:
        return [text]
    count = max(2, round(height / usual / 1.25))
    return textwrap.wrap(text, len(text) // count + 6, break_long_words=False)
