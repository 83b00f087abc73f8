"""A review held against the one before it: what was mended, and what changed unasked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.documents.model import Box, Document, Mark, Page
from core.review.catalogue import Catalogue
from core.review.findings import digest, id_of
from core.review.lexicon import fold, squash
from core.review.model import UNSETTLED, Decision, Earlier, Evidence, Finding, Resubmittal, Review
from core.review.places import paragraph_place
from core.review.tags import tag_key, tags_in
from core.workbench.decisions import basis_of, ruled_status, submittal_digest
from utils.errors import SpecdeskError

_CHANGE_WORDS = re.compile(
    r"\b(?:revis|chang|updat|correct|increas|decreas|reduc|replac|substitut)(?:ed|ion|es?)\b"
    r"|\b(?:now|was|previously|formerly|instead of|in lieu of|rev\.? ?\d)\b",
    re.I,
)
_NO_CHANGE = re.compile(r"\b(?:no|not|without)\b[\w ]{0,20}\bchang|subject to change", re.I)
_LIST_OF_CHANGES = re.compile(
    r"^\W*(?:(?:summary|list) of )?(?:changes|revisions)\b.{0,40}$|^\W*responses? to\b.{0,40}$",
    re.I,
)
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_LONGEST_VALUE = 6
"""In words. Beyond it a value is a sentence, which may be reworded and mean the same."""
_LARGEST_CLOUD = 0.04
"""As a share of the page. A larger box selects a model; it does not point out one value."""
_NOTE_REACH = 40


def follow(
    review: Review, previous: Review, submittals: Sequence[Document], catalogue: Catalogue
) -> None:
    """Give each finding its earlier state, and carry over the decisions that still fit."""
    _check_same_equipment(review, previous)
    files = [given.file for given in previous.inputs if given.role == "submittal"]
    review.resubmittal = Resubmittal(files, previous.action)
    same_file = submittal_digest(review) == submittal_digest(previous)
    absent = {unit.tag for unit in review.units if unit.chosen_by == "not_submitted"}
    notices = _Notices(submittals, catalogue)
    for name in ("findings", "coordination"):
        history = _History(getattr(previous, name))
        own = [
            (f, earlier) for now in getattr(review, name) for f, earlier in history.of(now, review)
        ]
        for finding, earlier in own:
            # Of the other trades' values, the required ones have findings of their own.
            if earlier is None or (name == "coordination" and (finding.schedule or finding.spec)):
                continue
            finding.previous = Earlier(earlier.status, _stated(earlier), earlier.number)
            if (
                not same_file
                and finding.tag not in absent
                and _differs(earlier, finding, catalogue)
            ):
                finding.previous.changed, finding.previous.notice = True, notices.of(finding)
        setattr(review, name, [finding for finding, _ in own])
        if name == "findings":
            review.resubmittal.unmatched = history.unmatched()
    if count := len(review.resubmittal.unmatched):
        review.notices.append(
            f"Unsettled findings of the previous review that nothing in this one answers: {count}. "
            "They are listed with the resubmittal. Were the same documents given?"
        )
    review.decisions = list(previous.decisions if same_file else _carried(previous, review))


def _check_same_equipment(review: Review, previous: Review) -> None:
    remedy = "Give the JSON of an earlier review of the same equipment."
    if previous.outcome != "compared":
        raise SpecdeskError("The previous review compared nothing.", remedy)
    kinds = [set((own.equipment or "").split("; ")) for own in (review, previous)]
    tags = [{tag_key(u.tag) for u in own.units if u.tag} for own in (review, previous)]
    if kinds[0].isdisjoint(kinds[1]) and tags[0].isdisjoint(tags[1]):
        raise SpecdeskError(
            f"The previous review is of a {previous.equipment}, and this is a {review.equipment}.",
            remedy,
        )


class _History:
    """The earlier findings, found by requirement whichever way the tags were grouped."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = [f for f in findings if not (f.decision and f.decision.kind == "added")]
        self._by_requirement: dict[str, list[Finding]] = {}
        self._by_clause: dict[tuple[str, str], list[Finding]] = {}
        self._used: set[int] = set()
        for finding in self._findings:
            self._by_requirement.setdefault(finding.requirement, []).append(finding)
            self._by_clause.setdefault(_clause(finding), []).append(finding)

    def of(self, finding: Finding, review: Review) -> Iterator[tuple[Finding, Finding | None]]:
        """A finding for all units is split where their histories differ."""
        earlier = self._by_requirement.get(finding.requirement) or self._regathered(finding)
        if finding.tag:
            key = tag_key(finding.tag)
            earlier = [f for f in earlier if f.tag is None or tag_key(f.tag) == key]
        self._used.update(map(id, earlier))
        # Of several for one tag, a settled one tells more: what it stated may have gone.
        by_tag = {f.tag: f for f in sorted(earlier, key=lambda f: f.status not in UNSETTLED)}
        earlier = list(by_tag.values())[: 1 if finding.tag else None]
        present = {tag_key(u.tag or "") for u in review.units if u.chosen_by != "not_submitted"}
        earlier = [f for f in earlier if finding.tag or not f.tag or tag_key(f.tag) in present]
        if len({(f.status, _stated(f)) for f in earlier}) <= 1 or not all(f.tag for f in earlier):
            yield finding, next(iter(earlier), None)
            return
        for own in earlier:
            yield replace(finding, tag=own.tag, id=id_of(finding.requirement, own.tag)), own

    def _regathered(self, finding: Finding) -> list[Finding]:
        """What a passage leaves unstated is one finding, which parts as its features are stated."""
        side, label = _clause(finding)
        related = [
            earlier
            for (other_side, other), alike in self._by_clause.items()
            if side == other_side
            and (f"{label}.".startswith(f"{other}.") or other.startswith(f"{label}."))
            for earlier in alike
        ]
        if finding.revisions:
            was = {squash(r.was.value) for r in finding.revisions if r.was}
            return [f for f in related if _asked(f) in was]
        silent = ruled_status(finding) == "not_shown"
        return [
            f
            for f in related
            if (silent or ruled_status(f) == "not_shown") and _features(f) & _features(finding)
        ]

    def unmatched(self) -> list[Finding]:
        return [f for f in self._findings if f.status in UNSETTLED and id(f) not in self._used]


