"""A requirement's words as the submittal spells them: "cut-off" for "cutoff", and back."""

from core.review.judging.dossier import Dossier
from core.review.lexicon import Terms

_SHORTEST_HALF = 3
_SHORTEST_ROOT = 5
# As they stand after stemming.
_ENDINGS = ("", "abl", "eabl", "ibl", "ly", "ally", "al", "ion", "ment", "iv", "or", "anc", "ant")


def respelled(wording: Terms, dossier: Dossier) -> Terms:
    terms: list[str] = []
    for term in wording:
        if terms and (compound := _closed(terms[-1], term, dossier)):
            terms[-1] = compound
        elif dossier.holding([term]) or term in dossier.vocabulary.catalogue.part_names:
            terms.append(term)
        else:
            terms += _opened(term, dossier) or [_derived(term, dossier) or dossier.spelled(term)]
    return tuple(terms)


def _derived(term: str, dossier: Dossier) -> str:
    """The submittal's form of the same word: "serviced" for "serviceable"."""
    roots = [term.removesuffix(end) for end in _ENDINGS if term.endswith(end)]
    forms = (root + end for root in roots if len(root) >= _SHORTEST_ROOT for end in _ENDINGS)
    parts = dossier.vocabulary.catalogue.part_names
    return next((form for form in forms if dossier.holding([form]) and form not in parts), "")


def _closed(first: str, second: str, dossier: Dossier) -> str:
    """The one word that the submittal makes of two, unless it also has them apart."""
    if _stand_together((first, second), dossier):
        return ""
    spellings = (first + second, f"{first}e{second}")
    return next((word for word in spellings if dossier.holding([word])), "")


def _opened(term: str, dossier: Dossier) -> Terms:
    """The two words that the submittal makes of one."""
    for cut in range(_SHORTEST_HALF, len(term) - _SHORTEST_HALF + 1):
        halves = (*dossier.vocabulary.content(term[:cut]), term[cut:])
        if len(halves) == 2 and _stand_together(halves, dossier):
            return halves
    return ()


def _stand_together(pair: Terms, dossier: Dossier) -> bool:
    if not dossier.holding(pair[1:]):
        return False
    said = (dossier.readings.of(statement).terms for statement in dossier.holding(pair[:1]))
    return any(terms[i : i + 2] == pair for terms in said for i in range(len(terms)))
