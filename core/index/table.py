"""Entries as columns, in memory or mapped from an immutable snapshot file.

Rows are grouped by folder and folders are in path order, so a folder's children are one run.
"""

import bisect
import json
import mmap
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.index.database import IndexDamaged
from core.index.folding import decode, encode, encode_lines, fold_bytes
from core.index.lines import Lines, Mask, Rows
from core.index.results import Entry

MAGIC = b"Specdesk names 1"
NUMBERS = ("size", "modified", "created", "accessed")
_TEXTS = ("names", "folded", "folders", "folded_folders", "extensions")
_ALIGNMENT = 64
_PRELUDE = len(MAGIC) + 8


class Listing(NamedTuple):
    """One folder's children."""

    folder: str
    names: bytes
    """Encoded, each ended by a newline."""
    numbers: bytes
    """For each name, its NUMBERS as doubles."""


def listings_of(entries: Iterable[Entry]) -> list[Listing]:
    folders = defaultdict(list)
    for entry in entries:
        folders[entry.folder].append(entry)
    return [
        Listing(
            folder,
            encode_lines([child.name for child in children]),
            np.array([child[2:] for child in children], np.float64).tobytes(),
        )
        for folder, children in folders.items()
    ]


def fold_path(raw: bytes) -> bytes:
    return fold_bytes(raw).replace(b"\\", b"/")


def folder_key(raw: bytes) -> tuple[bytes, bytes]:
    return fold_path(raw), raw


class Table:
    def __init__(self, columns: dict[str, NDArray[Any]]) -> None:
        self.columns = columns
        self.names, self.folded, self.folders, self.folded_folders, self.extensions = (
            Lines(columns[name], columns[f"{name}_starts"]) for name in _TEXTS
        )
        self.first_rows = columns["first_rows"]
        """Each folder's first row, and after them the number of rows."""
        self.extension = columns["extension"]
        """A row of `extensions`, which are sorted."""
        self.rank = columns["rank"]
        """The row's place in name order."""

    def __len__(self) -> int:
        return len(self.names)

    @classmethod
    def build(cls, listings: Iterable[Listing]) -> "Table":
        ordered = sorted((folder_key(encode(one.folder)), one) for one in listings if one.names)
        names = Lines.of(*(one.names for _, one in ordered))
        folded = Lines.of(*map(fold_bytes, names.blocks()))
        extensions, extension = _number_extensions(folded)
        folders = Lines.of(*(key[1] + b"\n" for key, _ in ordered))
        folded_folders = Lines.of(*(key[0] + b"\n" for key, _ in ordered))
        columns: dict[str, NDArray[Any]] = {"extension": extension}
        for name, lines in zip(
            _TEXTS, (names, folded, folders, folded_folders, extensions), strict=True
        ):
            narrow = np.int32 if len(lines.data) < 2**31 else np.int64
            columns |= {name: lines.data, f"{name}_starts": lines.starts.astype(narrow)}
        numbers = np.frombuffer(b"".join(one.numbers for _, one in ordered), np.float64)
        for place, name in enumerate(NUMBERS):
            columns[name] = numbers[place :: len(NUMBERS)].copy()
        columns["first_rows"] = np.cumsum([0, *(one.names.count(b"\n") for _, one in ordered)])
        columns["rank"] = np.empty(len(names), np.int32)
        columns["rank"][folded.order()] = np.arange(len(names))
        return cls(columns)

    def save(self, path: Path) -> None:
        """The magic, a checksum of the rest, the header's length, the header and the columns."""
        layout, pieces, at = {}, list[Any](), 0
        for name, column in self.columns.items():
            layout[name] = (column.dtype.str, at, len(column))
            padding = -column.nbytes % _ALIGNMENT
            pieces += [column.data, bytes(padding)]
            at += column.nbytes + padding
        header = json.dumps(layout).encode()
        header += b" " * (-(len(header) + _PRELUDE) % _ALIGNMENT)
        pieces = [len(header).to_bytes(4, "little"), header, *pieces]
        checksum = 0
        for piece in pieces:
            checksum = zlib.crc32(piece, checksum)
        with path.open("xb") as file:
            file.writelines([MAGIC, checksum.to_bytes(4, "little"), *pieces])

    @classmethod
    def load(cls, path: Path) -> "Table":
        try:
            with path.open("rb") as file:
                data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        except (OSError, ValueError) as error:
            raise IndexDamaged(path) from error
        checked = data[len(MAGIC) + 4 :]
        if data[: len(MAGIC) + 4] != MAGIC + zlib.crc32(checked).to_bytes(4, "little"):
            raise IndexDamaged(path)
        body = _PRELUDE + int.from_bytes(checked[:4], "little")
        layout = json.loads(bytes(data[_PRELUDE:body]))
        return cls(
            {
                name: np.frombuffer(data, dtype, count, body + at)
                for name, (dtype, at, count) in layout.items()
            }
        )

    def same_as(self, other: "Table") -> bool:
        """Reading a file changes its time of access, which is no reason to write a snapshot."""
        return all(
            np.array_equal(self.columns[name], other.columns[name])
            for name in ("names", "folders", "first_rows", "size", "modified", "created")
        )

    @cached_property
    def is_folder(self) -> Mask:
        return self.columns["size"] < 0

    def folder_of(self, rows: Rows) -> Rows:
        return np.searchsorted(self.first_rows, rows, "right") - 1

    def spread(self, by_folder: NDArray[Any]) -> NDArray[Any]:
        """A value for each folder becomes one for each row."""
        return np.repeat(by_folder, np.diff(self.first_rows))

    def entries(self, rows: Rows) -> list[Entry]:
        folders = map(decode, self.folders.take(self.folder_of(rows)).split())
        names = map(decode, self.names.take(rows).split())
        sizes, *times = (self.columns[name][rows].tolist() for name in NUMBERS)
        return list(map(Entry, folders, names, map(int, sizes), *times))

    def rows_in(self, folder: str) -> Rows:
        raw = encode(folder)
        for number in self._folders_from(fold_path(raw)):
            if self.folders[number] == raw:
                return np.arange(*self.first_rows[number : number + 2])
            if self.folded_folders[number] != fold_path(raw):
                break
        return np.arange(0)

    def rows_under(self, folder: str) -> Rows:
        raw = encode(folder)
        runs = [
            np.arange(*self.first_rows[number : number + 2])
            for number in self._folders_from(fold_path(raw))
            if self.folders[number].startswith(raw)
        ]
        return np.concatenate([np.arange(0), *runs])

    def _folders_from(self, prefix: bytes) -> Iterator[int]:
        folded = self.folded_folders
        for number in range(bisect.bisect_left(folded, prefix), len(folded)):
            if not folded[number].startswith(prefix):
                return
            yield number

    @cached_property
    def path_keys(self) -> NDArray[np.int64]:
        """For each row, what `path_keys` gives for its path. Valid in this process only."""
        return _mix(
            self.spread(line_hashes(self.folders.blocks())), line_hashes(self.names.blocks())
        )


