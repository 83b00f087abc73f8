"""Making and reading WordprocessingML elements."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_OFFICE = "http://schemas.openxmlformats.org/"
NAMESPACES = {
    "w": f"{_OFFICE}wordprocessingml/2006/main",
    "r": f"{_OFFICE}officeDocument/2006/relationships",
    "wp": f"{_OFFICE}drawingml/2006/wordprocessingDrawing",
    "a": f"{_OFFICE}drawingml/2006/main",
    "pic": f"{_OFFICE}drawingml/2006/picture",
    "mc": f"{_OFFICE}markup-compatibility/2006",
}
W = f"{{{NAMESPACES['w']}}}"
R = f"{{{NAMESPACES['r']}}}"
MC = f"{{{NAMESPACES['mc']}}}"
MATH = f"{{{_OFFICE}officeDocument/2006/math}}"
SPACE = "{http://www.w3.org/XML/1998/namespace}space"
TWIPS_AN_INCH = 1440
EMU_A_TWIP = 635

_OURS = {prefix: NAMESPACES[prefix] for prefix in ("w", "r")}
_FORBIDDEN = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def w(tag: str, /, *children: Element | None, **attributes: object) -> Element:
    """An element. Children and attributes that are None are left out."""
    element = etree.Element(W + tag, nsmap=_OURS)
    for name, given in attributes.items():
        if given is not None:
            element.set(W + name, storable(str(given)))
    element.extend(child for child in children if child is not None)
    return element


def parse(content: bytes | str) -> Element:
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))


def select(element: Element, path: str) -> list[Element]:
    return _compiled(path)(element)


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, namespaces=NAMESPACES)


def value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    """An attribute of the first element at `path`, whose steps have no prefix."""
    found = None if element is None else element.find(W + path.replace("/", "/" + W))
    return None if found is None else found.get(W + attribute)


def number(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,10}", text) else default


def name_of(element: Element) -> str:
    """The tag without its namespace. Empty for an XML comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def storable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _FORBIDDEN.sub("", re.sub("\r\n?|[\x0b\x0c]", "\n", text))


def literal(tag: str, text: str) -> Element:
    element = w(tag)
    element.text = storable(text)
    element.set(SPACE, "preserve")
    return element


def characters(text: str) -> Iterator[Element]:
    """What a run holds to show this text."""
    for piece in filter(None, re.split(r"([\t\n])", storable(text))):
        yield w("tab") if piece == "\t" else w("br") if piece == "\n" else literal("t", piece)


def run(text: str, *properties: Element | None) -> Element:
    given = w("rPr", *properties)
    return w("r", given if len(given) else None, *characters(text))


def paragraph(style: str, content: Sequence[Element], *properties: Element | None) -> Element:
    """`properties` must come in the schema's order."""
    return w("p", w("pPr", w("pStyle", val=style), *properties), *content)


def field_mark(kind: str) -> Element:
    return w("r", w("fldChar", fldCharType=kind))


def field_start(instruction: str) -> list[Element]:
    code = w("r", literal("instrText", f" {instruction} "))
    return [field_mark("begin"), code, field_mark("separate")]


def field(instruction: str, shown: object) -> list[Element]:
    """A field that already shows its result."""
    return [*field_start(instruction), run(str(shown)), field_mark("end")]
