"""The search agent: it writes a query, looks at what comes back, and tries again if it must."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from agents.base import Agent, Run
from agents.quotes import fence
from agents.search.model import Candidate, Intent, Round, Search
from agents.search.queries import Reach, write_query
from agents.search.ranking import Ranker
from core.index.query import Sort
from core.index.results import Entry
from prompts import load_prompt
from services.search_session import ToolRefused, ToolSession
from utils.errors import SpecdeskError

ROUNDS = 3
TOO_MANY = 300
CONVINCING = 0.6
"""Hits are too few while none that fits has this score."""

_SORTS = {
    "newest": Sort.MODIFIED_DESCENDING,
    "oldest": Sort.MODIFIED,
    "largest": Sort.SIZE_DESCENDING,
    "smallest": Sort.SIZE,
}


class Plan(BaseModel):
    query: str


@dataclass(slots=True)
class Catch:
    """What a query brought, ranked."""

    query: str = ""
    total: int = 0
    candidates: list[Candidate] = field(default_factory=list)

    @property
    def best(self) -> float:
        return max((candidate.score for candidate in self.candidates), default=-1)

    @property
    def convincing(self) -> bool:
        return any(one.fits and one.score >= CONVINCING for one in self.candidates)


class SearchAgent(Agent):
    name = "Search"

    def __init__(
        self, run: Run, session: ToolSession, ranker: Ranker, tell: Callable[[], None], depth: int
    ) -> None:
        """`tell` is called after each round. `depth` is how many hits are ranked."""
        super().__init__(run)
        self._session, self._ranker, self._tell, self._depth = session, ranker, tell, depth

    @property
    def instructions(self) -> str:
        return f"{super().instructions}\n\n{load_prompt('search_syntax')}"

    def find(self, search: Search, previous: Search | None) -> None:
        """Fills in `search`. `previous` is the search that it goes on from, if any."""
        with self.log.timed("the search", question=search.question) as results:
            if search.intent.syntax:
                catch = self.attempt(search, write_query(search.intent))
            elif not self.run.has_model or not (catch := self._by_model(search, previous)).total:
                catch = self._by_rules(search)
            elif not catch.convincing and search.intent.concepts and len(search.rounds) < ROUNDS:
                why = "None seemed to fit, so rules wrote one"
                second = self.attempt(search, write_query(search.intent), why)
                catch = second if second.convincing else catch
            search.query, search.total = catch.query, catch.total
            search.results = catch.candidates[: self._depth]
            self._ranker.add_snippets(search.results, search.intent)
            results.update(rounds=len(search.rounds), total=search.total)

    def attempt(self, search: Search, query: str, why: str = "") -> Catch:
        intent = search.intent
        sorts = [_SORTS[intent.order]] if intent.order in _SORTS else []
        if intent.syntax:
            sorts = sorts or [Sort.NAME]
        elif intent.concepts:
            sorts.append(Sort.BEST_MATCH)
        pages = [self._page(query, sort) for sort in sorts or [Sort.MODIFIED_DESCENDING]]
        entries = [Entry.from_json(fields) for page in pages for fields in page["results"]]
        search.rounds.append(Round(query, pages[0]["total"], why))
        self.log.info("Asked the index", query=query, total=pages[0]["total"], why=why)
        self._tell()
        return Catch(query, pages[0]["total"], self._ranker.rank(entries, intent))

    def _page(self, query: str, sort: Sort) -> dict[str, Any]:
        base = {"query": query, "max_results": self._depth, "sort_by": sort.value}
        page = self._session.call("search", {"base": base}, self.run.notice)
        self.run.notice(*page["notices"])
        return page

    def _by_rules(self, search: Search) -> Catch:
        intent = search.intent
        if intent == Intent():
            raise SpecdeskError(
                "That names nothing to look for.",
                "Say what the file is about, such as: the boiler shop drawing from last spring.",
            )
        catch = self.attempt(search, write_query(intent))
        if catch.total > TOO_MANY and catch.convincing and intent.order == "best":
            return self._narrow(search, catch)
        loosened = []
        for looser, reach, why, notice in _looser(intent, bool(catch.total)):
            if catch.convincing or (catch.total and not intent.concepts):
                break
            wider = self.attempt(search, write_query(looser, reach), why)
            if wider.best > catch.best + 0.01:
                catch = self._joined(wider, catch.candidates, intent)
                search.intent, loosened = looser, [notice] if notice else []
        self.run.notice(*loosened)
        if len(catch.candidates) == catch.total and intent.concepts:
            # All were looked at, so those that only seemed to match need not be shown or counted.
            telling = [one for one in catch.candidates if one.relevant]
            return Catch(catch.query, len(telling), telling) if telling else catch
        return catch

    def _narrow(self, search: Search, catch: Catch) -> Catch:
        if (query := write_query(search.intent, "narrow")) == catch.query:
            return catch
        why = "Too many, so not by folder, and in the text only by your own words"
        narrow = self.attempt(search, query, why)
        if not narrow.convincing:
            return catch
        # A scan that uses a synonym must not be lost to a name that happens to fit.
        better = [one for one in catch.candidates if one.fits and one.role]
        return self._joined(narrow, better, search.intent)

    def _joined(self, catch: Catch, others: list[Candidate], intent: Intent) -> Catch:
        ranked = self._ranker.rank((one.entry for one in (*catch.candidates, *others)), intent)
        return Catch(catch.query, max(catch.total, len(ranked)), ranked)

    def _by_model(self, search: Search, previous: Search | None) -> Catch:
        """An empty catch leaves the search to the rules."""
        material = [("Today", f"{datetime.now():%A %Y-%m-%d}")]
        if previous:
            material += [("Earlier request", previous.question), ("Its query", previous.query)]
        material.append(("Request", search.question))
        catch, why = Catch(), "Written by the model"
        for _ in range(ROUNDS):
            try:
                query = self.ask(fence(material), Plan).query.strip()
            except SpecdeskError as error:
                self.run.notice(f"The model could not write the query, so rules did. {error}")
                return catch
            if not query or query in (one.query for one in search.rounds):
                break
            try:
                latest = self.attempt(search, query, why)
            except ToolRefused as error:
                material += [("Tried", query), ("Outcome", str(error))]
                continue
            if latest.total and latest.best >= catch.best:
                catch = latest
            if 0 < latest.total <= TOO_MANY:
                break
            verdict = "too many" if latest.total else "too few"
            material += [("Tried", query), ("Outcome", f"{latest.total} hits: {verdict}")]
            why = f"{verdict.capitalize()}, so the model tried again"
        if not catch.total:
            self.run.notice("The model's queries found nothing, so the rules had their turn.")
        return catch


def _looser(intent: Intent, found: bool) -> Iterator[tuple[Intent, Reach, str, str]]:
    """At most two wider queries: each with what was changed, and what to say if it is used."""
    limits = " or ".join(filter(None, ["date" * bool(intent.period), "size" * bool(intent.size)]))
    also = ""
    if limits and intent.concepts and not found:
        intent, also = replace(intent, period="", size=""), f" These are of any {limits}."
        why = f"Too few, so any {limits}"
        yield intent, "wide", why, f"Nothing fits that {limits}.{also}"
    elif write_query(intent, "wide") != write_query(intent):
        yield intent, "wide", "Too few, so more synonyms", ""
    subjects = [concept for concept in intent.required if concept.kind != "paper"]
    if subjects and len(intent.required) > 1 and not intent.folders:
        why = "Too few, so any of the words"
        yield intent, "any word", why, f"No file clearly fits all of that.{also}"
