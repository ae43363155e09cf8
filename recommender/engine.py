"""The engine's public face: ids in, ids out. Everything behind it works on dense indices."""

import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from recommender import formula
from recommender.arrays import MAX_TIME, Floats, Ids, Indices, integers, require_same_length, within
from recommender.config import Config
from recommender.neighbors import ExactNeighborhoods, Neighborhoods
from recommender.results import Ranking
from recommender.store import VoteStore
from recommender.workers import Workers


class Engine:
    """Holds the votes in memory, and ranks tweets by them. Use it from one thread at a time."""

    def __init__(self, config: Config | None = None) -> None:
        self.config = config or Config()
        self.workers = Workers(self.config.threads)
        self.store = VoteStore(self.workers, graded=self.config.graded)
        self.neighborhoods: Neighborhoods = ExactNeighborhoods(
            self.store, self.config, self.workers
        )
        self.now = -MAX_TIME
        self._formula: formula.Formula | None = None

    def observe(
        self,
        members: ArrayLike,
        tweets: ArrayLike,
        values: ArrayLike,
        times: ArrayLike,
        *,
        taste_only: ArrayLike | None = None,
        overwrite: bool = False,
    ) -> None:
        """Take in votes, in any order. Value 0 withdraws. The latest time wins, then arrival.

        taste_only: flags the votes that shape their voter's taste but recommend nothing to others
        overwrite:  these votes win whatever their time
        """
        self.store.observe(
            members, tweets, values, times, taste_only=taste_only, overwrite=overwrite
        )

    def forget(self, members: ArrayLike) -> None:
        """Drop all that these members gave. They leave others' neighbourhoods at `compare`."""
        self.store.forget(integers("members", members))

    def compare(self, now: int) -> Ids:
        """Bring the neighbourhoods up to `now`. Returns whose changed, in order of id."""
        self.now = max(self.now, int(within("now", [now], -MAX_TIME, MAX_TIME)[0]))
        return np.sort(self.store.members.ids[self.neighborhoods.update(self.now)])

    def neighbors(self, member: int) -> tuple[Ids, Floats]:
        """A member's neighbours and their similarities at the last `compare`, best first."""
        others, similarities = self._neighbors(self._find_members([member])[0])
        return self.store.members.ids[others], similarities

    def recommend(self, members: ArrayLike, k: int, *, liked_since: int | None = None) -> Ids:
        """(len(members), k) tweets, best first, padded with -1."""
        rankings = self.rank(members, k, liked_since=liked_since)
        tweets = np.full((len(rankings), k), -1, np.int64)
        for row, ranking in zip(tweets, rankings, strict=True):
            row[: len(ranking)] = ranking.tweets
        return tweets

    def rank(
        self,
        members: ArrayLike,
        k: int,
        *,
        liked_since: int | None = None,
        exclude: Sequence[ArrayLike] | None = None,
    ) -> list[Ranking]:
        """Each member's best `k` tweets, with scores and reasons.

        liked_since: leaves out the tweets that nobody has liked since then
        exclude:     for each member, more tweets to leave out
        """
        indices = self._find_members(members)
        exclude = [indices[:0]] * len(indices) if exclude is None else exclude
        require_same_length(members=indices, exclude=exclude)
        k, scorer = _list_length(k), self._current_formula()
        return [
            scorer.rank(
                member,
                *self._neighbors(member),
                k,
                liked_since,
                self.store.tweets.find(integers("exclude", excluded)),
            )
            for member, excluded in zip(indices, exclude, strict=True)
        ]

    def community(self, k: int, *, liked_since: int | None = None) -> Ranking:
        """The list for somebody with no votes."""
        return self.rank([-1], k, liked_since=liked_since)[0]

    def most_liked(self, k: int, since: int) -> tuple[Ids, Ids]:
        """The tweets with most likes from `since` on, and those counts."""
        return formula.most_liked(self.store, _list_length(k), operator.index(since))

    def _find_members(self, members: ArrayLike) -> Indices:
        return self.store.members.find(integers("members", members))

    def _neighbors(self, member: int) -> tuple[Indices, Floats]:
        (others,), (similarities,) = self.neighborhoods.top(np.array([member], np.int32))
        return others[others >= 0], similarities[others >= 0]

    def _current_formula(self) -> formula.Formula:
        known = self._formula
        if known is None or (known.now, known.version) != (self.now, self.store.version):
            known = self._formula = formula.Formula(self.store, self.now)
        return known


def _list_length(k: int) -> int:
    return int(within("k", [k], 0)[0])
