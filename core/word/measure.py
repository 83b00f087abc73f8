"""How much room text takes, without a font on this computer to ask."""

import re
import unicodedata
from functools import lru_cache

# Calibri's advances, in thousandths of its size, from the space to the tilde.
_ADVANCES = (
    226, 326, 401, 498, 507, 715, 682, 221, 303, 303, 498, 498, 250, 306, 252, 386, 507, 507, 507,
    507, 507, 507, 507, 507, 507, 507, 268, 268, 498, 498, 498, 463, 894, 579, 544, 533, 615, 488,
    459, 631, 623, 252, 319, 520, 420, 855, 646, 662, 517, 673, 543, 459, 487, 642, 567, 890, 519,
    487, 468, 307, 386, 307, 498, 498, 291, 479, 525, 423, 525, 498, 305, 471, 525, 230, 239, 455,
    230, 799, 525, 527, 525, 525, 349, 391, 335, 525, 452, 715, 433, 453, 395, 314, 460, 314, 498,
)  # fmt: skip
# A font's width against Calibri's, and its line's height against its size.
_FONTS = {
    "calibri": (1.0, 1.2207),
    "arial": (1.09, 1.15),
    "times new roman": (1.0, 1.15),
    "cambria": (1.06, 1.17),
    "aptos": (1.06, 1.22),
    "consolas": (1.25, 1.17),
    "courier new": (1.36, 1.13),
}
_OTHER_FONT = (1.08, 1.2)
_WORD = re.compile(r"[\u2e80-\ud7af\uff00-\uffef]|[^\s\u2e80-\ud7af\uff00-\uffef-]*-?[ \t]*")


def proportions(font: str | None) -> tuple[float, float]:
    return _FONTS.get((font or "calibri").lower(), _OTHER_FONT)


def words(text: str) -> list[str]:
    """The pieces between which a line may break, each with the space after it."""
    return [word for word in _WORD.findall(text) if word]


@lru_cache(maxsize=8192)
def ems(text: str) -> float:
    """The text's width in Calibri, as a multiple of its size."""
    return sum(map(_advance, text)) / 1000


def count_lines(text: str, room: float) -> int:
    """`room` is a line's width, in ems."""
    room, lines = max(room, 1), 0
    for line in text.split("\n"):
        lines, used = lines + 1, 0.0
        for word in words(line):
            if used and used + ems(word.rstrip()) > room:
                lines, used = lines + 1, 0
            overflow = int(ems(word.rstrip()) // room)
            lines, used = lines + overflow, used + ems(word) - overflow * room
    return lines


def _advance(character: str) -> int:
    if " " <= character <= "~":
        return _ADVANCES[ord(character) - 32]
    return 1000 if unicodedata.east_asian_width(character) in "WF" else 500
