"""A phrase that asks for something in words, reduced to the terms that must be found."""

import re

from core.review.demands import Ask, Feature
from core.review.labels import Path, Vocabulary
from core.review.lexicon import Terms
from core.review.phrasebook import phrasebook
from core.review.things import parts_named

NEGATED = "not"
"""In a wording, it says that the submittal too must deny something: "without derating"."""
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNTS = {word: number for number, word in enumerate(_NUMBER_WORDS, 2)}
_COUNTED = re.compile(
    rf"(?:(?:a )?minimum(?: of)? |at least |not? (?:less|fewer) than )?"
    rf"\(?({'|'.join(COUNTS)}|\d{{1,2}})\)?(?: \(\d+\))? (?=[a-z][^\d]*s\b)",
    re.I,
)
_ARTICLE = re.compile(r"^(?:(?:the|an?|each|all|every|of|provide|furnish)\s+)+", re.I)
_LONGEST_NAME = 70
_LONGEST_SUBJECT = 45


def shorten(text: str, longest: int = _LONGEST_NAME) -> str:
    text = text.strip(" ,.;:-")
    text = text.capitalize() if text.isupper() and len(text) > 5 else text[:1].upper() + text[1:]
    return text if len(text) <= longest else text[:longest].rpartition(" ")[0] + "…"


def core_of(text: str, vocabulary: Vocabulary) -> Terms:
    """The terms that a matching passage must have."""
    needless = phrasebook(vocabulary.catalogue).needless
    terms = (t for t in vocabulary.content(text) if t not in needless)
    return tuple(dict.fromkeys(term for term in terms if term not in vocabulary.own_names))


def parts_of(context: Path, vocabulary: Vocabulary, beyond_body: bool = False) -> frozenset[str]:
    """The parts that the nearest label names."""
    whole = vocabulary.own_names | (vocabulary.catalogue.body if beyond_body else frozenset())
    named = (parts_named(label, vocabulary) - whole for label in reversed(context))
    return next(filter(None, named), frozenset())


