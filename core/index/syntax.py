"""Everything's grammar. `!` binds tightest, then `|`, then the space; `< >` groups."""

import re
from datetime import datetime

from core.index import terms
from core.index.query import All, AnyOf, Node, Not, Query, QueryError, Switches

MAX_CHARACTERS = 4000
MAX_NESTING = 40

_PREFIXES = re.compile(r"(?:[A-Za-z0-9]+:)*")


def parse(text: str, switches: Switches | None = None, now: datetime | None = None) -> Query:
    """Raises QueryError, which points at the fault."""
    return _Parser(text, switches or Switches(), now or datetime.now()).query()


def quote(text: str) -> str:
    """`text` as the value of one term, whatever operators it holds."""
    if re.fullmatch(r"[\w.+-]+", text):
        return text
    return "quot:".join(f'"{part}"' for part in text.split('"'))


class _Parser:
    def __init__(self, text: str, switches: Switches, now: datetime) -> None:
        self.text, self.switches, self.now = text, switches, now
        self.at = 0
        self.count: int | None = None

    def query(self) -> Query:
        if len(self.text) > MAX_CHARACTERS:
            self.at = MAX_CHARACTERS
            raise self._error(f"The query is over {MAX_CHARACTERS:,} characters.", "Shorten it.")
        if self.switches.regex and self.text:
            return Query(self._build("regex:", self.text, 0, len(self.text)))
        parts = self._sequence("", 0)
        if self._peek():
            raise self._error("This > closes no group.", "Remove it, or put it in quotes.")
        return Query(parts[0] if len(parts) == 1 else All(parts), self.count)

    def _sequence(self, prefixes: str, depth: int) -> tuple[Node, ...]:
        parts = []
        while self._peek() not in ("", ">"):
            choices = [self._operand(prefixes, depth)]
            while self._peek() == "|":
                self._skip_operator()
                choices.append(self._operand(prefixes, depth))
            parts.append(choices[0] if len(choices) == 1 else AnyOf(tuple(choices)))
        return tuple(parts)

    def _operand(self, prefixes: str, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise self._error(f"Groups nest over {MAX_NESTING} deep.", "Simplify the query.")
        if self._peek() == "|":
            raise self._error("This | has no term before it.", "Add one, or remove the bar.")
        if self._peek() == "!":
            self._skip_operator()
            return Not(self._operand(prefixes, depth + 1))
        start = self.at
        own = _PREFIXES.match(self.text, start)
        assert own is not None
        compares = terms.takes_comparison(prefixes + own[0])
        if self.text.startswith("<", own.end()) and not compares:
            self.at = own.end()
            return self._group(prefixes + own[0], depth)
        known = terms.leading_prefixes(own[0])
        self.at += len(known)
        value = self._value(compares)
        return self._build(prefixes + known, value, start, self.at)

    def _group(self, prefixes: str, depth: int) -> Node:
        """`path:<a|b>` is `path:a|path:b`."""
        opening = self.at
        self.at += 1
        parts = self._sequence(prefixes, depth + 1)
        if not self._peek():
            self.at = opening
            raise self._error("This < is never closed.", "Add a >, or put it in quotes.")
        if not parts:
            self.at = opening
            raise self._error("This group is empty.", "Put a term in it, or remove it.")
        self.at += 1
        return parts[0] if len(parts) == 1 else All(parts)

    def _value(self, compares: bool) -> str:
        value = ""
        if compares and self.text[self.at : self.at + 1] in ("<", ">"):
            value, self.at = self.text[self.at], self.at + 1
        while self.at < len(self.text):
            character = self.text[self.at]
            if character.isspace() or character in "|>":
                break
            if character == "<":
                raise self._error(
                    "A group cannot start inside a term.", "Put a space before it, or quote it."
                )
            if character == '"':
                end = self.text.find('"', self.at + 1)
                if end < 0:
                    raise self._error("This quote is never closed.", 'Add the closing ".')
                value, self.at = value + self.text[self.at + 1 : end], end + 1
            elif macro := terms.character_macro(self.text, self.at):
                value, self.at = value + macro[0], macro[1]
            else:
                value, self.at = value + character, self.at + 1
        return value

    def _build(self, prefixes: str, value: str, start: int, end: int) -> Node:
        try:
            built = terms.build(prefixes, value, self.switches, self.now)
        except terms.BadTerm as fault:
            raise QueryError(fault.cause, fault.remedy, self.text, start, end) from None
        if isinstance(built, int):
            self.count = built
            return All()
        return built

    def _skip_operator(self) -> None:
        operator = self.at
        self.at += 1
        if self._peek() in ("", ">", "|"):
            self.at = operator
            raise self._error(
                f"This {self.text[operator]} has no term after it.", "Add one, or quote it."
            )

    def _peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.text[self.at : self.at + 1]

    def _error(self, cause: str, remedy: str) -> QueryError:
        return QueryError(cause, remedy, self.text, self.at, self.at + 1)
