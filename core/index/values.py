"""Sizes, dates and counts, each read as the span of numbers that it stands for."""

import calendar
import math
import os
import re
import sys
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

KB = 1024
UNITS = {"": 1, "b": 1, "kb": KB, "mb": KB**2, "gb": KB**3, "tb": KB**4}
UNITS |= {unit[0]: factor for unit, factor in UNITS.items() if len(unit) == 2}
SIZE_WORDS = {
    "empty": (0, 1),
    "tiny": (1, 10 * KB + 1),
    "small": (10 * KB + 1, 100 * KB + 1),
    "medium": (100 * KB + 1, KB**2 + 1),
    "large": (KB**2 + 1, 16 * KB**2 + 1),
    "huge": (16 * KB**2 + 1, 128 * KB**2 + 1),
    "gigantic": (128 * KB**2 + 1, math.inf),
}
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SECONDS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_PERIODS = ("year", "month", "day", "hour", "minute", "second")
_ISO = (
    r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[t ](\d\d?)(?::(\d\d)(?::(\d\d)(?:\.(\d{1,3}))?)?)?)?)?)?",
    r"(\d{4})(\d\d)(?:(\d\d)(?:t?(\d\d)(?:(\d\d)(?:(\d\d)(?:\.?(\d{3}))?)?)?)?)?",
)
_RELATIVE = re.compile(
    r"(last|past|prev|previous|current|this|coming|next)(\d{0,9})"
    r"(year|month|week|day|hour|minute|min|second|sec)s?"
)


class Span(NamedTuple):
    low: float
    high: float
    """The first value past the span."""
    loose_high: float | None = None
    """Where it ends when it stands alone: `size:1mb` is any size from 1 MB to under 2."""


def read_range(text: str, read: Callable[[str], Span | None]) -> tuple[float, float] | None:
    """A value, a comparison or an inclusive range, as [low, high). None if it is none of them."""
    text = text.strip().lower()
    operator = text[: len(text) - len(text.lstrip("<>="))]
    if span := read(text[len(operator) :].strip()):
        return {
            "": (span.low, span.loose_high or span.high),
            "=": (span.low, span.high),
            "==": (span.low, span.high),
            "<": (-math.inf, span.low),
            "<=": (-math.inf, span.high),
            ">": (span.high, math.inf),
            ">=": (span.low, math.inf),
        }.get(operator)
    if operator or len(text) > 80:
        return None
    unbounded = Span(-math.inf, math.inf)
    for joint in re.finditer(r"\.\." if ".." in text else "-", text):
        left, right = text[: joint.start()].strip(), text[joint.end() :].strip()
        if not (left and right) and (joint[0] == "-" or not (left or right)):
            continue
        first, last = read(left) if left else unbounded, read(right) if right else unbounded
        if first and last:
            if first.low >= last.high:
                first, last = last, first
            return first.low, last.high
    return None


def read_count(text: str) -> Span | None:
    return Span(int(text), int(text) + 1) if re.fullmatch(r"[0-9]{1,15}", text) else None


