"""An addendum's changes to a specification's section: by paragraph, or by reissuing all of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.review.demands import Makers, Requirement, Settled
from core.review.grammar import read_sentence
from core.review.labels import Vocabulary
from core.review.lexicon import fold, squash
from core.review.places import Place, sentences
from core.review.schedules.settling import settle_extreme
from core.review.specs.outline import Section
from core.workbench.addenda.instructions import Instruction, from_and_to
from core.workbench.addenda.ledger import Ledger, deleted

_PARAGRAPH = re.compile(
    r"(?:(?i:(?:sub)?para(?:graph|\.)?|article|item|part|delete|revise|add|replace)\s+|^|[,|-] )"
    r"([1-3]\.\d\d?(?:(?:\.|,? |-)(?:[A-Z]|\d\d?)\b(?:\.[a-z]\b)?|\.[a-z]\b)*)(?! ?%)"
)
_SUBPARAGRAPH = re.compile(r"(?i:(?:sub)?paragraph|item) ([A-Z]|\d\d?)\b(?!\.\d)")
_NEW_MAKER = re.compile(
    r"\badd \"?(.+?)\"? (?:to|as) .*\bmanufacturers?\b"
    r"|: \"?([^:]+?)\"? is (?:added as )?an? (?:acceptable|approved) manufacturer",
    re.I,
)
_DELETION = re.compile(
    r"\b(?:delete|omit|remove)\b(?:\W*$| (?:the |this |entire )*(?:(?:sub)?para|article|item"
    r"|in its|and|\d\.\d))|\b(?:is|are) (?:hereby )?deleted\b",
    re.I,
)
_Change = tuple[list[Requirement], list[Requirement]]


def apply_to_clauses(
    instruction: Instruction,
    section: Section,
    clauses: list[Requirement],
    addendum: str,
    vocabulary: Vocabulary,
    ledger: Ledger,
) -> list[Requirement] | None:
    """The revised clauses; None unless it is certain what the instruction changes."""
    change = _Reviser(instruction, section, clauses, addendum, vocabulary).change()
    return ledger.supersede(clauses, *change, addendum) if change else None


def _steps(number: str) -> tuple[str, ...]:
    """2.02 D and 2.2.D are one paragraph."""
    return tuple(step.lstrip("0") for step in re.findall(r"[A-Za-z]+|\d+", number))


def clauses_of(section: Section, clauses: Sequence[Requirement]) -> list[Requirement]:
    """Labels start with the section's number wherever more than one section was read."""
    numbered = [c for c in clauses if section.number and c.label.startswith(f"{section.number} ")]
    return numbered or [c for c in clauses if " " not in c.label or not c.label[0].isdigit()]


