"""All that ranking may read: the votes as they stand at one time."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Indices
from recommender.ranking.clocks import FRESHNESS, RATES, faded
from recommender.rows import Entries, Rows
from recommender.workers import kernel, lean_kernel, subkernel

LATEST_VOTES = 30_000
# Spans counted in votes fit a community's pace, whatever it is.
VOTE_SPANS = (50, 500, 5_000)
TREND_DEPTH = 600


class Scratch:
    """Tables from an index to a slot. Whoever uses one leaves it at zero, as found."""

    def __init__(self, members: int, tweets: int) -> None:
        self.members = np.zeros(members, np.int32)
        # The spare place is that of -1, the unknown tweet.
        self.tweets = np.zeros(tweets + 1, np.int32)
        self.seated = np.zeros(tweets + 1, bool)


class Latest(NamedTuple):
    """The community's latest open votes, newest first."""

    member: Indices
    tweet: Indices
    value: Indices
    time: Ids

    def part(self, rows: slice) -> "Latest":
        return Latest(self.member[rows], self.tweet[rows], self.value[rows], self.time[rows])


class Moment:
    """Serving makes one of the store's rows, and learning one of those rows cut short."""

    def __init__(
        self, by_member: Rows, by_tweet: Rows, member_ids: Ids, tweet_ids: Ids, now: int
    ) -> None:
        self.by_member, self.by_tweet = by_member, by_tweet
        self.member_ids, self.tweet_ids, self.now = member_ids, tweet_ids, now
        self.scratch = Scratch(len(member_ids), len(tweet_ids))
        self.latest = latest_votes(by_member, member_ids, LATEST_VOTES)
        times = self.latest.time if len(self.latest.time) else np.array([now])
        ages = now - times[np.minimum(VOTE_SPANS, len(times) - 1)]
        self.rates = np.append(RATES, 1 / np.maximum(ages, 1)).astype(np.float32)
        self.like_share = (int((self.latest.value > 0).sum()) + 2) / (len(self.latest.value) + 3)
        # The tweets that those votes like, the most lately liked first.
        self.liked, self._likes = _liked(*self.latest[1:], now, self.rates, self.scratch.tweets)

    @cached_property
    def trends(self) -> list[Indices]:
        """The most liked tweets, on clocks from the last few votes to all of the latest."""
        clocks = self._likes.T[len(RATES) - 1 :]
        return [self.liked[best(likes, TREND_DEPTH)] for likes in clocks]

    @cached_property
    def fresh(self) -> Indices:
        """Every tweet in `liked`, by the freshness of its likes."""
        return self.liked[best(self._likes[:, : len(RATES)] @ FRESHNESS, len(self.liked))]

    @cached_property
    def voters(self) -> int:
        return len(np.unique(self.latest.member))

    @cached_property
    def root_sizes(self) -> Floats:
        """By member, about the length of their vector of votes. It is never near 0."""
        return np.sqrt(self.by_member.end - self.by_member.start + 5, dtype=np.float32)

    def sizes(self, members: Indices) -> Ids:
        """How many votes each member has cast."""
        return self.by_member.end.take(members) - self.by_member.start.take(members)

    def last_times(self, members: Indices) -> Ids:
        """When each member last voted. All must have."""
        return self.by_member.entries["time"][self.by_member.end[members] - 1]

    def votes_of(self, member: int) -> Entries:
        """A member's votes, oldest first. -1 stands for somebody unknown."""
        start, end, entries = self.by_member
        return entries[start[member] : end[member]] if member >= 0 else entries[:0]


def best(scores: Floats, count: int) -> Ids:
    """The places of the `count` highest positive scores, best first, the earlier on a tie."""
    floor = np.partition(scores, -count)[-count] if 0 < count < len(scores) else 0
    places = (scores >= floor if floor > 0 else scores > 0).nonzero()[0]
    return places[(-scores[places]).argsort(kind="stable")[:count]]


def latest_votes(by_member: Rows, member_ids: Ids, count: int) -> Latest:
    start, end, entries = by_member
    voters = np.flatnonzero(end > start)
    ages = -entries["time"][end[voters] - 1]
    # Sorted is one of a heap's shapes.
    heap = voters[np.lexsort((member_ids[voters], ages))]
    members, tweets, values = np.empty((3, count), np.int32)
    latest = Latest(members, tweets, values, np.empty(count, np.int64))
    return latest.part(slice(_merge(by_member, member_ids, heap, end[heap] - 1, *latest)))


@subkernel
def first_at(entries: Entries, low: int, high: int, time: int) -> int:
    """The first place in entries[low:high] whose vote is no earlier than `time`."""
    while low < high:
        middle = (low + high) >> 1
        if entries[middle].time < time:
            low = middle + 1
        else:
            high = middle
    return low


@lean_kernel
def _merge(
    by_member: Rows,
    ids: Ids,
    heap: Ids,
    places: Ids,
    members: Indices,
    tweets: Indices,
    values: Indices,
    times: Ids,
) -> int:
    """Merge members' rows from their ends. `heap` holds members, and `places` their next vote."""
    start, _, entries = by_member
    size, found = len(heap), 0
    while size and found < len(members):
        member, place = heap[0], places[0]
        vote = entries[place]
        if not vote.taste_only:
            members[found], tweets[found] = member, vote.other
            values[found], times[found] = vote.value, vote.time
            found += 1
        place -= 1
        if place < start[member]:
            size -= 1
            member, place = heap[size], places[size]
        node = 0
        while 2 * node + 1 < size:
            child = 2 * node + 1
            if child + 1 < size and _later(
                entries, ids, heap[child + 1], places[child + 1], heap[child], places[child]
            ):
                child += 1
            if not _later(entries, ids, heap[child], places[child], member, place):
                break
            heap[node], places[node], node = heap[child], places[child], child
        heap[node], places[node] = member, place
    return found


@subkernel
def _later(entries: Entries, ids: Ids, member: int, place: int, rival: int, other: int) -> bool:
    lead = entries[place].time - entries[other].time
    return lead > 0 or (lead == 0 and ids[member] < ids[rival])


@kernel
def _liked(
    tweets: Indices, values: Indices, times: Ids, now: int, rates: Floats, slots: Indices
) -> tuple[Indices, Floats]:
    liked = np.empty(len(tweets), np.int32)
    likes = np.zeros((len(tweets), len(rates)), np.float32)
    found = 0
    for place, tweet in enumerate(tweets):
        if values[place] > 0:
            if not slots[tweet]:
                liked[found] = tweet
                slots[tweet] = found = found + 1
            age = np.float32(max(now - times[place], 0))
            for clock, rate in enumerate(rates):
                likes[slots[tweet] - 1, clock] += faded(age * rate)
    for slot in range(found):
        slots[liked[slot]] = 0
    return liked[:found], likes[:found]
