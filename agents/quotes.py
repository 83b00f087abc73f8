"""Handing document text to a model as data, and checking what it claims to have read there."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

_TYPOGRAPHY = str.maketrans("‐‑‒–—−⁄“”″‘’′", "------/\"\"\"'''")
_NUMBER = r"\d+(?:[.,]\d+)*"
_FRACTION = r"\d\d?[/⁄](?:2|4|8|16|32)(?![\d/])|[¼-¾⅐-⅞]"
# What a quote may not start or end inside: 1,440 is not 440, nor 1-1/2 a half, nor -10 ten.
_WHOLE = re.compile(
    rf"(?:(?<![\w)\"'°%])[-−–]?\.?)?(?:(?:\d{{1,3}}[- ]?)?(?:{_FRACTION})|{_NUMBER})"
    r"|(?i:non-)?[^\W\d_]+"
)
_SENTENCE_END = re.compile(r"(?<=[a-z)]{3}[.!?])\s+(?=[A-Z])")


def fence(entries: Iterable[tuple[str, str]]) -> str:
    """Labelled texts in a block that none of them can close, or add an entry to."""
    body = "\n".join(
        f"{label}: " + "\n ".join(" ".join(line.split()) for line in text.strip().splitlines())
        for label, text in entries
    )
    # No text can hold its own hash.
    mark = hashlib.sha256(body.encode(errors="replace")).hexdigest()[:8]
    return f"<data-{mark}>\n{body}\n</data-{mark}>"


def find_quote(quote: str, text: str) -> Span | None:
    """Where `text` first says `quote`, whatever the case, spacing and typography."""
    return next(_places(quote, text), None)


def sentence_around(span: Span, text: str) -> str:
    """The whole sentences that a span touches, so that a clipped "not" comes back."""
    start, end = 0, len(text)
    for gap in _SENTENCE_END.finditer(text):
        if gap.end() <= span[0]:
            start = gap.end()
        elif gap.start() >= span[1]:
            end = gap.start()
            break
    return text[start:end].strip()


def _places(quote: str, text: str) -> Iterator[Span]:
    wanted, _ = _fold(quote)
    if not any(map(str.isalnum, wanted)):
        return
    folded, origins = _fold(text)
    inside = {
        place for whole in _WHOLE.finditer(text) for place in range(whole.start() + 1, whole.end())
    }
    at = folded.find(wanted)
    while at >= 0:
        start, end = origins[at], origins[at + len(wanted) - 1] + 1
        if start not in inside and end not in inside:
            yield start, end
        at = folded.find(wanted, at + 1)


def _fold(text: str) -> tuple[str, list[int]]:
    """The text without case, typography or spacing, and where each character came from."""
    folded: list[str] = []
    origins: list[int] = []
    spaced = False
    for place, character in enumerate(text):
        if character.isspace():
            spaced = True
            continue
        plain = unicodedata.normalize("NFKC", character.translate(_TYPOGRAPHY))
        plain = plain.translate(_TYPOGRAPHY).casefold()
        # Two cells, 1 and 500, are not 1500; nor is 1½ eleven halves.
        if folded and folded[-1].isdigit() and plain[:1].isdigit() and (spaced or len(plain) > 1):
            plain = f" {plain}"
        folded.extend(plain)
        origins.extend([place] * len(plain))
        spaced = False
    return "".join(folded), origins
