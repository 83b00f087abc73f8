"""The options that a requirement names, as demands to pick one of them."""

from dataclasses import replace

from core.review.demands import Ask, Pick
from core.review.features import core_of, feature_of, head_and_tail, shorten
from core.review.labels import Path, Vocabulary
from core.review.mentions import Mention, mentions

_LONGEST_SUBJECT = 4


def picks(named: list[Mention], value: str, context: Path, vocabulary: Vocabulary) -> list[Ask]:
    """One requirement for each choice that is named; several of its options are alternatives."""
    asks = []
    words = frozenset(term for part in context[-2:] for term in core_of(part, vocabulary))
    for choice in dict.fromkeys(mention.choice for mention in named):
        own = [mention for mention in named if mention.choice is choice]
        parts = frozenset().union(*(mention.parts for mention in own))
        name = choice.name
        if choice.by_part and parts:
            name = f"{vocabulary.part_names(parts)}: {choice.name.lower()}"
        options = frozenset(mention.option for mention in own)
        wording = feature_of(value, context, vocabulary)
        asks.append(Ask(shorten(name), value, Pick(choice, options, parts, words, wording=wording)))
    return asks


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
    own = vocabulary.parts_in(vocabulary.content(subject))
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
