"""Designations of standards and listings: UL 174, ANSI Z21.13/CSA 4.9, ASME Section IV."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.review.catalogue import Language

_ROMAN = {"i": "1", "iv": "4", "viii": "8", "ix": "9", "x": "10"}
_RENAMED = {"ari": "ahri", "iesna": "ies", "cul": "ul", "culus": "ul", "ulc": "ul", "cetlus": "etl"}
# They publish or adopt other bodies' standards, so their name alone tells no two apart.
_ADOPTERS = frozenset({"ansi", "can"})
_WRITTEN_OUT = re.compile(r"underwriters'? laborator(?:y|ies)(?:,? inc\.?)?(?: \(ul\))?", re.I)


@dataclass(frozen=True, slots=True)
class Standard:
    bodies: frozenset[str]
    number: str
    """Letters and digits of the designation, without its year; empty for a bare listing."""
    text: str
    start: int
    end: int

    def same(self, other: "Standard") -> bool:
        if self.number != other.number:
            return False
        mine, theirs = self.bodies - _ADOPTERS, other.bodies - _ADOPTERS
        return bool(mine & theirs) or (bool(self.number) and not (mine and theirs))


@lru_cache(maxsize=4)
def _designation(bodies: str) -> re.Pattern[str]:
    body = rf"(?:c?(?:{bodies})(?:us)?|CAN)"
    return re.compile(
        rf"(?<![\w.-])(?P<bodies>{body}(?: ?[/\\] ?{body})*)(?![a-z])"
        r"(?:[ -]?(?:(?:BPVC|boiler (?:and|&) pressure vessel code|code),? )?"
        r"(?:(?:sec(?:tion|\.)?|BPVC-) ?(?P<section>[IVX]+)\b"
        r"|(?:(?:standard|std\.?|rule|no\.?|listed) )?"
        r"(?P<number>(?:(?-i:[A-Z]{1,3})[ -]?|[a-z]{1,3}-?)?\d+(?:[.-]\d+)*[a-z]?)(?![\w\"%/]\d?)"
        r"(?! ?(?:percent|inch|in\b|psi|volt|year))))?",
        re.I,
    )


@lru_cache(maxsize=16384)
def find_standards(text: str, language: Language) -> tuple[Standard, ...]:
    """Every designation in folded text."""
    spelled = _WRITTEN_OUT.sub(lambda name: "UL".rjust(len(name[0])), text)
    found: list[Standard] = []
    for match in _designation(language.source["standards"]).finditer(spelled):
        names = re.split(r" ?[/\\] ?", match["bodies"].lower())
        bodies = frozenset(_RENAMED.get(name, name) for name in names)
        section = (match["section"] or "").lower()
        number = re.sub(r"(?<=\d)-(?:19|20)\d\d$", "", match["number"] or "")
        number = f"section{_ROMAN.get(section, section)}" if section else number
        number = re.sub(r"[ -]", "", number.lower())
        if "nema" in bodies and (not number or number[0].isdigit()):
            continue  # an enclosure type or a motor grade
        if not number and (bodies <= _ADOPTERS or bodies & {"en", "hi", "din", "cen", "chi"}):
            continue  # ordinary words, or a name that promises nothing
        printed = text[match.start() : match.end()] if spelled is text else match[0].strip()
        found.append(Standard(bodies, number, printed, *match.span()))
    return tuple(found)
