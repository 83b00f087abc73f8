"""Dates and sizes in plain words, as terms of a query."""

import re
from datetime import datetime
from functools import cache

from agents.search.vocabulary import data
from core.index.values import MONTHS, WEEKDAYS, read_date, shift

_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "couple of": 2, "a few": 3, "few": 3}
_COUNTS |= {
    word: count
    for count, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
}
_COUNT = rf"\d{{1,3}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))}"
_UNIT = "hour|day|week|month|year"
_MONTH = "|".join((*MONTHS, *(month[:3] for month in MONTHS), "sept"))
_YEAR = r"(?:19[89]|20\d)\d"
_BOUNDS = {"since": ">=", "after": ">", "newer than": ">", "before": "<", "older than": "<"}
_BOUNDS |= {"prior to": "<", "until": "<=", "up to": "<="}
_LEAD = rf"{'|'.join(_BOUNDS)}|from|in|on|of|during|dated|between|within"
_AMOUNT = r"(\d{1,9}(?:\.\d{1,3})?) ?(?:([kmgt])(?:i?b|ilobytes?|egs?|egabytes?|igs?|igabytes?)\b)"
_MORE = r"over|above|(?:more|larger|bigger|greater) than|at least|exceeding|>=?"
_LESS = r"under|below|(?:less|smaller) than|at most|up to|<=?"

Days = tuple[str, str]
"""The first and the last period, each as `dm:` takes it."""


def take_size(text: str) -> tuple[str, str]:
    """The size term, if any, and the text without it."""
    if match := re.search(rf"between (?:{_AMOUNT}|(\d+)) and {_AMOUNT}", text):
        low, low_unit, bare, high, unit = match.groups()
        return f"size:{low or bare}{low_unit or unit}b..{high}{unit}b", _without(match)
    if match := re.search(rf"(?:({_MORE})|{_LESS}) ?{_AMOUNT}", text):
        return f"size:{'>' if match[1] else '<'}{match[2]}{match[3]}b", _without(match)
    return "", text


def take_period(text: str, now: datetime) -> tuple[str, str]:
    """The date term, if any, and the text without it."""
    function = "dc:" if re.search(r"\bcreated\b", text) else "dm:"
    if match := re.search(rf"\b(older|newer) than ({_COUNT}) ({_UNIT})s?\b", text):
        day = shift(now, match[3], -_number(match[2]))
        return f"{function}{'<' if match[1] == 'older' else '>='}{day:%Y-%m-%d}", _without(match)
    for match in _periods().finditer(text):
        lead = match["lead"] or ""
        # Alone, these may be a spring isolator, a person's name or a job's number.
        if not lead and " " not in match["first"] and not _speaks_for_itself(match):
            continue
        year = re.search(_YEAR, match["last"] or "")
        own_year = re.search(rf"{_YEAR}|last|this", match["first"])
        first = _days(match["first"] + (f" {year[0]}" if year and not own_year else ""), now)
        last = _days(match["last"], now) if match["last"] else first
        if not (first and last):
            continue
        if bound := _BOUNDS.get(lead):
            value = bound + (first[0] if bound in (">=", "<") else first[1])
        else:
            value = first[0] if first[0] == last[1] else f"{first[0]}..{last[1]}"
        return function + value, _without(match)
    return "", text


@cache
def _periods() -> re.Pattern[str]:
    seasons, weekdays = "|".join(data()["seasons"]), "|".join(WEEKDAYS)
    period = (
        rf"today|yesterday|this morning|{_YEAR}-\d\d(?:-\d\d)?|\d\d?/\d\d?/{_YEAR}"
        rf"|(?:the )?(?:last|past|previous) (?:(?:{_COUNT}) )?(?:{_UNIT})s?|this (?:{_UNIT})"
        rf"|(?:{_COUNT}) (?:{_UNIT})s? ago"
        rf"|(?:{_MONTH}) \d\d?(?:st|nd|rd|th)?(?:,? {_YEAR})?"
        rf"|(?:the |last |this )?(?:{_MONTH}|{seasons}|q[1-4])(?: (?:of )?(?:{_YEAR}|last year))?"
        rf"|(?:last |this )?(?:{weekdays})|{_YEAR}"
    )
    end = r"(?![\w-]|\.\w)"
    return re.compile(
        rf"(?<![\w.-])(?:(?P<lead>{_LEAD}) )?(?P<first>{period}){end}"
        rf"(?: (?:and|to|through|until) (?P<last>{period}){end})?"
    )


def _speaks_for_itself(match: re.Match[str]) -> bool:
    if re.fullmatch(_YEAR, match["first"]):
        return not re.search(
            r"(model|job|project|no\.?|number|#) ?$", match.string[: match.start()]
        )
    return match["first"] in ("today", "yesterday")


def _days(words: str, now: datetime) -> Days | None:
    days = _relative(words, now) or _named(words.removeprefix("the "), now)
    return days if all(read_date(day, now) for day in days) else None


def _relative(words: str, now: datetime) -> Days | None:
    if match := re.fullmatch(rf"({_COUNT}) ({_UNIT})s? ago", words):
        # Nobody means it to the day.
        count, unit = _number(match[1]), match[2]
        early, late = shift(now, unit, -count - 1), shift(now, unit, 1 - count)
        return f"{early:%Y-%m-%d}", f"{late:%Y-%m-%d}"
    if match := re.fullmatch(
        rf"(the )?(last|past|previous|this) (?:({_COUNT}) )?({_UNIT})s?", words
    ):
        the, word, many, unit = match.groups()
        term = f"last{_number(many)}{unit}s" if many else f"{'past' if the else word}{unit}"
        return term, term
    return None


def _named(words: str, now: datetime) -> Days:
    words = words.replace("last year", str(now.year - 1)).replace("this morning", "today")
    name, *rest = words.removeprefix("last ").removeprefix("this ").replace(",", "").split()
    if name in WEEKDAYS:
        back = (now.weekday() - WEEKDAYS.index(name)) % 7 or 7 * words.startswith("last")
        return (f"{shift(now, 'day', -back):%Y-%m-%d}",) * 2
    starts = {month[:3]: (number, 1) for number, month in enumerate(MONTHS, 1)}
    starts |= {season: (month, 3) for season, month in data()["seasons"].items()}
    starts |= {f"q{quarter}": (3 * quarter - 2, 3) for quarter in range(1, 5)}
    if not (found := starts.get(name) or starts.get(name[:3])):
        return name, name
    month, length = found
    start = datetime(now.year, month, 1)
    if rest and re.fullmatch(_YEAR, rest[-1]):
        start = start.replace(year=int(rest.pop()))
    elif not words.startswith("this") or month + length > 13:
        while shift(start, "month", length * words.startswith("last")) > now:
            start = shift(start, "year", -1)
    if rest and (day := re.match(r"\d+", rest[0])):
        return (f"{start:%Y-%m}-{day[0]:0>2}",) * 2
    return f"{start:%Y-%m}", f"{shift(start, 'month', length - 1):%Y-%m}"


def _number(words: str) -> int:
    return _COUNTS.get(words) or int(words)


def _without(match: re.Match[str]) -> str:
    return f"{match.string[: match.start()]} , {match.string[match.end() :]}"
