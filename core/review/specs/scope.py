"""Which sections, articles and paragraphs of a specification bind the submitted equipment."""

import re
from collections.abc import Sequence

from core.review.catalogue import Family
from core.review.judging.applicability import other_kind_reason
from core.review.labels import Vocabulary
from core.review.lexicon import Phrases, alternatives
from core.review.phrasebook import in_its_division, kinds_of
from core.review.restrictions import kinds_in, kinds_named
from core.review.specs.outline import Node, Section

# How much better one variety's article must fit the submittal for its rivals to be left out.
_CLEAR_LEAD = 0.5
_SUMMARY_PARAGRAPHS = 4
_LONGEST_LABEL = 5
SITE_WORK = "It is about what the installer adds on site."
# Among this many varieties, one that the submittal has no word of is not the submitted one.
_MANY_VARIETIES = 4


class Scope:
    """Judges headings against what the submittal and the schedule say that the equipment is."""

    def __init__(
        self, vocabulary: Vocabulary, identity: str, description: str, scheduled: Sequence[str] = ()
    ) -> None:
        """`scheduled` describes each unit. Its kind binds, even if another one is submitted."""
        self._vocabulary, self._family = vocabulary, vocabulary.family
        self._named_in = vocabulary.catalogue.named_in
        self._identity = frozenset(vocabulary.content(identity))
        self._described = frozenset(vocabulary.content(description)) | self._identity
        self._kinds: dict[Phrases[str], frozenset[str]] = {}
        self._presumed: set[Phrases[str]] = set()
        for among in kinds_of(self._family, vocabulary.catalogue):
            units = [kinds_named(text, among, vocabulary) for text in scheduled]
            kinds = frozenset().union(*units)
            if not units or not all(units):
                texts = (identity, description) if among in self._family.kinds else (identity,)
                named = (kinds_named(text, among, vocabulary) for text in texts)
                kinds |= next(filter(None, named), frozenset())
            if not any(units):
                self._presumed.add(among)
            self._kinds[among] = kinds

    def names_it(self, text: str) -> bool:
        content = self._vocabulary.content
        if not self._family.key:
            return set(content(self._family.name)) <= set(content(text))
        return self._family in self._named_in(text) and self.other_equipment(text) is None

    def other_equipment(self, text: str) -> Family | None:
        """The other equipment that a heading is about. Its last noun decides: boiler pumps."""
        head = self._vocabulary.language.not_equipment.sub(" ", _head(text))
        items = re.split(r"(?i)(?<=s),| and ", head)
        if any(self._named_in(item)[-1:] == [self._family] for item in items):
            return None
        own: tuple[str, ...] = (self._family.key, *self._family.components, *self._family.related)
        last = next(reversed(self._named_in(head)), None)
        if last and last.key == "tank" and self._vocabulary.language.separate_tank.search(head):
            own = (self._family.key,)
        return last if last and last.key not in own and last.name != self._family.name else None

    def other_kind(self, text: str) -> str:
        """Why a heading or a subject is about another kind of this equipment; empty if not."""
        return next(iter(self._unlike(text).values()), "")

    def _unlike(self, text: str) -> dict[Phrases[str], str]:
        """Each way of telling kinds apart in which the text is about another, with the reason."""
        named = {among: frozenset(kinds_in(text, among, self._vocabulary)) for among in self._kinds}
        reasons = {
            among: other_kind_reason(named[among], own) for among, own in self._kinds.items()
        }
        return {among: reason for among, reason in reasons.items() if reason}

    def is_about_it(self, section: Section) -> bool:
        """Whether the section as a whole specifies this equipment: by its title, or its summary."""
        if self.names_it(section.title) or self._named_in(section.title):
            return self.names_it(section.title)
        summary = _summary(section)
        return any(map(self.names_it, summary)) and not any(map(self.other_equipment, summary))

    def sections(self, sections: Sequence[Section]) -> list[Section]:
        """Those titled for the equipment, else those with an article on it, else its relations'."""
        catalogue, is_alone = self._vocabulary.catalogue, len(sections) == 1
        sections = [
            s for s in sections if is_alone or in_its_division(s.number, self._family, catalogue)
        ]
        about = [section for section in sections if self.is_about_it(section)]
        holding = [
            section
            for section in sections
            if is_alone or self._may_hold_it(section)
            if any(not self.other_kind(article.text) for article in self._own_articles(section))
        ]
        related = [
            section
            for section in sections
            if any(family.key in self._family.related for family in self._named_in(section.title))
        ]
        titled = [section for section in about if not self.other_kind(section.title)]
        plain = [s for s in sections if is_alone and not self.other_equipment(s.title)]
        homes = tuple(alternatives(catalogue.language.source["home_divisions"]))
        holding = [section for section in holding if section.number.startswith(homes)] or holding
        return titled or holding or about or related or plain

    def _may_hold_it(self, section: Section) -> bool:
        """An air handler's article on fans is about its own, not about an exhaust fan."""
        catalogue = self._vocabulary.catalogue
        named = self._named_in(section.title or " ".join(_summary(section)))
        is_part = any(self._family.key in other.components for other in named)
        is_bought_apart = self._family.key in alternatives(
            catalogue.language.source["bought_apart"]
        )
        return not is_part or is_bought_apart

    def article_excuses(self, section: Section) -> dict[Node, str]:
        """For each article, why it does not bind the submittal; empty if it does."""
        own, whole = self._own_articles(section), self.is_about_it(section)
        excuses = {a: self._article_excuse(a, own, whole) for a in self._articles(section)}
        general = self._vocabulary.language.general_heading
        products = [a for a in excuses if a.part == 2 and not general.search(a.text)]
        described = any(not excuses[article] for article in products)
        if len(own) == 1 and not described and self._is_substituted(own[0].text):
            excuses[own[0]] = ""
        excuses |= self._special_excuses([a for a in own if not excuses[a]])
        return excuses | self._rival_excuses([a for a in own if not excuses[a]])

    def _special_excuses(self, own: list[Node]) -> dict[Node, str]:
        """A product that does not say that it is of a special kind is of the ordinary one."""
        vocabulary = self._vocabulary
        kinds = {a: vocabulary.language.special_kind.search(a.text) for a in own}
        excuses = {
            article: f"It is for the {kind[0].lower()} kind, which the submittal does not name."
            for article, kind in kinds.items()
            if kind and not set(vocabulary.content(kind[0])) <= self._described
        }
        return excuses if len(excuses) < len(own) else {}

    def heading_excuse(self, heading: str) -> str:
        other = self.other_equipment(heading)
        return f"It is about other equipment: {other.name}." if other else self.other_kind(heading)

    def _articles(self, section: Section) -> list[Node]:
        """The articles. Of one on many things, such as "Fixtures", the parts count as articles."""
        if self.is_about_it(section):
            return section.articles
        return [own for article in section.articles for own in self._opened(article)]

    def _opened(self, article: Node) -> list[Node]:
        parts = [child for child in article.children if child.style == "decimal"]
        is_mixed = article.part == 2 and not self._named_in(article.text)
        ours = (p for p in parts if p.is_heading and self.names_it(p.text))
        return parts if is_mixed and any(self.is_variety(p.text) for p in ours) else [article]

    def _own_articles(self, section: Section) -> list[Node]:
        articles = (a for a in self._articles(section) if a.part not in (1, 3) and a.children)
        return [a for a in articles if a.is_heading and self.names_it(a.text)]

    def _is_substituted(self, heading: str) -> bool:
        """Whether only the submittal says that the equipment is of another kind than this.

        The one kind that is specified is then what the submittal must be compared with.
        """
        unlike = self._unlike(heading)
        return bool(unlike) and self._presumed.issuperset(unlike)

    def _article_excuse(self, article: Node, own: list[Node], whole: bool) -> str:
        language, heading = self._vocabulary.language, article.text
        if article.part >= 3 or (article.is_heading and language.field_heading.search(heading)):
            return "Field work."
        if article.is_heading and language.procedure_heading.search(heading):
            return "It is about procedure, not the product."
        if article.part == 1 or not article.is_heading:
            return self._paragraph_excuse(article) if article.part != 1 else ""
        if reason := self.heading_excuse(heading):
            return reason
        if not own or ((whole or article in own) and self.is_variety(heading)):
            return ""
        is_part = (whole or article in own) and self._is_part_of_it(heading)
        return "" if is_part else f"It is about {heading.lower().rstrip(':')}."

    def _paragraph_excuse(self, paragraph: Node) -> str:
        """On a drawing, "PUMPS: PROVIDE..." is an article of one paragraph."""
        label, colon, _ = paragraph.text.partition(":")
        if not colon or len(label.split()) > _LONGEST_LABEL or paragraph.part:
            return ""
        is_site = self._vocabulary.language.site_heading.search(label)
        return self.heading_excuse(label) or (SITE_WORK if is_site else "")

    def is_variety(self, heading: str) -> bool:
        """Whether a heading ends in the equipment's name: roof fans, but not fan curbs."""
        vocabulary = self._vocabulary
        items = (vocabulary.content(item) for item in re.split(r"(?i),| and | - ", _head(heading)))
        endings = {term for name in self._family.names for term in vocabulary.content(name)[-1:]}
        is_plain = re.search(r"(?i)\b(?:units?|exchangers?)\W*$", _head(heading))
        return bool(is_plain) or any(not endings.isdisjoint(terms[-1:]) for terms in items)

    def _is_part_of_it(self, heading: str) -> bool:
        vocabulary = self._vocabulary
        terms = vocabulary.content(_head(heading))
        return bool(
            vocabulary.language.general_heading.search(heading)
            or vocabulary.parts_in(terms)
            or any(family.key in self._family.components for family in self._named_in(heading))
            or set(terms[-2:]) <= self._described
        )

    def _qualifiers(self, article: Node) -> set[str]:
        """The words of a heading that tell its variety from others."""
        vocabulary = self._vocabulary
        names = (vocabulary.content(name) for name in self._family.names if " " not in name)
        return set(vocabulary.content(article.text)).difference(vocabulary.own_names, *names)

    def _rival_excuses(self, own: list[Node]) -> dict[Node, str]:
        """Of articles that each describe one variety, those that the submittal clearly is not."""
        vocabulary = self._vocabulary
        fits = {
            article: len(qualifiers & self._identity) / len(qualifiers)
            for article in own
            if (qualifiers := self._qualifiers(article))
            and self.is_variety(article.text)
            and not vocabulary.language.general_heading.search(article.text)
            and not self._is_told_apart(article.text)
        }
        best = max(fits, key=fits.__getitem__, default=None)
        if len(own) >= _MANY_VARIETIES and any(self._kinds.values()) and best and not fits[best]:
            strange = (a for a in fits if not self._qualifiers(a) <= self._described)
            return {
                a: f"It is about {a.text.lower().rstrip(':')}."
                for a in strange
                if not self._names_kind(a)
            }
        return {
            article: f"The submittal is of the kind in {best.number or best.text}."
            for article, fit in fits.items()
            if best and fit <= fits[best] - _CLEAR_LEAD and not self._is_beside(article, best)
        }

    def _is_beside(self, article: Node, best: Node) -> bool:
        """Grilles are no rivals of diffusers, if both are submitted."""
        noun, other = (self._vocabulary.content(_head(a.text))[-1:] for a in (article, best))
        return noun != other and not self._family.kinds and not self._described.isdisjoint(noun)

    def _names_kind(self, article: Node) -> bool:
        return any(kinds_in(article.text, among, self._vocabulary) for among in self._kinds)

    def _is_told_apart(self, heading: str) -> bool:
        """Whether sizes, tags or a scheduled kind already say which units an article is for."""
        mixed = (among for among, kinds in self._kinds.items() if len(kinds) > 1)
        named = any(kinds_in(heading, among, self._vocabulary) for among in mixed)
        return named or bool(re.search(r"\d", heading))


def _summary(section: Section) -> list[str]:
    opening = [article for article in section.articles if article.part == 1][:2]
    first = [article for article in opening if "related" not in article.text.lower()][:1]
    return [node.text for article in first for node in article.walk()][:_SUMMARY_PARAGRAPHS]


def _head(heading: str) -> str:
    return re.split(r"(?i)\s(?:for|with|in|on)\s|\(", heading)[0]
