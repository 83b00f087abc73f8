"""A DOCX file as parts that can be changed one by one.

python-docx writes every XML part anew and drops those that nothing refers to. Here a part that
was not changed is saved byte for byte.
"""

import io
import itertools
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from core.documents.office.package import Package as CheckedArchive
from core.documents.source import check_size, damaged
from core.word import limits
from core.word.ooxml import NAMESPACES, Element, W, number, parse, w
from utils.errors import UnreadableFile

_PACKAGE = "http://schemas.openxmlformats.org/package/2006/"
_TYPES = "[Content_Types].xml"
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_SAVE_AGAIN = "Open it in Word and save it as a Word Document (.docx), without a password."


class Package:
    def __init__(self, parts: dict[str, bytes], name: str = "The document") -> None:
        self.name = name
        self._parts = parts
        self._trees: dict[str, tuple[Element, bytes]] = {}
        """Each part that was parsed, and what it would have saved as then."""
        self._last_id: int | None = None
        self._relation_ids: dict[str, set[str]] = {}

    @classmethod
    def open(cls, content: bytes, name: str) -> "Package":
        check_size(name, len(content), limits.DOCUMENT_BYTES)
        if not content.startswith(b"PK") or CheckedArchive(name, content).format != "docx":
            raise UnreadableFile(f"{name} is not a DOCX file, or it has a password.", _SAVE_AGAIN)
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                package = cls({part: archive.read(part) for part in archive.namelist()}, name)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise damaged(name) from error
        if package.xml(package.main).find(W + "body") is None:
            raise UnreadableFile(f"{name} is in Word's Strict format, or damaged.", _SAVE_AGAIN)
        return package

    @classmethod
    def blank(cls) -> "Package":
        package = cls({_TYPES: f'<Types xmlns="{_PACKAGE}content-types"/>'.encode()})
        package._declare("Default", Extension="xml", ContentType="application/xml")
        relations = "application/vnd.openxmlformats-package.relationships+xml"
        package._declare("Default", Extension="rels", ContentType=relations)
        main = "word/document.xml"
        package.add(main, _serialized(w("document", w("body"))), _WORD_TYPE.format("document.main"))
        package.relate("", "officeDocument", main)
        return package

    @property
    def main(self) -> str:
        return next(self.related("", "officeDocument"), "word/document.xml")

    @property
    def body(self) -> Element:
        return self.xml(self.main).find(W + "body")

    def stories(self) -> list[str]:
        """The parts that hold the document's own text."""
        kinds = ("header", "footer", "footnotes", "endnotes")
        others = (part for kind in kinds for part in self.related(self.main, kind))
        return list(dict.fromkeys([self.main, *others]))

    def content(self, part: str) -> bytes:
        return self._parts[part]

    def xml(self, part: str) -> Element:
        """The part's tree. Changes to it are saved."""
        if part not in self._trees:
            try:
                root = parse(self._parts[part])
            except (KeyError, etree.XMLSyntaxError) as error:
                raise damaged(self.name) from error
            if root.getroottree().docinfo.doctype:
                raise damaged(self.name)
            self._trees[part] = root, _serialized(root)
        return self._trees[part][0]

    def companion(self, kind: str) -> str:
        """The main part's styles, numbering, settings, comments or footnotes; made if missing."""
        return next(self.related(self.main, kind), "") or self.add_companion(kind, w(kind))[0]

    def existing(self, kind: str) -> Element:
        """The tree of such a companion, or an empty one that is not saved."""
        part = next(self.related(self.main, kind), "")
        return self.xml(part) if part else w(kind)

    def add_companion(self, kind: str, root: Element) -> tuple[str, str]:
        """The new part's name, and the id by which the main part refers to it."""
        part = self.free_name(f"word/{kind}", "xml")
        self.add(part, _serialized(root), _WORD_TYPE.format(kind))
        return part, self.relate(self.main, kind, part)

    def free_name(self, stem: str, extension: str) -> str:
        taken = {part.lower() for part in self._parts}
        names = (f"{stem}{count or ''}.{extension}" for count in itertools.count())
        return next(name for name in names if name.lower() not in taken)

    def add(self, part: str, content: bytes, content_type: str) -> None:
        self._parts[part] = content
        self._trees.pop(part, None)
        self._set_type(part, content_type)

    def make_document(self) -> None:
        """Turn a template, with or without macros, into a plain document."""
        self._set_type(self.main, _WORD_TYPE.format("document.main"))
        self.forget(self.main, "vbaProject", "keyMapCustomizations")

    def forget(self, source: str, *kinds: str, keep: frozenset[str] = frozenset()) -> None:
        """Drop relations of these kinds, but for the ids to `keep`, and parts left unused."""
        for relation in self._relations(source):
            if _kind(relation) in kinds and relation.get("Id") not in keep:
                relation.getparent().remove(relation)
        used, waiting = {_TYPES}, [""]
        while waiting:
            part = waiting.pop()
            used |= {part, _relations_of(part)}
            waiting += {self._part(part, found) for found in self._relations(part)} - used
        for part in self._parts.keys() - used:
            del self._parts[part]
            self._set_type(part, None)

    def related(self, source: str, kind: str) -> Iterator[str]:
        for relation in self._relations(source):
            if _kind(relation) == kind and (part := self._part(source, relation)):
                yield part

    def target(self, source: str, identifier: str | None) -> str:
        """The part or the outside address that an id stands for; empty if there is none."""
        for relation in self._relations(source):
            if relation.get("Id") == identifier:
                outside = relation.get("TargetMode") == "External"
                return relation.get("Target", "") if outside else self._part(source, relation)
        return ""

    def holds(self, part: str) -> bool:
        return part in self._parts

    def relate(self, source: str, kind: str, target: str) -> str:
        """The id of a new relation to a part; or, for a hyperlink, to an address."""
        listing = _relations_of(source)
        self._parts.setdefault(
            listing, f'<Relationships xmlns="{_PACKAGE}relationships"/>'.encode()
        )
        root = self.xml(listing)
        if listing not in self._relation_ids:
            self._relation_ids[listing] = {relation.get("Id") for relation in root}
        taken = self._relation_ids[listing]
        identifier = next(
            f"rId{n}" for n in itertools.count(len(taken) + 1) if f"rId{n}" not in taken
        )
        taken.add(identifier)
        family = f"{_PACKAGE}relationships" if "/" in kind else NAMESPACES["r"]
        relation = etree.SubElement(
            root, f"{{{_PACKAGE}relationships}}Relationship", Id=identifier, Type=f"{family}/{kind}"
        )
        if kind == "hyperlink":
            relation.attrib.update({"Target": target, "TargetMode": "External"})
        else:
            relation.set("Target", posixpath.relpath(f"/{target}", f"/{posixpath.dirname(source)}"))
        return identifier

    def new_id(self) -> int:
        """For a bookmark, a revision, a comment or a drawing: one that none of them has."""
        if self._last_id is None:
            roots = [*map(self.xml, self.stories()), self.existing("comments")]
            path = "//@w:id[not(parent::w:sdtPr)] | //wp:docPr/@id"
            found = (
                number(one) for root in roots for one in root.xpath(path, namespaces=NAMESPACES)
            )
            # Some programs draw ids at random from all 31 bits; counting on from those overflows.
            self._last_id = max((one for one in found if 0 <= one < 2**30), default=0)
        self._last_id += 1
        return self._last_id

    @property
    def changed(self) -> bool:
        return any(_serialized(root) != before for root, before in self._trees.values())

    def save(self) -> bytes:
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w") as archive:
            for part, content in self._parts.items():
                if part in self._trees:
                    root, before = self._trees[part]
                    content = content if (now := _serialized(root)) == before else now
                archive.writestr(zipfile.ZipInfo(part), content, zipfile.ZIP_DEFLATED)
        return saved.getvalue()

    def _relations(self, source: str) -> list[Element]:
        listing = _relations_of(source)
        return self.xml(listing).findall("{*}Relationship") if listing in self._parts else []

    def _part(self, source: str, relation: Element) -> str:
        path = posixpath.join("/", posixpath.dirname(source), relation.get("Target", ""))
        name = posixpath.normpath(path).lstrip("/")
        if relation.get("TargetMode") == "External":
            return ""
        spellings = {name.lower(), unquote(name).lower()}
        return next((part for part in self._parts if part.lower() in spellings), "")

    def _set_type(self, part: str, content_type: str | None) -> None:
        types = self.xml(_TYPES)
        for entry in list(types):
            if entry.get("PartName", "").lower() == f"/{part}".lower():
                types.remove(entry)
        if content_type:
            self._declare("Override", PartName=f"/{part}", ContentType=content_type)

    def _declare(self, tag: str, **attributes: str) -> None:
        etree.SubElement(self.xml(_TYPES), f"{{{_PACKAGE}content-types}}{tag}", attributes)


def _kind(relation: Element) -> str:
    return relation.get("Type", "").rpartition("/")[2]


def _relations_of(part: str) -> str:
    folder, file = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def _serialized(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), encoding="UTF-8", standalone=True)
