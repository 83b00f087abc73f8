"""What a document says, apart from any file format. A `str` here is always plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

Alignment = Literal["left", "center", "right"]
CalloutKind = Literal["note", "tip", "important", "warning", "caution"]


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    """A newline breaks the line."""
    bold: bool = False
    italic: bool = False
    strike: bool = False
    code: bool = False
    script: Literal["", "subscript", "superscript"] = ""
    link: str = ""
    """A web or mail address, or `#` and a heading's text."""
    footnote: "Sequence[Block]" = ()
    """The note that follows the text."""


Text = str | Sequence[str | Span]


@dataclass(slots=True)
class Heading:
    text: Text
    level: int = 1


@dataclass(slots=True)
class Paragraph:
    text: Text
    unbroken: bool = False
    """All its lines stay on one page."""


@dataclass(slots=True)
class Listing:
    items: "Sequence[str | Sequence[Block]]"
    """An item is its text, or blocks, among which a Listing nests."""
    start: int | None = None
    """The first number; None for bullets."""


@dataclass(slots=True)
class Table:
    header: Sequence[Text]
    """Empty for a table with no header row."""
    rows: Sequence[Sequence[Text]]
    caption: str = ""
    align: Sequence[Alignment | None] = ()
    """For each column. Where none is given, numbers go right and the rest left."""


@dataclass(slots=True)
class Callout:
    blocks: "Sequence[Block]"
    kind: CalloutKind = "note"
    title: str = ""
    """By default, the kind."""


@dataclass(slots=True)
class Quote:
    blocks: "Sequence[Block]"


@dataclass(slots=True)
class Code:
    text: str
    language: str = ""


@dataclass(slots=True)
class Picture:
    content: bytes
    caption: str = ""
    credit: Text = ""
    description: str = ""
    """For a reader who cannot see it. By default, the caption."""
    inches: float | None = None
    """Its width. It never outgrows the page."""


@dataclass(slots=True)
class Rule:
    pass


@dataclass(slots=True)
class PageBreak:
    pass


Block = Heading | Paragraph | Listing | Table | Callout | Quote | Code | Picture | Rule | PageBreak


@dataclass(slots=True)
class Manuscript:
    blocks: list[Block]
    title: str = ""
    subtitle: str = ""
    details: Sequence[tuple[str, Text]] = ()
    """Labelled lines under the title, such as To, From and Date."""
    header: str = ""
    """At the top of every page but the title's. By default, the title."""
    footer: str = ""
    """Beside the page number."""
    contents: bool | None = None
    """None gives a table of contents to a document that is long enough to need one."""
    paper: Literal["letter", "a4"] = "letter"
    landscape: bool = False
    notices: list[str] = field(default_factory=list)
    """What was left out on the way here, in words for the user."""


def spans(text: Text) -> list[Span]:
    pieces = [text] if isinstance(text, str) else text
    return [Span(piece) if isinstance(piece, str) else piece for piece in pieces]


def plain(text: Text) -> str:
    return "".join(span.text for span in spans(text))


def item_blocks(item: str | Sequence[Block]) -> Sequence[Block]:
    return [Paragraph(item)] if isinstance(item, str) else item


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each block, followed by those inside it."""
    for block in blocks:
        yield block
        if isinstance(block, Callout | Quote):
            yield from walk(block.blocks)
        elif isinstance(block, Listing):
            for item in block.items:
                yield from walk(item_blocks(item))
