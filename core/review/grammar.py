"""A sentence of a specification or a note, split into the single things that it asks for."""

import re
from dataclasses import dataclass, replace

from core.review.demands import Ask, Feature, Listing, Pick, Settled, Sides
from core.review.labels import SIDE_WORDS, Path, Vocabulary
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
_LONGEST_THING = 10
_LABEL = re.compile(r"\b(?:label|listing mark)(?:ed)?\b(?! for)", re.I)
_VERB = re.compile(r"\b(?:shall|must|will|is|are|can|may)\b", re.I)
# "Hail guards shall be installed on the coil" asks for the guards.
_PRESENCE = re.compile(
    r"^(?:factory.)?(?:installed|provided|furnished|included|supplied|mounted|on|at|for|in|as|standard)\b",
    re.I,
)
_LONGEST_NAME = 70


@dataclass(frozen=True, slots=True)
class _Phrase:
    text: str
    context: Path
    cited: list[Standard]
    measured: bool
    is_predicate: bool
    """It directly follows the sentence's subject and verb."""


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
    body = clause[len(subject) :].lstrip(":- ")
    is_label = clause[len(subject) :].startswith(":")
    if is_label and language.modal.search(body) and subject_of(body, vocabulary):
        # "Heat exchanger: Tubes shall be..." has a heading and a subject of its own.
        return _read_clause(body, (*path, subject), vocabulary)
    name = shorten(subject or clause)
    if any(language.field_work.search(text) for text in (clause, body)) and not (
        language.factory_work.search(clause) or "warrant" in f"{path} {clause}".lower()
    ):
        return [Ask(name, clause, Settled("not_applicable", "Field work, or another trade's."))]
    if banned := language.prohibition.search(clause):
        target = (clause[: banned.start()] or clause[banned.end() :]).strip(" .")
        return _prohibition(target, clause, path, vocabulary)
    measures = sentence_measures(path, clause, vocabulary)
    standards = find_standards(clause, language)
    pointing = language.pointer.search(clause) or language.pointer.search(body)
    if (
        pointing
        and not measures
        and not _offers_choice(clause[: pointing.start()], path, vocabulary)
    ):
        if pointing.start() == 0 or (len(clause) < 110 and not standards):
            reason = "It refers to other documents, or explains the schedule."
            return [Ask(name, clause, Settled("not_applicable", reason))]
    context = (*path, subject) if subject else path
    asks = _amounts(measures, clause, subject, vocabulary)
    asks += [_listing([s]) for s in standards if s.end <= len(subject) and s.number]
    numbered_subject = any(m.quantity.start < len(subject) for m in measures)
    features: list[Ask] = []
    for begin, end in phrases(clause[len(subject) :]):
        start, stop = len(subject) + begin, len(subject) + end
        phrase = _Phrase(
            _LEADING_VERB.sub("", _ASIDE.sub("", clause[start:stop]).strip(" :,.-")),
            context,
            [standard for standard in standards if start <= standard.start < stop],
            measured=any(start <= m.quantity.start < stop for m in measures),
            is_predicate=begin == 0 and bool(subject) and not numbered_subject,
        )
        for ask in _read_phrase(phrase, vocabulary):
            (features if isinstance(ask.demand, Feature) else asks).append(ask)
    asks += _without_fragments(features, name, context, vocabulary)
    conditional = bool(
        language.conditional.search(clause)
        or any(language.conditional.search(part + ":") for part in path[-1:])
    )
    return [replace(ask, conditional=conditional) for ask in asks]


def _offers_choice(text: str, path: Path, vocabulary: Vocabulary) -> bool:
    """Whether words before "as indicated" ask for one definite thing."""
    return len(mentions(text, path, vocabulary)) == 1 and " or " not in text.lower()


def _amounts(
    measures: list[Measure], clause: str, subject: str, vocabulary: Vocabulary
) -> list[Ask]:
    sides = [measure for measure in measures if measure.meaning.words & SIDE_WORDS]
    asks = [_amount(m, subject, vocabulary) for m in measures if len(sides) < 2 or m not in sides]
    if len(sides) > 1:
        value = clause[sides[0].quantity.start : sides[-1].quantity.end]
        asks.append(
            Ask(
                shorten(subject or clause),
                value,
                Sides(tuple(replace(side, limit=sides[0].limit) for side in sides)),
            )
        )
    return asks


