"""The options that a requirement names, as demands to pick one of them."""

import re
from dataclasses import replace

from core.review.demands import Ask, Pick
from core.review.features import core_of, feature_of, head_and_tail, titled
from core.review.labels import Path, Vocabulary
from core.review.mentions import Mention, mentions
from core.review.things import parts_named

_LONGEST_SUBJECT = 4


def picks(named: list[Mention], value: str, context: Path, vocabulary: Vocabulary) -> list[Ask]:
    """One requirement for each choice that is named; several of its options are alternatives."""
    asks = []
    words = frozenset(term for part in context[-2:] for term in core_of(part, vocabulary))
    for choice in dict.fromkeys(mention.choice for mention in named):
        own = [mention for mention in named if mention.choice is choice]
        parts = frozenset().union(*(mention.parts for mention in own))
        thing = own[0].thing
        of = _as_worded((parts | {thing}) - {""}, (*context[-2:], value), vocabulary)
        name = titled(of if choice.by_part else "", choice.name, vocabulary)
        options = frozenset(mention.option for mention in own)
        wording = feature_of(value, context, vocabulary)
        pick = Pick(choice, options, parts, words, wording=wording, thing=thing)
        asks.append(Ask(name, value, pick))
    return asks


def _as_worded(parts: frozenset[str], texts: Path, vocabulary: Vocabulary) -> str:
    """The names of parts, in the order in which the clause has them."""
    names, terms = vocabulary.catalogue.part_names, vocabulary.content(" . ".join(texts))
    words = {
        t: w.lower() for w in re.findall(r"\w+", " ".join(texts)) for t in vocabulary.content(w)
    }
    order = {term: place for place, term in enumerate(terms)}
    ordered = sorted(parts, key=lambda part: (order.get(part.split()[0], 0), part))
    return " ".join(names.get(part) or words.get(part, part) for part in ordered)


def options_asked(
    text: str, context: Path, is_predicate: bool, vocabulary: Vocabulary
) -> list[Mention]:
    """The options that a phrase asks for, as against those that say where or why."""
    negation = vocabulary.language.negation.search(text.lower().replace("non", "___"))
    text = text[: negation.start()] if negation else text
    head, tail = head_and_tail(text, vocabulary)
    core = core_of(head, vocabulary)
    if vocabulary.language.telling_tail.match(tail) or not (core[1:] or vocabulary.parts_in(core)):
        head, tail = text, ""
    # "Listed for wet locations" asks for what follows the "for".
    later = [m for m in mentions(tail, context, vocabulary) if m.choice.alone]
    named = mentions(head, context, vocabulary) or [m for m in later if not m.choice.by_part]
    return [_of_subject(m, context, vocabulary) for m in named] if is_predicate else named


def _of_subject(mention: Mention, context: Path, vocabulary: Vocabulary) -> Mention:
    """Give the subject's parts to what is said of it.

    "Condenser shall be a double wall heat exchanger" names one part twice.
    """
    *above, subject = context[-2:]
    own = parts_named(subject, vocabulary)
    if not mention.choice.any_part and not mention.parts <= own | vocabulary.catalogue.body:
        return mention
    labels = (a for a in above if len(a.split()) <= _LONGEST_SUBJECT and not a.isupper())
    inherited = (vocabulary.parts_in(vocabulary.content(label)) for label in labels)
    return replace(mention, parts=mention.parts.union(own, *inherited))


def as_alternatives(asks: list[Ask]) -> list[Ask]:
    """Join the options of "BACnet, Modbus or LonWorks", which commas had set apart."""
    joined: list[Ask] = []
    for ask in reversed(asks):
        later = joined[-1] if joined else None
        one, other = ask.demand, later.demand if later else None
        if (
            later
            and isinstance(one, Pick)
            and isinstance(other, Pick)
            and one.choice is other.choice
            and one.parts <= other.parts
            and " or " in later.value.lower()
        ):
            either = replace(other, options=one.options | other.options)
            joined[-1] = replace(later, value=f"{ask.value}, {later.value}", demand=either)
        else:
            joined.append(ask)
    return joined[::-1]
