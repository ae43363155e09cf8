"""A sparse matrix whose rows can grow in place."""

import threading
from typing import Any, NamedTuple

import numpy as np

from recommender.arrays import Ids, Indices, grown, mapped_zeros
from recommender.workers import lean_kernel, subkernel

# A record array. Kernels read its fields as attributes, which NumPy's types cannot express.
Entries = Any
# Packing holds two copies of the entries for a moment, so threads take turns.
_PACKING = threading.Lock()


class Rows(NamedTuple):
    """What kernels read: row r is entries[start[r]:end[r]]."""

    start: Ids
    end: Ids
    entries: Entries


class GrowingRows:
    """Rows that share one array, each with a little room behind it.

    A row that outgrows its room moves to the array's free tail. When the tail is used up, all
    rows are packed into a new array, which also gives back the space of what was removed.
    """

    def __init__(self, dtype: np.dtype[Any], rooms: Ids | None = None) -> None:
        """Empty rows, with room for `rooms` entries."""
        self._lay_out(dtype, np.zeros(0, np.int64) if rooms is None else rooms)

    def _lay_out(self, dtype: np.dtype[Any], rooms: Ids) -> None:
        self._size, self._used = len(rooms), int(rooms.sum())
        self._start, self._end, self._limit = mapped_zeros((3, self._size * 9 // 8), np.int64)
        self._incoming = mapped_zeros(self._start.shape, np.int32)
        limit = np.cumsum(rooms, out=self._limit[: self._size])
        self._end[: self._size] = np.subtract(limit, rooms, out=self._start[: self._size])
        self._entries = mapped_zeros((self._used + (self._used + self._size) // 8,), dtype)

    def view(self, size: int | None = None) -> Rows:
        """The rows, with empty ones added to make `size`. Valid until the next `reserve`."""
        if size is not None and size > self._size:
            self._size = size
            self._start, self._end, self._limit, self._incoming = (
                grown(array, size)
                for array in (self._start, self._end, self._limit, self._incoming)
            )
        return Rows(self._start[: self._size], self._end[: self._size], self._entries)

    def reserve_each(self, rows: Indices) -> tuple[Indices, Indices]:
        """Make room for an entry for each of `rows`. Returns the distinct rows and their counts."""
        distinct = np.empty(min(len(rows), self._size), np.int32)
        distinct = distinct[: _tally(rows, self._incoming, distinct)]
        counts = self._incoming[distinct]
        self._incoming[distinct] = 0
        self.reserve(distinct, counts)
        return distinct, counts

    def reserve(self, rows: Indices, counts: Indices) -> None:
        """Make room for `counts` more entries in distinct `rows`. The caller moves their ends."""
        cramped = self._end[rows] + counts > self._limit[rows]
        moving = rows[cramped]
        if not len(moving):
            return
        sizes = self._end[moving] - self._start[moving] + counts[cramped]
        rooms = sizes + sizes // 4 + 1
        # A large batch would use up the tail and leave as much behind in holes.
        if 4 * rooms.sum() <= len(self._entries) - self._used:
            self._move_to_tail(moving, rooms)
        else:
            self.pack(rows, counts)

    def pack(self, rows: Indices | slice = slice(0), counts: Indices | int = 0) -> None:
        """Move every row to a new array, with room for `counts` more entries in `rows`."""
        with _PACKING:
            start, end, entries = self.view()
            sizes = end - start
            rooms = sizes.copy()
            rooms[rows] += counts
            rooms += rooms >> 4
            self._lay_out(entries.dtype, rooms)
            _copy(entries, start, sizes, self._entries, self._start)
            self._end[: self._size] += sizes
            del entries

    def take(self, rows: Indices, counts: Indices | None = None) -> tuple[Indices, Entries]:
        """Copies of the last `counts` entries of `rows`, or of all, and the row of each."""
        end = self._end[rows]
        start = self._start[rows] if counts is None else end - counts
        sizes = end - start
        taken = np.empty(sizes.sum(), self._entries.dtype)
        _copy(self._entries, start, sizes, taken, sizes.cumsum() - sizes)
        return np.repeat(rows, sizes), taken

    def clear(self, rows: Indices) -> None:
        self._end[rows] = self._start[rows]

    def _move_to_tail(self, rows: Indices, rooms: Ids) -> None:
        limit = self._used + rooms.cumsum()
        start, sizes = limit - rooms, self._end[rows] - self._start[rows]
        _copy(self._entries, self._start[rows], sizes, self._entries, start)
        self._start[rows], self._end[rows], self._limit[rows] = start, start + sizes, limit
        self._used = int(limit[-1])


@subkernel
def unsigned(index: Any) -> Any:
    """An index that Numba need not test for being negative, which matters in inner loops."""
    return np.uint64(index)


def _copy(source: Entries, start: Ids, sizes: Ids, target: Entries, target_start: Ids) -> None:
    # As 32-bit words, so that one compiled loop serves every kind of entry.
    words = source.itemsize // 4
    _copy_words(source.view(np.int32), start, sizes, target.view(np.int32), target_start, words)


@lean_kernel
def _copy_words(
    source: Indices, start: Ids, sizes: Ids, target: Indices, to: Ids, words: int
) -> None:
    for row in range(len(sizes)):
        read, write = start[row] * words, to[row] * words
        for word in range(sizes[row] * words):
            target[unsigned(write + word)] = source[unsigned(read + word)]


@lean_kernel
def _tally(rows: Indices, counts: Indices, distinct: Indices) -> int:
    found = 0
    for row in rows:
        if not counts[row]:
            distinct[found] = row
            found += 1
        counts[row] += 1
    return found
