"""A sentence of a specification or a note, split into the single things that it asks for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.review.asked_amounts import accessories, amount_asks, measures_asked
from core.review.demands import Ask, Feature, Listing, Pick, Settled
from core.review.features import (
    core_of,
    feature_ask,
    head_and_tail,
    is_abstract,
    parts_of,
    shorten,
    with_shared_noun,
)
from core.review.labels import Path, Vocabulary
from core.review.lexicon import alternatives, fold
from core.review.makers import introduces_makers, makers_of, names_after_lead
from core.review.measures import Measure
from core.review.mentions import Mention, mentions, of_owner, owner_of, phrases
from core.review.picks import as_alternatives, options_asked, picks
from core.review.prose import blanked, subject_of
from core.review.restrictions import sizes_in
from core.review.standards import Standard, find_standards

__all__ = ["PAPERWORK", "picks", "read_sentence", "shorten"]

PAPERWORK = "It asks for documents or services, not for a property of the product."
_FIELD_WORK = "Field work, or another trade's."
_POINTER = "It refers to other documents, or explains the schedule."
_NOTHING = "It names nothing that a submittal could show."
_UNEDITED = "The text still has unedited options or blanks. Ask the designer which applies."
_LONGEST_POINTER = 110
_SHORT_VALUE = 3
# In words. A longer ban describes a design, of which an option is only one part.
_LONGEST_BAN = 14


@dataclass(frozen=True, slots=True)
class _Phrase:
    text: str
    context: Path
    cited: list[Standard]
    measured: bool
    is_predicate: bool
    """It directly follows the sentence's subject and verb."""
    clause: str = ""
    owner: str = ""


def read_sentence(sentence: str, path: Path, vocabulary: Vocabulary) -> list[Ask]:
    """Never empty: a sentence that asks nothing of the product says why."""
    language = vocabulary.language
    text = language.metric_bracket.sub("", fold(sentence))
    subject = subject_of(text, vocabulary)
    if language.specifier_note.search(text):
        return [_excused(subject, text, "A note to the specifier.")]
    if language.unedited.search(text):
        excuse = _excuse(text.strip("[] "), subject, path, vocabulary)
        settled = Settled("not_applicable", excuse) if excuse else Settled("review", _UNEDITED)
        return [Ask(shorten(subject or text), text, settled)]
    if introduces_makers(text, language) and (names := names_after_lead(text, language)):
        return [Ask("Manufacturer", ", ".join(names), makers_of(names, text, language))]
    asks: list[Ask] = []
    for index, clause in enumerate(filter(None, (c.strip() for c in text.split(";")))):
        # A later clause has the first one's subject: "Rating: 10 kA at 240 V; 65 kA at 480 V".
        asks += _read_sized(clause, (*path, subject) if index and subject else path, vocabulary)
    distinct = list({_gist(ask): ask for ask in reversed(asks)}.values())[::-1]
    return distinct or [_excused(subject, text, _NOTHING)]


def _gist(ask: Ask) -> object:
    """What two asks of one sentence share if they ask for the same."""
    demand = ask.demand
    if isinstance(demand, Pick):
        return demand.choice, demand.options, demand.parts, demand.thing, ask.only_for
    return ask.name, ask.value


def _excused(subject: str, text: str, reason: str) -> Ask:
    name = subject if len(subject.split()) > 1 and text.startswith(f"{subject}:") else text
    return Ask(shorten(name), text, Settled("not_applicable", reason))


def _read_sized(clause: str, path: Path, vocabulary: Vocabulary) -> list[Ask]:
    """Read a clause without its "for units of 5 tons and larger", which limits all that it asks."""
    sizes = sizes_in(clause, len(subject_of(clause, vocabulary)), vocabulary)
    for _, start, end in reversed(sizes):
        clause = f"{clause[:start].rstrip(' ,(')} {clause[end:].lstrip(' ,)')}"
    asks = _read_clause(clause.replace(" :", ":").strip(" :"), path, vocabulary)
    return [replace(ask, only_for=tuple(size for size, _, _ in sizes)) for ask in asks]


def _excuse(clause: str, subject: str, path: Path, vocabulary: Vocabulary) -> str:
    """Why a clause asks nothing of the product; empty if it may."""
    language = vocabulary.language
    if language.warranty.search(f"{' '.join(path)} {clause}"):
        return ""
    body = clause[len(subject) + 1 :].strip() if clause[len(subject) :][:1] == ":" else clause
    # Under a product's heading, "Mount the motor on rails" is the factory's work.
    by_verb = language.field_verb.match(body) or (not path and language.site_verb.match(body))
    if (by_verb or language.field_work.search(clause)) and not language.factory_work.search(clause):
        return _FIELD_WORK
    if language.paperwork.search(body) and not language.factory_proof.search(body):
        return PAPERWORK
    return _NOTHING if language.generality.search(clause) else ""


