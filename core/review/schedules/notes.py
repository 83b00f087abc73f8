"""The notes of a schedule, and the citations that bind them to its units."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from core.documents.layout.page import paragraphs_of
from core.documents.model import Box, Cell, Page, Paragraph, Table
from core.review.grids import filled
from core.review.lexicon import fold
from core.review.places import Place, cell_place, one_line, paragraph_place

_MARKER = re.compile(
    r"(?:note )?(?:[(\[](\d{1,2}|[A-Z])[)\]]\.?|(\d{1,2}|[A-Z])[.):](?!\d)"
    r"|(\d{1,2})(?= -| [A-Z]{3}|$))[\s-]*",
    re.I,
)
_HEADING = re.compile(
    r"^(?:[\w-]+ ){0,3}(?:notes?|remarks?|accessories|options)\b[\w /]{0,20}(?::|$)\s*", re.I
)
_CIRCLED = re.compile("[①-⑳❶-➓]")
_INNER_MARKER = re.compile(
    rf"(?<=\s)(?:[(\[]?(?:\d{{1,2}}|[A-Z])[.):\]]{{0,2}}(?=\s+[A-Za-z])|{_CIRCLED.pattern})"
)
_ORDER = re.compile(r"\s*(?:provide|furnish|install)\b", re.I)
_MID_SENTENCE = re.compile(r" (?:is|are|be|shall|the|of|with|and|or|for|to)$", re.I)
_CITATION = re.compile(
    r"(\d{1,2}|\b[A-Z]\b)(?:\s*(?:-|thru|through|to)\s*(\d{1,2}|[A-Z]\b))?", re.I
)
_CITING_WORDS = re.compile(r"\b(?:see|notes?|remarks?|and|thru|through|to|all|below|refer)\b", re.I)
# In lines of text: how far below the table the notes may start, and how far apart they may be.
_FIRST_GAP, _NEXT_GAP = 7, 3


@dataclass(frozen=True, slots=True)
class Note:
    key: str
    """Its number or letter; empty for a general note."""
    text: str
    place: Place


def _uncircled(text: str) -> str:
    """Folding would make 12 of ①②."""
    return _CIRCLED.sub(lambda mark: f" ({unicodedata.numeric(mark[0]):.0f}) ", text)


def citations(text: str) -> tuple[set[str], str]:
    """The notes that a remarks cell cites, "*" for all, and the remark in words that remains."""
    text = fold(_uncircled(text))
    cited = re.match(
        r"(?i)(?:(?:see|refer to|notes?|remarks?|and|thru|through|to|all|below)\b"
        r"|[\d\W]|[A-Z]\b(?! (?!thr|and|to)\w\w))+",
        text,
    )
    trailing = re.search(r"(?i)\b(?:see )?notes? [\d, &-]+\.?$", text)
    if cited and (cited.end() == len(text) or re.match(r"(?i)see|note", text)):
        listed, rest = cited[0], text[cited.end() :]
    elif trailing:
        listed, rest = trailing[0], text[: trailing.start()]
    else:
        return set(), text
    keys = (
        {"*"}
        if re.search(r"(?i)\ball\b", listed) or not _CITING_WORDS.sub("", listed).strip(" .")
        else set()
    )
    for first, last in _CITATION.findall(listed.upper()):
        if first.isdigit() and last.isdigit():
            keys.update(map(str, range(int(first), int(last) + 1)))
        elif first.isalpha() and last.isalpha():
            keys.update(map(chr, range(ord(first), ord(last) + 1)))
        else:
            keys.add(first.lstrip("0"))
    return keys, rest.strip(" ,.;")


def read_notes(
    file: str, page: Page, table: Table, footer: list[Cell], others: Sequence[Table]
) -> list[Note]:
    """The notes inside a schedule's frame and under it. `others` are the page's schedules."""
    pieces = list(_cell_pieces(file, page, footer))
    for block in _blocks_under(table, page, others):
        if isinstance(block, Paragraph):
            pieces += _paragraph_pieces(file, page, [block])
        else:
            pieces += _cell_pieces(file, page, filled(block.cells))
    return _notes(pieces)


def notes_beside(file: str, page: Page, table: Table, others: Sequence[Table]) -> list[Note]:
    """The numbered list nearest to a schedule, for citations that nothing under it answers."""
    if table.box is None:
        later = [block for block in page.paragraphs if block.order > table.order]
        return _notes(_paragraph_pieces(file, page, later))
    frame = table.box
    headings = [p for p in page.paragraphs if p.box and _HEADING.match(fold(p.text))]
    headings = [
        p
        for p in headings
        if p.box
        and not any(o.box and o is not table and _is_under(p.box, o.box, 60) for o in others)
    ]
    if not headings:
        return []
    nearest = min(headings, key=lambda p: sum(max(0, gap) for gap in frame.gap(p.box or frame)))
    top = nearest.box or frame
    blocks = _blocks_under(
        replace(table, box=top._replace(x1=top.x1 + 200, y1=top.y0)), page, others
    )
    return _notes(_paragraph_pieces(file, page, [b for b in blocks if isinstance(b, Paragraph)]))


def _is_under(box: Box, frame: Box, reach: float) -> bool:
    return frame.x0 - 20 <= box.x0 < frame.x1 and -3 <= box.y0 - frame.y1 <= reach


def _blocks_under(table: Table, page: Page, others: Sequence[Table]) -> list[Paragraph | Table]:
    blocks: list[Paragraph | Table] = []
    if table.box is None:
        for block in page.blocks():
            if block.order > table.order:
                if any(block is other for other in others):
                    break
                blocks.append(block)
        return blocks
    below = [(b.box, b) for b in page.blocks() if b.box and _is_under(b.box, table.box, 1e4)]
    bottom = table.box.y1
    for box, block in sorted(below, key=lambda pair: pair[0].y0):
        size = block.size if isinstance(block, Paragraph) and block.size else 10
        too_far = box.y0 - bottom > size * (_NEXT_GAP if blocks else _FIRST_GAP)
        if too_far or any(block is other for other in others):
            break
        blocks.append(block)
        bottom = max(bottom, box.y1)
    return sorted(blocks, key=lambda block: block.order)


def _cell_pieces(file: str, page: Page, cells: list[Cell]) -> Iterator[Place]:
    """The cells' paragraphs. A cell of bare numbers gives them to the lines of the next."""
    markers: list[str] = []
    for cell in cells:
        place = cell_place(file, page, cell)
        lines = [line.strip() for line in cell.text.splitlines() if line.strip()]
        bare = [line for line in lines if _MARKER.fullmatch(fold(line))]
        if len(bare) > 1 and len(bare) >= len(lines) - 1:
            markers = bare
        elif markers and len(lines) == len(markers):
            for marker, line in zip(markers, lines, strict=True):
                yield from (replace(place, quote=marker), replace(place, quote=one_line(line)))
            markers = []
        elif cell.words and len(lines) > 1:
            yield from _paragraph_pieces(file, page, paragraphs_of(cell.words))
        else:
            parts = (part for line in lines for part in _run_in_notes(one_line(line), ()))
            yield from (replace(place, quote=part) for part in parts)


