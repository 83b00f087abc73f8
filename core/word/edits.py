"""Changes to an existing document. Whatever they do not touch is saved as it was."""

import copy
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, takewhile

from core.word import blocks as b
from core.word import contents
from core.word.ooxml import (
    TWIPS_AN_INCH,
    Element,
    W,
    name_of,
    number,
    paragraph,
    run,
    select,
    value,
    w,
)
from core.word.reading import Line, Reading
from core.word.removal import hand_over, merge_sections, remove
from core.word.render import title_block
from core.word.replace import (
    Reviser,
    isolate,
    loose_pattern,
    pattern_for,
    renumber_split_revisions,
    replace_everywhere,
)
from core.word.sheet import Sheet
from core.word.text import is_fallback, pieces_of, runs_of, shown_by
from core.word.writer import Writer
from utils.errors import SpecdeskError

_UNDRESSED = "?"
"""Stands for a style until the paragraph is given the look of its neighbours."""
_PLAIN_STYLES = ("normal", "body text")
_COUNTER = re.compile(r"\s*SEQ\s+(\w+)(\s+\\\*\s+(ARABIC|MERGEFORMAT))*\s*", re.IGNORECASE)
# The order that the schema gives a run's properties.
_RUN_ORDER = (
    "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof "
    "snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd "
    "fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath"
)


def edited(content: bytes, name: str, edit: "Callable[[Editor], object]") -> bytes | None:
    editor = Editor(content, name)
    edit(editor)
    return editor.save()


