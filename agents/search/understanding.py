"""From a message to an Intent, by rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from agents.search.model import Concept, Intent, Search
from agents.search.periods import take_period, take_size
from agents.search.vocabulary import Meaning, key_of, listed, phrase_tables, singular
from core.index.folding import fold
from core.index.query import Content, QueryError, Role, Text, leaves
from core.index.syntax import parse
from core.index.terms import ROLES, is_keyword
from core.review.catalogue import Catalogue
from core.review.lexicon import Phrases

MOST_CONCEPTS = 12

_TOKEN = re.compile(
    r'"[^"]+"|\d\d \d\d \d\d\b|(?:\b[a-z]\. ?){2,3}[^\W_]{2,}|[^\W_]+(?:[-_./&\'][^\W_]+)*|,'
)
_SYNTAX = re.compile(
    r"[*|\\]|\w\?+\.?\w|(?:^|[\s<])![\w<\"]|<[^\d\s=][^<>]*(?:>|$)|(?:^|\s)[a-z]{2,}:[^\s/]|^/\w"
    r"|^\S+\.[a-z][a-z0-9]{1,4}$"
)
_BETWEEN_WORDS = Meaning("filler")


def is_syntax(message: str) -> bool:
    text = re.sub(r'(?<=[^"])[^"]*(?=")', "", message) if '"' in message else message
    keywords = re.findall(r"(?:^|[\s<!])([a-z]+):", message.lower())
    return bool(_SYNTAX.search(text.strip().lower())) or any(map(is_keyword, keywords))


def asks_for_companions(message: str) -> bool:
    owner = r"\b(its|it's|their|matching|corresponding|that go(es)? with|for (it|this|that)\W*$)"
    text = message.lower()
    return bool(re.search(owner, text) and re.search(r"\b(schedule|spec|specification)s?\b", text))


def understand(
    message: str, catalogue: Catalogue, previous: Search | None, now: datetime
) -> tuple[Intent, bool]:
    """The intent, and whether the message went on from `previous`."""
    if is_syntax(message):
        return _typed(message), False
    text = " ".join(fold(message).translate(str.maketrans("“”’", '""\'')).split())
    size, rest = take_size(text)
    period, rest = take_period(rest, now)
    intent, compared = _gather(_meanings(rest, phrase_tables(catalogue)), Intent(period=period))
    intent = replace(intent, size=size or intent.size)
    opening = "|".join(listed("follow_ups"))
    goes_on = re.match(rf"({opening})\b", text) or re.search(r"\b(instead|only|too)\W*$", text)
    kinds = {concept.kind for concept in intent.concepts}
    complete = {"equipment", "paper"} <= kinds
    bare = not kinds - {"weak"} and not re.match(r"(find|search|list|all|any)\b", text)
    if not previous or complete or not (goes_on or bare):
        return intent, False
    merged = _merge(previous.intent, intent, bool(re.search(r"\babout\b|\binstead\b", text)))
    if compared and previous.results:
        merged = _beyond_first(merged, previous)
    return merged, True


def _typed(message: str) -> Intent:
    """Its terms become concepts only so that a verifier knows what to look for."""
    try:
        terms = list(leaves(parse(message).node, negated=False))
    except QueryError:
        terms = []  # The server says what is wrong; and Everything itself may accept it.
    concepts = [Concept(t.value, "paper", keys=(t.value,)) for t in terms if isinstance(t, Role)]
    words = [t.value for t in terms if isinstance(t, Content) and not t.regex]
    words += [t.value for t in terms if isinstance(t, Text) and t.form == "plain"]
    if "|" in message and words:
        concepts.append(Concept(words[0], others=tuple(words[1:])))
    else:
        concepts += map(Concept, words)
    return Intent(tuple(concepts), syntax=message.strip())


def _meanings(text: str, tables: list[Phrases[Meaning]]) -> list[tuple[str, Meaning]]:
    """The text in order, cut into phrases."""
    tokens = [part for token in _TOKEN.findall(text) for part in _split(token, tables)]
    keys = [" ".join(key_of(token)) for token in tokens]
    found: dict[int, tuple[str, Meaning]] = {}
    for table in tables:
        for start, end, meaning in table.spans(tuple(keys[::-1])):
            first, last = len(keys) - end, len(keys) - start
            found[first] = " ".join(tokens[first:last]), meaning
            keys[first:last] = [""] * (last - first)
    for place, token in enumerate(tokens):
        if not keys[place]:
            continue
        before = found.get(place - 1)
        if len(token) == 1 and token not in "ai," and before and before[1].kind == "word":
            found[place - 1] = f"{before[0]} {token}", Meaning("word")  # Square D, Building 7
        else:
            found[place] = token.strip('"'), _alone(token)
    return [found[place] for place in sorted(found)]


def _split(token: str, tables: list[Phrases[Meaning]]) -> Iterator[str]:
    """`air-handler` is two words, and `AHU-1` is one."""
    token = token if token.startswith('"') else re.sub(r"'(s|m|d|ve|re|ll)$", "", token)
    parts = re.split(r"[-_/]", token)
    known = any(table.find(key_of(" ".join(parts))[::-1]) for table in tables)
    yield from parts if known and all(part.isalpha() for part in parts) else [token]


def _alone(token: str) -> Meaning:
    for name in ("negations", "filler", "weak"):
        if {token, singular(token)} & listed(name):
            return Meaning(name)
    if token in ("or", "folder", "folders", "directory", "directories"):
        return Meaning("or" if token == "or" else "folder")
    return Meaning("word") if re.search(r"[^\W_]", token) else _BETWEEN_WORDS


def _gather(meanings: list[tuple[str, Meaning]], intent: Intent) -> tuple[Intent, bool]:
    """Also tells whether the message compares: "newer"."""
    concepts: list[Concept] = []
    excluded: list[Concept] = []
    changes: dict[str, Any] = {}
    compared = negated = alternative = inside = False
    for words, meaning in meanings:
        kind = meaning.kind
        inside |= words in ("in", "under", "inside", "from", "within")
        if kind in ("filler", "negations", "or"):
            negated |= kind == "negations"
            alternative |= kind == "or"
            continue
        if kind == "kinds":
            name = "not_extensions" if negated else "extensions"
            changes[name] = (*changes.get(name, ()), *meaning.key.split(";"))
        elif kind in ("orders", "comparatives"):
            changes["order"], compared = meaning.key, kind == "comparatives"
        elif kind == "sizes":
            changes["size"] = f"size:{meaning.key}"
        elif kind == "folder":
            changes["folders"] = not (inside or negated)
        elif negated:
            excluded.append(_concept(words, meaning))
        elif alternative and concepts:
            concepts[-1] = _either(concepts[-1], _concept(words, meaning))
        else:
            concepts += _with_modifier(words, meaning)
        negated = alternative = False
    concepts = _one_paper(list(dict.fromkeys(concepts)))[:MOST_CONCEPTS]
    changes |= {"concepts": tuple(concepts), "excluded": tuple(excluded[:MOST_CONCEPTS])}
    return replace(intent, **changes), compared


def _concept(words: str, meaning: Meaning) -> Concept:
    *first, last = words.split() or [words]
    typed = " ".join([*first, singular(last)])
    if meaning.kind == "equipment":
        return Concept(typed, "equipment", meaning.spellings, (meaning.key,))
    if meaning.kind == "paper":
        roles = (meaning.key,) if meaning.key in ROLES else ()
        return Concept(typed, "paper", meaning.spellings, roles)
    joined = re.sub(r"[\W_]+", "", typed)  # 23 36 00 is also written 233600.
    others = meaning.spellings or ((joined,) if joined != typed else ())
    return Concept(typed, "weak" if meaning.kind == "weak" else "word", others)


def _with_modifier(words: str, meaning: Meaning) -> list[Concept]:
    """A butterfly valve is a valve, but not every valve will do."""
    concept = _concept(words, meaning)
    modifier, _, head = concept.typed.rpartition(" ")
    if meaning.kind == "equipment" and modifier and head == meaning.spellings[0]:
        return [Concept(modifier), concept]
    if meaning.kind == "equipment" and concept.typed in listed("sorts"):
        return [Concept(concept.typed), concept]
    return [concept]


def _either(one: Concept, other: Concept) -> Concept:
    if one.kind != other.kind:
        return Concept(one.typed, "word", (*one.others, *other.spellings))
    return Concept(one.typed, one.kind, (*one.others, *other.spellings), one.keys + other.keys)


def _one_paper(concepts: list[Concept]) -> list[Concept]:
    """A file has one role, so "schedules and specs" means either; "on the drawings" is a hint."""
    roles = [concept for concept in concepts if concept.kind == "paper" and concept.keys]
    if not roles:
        return concepts
    either = roles[0]
    for other in roles[1:]:
        either = _either(either, other)
    rest = [concept for concept in concepts if concept not in roles]
    return [*(replace(c, kind="weak") if c.kind == "paper" else c for c in rest), either]


def _merge(old: Intent, new: Intent, replacing: bool) -> Intent:
    """New equipment or a new paper takes the old one's place. Words add up, but for "instead"."""
    replaced = {concept.kind for concept in new.concepts} - (set() if replacing else {"word"})
    kept = [c for c in old.concepts if c.kind not in replaced and c not in new.excluded]
    return Intent(
        tuple(dict.fromkeys([*kept, *new.concepts]))[-MOST_CONCEPTS:],
        tuple(c for c in (*old.excluded, *new.excluded) if c not in new.concepts)[-MOST_CONCEPTS:],
        new.extensions or tuple(e for e in old.extensions if e not in new.not_extensions),
        tuple(e for e in (*old.not_extensions, *new.not_extensions) if e not in new.extensions),
        new.folders or old.folders,
        new.period or old.period,
        new.size or old.size,
        old.order if new.order == "best" else new.order,
        old.syntax,
    )


def _beyond_first(intent: Intent, previous: Search) -> Intent:
    first = previous.results[0].entry
    sign = ">" if intent.order in ("newest", "largest") else "<"
    if intent.order in ("largest", "smallest"):
        return replace(intent, size=f"size:{sign}{max(first.size, 0)}")
    modified = first.as_json()["modified"]
    return replace(intent, period=f"dm:{sign}{modified}") if modified else intent
