"""One thing that a submittal says: a labelled cell or a sentence, and whom it is about."""

import re
from dataclasses import dataclass, field
from typing import Literal

from core.documents.model import Box
from core.review.catalogue import Language
from core.review.labels import Path
from core.review.lexicon import unaccented
from core.review.places import Place

MODEL = ("Model",)
"""The path of the statement that names a lane's model."""
TICKS = ("☑", "☒", "[X]", "[x]", "✓", "✔")
BOXES = "☐□☑☒ "
_BOX = re.compile(r"([☐□☑☒]|\[[xX ]?\])")
_ASIDE = re.compile(r"; |(?<=standard), |(?<=[a-z]{4}\.) (?=[A-Z])| \(([^()]{15,})\)")
Supply = Literal["included", "excluded", "offered", "claimed", "incidental"]
"""Whether it comes with the product. Neither a vendor's "comply" proves that, nor the
incidental naming of things in a list of control points or on a wiring diagram."""


@dataclass(slots=True, eq=False)
class Statement:
    path: Path
    text: str
    place: Place
    in_prose: bool = False
    supply: Supply = "included"
    flag: str = ""
    """The cell that says whether it is supplied: "Not included"."""
    tags: tuple[str, ...] = ()
    """The units that it is about; empty for all."""
    models: tuple[str, ...] = ()
    """The models that it is about; empty for all."""
    size: str = ""
    """The sizes of the series that it holds for, as printed; empty for all."""
    size_heading: str = ""
    listing: int = 0
    """Numbers the table in which `models` stand among their alternatives; 0 outside one."""
    row: list["Statement"] = field(default_factory=list)
    """The cells of its row or column, itself included."""
    extent: Box | None = None
    """The box of that row or column."""
    code: str | None = None
    """Its code in an ordering guide; empty for the choice that is left blank."""
    footnotes: tuple["Statement", ...] = ()
    """What else holds when that code is ordered."""
    page_tags: tuple[str, ...] = ()
    page_models: tuple[str, ...] = ()
    tabulated: bool = False
    """It is one point of a chart, whose rows differ only by a number."""
    names_models: bool = False
    """Its own words, not its page, give it `page_models`."""
    emphasis: int = 0
    """How many of its own cell and its column's heading are highlighted."""
    marked: int = 0
    """1 where a mark points at it, -1 where a mark points at an alternative to it."""

    @property
    def runs_across(self) -> bool:
        """Whether its `row` is a row of the page, whose first cells say what it is for."""
        return (
            len(self.row) > 1
            and self.row[0].path != self.path
            and (self.extent is None or self.extent.width > self.extent.height)
        )

    @property
    def is_ticked(self) -> bool:
        return (self.flag or self.text).startswith(TICKS)

    @property
    def label(self) -> str:
        return " / ".join(self.path[-3:])

    @property
    def shown(self) -> str:
        return f"{self.text}: {self.flag}" if self.flag else self.text


def ticked_alternatives(path: Path, text: str, place: Place) -> list[Statement]:
    """The choices of "Relief valve: ☐ 30 psi ☒ 50 psi", each under the label before them."""
    label, *boxes = _BOX.split(text)
    if len(boxes) < 4 and not (boxes and label.strip().endswith(":")):
        return []
    path = (*path, label.strip(" :")) if label.strip(" :") else path
    return [
        Statement(
            path,
            f"{box} {choice.strip(' ,;')}",
            place,
            in_prose=len(choice.split()) > 4 or not path,
            supply="included" if box in TICKS else "excluded",
        )
        for box, choice in zip(boxes[::2], boxes[1::2], strict=True)
        if choice.strip()
    ]


def flagged(text: str, language: Language) -> Supply | None:
    """What a cell such as "Yes", "Std" or "Not included" says."""
    if len(text) > 45:
        return None
    text = unaccented(text)
    if language.excluded.search(text):
        return "excluded"
    if language.offered.search(text):
        return "offered"
    return "included" if language.included.search(text) else None


def by_supply(text: str, language: Language) -> list[str]:
    """The text, or its parts where one is "by others" or optional and another is not."""
    if not _ASIDE.search(text) or supply_of(text, "", language) == "included":
        return [text]
    parts = [part.strip(" ,") for part in _ASIDE.split(text) if part and part.strip(" ,.")]
    supplies = [supply_of(part, "", language) for part in parts]
    # "Optional: A; B" and "A (by others)" each say one thing of all their words.
    leads = supplies[0] != "included" and (":" in parts[0] or language.offered_words.match(text))
    whole = any(
        len(p.split()) < 3 and s != "included" for p, s in zip(parts, supplies, strict=True)
    )
    return parts if "included" in supplies and not leads and not whole else [text]


def supply_of(text: str, heading: str, language: Language) -> Supply:
    """What a sentence's own words, or else its heading, say."""
    if language.claim_heading.search(heading):
        return "claimed"
    if language.offered_label.search(text) and ":" in text and not text.startswith("☐"):
        return "offered"
    if language.excluded_words.search(text) or language.excluded_heading.search(heading):
        return "excluded"
    if (
        language.offered_words.search(text)
        or language.example.search(text)
        or language.instruction.search(text)
    ):
        return "offered"
    if text.startswith(TICKS):
        return "included"
    listed = language.offered_heading.search(heading) and len(heading) < 80
    plain = language.included_heading.search(heading) and "optional" not in heading.lower()
    return "offered" if listed and not plain else "included"
