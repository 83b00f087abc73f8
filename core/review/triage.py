"""Which file is which, what equipment they are about, and whether they belong together."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

from core.review import page_choice
from core.review.catalogue import Catalogue, Family
from core.review.lexicon import fold
from core.review.model import Outcome, Role
from core.review.snippets import choose_snippet, cue_patterns, headings_naming, is_heading, lines_of
from core.review.tags import tag_key, tags_in

__all__ = ["Reading", "Triage", "Upload", "pages_to_read", "read_upload", "triage"]

ROLES: tuple[Role, ...] = ("schedule", "submittal", "spec")
_NAMES = {"schedule": "a schedule", "submittal": "a submittal", "spec": "a specification"}
_SURE_MARGIN = 3
_MOST_PAGES = 200
_TAG_LABEL = re.compile(r"\b(?:tags?|marks?|ref\w*|item|unit|designation)\b", re.I)
_PROMINENT = 7
# Among few files, one of each role is likelier than two of one.
_EACH_ROLE = 4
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


@dataclass(slots=True)
class Triage:
    outcome: Outcome
    equipment: str | None
    readings: list[Reading]
    message: str = ""
    notices: list[str] = field(default_factory=list)
    sure: bool = True


def read_upload(upload: Upload, catalogue: Catalogue) -> Reading:
    """What one file is, from its snippet."""
    snippet = choose_snippet(upload.texts, catalogue)
    scores = dict.fromkeys(ROLES, 0.0)
    for role, pattern, weight in cue_patterns(catalogue):
        hits = len(pattern.findall(snippet))
        scores[role] += (
            weight * min(hits, 1 + (hits - 1) / 2, 3 if weight >= 1 else 5) if hits else 0
        )  # type: ignore[index]
    scores["submittal"] += 1  # A data sheet may have no telling word at all.
    weights = _prominence(snippet, catalogue)
    families = [family for family, _ in weights.most_common()]
    technical = sum(weights.values()) >= 2 or _has_ratings(upload.texts, catalogue)
    best, second = sorted(ROLES, key=lambda role: -scores[role])[:2]
    reading = Reading(upload.file, None, None, "", snippet, False, scores, families, technical)
    reading.prominent = max(weights.values(), default=0) >= _PROMINENT
    _describe(reading, upload.role or (best if technical else None))
    reading.sure = bool(upload.role) or scores[best] - scores[second] >= _SURE_MARGIN
    return reading


def _prominence(snippet: str, catalogue: Catalogue) -> Counter[Family]:
    weights: Counter[Family] = Counter()
    for index, line in enumerate(lines_of(snippet)):
        named = catalogue.named_in(
            re.split(r"(?i)\s(?:with|for|w/)\s", line)[0]
        ) or catalogue.named_in(line)
        heading = is_heading(line) and not re.search(r":\s*\d|\d\s*$", line)
        for family in named[-1:]:
            weight = (5 if index < 12 else 2) if heading else 1
            # A grille or a louver is more often a part than the product.
            weights[family] += weight if family.key in catalogue.families else weight // 2
    # A rooftop unit's sheet speaks of fans and coils throughout, and is still about the unit.
    own = Counter(weights)
    for family in own:
        for part in own:
            if (
                part.key in (*family.components, *family.related)
                and family.key not in part.components
                and (part.key in family.components or own[family] >= own[part])
            ):
                moved = min(own[part], 3 * own[family]) if own[family] >= 2 else 0
                weights[family] += moved
                weights[part] -= moved // 2
    return +weights


def _has_ratings(texts: Sequence[str], catalogue: Catalogue) -> bool:
    text = fold(" ".join(text[:4000] for text in texts[:4]))
    amounts = (q for q in catalogue.units.find(text) if q.unit and len(q.text) > 3)
    dimensions = {q.dimension for q in amounts} - _EVERYDAY
    return len(dimensions) >= 3 or bool(
        re.search(r"(?i)\b(?:cfm|gpm|mbh|psig?|btuh?|kva|astm|ashrae|nema)\b", text)
    )


def _describe(reading: Reading, role: Role | None, family: Family | None = None) -> None:
    reading.role = role
    named = [family] if family else reading.families[: 1 if role == "submittal" else 3]
    reading.equipment = named[0].name if named else None
    if role is None:
        opening = next(iter(lines_of(reading.snippet)), "")[:60]
        reading.taken_for = (
            f'a document about no equipment ("{opening}")' if opening else "a file with no text"
        )
    else:
        reading.taken_for = _NAMES[role] + (
            f" ({', '.join(f.name for f in named)})" if named else ""
        )


def _assign(uploads: Sequence[Upload], readings: Sequence[Reading]) -> None:
    """Choose the roles that fit best together. A review needs a submittal."""
    free = [r for upload, r in zip(uploads, readings, strict=True) if not upload.role and r.role]
    stated = {upload.role for upload in uploads if upload.role}
    free = sorted(free, key=lambda reading: reading.sure)[:_MOST_SEARCHED]
    settled = stated | {
        r.role for r in readings if r.role and not any(r is other for other in free)
    }

    def worth(roles: tuple[Role, ...]) -> float:
        present = settled | set(roles)
        fit = sum(reading.scores[role] for reading, role in zip(free, roles, strict=True))
        return (
            fit + _EACH_ROLE * (len(present) + ("submittal" in present)) / 2
            if len(readings) > 1
            else fit
        )

    for reading, role in zip(free, max(product(ROLES, repeat=len(free)), key=worth), strict=True):
        reading.sure = reading.sure and role == reading.role
        _describe(reading, role)


def triage(uploads: Sequence[Upload], catalogue: Catalogue, equipment: str | None = None) -> Triage:
    readings = [read_upload(upload, catalogue) for upload in uploads]
    _assign(uploads, readings)
    pairs = list(zip(uploads, readings, strict=True))
    given = {role: [upload for upload, r in pairs if r.role == role] for role in ROLES}
    submitted = [reading for reading in readings if reading.role == "submittal"]
    sure = all(reading.sure for reading in readings)

    def refused(outcome: Outcome, cause: str, remedy: str, family: Family | None = None) -> Triage:
        taken = " ".join(
            f"{reading.file} was taken for {reading.taken_for}." for reading in readings
        )
        return Triage(
            outcome, family and family.name, readings, f"{cause} {taken} {remedy}", sure=sure
        )

    if not any(reading.technical for reading in submitted):
        for reading in readings:
            _describe(reading, reading.role if reading.technical else None)
        return refused(
            "unsupported",
            "No file is a shop drawing or data sheet of equipment.",
            "Add the manufacturer's submittal, or correct the roles.",
        )
    binding = [*given["schedule"], *given["spec"]]
    if not any(r.technical for _, r in pairs if r.role in ("schedule", "spec")):
        return refused(
            "unsupported",
            "There is nothing to check the submittal against.",
            "Add the schedule or the specification, or correct the roles.",
        )
    family = (
        catalogue.family(equipment)
        if equipment
        else _equipment(given["submittal"], submitted, binding, catalogue)
    )
    notices = [
        f"{r.file} was left out: it was taken for {r.taken_for}." for r in readings if not r.role
    ]
    for reading in submitted:
        _describe(reading, "submittal", family)
    covering = {
        role: any(_covers(upload, family, given["submittal"], catalogue) for upload in given[role])
        for role in ("schedule", "spec")
    }
    for role, covered in covering.items():
        own = [reading for reading in readings if reading.role == role]
        if not own:
            notices.append(
                f"No {_NAMES[role][2:]} was given, so only the other document was checked."
            )
        elif (
            not covered
            and all(reading.families for reading in own)
            and (not any(covering.values()) or role == "schedule" or _is_one_section(given["spec"]))
        ):
            cause = f"The submittal is for a {family.name}, which the {_NAMES[role][2:]} does not cover."
            return refused(
                "mismatched", cause, "Give the documents for the same equipment.", family
            )
    for upload, reading in pairs:
        if reading.role in covering and _covers(upload, family, given["submittal"], catalogue):
            _describe(reading, reading.role, family)
    package = (
        [family] if equipment else _package(family, given["submittal"], binding[:1], catalogue)
    )
    for reading in submitted if len(package) > 1 else ():
        reading.taken_for = f"a submittal ({', '.join(other.name for other in package)})"
    return Triage(
        "compared",
        catalogue.name_of(package),
        readings,
        notices=notices,
        sure=sure and bool(family.key),
    )


def _package(
    first: Family, submittals: Sequence[Upload], binding: Sequence[Upload], catalogue: Catalogue
) -> list[Family]:
    """The equipment, and any other that has pages of its own in the submittal and is scheduled."""
    scheduled = {
        tag_key(tag) for upload in binding for text in upload.texts[:40] for tag in tags_in(text)
    }
    package = [first]
    for text in (text for upload in submittals for text in upload.texts[:_MOST_PAGES]):
        lines = [line for line in lines_of(text) if len(line) < 60]
        labelled = [
            line
            for before, line in pairwise(["", *lines])
            if _TAG_LABEL.search(f"{before[-8:]} {line[:12]}") or len(line) < 9
        ]
        keys = (tag_key(tag) for line in labelled for tag in tags_in(line)[:1])
        prefixes = {key.partition("-")[0].upper() for key in keys if key in scheduled}
        if (
            not prefixes
            or any(prefixes & set(family.tags) for family in package)
            and len(prefixes) == 1
        ):
            continue
        named = _prominence("\n".join(lines), catalogue)
        for family in (
            f for f, _ in named.most_common(2) if f not in package and prefixes & set(f.tags)
        ):
            own = prefixes - {prefix for other in package for prefix in other.tags}
            if (
                own & set(family.tags)
                and family.key not in first.related
                and any(_covers(u, family, submittals, catalogue) for u in binding)
            ):
                package.append(family)
    return package


def _is_one_section(specs: Sequence[Upload]) -> bool:
    """A single section on other equipment is the wrong file; a manual may just lack an article."""
    return all(
        len(re.findall(r"(?im)^\W*part\s*2\b", "\n".join(upload.texts))) == 1 for upload in specs
    )


def _covers(
    upload: Upload, family: Family, submittals: Sequence[Upload], catalogue: Catalogue
) -> bool:
    """Whether a heading names the equipment or a near relation, or the tags are the submitted ones."""
    relations = [
        family,
        *(catalogue.families[key] for key in family.related if key in catalogue.families),
    ]
    for _, line in headings_naming(upload.texts, relations, catalogue):
        last = catalogue.named_in(re.split(r"(?i)\s(?:with|for)\s", line)[0])[-1:]
        if not family.key or set(last) & set(relations) or " and " in line.lower() or "," in line:
            return True
    if len(upload.texts) > 20:
        return False
    tags = {tag_key(tag) for text in upload.texts for tag in tags_in(text)}
    ours = {tag for tag in tags if tag.partition("-")[0].upper() in family.tags}
    titled = any(
        catalogue.named_in(line)
        for text in upload.texts
        for line in lines_of(text)
        if re.search(r"(?i)\bschedule$", line)
    )
    theirs = {
        tag_key(tag)
        for submittal in submittals
        for text in submittal.texts[:5]
        for tag in tags_in(text)
    }
    return bool(ours & theirs) or (bool(ours) and not titled)


def _equipment(
    uploads: Sequence[Upload],
    readings: Sequence[Reading],
    binding: Sequence[Upload],
    catalogue: Catalogue,
) -> Family:
    """The submittal decides. Of a package's products, the first that the other files cover."""
    leading = [reading.families[0] for reading in readings if reading.families]
    for family in leading:
        if any(_covers(upload, family, uploads, catalogue) for upload in binding[:1]):
            return family
    openings = ("\n".join(lines_of(text)[:25]) for upload in uploads for text in upload.texts[:200])
    by_page = Counter(
        top
        for text in openings
        for top, weight in _prominence(text, catalogue).most_common(1)
        if weight >= 5
    )
    for family, _ in by_page.most_common():
        part = any(family.key in first.components for first in leading) and len(by_page) < 4
        if not part and any(_covers(upload, family, uploads, catalogue) for upload in binding[:1]):
            return family
    if _share_a_model(uploads, binding) or not any(reading.prominent for reading in readings):
        named = [family for reading in readings for family in reading.families]
        covered = [
            f for f in named if all(_covers(upload, f, uploads, catalogue) for upload in binding)
        ]
        leading = covered[:1] or ([] if _share_a_model(uploads, binding) else leading)
    titled = _titled_equipment(uploads, binding, catalogue)
    if titled and not any(
        _covers(upload, f, uploads, catalogue) for f in leading for upload in binding
    ):
        return titled
    return leading[0] if leading else _covered_alone(binding, catalogue)


