"""The latest votes of the people around a member, each seen in several ways."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.ranking.clocks import RATES, faded
from recommender.ranking.covoters import OWN_VOTES
from recommender.ranking.moment import Moment
from recommender.rows import Entries, Rows, unsigned
from recommender.workers import kernel, subkernel

VOTES_READ = 20_000

# The views of a vote. The first are those of a like, one for each of the clocks' spans.
(
    SINCE_MINE,  # a like cast after the member's last vote, so not one that they passed over
    THEIR_LAST,  # one of the voter's last few likes
    THEIR_LATEST,  # one of their last twenty or so
    NEXT,  # cast right after a vote on one of the member's last few tweets
    PREVIOUS,  # or right before
    AFTER,  # cast among votes on the member's latest tweets, and after them
    BEFORE,
    FRESH_DISLIKE,
    DISLIKE,
) = range(len(RATES), VIEWS := len(RATES) + 9)
LIKE = len(RATES) - 1


class Circle(NamedTuple):
    """Votes on tweets that are not among the member's latest, in runs by voter.

    tweets: (distinct,)
    ends:   (voters,), where each voter's run ends
    slots:  (votes,), each vote's place in `tweets`
    views:  (votes, VIEWS)
    totals: (voters, 2 VIEWS): the views summed over each run, then over the member's own tweets
    shared: (voters, the member's latest votes): their vote on that tweet as ±1, or 0
    """

    tweets: Indices
    ends: Indices
    slots: Indices
    views: Floats
    totals: Floats
    shared: Floats

    def scores(self, weights: Floats) -> Floats:
        """Each tweet's sum of views, given (voters, VIEWS) weights."""
        return _score(self.ends, self.slots, self.views, weights, len(self.tweets))

    def sums(self, weights: Floats, tweets: Indices, scratch: Indices) -> tuple[Floats, Floats]:
        """Weighted views of distinct `tweets`, and the (tweets, voters) matrix of votes.

        weights: (ways, voters, VIEWS), for sums of shape (tweets, ways, VIEWS)
        """
        scratch[tweets] = np.arange(1, len(tweets) + 1)
        places = scratch.take(self.tweets)
        scratch[tweets] = 0
        return _sum(self.ends, self.slots, self.views, weights, places, len(tweets))


def circle(moment: Moment, member: int, voters: Indices) -> Circle:
    own = moment.votes_of(member)[-OWN_VOTES:]
    start, end, _ = moment.by_member
    sizes = end[voters] - start[voters]
    if sizes.sum() > VOTES_READ:
        # Everybody is read to the same depth, the greatest that the budget allows.
        rising = np.sort(sizes)
        depths = (VOTES_READ - rising.cumsum() + rising) // np.arange(len(sizes), 0, -1)
        sizes = np.minimum(sizes, max(depths.max(), 1))
    found = _read(own, moment.by_member, voters, sizes, moment.now, moment.scratch.tweets)
    return Circle(*found)


@kernel
def _read(
    own: Entries, by_member: Rows, voters: Indices, sizes: np.ndarray, now: int, scratch: Indices
) -> tuple[Indices, Indices, Indices, Floats, Floats, Floats]:
    _, end, entries = by_member
    room = 1
    for size in sizes:
        room += size
    tweets, slots = np.empty(room, np.int32), np.empty(room, np.int32)
    views = np.empty((room, VIEWS), np.float32)
    ends = np.empty(len(voters), np.int32)
    totals = np.zeros((len(voters), 2 * VIEWS), np.float32)
    shared = np.zeros((len(voters), len(own)), np.float32)
    # How much the member's nth last tweet says of what comes next: in the short and longer run.
    pull = np.zeros((len(own) + 1, 2), np.float32)
    for back in range(len(own)):
        scratch[own[len(own) - 1 - back].other] = -1 - back
        pull[back + 1, 0] = faded(np.float32(back / 2))
        pull[back + 1, 1] = faded(np.float32(back / 16))
    my_last = own[len(own) - 1].time if len(own) else now
    trail = np.empty((room, 2), np.float32)
    found = count = 0
    for voter, size in enumerate(sizes):
        last = end[voters[voter]] - 1
        near = far = np.float32(0)
        for back in range(size - 1, -1, -1):
            mine = unsigned(max(-scratch[unsigned(entries[unsigned(last - back)].other)], 0))
            trail[unsigned(back), 0], trail[unsigned(back), 1] = near, far
            near, far = _carry(near, far, pull[mine, 0], pull[mine, 1])
        near = far = np.float32(0)
        for back in range(size):
            vote = entries[unsigned(last - back)]
            slot = scratch[unsigned(vote.other)]
            row, like = unsigned(count), np.float32(vote.value > 0)
            age = np.float32(max(now - vote.time, 0))
            for clock in range(len(RATES)):
                views[row, clock] = like * faded(age * RATES[clock])
            views[row, SINCE_MINE] = like * np.float32(vote.time > my_last)
            views[row, THEIR_LAST] = like * faded(np.float32(back) * np.float32(1 / 2))
            views[row, THEIR_LATEST] = like * faded(np.float32(back) * np.float32(1 / 16))
            views[row, NEXT], views[row, AFTER] = trail[unsigned(back), 0], trail[unsigned(back), 1]
            views[row, PREVIOUS], views[row, BEFORE] = near, far
            views[row, FRESH_DISLIKE] = (np.float32(1) - like) * faded(age * RATES[3])
            views[row, DISLIKE] = np.float32(1) - like
            mine = unsigned(max(-slot, 0))
            near, far = _carry(near, far, pull[mine, 0], pull[mine, 1])
            if slot < 0:
                shared[voter, -1 - slot] = 2 * like - 1
                for view in range(VIEWS):
                    totals[voter, VIEWS + view] += views[row, view]
            elif not vote.taste_only:
                if not slot:
                    tweets[found] = vote.other
                    scratch[unsigned(vote.other)] = slot = found = found + 1
                slots[row] = slot - 1
                count += 1
                for view in range(VIEWS):
                    totals[voter, view] += views[row, view]
        ends[voter] = count
    for slot in range(found):
        scratch[tweets[slot]] = 0
    for back in range(len(own)):
        scratch[own[back].other] = 0
    return tweets[:found], ends, slots[:count], views[:count], totals, shared


@subkernel
def _carry(near: float, far: float, near_pull: float, far_pull: float) -> tuple[float, float]:
    # The floor keeps the products clear of subnormal numbers, which are very slow.
    floor = np.float32(1e-9)
    return near * np.float32(0.7) + (near_pull + floor), far * np.float32(0.9) + (far_pull + floor)


@kernel
def _score(ends: Indices, slots: Indices, views: Floats, weights: Floats, size: int) -> Floats:
    scores = np.zeros(size, np.float32)
    first = 0
    for voter, last in enumerate(ends):
        for vote in range(first, last):
            score = np.float32(0)
            for view in range(VIEWS):
                score += weights[voter, view] * views[unsigned(vote), view]
            scores[unsigned(slots[unsigned(vote)])] += score
        first = last
    return scores


@kernel
def _sum(
    ends: Indices, slots: Indices, views: Floats, weights: Floats, places: Indices, size: int
) -> tuple[Floats, Floats]:
    sums = np.zeros((size, len(weights), VIEWS), np.float32)
    votes = np.zeros((size, len(ends)), np.float32)
    first = 0
    for voter, last in enumerate(ends):
        for vote in range(first, last):
            row = unsigned(vote)
            place = places[unsigned(slots[row])]
            if place:
                tweet = unsigned(place - 1)
                votes[tweet, voter] = views[row, LIKE] - views[row, DISLIKE]
                for way in range(len(weights)):
                    for view in range(VIEWS):
                        sums[tweet, way, view] += weights[way, voter, view] * views[row, view]
        first = last
    return sums, votes
