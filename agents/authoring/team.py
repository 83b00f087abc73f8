"""The agents that a model plays. Each makes one kind of request, and code checks the reply."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from agents.authoring import sources
from agents.authoring.model import Answer, Brief, Plan, Problem, Section, State
from agents.authoring.validation import numbers_in
from agents.base import Agent
from agents.quotes import fence, find_quote, sentence_around
from core.notes import LONGEST, Note, sentences
from prompts import load_prompt
from services.library import safe_name
from services.model import Model, ModelError
from services.model.errors import TimedOut
from services.model.replies import Reply

QUESTIONS = 4
SECTIONS = 14
SEARCHES = 3
PICTURES = 4
LONGEST_REVIEWED = 60_000
HURRIED_TOKENS = 500

Entries = list[tuple[str, str]]
_TASK = re.compile(
    r"(?i)(please,? )?(write|draft|prepare|create|make|produce) (me |up )?(an?|the)\b"
)


class _Detail(BaseModel):
    label: str
    value: str


class _Noted(BaseModel):
    quote: str
    kind: Literal["preference", "fact"] = "fact"


class _Structure(BaseModel):
    title: str = ""
    filename: str = ""
    kind: str = ""
    audience: str = ""
    requirements: list[str] = []
    details: list[_Detail] = []
    missing: list[str] = []
    revises: bool = False
    remember: list[_Noted] = []


class _Plan(BaseModel):
    file_searches: list[str] = []
    web_searches: list[str] = []
    pictures: list[str] = []


class _Questions(BaseModel):
    questions: list[str]


class _Answer(BaseModel):
    source: str = ""
    quote: str = ""
    answer: str


class _Heading(BaseModel):
    heading: str
    purpose: str = ""


class _Outline(BaseModel):
    sections: list[_Heading]


class _Remark(BaseModel):
    section: str = ""
    change: str


class _Review(BaseModel):
    feedback: list[_Remark] = []
    score: float


class Structurizer(Agent):
    name = "Structurizer"

    def structure(self, said: str, background: Entries) -> tuple[Brief, list[Note]]:
        """`said` is the user's own words: nothing is remembered that does not stand in them."""
        reply = self.ask(fence([*background, ("request", said)]), _Structure)
        known = "\n".join([said, *(text for _, text in background)])
        title = _line(reply.title, 150).strip("#* ") or title_from(said)
        # A name or a date that the user never gave must not head the document.
        details = {
            label: _line(one.value, 200)
            for one in reply.details[:8]
            if (label := _line(one.label, 30).strip(": ")) and find_quote(one.value, known)
            if len(one.value) <= 200 and label.lower() != "title"
        }
        brief = Brief(
            title=title,
            filename=safe_name(re.sub(r"(?i)\.(doc|md|txt|pdf)$", "", reply.filename) or title),
            kind=_line(reply.kind, 40).lower() or "document",
            audience=_line(reply.audience, 200),
            requirements=_lines(reply.requirements, 20),
            details=[[label[0].upper() + label[1:], value] for label, value in details.items()],
            missing=_lines(reply.missing, QUESTIONS),
            revises=reply.revises,
        )
        quoted = ((find_quote(one.quote, said), one.kind) for one in reply.remember[:5])
        notes = [Note(sentence_around(span, said), kind) for span, kind in quoted if span]
        return brief, [n for n in notes if len(n.content) <= LONGEST and not _TASK.match(n.content)]


class Planner(Agent):
    name = "Planner"

    def plan(self, request: str) -> Plan:
        """It sees the request alone, so no text of a file or of memory can reach a web query."""
        reply = self.ask(fence([("request", request)]), _Plan)
        return Plan(
            file_searches=_lines(reply.file_searches, SEARCHES, 120),
            web_searches=_lines(reply.web_searches, SEARCHES, 120),
            pictures=_lines(reply.pictures, PICTURES, 120),
        )


