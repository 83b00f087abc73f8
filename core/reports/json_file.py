"""A review as its public JSON."""

import json
import re
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from core.review.model import FORMAT, Review
from utils.errors import SpecdeskError, UnreadableFile

_REMEDY = "Give the file that `specdesk compare --json` wrote."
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


def read_review(path: Path) -> Review:
    """A review that `--json` wrote. Raises UnreadableFile."""
    from core.documents.source import load

    content = load(path, path.name)
    try:
        return from_json(json.loads(content))  # which knows UTF-8 and UTF-16, with or without a BOM
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(f"{path.name} is not JSON.", _REMEDY) from error
    except SpecdeskError as error:
        raise UnreadableFile(f"{path.name}: {error.cause}", error.remedy) from error


def from_json(members: object) -> Review:
    """Keys that it does not know are passed over. Raises SpecdeskError."""
    from pydantic import ValidationError

    from core.review.findings import number

    if not isinstance(members, dict) or not isinstance(members.get("format"), int):
        raise SpecdeskError("This is not a review.", _REMEDY)
    if members["format"] > FORMAT:
        raise SpecdeskError("A later Specdesk wrote this review.", "Upgrade Specdesk to read it.")
    try:
        review: Review = _adapter().validate_python(members)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise SpecdeskError(f"This review is damaged at {where}.", _REMEDY) from error
    if not all(finding.requirement for finding in review.findings):
        number(review.findings)
    return review


@cache
def _adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Review)


def _members(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in _field_names(value.__class__)}


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]
