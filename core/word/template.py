"""A firm's own .docx or .dotx as the start of a document."""

import re
from collections.abc import Mapping

from core.word.ooxml import NAMESPACES, Element, W, select, w
from core.word.package import Package
from core.word.removal import merge_sections
from core.word.replace import pattern_for, replace_everywhere
from core.word.sheet import new_section
from core.word.text import text_of

_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]{1,40}?)\s*\}\}")
_OF_THE_BODY = ("image", "hyperlink", "chart", "oleObject", "package")
_COMMENTS = ("comments", "commentsExtended", "commentsIds", "commentsExtensible", "people")


def open_template(content: bytes, name: str) -> tuple[Package, Element]:
    """The package, and the paragraph that the content is to replace.

    The template's own text is kept only if a line of it says `{{content}}`.
    """
    package = Package.open(content, name)
    package.make_document()
    body = package.body
    if not len(body) or body[-1].tag != W + "sectPr":
        body.append(new_section("letter", landscape=False))
    for line in body.iterchildren(W + "p"):
        found = _PLACEHOLDER.fullmatch(text_of(line).strip())
        if found and found[1].lower() == "content":
            slot = w("p")
            line.addprevious(slot)
            line[:] = select(line, "w:pPr[w:sectPr]")
            if not len(line):
                body.remove(line)
            return package, slot
    merge_sections(body)
    body[:-1] = [w("p")]
    used = frozenset(body.getparent().xpath("//@r:*", namespaces=NAMESPACES))
    package.forget(package.main, *_OF_THE_BODY, *_COMMENTS, "header", "footer", keep=used)
    for kind in ("footnotes", "endnotes"):
        for note in select(package.existing(kind), "*[not(@w:type)]"):
            note.getparent().remove(note)
    return package, body[0]


def fill_placeholders(package: Package, values: Mapping[str, str]) -> tuple[set[str], list[str]]:
    """The names that were filled in the body, and notices of those that have no value."""
    in_body: set[str] = set()
    found: dict[str, str] = {}
    for part in package.stories():
        for line in package.xml(part).iter(W + "p"):
            for match in _PLACEHOLDER.finditer(text_of(line)):
                found[match[0]] = match[1].lower()
                in_body |= {match[1].lower()} if part == package.main else set()
    for written, name in found.items():
        replace_everywhere(package, pattern_for(written), values.get(name, ""))
    return in_body, [
        f"The template asks for {written}, which the document does not give. It was left blank."
        for written, name in found.items()
        if not values.get(name)
    ]
