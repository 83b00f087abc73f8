"""What one cell of a schedule asks for."""

import re
from dataclasses import replace

from core.documents.model import Cell, Table
from core.review.cells import cell_measures
from core.review.circuits import are_swapped, swapped
from core.review.demands import Ask, Basis, Demand, Feature, Requirement, Settled, Sides
from core.review.grammar import picks, read_sentence, shorten
from core.review.labels import SIDE_WORDS, Path, Vocabulary, with_facet
from core.review.measures import Measure
from core.review.mentions import mentions
from core.review.places import Place, sentences
from core.review.schedules.forms import BRANCH_BREAKERS, breaker_counts

_LONGEST_VALUE = 5
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# What a spreadsheet makes of 1/2, 3/4 or 1-3.
_DATE = re.compile(
    rf"\d\d?-{_MONTH}(?:-\d{{2,4}})?|{_MONTH}-\d\d?|(?:19|20)\d\d-\d\d-\d\d(?:[ T][\d:]+)?"
    r"|\d\d?/\d\d?/20\d\d",
    re.I,
)
# Qualifiers that tell figures apart, but would only clutter a finding's name.
_UNSAID = (("medium", "water"),)
_TOTAL = re.compile(r"\b(?:total|combined|plant|system)\b", re.I)


def field_requirements(
    path: Path, text: str, place: Place, cell: Cell, table: Table, vocabulary: Vocabulary
) -> list[Requirement]:
    if vocabulary.language.blank.search(text):
        return []
    if path == (BRANCH_BREAKERS,):
        reason = "Count the submittal's branch breakers against the circuit table by eye."
        asks = [Ask(BRANCH_BREAKERS, breaker_counts(table, cell), Settled("review", reason))]
    else:
        asks = _asks(path, text, vocabulary)
    return [Requirement("schedule", " / ".join(path), place, ask) for ask in asks]


def _asks(path: Path, text: str, vocabulary: Vocabulary) -> list[Ask]:
    language, leaf = vocabulary.language, path[-1]
    name = shorten(leaf)
    if language.project_heading.search(leaf):
        reason = "It describes the project, not the product."
        return [Ask(name, text, Settled("not_applicable", reason))]
    if _DATE.fullmatch(text) and not re.search(r"(?i)\bdate", leaf):
        reason = "A spreadsheet seems to have turned this value into a date. Ask what was meant."
        return [Ask(_heading(path), text, Settled("review", reason))]
    if basis := _basis(path, text, vocabulary):
        return basis
    if language.notes_heading.search(leaf) or (
        language.description_heading.search(leaf) and len(path) == 1 and len(text.split()) > 1
    ):
        return [ask for part in sentences(text) for ask in read_sentence(part, (), vocabulary)]
    if language.unedited.search(text) and not re.search(r"\d ?\[", text):
        return read_sentence(text, path, vocabulary)
    # "NEMA" over "12", or "Port" over "Full", names an option only when the two are read together.
    measures = cell_measures(path, text, vocabulary)
    is_amount = any(m.key and not m.quantity.text[-1].isalnum() for m in measures)
    readings = (text,) if is_amount else (text, f"{leaf} {text}", f"{text} {leaf}")
    own = set(vocabulary.lexicon.terms(text))
    found = (
        [m for m in mentions(r, path, vocabulary) if own.intersection(m.terms)] for r in readings
    )
    named = picks(next(filter(None, found), []), text, path, vocabulary)
    if named:
        measures = [m for m in measures if m.key and not m.quantity.text[-1].isdigit()]
        measures = [m for m in measures if m.key != "voltage" or m.numbers]
        named = [replace(ask, name=_heading(path)) for ask in named] if len(named) == 1 else named
    if len(measures) > 1 and all(m.meaning.words & SIDE_WORDS for m in measures):
        return [Ask(_name(measures[0], path, 1), text, Sides(tuple(measures))), *named]
    if measures or named:
        return [*(Ask(_name(m, path, len(measures)), m.value, m) for m in measures), *named]
    if language.excluded.search(text):
        return [Ask(name, text, Settled("not_applicable", "The schedule does not ask for it."))]
    label = tuple(t for t in vocabulary.content(leaf) if t not in vocabulary.lexicon.soft)
    if language.included.search(text) and label:
        return [Ask(_heading(path), text, Feature((label,)))]
    if len(text.split()) > _LONGEST_VALUE:
        return read_sentence(text, path, vocabulary)
    wording = vocabulary.content(text) or vocabulary.lexicon.terms(text)
    subject = frozenset(term for part in path for term in vocabulary.content(part))
    return [Ask(_heading(path), text, Feature((wording,), subject))]


