"""The words and colours in which every output presents a review."""

import re
from collections import Counter
from typing import NamedTuple, get_args

from core.review.model import (
    Action,
    Change,
    ChosenBy,
    Decision,
    Finding,
    Outcome,
    Review,
    Role,
    Side,
    Status,
    Unit,
)


class Badge(NamedTuple):
    words: str
    ink: str
    fill: str


_RED = ("#9C1C1C", "#FBDADA")
_PURPLE = ("#5B2A9D", "#E9DDFB")
_AMBER = ("#7A4A00", "#FDEBC0")
_BLUE = ("#17498F", "#DAE8FB")
_GREEN = ("#17603A", "#D9F2E1")
_GREY = ("#525B68", "#ECEEF1")

STATUSES: dict[Status, Badge] = {
    "deviates": Badge("Deviates", *_RED),
    "conflict": Badge("Conflict", *_PURPLE),
    "not_shown": Badge("Not shown", *_AMBER),
    "review": Badge("Review", *_BLUE),
    "complies": Badge("Complies", *_GREEN),
    "not_applicable": Badge("Not applicable", *_GREY),
}
"""The most pressing first."""

MEANINGS: dict[Status, str] = {
    "deviates": "The cited evidence breaks the requirement.",
    "conflict": "No value could satisfy both the schedule and the specification.",
    "not_shown": "The shop drawing does not state it.",
    "review": "A person must judge it.",
    "complies": "The cited evidence satisfies the requirement.",
    "not_applicable": "It concerns other equipment or field work.",
}

FAILING: tuple[Status, ...] = ("deviates", "conflict")
OPEN: tuple[Status, ...] = ("not_shown", "review")

ACTIONS: dict[Action, Badge] = {
    "approved": Badge("Approved", *_GREEN),
    "approved_as_noted": Badge("Approved as noted", *_AMBER),
    "revise_and_resubmit": Badge("Revise and resubmit", *_RED),
    "rejected": Badge("Rejected", *_RED),
}

OUTCOMES: dict[Outcome, Badge] = {
    "compared": Badge("Compared", *_GREY),
    "mismatched": Badge("Not compared: the files are about different equipment", *_AMBER),
    "unsupported": Badge("Not compared: these are not the documents that a review needs", *_AMBER),
    "unreadable": Badge("Not compared: a file could not be read", *_RED),
}

CHANGES: dict[Change, Badge] = {
    "changed_without_notice": Badge("Changed without notice", *_PURPLE),
    "new": Badge("New", *_RED),
    "still_open": Badge("Still open", *_AMBER),
    "resolved": Badge("Resolved", *_GREEN),
    "changed_with_notice": Badge("Changed with notice", *_BLUE),
    "unchanged": Badge("Unchanged", *_GREY),
}


class Aid(NamedTuple):
    """One of a review's further lists, which has words of its own for the statuses."""

    title: str
    about: str
    statuses: dict[Status, Badge]


def _aid(title: str, about: str, **words: str) -> Aid:
    own = {s: badge._replace(words=words.get(s, badge.words)) for s, badge in STATUSES.items()}
    return Aid(title, about, own)


AIDS = {
    "coordination": _aid(
        "Coordination",
        "Values that other trades build to. Those submitted exactly as scheduled are left out.",
        review="Coordinate",
        not_shown="Not confirmed",
        complies="Within design",
        not_applicable="For information",
    ),
    "cross_checks": _aid(
        "Cross-checks",
        "Whether each document's own figures agree. A check runs only where all its figures are "
        "certain, and it warns without changing any status.",
        review="Check",
        complies="Agrees",
    ),
    "completeness": _aid(
        "Completeness",
        "The items that Part 1 of the specification asks to be submitted, looked for by their "
        "titles.",
        review="Check",
        not_shown="Not found",
        complies="Found",
        not_applicable="Due later",
    ),
    "checklist": _aid(
        "Checklist",
        "What only the eye can check, and the pages to look at.",
        review="To check",
        not_shown="No page found",
        complies="Checked",
    ),
}

ROLES: dict[Role | None, str] = {
    "schedule": "Schedule",
    "spec": "Specification",
    "submittal": "Shop drawing",
    "addendum": "Addendum",
    None: "Not used",
}

_CHOICES: dict[ChosenBy, str] = {
    "user": "selected by the reviewer",
    "mark": "marked in the shop drawing",
    "tag": "tagged in the shop drawing",
    "only_model": "the only model described",
    "schedule": "the scheduled model; none is marked",
    "none": "No model identified",
    "not_submitted": "Not submitted",
}

