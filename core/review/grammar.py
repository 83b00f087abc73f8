"""A sentence of a specification or a note, split into the single things that it asks for."""

import re
from dataclasses import replace

from core.review.demands import Ask, Feature, Listing, Pick, Settled
from core.review.labels import Path, Vocabulary
from core.review.lexicon import Terms, fold
from core.review.measures import Measure
from core.review.mentions import Mention, mentions, phrases
from core.review.prose import sentence_measures, subject_of
from core.review.standards import Standard, find_standards

_METRIC_BRACKET = re.compile(
    r"(?<=[\w.\"')]) ?\[[\d.,/ -]+ ?(?:mm|cm|m|kg|kpa|pa|kw|w|l/s|l|°?c|deg c|degrees c|bar)\]",
    re.I,
)
_ASIDE = re.compile(
    r",? unless otherwise \w+|,? as (?:a minimum|indicated|scheduled|shown)\b", re.I
)
_LEADING_VERB = re.compile(
    r"^\W*(?:(?:shall|must|will|be|is|are|provide[ds]?|furnish(?:ed)?|include[ds]?|have|has|"
    r"equip(?:ped)?|fitted|complete|suitable|designed|rated|capable|same as above|an?|the|each|"
    r"units?|with|for|of|by|to|and|also|in addition)\b\W*)*",
    re.I,
)
# More phrases than this are a narrative, which is one requirement, not a list of many.
_MOST_FEATURES = 6
_LONGEST_NAME = 70


def shorten(text: str, longest: int = _LONGEST_NAME) -> str:
    text = text.strip(" ,.;:-")
    text = text.capitalize() if text.isupper() and len(text) > 5 else text[:1].upper() + text[1:]
    return text if len(text) <= longest else text[:longest].rpartition(" ")[0] + "…"


def read_sentence(sentence: str, path: Path, vocabulary: Vocabulary) -> list[Ask]:
    """Never empty: a sentence that asks nothing of the product says why."""
    language = vocabulary.language
    text = _METRIC_BRACKET.sub("", fold(sentence))
    name = shorten(subject_of(text, vocabulary) or text)
    if language.specifier_note.search(text):
        return [Ask(name, text, Settled("not_applicable", "A note to the specifier."))]
    if language.unedited.search(text):
        reason = "The text still has unedited options or blanks. Ask the designer which applies."
        return [Ask(name, text, Settled("review", reason))]
    asks: list[Ask] = []
    subject = subject_of(text, vocabulary)
    for index, clause in enumerate(_clauses(text)):
        # A later clause has the first one's subject: "Rating: 10 kA at 240 V; 65 kA at 480 V".
        asks += _read_clause(clause, (*path, subject) if index and subject else path, vocabulary)
    reason = "It names nothing that a submittal could show."
    return _distinct(asks) or [Ask(name, text, Settled("not_applicable", reason))]


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in text.split(";") if clause.strip(" .")]


def _distinct(asks: list[Ask]) -> list[Ask]:
    return list({(ask.name, ask.value): ask for ask in asks}.values())


def _read_clause(clause: str, path: Path, vocabulary: Vocabulary) -> list[Ask]:
    language = vocabulary.language
    subject = subject_of(clause, vocabulary)
    name = shorten(subject or clause)
    start = len(subject)
    body = clause[start:].lstrip(":- ")
    if any(language.field_work.search(text) for text in (clause, body)) and not (
        language.factory_work.search(clause) or "warrant" in f"{path} {clause}".lower()
    ):
        return [Ask(name, clause, Settled("not_applicable", "Field work, or another trade's."))]
    measures = sentence_measures(path, clause, vocabulary)
    standards = find_standards(clause, language)
    if banned := language.prohibition.search(clause):
        target = (clause[: banned.start()] or clause[banned.end() :]).strip(" .")
        return _prohibition(target, clause, path, vocabulary)
    pointing = language.pointer.search(clause) or language.pointer.search(body)
    if pointing and not measures and (pointing.start() == 0 or len(clause) < 110 and not standards):
        reason = "It refers to other documents, or explains the schedule."
        return [Ask(name, clause, Settled("not_applicable", reason))]
    context = (*path, subject) if subject else path
    asks = [_amount(measure, subject, vocabulary) for measure in measures]
    features: list[Ask] = []
    for begin, end in phrases(clause[start:]):
        span = (start + begin, start + end)
        cited = [s for s in standards if span[0] <= s.start < span[1]]
        measured = any(span[0] <= m.quantity.start < span[1] for m in measures)
        phrase = _ASIDE.sub("", clause[slice(*span)]).strip(" :,.-")
        first = begin == 0 and bool(subject)
        for ask in _read_phrase(phrase, clause, context, cited, measured, first, vocabulary):
            (features if isinstance(ask.demand, Feature) else asks).append(ask)
    asks += [_listing([s]) for s in standards if s.end <= start and s.number]
    if len(features) > _MOST_FEATURES:
        whole = Feature((_core(body, vocabulary),), parts=_parts(context, vocabulary))
        features = [Ask(name, body, whole)]
    conditional = bool(
        language.conditional.search(clause)
        or any(language.conditional.search(part + ":") for part in path[-1:])
        or re.search(r"\bwith (?:an? )?(?:inputs?|capacit\w+)\b|\bfor \w+ than\b", clause, re.I)
    )
    return [replace(ask, conditional=conditional) for ask in (*asks, *features)]


