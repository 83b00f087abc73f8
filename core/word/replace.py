"""Finding text however Word has split it into runs, and replacing it in its own formatting."""

import copy
import re
from dataclasses import dataclass
from datetime import UTC, datetime

from core.word.ooxml import SPACE, Element, W, characters, name_of, select, w
from core.word.package import Package
from core.word.text import BARRIER, is_fallback, pieces_of
from utils.errors import SpecdeskError

# Word turns typed quotes into curly ones, and the eye cannot tell the spaces or hyphens apart.
_LOOKALIKES = ("'‘’", '"“”', " \xa0\u202f", "-\u2011")
_IN_CONTENTS = "ancestor::w:sdt//w:docPartGallery[@w:val='Table of Contents']"
_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Reviser:
    """Who signs tracked changes."""

    package: Package
    author: str

    def mark(self, kind: str, *content: Element) -> Element:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return w(kind, *content, id=self.package.new_id(), author=self.author, date=now)


def pattern_for(text: str, match_case: bool = True) -> re.Pattern[str]:
    if not text or BARRIER in text:
        raise SpecdeskError("The text to search for is empty.", "Give the words to find.")
    classes = {character: f"[{group}]" for group in _LOOKALIKES for character in group}
    source = "".join(classes.get(character, re.escape(character)) for character in text)
    return re.compile(source, 0 if match_case else re.IGNORECASE)


def replace_everywhere(
    package: Package, pattern: re.Pattern[str], new: str, reviser: Reviser | None = None
) -> int:
    """In the body, tables, text boxes, headers, footers and notes. Returns how many places."""
    count = 0
    for part in package.stories():
        for paragraph in list(package.xml(part).iter(W + "p")):
            text = "".join(piece.text for piece in pieces_of(paragraph))
            matches = list(pattern.finditer(text))
            if not matches:
                continue
            for match in reversed(matches):
                head, tail = _shared_ends(match[0], new)
                start, end = match.start() + head, match.end() - tail
                _replace(paragraph, start, end, new[head : len(new) - tail], head > 0, reviser)
            renumber_split_revisions(package, paragraph)
            if not is_fallback(paragraph) and not select(paragraph, _IN_CONTENTS):
                count += len(matches)
    return count


def isolate(paragraph: Element, start: int, end: int) -> list[Element]:
    """Split runs until some hold just these characters and nothing else, and return those."""
    for offset in (end, start):
        for piece in pieces_of(paragraph):
            if piece.start < offset < piece.end:
                rest = copy.deepcopy(piece.element)
                cut = offset - piece.start
                piece.element.text, rest.text = piece.text[:cut], piece.text[cut:]
                for half in (piece.element, rest):
                    half.set(SPACE, "preserve")
                piece.element.addnext(rest)
    inside = [piece.element for piece in pieces_of(paragraph) if start <= piece.start < end]
    for element in inside:
        _split_before(element)
        if (following := element.getnext()) is not None:
            _split_before(following)
    return [element.getparent() for element in inside]


def _split_before(element: Element) -> None:
    run = element.getparent()
    if any(name_of(earlier) != "rPr" for earlier in element.itersiblings(preceding=True)):
        second = _like(run)
        second.extend([element, *element.itersiblings()])
        run.addnext(second)


def _like(run: Element) -> Element:
    """An empty run in the same formatting."""
    return w("r", *map(copy.deepcopy, run.findall(W + "rPr")))


def renumber_split_revisions(package: Package, paragraph: Element) -> None:
    """Both halves of a run keep a tracked change of its formatting, but only one keeps the id."""
    seen = set()
    for change in paragraph.iter(W + "rPrChange"):
        if change.get(W + "id") in seen:
            change.set(W + "id", str(package.new_id()))
        seen.add(change.get(W + "id"))


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    """The characters of the whole words at each end that stay, and so keep their own format."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    head = tail = 0
    while before and after and before[0] == after[0]:
        head += len(before.pop(0))
        after.pop(0)
    while before and after and before[-1] == after[-1]:
        tail += len(before.pop())
        after.pop()
    return head, tail


def _replace(
    paragraph: Element, start: int, end: int, new: str, follows: bool, reviser: Reviser | None
) -> None:
    """`follows` says that text which is only added belongs with the character before it."""
    if start == end and not new:
        return
    old = isolate(paragraph, start, end)
    after = bool(old) or follows
    beside = old or isolate(paragraph, start - follows, start - follows + 1)
    # Word would refill a bound control from the data behind it, which still has the old text.
    for binding in select(beside[0], "ancestor::w:sdt/w:sdtPr/w:dataBinding"):
        binding.getparent().remove(binding)
    made = _like(beside[0])
    made.extend(characters(new))
    # New text stays inside the link or control in which the old began.
    anchor = [run for run in beside if run.getparent() is beside[0].getparent()][-1]
    if reviser:
        for run in old:
            deletion = _delete_tracked(run, reviser)
            anchor = deletion if run is anchor else anchor
        made = reviser.mark("ins", made)
        anchor = _outside_insertion(anchor, after, reviser) if new else anchor
    if new:
        (anchor.addnext if after else anchor.addprevious)(made)
    for run in [] if reviser else old:
        run.getparent().remove(run)


def _delete_tracked(run: Element, reviser: Reviser) -> Element:
    deletion = reviser.mark("del")
    run.addprevious(deletion)
    deletion.append(run)
    for text in run.iter(W + "t"):
        text.tag = W + "delText"
    return deletion


def _outside_insertion(anchor: Element, after: bool, reviser: Reviser) -> Element:
    """Insertions do not nest, so an earlier one is parted beside the anchor."""
    parent = anchor.getparent()
    if name_of(parent) not in ("ins", "moveTo"):
        return anchor
    if moved := list(anchor.itersiblings(preceding=not after)):
        rest = w(name_of(parent), *(moved if after else reversed(moved)))
        rest.attrib.update({**parent.attrib, W + "id": str(reviser.package.new_id())})
        (parent.addnext if after else parent.addprevious)(rest)
    return parent
