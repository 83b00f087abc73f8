"""Archives, and smaller copies of PDFs and pictures."""

import gzip
import io
import tarfile
import time
import zipfile
from collections.abc import Mapping
from typing import Literal

from core.documents.pool import Pool, TaskFailed
from core.documents.source import REMOVE_PASSWORD, damaged
from core.word.pictures import decode
from utils import limits
from utils.errors import UnreadableFile

Archive = Literal["zip", "tar.gz"]
Quality = Literal["high", "medium", "low"]

# A PDF's pictures in dots an inch, a lone picture's longest side in pixels, and JPEG's quality.
_GRADES = {"high": (300, 6000, 85), "medium": (150, 3000, 75), "low": (96, 1600, 55)}


def archive(files: Mapping[str, bytes], kind: Archive) -> bytes:
    packed = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, content in files.items():
                zipped.writestr(name, content)
    else:
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=6) as tarred:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size, member.mtime = len(content), int(time.time())
                tarred.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, 6, mtime=0)


def smaller_picture(name: str, content: bytes, quality: Quality) -> bytes:
    """A JPEG stays a JPEG; any other becomes a PNG."""
    from PIL import Image

    _, pixels, grade = _GRADES[quality]
    bitmap = decode(content, name)
    with Image.open(io.BytesIO(bitmap.content)) as image:
        image.thumbnail((pixels, pixels))
        image.save(smaller := io.BytesIO(), bitmap.format, quality=grade, optimize=True)
    return smaller.getvalue()


def smaller_pdf(name: str, content: bytes, quality: Quality) -> bytes:
    """In a process of its own: PyMuPDF is not thread-safe, and a bad file can crash it."""
    pool = Pool(1, __name__)
    try:
        return pool.submit("shrink", name, content, quality, seconds=limits.PAGE_SECONDS).result()
    except TaskFailed as failure:
        raise UnreadableFile(
            f"{name} could not be made smaller: {failure}.", "Use the method zip."
        ) from failure
    finally:
        pool.close()


def _shrink(_: object, name: str, content: bytes, quality: Quality) -> bytes:
    import pymupdf

    dots, _pixels, grade = _GRADES[quality]
    try:
        document = pymupdf.open(stream=content, filetype="pdf")
    except pymupdf.FileDataError as error:
        raise damaged(name) from error
    with document:
        if document.needs_pass:
            raise UnreadableFile(f"{name} is protected by a password.", REMOVE_PASSWORD)
        # Black-and-white scans are small already, and their thin lines would not survive.
        document.rewrite_images(
            dpi_threshold=dots + dots // 10, dpi_target=dots, quality=grade, bitonal=False
        )
        return document.tobytes(garbage=4, deflate=True, use_objstms=True)


if __name__ == "__main__":
    from core.documents.worker import serve

    serve({"shrink": _shrink})
