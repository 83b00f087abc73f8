"""Holding each sentence that a model wrote against the evidence that it cites.

What is provably not in the evidence is removed: a quote, a number, a unit, a name, a reference.
What may be misread is marked. No check here can tell that a sentence is true.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from agents.quotes import find_quote
from agents.research.doubting import claims_of, doubt
from agents.research.figures import Figure, figures, loose_units
from agents.research.keywords import listed, stems
from agents.research.model import Evidence, Sentence, wording
from agents.research.passages import SENTENCE_END
from core.review.catalogue import Catalogue
from core.review.lexicon import fold
from core.review.quantities import Units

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
_TAG = re.compile(r"\b[A-Z]{1,5}-?\d+[A-Z]*\b|\b(?i:type|class|grade) [A-Z]\b")


class Refusal(NamedTuple):
    text: str
    reason: str


def names_a_reference(text: str) -> bool:
    """For a model's words that cite nothing, such as a heading."""
    return bool(_REFERENCE.search(text) or re.search(r"\bet al\b|\b(19|20)\d\d\)", text))


def check(
    text: str, ids: Sequence[str], offered: Mapping[str, Evidence], asked: str, catalogue: Catalogue
) -> Iterator[Sentence | Refusal]:
    """Each sentence of `text`, kept or refused. `asked` may lend it names, but never a number."""
    units = catalogue.units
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
            yield Sentence(text=sentence, evidence=used, doubt=_doubt(sentence, bearing, catalogue))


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
    claimed, text = claims_of(sentence), _text(evidence)
    enough = len(claimed & claims_of(text)) >= (2 if len(claimed) > 3 else 1)
    return enough or bool(figures(sentence, units) & figures(text, units))


def _fault(sentence: str, cited: Sequence[Evidence], asked: str, units: Units) -> str:
    if len(sentence) > LONGEST:
        return "was too long to check"
    if not cited or _share(sentence, cited, units) < TOO_LITTLE:
        return "said what its evidence does not"
    texts = [text for one in cited for text in (_text(one), one["title"])]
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
    given = {figure for one in cited for figure in figures(_text(one), units)}
    # In a table the unit stands in a heading, away from its number.
    loose = {unit for one in cited for unit in loose_units(_text(one), units)}
    values = {figure.value for figure in given}
    return all(
        figure in given
        or (figure.unit is None and figure.value in values)
        or (figure.unit in loose and Figure(figure.value, None) in given)
        for figure in figures(said, units)
    )


def _doubt(sentence: str, cited: Sequence[Evidence], catalogue: Catalogue) -> str:
    if _share(sentence, cited, catalogue.units) < LITTLE:
        return "It goes beyond the words of its evidence."
    titles = " ".join(one["title"] for one in cited)
    return doubt(sentence, list(map(wording, cited)), titles, catalogue)


def _share(sentence: str, cited: Sequence[Evidence], units: Units) -> float:
    """A figure with a unit counts as a word."""
    known = " ; ".join(
        text for one in cited for text in (_text(one), one["title"], *one["authors"])
    )
    amounts = {one for one in figures(sentence, units) if one.unit}
    claimed = claims_of(sentence)
    found = len(claimed & claims_of(known)) + len(amounts & figures(known, units))
    return found / max(len(claimed) + len(amounts), 1)


def _text(evidence: Evidence) -> str:
    return " ; ".join(dict.fromkeys([evidence["quote"], wording(evidence)]))


def _squashed(text: str) -> str:
    return re.sub(r"[- ]", "", text).upper()