def _paragraph_pieces(file: str, page: Page, paragraphs: Iterable[Paragraph]) -> Iterator[Place]:
    for paragraph in paragraphs:
        for part in _run_in_notes(paragraph.text, [line.text for line in paragraph.lines]):
            yield paragraph_place(file, page, paragraph, part)


def _run_in_notes(text: str, lines: Sequence[str]) -> Iterator[str]:
    """Cut a text wherever the next number of its list starts a sentence or a printed line."""
    heading = _HEADING.match(text)
    first = _MARKER.match(fold(_uncircled(text[heading.end() if heading else 0 :])))
    if not first:
        yield text
        return
    key, start = next(filter(None, first.groups())), 0
    bare = first[3] is not None
    for mark in _INNER_MARKER.finditer(text):
        following = str(int(key) + 1) if key.isdigit() else chr(ord(key) + 1)
        if fold(_uncircled(mark[0])).strip("()[].:") != following:
            continue
        rest, before = text[mark.start() :], text[: mark.start()].rstrip()
        starts_line = any(len(line) > 4 and rest.startswith(line[:20]) for line in lines)
        # "(2)" amid a sentence counts things, and "2." may end one.
        punctuated = bool(_CIRCLED.match(mark[0])) or (not mark[0].isalnum() and not bare)
        ordered = bool(_ORDER.match(text, mark.end()))
        cited = re.search(r"(?i)\b(?:notes?|no\.|type|class|and|or|to|of|with)$", before)
        opens = starts_line or before.endswith((".", ";"))
        if ordered or (
            not cited and (opens or (punctuated and mark[0][0] != "(")) and (punctuated or bare)
        ):
            yield text[start : mark.start()].strip()
            key, start = following, mark.start()
    yield text[start:]


def _runs_on(note: Note, text: str) -> bool:
    """Whether a line is the rest of the note above it."""
    is_typed = note.place.box is None and not note.text.endswith(".") and text[0].islower()
    return is_typed or bool(_MID_SENTENCE.search(note.text))


def _notes(pieces: Iterable[Place]) -> list[Note]:
    notes: list[Note] = []
    started, waiting = False, ""
    for place in pieces:
        text = fold(_uncircled(place.quote))
        if heading := _HEADING.match(text):
            started, text = True, text[heading.end() :]
        key, waiting = waiting, ""
        if marker := _MARKER.match(text):
            key, text = next(filter(None, marker.groups())).upper(), text[marker.end() :]
        if not text:
            waiting = key
        elif key:
            started = True
            notes.append(Note(key, text, place))
        elif notes and _runs_on(notes[-1], text):
            above = notes[-1].place
            box = Box.around((above.box, place.box)) if above.box and place.box else above.box
            joined = replace(above, quote=f"{above.quote} {place.quote}", box=box)
            notes[-1] = Note(notes[-1].key, f"{notes[-1].text} {text}", joined)
        elif re.search(r"(?i)\b(?:shall|must|provide|furnish)\b", text) or (
            started and text.endswith(".") and len(text.split()) > 3
        ):
            notes.append(Note("", text, place))
    return notes
