"""A submittal's pages, each with its statements and the tags and models that it declares."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from core.documents.model import Document, Page
from core.review.labels import Vocabulary
from core.review.lexicon import fold
from core.review.submittals.anatomy import Anatomy
from core.review.submittals.marks import apply_marks, note_tags
from core.review.submittals.ordering import bind_footnotes
from core.review.submittals.owners import discount_echoes, tag_rows, with_owners
from core.review.submittals.passages import PassageReader, body_size
from core.review.submittals.statements import MODEL, TICKS, Statement, supply_of
from core.review.submittals.tables import TableReader
from core.review.tags import expand_tags, looks_like_model, scheduled_in, tag_key, tags_in

_NAMES_MODEL = re.compile(
    r"(?i)\b(?:model(?: no\.?| number| #)?|catalog (?:no\.?|number|#))"
    r"\W{1,3}(?=\S*\d)([A-Z0-9][\w/.()+-]{2,})"
)
_ASSIGNMENT = re.compile(
    r"\b([A-Z]{1,6}-\d{1,3}[A-Z]?(?:(?:, ?| & | and | thru )(?:[A-Z]{1,6}-)?\d{1,3}[A-Z]?)*)"
    r"(?: ?[:=] ?| - )(?:(?i:model):? )?"
    r'((?:\d[\d/ -]{0,5}" )?(?:[A-Z]{2,5} (?=\d))?(?=\S*\d)[A-Z0-9][A-Z0-9/.+-]{3,})'
    r"(?<![\d.]V)(?=$|[,;]| [A-Z]{1,6}-\d| \()"
)
_COPIED_SPEC = re.compile(
    r"(?i)^part [123]\b\W*(?:general|products|execution)|^end of section"
    r"|\bsection \d\d ?\d\d|\b\d\d ?\d\d ?\d\d ?- ?\d"
)
_HEADLINE_SHARE = 0.22
# Fewer statements than this between two tags make a list of tags, not a run of data for each.
_SHORTEST_RUN = 4


@dataclass(slots=True, eq=False)
class Sheet:
    """One page of a submittal, or the part of it that is about one unit."""

    page: Page
    statements: list[Statement]
    headline: str
    """Its top and its large type, which say what the page is about."""
    tags: list[str] = field(default_factory=list)
    models: list[Statement] = field(default_factory=list)
    """Where it declares the model, with just the model as the text."""


def read_sheets(
    documents: Sequence[Document], vocabulary: Vocabulary, scheduled: frozenset[str]
) -> list[list[Sheet]]:
    reader = _SheetReader(vocabulary, scheduled)
    return [[sheet for page in d.pages for sheet in reader.read(d.name, page)] for d in documents]


class _SheetReader:
    def __init__(self, vocabulary: Vocabulary, scheduled: frozenset[str]) -> None:
        self._vocabulary, self._language = vocabulary, vocabulary.language
        self._scheduled = scheduled
        self._anatomy = Anatomy(vocabulary, scheduled)
        self._listings = count(1)

    def read(self, file: str, page: Page) -> list[Sheet]:
        """Usually one sheet; several where a page holds one unit after another."""
        tables = TableReader(file, page, self._anatomy, self._vocabulary, self._listings)
        passages = PassageReader(file, page, tables, self._vocabulary)
        statements = list(passages.statements())
        used = apply_marks(page, statements, self._scheduled)
        statements = [s for s in statements if not (s.text in used and s.in_prose)] + [
            statement
            for mark in page.marks
            if mark.kind == "note" and mark.text.strip() and fold(mark.text) not in used
            for statement in passages.note(mark)
        ]
        statements += [found for s in statements for found in self._assignments(s)]
        bind_footnotes(statements)
        headline = _headline(page)
        self._discount(statements, page, headline)
        discount_echoes(statements, self._language)
        tag_rows(statements, self._scheduled, self._language)
        starts = self._tag_runs(statements, page, headline, used)
        cuts = [0, *(index for index, _ in starts[1:]), len(statements)]
        parts = [statements[start:end] for start, end in pairwise(cuts)]
        parts = [with_owners(part, self._scheduled, self._language) for part in parts]
        for (_, tags), part in zip(starts, parts, strict=True):
            if tags and not any(statement.models for statement in part):
                self._take_as_ordered(part, headline)
        return [
            Sheet(page, part, headline, tags, list(filter(None, map(self._declared_model, part))))
            for (_, tags), part in zip(starts, parts, strict=True)
        ]

    def _take_as_ordered(self, statements: list[Statement], headline: str) -> None:
        """On a unit's own sheet, what stands under "Options" may be what was ordered."""
        language = self._language
        is_order = language.order_headline.search(headline) and all(
            s.code is None and not s.text.startswith(("☐", "□", *TICKS)) for s in statements
        )
        for statement in statements:
            if statement.supply != "offered" or statement.flag or statement.code is not None:
                continue
            heading, *labels = statement.path or ("",)
            is_entry = labels and not statement.in_prose and not looks_like_model(statement.text)
            if (is_order or (is_entry and language.ordered_heading.search(heading))) and not (
                language.offered_words.search(heading)
            ):
                statement.supply = supply_of(
                    ": ".join((*labels[-1:], statement.text)), "", language
                )

    def _assignments(self, statement: Statement) -> Iterator[Statement]:
        """The model that a line such as "EF-1: SQ-100" gives to its tags."""
        line = statement.place.quote
        label = statement.path[-1] if statement.path and not statement.in_prose else ""
        is_free = not (statement.models or statement.tags) and len(label) < 20
        if (
            is_free
            and len(line) > 7
            and looks_like_model(line)
            and (named := note_tags(label, self._scheduled))
        ):
            yield Statement(
                MODEL, statement.text, statement.place, tags=tuple(named), models=(statement.text,)
            )
            return
        if statement.models or statement.tags or len(line) > 200 or "-" not in line:
            return
        for found in _ASSIGNMENT.finditer(fold(line)):
            tags, model = note_tags(found[1], self._scheduled), found[2].rstrip(".")
            if tags and not note_tags(model, self._scheduled) and found[2] in statement.text:
                yield Statement(MODEL, model, statement.place, tags=tuple(tags), models=(model,))

    def _discount(self, statements: list[Statement], page: Page, headline: str) -> None:
        """A copy of the specification, a list of control points or a diagram proves nothing."""
        texts = [paragraph.text for paragraph in page.paragraphs]
        numbered = [text for text in texts if re.match(r"[A-Z]\. |\d\.\d+ ", text)]
        answered = any(map(self._language.claim_heading.search, headline.splitlines())) or any(
            map(self._language.claim_mark.search, numbered)
        )
        copied = (answered and bool(numbered)) or (
            len(numbered) > 3 and any(map(_COPIED_SPEC.search, texts))
        )
        reference = self._language.reference_heading
        diagram = any(len(line) < 45 and reference.search(line) for line in headline.splitlines())
        incidental = {
            path: any(map(reference.search, path)) for path in {s.path for s in statements}
        }
        ticked = any(
            re.search(r"[☑☒✓✔]|\[[xX]\]", f"{s.text} {s.flag}") or s.marked > 0 for s in statements
        )
        for statement in statements:
            if (
                not ticked
                and statement.supply == "excluded"
                and re.match(r"[☐□]|\[ ?\]", statement.flag or statement.text)
            ):
                statement.supply = "offered"  # A form that nobody filled in rules nothing out.
            label = (
                diagram
                and not statement.models
                and not re.search(r"[a-z]{3}.* .* ", statement.text)
            )
            if copied or (statement.in_prose and self._language.claim_mark.search(statement.text)):
                statement.supply = "claimed"
            elif label or incidental[statement.path]:
                statement.supply = "incidental"

    def _tag_runs(
        self, statements: list[Statement], page: Page, headline: str, used: set[str]
    ) -> list[tuple[int, list[str]]]:
        """Where each run of statements about other tags starts."""
        declared = [
            (i, tags)
            for i, s in enumerate(statements)
            if (tags := self._declared_tags(s, headline))
        ]
        if not declared:
            stamps = (
                line.text
                for line in page.lines
                if len(line.text) < 30 and (line.bold or line.text in headline)
            )
            declared = [
                (0, tags)
                for text in stamps
                if fold(text) not in used and (tags := self._stamped(text, page))
            ]
        starts = [now for before, now in pairwise([(0, []), *declared]) if now[1] != before[1]]
        if len(starts) < 2 or any(b[0] - a[0] < _SHORTEST_RUN for a, b in pairwise(starts)):
            # A caption with one tag does not claim a page whose table lists several.
            tabled = [tag for s in statements if declared and s.path == ("Tag",) for tag in s.tags]
            return [(0, list(dict.fromkeys([*(t for _, tags in declared for t in tags), *tabled])))]
        return starts

    def _stamped(self, text: str, page: Page) -> list[str]:
        """A lone letter is a tag only on a page that speaks of a type, and no cell is a stamp."""
        tags = note_tags(text, self._scheduled)
        if not tags or any(c.text == text for t in page.tables if t.rows > 3 for c in t.cells):
            return []
        typed = any(re.fullmatch(r"(?i)(?:fixture )?type:?", line.text) for line in page.lines)
        return tags if len(text) > 2 or typed else []

    def _declared_tags(self, statement: Statement, headline: str) -> list[str]:
        text = statement.text
        if statement.tags or statement.models or statement.supply != "included" or len(text) > 120:
            return []
        label = statement.path[-1] if statement.path and not statement.in_prose else ""
        if (not label and not statement.in_prose) or not re.search(r"[A-Za-z]", text):
            return []
        headed = bool(self._language.tag_heading.search(label))
        prominent = (
            not statement.path or not statement.place.box or statement.place.quote in headline
        )
        named = headed or self._language.weak_tag_heading.search(label)
        if not named and not (prominent and self._may_be_title(text, label)):
            return []
        found = note_tags(text, self._scheduled)
        if not found and headed and not re.search(r"(?i)code|ref|label|^id", label):
            return tags_in(text) or expand_tags(text)
        prefixes = {
            tag_key(tag).partition("-")[0] for tag in found if tag_key(tag) in self._scheduled
        }
        return [tag for tag in found if tag_key(tag).partition("-")[0] in prefixes]

    def _may_be_title(self, text: str, label: str) -> bool:
        """Whether a prominent line may say whom the page is about, with no "Tag" before it."""
        if len(text) >= 70 or self._language.neighbour.search(f"{label} {text}"):
            return False
        is_bare = len(text) > 1 and not label
        return is_bare or bool(tags_in(text) or scheduled_in(text, self._scheduled))

    def _declared_model(self, statement: Statement) -> Statement | None:
        if statement.models or statement.supply != "included":
            return None
        language, text = self._language, statement.text
        label = " ".join(statement.path[-1].split()[-3:]) if statement.path else ""
        if len(label) < 26 and language.model_heading.search(label):
            if (
                any(map(language.component_heading.search, statement.path[-2:]))
                and not statement.in_prose
            ):
                return None
            coded = looks_like_model(text.replace("_", "")) or re.fullmatch(
                r"[A-Z][A-Z-]{1,12}", text
            )
            if coded or (len(text) < 60 and re.fullmatch(r"(?=.*\d)[A-Z0-9/+_. -]+", text)):
                return statement
            if looks_like_model(head := text.partition(", ")[0]):
                return replace(statement, text=head)
        if len(text) < 110 and (named := _NAMES_MODEL.search(text)):
            return replace(statement, text=named[1].rstrip("."))
        return None


def _headline(page: Page) -> str:
    if not page.lines:
        return "\n".join(paragraph.text for paragraph in page.paragraphs[:4])
    size = body_size(page)
    cells = [table.box for table in page.tables if table.box and table.rows > 4]
    return "\n".join(
        line.text
        for line in page.lines
        if line.box.y1 < _HEADLINE_SHARE * page.height or line.size > 1.35 * size
        if len(line.text) < 90 and not any(box.holds(*line.box.center) for box in cells)
    )
