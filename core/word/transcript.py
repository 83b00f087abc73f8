"""What was read from a DOCX file, as Markdown."""

import re
from collections.abc import Iterator
from itertools import groupby

from core.word.blocks import Span
from core.word.reading import Grid, Line, Reading


def as_markdown(reading: Reading) -> str:
    """Under a title, headings are one level down, as they would be written."""
    blocks = [
        block
        for block in reading.blocks
        if isinstance(block, Grid) or not block.style.startswith("toc ")
    ]
    titled = any(isinstance(block, Line) and block.style == "title" for block in blocks)
    written: list[str] = []
    for kind, group in groupby(blocks, _kind):
        members = list(group)
        lines = [block for block in members if isinstance(block, Line)]
        if kind == "table":
            written += ["\n".join(_table(block)) for block in members if isinstance(block, Grid)]
        elif kind == "source code":
            written.append("\n".join(["````", *(line.text for line in lines), "````"]))
        elif kind == "list":
            written.append("\n".join(_line(line, titled) for line in lines))
        elif kind.startswith("callout ") or kind == "quote":
            written.append("\n>\n".join(_boxed(kind, lines)))
        else:
            written += [_line(line, titled) for line in lines]
    written += [f"[^{count}]: {note}" for count, note in enumerate(reading.notes(), 1)]
    return "\n\n".join(filter(str.strip, written))


def escape(text: str) -> str:
    """Plain text that stays plain inside a line of Markdown."""
    return re.sub(r"[\\`*\[\]|]|<(?=[A-Za-z/!])|~(?=~)|&(?=#?\w+;)|(?<![^\W_])_", r"\\\g<0>", text)


def _kind(block: Line | Grid) -> str:
    if isinstance(block, Grid):
        return "table"
    if block.style in ("source code", "quote") or block.style.startswith("callout "):
        return block.style
    return "list" if block.label and not block.heading else "text"


def _boxed(kind: str, lines: list[Line]) -> Iterator[str]:
    if kind != "quote":
        yield f"> [!{kind.split()[1].upper()}] {lines[0].text}"
    for line in lines[kind != "quote" :]:
        yield "> " + _line(line, titled=False).replace("\n", "\n> ")


def _line(line: Line, titled: bool) -> str:
    label = "-" if line.label == "•" else line.label
    if line.style == "title" or line.heading:
        level = min((line.heading or 0) + titled, 6) or 1
        words = " ".join(f"{label} {line.text}".split())
        return f"{'#' * level} {words}" if line.text.strip() else ""
    if line.style == "document details":
        name, _, given = line.text.partition("\t")
        return f"**{name}:** {given}"
    pictures = [f"![{escape(described)}]({part})" for part, described in line.pictures]
    text = " ".join(filter(None, ["".join(map(_span, line.spans)).strip(), *pictures]))
    return f"{'   ' * (line.depth or 0)}{label} {text}" if label and text else text


def _span(span: Span) -> str:
    if re.fullmatch(r"\[\^\d+\]", span.text) or not (core := span.text.strip()):
        return span.text
    before, _, after = span.text.partition(core)
    core = f"`{core}`" if span.code else escape(core).replace("\n", "<br>")
    for wanted, mark in ((span.italic, "*"), (span.bold, "**"), (span.strike, "~~")):
        core = f"{mark}{core}{mark}" if wanted else core
    core = f"<{span.script[:3]}>{core}</{span.script[:3]}>" if span.script else core
    core = f"[{core}](<{span.link}>)" if span.link else core
    return before + core + after


def _table(grid: Grid) -> Iterator[str]:
    rows = [
        [
            text
            for cell in row
            for text in (
                "<br>".join(filter(None, (_line(line, False).strip() for line in cell.lines))),
                *[""] * (cell.span - 1),
            )
        ]
        for row in grid.rows
    ]
    width = max(map(len, rows), default=0)
    for count, row in enumerate(rows):
        cells = [*row, *[""] * (width - len(row))]
        yield "| " + " | ".join(cell.replace("\n", "<br>") for cell in cells) + " |"
        if not count:
            yield "|" + "---|" * width
