"""Judging what is not a number, and the passage to show when nothing decides."""

from core.review.demands import Feature, Listing, Pick
from core.review.features import core_of
from core.review.judging import listings, options, presence
from core.review.judging.dossier import Dossier
from core.review.judging.verdict import Verdict
from core.review.phrasebook import phrasebook
from core.review.submittals.statements import Statement

NOT_STATED = "The submittal does not state it."
_FEW_WORDS = 3


def judge_listing(listing: Listing, dossier: Dossier) -> Verdict | None:
    return _unless_hedged(listings.judge_listing(listing, dossier), dossier)


def judge_pick(pick: Pick, dossier: Dossier) -> Verdict | None:
    return _unless_hedged(options.judge_pick(pick, dossier), dossier)


def judge_feature(feature: Feature, dossier: Dossier) -> Verdict | None:
    return _unless_hedged(presence.judge_feature(feature, dossier), dossier)


def _unless_hedged(verdict: Verdict | None, dossier: Dossier) -> Verdict | None:
    """The right words prove nothing in "listing pending" or "on select models"."""
    statement = verdict.statement if verdict and verdict.status == "complies" else None
    if verdict is None or statement is None:
        return verdict
    if statement.models or statement.tags or statement.names_models:
        return verdict
    hedge = dossier.vocabulary.language.hedge.search(statement.shown)
    return verdict.doubted(f'It adds "{hedge[0]}": check that it holds here.' if hedge else "")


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
