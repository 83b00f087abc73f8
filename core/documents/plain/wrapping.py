"""Sentences that were broken into paragraphs, as when text is pasted from a PDF."""

import re
from collections import Counter

from core.documents.model import Paragraph, Table

MARKER = re.compile(
    r"""(?x)
    (?: PART\s+(\d+|[IVX]+)\b | (END\s+OF\s+)?SECTION\b | \#{1,6}\s | [-*•·▪●◦–]\s
      | (\d{1,2}|[A-Za-z]|([A-Z])\4|[ivx]{2,4}|[IVX]{2,4}) [.)] (\s|$|(?=[A-Z][a-z]))
      | \((\d{1,2}|[A-Za-z]|[ivx]{2,4})\) (\s|$)
      | \d{1,2}(\.\d{1,2})+\.? (\s+(?=[A-Z][A-Za-z]{2}|[A-Z]\w*[-/ ][A-Z])|$)
    )"""
)
LABEL = re.compile(r"[A-Z][^:.]{0,40}(:\s|\s?\.{3,}|\s=\s)")
OPEN_END = re.compile(r"([,(&/]|\b(a|(?i:an|and|as|at|by|for|from|of|or|the|to|with)))$")
_FULL_LINE = 55


def joined(before: str, after: str) -> str:
    return before + after if re.search(r"\w-$", before[-2:]) else f"{before} {after}"


def running_heads(texts: list[str]) -> set[str]:
    """Page headers and footers: short lines that recur with nothing changed but a rising number."""
    numbered = {
        text: match[1]
        for text in texts
        if len(text) < 100
        and not MARKER.match(text)
        and (match := re.fullmatch(r"(?i)(.*(?:\d\d ?[-–] ?|\bpage ))\d{1,3}(?: of \d+)?", text))
    }
    counts = Counter(numbered.values())
    return {text for text, stem in numbered.items() if counts[stem] >= 3}


def rejoin(blocks: list[Paragraph | Table]) -> list[Paragraph | Table]:
    """Join each paragraph that goes on with the sentence before it, even across a page's footer."""
    texts = [block.text for block in blocks if isinstance(block, Paragraph)]
    heads = running_heads(texts)
    pasted = sum(text[:1].islower() and not MARKER.match(text) for text in texts) >= 5
    result: list[Paragraph | Table] = []
    last: Paragraph | None = None
    last_line = ""
    for block in blocks:
        if isinstance(block, Table):
            result.append(block)
            last = None
        elif block.text in heads:
            result.append(block)
        elif last and block.style == last.style and _goes_on(last_line, block, pasted):
            last.text, last_line = joined(last.text, block.text), block.text
        else:
            result.append(block)
            last, last_line = None if block.bold else block, block.text
    return result


def _goes_on(line: str, paragraph: Paragraph, pasted: bool) -> bool:
    text = paragraph.text
    if paragraph.level is not None or paragraph.bold or MARKER.match(text):
        return False
    if len(line) < _FULL_LINE or line.endswith((".", ":", ";", "!", "?")):
        return False
    if re.match(r"[a-z]+[ ,.;]", text) and not re.match(r"[^:.]{0,30}:", text):
        return True
    likely = pasted or bool(OPEN_END.search(line[-8:]))
    return likely and not LABEL.match(text) and text.isupper() <= line.isupper()
