"""The two thousand characters of a file that best tell what it is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from core.review.catalogue import Catalogue, Family
from core.review.lexicon import fold
from core.review.model import Role

SNIPPET_CHARACTERS = 2000
_OPENING = 550
_CUES = 750
_SAMPLED_PAGES = 30
_LONGEST_LINE = 110


def lines_of(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line]


def cue_patterns(catalogue: Catalogue) -> list[tuple[Role, re.Pattern[str], float]]:
    cues = catalogue.language.source["cues"]
    return [
        (role, re.compile(pattern, re.I | re.M), weight)
        for role, own in cues.items()
        for pattern, weight in own
    ]


def _sample(texts: Sequence[str]) -> list[str]:
    """The first pages, and others from all through a long file."""
    pages = [text for text in texts if text.strip()]
    if len(pages) <= _SAMPLED_PAGES:
        return pages
    return pages[:6] + pages[6 :: len(pages) // (_SAMPLED_PAGES - 6)]


def is_heading(line: str) -> bool:
    """Whether a line could be a title: short, and no sentence."""
    words = line.split()
    return (
        len(words) <= 12
        and len(line) < _LONGEST_LINE
        and not re.search(r"(?i)\b(?:shall|must|provide|see|refer)\b|[,;]$", line)
        and (
            line.isupper()
            or sum(w[0].isupper() for w in words) >= len(words) / 2
            or (len(words) <= 8 and not line.endswith("."))
        )
    )


def headings_naming(
    texts: Sequence[str], families: Sequence[Family], catalogue: Catalogue
) -> Iterator[tuple[int, str]]:
    """Each heading in the whole file that names one of the families, with its page."""
    nouns = {
        max(catalogue.lexicon.stems(name), key=len) for family in families for name in family.names
    }
    pattern = re.compile("|".join(re.escape(noun.rstrip("y")) for noun in sorted(nouns)))
    for number, text in enumerate(texts, 1):
        lower, end = text.lower(), 0
        if len(lower) != len(text):
            text = lower
        while noun := pattern.search(lower, end):
            start, end = text.rfind("\n", 0, noun.start()) + 1, text.find("\n", noun.end())
            end = len(text) if end < 0 else end
            line = text[start:end].strip()
            if (
                len(line) < _LONGEST_LINE
                and is_heading(line)
                and _names_any(line, families, catalogue)
            ):
                yield number, line


def _names_any(line: str, families: Sequence[Family], catalogue: Catalogue) -> bool:
    named = catalogue.named_in(line)
    stems = set(catalogue.lexicon.stems(line))
    return any(
        family in named if family.key else set(catalogue.lexicon.stems(family.name)) <= stems
        for family in families
    )


def choose_snippet(texts: Sequence[str], catalogue: Catalogue) -> str:
    """The opening, the lines that betray a kind of document, and those that name equipment."""
    pages = _sample(texts)
    chosen: dict[str, None] = {}

    def take(lines: Iterator[str] | list[str], room: int) -> None:
        for line in lines:
            line = fold(line)[:_LONGEST_LINE]
            if line not in chosen and len(line) < room and re.search(r"[A-Za-z]{2}", line):
                chosen[line], room = None, room - len(line) - 1

    take([line for page in pages[:2] for line in lines_of(page)[:40]], _OPENING)
    whole = "\n".join(pages)
    found = []
    for _, pattern, weight in cue_patterns(catalogue):
        for rank, match in zip(range(4), pattern.finditer(whole), strict=False):
            start = max(whole.rfind("\n", 0, match.end() - 1) + 1, match.end() - 70)
            found.append(
                (rank - weight / 10, whole[start : start + _LONGEST_LINE].partition("\n")[0])
            )
    take([line for _, line in sorted(found)], _CUES)
    take(_naming(pages, catalogue), SNIPPET_CHARACTERS - sum(len(line) + 1 for line in chosen))
    return "\n".join(chosen)


def _naming(pages: Sequence[str], catalogue: Catalogue) -> list[str]:
    """Lines that name equipment, each family in proportion to how often it is named."""
    by_family: dict[Family, list[str]] = {}
    for page in pages:
        for line in dict.fromkeys(
            line for line in lines_of(page) if len(line) > (12 if line[0].isdigit() else 2)
        ):
            for family in catalogue.named_in(line[:200])[-1:]:
                by_family.setdefault(family, []).append(line)
    counts = Counter({family: len(lines) for family, lines in by_family.items()})
    ranked = [
        ((rank + 0.5) / counts[family] ** 0.7, line)
        for family, lines in by_family.items()
        for rank, line in enumerate(
            sorted(dict.fromkeys(lines), key=lambda line: not is_heading(line))
        )
    ]
    return [line for _, line in sorted(ranked)]
