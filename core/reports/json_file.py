"""A review as its public JSON."""

import json
import re
from dataclasses import fields
from functools import cache
from typing import Any

from core.review.model import Review

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def to_json(review: Review) -> str:
    """The keys of `dataclasses.asdict(review)`, one finding to a line so that reviews diff well."""
    # `asdict` and `indent` both leave the C encoder, which costs several times as much.
    encode = json.JSONEncoder(ensure_ascii=False, default=_members).encode
    lines = []
    for key, value in {"format": review.format, **_members(review)}.items():
        if isinstance(value, list) and value:
            items = ",\n    ".join(map(encode, value))
            lines.append(f'  "{key}": [\n    {items}\n  ]')
        else:
            lines.append(f'  "{key}": {encode(value)}')
    # An undecodable file name holds surrogates, which UTF-8 cannot write.
    return _LONE_SURROGATE.sub("\ufffd", "{\n" + ",\n".join(lines) + "\n}\n")


def _members(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in _field_names(value.__class__)}


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]
