"""The numbers in a table's cell, which may pack several under one label."""

import re
from dataclasses import replace
from itertools import islice

from core.review.labels import SIDES, Path, Vocabulary, with_facet
from core.review.lexicon import fold
from core.review.measures import (
    Measure,
    labelled,
    limit_in,
    take_supply,
    take_tolerance,
    without_second_units,
)
from core.review.prose import sentence_measures
from core.review.quantities import Quantity, plain_number, to_number

_SUPPLY_LABEL = re.compile(
    r"\bvolt|\bv\s*/\s*(?:ph|p|hz|c|ø)\b|\belec|\bpower\b|\bsupply\b|\bservice\b|\bmains\b|^v$|\(v\)",
    re.I,
)
_CELL_FOOTNOTE = re.compile(
    r"^(?:[☐□☑☒✓✔]|\[[x ]?\]) ?|\s*(?:(?<!db)\((?:[a-e]|notes? [\d, &]+)\)|\*+)"
    r"|^: |(?:^|(?<=, ))\(\d{1,2}\) (?=\d)"
    r"|^(?:\(\d{1,2}\)|\d) ?(?:at|@|x) ?(?=[\d./-]+ ?(?:hp|kw|w)\b)",
    re.I,
)
_SPEEDS = re.compile(
    r"\(?\b(?:(?:l|lo|low|m|med|mid|medium|h|hi|high|quiet|shi|turbo|sl|m\d)\b ?[-/]? ?){3,}\)?"
    r"|\(highest to lowest\)",
    re.I,
)
_BY = re.compile(r"(?<=[\d\"'.a-z)]) ?(?:x|by) ?(?=[\d.])", re.I)
_SIDE = r"(?:length|width|height|depth|dia(?:meter)?\.?|[lwhd])\"?"
_SIDES_LABEL = re.compile(rf"\b{_SIDE}(?: ?[x/] ?{_SIDE}){{1,2}}(?![a-z])", re.I)
_COMMON_FRACTION = re.compile(r"(?:\d+[ -])?(?:1/[2348]|3/[48]|[57]/8)[^/]*")
_BUG_RATING = re.compile(r"B(\d)[ -]?U(\d)[ -]?G(\d)", re.I)
_PAIR = re.compile(r"(.*?)([^\s,(]+) ?\(([^()]+)\)")
_WORDY = 4
# More numbers than this in one cell are a table that was not recognised, and decide nothing.
_MOST = 30


def cell_measures(path: Path, text: str, vocabulary: Vocabulary) -> list[Measure]:
    """Read a cell under its label. A packed cell gives a measure for each part."""
    text = plain_number(_CELL_FOOTNOTE.sub("", fold(text)))
    if text.count("-") > 1 and (
        any(map(_SPEEDS.search, path)) or _is_by_speed(path, text, vocabulary)
    ):
        text = re.sub(r"(?<=\d) ?- ?(?=\d)", " / ", text)
    if "/" in text:
        path = tuple(_SPEEDS.sub(" ", part) if text.count("/") > 1 else part for part in path)
    if not text or text.count("/") > _MOST:
        return []
    if text.replace(",", "").replace(".", "", 1).isdecimal() and "," not in text[-3:]:
        number, rounding = to_number(text), 0.5 / 10 ** len(text.partition(".")[2])
        meaning = vocabulary.meaning(path)
        if not meaning.attribute or meaning.attribute.key != "voltage":
            quantity = Quantity(number, number, None, text, rounding=rounding)
            return [labelled(path, quantity, vocabulary)]
    if (plain := vocabulary.plain_cell(path, text)) != text:
        found = cell_measures(path, plain, vocabulary)
        return [replace(m, value=text) for m in found] if len(found) == 1 else found
    if glare := _BUG_RATING.fullmatch(text):
        digits = float("".join(glare.groups()))
        return [
            replace(
                labelled(("BUG",), Quantity(digits, digits, None, text), vocabulary), value=text
            )
        ]
    if len(re.findall(r"[A-Za-z]{3,}", text)) > _WORDY:
        return sentence_measures(path, text, vocabulary)
    expected = any(_SUPPLY_LABEL.search(fold(part)) for part in path[-2:])
    meant = vocabulary.meaning(path)
    if meant.attribute and meant.attribute.key not in ("voltage", "phase", "frequency"):
        expected = False
    supply, rest = take_supply(path, text, expected, vocabulary)
    if supply:
        others = _piece(path, rest, vocabulary)
        if not expected:
            # The volts beside a heater's watts are the heater's.
            words = meant.near_words
            supply = [replace(m, meaning=replace(m.meaning, near_words=words)) for m in supply]
        return supply + [m for m in others if m.key and not m.quantity.text[-1].isdigit()]
    if (
        meant.unit
        and meant.unit.dimension in ("current", "power")
        and (thousands := re.fullmatch(r"(?i)(\d+) ?K", text))
    ):
        text = (
            f"{thousands[1]} kA" if meant.unit.dimension == "current" else f"{thousands[1]}K Btu/h"
        )
    pieces = _unpack(path, text, vocabulary)
    measures = [m for label, piece in pieces for m in _piece(label, piece, vocabulary)]
    return _top_speed(_with_shared_unit(measures))


