"""What code can tell about a draft without judging its sense."""

import re
from collections.abc import Iterator, Sequence

from agents.authoring import sources
from agents.authoring.model import Problem, Section, State
from core.notes import sentences
from core.word import blocks as b
from core.word.markdown import parse_fragment
from utils.errors import SpecdeskError

FEWEST_WORDS = 3
SHORTEST_REPEAT = 70
"""Characters. A short sentence may well recur, as in the items of a list."""
_PLACEHOLDER = re.compile(
    r"(?<![\"“'‘])\b(?:TBD|TBC|TODO|FIXME|X{3,})\b"  # an RFI may quote a drawing's "TBD"
    r"|\{\{[^{}]*\}\}|(?i:\blorem ipsum\b)|\[(?:\.{3}|…|X+|_+)\]"
    r"|(?i:[\[<](?:(?:insert|add|enter|your|describe|placeholder|to be)\b[^\]>]{0,80}"
    r"|[a-z' ]{0,30}\b(?:name|date|title|number|address|company|value|here|details))[\]>])"
)
_WANTS_TABLE = re.compile(
    r"(?i)\b(a|an|with|include|including|as|in) ((?!the |attached )\w+ ){0,2}"
    r"(?<!water )tables?\b(?! of contents| \d)"
)
_NO_TABLE = re.compile(r"(?i)\b(no|without|not|never|don't) (\w+ ){0,2}tables?\b")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
_ECHO = re.compile(r"(?m)^ ?(write this section|other section|your last draft|S\d+): ")
_FENCE = re.compile(r"(?m)^ {0,3}(```|~~~)")


def tidy(text: str, heading: str, title: str) -> str:
    """A section's text without the wrapping that models add, its headings below its own."""
    text = text.encode(errors="replace").decode().strip()
    if wrapped := re.fullmatch(r"```(?:markdown|md)\n(.*)\n```", text, re.DOTALL):
        text = wrapped[1]
    lines = re.sub(r"</?data-\w+>", "", text).strip().split("\n")
    own = (heading.lower(), title.lower(), "")
    while lines and lines[0].strip("#*: ").lower() in own:
        del lines[0]
    levels, fenced = {}, False
    for place, line in enumerate(lines):
        fenced ^= bool(_FENCE.match(line))
        if not fenced and (marks := re.match(r"#{1,6}(?= )", line)):
            levels[place] = len(marks[0])
    shift = 3 - min(levels.values(), default=3)
    for place, level in levels.items():
        lines[place] = "#" * min(level + shift, 6) + lines[place][level:]
    return "\n".join(lines).strip()


def validate(state: State) -> list[Problem]:
    known = {passage["id"] for passage in state["passages"]}
    problems, seen, tables = [], set(), 0
    for section in state["sections"]:
        try:
            blocks = list(b.walk(parse_fragment(section["text"]).blocks))
        except SpecdeskError as error:
            blocks, faults = [], [str(error)]
        else:
            faults = [*_incomplete(section), *_headings(blocks), *_tables(blocks)]
        for text in _prose(blocks):
            for sentence in sentences(text):
                if len(sentence) >= SHORTEST_REPEAT and sentence in seen and " | " not in text:
                    faults.append(f'It repeats "{sentence[:50]}...".')
                seen.add(sentence)
            faults += [f'Replace the placeholder "{one}".' for one in _PLACEHOLDER.findall(text)]
        unknown = [one for one in sources.cited_ids(section["text"]) if one not in known]
        faults += [f"It cites {one}, which is not among the sources." for one in unknown]
        problems += [Problem(section=section["heading"], text=one) for one in dict.fromkeys(faults)]
        tables += sum(isinstance(block, b.Table) for block in blocks)
    request = state["request"]
    if not tables and _WANTS_TABLE.search(request) and not _NO_TABLE.search(request):
        problems.append(
            Problem(section="", text="The request asks for a table, and there is none.")
        )
    return problems


def numbers_in(text: str) -> dict[float, str]:
    """Each value, and how it was written."""
    return {float(one.replace(",", "")): one for one in _NUMBER.findall(text)}


def unsourced_numbers(state: State, sections: Sequence[Section]) -> list[str]:
    """Figures that nobody gave. They may be rightly calculated, so they are shown, not removed."""
    given = [state["request"], *state["preferences"], *(one["text"] for one in state["passages"])]
    given += [one["answer"] for one in state["answers"]]
    known = numbers_in("\n".join(given))
    prose = sources.CITATION.sub("", "\n".join(section["text"] for section in sections))
    stated = numbers_in(re.sub(r"(?m)^[\s#]*[\d.]+[.)]? ", "", prose))
    counts = range(11)
    return [shown for value, shown in stated.items() if value not in known and value not in counts]


def _incomplete(section: Section) -> Iterator[str]:
    words = re.findall(r"[\u2e80-\ud7af]|\w+", section["text"])
    if len(words) < FEWEST_WORDS:
        yield "It is empty."
    if _ECHO.search(section["text"]):
        yield "It copies what the writer was told, instead of saying it to the reader."
    if len(_FENCE.findall(section["text"])) % 2:
        yield "A code block is never closed."
    last = parse_fragment(section["text"]).blocks[-1:]
    if last and isinstance(last[0], b.Paragraph):
        text = sources.CITATION.sub("", b.plain(last[0].text)).rstrip()
        if text.endswith(":") or (
            len(text) > 100 and "\n" not in text and re.search(r" [a-z]+,?$", text)
        ):
            yield "It stops in mid-sentence."


def _headings(blocks: Sequence[b.Block]) -> Iterator[str]:
    above = 2
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, b.Heading):
            name = b.plain(block.text)
            if block.level > above + 1:
                yield f'The heading "{name}" skips a level.'
            if not following or (
                isinstance(following, b.Heading) and following.level <= block.level
            ):
                yield f'Nothing stands under the heading "{name}".'
            above = block.level


def _tables(blocks: Sequence[b.Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, b.Paragraph) and re.match(r"\|.*\|.*\|", b.plain(block.text)):
            yield "A table lacks its |---| line, or that line has the wrong number of columns."
        elif isinstance(block, b.Table):
            if not any(b.plain(cell) for row in block.rows for cell in row):
                yield "A table has no rows."
            elif len({len(row) for row in (block.header, *block.rows) if row}) > 1:
                yield "A table's row has more cells than its header."


def _prose(blocks: Sequence[b.Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, b.Paragraph | b.Heading):
            yield "".join(span.text for span in b.spans(block.text) if not span.code)
        elif isinstance(block, b.Table):
            yield from (" | ".join(map(b.plain, row)) for row in (block.header, *block.rows))
