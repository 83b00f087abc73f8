"""The first hits in a sort order, without sorting them all. Ties go by name, then by folder."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.index import query as q
from core.index.evaluate import Evaluator
from core.index.folding import encode, fold_bytes
from core.index.lines import Mask, Rows
from core.index.results import Entry
from core.index.table import Table, extension_of, folder_key

_COLUMNS = {q.Sort.SIZE: "size", q.Sort.CREATED: "created", q.Sort.MODIFIED: "modified"}
_COLUMNS[q.Sort.ACCESSED] = "accessed"
_POINTS = {"name": 1.5, "folder": 0.5}


def first_entries(
    selections: Sequence[tuple[Table, Mask]], request: q.Request, node: q.Node, evaluator: Evaluator
) -> list[Entry]:
    """The request's page of the selected rows."""
    best = request.sort == q.Sort.BEST_MATCH
    descending = not best and request.sort % 2 == 0
    sort, end = q.Sort(request.sort - descending), request.offset + request.limit
    runs = []
    for table, selected in selections:
        if len(rows := np.flatnonzero(selected)) and request.limit:
            keys = -_scores(node, table, selected, evaluator) if best else _keys(table, rows, sort)
            ranks = table.rank.take(rows)
            places = _smallest(-keys, -ranks, end) if descending else _smallest(keys, ranks, end)
            runs.append((table, rows[places], keys[places].tolist()))
    if len(runs) == 1:
        return runs[0][0].entries(runs[0][1][request.offset :])
    merged = heapq.merge(
        *(zip(table.entries(rows), keys, strict=True) for table, rows, keys in runs),
        key=lambda pair: _key_across_tables(pair[0], pair[1], sort),
        reverse=descending,
    )
    return [entry for entry, _ in islice(merged, request.offset, end)]


def _keys(table: Table, rows: Rows, sort: q.Sort) -> NDArray[Any]:
    if sort == q.Sort.NAME:
        return table.rank.take(rows)
    if sort == q.Sort.PATH:
        return table.spread(np.arange(len(table.folders), dtype=np.int32))[rows]
    if sort == q.Sort.EXTENSION:
        return table.extension[rows].astype(np.int32)
    return table.columns[_COLUMNS[sort]][rows]


def _key_across_tables(entry: Entry, key: float, sort: q.Sort) -> tuple[Any, ...]:
    name, folder = fold_bytes(encode(entry.name)), folder_key(encode(entry.folder))
    within_table = {q.Sort.NAME: 0, q.Sort.PATH: folder, q.Sort.EXTENSION: extension_of(name)}
    return within_table.get(sort, key), name, folder


def _smallest(keys: NDArray[Any], ranks: Rows, count: int) -> Rows:
    """The places of the `count` smallest keys, in order."""
    places = np.arange(len(keys)) if len(keys) <= count else _up_to(keys, ranks, count)
    return places[np.lexsort((ranks[places], keys[places]))]


def _up_to(keys: NDArray[Any], ranks: Rows, count: int) -> Rows:
    bound = np.partition(keys, count - 1)[count - 1]
    under, level = np.flatnonzero(keys < bound), np.flatnonzero(keys == bound)
    room = count - len(under)
    return np.concatenate([under, level[np.argpartition(ranks[level], room - 1)[:room]]])


def _scores(node: q.Node, table: Table, selected: Mask, evaluator: Evaluator) -> NDArray[Any]:
    """Each term that is asked for adds its points; of alternatives, the best two count."""
    scores = np.zeros(np.count_nonzero(selected), np.float32)
    match node:
        case q.All(parts):
            for part in parts:
                scores += _scores(part, table, selected, evaluator)
        case q.AnyOf(parts):
            second = scores.copy()
            for part in parts:
                own = _scores(part, table, selected, evaluator)
                second, scores = (
                    np.maximum(second, np.minimum(own, scores)),
                    np.maximum(own, scores),
                )
            scores += second
        case q.Text():
            in_name = evaluator.select(replace(node, path=False), table, selected)[selected]
            scores += _POINTS["name"] * in_name
            if node.path:
                scores += _POINTS["folder"] * evaluator.select(node, table, selected)[selected]
        case q.Content() | q.Role():
            scores += evaluator.strength(node, table.path_keys[selected])
    return scores
