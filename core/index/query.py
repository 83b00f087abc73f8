"""A parsed query, as plain values."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from utils.errors import SpecdeskError

Field = Literal["size", "modified", "created", "accessed", "length", "depth"]
Anchor = Literal["anywhere", "start", "end", "whole"]


class QueryError(SpecdeskError):
    """A bad or unsupported query. Its text ends with the query, and carets under the place."""

    def __init__(self, cause: str, remedy: str, query: str, start: int, end: int) -> None:
        super().__init__(cause, remedy)
        self.query, self.start, self.end = query, start, max(end, start + 1)

    def __str__(self) -> str:
        left = max(0, self.start - 40)
        shown = "".join(c if c.isprintable() else " " for c in self.query[left : left + 100])
        carets = " " * (self.start - left) + "^" * min(self.end - self.start, 60)
        return f"At column {self.start + 1}: {super().__str__()}\n  {shown}\n  {carets}"


@dataclass(frozen=True, slots=True)
class Text:
    """A test of the name, or of the full path."""

    value: str
    form: Literal["plain", "wildcards", "regex"] = "plain"
    anchor: Anchor = "anywhere"
    path: bool = False
    case: bool = False
    accents: bool = False
    whole_word: bool = False


@dataclass(frozen=True, slots=True)
class Content:
    """Words in a row in the document. The last may be the start of a word, unless `whole_word`."""

    value: str
    case: bool = False
    whole_word: bool = False
    regex: bool = False


@dataclass(frozen=True, slots=True)
class Role:
    """What the document was taken for: a schedule, a submittal or a spec."""

    value: str


@dataclass(frozen=True, slots=True)
class Extension:
    """The folded text after the last dot, on a file or a folder."""

    values: frozenset[str]


@dataclass(frozen=True, slots=True)
class Between:
    """From `low` up to, but without, `high`. An unknown value is in no range."""

    field: Field
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Unknown:
    field: Field


@dataclass(frozen=True, slots=True)
class IsFolder:
    pass


@dataclass(frozen=True, slots=True)
class Empty:
    pass


@dataclass(frozen=True, slots=True)
class Parent:
    path: str


@dataclass(frozen=True, slots=True)
class Duplicate:
    of: Literal["name", "stem", "size", "modified", "created", "accessed"]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Node"


@dataclass(frozen=True, slots=True)
class All:
    """With no parts, this is true of everything."""

    parts: tuple["Node", ...] = ()


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Node", ...]


Leaf = Text | Content | Role | Extension | Between | Unknown | IsFolder | Empty | Parent | Duplicate
Node = Leaf | Not | All | AnyOf


@dataclass(frozen=True, slots=True)
class Query:
    node: Node
    count: int | None = None
    """The cap that `count:` sets."""

    @property
    def reads_contents(self) -> bool:
        return any(isinstance(leaf, Content | Role) for leaf in leaves(self.node))


class Sort(IntEnum):
    """Everything's numbers: odd ascends, even descends. Best match is our own."""

    BEST_MATCH = 0
    NAME = 1
    NAME_DESCENDING = 2
    PATH = 3
    PATH_DESCENDING = 4
    SIZE = 5
    SIZE_DESCENDING = 6
    EXTENSION = 7
    EXTENSION_DESCENDING = 8
    CREATED = 11
    CREATED_DESCENDING = 12
    MODIFIED = 13
    MODIFIED_DESCENDING = 14
    ACCESSED = 23
    ACCESSED_DESCENDING = 24


@dataclass(frozen=True, slots=True)
class Switches:
    """Everything's Search menu: what holds for each term that does not say otherwise."""

    path: bool = False
    case: bool = False
    whole_word: bool = False
    regex: bool = False
    """The entire query is one regular expression."""


@dataclass(frozen=True, slots=True)
class Request:
    query: str
    limit: int = 100
    offset: int = 0
    sort: Sort = Sort.NAME
    switches: Switches = Switches()
    under: str = ""
    """A folder to keep to."""


def leaves(node: Node, negated: bool = True) -> Iterator[Leaf]:
    """The node's terms; without `negated`, only those that are asked for."""
    if isinstance(node, All | AnyOf):
        for part in node.parts:
            yield from leaves(part, negated)
    elif not isinstance(node, Not):
        yield node
    elif negated:
        yield from leaves(node.part)
