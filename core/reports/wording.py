"""The words and colours in which every output presents a review."""

import re
from collections import Counter
from typing import NamedTuple

from core.review.model import Action, ChosenBy, Outcome, Review, Role, Status, Unit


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

ROLES: dict[Role | None, str] = {
    "schedule": "Schedule",
    "spec": "Specification",
    "submittal": "Shop drawing",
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


def equipment_name(review: Review) -> str:
    name = one_line(review.equipment or "").replace("_", " ")
    return name[:1].upper() + name[1:]


def title(review: Review) -> str:
    return f"Shop drawing review: {equipment_name(review)}".removesuffix(": ")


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


def describe_counts(counts: Counter[Status]) -> str:
    """For example "Deviates 2 · Complies 31"."""
    return " · ".join(f"{b.words} {counts[s]:,}" for s, b in STATUSES.items() if counts[s])
