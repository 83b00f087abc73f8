"""Which units a submittal covers, which model each is, and which statements are about it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from core.review.labels import Vocabulary
from core.review.lexicon import squash
from core.review.model import ChosenBy
from core.review.schedules.units import ScheduledUnit
from core.review.submittals.ordering import ordered
from core.review.submittals.pages import Sheet
from core.review.submittals.statements import Statement
from core.review.tags import looks_like_model, model_likeness, tag_key
from utils.errors import SpecdeskError

_SURE = 400
"""The least likeness at which two names are one model, and not just a shared size code."""


@dataclass(slots=True)
class Selection:
    tag: str | None
    scheduled: ScheduledUnit | None
    chosen_by: ChosenBy = "not_submitted"
    model: str | None = None
    named_at: Statement | None = None
    candidates: list[str] = field(default_factory=list)
    presumed: bool = False
    """Nothing ties the submittal to this unit rather than to its unlike neighbours."""

    @property
    def keys(self) -> set[str]:
        return self.scheduled.keys if self.scheduled else {tag_key(self.tag or "")}

    def among(self, tags: Iterable[str]) -> bool:
        return not self.keys.isdisjoint(map(tag_key, tags))


class Submittal:
    def __init__(
        self, files: list[list[Sheet]], units: Sequence[ScheduledUnit], vocabulary: Vocabulary
    ) -> None:
        self._vocabulary, self._units = vocabulary, units
        self.sheets = [sheet for sheets in files for sheet in self._about_this_equipment(sheets)]
        self.left_out = [
            sheet
            for sheets in files
            for sheet in sheets
            if not any(sheet is kept for kept in self.sheets)
        ]
        self.statements = [statement for sheet in self.sheets for statement in sheet.statements]
        self._listed = [s for s in self.statements if s.models and s.path == ("Model",)]
        self._marked_rows = [s for s in self.statements if s.models and s.tags and s.marked > 0]
        self.catalogue = self._catalogue()
        for sheets in files:
            _carry_tags(sheets)
        self._scope_pages_by_model()
        self._by_tag: dict[str, list[Statement]] = {}
        self._untagged: list[Statement] = []
        for statement in self.statements:
            keys = {tag_key(tag) for tag in self._owners(statement)}
            for key in keys:
                self._by_tag.setdefault(key, []).append(statement)
            if not keys:
                self._untagged.append(statement)

    @staticmethod
    def _owners(statement: Statement) -> tuple[str, ...]:
        return statement.tags or statement.page_tags

    def _about_this_equipment(self, sheets: list[Sheet]) -> list[Sheet]:
        """Drop the pages of a package that are about its other products."""
        vocabulary, kept, keeping = self._vocabulary, [], True
        family = vocabulary.family
        scheduled = {key for unit in self._units for key in unit.keys}
        for sheet in sheets:
            named = vocabulary.catalogue.named_in(sheet.headline)
            ours = any(f is family or f.key in family.related for f in named)
            if (
                ours
                or not scheduled.isdisjoint(map(tag_key, sheet.tags))
                or self._scheduled_models(sheet)
            ):
                keeping = True
            elif (
                family.key
                and any(
                    f.key in vocabulary.catalogue.families and f.key not in family.components
                    for f in named[:2]
                )
                and (sheet.models or sheet.tags or not kept or _opens_product(sheet))
            ):
                keeping = False
            if keeping:
                kept.append(sheet)
        return kept or sheets

    def _scheduled_models(self, sheet: Sheet) -> list[str]:
        models = dict.fromkeys(model for unit in self._units for model in unit.basis(is_model=True))
        return [model for model in models if _named_in(model, sheet.headline)]

    def _catalogue(self) -> list[str]:
        """The models of the table that says most about its models."""
        sizes = Counter(s.listing for s in self.statements if s.models and not s.flag)
        lists = {
            n: list(dict.fromkeys(m for s in self._listed if s.listing == n for m in s.models))
            for n in sizes
        }
        named = [n for n in sizes if any(map(looks_like_model, lists[n]))] or list(sizes)
        if not named:
            return []
        support = {
            n: sum(
                sizes[o]
                for o in sizes
                if any(model_likeness(a, b) >= _SURE for a in lists[n][:2] for b in lists[o])
            )
            for n in named
        }
        first = max(named, key=lambda n: (support[n] >= max(support.values()) / 3, -n))
        return lists[first]

    def _scope_pages_by_model(self) -> None:
        """Where pages describe different models, each page speaks for its own only."""
        named = [
            tuple(
                dict.fromkeys(
                    [s.text for s in sheet.models[:1]]
                    or [
                        m
                        for m in (*self.catalogue, *self._scheduled_models(sheet))
                        if _named_in(m, sheet.headline)
                    ]
                )
            )
            for sheet in self.sheets
        ]
        singles = {squash(models[0]) for models in named if len(models) == 1}
        if len(singles) < 2:
            return
        current: tuple[str, ...] = ()
        for sheet, models in zip(self.sheets, named, strict=True):
            current = models if len(models) == 1 else () if models or self.catalogue else current
            for statement in sheet.statements:
                statement.page_models = () if statement.models else current

    def select(self, wishes: Sequence[str]) -> list[Selection]:
        """A selection for each scheduled unit, and for each tag that only the submittal has."""
        selections = [Selection(unit.tag, unit) for unit in self._units]
        known = {key for selection in selections for key in selection.keys}
        prefixes = {key.partition("-")[0] for key in known}
        tags = {tag_key(tag): tag for s in self.statements for tag in self._owners(s)}
        tagged = not known.isdisjoint(tags)
        for key, tag in tags.items():
            if key not in known and (not known or key.partition("-")[0] in prefixes):
                selections.append(Selection(tag, None))
        selections = selections or [Selection(None, None)]
        wished = self._wishes(wishes, selections)
        for selection in selections:
            submitted = not selection.keys.isdisjoint(tags)
            wish = wished.get(tag_key(selection.tag or "")) or (
                wished.get("") if submitted or not tagged else None
            )
            if wish:
                self._choose(selection, wish, "user")
            elif submitted or selection.tag is None:
                self._choose_model(selection)
        if not tagged and self._units:
            self._without_tags(
                [s for s in selections if s.scheduled], "" in wished, len(wished) > ("" in wished)
            )
        return selections

    def _wishes(self, wishes: Sequence[str], selections: Sequence[Selection]) -> dict[str, str]:
        wished = {}
        for wish in wishes:
            tag, _, model = (part.strip() for part in wish.rpartition("="))
            owner = next((s for s in selections if s.among([tag])), None)
            if tag and owner is None and any(s.tag for s in selections):
                tags = ", ".join(s.tag for s in selections[:12] if s.tag)
                raise SpecdeskError(f"No unit is tagged {tag}.", f"Select one of: {tags}.")
            if not model or not (
                self._find(model)
                or any(model_likeness(model, m) for s in self._listed for m in s.models)
            ):
                listed = ", ".join(self.catalogue[:12])
                remedy = (
                    f"Select one of: {listed}." if listed else "Type it as the submittal prints it."
                )
                raise SpecdeskError(f"The submittal does not list the model {model!r}.", remedy)
            wished[tag_key(owner.tag or "") if tag and owner else ""] = model
        return wished

    def _find(self, model: str) -> Statement | None:
        """Where the submittal names a model: in a table, as its own, or anywhere."""
        declared = [statement for sheet in self.sheets for statement in sheet.models]
        scored = [
            (max(model_likeness(model, name) for name in s.models or (s.text,)), s)
            for s in (*declared, *self._listed)
        ]
        likeness, best = max(scored, key=lambda pair: pair[0], default=(0, None))
        if likeness >= _SURE:
            return best
        return next(
            (
                replace(s, text=model)
                for s in self.statements
                if not s.models and _named_in(model, s.text)
            ),
            None,
        )

    def _choose(
        self, selection: Selection, model: str, by: ChosenBy, at: Statement | None = None
    ) -> None:
        selection.named_at = at or self._find(model)
        selection.model, selection.chosen_by = model, by

    def _choose_model(self, selection: Selection) -> None:
        """In the order of trust: tagged, marked, described alone, scheduled. Never by passing."""
        own = [s for s in self._listed if selection.among(s.tags)]
        pages = [sheet for sheet in self.sheets if selection.among(sheet.tags)]
        declared = [s for sheet in pages for s in sheet.models]
        marked = [
            s
            for s in self._listed
            if s.marked > 0 and not s.tags and (not s.page_tags or selection.among(s.page_tags))
        ]
        basis = selection.scheduled.basis(is_model=True) if selection.scheduled else []
        everywhere = [s for sheet in self.sheets if not sheet.tags for s in sheet.models]
        if len(_distinct(marked)) > 1:
            marked = [
                s for s in marked if any(model_likeness(b, s.text) >= _SURE for b in basis)
            ] or marked
        if len(self.catalogue) > 1:
            # A catalogue names its models in passing; a form's field or a heading chooses one.
            headlines = "\n".join(sheet.headline for sheet in self.sheets)
            everywhere = [s for s in everywhere if not s.in_prose or s.place.quote in headlines]
        alone = len(self.catalogue) <= 1 or any(
            model_likeness(s.text, m) for s in everywhere for m in self.catalogue
        )
        sources: tuple[tuple[list[Statement], ChosenBy], ...] = (
            (own[:1], "mark" if own and own[0].marked > 0 else "tag"),
            (declared[:1], "tag"),
            (marked, "mark"),
            (everywhere if alone else [], "only_model"),
            (self._listed if len(self.catalogue) == 1 else [], "only_model"),
        )
        for found, by in sources:
            if len(_distinct(found)) == 1:
                return self._choose(selection, found[0].text, by, found[0])
        several = len(self.catalogue) > 1 or len(_distinct(everywhere)) > 1
        for model in basis:
            if found_at := self._find(model):
                headed = (
                    any(_named_in(model, sheet.headline) for sheet in self.sheets)
                    and not found_at.models
                )
                return self._choose(
                    selection,
                    model,
                    "schedule" if several and not headed else "only_model",
                    found_at,
                )
        if several:
            selection.chosen_by = "none"
            selection.candidates = _distinct(marked) or self.catalogue or _distinct(everywhere)
        else:
            selection.chosen_by = "only_model"
            selection.model = next(
                (
                    line
                    for sheet in self.sheets[:1]
                    for line in sheet.headline.splitlines()
                    if looks_like_model(line) and re.search(r"[A-Z]{2}", line)
                ),
                None,
            )
        return None

    def _without_tags(
        self, selections: list[Selection], wished_for_all: bool, wished_by_tag: bool
    ) -> None:
        """An untagged submittal is for the units that schedule its model, or its maker, or all."""

        def matching(is_model: bool) -> list[Selection]:
            return [
                s
                for s in selections
                if s.scheduled
                and any(self._schedules(s, text, is_model) for text in s.scheduled.basis(is_model))
            ]

        if wished_by_tag and not wished_for_all:
            return
        by_model = matching(True)
        chosen = by_model or matching(False) or self._of_its_kind(selections)
        asked = {
            tuple(
                r.ask.value for r in s.scheduled.requirements if hasattr(r.ask.demand, "quantity")
            )
            for s in chosen
            if s.scheduled
        }
        for selection in selections:
            if not any(selection is other for other in chosen):
                if selection.chosen_by != "user" or not wished_by_tag:
                    selection.chosen_by, selection.model = "not_submitted", None
                continue
            if selection.chosen_by != "user":
                self._choose_model(selection)
            selection.presumed = not by_model and len(asked) > 1 and selection.chosen_by != "none"

    def _schedules(self, selection: Selection, text: str, is_model: bool) -> bool:
        if is_model and selection.chosen_by == "user":
            return model_likeness(text, selection.model or "") >= _SURE
        if is_model:
            marked = [s for s in self._listed if s.marked > 0]
            return (
                any(model_likeness(text, s.text) >= _SURE for s in marked)
                if marked
                else bool(self._find(text))
            )
        return len(squash(text)) > 2 and any(
            squash(text) in squash(sheet.headline) for sheet in self.sheets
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
        own = {id(s): s for key in selection.keys for s in self._by_tag.get(key, ())}
        pool = [*own.values(), *self._untagged]
        if not own and not any(key in self._by_tag for unit in self._units for key in unit.keys):
            pool = self.statements
        model = selection.model
        if model is None:
            left = set(selection.candidates)
            return [
                s
                for s in pool
                if not s.models
                or id(s) in own
                or not left
                or not left.isdisjoint(s.models)
                or set(s.models).isdisjoint(self.catalogue)
                and any(model_likeness(c, m) for c in left for m in s.models)
            ]
        # A row that a mark gave to another unit still describes its model.
        pool += [s for s in self._marked_rows if id(s) not in own]
        likeness = {
            names: max(model_likeness(model, name) for name in names)
            for names in {s.models or s.page_models for s in pool}
            if names
        }
        best: dict[int, int] = {}
        for statement in pool:
            if statement.models:
                best[statement.listing] = max(
                    best.get(statement.listing, 1), likeness[statement.models]
                )
        kept = [
            s
            for s in pool
            if (selection.among(s.tags) and selection.chosen_by != "user")
            or (
                likeness[s.models] >= best[s.listing]
                if s.models
                else not s.page_models or likeness[s.page_models] > 0 or id(s) in own
            )
        ]
        return _with_codes(kept, model)


def _with_codes(statements: list[Statement], model: str) -> list[Statement]:
    guide = [statement for statement in statements if statement.code is not None]
    chosen = ordered(guide, model) | {entry for entry in guide if entry.marked > 0}
    return [
        replace(
            s,
            supply="included" if s in chosen else "excluded",
            flag="" if s in chosen else "not ordered",
        )
        if s.code is not None and not chosen.isdisjoint(s.row)
        else s
        for s in statements
    ]


def _distinct(statements: Iterable[Statement]) -> list[str]:
    names: list[str] = []
    for statement in statements:
        if not any(model_likeness(statement.text, name) >= _SURE for name in names):
            names.append(statement.text)
    return names


def _named_in(model: str, text: str) -> bool:
    key = squash(model)
    if len(key) < 4 or key not in squash(text):
        return False
    loose = r"[\W_]{0,2}".join(key)
    return bool(re.search(rf"(?<![a-z0-9]){loose}(?!\d)", text, re.IGNORECASE))


def _opens_product(sheet: Sheet) -> bool:
    sizes = sorted(line.size for line in sheet.page.lines)
    return bool(sizes) and sizes[-1] > 1.6 * sizes[len(sizes) // 2]


def _carry_tags(sheets: list[Sheet]) -> None:
    """A tag holds until the next. Pages beyond the usual length of a unit's run are common."""
    starts = [index for index, sheet in enumerate(sheets) if sheet.tags]
    distinct = {tuple(sheets[index].tags) for index in starts}
    runs = [following - start for start, following in zip(starts, starts[1:], strict=False)]
    for start, end in zip(starts, [*starts[1:], len(sheets)], strict=False):
        if end == len(sheets) and len(distinct) > 1:
            end = min(end, start + max(runs))
        for sheet in sheets[start:end]:
            if sheet.tags or not re.search(r"(?i)\ball (?:units|models|tags)\b", sheet.headline):
                for statement in sheet.statements:
                    statement.page_tags = tuple(sheets[start].tags)
