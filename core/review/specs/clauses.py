"""The requirements of a specification, and the reason for each clause that is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.documents.model import Document
from core.review.demands import Ask, Listing, Requirement, Settled
from core.review.grammar import read_sentence, shorten
from core.review.labels import Path, Vocabulary
from core.review.lexicon import fold
from core.review.measures import Measure
from core.review.places import Place, paragraph_place, sentences
from core.review.prose import subject_of
from core.review.schedules.fields import settle_extreme
from core.review.specs.makers import read_makers
from core.review.specs.outline import Node, Section, read_outline
from core.review.specs.scope import Scope


def spec_requirements(
    documents: Sequence[Document], scope: Scope, vocabulary: Vocabulary
) -> tuple[list[Requirement], list[str]]:
    """The requirements, and notices that say which sections were used."""
    sections = [section for document in documents for section in read_outline(document)]
    chosen = scope.sections(sections)
    requirements: list[Requirement] = []
    for section in sections:
        reader = _SectionReader(section, scope, vocabulary, numbered=len(sections) > 1)
        if any(section is other for other in chosen):
            requirements += reader.read()
        elif vocabulary.language.general_section.search(section.title):
            requirements += reader.listings_of_all_equipment()
    notices = []
    if documents and not chosen:
        notices.append(
            f"The specification has no section or article on the {vocabulary.family.name}."
        )
    elif len(chosen) < len(sections) or any(len(d.pages) < d.page_count for d in documents):
        used = "; ".join(dict.fromkeys(f"{s.number} {s.title}".strip() or s.file for s in chosen))
        notices.append(
            f"Of the specification, only this was compared: {used}. Sections that it refers to were not."
        )
    return [settle_extreme(requirement) for requirement in requirements], notices


class _SectionReader:
    def __init__(
        self, section: Section, scope: Scope, vocabulary: Vocabulary, numbered: bool
    ) -> None:
        self._section, self._scope, self._vocabulary = section, scope, vocabulary
        self._language = vocabulary.language
        self._prefix = section.number if numbered else ""
        self._whole = scope.is_about_it(section)

    def read(self) -> Iterator[Requirement]:
        for article in self._section.articles:
            if excuse := self._scope.article_excuse(article, self._section):
                yield from self._left_out(article, excuse)
            elif article.part == 1:
                yield from filter(self._binds_from_part_one(article), self._node(article, ()))
            else:
                yield from self._node(article, ())

    def _binds_from_part_one(self, article: Node):  # type: ignore[no-untyped-def]
        """Part 1 is mostly procedure; its warranties, listings and ratings are not."""
        binding = bool(self._language.binding_article.search(article.text))
        references = re.search(
            r"(?i)referenc|definition|related|summary|includes|scope", article.text
        )

        def binds(requirement: Requirement) -> bool:
            demand, quote = requirement.ask.demand, requirement.place.quote
            named = self._vocabulary.catalogue.named_in(subject_of(fold(quote), self._vocabulary))
            if references or (
                not self._whole
                and not self._scope.names_it(quote)
                and (named or len(self._section.articles) > 12)
            ):
                return False
            if isinstance(demand, Measure):
                return demand.key == "warranty" or (binding and demand.key is not None)
            unedited = isinstance(demand, Settled) and demand.status == "review"
            return binding and (
                isinstance(demand, Listing)
                or unedited
                or bool(re.search(r"(?i)perform|design", article.text))
            )

        return binds

    def listings_of_all_equipment(self) -> Iterator[Requirement]:
        """From a general section, the sentences that want all equipment listed or labelled."""
        for node in (node for article in self._section.articles for node in article.walk()):
            for sentence, place in self._sentences(node):
                if re.search(
                    r"(?i)\bequipment\b.*\b(?:shall|must) (?:be|bear)\b.*\b(?:label|list)", sentence
                ):
                    asks = read_sentence(sentence, (), self._vocabulary)
                    yield from (
                        self._made(node, place, a) for a in asks if isinstance(a.demand, Listing)
                    )

    def _made(self, node: Node, place: Place, ask: Ask) -> Requirement:
        return Requirement(
            "spec",
            f"{self._prefix} {node.number}".strip()
            or shorten(self._section.title or "Specification", 40),
            place,
            ask,
        )

    def _left_out(self, node: Node, reason: str) -> Iterator[Requirement]:
        """One finding stands for a whole article or paragraph that does not apply."""
        if node.children or not node.is_heading:
            for sentence, place in self._sentences(node)[:1]:
                ask = Ask(
                    shorten(sentence), shorten(sentence, 200), Settled("not_applicable", reason)
                )
                yield self._made(node, place, ask)

    def _sentences(self, node: Node) -> list[tuple[str, Place]]:
        found = []
        for sentence in sentences(" ".join(piece.text for piece in node.pieces)):
            # A sentence that runs over a page break is quoted by its longer part.
            piece, part = max(
                ((p, _overlap(sentence, p.text)) for p in node.pieces),
                key=lambda pair: len(pair[1]),
            )
            place = paragraph_place(self._section.file, piece.page, piece.paragraph, part)
            found.append((fold(sentence), replace(place, cell=piece.cell)))
        return found

    def _node(self, node: Node, path: Path) -> Iterator[Requirement]:
        text, children = node.text, node.children
        parts = self._sentences(node)
        if not parts:
            children_path = path
        elif listed := read_makers(
            node, text if node.is_heading else path[-1] if path else "", self._language
        ):
            makers, items = listed
            yield self._made(
                node, parts[0][1], Ask("Manufacturer", ", ".join(makers.names), makers)
            )
            children = [child for child in children if not any(child is item for item in items)]
            children_path = path
        elif node.is_heading:
            if path and (
                excuse := (
                    self._scope.heading_excuse
                    if node.style == "decimal"
                    else self._scope.other_kind
                )(text)
            ):
                yield from self._left_out(node, excuse)
                return
            children_path = (*path, text.rstrip(":. "))
        else:
            label = text.partition(":")[0] if ":" in text[:70] else ""
            if excuse := self._scope.other_kind(label):
                yield from self._left_out(node, excuse)
                return
            yield from self._clauses(node, parts, path, label)
            lead = (
                parts[-1][0].rstrip(":")
                if text.endswith(":")
                else subject_of(parts[0][0], self._vocabulary)
            )
            children_path = (*path, *dict.fromkeys(filter(None, (label, lead))))
        for child in children:
            yield from self._node(child, children_path)

    def _clauses(
        self, node: Node, parts: list[tuple[str, Place]], path: Path, label: str
    ) -> Iterator[Requirement]:
        open_brackets = 0
        for index, (sentence, place) in enumerate(parts):
            if open_brackets > 0 and "[" not in sentence:
                sentence = f"[{sentence.replace(']', '')}]"
            elif sentence.count("[") > sentence.count("]"):
                sentence += "]"
            open_brackets = max(
                0, open_brackets + parts[index][0].count("[") - parts[index][0].count("]")
            )
            subject = subject_of(sentence, self._vocabulary)
            if excuse := self._scope.other_kind(subject or _opening(sentence)):
                asks = [
                    Ask(shorten(subject or sentence), sentence, Settled("not_applicable", excuse))
                ]
            else:
                asks = read_sentence(
                    sentence, (*path, label) if index and label else path, self._vocabulary
                )
            if sentence.endswith(":") and node.children:
                asks = [ask for ask in asks if isinstance(ask.demand, Measure | Listing)]
            yield from (self._made(node, place, ask) for ask in asks)


def _opening(sentence: str) -> str:
    """In "Provide oil-fired units conforming to...", the units that it is about."""
    found = re.match(r"(?i)(?:provide|furnish|for) ([\w -]{3,40}?) (?:units|models)\b", sentence)
    return found[1] if found else ""


def _overlap(sentence: str, text: str) -> str:
    """The part of a sentence that a piece of text holds: all of it, its start or its end."""
    if sentence in text:
        return sentence
    words = sentence.split(" ")
    for count in range(len(words) - 1, 0, -1):
        if text.endswith(start := " ".join(words[:count])):
            return start
        if text.startswith(end := " ".join(words[-count:])):
            return end
    return text if text in sentence else ""
