"""The numbers in a sentence, each labelled by the words around it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from core.review.figures import take_figures
from core.review.labels import Path, Vocabulary
from core.review.lexicon import alternatives, fold
from core.review.measures import (
    Measure,
    labelled,
    limit_in,
    take_supply,
    take_tolerance,
    without_second_units,
)
from core.review.quantities import Limit, Quantity, share_units
from core.review.standards import find_standards

_NUMERIC = re.compile(r"\d|year|single|two|three|four|five|six|dual|eight|life ?time", re.I)
_PHRASE_END = re.compile(r"[;()]|,(?!\d)|\s(?:and|with|but|while)\s", re.I)
_EITHER_WAY = re.compile(r"±|\+ ?/ ?-|\bplus or minus\b|\bplus/minus\b", re.I)
_LABEL_END = re.compile(r"([^:;]{2,70}?)(?::(?!\d)|(?<!\d):| - )")
_RISE_ABOVE = re.compile(r"(?<=rise )(?:above|over)\b", re.I)
_CLASS_OF_DEGREES = re.compile(r"\bclass(?= \d{3} ?(?:°|deg|C\b))", re.I)
# More numbers than this are a table that was read as one paragraph.
_MOST_NUMBERS = 30


def sentence_measures(path: Path, text: str, vocabulary: Vocabulary) -> list[Measure]:
    """Read the quantities of a sentence, each labelled by the phrase that it stands in."""
    text = fold(text)
    if not _NUMERIC.search(text):
        return []
    return [replace(measure, in_prose=True) for measure in _Sentence(path, text, vocabulary).read()]


class _Sentence:
    def __init__(self, path: Path, text: str, vocabulary: Vocabulary) -> None:
        self._path, self._text, self._vocabulary = path, text, vocabulary
        self._figures, masked = take_figures(path, blank_standards(text, vocabulary), vocabulary)
        self._tolerance, masked = take_tolerance(masked)
        # With no figure before it, "±1%" is the figure.
        masked = blanked(_EITHER_WAY, masked)
        masked = _RISE_ABOVE.sub(lambda word: "at".ljust(len(word[0])), masked)
        masked = _CLASS_OF_DEGREES.sub("     ", masked)
        labels = (*path, subject_of(text, vocabulary))
        self._supply, self._masked = take_supply(labels, masked, False, vocabulary)
        self._cuts = list(_PHRASE_END.finditer(self._masked))
        found = islice(vocabulary.units.find(self._masked), _MOST_NUMBERS)
        shared = share_units([q for q in found if not self._is_refrigerant(q)], self._masked)
        measured = without_second_units([q for q in shared if q.unit], self._masked)
        bare = (quantity for quantity in shared if not quantity.unit)
        self._quantities = sorted((*measured, *bare), key=lambda quantity: quantity.start)
        self._words = self._masked
        for own in shared:
            if own.unit and own not in measured:  # the same amount in other units
                self._masked = self._masked[: own.start].ljust(own.end) + self._masked[own.end :]
            self._words = self._words[: own.start].ljust(own.end) + self._words[own.end :]
        self._subject = subject_of(self._words, vocabulary)

    def read(self) -> list[Measure]:
        measures: list[Measure] = []
        pending: list[Quantity] = []
        for index, quantity in enumerate(self._quantities):
            measure = self._measure(index, is_first=not measures)
            if self._is_condition(index, measure, measures):
                if quantity.unit and measures:
                    measures[-1] = _under(measures[-1], quantity)
                elif quantity.unit:
                    pending.append(quantity)
            elif measure:
                measures.append(_under(measure, *reversed(pending)))
                pending = []
        return [*self._with_supply(measures), *self._figures]

    def _around(self, quantity: Quantity) -> tuple[int, int]:
        start = max((cut.end() for cut in self._cuts if cut.end() <= quantity.start), default=0)
        ends = (cut.start() for cut in self._cuts if cut.start() >= quantity.end)
        return start, next(ends, len(self._text))

    def _own_span(self, index: int) -> tuple[int, int]:
        """The phrase of a quantity, short of its neighbours."""
        start, end = self._around(self._quantities[index])
        earlier, later = self._quantities[:index], self._quantities[index + 1 :]
        return max(start, earlier[-1].end if earlier else 0), min(
            end, later[0].start if later else end
        )

    def _is_condition(self, index: int, measure: Measure | None, earlier: list[Measure]) -> bool:
        """In "90% at 47 °F" the temperature is one. In "built for 30 psf" the load is not."""
        language, quantity = self._vocabulary.language, self._quantities[index]
        before = self._masked[self._own_span(index)[0] : quantity.start]
        if quantity.bound or not language.condition.search(before):
            return False
        if measure is None or not self._is_rating(measure) or language.premise.search(before):
            return True
        is_qualifier = measure.key in ("altitude", "temperature_rating", "ambient")
        if is_qualifier:
            has_other = any(own.unit for own in self._quantities if own is not quantity)
            return has_other or not language.capability.search(self._text)
        return any(other.key == measure.key for other in earlier)

    def _is_rating(self, measure: Measure) -> bool:
        """Whether it says how much the product can stand, of which more is never worse."""
        ratings = alternatives(self._vocabulary.language.source["ratings"])
        return measure.key in ratings and measure.meaning.named

    def _measure(self, index: int, is_first: bool) -> Measure | None:
        quantity, (begin, finish) = self._quantities[index], self._own_span(index)
        before, after = self._masked[begin : quantity.start], self._words[quantity.end : finish]
        labels = (*self._path, self._subject, *self._earlier_phrase(quantity))
        own = re.split(r"(?i)\s(?:at|when|where|if|unless|corrected|which|that)\b", after)[0]
        read = self._with_unit if quantity.unit else self._bare
        if (measure := read(labels, before, quantity, own)) is None:
            return None
        limit = self._limit(quantity, before, after, is_first)
        name = self._text[begin:finish].strip(" ,.:;-")
        return replace(measure, limit=limit, tolerance=self._tolerance, name=name)

    def _limit(self, quantity: Quantity, before: str, after: str, is_first: bool) -> Limit | None:
        start, end = self._around(quantity)
        if len(before) < quantity.start - start:
            before = re.sub(r"(?i)^\W*or \w+", "", before)  # It trails the number before.
        places = (
            " ".join(after.split()[:3]) if _trails(after) else "",
            before,
            self._words[end : end + 10] if _trails(self._words[end + 1 :]) else "",
            self._words[:start] if is_first else "",
        )
        limits = (limit_in(place, self._vocabulary) for place in places if place)
        return quantity.bound or next(filter(None, limits), None)

    def _earlier_phrase(self, quantity: Quantity) -> list[str]:
        """In "curb, galvanized, 18 in. tall" an earlier phrase says what the number is of."""
        vocabulary, earlier, start = self._vocabulary, [], self._around(quantity)[0]
        if re.match(r"(?i)\W*(?:\w+ )?tested\b", self._masked[start:]):
            return []  # It is said of the whole, not of the last thing in the list.
        while self._masked[:start].rstrip().endswith((",", "(")):
            begin = max((cut.end() for cut in self._cuts if cut.end() < start), default=0)
            # Another number's phrase is not this one's label, though a part that it names may be.
            if self._words[begin:start] == self._masked[begin:start]:
                earlier.append(self._words[begin : start - 1])
            start = begin
        if quantity.dimension == "flow":
            earlier = [text for text in earlier if not self._is_kind(text)]
        with_part = [text for text in earlier if vocabulary.parts_in(vocabulary.content(text))]
        return [text for text in (with_part or earlier)[:1] if text]

    def _is_kind(self, phrase: str) -> bool:
        """In "fan, direct drive, 900 cfm" the drive is one more property, and has no airflow."""
        terms = self._vocabulary.lexicon.terms(phrase)
        choices = self._vocabulary.choices_starting(terms)
        spans = (span for choice in choices for span in choice.options.spans(terms))
        return any((start, end) == (0, len(terms)) for start, end, _ in spans)

    def _bare(self, path: Path, before: str, quantity: Quantity, after: str) -> Measure | None:
        """A bare number means something only beside a name: "3.1 energy factor", "six rows"."""
        vocabulary = self._vocabulary
        after = re.sub(r"(?i)^ ?(?:\( *\) ?)?or (?:more|fewer) ", " ", after)
        nouns = set(vocabulary.content(re.split(r"(?i) (?:of|for|to|in|on) ", after)[0])[:2])
        counted = next((a for a in vocabulary.attributes.values() if a.counts & nouns), None)
        if counted and quantity.low == int(quantity.low) and quantity.low > 0:
            if vocabulary.language.not_a_count.match(after):
                return None
            label = " ".join(("quantity", *after.split()[:2]))
            measure = labelled((*path, label), quantity, vocabulary)
            value = f"{quantity.text} {' '.join(after.strip(' -').split()[:2])}".strip(" .,")
            return replace(measure, value=value) if measure.key == counted.key else None
        if quantity.text[0].isalpha() and not quantity.bound:
            return None
        for label in (" ".join(after.split()[:2]), before):
            measure = labelled((label,), quantity, vocabulary)
            attribute = measure.meaning.attribute
            if attribute is None or attribute.counts or attribute.key in ("voltage", "phase"):
                continue
            if not attribute.unit or measure.meaning.unit_printed or attribute.digitwise:
                return measure
        is_limit = not after.strip(" .") and limit_in(before, vocabulary) and self._subject
        named = labelled((self._subject,), quantity, vocabulary) if is_limit else None
        return named if named and not named.quantity.unit else None

    def _with_unit(self, path: Path, before: str, quantity: Quantity, after: str) -> Measure:
        vocabulary = self._vocabulary
        near = f"{before} {after}".replace(":", " ")
        if re.match(r" ?(?:x|by) ?$", after, re.I):
            near = f"{before} side1"
        elif re.fullmatch(r" ?(?:x|by) ?", before, re.I):
            near = f"{self._words[: quantity.start].rpartition(',')[2]} {after} side2"
        measure = labelled((*path, near), quantity, vocabulary)
        if (attribute := measure.meaning.attribute) and measure.meaning.named:
            # Under "Insulation class", a "115 °C rise" is still a rise.
            is_far = attribute.vocabulary.isdisjoint(vocabulary.content(near))
            alone = labelled((near,), quantity, vocabulary) if is_far else measure
            return alone if alone.key == "temperature_rise" else measure
        said = self._text[slice(*self._around(quantity))]
        for implied in self._implied_names(quantity, f"{path[-1]} {said}"):
            if (named := labelled((*path, f"{implied} {near}"), quantity, vocabulary)).key:
                return replace(named, meaning=replace(named.meaning, named=True))
        if quantity.dimension == "length":
            # An article on vents has many lengths that are not the vent's size.
            return replace(measure, meaning=replace(measure.meaning, attribute=None))
        wider = labelled((*path, self._words), quantity, vocabulary)
        found, own = wider.meaning.attribute, measure.meaning
        if found and not found.broad and wider.meaning.named:
            meaning = replace(wider.meaning, parts=own.parts, near_words=own.near_words)
            return replace(wider, meaning=meaning)
        return measure

    def _implied_names(self, quantity: Quantity, near: str) -> Iterator[str]:
        """A 14" curb is that high, and 2" of foam that thick."""
        for dimension, pattern, name in self._vocabulary.language.source["implied_names"]:
            if dimension == quantity.dimension and re.search(pattern, near, re.I):
                yield name

    def _with_supply(self, measures: list[Measure]) -> list[Measure]:
        for part in self._supply:
            start, end = self._around(part.quantity)
            rated = [i for i, m in enumerate(measures) if m.quantity.start < part.quantity.start]
            before = self._text[start : part.quantity.start]
            if rated and self._vocabulary.language.condition.search(before):
                measures[rated[-1]] = _under(measures[rated[-1]], part.quantity)
            else:
                near = self._vocabulary.meaning((*self._path, self._words[start:end]))
                meaning = replace(part.meaning, parts=near.parts or part.meaning.parts)
                measures.append(replace(part, meaning=meaning))
        return measures

    def _is_refrigerant(self, quantity: Quantity) -> bool:
        options = self._vocabulary.catalogue.choices["refrigerant"].options
        return (
            quantity.dimension == "thermal resistance"
            and bool(options.find(self._vocabulary.lexicon.terms(quantity.text)))
            and "insulat" not in self._text.lower()
        )


def _trails(after: str) -> bool:
    return bool(re.match(r"\W*(?:\w+ )?(?:or \w+|min\w*|max\w*)\W*(?:$|unless)", after, re.I))


def _under(measure: Measure, *conditions: Quantity) -> Measure:
    meaning = replace(measure.meaning, conditions=(*measure.meaning.conditions, *conditions))
    return replace(measure, meaning=meaning) if conditions else measure


def subject_of(sentence: str, vocabulary: Vocabulary) -> str:
    """What a sentence speaks of: the words before its colon or its verb."""
    match = _LABEL_END.match(sentence)
    verb = vocabulary.language.modal.search(sentence) or re.search(
        r"\s(?:is|are|has|have)\s", sentence, re.I
    )
    if match and (not verb or match.end() <= verb.start() + 1):
        return match[1]
    return sentence[: verb.start()] if verb and verb.start() < 90 else ""


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces in place of each match, so that nothing else moves."""
    return pattern.sub(lambda found: " " * len(found[0]), text)


def blank_standards(text: str, vocabulary: Vocabulary) -> str:
    """The text with spaces in place of designations, whose numbers are not amounts."""
    for standard in find_standards(text, vocabulary.language):
        text = text[: standard.start].ljust(standard.end) + text[standard.end :]
    return text