def _subject_and_body(clause: str, vocabulary: Vocabulary) -> tuple[str, int]:
    """What a clause speaks of, and where what it says of that starts."""
    subject = subject_of(clause, vocabulary)
    order = vocabulary.language.imperative.match(clause)
    if not order or clause[len(subject) :].startswith(":"):
        return subject, len(subject)
    thing = order["thing"] or ""
    core = core_of(thing, vocabulary)
    # "Provide motors with overloads" takes the motors for granted; "Provide a curb with..." not.
    is_given = (
        not order["supplies"]
        or not core
        or re.match(r"(?i)(?:each|all|the) ", thing)
        or (len(core) == 1 and thing.lower().endswith("s") and vocabulary.parts_in(core))
    )
    return (thing, order.end()) if thing and is_given else ("", 0)


def _read_clause(clause: str, path: Path, vocabulary: Vocabulary) -> list[Ask]:
    language = vocabulary.language
    subject, start = _subject_and_body(clause, vocabulary)
    body = clause[start:].lstrip(":- ")
    if clause[start:].startswith(":") and _has_own_subject(body, vocabulary):
        # "Heat exchanger: Tubes shall be..." has a heading and a subject of its own.
        return _read_clause(body, (*path, subject), vocabulary)
    if excuse := _excuse(clause, subject, path, vocabulary):
        return [_excused(subject, clause, excuse)]
    if banned := language.prohibition.search(clause):
        return _prohibition(banned, path, vocabulary)
    text = blanked(language.flourish, blanked(language.exception, clause))
    measures = measures_asked(text, path, vocabulary)
    if not measures and _only_points(text, body, path, vocabulary):
        return [_excused(subject, clause, _POINTER)]
    asks = amount_asks(measures, text, subject, vocabulary)
    context = (*path, subject) if subject else path
    named_first = (s for s in find_standards(text, language) if s.end <= start and s.number)
    asks += [_listing([standard], context, vocabulary) for standard in named_first]
    for phrase in _phrases(text, start, context, measures, vocabulary):
        asks += _read_phrase(phrase, vocabulary)
    asks += [feature_ask(name, context, vocabulary) for name in accessories(asks, text, vocabulary)]
    if not asks and clause[start:].startswith(":") and len(body.split()) <= _SHORT_VALUE:
        asks = _read_with_label(body, subject, path, vocabulary)
    labels = (f"{label}:" for label in path[-1:])
    conditional = any(map(language.conditional.search, (text, *labels)))
    return [
        replace(ask, conditional=conditional or ask.conditional) for ask in as_alternatives(asks)
    ]


def _read_with_label(value: str, label: str, path: Path, vocabulary: Vocabulary) -> list[Ask]:
    """A value that says nothing alone asks for its label: "Port: Full", "Guard: Required"."""
    if not value.strip(". ") or vocabulary.language.excluded.search(value.strip(". ")):
        return []
    text = f"{value.rstrip('.')} {label.lower()}"
    return _read_phrase(_Phrase(text, path, [], measured=False, is_predicate=False), vocabulary)


def _has_own_subject(body: str, vocabulary: Vocabulary) -> bool:
    language = vocabulary.language
    is_sentence = language.modal.search(body) or language.imperative.match(body)
    return bool(is_sentence and _subject_and_body(body, vocabulary)[0])


def _only_points(text: str, body: str, path: Path, vocabulary: Vocabulary) -> bool:
    """Whether a clause leaves everything to another document: "Size as indicated"."""
    language = vocabulary.language
    pointing = language.pointer.search(text) or language.pointer.search(body)
    if not pointing:
        return False
    before = pointing.string[: pointing.start()]
    if len(mentions(before, path, vocabulary)) == 1 and " or " not in before.lower():
        return False
    return not before or (len(text) < _LONGEST_POINTER and not find_standards(text, language))


def _phrases(
    text: str, start: int, context: Path, measures: list[Measure], vocabulary: Vocabulary
) -> Iterator[_Phrase]:
    language = vocabulary.language
    standards = find_standards(text, language)
    plain = text[:start] + blanked(language.aside, text[start:])
    # The "and" of "Boiler and Pressure Vessel Code" parts nothing.
    whole = plain
    for own in (standard for standard in standards if plain[standard.start : standard.end].strip()):
        whole = whole[: own.start].ljust(own.end, "x") + whole[own.end :]
    has_subject = start > 0 and not any(m.quantity.start < start for m in measures)
    spans = [(start + begin, start + end) for begin, end in phrases(whole[start:])]
    worded = [
        " ".join(language.leading_verb.sub("", plain[begin:end]).strip(" :,.-").split())
        for begin, end in spans
    ]
    for index, (begin, end) in enumerate(spans):
        is_joined = plain[end:].lower().startswith(" and ") and index + 1 < len(spans)
        yield _Phrase(
            with_shared_noun(worded[index], worded[index + 1] if is_joined else "", vocabulary),
            context,
            [standard for standard in standards if begin <= standard.start < end],
            measured=any(begin <= m.quantity.start < end for m in measures),
            is_predicate=has_subject and index == 0,
            clause=text,
            owner=owner_of(whole[start:], begin - start),
        )
    if has_subject and language.presence.fullmatch(plain[start:].strip(" .")):
        # "Hail guards shall be installed on the coil" asks for the guards.
        yield _Phrase(context[-1], context[:-1], [], measured=False, is_predicate=False)
    for standard in standards:
        if standard.number and not plain[standard.start : standard.end].strip():
            yield _Phrase(standard.text, context, [standard], measured=False, is_predicate=False)


