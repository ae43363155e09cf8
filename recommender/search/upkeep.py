"""Making the lists, and mending them after some members' likes have changed."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Indices, grown
from recommender.rows import Entries
from recommender.search.likes import Likes
from recommender.search.lists import (
    NOTE,
    SHORT,
    SHOWS,
    Flags,
    Lists,
    drop,
    review,
    take_additions,
    take_offers,
)
from recommender.search.nudge import LEDGER, Rises, nudge
from recommender.search.scan import Scratch, scan
from recommender.search.selection import Sizes
from recommender.workers import Workers

# Sweeping this many members' sums, to pick the best and make offers, costs as much as one step.
SWEPT_PER_STEP = 4
# Fewer lists than this are not worth waking a thread for.
LISTS_AT_ONCE = 2_000


def indices_of(flags: NDArray[np.generic]) -> Indices:
    return np.flatnonzero(flags).astype(np.int32)


class Upkeep:
    """Runs the kernels on all threads. Threads write only their own members' lists.

    What one member's change means for the lists of others is written down as notes, which one
    thread then applies.
    """

    def __init__(self, sizes: Sizes, share: tuple[int, int], workers: Workers) -> None:
        self.lists = Lists.empty(sizes)
        self._share, self._workers = share, workers
        self._ledger = np.zeros(0, LEDGER)

    def admit(self, likes: Likes) -> None:
        """Make room for the members who are new."""
        if len(new := likes.ids[len(self.lists.heads) :]):
            index, count = self._share
            self.lists = self.lists.extended(new % count == index)
            self._ledger = grown(self._ledger, len(likes.ids))

    def owned(self) -> Indices:
        return indices_of(self.lists.heads["slot"] >= 0)

    def review(
        self, likes: Likes, owners: Indices, moved: Flags, *, thorough: bool = False
    ) -> NDArray[np.uint8]:
        """By member, what `lists.review` finds for these owners."""
        found = np.zeros(len(owners), np.uint8)
        self._workers.map(
            lambda part: review(
                self.lists, owners[part], moved, likes.scale, likes.ids, thorough, found[part]
            ),
            self._workers.split(len(owners), LISTS_AT_ONCE),
        )
        findings = np.zeros(len(likes.ids), np.uint8)
        findings[owners] = found
        return findings

    def rebuild(self, likes: Likes) -> None:
        # Members of other shares start with no credit, so their first new like scans them.
        self._ledger[:] = 0
        owned = self.owned()
        self._workers.map(
            lambda part: self._scan(likes, owned[part], settling=True),
            self._workers.split(len(owned), least=100),
        )

    def mend(
        self, likes: Likes, gains: tuple[Indices, Indices], reloaded: Indices, holders: Indices
    ) -> Indices:
        """Bring every list up to date. Returns those that now show one of these members.

        gains:    the members who only gained likes, and how many each
        reloaded: the members whose likes changed in any other way
        holders:  the owners of the lists that hold any of them
        """
        gainers, counts = gains
        self._ledger["fresh"][gainers] = counts
        self._ledger["unscanned"][gainers] += counts
        nudged = self._in_lanes(gainers, lambda part: self._nudge(likes, part))
        take_additions(self.lists, nudged)

        moved = np.zeros(len(likes.ids), bool)
        moved[reloaded] = moved[gainers[self._ledger["credit"][gainers] < 0]] = True
        offers = self._rescan(likes, moved, holders)
        notes = np.concatenate([nudged, offers])
        scratch = np.empty(2 * self.lists.others.shape[1], np.int64)
        take_offers(self.lists, notes, likes.scale, likes.ids, scratch)

        moved[gainers] = True
        affected = np.zeros_like(moved)
        affected[holders] = affected[notes["owner"]] = True
        findings = self.review(likes, indices_of(affected), moved, thorough=True)
        self._in_lanes(indices_of(findings & SHORT), lambda part: self._scan(likes, part))
        return indices_of(findings & SHOWS)

    def _rescan(self, likes: Likes, members: Flags, holders: Indices) -> Entries:
        """Take members out of all lists and scan them. Returns the offers that put them back."""
        if not members.any():
            return np.zeros(0, NOTE)
        self._workers.map(
            lambda part: drop(self.lists, holders[part], members),
            self._workers.split(len(holders), LISTS_AT_ONCE),
        )
        openness = np.zeros_like(likes.scale)
        openness[: len(members)] = np.where(members, 0, 1 / self.lists.heads["floor"])
        return self._in_lanes(
            indices_of(members),
            lambda part: self._scan(likes, part, settling=True, openness=openness),
        )

    def _in_lanes(self, members: Indices, work: Callable[[Indices], Entries]) -> Entries:
        """Deal members to the threads, and join the notes in an order that is always the same."""
        lanes = min(self._workers.count, 1 + len(members) // 8)
        return np.concatenate(self._workers.map(work, np.array_split(members, lanes)))

    def _nudge(self, likes: Likes, members: Indices) -> Entries:
        rises = Rises.of(likes, members)
        return _gather_notes(
            lambda done, notes: nudge(
                likes, self.lists, members[done:], self._ledger, rises, notes
            ),
            len(members),
            room=4 * len(likes.scale),
        )

    def _scan(
        self,
        likes: Likes,
        members: Indices,
        *,
        settling: bool = False,
        openness: NDArray[np.float32] | None = None,
    ) -> Entries:
        """`settling` says that all other lists will be true to these members afterwards."""
        scratch, efforts = Scratch.of(likes, self.lists), np.empty(len(members), np.int64)
        bars = likes.scale if openness is None else openness
        offers = _gather_notes(
            lambda done, notes: scan(
                likes, self.lists, members[done:], efforts[done:], scratch, bars, notes
            ),
            len(members),
            room=0 if openness is None else 2 * len(likes.scale),
        )
        if settling:
            self._ledger["credit"][members] = efforts + len(likes.ids) // SWEPT_PER_STEP
            self._ledger["unscanned"][members] = 0
        return offers


def _gather_notes(run: Callable[[int, Entries], tuple[int, int]], total: int, room: int) -> Entries:
    """Call a kernel that stops when it may run out of notes, until it has done all members."""
    done, notes, batches = 0, np.empty(room, NOTE), [np.zeros(0, NOTE)]
    while done < total:
        members, noted = run(done, notes)
        done += members
        batches.append(notes[:noted].copy())
    return np.concatenate(batches)
