"""What a label says a number is: its attribute, unit, qualifiers and conditions."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

from core.review.catalogue import Attribute, Catalogue, Choice, Family
from core.review.lexicon import Terms
from core.review.quantities import Limit, Quantity, Unit
from core.review.segments import ACOUSTIC, Segment, SegmentReader

Path = tuple[str, ...]
"""A label from its widest heading down to the words nearest the value."""

# How much a word counts towards an attribute: in the nearest part of the path, one up, further.
_NEARNESS = (1.0, 0.6, 0.45)
_UNIT_HINT, _UNIT_ALONE, _FAMILY, _FAR_AT_MOST = 0.5, 0.3, 0.2, 0.9
_SHORTEST_SENTENCE = 12
_NAMING_HINTS = ("_fault", "_bhp")
SIDE_WORDS = frozenset({"side1", "side2", "side3"})
"""They stand for the sides of "14 x 13" where no label names them."""
SIDES = {"l": "length", "w": "width", "h": "height", "d": "depth"}
_BAND = re.compile(r"63|62\.5|125|250|500|[1248]000|[1248]k", re.I)
_BARE_NUMBER = re.compile(r"-?\d*\.?\d+\"?|\d/\d\"?")
_LIMIT_WORDS: dict[str, Limit] = {"minimum": "at_least", "maximum": "at_most"}


@dataclass(frozen=True, slots=True)
class Meaning:
    attribute: Attribute | None
    unit: Unit | None
    """Printed with the value or in the label; otherwise the attribute's usual one."""
    unit_printed: bool = True
    unit_text: str = ""
    """The unit as the label prints it."""
    facets: dict[str, frozenset[str]] = field(default_factory=dict)
    conditions: tuple[Quantity, ...] = ()
    """Numbers in the label: "at 47 °F"."""
    parts: frozenset[str] = frozenset()
    """The parts of the product that the nearest heading names."""
    words: frozenset[str] = frozenset()
    """The terms that nothing above accounts for."""
    near_words: frozenset[str] = frozenset()
    """Those of `words` that stand nearest the value."""
    terms: frozenset[str] = frozenset()
    wording: frozenset[str] = frozenset()
    """All the telling terms that stand nearest the value."""
    limit: Limit | None = None
    """What "min." or "max." in the label would mean as a direction."""
    limit_is_near: bool = False
    is_primary: bool = False
    """It is called rated, design or selected."""
    is_echo: bool = False
    """It is called requested or calculated."""
    named: bool = True
    """False when only the unit or a distant heading suggests the attribute."""


def _is_title(terms: Terms) -> bool:
    return len(terms) > 3 or any(re.search(r"[a-z]\d|\d[a-z]", term) for term in terms)


