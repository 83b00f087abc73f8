"""The graph's steps. Each takes the state and returns what it adds.

A step may be run again after a crash, so what it writes to memory must be safe to write twice.
"""

import contextlib
import re
from collections.abc import Iterator
from datetime import date
from itertools import compress
from typing import Any

from langgraph.types import interrupt

from agents.authoring import sources
from agents.authoring.assembly import Assembly
from agents.authoring.commission import Commission, Means
from agents.authoring.gathering import Librarian
from agents.authoring.model import (
    DRAFT,
    GATHER,
    OUTLINE,
    PASS_MARK,
    PICTURES,
    PLAN,
    QUESTIONS,
    RENDER,
    REVIEW,
    ROUNDS,
    UNDERSTAND,
    USUAL_PLAN,
    Answer,
    Brief,
    Figure,
    Plan,
    Problem,
    Round,
    Section,
    State,
    best_round,
)
from agents.authoring.pictures import attached_pictures, pictures_asked, still_wanted
from agents.authoring.team import (
    Answerer,
    CoAuthor,
    Planner,
    Reviewer,
    Structurizer,
    describe,
    title_from,
)
from agents.authoring.validation import tidy, unsourced_numbers, validate
from agents.base import Run
from core.notes import Note, find_notes
from core.relevance import scores
from core.word.render import render
from services.library import safe_name
from services.model.errors import ModelError, Rejected, Transient, Unavailable
from utils.errors import NotFound
from utils.logs import Log

FACTS = 12
PREFERENCES = 25
_LEFT_TO_US = re.compile(
    r"(?i)\W*(skip|you decide|use your judge?ment|i don't know|not sure|n/?a)?\W*"
)
_REMEMBERED = "Remembered from earlier requests"

Update = dict[str, Any]
log = Log("Authoring")


