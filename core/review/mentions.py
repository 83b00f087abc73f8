"""The phrases of a sentence, and the options of a choice that they name."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from core.review.catalogue import Choice
from core.review.labels import Path, Vocabulary
from core.review.lexicon import Terms
from core.review.things import not_parts, parts_named, thing_in

Span = tuple[int, int]

_BREAK = re.compile(
    r"[;•]|,(?!\d)(?! or\b)|\s(?:and|with|w/|c/w|plus|including|using|in an?|as well as)\s|\sw/",
    re.I,
)
# What stands before an "and", a "with" or a comma that joins one idea.
_ONE_IDEA = re.compile(
    r"(?:\b(?:t|temperature|pressure|plate|shell|tube|slip|lead|accordance|conformance|compliance|"
    r"compl(?:y|ies|ying)|compatible|listed|built|inlet|supply|hot|parts|core|open|over|line|phase|"
    r"statically|factory.assembled|use|"
    r"on suction|at suction|plug|detection|primary|sound|between \S+)|\w-) (?:and|with) $"
    r"|(?:totally.enclosed|\bopen|nema 250|ul 50e?),$",
    re.I,
)
_WITH = re.compile(r"\s(?:with|w/)", re.I)
_LOOKBACK = 30
_LONGEST_ALTERNATIVE = 3
_PART_REACH = 3
# Under a heading that says only "type", the choices that are a product's kind are what is meant.
_BARE_LABELS = frozenset({"typ", "styl"})


@lru_cache(maxsize=16384)
def phrases(sentence: str) -> tuple[Span, ...]:
    """The spans between commas and conjunctions, keeping pairs such as "plate and frame"."""
    spans, start = [], 0
    for cut in _BREAK.finditer(sentence):
        if not _ONE_IDEA.search(sentence, max(0, cut.start() - _LOOKBACK), cut.end()):
            spans.append((start, cut.start()))
            start = cut.end()
    spans = [span for span in (*spans, (start, len(sentence))) if sentence[slice(*span)].strip()]
    return tuple(_with_alternatives_joined(spans, sentence))


def leading_name(text: str) -> str:
    """The thing that an entry goes on to describe: the pan of "Drain pan, 304 stainless"."""
    name, comma, _ = text.partition(", ")
    is_name = len(name.split()) <= _LONGEST_ALTERNATIVE + 1 and not re.search(r"\d", name)
    return name if comma and is_name else ""


def _with_alternatives_joined(spans: list[Span], sentence: str) -> list[Span]:
    """Make one phrase of "brass, iron, or aluminum case"."""
    joined: list[Span] = []
    for start, end in spans:
        listed = ", or " in sentence[start:end].lower()
        while listed and joined and sentence[joined[-1][1] : start] == ",":
            if len(sentence[slice(*joined[-1])].split()) > _LONGEST_ALTERNATIVE:
                break
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


@dataclass(frozen=True, slots=True)
class Mention:
    choice: Choice
    option: str
    terms: Terms
    parts: frozenset[str]
    labelled: bool
    """Its label, not just its sentence, says which property this is."""
    thing: str = ""
    """What it is said of, where that is no known part."""


def mentions(phrase: str, context: Path, vocabulary: Vocabulary) -> list[Mention]:
    """The options that a phrase names. `context` is its label or subject, nearest last."""
    named = _mentions(phrase, context, vocabulary)
    label = next(filter(None, reversed(context)), "")
    is_short = 0 < len(label.split()) <= 2 and len(phrase.split()) <= 2
    if named or not is_short or not phrase.strip()[:1].isalpha():
        return named
    # "Enclosure: Type 1" names an option only when the two are read together.
    own = set(vocabulary.lexicon.terms(phrase))
    joined = _mentions(f"{phrase} {label}", context, vocabulary)
    return [mention for mention in joined if own < set(mention.terms)]


def owner_of(sentence: str, start: int) -> str:
    """The phrase that the one at `start` follows after "with"; empty if there is none."""
    before = [span for span in phrases(sentence) if span[1] <= start][-1:]
    is_with = before and _WITH.fullmatch(sentence[before[0][1] : start].rstrip())
    return sentence[slice(*before[0])] if is_with else ""


def of_owner(
    named: list[Mention], phrase: str, owner: str, vocabulary: Vocabulary
) -> list[Mention]:
    """The manual reset of "high limit with manual reset" is the high limit's."""
    if not (named and owner) or parts_named(phrase, vocabulary):
        return named
    parts = parts_named(owner, vocabulary) - vocabulary.catalogue.body - vocabulary.own_names
    return [replace(m, parts=parts) if parts and not m.thing else m for m in named]