class Editor:
    """For one change: what it knows of the document is read once, at the start."""

    def __init__(self, content: bytes, name: str) -> None:
        self._reading = Reading(content, name)
        self._package, self._styles = self._reading.package, self._reading.styles
        self._body = self._package.body
        self._captions = self._counters()

    def save(self) -> bytes | None:
        """None if nothing was changed."""
        return self._package.save() if self._package.changed else None

    def append(self, blocks: Sequence[b.Block]) -> None:
        self._put(blocks, self._end())
        self._refresh()

    def insert(
        self, blocks: Sequence[b.Block], anchor: str, before: bool, occurrence: int | None = None
    ) -> None:
        """After a heading, content that opens with a heading as high goes after its section."""
        line = self._locate(anchor, occurrence)
        top = self._top(line.element)
        opens_section = (
            line.heading and blocks and isinstance(first := blocks[0], b.Heading)
            and first.level <= line.heading
        )  # fmt: skip
        last = [top, *self._section(line)][-1] if opens_section else top
        marker = w("p")
        (top.addprevious if before else last.addnext)(marker)
        self._put(blocks, marker, line if top is line.element else None)
        if blocks and not before and (breaks := select(last, "w:pPr/w:sectPr")):
            marker.append(w("pPr", *breaks))  # The new text belongs on the anchor's pages.
        else:
            marker.getparent().remove(marker)
        self._refresh()

    def replace(
        self, blocks: Sequence[b.Block], anchor: str, occurrence: int | None = None
    ) -> None:
        """A paragraph; or what is under a heading, and the heading too if `blocks` bring one."""
        line = self._locate(anchor, occurrence)
        first = blocks[0] if blocks else None
        if not line.heading:
            doomed, model = [line.element], line
        else:
            doomed = self._section(line)
            model = next((one for one in self._reading.lines() if one.element in doomed[:1]), line)
            if first is None or (isinstance(first, b.Heading) and first.level <= line.heading):
                doomed.insert(0, line.element)
        marker = w("p")
        (doomed[0].addprevious if doomed else line.element.addnext)(marker)
        parent = marker.getparent()
        made = self._put(blocks, marker, model)
        if line.element in doomed[:1] and made and made[0].tag == W + "p":
            hand_over(line.element, made[0])
        remove(self._package, doomed)
        others = [one for one in parent.iterchildren(W + "p", W + "tbl") if one is not marker]
        if others and (parent is self._body or others[-1].tag == W + "p"):
            parent.remove(marker)  # otherwise it stays: a cell must end in a paragraph
        _mirror_text_box(parent)
        self._refresh()

    def replace_all(self, manuscript: b.Manuscript) -> None:
        """The whole body. Styles, page setup, headers and footers stay."""
        end = self._end()
        merge_sections(self._body)
        doomed = [block for block in self._body if block is not end]
        writer = self._writer(end)
        opening = title_block(writer, manuscript)
        if select(self._body, contents.OURS) or manuscript.contents:
            headed = any(isinstance(block, b.Heading) for block in manuscript.blocks)
            opening += [contents.frame(writer)] if headed else []
        for element in opening:
            end.addprevious(element)
        self._put(manuscript.blocks or [b.Paragraph("")], end)
        remove(self._package, doomed)
        self._refresh()

    def picture(self, part: str) -> bytes | None:
        """One of the document's own, by the name that reading it gave."""
        own = any(part == name for line in self._reading.lines() for name, _ in line.pictures)
        return self._package.content(part) if own and self._package.holds(part) else None

    @property
    def titled(self) -> bool:
        return any(line.style == "title" for line in self._reading.lines())

    def search_replace(
        self, search: str, new: str, match_case: bool = True, tracked_by: str | None = None
    ) -> int:
        reviser = Reviser(self._package, tracked_by) if tracked_by else None
        return replace_everywhere(self._package, pattern_for(search, match_case), new, reviser)

    def comment(self, about: str, text: str, author: str, occurrence: int = 1) -> int:
        """Returns how many times the body says `about`."""
        if not text.strip():
            raise SpecdeskError("The comment is empty.", "Give its text.")
        pattern = loose_pattern(about)
        anywhere = [
            (line.element, found)
            for line in self._searchable()
            for found in pattern.finditer("".join(one.text for one in pieces_of(line.element)))
        ]
        places = [one for one in anywhere if not select(one[0], "ancestor::w:txbxContent")]
        if anywhere and not places:
            raise SpecdeskError(
                "Those words are in a text box, where Word allows no comment.",
                "Comment on words beside it.",
            )
        if not 1 <= occurrence <= len(places):
            raise self._not_found(about, len(places))
        element, found = places[occurrence - 1]
        runs = isolate(element, *found.span())
        renumber_split_revisions(self._package, element)
        first, last = (_outside_revision(one) for one in (runs[0], runs[-1]))
        style = self._styles["annotation text"]
        lines = [paragraph(style, [run(line)]) for line in text.splitlines() or [""]]
        lines[0].insert(1, w("r", w("annotationRef")))
        note = Reviser(self._package, author).mark("comment", *lines)
        note.set(W + "initials", "".join(re.findall(r"\b\w", author))[:4].upper())
        self._package.xml(self._package.companion("comments")).append(note)
        key = note.get(W + "id")
        first.addprevious(w("commentRangeStart", id=key))
        last.addnext(w("r", w("commentReference", id=key)))
        last.addnext(w("commentRangeEnd", id=key))
        return len(places)

    def _searchable(self) -> list[Line]:
        return [line for line in self._reading.lines() if not line.style.startswith("toc ")]

    def _locate(self, anchor: str, occurrence: int | None) -> Line:
        """A heading that says just this; failing that, such a paragraph; or one that holds it."""
        wanted = " ".join(re.sub(r"^\s*#+ ", "", anchor).split())
        pattern = pattern_for(wanted, match_case=False)
        texts = [
            (line, " ".join(line.text.split()), " ".join(f"{line.label} {line.text}".split()))
            for line in self._searchable()
        ]
        whole = [line for line, *forms in texts if any(map(pattern.fullmatch, forms))]
        found = (
            [line for line in whole if line.heading]
            or whole
            or [line for line, _, labelled in texts if pattern.search(labelled)]
        )
        if occurrence is None and len(found) > 1:
            raise SpecdeskError(
                f'"{wanted[:80]}" stands in {len(found)} paragraphs of {self._package.name}.',
                "Quote more of the one that you mean, or give its `occurrence`.",
            )
        if not 1 <= (occurrence or 1) <= len(found):
            raise self._not_found(wanted, len(found))
        return found[(occurrence or 1) - 1]

    def _not_found(self, text: str, count: int) -> SpecdeskError:
        stands = f"stands only {count} time(s)" if count else "was not found"
        return SpecdeskError(
            f'"{text[:80]}" {stands} in the body of {self._package.name}.',
            "Read the document, and quote words from one paragraph without Markdown's marks.",
        )

    def _end(self) -> Element:
        """What new last blocks go before: the last section's settings."""
        if not len(self._body) or self._body[-1].tag != W + "sectPr":
            self._body.append(w("sectPr"))
        return self._body[-1]

    def _top(self, element: Element) -> Element:
        """The paragraph itself, or the table or paragraph of the body that it lies in."""
        return [element, *element.iterancestors(W + "tbl", W + "p")][-1]

    def _section(self, heading: Line) -> list[Element]:
        """The blocks under a heading, up to the next that is as high."""

        def belongs(block: Element) -> bool:
            lines = select(block, "self::w:p | w:sdtContent/w:p")
            levels = [self._styles.heading_level(line) or 10 for line in lines]
            return block.tag != W + "sectPr" and min(levels, default=10) > (heading.heading or 0)

        # A heading may stand in a content control, and its text after that.
        holders = takewhile(
            lambda one: name_of(one) in ("p", "sdtContent", "sdt", "customXml"),
            (heading.element, *heading.element.iterancestors()),
        )
        following = takewhile(belongs, chain.from_iterable(one.itersiblings() for one in holders))
        return [block for block in following if name_of(block) in ("p", "tbl", "sdt", "customXml")]

    def _put(
        self, blocks: Sequence[b.Block], place: Element, model: Line | None = None
    ) -> list[Element]:
        """Before `place`. Plain paragraphs look like `model`, as they would if typed there."""
        writer = self._writer(place)
        if model and (model.heading or model.pictures or model.style in ("title", "caption")):
            model = None
        writer.body_style = _UNDRESSED
        own = self._own_headings()
        writer.heading_styles = {level: f"{_UNDRESSED}{level}" for level in own}
        made = writer.write(blocks)
        usual = self._usual_line()
        for element in made:
            if (style := value(element, "pPr/pStyle") or "").startswith(_UNDRESSED):
                self._dress(element, own[int(style[1:])] if style[1:] else model or usual)
        previous = place.getprevious()
        if made and made[0].tag == W + "tbl" and previous is not None and previous.tag == W + "tbl":
            made.insert(0, writer.paragraph("Table Gap", ""))  # or Word would join the two
        for element in made:
            place.addprevious(element)
        return made

    def _own_headings(self) -> dict[int, Line]:
        """A heading of each level that the document mostly sets in a style of its own."""
        lines = [line for line in self._reading.lines() if line.heading and line.text.strip()]
        uses = Counter(line.style for line in lines)
        usual = {line.heading or 0: line for line in sorted(lines, key=lambda one: uses[one.style])}
        return {level: one for level, one in usual.items() if one.style != f"heading {level}"}

    def _writer(self, place: Element) -> Writer:
        top = next(one for one in (place, *place.iterancestors()) if one.getparent() is self._body)
        return Writer(self._package, Sheet.at(top))

    def _usual_line(self) -> Line | None:
        """A paragraph in the form that most of the running text has."""
        lines = [
            line
            for line in self._reading.blocks
            if isinstance(line, Line) and line.style in _PLAIN_STYLES and line.text.strip()
            if not (line.label or line.heading or line.align in ("center", "right"))
            if number(self._styles.lookup(line.element, "pPr/ind", "left")) <= TWIPS_AN_INCH
        ]
        weights: Counter[str] = Counter()
        for line in lines:
            weights[line.style] += len(line.text)
        return max(lines, key=lambda line: (weights[line.style], len(line.text)), default=None)

    def _dress(self, element: Element, model: Line | None) -> None:
        if model is None:
            ours = "Table Gap" in self._styles or "Title Rule" in self._styles
            element[0][0].set(W + "val", self._styles["Body Text" if ours else "Normal"])
            return
        own = model.element.find(W + "pPr")
        properties = w("pPr") if own is None else copy.deepcopy(own)
        for unique in select(properties, "w:sectPr | w:pPrChange | w:rPr | w:pageBreakBefore"):
            properties.remove(unique)
        element.replace(element[0], properties)
        longest = max(
            runs_of(model.element),
            key=lambda one: sum(len(shown_by(part)) for part in one),
            default=None,
        )
        font = "w:rPr/*[self::w:rFonts or self::w:sz or self::w:szCs]"
        for new in runs_of(element):
            for trait in [] if longest is None else select(longest, font):
                _add_trait(new, copy.deepcopy(trait))

    def _counters(self) -> list[tuple[Element, str]]:
        """Each caption's field, and what it counts."""
        codes = select(self._body, ".//w:instrText | .//w:fldSimple")
        found = ((one, _COUNTER.fullmatch(one.get(W + "instr") or one.text or "")) for one in codes)
        return [(code, counter[1]) for code, counter in found if counter and not is_fallback(code)]

    def _refresh(self) -> None:
        counts: Counter[str] = Counter()
        for code, kind in now if (now := self._counters()) != self._captions else []:
            counts[kind] += 1
            for shown in select(code, "(.//w:t | ../following-sibling::w:r/w:t)[1]"):
                if (shown.text or "").isdigit():
                    shown.text = str(counts[kind])
        contents.fill(self._writer(self._body[-1]))


def _mirror_text_box(inside: Element) -> None:
    """Word keeps a second copy of a text box for older programs, which would show the old text."""
    for shape in select(inside, "ancestor::mc:AlternateContent[1]"):
        boxes = select(shape, "mc:Choice//w:txbxContent")
        for box, twin in zip(boxes, select(shape, "mc:Fallback//w:txbxContent"), strict=False):
            twin[:] = map(copy.deepcopy, box)


def _outside_revision(element: Element) -> Element:
    """Rejecting a tracked insertion must not take half of a comment with it."""
    parent = element.getparent()
    return parent if name_of(parent) in ("ins", "moveTo") else element


def _add_trait(new: Element, trait: Element) -> None:
    if new.find(W + "rPr") is None:
        new.insert(0, w("rPr"))
    if new[0].find(trait.tag) is None:
        order = _RUN_ORDER.split()
        new[0][:] = sorted([*new[0], trait], key=lambda one: order.index(name_of(one)))
