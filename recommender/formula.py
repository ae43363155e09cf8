"""The fixed formula, for a community too young to learn from.

A like counts less as it ages, over hours, then days, then a month. A tweet scores the sum of its
neighbours' likes, each times that neighbour's similarity, plus a little of everybody's.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ids, Indices
from recommender.config import DAY
from recommender.results import Ranking, Reason
from recommender.rows import Entries, Rows
from recommender.store import VoteStore
from recommender.workers import kernel, subkernel

HOUR = 3_600
# (share, half-life in seconds)
FRESHNESS = ((1.0, HOUR), (0.3, 6 * HOUR), (0.05, 2 * DAY), (0.01, 30 * DAY))
COMMUNITY_SHARE = 0.005
NEVER = -(2**63)


class Formula:
    """Ranks the store's tweets as they stand at one moment."""

    def __init__(self, store: VoteStore, now: int) -> None:
        self._store, self.now, self.version = store, now, store.version
        self._everybody, self._last_like = _community_scores(store.by_tweet, now)
        liked = np.flatnonzero(self._last_like > NEVER)
        self._popular = liked[np.lexsort((store.tweets.ids[liked], -self._everybody[liked]))]

    def rank(
        self,
        member: int,
        neighbors: Indices,
        similarities: Floats,
        k: int,
        liked_since: int | None,
        excluded: Indices,
    ) -> Ranking:
        """`member` is -1 for somebody with no votes."""
        start, end, entries = rows = self._store.by_member
        voted = entries["other"][start[member] : end[member]] if member >= 0 else excluded[:0]
        barred = np.concatenate([voted, excluded])
        popular = self._popular
        if liked_since is not None:
            popular = popular[self._last_like[popular] >= liked_since]
        liked, weights = _neighbors_likes(rows, neighbors, similarities, self.now)
        tweets, places = np.unique(
            np.concatenate([liked, popular[: k + len(barred)]]), return_inverse=True
        )
        scores = COMMUNITY_SHARE * self._everybody[tweets]
        scores += np.bincount(places[: len(liked)], weights, len(tweets))
        reasons = np.full(len(tweets), Reason.COMMUNITY, np.uint8)
        reasons[places[: len(liked)]] = Reason.NEIGHBORS
        allowed = ~np.isin(tweets, barred)
        if liked_since is not None:
            allowed &= self._last_like[tweets] >= liked_since
        ids = self._store.tweets.ids[tweets]
        best = np.lexsort((ids, -scores))
        best = best[allowed[best]][:k]
        return Ranking(ids[best], scores[best].astype(np.float32), reasons[best], [""] * len(best))


def most_liked(store: VoteStore, k: int, since: int) -> tuple[Ids, Ids]:
    counts = _count_likes(store.by_tweet, since)
    liked = np.flatnonzero(counts)
    best = liked[np.lexsort((store.tweets.ids[liked], -counts[liked]))[:k]]
    return store.tweets.ids[best], counts[best]


@subkernel
def _counts_for_others(vote: Entries) -> bool:
    return vote.value > 0 and not vote.taste_only


@subkernel
def _freshness(age: int) -> float:
    total = 0.0
    for share, half_life in FRESHNESS:
        total += share * np.exp2(-max(age, 0) / half_life)
    return total


@kernel
def _community_scores(by_tweet: Rows, now: int) -> tuple[NDArray[np.float64], Ids]:
    """Each tweet's summed freshness, and the time of its last like."""
    start, end, entries = by_tweet
    scores, last_like = np.zeros(len(start)), np.full(len(start), NEVER)
    for tweet in range(len(start)):
        for vote in entries[start[tweet] : end[tweet]]:
            if _counts_for_others(vote):
                scores[tweet] += _freshness(now - vote.time)
                last_like[tweet] = vote.time
    return scores, last_like


@kernel
def _neighbors_likes(
    by_member: Rows, neighbors: Indices, similarities: Floats, now: int
) -> tuple[Indices, NDArray[Any]]:
    start, end, entries = by_member
    room = 0
    for neighbor in neighbors:
        room += end[neighbor] - start[neighbor]
    tweets, weights, count = np.empty(room, np.int32), np.empty(room), 0
    for place, neighbor in enumerate(neighbors):
        for vote in entries[start[neighbor] : end[neighbor]]:
            if _counts_for_others(vote):
                tweets[count] = vote.other
                weights[count] = similarities[place] * _freshness(now - vote.time)
                count += 1
    return tweets[:count], weights[:count]


@kernel
def _count_likes(by_tweet: Rows, since: int) -> Ids:
    start, end, entries = by_tweet
    counts = np.zeros(len(start), np.int64)
    for tweet in range(len(start)):
        for place in range(end[tweet] - 1, start[tweet] - 1, -1):
            if entries[place].time < since:
                break
            counts[tweet] += _counts_for_others(entries[place])
    return counts