def _mentions(phrase: str, context: Path, vocabulary: Vocabulary) -> list[Mention]:
    terms = vocabulary.lexicon.terms(phrase)
    found = [
        (choice, start, end, option)
        for choice in vocabulary.choices_starting(terms)
        if not choice.families or vocabulary.family.key in choice.families
        for start, end, option in choice.options.spans(terms)
        if option
    ]
    if not found:
        return []
    labels = [vocabulary.lexicon.terms(part) for part in context if part]
    around = set(terms).union(*labels[-2:])
    # The "belt drive" of "belt drive, forward curved" is no label of itself.
    above = [_WITH.split(label)[0] for label in context if label and label != phrase.strip()]
    heads = (parts_named(label, vocabulary) for label in reversed(above))
    inherited = next(filter(None, heads), frozenset())
    counted = [
        (choice, start, end, option, labelled)
        for choice, start, end, option in found
        if choice.unless.isdisjoint(around)
        for labelled in [_is_labelled(choice, labels)]
        if labelled or (not choice.labelled and (choice.alone or choice.about & around))
    ]
    outside = _parts_outside(terms, [(s, e) for c, s, e, _, _ in counted], vocabulary)
    parts = [span for span in outside if span[2] not in not_parts(phrase, vocabulary)]
    named = []
    for choice, start, end, option, labelled in counted:
        own = _described(parts, end) or inherited
        thing = _thing(phrase, terms[end:], above, vocabulary) if choice.key == "material" else ""
        own = frozenset() if thing and thing in terms else own
        named.append(Mention(choice, option, terms[start:end], own, labelled, thing))
    return named if " or " in phrase.lower() else [m for m in named if not _is_refined(m, named)]


def _thing(phrase: str, after: Terms, labels: list[str], vocabulary: Vocabulary) -> str:
    """The shroud of "aluminum shroud" or of "Shroud: aluminum"."""
    label = labels[-1] if labels else ""
    if parts_named(label, vocabulary):
        return ""
    noun = thing_in(phrase, vocabulary)
    if noun and noun in after:
        return noun
    is_short = len(label.split()) <= _LONGEST_ALTERNATIVE and not parts_named(phrase, vocabulary)
    return thing_in(re.sub(r"(?i) materials?$", "", label), vocabulary) if is_short else ""


def _is_labelled(choice: Choice, labels: list[Terms]) -> bool:
    nearest = set(labels[-1]) if labels else set()
    if choice.is_kind and nearest and nearest <= _BARE_LABELS:
        return True
    return bool(choice.about & (nearest.union(*labels[-2:]) if choice.labelled else nearest))


def _is_refined(mention: Mention, named: list[Mention]) -> bool:
    """Whether a narrower option stands beside it, as 316 does in "stainless, Type 316"."""
    narrower = mention.choice.vague.get(mention.option, ())
    return any(other.option in narrower for other in named)


def _parts_outside(
    terms: Terms, options: list[Span], vocabulary: Vocabulary
) -> list[tuple[int, int, str]]:
    """The parts that a phrase names. The tube of a fire-tube boiler is not one."""
    bare = list(terms)
    for start, end in options:
        if end - start > 1:
            bare[start:end] = ["_"] * (end - start)
    return list(vocabulary.catalogue.parts.spans(tuple(bare)))


def _described(parts: list[tuple[int, int, str]], after: int) -> frozenset[str]:
    """The run of part names after an adjective, "stainless coil casing", or else all of them."""
    run, reach = set(), after + _PART_REACH
    for start, end, part in parts:
        if after <= start < reach:
            run.add(part)
            reach = end + 1
    return frozenset(run or (part for _, _, part in parts))
