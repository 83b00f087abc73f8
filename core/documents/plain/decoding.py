"""Bytes to text."""

import codecs
import re

from core.documents.source import COPY_AGAIN
from utils.errors import UnreadableFile

_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROLS = bytes({*range(1, 9), *range(14, 26), *range(28, 32)})
_ENCODINGS = ["utf_8", "cp1252", "mac_roman", "cp437", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def is_text(content: bytes) -> bool:
    """Text has next to no control characters; zero bytes aside, which UTF-16 is full of."""
    sample = content[:65536]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if sample.startswith(_MARKS):
        return controls <= len(sample) / 20
    return controls <= len(sample) / 50 and b"\0" * 8 not in sample.rstrip(b"\0") and any(sample)


def decode_text(name: str, content: bytes) -> str:
    """With every line ending a newline, and no control characters but tabs and form feeds."""
    if content.isascii() and b"\0" not in content:
        text = content.decode()
    else:
        from charset_normalizer import from_bytes

        guess = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
        if guess is None:
            raise UnreadableFile(f"{name} is in an unknown encoding.", "Save it as UTF-8.")
        text = str(guess)
    text = re.sub(r"\r*\n|[\r\x0b\x85\u2028\u2029]", "\n", text)
    text = re.sub(r"[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b]", "", text)
    if not text.strip():
        raise UnreadableFile(f"{name} is empty: it holds only blank space.", COPY_AGAIN)
    return text
