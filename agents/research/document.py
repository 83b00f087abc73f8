"""A Report as a Word manuscript and as Markdown. Every reference is built here, from evidence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from urllib.parse import quote as escape_address

from agents.base import count
from agents.research.model import SOURCES, Evidence, Report, Sentence, wording
from core.reports.wording import one_line, shorten
from core.word import blocks as b
from core.word.inline import web_address
from utils.errors import SpecdeskError

NOT_FOUND = "No evidence was found for this."
AS_FOUND = "Nothing that the model wrote here passed the checks. These are the passages as found."
UNCONFIRMED = "unconfirmed"
_PARTS = {"text": "", "abstract": "abstract", "snippet": "search snippet only"}
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<!\w)_|_(?!\w)|<(?=\S)|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(\d*)([#+=.)>-])(?=[\s#+=-]|$|(?<=>))")


def credit(evidence: Evidence) -> str:
    """Authors, year, title and place, as the source gave them."""
    names = evidence["authors"]
    authors = f"{names[0]} et al." if len(names) > 3 else ", ".join(names)
    year = f"({evidence['year']})" if evidence["year"] else ""
    lead = " ".join(filter(None, [authors, year]))
    place = f"page {evidence['page']}" if evidence["page"] else _PARTS[evidence["part"]]
    table = "part of a table" if "table" in evidence else ""
    return ", ".join(filter(None, [lead, evidence["title"], place, table]))


def cautions(report: Report) -> list[str]:
    """What a reader must know before relying on it."""
    lines = [f"A source failed. {failure}" for failure in report.failures] + report.notices
    for reason, times in Counter(one["reason"] for one in report.removed).items():
        lines.append(f"Removed: {count(times, 'sentence')} that {reason}.")
    if marked := sum(bool(one["doubt"]) for one in report.sentences):
        lines.append(
            f"Marked {UNCONFIRMED}: {count(marked, 'sentence')} whose wording differs from the "
            "evidence in a way that may matter. Read the passage."
        )
    return lines


def manuscript(report: Report) -> b.Manuscript:
    if report.outcome == "no_evidence":
        raise SpecdeskError(report.message)
    details = [("Date", f"{date.today():%Y-%m-%d}")]
    details += [("Searched", ", ".join(SOURCES[one] for one in report.sources))]
    details += [("Follows", one) for one in report.earlier[-1:]]
    if report.score is not None:
        rounds = count(report.iterations, "round")
        details.append(("Critic's score", f"{report.score} of 5, after {rounds}"))
    kind = "Research report" if report.outcome == "report" else "Digest of cited passages"
    header = shorten(one_line(report.question), 90)
    return b.Manuscript(list(_blocks(report)), kind, report.question, details, header)


def _blocks(report: Report) -> Iterator[b.Block]:
    known = {one["id"]: one for one in report.evidence}
    yield b.Paragraph([b.Span(report.message, italic=True)])
    if report.summary:
        yield b.Heading("Executive summary")
        yield _prose(report.summary)
    for section in report.sections:
        yield b.Heading(section["title"])
        if section["sentences"]:
            yield _prose(section["sentences"])
        elif not section["passages"]:
            yield b.Paragraph(NOT_FOUND)
        elif report.outcome == "report":
            yield b.Paragraph([b.Span(AS_FOUND, italic=True)])
        for one in map(known.__getitem__, section["passages"]):
            cited = b.Span(f"[{one['id']}] {credit(one)}")
            if table := one.get("table"):
                yield b.Table(table[0] if any(table[0]) else [], table[1:])
                yield b.Paragraph([cited])
            else:
                yield b.Quote([b.Paragraph(one["quote"]), b.Paragraph([cited])])
    if lines := cautions(report):
        yield b.Heading("Gaps and cautions")
        yield b.Listing(lines)
    yield b.Heading("References")
    quoted = {one for section in report.sections for one in section["passages"]}
    yield b.Listing([[_reference(one, one["id"] not in quoted)] for one in report.cited])


def _prose(sentences: Sequence[Sentence]) -> b.Paragraph:
    pieces: list[str | b.Span] = []
    for one in sentences:
        pieces.append(f"{' ' * bool(pieces)}{one['text']} [{', '.join(one['evidence'])}]")
        pieces += [" ", b.Span(f"({UNCONFIRMED})", bold=True)] if one["doubt"] else []
    return b.Paragraph(pieces)


def _reference(evidence: Evidence, with_quote: bool) -> b.Paragraph:
    source, link = evidence["source"], ""
    if evidence["origin"] != "local":
        link = web_address(source) or ""
    pieces: list[str | b.Span] = [b.Span(f"[{evidence['id']}]", bold=True)]
    pieces += [f" {credit(evidence)}. ", b.Span(source, link=link, code=not link)]
    pieces += [f" doi:{evidence['doi']}"] if evidence["doi"] else []
    said = wording(evidence) if "table" in evidence else f"“{evidence['quote']}”"
    return b.Paragraph([*pieces, f"\n{said}"] if with_quote else pieces)


def to_markdown(report: Report) -> str:
    paper = manuscript(report)
    details = "\n".join(f"- **{label}:** {_inline(text)}" for label, text in paper.details)
    head = [f"# {paper.title}", f"**Question:** {_inline(paper.subtitle)}", details]
    return "\n\n".join([*head, *map(_markdown, paper.blocks)]) + "\n"


def _markdown(block: b.Block) -> str:
    match block:
        case b.Heading(text):
            return f"## {_inline(text)}"
        case b.Quote(blocks):
            return "\n>\n".join(f"> {_markdown(one)}" for one in blocks)
        case b.Table(header, rows):
            lines = [header or [""] * len(rows[0]), ["---"] * len(rows[0]), *rows]
            return "\n".join(f"| {' | '.join(map(_inline, line))} |" for line in lines)
        case b.Listing(items):
            return "\n".join(f"- {_markdown(b.item_blocks(item)[0])}" for item in items)
        case b.Paragraph(text):
            return _BLOCK_START.sub(r"\1\\\2", _inline(text))
    raise TypeError(block)


def _inline(text: b.Text) -> str:
    return "".join(_span(span) for span in b.spans(text))


def _span(span: b.Span) -> str:
    """A source's words can open no link, image, emphasis or HTML."""
    if span.link:
        return f"<{escape_address(span.link, safe='%/:?#@!$&()*+,;=~[]')}>"
    if span.code:
        longest = max((len(list(run)) for c, run in groupby(span.text) if c == "`"), default=0)
        pad, ticks = " " * bool(longest), "`" * (longest + 1)
        return f"{ticks}{pad}{one_line(span.text)}{pad}{ticks}"
    lines = [re.sub(r"\s+", " ", line) for line in span.text.split("\n")]
    plain = "  \n  ".join(_MARKUP.sub(r"\\\g<0>", line) for line in lines)
    # Ids keep their brackets, unless what follows would make a link or a definition of them.
    plain = re.sub(r"\\\[(E\d+(?:, E\d+)*)\\\](?![(:])", r"[\1]", plain)
    mark = "**" if span.bold else "*" if span.italic else ""
    return f"{mark}{plain}{mark}"
