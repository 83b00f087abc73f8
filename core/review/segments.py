"""One heading of a label, taken apart into its unit, its conditions and its words."""

import re
from dataclasses import dataclass

from core.review.catalogue import Catalogue
from core.review.lexicon import Terms, fold
from core.review.quantities import Quantity, Unit, share_units
from core.review.supply import read_supply

# "DB (°F)" and "first hour (gal)" are no pairs of units.
_OFTEN_WORDS = ("sound", "time")
_FOOTNOTE = re.compile(r"\((?:[bde]|\d|notes? [\d, &]+)\)|\*+", re.I)
ACOUSTIC = re.compile(r"sound|noise|octave|insertion|\bhz\b|\b(?:pwl|lw|lp)\b", re.I)
_ABBREVIATED = re.compile(r"\b([A-Za-z]{3,7})\.|\b([A-Za-z]{7,})\b")
_UNIT_START = re.compile(r"(?<![A-Za-z0-9/°-])(?<!\b[A-Za-z]\.)[A-Za-z°%\"']")


@dataclass(frozen=True, slots=True)
class Segment:
    terms: Terms
    unit: Unit | None
    conditions: tuple[Quantity, ...]
    printed: str


def _bracketed(text: str, start: int) -> bool:
    return text[:start].rstrip().endswith(("(", "["))


def _stands_apart(text: str, start: int, end: int, after_another: bool) -> bool:
    """Whether a unit that is also a word or a letter is set off as a unit would be."""
    before, after = text[:start].rstrip(), text[end:].lstrip(". ")
    if end - start == 1 and text[start].isalpha() and text[start - 2 : start - 1].isdigit():
        return False  # a model's suffix: X-120(A)
    if after[:1] not in ("", ")", "]", "/", "(", "["):
        return False
    if not before:
        return end - start > 1 or not text[0].isalpha() or bool(after)
    return (
        before.endswith(("(", "[", ",", "-"))
        or (after[:1] in ("(", "[") and end - start > 1)
        or (not after and after_another and before.endswith("/"))
    )


class SegmentReader:
    def __init__(self, catalogue: Catalogue, known: frozenset[str]) -> None:
        """`known` are the terms that an abbreviation may stand for."""
        self.lexicon, self.units = catalogue.lexicon, catalogue.units
        self._known_terms = known | self.lexicon.neutral | self.lexicon.filler
        self._rewrites = catalogue.language.rewrites("label_rewrites")

    def unit_in(self, text: str) -> tuple[Unit, int, int] | None:
        """The unit that a label spells, and where: one in brackets, or else the last."""
        found, resume = None, 0
        for letter in _UNIT_START.finditer(text):
            start = letter.start()
            if start < resume or not (spelled := self.units.at(text, start)):
                continue
            unit, end, wordlike = spelled
            if text[end : end + 1].isdigit() or text[start:end].lower() == "min":
                continue
            if wordlike and not _stands_apart(text, start, end, after_another=bool(found)):
                continue
            resume = end
            paired = found and found[0].dimension not in _OFTEN_WORDS
            if found and paired and re.fullmatch(r"[. ]*[(\[/] ?", text[found[2] : start]):
                found = (found[0], found[1], end)  # "lb (kg)": values come first in the first unit
            elif not found or _bracketed(text, start) or not _bracketed(text, found[1]):
                found = (unit, start, end)
        return found

    def read(self, text: str) -> Segment:
        text = _FOOTNOTE.sub(
            " ", re.sub(r"(?<=[a-z]{4})(?=[A-Z][a-z]{3})", " ", fold(text))
        ).strip()
        text = re.sub(r"\([ac]\)$", "", text).strip()
        for pattern, plain in self._rewrites:
            text = pattern.sub(plain, text)
        supply = read_supply(text, expected=False) if re.search(r"\d/\d+/\d", text) else []
        found_numbers = share_units(list(self.units.find(text)), text)
        conditions = tuple(quantity for quantity in found_numbers if quantity.unit)
        for quantity in reversed(conditions):
            text = f"{text[: quantity.start]} {text[quantity.end :]}"
        for part in supply:
            if part.attribute == "voltage":
                volts = min(part.numbers), max(part.numbers), self.units.by_name["V"]
                conditions += (Quantity(*volts, f"{part.text} V"),)
        unit, printed = None, ""
        if found := self.unit_in(text):
            unit, start, end = found
            printed = re.split(r" ?[(\[]", text[start:end])[0]
            rest = f"{text[:start]} {text[end:]}"
            if text[start:end].lower() == "db":
                # Unless the label is about sound, DB is a dry bulb.
                unit = unit if ACOUSTIC.search(text) or "(dB" in text else None
            elif unit.dimension in ("current", "voltage"):
                # Volts and amps name their attribute, but no more than any unit does.
                text = text if re.search(r"[A-Za-z]{2}", rest) else ""
            else:
                text = rest
        terms = self.lexicon.terms(_ABBREVIATED.sub(self._spelled_out, text))
        return Segment(terms, unit, conditions, printed)

    def _spelled_out(self, word: re.Match[str]) -> str:
        """ "Imp." or a clipped "THICKNES" as the one word of the vocabulary that it starts."""
        start = (word[1] or word[2]).lower()
        if self._known_terms.issuperset(self.lexicon.terms(start)):
            return word[0]
        longer = [term for term in self._known_terms if term.startswith(start) and "_" not in term]
        return longer[0] if len(longer) == 1 else word[0]
