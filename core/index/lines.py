"""Many short texts in one buffer, a line each, and the scans that run over it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import stringzilla as sz
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Rows = NDArray[np.integer[Any]]

NEWLINE = 10
# Work is done a block at a time, so that it stays in the processor's cache and takes little memory.
BLOCK_ROWS = 16384
# A hit costs stringzilla about as much as this many bytes cost numpy.
SPARSE_BYTES = 3000


class Lines:
    """The buffer starts with a newline, so that "\\nab" finds the lines that start with "ab"."""

    def __init__(self, data: NDArray[np.uint8], starts: Rows | None = None) -> None:
        self.data = data
        self.starts = np.flatnonzero(data == NEWLINE) + 1 if starts is None else starts
        """Where each line starts, and after them the buffer's length."""
        self._view = data.data

    @classmethod
    def of(cls, *ended_lines: bytes) -> "Lines":
        return cls(np.frombuffer(b"".join([b"\n", *ended_lines]), np.uint8))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> bytes:
        return bytes(self._view[self.starts[row] : self.starts[row + 1] - 1])

    def block(self, first: int, end: int) -> bytes:
        """These rows, each with its newline."""
        return bytes(self._view[self.starts[first] : self.starts[min(end, len(self))]])

    def blocks(self) -> Iterator[bytes]:
        return (self.block(row, row + BLOCK_ROWS) for row in range(0, len(self), BLOCK_ROWS))

    def take(self, rows: Rows) -> "Lines":
        sources = self.starts[rows].astype(np.int64)
        lengths = self.starts[rows + 1] - sources
        starts = np.concatenate([[1], np.cumsum(lengths) + 1])
        places = np.repeat(sources - starts[:-1], lengths)
        places += np.arange(1, starts[-1])
        data = np.empty(starts[-1], np.uint8)
        data[0] = NEWLINE
        self.data.take(places, out=data[1:], mode="clip")
        return Lines(data, starts)

    def split(self) -> list[bytes]:
        return self.block(0, len(self)).split(b"\n")[:-1]

    def order(self) -> Rows:
        """The rows as a stable sort would leave them."""
        order = np.empty(len(self), np.uintp)
        if len(self):
            sz.Str(self._view[1:-1]).split(b"\n").argsort(out=order)
        return order.astype(np.int32)

    def holding(self, needle: bytes) -> Mask:
        """Which lines hold `needle`. A newline at either end of it ties it to that end."""
        found = np.zeros(len(self), bool)
        find, places, at = sz.Str(self._view).find, list[int](), -1
        while (at := find(needle, at + 1)) >= 0:
            places.append(at)
            if len(places) > 50 + at // SPARSE_BYTES:
                self._scan_densely(needle, found)
                return found
        found[self._rows_at(np.array(places, np.int64) + (needle[0] == NEWLINE))] = True
        return found

    def matching(self, regex: Any) -> Mask:
        found = np.zeros(len(self), bool)
        if len(self):
            places = [match.start() for match in regex.finditer(bytes(self._view[1:-1]))]
            found[self._rows_at(np.array(places, np.int64) + 1)] = True
        return found

    def _rows_at(self, places: Rows) -> Rows:
        return np.searchsorted(self.starts, places.astype(self.starts.dtype), "right") - 1

    def _scan_densely(self, needle: bytes, found: Mask) -> None:
        """Compare the needle's two rarest bytes everywhere, and its others where those fit."""
        sample = self.data[:: max(1, len(self.data) // 4000)]
        counts = np.bincount(sample, minlength=256)
        rarest = sorted(range(len(needle)), key=lambda place: counts[needle[place]])
        for row in range(0, len(self), BLOCK_ROWS):
            starts = self.starts[row : row + BLOCK_ROWS + 1]
            block = self.data[starts[0] - 1 : starts[-1]]
            if (room := len(block) - len(needle) + 1) <= 0:
                continue
            fits = block[rarest[0] : rarest[0] + room] == needle[rarest[0]]
            for place in rarest[1:2]:
                fits &= block[place : place + room] == needle[place]
            places = np.flatnonzero(fits)
            for place in rarest[2:]:
                places = places[block[place:].take(places) == needle[place]]
            places += int(starts[0]) - (needle[0] != NEWLINE)
            found[row - 1 + np.searchsorted(starts, places.astype(starts.dtype), "right")] = True
