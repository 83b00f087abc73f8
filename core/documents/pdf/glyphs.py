"""What the characters of symbol fonts, ligatures, raised digits and fractions stand for."""

import re
from functools import lru_cache

_PRIVATE = 0xF000
"""Symbol fonts' codes come either as they are, or moved up by this much."""

_SYMBOL = {
    0xB7: "•", 0xB0: "°", 0xB1: "±", 0xA3: "≤", 0xB3: "≥", 0xB4: "×", 0x44: "Δ", 0x57: "Ω",
    0x6D: "µ", 0x66: "Ø", 0x46: "Ø", 0xC6: "Ø", 0xD2: "®", 0xE2: "®", 0xD4: "™", 0xE4: "™",
    0xA2: "′", 0xB2: "″", 0xAE: "→", 0xBB: "≈", 0xD6: "✓", 0xA8: "•",
}  # fmt: skip
_WINGDINGS = {
    **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), "☐"),
    0xFE: "☑", 0xFD: "☒", 0x78: "☒", 0xFC: "✓", 0xFB: "✗", 0x6E: "■", 0xA1: "○", 0x6D: "○",
    0xE0: "→", 0xE8: "→", 0xDF: "←", 0xE7: "←",
}  # fmt: skip
_WINGDINGS_2 = {
    0xA3: "☐", 0x2A: "☐", 0x52: "☑", 0x51: "☒", 0x53: "☒", 0x54: "☒", 0x50: "✓", 0x4F: "✗",
}  # fmt: skip
_DINGBATS = {
    **dict.fromkeys((0x6F, 0x70, 0x71, 0x72), "☐"),
    0x33: "✓", 0x34: "✓", 0x35: "✗", 0x36: "✗", 0x37: "✗", 0x38: "✗", 0x6E: "■", 0x6D: "○",
}  # fmt: skip
_WEBDINGS = {0x61: "✓", 0x63: "☐", 0x72: "✗"}
_PICTORIAL = (
    ("wingdings2", _WINGDINGS_2),
    ("wingdings", _WINGDINGS),
    ("dingbats", _DINGBATS),
    ("webdings", _WEBDINGS),
)

_ANY_FONT = {
    **str.maketrans(
        {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    ),
    **str.maketrans("º˚‐‑−\xad❏❐❑❒✔✘", "°°----☐☐☐☐✓✗"),
    **dict.fromkeys([*range(32), 0x200B, 0x200C, 0x200D, 0xFEFF, *range(0xD800, 0xE000)], ""),
    **{_PRIVATE + code: chr(code) for code in range(0x21, 0x7F)},
    **{_PRIVATE + code: text for code, text in (_SYMBOL | _WINGDINGS).items() if code > 0x7F},
    _PRIVATE + 0x20: "",
    _PRIVATE + 0xA7: "•",
    _PRIVATE + 0xD8: "•",
}

_DIGITS, _RAISED_DIGITS = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans(_DIGITS + "()+-abcdefghABCDEFGH", _RAISED_DIGITS + "⁽⁾⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰᴬᴮᶜᴰᴱᶠᴳᴴ")
_LOWER = str.maketrans(_RAISED_DIGITS + "₀₁₂₃₄₅₆₇₈₉", _DIGITS * 2)
_FOOTNOTE = re.compile(r"[-+(]?(?:\d{1,2}|[a-hA-H])\)?(?:,\(?(?:\d{1,2}|[a-hA-H])\)?)*,?")
_BUILT_FRACTION = re.compile(rf"([{_RAISED_DIGITS}]+)[/⁄]([0-9₀-₉]+)")
_RUN_IN_FRACTION = re.compile(r"([0-9]+)⁄([0-9]+)")


@lru_cache(maxsize=512)
def font_table(font: str) -> tuple[dict[int, str], bool]:
    """The table for `str.translate`, and whether even plain ASCII needs it."""
    name = re.sub(r"[^a-z0-9]", "", font.lower())
    table: dict = dict(_ANY_FONT)
    for family, meanings in _PICTORIAL:
        if family in name:
            for code in range(0x21, 0x100):
                table[code] = table[_PRIVATE + code] = meanings.get(code, "•")
            return table, True
    if "symbol" in name:
        table |= {_PRIVATE + code: text for code, text in _SYMBOL.items()} | {0xB7: "•"}
    return table, False


@lru_cache(maxsize=512)
def is_bold(font: str) -> bool:
    return bool(re.search(r"(?i:bold|black|heavy|demi)|[-,](?:Bd|Blk|Hv)", font))


def raised(text: str) -> str:
    """Small raised text, written so that it cannot be taken for more digits of a number."""
    if text in ("o", "O"):
        return "°"
    return text.translate(_RAISE) if _FOOTNOTE.fullmatch(text) else text


def with_plain_fractions(text: str) -> str:
    """`1¹⁄₂` and `11⁄2` become `1 1/2`."""

    def built(match: re.Match[str]) -> str:
        top, bottom = match[1].translate(_LOWER), match[2].translate(_LOWER)
        if int(top) >= int(bottom) or int(bottom) > 64:
            return match[0]
        return f"{' ' if text[: match.start()][-1:].isdigit() else ''}{top}/{bottom}"

    def run_in(match: re.Match[str]) -> str:
        digits, bottom = match.groups()
        top = digits[-len(bottom) :]
        if int(top) >= int(bottom) or top[0] == "0":
            top = digits[-1]
        return f"{digits[: -len(top)]} {top}/{bottom}".lstrip()

    if len(text) > 60:
        return text
    return _RUN_IN_FRACTION.sub(run_in, _BUILT_FRACTION.sub(built, text)).replace("⁄", "/")
