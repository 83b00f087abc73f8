"""What a request says about pictures: which to add, and which of the last version's to keep."""

import re
from collections.abc import Sequence
from pathlib import Path

from agents.authoring.commission import Commission
from core.relevance import scores

_PICTURE = r"(?:picture|photo(?:graph)?|image|illustration)s?"
_NAMED = rf"\b{_PICTURE}\b(?: (?:of|showing) (?:an? |the )?([^.,;\n]{{3,80}}))?"
_ASKS = re.compile(rf"(?i){_NAMED}")
_DECLINES = re.compile(
    rf"(?i)\b(?:no|without|not|never|don't|remove|delete|drop|omit|(?:leave|take) out) "
    rf"((?:\w+ ){{0,2}}?){_NAMED}"
)
_REPLACES = re.compile(
    rf"(?i)\b(?:replace|swap|another|different|better) ((?:\w+ ){{0,2}}?){_NAMED}"
)
_KEEPS = re.compile(
    r"(?i)\b(?:add|insert|no more|(?:not|never|don't) (?:remove|delete|drop|omit|replace|change))\b"
)
_ADDS = re.compile(rf"(?i)\b(?:add|include|insert|put|find|show|with) (?:\w+ ){{0,3}}?{_NAMED}")
_FILES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")


def pictures_asked(request: str, illustrated: bool = False) -> list[str] | None:
    """The subjects that the request names; None if it asks for no picture.

    Of a document that is `illustrated` already, a mere mention of a picture asks for no other.
    """
    if not illustrated:
        subjects = [] if _DECLINES.search(request) else _ASKS.findall(request)
    else:
        rest = _DECLINES.sub("", request)
        subjects = _ADDS.findall(rest) or ["" for _ in _REPLACES.finditer(rest)]
    return list(filter(None, subjects)) if subjects else None


def still_wanted(request: str, captions: Sequence[str]) -> list[bool]:
    """For each picture of the last version. A removal that names none of them means all."""
    wanted = [True] * len(captions)
    for clause in re.split(r"(?i)[.;,\n]| with | and | but ", request):
        found = _DECLINES.search(clause) or _REPLACES.search(clause)
        if found and not _KEEPS.search(clause):
            fit = scores(f"{found[1]} {found[2] or ''}", captions)
            wanted = [kept and one < max(fit) for kept, one in zip(wanted, fit, strict=True)]
    return wanted


def attached_pictures(commission: Commission) -> list[Path]:
    """A picture with no role is a scan to read, unless the request asks for pictures."""
    wanted = pictures_asked(commission.request) is not None
    return [
        path
        for path, role in commission.files
        if role == "picture" or (not role and wanted and path.suffix.lower() in _FILES)
    ]