def head_and_tail(text: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """The thing itself, and the words after it that say where or why."""
    tail = vocabulary.language.tail.search(f" {text} ")
    return (text[: tail.start()], text[tail.start() :]) if tail else (text, "")


def with_shared_noun(word: str, following: str, vocabulary: Vocabulary) -> str:
    """The "high" of "high and low pressure switches" asks for a high pressure switch."""
    book, rest = phrasebook(vocabulary.catalogue), following.split()[1:]
    terms = vocabulary.content(word)
    is_qualifier = " " not in word and not book.qualifiers.isdisjoint(terms)
    others = vocabulary.content(following)[:1]
    if not (is_qualifier and rest and not book.qualifiers.isdisjoint(others)):
        return word
    return " ".join((word.rstrip("-"), *rest))


def is_abstract(text: str, vocabulary: Vocabulary) -> bool:
    """Whether a phrase names nothing that a data sheet could show: "neat appearance"."""
    book, core = phrasebook(vocabulary.catalogue), set(core_of(text, vocabulary))
    rest = core - book.abstract
    is_qualified = not book.opposites.keys().isdisjoint(set(vocabulary.content(text)) - core)
    return not rest or (len(core) == 1 and rest <= book.commonplace and not is_qualified)


def feature_of(text: str, context: Path, vocabulary: Vocabulary) -> Feature:
    counted = _COUNTED.match(text)
    count = COUNTS.get(counted[1].lower()) or int(counted[1]) if counted else 0
    head, tail = head_and_tail(text[counted.end() :] if counted else text, vocabulary)
    subject = frozenset(core_of(context[-1], vocabulary) if context else ())
    full = _wordings(head, tail, vocabulary)
    wordings = [_essential(wording, subject, vocabulary) for wording in full]
    if vocabulary.language.negation.search(re.sub(r"(?i)\bno[.-]|\bnon\b", "", text)):
        wordings = [(*core_of(text, vocabulary), NEGATED)]
    dropped = tuple(term for way in full for term in way if all(term not in w for w in wordings))
    parts = vocabulary.parts_in((*dropped, *vocabulary.content(tail)))
    book = phrasebook(vocabulary.catalogue)
    opposed, places = book.opposites.keys(), book.places.keys()
    return Feature(
        tuple(filter(None, wordings)),
        subject,
        # Under these headings stand things that may be anywhere on the product.
        parts or parts_of(context, vocabulary) - {"control", "trim"},
        qualities=frozenset(opposed & set(vocabulary.content(head))),
        count=count,
        is_provision=bool(vocabulary.language.provision.search(" ".join((*context[-1:], text)))),
        places=frozenset(places & vocabulary.content(text) or places & subject),
    )


def feature_ask(text: str, context: Path, vocabulary: Vocabulary) -> Ask:
    subject = context[-1] if context and len(text) + len(context[-1]) < _LONGEST_NAME else ""
    name = titled(subject, text.lower() if text.isupper() else text, vocabulary)
    return Ask(name, text, feature_of(text, context, vocabulary))


def titled(subject: str, name: str, vocabulary: Vocabulary) -> str:
    """A finding's name, under its subject unless either only repeats the other."""
    subject = _ARTICLE.sub("", subject.strip(" :,"))
    said, named = set(core_of(subject, vocabulary)), set(vocabulary.content(name))
    is_product = vocabulary.catalogue.named_in(subject)[-1:] == [vocabulary.family]
    if said <= named or is_product:
        return shorten(name)
    if named and named <= said and len(subject) <= _LONGEST_SUBJECT:
        return shorten(subject)
    is_word = name[1:2].islower()
    return shorten(
        f"{shorten(subject, _LONGEST_SUBJECT)}: {name[0].lower() + name[1:] if is_word else name}"
    )


def _essential(wording: Terms, subject: frozenset[str], vocabulary: Vocabulary) -> Terms:
    """The words that a submittal must repeat: "hail guard" of "condenser coil hail guard"."""
    book = phrasebook(vocabulary.catalogue)

    def says_enough(terms: Terms) -> bool:
        is_parts = len(vocabulary.parts_in(terms)) == len(terms)
        return len(terms) > 1 and not set(terms) <= book.commonplace and not is_parts

    own = (*(term for term in wording[:-1] if term not in subject), *wording[-1:])
    wording = own if len(own) > 1 else wording
    while vocabulary.parts_in(wording[:1]) and wording[0] in book.commonplace:
        if not says_enough(wording[1:]):
            break
        wording = wording[1:]
    has_ending = not book.endings.isdisjoint(wording[-1:])
    return wording[:-1] if has_ending and says_enough(wording[:-1]) else wording


def _wordings(head: str, tail: str, vocabulary: Vocabulary) -> list[Terms]:
    core, whole = core_of(head, vocabulary), core_of(f"{head} {tail}", vocabulary)
    if re.search(r"\d", tail) or vocabulary.language.telling_tail.match(tail):
        return [whole]
    book = phrasebook(vocabulary.catalogue)
    is_thing = (vocabulary.parts_in(core) or "_" in "".join(core)) and not book.commonplace & {
        *core
    }
    if (
        len(core) > 1
        or not tail
        or (is_thing and not vocabulary.language.relative_tail.match(tail))
    ):
        return _alternatives(head, vocabulary)
    # One word before a preposition is seldom the thing itself: "supported by ceramic bushings".
    spoken = tuple(t for t in vocabulary.content(head) if t not in vocabulary.own_names)
    is_phrase = len(spoken) > 1 or len(head.split()) > 2
    return [whole, spoken] if core and is_phrase else [whole]


def _alternatives(head: str, vocabulary: Vocabulary) -> list[Terms]:
    """The alternatives of "ball or roller bearings", each with the noun that they share."""
    pieces = re.split(r"(?i)\bor\b|,", head) if re.search(r"(?i)\bor\b", head) else [head]
    ways = [way for piece in pieces if (way := core_of(piece, vocabulary))]
    if len(ways) > 1 and len(ways[0]) == 1 < len(ways[-1]) and "_" not in ways[0][0]:
        return [*(way + ways[-1][-1:] for way in ways[:-1]), ways[-1]]
    everyday = phrasebook(vocabulary.catalogue).commonplace
    telling = [way for way in ways if way[1:] or way[0] not in everyday]
    return telling or [tuple(term for way in ways for term in way)]