ALL_UNITS = "All units"
CLOSEST_PASSAGE = "Closest passage"
DISCLAIMER = "The action is a suggestion. The reviewing engineer checks it and signs."

# Controls, surrogates and non-characters break XML; direction overrides reorder what is shown.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """`text` with single spaces, and a visible sign in place of whatever cannot be printed."""
    text = " ".join(text.split())
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def verdict(review: Review) -> Badge:
    """The suggested action, or why there is none."""
    return ACTIONS[review.action] if review.action else OUTCOMES[review.outcome]


def action_label(review: Review) -> str:
    return "Action" if review.signed else "Suggested action" if review.action else "Outcome"


def action_reason(review: Review) -> str:
    """Why the rules suggest the action; or who chose it, and what the rules would have."""
    if not review.signed or not review.suggested:
        return review.message
    chosen = f"Chosen by {who(review.signed)}. {sentence(review.signed.comment)}".strip()
    return f"{chosen} The rules suggest: {ACTIONS[review.suggested].words}. {review.message}"


def who(decision: Decision) -> str:
    return one_line(f"{decision.by}, {decision.at[:16].replace('T', ' ')}")


def decided(decision: Decision) -> str:
    """A decision's value in words."""
    if decision.kind == "model" and decision.value:
        return one_line(decision.value)
    words: dict[str | None, str] = {
        key: own.words for key, own in (*STATUSES.items(), *ACTIONS.items())
    }
    words |= {side: f"{ROLES[side]} governs" for side in get_args(Side)}
    return words.get(decision.value) or ("Comment" if decision.comment else "Withdrawn")


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text[-1] in '.!?:"”' else f"{text}."


def governing(review: Review) -> str:
    """The precedence in a sentence; empty when none is set."""
    decision = next((d for d in reversed(review.decisions) if d.kind == "precedence"), None)
    if not review.precedence or not decision:
        return ""
    side = ROLES[review.precedence].lower()
    return (
        f"Where the schedule and the specification conflict, the {side} governs ({who(decision)})."
    )


def was_before(finding: Finding) -> str:
    """What a resubmittal made of a finding; empty where nothing did."""
    if finding.change in (None, "unchanged"):
        return ""
    words, before = CHANGES[finding.change or "unchanged"].words, finding.previous
    if before and before.changed:
        return f"{words}: it was {shorten(before.value, 120)}."
    return f"{words} (comment {before.number} before)." if before and before.number else f"{words}."


def equipment_name(review: Review) -> str:
    name = one_line(review.equipment or "").replace("_", " ")
    return name[:1].upper() + name[1:]


def title(review: Review) -> str:
    return f"Shop drawing review: {equipment_name(review)}".removesuffix(": ")


def submittal_name(review: Review) -> str:
    """Such as "23 52 16-01, revision 1"; empty when the submittal has no number."""
    own = review.transmittal
    revision = f"revision {own.revision}" if own.revision else ""
    return one_line(", ".join(filter(None, (own.number, revision))))


def submitted_tags(review: Review) -> str:
    units = (unit for unit in review.units if unit.chosen_by != "not_submitted")
    return one_line(", ".join(unit.tag for unit in units if unit.tag))


def particulars(review: Review) -> list[tuple[str, str]]:
    """What the submittal says of itself."""
    own = review.transmittal
    said = {
        "Project": own.project,
        "Submittal": submittal_name(review),
        "Section": own.section,
        "Submitted": own.date,
        "Contractor": own.contractor,
    }
    return [(label, one_line(text)) for label, text in said.items() if text]


def describe_unit(unit: Unit | None) -> str:
    """Which model was reviewed, and why that one."""
    if unit is None:
        return ""
    choice = _CHOICES[unit.chosen_by]
    if unit.model:
        return one_line(f"{unit.model} ({choice})")
    if unit.candidates:
        return shorten(one_line(f"{choice}; candidates: {', '.join(unit.candidates)}"), 200)
    return choice


def describe_changes(review: Review) -> str:
    counts = Counter(finding.change for finding in review.every_finding())
    return " · ".join(f"{b.words} {counts[c]:,}" for c, b in CHANGES.items() if counts[c])


def describe_counts(counts: Counter[Status]) -> str:
    """For example "Deviates 2 · Complies 31"."""
    return " · ".join(f"{b.words} {counts[s]:,}" for s, b in STATUSES.items() if counts[s])
