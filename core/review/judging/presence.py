"""Judging a demand for a feature or an accessory, which is met by words."""

import re
from dataclasses import dataclass
from functools import cached_property

from core.review.demands import Feature
from core.review.features import COUNTS, NEGATED, core_of, head_and_tail
from core.review.judging.dossier import Dossier
from core.review.judging.mentioning import is_only_mentioned
from core.review.judging.spelling import respelled
from core.review.judging.supplied import best_supplied, unproven
from core.review.judging.verdict import Verdict
from core.review.lexicon import Terms
from core.review.mentions import phrases
from core.review.phrasebook import Words, phrasebook
from core.review.submittals.statements import Statement
from core.review.things import not_parts

# Words of a feature may be this much further apart in the submittal than in the requirement.
_SPREAD = 2
_RELATED_SHARE = 0.6
# A word this long is seldom met by chance.
_RARE_WORD = 9
_SHORT_PHRASE = 3
_SHORT_STATEMENT = 12
# A unit has an indoor temperature and an outdoor one.
_SIDES = frozenset({"indoor", "outdoor"})
_COUNT = re.compile(
    rf"(?<![\w./-])\(?({'|'.join(COUNTS)}|one|\d{{1,2}})\)?(?= [a-z]|, |$)(?! ?(?:v|a|in|x)\b)",
    re.I,
)


