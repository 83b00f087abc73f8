"""Equipment tags and model numbers: recognising, expanding and matching them."""

import re
from functools import lru_cache

from core.review.lexicon import fold, squash

_TAG = r"(?:\([A-Z]\) ?)?[A-Z]{1,6}(?:[-_. ]?\d{1,4}[A-Z]{0,2}|-[A-Z]{1,2}\d{0,3})(?: ?[-.][A-Z]{0,3} ?-?\d{1,3}[A-Z]?)*"
_ONE_TAG = re.compile(rf"(?:\d{{1,2}}-)?{_TAG}", re.I)
_HYPHENATED = re.compile(r"(?<![\w-])[A-Z]{1,6}-\d{1,3}[A-Z]?(?:[-.]\d{1,3}[A-Z]?)*(?![\w-])", re.I)
_LIST_ITEM = re.compile(r"\s*(?:,|&|/|;|\band\b|\+)\s*", re.I)
_THROUGH = re.compile(r"\s*(?:\bthru\b|\bthrough\b|\bto\b|~|\.\.+| - )\s*", re.I)
_MODEL = re.compile(
    r"(?=.*\d)(?=.*[A-Z])[A-Z0-9][A-Z0-9()*#/._+-]{2,}(?: [A-Z0-9()*/._-]{1,10}){0,2}", re.I
)
_LONGEST_RUN = 500
SAME_MODEL = 400
"""The least likeness at which two names are one model, and not just a shared size code."""


@lru_cache(maxsize=65536)
def tag_key(tag: str) -> str:
    """AHU-01, ahu 1 and AHU1 share a key."""
    pieces = re.findall(r"[a-z]+|\d+", fold(tag).lower())
    return "-".join(piece.lstrip("0") or "0" for piece in pieces)


def looks_like_tag(text: str) -> bool:
    return bool(_ONE_TAG.fullmatch(fold(text)))


def expand_tags(text: str) -> list[str]:
    """The tags that "B-1,2" or "P-1 thru 4" stands for; empty if the text is anything else."""
    tags: list[str] = []
    for item in filter(None, _LIST_ITEM.split(fold(text).strip(" .:"))):
        ends = _THROUGH.split(item)
        for index, end in enumerate(ends):
            if tags and re.fullmatch(r"-?\d{1,3}[A-Z]?|[A-Z]", end, re.I):
                last = r"[A-Z]$" if end.isalpha() else r"\d+[A-Z]?$"
                end = re.sub(last, end.lstrip("-"), tags[-1], flags=re.I)
            elif not looks_like_tag(end):
                several = end.split()
                if len(several) < 2 or not all(map(_HYPHENATED.fullmatch, several)):
                    return []
                tags += several[:-1]
                end = several[-1]
            tags += _between(tags[-1], end) if index else []
            tags.append(end)
    return list(dict.fromkeys(tags))


def _between(first: str, last: str) -> list[str]:
    low, high = (re.fullmatch(r"(.*?)(\d+)", tag) for tag in (first, last))
    if not low or not high or tag_key(low[1]) != tag_key(high[1]):
        return []
    numbers = range(int(low[2]) + 1, min(int(high[2]), int(low[2]) + _LONGEST_RUN))
    return [low[1] + str(number).zfill(len(low[2])) for number in numbers]


def tags_in(text: str) -> list[str]:
    """The hyphenated tags in a line, with their lists and ranges expanded."""
    text = fold(text)
    tags: list[str] = []
    more = rf"(?:(?:{_LIST_ITEM.pattern}|{_THROUGH.pattern})(?:{_HYPHENATED.pattern}|\d{{1,3}}\b))*"
    for run in re.finditer(_HYPHENATED.pattern + more, text, re.I):
        tags += expand_tags(run[0]) or _HYPHENATED.findall(run[0])
    return tags


def looks_like_model(text: str) -> bool:
    return len(text) <= 48 and bool(_MODEL.fullmatch(fold(text)))


def named_in(model: str, text: str) -> bool:
    """Whether the text has the model number, however it is punctuated."""
    key = squash(model)
    if (
        len(key) < 3
        or key not in squash(text)
        or (len(key) == 3 and not re.search(rf"\b{re.escape(model.upper())}\b", text))
    ):
        return False
    loose = r"[\W_]{0,2}".join(key)
    return bool(re.search(rf"(?<![a-z0-9]){loose}(?!\d)", text, re.IGNORECASE))


def segments(model: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", fold(model).lower())


@lru_cache(maxsize=65536)
def model_likeness(chosen: str, listed: str) -> int:
    """How surely a catalogue's entry is the chosen model; 0 if it is another."""
    mine, theirs = squash(chosen), squash(listed)
    if not mine or not theirs:
        return 0
    if mine == theirs:
        return 1000
    bare = squash(re.sub(r"\(.*?\)", "", listed))
    if bare == mine:
        return 900
    short, long = sorted((mine, bare or theirs), key=len)
    if len(short) >= 4 and not short.isalpha() and (place := long.find(short)) >= 0:
        # SFT-200 is not SFT-2000, unless the longer one is punctuated there.
        longer = fold(chosen if long == mine else listed).lower()
        loose = r"[^a-z0-9]*".join(short)
        edges = (r"(?<!\d)" if short[0].isdigit() else r"(?<![a-z])") + loose
        if re.search(edges + (r"(?!\d)" if short[-1].isdigit() else ""), longer):
            return 500 + len(short) - min(place, 1)
    if "*" in listed:
        pieces = [squash(piece) for piece in re.split(r"\*+", listed)]
        if len(pieces[0]) >= 4 and re.match(".{0,3}".join(pieces), mine):
            return 400
    codes = set(segments(listed))
    known = {*segments(chosen), *re.findall(r"\d+", chosen)}
    if codes <= known or {code.lstrip("0") for code in codes} <= {k.lstrip("0") for k in known}:
        return 100 + len(codes) if any(map(str.isdigit, theirs)) and len(theirs) > 1 else 0
    return 0
