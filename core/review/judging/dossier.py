"""Everything that a submittal says about one unit, indexed for each kind of question."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.review.catalogue import Choice
from core.review.cells import cell_measures
from core.review.circuits import are_swapped, swapped
from core.review.duty_points import duty_pressures
from core.review.figures import take_figures
from core.review.labels import Path, Vocabulary
from core.review.lexicon import Terms
from core.review.measures import Measure
from core.review.mentions import Mention, leading_name, mentions, of_owner, owner_of, phrases
from core.review.prose import sentence_measures, subject_of
from core.review.standards import Standard, find_standards
from core.review.submittals.selection import Selection
from core.review.submittals.statements import Statement
from core.review.tags import looks_like_model

FLOWS = ("water_flow", "airflow")
_LEADING_CELLS = 4
_WORD = re.compile(r"[A-Za-z]{2}|[A-Za-z]-?\d")


@dataclass(frozen=True, slots=True)
class Reading:
    """A statement in the vocabulary's terms."""

    measures: tuple[Measure, ...]
    terms: Terms = ()
    """What it affirms, in order: its nearest label, then its text."""
    denied: frozenset[str] = frozenset()
    context: frozenset[str] = frozenset()
    """The terms of its headings."""
    named: tuple[tuple[Mention, bool], ...] = ()
    """Each with whether it is affirmed."""
    standards: tuple[Standard, ...] = ()
    duty: tuple[Measure, ...] = ()
    """The pressure at which it gives a flow."""


@dataclass(frozen=True, slots=True)
class Fact:
    measure: Measure
    statement: Statement