class Vocabulary:
    """The catalogue as it applies to one family, with a memory of the labels that it has read."""

    def __init__(self, catalogue: Catalogue, family: Family) -> None:
        self.catalogue, self.family = catalogue, family
        self.lexicon, self.units = catalogue.lexicon, catalogue.units
        self.language = catalogue.language
        self.attributes = catalogue.attributes_for(family)
        names = [terms for name in family.names if (terms := self.content(name))]
        heads = Counter(terms[-1] for terms in names)
        self.own_names = frozenset(
            terms[-1]
            for terms in (*names, self.content(family.name))
            if terms and not self.units.spelled(terms[-1])
            if len(terms) == 1 or heads[terms[-1]] > 1 or terms == self.content(family.name)
        ) - {"air", "gas", "volum", "outdoor", "water"}
        """The nouns that the equipment itself goes by."""
        self.own_names |= {term for part in family.body for term in self.content(part)}
        self._patterns: dict[str, list[tuple[int, Attribute, frozenset[str]]]] = {}
        for rank, attribute in enumerate(self.attributes.values()):
            for pattern in attribute.says:
                self._patterns.setdefault(max(pattern - {"_family", "_alone"}), []).append(
                    (rank, attribute, pattern)
                )
        self._choices: dict[str, list[Choice]] = {}
        for choice in catalogue.choices.values():
            for term in choice.options.first_terms():
                self._choices.setdefault(term, []).append(choice)
        known = frozenset[str]().union(*(a.vocabulary for a in self.attributes.values()))
        segments = SegmentReader(catalogue, known)
        self.unit_in = segments.unit_in
        self._cell_rewrites = [
            (re.compile(label, re.I), re.compile(pattern, re.I), plain)
            for label, pattern, plain in self.language.source["cell_rewrites"]
        ]
        self._sentence_rewrites = self.language.rewrites("sentence_rewrites")
        self.meaning = lru_cache(maxsize=None)(self._meaning)
        self._segment = lru_cache(maxsize=None)(segments.read)

    def content(self, text: str) -> Terms:
        return self.lexicon.content(self.lexicon.terms(text))

    def plain_cell(self, path: Path, text: str) -> str:
        """The cell with the trade's shorthand spelled out."""
        for label, pattern, plain in self._cell_rewrites:
            if pattern.search(text) and label.search(" ".join(path[-2:])):
                text = pattern.sub(plain, text).strip()
        return text

    def plain_sentence(self, text: str) -> str:
        """What a submittal states now, with each figure beside its own name."""
        if len(text) < _SHORTEST_SENTENCE:
            return text
        text = self.language.superseded.sub(" ", text)
        for pattern, plain in self._sentence_rewrites:
            text = pattern.sub(plain, text)
        return text

    def usual_conditions(self, key: str | None) -> Iterable[Quantity]:
        """What a figure is rated at unless a document says otherwise."""
        return self.units.find(self.family.rated_at.get(key or "", ""))

    def parts_in(self, terms: Terms) -> frozenset[str]:
        return frozenset(self.catalogue.parts.find(terms))

    def part_names(self, parts: Iterable[str]) -> str:
        return " ".join(sorted(self.catalogue.part_names[part] for part in parts))

    def choices_starting(self, terms: Terms) -> list[Choice]:
        """The choices that have an option which starts with one of the terms."""
        return list(dict.fromkeys(c for term in terms for c in self._choices.get(term, ())))

    def same_parts(self, parts: Iterable[str]) -> frozenset[str]:
        """The parts with every other name that they go by."""
        return frozenset(parts).union(*(self.catalogue.same_part.get(part, ()) for part in parts))

    def _fitted(self, attribute: Attribute, unit: Unit | None) -> tuple[Unit | None] | None:
        """The unit as this attribute would read it, or None if it cannot."""
        usual = attribute.unit
        if unit is None:
            return (usual,)
        if usual is None:
            if unit.dimension == "percent" and (attribute.ratio or attribute.fraction):
                return (unit,)
            return (None,) if unit.dimension == "energy ratio" and not attribute.counts else None
        if unit.dimension == usual.dimension:
            return (unit,)
        meant = self.units.stands_for.get(usual.dimension, {}).get(unit.name)
        if meant and self.units.by_name[meant].hints == usual.hints:
            return (self.units.by_name[meant],)
        return None

    def _recognise(
        self, segments: list[Segment], unit: Unit | None
    ) -> tuple[Attribute | None, Unit | None, float]:
        """The attribute whose wording weighs most in the label."""
        weights = {"_family": _FAMILY}
        hints = [t for hint in (unit.hints if unit else ()) for t in self.lexicon.phrase(hint)]
        # "AIC" over "22,000 A" still says what kind of amperes they are.
        headed = next((segment.unit for segment in segments if segment.unit), None)
        if (
            unit
            and headed
            and headed.dimension == unit.dimension
            and headed.name not in self.family.units
        ):
            hints += [hint for hint in headed.hints if hint in _NAMING_HINTS]
        weights |= dict.fromkeys(hints, _UNIT_HINT)
        worded = [segment for segment in segments if self.lexicon.content(segment.terms)]
        for distance, segment in reversed(list(enumerate(worded))):
            weights |= dict.fromkeys(segment.terms, _NEARNESS[min(distance, 2)])
        if worded and "at" in worded[0].terms:
            # What follows "at" is a condition: "throw at max. height" is no height.
            own, place = worded[0].terms, worded[0].terms.index("at")
            if set(self.lexicon.content(own[:place])) - self.lexicon.neutral:
                weights |= dict.fromkeys(set(own[place:]) - set(own[:place]), _NEARNESS[2])
        if unit:
            weights["*"] = _UNIT_ALONE
        if worded and len(self.lexicon.content(worded[0].terms)) == 1:
            weights["_alone"] = 0
        nearest = {*(worded[0].terms if worded else ()), *hints}
        telling = set(self.lexicon.content(tuple(nearest))) - self.lexicon.neutral
        best: tuple[float, Attribute | None, Unit | None] = (0, None, unit)
        for term in weights:
            for rank, attribute, pattern in self._patterns.get(term, ()):
                if not pattern <= weights.keys() or any(u <= nearest for u in attribute.unless):
                    continue
                fitted = self._fitted(attribute, unit)
                converted = fitted is not None and unit is not None and fitted[0] != unit
                if fitted is None or (converted and pattern == {"*"}):
                    continue
                # With no unit to go by, a distant heading must not name the number.
                if unit is None and telling and not pattern & nearest:
                    facets = self._facets(attribute, worded[:1])
                    if not facets and not pattern & set(worded[1].terms if worded[1:] else ()):
                        continue
                    if not facets and attribute.unit is None:
                        continue
                near = sum(weights[t] for t in pattern if t in nearest or t in ("*", "_family"))
                far = sum(map(weights.__getitem__, pattern)) - near
                # However long a heading's wording, it yields to a label that names itself.
                score = near + min(far, _FAR_AT_MOST) + far / 100
                score -= 0.05 * converted + rank * 1e-5
                if score > best[0]:
                    best = (score, attribute, fitted[0])
        return best[1], best[2], best[0]

    def _facets(
        self, attribute: Attribute | None, segments: list[Segment]
    ) -> dict[str, frozenset[str]]:
        """For each facet, what the nearest heading that speaks of it says."""
        facets = self.catalogue.facets
        found = {}
        own = attribute.facets if attribute else ()
        for key in dict.fromkeys((*own, *(k for k in facets if facets[k].of_unit))):
            tacit = facets[key].tacit
            # Any figure may stand in a column for "Standby" or "Propane".
            headings = (s for s in segments[1:] if len(self.lexicon.content(s.terms)) == 1)
            for segment in segments if key in own or not attribute else headings:
                named = facets[key].options.find(segment.terms)
                named += facets[key].options.find(self.lexicon.content(segment.terms))
                options = {self.family.same.get(option, option) for option in named}
                marked = options.difference(tacit)
                if len(options) > 1 and "and" in segment.terms and key != "service":
                    continue  # "Evaporator and condenser" heads both.
                if marked or (options and key not in found):
                    found[key] = frozenset(marked or options)
                # The "heat" of "heat input" still leaves open what the heat is for.
                if marked or (options and key != "duty"):
                    break
        return found

    @staticmethod
    def _is_telling(unit: Unit | None) -> bool:
        """Whether the unit is used for one attribute only, as cfm and hp are."""
        return unit is not None and unit.name in ("cfm", "gpm", "hp", "bhp", "tons")

    def _label_unit(self, segments: list[Segment]) -> Unit | None:
        """The nearest unit, unless it heads a group in which this label is a count or an index."""
        for distance, segment in enumerate(segments):
            if segment.unit:
                own = self._recognise(segments[:1], None)[0] if distance else None
                is_index = own and own.unit is None and not self._fitted(own, segment.unit)
                return None if is_index else segment.unit
        return None

    def _spell_letter(self, path: Path) -> Path:
        """Spell out an octave band, and a lone letter: a side among sizes, otherwise a unit."""
        if any(map(_BAND.fullmatch, path)) and ACOUSTIC.search(" ".join(path)):
            bands = (
                f"{p.lower().replace('k', '000')} Hz" if _BAND.fullmatch(p) else p for p in path
            )
            return ("sound, dB", *bands)
        letter = path[-1].strip(' ."').lower() if len(path) > 1 or path in (("Ø",), ("φ",)) else ""
        if len(letter) != 1:
            return path
        above = [self._segment(part) for part in path[:-1]]
        if letter not in "øφ" and any(
            s.unit.dimension == "length" if s.unit else "dimension" in s.terms for s in above
        ):
            return (*path[:-1], SIDES.get(letter, f"dimension{letter}"))
        return (*path[:-1], "phase" if letter in "øφ" else f"({letter.upper()})")

    def _spell_direction(self, path: Path) -> Path:
        """Under "MBH", a column "IN" is the input and not a figure in inches."""
        word = path[-1].strip(" .").lower() if len(path) > 1 else ""
        unit = self._segment(path[-2]).unit if word in ("in", "out") else None
        return (*path[:-1], f"{word}put") if unit and "_thermal" in unit.hints else path

    def _spell_condition(self, path: Path) -> Path:
        """A column "0.25" under "Static pressure (in. w.g.)" holds figures at that pressure."""
        for index, (heading, number) in enumerate(pairwise(path)):
            if not _BARE_NUMBER.fullmatch(number) or not self.language.varied.search(heading):
                continue
            varied = self.language.varied.split(heading, maxsplit=1)[0]
            unit = self.meaning((heading[len(varied) :],)).unit
            if unit:
                at = f"at {number.rstrip(chr(34))} {unit.name}"
                return (*path[:index], *filter(None, [varied.strip()]), at, *path[index + 2 :])
        return path

    def _meaning(self, path: Path, unit: Unit | None = None) -> Meaning:
        """Read a label, given the unit that is printed with the value, if any."""
        path = self._spell_condition(self._spell_direction(self._spell_letter(path)))
        segments = [self._segment(text) for text in reversed(path)]
        unit = unit or self._label_unit(segments)
        if unit and unit.name in self.family.units:
            unit = self.units.by_name[self.family.units[unit.name]]
        attribute, fitted, weight = self._recognise(segments, unit)
        if attribute and attribute.key in self.family.same:
            attribute = self.attributes[self.family.same[attribute.key]]
        facets = self._facets(attribute, segments)
        if attribute and "duty" in attribute.facets and unit and "cooling" in unit.hints:
            facets.setdefault("duty", frozenset({"cooling"}))
        if "heating" in facets.get("duty", ()) and attribute and attribute.key == "capacity":
            facets.pop("portion", None)  # All heating is sensible.
        rests = [self._unexplained(segment, attribute) for segment in segments]
        named = (self.parts_in(rest) for rest in rests)
        limits = (
            limit
            for segment in segments
            for word, limit in _LIMIT_WORDS.items()
            if word in segment.terms
        )
        worded = next((i for i, s in enumerate(segments) if self.lexicon.content(s.terms)), 0)
        near = rests[worded] if rests else ()
        if worded and attribute and _is_title(segments[worded].terms):
            # Over a lone "Lumens" or "RPM", a page's title adds nothing but the parts it names.
            near = tuple(self.parts_in(near) | self.lexicon.secondary.intersection(near))
        return Meaning(
            attribute=attribute,
            unit=fitted,
            named=weight > _UNIT_HINT + 0.05
            or bool(
                attribute
                and segments
                and (self._is_telling(unit) or not self.lexicon.content(segments[0].terms))
            ),
            unit_printed=unit is not None,
            unit_text=next((s.printed for s in segments if s.unit and len(s.printed) < 9), ""),
            facets=facets,
            conditions=tuple(c for segment in segments for c in segment.conditions),
            parts=next(filter(None, named), frozenset()),
            words=frozenset().union(*rests),
            near_words=frozenset(near),
            terms=frozenset(term for segment in segments for term in segment.terms),
            wording=frozenset(self.lexicon.content(segments[worded].terms if segments else ()))
            - self.lexicon.neutral,
            limit=next(limits, None),
            is_primary=bool(segments)
            and not self.lexicon.primary.isdisjoint(segments[worded].terms),
            is_echo=bool(segments) and not self.lexicon.echoed.isdisjoint(segments[worded].terms),
            limit_is_near=bool(segments)
            and not {"minimum", "maximum"}.isdisjoint(segments[worded].terms),
        )

    def _unexplained(self, segment: Segment, attribute: Attribute | None) -> Terms:
        terms = self.lexicon.content(segment.terms)
        explained = set(self.lexicon.neutral | self.own_names)
        if attribute:
            parts = self.parts_in(terms) if attribute.broad else frozenset()
            explained |= attribute.vocabulary - parts
            for key in attribute.facets:
                for start, end, _ in self.catalogue.facets[key].options.spans(segment.terms):
                    explained.update(segment.terms[start:end])
        return tuple(term for term in terms if term not in explained)


def with_facet(meaning: Meaning, key: str, option: str | None) -> Meaning:
    facets = {other: options for other, options in meaning.facets.items() if other != key}
    return replace(meaning, facets=facets | ({key: frozenset({option})} if option else {}))