@dataclass
class _Match:
    """One wording of a feature held against one statement."""

    feature: Feature
    wording: Terms
    statement: Statement
    dossier: Dossier
    proofs: list[tuple[Words, tuple[Words, ...]]]

    def __post_init__(self) -> None:
        self.vocabulary = self.dossier.vocabulary
        self.reading = self.dossier.readings.of(self.statement)
        self.wanted = frozenset(self.wording)
        self.own = frozenset(self.reading.terms)
        if NEGATED in self.wanted and self.reading.denied & self.wanted:
            self.own |= self.reading.denied | {NEGATED}
        for wording, proofs in self.proofs:
            if any(proof <= self.own and self._are_close(proof) for proof in proofs):
                self.own |= wording
        self.own |= self._understood(self.wanted - self.own - self.reading.context)
        self.missing = self.wanted - self.own - self.reading.context
        self.share = 1 - len(self.missing) / len(self.wanted)

    def _understood(self, missing: Words) -> Words:
        """The missing words, if the statement says as much without them."""
        book, terms = phrasebook(self.vocabulary.catalogue), self.reading.terms
        said = self.wanted & frozenset(terms)
        if not missing or not said - book.commonplace - book.understood:
            return frozenset()
        places = [place for place, term in enumerate(terms) if term in said]
        before, after = terms[: places[0]][-1:], terms[places[-1] + 1 :][:1]
        noun = self.wording[-1]
        is_renamed = noun in missing and not book.alike.get(noun, frozenset()).isdisjoint(after)
        # A "suction line filter drier" is not the liquid line's.
        is_other = any(term in book.commonplace or term in book.places for term in before)
        spared = book.understood - {noun} if len(said) + is_renamed > 1 and not is_other else set()
        is_enough = missing <= spared | ({noun} if is_renamed else set())
        return missing if is_enough else frozenset()

    def _are_close(self, terms: frozenset[str], spread: int = _SPREAD) -> bool:
        places = [[i for i, own in enumerate(self.reading.terms) if own == t] for t in terms]
        places = [spots for spots in places if spots]
        return not places or any(
            all(min(abs(spot - anchor) for spot in spots) < len(terms) + spread for spots in places)
            for anchor in min(places, key=len)
        )

    @cached_property
    def _parts(self) -> frozenset[str]:
        terms = (*self.reading.terms, "", *sorted(self.reading.context))
        return self.vocabulary.parts_in(terms) - not_parts(self.statement.text, self.vocabulary)

    @cached_property
    def _is_of_subject(self) -> bool:
        same = not self.vocabulary.same_parts(self.feature.parts).isdisjoint(self._parts)
        return same or bool(
            (self.feature.subject - self.wanted) & (self.own | self.reading.context)
        )

    @cached_property
    def _is_of_another_part(self) -> bool:
        whole = self.vocabulary.catalogue.body | self.vocabulary.own_names | self.wanted
        return bool(self.feature.parts - whole and self._parts - whole) and not self._is_of_subject

    @cached_property
    def phrases(self) -> list[str]:
        """The statement's phrases that hold any of the wording, those with most of it first."""
        text = self.statement.text
        held = {
            phrase: len(self.wanted.intersection(self.vocabulary.content(phrase)))
            for phrase in (text[slice(*span)] for span in phrases(text))
        }
        return sorted(filter(held.get, held), key=lambda phrase: -held[phrase])

    def is_complete(self) -> bool:
        """Whether the statement has all of the wording, together, and of the same thing."""
        if self.missing or len(self.wanted & self.own) < len(self.wanted) / 2:
            return False
        is_everyday = self.wanted <= phrasebook(self.vocabulary.catalogue).commonplace
        if is_everyday and self.statement.supply == "excluded" and not self.is_left_out():
            return False
        if self.wanted & self.reading.denied - self.own or self._is_bare_heading():
            return False
        if self.feature.shown_on and self.feature.shown_on.isdisjoint(self._said):
            return False
        if self._is_only_mentioned():
            return False
        if len(self.wanted) == 1:
            return self._is_about_the_word()
        if is_everyday and self._modifies():
            return False
        is_long = len(self.wanted) > _SHORT_PHRASE
        return self._are_close(self.wanted, _SPREAD + 1) and (
            is_long or not self._is_of_another_part
        )

    def _is_only_mentioned(self) -> bool:
        """Whether it is spoken of, not supplied: "curb ready", "works with any sensor"."""
        statement = self.statement
        if self.feature.is_provision or statement.supply != "included" or statement.is_ticked:
            return False
        label = "" if statement.in_prose else "".join(statement.path[-1:])
        return is_only_mentioned(self.wanted, (label, statement.text), self.vocabulary)

    def _modifies(self) -> bool:
        """Whether the words only describe something else: the air flow of an air flow switch."""
        heads = (head_and_tail(phrase.strip(), self.vocabulary)[0] for phrase in self.phrases)
        lasts = [core_of(head, self.vocabulary)[-1:] for head in heads]
        nouns = phrasebook(self.vocabulary.catalogue).alike
        return bool(lasts) and all(last[0] in nouns.keys() - self.wanted for last in lasts if last)

    @cached_property
    def _said(self) -> frozenset[str]:
        lexicon = self.vocabulary.lexicon
        return self.own.union(self.reading.context, lexicon.terms(self.statement.text))

    def is_similar(self) -> bool:
        """Whether most of the wording stands together, and not just its everyday words."""
        shared = self.wanted & self.own
        is_telling = shared - phrasebook(self.vocabulary.catalogue).commonplace or not self.missing
        if self.share < _RELATED_SHARE or len(self.wanted) < 2 or not is_telling:
            return False
        is_unshown = self.feature.shown_on and self.feature.shown_on.isdisjoint(self._said)
        return not is_unshown and self._are_close(shared, 2 * _SPREAD)

    def _is_bare_heading(self) -> bool:
        """Whether it only names the thing, and leaves its value empty."""
        text = self.statement.text
        return (
            text.endswith(":") or text == "0" or bool(self.vocabulary.language.blank.search(text))
        )

    def _is_about_the_word(self) -> bool:
        """One word proves little: it must be said of the subject, or be what is spoken of."""
        word, statement = self.wording[0], self.statement
        if self._is_of_another_part:
            return False
        if "_" in word or word not in self.reading.terms:
            return True
        is_part = bool(self.vocabulary.parts_in(self.wording))
        qualities = self.feature.qualities - self.wanted
        if qualities and qualities <= self.own and self._are_close(qualities | self.wanted, 1):
            return True
        if word in phrasebook(self.vocabulary.catalogue).commonplace and not self._is_of_subject:
            return False
        is_ordered = statement.code is not None and len(self.own) <= 2 * _SHORT_PHRASE
        is_telling = self._is_of_subject or len(word) >= _RARE_WORD or is_ordered
        if not is_part and self.phrases and is_telling:
            return True
        names = [head_and_tail(phrase.strip(), self.vocabulary)[0] for phrase in self.phrases]
        names += statement.path[-1:] if is_part and not statement.in_prose else ()
        cores = [core_of(re.sub(r"\(.*| - .*", "", name), self.vocabulary) for name in names]
        longest = 2 * _SHORT_PHRASE if is_part or statement.flag else _SHORT_PHRASE
        return any(core[-1:] == self.wording and len(core) <= longest for core in cores)

    def is_left_out(self) -> bool:
        """Whether the thing is said not to be included, perhaps under a shorter name."""
        if self.statement.supply == "included":
            denied = self.reading.denied - phrasebook(self.vocabulary.catalogue).needless
            is_absent = bool(self.vocabulary.language.absence.search(self.statement.text))
            return is_absent and denied == self.wanted and len(self.own) <= _SHORT_PHRASE
        name = frozenset(core_of(self.statement.text, self.vocabulary)) or self.own
        names = (name, self.own - self.vocabulary.lexicon.soft - self.vocabulary.own_names)
        return self.statement.supply == "excluded" and any(map(self._is_shorter_name, names))

    def is_one_kind(self) -> bool:
        """Whether it names less than is asked for: a remote display, of all displays."""
        name = frozenset(self.vocabulary.content(self.statement.text.partition(",")[0]))
        extra = name - self.wanted - self.feature.subject - self.feature.qualities
        is_one_of_many = self.wanted <= phrasebook(self.vocabulary.catalogue).assemblies
        is_remote = not extra.isdisjoint(self.vocabulary.content("remote"))
        return is_remote or (is_one_of_many and len(extra) > 1)

    def _is_shorter_name(self, name: Words) -> bool:
        book = phrasebook(self.vocabulary.catalogue)
        general = name - self.feature.parts
        if len(general) == 1 and book.kind_of.get(min(general), frozenset()) & self.wanted:
            return True  # With no coating, there is no e-coat.
        if not name <= self.wanted or self.wording[-1] not in name:
            return False
        if name <= book.commonplace and not self.vocabulary.parts_in(tuple(name)):
            return name == self.wanted and len(name) > 1
        # A pump is not the evaporator's pump, but a bell is the alarm bell.
        is_of_part = len(name) == 1 and self.vocabulary.parts_in(self.wording[:-1])
        return len(name) >= len(self.wanted) / 2 and not is_of_part

    def contradiction(self) -> str:
        """The word by which the statement gives the same thing the opposite quality."""
        book = phrasebook(self.vocabulary.catalogue)
        opposites = book.opposites
        for quality in sorted((self.feature.qualities | self.wanted) & opposites.keys() - self.own):
            rest = self.wanted - {quality} or self.feature.parts or self.feature.subject
            if self.missing - {quality} or not rest or not rest <= self.own:
                continue
            if quality in _SIDES and rest <= book.commonplace - self._parts:
                continue
            for word in sorted(opposites[quality] & self._qualifiers(rest) - self.wanted):
                if not self._is_of_another_part:
                    return word
        return ""

    def _qualifiers(self, thing: frozenset[str]) -> frozenset[str]:
        """The words that stand next to a thing, or are its value in a table."""
        near = {term for term in self.own if self._are_close(thing | {term}, 1)}
        if len(self.own) <= _SHORT_STATEMENT and self.statement.flag:
            near.update(self.vocabulary.content(self.statement.flag))
        return frozenset(near)

    def count(self) -> int | None:
        """How many of the thing the statement gives."""
        texts = self.phrases[:1] or [self.statement.text]
        counted = _COUNT.findall(texts[0].strip(" ."))
        if len(counted) != 1:
            return None
        return int(counted[0]) if counted[0].isdigit() else COUNTS.get(counted[0].lower(), 1)


