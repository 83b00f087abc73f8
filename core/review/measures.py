"""A number with its meaning, and the steps that reading cells and sentences share."""

import re
from dataclasses import dataclass, replace

from core.review.labels import Meaning, Path, Vocabulary, with_facet
from core.review.lexicon import alternatives, fold
from core.review.quantities import Limit, Quantity, to_number
from core.review.supply import SupplyPart, read_supply


@dataclass(frozen=True, slots=True)
class Measure:
    meaning: Meaning
    quantity: Quantity
    value: str
    """As printed, with its unit."""
    name: str
    """The words nearest to it, as printed."""
    numbers: tuple[float, ...] = ()
    """Each voltage, phase or frequency of a supply."""
    limit: Limit | None = None
    """The direction that a sentence gives it."""
    tolerance: Quantity | None = None
    in_prose: bool = False
    thing: str = ""
    """What a clause says it of, where that is no known part."""

    @property
    def key(self) -> str | None:
        return self.meaning.attribute.key if self.meaning.attribute else None


_TOLERANCE = re.compile(r"\(?(?:±|\+/-|\bplus or minus) ?([\d./]+) ?(%|percent)?\)?", re.I)


def is_unnamed(measure: Measure) -> bool:
    """Whether no word of the label, only perhaps its unit, tells what the number is."""
    return measure.meaning.attribute is None or not measure.meaning.named


def labelled(path: Path, quantity: Quantity, vocabulary: Vocabulary) -> Measure:
    meaning = vocabulary.meaning(path, quantity.unit)
    value = quantity.text
    if quantity.unit is None and meaning.unit and meaning.unit_printed:
        name = meaning.unit.name
        value = (
            f"{name} {value}"
            if name in ("MERV", "NC", "IP")
            else f"{value} {meaning.unit_text or name}"
        )
    elif quantity.unit is None and meaning.unit and meaning.unit.name == "A":
        value = f"{value} A"  # MCA and FLA are amperes by their names.
    name = fold(path[-1]) if path else ""
    return Measure(meaning, replace(quantity, unit=meaning.unit), value, name)


def _windings(parts: list[SupplyPart], vocabulary: Vocabulary) -> dict[SupplyPart, str]:
    """Of a transformer's "480-208Y/120", the first is the primary."""
    voltages = [part for part in parts if part.attribute == "voltage"]
    is_stepped = vocabulary.family.key in alternatives(vocabulary.language.source["two_voltages"])
    is_pair = is_stepped and [len(part.numbers) for part in voltages] == [1, 2]
    return dict(zip(voltages, ("primary", "secondary"), strict=True)) if is_pair else {}


def take_supply(
    path: Path, text: str, expected: bool, vocabulary: Vocabulary
) -> tuple[list[Measure], str]:
    """The parts of an electrical supply, and the text with them blanked out."""
    measures = []
    parts = read_supply(text, expected)
    windings = _windings(parts, vocabulary)
    for part in parts:
        attribute = vocabulary.attributes[part.attribute]
        special = vocabulary.meaning(path, attribute.unit).attribute
        if special and part.attribute == "voltage" and special.general:
            attribute = special  # a starting battery's volts, or a surge rating
        meaning = vocabulary.meaning((*path, part.attribute), attribute.unit)
        meaning = replace(meaning, attribute=attribute, unit=attribute.unit, conditions=())
        if part in windings:
            meaning = with_facet(meaning, "winding", windings[part])
        quantity = Quantity(
            min(part.numbers), max(part.numbers), attribute.unit, part.text, part.start, part.end
        )
        bare = part.attribute == "voltage" and part.text[-1].isdigit()
        value = f"{part.text} V" if bare else part.text
        measures.append(Measure(meaning, quantity, value, attribute.name, part.numbers))
        text = text[: part.start] + " " * (part.end - part.start) + text[part.end :]
    return measures, text


def take_tolerance(text: str) -> tuple[Quantity | None, str]:
    match = _TOLERANCE.search(text)
    if not match or not re.search(r"\d", text[: match.start()]):
        return None, text
    try:
        amount = to_number(match[1].rstrip("."))
    except (ValueError, ZeroDivisionError):
        return None, text
    blanked = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return Quantity(amount, amount, None, "%" if match[2] else ""), blanked


def without_second_units(quantities: list[Quantity], text: str) -> list[Quantity]:
    """Keep one of each amount that is printed twice: 4 in (100 mm), 100 mm 4 inch, 1,500 (440)."""
    kept: list[Quantity] = []
    for quantity in quantities:
        previous = kept[-1] if kept else None
        if previous and quantity.start - previous.end <= 4:
            if previous.unit != quantity.unit and previous.near(quantity, 0.17):
                if quantity.start - previous.end <= 1:
                    kept[-1] = quantity  # guide specifications put the metric figure first
                continue
            if quantity.unit is None and text[previous.end : quantity.start].strip() in ("(", "["):
                continue

        kept.append(quantity)
    return kept


def limit_in(text: str, vocabulary: Vocabulary) -> Limit | None:
    """The direction that the last limiting phrase gives."""
    found: list[tuple[int, int, Limit]] = [
        (match.end(), len(match[0]), limit)
        for limit in ("at_least", "at_most")
        for match in getattr(vocabulary.language, limit).finditer(text)
    ]
    return max(found)[2] if found else None
