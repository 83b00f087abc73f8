"""Whether a file is a schedule, a submittal, a specification or none of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from core.review.catalogue import Catalogue, Family
from core.review.lexicon import fold
from core.review.model import Role
from core.review.triage.prominence import prominence
from core.review.triage.snippets import choose_snippet, cue_patterns, lines_of

ROLES: tuple[Role, ...] = ("schedule", "submittal", "spec")
NOUNS = {"schedule": "schedule", "submittal": "submittal", "spec": "specification"}
_SURE_MARGIN = 3
_PROMINENT = 7
# Among few files, one of each role is likelier than two of one.
_EACH_ROLE = 2
_MOST_SEARCHED = 6
_EVERYDAY = frozenset(
    {"percent", "time", "period", "length", "mass", "volume", "area", "colour temperature"}
)


@dataclass(frozen=True, slots=True)
class Upload:
    file: str
    texts: list[str]
    role: Role | None = None
    """What the user, or a model, says that it is."""


@dataclass(slots=True)
class Reading:
    file: str
    role: Role | None
    equipment: str | None
    taken_for: str
    snippet: str
    sure: bool
    scores: dict[Role, float] = field(default_factory=dict)
    families: list[Family] = field(default_factory=list)
    """Those that it names, the most prominent first."""
    technical: bool = True
    prominent: bool = False
    """Its leading family is named in a title, or again and again."""

    def take_for(self, role: Role | None, family: Family | None = None) -> None:
        named = [family] if family else self.families[: 1 if role == "submittal" else 3]
        self.role, self.equipment = role, named[0].name if named else None
        if role:
            about = f" ({', '.join(own.name for own in named)})" if named else ""
            self.taken_for = f"a {NOUNS[role]}{about}"
        elif opening := next(iter(lines_of(self.snippet)), "")[:60]:
            self.taken_for = f'a document about no equipment ("{opening}")'
        else:
            self.taken_for = "a file with no text"


def read_upload(upload: Upload, catalogue: Catalogue) -> Reading:
    """What one file is, from its snippet."""
    snippet = choose_snippet(upload.texts, catalogue)
    scores = _scores(snippet, catalogue)
    weights = prominence(lines_of(snippet), catalogue)
    families = [family for family, _ in weights.most_common()]
    technical = weights.total() >= 2 or _has_ratings(upload.texts, catalogue)
    best, second = sorted(ROLES, key=lambda role: -scores[role])[:2]
    sure = bool(upload.role) or scores[best] - scores[second] >= _SURE_MARGIN
    prominent = max(weights.values(), default=0) >= _PROMINENT
    reading = Reading(
        upload.file, None, None, "", snippet, sure, scores, families, technical, prominent
    )
    reading.take_for(upload.role or (best if technical else None))
    return reading


def _scores(snippet: str, catalogue: Catalogue) -> dict[Role, float]:
    """Each cue counts fully once, and less when it is repeated."""
    scores = dict.fromkeys(ROLES, 0.0)
    scores["submittal"] = 1  # A data sheet may have no telling word at all.
    for role, pattern, weight in cue_patterns(catalogue):
        if hits := len(pattern.findall(snippet)):
            scores[role] += weight * min((hits + 1) / 2, 3 if weight >= 1 else 5)
    return scores


def _has_ratings(texts: Sequence[str], catalogue: Catalogue) -> bool:
    text = fold(" ".join(text[:4000] for text in texts[:4]))
    amounts = (q for q in catalogue.units.find(text) if q.unit and len(q.text) > 3)
    dimensions = {q.dimension for q in amounts} - _EVERYDAY
    terms = {term.lower() for term in catalogue.language.data_sheet_term.findall(text)}
    return (
        len(dimensions) >= 3
        or len(terms) >= 3
        or bool(re.search(r"(?i)\b(?:cfm|gpm|mbh|psig?|btuh?|kva|astm|ashrae|nema)\b", text))
    )


def assign_roles(uploads: Sequence[Upload], readings: Sequence[Reading]) -> None:
    """Choose the roles that fit best together. A review needs a submittal."""
    free = [r for upload, r in zip(uploads, readings, strict=True) if not upload.role and r.role]
    free = sorted(free, key=lambda reading: reading.sure)[:_MOST_SEARCHED]
    settled = {r.role for r in readings if r.role and not any(r is other for other in free)}

    def worth(roles: tuple[Role, ...]) -> float:
        present = settled | set(roles)
        variety = len(present) + ("submittal" in present) if len(readings) > 1 else 0
        fit = sum(reading.scores[role] for reading, role in zip(free, roles, strict=True))
        return fit + _EACH_ROLE * variety

    for reading, role in zip(free, max(product(ROLES, repeat=len(free)), key=worth), strict=True):
        reading.sure = reading.sure and role == reading.role
        reading.take_for(role)
