"""Lists of acceptable manufacturers."""

import re

from core.review.catalogue import Language
from core.review.demands import Makers
from core.review.specs.outline import Node

_NOT_A_NAME = re.compile(
    r"(?i)\b(?:shall|must|provide|subject|indicated|drawings?|substitut\w+|equals?|equivalent|"
    r"approved|accepted|following|section|others?|specified|listed|requirements|engineer|scheduled?)\b"
)


def read_makers(node: Node, heading: str, language: Language) -> tuple[Makers, list[Node]] | None:
    """The list that a paragraph gives, inline or as its items, and the items that it used."""
    text = node.text
    lead = text.partition(":")[0] if ":" in text[:60] else text
    titled = re.fullmatch(r"(?i)(?:\w+ ){0,2}manufacturers?(?: \w+)?", heading)
    if not titled and not (
        language.maker_list.search(lead)
        or re.search(r"(?i)products? (?:of|by) one|manufactured by", text)
    ):
        return None
    if re.search(
        r"(?i)manufacturer(?:'s| shall (?!be\b)| must| will)|qualifications|warrant", lead
    ):
        return None
    items = [child for child in node.children if len(child.text) < 110 and not child.children]
    names = [name for item in items for name in _names(item.text, whole=True)]
    if len(items) < len(node.children) / 2 or not names:
        items = []
        leads = list(language.maker_lead.finditer(text))
        listed = re.split(r"(?<=[a-z]{2})\. ", text[leads[-1].end() :])[0] if leads else ""
        names = _names(listed, whole=False)
    if not names:
        return None
    wording = " ".join((text, *(child.text for child in node.children)))
    return Makers(tuple(names), closed=not language.open_list.search(wording)), items


def _names(text: str, whole: bool) -> list[str]:
    pieces = [re.split(r"[;:]| - ", text)[0]] if whole else re.split(r"[,;]| or | and ", text)
    names = (re.sub(r"(?i)^(?:or|and|by|of) ", "", piece.strip(" .:")) for piece in pieces)
    return [
        name
        for name in names
        if name[:1].isupper() and len(name.split()) <= 7 and not _NOT_A_NAME.search(name)
        if not re.fullmatch(r"(?i)inc|llc|ltd|co|corp", name)
    ]
