"""What a submittal leaves open, as the lists that a contractor can answer."""

from collections.abc import Iterator, Sequence

from core.reports.wording import one_line, shorten
from core.review.model import Finding
from core.workbench.numbering import Kind, article_of

_LONGEST_VALUE = 240
_LONGEST_QUOTE = 400
_MOST_QUOTED = 8
_MOST_NUMBERED = 3


def listed(
    kind: Kind, findings: Sequence[Finding], partly_met: set[str]
) -> tuple[str, str, list[str]]:
    """A comment's title, text and items. `partly_met` has the sentences with a settled finding."""
    labelled: dict[str, list[Finding]] = {}
    for finding in findings:
        if side := finding.schedule or finding.spec:
            labelled.setdefault(one_line(side.label), []).append(finding)
    if kind == "items":
        items = [_item(label, [f.attribute for f in own]) for label, own in labelled.items()]
        return (
            "Items to be submitted",
            "These were not found. Submit them, or point to the page:",
            items,
        )
    if kind == "values":
        items = [
            _item(label, [f.schedule.value for f in own if f.schedule])
            for label, own in labelled.items()
        ]
        text = "The submittal does not clearly show these. State each for the unit submitted:"
        return "Scheduled values not shown", text, items
    return _clauses(labelled, partly_met)


def _item(label: str, texts: Sequence[str]) -> str:
    distinct = dict.fromkeys(shorten(one_line(text), _LONGEST_VALUE).rstrip(".") for text in texts)
    return f"{label}: {'; '.join(distinct)}".removeprefix(": ")


def _clauses(
    labelled: dict[str, list[Finding]], partly_met: set[str]
) -> tuple[str, str, list[str]]:
    articles: dict[str, list[str]] = {}
    for label, own in labelled.items():
        articles.setdefault(one_line(article_of(own[0])), []).append(label)
    if len(articles) > 1:
        text = (
            "The submittal does not clearly show all that these require. Provide a statement that "
            "answers each of their paragraphs with comply, deviate or exception:"
        )
        places = [
            place
            for article, labels in articles.items()
            for place in (labels if len(labels) <= _MOST_NUMBERED else [f"{article} (all)"])
        ]
        return "Statement of compliance with the specification", text, _by_section(places)
    title = f"Specification {next(iter(articles))}"
    if len(labelled) > _MOST_QUOTED:  # The contractor has the section, and need not reread it.
        text = (
            "The submittal does not clearly show all that these paragraphs require. "
            "For each, confirm compliance or state the exception:"
        )
        return title, text, _by_section(list(labelled))
    text = "The submittal does not clearly show these. Confirm each, or state the exception:"
    items = [f"{label}: {' '.join(_quoted(own, partly_met))}" for label, own in labelled.items()]
    return title, text, items


def _by_section(labels: Sequence[str]) -> list[str]:
    """A line for each section, which is named once."""
    sections: dict[str, list[str]] = {}
    for label in labels:
        place, whole, _ = label.partition(" (all)")
        section, _, paragraph = place.rpartition(" ")
        if not paragraph[:1].isdigit():
            section, paragraph = "", place
        sections.setdefault(section, []).append(paragraph + whole)
    return [f"{f'Section {name}: ' * bool(name)}{', '.join(own)}" for name, own in sections.items()]


def _quoted(findings: Sequence[Finding], partly_met: set[str]) -> Iterator[str]:
    """Each sentence once. Of one that is partly met, the part that is not is named."""
    asked: dict[str, dict[str, None]] = {}
    clauses = [finding.spec for finding in findings if finding.spec]
    for clause in clauses:
        whole = max((own.quote for own in clauses if clause.quote in own.quote), key=len)
        asked.setdefault(whole, {})[one_line(clause.value).rstrip(".")] = None
    for quote, values in asked.items():
        yield f"“{shorten(one_line(quote), _LONGEST_QUOTE)}”"
        if any(met in quote for met in partly_met):
            yield f"Open: {shorten('; '.join(values), _LONGEST_VALUE)}."
