"""The submittal with annotations that PDF editors can move, edit and delete; then the comments."""

import io
from typing import Any

import pymupdf
from pymupdf import Rect

from core.reports.press.pictures import File, as_pdf
from core.reports.press.placing import Paper

LETTER = pymupdf.paper_rect("letter")
_TEXT_AREA = Rect(54, 54, 558, 732)
_TINT = (1, 0.93, 0.3)
_MOST_INK = 0.002
"""Under a stamp. Where no place on the first page is as blank, a smaller stamp goes there."""
_MOST_PAGES_OF_A_BLOCK = 500
_GAP = 7
_TURNS = {0: "1 0 0 1", 90: "0 1 -1 0", 180: "-1 0 0 -1", 270: "0 -1 1 0"}


def mark_up(files: list[File], plan: dict[str, Any]) -> bytes:
    """`plan` is what `core.reports.markup` makes of a review."""
    document, starts = _joined(files)
    submitted = len(document)
    papers: dict[int, Paper] = {}
    marks = [(starts[m["file"]] + m["page"] - 1, m) for m in plan["marks"] if m["file"] in starts]
    for index, mark in marks:
        paper = papers[index] = papers.get(index) or Paper(document[index])
        if mark["box"]:
            paper.take(Rect(mark["box"]))
    outline = []
    for serial, (index, mark) in enumerate(marks):
        _mark(document[index], papers[index], mark, plan["author"], f"specdesk-{serial}")
        outline.append([2, mark["subject"], index + 1])
    stamps = [_typeset(html, plan["style"], width) for html, width in plan["stamps"]]
    document.insert_pdf(_comment_pages(plan, stamps[0][0].rect))
    first = document[submitted]
    corner = Rect(_TEXT_AREA.x1 - stamps[0][0].rect.width, _TEXT_AREA.y0, _TEXT_AREA.x1, 0)
    corner.y1 = corner.y0 + stamps[0][0].rect.height
    first.show_pdf_page(corner, stamps[0], 0)
    if submitted:
        _stamp(document, papers.get(0) or Paper(document[0]), stamps, plan)
    _add_bookmarks(document, [[1, "Review comments", submitted + 1], *outline])
    return bytes(document.tobytes(garbage=1, deflate=True))


def _joined(files: list[File]) -> tuple[pymupdf.Document, dict[str, int]]:
    """One document, and where in it each file starts."""
    document = as_pdf(files[0]) if files else pymupdf.open()
    starts = {file[1]: 0 for file in files[:1]}
    for file in files[1:]:
        starts[file[1]] = len(document)
        document.insert_pdf(as_pdf(file))
    return document, starts


def _mark(page: pymupdf.Page, paper: Paper, mark: dict[str, Any], author: str, name: str) -> None:
    """Boxes are as displayed, and annotations live on the page before its rotation."""
    scale, colour, text = paper.scale, mark["colour"], str(mark["number"])
    if mark["box"]:
        box = (Rect(mark["box"]) + (-3, -2, 3, 2)) & paper.rect  # noqa: RUF005
        annotation = page.add_rect_annot(box * page.derotation_matrix)
        annotation.set_border(width=2 * scale**0.5)
        # The tint tells our box from a red rule or the vendor's own box. It is also translucent,
        # for editors that drop the blend mode when they redraw it.
        annotation.set_colors(fill=_TINT)
        annotation.set_opacity(0.6)
        annotation.set_blendmode(pymupdf.PDF_BM_Multiply)
    else:
        box = paper.take(paper.beside(Rect(18, 18, 19, 38), 20, 20))
        annotation = page.add_text_annot((box * page.derotation_matrix).tl, mark["text"], "Comment")
    annotation.set_colors(stroke=colour)
    _sign(annotation, author, mark["subject"], name, mark["text"])
    annotation.update()
    size = max(6.5, min(9 * scale**0.5, box.height - 5))
    place = paper.beside(box, size * (0.6 * len(text) + 0.6), size * 1.12)
    label = page.add_freetext_annot(
        place * page.derotation_matrix,
        text,
        fontsize=size,
        fontname="helv",
        text_color=(1, 1, 1),
        fill_color=colour,
        align=pymupdf.TEXT_ALIGN_CENTER,
        rotate=page.rotation,
    )
    # PyMuPDF gives every text box a callout line, which editors draw as soon as it is moved.
    page.parent.xref_set_key(label.xref, "CL", "null")
    _sign(label, author, mark["subject"], f"{name}-number")


def _sign(annotation: pymupdf.Annot, author: str, subject: str, name: str, text: str = "") -> None:
    """Set directly: `set_info` would have a text box drawn anew, without its look."""
    document, now = annotation.parent.parent, pymupdf.get_pdf_now()
    entries = {"T": author, "Subj": subject, "NM": name, "CreationDate": now, "M": now}
    for key, value in (entries | ({"Contents": text} if text else {})).items():
        document.xref_set_key(annotation.xref, key, pymupdf.get_pdf_str(value))


