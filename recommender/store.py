"""The standing votes, readable by member and by tweet."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import MAX_TIME, Ids, require_same_length, within
from recommender.ids import IdIndex
from recommender.rows import GrowingRows, Rows
from recommender.vote_rows import VOTE, Votes, append_votes, file_votes, joined
from recommender.workers import Workers

MAX_GRADE = 127
# Below this many votes, waking a second thread takes longer than the work.
PARALLEL_FROM = 5_000


class VoteStore:
    """Keeps the latest vote of each member on each tweet, however old it is.

    Rows hold `VOTE` entries, oldest first and ties by id, so that they do not depend on the order
    of arrival. Withdrawals are kept apart: they serve only to turn away older votes that come late.
    """

    def __init__(self, workers: Workers | None = None, *, graded: bool = False) -> None:
        self.members, self.tweets = IdIndex(), IdIndex()
        # Each is called after a change, with the votes that it removed and those that it added.
        self.watchers: list[Callable[[Votes, Votes], None]] = []
        self.version = 0
        self._workers = workers or Workers(1)
        self._max_value = MAX_GRADE if graded else 1
        self._by_member, self._by_tweet, self._withdrawn = (GrowingRows(VOTE) for _ in range(3))

    @property
    def by_member(self) -> Rows:
        return self._by_member.view(len(self.members))

    @property
    def by_tweet(self) -> Rows:
        return self._by_tweet.view(len(self.tweets))

    def standing(self) -> Votes:
        """A copy of every standing vote, ordered by time, member id and tweet id."""
        self._add_empty_rows()
        votes = Votes.of(*self._by_member.take(np.argsort(self.members.ids).astype(np.int32)))
        return votes.where(np.argsort(votes.time, kind="stable"))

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
        """Take in a batch of votes: all of it, or none if an argument is bad."""
        members, tweets = within("members", members, 0), within("tweets", tweets, 0)
        values = within("values", values, -self._max_value, self._max_value).astype(np.int8)
        times = within("times", times, -MAX_TIME, MAX_TIME)
        flags = np.zeros(len(members), bool) if taste_only is None else np.array(taste_only, bool)
        if flags.ndim != 1:
            raise ValueError("taste_only must hold one flag for each vote")
        require_same_length(
            members=members, tweets=tweets, values=values, times=times, taste_only=flags
        )
        if len(members):
            member, tweet = self._workers_for(len(members)).map(
                lambda side: side[0].add(side[1]), [(self.members, members), (self.tweets, tweets)]
            )
            self._add_empty_rows()
            votes = Votes(member, tweet, values, times, flags)
            self._file(self._behind_withdrawals(votes), overwrite)

    def forget(self, members: Ids) -> None:
        """Drop all votes and withdrawals of these members."""
        found = np.unique(self.members.find(members))
        found = found[found >= 0]
        if not len(found):
            return
        self._add_empty_rows()
        votes = Votes.of(*self._by_member.take(found))
        if len(votes.value):
            self._file(votes._replace(value=np.zeros_like(votes.value)), overwrite=True)
        self._withdrawn.clear(found)
        for rows in (self._by_member, self._by_tweet, self._withdrawn):
            rows.pack()

    def _workers_for(self, votes: int) -> Workers:
        return self._workers if votes >= PARALLEL_FROM else Workers(1)

    def _add_empty_rows(self) -> None:
        self._by_member.view(len(self.members))
        self._withdrawn.view(len(self.members))
        self._by_tweet.view(len(self.tweets))

    def _behind_withdrawals(self, votes: Votes) -> Votes:
        """Move the withdrawals that may bear on a batch to its front, to compete like any vote."""
        start, end, _ = self._withdrawn.view()
        has_withdrawn = end > start
        if not has_withdrawn.any():
            return votes
        members = np.unique(votes.member[has_withdrawn[votes.member]])
        withdrawals = Votes.of(*self._withdrawn.take(members))
        at_stake = np.isin(withdrawals.tweet, votes.tweet)
        self._withdrawn.clear(members)
        append_votes(self._withdrawn, withdrawals.where(~at_stake))
        return joined(withdrawals.where(at_stake), votes)

    def _file(self, votes: Votes, overwrite: bool) -> None:
        # Both sides apply the same rule to the same votes, so they agree without talking.
        sides = [
            (self._by_member, votes, self.tweets.ids),
            (self._by_tweet, votes.swapped(), self.members.ids),
        ]
        outcome, _ = self._workers_for(len(votes.value)).map(
            lambda side: file_votes(*side, overwrite), sides
        )
        if len(outcome.withdrawals.value):
            append_votes(self._withdrawn, outcome.withdrawals)
        if len(outcome.removed.value) or len(outcome.added.value):
            self.version += 1
            for watcher in self.watchers:
                watcher(outcome.removed, outcome.added)
