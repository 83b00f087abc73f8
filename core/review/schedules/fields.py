"""What one cell of a schedule asks for."""

import re
from dataclasses import replace

from core.review.cells import cell_measures
from core.review.demands import Ask, Basis, Feature, Requirement, Settled, Sides
from core.review.duty_points import duty_pressures
from core.review.grammar import picks, read_sentence, shorten
from core.review.labels import SIDE_WORDS, Path, Vocabulary
from core.review.measures import Measure
from core.review.mentions import mentions
from core.review.places import Place, sentences

_LONGEST_VALUE = 5
_WORD = re.compile(r"[A-Z]*[AEIOUY][A-Z]*")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# What a spreadsheet makes of 1/2, 3/4 or 1-3.
_DATE = re.compile(
    rf"\d\d?-{_MONTH}(?:-\d{{2,4}})?|{_MONTH}-\d\d?|(?:19|20)\d\d-\d\d-\d\d(?:[ T][\d:]+)?"
    r"|\d\d?/\d\d?/20\d\d",
    re.I,
)
# Qualifiers that tell figures apart, but would only clutter a finding's name.
_UNSAID = (("medium", "water"),)


def field_requirements(
    path: Path, text: str, place: Place, vocabulary: Vocabulary
) -> list[Requirement]:
    if vocabulary.language.blank.search(text):
        return []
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
    measures = [*measures, *duty_pressures(measures, text, vocabulary)]
    is_amount = any(m.key and not m.quantity.text[-1].isalnum() for m in measures)
    readings = (text,) if is_amount else (text, f"{leaf} {text}", f"{text} {leaf}")
    own = set(vocabulary.lexicon.terms(text))
    found = (
        [m for m in mentions(r, path, vocabulary) if own.intersection(m.terms)] for r in readings
    )
    named = picks(next(filter(None, found), []), text, path, vocabulary)
    if named:
        # The option's words are a demand of their own, not the name of the number beside them.
        measures = [
            replace(m, meaning=replace(m.meaning, near_words=m.meaning.near_words - own))
            for m in measures
        ]
        measures = [m for m in measures if m.key and not m.quantity.text[-1].isdigit()]
        measures = [m for m in measures if m.key != "voltage" or m.numbers]
        named = [replace(ask, name=_heading(path)) for ask in named] if len(named) == 1 else named
    if len(measures) > 1 and all(m.meaning.words & SIDE_WORDS for m in measures):
        return [Ask(name_of(measures[0], path, 1), text, Sides(tuple(measures))), *named]
    if measures or named:
        return [*(Ask(name_of(m, path, len(measures)), m.value, m) for m in measures), *named]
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
    """A sheet's capitals are lowered, but for those of words with no vowel: DX, CHW, MBH."""
    parts = (_WORD.sub(lambda w: w[0].lower(), p) if p.isupper() else p for p in path[-2:])
    return shorten(", ".join(parts))


def name_of(measure: Measure, path: Path, among: int) -> str:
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
