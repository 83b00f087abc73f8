"""Holding each sentence that a model wrote against the evidence that it cites.

What is provably not in the evidence is removed: a quote, a number, a unit, a name, a reference.
What merely reads differently is marked. No check here can tell that a sentence is true.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from agents.quotes import find_quote
from agents.research.keywords import data, listed, stems
from agents.research.model import Evidence, Sentence
from agents.research.passages import SENTENCE_END
from core.review.lexicon import alternatives, fold
from core.review.quantities import Units, to_number

TOO_LITTLE, LITTLE = 0.35, 0.6
"""Shares of a sentence's words that its evidence holds: under these it is removed, or marked."""
LONGEST = 700

_CITATION = re.compile(r"\s*[\[(]\s*(?:E\d+\b[\s,;&-]*(?:and )?)+[\])]")
_REFERENCE = re.compile(
    r"(?i)(?:\w+://|\bwww\.|\bdoi:|\barxiv:|\b10\.\d{4,}/)\S*[\w/]|\[\d+\]"
    r"|\b[\w-]{2,}(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|io|info|co|uk|de|pdf|docx?|xlsx?|txt|csv)\b"
)
_QUOTED = re.compile(r'(?<!\w)"([^"]+)(?:"|$)|(?<!\w)\'([^\']+ [^\']+)\'(?!\w)|«([^»]+)»')
_NAME = re.compile(r"[^\W\d_]{2,}")
# A first word is capitalised anyway. It is a name if the sentence treats it as an author.
_AUTHOR = re.compile(
    r"\W*(\w+)(?:'s\b|,? (?:et al|and colleagues|(?:and|&) [A-Z]|\(\d{4}|(?:f[io]u?nds?|wr[io]tes?"
    r"|(?:report|show|suggest|recommend|confirm)(?:s|ed)?|(?:argu|conclud|stat|not|observ)e[sd])\b))"
)
_DIGITS = (
    r"(?:(?<![\w)\"'°%])-)?"
    r"(?:(?:\d+[- ])?\d{1,2}/(?:2|3|4|8|16|32|64)(?![\d/])|\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)"
    r"|\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
)
_RATIO = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?) ?(?::|-?to-?) ?(1)(?![\d,]?\d|\.\d)|(\d+):(\d+)")
_TAG = re.compile(r"\b[A-Z]{1,5}-?\d+[A-Z]*\b")
_RANGE = re.compile(r" ?(?:-|to|and|or|x|by) ?")


class Refusal(NamedTuple):
    text: str
    reason: str


class Figure(NamedTuple):
    value: float | tuple[float, float]
    unit: str | None


def names_a_reference(text: str) -> bool:
    """For a model's words that cite nothing, such as a heading."""
    return bool(_REFERENCE.search(text) or re.search(r"\bet al\b|\b(19|20)\d\d\)", text))


def check(
    text: str, ids: Sequence[str], offered: Mapping[str, Evidence], asked: str, units: Units
) -> Iterator[Sentence | Refusal]:
    """Each sentence of `text`, kept or refused. `asked` may lend it names, but never a number."""
    named = re.findall(r"E\d+", " ".join([*ids, *_CITATION.findall(text)]).upper())
    cited = [offered[one] for one in dict.fromkeys(named) if one in offered]
    plain = " ".join(_CITATION.sub("", text).replace("**", "").split()).lstrip("#*• ")
    for sentence in _sentences(plain):
        if not cited:
            why = "cited evidence that does not exist" if ids or named else "cited no evidence"
            yield Refusal(sentence, why)
            continue
        # An id that adds nothing to the sentence would be a citation in name only.
        bearing = [one for one in cited if _bears_on(sentence, one, units)]
        if reason := _fault(sentence, bearing, asked, units):
            yield Refusal(sentence, reason)
        else:
            used = [one["id"] for one in bearing]
            yield Sentence(text=sentence, evidence=used, doubt=_doubt(sentence, bearing))


