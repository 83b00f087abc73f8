"""Which rows a query holds for."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.index import query as q
from core.index.folding import decode_lines, encode, fold
from core.index.lines import Mask
from core.index.matching import match_extensions, match_text
from core.index.store import Segment
from core.index.table import Table, fold_path, line_hashes, path_keys

Documents = Callable[[q.Content | q.Role], dict[bytes, float]]


class Evaluator:
    """One search's view of the whole index, which `dupe:` and `empty:` look across."""

    def __init__(self, segments: Sequence[Segment], documents: Documents) -> None:
        self._segments, self._documents = segments, documents
        self._found: dict[q.Content | q.Role, tuple[NDArray[np.int64], NDArray[Any]]] = {}
        self._repeated: dict[str, NDArray[Any]] = {}

    def select(self, node: q.Node, table: Table, within: Mask) -> Mask:
        """Those of `within` that pass. A later term looks only at what the earlier ones left."""
        if not within.any():
            return within
        match node:
            case q.All(parts):
                for part in sorted(parts, key=_cost):
                    within = self.select(part, table, within)
                return within
            case q.AnyOf(parts):
                rest = within
                for part in sorted(parts, key=_cost):
                    rest = rest & ~self.select(part, table, rest)
                return within & ~rest
            case q.Not(part):
                return within & ~self.select(part, table, within)
            case q.Text():
                return match_text(table, node, within)
            case q.Content() | q.Role():
                found = np.zeros(len(table), bool)
                found[within] = self.strength(node, table.path_keys[within]) > 0
                return found
        return within & self._test(node, table)

    def strength(self, test: q.Content | q.Role, keys: NDArray[np.int64]) -> NDArray[Any]:
        """How well the documents with these keys pass: 0 if not at all, and at most 1."""
        if test not in self._found:
            documents = self._documents(test)
            known, scores = path_keys(list(documents)), np.array(list(documents.values()), float)
            order = np.argsort(known)
            self._found[test] = known[order], 0.2 + 0.8 * scores[order] / scores.max(initial=1e-12)
        known, scores = self._found[test]
        strengths = np.zeros(len(keys), np.float32)
        # A sieve on the low bits spares most rows the binary search.
        sieve = np.zeros(1 << 18, bool)
        sieve[known & (len(sieve) - 1)] = True
        likely = np.flatnonzero(sieve[keys & (len(sieve) - 1)])
        places = np.minimum(np.searchsorted(known, keys[likely]), len(known) - 1)
        strengths[likely] = np.where(known[places] == keys[likely], scores[places], 0)
        return strengths

    def _test(self, node: q.Leaf, table: Table) -> Mask:
        match node:
            case q.Extension(values):
                return match_extensions(table, set(map(encode, values)))
            case q.IsFolder():
                return table.is_folder
            case q.Between(field, low, high):
                column = _numbers(table, field)
                return (column >= (max(low, 0) if field == "size" else low)) & (column < high)
            case q.Unknown(field):
                return table.is_folder if field == "size" else np.zeros(len(table), bool)
            case q.Parent(path):
                folder = fold_path(encode(path)).rstrip(b"/")
                return table.spread(table.folded_folders.holding(b"\n" + folder + b"/\n"))
            case q.Empty():
                return self._empty(table)
            case q.Duplicate(of):
                same = np.isin(_identities(table, of), self._repeats(of))
                return same & ~table.is_folder if of == "size" else same
        raise AssertionError(node)

    def _repeats(self, of: str) -> NDArray[Any]:
        if of not in self._repeated:
            every = np.concatenate([_identities(t, of)[alive] for t, alive in self._segments])
            every.sort()
            self._repeated[of] = np.unique(every[1:][every[1:] == every[:-1]])
        return self._repeated[of]

    def _empty(self, table: Table) -> Mask:
        found, rows = np.zeros(len(table), bool), np.flatnonzero(table.is_folder)
        found[rows] = [encode(e.path + os.sep) not in self._parents for e in table.entries(rows)]
        return found

    @cached_property
    def _parents(self) -> set[bytes]:
        return {
            folder
            for table, alive in self._segments
            for folder in compress(
                table.folders.split(), np.logical_or.reduceat(alive, table.first_rows[:-1])
            )
        }


def _cost(node: q.Node) -> float:
    match node:
        case q.All(parts) | q.AnyOf(parts):
            return sum(map(_cost, parts))
        case q.Not(part):
            return 1.5 * _cost(part)
        case q.Text():
            # A longer term is likely to be rarer, and so to leave less for the others.
            exact = node.form == "regex" or node.case or node.accents or node.whole_word
            return 10 + 3 * node.path + 20 * exact + 1 / len(node.value)
        case q.Content() | q.Role() | q.Duplicate() | q.Empty():
            return 50
    return 1


def _numbers(table: Table, field: q.Field) -> NDArray[Any]:
    if field == "depth":
        depths = [folder.count(os.sep.encode()) for folder in table.folders.split()]
        return table.spread(np.array(depths))
    if field == "length":
        lines = (decode_lines(block).split("\n")[:-1] for block in table.names.blocks())
        return np.concatenate([np.fromiter(map(len, names), np.int32) for names in lines])
    return table.columns[field]


def _identities(table: Table, of: str) -> NDArray[Any]:
    """Numbers that are equal where the rows are duplicates. Names differ by accent, not case."""
    if of in table.columns:
        return table.columns[of]
    blocks = (
        block.lower() if block.isascii() else fold(decode_lines(block), accents=True).encode()
        for block in table.names.blocks()
    )
    if of == "stem":
        blocks = (b"\n".join(n.rpartition(b".")[0] or n for n in b.split(b"\n")) for b in blocks)
    return line_hashes(blocks)
