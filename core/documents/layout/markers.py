"""What the numbers and bullets of lists look like."""

import re

BULLETS = "•◦▪■□●○◆◇►▶➢➤‣·∙❖✓✔☐☑☒"

_CERTAIN = re.compile(
    rf"[{BULLETS}]|\(?(?:\d{{1,2}}|[A-Za-z]|([A-Za-z])\1|[ivx]{{2,4}}|[IVX]{{2,4}})[.)]\.?"
    r"|\d{1,2}(?:\.\d{1,2}){2,5}\.?|\d{1,2}\.\d{1,2}\.|\[\d{1,2}\]"
)
_POSSIBLE = re.compile(r"\d{1,2}(?:\.\d{1,2})?|\.\d{1,2}|[-–—*†‡o]|\*{2,3}|[⁰¹²³⁴-⁹]+")


def is_marker(text: str) -> bool:
    """True for `A.`, `1)`, `(a)`, `2.3.1` and bullets, which are seldom anything else."""
    return len(text) < 16 and _CERTAIN.fullmatch(text) is not None


def may_be_marker(text: str) -> bool:
    """Also true for `2.3`, `4` and `-`, which are as often values."""
    return is_marker(text) or _POSSIBLE.fullmatch(text) is not None