def _share_a_model(submittals: Sequence[Upload], binding: Sequence[Upload]) -> bool:
    """Whether a model number in the submittal's opening is also in the other files."""
    opening = " ".join(
        line
        for upload in submittals
        for text in upload.texts[:1]
        for line in lines_of(text)[:60]
        if len(line) < 40
    )
    models = set(re.findall(r"\b[A-Z]{2,}-?\d{3,}[\w-]*", opening))
    return any(
        model in text for upload in binding for text in upload.texts[:10] for model in models
    )


def _titled_equipment(
    submittals: Sequence[Upload], binding: Sequence[Upload], catalogue: Catalogue
) -> Family | None:
    """Equipment of no known family: a schedule's or a section's title that the submittal repeats."""
    opening = set(
        catalogue.lexicon.stems(
            " ".join(
                line
                for upload in submittals
                for text in upload.texts[:2]
                for line in lines_of(text)[:30]
            )
        )
    )
    titles = re.compile(
        r"(?im)^([A-Z][A-Z &/-]{3,50}?) schedule\b|^section [\d .]+\W*([A-Z][A-Z &/-]{3,50})$"
    )
    for upload in binding:
        for match in titles.finditer("\n".join(upload.texts[:60])):
            title = (match[1] or match[2]).strip().lower()
            stems = catalogue.lexicon.content(catalogue.lexicon.stems(title))
            if (
                stems
                and stems[-1] in opening
                and len(opening.intersection(stems)) > len(stems) / 2
                and not any(f.key in catalogue.families for f in catalogue.named_in(title)[-1:])
            ):
                words = [
                    word for word in title.split() if set(catalogue.lexicon.stems(word)) <= opening
                ]
                return catalogue.family(" ".join(words))
    return None


def _covered_alone(binding: Sequence[Upload], catalogue: Catalogue) -> Family:
    """A submittal that never names its product is taken to be of the one that the others name."""
    for upload in reversed(binding):
        if families := read_upload(upload, catalogue).families:
            return families[0]
    return catalogue.family("equipment")


def pages_to_read(
    role: Role, texts: Sequence[str], equipment: str, catalogue: Catalogue
) -> list[int]:
    """The pages, from 1, that are worth reading in full for the equipment or a package's several."""
    names = [family.name for family in catalogue.families_of(equipment)]
    return sorted(
        {p for name in names for p in page_choice.pages_to_read(role, texts, name, catalogue)}
    )
