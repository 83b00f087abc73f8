"""Lists of acceptable manufacturers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from core.review.catalogue import Language
from core.review.demands import Makers
from core.review.places import sentences
from core.review.specs.outline import Node

_LONGEST_ITEM = 130
_MOST_WORDS = 6
# What follows a maker's name: its model, its address or its owner.
_AFTER_NAME = re.compile(
    r"\s*(?:[;:]| - |,? (?:model|series|type|style|figure|fig\.|no\.|#)|,? (?=\S*\d)|, (?=an? ))",
    re.I,
)
_OWNER = re.compile(r"[;,] (?:an? |by )(?:\w+ of )?([A-Z][\w&. -]+?)(?: [a-z]+)?\.?$")


@dataclass(slots=True)
class MakerList:
    """The names that a paragraph and those under it give."""

    names: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    """The paragraphs that it was read from, the one to quote first."""

    def makers(self, language: Language) -> Makers:
        wording = " ".join(node.text for node in self.nodes)
        names = tuple(dict.fromkeys(self.names))
        # A basis of design alone names an example. A list, or "only", names all that will do.
        example = len(names) == 1 and bool(language.basis_of_design.search(wording))
        is_open = example or bool(language.open_list.search(wording))
        return Makers(names, closed=bool(language.closed_list.search(wording)) or not is_open)


def read_makers(node: Node, is_other: Callable[[str], object], language: Language) -> MakerList:
    """The list that starts at a paragraph; without names if none does."""
    found = MakerList()
    if _introduces(node.text, language):
        for own, names in _entries(node, is_other, language, is_item=False):
            found.names += names
            found.nodes.append(own)
    if len(found.nodes) > 1 and node.style == "decimal" and node.is_heading:
        first = found.nodes[1]
        if first.children or len(_inline(first.text, language)) > 1:
            found.nodes[:2] = [first, node]
    return found


def _introduces(text: str, language: Language) -> bool:
    opening = next(iter(sentences(text)), "")
    if not language.maker_list.search(opening) or language.not_maker_list.search(opening):
        return False
    return len(opening.split()) <= _MOST_WORDS or bool(language.maker_lead.search(opening))


def _entries(
    node: Node, is_other: Callable[[str], object], language: Language, is_item: bool
) -> Iterator[tuple[Node, list[str]]]:
    text = node.text
    names = _inline(text, language)
    if not names and is_item and not node.children:
        names = _item(next(iter(sentences(text)), ""), language)
    leads = bool(node.children) and (not is_item or text.endswith(":") or node.is_heading)
    if names or leads or language.open_list.search(text) or language.closed_list.search(text):
        yield node, names
    if leads or _introduces(text, language):
        for child in node.children:
            if not ((child.children or ":" in child.text) and is_other(child.text.split(":")[0])):
                yield from _entries(child, is_other, language, is_item=True)


def _inline(text: str, language: Language) -> list[str]:
    """The names after each lead-in: "Acceptable: A, B or C"."""
    names = []
    for sentence in sentences(text):
        for run in language.maker_lead.split(sentence)[1:]:
            names += _run(run, language)
    return names


def _run(text: str, language: Language) -> list[str]:
    pieces = re.split(r"(?i)[,;]| or | and ", re.sub(r"\([^)]*[,\d][^)]*\)", "", text))
    return [name for piece in pieces if (name := _name(piece, language))]


def _item(text: str, language: Language) -> list[str]:
    """An item of a list is one name, perhaps with its owner, or else a run of names."""
    if len(text) > _LONGEST_ITEM:
        return []
    owner = _OWNER.search(text)
    run = _run(text.partition(";")[0], language)
    if not owner and len(run) > (1 if " or " in text else 2):
        return run
    name = _name(re.split(r"(?i),? or ", text)[0], language)
    return [f"{name} ({owner[1]})" if owner else name] if name else []


def _name(text: str, language: Language) -> str:
    name = re.sub(r"(?i)^(?:or|and|by|of) ", "", text.strip(' .:"[]'))
    name = _AFTER_NAME.split(name)[0].strip(' .,"')
    plausible = re.match(r"[A-Z]|[a-z]+[A-Z-]", name) and len(name.split()) <= _MOST_WORDS
    return name if plausible and not language.not_a_name.search(name) else ""