def path_keys(paths: list[bytes]) -> NDArray[np.int64]:
    cuts = [path.rfind(os.sep.encode()) + 1 for path in paths]
    folders = [hash(path[:cut]) for path, cut in zip(paths, cuts, strict=True)]
    names = [hash(path[cut:]) for path, cut in zip(paths, cuts, strict=True)]
    return _mix(np.array(folders, np.int64), np.array(names, np.int64))


def line_hashes(blocks: Iterable[bytes]) -> NDArray[np.int64]:
    hashes = [np.fromiter(map(hash, block.split(b"\n")[:-1]), np.int64) for block in blocks]
    return np.concatenate([np.empty(0, np.int64), *hashes])


def _mix(folders: NDArray[np.int64], names: NDArray[np.int64]) -> NDArray[np.int64]:
    folders *= 1_000_003
    folders ^= names
    return folders


def extension_of(folded_name: bytes) -> bytes:
    return folded_name[folded_name.rfind(b".") + 1 :] if b"." in folded_name else b""


def _number_extensions(folded: Lines) -> tuple[Lines, NDArray[Any]]:
    numbers: defaultdict[bytes, int] = defaultdict(lambda: len(numbers))
    met = np.fromiter(
        (
            numbers[name.rpartition(b".")[2] if 46 in name else b""]
            for block in folded.blocks()
            for name in block.split(b"\n")[:-1]
        ),
        np.int32,
        len(folded),
    )
    extensions = sorted(numbers)
    places = np.empty(len(extensions), np.min_scalar_type(len(extensions)))
    places[[numbers[extension] for extension in extensions]] = np.arange(len(extensions))
    return Lines.of(*(extension + b"\n" for extension in extensions)), places[met]
