"""The table of contents: a real field, already filled in."""

from core.word.ooxml import (
    Element,
    W,
    field,
    field_mark,
    field_start,
    paragraph,
    select,
    w,
)
from core.word.paging import paginate
from core.word.reading import Reading
from core.word.text import blocks_of, text_of
from core.word.writer import Writer

DEPTH = 3
TAG = "specdesk-contents"
OURS = f"w:sdt[w:sdtPr/w:tag/@w:val='{TAG}']/w:sdtContent"


def frame(writer: Writer) -> Element:
    """An empty table, as the content control that Word offers to update."""
    gallery = w("docPartObj", w("docPartGallery", val="Table of Contents"), w("docPartUnique"))
    unnumbered = w("numPr", w("numId", val=0))  # the style is often based on Heading 1
    heading = writer.paragraph("TOC Heading", "Contents", unnumbered)
    return w("sdt", w("sdtPr", w("tag", val=TAG), gallery), w("sdtContent", heading))


def headings(writer: Writer) -> list[tuple[Element, int]]:
    return [
        (block, level)
        for block in blocks_of(writer.package.body)
        if (level := writer.styles.heading_level(block))
        and level <= DEPTH
        and text_of(block).strip()
    ]


def fill(writer: Writer) -> int | None:
    """Bring a table that we made up to date, and return the document's count of pages.

    Another program's table is left to that program.
    """
    found = select(writer.package.body, OURS)
    listed = headings(writer) if found else []
    if not listed or select(found[0], ".//w:commentReference | .//w:ins | .//w:del"):
        return None
    table = found[0]
    labels = _labels(writer) if any(_is_numbered(writer, one) for one, _ in listed) else {}
    entries = [_entry(writer, one, level, labels.get(one, "")) for one, level in listed]
    entries[0][1:1] = field_start(f'TOC \\o "1-{DEPTH}" \\h \\z \\u')
    table[1:] = [*entries, paragraph(writer.styles["Table Gap"], [field_mark("end")])]
    pages, count = paginate(writer.package, writer.styles)
    for entry, (heading, _) in zip(entries, listed, strict=True):
        select(entry, "w:hyperlink/w:r/w:t")[-1].text = str(pages[heading])
    return count


def _is_numbered(writer: Writer, heading: Element) -> bool:
    return writer.styles.lookup(heading, "pPr/numPr/numId") not in (None, "0")


def _labels(writer: Writer) -> dict[Element, str]:
    """The numbers that a template's styles give the paragraphs."""
    saved = Reading(writer.package.save(), writer.package.name)
    labels = {line.element: line.label for line in saved.lines()}
    twins = zip(blocks_of(writer.package.body), blocks_of(saved.package.body), strict=True)
    return {ours: labels.get(twin, "") for ours, twin in twins}


def _entry(writer: Writer, heading: Element, level: int, label: str) -> Element:
    anchor = _bookmark(writer, heading)
    words = writer.runs(" ".join(f"{label} {text_of(heading)}".split()) + "\t")
    link = w("hyperlink", *words, *field(f"PAGEREF {anchor} \\h", 1), anchor=anchor)
    leader = w("tabs", w("tab", val="right", leader="dot", pos=writer.sheet.width))
    return paragraph(writer.styles[f"toc {level}"], [link], leader)


def _bookmark(writer: Writer, heading: Element) -> str:
    if known := select(heading, "w:bookmarkStart[starts-with(@w:name, '_Toc')]"):
        return known[0].get(W + "name")
    mark = writer.package.new_id()
    name = f"_Toc{mark:09}"
    heading.insert(len(heading.findall(W + "pPr")), w("bookmarkStart", id=mark, name=name))
    heading.append(w("bookmarkEnd", id=mark))
    return name
