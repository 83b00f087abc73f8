"""What a schedule or a specification can ask of a product."""

from dataclasses import dataclass
from typing import Literal

from core.review.catalogue import Choice
from core.review.lexicon import Phrases, Terms
from core.review.measures import Measure
from core.review.model import Evidence
from core.review.places import Place
from core.review.quantities import Quantity
from core.review.standards import Standard


@dataclass(frozen=True, slots=True)
class Sides:
    """A size such as 14 x 13, of which every side must be met."""

    measures: tuple[Measure, ...]


@dataclass(frozen=True, slots=True)
class Listing:
    """Any one of these standards."""

    standards: tuple[Standard, ...]
    parts: frozenset[str] = frozenset()
    certified: bool = False
    """The body itself must vouch for the product."""
    covers: frozenset[str] = frozenset()
    """What it must vouch for, of things that are certified separately: sound."""


@dataclass(frozen=True, slots=True)
class Pick:
    """Any one of these options, or none of them when forbidden."""

    choice: Choice
    options: frozenset[str]
    parts: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    forbidden: bool = False
    wording: "Feature | None" = None
    """The same demand as plain words, for a submittal that never names the choice."""
    thing: str = ""
    """What it is asked of, where that is no known part."""


@dataclass(frozen=True, slots=True)
class Feature:
    """Any one of these wordings, said of the subject."""

    wordings: tuple[Terms, ...]
    subject: frozenset[str] = frozenset()
    parts: frozenset[str] = frozenset()
    forbidden: bool = False
    qualities: frozenset[str] = frozenset()
    """Words that a match does not need, but whose opposite is a deviation: "factory installed"."""
    count: int = 0
    """How many are asked for, at least."""
    is_provision: bool = False
    """It is enough that the product be ready for it."""
    places: frozenset[str] = frozenset()
    """Where it must be, of places that exclude each other: the exhaust, not the supply."""
    shown_on: frozenset[str] = frozenset()
    """It is a reading or a marking, so it must be said beside one of these: display, nameplate."""


@dataclass(frozen=True, slots=True)
class Makers:
    names: tuple[str, ...]
    closed: bool


@dataclass(frozen=True, slots=True)
class Basis:
    """The schedule's basis of design: a maker, a model, or both in one cell."""

    text: str
    is_model: bool


@dataclass(frozen=True, slots=True)
class Breakers:
    """A panel's branch breakers of one size."""

    trip: int
    poles: int
    """0 where the schedule does not say."""
    count: int
    circuits: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Settled:
    """Its status does not depend on the submittal."""

    status: Literal["review", "not_applicable"]
    reason: str


Demand = Measure | Sides | Listing | Pick | Feature | Makers | Basis | Breakers | Settled


@dataclass(frozen=True, slots=True)
class OfKind:
    """Only units of these kinds, among those that `among` tells apart."""

    kinds: frozenset[str]
    among: Phrases[str]


@dataclass(frozen=True, slots=True)
class OfSize:
    """Only units within these ends, which are in the base unit of the quantity's dimension."""

    wording: str
    quantity: Quantity
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Tagged:
    tags: tuple[str, ...]


Restriction = OfKind | OfSize | Tagged


@dataclass(frozen=True, slots=True)
class Ask:
    name: str
    value: str
    demand: Demand
    conditional: bool = False
    """It holds only in circumstances that the rules cannot check."""
    only_for: tuple[Restriction, ...] = ()
    """The units that it binds, where that is not all of them."""


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    label: str
    place: Place
    title: str
    """Its label or lead-in; empty if it has none."""


@dataclass(frozen=True, slots=True)
class Requirement:
    source: Literal["schedule", "spec"]
    label: str
    place: Place
    ask: Ask
    passage: Passage | None = None
    """The paragraph or the short list that it is a part of."""

    def evidence(self) -> Evidence:
        return self.place.evidence(self.label, self.ask.value)
