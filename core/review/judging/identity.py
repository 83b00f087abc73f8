"""Who made the submitted product, and whether the documents accept that maker and model."""

import re
from collections.abc import Sequence

from core.review.catalogue import Language
from core.review.demands import Basis, Makers
from core.review.judging.verdict import Verdict
from core.review.lexicon import fold, squash
from core.review.submittals.selection import Selection, Submittal
from core.review.submittals.statements import Statement
from core.review.tags import model_likeness

_COPYRIGHT = re.compile(
    r"(?:©|\(c\)|copyright)[\s©]*(?:\d{4}[\s,-]*)*([A-Z][\w&. -]{2,40}?)(?=\.? All Rights|[,|]|\.?$)",
    re.I,
)


class Identity:
    def __init__(self, submittal: Submittal, lists: Sequence[Makers], language: Language) -> None:
        self._language, self._lists = language, lists
        statements = [
            s
            for s in submittal.statements
            if s.supply != "claimed" and re.search(r"[A-Za-z]{3}", s.text)
        ]
        labelled = [
            s
            for s in statements
            if s.path
            and len(s.path[-1]) < 20
            and language.maker_heading.search(s.path[-1])
            and not re.search(
                r"(?i)engine|motor|alternator|coil|compressor|part|\bno\b", " ".join(s.path[-2:])
            )
            and len(s.text) < 60
        ]
        headlines = "\n".join(sheet.headline for sheet in submittal.sheets)
        prominent = [
            s
            for s in statements
            if s.place.quote in headlines or re.search(r"(?i)©|www\.|\.com\b|copyright", s.text)
        ]
        self._declared = labelled[:1]
        self._searched = [(s, squash(s.text)) for s in labelled[:1] or (*prominent, *statements)]
        owners = ((s, m[1]) for s in prominent if (m := _COPYRIGHT.search(s.text)))
        firms = (
            (s, s.text)
            for s in prominent
            if len(s.text) < 45
            and language.company.search(s.text)
            and not re.search(r"\d|:", s.text)
            and s.in_prose
        )
        self._maker = (
            (labelled[0], labelled[0].text) if labelled else next(owners, None) or next(firms, None)
        )

    def _find(self, name: str) -> tuple[Statement, str] | None:
        """Where the submittal gives this name as its maker's."""
        for alias in filter(None, re.split(r"[()/]| by ", name)):
            short = self._language.company.sub("", fold(alias)).strip(" ,.") or alias
            key = squash(short)
            if len(key) < 3:
                continue
            # "64 Watts" is no manufacturer, and "price" in running text is none either.
            word = re.compile(
                r"(?<![\w])(?<!\d )" + r"[\W_]{0,3}".join(key) + r"(?![a-z])|www\." + key, re.I
            )
            for statement, squashed in self._searched:
                found = word.search(statement.text) if key in squashed else None
                if found and (self._declared or not found[0].islower() or ".com" in statement.text):
                    return statement, statement.text if self._declared else found[0]
            if (
                self._declared
                and len(first := squash(self._declared[0].text.split()[0])) > 4
                and first == squash(short.split()[0])
                and len(short.split()) == 1
            ):
                return self._declared[0], self._declared[0].text
        return None

    def judge_list(self, makers: Makers, basis: Sequence[str]) -> Verdict:
        for name in makers.names:
            if found := self._find(name):
                return Verdict("complies", f"{name} is a listed manufacturer.", *found)
        for name in basis:
            if found := self._find(name):
                return Verdict(
                    "complies" if not makers.closed else "review",
                    f"{name} is the schedule's basis of design, but is not in this list.",
                    *found,
                )
        if self._maker is None:
            return Verdict(
                "review", "None of the listed manufacturers is named in the submittal's text."
            )
        if makers.closed:
            return Verdict(
                "deviates",
                f"{self._maker[1]} is not listed, and the list allows no equals.",
                *self._maker,
            )
        return Verdict(
            "review",
            f"{self._maker[1]} is not listed; the list allows an approved equal.",
            *self._maker,
        )

    def judge_basis(self, basis: Basis, selection: Selection) -> Verdict:
        if basis.is_model:
            return _judge_model(basis.text, selection)
        if found := self._find(basis.text):
            return Verdict("complies", "It is the basis of design.", *found)
        verdicts = [self.judge_list(makers, ()) for makers in self._lists]
        if verdicts:
            return min(
                verdicts,
                key=lambda verdict: ("complies", "review", "deviates").index(verdict.status),
            )
        if self._maker:
            return Verdict(
                "review",
                f"{self._maker[1]} is not the basis of design, and no list accepts it.",
                *self._maker,
            )
        return Verdict("review", f"The submittal's text does not name {basis.text}.")


def _judge_model(scheduled: str, selection: Selection) -> Verdict:
    model, at = selection.model, selection.named_at
    if model is None:
        listed = ", ".join(selection.candidates[:8])
        reason = (
            f"No model is marked. The submittal lists {listed}."
            if listed
            else "The submittal names no model."
        )
        return Verdict("review", reason)
    if selection.chosen_by == "schedule":
        return Verdict(
            "review", "Nothing is marked in the catalogue, so the scheduled model was compared.", at
        )
    if model_likeness(scheduled, model) >= 400:
        return Verdict("complies", "It is the scheduled model.", at, model)
    return Verdict("review", f"{model} is submitted instead of the scheduled model.", at, model)
