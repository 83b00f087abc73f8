"""Whom each page and sentence of a package is about: which equipment, tags and models."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.review.catalogue import Family
from core.review.labels import Vocabulary
from core.review.lexicon import squash
from core.review.submittals.pages import Sheet
from core.review.submittals.passages import body_size
from core.review.submittals.statements import MODEL, Statement
from core.review.tags import SAME_MODEL, looks_like_model, model_likeness, named_in, tag_key

_MODEL_TOKEN = re.compile(r"\b(?=[\w-]*\d)[A-Z0-9]+(?: ?-[A-Z0-9]+)*\b", re.I)
_SPACED_MODEL = re.compile(rf"(?:\b[A-Z]{{1,6}} (?=\d))?((?i:{_MODEL_TOKEN.pattern}))")
_THROUGH = re.compile(r"(?i) (?:through|thru|to|-) ")
_ONWARDS = re.compile(r"(?i) (?:and|or|&) (?:(larger|above|up)|smaller|below)\b")
_UNAVAILABLE = re.compile(r"(?i)\b(?:not |un)(?:available|offered)\b")
_FOR_ALL = re.compile(r"(?i)\ball (?:units|models|tags|ratings|sizes)\b")
_RANGE_OF_MODELS = re.compile(r"(?i)\d\S*\s+(?:through|thru|to|-)\s+\S*\d")


@dataclass(frozen=True, slots=True)
class Claim:
    """What the schedules tie to some equipment."""

    families: tuple[Family, ...]
    tags: frozenset[str]
    models: tuple[str, ...]

    def _tagged(self, sheet: Sheet) -> bool:
        tags = sheet.tags or [tag for statement in sheet.statements for tag in statement.tags]
        return not self.tags.isdisjoint(map(tag_key, tags))

    def names(self, sheet: Sheet) -> bool:
        return self._tagged(sheet) or any(named_in(model, sheet.headline) for model in self.models)


def own_sheets(
    sheets: list[Sheet], ours: Claim, theirs: Claim, vocabulary: Vocabulary
) -> list[Sheet]:
    """Drop the pages about a package's other products. A silent page follows the one before."""
    family, kept, keeping = vocabulary.family, [], True
    # A maker's name, such as "Acme Air Devices", says nothing of what one page is about.
    letterhead = {line for s in sheets if ours.names(s) for line in s.headline.splitlines()}
    letterhead = {line for line in letterhead if family not in vocabulary.catalogue.named_in(line)}
    for sheet in sheets:
        named = vocabulary.catalogue.named_in(_without(letterhead, sheet.headline))
        titled = vocabulary.catalogue.named_in(_without(letterhead, _title(sheet)))
        parts = [key for key in family.components if all(f.key != key for f in theirs.families)]
        strangers = [
            f
            for f in (named if sheet.models or sheet.tags else titled)[:2]
            if f is not family and f.key not in parts
        ]
        if ours.names(sheet):
            keeping = True
        elif theirs.names(sheet) and (theirs.families or strangers or sheet.tags):
            keeping = False
        elif family in named or any(
            f.key in family.related for f in named if f not in theirs.families
        ):
            keeping = True
        elif family.key and strangers:
            keeping = False
        if keeping:
            kept.append(sheet)
    return kept or sheets


def _without(lines: set[str], text: str) -> str:
    return "\n".join(line for line in text.splitlines() if line not in lines)


def _title(sheet: Sheet) -> str:
    """The page's large type, in which a cut sheet names its product."""
    size = body_size(sheet.page)
    return "\n".join(
        line.text
        for line in sheet.page.lines
        if (line.size > 1.5 * size and not sheet.page.ocr) or line.size > 2 * size
    )


def carry_tags(sheets: list[Sheet]) -> None:
    """A tag holds until the next. Pages beyond the usual length of a unit's run are common."""
    starts = [index for index, sheet in enumerate(sheets) if sheet.tags]
    distinct = {tuple(sheets[index].tags) for index in starts}
    runs = [following - start for start, following in itertools.pairwise(starts)]
    for start, end in zip(starts, [*starts[1:], len(sheets)], strict=False):
        if end == len(sheets) and len(distinct) > 1:
            end = min(end, start + max(runs))
        for sheet in sheets[start:end]:
            if sheet.tags or not _FOR_ALL.search(sheet.headline):
                for statement in sheet.statements:
                    statement.page_tags = tuple(sheets[start].tags)


def listed_models(statements: Sequence[Statement]) -> list[str]:
    """The models of the main data table, and of the tables that continue it."""
    sizes = Counter(s.listing for s in statements if s.models and s.row and not s.flag)
    models: dict[int, dict[str, None]] = {listing: {} for listing in sizes}
    labels: dict[int, set[str]] = {listing: set() for listing in sizes}
    for statement in statements:
        if statement.listing in sizes and statement.row:
            labels[statement.listing].update(statement.path[-1:])
            if statement.path == MODEL:
                models[statement.listing].update(dict.fromkeys(statement.models))
    coded = [n for n in sizes if any(map(looks_like_model, models[n]))] or list(sizes)
    if not coded:
        return []

    def support(listing: int) -> int:
        firsts = list(models[listing])[:2]
        alike = (
            n
            for n in sizes
            if any(model_likeness(a, b) >= SAME_MODEL for a in firsts for b in models[n])
        )
        return sum(sizes[n] for n in alike)

    supports = {listing: support(listing) for listing in coded}
    main = next(n for n in coded if supports[n] >= max(supports.values()) / 3)
    return list(dict.fromkeys(m for n in coded if labels[n] == labels[main] for m in models[n]))


