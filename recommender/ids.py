"""Dense indices for opaque 63-bit ids."""

import numpy as np

from recommender.arrays import Ids, Indices, mapped_zeros
from recommender.workers import lean_kernel


class IdIndex:
    """Numbers ids 0, 1, 2… as they first appear. An id keeps its index for good."""

    def __init__(self) -> None:
        self._size = 0
        self._ids = np.empty(32, np.int64)
        # An open-addressing hash table of indices, at most half full.
        self._table = np.full(64, -1, np.int32)

    def __len__(self) -> int:
        return self._size

    @property
    def ids(self) -> Ids:
        """The id at each index."""
        return self._ids[: self._size]

    def find(self, ids: Ids) -> Indices:
        """The index of each id, or -1 where it is unknown."""
        return self._look_up(ids, add=False)

    def add(self, ids: Ids) -> Indices:
        """The index of each id, numbering those that are new."""
        return self._look_up(ids, add=True)

    def _look_up(self, ids: Ids, *, add: bool) -> Indices:
        ids = np.require(ids, np.int64, ["C", "W"])
        indices = np.empty(len(ids), np.int32)
        done = 0
        while True:
            count, self._size = _look_up(
                self._table, self._ids, self._size, ids[done:], indices[done:], add
            )
            done += count
            if done == len(ids):
                return indices
            self._double()

    def _double(self) -> None:
        known = self.ids
        self._size = 0
        self._ids = mapped_zeros((2 * len(known),), np.int64)
        self._table = mapped_zeros((4 * len(known),), np.int32)
        self._table[:] = -1
        self.add(known)


@lean_kernel
def _look_up(
    table: Indices, known: Ids, size: int, ids: Ids, indices: Indices, add: bool
) -> tuple[int, int]:
    """Fill `indices` until `known` is full. Returns how many were filled, and the new size."""
    mask = len(table) - 1
    for position in range(len(ids)):
        wanted = ids[position]
        # Snowflake ids differ mostly in their middle bits, so all bits are mixed into the slot.
        mixed = (wanted ^ (wanted >> 31)) * 0x2545F4914F6CDD1D
        slot = (mixed >> 32) & mask
        while table[slot] >= 0 and known[table[slot]] != wanted:
            slot = (slot + 1) & mask
        if add and table[slot] < 0:
            if size == len(known):
                return position, size
            known[size] = wanted
            table[slot] = size
            size += 1
        indices[position] = table[slot]
    return len(ids), size
