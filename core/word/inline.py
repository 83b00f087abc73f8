"""Spans to runs: emphasis, links, code, and the fonts of other scripts."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import quote

from core.word.blocks import Span
from core.word.ooxml import Element, run, w

_HAN = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_KANA = re.compile("[\u3040-\u30ff]")
_HANGUL = re.compile("[\u1100-\u11ff\uac00-\ud7af]")
_RIGHT_TO_LEFT = re.compile("([\u0590-\u08ff]+(?:[ ,.]+[\u0590-\u08ff]+)*)")
_FONTS = {"zh-CN": "Microsoft YaHei", "ja-JP": "Yu Gothic", "ko-KR": "Malgun Gothic"}
_TOKEN_STYLES = ("Keyword", "String", "Number", "Comment")
LONGEST_HIGHLIGHTED = 20_000


def east_asian_language(text: str, usual: str = "zh-CN") -> str | None:
    """Han characters alone do not tell the language, and each draws them in its own way."""
    if _KANA.search(text):
        return "ja-JP"
    if _HANGUL.search(text):
        return "ko-KR"
    return usual if _HAN.search(text) else None


def reads_right_to_left(text: str) -> bool:
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, "L") != "L"


def runs(span: Span, style: str | None, usual_language: str, size: int | None) -> Iterator[Element]:
    language = east_asian_language(span.text, usual_language)
    for place, piece in enumerate(_RIGHT_TO_LEFT.split(span.text)):
        if piece:
            yield run(
                piece,
                w("rStyle", val=style) if style else None,
                w("rFonts", eastAsia=_FONTS[language]) if language else None,
                *([w("b"), w("bCs")] if span.bold else []),
                *([w("i"), w("iCs")] if span.italic else []),
                w("strike") if span.strike else None,
                w("sz", val=size) if size else None,
                w("vertAlign", val=span.script) if span.script else None,
                w("rtl") if place % 2 else None,
                w("lang", eastAsia=language) if language else None,
            )


def web_address(link: str) -> str | None:
    """Only these may be links: a `file:` or share address would act on the reader's computer."""
    if re.match(r"(?i)https?://[^\s/]|mailto:|tel:", link):
        return quote(link, safe="%/:?#@!$&'()*+,;=~[]", errors="replace")
    return None


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def highlighted(code: str, language: str) -> list[list[tuple[str, str | None]]]:
    """Lines of pieces, each with the name of its character style."""
    lines: list[list[tuple[str, str | None]]] = [[]]
    for text, style in _tokens(code.expandtabs(4).strip("\n"), language):
        first, *rest = text.split("\n")
        lines[-1].append((first, style))
        lines += [[(line, style)] for line in rest]
    return lines


def _tokens(code: str, language: str) -> Iterator[tuple[str, str | None]]:
    if not language or len(code) > LONGEST_HIGHLIGHTED:
        yield code, None
        return
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        tokens = get_lexer_by_name(language, ensurenl=False, stripnl=False).get_tokens(code)
    except ClassNotFound:
        tokens = [((), code)]
    for kind, text in tokens:
        yield text, next((f"Code {name}" for name in _TOKEN_STYLES if name in tuple(kind)), None)