def is_elsewhere(feature: Feature, terms: Words, dossier: Dossier) -> bool:
    """Whether a statement puts the thing in another place than the one that is asked for."""
    places = phrasebook(dossier.vocabulary.catalogue).places
    is_there = not feature.places.isdisjoint(terms)
    return not is_there and any(places[place] & terms for place in feature.places)


def _matches(feature: Feature, dossier: Dossier) -> list[_Match]:
    matches = []
    spellings = (own for way in feature.wordings for own in (respelled(way, dossier), way))
    for wording in filter(None, dict.fromkeys(spellings)):
        proofs = phrasebook(dossier.vocabulary.catalogue).proofs_for(frozenset(wording))
        terms = {*wording, *feature.parts}.union(*(proof for _, own in proofs for proof in own))
        statements = dossier.holding(sorted(terms))
        matches += [_Match(feature, wording, s, dossier, proofs) for s in statements]
    return [match for match in matches if not is_elsewhere(feature, match.own, dossier)]


def judge_feature(feature: Feature, dossier: Dossier) -> Verdict | None:
    matches = _matches(feature, dossier)
    whole = [match for match in matches if match.is_complete() or match.is_left_out()]
    if feature.forbidden:
        return _judge_ban(whole)
    included = [match for match in matches if match.statement.supply == "included"]
    opposed = {match.statement: word for match in included if (word := match.contradiction())}
    whole = [match for match in whole if match.statement not in opposed]
    verdict = _judge_named(whole, dossier) if whole else None
    if opposed and (verdict is None or verdict.status not in ("complies", "deviates")):
        statement = min(opposed, key=lambda statement: len(statement.text))
        return Verdict("deviates", "Another kind is submitted.", statement)
    similar = [match for match in matches if match.is_similar()]
    return (feature.count and _judge_count(feature.count, similar, verdict)) or (
        verdict or _judge_similar(similar)
    )


