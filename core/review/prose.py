"""The numbers in a sentence, each labelled by the words around it."""

import re
from dataclasses import replace

from core.review.labels import Path, Vocabulary
from core.review.lexicon import fold
from core.review.measures import (
    Measure,
    labelled,
    limit_in,
    take_supply,
    take_tolerance,
    without_second_units,
)
from core.review.quantities import Quantity, share_units
from core.review.standards import find_standards

_PHRASE_END = re.compile(r"[;()]|,(?!\d)|\s(?:and|with|but|while)\s", re.I)


def sentence_measures(path: Path, text: str, vocabulary: Vocabulary) -> list[Measure]:
    """Read the quantities of a sentence, each labelled by the phrase that it stands in."""
    text = fold(text)
    if not re.search(r"\d|year|single|two|three|four|five|six|dual|eight", text, re.I):
        return []
    masked = blank_standards(text, vocabulary)
    tolerance, masked = take_tolerance(masked)
    supply, masked = take_supply((*path, subject_of(text, vocabulary)), masked, False, vocabulary)
    found = [q for q in vocabulary.units.find(masked) if not _is_refrigerant(q, masked, vocabulary)]
    quantities = without_second_units([q for q in share_units(found, masked) if q.unit], masked)
    quantities = sorted(
        quantities
        + [q for q in found if not any(o.start == q.start for o in quantities) and not q.unit],
        key=lambda quantity: quantity.start,
    )
    words = masked
    for quantity in share_units(found, masked):
        words = words[: quantity.start] + " " * len(quantity.text) + words[quantity.end :]
    measures: list[Measure] = []
    pending: list[Quantity] = []
    for index, quantity in enumerate(quantities):
        start, end = _phrase_around(quantity, masked)
        lead = quantities[index - 1].end if index else 0
        before = masked[max(start, lead) : quantity.start]
        if vocabulary.language.condition.search(before) and not quantity.bound:
            if quantity.unit and measures:
                measures[-1] = _under(measures[-1], quantity)
            elif quantity.unit:
                pending.append(quantity)
            continue
        following = quantities[index + 1].start if quantities[index + 1 :] else len(text)
        after = words[quantity.end : min(end, following)]
        earlier = _earlier_phrase(start, words, masked, vocabulary)
        about = (*path, subject_of(words, vocabulary), *([earlier] if earlier else []))
        if measure := _sentence_measure(about, words, before, quantity, after, vocabulary):
            limit = (
                quantity.bound
                or limit_in(" ".join(after.split()[:3]) if _trails(after) else "", vocabulary)
                or limit_in(before, vocabulary)
                or limit_in(words[end : end + 10] if _trails(words[end + 1 :]) else "", vocabulary)
                or (None if measures else limit_in(words[:start], vocabulary))
            )
            name = text[max(start, lead) : min(end, following)].strip(" ,.:;-")
            measures.append(replace(measure, limit=limit, tolerance=tolerance, name=name))
            while pending:
                measures[-1] = _under(measures[-1], pending.pop())
    for part in supply:
        before = text[_phrase_around(part.quantity, text)[0] : part.quantity.start]
        if vocabulary.language.condition.search(before):
            rated = [i for i, m in enumerate(measures) if m.quantity.start < part.quantity.start]
            if rated:
                measures[rated[-1]] = _under(measures[rated[-1]], part.quantity)
                continue
        near = vocabulary.meaning((*path, words[slice(*_phrase_around(part.quantity, text))]))
        meaning = replace(part.meaning, parts=near.parts or part.meaning.parts)
        measures.append(replace(part, meaning=meaning))
    return [replace(measure, in_prose=True) for measure in measures]


def _earlier_phrase(start: int, words: str, masked: str, vocabulary: Vocabulary) -> str:
    """In "curb, galvanized, 18 in. tall" a phrase before the number's own says what it is of."""
    earlier = []
    while masked[:start].rstrip().endswith((",", "(")):
        begin = max((cut.end() for cut in _PHRASE_END.finditer(masked, 0, start - 1)), default=0)
        # Another number's phrase is not this one's label, though the part that it names may be.
        if words[begin:start] == masked[begin:start]:
            earlier.append(words[begin : start - 1])
        start = begin
    with_part = (text for text in earlier if vocabulary.parts_in(vocabulary.content(text)))
    return next(with_part, earlier[0] if earlier else "")


