"""How well a file's name, folder, text and reading bear out what was asked for."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import PurePath

from agents.search.model import Concept, Intent, Verdict
from agents.search.vocabulary import listed
from core.index.contents import HEAD_CHARACTERS, PAGE_BREAK, Extract
from core.index.folding import fold, printable
from core.index.results import Entry
from core.review.catalogue import Catalogue

ABOUT = 0.6
"""From this strength on a file is about a thing, and does not merely mention it."""
WEIGHTS = {"equipment": 3, "paper": 3, "word": 2, "weak": 0.6}
PASSAGE_CHARACTERS = 2500
PASSAGE_MENTIONS = 5
"""This many mentions within a passage's length make a section on the thing."""
QUOTE_CHARACTERS = 200
TITLE_CHARACTERS = 120
ROLE_WORDS = {"submittal": "a submittal", "schedule": "a schedule", "spec": "a specification"}

_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])")


def spaced(text: str) -> str:
    """Folded words, each between two single spaces."""
    if not text.isascii():
        text = re.sub(r"[^\w\x00-\x7f]", " ", fold(text))
    return f" {b' '.join(text.lower().encode().translate(_SPACES).split()).decode()} "


@lru_cache(maxsize=512)
def finder(spellings: tuple[str, ...], whole: bool = False) -> re.Pattern[str]:
    """Finds a word by its start; but a short one, or a number, only whole or in the plural."""
    patterns = []
    for spelling in filter(None, (spaced(spelling).strip() for spelling in spellings)):
        ending = "(?!\\d)" if spelling[-1].isdigit() else "(?:e?s)?(?![a-z])"
        loose = not whole and len(spelling) > 5 and spelling[-1].isalpha()
        runs = map(re.escape, re.findall(r"\d+|[^\d ]+", spelling))  # 1x4 is also 1' x 4'.
        patterns.append(" ?".join(runs) + ("" if loose else ending))
    return re.compile(f" (?:{'|'.join(patterns)})" if patterns else "(?!)")


@dataclass(frozen=True, slots=True)
class Support:
    concept: Concept
    strength: float
    where: str = ""
    """In words, to follow the concept's name."""
    against: bool = False
    """The file was read as something else."""

    @property
    def holds(self) -> bool:
        enough = 1e-9 if self.concept.kind in ("word", "weak") else ABOUT
        return self.strength >= enough and not self.against


class Dossier:
    """All that is known of one file."""

    def __init__(self, entry: Entry, extract: Extract | None, catalogue: Catalogue) -> None:
        self.entry = entry
        self.extract = extract if extract and extract.text else Extract("later")
        title = spaced(self.extract.text.lstrip()[:TITLE_CHARACTERS])
        paperwork = finder(tuple(sorted(listed("paperwork"))), True).search(title)
        if paperwork and "submittal" not in title and "shop drawing" not in title:
            taken_for = f"paperwork ({paperwork[0].strip()})"
            self.extract = self.extract._replace(role=None, taken_for=taken_for, sure=True)
        self._paperwork = bool(paperwork) and not self.extract.role
        equipment = self.extract.equipment
        self._family = catalogue.family(equipment).key if equipment else ""
        self._is_product = self._family in catalogue.families  # The others are often its parts.
        self._name = spaced(f"{entry.name} {_JOINTS.sub(' ', entry.name)}")
        self._folder = spaced(" ".join(PurePath(entry.folder).parts[1:]))

    @property
    def taken_for(self) -> str:
        return self.extract.taken_for if self.extract.role or self._paperwork else ""

    @cached_property
    def _text(self) -> str:
        return spaced(self.extract.text)

    def weigh(self, intent: Intent) -> list[Support]:
        return [self._support(concept) for concept in intent.concepts]

    def closeness(self, intent: Intent) -> float:
        """From 0 to 1: whether the user's own words are there, and next to each other."""
        typed = [concept.typed for concept in intent.concepts]
        own = [concept.typed for concept in intent.concepts if concept.kind == "equipment"]
        phrases = own + [f"{one} {other}" for one, other in pairwise(typed)]
        strengths = [self._mentions(finder((phrase,)))[0] for phrase in phrases]
        return sum(strengths) / max(1, len(strengths))

    def quote(self, intent: Intent) -> tuple[str, int | None]:
        """The line that says most of what was asked for, and its page if the file has pages."""
        text = self.extract.text
        finders = [(finder(c.spellings), WEIGHTS[c.kind]) for c in intent.concepts]
        finders += [(finder((c.typed,)), 1) for c in intent.concepts]
        best, chosen = -1.0, ("", 0)
        for number, page in enumerate(text.split(PAGE_BREAK), 1):
            whole = spaced(page)
            present = [(pattern, weight) for pattern, weight in finders if pattern.search(whole)]
            if sum(weight for _, weight in present) <= best:
                continue
            for line in filter(str.strip, page.splitlines()):
                words = spaced(line)
                worth = sum(weight for pattern, weight in present if pattern.search(words))
                # A line that starts in the middle of a sentence makes a poor quote.
                if (worth := worth - 0.5 * line.lstrip()[0].islower()) > best:
                    best, chosen = worth, (_clip(line, intent), number)
        paged = self.entry.extension.lower() in ("pdf", "tif", "tiff") and chosen[0]
        return chosen[0], chosen[1] if paged else None

    def _support(self, concept: Concept) -> Support:
        strength, where = self._mentions(finder(concept.spellings, concept.kind == "paper"))
        role = self.extract.role
        if concept.kind == "paper" and concept.keys:
            if role in concept.keys:
                sure = self.extract.sure or strength >= 0.75
                return Support(concept, 1 if sure else 0.75, "by its text")
            if self._paperwork or (role and (self.extract.sure or strength < 1)):
                return Support(concept, strength / 5, against=True)
            # With no sure reading its name is believed, but a mere mention is not.
            belief = 0.7 if self.extract.text else 0.9
            return Support(concept, strength * belief if strength >= 0.7 else 0.1, where)
        if concept.kind == "equipment":
            if self._family in concept.keys:
                return Support(concept, 1, "by its text")
            if role == "schedule" and self._titles_a_schedule(concept):
                return Support(concept, 0.9, "in a schedule's title")
            if role == "submittal" and self._is_product:
                # A boiler's sheet speaks of pumps. But its very title may name two families.
                if finder((concept.typed,)).search(self._text, 0, TITLE_CHARACTERS):
                    return Support(concept, 0.8, "in its title")
                return Support(concept, strength / 3, against=True)
        return Support(concept, strength, where)

    def _mentions(self, pattern: re.Pattern[str]) -> tuple[float, str]:
        if pattern.search(self._name):
            return 1, "in its name"
        found = [(0.75, "in its folder's name")] if pattern.search(self._folder) else [(0.0, "")]
        if places := [match.start() for match in pattern.finditer(self._text)]:
            density = len(places) / (len(places) + 1 + len(self._text) / 5000)
            spans = zip(places, places[PASSAGE_MENTIONS - 1 :], strict=False)
            if places[0] < HEAD_CHARACTERS:
                found.append((0.75 + 0.2 * density, "at its start"))
            elif any(last - first < PASSAGE_CHARACTERS for first, last in spans):
                found.append((ABOUT + 0.25 * density, f"{len(places):,} times in its text"))
            else:
                found.append((0.3 + 0.28 * density, "in passing"))
        return max(found)

    def _titles_a_schedule(self, concept: Concept) -> bool:
        return bool(re.search(finder(concept.spellings).pattern + _TITLE_END, self._text))


