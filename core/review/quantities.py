"""Numbers as engineers print them, with their units."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from core.review.lexicon import alternatives

Limit = Literal["at_least", "at_most"]


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    dimension: str
    size: float
    hints: tuple[str, ...] = ()
    offset: float = 0
    inverse: bool = False


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number or a range, in its printed unit, and where it stands in its text."""

    low: float
    high: float
    unit: Unit | None
    text: str
    start: int = 0
    end: int = 0
    rounding: float = 0
    """Half of the last printed digit."""
    bound: Limit | None = None
    """Set for "<20" or "over 50,000": the true value lies on that side."""

    def in_base(self, difference: bool = False) -> tuple[float, float]:
        """The ends in the dimension's base unit. A difference of temperatures has no offset."""
        unit = self.unit
        if unit is None:
            return self.low, self.high
        if unit.inverse:
            return unit.size / (self.high or 1e-9), unit.size / (self.low or 1e-9)
        offset = 0 if difference else unit.offset
        return self.low * unit.size + offset, self.high * unit.size + offset

    @property
    def dimension(self) -> str | None:
        return self.unit.dimension if self.unit else None

    def near(self, other: "Quantity", share: float = 0.02) -> bool:
        """Whether two quantities are one amount, as a temperature or as a difference."""
        return self.dimension == other.dimension and any(
            abs(mine - theirs) <= share * max(abs(mine), abs(theirs))
            for difference in (False, True)
            for mine, theirs in [(self.in_base(difference)[1], other.in_base(difference)[1])]
        )


_DENOMINATORS = "100|64|60|50|40|32|30|25|20|16|15|12|10|8|6|5|4|3|2"
_NUMBER = (
    rf"\d+[- ]\d{{1,2}}/(?:64|32|16|8|4|3|2)(?![\d/])"
    rf"|(?:[1-9]|1[135])/(?:{_DENOMINATORS})(?![\d/]|\.\d)|\d\d/(?:32|64)(?!\d)"
    r"|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?|\.\d+"
)
_FEET_AND_INCHES = re.compile(rf"(\d+) ?(?:'|ft\.?) ?-? ?({_NUMBER}) ?(?:\"|''|in\b\.?)", re.I)
_RATIO = re.compile(r"(\d+(?:\.\d+)?) ?(?::|to(?= 1\b(?![.,]\d| ?%))) ?(\d+(?:\.\d+)?)")
_TO = re.compile(rf" ?(?:-|to|thru|through|~|\.\.\.?) ?(?:plus |\+)?(-?(?:{_NUMBER}))", re.I)
_AND = re.compile(rf" and (-?(?:{_NUMBER}))", re.I)
_BOUND = re.compile(
    r"(?:(<=?|≤|\bunder|\bbelow|\bless than|\bup to|\bas high as)|>=?|≥|\bover|\bbeyond) ?$", re.I
)
_DENIED = re.compile(r"\b(?:not?|never)(?: be| to be)? $", re.I)
# A number after one of these words is a name.
_NAMING = re.compile(
    r"\b(?:type|class|grade|schedule|sch|section|division|no|fig|figure|table|rule|series|model|"
    r"tier|category|note|page|paragraph|chapter|part|title|nema|version|rev|sheet|group)\.? ?$",
    re.I,
)
_NOT_INCHES = re.compile(r" (?:the|an?|accordance|any|all|each|order|addition|which)\b", re.I)
# "1/6th", and the K of "120K Btu/h" or "10K AIC", which is not a kelvin.
_SUFFIX = re.compile(r"(th|rd)s?\b|(k)(?= (?:btu|aic|hours|hrs|a\b))", re.I)
_UNIT_END = re.compile(r"[a-z]+(?:2o|\^?[23](?!\d))?|[^\sa-z0-9]")
# It makes another unit of the one before it: a density in kg/m3 is no weight.
_PER = re.compile(r"(?:/\(?(m[23]|ft[23]|(?:sq|cu)\.? ?(?:ft|m)|kg|lb|gal|ton)\b|·)[^\s)]*", re.I)
_LONGEST_UNIT = 26


