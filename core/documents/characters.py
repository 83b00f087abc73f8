"""Characters whose meaning lies in their formatting."""

import re

_RAISED = str.maketrans(
    "0123456789+-−=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
_PLAIN = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    {"\u2011": "-", "\xad": "", "\u200b": "", "\ufeff": ""}
)
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\xa0\u202f\u2009](?=\d{3}\b)")
_SYMBOL_FONTS = {
    "symbol": dict(
        zip(
            "\xa3\xb3\xb0\xb1\xb4\xb7\xb9\xbb\xd2\xd4\xa2\xb2DFWfmh",
            "≤≥°±×•≠≈®™′″ΔΦΩφµη",
            strict=True,
        )
    ),
    "wingdings": dict(zip("\xfe\xfd\xfc\xfb\xa8opqrx\xa7l", "☑☒✓✗☐☐☐☐☐☒•●", strict=True)),
    "wingdings 2": dict(zip("PORSTQ\xa3*", "✓✗☑☒☒☒☐☐", strict=True)),
}


def superscript(text: str, before: str) -> str:
    """Raised text in Unicode's superscripts, so that a footnote cannot join a number."""
    after_number = before.rstrip()[-1:].isdigit()
    if after_number and text.strip() == "o":
        return text.replace("o", "°")
    if after_number and re.fullmatch(r"st|nd|rd|th", text.strip()):
        return text
    return text.translate(_RAISED)


def from_symbol_font(text: str, font: str) -> str:
    """What a symbol font shows: there ³ is ≥, and þ is a ticked box."""
    shown = _SYMBOL_FONTS.get(font.lower())
    if not shown:
        return text
    # Word also files these glyphs in the private area, at U+F000 plus their code.
    plain = (chr(ord(c) - 0xF000) if "\uf020" <= c <= "\uf0ff" else c for c in text)
    return "".join(shown.get(character, character) for character in plain)


def tidy(text: str) -> str:
    """Single spaces, no blank lines, and digits and brackets of ordinary width."""
    if not text.isascii():
        text = _THOUSANDS_SPACE.sub("", text).translate(_PLAIN)
    if "\n" not in text and "\r" not in text:
        return " ".join(text.split())
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
