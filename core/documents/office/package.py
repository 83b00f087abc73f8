"""The ZIP archive of XML parts that a DOCX or XLSX file is."""

import io
import posixpath
import zipfile
import zlib
from typing import TYPE_CHECKING, Any

from core.documents.model import Format
from core.documents.source import (
    COPY_AGAIN,
    REMOVE_PASSWORD,
    SAVE_AS_PDF,
    UNPACK,
    check_count,
    check_size,
    damaged,
)
from utils import limits
from utils.errors import UnreadableFile

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_FOREIGN = (
    ("xl/workbook.bin", "a binary .xlsb workbook", "Open it in Excel and save it as .xlsx."),
    ("ppt/presentation.xml", "a PowerPoint presentation", SAVE_AS_PDF),
    ("content.xml", "an OpenDocument file", "Save it as .docx, .xlsx or PDF."),
)
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Package:
    """Refuses at once an archive that is no Office file, or that would unpack past the limits."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        except _BROKEN as error:
            raise damaged(name) from error
        members = self._archive.infolist()
        self._members = {member.filename.replace("\\", "/").lower(): member for member in members}
        self.format = self._format()
        check_count(name, len(members), limits.ARCHIVE_MEMBERS, "parts")
        # zipfile never unpacks more than a member declares, so these sizes can be trusted.
        unpacked = sum(member.file_size for member in members)
        check_size(name, unpacked, limits.UNPACKED_BYTES, "unpacks to")
        for part, member in self._members.items():
            if part.endswith((".xml", ".rels")):
                check_size(name, member.file_size, limits.XML_BYTES, "unpacks to a part of")
            if member.flag_bits & 1:
                raise UnreadableFile(f"{name} is protected by a password.", REMOVE_PASSWORD)

    def _format(self) -> Format:
        for part, kind, remedy in _FOREIGN:
            if part in self._members:
                raise UnreadableFile(f"{self.name} is {kind}.", remedy)
        if any(part.startswith("word/document") for part in self._members):
            return "docx"
        if any(part.startswith("xl/workbook") for part in self._members):
            return "xlsx"
        raise UnreadableFile(f"{self.name} is a ZIP archive, not a document.", UNPACK)

    def main_part(self) -> str:
        usual = "word/document.xml" if self.format == "docx" else "xl/workbook.xml"
        return self.related("", "officeDocument") or usual

    def relations(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that `part` refers to, by its id."""
        folder, file = posixpath.split(part)
        listing = self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in listing
            if link.get("TargetMode") != "External"
        }

    def related(self, part: str, kind: str) -> str | None:
        return next((name for found, name in self.relations(part).values() if found == kind), None)

    def required_xml(self, part: str) -> "Element":
        if part.lower() not in self._members:
            raise damaged(self.name)
        return self.xml(part)

    def xml(self, part: str | None) -> "Element":
        """The part's tree; an empty element if there is no such part.

        Names lose their namespaces, which differ between Office's transitional and strict files.
        """
        from xml.etree.ElementTree import Element, TreeBuilder
        from xml.parsers import expat

        if not (member := self._members.get((part or "").lower())):
            return Element("")
        check_size(self.name, member.file_size, limits.XML_BYTES, "unpacks to a part of")
        builder, local = TreeBuilder(), _LocalNames()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._refuse_entities
        parser.StartElementHandler = lambda tag, attributes: builder.start(
            local[tag], {local[key]: value for key, value in attributes.items()}
        )
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        try:
            with self._archive.open(member) as stream:
                content = stream.read(member.file_size)
            check_count(self.name, content.count(b"<"), limits.XML_TAGS, "XML tags in one part")
            parser.Parse(content, True)
        except (expat.ExpatError, *_BROKEN) as error:
            raise damaged(self.name) from error
        return builder.close()

    def _refuse_entities(self, *_: Any) -> None:
        raise UnreadableFile(
            f"{self.name} declares XML entities, which Office never writes and which can "
            "unpack without end.",
            COPY_AGAIN,
        )


class _LocalNames(dict[str, str]):
    def __missing__(self, name: str) -> str:
        self[name] = name.rpartition(":")[2]
        return self[name]
