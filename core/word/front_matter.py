"""Where Markdown keeps a title block: in front matter, or in its first heading and lines."""

import re
from dataclasses import replace

from core.word import blocks as b
from core.word.markdown_spans import trimmed, without_start

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY = re.compile(r"(\w[\w .#/-]{0,39}):(?:\s+(.*))?")
_LABEL = re.compile(r"([^:：]{1,30})[:：]\s*")
_SWITCHES = {"yes": True, "true": True, "no": False, "false": False}
_ACRONYMS = ("rfi", "cc")


def split_front_matter(text: str) -> tuple[b.Manuscript, str]:
    """A manuscript with no blocks yet, and the rest of the text."""
    manuscript = b.Manuscript([])
    found = _FRONT_MATTER.match(text)
    entries = _entries(found[1]) if found else None
    if not found or not entries:
        return manuscript, text
    details = []
    for label, given in entries.items():
        key, word = label.lower(), given.lower()
        if key in ("title", "subtitle", "header", "footer"):
            setattr(manuscript, key, given)
        elif key in ("contents", "toc") and word in _SWITCHES:
            manuscript.contents = _SWITCHES[word]
        elif key in ("paper", "papersize") and word in ("letter", "a4"):
            manuscript.paper = "a4" if word == "a4" else "letter"
        elif key == "orientation" and word in ("portrait", "landscape"):
            manuscript.landscape = word == "landscape"
        elif given:
            shown = label.upper() if key in _ACRONYMS else label[0].upper() + label[1:]
            details.append((shown.replace("_", " "), given))
    manuscript.details = details
    return manuscript, text[found.end() :]


def _entries(block: str) -> dict[str, str] | None:
    """YAML's plainest forms, all as text: `section: 08.10` must not become a number."""
    entries: dict[str, str] = {}
    key = ""
    for line in filter(str.strip, block.split("\n")):
        if entry := _ENTRY.fullmatch(line.rstrip()):
            key, given = entry[1], _unquoted(entry[2] or "")
            entries[key] = "" if given in ("|", ">", "|-", ">-") else given
        elif key and line.startswith((" ", "\t", "- ")):
            joint = ", " if line.lstrip().startswith("- ") else " "
            more = _unquoted(line.strip().removeprefix("- "))
            entries[key] = joint.join(filter(None, [entries[key], more]))
        else:
            return None
    return entries


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text


def lift_title(manuscript: b.Manuscript) -> None:
    """A top heading that opens the text, and has no peer, is the title."""
    blocks = manuscript.blocks
    headings = [block for block in blocks if isinstance(block, b.Heading)]
    if headings and headings[0] is blocks[0] and headings[0].level == 1:
        text = b.plain(headings[0].text)
        alone = all(heading.level > 1 for heading in headings[1:])
        if text == manuscript.title or (alone and not manuscript.title):
            manuscript.title = text
            del blocks[0], headings[0]
    if not manuscript.title:
        return
    lifted = False
    while blocks and (details := _labelled_lines(blocks[0], blocks[1:2], lifted)):
        manuscript.details, lifted = [*manuscript.details, *details], True
        del blocks[0]
    if blocks and isinstance(blocks[0], b.Rule):
        del blocks[0]  # the title block has its own
    top = min((heading.level for heading in headings), default=1)
    for heading in headings:
        heading.level -= top - 1


def _labelled_lines(
    block: b.Block, following: list[b.Block], lifted: bool
) -> list[tuple[str, b.Text]]:
    """Lines such as "**To:** Dana". One alone, or a long one, is a paragraph with a lead-in."""
    details = _labels(block)
    company = len(details) > 1 or lifted or any(map(_labels, following))
    return details if company else []


def _labels(block: b.Block) -> list[tuple[str, b.Text]]:
    if not isinstance(block, b.Paragraph):
        return []
    lines: list[list[b.Span]] = [[]]
    for span in b.spans(block.text):
        if span.text == "\n":
            lines.append([])
        else:
            lines[-1].append(span)
    details: list[tuple[str, b.Text]] = []
    for line in lines:
        label = _LABEL.match(b.plain(line))
        if not label or not line[0].bold or len(b.plain(line)) > 140:
            return []
        rest = trimmed(without_start(line, label.end()))
        details.append((label[1], [replace(span, bold=False) for span in rest]))
    return details
