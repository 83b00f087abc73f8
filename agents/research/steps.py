"""The steps of a research. Each reads the state and returns what it adds to it.

A query that leaves this computer is written by a model that has seen no text of the user's files,
nor anything that another model wrote after seeing some, unless the user allows it. That is held
here, by what each request is given: no filter could tell a paraphrase.
"""

from collections.abc import Sequence
from typing import Any

from agents.base import Run
from agents.research.findings import evidence_by_topic, rounds_done
from agents.research.inquiry import Inquiry, Means
from agents.research.keywords import key_words, queries_by_rule, stems
from agents.research.model import (
    CRITIQUE,
    GATHER,
    MOST_RETURNS,
    PASS_MARK,
    PLAN,
    WRITE,
    Evidence,
    Section,
    State,
    Task,
    wording,
)
from agents.research.sources import Sources
from agents.research.team import (
    KEPT,
    Critic,
    Material,
    Planner,
    Researcher,
    Topic,
    Writer,
    listing,
)
from core.documents.reader import Reader

FEWEST_TOPICS, MOST_TOPICS = 3, 5
QUERIES = 2
"""For one topic in one round."""
IN_A_DIGEST = 12
BUDGET = 16_000
"""Characters of evidence in one request to the model."""
SUMMARY = "Executive summary"
# For a plan that has too few topics.
_ASPECTS = (("What the sources say", ""), ("Limits", "limit"), ("Tests and results", "test"))

Update = dict[str, Any]


