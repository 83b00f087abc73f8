"""Equipment tags and model numbers: recognising, expanding and matching them."""

import re
from functools import lru_cache

from core.review.lexicon import fold, squash

_TAG = (
    r"(?:\([A-Z]\) ?)?[A-Z]{1,6}(?:[-_. ]?\d{1,4}[A-Z]{0,2}|-[A-Z]{1,2}\d{0,3})"
    r"(?: ?[-.][A-Z]{0,3} ?-?\d{1,3}[A-Z]?)*"
)
_ONE_TAG = re.compile(rf"(?:\d{{1,2}}-)?{_TAG}", re.I)
_HYPHENATED = re.compile(r"(?<![\w-])[A-Z]{1,6}-\d{1,3}[A-Z]?(?:[-.]\d{1,3}[A-Z]?)*(?![\w-])", re.I)
_CODE = re.compile(
    r"(?<![\w/.-])([A-Z\d]*[A-Z][A-Z\d]*(?:-[A-Z\d]+)*)(?: \d{1,2}[A-Z]?)?(?![\w/-])"
)
_LIST_ITEM = re.compile(r"\s*(?:,|&|/|;|\band\b|\+)\s*", re.I)
_THROUGH = re.compile(r"\s*(?:\bthru\b|\bthrough\b|\bto\b|~|\.\.+| - )\s*", re.I)
_DASHED_RANGE = re.compile(r"\b([A-Z]{1,6}-)(\d+)-\1(?=\d)", re.I)
# Each is a list's item, and the end of the tag before it that it replaces.
_SHORT_FORMS = (
    (r"-?\d{1,3}[A-Z]?", r"\d+[A-Z]?$"),
    (r"[A-Z]", r"[A-Z]$"),
    (r"\d{1,3}[-.]\d{1,3}[A-Z]?", r"\d+[-.]\d+[A-Z]?$"),
)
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
    text = _DASHED_RANGE.sub(r"\1\2 thru \1", fold(text).strip(" .:"))
    for item in filter(None, _LIST_ITEM.split(text)):
        for index, end in enumerate(_ends(item, tags[-1] if tags else "")):
            several = _written_out(end, tags[-1] if tags else "")
            if not several:
                return []
            tags += _between(tags[-1], several[0]) if index else []
            tags += several
    return list(dict.fromkeys(tags))


def _ends(item: str, previous: str) -> list[str]:
    """After P-1, "5-7" is a range. After AHU-1-1, "1-2" is one unit."""
    is_range = re.fullmatch(r"\d+-\d+", item) and re.fullmatch(r"\D+\d+", previous)
    return item.split("-") if is_range else _THROUGH.split(item)


def _written_out(text: str, previous: str) -> list[str]:
    """The tags in a list's item, which may leave out what it shares with the one before."""
    for short, replaced in _SHORT_FORMS if previous else ():
        if re.fullmatch(short, text, re.I) and re.search(replaced, previous, re.I):
            return [re.sub(replaced, text.lstrip("-"), previous, flags=re.I)]
    if looks_like_tag(text):
        return [text]
    return text.split() if all(map(_HYPHENATED.fullmatch, text.split())) else []


def _between(first: str, last: str) -> list[str]:
    low, high = (re.fullmatch(r"(.*?)(\d+|[A-Z])", tag, re.I) for tag in (first, last))
    if not low or not high or tag_key(low[1]) != tag_key(high[1]):
        return []
    if low[2].isalpha() and high[2].isalpha():
        return [low[1] + chr(letter) for letter in range(ord(low[2]) + 1, ord(high[2]))]
    if low[2].isalpha() or high[2].isalpha():
        return []
    numbers = range(int(low[2]) + 1, min(int(high[2]), int(low[2]) + _LONGEST_RUN))
    return [low[1] + str(number).zfill(len(low[2])) for number in numbers]


def tags_in(text: str) -> list[str]:
    """The hyphenated tags in a line, with their lists and ranges expanded."""
    text = fold(text)
    tags: list[str] = []
    short = r"(?:\d\d?-\d\d?|\d{1,3})\b"
    more = rf"(?:(?:{_LIST_ITEM.pattern}|{_THROUGH.pattern})(?:{_HYPHENATED.pattern}|{short}))*"
    for run in re.finditer(_HYPHENATED.pattern + more, text, re.I):
        tags += expand_tags(run[0]) or _HYPHENATED.findall(run[0])
    return tags


def scheduled_in(text: str, scheduled: frozenset[str]) -> list[str]:
    """Tags such as ATS-LS, H1A or CHWP 2, which only the schedule can tell from other words."""
    spellings = ((found[0], found[1]) for found in _CODE.finditer(fold(text)))
    known = ([one for one in both if tag_key(one) in scheduled] for both in spellings)
    return [both[0] for both in known if both and len(both[0]) > 2]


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