def series_of(statements: Sequence[Statement]) -> dict[int, int]:
    """For each table of models, the first table that has the same columns."""
    labels: dict[int, set[str]] = {}
    for statement in (s for s in statements if s.models):
        own = labels.setdefault(statement.listing, set())
        own.update(statement.path[-1:] if statement.row else ())
    firsts: dict[frozenset[str], int] = {}
    return {
        listing: firsts.setdefault(frozenset(own), listing) if len(own) > 2 else listing
        for listing, own in labels.items()
    }


def scope_by_model(
    sheets: Sequence[Sheet], catalogue: Sequence[str], scheduled: Iterable[str]
) -> None:
    """Where pages or sentences name different models, each speaks for its own only."""
    _scope_pages(sheets, catalogue, list(dict.fromkeys((*catalogue, *scheduled))))
    series: dict[int, dict[str, None]] = {0: dict.fromkeys(catalogue)}
    for statement in (s for sheet in sheets for s in sheet.statements if s.row and s.path == MODEL):
        series.setdefault(statement.listing, {}).update(dict.fromkeys(statement.models))
    catalogue = max(([*models] for models in series.values()), key=len)
    places = {squash(model): place for place, model in enumerate(catalogue)}
    for sheet in sheets if len(places) > 1 else ():
        for statement in sheet.statements:
            if statement.in_prose and not statement.models:
                own = tuple(catalogue[place] for place in _named_places(statement.text, places))
                if 0 < len(own) < len(places):
                    statement.page_models, statement.names_models = own, True
                    if _UNAVAILABLE.search(statement.text):
                        statement.supply = "excluded"


def _scope_pages(sheets: Sequence[Sheet], catalogue: Sequence[str], known: Sequence[str]) -> None:
    named = [_headline_models(sheet, known) for sheet in sheets]
    sets = {frozenset(map(squash, models)) for models in named if models}
    is_catalogue = any(
        s.models and not s.tags and len(s.row) > 3 for sheet in sheets for s in sheet.statements
    )
    # Where tags divide the pages already, the pages after the last unit's are for all of them.
    tagged = all(sheet.tags for sheet, models in zip(sheets, named, strict=True) if models)
    if not tagged and any(one.isdisjoint(other) for one in sets for other in sets):
        current: tuple[str, ...] = ()
        for sheet, models in zip(sheets, named, strict=True):
            common = (is_catalogue and len(catalogue) > 1) or _FOR_ALL.search(sheet.headline)
            current = models or (() if common else current)
            for statement in sheet.statements:
                statement.page_models = () if statement.models else current


def _named_places(text: str, places: dict[str, int]) -> list[int]:
    """Where in the catalogue the models stand that a sentence names, singly or as a range."""
    found: list[int] = []
    end = 0
    for token in _SPACED_MODEL.finditer(text):
        keys = (squash(token[0]), squash(token[1]))
        place = next((places[key] for key in keys if key in places), None)
        if place is None:
            continue
        if found and _THROUGH.fullmatch(text[end : token.start()]):
            found += range(found[-1] + 1, place)
        found.append(place)
        end = token.end()
        if onwards := _ONWARDS.match(text, end):
            found += range(place + 1, len(places)) if onwards[1] else range(place)
    open_ended = len(found) == 1 and _RANGE_OF_MODELS.search(text)
    return [] if open_ended else found


def _headline_models(sheet: Sheet, known: Sequence[str]) -> tuple[str, ...]:
    if sheet.models:
        return tuple(dict.fromkeys(statement.text for statement in sheet.models[:2]))
    lines = [line for line in sheet.headline.splitlines() if not _RANGE_OF_MODELS.search(line)]
    tokens = [token for line in lines for token in _MODEL_TOKEN.findall(line)]
    tokens = [token for token in tokens if len(token) > 3 and token[0].isalpha()]
    whole = [model for model in known if any(named_in(model, line) for line in lines)]
    series = [m for m in known if any(model_likeness(m, token) >= SAME_MODEL for token in tokens)]
    return tuple(dict.fromkeys(whole or series))


def name_halves(sheets: Sequence[Sheet]) -> None:
    """A split system's sheets say once, at the top, which half they are about."""
    halves = []
    for sheet in sheets:
        said = " ".join((sheet.headline, *(model.label for model in sheet.models)))
        found = set(
            re.findall(r"\b(indoor|outdoor|condensing) (?:unit|model|section)", said.lower())
        )
        halves.append(found.pop() if len(found) == 1 else "")
    if len(set(halves) - {""}) < 2:
        return
    for sheet, half in zip(sheets, halves, strict=True):
        for statement in sheet.statements:
            if half and statement.path != MODEL:
                statement.path = (f"{half.capitalize()} unit", *statement.path)
