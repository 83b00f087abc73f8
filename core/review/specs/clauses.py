"""The requirements of a specification, and the reason for each clause that is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.documents.model import Document
from core.review.demands import (
    Ask,
    Feature,
    Listing,
    Passage,
    Pick,
    Requirement,
    Restriction,
    Settled,
)
from core.review.features import core_of, parts_of, shorten
from core.review.grammar import PAPERWORK, read_sentence
from core.review.labels import Path, Vocabulary
from core.review.lexicon import fold
from core.review.measures import Measure
from core.review.places import Place
from core.review.prose import subject_of
from core.review.restrictions import restrictions_in
from core.review.schedules.settling import settle_extreme
from core.review.specs.maker_lists import is_about_makers, read_makers
from core.review.specs.outline import Node, Section, read_outline
from core.review.specs.passages import is_on_one_page, is_short_list, place_of, sentences_of
from core.review.specs.rivals import with_rivals_conditional
from core.review.specs.scope import SITE_WORK, Scope

_LONGEST_LABEL = 90
_LONGEST_TITLE = 6
# A section with more articles than this covers so much that Part 1 must name what it means.
_FEW_ARTICLES = 12


def spec_requirements(
    documents: Sequence[Document], scope: Scope, vocabulary: Vocabulary
) -> tuple[list[Requirement], list[str], list[Section]]:
    """The requirements, notices that say which sections were used, and those sections."""
    sections = [section for document in documents for section in read_outline(document)]
    chosen = scope.sections(sections)
    requirements: list[Requirement] = []
    for section in sections:
        reader = _SectionReader(section, scope, vocabulary, numbered=len(sections) > 1)
        if section in chosen:
            requirements += reader.read()
        elif vocabulary.language.general_section.search(section.title):
            requirements += reader.listings_of_all_equipment()
    notices = []
    if documents and not chosen:
        name = vocabulary.family.name
        notices.append(f"The specification has no section or article on the {name}.")
    elif len(chosen) < len(sections) or any(len(d.pages) < d.page_count for d in documents):
        used = "; ".join(dict.fromkeys(f"{s.number} {s.title}".strip() or s.file for s in chosen))
        notices.append(
            f"Of the specification, only this was compared: {used}. "
            "Sections that it refers to were not."
        )
    return list(map(settle_extreme, with_rivals_conditional(requirements))), notices, chosen


@dataclass(frozen=True, slots=True)
class _Context:
    """What the paragraphs above say of those under them."""

    path: Path = ()
    only_for: tuple[Restriction, ...] = ()
    conditional: bool = False
    shown_on: frozenset[str] = frozenset()

    def bind(self, ask: Ask) -> Ask:
        if self.shown_on and isinstance(ask.demand, Feature):
            ask = replace(ask, demand=replace(ask.demand, shown_on=self.shown_on))
        if isinstance(ask.demand, Settled) and ask.demand.status == "not_applicable":
            return ask
        only_for, conditional = self.only_for + ask.only_for, self.conditional or ask.conditional
        return replace(ask, only_for=only_for, conditional=conditional)


class _SectionReader:
    def __init__(
        self, section: Section, scope: Scope, vocabulary: Vocabulary, numbered: bool
    ) -> None:
        self._section, self._scope, self._vocabulary = section, scope, vocabulary
        self._language = vocabulary.language
        self._prefix = section.number if numbered else ""
        self._whole = scope.is_about_it(section)
        self._listed: set[Node] = set()
        """Paragraphs that a list of manufacturers has used."""

    def read(self) -> Iterator[Requirement]:
        for article, excuse in self._scope.article_excuses(self._section).items():
            if excuse:
                yield from self._left_out(article, excuse)
                yield from self._warranties(article) if article.part == 1 else ()
            elif article.part == 1:
                found = self._nodes([article], _Context())
                yield from (r for r in found if self._binds_from_part_one(r, article))
            else:
                yield from self._nodes([article], _Context())

    def _warranties(self, article: Node) -> Iterator[Requirement]:
        """A warranty binds even where it stands among the paperwork."""
        for node in article.walk():
            if self._language.warranty.search(node.text) and not node.is_heading:
                found = self._paragraph(node, _Context())
                yield from (r for r in found if self._binds_from_part_one(r, article))

    def listings_of_all_equipment(self) -> Iterator[Requirement]:
        """From a general section, the sentences that want all equipment listed or labelled."""
        for node in (node for article in self._section.articles for node in article.walk()):
            for sentence, place in self._sentences(node):
                if self._language.all_equipment_listed.search(sentence):
                    asks = read_sentence(sentence, (), self._vocabulary)
                    listings = (ask for ask in asks if isinstance(ask.demand, Listing))
                    yield from (self._made(node, place, ask) for ask in listings)

    def _binds_from_part_one(self, requirement: Requirement, article: Node) -> bool:
        """Part 1 is mostly procedure; its warranties, listings and ratings are not."""
        language, demand = self._language, requirement.ask.demand
        quote = fold(requirement.place.quote)
        if isinstance(demand, Measure) and demand.key == "warranty":
            return self._whole or self._speaks_of_it(quote)
        if language.cited_title.search(quote) or not self._speaks_of_it(quote):
            return False
        if not language.binding_article.search(article.text):
            return False
        if language.spares_article.search(article.text):
            return isinstance(demand, Feature)  # Spare lamps do not say which lamp is fitted.
        if isinstance(demand, Settled):
            return demand.status == "review"
        if isinstance(demand, Measure):
            return demand.key is not None
        if isinstance(demand, Feature):
            is_technical = language.technical_article.search(article.text)
            return bool(is_technical or language.factory_proof.search(requirement.ask.value))
        return True

    def _speaks_of_it(self, sentence: str) -> bool:
        subject = subject_of(sentence, self._vocabulary)
        if self._scope.names_it(sentence):
            return True
        if self._whole:
            return self._scope.other_equipment(subject) is None
        named = self._vocabulary.catalogue.named_in(subject)
        return not named and len(self._section.articles) <= _FEW_ARTICLES

    def _made(self, node: Node, place: Place, ask: Ask) -> Requirement:
        return Requirement("spec", self._label(node), place, ask)

    def _label(self, node: Node) -> str:
        label = f"{self._prefix} {node.number}".strip()
        return label or shorten(self._section.title or "Specification", 40)

    def _left_out(self, node: Node, reason: str) -> Iterator[Requirement]:
        """One finding stands for a whole article or paragraph that does not apply."""
        if node.children or not node.is_heading:
            for sentence, place in self._sentences(node)[:1]:
                settled = Settled("not_applicable", reason)
                yield self._made(
                    node, place, Ask(shorten(sentence), shorten(sentence, 200), settled)
                )

    def _sentences(self, node: Node) -> list[tuple[str, Place]]:
        return sentences_of(node, self._section.file)

    def _nodes(self, siblings: Sequence[Node], context: _Context) -> Iterator[Requirement]:
        for index, node in enumerate(siblings):
            if node not in self._listed:
                yield from self._makers(siblings[index:], context)
            if node in self._listed or not node.text:
                yield from self._beside_makers(node, context)
                yield from self._nodes(node.children, context)
            elif node.is_heading:
                yield from self._heading(node, context)
            else:
                yield from self._paragraph(node, context)

    def _makers(self, nodes: Sequence[Node], context: _Context) -> Iterator[Requirement]:
        listed = read_makers(nodes, self._scope.heading_excuse, self._language)
        if not listed.names:
            return
        quoted, makers = listed.nodes[0], listed.makers(self._language)
        ask = Ask("Manufacturer", ", ".join(makers.names), makers)
        labels = (*context.path[-1:], subject_of(quoted.text, self._vocabulary))
        labels = tuple(label for label in labels if not self._is_the_product(label))
        if parts := parts_of(labels, self._vocabulary, beyond_body=True):
            # Another maker of a component does not reject the equipment.
            wordings = tuple(core_of(name, self._vocabulary)[:1] for name in makers.names)
            name = shorten(f"{self._vocabulary.part_names(parts)}: maker")
            ask = Ask(name, ask.value, Feature(tuple(filter(None, wordings)), parts, parts))
        self._listed.update(listed.nodes)
        yield self._made(quoted, self._place_of_list(listed.nodes), context.bind(ask))

    def _is_the_product(self, label: str) -> bool:
        return self._scope.names_it(label) or self._scope.is_variety(label)

    def _beside_makers(self, node: Node, context: _Context) -> Iterator[Requirement]:
        """What else a paragraph that names makers asks for."""
        own = self._sentences(node)
        for sentence, place in own if len(own) > 1 else ():
            language, body = self._language, sentence.rpartition(": ")[2]
            binds = language.modal.search(sentence) or language.imperative.match(body)
            if binds and not is_about_makers(sentence, language):
                yield from (self._made(node, place, ask) for ask in self._asks(sentence, context))

    def _place_of_list(self, nodes: Sequence[Node]) -> Place:
        """The list as it stands on its first page, so that its names are in the quote."""
        walked = list(dict.fromkeys(own for node in nodes for own in node.walk()))
        return place_of(walked, self._section.file) or self._sentences(nodes[0])[0][1]

    def _passage(self, node: Node, nodes: Sequence[Node], title: str) -> Passage | None:
        place = place_of(nodes, self._section.file) if is_on_one_page(nodes) else None
        title = shorten(title, 40) if len(title.split()) <= _LONGEST_TITLE else ""
        return Passage(self._label(node), place, title) if place else None

    def _children(self, node: Node, context: _Context, title: str) -> Iterator[Requirement]:
        """A short list is one passage, so that what is left open of it can be one finding."""
        if self._language.readings_lead.search(title) and is_short_list(node.children):
            shown_on = self._vocabulary.content(self._language.source["shown_on"])
            context = replace(context, shown_on=frozenset(shown_on))
        found = self._nodes(node.children, context)
        is_list = is_short_list(node.children) and node.style != "decimal"
        passage = self._passage(node, node.children, title) if is_list else None
        return (replace(own, passage=passage) for own in found) if passage else found

    def _under(self, context: _Context, *headings: str, conditional: bool = False) -> _Context:
        added = tuple(dict.fromkeys(filter(None, headings)))
        limits = (r for heading in added[:1] for r in restrictions_in(heading, self._vocabulary))
        return _Context(
            (*context.path, *added),
            (*context.only_for, *limits),
            context.conditional or conditional,
            context.shown_on,
        )

    def _heading(self, node: Node, context: _Context) -> Iterator[Requirement]:
        text, scope = node.text, self._scope
        is_title = node.style == "decimal" or text.isupper()
        is_title = is_title and bool(context.path)
        excuse = scope.heading_excuse(text) if is_title else scope.other_kind(text)
        if self._language.paperwork_heading.search(text):
            excuse = PAPERWORK
        elif node.style == "decimal" and self._language.site_heading.search(text):
            excuse = SITE_WORK
        if excuse and (context.path or not self._scope.other_kind(text)):
            yield from self._left_out(node, excuse)
            return
        conditional = bool(self._language.conditional_lead.search(text))
        under = self._under(context, text.rstrip(":. "), conditional=conditional)
        if not context.path:
            # An article that is read in spite of its kind must not be excused unit by unit.
            under = replace(under, only_for=()) if excuse else under
        yield from self._children(node, under, text)

    def _paragraph(self, node: Node, context: _Context) -> Iterator[Requirement]:
        text, language = node.text, self._language
        label = _label(text, language.modal)
        excuse = self._scope.other_kind(label)
        if node.style == "note" or language.specifier_note.search(text):
            excuse = "A note to the specifier."
        elif language.paperwork_heading.search(label):
            excuse = PAPERWORK
        if excuse:
            yield from self._left_out(node, excuse)
            return
        parts = self._sentences(node)
        labelled = self._under(context, label)
        passage = self._passage(node, [node], label) if len(parts) > 1 else None
        for index, sentence in enumerate(_with_brackets([sentence for sentence, _ in parts])):
            own = labelled if index else replace(labelled, path=context.path)
            asks = self._asks(sentence, own)
            if sentence.endswith(":") and node.children:
                asks = [ask for ask in asks if isinstance(ask.demand, Measure | Listing | Pick)]
            made = (self._made(node, parts[index][1], ask) for ask in asks)
            yield from (replace(requirement, passage=passage) for requirement in made)
        first, last = parts[0][0], parts[-1][0]
        if language.paperwork.search(last) and last.endswith(":"):
            return
        lead = last.rstrip(":") if last.endswith(":") else subject_of(first, self._vocabulary)
        conditional = last.endswith(":") and bool(language.conditional_lead.search(last))
        under = self._under(context, label, lead, conditional=conditional)
        yield from self._children(node, under, label or lead)

    def _asks(self, sentence: str, context: _Context) -> list[Ask]:
        subject = subject_of(sentence, self._vocabulary) or _opening(sentence)
        if excuse := self._scope.other_kind(subject):
            return [Ask(shorten(subject), sentence, Settled("not_applicable", excuse))]
        limited = self._under(context, subject)
        return [limited.bind(a) for a in read_sentence(sentence, context.path, self._vocabulary)]


def _label(text: str, modal: re.Pattern[str]) -> str:
    label, colon, _ = text[:_LONGEST_LABEL].partition(":")
    return label if colon and not modal.search(label) and ". " not in label else ""


def _with_brackets(own: Sequence[str]) -> Iterator[str]:
    """The sentences, each bracketed if an unedited option that spans several holds it."""
    depth = 0
    for sentence in own:
        if depth > 0 and "[" not in sentence:
            yield f"[{sentence.replace(']', '')}]"
        else:
            yield sentence + "]" * (sentence.rfind("[") > sentence.rfind("]"))
        depth = max(0, depth + sentence.count("[") - sentence.count("]"))


def _opening(sentence: str) -> str:
    """In "Provide oil-fired units conforming to..." or "For steam coils,", what it is about."""
    found = re.match(
        r"(?i)(?:provide|furnish) ([\w -]{3,40}?) (?:units|models)\b|(?:for|on) ([\w -]{3,50}),"
        r"|((?:[\w-]+ ){1,3}(?:valves|pumps|fans|units|heaters|tanks))\b",
        sentence,
    )
    return next(filter(None, found.groups())) if found else ""
