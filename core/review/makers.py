"""The manufacturers that a sentence or a list's item names."""

import re
from collections.abc import Iterable

from core.review.catalogue import Language
from core.review.demands import Makers
from core.review.standards import find_standards

_LONGEST_ITEM = 130
_MOST_WORDS = 6
# What follows a maker's name: its model, its address or its owner.
_AFTER_NAME = re.compile(
    r"\s*(?:[;:]| - |,? (?:model|series|type|style|figure|fig\.|no\.|#)|,? (?=\S*\d)|, (?=an? ))",
    re.I,
)
_ADDRESS = re.compile(
    r",? (?:which is )?located (?:at|in)\b.*|[;,] (?:tel|phone|web|www)\b.*", re.I
)
_BEFORE_MODEL = re.compile(r"(?<=[a-z] )((?:[A-Z][a-z&]+ ){1,3})(?:Model|Series) (?=[A-Z\d])")
# After a maker and a semicolon, "ZX Series" is its product.
_PRODUCT = re.compile(r"; [^;,]*?\b(?:series|model)\b[^;,]*?(?= or |$)", re.I)
_OWNER = re.compile(r"[;,] (?:an? |by )(?:\w+ of )?([A-Z][\w&. -]+?)(?: [a-z]+)?\.?$")


def makers_of(names: Iterable[str], wording: str, language: Language) -> Makers:
    """A list is closed unless it allows equals. A basis of design alone is only an example."""
    distinct = tuple(dict.fromkeys(names))
    is_example = len(distinct) == 1 and bool(language.basis_of_design.search(wording))
    is_open = is_example or bool(language.open_list.search(wording))
    return Makers(distinct, closed=bool(language.closed_list.search(wording)) or not is_open)


def introduces_makers(sentence: str, language: Language) -> bool:
    if language.or_equal.match(sentence):
        return True
    if not language.maker_list.search(sentence) or language.not_maker_list.search(sentence):
        return False
    return len(sentence.split()) <= _MOST_WORDS or bool(language.maker_lead.search(sentence))


def names_after_lead(sentence: str, language: Language) -> list[str]:
    """The names after each lead-in: "Acceptable: A, B or C"."""
    sentence = _ADDRESS.sub("", sentence)
    runs = language.maker_lead.split(sentence)[1:]
    modelled = (
        name for found in _BEFORE_MODEL.findall(sentence) if (name := _name(found, language))
    )
    if not runs and language.or_equal.match(sentence):
        runs = [sentence]
    return list(dict.fromkeys((*modelled, *(n for run in runs for n in _run(run, language)))))


def names_in_item(text: str, language: Language) -> list[str]:
    """An item of a list is one name, perhaps with its owner, or else a run of names."""
    text = _ADDRESS.sub("", text)
    if len(text) > _LONGEST_ITEM or language.stated_value.match(text):
        return []
    owner, run = _OWNER.search(text), _run(text.partition(";")[0], language)
    if not owner and len(run) > (1 if " or " in text else 2):
        return run
    name = _name(re.split(r"(?i),? or ", text)[0], language)
    return [f"{name} ({owner[1]})" if owner else name] if name else []


def _run(text: str, language: Language) -> list[str]:
    pieces = re.split(
        r"(?i)[,;]| or | and ", re.sub(r"\([^)]*[,\d][^)]*\)", "", _PRODUCT.sub("", text))
    )
    return [name for piece in pieces if (name := _name(piece, language))]


def _name(text: str, language: Language) -> str:
    text = re.sub(r"(?i)^(?:as |or |and |by |of )+", "", text.strip(' .:"[]'))
    name = _AFTER_NAME.split(text)[0].strip(' .,"')
    is_capitalised = re.match(r"[A-Z]|[a-z]+[A-Z]", name) and len(name.split()) <= _MOST_WORDS
    is_code = re.search(r"\d", name) or find_standards(text, language)
    return name if is_capitalised and not is_code and not language.not_a_name.search(name) else ""
