"""Who made the submitted product, and whether the documents accept that maker and model."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from core.review.catalogue import Language
from core.review.demands import Basis, Makers
from core.review.judging.verdict import Verdict
from core.review.lexicon import fold, squash, unaccented
from core.review.submittals.selection import Selection, Submittal
from core.review.submittals.statements import Statement
from core.review.tags import model_likeness

Named = tuple[Statement, str]
"""A statement, and the name as it stands there."""

_SAME_MODEL = 400
_SHORTEST_NAME = 2
# One word of a longer name stands for the maker only if it is at least this long.
_DISTINCT_WORD = 5
_LONGEST_LINE = 60


class Identity:
    def __init__(self, submittal: Submittal, lists: Sequence[Makers], language: Language) -> None:
        self._language, self._lists = language, lists
        self._headlines = "\n".join(sheet.headline for sheet in submittal.sheets)
        self._statements = [
            s
            for s in submittal.statements
            if s.supply != "claimed" and re.search(r"[A-Za-z]{2}", s.text)
        ]

    @cached_property
    def _declared(self) -> list[Statement]:
        """The values of "Manufacturer:", unless that is a component's or the schedule's."""
        language = self._language
        return [
            s
            for s in self._statements
            if s.path and len(s.path[-1]) < 25 and len(s.text) < _LONGEST_LINE
            if language.maker_heading.search(s.path[-1])
            if not language.not_the_maker.search(" ".join(s.path[-2:]))
        ]

    @cached_property
    def _prominent(self) -> list[Statement]:
        return [
            s
            for s in self._statements
            if s.place.quote in self._headlines or self._language.imprint.search(s.text)
        ]

    @cached_property
    def _squashed(self) -> list[tuple[Statement, str]]:
        ordered = dict.fromkeys((*self._declared, *self._prominent, *self._statements))
        return [(s, squash(s.text)) for s in ordered]

    @cached_property
    def _maker(self) -> Named | None:
        """Who the submittal itself says made it, by the surest sign that it gives."""
        signs = (named for named in self._signs() if not self._language.trade.search(named[1]))
        return next(signs, None)

    def _signs(self) -> Iterator[Named]:
        language = self._language
        yield from ((s, s.text) for s in self._declared)
        for pattern in (language.made_by, language.copyright):
            for statement in self._statements:
                found = pattern.search(statement.text)
                if found and not language.not_the_maker.search(statement.text, 0, found.start()):
                    yield statement, found[1].strip(" .,")
        for statement in self._prominent:
            text = statement.text
            is_line = len(text) < 45 and statement.in_prose and not re.search(r"\d|:", text)
            if is_line and any(firm.start() for firm in language.company.finditer(text)):
                yield statement, text
        for pattern in (language.incorporated, language.website):
            yield from ((s, m[1]) for s in self._statements if (m := pattern.search(s.text)))

    def _keys(self, name: str) -> Iterator[tuple[str, bool]]:
        """The spellings that stand for a name, and whether each is the whole of it."""
        aliases = [alias.strip() for alias in re.split(r"[()/]| by ", unaccented(fold(name)))]
        shorts = [self._language.company.sub("", alias).strip(" ,.&") for alias in aliases]
        for alias, short in zip(aliases, shorts, strict=True):
            common = self._language.common_name.fullmatch(short)
            yield squash(alias if common or not short else short), True
        for words in map(str.split, shorts):
            distinct = words[1:] and len(words[0]) >= _DISTINCT_WORD
            if distinct and not self._language.common_name.fullmatch(words[0]):
                yield squash(words[0]), False

    def _mentions(self, name: str) -> Iterator[Named]:
        for key, is_whole in self._keys(name):
            if len(key) < _SHORTEST_NAME:
                continue
            # "64 Watts" is no manufacturer, and "price" in running text is none either.
            spelled = r"[\W_]{0,3}".join(key)
            start = r"(?<!\w)(?:(?<!\d )|(?<=(?:19|20)\d\d ))"
            word = re.compile(rf"{start}{spelled}(?![a-z])|(?<=www\.){key}", re.I)
            for statement, squashed in self._squashed:
                found = word.search(unaccented(statement.text)) if key in squashed else None
                if not is_whole and not self._names_maker(statement):
                    continue
                if found and statement in self._declared:
                    yield statement, statement.text
                elif found and (not found[0].islower() or ".co" in statement.text):
                    yield statement, statement.text[slice(*found.span())]

    def _names_maker(self, statement: Statement) -> bool:
        is_known = self._maker is not None and statement is self._maker[0]
        return is_known or bool(self._language.imprint.search(statement.text))

    def _is_as_maker(self, statement: Statement) -> bool:
        """Whether a name stands there as the product's maker, not a component's or a rival's."""
        if self._declared:
            return statement in self._declared
        said = " ".join((*statement.path[-1:], statement.text))
        is_imprint = bool(self._language.imprint.search(said))
        if self._language.rival.search(said):
            return False
        if is_imprint or statement in self._prominent:
            return True
        return not self._language.not_the_maker.search(said)

    def _find(self, name: str) -> Named | None:
        return next((named for named in self._mentions(name) if self._is_as_maker(named[0])), None)

    def judge_list(self, makers: Makers, basis: Sequence[str]) -> Verdict:
        for name in makers.names:
            if found := self._find(name):
                return Verdict("complies", f"{name} is a listed manufacturer.", *found)
        for name in basis:
            if found := self._find(name):
                reason = f"{name} is the schedule's basis of design, but is not in this list."
                return Verdict("review" if makers.closed else "complies", reason, *found)
        if self._maker is None:
            return Verdict("review", "The submittal's text names no listed maker as its own.")
        maker = self._maker[1]
        short = squash(self._language.company.sub("", maker))
        firsts = (squash(name.split()[0]) for name in makers.names)
        if short in firsts and not self._language.common_name.fullmatch(short):
            return Verdict("complies", f"{maker} is a listed manufacturer.", *self._maker)
        if owner := self._owner_among(makers):
            reason = f"{maker} belongs to {owner[1]}, which is a listed manufacturer."
            return Verdict("complies", reason, owner[0])
        if not makers.closed:
            reason = f"{maker} is not listed; the list allows an approved equal."
            return Verdict("review", reason, *self._maker)
        keys = (key for name in makers.names for key, _ in self._keys(name) if key[2:])
        if any(key in squash(maker) or squash(maker) in key for key in keys):
            return Verdict("review", f"{maker} may be one of the listed names.", *self._maker)
        if imprint := self._imprint_of(makers):
            return Verdict("review", f"{maker} is not listed, but {imprint[1]} is.", *imprint)
        reason = f"{maker} is not listed, and the list allows no equals."
        return Verdict("deviates", reason, *self._maker)

    def _owner_among(self, makers: Makers) -> Named | None:
        """A listed name in "a Zenith company" or "a division of Zenith"."""
        for statement, name in (found for own in makers.names for found in self._mentions(own)):
            owners = (
                " ".join(own.groups("")) for own in self._language.owner.finditer(statement.text)
            )
            if any(name in owner for owner in owners):
                return statement, name
        return None

    def _imprint_of(self, makers: Makers) -> Named | None:
        """A listed name in the sheet's own imprint, which may be the maker's owner or brand."""
        named = (found for name in makers.names for found in self._mentions(name))
        return next(
            (found for found in named if self._language.imprint.search(found[0].text)), None
        )

    def judge_basis(self, basis: Basis, selection: Selection) -> Verdict:
        if basis.is_model:
            return _judge_model(basis.text, selection)
        for name in re.split(r"(?i),| or ", basis.text):
            if not self._language.not_a_name.search(name.strip()) and (found := self._find(name)):
                return Verdict("complies", "It is the basis of design.", *found)
        if verdicts := [self.judge_list(makers, ()) for makers in self._lists]:
            return min(verdicts, key=lambda v: ("complies", "review", "deviates").index(v.status))
        if self._maker:
            reason = f"{self._maker[1]} is not the basis of design, and no list accepts it."
            return Verdict("review", reason, *self._maker)
        return Verdict("review", f"The submittal's text does not name {basis.text}.")


def _judge_model(scheduled: str, selection: Selection) -> Verdict:
    model, at = selection.model, selection.named_at
    if model is None:
        if listed := ", ".join(selection.candidates[:8]):
            return Verdict("review", f"No model is marked. The submittal lists {listed}.")
        return Verdict("review", "The submittal names no model.")
    if selection.chosen_by == "schedule":
        reason = "Nothing is marked in the catalogue, so the scheduled model was compared."
        return Verdict("review", reason, at)
    if model_likeness(scheduled, model) >= _SAME_MODEL:
        return Verdict("complies", "It is the scheduled model.", at, model)
    return Verdict("review", f"{model} is submitted instead of the scheduled model.", at, model)
