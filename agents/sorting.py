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
    """In words that the submittal prints."""
    used: list[str] = field(default_factory=list)
    """Each role taken from the model, in words."""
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
            name = "specification" if role == "spec" else role
            advice.used.append(f"{reading.file} for a {name}")
        if role == opinion.role == "submittal" and opinion.equipment and not advice.equipment:
            words = " ".join(opinion.equipment.lower().split())
            printed = any(find_quote(words + end, reading.snippet) for end in ("", "s", "es"))
            if printed and len(words) <= LONGEST_EQUIPMENT:
                advice.equipment = words
            else:
                advice.unproven += 1
    return advice
