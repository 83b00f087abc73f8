"""Turning a text test into literals that a match must hold, and a regular expression.

RE2 runs in linear time, so no pattern can hang a search.
"""

import re
from functools import lru_cache
from typing import Any

from core.index.folding import fold
from core.index.query import Text

_SEPARATOR = r"[/\\]"
# The underscore parts words, as it does in file names.
_WORD_START, _WORD_END = r"(?:^|[^\pL\pN])", r"(?:$|[^\pL\pN])"
_REGEX_TOKEN = re.compile(
    r"\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]+|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^]])*\]|\{[\d,]*\}|.",
    re.DOTALL,
)


def regex_fault(pattern: str) -> str:
    """What RE2 has against the pattern, if anything."""
    import re2

    try:
        compile_regex(fold(pattern, case=True, accents=True), False)
        compile_regex(_within_one_line(fold(pattern, case=True)), True)
    except re2.error as error:
        detail = error.args[0]
        return detail.decode(errors="replace") if isinstance(detail, bytes) else str(detail)
    return ""


@lru_cache(maxsize=64)
def compile_regex(pattern: str, case: bool) -> Any:
    """For UTF-8 text with an item a line: no match crosses a line's end."""
    import re2

    options = re2.Options()
    options.case_sensitive, options.never_nl = case, True
    options.never_capture, options.log_errors = True, False
    return re2.compile(pattern.encode(), options)


def line_regex(text: Text) -> Any:
    """Matches once in each line that passes, once the lines are folded as `text` asks."""
    anchor = text.anchor
    if text.form == "regex":
        pattern = _within_one_line(fold(text.value, True, text.accents))
    else:
        value = fold(text.value, text.case, text.accents).replace("\n", "\0")
        pieces = re.findall(r"\*+|.", value, re.DOTALL)
        pattern = "".join(_translate(piece, text) for piece in pieces)
    if text.form == "wildcards" and anchor == "anywhere":
        # A relative pattern may start at any folder: Submittals\*.pdf.
        pattern = f"(?:^|{_SEPARATOR}){pattern}$" if text.path else f"^{pattern}$"
    elif text.whole_word:
        before = "" if anchor in ("start", "whole") else _WORD_START
        after = "" if anchor in ("end", "whole") else _WORD_END
        pattern = before + pattern + after
    start, end = "^" * (anchor in ("start", "whole")), "$" * (anchor in ("end", "whole"))
    return compile_regex(f"(?m){start}{pattern}{end}.*", text.case or text.form != "regex")


def required_literals(text: Text) -> list[str]:
    """Folded text that each match holds, longest first."""
    if text.form == "regex":
        literals = _regex_literals(text.value)
    else:
        literals = re.split(r"[*?]", text.value) if text.form == "wildcards" else [text.value]
    folded = {fold(literal) for literal in literals} - {""}
    return sorted(folded, key=lambda literal: (-len(literal), literal))


def _translate(piece: str, text: Text) -> str:
    if text.form == "wildcards" and piece[0] in "*?":
        one = r"[^/\\]" if text.path and piece in ("*", "?") else "."
        return one if piece == "?" else f"{one}*"
    if text.path and piece in ("/", "\\"):
        return _SEPARATOR
    return "".join(c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in piece)


def _within_one_line(pattern: str) -> str:
    anchors = {r"\A": "^", r"\z": "$"}
    return "(?:" + "".join(anchors.get(t, t) for t in _REGEX_TOKEN.findall(pattern)) + ")"


def _regex_literals(pattern: str) -> list[str]:
    """Runs of plain characters outside any group. Where in doubt, it finds fewer."""
    literals, depth = [""], 0
    for token in _REGEX_TOKEN.findall(pattern):
        depth += (token == "(") - (token == ")")
        if token == r"\Q" or (token == "|" and not depth):
            return []
        escaped = len(token) == 2 and token[0] == "\\" and not token[1].isalnum()
        if not depth and (escaped or (len(token) == 1 and token not in ".^$*+?(){}")):
            literals[-1] += token[-1]
            continue
        if token[0] in "*?{":
            literals[-1] = literals[-1][:-1]
        literals.append("")
    return literals