def _listing(standards: list[Standard], context: Path, vocabulary: Vocabulary) -> Ask:
    value = " or ".join(standard.text for standard in standards)
    name = f"Conformance to {value}"
    if all(vocabulary.language.installation_codes.search(s.text) for s in standards):
        return Ask(name, value, Settled("not_applicable", "That code governs the installation."))
    parts = parts_of(context[-1:], vocabulary, beyond_body=True)
    if any("nrtl" in standard.bodies for standard in standards):
        name = "Listing by a testing laboratory"
    return Ask(name, value, Listing(tuple(standards), parts))


def _listings(phrase: _Phrase, vocabulary: Vocabulary) -> list[Ask]:
    """A numbered standard says more than the bare name of the body that lists to it."""
    cited = [standard for standard in phrase.cited if standard.number] or phrase.cited
    either = len(cited) > 1 and re.search(r"(?i)\bor\b|/", phrase.text)
    groups = [cited] if either else [[standard] for standard in cited]
    context = (*phrase.context, phrase.text) if not phrase.is_predicate else phrase.context
    context = context if parts_of(context[-1:], vocabulary) else phrase.context
    asks = [_listing(group, context, vocabulary) for group in groups]
    if not vocabulary.language.certified.search(phrase.text):
        return asks
    rated = vocabulary.language.source["certified_for"]
    covers = frozenset(w for w in alternatives(rated) if re.search(rf"(?i)\b{w}\b", phrase.clause))
    return [
        replace(ask, demand=replace(ask.demand, certified=True, covers=covers))
        if isinstance(ask.demand, Listing)
        else ask
        for ask in asks
    ]


def _read_phrase(phrase: _Phrase, vocabulary: Vocabulary) -> list[Ask]:
    text, context = phrase.text, phrase.context
    named = options_asked(text, context, phrase.is_predicate, vocabulary)
    named = of_owner(named, text, phrase.owner, vocabulary)
    asks = [*_listings(phrase, vocabulary), *picks(named, text, context, vocabulary)]
    if phrase.measured or any(standard.number for standard in phrase.cited):
        return asks
    if phrase.is_predicate and vocabulary.language.placement.match(text):
        return asks
    if is_abstract(text, vocabulary) or not _says_more(phrase, named, vocabulary):
        return asks
    return [*asks, feature_ask(text, context, vocabulary)]


def _says_more(phrase: _Phrase, named: list[Mention], vocabulary: Vocabulary) -> bool:
    """Whether a phrase asks for something besides its options and its standards."""
    if not named and not phrase.cited:
        return True
    if not set(core_of(phrase.text, vocabulary)) - _repeated(phrase, named, vocabulary):
        return False
    if phrase.cited and vocabulary.language.certified.search(phrase.text):
        return False
    head = head_and_tail(phrase.text, vocabulary)[0]
    explained = {t for m in named for t in (*m.terms, *m.choice.about, *" ".join(m.parts).split())}
    explained.update(term for m in named for term in (*vocabulary.content(m.option), m.thing))
    explained.update(term for s in phrase.cited for term in vocabulary.content(s.text))
    rest = " ".join(
        word for word in re.findall(r"\w+", head) if not set(vocabulary.content(word)) <= explained
    )
    unexplained = set(core_of(head, vocabulary)) - explained
    return bool(unexplained) and not is_abstract(rest, vocabulary)


def _repeated(phrase: _Phrase, named: list[Mention], vocabulary: Vocabulary) -> set[str]:
    """The terms that only repeat the subject, or name what an option is said of."""
    subject = (term for label in phrase.context[-1:] for term in vocabulary.content(label))
    return {*subject, *(term for mention in named for term in (*mention.terms, mention.thing))}


def _prohibition(banned: re.Match[str], path: Path, vocabulary: Vocabulary) -> list[Ask]:
    clause = banned.string
    target = (banned["after"] or banned["named"] or clause[: banned.start()]).strip(" .")
    if banned["after"] and banned.start():
        path = (*path, clause[: banned.start()].strip())
    name, core = f"Not acceptable: {shorten(target, 55)}", core_of(target, vocabulary)
    named = mentions(target, path, vocabulary)
    # "Unpainted galvanized cabinets" bars galvanized ones only if they are also unpainted.
    first = re.split(r"(?i),| or ", target)[0]
    narrower = len(target.split()) > _LONGEST_BAN or _says_more(
        _Phrase(first, path, [], False, False), named, vocabulary
    )
    asks = [
        Ask(name, clause, replace(ask.demand, forbidden=True), conditional=narrower)
        for ask in picks(named, clause, path, vocabulary)
        if isinstance(ask.demand, Pick)
    ]
    if asks or (is_abstract(target, vocabulary) and not banned["after"]):
        return asks
    return [Ask(name, clause, Feature((core,), parts=parts_of(path, vocabulary), forbidden=True))]
