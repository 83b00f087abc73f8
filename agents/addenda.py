"""Which of a request's files are addenda, in what order, and which of their pages to read."""

from collections import Counter
from collections.abc import Sequence

from agents.intake import Arrival
from core.review.catalogue import Catalogue
from core.review.triage import Upload, pages_to_read, read_upload
from core.workbench.addenda.naming import Issue, instructs, last_cited, title_of

_READ_WHOLE = 12
_UNNUMBERED = 500


def set_addenda_aside(arrivals: Sequence[Arrival], catalogue: Catalogue) -> None:
    """Mark the addenda, which would otherwise be taken for a schedule or even a submittal."""
    titled = [
        arrival
        for arrival in arrivals
        if arrival.stated_role == "addendum"
        or (arrival.stated_role != "submittal" and title_of(arrival.skim.texts))
    ]
    if not titled:
        return

    def role(arrival: Arrival) -> str | None:
        upload = Upload(arrival.name, arrival.skim.texts)
        return arrival.stated_role or read_upload(upload, catalogue).role

    others = {role(arrival) for arrival in arrivals if all(arrival is not own for own in titled)}
    for arrival in titled:
        own, texts = role(arrival), arrival.skim.texts
        # A sheet or a section that an addendum reissued may be the only one that was given.
        is_narrative = not arrival.stated_role and instructs(texts[0]) and len(texts) <= _READ_WHOLE
        revises = own in others and own != "submittal"
        if own == "addendum" or revises or (is_narrative and others & {"schedule", "spec"}):
            arrival.is_addendum, arrival.role = True, arrival.stated_role or "addendum"
            issue = title_of(texts)
            arrival.taken_for = f"an addendum ({issue.name})" if issue else "an addendum"


def issues_of(arrivals: Sequence[Arrival]) -> dict[str, Issue]:
    """By file: each addendum, and each schedule or section of several that cites one."""
    roles = Counter(arrival.role for arrival in arrivals if not arrival.is_addendum)
    issues = {}
    for index, arrival in enumerate(arrivals):
        texts = arrival.skim.texts
        if arrival.is_addendum:
            unnumbered = Issue(_UNNUMBERED + index, arrival.name)
            issues[arrival.name] = title_of(texts) or last_cited(texts[:1]) or unnumbered
        elif arrival.role != "submittal" and roles[arrival.role] > 1:
            issue = title_of(texts) or last_cited(texts)
            if issue:
                issues[arrival.name] = issue
    return issues


def addendum_pages(arrival: Arrival, equipment: str, catalogue: Catalogue) -> list[int]:
    """Those with instructions, and the enclosed sheets and sections on this equipment."""
    texts = arrival.skim.texts
    pages = set(range(1, min(len(texts), _READ_WHOLE) + 1))
    if len(texts) > _READ_WHOLE:
        pages.update(number for number, text in enumerate(texts, 1) if instructs(text))
        pages.update(pages_to_read("schedule", texts, equipment, catalogue))
        pages.update(pages_to_read("spec", texts, equipment, catalogue))
    return sorted(pages.union(arrival.skim.unread))
