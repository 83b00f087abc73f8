"""Bytes to text."""

import codecs
import re

from core.documents.source import COPY_AGAIN
from utils.errors import UnreadableFile

_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROLS = bytes({*range(1, 9), *range(14, 26), *range(28, 32)})
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CODE_PAGES = ["cp1252", "mac_roman", "cp437"]
_EXPECTED = re.compile(
    r"[°±²³µ¼½¾×Øø®©™§•·–—’”≤≥€£\xa0│─┌┐└┘├┤┬┴┼]|(?<!\w)[‘“]|(?<=[a-z])[ß-ü]|(?<![A-Z])[ß-ü](?=[a-z])"
    r"|(?<=[A-Z])[ÄÉÑÖÜ](?=[A-Z])"
)


def is_text(content: bytes) -> bool:
    """Text has next to no control characters; zero bytes aside, which UTF-16 is full of."""
    sample = content[:65536]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if sample.startswith(_MARKS):
        return controls <= len(sample) / 20
    return controls <= len(sample) / 50 and b"\0" * 8 not in sample.rstrip(b"\0") and any(sample)


def decode_text(name: str, content: bytes) -> str:
    """With every line ending a newline, and no control characters but tabs and form feeds."""
    text = _decode(name, content)
    text = re.sub(r"\r*\n|[\r\x0b\x85\u2028\u2029]", "\n", text)
    text = re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b]", "", text)
    if not text.strip():
        raise UnreadableFile(f"{name} is empty: it holds only blank space.", COPY_AGAIN)
    return text


def _decode(name: str, content: bytes) -> str:
    if b"\0" in content.rstrip(b"\0"):
        from charset_normalizer import from_bytes

        if guess := from_bytes(content, cp_isolation=_UNICODE, threshold=1).best():
            return str(guess)
        raise UnreadableFile(f"{name} is in an unknown encoding.", "Save it as UTF-8.")
    text = content.decode(errors="replace")
    broken = text.count("\ufffd")
    if broken <= len(re.findall(r"[^\x00-\x7f]", text)) / 2:
        return text
    # English is the same in every code page, and charset-normalizer, which judges by language,
    # takes Mac Roman for Windows. Only the punctuation and symbols tell them apart.
    readings = (content.decode(page, errors="replace") for page in _CODE_PAGES)
    return max(readings, key=lambda reading: len(_EXPECTED.findall(reading)))
