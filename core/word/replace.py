"""Finding text however Word has split it into runs, and replacing it in its own formatting."""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import SequenceMatcher
from itertools import accumulate

from core.word.ooxml import SPACE, Element, W, characters, name_of, select, w
from core.word.package import Package
from core.word.text import BARRIER, field_edge, is_fallback, pieces_of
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


def loose_pattern(words: str) -> re.Pattern[str]:
    """For finding a place: letter case and the space between words do not matter."""
    parts = (pattern_for(word).pattern for word in words.split() or [""])
    return re.compile(r"\s+".join(parts), re.IGNORECASE)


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
                for start, end, words in reversed(list(_differences(paragraph, match, new))):
                    _replace(paragraph, start, end, words, start > match.start(), reviser)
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


def _differences(
    paragraph: Element, match: re.Match[str], new: str
) -> Iterator[tuple[int, int, str]]:
    """Each stretch that changes, and what it becomes. Text that is all alike changes in one."""
    head, tail = _shared_ends(match[0], new)
    start, end, new = match.start() + head, match.end() - tail, new[head : len(new) - tail]
    kept = 0
    if not _is_uniform(paragraph, start, end):
        before, after = _TOKEN.findall(match.string[start:end]), _TOKEN.findall(new)
        old_at = list(accumulate(map(len, before), initial=start))
        new_at = list(accumulate(map(len, after), initial=0))
        for here, there, size in SequenceMatcher(None, before, after).get_matching_blocks():
            if any(token[0].isalnum() for token in before[here : here + size]):
                yield start, old_at[here], new[kept : new_at[there]]
                start, kept = old_at[here + size], new_at[there + size]
    yield start, end, new[kept:]


def _is_uniform(paragraph: Element, start: int, end: int) -> bool:
    """Whether these characters have one formatting, and lie in one link, control or field."""
    pieces = (one for one in pieces_of(paragraph) if one.start < end and one.end > start)
    forms = {
        (
            run.getparent(),
            field_edge(run, forward=True),
            tuple((trait.tag, *trait.values()) for trait in select(run, "w:rPr/*")),
        )
        for run in (piece.element.getparent() for piece in pieces)
    }
    return len(forms) < 2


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
    # Updating a field would wipe what was put in it.
    model = next((run for run in beside if field_edge(run, forward=True) is None), beside[0])
    _fill_controls(model)
    made = _like(model)
    made.extend(characters(new))
    anchor = _last_in_row(model, old) if old else _outside_field(paragraph, model, start, follows)
    if reviser:
        for run in old:
            deletion = _delete_tracked(run, reviser)
            anchor = deletion if run is anchor else anchor
        made = reviser.mark("ins", made)
        anchor = _outside_insertion(anchor, after, reviser) if new else anchor
    if new:
        (anchor.addnext if after else anchor.addprevious)(made)
    for run in [] if reviser else old:
        parent = run.getparent()
        parent.remove(run)
        if not len(parent) and name_of(parent) in ("hyperlink", "ins", "smartTag"):
            parent.getparent().remove(parent)


def _fill_controls(run: Element) -> None:
    """Word would refill a bound control from its data, and take a prompt's text for a prompt."""
    path = "ancestor::w:sdt/w:sdtPr/*[self::w:dataBinding or self::w:showingPlcHdr]"
    for mark in select(run, path):
        prompted = name_of(mark) == "showingPlcHdr"
        greyed = select(mark, "../../w:sdtContent//w:rStyle") if prompted else []
        for gone in (mark, *greyed):
            gone.getparent().remove(gone)


def _last_in_row(first: Element, old: Sequence[Element]) -> Element:
    """New text stays in the link or control where the old began, and before a note's mark."""
    last = first
    for run in first.itersiblings(W + "r"):
        if run in old:
            last = run
        elif select(run, "w:fldChar | w:footnoteReference | w:endnoteReference"):
            break
    return last


def _outside_field(paragraph: Element, run: Element, offset: int, after: bool) -> Element:
    """What is added at a field's edge goes beside the field."""
    edge, across = field_edge(run, after), offset - (not after)
    others = (one.element for one in pieces_of(paragraph) if one.start <= across < one.end)
    within = any(field_edge(one.getparent(), after) is edge for one in others)
    return run if edge is None or within else edge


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
