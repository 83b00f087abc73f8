"""From an Intent to Everything's syntax."""

from collections.abc import Iterable, Sequence
from typing import Literal

from agents.search.model import Concept, Intent
from core.index.syntax import quote

Reach = Literal["narrow", "usual", "wide", "any word"]
"""`narrow` leaves out folders, and synonyms in the text; from `wide` on, rare synonyms are in."""

USUAL_SPELLINGS = 7
SHORT = 4
"""A paper's name this short is found as a whole word only: "spec" is not in "inspection"."""


def write_query(intent: Intent, reach: Reach = "usual") -> str:
    concepts = intent.required
    if intent.syntax:
        concepts = [c for c in concepts if c.typed.lower() not in intent.syntax.lower()]
    if intent.folders:
        groups = [_in_names(concept.spellings, concept) for concept in concepts]
    elif reach == "any word":
        subjects = [_alternatives(c, reach) for c in concepts if c.kind != "paper"]
        roles = [f"role:{role}" for c in concepts if c.kind == "paper" for role in c.keys]
        # The second group holds for every hit, and is there to rank those of the role first.
        groups = [[term for terms in subjects for term in terms], roles and [*roles, "file:"]]
    else:
        groups = [_alternatives(concept, reach) for concept in concepts]
    terms = [intent.syntax or ("folder:" if intent.folders else "file:")]
    terms += [_group(group) for group in groups if group]
    terms += [f"!{_group(_alternatives(c, 'usual', text=False))}" for c in intent.excluded]
    if intent.extensions:
        terms.append(f"ext:{';'.join(dict.fromkeys(intent.extensions))}")
    if intent.not_extensions:
        terms.append(f"!ext:{';'.join(dict.fromkeys(intent.not_extensions))}")
    return " ".join(filter(None, [*terms, intent.period, intent.size]))


def _alternatives(concept: Concept, reach: Reach, text: bool = True) -> list[str]:
    spellings = _shortest(concept.spellings)
    if reach in ("narrow", "usual") and len(concept.keys) == 1:
        spellings = spellings[:USUAL_SPELLINGS]
    names = _group(_in_names(spellings, concept))
    terms = [names if reach == "narrow" else f"path:{names}"]
    if concept.kind == "paper" and concept.keys:
        # Every specification says "submittal", and hardly a cut sheet does.
        return [*terms, *(f"role:{role}" for role in concept.keys)]
    if reach == "narrow":
        return [*terms, f"content:{quote(concept.typed)}"]
    return [*terms, f"content:{_group(map(quote, spellings))}"] if text else terms


def _in_names(spellings: Sequence[str], concept: Concept) -> list[str]:
    """A name may part its words by anything, or by nothing."""
    terms = []
    for spelling in spellings:
        words = spelling.split()
        if concept.kind == "paper" and len(spelling) <= SHORT:
            terms += [f"ww:{quote(spelling)}", f"ww:{quote(spelling + 's')}"]
        elif len(words) > 1 and all(len(word) > 2 for word in words):
            terms.append(f"<{' '.join(map(quote, words))}>")
        else:
            terms.append(quote(spelling))
    return terms


def _shortest(spellings: Sequence[str]) -> list[str]:
    """Without those that another already finds. What was typed stays, to rank by."""
    return [
        spelling
        for place, spelling in enumerate(spellings)
        if not place or not any(o != spelling and f" {o} " in f" {spelling} " for o in spellings)
    ]


def _group(terms: Iterable[str]) -> str:
    unique = list(dict.fromkeys(terms))
    return unique[0] if len(unique) == 1 else f"<{'|'.join(unique)}>"
