"""Counting tokens without a tokenizer, since each model has its own and few are on disk."""

import re

# Tokenizers split at these places: a short word, up to three digits, a sign, a line's end.
_PIECE = re.compile(r"[a-z]{1,8}|[A-Z][a-z]{1,7}|[A-Z]{1,4}|\d{1,3}|[^\w\s]{1,2}|\n+|\w")


def count_tokens(text: str) -> int:
    """An estimate. Documents and requests are counted alike, so their ratio holds for any model."""
    return len(_PIECE.findall(text))
