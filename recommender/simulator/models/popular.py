"""The same list for everybody: the bar that a personal list has to clear."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix

from recommender.arrays import Ids
from recommender.simulator.data import Votes
from recommender.simulator.metrics import Floats
from recommender.simulator.models.sparse import best_products

# An item's share of likes starts as this many votes at everybody's share.
PRIOR_VOTES = 5
# "Lately" is tried from the whole history down to a few thousandths of it.
HALF_LIFE_SHARES = 2.0 ** -np.arange(13)
TRIAL_SLICES, TRIAL_TOP = 50, 10


class MostLiked:
    def fit(self, past: Votes, now: int) -> None:
        weights = self.weights(past)
        self.past = past
        self.likes = np.bincount(past.items, weights * (past.values > 0), past.item_count)
        self.votes = np.bincount(past.items, weights, past.item_count)

    def weights(self, past: Votes) -> Floats:
        return np.ones(len(past))

    def recommend(self, members: Ids, k: int) -> Ids:
        voted = self.past.matrix(members=members)
        enough = k + int(np.diff(voted.indptr).max())
        best = np.argsort(-self.likes, kind="stable")[:enough]
        best = best[self.likes[best] > 0]
        # Places stand in for the weights, which can be too small for single precision.
        entries = np.arange(len(best), 0, -1), (np.zeros_like(best), best)
        places = csr_matrix(entries, shape=(1, self.past.item_count))
        return best_products(csr_matrix(np.ones((len(members), 1))), places, voted, k)[0]

    def predict(self, members: Ids, items: Ids) -> Floats:
        share = self.likes.sum() / self.votes.sum()
        return (self.likes[items] + PRIOR_VOTES * share) / (self.votes[items] + PRIOR_VOTES)


class MostLikedLately(MostLiked):
    """Without a half-life, it takes the one that would have served best before its first test."""

    def __init__(self, lately_hours: float | None) -> None:
        self.half_life_seconds = None if lately_hours is None else lately_hours * 3600

    def weights(self, past: Votes) -> Floats:
        if self.half_life_seconds is None:
            half_lives = max(past.span_seconds, 1) * HALF_LIFE_SHARES
            likes = past.likes()
            self.half_life_seconds = max(half_lives, key=lambda each: _likes_foreseen(likes, each))
        return _faded(past.times[-1] - past.times, self.half_life_seconds)


def _faded(age_seconds: Ids, half_life_seconds: float) -> Floats:
    return np.exp2(-np.minimum(age_seconds / half_life_seconds, 1000))


def _likes_foreseen(likes: Votes, half_life_seconds: float) -> int:
    """How many of the latest seventh of the likes went to an item that led just before."""
    edges = np.unique(np.linspace(len(likes) * 6 // 7, len(likes), TRIAL_SLICES + 1, dtype=int))
    scores, found, seen = np.zeros(likes.item_count), 0, 0
    for start, stop in pairwise(edges[edges > 0]):
        latest = likes.times[start - 1]
        scores *= _faded(latest - likes.times[max(seen - 1, 0)], half_life_seconds)
        new = likes[seen:start]
        np.add.at(scores, new.items, _faded(latest - new.times, half_life_seconds))
        leaders = np.argpartition(-scores, min(TRIAL_TOP, len(scores)) - 1)[:TRIAL_TOP]
        found += int(np.isin(likes.items[start:stop], leaders).sum())
        seen = start
    return found