def _clause(finding: Finding) -> tuple[str, str]:
    side = finding.schedule or finding.spec
    return ("schedule" if finding.schedule else "spec", side.label if side else "")


def _asked(finding: Finding) -> str:
    side = finding.schedule or finding.spec
    return squash(side.value) if side else ""


def _features(finding: Finding) -> set[str]:
    side = finding.schedule or finding.spec
    return {squash(part) for part in side.value.split(", ")} - {""} if side else set()


def _stated(finding: Finding) -> str:
    """The submitted value, unless it is only the closest passage."""
    silent = ruled_status(finding) == "not_shown"
    return finding.submitted.value if finding.submitted and not silent else ""


def _differs(earlier: Finding, finding: Finding, catalogue: Catalogue) -> bool:
    before, after = fold(_stated(earlier)), fold(_stated(finding))
    if not before or not after:
        return bool(before) and ruled_status(finding) == "not_shown"
    turned = (ruled_status(earlier), ruled_status(finding)) == ("complies", "deviates")
    if turned and before != after and not finding.revisions:
        return True
    amounts = [list(catalogue.units.find(text)) for text in (before, after)]
    if all(len(own) == 1 and own[0].unit for own in amounts):
        (old,), (new,) = amounts
        if old.unit is not new.unit:
            return not old.near(new, 0.005)
    numbers = [
        [float(n.replace(",", "")) for n in _NUMBER.findall(text)] for text in (before, after)
    ]
    if numbers[0] != numbers[1]:
        return True
    if all(len(own) == 1 and own[0].unit for own in amounts):
        return False
    old_words, new_words = (set(catalogue.lexicon.terms(text)) for text in (before, after))
    is_short = max(len(before.split()), len(after.split())) <= _LONGEST_VALUE
    return is_short and not (old_words <= new_words or new_words <= old_words)


