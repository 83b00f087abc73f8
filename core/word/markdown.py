"""Markdown to a manuscript: CommonMark, with tables, callouts, footnotes and front matter."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import cast, get_args
from urllib.parse import unquote

from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode as Node

from core.word import blocks as b
from core.word import limits
from core.word.dialect import parser
from core.word.front_matter import lift_title, split_front_matter
from core.word.markdown_spans import spans_of, trimmed, without_start
from core.word.pictures import decode
from utils.errors import SpecdeskError

PictureSource = Callable[[str], tuple[bytes, str]]
"""Gives the picture that the Markdown names and its credit, if any; or raises SpecdeskError."""

_KINDS = {kind: kind for kind in get_args(b.CalloutKind)} | {"info": "note", "danger": "caution"}
_CALLOUT = re.compile(rf"(?i)\[!({'|'.join(_KINDS)})\] *([^\n]*)\n?|({'|'.join(_KINDS)}) ?[:：]\s*")
_PAGE_BREAK = re.compile(r"(?i)\\newpage|\\pagebreak|<!--\s*page-?break\s*-->")
_CONTENTS = re.compile(r"(?i)\[\[?_?toc_?\]\]?")
_CAPTION = re.compile(r"Table(?::| \d+[.:]) +(.+)", re.DOTALL)
_AFTER_MARKERS = re.compile(r"(?<!\S)(?!(?:[-+*]|\d+[.)]|\[\^\S+\]:)(?!\S)|>)\S")
_TASK = re.compile(r"\[([ xX])\] ")
_OWN_NUMBER = re.compile(r"(?i)^fig(ure|\.) ?\d+[.:] +")


def parse(text: str, pictures: PictureSource | None = None) -> b.Manuscript:
    """A whole document, whose front matter or lone top heading becomes its title block."""
    manuscript, body = split_front_matter(_checked(text))
    reader = _Reader(body, pictures)
    manuscript.blocks = reader.read()
    manuscript.notices += reader.notices
    manuscript.contents = True if reader.wants_contents else manuscript.contents
    lift_title(manuscript)
    return manuscript


def parse_fragment(
    text: str, pictures: PictureSource | None = None, under_title: bool = False
) -> b.Manuscript:
    """Part of a document. Under a title, `##` is a top heading, unless the text also has `#`."""
    reader = _Reader(_checked(text), pictures)
    blocks = reader.read()
    headings = [block for block in blocks if isinstance(block, b.Heading)]
    if under_title and all(heading.level > 1 for heading in headings):
        for heading in headings:
            heading.level -= 1
    return b.Manuscript(blocks, notices=reader.notices)


def _checked(text: str) -> str:
    if len(text) > limits.MARKDOWN_CHARACTERS:
        raise SpecdeskError(
            f"The text has more than {limits.MARKDOWN_CHARACTERS:,} characters, the limit.",
            "Split it into several documents, and keep pictures in files of their own.",
        )
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


class _Reader:
    def __init__(self, text: str, pictures: PictureSource | None) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._pictures = pictures
        self._notes: dict[int, list[b.Block]] = {}
        self.notices: list[str] = []
        self.wants_contents = False

    def read(self) -> list[b.Block]:
        tokens = parser().parse(self._text)
        if any(token.level > limits.NESTING * 2 + 2 for token in tokens):
            raise SpecdeskError(
                f"Lists or quotations are nested more than {limits.NESTING} deep.", "Flatten them."
            )
        try:
            nodes = Node(tokens).children
            notes = [
                note for node in nodes if node.type == "footnote_block" for note in node.children
            ]
            self._notes = {note.meta["id"]: self._blocks(note.children) for note in notes}
            return self._blocks(nodes)
        except RecursionError as error:
            raise SpecdeskError("Emphasis is nested too deeply.", "Flatten it.") from error

    def _blocks(self, nodes: Sequence[Node]) -> list[b.Block]:
        blocks: list[b.Block] = []
        for listed, group in groupby(nodes, lambda node: node.type.endswith("_list")):
            if listed:
                blocks += self._lists([item for node in group for item in node.children])
            else:
                blocks += (block for node in group for block in self._block(node))
        return _with_captions(blocks)

    def _lists(self, items: Sequence[Node]) -> list[b.Block]:
        """Two spaces nest an item under a number too, where CommonMark asks for three."""
        families: list[list[Node]] = []
        for item in items:
            if families and self._indent(item) >= self._indent(families[-1][0]) + 2:
                families[-1].append(item)
            else:
                families.append([item])
        made: list[b.Block] = []
        for _, group in groupby(families, lambda family: family[0].markup):
            members = list(group)
            contents = [
                _ticked(self._blocks(item.children)) + self._lists(under)
                for item, *under in members
            ]
            number = members[0][0].info
            made.append(b.Listing(contents, int(number) if number else None))
        return made

    def _indent(self, item: Node) -> int:
        """Of its marker; or of the last such, where one line opens several lists."""
        line = self._lines[item.map[0]].expandtabs(4) if item.map else ""
        text = _AFTER_MARKERS.search(line)
        return line.rfind(item.info + item.markup, 0, text.start() if text else None)

    def _block(self, node: Node) -> Iterator[b.Block]:
        match node.type:
            case "heading":
                yield b.Heading(self._spans(node[0]), int(node.tag[1]))
            case "paragraph":
                yield from self._paragraph(node[0])
            case "blockquote":
                yield self._quotation(node)
            case "fence" | "code_block":
                yield b.Code(node.content, node.info.strip().partition(" ")[0])
            case "table":
                yield self._table(node)
            case "hr":
                yield b.Rule()

    def _spans(self, inline: Node) -> list[b.Span]:
        """Where only text can stand, a picture gives way to its description."""
        made: list[b.Span] = []
        for piece in spans_of(inline, self._notes):
            if isinstance(piece, Node):
                self.notices.append("A picture in a heading or a table's cell was left out.")
            made.append(b.Span(piece.content) if isinstance(piece, Node) else piece)
        return trimmed(made)

    def _paragraph(self, inline: Node) -> Iterator[b.Block]:
        if _PAGE_BREAK.fullmatch(inline.content):
            yield b.PageBreak()
            return
        if _CONTENTS.fullmatch(inline.content):
            self.wants_contents = True
            return
        waiting: list[b.Span] = []
        for piece in (*spans_of(inline, self._notes), None):
            if isinstance(piece, b.Span):
                waiting.append(piece)
                continue
            if text := trimmed(waiting):
                yield b.Paragraph(text)
            waiting = []
            if piece is not None:
                yield self._picture(piece)

    def _picture(self, image: Node) -> b.Block:
        source = unquote(str(image.attrs["src"]))
        described = b.plain([one for one in spans_of(image, {}) if isinstance(one, b.Span)])
        caption = _OWN_NUMBER.sub("", described)
        name = "A picture" if source.startswith("data:") else source[:200]
        try:
            given, known_credit = self._load(source, name)
            content = decode(given, name).content
        except SpecdeskError as error:
            self.notices.append(f"A picture was left out. {error}")
            return b.Paragraph([b.Span(f"[Picture not included: {caption or name}]", italic=True)])
        credit = parser().parseInline(str(image.attrs.get("title", "")))
        return b.Picture(content, caption, self._spans(Node(credit)[0]) or known_credit)

    def _load(self, source: str, name: str) -> tuple[bytes, str]:
        if source.startswith("data:"):
            try:
                return base64.b64decode(source.partition(",")[2]), ""
            except ValueError as error:
                raise SpecdeskError("Its data is not Base64.", "Embed it again.") from error
        if re.match(r"(?i)https?://", source):
            raise SpecdeskError(f"{name} is on the web.", "Download it, and name the file.")
        if self._pictures is None:
            raise SpecdeskError(f"{name} was not given.")
        return self._pictures(source)

    def _quotation(self, node: Node) -> b.Block:
        blocks = self._blocks(node.children)
        if not blocks or not isinstance(first := blocks[0], b.Paragraph):
            return b.Quote(blocks)
        if not (found := _CALLOUT.match(b.plain(first.text))):
            return b.Quote(blocks)
        title, length = "", found.end()
        if found[1]:  # Only the marker's own line is its title, and lines have been joined.
            line = node[0][0].content.partition("\n")[0]
            title = line.partition("]")[2].strip()
            if node[0][0].content == line and len(blocks) == 1:
                title, line = "", line.partition("]")[0] + "]"
            length = len(b.plain(self._spans(Node(parser().parseInline(line))[0])))
        rest = trimmed(without_start(b.spans(first.text), length))
        kind = cast(b.CalloutKind, _KINDS[(found[1] or found[3]).lower()])
        return b.Callout(
            [b.Paragraph(rest), *blocks[1:]] if rest else blocks[1:], kind, title.strip("*")
        )

    def _table(self, node: Node) -> b.Table:
        header, *rows = (row for section in node.children for row in section.children)
        cells = [[self._spans(cell[0]) for cell in row.children] for row in (header, *rows)]
        # The parser drops the cells of a row that is longer than the header.
        for row, made in zip(rows, cells[1:], strict=True):
            line = self._lines[row.map[0]].strip().lstrip("> ") if row.map else ""
            extra = escapedSplit(line.removeprefix("|"))[len(made) :]
            while extra and not extra[-1].strip():
                extra.pop()
            made += [self._spans(Node(parser().parseInline(cell))[0]) for cell in extra]
        align = [
            str(cell.attrs.get("style", "")).removeprefix("text-align:") for cell in header.children
        ]
        return b.Table(
            cells[0] if any(cells[0]) or not rows else [],
            cells[1:],
            align=[cast(b.Alignment, side) if side else None for side in align],
        )


def _ticked(item: list[b.Block]) -> list[b.Block]:
    first = item[0] if item else None
    if isinstance(first, b.Paragraph) and (task := _TASK.match(b.plain(first.text))):
        box = b.Span("☐ " if task[1] == " " else "☒ ")
        first.text = [box, *without_start(b.spans(first.text), task.end())]
    return item


def _with_captions(blocks: list[b.Block]) -> list[b.Block]:
    """A line `Table: ...` is the caption of the table after it, or else of the one before."""
    kept: list[b.Block] = []
    for place, block in enumerate(blocks):
        found = isinstance(block, b.Paragraph) and _CAPTION.fullmatch(b.plain(block.text))
        following = blocks[place + 1] if place + 1 < len(blocks) else None
        if found and isinstance(following, b.Table):
            following.caption = found[1]
        elif found and kept and isinstance(kept[-1], b.Table) and not kept[-1].caption:
            kept[-1] = replace(kept[-1], caption=found[1])
        elif not (kept and _is_caption_of(kept[-1], block)):
            kept.append(block)
    return kept


def _is_caption_of(picture: b.Block, block: b.Block) -> bool:
    """As when a document was read as Markdown, and comes back."""
    if not (isinstance(picture, b.Picture) and isinstance(block, b.Paragraph)):
        return False
    return _OWN_NUMBER.subn("", b.plain(block.text)) == (picture.caption, 1)
