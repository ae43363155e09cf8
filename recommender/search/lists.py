"""Each member's best members so far, unsorted, and what is known about everybody left out.

A list keeps dot products, so it stays true when a member in it likes something unrelated. Whoever
is left out was under the list's floor when last measured, and has not since risen to its ceiling.
So while `wanted` members of a list reach the ceiling, its best `wanted` are the neighbourhood.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ids, Indices, mapped_zeros
from recommender.rows import Entries, unsigned
from recommender.search.selection import ANY_ID, NO_FLOOR, Sizes, clears, trim
from recommender.search.simd import prefetch
from recommender.workers import lean_kernel, subkernel

# A member's header. `slot` is their row of `others` and `dots`, or -1 outside the engine's share.
HEAD = np.dtype(
    [
        ("slot", np.int32),
        ("size", np.int32),
        ("floor", np.float32),
        ("ceiling", np.float32),
        ("floor_id", np.int64),
    ],
    align=True,
)
# News for a list: add `dot` to the entry at `place` or, at OFFER, `other`'s whole dot product.
NOTE = np.dtype(
    [("owner", np.int32), ("other", np.int32), ("place", np.int32), ("dot", np.float32)], align=True
)
OFFER = -1
# What `review` finds out about a list.
HOLDS, SHOWS, SHORT = 1, 2, 4

Flags = NDArray[np.bool_]


class Lists(NamedTuple):
    heads: Entries
    others: Indices
    dots: Floats
    sizes: Sizes

    @classmethod
    def empty(cls, sizes: Sizes) -> "Lists":
        return cls(
            np.zeros(0, HEAD), np.zeros((0, 0), np.int32), np.zeros((0, 0), np.float32), sizes
        )

    def extended(self, owned: Flags) -> "Lists":
        """With headers for more members, and empty lists for those of them who are `owned`."""
        heads = np.zeros(len(owned), HEAD)
        first = self.heads["slot"].max(initial=-1) + 1
        heads["slot"] = np.where(owned, first + owned.cumsum() - 1, -1)
        heads["floor"] = heads["ceiling"] = np.where(owned, NO_FLOOR, np.inf)
        heads["floor_id"] = ANY_ID
        heads = np.concatenate([self.heads, heads])
        slots, (rows, width) = first + owned.sum(), self.others.shape
        if slots <= rows and width >= min(self.sizes.room, len(heads)):
            return self._replace(heads=heads)
        shape = (2 * slots, min(self.sizes.room, len(heads) * 5 // 4))
        others, dots = mapped_zeros(shape, np.int32), mapped_zeros(shape, np.float32)
        others[:first, :width], dots[:first, :width] = self.others[:first], self.dots[:first]
        return Lists(heads, others, dots, self.sizes)


@subkernel
def place_of(lists: Lists, owner: int, other: int) -> int:
    """Where `other` is in the owner's list, or -1."""
    head = lists.heads[owner]
    others, wanted, found = lists.others[head.slot], np.int32(other), 0
    for place in range(head.size):
        found += (place + 1) * (others[unsigned(place)] == wanted)
    return found - 1


@subkernel
def prefetch_list(lists: Lists, owner: int) -> None:
    head = lists.heads[owner]
    for place in range(0, head.size, 16):
        prefetch(lists.others, head.slot * lists.others.shape[1] + place)


@lean_kernel
def take_additions(lists: Lists, notes: Entries) -> None:
    for note in notes:
        if note.place != OFFER:
            lists.dots[lists.heads[note.owner].slot, note.place] += note.dot


@lean_kernel
def take_offers(lists: Lists, notes: Entries, scale: Floats, ids: Ids, scratch: Ids) -> None:
    for number in range(len(notes)):
        prefetch_list(lists, notes[min(number + 4, len(notes) - 1)].owner)
        note = notes[number]
        if note.place != OFFER:
            continue
        head = lists.heads[note.owner]
        others, dots = lists.others[head.slot], lists.dots[head.slot]
        place = place_of(lists, note.owner, note.other)
        if place >= 0:
            dots[place] = note.dot
        elif clears(note.dot * scale[note.other], ids[note.other], head.floor, head.floor_id):
            others[head.size], dots[head.size] = note.other, note.dot
            head.size += 1
            if head.size == lists.sizes.room:
                floor = (head.floor, head.floor_id)
                head.size, floor = trim(others, dots, floor, scale, ids, lists.sizes, scratch)
                head.ceiling = floor[0] + (head.ceiling - head.floor)
                head.floor, head.floor_id = floor


@lean_kernel
def drop(lists: Lists, owners: Indices, leaving: Flags) -> None:
    for owner in owners:
        head = lists.heads[owner]
        others, dots = lists.others[head.slot], lists.dots[head.slot]
        for place in range(head.size - 1, -1, -1):
            if leaving[unsigned(others[unsigned(place)])]:
                head.size -= 1
                others[place], dots[place] = others[head.size], dots[head.size]


@lean_kernel
def review(
    lists: Lists,
    owners: Indices,
    moved: Flags,
    scale: Floats,
    ids: Ids,
    thorough: bool,
    findings: NDArray[np.uint8],
) -> None:
    """Find whether each list HOLDS a moved member, SHOWS one among its best, or has run SHORT.

    Unless `thorough`, a list that holds no moved member is not looked at further.
    """
    for number in range(len(owners)):
        prefetch_list(lists, owners[min(number + 2, len(owners) - 1)])
        head = lists.heads[owners[number]]
        others, dots = lists.others[head.slot, : head.size], lists.dots[head.slot, : head.size]
        best = np.float32(0)
        for place in range(len(others)):
            if moved[unsigned(others[place])]:
                best = max(best, dots[place] * scale[others[place]])
        if not (best or thorough):
            continue
        better, safe, ceiling = 0, 0, head.ceiling
        for place in range(len(others)):
            key = dots[place] * scale[unsigned(others[place])]
            better += key > best
            safe += key >= ceiling
            if key == ceiling and ceiling == head.floor:
                safe -= ids[others[place]] > head.floor_id
        shows = best > 0 and better < lists.sizes.wanted
        short = safe < lists.sizes.wanted and head.floor > NO_FLOOR
        findings[number] = HOLDS * (best > 0) + SHOWS * shows + SHORT * short
