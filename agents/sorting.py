"""What the Receptionist asks a model, and how much of the answer it believes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import BaseModel, create_model

from agents.quotes import fence, find_quote
from core.review.triage import Reading, Triage, Upload

SNIPPET_CHARACTERS = 2400
LONGEST_EQUIPMENT = 60


class Opinion(BaseModel):
    quote: str
    role: Literal["schedule", "submittal", "spec", "other"]
    equipment: str | None = None


@dataclass(slots=True)
class Advice:
    uploads: list[Upload]
    """With the roles that the model filled in."""
    equipment: str | None = None
    used: list[str] = field(default_factory=list)
    """Each thing taken from the model, in words."""
    unproven: int = 0


def sorting_request(readings: Sequence[Reading]) -> tuple[str, type[BaseModel]]:
    """The snippets, and a reply with one field for each."""
    snippets = {
        f"F{number}": reading.snippet[:SNIPPET_CHARACTERS]
        for number, reading in enumerate(readings, 1)
    }
    fields: dict[str, Any] = dict.fromkeys(snippets, (Opinion | None, None))
    return fence(snippets.items()), create_model("Opinions", **fields)


def weigh_opinions(opinions: BaseModel, uploads: Sequence[Upload], rules: Triage) -> Advice:
    """Take only what fills a doubt of the rules and rests on words that are in the snippet."""
    advice = Advice(list(uploads))
    for index, ((_, opinion), reading) in enumerate(zip(opinions, rules.readings, strict=True)):
        if opinion is None or opinion.role == "other":
            continue
        if not find_quote(opinion.quote, reading.snippet):
            advice.unproven += 1
            continue
        role = uploads[index].role or reading.role
        if uploads[index].role is None and not reading.sure and opinion.role != reading.role:
            role = opinion.role
            advice.uploads[index] = replace(uploads[index], role=role)
            advice.used.append(f"{reading.file} for the {role}")
        open_question = not (reading.sure and reading.equipment) and advice.equipment is None
        if role == opinion.role == "submittal" and opinion.equipment and open_question:
            _weigh_equipment(" ".join(opinion.equipment.lower().split()), reading, advice)
    return advice


def _weigh_equipment(words: str, reading: Reading, advice: Advice) -> None:
    printed = any(find_quote(words + plural, reading.snippet) for plural in ("", "s", "es"))
    if not printed or len(words) > LONGEST_EQUIPMENT:
        advice.unproven += 1
    elif words != reading.equipment:
        advice.equipment = words
        advice.used.append(f"the equipment for “{words}”")