def to_number(text: str) -> float:
    sign = -1 if text.startswith("-") else 1
    whole, _, fraction = text.lstrip("-").replace(",", "").replace("-", " ").rpartition(" ")
    top, _, bottom = fraction.partition("/")
    return sign * (float(whole or 0) + float(top) / float(bottom or 1))


def _rounding(text: str) -> float:
    return 0 if "/" in text else 0.5 / 10 ** len(text.partition(".")[2])


def plain_number(cell: str) -> str:
    """Undo the ways of printing a number that are safe to recognise only in a cell of its own."""
    if re.fullmatch(r"\d{1,3}(?: \d{3})+(?: ?[^\d\s/]\D*)?", cell):
        return re.sub(r"(?<=\d) (?=\d)", "", cell)
    if re.fullmatch(r"-?(?:\d+,\d{1,2}|0,\d+|\d{4,},\d+)(?: ?[^\d\s,]\D*)?", cell):
        return cell.replace(",", ".", 1)
    if re.fullmatch(r"\d{1,3}(?:\.\d{3})+,\d+", cell):
        return cell.replace(".", "").replace(",", ".")
    return cell


def share_units(quantities: list[Quantity], text: str) -> list[Quantity]:
    """Give "14 by 14 inches" and "60/80 °C" their unit on both sides."""
    shared = list(quantities)
    for index in reversed(range(len(shared) - 1)):
        this, following = shared[index : index + 2]
        if not this.unit and text[this.end : following.start].strip().lower() in ("x", "by", "/"):
            shared[index] = replace(this, unit=following.unit)
    return shared


def _key(spelling: str) -> str:
    return re.sub(r"[ .\-]", "", spelling.lower())


