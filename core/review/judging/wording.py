"""Judging what is not a number, and the passage to show when nothing decides."""

from core.review.features import core_of
from core.review.judging.dossier import Dossier
from core.review.judging.listings import judge_listing
from core.review.judging.options import judge_pick
from core.review.judging.presence import judge_feature
from core.review.phrasebook import phrasebook
from core.review.submittals.statements import Statement

__all__ = ["NOT_STATED", "closest", "judge_feature", "judge_listing", "judge_pick"]

NOT_STATED = "The submittal does not state it."
_FEW_WORDS = 3


def closest(text: str, dossier: Dossier, count: int = 1) -> list[Statement]:
    """The statements that share most of a requirement's rarer words.

    A single passage is shown to the engineer, so it must be plainly related. Several are
    candidates for a reader, and one shared word will do.
    """
    vocabulary = dossier.vocabulary
    core = core_of(text, vocabulary)
    wanted = {term for term in core if not term.replace(".", "").isdigit() and len(term) > 1}
    telling = wanted - phrasebook(vocabulary.catalogue).abstract
    scored = []
    for statement in dossier.holding(sorted(telling)):
        terms = dossier.readings.of(statement).terms
        shared = wanted.intersection(terms)
        is_wordy = statement.text[-1:].islower() and len(terms) > 2
        enough = len(shared) >= min(2, len(wanted)) or (len(wanted) <= _FEW_WORDS and is_wordy)
        if shared and (enough or count > 1):
            scored.append((sum(map(dossier.rarity, sorted(shared))) - len(terms) / 100, statement))
    return [statement for _, statement in sorted(scored, key=lambda pair: -pair[0])[:count]]
