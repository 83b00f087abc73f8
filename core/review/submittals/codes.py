"""Rows and columns that are headed by pieces of a catalogue number: "P2", "40K", "48L LP835"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from core.review.submittals.statements import Statement

_CODE = re.compile(r"\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{2,7}\b")


def of_codes(statements: list[Statement], model: str) -> list[Statement]:
    """Without the figures for other codes. A table that has none of the model's stays whole."""
    statements = _without_unordered(statements)
    own = set(_CODE.findall(model.upper()))
    if len(own) < 2:
        return statements
    codes = {id(s): _CODE.findall(" ".join(s.path[1:])) for s in statements if s.listing}
    offered: dict[tuple[int, str], set[str]] = {}
    for statement in statements:
        for code in codes.get(id(statement), ()):
            offered.setdefault((statement.listing, _shape(code)), set()).add(code)
    deciding = {key for key, alike in offered.items() if len(alike) > 1 and alike & own}
    kept = []
    for statement in statements:
        heads = {
            c for c in codes.get(id(statement), ()) if (statement.listing, _shape(c)) in deciding
        }
        if not heads:
            kept.append(statement)
        elif heads <= own:
            kept.append(_for_model(statement, heads, model))
    return kept


def _without_unordered(statements: list[Statement]) -> list[Statement]:
    """Without the rows and columns that are headed by what the ordering code passed over."""

    def names(supply: str) -> set[frozenset[str]]:
        entries = (s for s in statements if s.code and s.row and s.supply == supply)
        return {_words(text) for entry in entries for text in (entry.code or "", entry.text)}

    passed = {
        name
        for name in names("excluded") - names("included")
        if name and not "".join(name).isdigit()
    }
    if not passed:
        return statements

    def heads(statement: Statement) -> Iterator[str]:
        leading = statement.row[:2] if statement.runs_across else ()
        return chain(statement.path[1:], (cell.text for cell in leading))

    return [
        s
        for s in statements
        if s.code is not None or not s.listing or passed.isdisjoint(map(_words, heads(s)))
    ]


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower()))


def _shape(code: str) -> str:
    return re.sub(r"\d+", "#", code)


def _for_model(statement: Statement, codes: set[str], model: str) -> Statement:
    parts = (" ".join(w for w in part.split() if w not in codes) for part in statement.path)
    path, models = tuple(filter(None, parts)), statement.models or (model,)
    return replace(statement, path=path, models=models, tabulated=False)