def _typeset(html: str, style: str, width: float) -> pymupdf.Document:
    """The stamp, on a page of its own size."""
    story = pymupdf.Story(html, user_css=style)
    height = Rect(story.place(Rect(0, 0, width, 700))[1]).y1 + 2
    story.reset()
    content, page = io.BytesIO(), Rect(0, 0, width, height)
    writer = pymupdf.DocumentWriter(content)
    story.place(Rect(0, 0, width, 700))
    story.draw(writer.begin_page(page))
    writer.end_page()
    writer.close()
    return _compact(content)


def _compact(content: io.BytesIO) -> pymupdf.Document:
    document = pymupdf.open(stream=content.getvalue())
    document.subset_fonts()
    return document


class _CommentPages:
    def __init__(self, style: str, footer: str) -> None:
        self._style, self._footer, self._count = style, footer, 0
        self.top: float = 0
        self._content = io.BytesIO()
        self._writer = pymupdf.DocumentWriter(self._content)
        self._begin_page()

    def put(self, html: str, right: float = _TEXT_AREA.x1) -> None:
        """A block that does not fit starts a new page, unless much of this one is still blank."""
        story = pymupdf.Story(html, user_css=self._style)
        for _ in range(_MOST_PAGES_OF_A_BLOCK):
            room = _TEXT_AREA.y1 - self.top
            area = Rect(_TEXT_AREA.x0, self.top, right, _TEXT_AREA.y1)
            more, filled = story.place(area) if room > _GAP else (True, area)
            if not more or room > _TEXT_AREA.height / 3:
                story.draw(self._device)
            if not more:
                self.top = Rect(filled).y1 + _GAP
                return
            self._writer.end_page()
            self._begin_page()

    def finish(self) -> pymupdf.Document:
        self._writer.end_page()
        self._writer.close()
        return _compact(self._content)

    def _begin_page(self) -> None:
        self._device, self.top = self._writer.begin_page(LETTER), _TEXT_AREA.y0
        self._count += 1
        said = f'<p class="footer">{self._footer} · Comments, page {self._count}</p>'
        footer = pymupdf.Story(said, user_css=self._style)
        footer.place(Rect(_TEXT_AREA.x0, 748, _TEXT_AREA.x1, 780))
        footer.draw(self._device)


def _comment_pages(plan: dict[str, Any], stamp: Rect) -> pymupdf.Document:
    pages = _CommentPages(plan["style"], plan["footer"])
    pages.put(plan["heading"], right=_TEXT_AREA.x1 - stamp.width - 14)
    pages.top = max(pages.top, _TEXT_AREA.y0 + stamp.height + 2 * _GAP)
    for block in plan["comments"]:
        pages.put(block)
    return pages.finish()


def _stamp(
    document: pymupdf.Document, paper: Paper, stamps: list[pymupdf.Document], plan: dict[str, Any]
) -> None:
    """A Stamp annotation whose appearance is the typeset stamp."""
    for stamp in stamps:
        size = stamp[0].rect
        place = paper.blankest(size.width * paper.scale, size.height * paper.scale)
        if paper.ink(place) <= _MOST_INK:
            break
    # Showing it on a page is PyMuPDF's way to bring it in as a form; that page then goes.
    form = document.new_page(width=size.width, height=size.height).show_pdf_page(size, stamp, 0)
    document.delete_page(-1)
    page = document[0]
    annotation = page.add_stamp_annot(place * page.derotation_matrix)
    turn = _TURNS[page.rotation]
    appearance = document.get_new_xref()
    document.update_object(
        appearance,
        f"<</Type/XObject/Subtype/Form/BBox[0 0 {size.width} {size.height}]/Matrix[{turn} 0 0]"
        f"/Resources<</XObject<</Stamp {form} 0 R>>>>>>",
    )
    document.update_stream(appearance, b"/Stamp Do")
    _sign(annotation, plan["author"], "Review stamp", "specdesk-stamp", plan["stamp_text"])
    # `add_stamp_annot` fitted the rectangle to its own "Approved", whose name must go too.
    fitted = page.add_rect_annot(place * page.derotation_matrix)
    rect = document.xref_get_key(fitted.xref, "Rect")[1]
    page.delete_annot(fitted)
    for key, value in {"AP": f"<</N {appearance} 0 R>>", "Name": "/Review", "Rect": rect}.items():
        document.xref_set_key(annotation.xref, key, value)


def _add_bookmarks(document: pymupdf.Document, ours: list[list[Any]]) -> None:
    try:
        document.set_toc([*document.get_toc(simple=False), *ours])
    except (ValueError, RuntimeError, pymupdf.mupdf.FzErrorBase):
        return  # the submittal's own bookmarks are broken; they stay as they are
