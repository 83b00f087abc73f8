"""The notes of a schedule, and the citations that bind them to its units."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.documents.layout.page import paragraphs_of
from core.documents.model import Box, Cell, Page, Paragraph, Table
from core.review.grids import filled
from core.review.lexicon import fold
from core.review.places import Place, cell_place, one_line, paragraph_place

_MARKER = re.compile(
    r"(?:note )?(?:[(\[](\d{1,2}|[A-Z])[)\]]\.?|(\d{1,2}|[A-Z])[.):](?!\d)|(\d{1,2})(?= -| [A-Z]{3}|$))[\s-]*",
    re.I,
)
_HEADING = re.compile(
    r"^(?:[\w-]+ ){0,3}(?:notes?|remarks?|accessories|options)\b[\w /]{0,20}(?::|$)\s*", re.I
)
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


def citations(text: str) -> tuple[set[str], str]:
    """The notes that a remarks cell cites, "*" for all, and the remark in words that remains."""
    text = fold(text)
    cited = re.match(
        r"(?i)(?:(?:see|refer to|notes?|remarks?|and|thru|through|to|all|below)\b|[\d\W]|[A-Z]\b(?! (?!thr|and|to)\w\w))+",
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
            pieces.append(paragraph_place(file, page, block))
        else:
            pieces += _cell_pieces(file, page, filled(block.cells))
    return _notes(pieces)


def notes_beside(file: str, page: Page, table: Table, others: Sequence[Table]) -> list[Note]:
    """The numbered list nearest to a schedule, for citations that nothing under it answers."""
    if table.box is None:
        later = [block for block in page.paragraphs if block.order > table.order]
        return _notes([paragraph_place(file, page, block) for block in later])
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
    return _notes([paragraph_place(file, page, b) for b in blocks if isinstance(b, Paragraph)])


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
            yield from (paragraph_place(file, page, p) for p in paragraphs_of(cell.words))
        else:
            yield from (replace(place, quote=one_line(line)) for line in lines)


def _notes(pieces: list[Place]) -> list[Note]:
    notes: list[Note] = []
    started, waiting = False, ""
    for place in pieces:
        text = fold(place.quote)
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
        elif (
            notes
            and not notes[-1].text.endswith(".")
            and notes[-1].place.box is None
            and text[0].islower()
        ):
            joined = replace(notes[-1].place, quote=f"{notes[-1].place.quote} {place.quote}")
            notes[-1] = Note(notes[-1].key, f"{notes[-1].text} {text}", joined)
        elif re.search(r"(?i)\b(?:shall|must|provide|furnish)\b", text) or (
            started and text.endswith(".") and len(text.split()) > 3
        ):
            notes.append(Note("", text, place))
    return notes