class Units:
    """The unit table, and the parser of quantities that rests on it.

    pint needs a third of a second to start and knows neither MBH nor in. w.g., so the sizes are
    data, and a test holds them to pint's.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.by_name: dict[str, Unit] = {}
        self._spelled: dict[str, Unit] = {}
        self._wordlike: set[str] = set()
        self._leading: dict[str, Unit] = {}
        for name, (dimension, size, spellings, hints) in data["units"].items():
            offset, inverse = data["offsets"].get(name, 0), name in data["inverse"]
            unit = Unit(name, dimension, size, tuple(hints.split()), offset, inverse)
            self.by_name[name] = unit
            for spelling in alternatives(spellings):
                key = _key(spelling.strip("?+"))
                self._spelled.setdefault(key, unit)
                if spelling.startswith("?"):
                    self._wordlike.add(key)
                if spelling.endswith("+"):
                    self._leading[key] = unit
        self.stands_for: Mapping[str, Mapping[str, str]] = data["stands_for"]
        self._nominal_sizes = {float(dn): size for dn, size in data["nominal_sizes"].items()}
        self.voltage_classes = {
            float(plate): float(system)
            for system, plates in data["voltage_classes"].items()
            for plate in plates
        }
        self._number_words: Mapping[str, int] = data["number_words"]
        words = "|".join(sorted(self._number_words, key=len, reverse=True))
        self._start = re.compile(
            rf"(?:(?<![\w.,/-])|(?<=[\d\"']x)|(?<=[a-z\"'°%]/)|(?<=\d/)|(?<=[a-z]{{2}}[.,])|(?<=[a-z]{{5}}-))"
            rf"(?:(?P<leading>{'|'.join(self._leading)})[- ]?)?"
            rf"(?P<sign>-|minus )?(?P<number>{_NUMBER})"
            rf"|\b(?P<word>{words})\b(?: \(\d+\))?",
            re.I,
        )

    def spelled(self, text: str) -> Unit | None:
        """The unit that the whole text spells."""
        return self._spelled.get(_key(text.strip("()[] ")))

    def at(self, text: str, start: int) -> tuple[Unit, int, bool] | None:
        """The longest unit spelled from `start`, its end, and whether it is also a word."""
        window = text[start : start + _LONGEST_UNIT].lower()
        for token in reversed(list(_UNIT_END.finditer(window))):
            key = _key(window[: token.end()])
            if key in self._spelled and token[0] not in ".-":
                unit, end = self._spelled[key], start + token.end()
                if (per := _PER.match(text, end)) and not self._is_second(unit, per[1]):
                    name = text[start : per.end()]
                    return Unit(name, _key(name), 1), per.end(), False
                return unit, end, key in self._wordlike
        return None

    def _is_second(self, unit: Unit, other: str) -> bool:
        """Whether a slash parts two units of one amount, as in lb/kg."""
        return (
            second := self.spelled(other or "")
        ) is not None and second.dimension == unit.dimension

    def _after_number(self, text: str, end: int) -> tuple[Unit | None, int]:
        found = self.at(text, end)
        if found is None:
            return None, end
        unit, unit_end, wordlike = found
        spelling, rest = text[end:unit_end], text[unit_end:]
        if wordlike and (
            (spelling.lower() == " in" and _NOT_INCHES.match(rest))
            or (spelling == " a" and re.match(r" [a-z]{4}", rest) and not text.islower())
            or (spelling.lower() == " min" and not re.match(r"\.? (?:of|run)", rest))
            or (spelling[-1].isalpha() and rest[:1].isdigit())
        ):
            return None, end
        return unit, unit_end

    def find(self, text: str) -> Iterator[Quantity]:
        """Every quantity in folded text, bare numbers included."""
        position = 0
        while match := self._start.search(text, position):
            quantity = self._read(text, match)
            position = max(match.end(), quantity.end if quantity else 0)
            if quantity and not _NAMING.search(text, max(0, match.start() - 12), match.start()):
                bound = _BOUND.search(text, max(0, match.start() - 12), match.start())
                if bound and not _DENIED.search(text, max(0, bound.start() - 12), bound.start()):
                    start, side = bound.start(), "at_most" if bound[1] else "at_least"
                    printed = text[start : quantity.end]
                    quantity = replace(quantity, text=printed, start=start, bound=side)  # type: ignore[arg-type]
                yield quantity

    def _read(self, text: str, match: re.Match[str]) -> Quantity | None:
        start, end = match.span()

        def made(low: float, high: float, unit: Unit | None, end: int, step: float) -> Quantity:
            low, high = sorted((low, high))
            return Quantity(low, high, unit, text[start:end], start, end, step)

        if match["word"]:
            number = float(self._number_words[match["word"].lower()])
            return made(number, number, *self._after_number(text, end), 0)
        if mixed := _FEET_AND_INCHES.match(text, start):
            inches = 12 * int(mixed[1]) + to_number(mixed[2])
            return made(inches, inches, self.by_name["in"], mixed.end(), 0)
        if (ratio := _RATIO.match(text, start)) and min(sides := list(map(float, ratio.groups()))):
            times = max(sides) / min(sides)
            return made(times, times, None, ratio.end(), 0)
        low = high = to_number(match["number"]) * (-1 if match["sign"] else 1)
        step = _rounding(match["number"])
        if match["leading"]:
            if re.match(r"[a-z]", text[end : end + 1], re.I):
                return None  # R-410A is a refrigerant
            leading = self._leading[match["leading"].lower()]
            if leading.name == "DN" and low in self._nominal_sizes:
                low, leading = self._nominal_sizes[low], self.by_name["in"]
            return made(low, low, leading, end, step)
        if suffix := _SUFFIX.match(text, end):
            if suffix[1] and "/" in match["number"]:
                end = suffix.end()
            elif suffix[2] and low < 1000:
                low, high, step, end = low * 1000, high * 1000, step * 1000, suffix.end()
        unit, end = self._after_number(text, end)
        if unit is None and re.match(r"[a-wyz]", text[end : end + 1], re.I):
            return None  # part of a code, such as 316L
        between = text[max(0, start - 8) : start].lower() == "between "
        if upper := (_AND if between else _TO).match(text, end):
            last, last_end = self._after_number(text, upper.end())
            ascending = to_number(upper[1]) > low or "to" in upper[0].lower()
            if ascending and (unit is None or last in (unit, None)):
                return made(low, to_number(upper[1]), last or unit, last_end, step)
        return made(low, high, unit, end, step)