class _Notices:
    """How a resubmittal tells of a change: a sentence that names the item, or a cloud around it."""

    def __init__(self, submittals: Sequence[Document], catalogue: Catalogue) -> None:
        self._lexicon = catalogue.lexicon
        self._pages = {(d.name, page.number): page for d in submittals for page in d.pages}
        self._sentences = [
            said for d in submittals for page in d.pages for said in _telling(d.name, page)
        ]

    def of(self, finding: Finding) -> Evidence | None:
        return self._sentence(finding) or self._cloud(finding.submitted)

    def _sentence(self, finding: Finding) -> Evidence | None:
        labels = (side.label for side in (finding.submitted, finding.schedule) if side)
        names = [re.sub(r"\(.*?\)", "", n.split(" / ")[-1]) for n in (finding.attribute, *labels)]
        wanted = [terms for name in names if (terms := self._terms(name))]
        for said in self._sentences:
            tags = {tag_key(tag) for tag in tags_in(said.quote)}
            own = tag_key(finding.tag or "")
            siblings = {tag for tag in tags if tag.partition("-")[0] == own.partition("-")[0]}
            if siblings and own not in siblings:
                continue
            if any(terms <= self._terms(said.quote) for terms in wanted):
                return said
        return None

    def _terms(self, text: str) -> set[str]:
        return set(self._lexicon.content(self._lexicon.terms(text)))

    def _cloud(self, at: Evidence | None) -> Evidence | None:
        page = self._pages.get((at.file, at.page)) if at else None
        if not at or not at.box or not page:
            return None
        box = Box(*at.box)
        notes = [m for m in page.marks if _tells_change(m.text) and _is_small(m, page)]
        for mark in page.marks:
            around = mark.kind in ("box", "highlight") and mark.box.holds(*box.center)
            if around and _is_small(mark, page):
                # Alone, a box or a highlight only selects. A note beside it makes it a notice.
                for note in (n for n in notes if max(n.box.gap(mark.box)) < _NOTE_REACH):
                    return Evidence("", note.text, note.text, at.file, at.page, list(mark.box))
        pointing = (n for n in notes if n.target and box.holds(*n.target, margin=6))
        return next(
            (Evidence("", n.text, n.text, at.file, at.page, at.box) for n in pointing), None
        )


def _is_small(mark: Mark, page: Page) -> bool:
    return mark.box.width * mark.box.height < _LARGEST_CLOUD * page.width * page.height


def _tells_change(text: str) -> bool:
    return bool(_CHANGE_WORDS.search(text)) and not _NO_CHANGE.search(text)


def _telling(file: str, page: Page) -> Iterator[Evidence]:
    """The paragraphs and notes that tell of a change, or stand in a list of changes."""
    listing = False
    for paragraph in page.paragraphs:
        if _LIST_OF_CHANGES.match(paragraph.text):
            listing = True
            continue
        listing = listing and not paragraph.bold
        if _tells_change(paragraph.text) or (listing and not _NO_CHANGE.search(paragraph.text)):
            yield paragraph_place(file, page, paragraph).evidence("", paragraph.text)
    for mark in page.marks:
        if _tells_change(mark.text):
            yield Evidence("", mark.text, mark.text, file, page.number, list(mark.box))


def _carried(previous: Review, review: Review) -> Iterator[Decision]:
    """What was decided on values that are the same now. The action is the new review's own."""
    submittal = submittal_digest(review)
    now: dict[str, list[Finding]] = {}
    for finding in review.every_finding():
        now.setdefault(finding.requirement, []).append(finding)
    yield from (decision for decision in previous.decisions if decision.kind == "precedence")
    for finding in previous.every_finding():
        decision = finding.decision
        if decision and decision.kind == "added" and finding.status in UNSETTLED:
            yield decision
        elif decision and decision.kind == "finding":
            for own in now.get(finding.requirement, ()):
                shared = not own.tag or not finding.tag or tag_key(own.tag) == tag_key(finding.tag)
                if shared and basis_of(own, decision.value, submittal) == decision.basis:
                    yield replace(
                        decision,
                        tag=finding.tag or own.tag,
                        id=digest(decision.id, own.id, finding.id),
                    )
