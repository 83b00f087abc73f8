"""Where a sentence, a paragraph or a list of a specification stands on its page."""

from collections.abc import Sequence
from dataclasses import replace

from core.documents.model import Box
from core.review.lexicon import fold
from core.review.places import Place, one_line, paragraph_place, sentences
from core.review.specs.outline import Node

_LONGEST_PASSAGE = 1200
_LONGEST_ITEM = 160


def sentences_of(node: Node, file: str) -> list[tuple[str, Place]]:
    found = []
    for sentence in sentences(" ".join(piece.text for piece in node.pieces)):
        # A sentence that runs over a page break is quoted by its longer part.
        overlaps = ((piece, _overlap(sentence, piece.text)) for piece in node.pieces)
        piece, part = max(overlaps, key=lambda pair: len(pair[1]))
        place = paragraph_place(file, piece.page, piece.paragraph, part)
        found.append((fold(sentence), replace(place, cell=piece.cell)))
    return found


def place_of(nodes: Sequence[Node], file: str) -> Place | None:
    """The paragraphs as they stand on their first page. None if one quote cannot hold them."""
    first = nodes[0].pieces[0]
    pieces = (piece for node in nodes for piece in node.pieces if piece.page is first.page)
    blocks = sorted({id(p.paragraph): p.paragraph for p in pieces}.values(), key=lambda b: b.order)
    boxes = [block.box for block in blocks if block.box]
    quote = one_line(" ".join(block.text for block in blocks))
    if len(quote) > _LONGEST_PASSAGE or first.cell:
        return None
    place = paragraph_place(file, first.page, first.paragraph, first.text)
    return replace(place, quote=quote, box=Box.around(boxes) if boxes else None)


def is_on_one_page(nodes: Sequence[Node]) -> bool:
    return len({id(piece.page) for node in nodes for piece in node.pieces}) == 1


def is_short_list(items: Sequence[Node]) -> bool:
    """Whether these are the entries of a list, and not paragraphs in their own right."""
    return len(items) > 1 and all(
        not item.children and len(item.text) < _LONGEST_ITEM and item.style != "decimal"
        for item in items
    )


def _overlap(sentence: str, text: str) -> str:
    """The part of a sentence that a piece of text holds: all of it, its start or its end."""
    if sentence in text:
        return sentence
    words = sentence.split(" ")
    for count in range(len(words) - 1, 0, -1):
        if text.endswith(start := " ".join(words[:count])):
            return start
        if text.startswith(end := " ".join(words[-count:])):
            return end
    return text if text in sentence else ""
