"""The past, as it looked at the time.

A scene of the past is the store's own rows with their ends drawn back, so the code that serves
lists runs on it unchanged, and has no later vote to look at.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recommender.arrays import Ids, Indices
from recommender.graph import FollowGraph
from recommender.ranking.content import Content
from recommender.ranking.moment import Moment, first_at, latest_votes
from recommender.ranking.outlook import Outlook, Scene
from recommender.ranking.reach import Reach
from recommender.rows import Rows
from recommender.store import VoteStore
from recommender.workers import lean_kernel

VOTES_REPLAYED = 1_000_000
# The oldest votes only make a past for the others.
WARM_UP = 0.15
# A list is judged by what its member does within this share of the replayed votes.
HORIZON = 1 / 350
MOST_STOPS = 900
LEAST_STOPS = 40
MEMBERS_A_STOP = 40


class Case(NamedTuple):
    """A member at some moment, with what they went on to vote on.

    wanted: the tweets that they went on to like, of those that anybody had voted on
    """

    scene: Scene
    member: int
    neighbors: int
    tweets: Indices
    liked: np.ndarray
    wanted: Indices

    def outlook(self, reach: Reach) -> Outlook:
        return Outlook(self.scene, self.member, self.neighbors, reach)


class Replay:
    """Places count the latest open votes, from the oldest."""

    def __init__(
        self, store: VoteStore, content: Content, graph: FollowGraph, neighbors: int
    ) -> None:
        self._store, self._content, self._graph, self._neighbors = store, content, graph, neighbors
        latest = latest_votes(store.by_member, store.members.ids, VOTES_REPLAYED)
        self.votes = latest.part(slice(None, None, -1))
        self.size = len(self.votes.time)
        self.total = int((store.by_member.end - store.by_member.start).sum())
        self.first = int(self.size * WARM_UP)
        self._horizon = max(int(self.size * HORIZON), 10)

    def cases(
        self, first: int, last: int, budget: int, rng: np.random.Generator, *, likes: bool
    ) -> Iterator[Case]:
        """About `budget` cases or fewer, whose votes all lie between two places.

        likes: only cases of members who have a past and a wanted tweet
        """
        stops = self._stops(first, last, budget, rng)
        for done, stop in enumerate(stops):
            time = int(self.votes.time[stop])
            scene = self.scene(time)
            members, tweets, values, _ = self.votes.part(
                slice(stop, min(stop + self._horizon, last))
            )
            start, end, _ = scene.moment.by_tweet
            wanted = (values > 0) & (end[tweets] > start[tweets])
            asked = members[wanted & (scene.moment.sizes(members) > 0)] if likes else members
            asked = asked[np.sort(np.unique(asked, return_index=True)[1])]
            asked = rng.permutation(asked)[: -(-budget // (len(stops) - done))]
            budget -= len(asked)
            for member in asked.tolist():
                own = members == member
                votes = tweets[own], values[own] > 0, tweets[own & wanted]
                yield Case(scene, member, self._neighbors, *votes)

    def scene(self, time: int) -> Scene:
        """Every vote before `time`, and none from then on."""
        store = self._store
        rows = (_before(store.by_member, time), _before(store.by_tweet, time))
        moment = Moment(*rows, store.members.ids, store.tweets.ids, time)
        return Scene(moment, self._content, self._graph)

    def _stops(self, first: int, last: int, budget: int, rng: np.random.Generator) -> list[int]:
        """Where voters are few, stops overlap, to see each from several moments of their past."""
        if last - first < self._horizon:
            return []
        voters = len(np.unique(self.votes.member[last - self._horizon : last]))
        count = max(budget // min(voters, MEMBERS_A_STOP), LEAST_STOPS)
        count = min(count, MOST_STOPS, 4 * (last - first) // self._horizon)
        places = first + (np.arange(count) + rng.random()) / count * (last - first - self._horizon)
        # A moment cannot fall between votes of the same second.
        times = self.votes.time
        stops = np.unique(np.searchsorted(times, times[places.astype(np.int64)]))
        return stops[stops >= first].tolist()


def _before(rows: Rows, time: int) -> Rows:
    past = Rows(rows.start, rows.end.copy(), rows.entries)
    _draw_back(past, time, past.end)
    return past


@lean_kernel
def _draw_back(rows: Rows, time: int, ends: Ids) -> None:
    for row in range(len(ends)):
        low, high = rows.start[row], ends[row]
        if low < high and rows.entries[high - 1].time >= time:
            ends[row] = first_at(rows.entries, low, high, time)
