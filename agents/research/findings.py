"""From what the steps gathered to numbered evidence, and from the last state to the Report."""

from collections import defaultdict

from agents.research.inquiry import Inquiry, Means
from agents.research.keywords import concepts, queries_by_rule
from agents.research.model import (
    PASS_MARK,
    Evidence,
    Haul,
    Outcome,
    Passage,
    Report,
    State,
    wording,
)
from agents.research.passages import absent
from core.relevance import scores

CARRIED = 4
"""Passages of the earlier answer that are offered to one section of a follow-up."""
MOST_KEPT = 300
"""Passages of earlier answers that a thread keeps."""

WRITTEN = (
    "A model wrote this from the passages under References. Code checked each quote, number and "
    "name against the passage cited, and cannot check the reasoning."
)
DIGEST = "This is a digest of cited passages, not a written report: {}. They are quoted as found."
NOTHING = "No passage that bears on the question was found, so no report was written. {}"


def rounds_done(state: State) -> int:
    return max((haul["task"]["round"] for haul in state["hauls"]), default=0)


def evidence_by_topic(state: State, previous: Report | None, carry: bool) -> list[list[Evidence]]:
    """A passage has one id throughout a thread, whichever Researcher finishes first."""
    known = {_place(one): one for one in (previous.evidence if previous else [])}
    last = max((int(one["id"][1:]) for one in known.values()), default=0)
    topics: list[dict[str, Evidence]] = [{} for _ in state["topics"]]
    for haul in _in_order(state):
        for passage in haul["passages"]:
            if (place := _place(passage)) not in known:
                known[place] = Evidence(id=f"E{(last := last + 1)}", **passage)
            topics[haul["task"]["topic"] - 1][known[place]["id"]] = known[place]
    earlier = previous.cited if previous and carry else []
    for title, found in zip(state["topics"], topics, strict=True):
        merits = scores(title, [one["quote"] for one in earlier])
        for at in sorted(range(len(earlier)), key=lambda at: -merits[at])[:CARRIED]:
            if merits[at]:
                found.setdefault(earlier[at]["id"], earlier[at])
    return [list(found.values()) for found in topics]


def conclude(state: State, inquiry: Inquiry, means: Means) -> Report:
    previous, has_model = inquiry.previous, means.settings.endpoint is not None
    by_topic = evidence_by_topic(state, previous, has_model)
    found = {one["id"]: one for evidence in by_topic for one in evidence}
    kept = {one["id"]: one for one in (previous.evidence[-MOST_KEPT:] if previous else [])}
    spent: defaultdict[str, float] = defaultdict(float)
    for cost in state["costs"]:
        spent[cost["stage"]] = max(spent[cost["stage"]], cost["seconds"])
    sections = list(zip(state["sections"], by_topic, strict=True))
    if not any(section["sentences"] or section["passages"] for section, _ in sections):
        for section, evidence in sections:  # The Writer passed over all that was found.
            section["passages"] = [one["id"] for one in evidence if one["id"] not in kept]
    report = Report(
        question=inquiry.question,
        outcome="no_evidence",
        message="",
        sources=list(inquiry.sources),
        earlier=inquiry.earlier,
        summary=state["summary"],
        # One whose evidence stands under another heading has nothing to say, and lacks nothing.
        sections=[
            section
            for section, evidence in sections
            if section["sentences"] or section["passages"] or not evidence
        ],
        evidence=sorted((kept | found).values(), key=lambda one: int(one["id"][1:])),
        iterations=rounds_done(state),
        critiques=state["critiques"],
        searches=[lookup for haul in _in_order(state) for lookup in haul["lookups"]],
        removed=state["removed"],
        notices=list(dict.fromkeys(state["notices"])),
        tokens=sum(cost["tokens"] for cost in state["costs"]),
        seconds=round(sum(spent.values()), 1),
    )
    report.outcome, report.message = _outcome(report, has_model)
    if report.outcome == "no_evidence":
        report.sections = []
    elif not has_model:
        for query in queries_by_rule(inquiry.question, inquiry.earlier, means.catalogue):
            wanted = [one for one in concepts(query, means.catalogue) if not one.is_equipment]
            if words := absent(wanted, report.cited):
                report.notices.append(f"None of these passages says “{'” or “'.join(words)}”.")
    if report.cited and report.score is not None and report.score < PASS_MARK:
        low = f"The Critic scored the evidence {report.score} of 5, below the pass mark of"
        report.notices.insert(0, f"{low} {PASS_MARK}. Take this answer as incomplete.")
    return report


def _outcome(report: Report, has_model: bool) -> tuple[Outcome, str]:
    if report.sentences:
        return "report", WRITTEN
    if report.cited:
        why = "the model wrote nothing that passed the checks" if has_model else "no model is set"
        return "digest", DIGEST.format(why)
    failed = report.searches and all(one["error"] for one in report.searches)
    remedy = "Every source failed." if failed else "Try other words, or more sources."
    return "no_evidence", NOTHING.format(remedy)


def _in_order(state: State) -> list[Haul]:
    return sorted(state["hauls"], key=lambda haul: (haul["task"]["round"], haul["task"]["topic"]))


def _place(passage: Passage) -> tuple[str, int | None, str]:
    return passage["source"], passage["page"], wording(passage)