def _judge_ban(whole: list[_Match]) -> Verdict | None:
    for match in whole:
        if match.statement.supply == "included" and not match.is_left_out():
            return Verdict("review", "The submittal names what is not acceptable.", match.statement)
    left_out = next((match.statement for match in whole if match.is_left_out()), None)
    return Verdict("complies", "It is not included.", left_out) if left_out else None


def _judge_named(whole: list[_Match], dossier: Dossier) -> Verdict:
    # What the order says of an item outranks what the catalogue says in passing.
    named = sorted((match.statement for match in whole), key=lambda s: len(s.text))
    chosen = (s for s in named if s.flag or s.code or s.is_ticked)
    ordered = [s for s in chosen if s.supply in ("included", "excluded")]
    worded = [s for s in named if s.in_prose or not dossier.readings.of(s).measures]
    statement = best_supplied(ordered or worded or named)
    if statement.supply == "excluded" and any(
        match.statement is statement and match.is_one_kind() for match in whole
    ):
        return Verdict("review", "One kind of it is left out, and no other is shown.", statement)
    if statement.supply != "included":
        return unproven(statement)
    if any(match.statement is statement and match.is_left_out() for match in whole):
        return Verdict("deviates", "The submittal rules it out.", statement)
    return Verdict("complies", "The submittal states it.", statement)


def _judge_count(required: int, similar: list[_Match], named: Verdict | None) -> Verdict | None:
    """Too few deviate even if they are worded a little differently; enough must be the thing."""
    counted = [(m, n) for m in similar if m.statement.supply == "included" and (n := m.count())]
    for match, count in counted:
        if count >= required and match.is_complete():
            return Verdict("complies", f"The submittal states {count}.", match.statement)
    if len({count for _, count in counted}) == 1 and counted[0][1] < required:
        match, count = counted[0]
        reason = f"The submittal states {count}, and {required} are required."
        return Verdict("deviates", reason, match.statement, "".join(match.phrases[:1]).strip())
    if named and named.status == "complies":
        return Verdict("review", "The submittal does not say how many.", named.statement)
    return None


def _judge_similar(similar: list[_Match]) -> Verdict | None:
    def likeness(match: _Match) -> tuple[float, bool, int]:
        return match.share, match.statement.supply == "included", -len(match.statement.text)

    best = max(similar, key=likeness, default=None)
    if best is None or best.statement.supply not in ("included", "claimed"):
        return None
    reason = "The submittal has similar wording, which does not prove it."
    return Verdict("review", reason, best.statement)
