"""What in a user's own words is worth remembering, and what replaces what."""

import re
from dataclasses import dataclass
from typing import Literal

from core.relevance import terms

Kind = Literal["preference", "fact"]
LONGEST = 500

_SENTENCE = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMs\.)\s+(?=[A-Z])|\n+")
_STYLE = "use|write|put|add|include|keep|sign|start|begin|end|give|show|number|spell|say|call|cite"
_ASKED = re.compile(
    r"(?i)^(please,? )?(remember|keep in mind)( that|:|,)\s*|^(please,? )?remember (?!to )"
)
_PREFERENCE = re.compile(
    rf"(?i)^(please,? |(i|we) )?(always|never) ({_STYLE}|want|leave|list|avoid|state|format)\b"
    r"|^(i|we) (much |generally |usually |always )?prefer\b"
    rf"|^(from now on|going forward|in (the )?future),? "
    rf"(please |always |never |do not |don't )?({_STYLE})\b"
    rf"|^(please,? )?({_STYLE})\b.*\b(from now on|going forward|in (all|every) "
    r"(of )?(my |our )?(future )?(documents?|memos?|reports?|letters?))\b"
    r"|^(my|our) (house style|preference|name|job title|firm|company)( name)? is\b"
)
_FACT = re.compile(
    r"(?i)^(the|our|my) (project( name| number| manager)?|client|owner|architect|"
    r"(general |mechanical |electrical )?contractor|site|engineer of record) is\b"
)
# Two notes on one of these topics cannot both hold, so the later one wins.
_TOPICS = {
    "paper": r"\b(a4|(us )?letter[- ](size|paper))\b",
    "contents": r"table of contents",
    "units": r"\b(si|metric|imperial|i-?p|inch-pound|customary) units\b|\bin (metric|imperial)\b",
    "spelling": r"\b(british|american|canadian|uk|us) (spelling|english)\b",
    "dates": r"\bdate format\b|\b(write|format) dates\b",
    "tone": r"\b(formal|informal|friendly|casual) tone\b",
}
_SUBJECT = re.compile(r"(?i)^(?:the|our|my) ((?:\w+ ){0,2}\w+) is\b")
_ONE_OF_A_KIND = re.compile(r"(?i)^(my|our) (name|job title|firm|company)( name)? is\b")


@dataclass(frozen=True, slots=True)
class Note:
    content: str
    kind: Kind = "fact"
    """A preference follows the user everywhere. A fact stays in its session."""
    importance: float = 0.5


def sentences(text: str) -> list[str]:
    return [one.strip() for one in _SENTENCE.split(text) if one.strip()]


def find_notes(text: str) -> list[Note]:
    """Only what is said to last: "keep it short" is about one document."""
    notes = []
    for sentence in sentences(text):
        asked = _ASKED.match(sentence)
        said = sentence[asked.end() :] if asked else sentence
        if said and len(said) <= LONGEST and not said.endswith("?"):
            said = said[0].upper() + said[1:]
            if _PREFERENCE.search(said):
                notes.append(Note(said, "preference", 0.9 if asked else 0.8))
            elif asked or _FACT.match(said):
                notes.append(Note(said, "fact", 0.9 if asked else 0.6))
    return notes


def kind_of(text: str) -> Kind:
    """For a note that came with no kind."""
    lasting = _PREFERENCE.search(text) or re.search(r"(?i)\bprefer(s|red|ence)?\b", text)
    return "preference" if lasting else "fact"


def replaces(new: Note, old: Note) -> bool:
    """Whether the new note says the same again, or settles all that the old one did."""
    if terms(new.content) == terms(old.content):
        return True
    topics = _topics(old)
    return new.kind == old.kind and bool(topics) and topics <= _topics(new)


def _topics(note: Note) -> set[str]:
    text = note.content
    if (_FACT.match(text) or _ONE_OF_A_KIND.match(text)) and (subject := _SUBJECT.match(text)):
        # "The project is late" must not displace "The project is Mill School".
        return (
            {subject[1].lower()} if re.match(r" (the )?[A-Z\d]", text[subject.end() :]) else set()
        )
    if note.kind != "preference":
        return set()
    clauses = re.split(r"(?i),? and |; ", text)
    found = [
        {topic for topic, pattern in _TOPICS.items() if re.search(pattern, clause, re.IGNORECASE)}
        for clause in clauses
    ]
    # A clause on some other topic is a topic of its own, which only its like can settle.
    return set().union(
        *(one or {" ".join(terms(c))} for one, c in zip(found, clauses, strict=True))
    )
