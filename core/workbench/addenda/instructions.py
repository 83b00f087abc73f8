"""An addendum's text as instructions, each with the section or schedule that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.documents.model import Document, Page, Paragraph, Table
from core.review.grids import filled
from core.review.lexicon import fold
from core.review.places import Place, cell_place, one_line, paragraph_place, sentences
from core.review.specs.outline import SECTION_NUMBER
from core.review.specs.pieces import in_margin
from core.review.tags import tags_in

VERB = (
    r"(?:revise|change|delete|add|replace|increase|decrease|reduce|modify|amend|omit|remove"
    r"|insert|substitute|correct)"
)
_SAYS_SO = re.compile(
    rf"\b{VERB}\b|\b(?:revised|changed|deleted|added|replaced|increased|decreased|reduced)\b"
    r"|\b(?:shall|should|to) (?:be|read)\b|\bin lieu of\b|\bprovide\b|\bis now\b",
    re.I,
)
_ITEM_NUMBER = re.compile(
    r"^(?:item\s*(?:no\.?|#)?\s*[\w.-]+\s*[:.-]?|\(?(?:\d{1,2}|[A-Za-z])[.)]|[•·*-])\s+", re.I
)
_SECTION = re.compile(rf"(?:\b(?:section|spec(?:ification)?)\s+|^)({SECTION_NUMBER})\b", re.I)
_SHEET = re.compile(r"\b(?:sheet|drawing|dwg\.?)\s+(?:no\.?\s*)?[A-Z]{1,3}[-.]?\d[\w.]*", re.I)
_NEW_TEXT = re.compile(
    r"(?:\b(?:to|shall|should) read(?: as follows)?|\bas follows"
    r"|\bthe following(?: new)?(?: [\w.]+){0,6}?(?=:))\s*:?\s*"
    r"|(?<=[\w.]):\s+(?=\")",
    re.I,
)
_OTHER_PART = re.compile(
    r"(?:(?:changes|revisions) to (?:the )?|(?:bidders?'? )?)(?:drawings|plans|specifications"
    r"|project manual|questions?\b.{0,30}|clarifications|attachments)\W*|end of addendum.{0,12}",
    re.I,
)
_ADDITION = re.compile(r"\b(?:add|insert)\b[^:\"]{0,60}:\s*", re.I)
_NEW_COLUMN = re.compile(r"^(?:revised|new|now|(?:change[d]? )?to)\b", re.I)
_OLD_COLUMN = re.compile(r"^(?:was|from|original|previous|old|existing)\b", re.I)


@dataclass(frozen=True, slots=True)
class Instruction:
    order: str
    """What to do and where: "Revise paragraph 2.2.D"."""
    wording: str
    """The new text that it gives, if any."""
    place: Place
    heading: str = ""
    """The heading that it stands under."""
    section: str = ""
    tags: tuple[str, ...] = ()


def read_instructions(document: Document) -> list[Instruction]:
    found: list[Instruction] = []
    heading = section = ""
    tags: tuple[str, ...] = ()
    awaits_wording = False
    for text, place in (piece for page in document.pages for piece in _pieces(document.name, page)):
        text = _ITEM_NUMBER.sub("", fold(text))
        if awaits_wording:
            found[-1], awaits_wording = (
                replace(found[-1], wording=_unquoted(text), place=place),
                False,
            )
            continue
        order, wording = _parted(text)
        numbered, on_drawings = (
            _SECTION.search(order),
            _SHEET.search(order) or re.search(r"(?i)\bschedule\b(?! \d)", order),
        )
        if numbered or on_drawings:
            heading, section, tags = order, numbered[1] if numbered else "", ()
        elif _OTHER_PART.fullmatch(order):
            heading, section, tags = "", "", ()
            continue
        if not _SAYS_SO.search(order) and _states_something(order):
            found.append(Instruction(order, "", place, heading, section, _tags(order) or tags))
            continue
        if not _SAYS_SO.search(order):
            tags = _tags(order)
            heading = (
                heading if numbered or on_drawings else f"{heading.partition(' | ')[0]} | {order}"
            )
            continue
        awaits_wording = not wording and order != text
        own = _tags(order) or tags
        for part in [order] if order != text or section else sentences(order):
            for clause in re.split(rf"(?i);\s*|,? and (?={VERB} )" if not section else "$^", part):
                own = _tags(clause) or own
                if _SAYS_SO.search(clause):
                    found.append(Instruction(clause, wording, place, heading, section, own))
        awaits_wording = awaits_wording and bool(found)
    return found


def _states_something(text: str) -> bool:
    """Whether words without an order are more than a heading: "B-1: output 1,380 MBH"."""
    is_sentence = text.endswith(".") and len(text.split()) > 6 and not text.istitle()
    return is_sentence or bool(
        re.search(r"[A-Z]-\d\S*:? .* \d[\d,.]* ?[A-Za-z%]", _SHEET.sub("", text))
    )


def _tags(text: str) -> tuple[str, ...]:
    """Those before the new value, which may be a model number that looks like a tag."""
    before = re.split(
        r"(?i)\b(?:from|shall be|in lieu of)\b|(?<!refer )\bto\b(?! [A-Z]+-\d+[:,])",
        _SHEET.sub("", text),
    )[0]
    return tuple(
        tags_in(before)
        or tags_in(" ".join(re.findall(r"(?i)\b(?:for|on|at) (.*)", _SHEET.sub("", text))))
    )


def _parted(text: str) -> tuple[str, str]:
    """The order, and the new wording that follows it."""
    start = _NEW_TEXT.search(text) or _ADDITION.search(text)
    if start is None or not _SAYS_SO.search(text[: start.end()]):
        return text, ""
    return text[: start.end()].rstrip(": ") + " ", _unquoted(text[start.end() :])


def _unquoted(text: str) -> str:
    text = re.sub(r'^"(.*?)"?\.?$', r"\1", text.strip())
    return _ITEM_NUMBER.sub("", text)


def _pieces(file: str, page: Page) -> Iterator[tuple[str, Place]]:
    for block in page.blocks():
        if isinstance(block, Paragraph):
            # A footer is no instruction, but the last line of a full page may be one.
            is_footer = block.box and block.box.y0 > page.height / 2 and in_margin(block.box, page)
            if not is_footer or _SAYS_SO.search(block.text) or tags_in(block.text):
                yield block.text, paragraph_place(file, page, block)
        elif changes := list(changes_in(file, page, block)):
            yield from changes
        else:
            for cells in filter(None, map(filled, block.grid())):
                longest = max(cells, key=lambda cell: len(cell.text))
                if len(longest.text.split()) > 3:
                    own = (one_line(cell.text) for cell in cells if not cell.text.isdigit())
                    yield ", ".join(own), cell_place(file, page, longest)


def changes_in(file: str, page: Page, table: Table) -> Iterator[tuple[str, Place]]:
    """The rows of a table such as Tag, Item, Was, Now, as the sentences that they stand for."""
    rows = table.grid()
    for at, header in enumerate(rows[:3]):
        names = [one_line(cell.text) if cell else "" for cell in header]
        new = next((i for i, name in enumerate(names) if i and _NEW_COLUMN.match(name)), 0)
        old = next((i for i, name in enumerate(names) if i and _OLD_COLUMN.match(name)), 0)
        if not new or names[new] == names[0]:
            continue
        for row in rows[at + 1 :]:
            texts = [one_line(cell.text) if cell else "" for cell in row]
            if (cell := row[new]) and texts[new]:
                was = f" from {texts[old]}" if old and texts[old] else ""
                subject = " ".join(texts[: min(new, old or new)])
                yield f"Change {subject}{was} to {texts[new]}", cell_place(file, page, cell)
        return


def from_and_to(instruction: Instruction) -> tuple[str, str, str] | None:
    """The subject, the old value if it is given, and the new one."""
    order = instruction.order.strip().rstrip(".")
    if instruction.wording:
        subject = re.sub(r"(?i)\b(?:(?:to|shall|should) read|as follows)\b", "", order)
        return subject, "", instruction.wording.rstrip(".")
    for form in _CHANGES:
        if found := form.fullmatch(order):
            parts = found.groupdict("")
            return parts["subject"], parts.get("old", "").strip('" '), parts["new"].strip('" .')
    return None


_CHANGES = [
    re.compile(form, re.I)
    for form in (
        r'(?P<subject>[^"]*)"(?P<old>[^"]+)"[^"]*\b(?:to|with|insert|substitute)\b[^"]*"(?P<new>[^"]+)"?.*',
        r"(?P<subject>.*)\bfrom (?P<old>.+?) to (?P<new>.+?)(?: (?:for|on|at) [A-Z]+-\d.*)?",
        r"(?P<subject>.*)\b(?:to be|shall be|should be|is now"
        r"|to) (?P<new>.+?),? \(?(?:in lieu of|instead of|was|from) (?P<old>.+?)\)?",
        r"(?P<subject>.*)\b(?:to be|shall be|should be|is now|to) (?P<new>.+?)(?: (?:for|on"
        r"|at) [A-Z]+-\d.*)?",
    )
]