def _trails(after: str) -> bool:
    return bool(re.match(r"\W*(?:\w+ )?(?:or \w+|min\w*|max\w*)\W*(?:$|unless)", after, re.I))


def _under(measure: Measure, condition: Quantity) -> Measure:
    conditions = (*measure.meaning.conditions, condition)
    return replace(measure, meaning=replace(measure.meaning, conditions=conditions))


def _sentence_measure(
    path: Path, words: str, before: str, quantity: Quantity, after: str, vocabulary: Vocabulary
) -> Measure | None:
    after = re.split(r"\s(?:at|when|where|if|unless|corrected|which|that)\b", after, flags=re.I)[0]
    if quantity.unit is None:
        # A bare number means something only beside a name: "3.1 energy factor", "six rows".
        nouns = vocabulary.content(after)[:2]
        counted = next((a for a in vocabulary.attributes.values() if a.counts & set(nouns)), None)
        if counted and quantity.low == int(quantity.low) and quantity.low > 0:
            label = " ".join(("quantity", *after.split()[:2]))
            measure = labelled((*path, label), quantity, vocabulary)
            value = f"{quantity.text} {' '.join(after.strip(' -').split()[:2])}".strip(" .,")
            return replace(measure, value=value) if measure.key == counted.key else None
        if quantity.text[0].isalpha() and not quantity.bound:
            return None
        for label in (" ".join(after.split()[:2]), before):
            measure = labelled((label,), quantity, vocabulary)
            attribute = measure.meaning.attribute
            if (
                attribute
                and not attribute.counts
                and (not attribute.unit or measure.meaning.unit_printed or attribute.digitwise)
            ):
                return measure
        return None
    near = f"{before} {after}".replace(":", " ")
    if re.match(r" ?(?:x|by) ?$", after, re.I):
        near = f"{before} side1"
    elif re.fullmatch(r" ?(?:x|by) ?", before, re.I):
        near = f"{words[: quantity.start].rpartition(',')[2]} {after} side2"
    measure = labelled((*path, near), quantity, vocabulary)
    attribute = measure.meaning.attribute
    if attribute and not measure.meaning.named and quantity.dimension == "length":
        # An article on vents has many lengths that are not the vent's size.
        return replace(measure, meaning=replace(measure.meaning, attribute=None))
    if attribute is None or not measure.meaning.named:
        wider = labelled((*path, words), quantity, vocabulary)
        found = wider.meaning.attribute
        if found and not found.broad and wider.meaning.named and quantity.dimension != "length":
            meaning = replace(wider.meaning, parts=measure.meaning.parts)
            return replace(wider, meaning=replace(meaning, near_words=measure.meaning.near_words))
    return measure


def _is_refrigerant(quantity: Quantity, text: str, vocabulary: Vocabulary) -> bool:
    options = vocabulary.catalogue.choices["refrigerant"].options
    return (
        quantity.dimension == "thermal resistance"
        and bool(options.find(vocabulary.lexicon.terms(quantity.text)))
        and "insulat" not in text.lower()
    )


def _phrase_around(quantity: Quantity, text: str) -> tuple[int, int]:
    starts = [m.end() for m in _PHRASE_END.finditer(text, 0, quantity.start)]
    end = _PHRASE_END.search(text, quantity.end)
    return (starts[-1] if starts else 0), (end.start() if end else len(text))


def subject_of(sentence: str, vocabulary: Vocabulary) -> str:
    """What a sentence speaks of: the words before its colon or its verb."""
    match = re.match(r"([^:;]{2,70}?)(?::| - )", sentence)
    verb = vocabulary.language.modal.search(sentence) or re.search(
        r"\s(?:is|are|has|have)\s", sentence, re.I
    )
    if match and (not verb or match.end() <= verb.start() + 1):
        return match[1]
    return sentence[: verb.start()] if verb and verb.start() < 90 else ""


def blank_standards(text: str, vocabulary: Vocabulary) -> str:
    """The text with spaces in place of designations, whose numbers are not amounts."""
    for standard in find_standards(text, vocabulary.language):
        text = text[: standard.start] + " " * (standard.end - standard.start) + text[standard.end :]
    return text
