"""Which units a submittal covers, which model each is, and which statements are about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from core.review.labels import Vocabulary
from core.review.lexicon import squash
from core.review.measures import Measure
from core.review.model import ChosenBy
from core.review.schedules.units import ScheduledUnit
from core.review.submittals.codes import of_codes
from core.review.submittals.ordering import as_unmarked, with_codes
from core.review.submittals.package import (
    Claim,
    carry_tags,
    listed_models,
    name_halves,
    own_sheets,
    scope_by_model,
    series_of,
)
from core.review.submittals.pages import Sheet
from core.review.submittals.sizes import of_size
from core.review.submittals.statements import MODEL, Statement
from core.review.tags import SAME_MODEL, looks_like_model, model_likeness, named_in, tag_key


@dataclass(slots=True)
class Selection:
    tag: str | None
    scheduled: ScheduledUnit | None
    chosen_by: ChosenBy = "not_submitted"
    model: str | None = None
    named_at: Statement | None = None
    candidates: list[str] = field(default_factory=list)
    companions: list[Statement] = field(default_factory=list)
    """Where its other models are named, such as the outdoor half of a split system."""
    presumed: bool = False
    """Nothing ties the submittal to this unit rather than to its unlike neighbours."""

    @property
    def keys(self) -> set[str]:
        return self.scheduled.keys if self.scheduled else {tag_key(self.tag or "")}

    @property
    def basis(self) -> list[str]:
        return self.scheduled.basis(is_model=True) if self.scheduled else []

    def among(self, tags: Iterable[str]) -> bool:
        return not self.keys.isdisjoint(map(tag_key, tags))

    def seen_as(self, scheduled: str) -> "Selection":
        """This selection with whichever of its models answers a scheduled one."""
        at = next(
            (s for s in self.companions if model_likeness(scheduled, s.text) >= SAME_MODEL), None
        )
        return replace(self, model=at.text, named_at=at) if at else self


class Submittal:
    """The pages that are about one kind of equipment."""

    def __init__(
        self, files: list[list[Sheet]], ours: Claim, theirs: Claim, vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        kept = [own_sheets(sheets, ours, theirs, vocabulary) for sheets in files]
        self.sheets = [sheet for sheets in kept for sheet in sheets]
        self.statements = [statement for sheet in self.sheets for statement in sheet.statements]
        self.listed = [s for s in self.statements if s.models and s.path == MODEL]
        self.catalogue = listed_models(self.statements)
        self._series = series_of(self.statements)
        for sheets in kept:
            carry_tags(sheets)
        scope_by_model(self.sheets, self.catalogue, ours.models)
        name_halves(self.sheets)
        self.tags: dict[str, str] = {}
        self._by_tag: dict[str, list[Statement]] = {}
        self._untagged: list[Statement] = []
        for statement in self.statements:
            owners = {tag_key(tag): tag for tag in statement.tags or statement.page_tags}
            self.tags.update(owners)
            for key in owners:
                self._by_tag.setdefault(key, []).append(statement)
            if not owners:
                self._untagged.append(statement)
        self._tagged_as_scheduled = not ours.tags.isdisjoint(self.tags)
        self._marked = [
            statement for statement in self.statements if statement.marked > 0 and statement.models
        ]
        self._declared = [statement for sheet in self.sheets for statement in sheet.models]
        self._found: dict[str, Statement | None] = {}

    def find(self, model: str) -> Statement | None:
        """Where the submittal names a model: as its own, in a table, or anywhere."""
        if model not in self._found:
            scored = [
                (max(model_likeness(model, name) for name in s.models or (s.text,)), s)
                for s in (*self._declared, *self.listed)
            ]
            likeness, best = max(scored, key=lambda pair: pair[0], default=(0, None))
            loose = (s for s in self.statements if not s.models and named_in(model, s.text))
            self._found[model] = (
                best
                if likeness >= SAME_MODEL
                else next((replace(s, text=model) for s in loose), None)
            )
        return self._found[model]

    def choose(
        self, selection: Selection, model: str, by: ChosenBy, at: Statement | None = None
    ) -> None:
        selection.named_at = at or self.find(model)
        if selection.named_at and squash(selection.named_at.text) == squash(model):
            model = selection.named_at.text
        selection.model, selection.chosen_by = model, by
        others = (other for other in selection.basis if model_likeness(other, model) < SAME_MODEL)
        if len(selection.basis) > 1:
            selection.companions = [
                replace(found, text=other) for other in others if (found := self.find(other))
            ]

    def choose_model(self, selection: Selection) -> None:
        """In the order of trust: tagged, marked, described alone, scheduled. Never by passing."""
        about = [s for key in selection.keys for s in self._by_tag.get(key, ())]
        own = [s for s in about if s.path == MODEL and s.models and s.tags]
        declared = [
            s
            for sheet in self.sheets
            for s in sheet.models
            if selection.among(s.tags or sheet.tags)
        ]
        marked = [
            s
            for s in self._marked
            if s.path == MODEL and not s.tags and (not s.page_tags or selection.among(s.page_tags))
        ]
        if len(_distinct(marked)) > 1:
            marked = [s for s in marked if _any_like(selection.basis, s.text)] or marked
        everywhere = self._declared_for_all()
        sources: tuple[tuple[list[Statement], ChosenBy], ...] = (
            (own[:1], "mark" if own and own[0].marked > 0 else "tag"),
            (declared[:1], "tag"),
            (self._described(about), "tag"),
            (marked, "mark"),
            (everywhere, "only_model"),
            (self.listed if len(self.catalogue) == 1 else [], "only_model"),
        )
        for found, by in sources:
            if len(_distinct(found)) == 1:
                self.choose(selection, found[0].text, by, found[0])
                return
            if found is marked and marked:
                selection.chosen_by, selection.candidates = "none", _distinct(marked)
                return
        self._fall_back(selection, _distinct(marked) or self.catalogue or _distinct(everywhere))

    def _described(self, about: list[Statement]) -> list[Statement]:
        """The catalogue's models that a unit's own line names, as in a quotation."""
        lines = [s for s in about if s.tags and not s.models and s.supply == "included"]
        return [replace(s, text=m) for s in lines for m in self.catalogue if named_in(m, s.text)]

    def _declared_for_all(self) -> list[Statement]:
        declared = [s for sheet in self.sheets for s in sheet.models if not (s.tags or sheet.tags)]
        if len(self.catalogue) <= 1:
            return declared
        # A catalogue names its models in passing; a form's field or a heading chooses one.
        headlines = "\n".join(sheet.headline for sheet in self.sheets)
        prominent = [s for s in declared if not s.in_prose or s.place.quote in headlines]
        return [
            s
            for s in prominent
            if sum(model_likeness(s.text, m) >= 100 for m in self.catalogue) in (1, 2)
        ]

    def _fall_back(self, selection: Selection, offered: list[str]) -> None:
        """Nothing is marked: the scheduled model if it is there, else every model on offer."""
        for model in selection.basis:
            if at := self.find(model):
                headed = not at.models and any(
                    named_in(model, sheet.headline) for sheet in self.sheets
                )
                self.choose(
                    selection,
                    model,
                    "schedule" if len(offered) > 1 and not headed else "only_model",
                    at,
                )
                return
        guide = [s for s in self.statements if s.code is not None]
        if coded := next(
            (
                m
                for m in selection.basis
                if any(s.supply == "included" for s in with_codes(guide, m))
            ),
            None,
        ):
            self.choose(selection, coded, "schedule")
        elif len(offered) > 1:
            selection.chosen_by, selection.candidates = "none", offered
        else:
            titles = (line for sheet in self.sheets[:1] for line in sheet.headline.splitlines())
            titles = (line for line in titles if not re.fullmatch(r"R-?\d+[A-Za-z]?", line))
            selection.chosen_by = "only_model"
            selection.model = next(
                (t for t in titles if looks_like_model(t) and t[:2].isupper() and " " not in t),
                None,
            )

    def choose_untagged(self, selections: list[Selection]) -> None:
        """An untagged submittal is for the units that schedule its model, or its maker, or all."""
        by_model = [s for s in selections if self._has_scheduled_model(s)]
        by_maker = [
            s
            for s in selections
            if s.scheduled and any(map(self._has_maker, s.scheduled.basis(False)))
        ]
        chosen = by_model or by_maker or self._of_its_kind(selections)
        asked = {_amounts(selection) for selection in chosen}
        for selection in selections:
            if not any(selection is other for other in chosen):
                selection.chosen_by, selection.model = "not_submitted", None
                continue
            if selection.chosen_by != "user":
                self.choose_model(selection)
            selection.presumed = not by_model and len(asked) > 1 and selection.chosen_by != "none"

    def _has_scheduled_model(self, selection: Selection) -> bool:
        if selection.chosen_by == "user":
            return _any_like(selection.basis, selection.model or "")
        if marked := [s for s in self._marked if s.path == MODEL]:
            return any(_any_like(selection.basis, s.text) for s in marked)
        headlines = "\n".join(sheet.headline for sheet in self.sheets[:2])
        series = (
            model.replace(" ", "-").partition("-")[0]
            for model in selection.basis
            if len(model) > 12
        )
        return any(map(self.find, selection.basis)) or any(
            len(name) > 2 and name.lower() in headlines.lower().split() for name in series
        )

    def _has_maker(self, maker: str) -> bool:
        return len(squash(maker)) > 2 and any(
            squash(maker) in squash(sheet.headline) for sheet in self.sheets
        )

    def _of_its_kind(self, selections: list[Selection]) -> list[Selection]:
        """The units whose title and description share most words with the submittal's headings."""
        content = self._vocabulary.content
        headings = {term for sheet in self.sheets for term in content(sheet.headline)}
        shared = [
            len(headings & set(content(s.scheduled.identity))) if s.scheduled else 0
            for s in selections
        ]
        return [s for s, count in zip(selections, shared, strict=True) if count == max(shared)]

    def about(self, selection: Selection) -> list[Statement]:
        """The statements that hold for one unit, with its ordering codes resolved."""
        own = dict.fromkeys(s for key in sorted(selection.keys) for s in self._by_tag.get(key, ()))
        pool = [*own, *self._untagged] if own or self._tagged_as_scheduled else self.statements
        if selection.model is None:
            offered = [s for s in pool if s in own or self._may_be_offered(s, selection)]
            return with_codes(offered, "")
        # A row that a mark gave to another unit still describes its model.
        pool = list(dict.fromkeys((*pool, *self._marked)))
        models = [selection.model, *(companion.text for companion in selection.companions)]
        likeness = {
            names: max((model_likeness(m, name) for m in models for name in names), default=0)
            for names in {s.models or s.page_models for s in pool}
        }
        # Tables with the same columns are one list, in which only the likest model counts.
        best: dict[int, int] = {}
        for statement in (s for s in pool if s.models):
            series, alike = self._series[statement.listing], likeness[statement.models]
            alike = min(alike, SAME_MODEL) if selection.companions else alike
            best[series] = max(best.get(series, 1), alike)

        def holds(statement: Statement) -> bool:
            if statement in own and statement.tags and selection.chosen_by != "user":
                return True
            if statement.models:
                return likeness[statement.models] >= best[self._series[statement.listing]]
            if statement.names_models:
                return likeness[statement.page_models] >= SAME_MODEL
            return (
                not statement.page_models or likeness[statement.page_models] > 0 or statement in own
            )

        ordered = with_codes(list(filter(holds, pool)), selection.model)
        fitting = of_codes(of_size(ordered, selection.model), selection.model)
        return as_unmarked(fitting) if selection.chosen_by == "schedule" else fitting

    def _may_be_offered(self, statement: Statement, selection: Selection) -> bool:
        left = selection.candidates
        if not statement.models or not left or not set(left).isdisjoint(statement.models):
            return True
        unlisted = set(statement.models).isdisjoint(self.catalogue)
        return unlisted and any(model_likeness(c, m) for c in left for m in statement.models)


def _amounts(selection: Selection) -> tuple[str, ...]:
    requirements = selection.scheduled.requirements if selection.scheduled else ()
    return tuple(r.ask.value for r in requirements if isinstance(r.ask.demand, Measure))


def _any_like(models: Iterable[str], name: str) -> bool:
    return any(model_likeness(model, name) >= SAME_MODEL for model in models)


def _distinct(statements: Iterable[Statement]) -> list[str]:
    names: list[str] = []
    for statement in statements:
        if not _any_like(names, statement.text):
            names.append(statement.text)
    return names
