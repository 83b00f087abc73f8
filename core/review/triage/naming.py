"""The equipment that a submittal is for, and whether the other files speak of it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from core.review.catalogue import Catalogue, Family
from core.review.tags import tag_key, tags_in
from core.review.triage.prominence import COMMON_PARTS, TITLED, is_part_of, named_by, prominence
from core.review.triage.roles import Reading, Upload, read_upload
from core.review.triage.snippets import headings_naming, lines_of

_MOST_PAGES = 200
_SEARCHED_FOR_TAGS = 20
# A submittal with fewer kinds of page than this is one product and its parts.
_FEW_KINDS = 4
_TAG_LABEL = re.compile(r"\b(?:tags?|marks?|ref\w*|item|unit|designation)\b", re.I)
_OWN_TITLE = re.compile(r"(?im)^((?:[a-z]{3,} ){1,2}[a-z]{3,}) submittal$")
_TITLE = re.compile(
    r"(?im)^([A-Z][A-Z &/-]{3,50}?) schedule\b|^section [\d .]+\W*([A-Z][A-Z &/-]{3,50})$"
)


def _tags(texts: Iterable[str]) -> set[str]:
    return {tag_key(tag) for text in texts for tag in tags_in(text)}


def _prefix(key: str) -> str:
    return key.partition("-")[0].upper()


class Naming:
    """`binding` is the schedules, then the specifications."""

    def __init__(
        self, submittals: Sequence[Upload], binding: Sequence[Upload], catalogue: Catalogue
    ) -> None:
        self._submittals, self._binding, self._catalogue = submittals, binding, catalogue
        self._covered: dict[tuple[int, str], bool] = {}

    def _pages(self, count: int = _MOST_PAGES) -> Iterator[str]:
        return (text for upload in self._submittals for text in upload.texts[:count])

    @cached_property
    def _scheduled_tags(self) -> set[str]:
        return _tags(text for upload in self._binding[:1] for text in upload.texts[:40])

    @cached_property
    def _own_prefixes(self) -> set[str]:
        return self._prefixes(lines_of("\n".join(self._pages(1))))

    def covers(self, upload: Upload, family: Family) -> bool:
        """Whether a heading names the equipment or a near relation, or its tags are there."""
        key = (id(upload), family.name)
        if key not in self._covered:
            self._covered[key] = self._heads(upload, family) or self._has_tags(upload, family)
        return self._covered[key]

    def _is_wanted(self, family: Family) -> bool:
        return any(self.covers(upload, family) for upload in self._binding[:1])

    def _is_headed(self, family: Family) -> bool:
        return any(self._heads(upload, family) for upload in self._binding)

    def _heads(self, upload: Upload, family: Family) -> bool:
        families = self._catalogue.families
        relations = [family, *(families[key] for key in family.related if key in families)]
        return any(
            not family.key
            or named_by(line, self._catalogue) in relations
            or bool(re.search(r"(?i) and |,", line))
            for _, line in headings_naming(upload.texts, relations, self._catalogue)
        )

    def _has_tags(self, upload: Upload, family: Family) -> bool:
        if len(upload.texts) > _SEARCHED_FOR_TAGS:
            return False
        ours = {tag for tag in _tags(upload.texts) if _prefix(tag) in family.tags}
        lines = (line for text in upload.texts for line in lines_of(text))
        titles = (line for line in lines if re.search(r"(?i)\bschedule$", line))
        is_titled = any(map(self._catalogue.named_in, titles))
        return bool(ours) and (not is_titled or not ours.isdisjoint(_tags(self._pages(5))))

    def equipment(self, readings: Sequence[Reading]) -> Family:
        """The submittal decides. Of a package's products, the first that the other files cover."""
        leading = [reading.families[0] for reading in readings if reading.families]
        named = [family for reading in readings for family in reading.families]
        is_prominent = any(reading.prominent for reading in readings)
        if tagged := self._by_tags(leading, named, is_prominent):
            return tagged
        if wanted := next(filter(self._is_wanted, leading), None) or self._by_pages(leading):
            return wanted
        is_part = all(family.key in COMMON_PARTS for family in leading)
        # A printout may never name its product, and yet have the scheduled tag.
        shares_model = self._shares_a_model() or (
            bool(self._own_prefixes) and (is_part or not is_prominent)
        )
        if shares_model or not is_prominent:
            covered = [f for f in named if all(self.covers(u, f) for u in self._binding)]
            leading = covered[:1] or ([] if shares_model else leading)
        is_covered = any(self.covers(u, family) for family in leading for u in self._binding)
        titled = None if is_covered else self._by_title()
        stranger = None if named or shares_model else self._by_own_title()
        return titled or next(iter(leading), None) or stranger or self._named_by_others()

    def _by_tags(
        self, leading: Sequence[Family], named: Sequence[Family], is_prominent: bool
    ) -> Family | None:
        """The family of the scheduled tags that were submitted, if the words allow it.

        A terminal's printout may say "fan" ten times and never say what it is.
        """
        shared = _tags(self._pages(3)) & self._scheduled_tags
        prefixes = set(map(_prefix, shared))
        if any(prefixes & set(family.tags) for family in leading):
            return None
        is_unwanted = not any(map(self._is_wanted, leading))
        is_labelled = not prefixes.isdisjoint(self._own_prefixes)
        for family in dict.fromkeys((*named, *self._catalogue.families.values())):
            if prefixes.isdisjoint(family.tags) or not (is_unwanted or is_labelled):
                continue
            are_parts = all(is_part_of(own, family, self._catalogue) for own in leading)
            may_be = (
                are_parts
                or not is_prominent
                or (is_unwanted and (family in named or len(shared) > 1))
            )
            if may_be and self._is_headed(family):
                return family
        return None

    def _by_pages(self, leading: Sequence[Family]) -> Family | None:
        """A wanted product that has pages of its own, further into a package."""
        tops = (prominence(lines_of(text)[:25], self._catalogue) for text in self._pages())
        by_page = Counter(f for top in tops for f, weight in top.most_common(1) if weight >= TITLED)
        for family, _ in by_page.most_common():
            is_part = any(is_part_of(family, first, self._catalogue) for first in leading)
            if not (is_part and len(by_page) < _FEW_KINDS) and self._is_wanted(family):
                return family
        return None

    def _shares_a_model(self) -> bool:
        """Whether a model number in the submittal's opening is also in the other files."""
        lines = (line for text in self._pages(1) for line in lines_of(text)[:60] if len(line) < 40)
        models = set(re.findall(r"\b[A-Z]{2,}-?\d{3,}[\w-]*", " ".join(lines)))
        texts = [text for upload in self._binding for text in upload.texts[:10]]
        return any(model in text for text in texts for model in models)

    def _by_title(self) -> Family | None:
        """Equipment of no known family: the words of a title that the submittal repeats."""
        catalogue, lexicon = self._catalogue, self._catalogue.lexicon
        lines = (line for text in self._pages(2) for line in lines_of(text)[:30])
        opening = set(lexicon.stems(" ".join(lines)))
        for upload in self._binding:
            for match in _TITLE.finditer("\n".join(upload.texts[:60])):
                title = (match[1] or match[2]).strip().lower()
                stems, known = lexicon.content(lexicon.stems(title)), named_by(title, catalogue)
                is_repeated = len(opening.intersection(stems)) > len(stems) / 2
                is_known = known is not None and known.key in catalogue.families
                if is_repeated and stems[-1] in opening and not is_known:
                    words = " ".join(w for w in title.split() if set(lexicon.stems(w)) <= opening)
                    return known or Family("", words, (words,))
        return None

    def _by_own_title(self) -> Family | None:
        """The product of a "Dock Leveler Submittal", if the others have neither it nor its tag."""
        title, tags = _OWN_TITLE.search("\n".join(self._pages(1))), _tags(self._pages(1))
        if title is None or not tags or not tags.isdisjoint(self._scheduled_tags):
            return None
        lexicon, words = self._catalogue.lexicon, title[1].lower()
        noun = lexicon.content(lexicon.stems(words.split()[-1]))
        texts = (text.lower() for upload in self._binding for text in upload.texts)
        is_new = bool(noun) and not any(noun[0] in text for text in texts)
        return Family("", words, (words,)) if is_new else None

    def _named_by_others(self) -> Family:
        """A submittal that never names its product is taken to be of what the others name."""
        for upload in reversed(self._binding):
            if families := read_upload(upload, self._catalogue).families:
                return families[0]
        return self._catalogue.family("equipment")

    def package(self, first: Family) -> list[Family]:
        """The equipment, and any other that is scheduled and has submitted pages of its own."""
        package = [first]
        for text in self._pages():
            lines = [line for line in lines_of(text) if len(line) < 60]
            if first.supplies_power and re.search(r"(?i)\b(?:poles?|trip|ckt)\b", text):
                continue  # A panelboard lists the tags of what it feeds.
            prefixes = self._prefixes(lines).difference(*(family.tags for family in package))
            named = prominence(lines, self._catalogue).most_common(2) if prefixes else []
            for family, weight in named:
                is_own = family.key not in first.related and family not in package
                is_titled = weight >= TITLED and not is_part_of(family, first, self._catalogue)
                is_tagged = prefixes & set(family.tags) if family.tags else is_titled
                if is_own and is_tagged and self._is_wanted(family):
                    package.append(family)
                    prefixes -= set(family.tags)
        return package

    def _prefixes(self, lines: Sequence[str]) -> set[str]:
        """The letters of the scheduled tags that a page gives as its own."""
        labelled = (
            line
            for before, line in pairwise(["", *lines])
            if _TAG_LABEL.search(f"{before[-8:]} {line[:12]}") or len(line) < 9
        )
        keys = (tag_key(tag) for line in labelled for tag in tags_in(line)[:1])
        return {_prefix(key) for key in keys if key in self._scheduled_tags}
