"""A manuscript to a DOCX file: the title block, the pages' furniture and the body."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from lxml import etree

from core.word import blocks as b
from core.word import contents
from core.word.inline import east_asian_language
from core.word.measure import ems
from core.word.ooxml import Element, R, W, field, paragraph, run, select, storable, w
from core.word.package import Package
from core.word.paging import paginate
from core.word.sheet import Sheet, new_section
from core.word.styles import install_house_styles
from core.word.template import fill_placeholders, open_template
from core.word.writer import Writer

LONGEST_RUNNING_TEXT = 90
USUAL_STOPS = (4320, 4513, 4680, 8640, 9026, 9360)
"""The tabs of Word's own Footer style, which would catch the page number too early."""
_PROPERTIES = {
    "cp": "http://schemas.openxmlformats.org/package/2006/metadata/core-properties",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}


@dataclass(frozen=True, slots=True)
class Rendering:
    content: bytes
    notices: list[str]


def render(
    manuscript: b.Manuscript, template: bytes | None = None, template_name: str = "The template"
) -> Rendering:
    """`template` is a .docx or .dotx file, whose styles, page setup and headers are used."""
    values = {label.lower(): b.plain(text) for label, text in manuscript.details}
    values |= {"title": manuscript.title, "subtitle": manuscript.subtitle}
    if template is None:
        package, slot = _house_package(manuscript)
    else:
        package, slot = open_template(template, template_name)
    placed, notices = fill_placeholders(package, values)
    prose = (block.text for block in b.walk(manuscript.blocks) if isinstance(block, b.Paragraph))
    writer = Writer(package, Sheet.at(slot), east_asian_language("".join(map(b.plain, prose))))
    for element in title_block(writer, manuscript, placed):
        slot.addprevious(element)
    body = writer.write(manuscript.blocks) or [writer.paragraph("Body Text", "")]
    position = package.body.index(slot)
    package.body[position : position + 1] = body
    if _wants_contents(writer, manuscript):
        body[0].addprevious(contents.frame(writer))
    _furnish(writer, manuscript, contents.fill(writer) or paginate(package, writer.styles)[1])
    _describe(package, manuscript.title, values.get("author") or values.get("from", ""))
    return Rendering(package.save(), [*manuscript.notices, *notices])


def _house_package(manuscript: b.Manuscript) -> tuple[Package, Element]:
    package = Package.blank()
    install_house_styles(package)
    # Without this, Word opens the file in compatibility mode.
    modern = w(
        "compatSetting",
        name="compatibilityMode",
        uri="http://schemas.microsoft.com/office/word",
        val=15,
    )
    package.add_companion("settings", w("settings", w("compat", modern)))
    package.body.extend([w("p"), new_section(manuscript.paper, manuscript.landscape)])
    return package, package.body[0]


def title_block(
    writer: Writer, manuscript: b.Manuscript, placed: Collection[str] = ()
) -> list[Element]:
    """Without what the template has `placed` in a layout of its own."""
    made = [
        writer.paragraph(style, text)
        for style, text in (("Title", manuscript.title), ("Subtitle", manuscript.subtitle))
        if text and style.lower() not in placed
    ]
    details = [(label, text) for label, text in manuscript.details if label.lower() not in placed]
    widest = max((ems(label) for label, _ in details), default=0)
    column = min(max(1300, int(widest * 250) + 240), writer.sheet.width // 2)
    for label, text in details:
        content = [*writer.runs(label, "Detail Label"), run("\t"), *writer.runs(text)]
        stop = w("tabs", w("tab", val="clear", pos=1300), w("tab", val="left", pos=column))
        wider = [stop, w("ind", left=column, hanging=column)] if column != 1300 else []
        made.append(paragraph(writer.styles["Document Details"], content, *wider))
    return [*made, writer.paragraph("Title Rule", "")] if made else []


def _wants_contents(writer: Writer, manuscript: b.Manuscript) -> bool:
    count = len(contents.headings(writer))
    if manuscript.contents is not None:
        return manuscript.contents and count > 0
    return count >= 6 or (count >= 3 and paginate(writer.package, writer.styles)[1] > 1)


def _furnish(writer: Writer, manuscript: b.Manuscript, pages: int) -> None:
    """Headers and footers, where a template has none of its own."""
    package, styles = writer.package, writer.styles
    section = package.body[-1]
    has_header, has_footer = (
        bool(select(package.body, f".//w:{kind}Reference")) for kind in ("header", "footer")
    )
    # The title need not stand twice on the first page.
    if manuscript.title and not (manuscript.header or has_header or has_footer):
        before = select(section, "w:titlePg | w:textDirection | w:bidi | w:rtlGutter | w:docGrid")
        if not before or before[0].tag != W + "titlePg":
            section.insert(section.index(before[0]) if before else len(section), w("titlePg"))

    def attach(kind: str, page: str, line: Element) -> None:
        _, identifier = package.add_companion(kind, w("hdr" if kind == "header" else "ftr", line))
        reference = w(f"{kind}Reference", type=page)
        reference.set(R + "id", identifier)
        section.insert(0, reference)

    if not has_footer:
        for page in ("default", "first") if select(section, "w:titlePg") else ("default",):
            numbers = [run("\tPage "), *field("PAGE", 1), run(" of "), *field("NUMPAGES", pages)]
            cleared = (
                w("tab", val="clear", pos=at) for at in USUAL_STOPS if at < writer.sheet.width
            )
            stops = w("tabs", *cleared, w("tab", val="right", pos=writer.sheet.width))
            content = [*writer.runs(_shortened(manuscript.footer)), *numbers]
            attach("footer", page, paragraph(styles["footer"], content, stops))
    if not has_header:
        text = _shortened(manuscript.header or manuscript.title)
        attach("header", "default", writer.paragraph("header", text))


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_RUNNING_TEXT else text[: LONGEST_RUNNING_TEXT - 1] + "…"


def _describe(package: Package, title: str, author: str) -> None:
    names = {prefix: f"{{{address}}}" for prefix, address in _PROPERTIES.items()}
    root = etree.Element(names["cp"] + "coreProperties", nsmap=_PROPERTIES)
    for tag, text in (("title", title), ("creator", author)):
        etree.SubElement(root, names["dc"] + tag).text = storable(text)[:255]
    for tag in ("created", "modified"):
        dated = {names["xsi"] + "type": "dcterms:W3CDTF"}
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        etree.SubElement(root, names["dcterms"] + tag, dated).text = now
    package.forget("", "core-properties", "extended-properties", "thumbnail")
    part = "docProps/core.xml"
    content = etree.tostring(root, encoding="UTF-8", standalone=True)
    package.add(part, content, "application/vnd.openxmlformats-package.core-properties+xml")
    package.relate("", "metadata/core-properties", part)