def _with_shared_unit(measures: list[Measure]) -> list[Measure]:
    """Of "144 / 96 MBH" under "high/low", the unit is that of both."""
    if not measures or not (last := measures[-1]).meaning.unit_printed:
        return measures
    return [
        replace(
            measure,
            meaning=replace(measure.meaning, unit=last.meaning.unit, unit_printed=True),
            quantity=replace(measure.quantity, unit=last.quantity.unit),
            value=f"{measure.value} {last.value.lstrip('0123456789.,/ ')}",
        )
        if measure.key and measure.key == last.key and not measure.meaning.unit_printed
        else measure
        for measure in measures
    ]


def _is_by_speed(path: Path, text: str, vocabulary: Vocabulary) -> bool:
    """Whether "635-705-775" is one figure at each of the fan's speeds."""
    attribute = vocabulary.meaning(path).attribute
    listed = re.fullmatch(r"[\d,.]+(?: ?- ?[\d,.]+){2,}(?: ?\D+)?", text)
    return bool(listed and attribute and attribute.key in ("airflow", "sound", "capacity"))


def _top_speed(measures: list[Measure]) -> list[Measure]:
    """Of "640 / 500 / 360" under one label, the top is the rating and the bottom the minimum."""
    first = measures[0].meaning if measures[1:] else None
    if not first or not first.attribute or "extreme" not in first.attribute.facets:
        return measures
    if any((m.key, m.meaning.facets) != (first.attribute.key, first.facets) for m in measures):
        return measures
    lowest, *between, highest = sorted(measures, key=lambda measure: measure.quantity.high)
    # Two figures are a burner's stages only if far apart; near ones are for two voltages.
    is_fired = first.attribute.key == "heat_input" or "heating" in first.facets.get("duty", ())
    staged = is_fired and highest.quantity.high > 1.2 * lowest.quantity.high
    if not (between or staged) or (len(first.facets.get("extreme", ())) == 1 and first.limit):
        return measures
    return [
        replace(measure, meaning=with_facet(measure.meaning, "extreme", extreme))
        for measure, extreme in ((highest, "maximum"), (lowest, "minimum"))
    ]


def _piece(path: Path, text: str, vocabulary: Vocabulary) -> list[Measure]:
    """One value, perhaps with a second unit, a tolerance or a word or two of its own."""
    tolerance, text = take_tolerance(text)
    quantities = without_second_units(list(islice(vocabulary.units.find(text), _MOST)), text)
    if not quantities:
        return []
    first, last = quantities[0], quantities[-1]
    words = re.sub(r"\([^)]*\)?", " ", f"{text[: first.start]} {text[last.end :]}").strip(" /,")
    if len(quantities) > 1 and re.search(r"[a-z]{2}|@", text[first.end : last.start], re.I):
        return sentence_measures(path, text, vocabulary)
    if re.search(r"[<>{}$=\\]", words):
        return []
    if first.unit is None and re.search(r"[A-Za-z]", text[: first.start]) and not first.bound:
        amid = (
            re.search(r"[A-Za-z]{3}", text[last.end :]) and not vocabulary.meaning(path).attribute
        )
        if amid or not (vocabulary.meaning((words,)).attribute or limit_in(words, vocabulary)):
            return []  # a code, such as "Model 250" or "Level 2 enclosure"
    # "100 MIN" is a direction, not the name of another quantity.
    telling = (
        re.sub(r"(?i)\b(?:min|max)(?:imum)?\b\.?", "", words) if len(quantities) == 1 else words
    )
    own = (*path, telling) if re.search(r"[A-Za-z]{2}", telling) else path
    shared = next((quantity.unit for quantity in reversed(quantities) if quantity.unit), None)
    measures = []
    for quantity in quantities:
        quantity = replace(quantity, unit=quantity.unit or shared)
        measure = labelled(own, quantity, vocabulary)
        plain = labelled(path, quantity, vocabulary)
        if plain.meaning.attribute and (
            not measure.key or (quantity.unit and len(words) > 12 and plain.meaning.wording)
        ):
            measure = plain
        if not quantity.text[0].isalpha() or measure.key:
            limit = quantity.bound or limit_in(words, vocabulary)
            measures.append(replace(measure, name=plain.name, tolerance=tolerance, limit=limit))
    return measures