def _sentences(text: str) -> Iterator[str]:
    """A quotation stays whole, however many sentences it has."""
    pending = ""
    for piece in SENTENCE_END.split(text):
        pending = f"{pending} {piece}".strip()
        if pending and len(re.findall(r'(?<!\d)"|[“”]', pending)) % 2 == 0:
            yield pending
            pending = ""
    if pending:
        yield pending


def _bears_on(sentence: str, evidence: Evidence, units: Units) -> bool:
    claimed, quote = _claims(sentence), evidence["quote"]
    shared = claimed & _claims(quote)
    figures = set(_figures(sentence, units)) & set(_figures(quote, units))
    return bool(figures) or len(shared) >= (2 if len(claimed) > 3 else 1)


def _fault(sentence: str, cited: Sequence[Evidence], asked: str, units: Units) -> str:
    if len(sentence) > LONGEST:
        return "was too long to check"
    if not cited or _share(sentence, cited) < TOO_LITTLE:
        return "said what its evidence does not"
    texts = [text for one in cited for text in (one["quote"], one["title"])]
    known = fold(" ; ".join([*texts, *(name for one in cited for name in one["authors"])]))
    addresses = " ".join([known, *(f"{one['source']} {one['doi']}" for one in cited)]).lower()
    said = fold(sentence)
    if any(one.lower() not in addresses for one in _REFERENCE.findall(said)):
        return "named a source that is not its evidence"
    if not all(any(_quotes(one, text) for text in texts) for one in _quotations(said)):
        return "quoted words that its evidence does not have"
    names = set(stems(" ".join(_NAME.findall(f"{known} {asked}")))) | listed("reporting")
    tags = (_squashed(tag) in _squashed(known) for tag in _TAG.findall(said))
    if not (names.issuperset(_names(said)) and all(tags)):
        return "gave a name that its evidence does not have"
    if not _figures_hold(_REFERENCE.sub("", said), cited, units):
        return "gave a number or a unit that its evidence does not have"
    return ""


def _quotations(said: str) -> Iterator[str]:
    for groups in _QUOTED.findall(said):
        yield "".join(groups)


def _quotes(quotation: str, text: str) -> bool:
    """An ellipsis may leave words out, but may not reorder them."""
    for part in re.split(r"\[?\.{3}\]?", quotation):
        if part := part.strip(" .,;:"):
            if not (span := find_quote(part, text)):
                return False
            text = text[span[1] :]
    return True


def _names(said: str) -> Iterator[str]:
    words = list(_NAME.finditer(said))
    author = _AUTHOR.match(said)
    for place, word in enumerate(words):
        capital = word[0][0].isupper() and (place > 0 or bool(author) or word[0].isupper())
        if capital and not _follows_a_number(said, word.start()):
            yield from stems(word[0])


def _follows_a_number(said: str, place: int) -> bool:
    """Then it is a unit, which is checked with its number."""
    return bool(re.search(r"\d[ °]*(?:degrees )?$", said[max(place - 12, 0) : place]))


def _figures_hold(said: str, cited: Sequence[Evidence], units: Units) -> bool:
    for one in cited:  # These may be given as what they are, and as nothing else.
        said = re.sub(rf"(?i)\b(?:page|p\.) {one['page']}\b", "", said)
        said = re.sub(rf"(?i)(?:\b(?:in|an?|the|from|of) |\(|, ){one['year']}\b", " ", said)
        said = re.sub(re.escape(fold(one["title"])), "", said, flags=re.IGNORECASE)
    given = {figure for one in cited for figure in _figures(one["quote"], units)}
    # In a table the unit stands in a heading, away from its number.
    loose = {unit for one in cited for unit in _units_in(fold(one["quote"]), units)}
    values = {figure.value for figure in given}
    return all(
        figure in given
        or (figure.unit is None and figure.value in values)
        or (figure.unit in loose and Figure(figure.value, None) in given)
        for figure in _figures(said, units)
    )