class Steps:
    def __init__(self, commission: Commission, means: Means) -> None:
        self._commission, self._means = commission, means
        self._host, self._memory, self._session = means.host, means.memory, commission.session

    def structurize(self, state: State, run: Run) -> Update:
        self._show(UNDERSTAND, 0.02)
        understood = self._understand(state["request"], run)
        self._add_turn(state, "request", "user", state["request"])
        return understood | {"questions": understood["brief"]["missing"], "answers": []}

    def clarify(self, state: State, run: Run) -> Update:
        """The reply joins the request, since it may give the subject, the title or the reader."""
        if (reply := self._ask(state, "Before I begin:", state["questions"])) is None:
            return {}
        request = f"{state['request']}\n{reply['answer']}"
        asked = [("you asked", reply["question"])]
        understood = self._understand(request, run, asked)
        return understood | {"request": request, "questions": [], "answers": [reply]}

    def plan(self, state: State, run: Run) -> Update:
        self._show(PLAN, 0.08)
        request, commission = state["request"], self._commission
        plan = Plan(file_searches=[], web_searches=[], pictures=[])
        pictures = pictures_asked(request, bool(self._last_version(state["brief"]).get("figures")))
        indexed = commission.index and bool(self._means.index.folders.read())
        if indexed or commission.web or pictures is not None:
            with _despite(run, "The searches were taken from the request's own words."):
                plan = Planner(run).plan(request)
        subject = [title_from(request)]
        plan = Plan(
            file_searches=(plan["file_searches"] or subject) if indexed else [],
            web_searches=(plan["web_searches"] or subject) if commission.web else [],
            pictures=[] if pictures is None else plan["pictures"] or pictures or subject,
        )
        self._lay_out(state | {"plan": plan})
        log.info("Planned", **plan)
        return {"plan": plan}

    def gather(self, state: State, run: Run) -> Update:
        self._show(GATHER, 0.12)
        librarian, plan = Librarian(run, self._commission, self._means), state["plan"]
        subject = " ".join([state["request"], *state["brief"]["requirements"]])
        earlier = self._last_version(state["brief"])
        found = [
            *librarian.attached([one["credit"] for one in earlier.get("figures", [])]),
            *sources.passages_of("memory", _REMEMBERED, self._facts(subject)),
        ]
        known = {passage["text"] for passage in found}
        found += [passage for passage in earlier.get("cited", []) if passage["text"] not in known]
        found += sources.passages_of("draft", "The last version", [earlier.get("text", "")])
        found += [*librarian.indexed(plan["file_searches"]), *librarian.web(plan["web_searches"])]
        passages = sources.keep(found, subject)
        if len(passages) < len(found):
            run.notice(f"Of {len(found):,} passages, the {len(passages)} most relevant were used.")
        log.info("Gathered", passages=len(passages), sources=len({p["source"] for p in passages}))
        return {"passages": passages}

    def question(self, state: State, run: Run) -> Update:
        self._show(QUESTIONS, 0.22)
        questions = []
        with _despite(run, "The Co-author asked no questions."):
            questions = CoAuthor(run).questions(state)
        # What the last version assumed must not pass into this one as known.
        doubts = self._last_version(state["brief"]).get("doubts", [])
        waiting = list(dict.fromkeys([*state["questions"], *doubts]))
        return {"questions": waiting, "asked": [one for one in questions if one not in waiting]}

    def interview(self, state: State, run: Run) -> Update:
        reply = self._ask(state, "To write this well, I need to know:", state["asked"])
        if reply is None:
            return {}
        remembered = self._remember(find_notes(reply["answer"]))
        told = {"remembered": remembered, "preferences": self._preferences()}
        return told | {"asked": [], "answers": [reply]}

    def answer(self, state: State, run: Run) -> Update:
        question, *rest = [*state["questions"], *state["asked"]]
        self._host.progress(f"Answering: {question}", 0.26)
        answer = Answer(question=question, answer="", basis="open")
        with _despite(run, "A question was left open."):
            answer = Answerer(run).answer(state, question)
        return {"questions": rest, "asked": [], "answers": [answer]}

    def outline(self, state: State, run: Run) -> Update:
        self._show(OUTLINE, 0.3)
        sections = [Section(heading="Summary", purpose=state["request"][:400], text="")]
        for last in (False, True):
            with _despite(run, "The document has one section, for want of an outline." * last):
                sections = CoAuthor(run).outline(state)
                break
        self._keep_task(state, outline=[section["heading"] for section in sections])
        return {"sections": sections, "to_write": list(range(len(sections)))}

    def draft(self, state: State, run: Run) -> Update:
        """One section, so that a restart repeats no more than that."""
        place, *rest = state["to_write"]
        sections, done = list(state["sections"]), len(state["rounds"])
        section = sections[place]
        self._host.step(_rewrite(done + 1) if done else DRAFT)
        self._host.progress(
            f"Writing: {section['heading']}", _fraction(done, place / len(sections))
        )
        changes = _changes(state["rounds"][-1], sections, place) if done else []
        # The check that follows finds a section that stayed empty.
        with _despite(
            run, "A section was not rewritten." if section["text"] else "", bool(section["text"])
        ):
            text, whole = CoAuthor(run).section(state, place, changes)
            if not whole:
                run.notice(
                    "The model ran out of tokens in a section. Raise SPECDESK_MAX_OUTPUT_TOKENS."
                )
            text = tidy(text, section["heading"], state["brief"]["title"])
            text = sources.bracketed(text, state["passages"], state["request"])
            sections[place] = section | {"text": text or section["text"]}
        return {"sections": sections, "to_write": rest}

    def review(self, state: State, run: Run) -> Update:
        number, sections = len(state["rounds"]) + 1, state["sections"]
        self._show(REVIEW if number == 1 else _review(number), _fraction(number - 1, 1))
        this = Round(sections=sections, score=None, problems=validate(state), feedback=[])
        if any(section["text"] for section in sections):
            with _despite(run, f"The draft of round {number} was not scored.", drafted=True):
                score, this["feedback"] = Reviewer(run).review(state, this["problems"])
                this["score"] = min(score, PASS_MARK - 1) if this["problems"] else score
        log.info("Reviewed", round=number, score=this["score"], faults=len(this["problems"]))
        failed = bool(this["problems"]) or (this["score"] or PASS_MARK) < PASS_MARK
        if not failed or number == ROUNDS:
            return {"rounds": [this], "to_write": []}
        self._lay_out(state, number + 1)
        places = [place for place in range(len(sections)) if _changes(this, sections, place)]
        return {"rounds": [this], "to_write": places}

    def illustrate(self, state: State, run: Run) -> Update:
        self._show(PICTURES, 0.92)
        librarian = Librarian(run, self._commission, self._means)
        kept: list[Figure] = []
        for one in self._kept_figures(state):
            try:
                content = self._memory.file(one["file"])
            except NotFound:
                run.notice(f'The picture "{one["subject"]}" is no longer kept. Ask for it anew.')
            else:
                kept.append(
                    Figure(
                        subject=one["subject"],
                        content=content,
                        credit=one["credit"],
                        url=one["url"],
                    )
                )
        return {"figures": kept + librarian.figures(state["plan"]["pictures"], kept)}

    def render(self, state: State, run: Run) -> Update:
        self._show(RENDER, 0.97)
        best, brief = best_round(state["rounds"]), state["brief"]
        if not any(section["text"] for section in best["sections"]):
            raise ModelError("The model wrote no section.", "The log says why. Try again.")
        assembly = Assembly(state, best["sections"], self._last_version(brief))
        rendering = render(assembly.manuscript(date.today()), self._commission.template)
        run.notice(*rendering.notices)
        if figures := unsourced_numbers(state, best["sections"]):
            run.notice(f"Check these figures, which are in no source: {'; '.join(figures[:20])}.")
        passed = (best["score"] or 0) >= PASS_MARK
        report = {
            "filename": brief["filename"],
            "title": brief["title"],
            "markdown": assembly.markdown(),
            "score": best["score"],
            "scores": [one["score"] for one in state["rounds"]],
            "feedback": [] if passed else list(map(describe, best["problems"] + best["feedback"])),
            "assumptions": assembly.assumptions,
            "sources": assembly.sources(),
        }
        headings = [section["heading"] for section in best["sections"]]
        stored = [
            {key: given for key, given in figure.items() if key != "content"}
            | {"file": self._memory.keep_file(self._session, figure["content"])}
            for figure in state["figures"]
        ]
        version = assembly.version() | {"figures": stored}
        self._keep_task(state, outline=headings, version=version, score=best["score"])
        wrote = f"Wrote {brief['title']} ({brief['filename']}): {'; '.join(headings)}."
        self._add_turn(state, "result", "assistant", wrote)
        return {"content": rendering.content, "report": report}

    def wants_pictures(self, state: State) -> bool:
        asked = state["plan"]["pictures"] or attached_pictures(self._commission)
        return bool(asked or self._kept_figures(state))

    def _kept_figures(self, state: State) -> list[dict[str, str]]:
        figures = self._last_version(state["brief"]).get("figures", [])
        wanted = still_wanted(state["request"], [one["subject"] for one in figures])
        return list(compress(figures, wanted))

    def _understand(
        self, said: str, run: Run, asked: list[tuple[str, str]] | None = None
    ) -> Update:
        remembered = self._remember(find_notes(said))
        background = [("preference", one) for one in self._preferences()]
        background += [("known", one) for one in self._facts(said)]
        background += [
            (f"earlier, {turn['role']}", turn["content"][:300])
            for turn in self._memory.history(self._session)
            if turn["content"] != self._commission.request
        ]
        background += [("attached", path.name) for path, _ in self._commission.files]
        background += [("attached", name) for name, _ in self._commission.reviews]
        title = title_from(said)
        brief = Brief(
            title=title,
            filename=safe_name(title),
            kind="document",
            audience="",
            requirements=[],
            details=[],
            missing=[],
            revises=False,
        )
        with _despite(run, "The title was taken from the request's first words."):
            brief, notes = Structurizer(run).structure(said, background + (asked or []))
            # The rules' reading of a sentence stands: they saw that it was said to last.
            new = [note for note in notes if not find_notes(note.content)]
            remembered += self._remember(new)
        return {"brief": brief, "remembered": remembered, "preferences": self._preferences()}

    def _ask(self, state: State, opening: str, questions: list[str]) -> Answer | None:
        """None if the user leaves it to us."""
        listed = [f"{count}. {one}" for count, one in enumerate(questions, 1)]
        text = "\n".join([opening, *listed]) if len(listed) > 1 else questions[0]
        reply = str(interrupt({"question": text, "choices": []})).strip()
        for role, said in (("assistant", text), ("user", reply or "Skip.")):
            self._add_turn(state, f"{opening} {role}", role, said)
        if _LEFT_TO_US.fullmatch(reply):
            return None
        return Answer(question=" ".join(listed), answer=reply, basis="user")

    def _add_turn(self, state: State, occasion: str, role: str, said: str) -> None:
        key = f"{state.get('run', self._host.id)} {occasion}"
        self._memory.add_turn(self._session, role, said, key)

    def _remember(self, notes: list[Note]) -> list[str]:
        return [self._memory.remember(self._session, note)["content"] for note in notes]

    def _preferences(self) -> list[str]:
        """Every one applies, whatever the subject. The oldest come first."""
        notes = [one for one in self._memory.notes(self._session) if one["kind"] == "preference"]
        kept = sorted(notes, key=lambda one: one["importance"])[-PREFERENCES:]
        self._memory.mark_used(kept)
        return [one["content"] for one in notes if one in kept]

    def _facts(self, subject: str) -> list[str]:
        """The relevant ones, then the important: "the client is..." shares no word with a task."""
        found = self._memory.recall(self._session, subject, FACTS)
        latest_first = reversed(self._memory.notes(self._session))
        found += [one for one in latest_first if one["importance"] >= 0.6]
        return list(dict.fromkeys(one["content"] for one in found if one["kind"] == "fact"))[:FACTS]

    def _keep_task(self, state: State, **progress: object) -> None:
        brief = state["brief"]
        task = {"title": brief["title"], "request": state["request"], "answers": state["answers"]}
        kept = {"requirements": brief["requirements"], "version": self._last_version(brief)}
        whole: Update = task | kept | progress
        files = [one["file"] for one in whole["version"].get("figures", [])]
        self._memory.set_working(self._session, whole | {"files": files})

    def _last_version(self, brief: Brief) -> dict[str, Any]:
        """Of the document that is being revised: its text, sources, assumptions and so on."""
        return self._memory.working(self._session).get("version", {}) if brief["revises"] else {}

    def _lay_out(self, state: State, rounds: int = 1) -> None:
        again = [step for n in range(2, rounds + 1) for step in (_rewrite(n), _review(n))]
        pictures = [PICTURES] if self.wants_pictures(state) else []
        self._host.set_plan([*USUAL_PLAN[:-1], *again, *pictures, RENDER])

    def _show(self, step: str, done: float) -> None:
        self._host.step(step)
        self._host.progress(step, done)


