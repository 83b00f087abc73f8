"""Which of the items that Part 1 asks to be submitted are there. Being there is not being right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from core.review.features import shorten
from core.review.model import Evidence, Finding, Status
from core.review.places import paragraph_place
from core.review.specs.outline import Node, Section
from core.workbench.knowledge import Lines, is_title, knowledge

Item = dict[str, Any]
_MOST_PLACES = 5
_MOST_UNKNOWN = 4
_UNKNOWN = "Specdesk does not know how this would look. Check by eye."


def completeness(sections: Sequence[Section], lines: Lines, data: Evidence | None) -> list[Finding]:
    """`data` is where the submittal states a value that was compared, if it states any."""
    known = knowledge("submittal_items")
    findings: dict[str, Finding] = {}
    for section in sections:
        for node, later, is_item in _requests(section.articles, inside=False, later=False):
            text = node.text.lower()
            items = [item for item in known["items"] if _asks_for(text, item)]
            if not items and is_item and not re.search(known["procedure"], text):
                items = [{"name": shorten(node.text.partition(":")[0].rstrip("."))}]
            for item in items:
                if item["name"] not in findings:
                    status, reason, places = _look_for(item, lines, data, later)
                    findings[item["name"]] = Finding(
                        "",
                        None,
                        item["name"],
                        status,
                        reason,
                        spec=_cite(node, section, len(sections) > 1),
                        submitted=next(iter(places), None),
                        see_also=places[1:],
                    )
    return _fewer(list(findings.values()))


def _fewer(findings: list[Finding]) -> list[Finding]:
    """A guide specification lists dozens of items by name alone. They make one finding."""
    unknown = [finding for finding in findings if finding.reason == _UNKNOWN]
    if len(unknown) <= _MOST_UNKNOWN:
        return findings
    names = "; ".join(finding.attribute for finding in unknown)
    others = replace(unknown[0], attribute="Other items", reason=f"Check these by eye: {names}.")
    return [*(finding for finding in findings if finding.reason != _UNKNOWN), others]


def _requests(
    nodes: Sequence[Node], inside: bool, later: bool
) -> Iterator[tuple[Node, bool, bool]]:
    """The paragraphs under a submittals heading: whether each is due later, and names an item."""
    known = knowledge("submittal_items")
    for node in (node for node in nodes if node.part <= 1):
        text = node.text.lower()
        due_later = later or bool(re.search(known["later_heading"], text[:60]))
        if inside:
            detailed = any(_asks_for(text, item) for item in known["items"])
            yield node, due_later, not node.children
            # What stands under "Product data" only describes it, unless it is an item we know.
            own = _requests(node.children, True, due_later)
            yield from ((n, due, named and not detailed) for n, due, named in own)
        else:
            opens = bool(node.is_heading and re.search(known["heading"], text))
            yield from _requests(node.children, opens, opens and due_later)


def _asks_for(text: str, item: Item) -> bool:
    return bool(re.search(item["asked"], text)) and not re.search(item.get("unless", "$^"), text)


def _cite(node: Node, section: Section, numbered: bool) -> Evidence:
    piece = node.pieces[0]
    place = paragraph_place(section.file, piece.page, piece.paragraph, piece.text)
    return place.evidence(f"{section.number * numbered} {node.number}".strip(), node.text)


def _look_for(
    item: Item, lines: Lines, data: Evidence | None, later: bool
) -> tuple[Status, str, list[Evidence]]:
    if item.get("is_the_data") and data:
        return "complies", "The submittal states values that were compared.", [data]
    own = re.escape(item["name"].lower().removesuffix("s"))
    named = list(lines.matching(item.get("shown", f"^{own}s?$")))
    found = [place for place in named if is_title(place.quote)]
    found = found or (list(lines.matching(item["stated"])) if "stated" in item else [])
    if found:
        by_page = {(place.file, place.page): place for place in reversed(found)}
        places = list(reversed(by_page.values()))[:_MOST_PLACES]
        return "complies", "It is there. Its content was not judged here.", places
    if later or item.get("later"):
        return "not_applicable", "It is not there, and usually follows the product data.", []
    if named:
        return (
            "review",
            "The submittal speaks of it, which does not show that it is enclosed.",
            named[:1],
        )
    if "asked" not in item:
        return "review", _UNKNOWN, []
    return "not_shown", "No title or text of the submittal names it.", []
