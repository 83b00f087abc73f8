"""An electrical supply, however it is written: 460/3/60, 208-230V 1ph 60Hz, 480Y/277."""

import re
from dataclasses import dataclass

_VOLTS = r"(?:1[0-2]\d|2[0-7]\d|3[48]\d|4[0-8]\d|5[57]\d|600|2400|4,?160|12,?470|13,?[28]00|24|12)"
_VOLTAGES = re.compile(
    rf"(?<![\d.,a-xz])(?:(?<![a-z]-)|(?<=[a-z]{{5}}-)|(?<=ph-)|(?<=hz-))"
    rf"{_VOLTS}(?:(?: ?v)? ?y? ?(?:/|(?:-|to)(?! ?\d+y/)|or|~) ?{_VOLTS})*(?![\d.,]?\d)"
    r"(?P<unit>y?[ -]?(?:volts?|vac|v)\b)?",
    re.I,
)
_PHASE = re.compile(
    r"(?!(?:(?<=the )|(?<=all ))\w+ phases)"  # "each of the 3 phases" asks for no supply
    r"(?<![\d.])\b(1|3|single|three)[ -]?(?:phase|ph\b|ø|φ|p\b)|\bphase:? ([13])\b",
    re.I,
)
_FREQUENCY = re.compile(r"(?<![\d.])((?:50 ?[/-] ?)?[56]0) ?(?:hz|hertz|cycles?)\b", re.I)
_BARE = re.compile(r"(?<![\d.])(?:1|3|50 ?[/-] ?60|50|60)(?![\d.]| ?(?:w|wire|a|hp)\b)", re.I)
_FRACTION = re.compile(r'(?<![\d/])(?:\d[ -])?\d/\d\d? ?(?:hp\b|in\b|")', re.I)
_STEPPED = re.compile(rf"\b{_VOLTS} ?(?:-|to) ?{_VOLTS}y/", re.I)
_PACKED = re.compile(rf"\b{_VOLTS}v?[/-](?:[13][/-][56]0|[56]0[/-][13])\b|\b[13]/60/{_VOLTS}", re.I)


@dataclass(frozen=True, slots=True)
class SupplyPart:
    attribute: str
    numbers: tuple[float, ...]
    text: str
    start: int
    end: int


def _part(attribute: str, match: re.Match[str], printed: str = "") -> SupplyPart:
    digits = match[0].lower().replace("single", "1").replace("three", "3").replace(",", "")
    numbers = tuple(map(float, re.findall(r"\d+", digits)))
    return SupplyPart(attribute, numbers, printed or match[0], *match.span())


def read_supply(text: str, expected: bool) -> list[SupplyPart]:
    """The voltage, phase and frequency in folded text.

    Bare numbers count only where a label leads us to expect a supply, or the packing is
    unmistakable; they are told apart by value, so their order does not matter.
    """
    expected = expected or bool(_PACKED.search(text) or _STEPPED.search(text))
    parts = [
        _part("voltage", match)
        for match in _VOLTAGES.finditer(text)
        if match["unit"]
        or (
            expected
            and not re.match(r" ?(?!wye|delta|y\b)(?:[a-z]|%)(?!h)", text[match.end() :], re.I)
        )
    ]
    parts += [_part("phase", match) for match in _PHASE.finditer(text)]
    if parts:
        parts += [_part("frequency", match) for match in _FREQUENCY.finditer(text)]
    if expected and parts:
        # The 3 of "3/4 hp, 115/1/60" is no phase, and the number nearest the volts is likeliest.
        bare = _BARE.finditer(_FRACTION.sub(lambda found: " " * len(found[0]), text))
        first = parts[0]
        for match in sorted(bare, key=lambda m: max(m.start() - first.end, first.start - m.end())):
            attribute = "phase" if len(match[0]) == 1 else "frequency"
            taken = any(p.attribute == attribute or p.start <= match.start() < p.end for p in parts)
            if not taken:
                suffix = " ph" if attribute == "phase" else " Hz"
                parts.append(_part(attribute, match, match[0] + suffix))
    return parts


def is_range(voltages: SupplyPart | str, numbers: tuple[float, ...]) -> bool:
    """Whether two voltages are the ends of a driver's range, not a motor's alternatives."""
    text = voltages if isinstance(voltages, str) else voltages.text
    return (
        len(numbers) == 2
        and bool(re.search(r"-|to", text))
        and (numbers[1] > 1.5 * numbers[0] or numbers[0] in (190, 380))
    )