class Steps:
    def __init__(self, inquiry: Inquiry, means: Means, reader: Reader) -> None:
        self._inquiry, self._host, self._catalogue = inquiry, means.host, means.catalogue
        self._has_model = means.settings.endpoint is not None
        self._sources = Sources(means, reader)
        self._asked = [("Earlier question", one) for one in inquiry.earlier]
        self._asked.append(("Question", inquiry.question))
        """The user's own words, and nothing else."""
        said = inquiry.previous.summary if inquiry.previous else []
        self._answered = [("Earlier answer", one["text"]) for one in said]
        self._open = inquiry.share_local or not inquiry.outside

    def plan(self, state: State, run: Run) -> Update:
        self._begin(PLAN, 1, "Planning", 0.02)
        material = [*self._answered, *self._asked] if self._open else self._asked
        topics = Planner(run).plan(material)[:MOST_TOPICS]
        plain = queries_by_rule(self._inquiry.question, self._inquiry.earlier, self._catalogue)
        if not topics:
            topics = [Topic(title=_title(query), queries=[query]) for query in plain[:MOST_TOPICS]]
        elif plain:
            for title, word in _ASPECTS[: max(FEWEST_TOPICS - len(topics), 0)]:
                topics.append(Topic(title=title, queries=[f"{plain[0]} {word}".strip()]))
        tasks = [
            self._task(1, number, topic.title, topic.queries[:QUERIES], topic.queries[:QUERIES])
            for number, topic in enumerate(topics, 1)
        ]
        if (
            tasks
            and plain
            and not any(plain[0] in task["local"] + task["outside"] for task in tasks)
        ):
            # Whatever a model makes of the question, its own words are tried too.
            own = self._task(1, 1, "", plain[:1], plain[:1])
            tasks[0]["local"] += own["local"]
            tasks[0]["outside"] += own["outside"]
        if not tasks:
            run.notice("The question has no word to search for.")
        return {"topics": [topic.title for topic in topics], "tasks": tasks}

    def research(self, task: Task, run: Run) -> Update:
        self._begin(GATHER, task["round"], "Gathering evidence", 0.1)
        researcher = Researcher(run, self._sources, self._catalogue)
        most = KEPT if self._has_model else IN_A_DIGEST
        return {"hauls": [researcher.gather(task, self._inquiry.outside, self._asked, most)]}

    def critique(self, state: State, run: Run) -> Update:
        number, found = rounds_done(state), self._evidence(state)
        latest = [haul for haul in state["hauls"] if haul["task"]["round"] == number]
        answered = any(not one["error"] for haul in latest for one in haul["lookups"])
        may_return = self._has_model and answered and number <= MOST_RETURNS
        if not self._has_model or not any(found):
            return {"goes_back": may_return}  # With nothing to score, other words are tried.
        self._begin(CRITIQUE, number, "Judging the evidence", 0.2)
        shown = _within_budget(found)
        ids = [[one["id"] for one in evidence if one in shown] for evidence in found]
        topics = [
            (f"Topic {place}", f"{title} ({', '.join(held) or 'no evidence'})")
            for place, (title, held) in enumerate(zip(state["topics"], ids, strict=True), 1)
        ]
        material = [*listing(shown), *self._asked, *topics]
        if critique := Critic(run).judge(material, len(topics), number):
            low = critique["score"] < PASS_MARK
            return {"critiques": [critique], "goes_back": low and may_return}
        return {"goes_back": False}

    def revise(self, state: State, run: Run) -> Update:
        number, titles = rounds_done(state) + 1, state["topics"]
        self._begin(GATHER, number, "Planning further searches", 0.1)
        self._sources.forgive()
        last = [one for one in state["critiques"] if one["round"] == number - 1]
        feedback = last[0]["feedback"] if last else []
        weak = {one["topic"] for one in feedback}
        empty = [place for place, found in enumerate(self._evidence(state), 1) if not found]
        places = range(1, len(titles) + 1)
        wanting = list(places) if 0 in weak or not weak else sorted({*weak, *empty})
        advice = [(f"Feedback on topic {one['topic'] or 'all'}", one["advice"]) for one in feedback]

        def requery(side: Any, told: Material) -> dict[int, list[str]]:
            tried = {
                place: [
                    query
                    for haul in state["hauls"]
                    if haul["task"]["topic"] == place
                    for query in haul["task"][side]  # type: ignore[literal-required]
                ]
                for place in wanting
            }
            topics = [
                (f"Topic {place}", f"{titles[place - 1]} (tried: {'; '.join(tried[place])})")
                for place in wanting
            ]
            searches = Planner(run).revise([*self._asked, *topics, *told])
            return {
                place: _fresh([one.query for one in searches if one.topic == place], tried[place])
                for place in wanting
            }

        reads_files = "local" in self._inquiry.sources
        if self._open or not (reads_files or self._inquiry.previous):
            local = outside = requery("local" if reads_files else "outside", advice)
        else:  # The Critic may have read the user's files, so only its choice of topics goes out.
            local, outside = requery("local", advice) if reads_files else {}, requery("outside", [])
        tasks = [
            self._task(number, place, titles[place - 1], local.get(place, []), outside[place])
            for place in wanting
        ]
        return {"tasks": [task for task in tasks if task["local"] or task["outside"]]}

    def write(self, state: State, run: Run) -> Update:
        """One section, so that a restart loses one at most."""
        done, titles = state["sections"], state["topics"]
        title, evidence = titles[len(done)], self._evidence(state)[len(done)]
        words = f"Writing section {len(done) + 1} of {len(titles)}"
        share = 0.6 + 0.3 * len(done) / len(titles)
        self._begin(WRITE, rounds_done(state), words if self._has_model else "Collecting", share)
        written = [one["text"] for section in done for one in section["sentences"]]
        writer, sentences = Writer(run, self._catalogue, [*self._answered, *self._asked]), None
        if evidence:
            material = [*(("Already written", text) for text in written), ("Section", title)]
            sentences = writer.write("section", title, _within_budget([evidence]), material)
        shown = {one for section in done for one in section["passages"]}
        section = Section(
            title=title,
            sentences=[one for one in sentences or [] if one["text"] not in written],
            passages=[
                one["id"] for one in evidence if sentences is None and one["id"] not in shown
            ],
        )
        return {"sections": [section], "removed": writer.removed}

    def summarise(self, state: State, run: Run) -> Update:
        sections = [section for section in state["sections"] if section["sentences"]]
        if not sections:
            return {"summary": []}
        self._begin(WRITE, rounds_done(state), "Writing the summary", 0.92)
        findings = [one for section in sections for one in section["sentences"]]
        used = {one for sentence in findings for one in sentence["evidence"]}
        cited = [[one for one in found if one["id"] in used] for found in self._evidence(state)]
        material = [("Finding", f"{one['text']} {one['evidence']}") for one in findings]
        writer = Writer(run, self._catalogue, self._asked)
        summary = writer.write("summary", SUMMARY, _within_budget(cited), material)
        if not summary:
            run.notice("No summary passed the checks, so it repeats each section's first finding.")
        firsts = [section["sentences"][0] for section in sections]
        return {"summary": summary or firsts, "removed": writer.removed}

    def _evidence(self, state: State) -> list[list[Evidence]]:
        return evidence_by_topic(state, self._inquiry.previous, self._has_model)

    def _task(
        self, number: int, topic: int, title: str, local: list[str], outside: list[str]
    ) -> Task:
        return Task(
            round=number,
            topic=topic,
            title=title,
            local=_fresh(local, []) if "local" in self._inquiry.sources else [],
            outside=_fresh(outside, []) if self._inquiry.outside else [],
        )

    def _begin(self, step: str, number: int, words: str, done: float) -> None:
        def named(name: str, number: int) -> str:
            return f"{name}, round {number}" if number > 1 and name != WRITE else name

        looping = (GATHER, CRITIQUE) if self._has_model else (GATHER,)
        rounds = [named(name, each) for each in range(1, number + 1) for name in looping]
        self._host.set_plan([PLAN, *rounds, WRITE])
        later = 0 if step == WRITE else 0.125 * (number - 1)
        self._host.step(named(step, number), named(words, number if later else 1), done + later)


def _title(query: str) -> str:
    return query[0].upper() + query[1:]


def _fresh(queries: Sequence[str], tried: Sequence[str]) -> list[str]:
    """Those that have key words, and other ones than any before them."""
    seen: dict[frozenset[str], str] = {frozenset(): ""}
    for query in (*tried, *queries):
        seen.setdefault(frozenset(stems(" ".join(key_words(query)))), query)
    return [query for query in seen.values() if query and query not in tried][:QUERIES]


def _within_budget(by_topic: Sequence[Sequence[Evidence]]) -> list[Evidence]:
    """Each topic's first before any topic's second, and a later round's as soon as an earlier's."""
    ranked = [
        (min(rank, len(found) - 1 - rank), one)
        for found in by_topic
        for rank, one in enumerate(found)
    ]
    chosen, room = {}, BUDGET
    for _, one in sorted(ranked, key=lambda pair: pair[0]):
        if one["id"] not in chosen and (room := room - len(wording(one)) - 100) >= 0:
            chosen[one["id"]] = one
    return sorted(chosen.values(), key=lambda one: int(one["id"][1:]))
