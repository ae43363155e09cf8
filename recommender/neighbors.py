"""Neighbourhoods by exact, time-decayed cosine over likes, kept up to date as votes come."""

from typing import Protocol

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.config import Config
from recommender.search.likes import Decay, LikeIndex, Likes
from recommender.search.lists import HOLDS, SHOWS, Flags
from recommender.search.selection import Sizes
from recommender.search.upkeep import Upkeep, indices_of
from recommender.store import VoteStore
from recommender.vote_rows import NO_VOTES, Votes, joined
from recommender.workers import Workers

# Mending costs a member several times what rebuilding does, so past this share of them, rebuild.
REBUILD_SHARE = 1 / 8
# Past this many waiting likes, only their members are remembered.
MAX_WAITING = 500_000
SORTED_AT_ONCE = 500_000


class Neighborhoods(Protocol):
    """Who is most like whom. Members are the store's dense indices."""

    def update(self, now: int) -> Indices:
        """Catch up with the store. Returns the members whose list changed."""

    def top(self, members: Indices) -> tuple[Indices, Floats]:
        """(n, width) neighbours and similarities, best first, padded with -1 and 0."""


def spares_for(neighbors: int) -> int:
    return 24 + neighbors // 5


class ExactNeighborhoods:
    """After each update, the lists are those that a search from nothing would find."""

    def __init__(self, store: VoteStore, config: Config, workers: Workers) -> None:
        self._store, self._workers, self._decay = store, workers, Decay.of(config)
        sizes = Sizes.of(config.neighbors, spares_for(config.neighbors))
        self._upkeep = Upkeep(sizes, config.share, workers)
        self._index: LikeIndex | None = None
        self._now = -(2**61)
        self._gained: list[Votes] = []
        self._waiting = 0
        self._stale: set[int] = set()
        store.watchers.append(self._note)

    def update(self, now: int) -> Indices:
        self._now = now = max(now, self._now)
        if self._index is None:
            self._rebuild()
            return indices_of(self._upkeep.lists.heads["size"])
        stale = self._index.expiring(now)
        if not (len(stale) or self._stale or self._gained):
            return stale
        reloading = np.zeros(len(self._store.members), bool)
        reloading[stale] = reloading[list(self._stale)] = True
        gained = self._live_likes(joined(NO_VOTES, *self._gained))
        self._gained, self._waiting, self._stale = [], 0, set()
        return self._catch_up(gained.where(~reloading[gained.member]), reloading)

    def top(self, members: Indices) -> tuple[Indices, Floats]:
        heads, _, _, sizes = self._upkeep.lists
        listed = np.flatnonzero((members >= 0) & (members < len(heads)))
        listed = listed[heads["size"][members[listed]] > 0]
        longest = heads["size"][members[listed]].max(initial=0)
        shape = (len(members), min(longest, sizes.wanted))
        others, similarities = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
        step = SORTED_AT_ONCE // (longest + 1) + 1
        for rows in (listed[first : first + step] for first in range(0, len(listed), step)):
            others[rows], similarities[rows] = self._sorted(members[rows], longest)
        return others, similarities

    def _sorted(self, members: Indices, longest: int) -> tuple[Indices, Floats]:
        heads, others, dots, sizes = self._upkeep.lists
        _, _, scale, ids = self._likes()
        heads = heads[members]
        filled = np.arange(longest) < heads["size"][:, None]
        others = np.where(filled, others[heads["slot"], :longest], -1)
        keys = np.where(filled, dots[heads["slot"], :longest], 0) * scale[others]
        similarities = np.minimum(keys * scale[members, None], 1)
        order = np.lexsort((ids[others], -similarities))[:, : sizes.wanted]
        return np.take_along_axis(others, order, 1), np.take_along_axis(similarities, order, 1)

    def _likes(self) -> Likes:
        assert self._index is not None
        return self._index.view()

    def _live_likes(self, votes: Votes) -> Votes:
        return votes.where((votes.value > 0) & (votes.time >= self._now - self._decay.max_age))

    def _note(self, removed: Votes, added: Votes) -> None:
        if self._index is None:
            return
        self._stale.update(np.unique(self._live_likes(removed).member).tolist())
        likes = self._live_likes(added)
        self._waiting += len(likes.member)
        if self._waiting > MAX_WAITING:
            self._stale.update(np.unique(likes.member).tolist())
        elif len(likes.member):
            self._gained.append(likes)

    def _rebuild(self) -> None:
        # Letting go of the old index first keeps the peak of memory down.
        self._index = None
        self._index = LikeIndex(self._store, self._decay, self._now, self._workers)
        self._upkeep.admit(self._likes())
        self._upkeep.rebuild(self._likes())

    def _catch_up(self, gained: Votes, reloading: Flags) -> Indices:
        """A list has changed if a member who moved owns it, or showed in it before or after."""
        assert self._index is not None
        upkeep, moved = self._upkeep, reloading.copy()
        moved[gained.member] = True
        upkeep.admit(self._likes())
        before = upkeep.review(self._likes(), upkeep.owned(), moved)
        had_list = upkeep.lists.heads["size"] > 0
        if moved.mean() > REBUILD_SHARE or self._index.has_drifted(self._now):
            self._rebuild()
            showing = indices_of(upkeep.review(self._likes(), upkeep.owned(), moved) & SHOWS)
        else:
            if len(reloaded := indices_of(reloading)):
                self._index.reload(reloaded, self._now)
            gains = self._index.add(gained)
            showing = upkeep.mend(self._likes(), gains, reloaded, indices_of(before & HOLDS))
        changed = (before & SHOWS > 0) | (moved & (had_list | (upkeep.lists.heads["size"] > 0)))
        changed[showing] = True
        return indices_of(changed)
