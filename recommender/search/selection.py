"""Keeping roughly the best so many of some candidates, without sorting them.

A candidate is a member and a dot product. Its key is the dot product over the member's norm, so
keys order one list just as similarities do. Equal keys go by id, the smallest first.
"""

from typing import Any, NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Indices
from recommender.rows import unsigned
from recommender.workers import subkernel

# The least key there can be. A list with this floor holds everybody who shares a like.
NO_FLOOR = np.finfo(np.float32).tiny
# Numba would compile each function that is handed a plain constant a second time, for that value.
ANY_ID: Any = np.int64(2**63 - 1)


class Sizes(NamedTuple):
    """A list must hold `wanted` members and has room for `room`; the rest are spares.

    A fresh list holds `least` to `most`, of whom `safe` to `safe_most` reach its ceiling.
    """

    wanted: int
    safe: int
    safe_most: int
    least: int
    most: int
    room: int

    @classmethod
    def of(cls, neighbors: int, spares: int) -> "Sizes":
        shares = (0, 0.2, 0.35, 0.65, 0.85, 1)
        return cls._make(neighbors + int(spares * share) for share in shares)


@subkernel
def to_bits(key: Any) -> Any:
    """Positive floats sort as their bits do, and integers can be halved in a bounded time."""
    return np.int64(np.float32(key).view(np.int32))


@subkernel
def from_bits(bits: Any) -> Any:
    return np.int32(bits).view(np.float32)


@subkernel
def clears(key: Any, member_id: int, floor: Any, floor_id: int) -> bool:
    return (key > floor) | ((key == floor) & (member_id <= floor_id))


@subkernel
def find_cut(values: Ids, least: int, most: int) -> tuple[int, int]:
    """A value that `least` to `most` of `values` reach (more only if tied), and how many do.

    Halving the range and counting vectorises, and so beats a heap or a quickselect.
    """
    low, high, reached = values[0], values[0], len(values)
    for place in range(len(values)):
        low, high = min(low, values[place]), max(high, values[place])
    while reached > most and low < high:
        middle = high - (high - low) // 2
        count = 0
        for place in range(len(values)):
            count += values[place] >= middle
        if count < least:
            high = middle - 1
        else:
            low, reached = middle, count
    return low, reached


@subkernel
def trim(
    others: Indices,
    dots: Floats,
    floor: tuple[Any, int],
    scale: Floats,
    ids: Ids,
    sizes: Sizes,
    scratch: Ids,
) -> tuple[int, tuple[Any, int]]:
    """Raise the floor until at most `sizes.most` candidates clear it, and move them to the front.

    Returns their count and the floor. `scratch` is twice as long as `others`, and is left holding
    the bits of their keys.
    """
    count = len(others)
    keys, tied = scratch[:count], scratch[count:]
    for place in range(count):
        keys[place] = to_bits(dots[place] * scale[unsigned(others[place])])
    if count <= sizes.most:
        return count, floor
    cut, reached = find_cut(keys, sizes.least, sizes.most)
    cut_id = ANY_ID
    if reached > sizes.most:
        ties = 0
        for place in range(count):
            if keys[place] == cut:
                tied[ties] = -ids[others[place]]
                ties += 1
        above = reached - ties
        cut_id = -find_cut(tied[:ties], sizes.least - above, sizes.most - above)[0]
    if clears(from_bits(cut), cut_id, floor[0], floor[1]):
        floor = (from_bits(cut), cut_id)
    cut, cut_id, kept = to_bits(floor[0]), floor[1], 0
    for place in range(count):
        key, other, dot = keys[place], others[place], dots[place]
        keys[unsigned(kept)], others[unsigned(kept)], dots[unsigned(kept)] = key, other, dot
        kept += key > cut
        if key == cut:
            kept += ids[other] <= cut_id
    return kept, floor
