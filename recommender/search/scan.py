"""Measuring one member against everybody, by walking from each liked tweet to its likers."""

from typing import Any, NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Indices
from recommender.rows import Entries, unsigned
from recommender.search.likes import Likes
from recommender.search.lists import OFFER, Lists
from recommender.search.selection import ANY_ID, NO_FLOOR, find_cut, from_bits, to_bits, trim
from recommender.search.simd import (
    BLOCK,
    STRIDE,
    add_stride,
    clear_block,
    keep_greater,
    lowest_bit,
    prefetch,
    reaching,
)
from recommender.workers import lean_kernel, subkernel

# The sample should hold about SAMPLED of a list's members. Guessing the floor at the RANK-th best
# lets twice as many through as needed, and is too high for a few lists in a hundred.
SAMPLED, RANK = 6, 10
# How many likers ahead of the walk are fetched.
AHEAD = 4 * STRIDE


class Scratch(NamedTuple):
    """One thread's working space. `sums` has a dot product for each member, and rests at zero."""

    sums: Floats
    others: Indices
    dots: Floats
    keys: Ids
    lanes: Floats
    blocks: Indices

    @classmethod
    def of(cls, likes: Likes, lists: Lists) -> "Scratch":
        padded, room = len(likes.scale), 4 * lists.others.shape[1] + BLOCK
        sums = np.zeros(padded + 16, np.float32)
        # Blocks that start on a cache line are swept faster.
        sums = sums[-sums.ctypes.data % 64 // 4 :][:padded]
        others, blocks = np.empty(room, np.int32), np.empty(padded // BLOCK, np.int32)
        dots, lanes = np.empty(room, np.float32), np.empty(BLOCK, np.float32)
        return cls(sums, others, dots, np.empty(2 * room, np.int64), lanes, blocks)


@lean_kernel
def scan(
    likes: Likes,
    lists: Lists,
    members: Indices,
    efforts: Ids,
    scratch: Scratch,
    openness: Floats,
    notes: Entries,
) -> tuple[int, int]:
    """Make these members' lists afresh, and record in `efforts` the steps that each took.

    Given room for `notes`, also offer each member to the lists whose floor they reach; `openness`
    is 1 / each list's floor. Stops when notes may run out. Returns the members and notes done.
    """
    noted = 0
    for number in range(len(members)):
        if 0 < len(notes) < noted + len(likes.scale):
            return number, noted
        member = members[number]
        guessing, offering = True, len(notes) > 0
        while True:
            steps = _accumulate(likes, member, scratch.sums)
            if offering and steps:
                noted += _offer(likes, member, scratch.sums, openness, notes[noted:])
            if _fill(likes, lists, member, steps, guessing, scratch):
                break
            guessing = offering = False
        efforts[number] = steps
    return len(members), noted


@subkernel
def _accumulate(likes: Likes, member: int, sums: Floats) -> int:
    own, (start, end, likers) = likes.by_member.entries, likes.by_tweet
    last, steps = likes.by_member.end[member] - 1, 0
    for like in range(likes.by_member.start[member], last + 1):
        # Most tweets have few likers, so fetching their rows is most of the wait.
        prefetch(start, own[unsigned(min(like + 8, last))].other)
        prefetch(end, own[unsigned(min(like + 8, last))].other)
        soon = start[own[unsigned(min(like + 4, last))].other]
        for ahead in range(0, AHEAD, STRIDE):
            prefetch(likers, soon + ahead)
        tweet, weight = own[unsigned(like)].other, own[unsigned(like)].weight
        place, stop = start[tweet], end[tweet]
        steps += stop - place
        while place + STRIDE <= stop:
            prefetch(likers, place + AHEAD)
            add_stride(sums, likers, place, weight)
            place += STRIDE
        while place < stop:
            liker = likers[unsigned(place)]
            sums[liker.other] += weight * liker.weight
            place += 1
    sums[member] = 0
    return steps


@subkernel
def _offer(likes: Likes, member: int, sums: Floats, openness: Floats, notes: Entries) -> int:
    # A little under the norm, so that rounding hides nobody. The list makes the exact test.
    bar, count = np.float32(0.9999) / likes.scale[member], 0
    for first in range(0, len(sums), BLOCK):
        mask = reaching(sums, openness, first, bar)
        while mask:
            note, owner = notes[count], first + lowest_bit(mask)
            note.owner, note.other, note.place, note.dot = owner, member, OFFER, sums[owner]
            mask &= mask - 1
            count += 1
    return count


@subkernel
def _guess_floor(scale: Floats, least: int, scratch: Scratch) -> Any:
    """A key that a little over `least` members will reach, from a sample of the blocks."""
    sums, lanes, keys = scratch.sums, scratch.lanes, scratch.keys[:BLOCK]
    for lane in range(BLOCK):
        lanes[lane] = NO_FLOOR
    for first in range(0, len(sums), BLOCK * max(least // SAMPLED, 1)):
        keep_greater(lanes, sums, scale, first)
    for lane in range(BLOCK):
        keys[lane] = to_bits(lanes[lane])
    return from_bits(find_cut(keys, np.int64(RANK), np.int64(RANK))[0])


@subkernel
def _list_blocks(likes: Likes, member: int, blocks: Indices) -> None:
    """The block of each of a member's co-likers, repeats and all."""
    count = 0
    for like in range(likes.by_member.start[member], likes.by_member.end[member]):
        tweet = likes.by_member.entries[like].other
        for place in range(likes.by_tweet.start[tweet], likes.by_tweet.end[tweet]):
            blocks[count] = likes.by_tweet.entries[place].other // BLOCK
            count += 1


@subkernel
def _fill(
    likes: Likes, lists: Lists, member: int, steps: int, guessing: bool, scratch: Scratch
) -> bool:
    """Move the best sums to the member's list and clear them all. False if the guess was high."""
    sums, others, dots, keys, _, blocks = scratch
    scale, ids, sizes, head = likes.scale, likes.ids, lists.sizes, lists.heads[member]
    guess = NO_FLOOR if head.slot >= 0 else np.float32(np.inf)
    if guessing and head.slot >= 0 and min(steps, len(sums) // 2) > 3 * sizes.room:
        guess = _guess_floor(scale, sizes.least, scratch)
    sparse = 2 * steps < len(blocks)
    if sparse:
        _list_blocks(likes, member, blocks)
    floor, count, block = (guess, ANY_ID), 0, 0
    stop = steps if sparse else len(blocks)
    while True:
        while block < stop and count + BLOCK <= len(others):
            first = BLOCK * (blocks[unsigned(block)] if sparse else block)
            mask = reaching(sums, scale, first, floor[0])
            while mask:
                other = unsigned(first + lowest_bit(mask))
                mask &= mask - 1
                if sums[other] * scale[other] > floor[0] or ids[other] <= floor[1]:
                    others[unsigned(count)], dots[unsigned(count)] = other, sums[other]
                    count += 1
            clear_block(sums, first)
            block += 1
        count, floor = trim(others[:count], dots[:count], floor, scale, ids, sizes, keys)
        if block == stop:
            break
    if head.slot < 0:
        return True
    head.size, head.floor, head.floor_id, head.ceiling = count, floor[0], floor[1], floor[0]
    for place in range(count):
        lists.others[head.slot, place], lists.dots[head.slot, place] = others[place], dots[place]
    if floor[0] == NO_FLOOR:
        return True
    if count > sizes.safe_most:
        head.ceiling = from_bits(find_cut(keys[:count], sizes.safe, sizes.safe_most)[0])
    return count >= sizes.safe_most
