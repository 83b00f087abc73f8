"""The phrases of a sentence, and the options of a choice that they name."""

import re
from dataclasses import dataclass

from core.review.catalogue import Choice
from core.review.labels import Path, Vocabulary
from core.review.lexicon import Terms

_BREAK = re.compile(
    r"[;•]|,(?!\d)(?! or\b)|\s(?:and|with|w/|plus|including|in an?|as well as)\s|\sw/", re.I
)
_ONE_IDEA = re.compile(
    r"\b(?:t|temperature|pressure|plate|shell|tube|slip|lead|accordance|conformance|compliance|"
    r"compl(?:y|ies|ying)|compatible|listed|built|inlet|supply|hot|parts|between \S+)$",
    re.I,
)
_PART_REACH = 3
# Under a heading that says only "type", these choices are what is meant.
_BARE_LABELS = frozenset({"typ", "styl"})
_KINDS = frozenset({"fan", "condensing", "mounting"})


def phrases(sentence: str) -> list[tuple[int, int]]:
    """The spans between commas and conjunctions, keeping pairs such as "plate and frame"."""
    spans, start = [], 0
    for cut in _BREAK.finditer(sentence):
        paired = cut[0].strip().lower() in ("and", "with") and _ONE_IDEA.search(
            sentence, start, cut.start()
        )
        if paired:
            continue
        spans.append((start, cut.start()))
        start = cut.end()
    return [span for span in (*spans, (start, len(sentence))) if sentence[slice(*span)].strip()]


@dataclass(frozen=True, slots=True)
class Mention:
    choice: Choice
    option: str
    terms: Terms
    parts: frozenset[str]
    labelled: bool
    """Its label, not just its sentence, says which property this is."""


def mentions(phrase: str, context: Path, vocabulary: Vocabulary) -> list[Mention]:
    """The options that a phrase names. `context` is its label or subject, nearest last."""
    terms = vocabulary.lexicon.terms(phrase)
    found = [
        (choice, span)
        for choice in vocabulary.choices_starting(terms)
        for span in choice.options.spans(terms)
    ]
    if not found:
        return []
    labels = [vocabulary.lexicon.terms(part) for part in context if part]
    label = set(labels[-1]) if labels else set()
    around = set(terms).union(*labels[-2:])
    # The tube of a fire-tube boiler is not a part that is being described.
    bare = list(terms)
    for _, (start, end, _) in found:
        if end - start > 1:
            bare[start:end] = ["_"] * (end - start)
    parts = list(vocabulary.catalogue.parts.spans(tuple(bare)))
    inherited = next(filter(None, map(vocabulary.parts_in, reversed(labels))), frozenset())
    result = []
    for choice, (start, end, option) in found:
        labelled = bool(choice.about & (label.union(*labels[-2:]) if choice.labelled else label))
        labelled = labelled or (label <= _BARE_LABELS and bool(label) and choice.key in _KINDS)
        if labelled or (not choice.labelled and (choice.alone or choice.about & around)):
            own = _described(parts, end) or frozenset(part for _, _, part in parts)
            result.append(Mention(choice, option, terms[start:end], own or inherited, labelled))
    # "Type 316 stainless" names one option, not also the broad one that would accept any other.
    return [
        mention
        for mention in result
        if " or " in phrase.lower()
        or not any(other.option in mention.choice.vague.get(mention.option, ()) for other in result)
    ]


def _described(parts: list[tuple[int, int, str]], after: int) -> frozenset[str]:
    """The run of part names that follows an adjective: "stainless coil casing"."""
    run, reach = set(), after + _PART_REACH
    for start, end, part in parts:
        if after <= start < reach:
            run.add(part)
            reach = end + 1
    return frozenset(run)
