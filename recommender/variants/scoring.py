"""The thesis's list (eq. 3.16) and prediction (eq. 4.26), from neighbours' votes alone."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.arrays import Ids, Indices, best_by_id
from recommender.config import Config
from recommender.neighbors import Neighborhoods
from recommender.results import Ranking, Reason
from recommender.store import VoteStore
from recommender.variants.fading import Fading, votes_of
from recommender.vote_rows import Votes

BLOCK = 256


class ThesisScorer:
    """Sums neighbours' votes by sparse products. A complex number carries two sums through one."""

    def __init__(self, store: VoteStore, config: Config, neighborhoods: Neighborhoods) -> None:
        self._store, self._neighborhoods = store, neighborhoods
        self._fading = Fading.of(config)
        self._signed = config.scoring == "signed"
        self._graded = config.graded

    def rank(
        self,
        members: Indices,
        k: int,
        now: int,
        *,
        liked_since: int | None = None,
        exclude: Sequence[Ids] | None = None,
    ) -> list[Ranking]:
        """The best of what each member's neighbours like. With no neighbours, nothing."""
        tweets, barred = self._store.tweets, self._stale(liked_since)
        start, end, entries = self._store.by_member
        rankings = []
        for member, hidden, (found, sums) in zip(
            members, exclude or repeat(None), self._tallies(members, now), strict=False
        ):
            own = entries["other"][start[member] : end[member]] if len(found) else found
            unwanted = own if hidden is None else np.append(own, tweets.find(hidden))
            before, barred[unwanted] = barred[unwanted], True
            allowed = ~barred[found] & (sums.real > 0)
            barred[unwanted] = before
            ids = tweets.ids[found[allowed]]
            scores = (sums.real - sums.imag)[allowed].astype(np.float32)
            places = best_by_id(scores, ids, k)
            reasons = np.full(len(places), Reason.NEIGHBORS, np.uint8)
            rankings.append(Ranking(ids[places], scores[places], reasons, [""] * len(places)))
        return rankings

    def predict(self, members: Indices, tweets: Indices, now: int) -> NDArray[np.float64]:
        """The similarity-weighted mean vote of the neighbours who voted, moved from ±1 to 0…1."""
        chances = np.full(len(members), 0.5)
        known = np.flatnonzero((members >= 0) & (tweets >= 0))
        known = known[np.argsort(members[known], kind="stable")]
        asked, rows = np.unique(members[known], return_inverse=True)
        largest = np.abs(votes_of(self._store).value).max(initial=1) if self._graded else 1
        for first, weights, votes in self._blocks(asked, now):
            sums = weights @ self._matrix(votes, votes.value / largest + 1j)
            block = slice(*np.searchsorted(rows, [first, first + BLOCK]))
            found = sums[rows[block] - first, tweets[known[block]]]
            means = np.divide(found.real, found.imag, np.zeros(len(found)), where=found.imag > 0)
            chances[known[block]] = (1 + means) / 2
        return chances

    def _tallies(self, members: Indices, now: int) -> Iterator[tuple[Indices, np.ndarray]]:
        """For each member, tweets, and their likes' score plus i times their dislikes'."""
        for _, weights, votes in self._blocks(members, now):
            votes = votes if self._signed else votes.where(votes.value > 0)
            strengths = self._fading.weights(votes.time, now) * votes.value
            if self._signed:
                strengths = np.where(strengths > 0, strengths, -1j * strengths)
            sums = weights @ self._matrix(votes, strengths)
            for row in map(slice, sums.indptr, sums.indptr[1:]):
                yield sums.indices[row], sums.data[row]

    def _blocks(self, members: Indices, now: int) -> Iterator[tuple[int, csr_array, Votes]]:
        """For each run of members: its start, their similarities, and their neighbours' votes."""
        count, oldest = len(self._store.members), self._fading.oldest(now)
        for first in range(0, len(members), BLOCK):
            others, similarities = self._neighborhoods.top(members[first : first + BLOCK])
            present = others >= 0
            starts = np.append(0, present.sum(axis=1).cumsum())
            weights = csr_array(
                (similarities[present].astype(np.float64), others[present], starts),
                (len(others), count),
            )
            votes = votes_of(self._store, np.flatnonzero(np.bincount(others[present])))
            yield first, weights, votes.where((votes.time >= oldest) & ~votes.taste_only)

    def _matrix(self, votes: Votes, data: np.ndarray) -> csr_array:
        shape = (len(self._store.members), len(self._store.tweets))
        starts = np.searchsorted(votes.member, np.arange(shape[0] + 1))
        return csr_array((data, votes.tweet, starts), shape)

    def _stale(self, liked_since: int | None) -> NDArray[np.bool_]:
        """Whether nobody has liked each tweet lately. One more place stands for unknown tweets."""
        stale = np.full(len(self._store.tweets) + 1, liked_since is not None)
        if liked_since is not None:
            votes = votes_of(self._store)
            fresh = (votes.time >= liked_since) & (votes.value > 0) & ~votes.taste_only
            stale[votes.tweet[fresh]] = False
        return stale
