"""How strongly a text speaks of each kind of equipment."""

import re
from collections import Counter
from collections.abc import Sequence

from core.review.catalogue import Catalogue, Family
from core.review.triage.snippets import is_heading

TITLED = 5
"""The weight of a name in a heading near the top."""
_IN_HEADING = 2
_TOP_LINES = 12
_FIRST_TITLE = 3
# "Westport Tank Co." makes more than tanks.
_FIRM = re.compile(r"\b(?:co|company|inc|corp|corporation|llc|ltd|works)\b", re.I)
# Almost any machine has these, so beside another name they are its parts.
COMMON_PARTS = frozenset(
    {"fan", "valve", "filter", "coil", "pump", "tank", "damper", "strainer", "heat_exchanger"}
)


def named_by(line: str, catalogue: Catalogue) -> Family | None:
    """The equipment that a line is about: its last noun before any "with" or "for"."""
    line = catalogue.language.not_equipment.sub(" ", line)
    head = re.split(r"(?i)\s(?:with|for|w/)\s", line)[0]
    return next(reversed(catalogue.named_in(head) or catalogue.named_in(line)), None)


def is_part_of(part: Family, whole: Family, catalogue: Catalogue) -> bool:
    if whole.key in catalogue.families:
        return part.key in whole.components
    return part.key in COMMON_PARTS and whole.key not in COMMON_PARTS


def prominence(lines: Sequence[str], catalogue: Catalogue) -> Counter[Family]:
    own: Counter[Family] = Counter()
    title = None
    for index, line in enumerate(lines):
        if (family := named_by(line, catalogue)) is None:
            continue
        heading = is_heading(line) and not re.search(r":\s*\d|\s\d+\s*$|^\d+$", line)
        heading = heading and not _FIRM.search(line)
        weight = (TITLED if index < _TOP_LINES else _IN_HEADING) if heading else 1
        if weight == TITLED and title is None and len(line.split()) > 1:
            title, weight = family, weight + _FIRST_TITLE
        elif family.key not in catalogue.families:
            weight //= 2  # A grille or a strainer is more often a part than the product.
        own[family] += weight
    return _with_parts(own, title, catalogue)


def _with_parts(
    own: Counter[Family], title: Family | None, catalogue: Catalogue
) -> Counter[Family]:
    """A rooftop unit's sheet speaks of fans and coils throughout, and is still about the unit."""
    weights = Counter(own)
    for whole in (family for family in own if own[family] >= _IN_HEADING):
        for part in own:
            has_it = is_part_of(part, whole, catalogue) and (
                whole.key in catalogue.families or whole is title
            )
            outweighs = part.key in whole.related and own[whole] >= own[part]
            if (has_it or outweighs) and whole.key not in part.components:
                moved = min(own[part], 3 * own[whole])
                weights[whole] += moved
                weights[part] -= moved // 2
    return +weights
