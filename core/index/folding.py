"""Text without its case or its accents, and names as bytes."""

import re
import sys
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECODABLE = re.compile("[\ud800-\udfff]")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")
# Unicode does not take the stroke of these letters for an accent, but people who type them do.
_STROKES = str.maketrans("øØłŁđĐı", "oOlLdDi")
_ERRORS = "surrogatepass" if sys.platform == "win32" else "surrogateescape"


def fold(text: str, case: bool = False, accents: bool = False) -> str:
    """`text` as it is compared. `case` and `accents` say which of the two are kept."""
    if not case:
        text = text.casefold()
    if text.isascii():
        return text
    text = printable(text)
    if not accents:
        text = _ACCENTS.sub("", unicodedata.normalize("NFD", text)).translate(_STROKES)
    return unicodedata.normalize("NFC", text)


def fold_bytes(raw: bytes) -> bytes:
    """`fold` for many encoded names at once, of which few have anything beyond ASCII."""
    if raw.isascii():
        return raw.lower()
    return _BEYOND_ASCII.sub(lambda run: fold(decode(run[0])).encode(), raw.lower())


def printable(text: str) -> str:
    """Replace what a name holds that is not Unicode, and so cannot be shown or sent as JSON."""
    return text if text.isascii() else _UNDECODABLE.sub("\ufffd", text)


def encode(name: str) -> bytes:
    """A name without loss. NUL, which no name holds, stands for the newline that ends one."""
    return name.replace("\n", "\0").encode("utf-8", _ERRORS)


def encode_lines(names: list[str]) -> bytes:
    return ("/".join(names) + "/").replace("\n", "\0").replace("/", "\n").encode("utf-8", _ERRORS)


def decode(raw: bytes) -> str:
    return raw.decode("utf-8", _ERRORS).replace("\0", "\n")


def decode_lines(raw: bytes) -> str:
    """Many names, each still on a line of its own."""
    return raw.decode("utf-8", _ERRORS)
