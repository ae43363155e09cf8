"""Votes filed in rows, by member or by tweet: at most one for a pair, oldest first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ids, Indices
from recommender.rows import Entries, GrowingRows, Rows
from recommender.workers import lean_kernel, subkernel

VOTE = np.dtype(
    [("time", np.int64), ("other", np.int32), ("value", np.int8), ("taste_only", np.bool_)],
    align=True,
)


class Votes(NamedTuple):
    """Votes as columns. Members and tweets are dense indices."""

    member: Indices
    tweet: Indices
    value: NDArray[np.int8]
    time: Ids
    taste_only: NDArray[np.bool_]

    @classmethod
    def of(cls, members: Indices, entries: Entries) -> "Votes":
        """From entries that were filed by member."""
        fields = ("other", "value", "time", "taste_only")
        return cls(members, *(entries[field].copy() for field in fields))

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.integer]) -> "Votes":
        return Votes._make(column[chosen] for column in self)

    def swapped(self) -> "Votes":
        """The same votes, to be filed by tweet."""
        return self._replace(member=self.tweet, tweet=self.member)


def joined(*parts: Votes) -> Votes:
    return Votes._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


NO_VOTES = Votes.of(np.zeros(0, np.int32), np.zeros(0, VOTE))


class Outcome(NamedTuple):
    """What a batch did: standing votes that it ended, and its own that now stand or withdraw."""

    removed: Votes
    added: Votes
    withdrawals: Votes


def append_votes(rows: GrowingRows, votes: Votes) -> tuple[Indices, Indices]:
    """Put each vote at the end of its row. Returns the rows, and how many each got."""
    touched, fresh = rows.reserve_each(votes.member)
    _append(rows.view(), *votes)
    return touched, fresh


def file_votes(rows: GrowingRows, votes: Votes, other_ids: Ids, overwrite: bool) -> Outcome:
    """Merge a batch into the rows. `other_ids` order the entries of equal time."""
    touched, fresh = append_votes(rows, votes)
    view = rows.view()
    places = np.empty(len(other_ids), np.int64)
    losers = _mark_losers(view, touched, fresh, places, overwrite)
    outcome = Outcome(NO_VOTES, votes, NO_VOTES)
    if leaving := losers + len(votes.value) - np.count_nonzero(votes.value):
        owners, entries = np.empty(leaving, np.int32), np.empty(leaving, VOTE)
        count = _drop_losers(view, touched, fresh, owners, entries)
        left = Votes.of(owners[:count], entries[:count])
        added = Votes.of(*rows.take(touched, fresh))
        outcome = Outcome(left.where(left.value != 0), added, left.where(left.value == 0))
    _restore_order(view, touched, fresh, other_ids, np.empty(fresh.max(initial=1), VOTE))
    return outcome


@lean_kernel
def _append(
    rows: Rows,
    owners: Indices,
    others: Indices,
    values: NDArray[np.int8],
    times: Ids,
    taste_only: NDArray[np.bool_],
) -> None:
    _, end, entries = rows
    for vote in range(len(owners)):
        entry = entries[end[owners[vote]]]
        end[owners[vote]] += 1
        entry.time, entry.other = times[vote], others[vote]
        entry.value, entry.taste_only = values[vote], taste_only[vote]


@lean_kernel
def _mark_losers(rows: Rows, touched: Indices, fresh: Indices, places: Ids, overwrite: bool) -> int:
    """Of several votes on one pair, flip the bits of `other` in all but the winner.

    `places` holds where each pair's fresh winner is. It needs no clearing, as a place is believed
    only if the entry there agrees.
    """
    start, end, entries = rows
    losers = 0
    for number in range(len(touched)):
        stop = end[touched[number]]
        first = stop - fresh[number]
        least, most = len(places), 0
        for place in range(first, stop):
            entry = entries[place]
            other = entry.other
            least, most = min(least, other), max(most, other)
            rival = places[other]
            if first <= rival < place and entries[rival].other == other:
                losers += 1
                if not overwrite and entry.time < entries[rival].time:
                    entry.other = ~other
                    continue
                entries[rival].other = ~other
            places[other] = place
        for place in range(start[touched[number]], first):
            old = entries[place]
            if not least <= old.other <= most:
                continue
            rival = places[old.other]
            if first <= rival < stop and entries[rival].other == old.other:
                losers += 1
                new = entries[rival]
                same = new.value == old.value and new.taste_only == old.taste_only
                if (same and new.time == old.time) or (not overwrite and new.time < old.time):
                    new.other = ~new.other
                else:
                    old.other = ~old.other
    return losers


@lean_kernel
def _drop_losers(
    rows: Rows, touched: Indices, fresh: Indices, owners: Indices, left: Entries
) -> int:
    """Close up the rows, and copy to `left` the old votes that lost and withdrawals that won."""
    start, end, entries = rows
    count = 0
    for number in range(len(touched)):
        row = touched[number]
        first, kept = end[row] - fresh[number], start[row]
        for place in range(start[row], end[row]):
            entry = entries[place]
            if entry.other >= 0 and entry.value:
                entries[kept] = entry
                kept += 1
                continue
            if place < first:
                entry.other = ~entry.other
            else:
                fresh[number] -= 1
            if entry.other >= 0:
                owners[count], left[count] = row, entry
                count += 1
        end[row] = kept
    return count


@subkernel
def _is_after(one: Entries, another: Entries, ids: Ids) -> bool:
    if one.time != another.time:
        return one.time > another.time
    return ids[one.other] > ids[another.other]


@lean_kernel
def _restore_order(rows: Rows, touched: Indices, fresh: Indices, ids: Ids, spare: Entries) -> None:
    """Sort each row's fresh entries, then merge them into the old ones from the back."""
    start, end, entries = rows
    for number in range(len(touched)):
        row, count = touched[number], fresh[number]
        stop = end[row]
        first = stop - count
        # Votes mostly come in order, so try an insertion sort, and turn to Shell's if it drags.
        gap, patience = 1, 8 * count
        while gap:
            for place in range(first + gap, stop):
                if not _is_after(entries[place - gap], entries[place], ids):
                    continue
                spare[0], hole = entries[place], place
                while hole - gap >= first and _is_after(entries[hole - gap], spare[0], ids):
                    entries[hole] = entries[hole - gap]
                    hole -= gap
                entries[hole] = spare[0]
                patience -= place - hole
                if patience < 0:
                    gap, patience = count, 2**62
                    break
            gap = 1 if gap == 2 else gap * 5 // 11
        old = first - 1
        if count and old >= start[row] and _is_after(entries[old], entries[first], ids):
            for place in range(count):
                spare[place] = entries[first + place]
            while count:
                if old >= start[row] and _is_after(entries[old], spare[count - 1], ids):
                    entries[old + count] = entries[old]
                    old -= 1
                else:
                    entries[old + count] = spare[count - 1]
                    count -= 1