class _Reviser:
    def __init__(
        self,
        instruction: Instruction,
        section: Section,
        clauses: Sequence[Requirement],
        addendum: str,
        vocabulary: Vocabulary,
    ) -> None:
        self._instruction, self._section = instruction, section
        self._addendum, self._vocabulary = addendum, vocabulary
        self._own = clauses_of(section, clauses)
        self._prefix = f"{section.number} " if any(" " in c.label for c in self._own) else ""
        cited = _PARAGRAPH.search(instruction.order) or _PARAGRAPH.search(instruction.heading)
        self._steps = _steps(cited[1]) if cited else ()
        if cited and (further := _SUBPARAGRAPH.search(instruction.order)):
            self._steps += (further[1],)

    def change(self) -> _Change | None:
        order, wording = self._instruction.order, self._instruction.wording
        deletes = _DELETION.search(order)
        adds = re.search(r"(?i)\b(?:add|insert)(?:ed)?\b", order) and not deletes
        under = [c for c in self._own if self._number(c)[: len(self._steps)] == self._steps]
        if makers := self._with_maker(bool(adds)):
            return makers
        if not self._steps:
            return None if wording else self._substitution(under)
        if wording and adds:
            return [], self._read(wording, self._steps)
        if wording:
            # "Revise the first sentence" and the like would need the rest to stay.
            whole = not re.search(r"(?i)\b(?:sentence|line|words?|phrase)\b|\"", order)
            old = [c for c in under if deletes or self._number(c) == self._steps]
            return (old, self._read(wording, self._steps, old)) if old and whole else None
        if substitution := self._substitution(under):
            return substitution
        if (
            deletes
            and under
            and not re.search(r"(?i)\"|\b(?:from|sentence|words?|references?|and)\b", order)
        ):
            return under, deleted(under, self._instruction.place, self._addendum)
        return None

    def _number(self, clause: Requirement) -> tuple[str, ...]:
        return _steps(clause.label.removeprefix(self._prefix))

    def _substitution(self, under: list[Requirement]) -> _Change | None:
        _, was, value = from_and_to(self._instruction) or ("", "", "")
        words = re.compile(rf"(?<![\w.]){re.escape(was)}(?!\w|\.\d)", re.I)
        old = [c for c in under if was and len(words.findall(self._sentence(c))) == 1]
        if len({(c.label, self._sentence(c)) for c in old}) != 1:
            return None
        sentence = words.sub(lambda _: value, self._sentence(old[0]))
        return old, self._read(sentence, self._number(old[0]), old)

    @staticmethod
    def _sentence(clause: Requirement) -> str:
        return fold(clause.place.quote)

    def _with_maker(self, adds: bool) -> _Change | None:
        order, wording = self._instruction.order, self._instruction.wording
        lists = [c for c in self._own if isinstance(c.ask.demand, Makers)]
        if self._steps and len(lists) > 1:
            lists = [c for c in lists if self._number(c)[:2] == self._steps[:2]]
        if len(lists) != 1 or not isinstance(makers := lists[0].ask.demand, Makers):
            return None
        in_list = "manufacturer" in order.lower() or self._number(lists[0])[:2] == self._steps[:2]
        named = _NEW_MAKER.search(order)
        added = wording if adds and in_list and wording else named and (named[1] or named[2])
        if not added or len(added.split()) > 8 or re.search(r"(?i)\b(?:shall|following)\b", added):
            return None
        names = (*makers.names, *re.split(r",? and |[,;] (?!Inc|LLC)", added.rstrip(".")))
        ask = replace(lists[0].ask, value=", ".join(names), demand=replace(makers, names=names))
        return lists, [replace(lists[0], place=self._instruction.place, ask=ask)]

    def _read(
        self, wording: str, steps: tuple[str, ...], old: Sequence[Requirement] = ()
    ) -> list[Requirement]:
        above = (n for a in self._section.articles for n in a.walk() if n.is_heading and n.number)
        path = tuple(n.text for n in above if steps[: len(own := _steps(n.number))] == own != steps)
        label = old[0].label if old else self._prefix + ".".join(steps)
        only_for = old[0].ask.only_for if old else ()
        return [
            settle_extreme(
                Requirement(
                    "spec",
                    label,
                    self._instruction.place,
                    replace(ask, only_for=ask.only_for or only_for),
                )
            )
            for sentence in sentences(wording)
            for ask in read_sentence(sentence, path, self._vocabulary)
        ]


def reissue_section(
    old: Section, new: Section, clauses: list[Requirement], addendum: str, ledger: Ledger
) -> list[Requirement]:
    """The reissued section replaces the other, paragraph by paragraph."""
    before, after = (
        [c for c in clauses_of(own, clauses) if c.place.file == own.file] for own in (old, new)
    )
    reissued = set(map(id, after))
    clauses = [clause for clause in clauses if id(clause) not in reissued]
    kept = {squash(clause.place.quote) for clause in after}
    known = {squash(clause.place.quote) for clause in before}
    for label in dict.fromkeys(clause.label for clause in (*before, *after)):
        # A sentence that was only renumbered is no revision.
        was = [c for c in before if c.label == label and squash(c.place.quote) not in kept]
        now = [c for c in after if c.label == label and squash(c.place.quote) not in known]
        binding = [c for c in was if not isinstance(c.ask.demand, Settled)]
        title = Place(new.file, after[0].place.page if after else None, f"{new.number} {new.title}")
        if was or now:
            clauses = ledger.supersede(
                clauses, was, now or deleted(binding, title, addendum), addendum
            )
    return clauses