_TITLE_END = r"\w*(?: \w+){0,2} schedule"


def score(supports: list[Support], rarity: dict[Concept, float] | None = None) -> float:
    weights = [WEIGHTS[s.concept.kind] * (rarity or {}).get(s.concept, 1) for s in supports]
    total = sum(weight * s.strength for weight, s in zip(weights, supports, strict=True))
    return total / sum(weights) if supports else 1


def shortfalls(supports: list[Support], intent: Intent) -> list[Support]:
    return [s for s in supports if not s.holds and s.concept in intent.required]


def judge(dossier: Dossier, intent: Intent) -> Verdict:
    """The rules' verdict on a file whose text is known."""
    supports = [s for s in dossier.weigh(intent) if s.concept in intent.required]
    missing, strength = shortfalls(supports, intent), score(supports)
    verb = "reads as" if dossier.extract.sure else "may be"
    reading = f"It {verb} {dossier.taken_for}" if dossier.taken_for else ""
    if missing:
        clauses = [_objection(support) for support in missing]
        confidence = min(0.4, strength / 2)
    else:
        clauses = [
            f"“{s.concept.typed}” is {s.where}" for s in supports if s.where != "by its text"
        ]
        confidence = 0.5 + 0.35 * strength + 0.12 * dossier.closeness(intent)
    reason = "; ".join(filter(None, [reading, *clauses])) or "It fits the query"
    reason = printable(reason[0].upper() + reason[1:] + ".")
    return Verdict(not missing, round(confidence, 2), reason, *dossier.quote(intent))


def _objection(support: Support) -> str:
    concept = support.concept
    if concept.kind == "paper" and concept.keys:
        return f"it is not {' or '.join(ROLE_WORDS[role] for role in concept.keys)}"
    if support.against:
        return f"“{concept.typed}” is not its subject"
    return f"“{concept.typed}” is {'only there in passing' if support.strength else 'not in it'}"


def _clip(line: str, intent: Intent) -> str:
    line = line.strip()
    places = (line.lower().find(word) for c in intent.required for word in c.spellings)
    first = min((place for place in places if place >= 0), default=0)
    start = line.rfind(" ", 0, max(0, first - 60)) + 1 if len(line) > QUOTE_CHARACTERS else 0
    clipped = line[start : start + QUOTE_CHARACTERS]
    return clipped if start + len(clipped) == len(line) else clipped.rpartition(" ")[0] or clipped
