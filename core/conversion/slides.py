"""The text of a PowerPoint presentation."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from core.documents.model import Format
from core.documents.office.package import Package
from core.documents.source import check_count, damaged
from utils import limits

SUFFIXES = (".pptx", ".pptm", ".ppsx", ".potx")
_MAIN = "ppt/presentation.xml"


class _Presentation(Package):
    def _format(self) -> Format:
        """Only the archive's limits are wanted of a Package here."""
        return "txt"

    def pictures(self, part: str) -> list[bytes]:
        names = [name.lower() for kind, name in self.relations(part).values() if kind == "image"]
        legible = (name for name in names if name.endswith((".png", ".jpg", ".jpeg", ".tiff")))
        return [self._archive.read(self._members[one]) for one in legible if one in self._members]


def read_slides(name: str, content: bytes) -> list[tuple[str, list[bytes]]]:
    """Each slide in the order shown: its text, with tables, diagrams and notes; its pictures."""
    package = _Presentation(name, content)
    parts = package.relations(_MAIN)
    # Without namespaces, a slide's two ids have one name. Office writes the relation's last.
    order = [slide.get("id", "") for slide in package.required_xml(_MAIN).iter("sldId")]
    check_count(name, len(order), limits.PAGES, "slides")
    if not set(order) <= parts.keys():
        order = [key for key, (kind, _) in parts.items() if kind == "slide"]
    try:
        return [(_text(package, parts[key][1]), package.pictures(parts[key][1])) for key in order]
    except RecursionError as error:
        raise damaged(name) from error


def _text(package: Package, part: str) -> str:
    lines = list(_lines(package.required_xml(part)))
    for kind, related in package.relations(part).values():
        if kind == "diagramData":
            lines += _lines(package.xml(related))
        elif kind == "notesSlide":
            shapes = package.xml(related).iter("sp")
            bodies = (shape for shape in shapes if shape.find(".//ph[@type='body']") is not None)
            lines += [f"Notes: {line}" for body in bodies for line in _lines(body)]
    return "\n".join(lines)


def _lines(element: Element) -> Iterator[str]:
    if element.tag == "tr":
        yield " | ".join(" ".join(_lines(cell)) for cell in element.iter("tc"))
    elif element.tag == "p":
        runs = (one for one in element.iter() if one.tag in ("t", "br"))
        if text := "".join(run.text or "" if run.tag == "t" else "\n" for run in runs).strip():
            yield text
    elif element.tag != "Fallback":
        for child in element:
            yield from _lines(child)
