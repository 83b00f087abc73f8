"""The four agents. Each falls back on rules when the model fails, and says so."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator

from agents.base import Agent, Run, in_parallel
from agents.quotes import fence
from agents.research.checking import Refusal, check, names_a_reference
from agents.research.keywords import concepts
from agents.research.model import (
    Critique,
    Evidence,
    Feedback,
    Haul,
    Lookup,
    Passage,
    Removal,
    Sentence,
    Task,
    wording,
)
from agents.research.passages import Match, best_passages
from agents.research.sources import Sources
from agents.research.tables import with_tables
from core.review.catalogue import Catalogue
from prompts import load_prompt
from services.model import ModelError
from utils.errors import SpecdeskError

CANDIDATES = 6
"""From one source for one query."""
SHOWN = 18
KEPT = 6
"""By one Researcher in one round."""
MOST_SENTENCES = 12

Material = Sequence[tuple[str, str]]
Reply = TypeVar("Reply", bound=BaseModel)
Mark = Annotated[Literal[0, 1, 2, 3, 4, 5], BeforeValidator(lambda mark: int(float(mark)))]


class Topic(BaseModel):
    title: str
    queries: list[str] = []


class Plan(BaseModel):
    topics: list[Topic]


class Requery(BaseModel):
    topic: int
    query: str


class Revision(BaseModel):
    searches: list[Requery]


class Choice(BaseModel):
    keep: list[str]


class Advice(BaseModel):
    topic: int = 0
    advice: str


class Marks(BaseModel):
    coverage: Mark
    accuracy: Mark
    depth: Mark
    feedback: list[Advice] = []


class Claim(BaseModel):
    evidence: list[str] = []
    text: str


class Draft(BaseModel):
    sentences: list[Claim]


class Member(Agent):
    fallback: ClassVar[str]

    def consult(self, prompt: str, material: Material, shape: type[Reply]) -> Reply | None:
        """None if no model is set, or if it failed."""
        if not self.run.has_model:
            return None
        try:
            instructions = load_prompt(f"research_{prompt}")
            return self.run.model.ask(instructions, fence(material), shape, self.log)
        except ModelError as error:
            self.run.notice(f"{self.fallback} {error}")
            return None


class Planner(Member):
    name = "Planner"
    fallback = "The model could not plan the searches."

    def plan(self, material: Material) -> list[Topic]:
        reply = self.consult("plan", material, Plan)
        topics: dict[str, Topic] = {}
        for topic in reply.topics if reply else ():
            title = _line(topic.title, 100).strip("#*.: ")
            if title and not names_a_reference(title):
                queries = [_line(query, 200) for query in topic.queries if query.strip()]
                topics.setdefault(title.lower(), Topic(title=title, queries=queries or [title]))
        return list(topics.values())

    def revise(self, material: Material) -> list[Requery]:
        reply = self.consult("revise", material, Revision)
        searches = reply.searches if reply else ()
        return [Requery(topic=one.topic, query=_line(one.query, 200)) for one in searches]


class Researcher(Member):
    name = "Researcher"
    fallback = "The model could not sift some passages, so they were chosen by their words."

    def __init__(self, run: Run, sources: Sources, catalogue: Catalogue) -> None:
        super().__init__(run)
        self._sources, self._catalogue = sources, catalogue

    def gather(self, task: Task, outside: Sequence[str], asked: Material, most: int) -> Haul:
        searches = [("local", query) for query in task["local"]]
        searches += [(source, query) for query in task["outside"] for source in outside]
        results = in_parallel(lambda search: self._look_up(*search), searches, 4)
        # The best of each search first, so that no source crowds out another.
        ranked = sorted(
            ((rank, match) for _, matches in results for rank, match in enumerate(matches)),
            key=lambda pair: (pair[0], -pair[1].merit),
        )
        distinct: dict[str, Match] = {}
        for _, match in ranked:
            distinct.setdefault(wording(match.passage), match)
        passages = self._sift(list(distinct.values())[:SHOWN], [*asked, ("Topic", task["title"])])
        return Haul(task=task, passages=passages[:most], lookups=[one for one, _ in results])

    def _look_up(self, source: str, query: str) -> tuple[Lookup, list[Match]]:
        matches, failure = [], ""
        try:
            if wanted := concepts(query, self._catalogue):
                readings = self._sources.read(source, query, wanted, self.run)
                matches = best_passages(
                    wanted, readings, CANDIDATES * (1 if self.run.has_model else 2)
                )
                if source == "local":
                    matches = with_tables(matches, wanted, self._sources.reader)
        except SpecdeskError as error:
            failure = " ".join(str(error).split())
            self.log.warning("A source failed", source=source, query=query, error=failure)
        else:
            self.log.info("Searched", source=source, query=query, passages=len(matches))
        return Lookup(source=source, query=query, passages=len(matches), error=failure), matches

    def _sift(self, matches: Sequence[Match], material: Material) -> list[Passage]:
        """The model only points at passages, so it cannot alter one."""
        labelled = {f"P{number}": match for number, match in enumerate(matches, 1)}
        shown = [(label, describe(match.passage)) for label, match in labelled.items()]
        reply = self.consult("sift", [*shown, *material], Choice) if matches else None
        if reply is None:
            return [match.passage for match in matches]
        labels = dict.fromkeys(label.strip("[] ").upper() for label in reply.keep)
        kept = [labelled[label] for label in labels if label in labelled]
        if reply.keep and not kept:
            self.run.notice(f"{self.fallback} It named passages that do not exist.")
            kept = list(matches)
        # A weak model must not be able to hide the plainest hit.
        return [match.passage for match in kept or [one for one in matches if one.whole][:1]]


class Critic(Member):
    name = "Critic"
    fallback = "The evidence was not scored."

    def judge(self, material: Material, topics: int, number: int) -> Critique | None:
        if (marks := self.consult("critique", material, Marks)) is None:
            return None
        feedback = [
            Feedback(topic=one.topic if 0 < one.topic <= topics else 0, advice=advice)
            for one in marks.feedback[:8]
            if (advice := _line(one.advice, 300)) and not names_a_reference(advice)
        ]
        self.log.info("Scored the evidence", round=number, **marks.model_dump(exclude={"feedback"}))
        return Critique(
            coverage=marks.coverage,
            accuracy=marks.accuracy,
            depth=marks.depth,
            score=min(marks.coverage, marks.accuracy, marks.depth),
            feedback=feedback,
            round=number,
        )


class Writer(Member):
    name = "Writer"
    fallback = "The model could not write part of the report."

    def __init__(self, run: Run, catalogue: Catalogue, asked: Material) -> None:
        super().__init__(run)
        self._catalogue, self._asked = catalogue, asked
        self.removed: list[Removal] = []

    def write(
        self, prompt: str, title: str, evidence: Sequence[Evidence], material: Material
    ) -> list[Sentence] | None:
        """Only what passes the checks. None if the model failed, or nothing that it wrote did."""
        draft = self.consult(prompt, [*listing(evidence), *self._asked, *material], Draft)
        if draft is None:
            return None
        offered = {one["id"]: one for one in evidence}
        words = " ".join(text for label, text in self._asked if "question" in label.lower())
        kept: dict[str, Sentence] = {}
        for claim in draft.sentences[:MOST_SENTENCES]:
            for one in check(_line(claim.text), claim.evidence, offered, words, self._catalogue):
                if isinstance(one, Refusal):
                    self.log.warning("Removed a sentence", reason=one.reason, text=one.text[:300])
                    self.removed.append(Removal(section=title, reason=one.reason))
                else:
                    kept.setdefault(one["text"].lower(), one)
        return list(kept.values()) if kept or not draft.sentences else None


def describe(passage: Passage) -> str:
    """For a model, which is given no address, author or year to make a reference of."""
    kind = "own file" if passage["origin"] == "local" else f"{passage['origin']} {passage['part']}"
    return f"({kind}: {passage['title'][:120]}) {wording(passage)}"


def listing(evidence: Iterable[Evidence]) -> list[tuple[str, str]]:
    return [(one["id"], describe(one)) for one in evidence]


def _line(text: str, longest: int = 5000) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return text if len(text) <= longest else text[:longest].rpartition(" ")[0]
