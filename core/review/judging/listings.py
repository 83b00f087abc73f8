"""Judging a demand for a standard or a listing."""

import re

from core.review.demands import Listing
from core.review.judging.dossier import Dossier
from core.review.judging.supplied import best_supplied, unproven
from core.review.judging.verdict import Verdict
from core.review.lexicon import alternatives
from core.review.mentions import phrases
from core.review.standards import Standard
from core.review.submittals.statements import Statement
from core.review.things import parts_named

_SHORT_STATEMENT = 60


def judge_listing(listing: Listing, dossier: Dossier) -> Verdict | None:
    hits = [
        (found, statement)
        for found, statement in dossier.standards
        if any(_proves(found, required, dossier) for required in listing.standards)
    ]
    if lacking := _said_to_lack(listing, dossier):
        return Verdict("deviates", "The submittal rules it out.", lacking)
    if not hits:
        return _nearest(listing, dossier)
    fitting = [hit for hit in hits if _is_of_same_thing(listing, *hit, dossier)]
    affirmed = [hit for hit in fitting if not _is_denied(*hit, dossier)]
    if not affirmed:
        reason = "in a negative sentence" if fitting else "of another part"
        return Verdict("review", f"It is named, but {reason}.", (fitting or hits)[0][1])
    statement = best_supplied([statement for _, statement in affirmed])
    if statement.supply != "included":
        return unproven(statement)
    if listing.certified and _is_only_declared(listing, dossier):
        return Verdict("review", "The submittal cites it, but claims no certification.", statement)
    said = " ".join(f"{own.label} {own.text}" for _, own in affirmed).lower()
    others = sorted(word for word in listing.covers if word not in said)
    if others and any(word in said for word in ("air performance", "only")):
        return Verdict("review", f"The certification does not name {others[0]}.", statement)
    text = next(found.text for found, own in affirmed if own is statement)
    is_short = len(statement.shown) <= _SHORT_STATEMENT and text in statement.text
    return Verdict("complies", f"The submittal states {text}.", statement, "" if is_short else text)


def _said_to_lack(listing: Listing, dossier: Dossier) -> Statement | None:
    """A "non-ASME tank", if nothing else that is submitted names the body."""
    bodies = frozenset().union(*(standard.bodies for standard in listing.standards))
    named = [(f, s) for f, s in dossier.standards if f.bodies & bodies and s.supply == "included"]
    lacking = [
        statement
        for found, statement in named
        if not found.number or any(map(found.same, listing.standards))
        if re.search(rf"(?i)\b(?:non[- ]?|not ){re.escape(found.text)}", statement.text)
    ]
    return lacking[0] if lacking and len(lacking) == len(named) else None


def _proves(found: Standard, required: Standard, dossier: Dossier) -> bool:
    if required.number:
        return required.same(found)
    listed_by = dossier.vocabulary.language.source["listed_by"]
    bodies = required.bodies.union(*(alternatives(listed_by.get(b, "")) for b in required.bodies))
    return not bodies.isdisjoint(found.bodies)


def _is_only_declared(listing: Listing, dossier: Dossier) -> bool:
    """Whether all that is said of the body is like "rated in accordance with"."""
    language = dossier.vocabulary.language
    bodies = frozenset().union(*(standard.bodies for standard in listing.standards))
    said = [f"{s.label} {s.text}" for found, s in dossier.standards if found.bodies & bodies]
    declared = bool(said) and all(map(language.self_declared.search, said))
    return declared and not any(map(language.certified.search, said))


def _is_denied(found: Standard, statement: Statement, dossier: Dossier) -> bool:
    terms = set(dossier.vocabulary.content(found.text))
    negated = f"non-{found.text}".lower() in statement.text.lower().replace("non ", "non-")
    return negated or (bool(terms) and terms <= dossier.readings.of(statement).denied)


def _is_of_same_thing(
    listing: Listing, found: Standard, statement: Statement, dossier: Dossier
) -> bool:
    """An ASME relief valve does not make an ASME tank. A number names its own subject."""
    if all(standard.number for standard in listing.standards):
        return True
    vocabulary, text = dossier.vocabulary, statement.text
    spans = (text[slice(*span)] for span in phrases(text))
    phrase = next((span for span in spans if found.text in span), text)
    label = statement.path[-1] if statement.path and not statement.in_prose else ""
    parts = parts_named(f"{label} {phrase}", vocabulary)
    if listing.parts and not found.bodies <= {"epa", "carb"}:  # These certify only engines.
        reading = dossier.readings.of(statement)
        named = vocabulary.parts_in((*reading.terms, *sorted(reading.context)))
        return not vocabulary.same_parts(listing.parts).isdisjoint(named)
    whole = vocabulary.same_parts(vocabulary.catalogue.body | vocabulary.own_names)
    return bool(listing.parts) or not parts or not parts.isdisjoint(whole)


def _nearest(listing: Listing, dossier: Dossier) -> Verdict | None:
    """What the submittal names instead: the standard's successor, or another of its body's."""
    successors = dossier.vocabulary.language.source["successors"]
    later = {successors.get(f"{b} {s.number}") for s in listing.standards for b in s.bodies}
    for found, statement in dossier.standards:
        if found.number in later:
            return Verdict("review", f"{found.text} has taken its place.", statement)
    bodies = frozenset().union(*(standard.bodies for standard in listing.standards))
    bodies |= {"etl"} if "ul" in bodies else set()
    near = next((s for found, s in dossier.standards if found.bodies & bodies), None)
    reason = "The submittal does not name this standard."
    return Verdict("not_shown", reason, near) if near else None