def _basis(path: Path, text: str, vocabulary: Vocabulary) -> list[Ask]:
    language, leaf = vocabulary.language, path[-1]
    model = bool(language.model_heading.search(leaf))
    if language.maker_heading.search(leaf) and not model:
        return [Ask("Manufacturer", text, Basis(text, is_model=False))]
    if not model and not language.basis_heading.search(leaf):
        return []
    if not model and not re.search(r"\d", text):
        return [Ask("Manufacturer", text, Basis(text, is_model=False))]
    both = not model or language.maker_heading.search(leaf)
    split = re.match(r"([A-Za-z&. ]{3,}?)[\s/,:#]+(?:model\W*)?(\S*\d.*)", text, re.I)
    if both and split:
        return [
            Ask("Manufacturer", split[1], Basis(split[1], is_model=False)),
            Ask("Model", split[2], Basis(split[2], is_model=True)),
        ]
    return [Ask("Model", text, Basis(text, is_model=True))]


def _heading(path: Path) -> str:
    return shorten(", ".join(part.lower() if part.isupper() else part for part in path[-2:]))


def _name(measure: Measure, path: Path, among: int) -> str:
    """The attribute with its qualifiers, or the heading where the vocabulary has no better."""
    meaning = measure.meaning
    if meaning.attribute is None or (meaning.attribute.broad and meaning.near_words - SIDE_WORDS):
        return _heading((*path[:-1], measure.name) if among > 1 else path)
    qualifiers = [
        " ".join(sorted(options))
        for key, options in meaning.facets.items()
        if (key != "extreme" or meaning.attribute.fixed) and (key, *options) not in _UNSAID
    ]
    qualifiers += [f"at {condition.text}" for condition in meaning.conditions]
    name = meaning.attribute.name
    return f"{name} ({', '.join(qualifiers)})" if qualifiers else name


def settle_totals(requirements: list[Requirement], units: int) -> list[Requirement]:
    """Set aside a total that is the sum of the figure for each of the row's several units."""
    measures = [r.ask.demand for r in requirements if isinstance(r.ask.demand, Measure)]
    counts = {units} | {
        r.ask.demand.quantity.high
        for r in requirements
        if isinstance(r.ask.demand, Measure) and re.fullmatch(r"(?i)qty\.?|quantity", r.label)
    }

    def is_sum(total: Demand) -> bool:
        return isinstance(total, Measure) and any(
            total.quantity.near(replace(each.quantity, high=each.quantity.high * count))
            for each in measures
            for count in counts
            if count > 1 and each is not total and each.key and each.key == total.key
        )

    summed = Settled("not_applicable", "It is the total of several units, each checked alone.")
    return [
        replace(r, ask=replace(r.ask, demand=summed))
        if _TOTAL.search(r.label) and is_sum(r.ask.demand)
        else r
        for r in requirements
    ]


def settle_circuits(requirements: list[Requirement]) -> list[Requirement]:
    """Make the hotter of an exchanger's circuits its hot one."""
    if not are_swapped(r.ask.demand for r in requirements if isinstance(r.ask.demand, Measure)):
        return requirements
    turned = []
    for requirement in requirements:
        if isinstance(demand := requirement.ask.demand, Measure):
            name = _name(swapped(demand), tuple(requirement.label.split(" / ")), 1)
            ask = replace(requirement.ask, demand=swapped(demand), name=name)
            requirement = replace(requirement, ask=ask)
        turned.append(requirement)
    return turned


def settle_extremes(requirements: list[Requirement]) -> list[Requirement]:
    """Decide whether "min." names a quantity or limits it.

    MIN. INPUT beside MAX. INPUT are two quantities. MIN. OUTPUT alone is the least output that
    will do.
    """
    measures = [r.ask.demand for r in requirements if isinstance(r.ask.demand, Measure)]
    limits: dict[str | None, set[str | None]] = {}
    for measure in measures:
        limits.setdefault(measure.key, set()).add(measure.meaning.limit)
    return [
        settle_extreme(r)
        if isinstance(m := r.ask.demand, Measure) and not limits[m.key] >= {"at_least", "at_most"}
        else r
        for r in requirements
    ]


def settle_extreme(requirement: Requirement) -> Requirement:
    """Take the label's "min." or "max." as the requirement's direction."""
    measure = requirement.ask.demand
    if not isinstance(measure, Measure) or not measure.meaning.limit:
        return requirement
    attribute = measure.meaning.attribute
    if attribute and attribute.fixed and measure.meaning.limit_is_near and not measure.in_prose:
        return requirement
    limit = measure.limit or (None if attribute and attribute.fixed else measure.meaning.limit)
    measure = replace(measure, limit=limit, meaning=with_facet(measure.meaning, "extreme", None))
    return replace(requirement, ask=replace(requirement.ask, demand=measure))
