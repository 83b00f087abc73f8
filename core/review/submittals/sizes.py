"""Rows, columns and sentences that hold for some sizes of a series only, and which are the model's.

A catalogue names a model in full once, and heads its other tables with the size alone: "150",
"70, 110", "200 - 390", "Suffix F". The model's own number says which of them applies.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.review.lexicon import fold
from core.review.submittals.statements import Statement

_AMOUNT = r"\d+[ -]\d/\d{1,2}|\d/\d{1,2}|\d+(?:\.\d+)?"
_INCHES = r'(?: ?(?:"|in\b\.?))?'
_THROUGH = r" ?(?:-|to|thru|through) ?"
_ONWARDS = r" (?:and|or|&) (?:(larger|above|up|over|greater)|smaller|below|under|less)"
_SPAN = re.compile(rf"({_AMOUNT}){_INCHES}(?:{_THROUGH}({_AMOUNT}){_INCHES}|({_ONWARDS}))?", re.I)
SIZES = re.compile(rf"{_SPAN.pattern}(?:(?:,? and |, ?| ?& ?){_SPAN.pattern})*", re.I)
SUFFIX = re.compile(r"(?i:suffix) -?([A-Z]{1,4})")
_IN_SENTENCE = re.compile(rf"\b(?:sizes|(?<=on )size|(?<=for )size) ({SIZES.pattern})", re.I)
_SUFFIX_ONLY = re.compile(r"\(-?([A-Z]{1,4}) (?:models? |versions? |series )?only\)")
_NOT_SUFFIXES = frozenset({"US", "USA", "CA", "AC", "DC", "LP", "UK", "EU"})


def limited(statement: Statement) -> list[Statement]:
    """A sentence as its parts, each with the sizes that it says it is true of."""
    text = statement.text
    if (only := _SUFFIX_ONLY.search(text)) and only[1] not in _NOT_SUFFIXES:
        statement.size = f"Suffix {only[1]}"
        return [statement]
    phrases = list(_IN_SENTENCE.finditer(text)) if "size" in text.lower() else []
    if len(phrases) == 1 and not re.search(r"(?i)\b(?:available|offered) in sizes", text):
        statement.size = phrases[0][1]
    elif len(phrases) > 1:
        # Either each part ends with its sizes, or each starts with them.
        leads = phrases[0].start() < 8
        cuts = [phrase.start() for phrase in phrases[1:]] if leads else []
        cuts = cuts or [phrase.end() for phrase in phrases[:-1]]
        spans = zip([0, *cuts], [*cuts, len(text)], phrases, strict=True)
        return [replace(statement, text=text[a:b].strip(), size=p[1]) for a, b, p in spans]
    return [statement]


def of_size(statements: list[Statement], model: str) -> list[Statement]:
    """Without what is said of other sizes. A table in which the model is not found stays whole."""
    listings: dict[int, dict[str, Statement]] = {}
    for statement in statements:
        if statement.size:
            listings.setdefault(statement.listing, {}).setdefault(statement.size, statement)
    if not listings:
        return statements
    ordered = [s for s in statements if s.code and s.supply == "included"]
    fitting = {listing: _fitting(sizes, model, ordered) for listing, sizes in listings.items()}
    kept = []
    for statement in statements:
        if not statement.size:
            kept.append(statement)
        elif statement.size in fitting[statement.listing]:
            kept.append(replace(statement, tabulated=False))
        elif statement.in_prose and not statement.row and SUFFIX.fullmatch(statement.size):
            kept.append(replace(statement, supply="excluded", flag="not this model"))
        elif not fitting[statement.listing]:
            kept.append(statement if statement.row else replace(statement, supply="offered"))
    return kept


def _fitting(sizes: dict[str, Statement], model: str, ordered: Sequence[Statement]) -> set[str]:
    heading = set(next(iter(sizes.values())).size_heading.lower().split())
    # Where an ordering guide has a column of the same name, the code ordered there is the size.
    coded = [
        f"{entry.code} {entry.text}"
        for entry in ordered
        if any(word.rstrip("s") in heading for word in " ".join(entry.path).lower().split())
    ]
    numbers = _numbers(coded or [model])
    letters = re.findall(r"[A-Z]+", model.upper())
    suffixed = {s for s in sizes if (named := SUFFIX.fullmatch(s)) and named[1] in letters}
    # A long number is the size more surely than a short one, which may be any code.
    for digits in sorted({len(f"{number:g}") for number in numbers}, reverse=True):
        alike = [number for number in numbers if len(f"{number:g}") == digits]
        if found := {size for size in sizes if any(_covers(size, number) for number in alike)}:
            return suffixed | found
    return suffixed


def _numbers(texts: Iterable[str]) -> set[float]:
    text = fold(" ".join(texts))
    if inches := re.findall(rf'({_AMOUNT}) ?(?:"|in\b)', text):
        return set(map(_value, inches))
    return {float(digits) for digits in re.findall(r"\d+", text) if len(digits) < 7} - {0}


def _covers(size: str, number: float) -> bool:
    for span in _SPAN.finditer(size):
        low = high = _value(span[1])
        if span[2]:
            high = _value(span[2])
        elif span[3]:
            low, high = (low, 20 * low) if span[4] else (low / 20, low)
        if low <= number <= high:
            return True
    return False


def _value(amount: str) -> float:
    whole, fraction = re.subn(r"[ -]?\d/\d+$", "", amount)
    if not fraction:
        return float(whole)
    top, _, bottom = amount.removeprefix(whole).lstrip(" -").partition("/")
    return float(whole or 0) + float(top) / (float(bottom) or 1)
