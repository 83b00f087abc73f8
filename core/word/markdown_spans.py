"""Markdown's inline marks to spans."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode as Node

from core.word.blocks import Block, Span
from core.word.inline import east_asian_language

_MARKS: dict[str, dict[str, Any]] = {
    "strong": {"bold": True},
    "em": {"italic": True},
    "s": {"strike": True},
}
_TAGS: dict[str, dict[str, Any]] = _MARKS | {
    "b": _MARKS["strong"],
    "i": _MARKS["em"],
    "sub": {"script": "subscript"},
    "sup": {"script": "superscript"},
}
_ADDRESS = re.compile(r"(https?://[^\s<>\u2e80-\uffef]*[^\s<>.,;:!?)\]'\"\u2e80-\uffef])")
_LETTERED = re.compile(r"\(?[A-Za-z][.)] ")
_PLAIN = Span("")


def spans_of(
    parent: Node, notes: Mapping[int, Sequence[Block]], style: Span = _PLAIN
) -> Iterator[Span | Node]:
    """Spans, and the nodes of pictures. HTML beyond a few marks stays the text that it is."""
    outer, nodes = style, parent.children
    starts = (n for n in range(len(nodes)) if not n or nodes[n - 1].type == "softbreak")
    lettered = {n for n in starts if nodes[n].type == "text" and _LETTERED.match(nodes[n].content)}
    for place, node in enumerate(nodes):
        match node.type:
            case "text":
                for count, piece in enumerate(_ADDRESS.split(node.content)):
                    if piece:
                        yield replace(style, text=piece, link=style.link or piece * (count % 2))
            case "code_inline":
                yield replace(style, text=node.content, code=True)
            case "hardbreak":
                yield Span("\n")
            case "softbreak" if len(lettered) > 1 and place + 1 in lettered:
                yield Span("\n")  # "a." and "b." make no list in Markdown, but are meant as one
            case "softbreak":
                yield replace(
                    style, text=_joint(nodes[place - 1 : place], nodes[place + 1 : place + 4])
                )
            case "link":
                target = str(node.attrs["href"])
                link = unquote(target) if target.startswith("#") else target
                yield from spans_of(node, notes, replace(style, link=link))
            case "image":
                yield node
            case "footnote_ref":
                yield Span("", footnote=notes.get(node.meta["id"], ()))
            case "html_inline":
                tag = node.content.strip("</> ").lower()
                if tag == "br":
                    yield Span("\n")
                elif tag in _TAGS and node.content.startswith("</"):
                    style = replace(style, **{name: getattr(outer, name) for name in _TAGS[tag]})
                elif tag in _TAGS:
                    style = replace(style, **_TAGS[tag])
                elif not tag.startswith("!--"):
                    yield replace(style, text=node.content)
            case mark:
                yield from spans_of(node, notes, replace(style, **_MARKS.get(mark, {})))


def _joint(before: Sequence[Node], after: Sequence[Node]) -> str:
    """What stands for the end of a line in the source."""
    after = [node for node in after if node.type != "text" or node.content]
    if after and after[0].type == "strong" and after[0].children:
        label = after[0].children[-1].content + "".join(node.content[:1] for node in after[1:2])
        if ":" in label[-2:]:
            return "\n"  # a line such as "**From:** Dana"
    ends = [node.content[-1:] for node in before] + [node.content[:1] for node in after[:1]]
    unspaced = all(east_asian_language(end) in ("zh-CN", "ja-JP") for end in ends)
    return "" if unspaced else " "


def trimmed(spans: Sequence[Span]) -> list[Span]:
    """Without space at either end."""
    kept = list(spans)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while kept and not strip(kept[end].text) and not kept[end].footnote:
            kept.pop(end)
        if kept:
            kept[end] = replace(kept[end], text=strip(kept[end].text))
    return kept


def without_start(spans: Sequence[Span], length: int) -> list[Span]:
    kept = []
    for span in spans:
        if len(span.text) > length or span.footnote:
            kept.append(replace(span, text=span.text[length:]))
        length = max(0, length - len(span.text))
    return kept