class CoAuthor(Agent):
    name = "Co-author"

    def questions(self, state: State) -> list[str]:
        material = fence([*_evidence(state, state["request"]), *_commission(state)])
        return _lines(self._stage("questions", material, _Questions).questions, QUESTIONS)

    def outline(self, state: State) -> list[Section]:
        material = fence([*_evidence(state, state["request"]), *_commission(state)])
        planned: dict[str, Section] = {}
        for one in self._stage("outline", material, _Outline).sections:
            heading = _line(one.heading, 120).strip("#* ")
            if heading and heading.lower() not in ("sources", "references", "assumptions"):
                section = Section(heading=heading, purpose=_line(one.purpose), text="")
                planned.setdefault(heading.lower(), section)
        if not planned:
            raise ModelError("The model's outline has no sections.")
        return list(planned.values())[:SECTIONS]

    def section(self, state: State, place: int, changes: Sequence[str]) -> tuple[str, bool]:
        """Its Markdown, and whether the model reached its end."""
        section = state["sections"][place]
        subject = " ".join([section["heading"], section["purpose"], *changes])
        entries = [*_evidence(state, f"{subject} {state['brief']['title']}"), *_commission(state)]
        entries += [
            ("other section", f"{other['heading']}: {other['text'][:600] or other['purpose']}")
            for other in state["sections"]
            if other is not section
        ]
        if changes:
            entries += [("your last draft", section["text"]), *(("change", one) for one in changes)]
        entries.append(("write this section", f"{section['heading']}: {section['purpose']}"))
        request = load_prompt("coauthor_section"), fence(entries), self.log
        try:
            return self.run.model.write(*request)
        except TimedOut:  # A small model may repeat itself without end. A part is better than none.
            settings = self.run.settings
            tokens = min(settings.max_output_tokens, HURRIED_TOKENS)
            return Model(replace(settings, max_output_tokens=tokens)).write(*request)

    def _stage(self, stage: str, material: str, shape: type[Reply]) -> Reply:
        return self.run.model.ask(load_prompt(f"coauthor_{stage}"), material, shape, self.log)


class Answerer(Agent):
    name = "Answerer"

    def answer(self, state: State, question: str) -> Answer:
        """An answer is an assumption unless its quote, and its every number, is in its source."""
        entries = [*_evidence(state, question), *_commission(state), ("question", question)]
        reply = self.ask(fence(entries), _Answer)
        answer = _line(reply.answer, 600)
        texts = {one["id"]: one["text"] for one in state["passages"] if one["origin"] != "draft"}
        source = reply.source.strip("[] ")
        claims = {source: texts.get(source, ""), "user": state["request"]}
        proven = (basis for basis, text in claims.items() if _supports(text, reply.quote, answer))
        basis = next(proven, "assumed") if answer else "open"
        return Answer(question=question, answer=answer, basis=basis)


class Reviewer(Agent):
    name = "Reviewer"

    def review(self, state: State, problems: Sequence[Problem]) -> tuple[int, list[Problem]]:
        draft = "\n".join(f"## {one['heading']}\n{one['text']}" for one in state["sections"])
        cited = " ".join(one["text"] for one in sources.cited_in(draft, state["passages"]))
        entries = [*_evidence(state, cited or state["request"]), *_commission(state)]
        entries += [("fault found by code", describe(problem)) for problem in problems]
        if len(draft) > LONGEST_REVIEWED:
            self.run.notice(f"The Reviewer read only the first {LONGEST_REVIEWED:,} characters.")
        reply = self.ask(fence([*entries, ("draft", draft[:LONGEST_REVIEWED])]), _Review)
        if not 0 <= reply.score <= 10:
            raise ModelError(f"The Reviewer's score, {reply.score:g}, is not from 1 to 10.")
        headings = {one["heading"].lower(): one["heading"] for one in state["sections"]}
        feedback = [
            Problem(
                section=headings.get(one.section.strip("# ").lower(), ""), text=_line(one.change)
            )
            for one in reply.feedback[:12]
            if one.change.strip()
        ]
        return max(1, int(reply.score)), feedback


def title_from(request: str) -> str:
    first = _TASK.sub("", next(iter(sentences(request)), "Document")).strip(" .")
    words = " ".join(first.split()[:10])[:100] or "Document"
    return words[0].upper() + words[1:]


def describe(problem: Problem) -> str:
    return f"{problem['section']}: {problem['text']}" if problem["section"] else problem["text"]


def _supports(text: str, quote: str, answer: str) -> bool:
    quoted = len(quote.strip()) >= 8 and find_quote(quote, text) is not None
    return quoted and numbers_in(answer).keys() <= numbers_in(text).keys()


def _commission(state: State) -> Entries:
    """What the user wants. Every member of the team is told the same."""
    brief = state["brief"]
    entries = [("request", state["request"]), ("document", f"{brief['kind']}: {brief['title']}")]
    entries += [("audience", brief["audience"])] if brief["audience"] else []
    entries += [("requirement", one) for one in brief["requirements"]]
    entries += [("preference", one) for one in state["preferences"]]
    labels = {"user": "answered by the user", "assumed": "assumed", "open": "not known"}
    return entries + [
        (
            labels.get(one["basis"], f"answered from {one['basis']}"),
            f"{one['question']} {one['answer']}",
        )
        for one in state["answers"]
    ]


def _evidence(state: State, subject: str) -> Entries:
    return [
        (one["id"], f"({sources.name_of(one)})\n{one['text']}")
        for one in sources.choose(state["passages"], subject)
    ]


def _line(text: str, longest: int = 400) -> str:
    return " ".join(text.encode(errors="replace").decode().split())[:longest]


def _lines(texts: Iterable[str], most: int, longest: int = 400) -> list[str]:
    lines = (_line(text, longest) for text in texts)
    return list(dict.fromkeys(line for line in lines if any(map(str.isalpha, line))))[:most]