def _without_fragments(
    features: list[Ask], name: str, context: Path, vocabulary: Vocabulary
) -> list[Ask]:
    """Keep the phrases that name a thing. The rest of a narrative is one requirement together."""

    def names_a_thing(ask: Ask) -> bool:
        assert isinstance(ask.demand, Feature)
        terms = ask.demand.wordings[0]
        short = len(ask.value.split()) <= _LONGEST_THING and not _VERB.search(ask.value)
        return short and (len(terms) > 1 or len(features) <= 2 or bool(vocabulary.parts_in(terms)))

    things = (
        [ask for ask in features if names_a_thing(ask)] if len(features) <= _MOST_FEATURES else []
    )
    rest = [ask for ask in features if ask not in things]
    if len(rest) < 2:
        return features
    value = ", ".join(ask.value for ask in rest)
    whole = Feature((_core(value, vocabulary),), parts=_parts(context, vocabulary))
    return [
        *things,
        Ask(f"{name}: {shorten(value, 40).lower()}" if len(name) < 35 else name, value, whole),
    ]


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


def _read_phrase(phrase: _Phrase, vocabulary: Vocabulary) -> list[Ask]:
    text, context = phrase.text, phrase.context
    subject = context[-1] if context else ""
    numbered = [standard for standard in phrase.cited if standard.number]
    either = len(numbered) > 1 and re.search(r"\bor\b|/", text, re.I)
    asks = [_listing(group) for group in ([numbered] if either else [[s] for s in numbered])]
    tail = vocabulary.language.tail.search(f" {text} ")
    head, rest = (text[: tail.start()], text[tail.start() :]) if tail else (text, "")
    core = _core(head, vocabulary)
    subject_terms = _core(subject, vocabulary)
    asks_for_subject = phrase.is_predicate and not core and _PRESENCE.search(text or "provided")
    # One word before a preposition is seldom the thing itself: "supported by ceramic bushings".
    if not asks_for_subject and len(core) < 2 and not vocabulary.parts_in(core):
        head, rest, core = text, "", _core(text, vocabulary)
    named = []
    if not vocabulary.language.negation.search(text):
        # "Listed for wet locations" asks for what follows the "for".
        later = [
            m
            for m in mentions(rest, context, vocabulary)
            if m.choice.alone and not m.choice.by_part
        ]
        named = mentions(head, context, vocabulary) or later
    if phrase.is_predicate:
        spoken_of = frozenset().union(
            *(
                vocabulary.parts_in(vocabulary.content(part))
                for part in context[-2:]
                if len(part.split()) <= 4 and not part.isupper() or part is subject
            )
        )
        named = [
            replace(mention, parts=mention.parts | spoken_of)
            if _is_said_of_subject(mention, subject, vocabulary)
            else mention
            for mention in named
        ]
    asks += picks(named, text, context, vocabulary)
    if phrase.measured or numbered:
        return asks
    if asks_for_subject and subject_terms and not phrase.cited:
        return [*asks, Ask(shorten(subject), subject, Feature((subject_terms,)))]
    explained = {t for m in named for t in (*m.terms, *m.choice.about, *" ".join(m.parts).split())}
    explained |= {term for standard in phrase.cited for term in vocabulary.content(standard.text)}
    if not set(core) - explained or (phrase.cited and _LABEL.search(text)):
        return [*asks, _listing(phrase.cited)] if phrase.cited else asks
    parts = vocabulary.parts_in(vocabulary.content(rest)) or _parts(context, vocabulary)
    name = shorten(text)
    if subject_terms and len(name) + len(subject) < _LONGEST_NAME:
        name = f"{shorten(subject)}: {text.lower() if text.isupper() else text}"
    return [
        *asks,
        Ask(name, text, Feature(_wordings(head, vocabulary), frozenset(subject_terms), parts)),
    ]


def _is_said_of_subject(mention: Mention, subject: str, vocabulary: Vocabulary) -> bool:
    """ "Condenser shall be a double wall heat exchanger" names one part twice."""
    return mention.choice.any_part or mention.parts <= vocabulary.parts_in(
        vocabulary.content(subject)
    )


def _wordings(head: str, vocabulary: Vocabulary) -> tuple[Terms, ...]:
    """The alternatives of "ball or roller bearings", each with the noun that they share."""
    ways = tuple(filter(None, (_core(way, vocabulary) for way in re.split(r"(?i)\bor\b", head))))
    if len(ways) > 1 and len(ways[0]) == 1 < len(ways[-1]):
        return (*(way + ways[-1][-1:] for way in ways[:-1]), ways[-1])
    return ways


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
    named = mentions(target, path, vocabulary)
    asks = [
        Ask(name, clause, replace(ask.demand, forbidden=True))
        for ask in picks(named, clause, path, vocabulary)
        if isinstance(ask.demand, Pick)
    ]
    core = _core(target, vocabulary)
    if asks or not core or core[0] in ("alloy", "substitut"):
        return asks
    return [Ask(name, clause, Feature((core,), parts=_parts(path, vocabulary), forbidden=True))]
