"""A list of acceptable manufacturers, however it is spread over paragraphs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from core.review.catalogue import Language
from core.review.demands import Makers
from core.review.makers import introduces_makers, makers_of, names_after_lead, names_in_item
from core.review.places import sentences
from core.review.specs.outline import Node

IsOther = Callable[[str], object]
"""Whether a label is about other equipment."""


@dataclass(slots=True)
class MakerList:
    names: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    """The paragraphs that it was read from."""

    def makers(self, language: Language) -> Makers:
        return makers_of(self.names, " ".join(node.text for node in self.nodes), language)


def read_makers(siblings: Sequence[Node], is_other: IsOther, language: Language) -> MakerList:
    """The list that starts at the first paragraph; without names if none does.

    Its neighbours may add to it: a basis of design, then the others, then the substitutions.
    """
    found = MakerList()
    for node in (node for node in siblings if node.style != "note" or node is siblings[0]):
        introduces = any(introduces_makers(own, language) for own in sentences(node.text))
        entries = list(_entries(node, is_other, language, is_item=False)) if introduces else []
        names = [name for _, own in entries for name in own]
        if not names and not (found.names and language.substitutions.search(node.text)):
            break
        found.names += names
        found.nodes += [own for own, _ in entries] or [node]
    return found


def is_about_makers(sentence: str, language: Language) -> bool:
    terms = (language.open_list, language.closed_list)
    return introduces_makers(sentence, language) or any(term.search(sentence) for term in terms)


def _entries(
    node: Node, is_other: IsOther, language: Language, is_item: bool
) -> Iterator[tuple[Node, list[str]]]:
    text, own = node.text, sentences(node.text)
    listing = own[:1] if is_item else [s for s in own if introduces_makers(s, language)]
    names = [name for sentence in listing for name in names_after_lead(sentence, language)]
    if is_item and own and not node.children and not names:
        names = names_in_item(own[0], language)
    leads = bool(node.children) and (text.endswith(":") or node.is_heading or not names)
    if names or leads or is_about_makers(text, language):
        yield node, names
    for child in node.children if leads else ():
        is_labelled = bool(child.children) or ":" in child.text
        if not (is_labelled and is_other(child.text.partition(":")[0])):
            yield from _entries(child, is_other, language, is_item=True)
