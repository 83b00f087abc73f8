"""The best draft to a manuscript. Code, not the model, adds the sources and the assumptions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from agents.authoring import sources
from agents.authoring.model import Figure, Section, State
from core.notes import sentences
from core.relevance import scores
from core.word import blocks as b
from core.word.markdown import parse_fragment
from core.word.transcript import escape
from utils.errors import SpecdeskError

_SHORT_FORMS = re.compile(r"memo|letter|rfi|request for information|e-?mail|note|transmittal")
_A4 = re.compile(r"(?i)\bA4\b(?![.-]\d)")
_LETTER = re.compile(r"(?i)\b(us letter|letter[- ](size|paper))")
_CONTENTS = re.compile(r"(?i)table of contents")
_REFUSED = re.compile(
    r"(?i)\b(no|not|never|without|don't|omit|leave out|instead of)\b[^.,;]{0,30}$"
)
_IMAGE = re.compile(r"!\[[^\]]*\]\([^)]*\)")


class Assembly:
    def __init__(self, state: State, sections: Sequence[Section], earlier: dict[str, Any]) -> None:
        """`earlier` is the `version` that this one revises, whose title block and form stand."""
        self._state = state
        lines = [*earlier.get("details", []), *state["brief"]["details"]]
        self._details = list({label.lower(): [label, given] for label, given in lines}.values())
        said = [*earlier.get("wishes", []), *sentences(state["request"])]
        self._wishes = [
            one for one in said if any(p.search(one) for p in (_A4, _LETTER, _CONTENTS))
        ]
        self._passages = {passage["id"]: passage for passage in state["passages"]}
        self._draft = "\n\n".join(f"## {one['heading']}\n{one['text']}" for one in sections)
        self._doubts = [one for one in state["answers"] if one["basis"] in ("assumed", "open")]
        self._numbers: dict[tuple[str, int | None, str], int] = {}
        self.sections = [
            (one["heading"], sources.CITATION.sub(self._cite, _IMAGE.sub("", one["text"])))
            for one in sections
        ]
        self.assumptions = [
            f"{one['question']} {one['answer'] or 'Not known; nothing was assumed.'}"
            for one in self._doubts
        ]

    def sources(self) -> list[dict[str, Any]]:
        return [
            {"number": number, "source": source, "page": page, "url": url or None}
            for (source, page, url), number in self._numbers.items()
        ]

    def version(self) -> dict[str, Any]:
        """What a revision starts from. Its ids will be new, so the text has none."""
        cited = sources.cited_in(self._draft, self._passages.values())
        return {
            "text": sources.CITATION.sub("", self._draft),
            "cited": [one for one in cited if one["origin"] not in ("draft", "memory")],
            "doubts": [one["question"] for one in self._doubts],
            "details": self._details,
            "wishes": self._wishes,
        }

    def markdown(self) -> str:
        parts = [f"# {escape(self._state['brief']['title'])}"]
        parts += [f"## {escape(heading)}\n\n{text}" for heading, text in self.sections]
        assumed = [f"- {escape(one)}" for one in self.assumptions]
        cited = [
            f"{one['number']}. {escape(sources.name_of(one))} {one['url'] or ''}".strip()
            for one in self.sources()
        ]
        for heading, lines in (("Assumptions", assumed), ("Sources", cited)):
            parts += [f"## {heading}\n\n" + "\n".join(lines)] if lines else []
        return "\n\n".join(parts) + "\n"

    def manuscript(self, today: date) -> b.Manuscript:
        state, brief = self._state, self._state["brief"]
        homes = [self._home_of(figure) for figure in state["figures"]]
        blocks: list[b.Block] = []
        for place, (heading, text) in enumerate(self.sections):
            blocks += [b.Heading(heading), *self._blocks(text)]
            blocks += [
                _picture(one)
                for one, at in zip(state["figures"], homes, strict=True)
                if at == place
            ]
        if self.assumptions:
            caution = "Nobody confirmed these points. Check them before you rely on this document."
            blocks += [
                b.Heading("Assumptions"),
                b.Paragraph(caution),
                b.Listing(self.assumptions, 1),
            ]
        if cited := self.sources():
            blocks += [b.Heading("Sources"), b.Listing([_reference(one) for one in cited], 1)]
        details: list[tuple[str, b.Text]] = [(label, value) for label, value in self._details]
        if all(label.lower() != "date" for label, _ in details):
            details.append(("Date", f"{today.day} {today:%B %Y}"))
        wishes = [*state["preferences"], *self._wishes]  # the later, the stronger
        contents = _wish(_CONTENTS, wishes)
        papers = [one for one in wishes if _wish(_A4, [one]) or _wish(_LETTER, [one])]
        return b.Manuscript(
            blocks,
            brief["title"],
            details=details,
            contents=False if contents is None and _SHORT_FORMS.search(brief["kind"]) else contents,
            paper="a4" if _wish(_A4, papers[-1:]) else "letter",
        )

    def _cite(self, match: re.Match[str]) -> str:
        """An id that is no source's is dropped, and so is one of an earlier draft."""
        found = (self._passages.get(one) for one in sources.cited_ids(match[0]))
        keys = (
            (one["source"], one["page"], one["url"])
            for one in found
            if one and one["origin"] != "draft"
        )
        numbers = sorted({self._numbers.setdefault(key, len(self._numbers) + 1) for key in keys})
        return f" \\[{', '.join(map(str, numbers))}\\]" if numbers else ""

    def _blocks(self, text: str) -> list[b.Block]:
        try:
            blocks = parse_fragment(text).blocks
        except SpecdeskError:
            blocks = [b.Paragraph(text)]
        for block in b.walk(blocks):
            if isinstance(block, b.Heading):
                block.level = max(2, block.level - 1)
            if isinstance(block, b.Heading | b.Paragraph):
                block.text = self._unlinked(block.text)
            elif isinstance(block, b.Table):
                block.header = [self._unlinked(cell) for cell in block.header]
                block.rows = [[self._unlinked(cell) for cell in row] for row in block.rows]
        return blocks or [
            b.Paragraph([b.Span("[This section could not be written.]", italic=True)])
        ]

    def _unlinked(self, text: b.Text) -> b.Text:
        """An address that nobody gave is invented, or was planted in a source."""
        given = {passage["url"] for passage in self._passages.values()}
        made = []
        for span in b.spans(text):
            trusted = span.link in given or span.link in self._state["request"]
            note = [
                b.Paragraph(self._unlinked(one.text))
                for one in b.walk(span.footnote)
                if isinstance(one, b.Paragraph)
            ]
            made.append(replace(span, link=span.link if trusted else "", footnote=note))
        return made

    def _home_of(self, figure: Figure) -> int:
        relevance = scores(
            figure["subject"], [f"{heading} {text}" for heading, text in self.sections]
        )
        return relevance.index(max(relevance))


def _wish(pattern: re.Pattern[str], texts: Sequence[str]) -> bool | None:
    """Whether the last mention asks for it or refuses it. None if there is no mention."""
    mentions = [(text, found) for text in texts for found in pattern.finditer(text)]
    if not mentions:
        return None
    text, found = mentions[-1]
    return not _REFUSED.search(text[: found.start()])


def _picture(figure: Figure) -> b.Picture:
    caption = figure["subject"][:1].upper() + figure["subject"][1:]
    credit = [b.Span("Source: "), b.Span(figure["credit"], link=figure["url"])]
    return b.Picture(figure["content"], caption, credit)


def _reference(source: dict[str, Any]) -> list[b.Block]:
    link = [b.Span(". "), b.Span(source["url"], link=source["url"])] if source["url"] else []
    return [b.Paragraph([b.Span(sources.name_of(source)), *link])]
