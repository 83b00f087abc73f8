"""Which sections, articles and paragraphs of a specification bind the submitted equipment."""

import re
from collections import Counter
from collections.abc import Sequence

from core.review.catalogue import Family
from core.review.labels import Vocabulary
from core.review.specs.outline import Node, Section

# A kind counts as the submitted one when it is named at least this share as often as the leader.
_KIND_SHARE = 0.34


class Scope:
    """Judges headings against what the submittal and the schedule say that the equipment is."""

    def __init__(self, vocabulary: Vocabulary, identity: str, description: str) -> None:
        self._vocabulary, self._family = vocabulary, vocabulary.family
        stems = vocabulary.lexicon.stems
        self._identity = frozenset(vocabulary.content(identity))
        self._described = frozenset(vocabulary.content(description)) | self._identity
        self._kinds = []
        for kinds in self._family.kinds:
            counts = Counter(kinds.find(stems(identity))) or Counter(kinds.find(stems(description)))
            most = max(counts.values(), default=0)
            self._kinds.append({kind for kind, n in counts.items() if n >= _KIND_SHARE * most})

    def names_it(self, text: str) -> bool:
        family = self._family
        if not family.key:
            return set(self._vocabulary.content(family.name)) <= set(self._vocabulary.content(text))
        named = self._vocabulary.catalogue.named_in(text)
        return family in named and self._other_equipment(text) is None

    def _other_equipment(self, text: str) -> Family | None:
        """The other equipment that a heading is about. Its last noun decides: boiler pumps."""
        head = re.split(r"(?i)\s(?:for|with|in|on)\s|\(", text)[0]
        for item in re.split(r"(?i),| and ", head):
            last = self._vocabulary.catalogue.named_in(item)[-1:]
            if last == [self._family]:
                return None
        last = self._vocabulary.catalogue.named_in(head)[-1:]
        own = (self._family.key, *self._family.components, *self._family.related)
        return (
            last[0]
            if last and last[0].key not in own and last[0].name != self._family.name
            else None
        )

    def other_kind(self, text: str) -> str:
        """Why a heading or a subject is about another kind of this equipment; empty if it is not."""
        stems = self._vocabulary.lexicon.stems(text)
        for kinds, submitted in zip(self._family.kinds, self._kinds, strict=True):
            named = set(kinds.find(stems))
            if named and submitted and named.isdisjoint(submitted):
                return f"It is for the {' or '.join(sorted(named))} kind; this one is {' and '.join(sorted(submitted))}."
        return ""

    def is_about_it(self, section: Section) -> bool:
        """Whether the section as a whole specifies this equipment: by its title, or its summary."""
        named_in = self._vocabulary.catalogue.named_in
        if self.names_it(section.title) or named_in(section.title):
            return self.names_it(section.title)
        first = [article for article in section.articles if article.part == 1][:1]
        summary = [node.text for article in first for node in article.walk()][:4]
        return any(map(self.names_it, summary)) and not any(map(self._other_equipment, summary))

    def sections(self, sections: Sequence[Section]) -> list[Section]:
        """Those titled for the equipment, else those with an article on it, else its relations'."""
        titled = [
            section
            for section in sections
            if self.is_about_it(section) and not self.other_kind(section.title)
        ]
        holding = [
            s
            for s in sections
            if any(
                self.names_it(a.text) and a.is_heading and not self.other_kind(a.text)
                for a in s.articles
                if a.part != 3
            )
        ]
        named_in = self._vocabulary.catalogue.named_in
        related = [
            s for s in sections if any(f.key in self._family.related for f in named_in(s.title))
        ]
        plain = [s for s in sections if len(sections) == 1 and not self._other_equipment(s.title)]
        return titled or holding or [s for s in sections if self.is_about_it(s)] or related or plain

    def article_excuse(self, article: Node, section: Section) -> str:
        """Why a whole article does not bind the submittal; empty if it does."""
        language, heading = self._vocabulary.language, article.text
        if article.part >= 3 or re.fullmatch(
            r"(?i)(?:execution|installation|field quality control|start.?up)\W*", heading
        ):
            return "Field work."
        if article.part == 1 or not article.is_heading:
            return ""
        if reason := self.heading_excuse(heading):
            return reason
        own = [
            a
            for a in section.articles
            if a.part not in (1, 3) and a.is_heading and a.children and self.names_it(a.text)
        ]
        if any(article is other for other in own):
            return self._rival_excuse(article, own)
        if own and not self.is_about_it(section):
            return f"It is about {heading.lower().rstrip(':')}."
        terms = self._vocabulary.content(heading)
        component = any(
            f.key in self._family.components for f in self._vocabulary.catalogue.named_in(heading)
        )
        known = (
            language.general_heading.search(heading)
            or self._vocabulary.parts_in(terms)
            or component
        )
        if own and not known and not set(terms) <= self._described:
            return f"It is about {heading.lower().rstrip(':')}."
        return ""

    def heading_excuse(self, heading: str) -> str:
        other = self._other_equipment(heading)
        return f"It is about other equipment: {other.name}." if other else self.other_kind(heading)

    def _rival_excuse(self, article: Node, own: list[Node]) -> str:
        """Of articles that each describe one variety, those that the submittal's words fit best."""

        def qualifiers(node: Node) -> set[str]:
            names = {
                term
                for name in self._family.names
                for term in self._vocabulary.content(name)
                if len(name.split()) == 1
            }
            return set(self._vocabulary.content(node.text)) - names - self._vocabulary.own_names

        def fit(node: Node) -> float:
            return len(qualifiers(node) & self._identity) / len(qualifiers(node))

        language = self._vocabulary.language
        rivals = [
            a
            for a in own
            if qualifiers(a)
            and not language.general_heading.search(a.text)
            and not self._vocabulary.parts_in(tuple(qualifiers(a)))
            and not self.other_kind(a.text)
        ]
        best = max(rivals, key=fit, default=None)
        if (
            best
            and any(article is rival for rival in rivals)
            and fit(best) >= 0.5
            and fit(article) <= fit(best) - 0.5
        ):
            return f"The submittal is of the kind in {best.number or best.text}."
        return ""
