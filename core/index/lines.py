"""Many short texts in one buffer, a line each, and the scans that run over it."""

from collections.abc import Iterator
from itertools import islice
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
SPARSE_BYTES = 300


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
        sources, ends = self.starts[rows], self.starts[rows + 1]
        lengths = ends - sources
        starts = np.concatenate([[1], np.cumsum(lengths) + 1])
        width = int(lengths.max(initial=0))
        if 0 < width < 256 and sources.max() + width <= len(self.data):
            # Copy a window of equal width from each row's start, then drop what overshoots.
            shape = len(self.data) - width + 1
            windows = np.ndarray(shape, f"V{width}", self.data, strides=(1,))[sources]
            own = np.arange(width, dtype=np.uint8) < lengths.astype(np.uint8)[:, None]
            text = windows.view(np.uint8)[own.ravel()].tobytes()
        else:
            slices = map(slice, sources.tolist(), ends.tolist())
            text = b"".join(map(self._view.__getitem__, slices))
        return Lines(np.frombuffer(b"\n" + text, np.uint8), starts)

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
        if len(needle) > 1 and needle[0] == needle[-1] == NEWLINE:
            # Two such hits in a row would share a newline, and a split sees only the first.
            return self.holding(needle[:-1]) & (np.diff(self.starts) == len(needle) - 1)
        found = np.zeros(len(self), bool)
        most = 100 + len(self.data) // SPARSE_BYTES
        pieces = islice(sz.Str(self._view).split_iter(needle), most)
        gaps = np.fromiter(map(len, pieces), np.int64)
        if len(gaps) == most:
            self._scan_densely(needle, found)
        else:
            places = np.cumsum(gaps[:-1] + len(needle)) - len(needle) + (needle[0] == NEWLINE)
            found[self._rows_at(places[places < len(self.data)])] = True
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
