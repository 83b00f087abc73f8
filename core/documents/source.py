"""A file that has been looked at: what it really is, and whether it is worth reading."""

import hashlib
import re
import stat
from dataclasses import dataclass
from pathlib import Path

from core.documents.model import Format
from utils import limits
from utils.errors import UnreadableFile

SUFFIXES: dict[str, Format] = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".docm": "docx",
    ".dotx": "docx",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xltx": "xlsx",
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "txt",
    ".md": "txt",
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".tif": "tiff",
    ".tiff": "tiff",
}
COPY_AGAIN = "Download or export it again."
REMOVE_PASSWORD = "Open it with its password, save a copy without one, and use the copy."
USE_LESS = "Save only the part that matters as a new file."
UNPACK = "Unpack it and use the documents inside."
SAVE_AS_PDF = "Save or print it as a PDF."

_PICTURES: dict[bytes, Format] = {
    rb"\x89PNG\r\n\x1a\n": "png",
    rb"\xff\xd8\xff": "jpeg",
    rb"II[*+]\x00|MM\x00[*+]": "tiff",
}
_FOREIGN = (
    (rb"AC10\d\d\x00", "an AutoCAD drawing", "Plot the sheet to PDF."),
    (rb"\s*0\r?\nSECTION\r?\n|AutoCAD Binary DXF", "a DXF drawing", "Plot the sheet to PDF."),
    (rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ|BZh\d1AY|.{257}ustar[ \x00]", "an archive", UNPACK),
    (rb"\{\\rtf", "an RTF document", "Open it in Word and save it as .docx."),
    (rb"\xffWPC", "a WordPerfect document", "Open it in Word and save it as .docx."),
    (
        rb"GIF8[79]a|RIFF....WEBP|BM....\x00\x00\x00\x00|....ftyp(hei|mif1|avif)",
        "a picture in a format that Specdesk does not read",
        "Save it as PNG or JPEG.",
    ),
    (
        rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|table|\?xml)",
        "a web page or XML data",
        "If it came from a download link, download the document itself; or print it as a PDF.",
    ),
)
# Old Office files, and new ones with a password, are containers that list their streams by name.
_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_STREAMS = (
    ("EncryptedPackage", "protected by a password", REMOVE_PASSWORD),
    ("__substg1.0_", "an Outlook message", "Save its attachments and use those."),
    ("WordDocument", "in Word's old .doc format", "Open it in Word and save it as .docx."),
    ("Workbook", "in Excel's old .xls format", "Open it in Excel and save it as .xlsx."),
    ("BasicFileInfo", "a Revit model", "Print the sheet to PDF."),
)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    name: str
    """What the user calls it; an upload's path is only a temporary one."""
    sha256: str
    format: Format
    notices: tuple[str, ...] = ()


def load(path: Path, name: str) -> bytes:
    """The file's content, or the reason why it cannot be had."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder, not a file" if path.is_dir() else "not an ordinary file"
            raise UnreadableFile(f"{name} is {kind}.", "Choose the document itself.")
        check_size(name, status.st_size, limits.FILE_BYTES)
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise UnreadableFile(f"{name} was not found.", "Check its name and folder.") from error
    except PermissionError as error:
        raise UnreadableFile(
            f"{name} is locked by another program, or you may not read it.",
            "Close it there, or use a copy.",
        ) from error
    except OSError as error:
        raise UnreadableFile(
            f"{name} could not be opened: {error.strerror or error}.",
            "Copy it to this computer and try again.",
        ) from error


def check_size(name: str, size: int, limit: int, verb: str = "holds") -> None:
    if size > limit:
        raise UnreadableFile(
            f"{name} {verb} {size / limits.MEGABYTE:,.0f} MB, "
            f"past the limit of {limit / limits.MEGABYTE:,.0f} MB.",
            USE_LESS,
        )


def check_count(name: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise UnreadableFile(f"{name} has more than {limit:,} {things}, the limit.", USE_LESS)


def damaged(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} is damaged or was cut short.", COPY_AGAIN)


def identify(path: Path, name: str, content: bytes) -> Source:
    """Tell the format from the content; the name only settles CSV against TXT."""
    if not content:
        raise UnreadableFile(f"{name} is empty.", COPY_AGAIN)
    suffix = Path(name).suffix.lower()
    claimed = SUFFIXES.get(suffix)
    found = _sniff(name, content) or ("csv" if claimed == "csv" else "txt")
    if found in ("csv", "txt"):
        _check_text(name, content, claimed)
    notices = []
    if claimed and claimed != found:
        notices.append(f"{name} is named {suffix} but holds {found.upper()}, and was read as such.")
    return Source(path, name, hashlib.sha256(content).hexdigest(), found, tuple(notices))


def _sniff(name: str, content: bytes) -> Format | None:
    """The binary format, or None for what may be text."""
    head = content[:1024]
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from core.documents.office.package import Package

        return Package(name, content).format
    if head.startswith(_CONTAINER):
        for stream, kind, remedy in _STREAMS:
            if stream.encode("utf-16-le") in content:
                raise UnreadableFile(f"{name} is {kind}.", remedy)
        raise UnreadableFile(f"{name} is in an old Office format, or damaged.", SAVE_AS_PDF)
    if not head.startswith(b"%PDF-"):
        for signature, picture in _PICTURES.items():
            if re.match(signature, head):
                return picture
        for signature, kind, remedy in _FOREIGN:
            if re.match(signature, head, re.DOTALL):
                raise UnreadableFile(f"{name} is {kind}.", remedy)
    if b"%PDF-" not in head:
        return None
    # MuPDF would repair a file that breaks off, and lose its last pages without a word.
    if max(content.rfind(b"startxref"), content.rfind(b"%%EOF")) <= content.rfind(b" obj"):
        raise damaged(name)
    return "pdf"


def _check_text(name: str, content: bytes, claimed: Format | None) -> None:
    from core.documents.plain.decoding import is_text

    if name.startswith("~$"):
        raise UnreadableFile(
            f"{name} is the lock that Office keeps beside an open document.",
            "Choose the document itself, whose name has no ~$.",
        )
    if is_text(content):
        check_size(name, len(content), limits.TEXT_BYTES)
    elif claimed:
        raise UnreadableFile(
            f"{name} is not a {claimed.upper()} file, whatever its name says: "
            "it holds binary data of an unknown kind.",
            COPY_AGAIN,
        )
    else:
        raise UnreadableFile(
            f"{name} is not a PDF, DOCX, XLSX, CSV, TXT, PNG, JPEG or TIFF file.", SAVE_AS_PDF
        )
