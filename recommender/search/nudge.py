"""Taking in a member's new likes without reading their history.

A new like raises the member's dot products with the tweet's earlier likers only. Where a list
holds such a pair, the rise is added. Where it does not, the pair's rise since the member's last
scan is small as a rule, and cannot have lifted it from the list's floor to its ceiling. Only the
few pairs for which that fails are measured. The work is charged to the member's credit, the cost
of their last scan; once that is spent they are scanned again.
"""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.rows import Entries, unsigned
from recommender.search.likes import Likes
from recommender.search.lists import OFFER, Lists, place_of, prefetch_list
from recommender.workers import lean_kernel, subkernel

# `unscanned` likes at the end of a member's row came after their last scan, `fresh` of them now.
LEDGER = np.dtype([("credit", np.int64), ("unscanned", np.int32), ("fresh", np.int32)], align=True)
# Either member of a pair may use up just under half of the way from floor to ceiling.
ALLOWANCE = 0.49
# What it costs to look a member up in another's list, in steps of a scan.
LOOKUP_STEPS = 32
# Enough that most tweets find theirs empty, and few enough to stay in the cache.
BUCKETS = 2**16


class Rises(NamedTuple):
    """One thread's working space. `fresh`, `earlier` and `buckets` rest at zero.

    fresh, earlier: by member, the rise of the dot product now, and before now since the last scan
    buckets, chain: a hash table from a tweet to its place, counted from 1, in the member's likes
    """

    fresh: Floats
    earlier: Floats
    touched: Indices
    buckets: Indices
    chain: Indices

    @classmethod
    def of(cls, likes: Likes, members: Indices) -> "Rises":
        start, end, _ = likes.by_member
        longest = (end[members] - start[members]).max(initial=0)
        fresh, earlier = np.zeros((2, len(likes.ids)), np.float32)
        touched, chain = np.empty(len(likes.ids), np.int32), np.empty(longest, np.int32)
        return cls(fresh, earlier, touched, np.zeros(BUCKETS, np.int32), chain)


@lean_kernel
def nudge(
    likes: Likes, lists: Lists, members: Indices, ledger: Entries, rises: Rises, notes: Entries
) -> tuple[int, int]:
    """Write the notes for these members, but none for one whose credit goes below zero.

    Stops when notes may run out. Returns the members and notes done.
    """
    noted = 0
    for number in range(len(members)):
        if len(notes) < noted + 2 * len(likes.scale):
            return number, noted
        member = members[number]
        account = ledger[member]
        touched = rises.touched[: _add_up_rises(likes, member, account, rises)]
        count = _write_notes(likes, lists, member, account, touched, rises, notes[noted:])
        for other in touched:
            rises.fresh[other] = rises.earlier[other] = 0
        if account.credit >= 0:
            _measure_offers(likes, member, notes[noted : noted + count], rises)
            noted += count
    return len(members), noted


@subkernel
def _add_up_rises(likes: Likes, member: int, account: Entries, rises: Rises) -> int:
    """Returns how many members the fresh likes touch."""
    start, end, entries = likes.by_tweet
    count = 0
    for age in range(account.unscanned):
        like = likes.by_member.entries[likes.by_member.end[member] - 1 - age]
        likers = entries[start[like.other] : end[like.other]]
        for liker in likers:
            # A shared like is counted once, by whichever member came later in the tweet's row.
            if liker.other == member:
                break
            if age < account.fresh:
                if not rises.fresh[liker.other]:
                    rises.touched[count] = liker.other
                    count += 1
                rises.fresh[liker.other] += like.weight * liker.weight
            elif rises.fresh[liker.other]:
                rises.earlier[liker.other] += like.weight * liker.weight
        account.credit -= len(likers)
        if account.credit < 0:
            break
    return count


@subkernel
def _write_notes(
    likes: Likes,
    lists: Lists,
    member: int,
    account: Entries,
    touched: Indices,
    rises: Rises,
    notes: Entries,
) -> int:
    account.credit -= LOOKUP_STEPS * len(touched)
    count = 0
    for number in range(len(touched)):
        if account.credit < 0:
            break
        prefetch_list(lists, touched[min(number + 4, len(touched) - 1)])
        partner, doubtful = touched[number], False
        rise = rises.fresh[partner] + rises.earlier[partner]
        for side in range(2):
            owner, other = (partner, member) if side else (member, partner)
            head = lists.heads[owner]
            if head.slot < 0:
                continue
            place = place_of(lists, owner, other)
            if place == OFFER:
                if rise * likes.scale[other] < ALLOWANCE * (head.ceiling - head.floor):
                    continue
                doubtful = True
            note = notes[count]
            note.owner, note.other, note.place, note.dot = owner, other, place, rises.fresh[partner]
            count += 1
        if doubtful:
            account.credit -= likes.by_member.end[partner] - likes.by_member.start[partner]
    return count


@subkernel
def _measure_offers(likes: Likes, member: int, notes: Entries, rises: Rises) -> None:
    """Give each offer its pair's whole dot product."""
    start, end, entries = likes.by_member
    own, buckets, chain = entries[start[member] : end[member]], rises.buckets, rises.chain
    measured, dot = -1, np.float32(0)
    for note in notes:
        if note.place != OFFER:
            continue
        if measured < 0:
            for place in range(len(own)):
                bucket = own[place].other % BUCKETS
                chain[place], buckets[bucket] = buckets[bucket], place + 1
        partner = note.owner + note.other - member
        if partner != measured:
            measured, dot = partner, np.float32(0)
            for place in range(start[partner], end[partner]):
                like = entries[unsigned(place)]
                match = buckets[like.other % BUCKETS]
                while match:
                    if own[match - 1].other == like.other:
                        dot += like.weight * own[match - 1].weight
                    match = chain[match - 1]
        note.dot = dot
    if measured >= 0:
        for like in own:
            buckets[like.other % BUCKETS] = 0
