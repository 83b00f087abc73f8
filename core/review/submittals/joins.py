"""Paragraphs that belong together, though the page sets them apart."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.documents.model import Block, Box, Paragraph

_VALUE = re.compile(r": ?\S|[<>±-]?\.?\d")
_LONGEST_LABEL = 8
# In ems: how far a value may stand from its label.
_REACH = 25


def with_sentences_joined(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with a sentence made whole where a picture beside it changed its margin."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if isinstance(last, Paragraph) and isinstance(block, Paragraph) and _runs_on(last, block):
            joined[-1] = _join(last, block)
        else:
            joined.append(block)
    return joined


def with_values_joined(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with each lone figure joined to the label that stands before it."""
    boxed = [(block.box, block) for block in blocks if block.box]
    values: dict[int, Paragraph] = {}
    for box, value in boxed:
        if not isinstance(value, Paragraph) or len(value.lines) != 1 or not _is_value(value.text):
            continue
        level = box.center[1]
        before = [(at.x1, b) for at, b in boxed if at.y0 < level < at.y1 and at.x1 <= box.x0]
        edge, label = max(before, key=lambda pair: pair[0], default=(0, None))
        if (
            isinstance(label, Paragraph)
            and _is_label(label)
            and box.x0 - edge < _REACH * value.size
        ):
            values.setdefault(id(label), value)
    spent = set(map(id, values.values()))
    return [
        _join(block, values[id(block)])
        if isinstance(block, Paragraph) and id(block) in values
        else block
        for block in blocks
        if id(block) not in spent
    ]


def _is_value(text: str) -> bool:
    """A bare number may be a page's, or stand on the axis of a chart."""
    worded = re.match(r"\d+\.? [A-Z][a-z]{3}", text)
    return bool(_VALUE.match(text)) and len(text) < 30 and not worded and not text.isdigit()


def _is_label(paragraph: Paragraph) -> bool:
    text = paragraph.text
    plain = not re.search(r": \S|\d$|[a-z]{5}\.$", text)
    return plain and bool(re.match("[A-Za-z]{2}", text)) and len(text.split()) <= _LONGEST_LABEL


def _join(first: Paragraph, second: Paragraph) -> Paragraph:
    box = Box.around(box for box in (first.box, second.box) if box)
    text, lines = f"{first.text} {second.text}", [*first.lines, *second.lines]
    return replace(first, text=text, lines=lines, box=box, bold=first.bold and second.bold)


def _runs_on(first: Paragraph, second: Paragraph) -> bool:
    if not first.box or not second.box or first.bold or len(first.text.split()) < 6:
        return False
    across, down = first.box.gap(second.box)
    unfinished = first.text[-1] not in ".:;!" and re.match(r"[a-z]{2,}\b", second.text)
    return bool(unfinished) and across < 0 and -3 < down < 0.8 * first.size
