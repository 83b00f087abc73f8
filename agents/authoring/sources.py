"""What a document may draw on, as short passages that can be cited by id."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from agents.authoring.model import Passage
from core.relevance import scores

PASSAGE_CHARACTERS = 900
BUDGET = 12_000
"""Characters of evidence in one request to the model."""
KEPT = 250
"""Passages that a job carries from step to step."""
_IDS = r"S\d+(?:\s*[,;]\s*S\d+)*"
CITATION = re.compile(rf" ?\[({_IDS})\]")


def passages_of(
    origin: Any, source: str, pages: Sequence[str], paged: bool = False, url: str = ""
) -> Iterator[Passage]:
    for number, page in enumerate(pages, 1):
        for text in _pieces(page):
            place = number if paged else None
            yield Passage(id="", origin=origin, source=source, page=place, url=url, text=text)


def review_passages(name: str, review: Mapping[str, Any]) -> Iterator[Passage]:
    """A comparison's JSON: its outcome, then its findings, those that comply last."""
    findings = sorted(review.get("findings") or [], key=lambda one: one["status"] == "complies")
    units = ", ".join(f"{one.get('tag')} ({one.get('model')})" for one in review.get("units") or [])
    counts = [one["status"] for one in findings]
    lines = [
        f"Review of {review.get('equipment') or 'a submittal'}. Units: {units or 'none named'}.",
        f"Suggested action: {review.get('action') or review['outcome']}. Findings: "
        + ", ".join(f"{counts.count(status)} {status}" for status in dict.fromkeys(counts)),
    ]
    for one in findings:
        evidence = [
            f"{side}: {cited.get('value') or cited.get('quote')} ({name_of(cited, 'file')})."
            for side in ("schedule", "spec", "submitted")
            if (cited := one.get(side))
        ]
        if comment := (one.get("decision") or {}).get("comment"):
            evidence.append(f"The engineer's comment: {comment}")
        subject = f"{one.get('tag') or 'All units'}, {one['attribute']}: {one['status']}."
        lines.append(" ".join([subject, one.get("reason") or "", *evidence]))
    return passages_of("review", name, ["\n".join(lines).replace("_", " ")])


def keep(passages: Sequence[Passage], subject: str) -> list[Passage]:
    """The most relevant, in their own order, each with its id."""
    places = sorted(_by_merit(passages, subject)[:KEPT])
    return [passages[place] | {"id": f"S{count}"} for count, place in enumerate(places, 1)]


def choose(passages: Sequence[Passage], subject: str) -> list[Passage]:
    """As many as one request has room for."""
    chosen, room = [], BUDGET
    for place in _by_merit(passages, subject):
        if (room := room - len(passages[place]["text"]) - 60) < 0:
            break
        chosen.append(place)
    return [passages[place] for place in sorted(chosen)]


def bracketed(text: str, passages: Sequence[Passage], request: str) -> str:
    """Models also cite as (S1). But S1 may be a sheet or a diffuser, if the sources name one."""
    said = " ".join([request, *(passage["text"] for passage in passages)])
    ids = {passage["id"] for passage in passages} - set(re.findall(r"\bS\d+\b", said))
    return re.sub(
        rf"\(({_IDS})\)",
        lambda found: f"[{found[1]}]" if ids >= set(re.findall(r"S\d+", found[1])) else found[0],
        text,
    )


def cited_ids(text: str) -> list[str]:
    groups = CITATION.findall(text)
    return list(dict.fromkeys(one for group in groups for one in re.findall(r"S\d+", group)))


def cited_in(text: str, passages: Iterable[Passage]) -> list[Passage]:
    """In the order of their first citation."""
    known = {passage["id"]: passage for passage in passages}
    return [known[one] for one in cited_ids(text) if one in known]


def name_of(passage: Mapping[str, Any], key: str = "source") -> str:
    return (
        f"{passage.get(key)}, page {passage['page']}"
        if passage.get("page")
        else str(passage.get(key))
    )


def _by_merit(passages: Sequence[Passage], subject: str) -> list[int]:
    """Each source of the user's is heard once, whatever its words: they gave it for a reason."""
    relevance = scores(subject, [f"{one['source']} {one['text']}" for one in passages])
    ranked = sorted(range(len(passages)), key=lambda place: -relevance[place])
    leading: dict[str, int] = {}
    for place in ranked:
        if passages[place]["origin"] not in ("index", "web"):
            leading.setdefault(passages[place]["source"], place)
    revised = [place for place in ranked if passages[place]["origin"] == "draft"]
    return list(dict.fromkeys([*leading.values(), *revised[:6], *ranked]))


def _pieces(text: str) -> Iterator[str]:
    """Whole lines, so that a table's row stays together."""
    piece = ""
    for line in filter(str.strip, text.encode(errors="replace").decode().splitlines()):
        long = len(line) > PASSAGE_CHARACTERS
        for part in textwrap.wrap(line, PASSAGE_CHARACTERS) if long else [line.strip()]:
            if piece and len(piece) + len(part) > PASSAGE_CHARACTERS:
                yield piece
                piece = ""
            piece = f"{piece}\n{part}" if piece else part
    if piece:
        yield piece