def read_size(text: str) -> Span | None:
    if text in SIZE_WORDS:
        return Span(*SIZE_WORDS[text])
    match = re.fullmatch(r"([0-9]{1,15}(?:\.([0-9]{1,6}))?) ?([a-z]*)", text)
    if not match or match[3] not in UNITS:
        return None
    unit = UNITS[match[3]]
    size = int(float(match[1]) * unit)
    return Span(size, size + 1, size + max(1, unit // 10 ** len(match[2] or "")))


def read_date(text: str, now: datetime) -> Span | None:
    """A date stands for its whole period, in local time."""
    try:
        period = _named_period(text, now) or _relative_period(text, now) or _dated_period(text)
    except (ValueError, OverflowError):
        return None
    return Span(_timestamp(period[0]), _timestamp(period[1])) if period else None


def shift(moment: datetime, unit: str, count: int) -> datetime:
    if unit in _SECONDS:
        return moment + timedelta(seconds=count * _SECONDS[unit])
    year, month = divmod(moment.year * 12 + moment.month - 1 + count * (12, 1)[unit == "month"], 12)
    last_day = calendar.monthrange(year, month + 1)[1]
    return moment.replace(year=year, month=month + 1, day=min(moment.day, last_day))


def _calendar_period(moment: datetime, unit: str, away: int = 0) -> tuple[datetime, datetime]:
    if unit == "week":
        start = _calendar_period(moment, "day", -moment.weekday())[0]
    else:
        start = _start_of(list(moment.timetuple()[: _PERIODS.index(unit) + 1]))
    return shift(start, unit, away), shift(start, unit, away + 1)


def _start_of(parts: list[int]) -> datetime:
    year, month, day, hour, minute, second = parts + [1, 1, 1, 0, 0, 0][len(parts) :]
    return datetime(year, month, day, hour, minute, second)


def _named_period(text: str, now: datetime) -> tuple[datetime, datetime] | None:
    if text in (days := {"yesterday": -1, "today": 0, "tomorrow": 1}):
        return _calendar_period(now, "day", days[text])
    for number, month in enumerate(MONTHS, 1):
        if text in (month, month[:3]):
            return _calendar_period(now, "month", number - now.month)
    for number, weekday in enumerate(WEEKDAYS):
        if text in (weekday, weekday[:3]):
            return _calendar_period(now, "day", number - now.weekday())
    return None


def _relative_period(text: str, now: datetime) -> tuple[datetime, datetime] | None:
    if not (match := _RELATIVE.fullmatch(text.replace(" ", ""))):
        return None
    word, count, unit = match.groups()
    unit = {"min": "minute", "sec": "second"}.get(unit, unit)
    if word in ("this", "current"):
        return None if count else _calendar_period(now, unit)
    ahead = word in ("coming", "next")
    if not count and word not in ("past", "coming") and unit in ("year", "month", "week"):
        return _calendar_period(now, unit, 1 if ahead else -1)
    if ahead:
        return now, shift(now, unit, int(count or 1))
    return shift(now, unit, -int(count or 1)), shift(now, "second", 1)


def _dated_period(text: str) -> tuple[datetime, datetime] | None:
    if match := re.fullmatch(r"(\d\d?)[/.](\d\d?)[/.](\d{4})", text):
        month, day, year = map(int, match.groups())
        if month > 12 or (day <= 12 and ("." in text or _day_comes_first())):
            month, day = day, month
        return _calendar_period(datetime(year, month, day), "day")
    if match := re.fullmatch(r"(\d\d?)/(\d{4})", text):
        return _calendar_period(datetime(int(match[2]), int(match[1]), 1), "month")
    for pattern in _ISO:
        if match := re.fullmatch(pattern, text.replace("/", "-")):
            parts = [int(part) for part in match.groups()[:6] if part]
            start = _start_of(parts)
            if fraction := match[7]:
                start += timedelta(seconds=float(f"0.{fraction}"))
                return start, start + timedelta(seconds=10 ** -len(fraction))
            return start, shift(start, _PERIODS[len(parts) - 1], 1)
    return None


def _day_comes_first() -> bool:
    if sys.platform == "win32":
        import ctypes

        short_date, pattern = 0x1F, ctypes.create_unicode_buffer(80)
        ctypes.windll.kernel32.GetLocaleInfoEx(None, short_date, pattern, len(pattern))
        return pattern.value.startswith("d")
    name = os.environ.get("LC_ALL") or os.environ.get("LC_TIME") or os.environ.get("LANG", "")
    return "_" in name and "_US" not in name


def _timestamp(moment: datetime) -> float:
    try:
        return moment.timestamp()
    except (OSError, OverflowError, ValueError):  # Windows has no local time before 1970.
        return (moment - datetime(1970, 1, 1)).total_seconds()
