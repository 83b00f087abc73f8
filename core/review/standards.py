"""Designations of standards and listings: UL 174, ANSI Z21.13/CSA 4.9, ASME Section IV."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from core.review.catalogue import Language

_ROMAN = {"i": "1", "iv": "4", "viii": "8", "ix": "9", "x": "10"}
# They publish or adopt other bodies' standards, so their name alone tells no two apart.
_ADOPTERS = frozenset({"ansi", "can"})
# Without a number these are ordinary words, or names that promise nothing.
_NEED_A_NUMBER = _ADOPTERS | {"en", "hi", "din", "nema", "astm", "iso", "iec", "ies", "aws", "doe"}
# Their numbers have parts, where those of other bodies end in an edition's year.
_HAVE_PARTS = frozenset({"ul", "iec", "iso", "en", "csa"})
_FULL_NAME = re.compile(r"(?i)laborator|institute|association|society|foundation")
_NUMBER = (
    r"(?P<number>(?:(?-i:[A-Z]{1,3})[ -]?|[a-z]{1,3}-?)?(?!\d/\d)\d+(?:[.-]\d+)*[a-z]?)"
    r"(?![\w\"%]| ?°|[.,]\d)"
    r"(?![ -]?(?:percent|inch|in\.|psi|volts?\b|v\b|amp|year|hour|deg|gauge|hp\b))"
)
_VESSEL_CODE = r"(?:[ -](?:BPVC|B&PV code|(?:boiler (?:and|&) )?pressure vessel code|code))"
_LINKING_WORDS = (
    r"(?:(?:[ :]+|, (?=standard|std))"
    r"(?:yes|listed|listing|certified|recognized|approved|tested|labeled|and|to|per|under|"
    r"safety|standards?|std\.?|rule|no\.?|publication|specification))*"
)
_ANOTHER = (
    rf"(?P<joint> ?/ ?|,? (?:and|&|or) |, ?){_NUMBER}"
    r"(?=$|[,;.)/]| \(| (?-i:[A-Z][a-z]{3})"
    r"| (?:and|or|&|listed|certif|compl|standard|approved|for|as|in)\w*\b)"
)
# Letters before a number that are another body's name, or an ingress rating.
_OTHER_NAME = re.compile(r"ul|csa|nsf|ie[cs]|iso|en|fm|api|ari|i[pk]")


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
    body = rf"(?:c?(?:UL|ETL|CSA)(?:[ -]?us\b)?|{bodies})"
    return re.compile(
        rf"(?:(?<![\w.-])|(?<=non-))"
        rf"(?P<bodies>(?:CAN[/-])?{body}(?: ?[/\\] ?(?:{body}|CAN))*)(?![a-z])"
        rf"(?:{_VESSEL_CODE}?[ ,:(-]{{0,3}}"
        r"(?:sec(?:tion|t?\.)? ?|(?<=BPVC)[-.])(?P<section>[IVX]+|[148])\b"
        r"|(?<=ASME) (?P<roman>IV|VIII)\b"
        rf"|{_LINKING_WORDS}:?[ -]?(?:C22\.2,? no\.? ?)?(?!{body}[ -]?\d){_NUMBER}"
        rf"|{_VESSEL_CODE}\b)?",
        re.I,
    )


@lru_cache(maxsize=16384)
def find_standards(text: str, language: Language) -> tuple[Standard, ...]:
    """Every designation in folded text, in order."""
    phrased = list(_phrased(text, language))
    designated = list(_designated(text, language))
    phrased = [
        p for p in phrased if p.number or not any(o.number and _covers(o, p) for o in phrased)
    ]
    numbered = [s for s in designated if s.number and not any(_covers(p, s) for p in phrased)]
    phrased = [p for p in phrased if not any(_covers(s, p) for s in numbered)]
    bare = [s for s in designated if not s.number and not any(_covers(p, s) for p in phrased)]
    return tuple(sorted((*phrased, *numbered, *bare), key=lambda standard: standard.start))


def _covers(one: Standard, other: Standard) -> bool:
    return one.start <= other.start < one.end


def _phrased(text: str, language: Language) -> Iterator[Standard]:
    if not language.standard_phrase_cue.search(text):
        return
    for pattern, body, number in language.source["standard_phrases"]:
        for match in re.finditer(rf"(?i)(?<![\w-])(?:{pattern})(?!\w)", text):
            ending = "".join(match.groups())
            yield Standard(frozenset({body}), number + ending, match[0], *match.span())


def _designated(text: str, language: Language) -> Iterator[Standard]:
    spelled = _abbreviated(text, language)
    for match in _designation(language.source["standards"]).finditer(spelled):
        bodies = frozenset(_body(name, language) for name in re.split(r"[/\\]", match["bodies"]))
        section = (match["section"] or match["roman"] or "").lower()
        number = _plain(match["number"] or "", bodies)
        number = f"section{_ROMAN.get(section, section)}" if section else number
        if "nema" in bodies and (number[:1].isdigit() or number.startswith("type")):
            continue  # an enclosure type
        if not number and bodies <= _NEED_A_NUMBER:
            continue
        if bodies <= _ADOPTERS and number.isdigit():
            continue  # a flange class or a colour
        standard = Standard(bodies, number, match[0].strip(), *match.span())
        yield standard
        if match["number"]:
            yield from _listed_after(standard, match["bodies"], spelled)


def _abbreviated(text: str, language: Language) -> str:
    """The text with each body's initials at the end of the room that its full name took."""
    for body, name in language.source["written_out"].items() if _FULL_NAME.search(text) else ():
        for found in re.finditer(rf"(?i){name}(?:,? inc\.?)?(?: \({body}\))?", text):
            text = text[: found.start()] + body.rjust(len(found[0])) + text[found.end() :]
    return text


def _body(name: str, language: Language) -> str:
    name = re.sub(r"^c?(ul|etl|csa)(?:us)?$|^can(?=\w)", r"\1", re.sub(r"\W", "", name.lower()))
    return str(language.source["renamed_bodies"].get(name, name))


def _plain(number: str, bodies: frozenset[str]) -> str:
    """A number without its edition, its metric twin's letter, or punctuation."""
    number = re.sub(r"(?<=\d)-(?:19|20)\d\d[a-z]?$", "", number.lower())
    if bodies.isdisjoint(_HAVE_PARTS):
        number = re.sub(r"(?<=\d)-\d\d[a-z]?$", "", number)
    if "astm" in bodies:
        number = number.removesuffix("m")
    return re.sub(r"[ -]|(?<![\d.])0+(?=\d)", "", number)


def _listed_after(first: Standard, body: str, text: str) -> Iterator[Standard]:
    """The numbers that share a body's name: "NSF 61 and 372", "AHRI 550/590"."""
    another, end = re.compile(_ANOTHER, re.I), first.end
    while match := another.match(text, end):
        number = _plain(match["number"], first.bodies)
        is_year = re.fullmatch(r"(?:199|20[0-3])\d", number) and "ul" not in first.bodies
        unlike = number[0].isalpha() != first.number[0].isalpha() or len(number) < 2
        if unlike or is_year or _OTHER_NAME.match(number):
            return
        printed, end = f"{body} {match['number']}", match.end()
        yield replace(first, number=number, text=printed, start=match.start("number"), end=end)
