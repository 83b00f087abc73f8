"""Opening a file for its text, and for what it is taken for."""

import os
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from core.documents.source import SUFFIXES
from core.index.contents import PAGE_BREAK, Extract
from core.index.folding import printable
from core.index.volumes import is_placeholder, long_path
from utils.errors import UnreadableFile

if TYPE_CHECKING:
    from core.documents.reader import Reader
    from core.review.catalogue import Catalogue

READABLE = frozenset(suffix[1:] for suffix in SUFFIXES)
PICTURES = frozenset(s[1:] for s, kind in SUFFIXES.items() if kind in ("png", "jpeg", "tiff"))
MAX_CHARACTERS = 5_000_000
IN_THE_CLOUD = "It is kept in the cloud, and is not downloaded to be read."

_TIDY = {0: " ", ord(PAGE_BREAK): "\n"} | str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": "-"}
)


def refusal(path: str) -> Extract | None:
    """Why the file is not worth handing to a reader, from its record and its first bytes."""
    try:
        status = os.lstat(long_path(path))
        if is_placeholder(status):
            return Extract("later", IN_THE_CLOUD)
        if not stat.S_ISREG(status.st_mode):
            return Extract("skipped", "It is not an ordinary file.")
        if path.rpartition(".")[2].lower() not in READABLE:
            return Extract("skipped", "Specdesk does not read this kind of file.")
        with open(long_path(path), "rb", buffering=0) as file:  # noqa: PTH123 - Path is slow
            if sys.platform == "linux":  # Or it would read ahead, far past what is asked for.
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
            return None if file.read(512).strip(b"\0") else Extract("skipped", "It is empty.")
    except OSError as error:
        return Extract("later", f"It could not be opened: {error.strerror}.")


def is_photograph(path: str) -> bool:
    """A document is mostly paper. OCR of a site's thousands of photographs would take days."""
    from PIL import Image, ImageStat

    try:
        with Image.open(long_path(path)) as image:
            if image.format != "JPEG":
                return False
            image.draft("RGB", (64, 64))
            small = image.convert("RGB").resize((64, 64)).convert("HSV")
    except (OSError, ValueError, Image.DecompressionBombError):
        return False  # The reader says what is wrong with it.
    _, saturation, brightness = ImageStat.Stat(small).median
    return saturation > 40 or brightness < 160


def extract(
    path: str,
    reader: "Reader",
    catalogue: "Catalogue",
    seconds: float,
    twin: Callable[[str], Extract | None] = lambda _: None,
) -> Extract:
    """For a file that has passed `refusal`."""
    name, deadline = printable(Path(path).name), time.monotonic() + seconds
    try:
        source = reader.open(Path(long_path(path)), name)
        if known := twin(source.sha256):
            return known
        skim = reader.skim(source, seconds)
    except UnreadableFile as error:
        passing = isinstance(error.__cause__, OSError) or time.monotonic() >= deadline
        return Extract("later" if passing else "skipped", str(error))
    text = PAGE_BREAK.join(printable(page).translate(_TIDY) for page in skim.texts)
    text = text[:MAX_CHARACTERS]
    if not text.strip():
        return Extract("later" if skim.unread else "skipped", "No text could be read from it.")
    note = f"{len(skim.unread)} of its pages were not read." if skim.unread else ""
    return with_reading(Extract("read", note, source.sha256, text=text), catalogue)


def with_reading(known: Extract, catalogue: "Catalogue") -> Extract:
    """Add what the Receptionist takes the text for."""
    from core.review.triage import Upload, read_upload
    from core.workbench.addenda.naming import instructs, title_of

    texts = known.text.split(PAGE_BREAK)
    # Under no name, so that the reading holds for every copy, and a misleading name cannot sway it.
    reading = read_upload(Upload("", texts), catalogue)
    if reading.role == "submittal" and (issue := title_of(texts)) and instructs(texts[0]):
        reading.role, reading.taken_for, reading.sure = None, f"an addendum ({issue.name})", True
    return known._replace(
        role=reading.role,
        equipment=reading.equipment,
        taken_for=reading.taken_for,
        sure=reading.sure,
    )