@cache
def _number() -> re.Pattern[str]:
    words = "|".join(data()["numbers"])
    tens = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    return re.compile(
        rf"(?i)({_DIGITS})|\b({tens})[- ](one|{words})\b|\b({words}|one(?=[- ]\w))\b(?: \(\d+\))?"
    )


def _figures(text: str, units: Units) -> list[Figure]:
    text, words = fold(text), {"one": 1, **data()["numbers"]}
    figures = [Figure((float(a or c), float(b or d)), None) for a, b, c, d in _RATIO.findall(text)]
    text = _RATIO.sub(";", text)
    following: tuple[int, str | None] = (len(text), None)
    for match in reversed(list(_number().finditer(text))):
        found = units.at(text, match.end())
        # "5 in the ..." and "5 a day" have no unit, though "5 A" and "5 in." do.
        wordlike = found and found[2] and re.match(r" [a-z]+ [a-z]", text[match.end() :])
        unit = found[0].name if found and not wordlike else None
        if unit is None and _RANGE.fullmatch(text, match.end(), following[0]):
            unit = following[1]
        following = match.start(), unit
        spelled = [words.get(word.casefold(), 0) for word in match.groups()[1:] if word]
        if spelled != [1] or unit:
            figures.append(Figure(float(sum(spelled)) if spelled else to_number(match[1]), unit))
    return figures


def _units_in(text: str, units: Units) -> Iterator[str]:
    """Those that stand by themselves, and so belong to no one number."""
    for start in re.finditer(r"(?<![\w°])(?<!\d[ -])[^\s\d]", text):
        if found := units.at(text, start.start()):
            yield found[0].name


def _doubt(sentence: str, cited: Sequence[Evidence]) -> str:
    if _share(sentence, cited) < LITTLE:
        return "It goes beyond the words of its evidence."
    claimed = _claims(sentence)
    pieces = [piece for one in cited for piece in SENTENCE_END.split(one["quote"])]
    overlaps = [len(claimed & _claims(piece)) for piece in pieces]
    closest = [
        _stance(one) for one, n in zip(pieces, overlaps, strict=True) if n >= 0.7 * max(overlaps)
    ]
    denies, sides = _stance(sentence)
    if all(denies != denied for denied, _ in closest):
        return "It or its evidence has a denial that the other lacks."
    theirs = set().union(*(found for _, found in closest))
    if any((pair, 1 - side) in theirs for pair, side in sides - theirs):
        return "Its evidence may say the opposite."
    return ""


def _stance(text: str) -> tuple[bool, set[tuple[int, int]]]:
    """Whether it denies, and its side of each pair of opposites. "Not less than" denies nothing."""
    text, sides = fold(text).lower(), set()
    text = re.sub(r"(?<=\bnot )be (?=\w+ than)|\bnot (?=only)|\bno\. ", "", text)
    for pair, opposites in enumerate(data()["opposites"]):
        for side, phrases in enumerate(opposites):
            text, times = _any_of(phrases).subn(" ", text)
            sides |= {(pair, side)} if times else set()
    return bool(_any_of(data()["denials"]).search(text) or "n't" in text), sides


@cache
def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives(phrases))})\b")


def _claims(text: str) -> set[str]:
    """Cut short, so that "efficient" and "efficiency" are one."""
    return {word[:6] for word in set(stems(fold(text))) - _idle() if word.isalpha()}


@cache
def _idle() -> frozenset[str]:
    """Words that claim nothing, and those that have a check of their own."""
    sides = [side for pair in data()["opposites"] for side in pair]
    return listed("reporting") | listed("denials") | set(stems(" ".join(sides)))


def _share(sentence: str, cited: Sequence[Evidence]) -> float:
    claimed = _claims(sentence)
    known = (" ".join([one["quote"], one["title"], *one["authors"]]) for one in cited)
    return len(claimed & _claims(" ".join(known))) / max(len(claimed), 1)


def _squashed(text: str) -> str:
    return re.sub(r"[- ]", "", text).upper()