def _amount(measure: Measure, subject: str, vocabulary: Vocabulary) -> Ask:
    attribute = measure.meaning.attribute
    name = shorten(subject or _LEADING_VERB.sub("", measure.name) or measure.value)
    if attribute:
        plain = not set(vocabulary.content(subject)) - vocabulary.own_names - attribute.vocabulary
        name = attribute.name if plain else f"{shorten(subject, 45)}: {attribute.name.lower()}"
    return Ask(name, measure.value, measure)


def _listing(standards: list[Standard]) -> Ask:
    value = " or ".join(standard.text for standard in standards)
    return Ask(f"Conformance to {value}", value, Listing(tuple(standards)))


def _parts(context: Path, vocabulary: Vocabulary) -> frozenset[str]:
    named = (
        vocabulary.parts_in(vocabulary.content(part)) - vocabulary.own_names
        for part in reversed(context)
    )
    return next(filter(None, named), frozenset())


def _core(text: str, vocabulary: Vocabulary) -> Terms:
    """The terms that a matching passage must have."""
    terms = vocabulary.content(text)
    ignored = vocabulary.lexicon.soft | vocabulary.own_names | {"minimum", "maximum"}
    return tuple(dict.fromkeys(term for term in terms if term not in ignored))


def _read_phrase(
    phrase: str,
    clause: str,
    context: Path,
    cited: list[Standard],
    measured: bool,
    follows_subject: bool,
    vocabulary: Vocabulary,
) -> list[Ask]:
    subject = context[-1] if context else ""
    phrase = _LEADING_VERB.sub("", phrase)
    numbered = [standard for standard in cited if standard.number]
    either = len(numbered) > 1 and re.search(r"\bor\b|/", phrase, re.I)
    asks = [_listing(group) for group in ([numbered] if either else [[s] for s in numbered])]
    tail = vocabulary.language.tail.search(f" {phrase} ")
    head, rest = (phrase[: tail.start()], phrase[tail.start() :]) if tail else (phrase, "")
    if not _core(head, vocabulary) and not follows_subject:
        head, rest = phrase, ""
    named = []
    if not vocabulary.language.negation.search(phrase):
        named = mentions(head if _core(head, vocabulary) else phrase, clause, context, vocabulary)
    asks += picks(named, phrase, context, vocabulary)
    if measured or numbered:
        return asks
    core = _core(head, vocabulary)
    explained = {t for m in named for t in (*m.terms, *m.choice.about, *" ".join(m.parts).split())}
    bodies = {term for standard in cited for term in vocabulary.content(standard.text)}
    if cited and not set(core) - bodies - explained:
        return asks + [_listing(cited)]
    if named and not set(core) - explained:
        return asks
    subject_terms = _core(subject, vocabulary)
    parts = vocabulary.parts_in(vocabulary.content(rest)) or _parts(context, vocabulary)
    if not core and follows_subject and subject_terms:
        # "Hail guards shall be installed" asks for the guards.
        return [*asks, Ask(shorten(subject), subject, Feature((subject_terms,)))]
    if not core:
        return asks
    wordings = tuple(
        filter(None, (_core(way, vocabulary) for way in re.split(r"(?i)\bor\b", head)))
    )
    if len(wordings) > 1 and len(wordings[0]) == 1 < len(wordings[-1]):
        wordings = (*(way + wordings[-1][-1:] for way in wordings[:-1]), wordings[-1])
    name = shorten(phrase)
    if subject_terms and len(name) + len(subject) < _LONGEST_NAME:
        name = f"{shorten(subject)}: {phrase.lower() if phrase.isupper() else phrase}"
    return [*asks, Ask(name, phrase, Feature(wordings, frozenset(subject_terms), parts))]


def picks(named: list[Mention], value: str, context: Path, vocabulary: Vocabulary) -> list[Ask]:
    """One requirement for each choice that is named; several of its options are alternatives."""
    asks = []
    for choice in dict.fromkeys(mention.choice for mention in named):
        own = [mention for mention in named if mention.choice is choice]
        parts = frozenset().union(*(mention.parts for mention in own))
        words = frozenset(term for part in context[-2:] for term in _core(part, vocabulary))
        name = choice.name
        if choice.by_part and parts:
            name = f"{vocabulary.part_names(parts)}: {choice.name.lower()}"
        pick = Pick(choice, frozenset(mention.option for mention in own), parts, words)
        asks.append(Ask(shorten(name), value, pick))
    return asks


def _prohibition(target: str, clause: str, path: Path, vocabulary: Vocabulary) -> list[Ask]:
    name = f"Not acceptable: {shorten(target, 55)}"
    named = mentions(target, " ".join((*path[-1:], clause)), path, vocabulary)
    asks = [
        Ask(name, clause, replace(ask.demand, forbidden=True))
        for ask in picks(named, clause, path, vocabulary)
        if isinstance(ask.demand, Pick)
    ]
    core = _core(target, vocabulary)
    if asks or not core or core[0] in ("alloy", "substitut"):
        return asks
    return [Ask(name, clause, Feature((core,), parts=_parts(path, vocabulary), forbidden=True))]