def _rewrite(number: int) -> str:
    return f"Rewrite, round {number}"


def _review(number: int) -> str:
    return f"Review, round {number}"


def _fraction(rounds_done: int, within: float) -> float:
    start, length = ((0.33, 0.37), (0.72, 0.1), (0.83, 0.08))[rounds_done]
    return start + length * within


def _changes(last: Round, sections: list[Section], place: int) -> list[str]:
    """What this section must mend. A fault of the whole, such as no table, goes to one section."""
    heading = sections[place]["heading"]

    def concerns(problem: Problem) -> bool:
        if problem["section"]:
            return problem["section"] == heading
        fit = scores(problem["text"], [f"{one['heading']} {one['purpose']}" for one in sections])
        return place == (fit.index(max(fit)) if any(fit) else len(sections) // 2)

    if not last["problems"] and not last["feedback"]:
        return [f"The draft scored {last['score']} of 10. Make it more exact and complete."]
    own = [one["text"] for one in last["problems"] if concerns(one)]
    return own + [one["text"] for one in last["feedback"] if one["section"] in (heading, "")]


@contextlib.contextmanager
def _despite(run: Run, consequence: str, drafted: bool = False) -> Iterator[None]:
    """Go on after a bad reply. A lost endpoint ends the work, unless a draft can be delivered."""
    try:
        yield
    except ModelError as error:
        if isinstance(error, Unavailable | Transient | Rejected) and not drafted:
            raise
        if consequence:
            run.notice(f"{consequence} {error.cause}")
