"""Neighbourhoods under any similarity, searched afresh when a vote comes, changes or expires."""

import numpy as np

from recommender.arrays import MAX_TIME, Floats, Indices
from recommender.config import Config
from recommender.store import VoteStore
from recommender.variants.fading import Fading, votes_of
from recommender.variants.similarity import nearest
from recommender.workers import Workers


class RecomputedNeighborhoods:
    def __init__(self, store: VoteStore, config: Config, workers: Workers) -> None:
        self._store, self._config, self._workers = store, config, workers
        self._fading = Fading.of(config)
        self._version, self._oldest_vote = -1, MAX_TIME
        # The last row stays empty, for members who are unknown or new.
        self._others = np.full((1, 0), -1, np.int32)
        self._similarities = np.zeros((1, 0), np.float32)

    def update(self, now: int) -> Indices:
        """Returns the members whose list changed."""
        oldest, ids = self._fading.oldest(now), self._store.members.ids
        if not len(ids) or (self._version == self._store.version and oldest <= self._oldest_vote):
            return np.zeros(0, np.int32)
        votes = votes_of(self._store)
        votes = votes.where(votes.time >= oldest)
        # No similarity changes when all weights fade alike, so the newest vote may as well be now.
        weights = self._fading.weights(votes.time, int(votes.time.max(initial=oldest)))
        index, count = self._config.share
        members = np.flatnonzero(ids % count == index).astype(np.int32)
        others, similarities = nearest(votes, weights, ids, members, self._config, self._workers)
        changed = members[_differ(self.top(members), (others, similarities))]
        self._others = np.full((len(ids) + 1, others.shape[1]), -1, np.int32)
        self._similarities = np.zeros(self._others.shape, np.float32)
        self._others[members], self._similarities[members] = others, similarities
        self._version, self._oldest_vote = self._store.version, votes.time.min(initial=MAX_TIME)
        return changed

    def top(self, members: Indices) -> tuple[Indices, Floats]:
        """Each member's neighbours and similarities, best first, padded with -1 and 0."""
        rows = np.minimum(members, len(self._others) - 1)
        return self._others[rows], self._similarities[rows]


def _differ(old: tuple[Indices, Floats], new: tuple[Indices, Floats]) -> np.ndarray:
    """Lists only get wider, as members join."""
    width = old[0].shape[1]
    moved = ~np.isclose(old[1], new[1][:, :width], rtol=1e-6, atol=0)
    return (moved | (old[0] != new[0][:, :width])).any(axis=1) | new[1][:, width:].any(axis=1)