class Readings:
    """Reads each statement once, however many units it holds for."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._breadths: dict[Statement, int] = {}
        self._known: dict[tuple[object, ...], Reading] = {}

    def of(self, statement: Statement) -> Reading:
        key = (statement.path, statement.text, statement.in_prose)
        if key not in self._known:
            self._known[key] = self._read(statement)
        return self._known[key]

    def breadth(self, lane: list[Statement]) -> int:
        """How many attributes a row or column gives."""
        if lane and lane[0] not in self._breadths:
            self._breadths[lane[0]] = len({m.key for s in lane for m in self.of(s).measures})
        return self._breadths[lane[0]] if lane else 0

    def _read(self, statement: Statement) -> Reading:
        vocabulary, path, text = self.vocabulary, statement.path, statement.text
        read = sentence_measures if statement.in_prose else cell_measures
        now = vocabulary.plain_sentence(text)
        measures = () if path in (("Model",), ("Tag",)) else tuple(read(path, now, vocabulary))
        measures += () if statement.in_prose else tuple(take_figures(path, text, vocabulary)[0])
        label = vocabulary.content(path[-1]) if path and not statement.in_prose else ()
        context = frozenset(term for part in path[-2:] for term in vocabulary.content(part))
        if not _WORD.search(text):
            # "NEMA" over "12" names an option only when the two are read together.
            coded = (
                mentions(f"{path[-1]} {text}", path, vocabulary) if label and len(text) < 4 else ()
            )
            whole = tuple((mention, True) for mention in coded if text.lower() in mention.terms)
            return Reading(measures, label, context=context, named=whole)
        subject = subject_of(text, vocabulary) or leading_name(text)
        terms, denied, named = list(label), set[str](), []
        for span in phrases(text):
            phrase = text[slice(*span)]
            negation = vocabulary.language.negation.search(
                re.sub(r"(?i)\bno[.-]|\bnon-?\w", "___", phrase)
            )
            cut = negation.start() if negation else len(phrase)
            terms += vocabulary.content(phrase[:cut])
            denied.update(vocabulary.content(phrase[cut:]))
            for piece, affirmed in ((phrase[:cut], True), (phrase[cut:], False)):
                found = mentions(piece, (*path, subject), vocabulary) if piece else []
                if found:
                    found = of_owner(found, piece, owner_of(text, span[0]), vocabulary)
                named += [(mention, affirmed) for mention in found]
        labelled = f"{path[-1]} {text}" if label and len(path[-1]) < 30 else text
        standards = find_standards(labelled, vocabulary.language)
        duty = tuple(duty_pressures(measures, now, vocabulary))
        return Reading(
            measures, tuple(terms), frozenset(denied), context, tuple(named), standards, duty
        )


class Dossier:
    def __init__(
        self, statements: Sequence[Statement], selection: Selection, readings: Readings
    ) -> None:
        self.selection, self.readings = selection, readings
        self.vocabulary = readings.vocabulary
        self.statements = statements
        self.facts: dict[str | None, list[Fact]] = {}
        self._by_dimension: dict[str | None, list[Fact]] = {}
        self._by_label: dict[str, list[Fact]] = {}
        self._by_term: dict[str, list[Statement]] = {}
        self.named: dict[Choice, list[tuple[Mention, bool, Statement]]] = {}
        self.standards: list[tuple[Standard, Statement]] = []
        indexed = set()
        turned = are_swapped(m for s in statements for m in readings.of(s).measures)
        for statement in statements:
            if statement.supply == "incidental":
                continue
            reading = readings.of(statement)
            # A catalogue's "110 cfm at 0.1 in." is a rating point, and not this unit's duty.
            is_own = (statement.tags or statement.page_tags) and not statement.tabulated
            for measure in (*reading.measures, *(reading.duty if is_own else ())):
                fact = Fact(swapped(measure) if turned else measure, statement)
                self.facts.setdefault(measure.key, []).append(fact)
                self._by_dimension.setdefault(measure.quantity.dimension, []).append(fact)
                for term in measure.meaning.wording:
                    self._by_label.setdefault(term, []).append(fact)
            for mention, affirmed in reading.named:
                self.named.setdefault(mention.choice, []).append((mention, affirmed, statement))
            self.standards += [(standard, statement) for standard in reading.standards]
            # A column of numbers repeats its heading; once is enough to find it by.
            wording = (reading.terms, reading.denied, statement.supply, statement.models)
            if wording not in indexed:
                indexed.add(wording)
                for term in {*reading.terms, *reading.denied}:
                    self._by_term.setdefault(term, []).append(statement)

    def of_dimension(self, dimension: str | None) -> list[Fact]:
        return self._by_dimension.get(dimension, [])

    def labelled(self, terms: Iterable[str]) -> list[Fact]:
        """The facts whose nearest label has any of the terms."""
        found = (fact for term in sorted(terms) for fact in self._by_label.get(term, ()))
        return list({id(fact): fact for fact in found}.values())

    def holding(self, terms: Iterable[str]) -> list[Statement]:
        """The statements that hold any of the terms."""
        return list({id(s): s for term in terms for s in self._by_term.get(term, ())}.values())

    def rarity(self, term: str) -> float:
        return 1 / (1 + len(self._by_term.get(term, ())) / 8)

    def spelled(self, term: str) -> str:
        """The submittal's spelling of a long word that the requirement mistypes by a letter."""
        if len(term) < 8 or term in self._by_term or not term.isalpha():
            return term
        alike = [t for t in self._by_term if t[:3] == term[:3] and abs(len(t) - len(term)) <= 1]
        if not alike:
            return term
        from rapidfuzz.distance import OSA

        return next((other for other in alike if OSA.distance(term, other) == 1), term)

    def flows_beside(self, statement: Statement) -> list[Fact]:
        """The flows in the same table and under the same headings."""
        return self._flows.get((statement.listing, statement.path[:-1]), [])

    def flows_in_row(self, statement: Statement) -> list[Fact]:
        readings = ((cell, self.readings.of(cell)) for cell in statement.row[:_LEADING_CELLS])
        return [Fact(m, cell) for cell, read in readings for m in read.measures if m.key in FLOWS]

    @cached_property
    def _flows(self) -> dict[tuple[int, Path], list[Fact]]:
        groups: dict[tuple[int, Path], list[Fact]] = {}
        for fact in (fact for key in FLOWS for fact in self.facts.get(key, ())):
            if fact.statement.listing:
                groups.setdefault((fact.statement.listing, fact.statement.path[:-1]), []).append(
                    fact
                )
        return groups

    @cached_property
    def duties(self) -> frozenset[str]:
        """What the submitted capacities are for."""
        duties = (f.measure.meaning.facets.get("duty", ()) for f in self.facts.get("capacity", ()))
        return frozenset[str]().union(*duties)

    @cached_property
    def candidates(self) -> list[str]:
        return self.selection.candidates

    def only_some_models(self, statement: Statement) -> bool:
        """Whether a sentence, or the one that it continues, holds for some of the models only."""
        if not self.candidates or statement.models:
            return False
        repeats = (other for other in self.statements if other.text == statement.text)
        text = " ".join(f"{' '.join(s.path[-1:])} {s.text}" for s in repeats).lower()
        named = [
            model for model in self.candidates if looks_like_model(model) and model.lower() in text
        ]
        return 0 < len(named) < len(self.candidates)