def _unpack(path: Path, text: str, vocabulary: Vocabulary) -> list[tuple[Path, str]]:
    """Pair each part of a packed cell with its part of the label."""
    sides = _BY.split(text)
    if (
        2 <= len(sides) <= 3
        and sides[0].count("(") == sides[0].count(")")
        and all(re.search(r"\d", side) for side in sides)
    ):
        return _unpack_sides(path, sides, vocabulary)
    if second := _bracketed_other(path, text, vocabulary):
        return second
    if "/" not in text or _COMMON_FRACTION.fullmatch(text):
        return [(path, text)]
    masked = _mask_units(text, vocabulary)
    for separator in (r" / ?| ?/ ", "/"):
        cuts = [match.span() for match in re.finditer(separator, masked)]
        ends = zip([(0, 0), *cuts], [*cuts, (len(text), 0)], strict=True)
        pieces = [text[before[1] : after[0]] for before, after in ends]
        if not cuts:
            continue
        labels = [_split_label(part, len(pieces), vocabulary) for part in path]
        if any(labels):
            columns = [
                split or [part] * len(pieces) for part, split in zip(path, labels, strict=True)
            ]
            return list(zip(zip(*columns, strict=True), pieces, strict=True))
        attribute = vocabulary.meaning(path).attribute
        if attribute and len(attribute.packed) == len(pieces):
            return [((*path, n), piece) for n, piece in zip(attribute.packed, pieces, strict=True)]
        if separator != "/":
            return [(path, piece) for piece in pieces]
    return [(path, text)]


def _bracketed_other(path: Path, text: str, vocabulary: Vocabulary) -> list[tuple[Path, str]]:
    """ "150 (120)" under "kVA (kW)" is two quantities, not one in two units."""
    value = _PAIR.fullmatch(text)
    for index, part in enumerate(path) if value else ():
        if value and (label := _PAIR.fullmatch(fold(part))):
            first, second = vocabulary.units.spelled(label[2]), vocabulary.units.spelled(label[3])
            if first and second and first.dimension != second.dimension:
                return [
                    ((*path[:index], f"{label[1]} ({unit})", *path[index + 1 :]), number)
                    for unit, number in ((label[2], value[2]), (label[3], value[3]))
                ]
    return []


def _unpack_sides(path: Path, sides: list[str], vocabulary: Vocabulary) -> list[tuple[Path, str]]:
    """Name the sides of 30 x 20 x 10 by the label, by their own letters, or by their place."""
    last = list(vocabulary.units.find(sides[-1]))
    unit = last[0].unit if last else None
    label, names = path, [f"side{place}" for place in range(1, len(sides) + 1)]
    for index, part in enumerate(path):
        if (match := _SIDES_LABEL.search(fold(part))) and len(
            named := re.split(r" ?[x/] ?", match[0].replace('"', "").lower())
        ) == len(sides):
            names = [SIDES.get(name, name) for name in named]
            label = (*path[:index], fold(part).replace(match[0], " "), *path[index + 1 :])
    pairs = []
    for name, side in zip(names, sides, strict=True):
        if own := re.search(r"(?<=[\d\"' ])\(?([lwhd])\)?$", side.strip(), re.I):
            name, side = SIDES[own[1].lower()], side.strip()[: own.start()]
        if unit and side.strip()[-1:].isdigit():
            side = f"{side.strip()} {unit.name}"
        pairs.append(((*label[:-1], f"{label[-1] if label else ''} {name}".strip()), side))
    return pairs


def _mask_units(text: str, vocabulary: Vocabulary) -> str:
    """Hide the slashes of Btu/h and L/s, which separate nothing."""
    return re.sub(
        r"[A-Za-z]+\d? ?/ ?[A-Za-z]+\d?",
        lambda pair: pair[0].replace("/", "_") if vocabulary.units.spelled(pair[0]) else pair[0],
        text,
    )


def _are_related(one: str, other: str, vocabulary: Vocabulary) -> bool:
    """Whether "IPLV/NPLV" may head one figure, which is either."""
    first, second = (vocabulary.meaning((name,)).attribute for name in (one, other))
    return bool(first and second and second.key in first.related)


def _split_label(label: str, count: int, vocabulary: Vocabulary) -> list[str] | None:
    """The `count` labels that "Air on, DB/WB" or "Rows deep / Fins per inch" stands for."""
    label = fold(label)
    masked = _mask_units(label, vocabulary)
    if "/" not in masked:
        return None
    results = [label] * count
    split = False
    for group in reversed(list(re.finditer(r"[^(),\[\]]*/[^(),\[\]]*", masked))):
        pieces = masked[group.start() : group.end()].split("/")
        if len(pieces) == count + 1 and _are_related(pieces[-2], pieces[-1], vocabulary):
            pieces[-2:] = pieces[-2:-1]
        if len(pieces) != count:
            continue
        pieces = [piece.replace("_", "/") for piece in pieces]
        before = after = ""
        if " / " not in group[0] or min(len(piece.split()) for piece in pieces) < 2:
            before, _, pieces[0] = pieces[0].strip().rpartition(" ")
            pieces[-1], _, after = pieces[-1].strip().partition(" ")
        results = [
            f"{whole[: group.start()]} {before} {piece.strip()} {after}".rstrip()
            + whole[group.end() :]
            for whole, piece in zip(results, pieces, strict=True)
        ]
        split = True
    return [re.sub(r"([(\[]) +", r"\1", " ".join(r.split())) for r in results] if split else None
