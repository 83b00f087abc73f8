"""Taking blocks out of a document without leaving half of anything behind."""

from collections.abc import Sequence

from core.word.ooxml import NAMESPACES, Element, W, select, w
from core.word.package import Package
from utils.errors import SpecdeskError

_RANGES = ("bookmark", "commentRange", "moveFromRange", "moveToRange", "perm")


def remove(package: Package, doomed: Sequence[Element]) -> None:
    def inside(tag: str) -> list[Element]:
        return [found for block in doomed for found in block.iter(W + tag)]

    def ids(tag: str) -> set[str]:
        return {found.get(W + "id") for found in inside(tag)}

    if not doomed:
        return
    marks = [mark.get(W + "fldCharType") for mark in inside("fldChar")]
    if marks.count("begin") != marks.count("end"):
        raise SpecdeskError(
            "That text is part of a field, such as a table of contents, that goes on beyond it.",
            "Use search_replace, or change it in Word.",
        )
    gone = {kind: ids(f"{kind}Reference") for kind in ("comment", "footnote", "endnote")}
    for kind in _RANGES:
        whole = ids(f"{kind}Start") & ids(f"{kind}End")
        for half in (*inside(f"{kind}Start"), *inside(f"{kind}End")):
            if half.get(W + "id") not in whole and half not in doomed:
                doomed[0].addprevious(half)
    # A section's break holds the page setup and headers of all the text before it.
    for section in inside("sectPr"):
        doomed[-1].addnext(w("p", w("pPr", section)))
    referred = _relation_ids(doomed)
    for block in doomed:
        block.getparent().remove(block)
    for kind, identifiers in gone.items():
        for note in list(package.existing(f"{kind}s")):
            if note.get(W + "id") in identifiers:
                note.getparent().remove(note)
    for half in select(package.body, ".//w:commentRangeStart | .//w:commentRangeEnd"):
        if half.get(W + "id") in gone["comment"]:
            half.getparent().remove(half)
    if referred:  # A picture that was taken out must not travel on inside the file.
        still = frozenset(_relation_ids([package.xml(package.main)]))
        package.forget(package.main, "image", "hyperlink", "chart", "oleObject", keep=still)


def merge_sections(body: Element) -> None:
    """Leave only the last section, with the headers that it showed from those before it."""
    last = body[-1]
    for section in reversed(select(body, ".//w:pPr/w:sectPr")):
        for reference in select(section, "w:headerReference | w:footerReference"):
            kind = reference.get(W + "type")
            if all(own.get(W + "type") != kind for own in last.findall(reference.tag)):
                last.insert(0, reference)
        section.getparent().remove(section)


def hand_over(old: Element, new: Element) -> None:
    """From a paragraph to the one that replaces it: its bookmarks, and what floats beside it."""
    starts = select(old, "w:bookmarkStart")
    ends = {end.get(W + "id"): end for end in select(old, "w:bookmarkEnd")}
    for start in reversed(starts):
        if (end := ends.get(start.get(W + "id"))) is not None:
            new.insert(len(new.findall(W + "pPr")), start)
            new.append(end)
    for floating in select(old, "w:r/*[.//wp:anchor or .//w:txbxContent]"):
        new.append(w("r", floating))


def _relation_ids(elements: Sequence[Element]) -> set[str]:
    path = ".//@r:* | .//@*[local-name()='relid']"
    return {str(one) for root in elements for one in root.xpath(path, namespaces=NAMESPACES)}
