"""The latest votes of the people around a member, each seen in several ways."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Indices
from recommender.ranking.clocks import RATES, faded
from recommender.ranking.moment import Moment
from recommender.ranking.reach import MOST_OWN_VOTES, Reach
from recommender.rows import Entries, Rows, unsigned
from recommender.workers import lean_kernel, subkernel, vector_kernel

# The views of a vote. The first are those of a like, one for each of the clocks' spans.
(
    SINCE_MINE,  # a like cast after the member's last vote, so not one that they passed over
    THEIR_LAST,  # one of the voter's last few likes
    THEIR_LATEST,  # one of their last twenty or so
    NEXT,  # any vote right after one on the member's last few tweets
    PREVIOUS,  # or right before
    AFTER,  # in the wake of votes on the member's last twenty or so tweets
    BEFORE,  # or leading up to them
    FRESH_DISLIKE,
    DISLIKE,
) = range(len(RATES), VIEWS := len(RATES) + 9)
LIKE = len(RATES) - 1
# Slots that stand for no candidate: a vote that is not open to others, and one on a tweet that the
# member has lately voted on too.
HIDDEN, SHARED, FIRST_SLOT = range(3)


class Circle(NamedTuple):
    """Some voters' votes, in one run for each voter, newest first.

    tweets: (distinct,), those that the member has not lately voted on
    ends:   (voters,), where each run ends
    slots:  (votes,), FIRST_SLOT plus each vote's place in `tweets`
    views:  (VIEWS, votes)
    shared: (voters, the member's latest votes): their vote on that tweet as ±1, or 0
    """

    tweets: Indices
    ends: Ids
    slots: Indices
    views: Floats
    shared: Floats

    def totals(self) -> Floats:
        """(voters, 2, VIEWS): each voter's views summed over `tweets`, and over the shared ones."""
        totals = np.empty((len(self.ends), 2, VIEWS), np.float32)
        _total(self.ends, self.slots, self.views, totals)
        return totals

    def scores(self, weights: Floats) -> Floats:
        """Each tweet's weighted sum of views. weights: (voters, VIEWS)"""
        scores = np.zeros(FIRST_SLOT + len(self.tweets), np.float32)
        each = np.zeros(len(self.slots), np.float32)
        _score(self.ends, self.slots, self.views, weights, each, scores)
        return scores[FIRST_SLOT:]

    def votes_on(self, tweets: Indices, scratch: Indices, weights: Floats) -> tuple[Floats, Floats]:
        """The (tweets, voters) votes on distinct `tweets`, and their weighted views.

        weights: (voters, ways, VIEWS), for sums of shape (tweets, ways, VIEWS)
        """
        scratch[tweets] = np.arange(1, len(tweets) + 1)
        places = np.concatenate([np.zeros(FIRST_SLOT, np.int32), scratch.take(self.tweets)])
        scratch[tweets] = 0
        votes = np.zeros((len(tweets), len(self.ends)), np.float32)
        sums = np.zeros((len(tweets), *weights.shape[1:]), np.float32)
        _gather(self.ends, self.slots, self.views, places, weights, votes, sums)
        return votes, sums


def circle(moment: Moment, member: int, voters: Indices, reach: Reach) -> Circle:
    """Read the voters' latest votes: when not all can be read, more of the first voters'."""
    own = moment.votes_of(member)[::-1][: reach.own_votes]
    depths = moment.sizes(voters)
    if depths.sum() > reach.circle_votes:
        _ration(depths, reach.circle_votes)
    ends, size, scratch = depths.cumsum(), depths.sum(), moment.scratch.tweets
    tweets, slots = np.empty(size, np.int32), np.empty(size, np.int32)
    views = np.empty((VIEWS, size), np.float32)
    shared = np.zeros((len(voters), len(own)), np.float32)
    my_last = own["time"][0] if len(own) else moment.now
    scratch[own["other"]] = -1 - np.arange(len(own))
    found = _read(
        moment.by_member, voters, ends, moment.now, my_last, scratch, tweets, slots, views
    )
    scratch[own["other"]] = 0
    _follow_trails(ends, _PULLS, slots, views, shared)
    _fade(views)
    return Circle(tweets[:found], ends, slots, views, shared)


@lean_kernel
def _ration(sizes: Ids, budget: int) -> None:
    """Cut down sizes whose sum is over the budget."""
    level = 0.0
    # Raise one level over all shares until the budget is spent. Short rows fill up on the way.
    while True:
        left, open_shares = budget, 0.0
        for voter in range(len(sizes)):
            if sizes[voter] <= level * _share(voter):
                left -= sizes[voter]
            else:
                open_shares += _share(voter)
        if left / open_shares <= level:
            break
        level = left / open_shares
    for voter in range(len(sizes)):
        sizes[voter] = min(sizes[voter], int(level * _share(voter)) + 1)


@subkernel
def _share(voter: int) -> float:
    return 1 / np.sqrt(voter + 20)


# How much the member's nth last tweet says of what comes next, in the short and the longer run.
# The first row is for other tweets. It is not 0, which would breed slow, subnormal numbers.
_PULLS = np.vstack(
    [[1e-9, 1e-9], (1 + np.arange(MOST_OWN_VOTES)[:, None] / [2, 16]) ** -2], dtype=np.float32
)


@vector_kernel
def _read(
    by_member: Rows,
    voters: Indices,
    ends: Ids,
    now: int,
    my_last: int,
    scratch: Indices,
    tweets: Indices,
    slots: Indices,
    views: Floats,
) -> int:
    """Number the tweets, and leave each vote's sign, age and depth in `views` for `_fade`."""
    entries: Entries = by_member.entries
    found = first = 0
    for voter in range(len(voters)):
        last = by_member.end[voters[voter]] - 1
        for back in range(ends[voter] - first):
            vote, at = entries[unsigned(last - back)], unsigned(first + back)
            slot = scratch[unsigned(vote.other)]
            if vote.taste_only:
                slot = min(slot, HIDDEN)
            else:
                # Without a branch, which would be mispredicted half of the time.
                new = int(slot == 0)
                tweets[unsigned(found)] = vote.other
                slot += new * (FIRST_SLOT + found)
                scratch[unsigned(vote.other)] = slot
                found += new
            slots[at] = slot
            views[LIKE, at] = vote.value > 0
            views[SINCE_MINE, at] = (vote.value > 0) & (vote.time > my_last)
            views[FRESH_DISLIKE, at] = max(now - vote.time, 0)
            views[THEIR_LATEST, at] = back
        first = ends[voter]
    for slot in range(found):
        scratch[unsigned(tweets[slot])] = 0
    return found


@vector_kernel
def _follow_trails(ends: Ids, pulls: Floats, slots: Indices, views: Floats, shared: Floats) -> None:
    """Carry the pull of the member's tweets along each run, both ways. Their slots are negative."""
    near_keep, far_keep = np.float32(0.7), np.float32(0.9)
    first = 0
    for voter in range(len(ends)):
        near = far = np.float32(0)
        for vote in range(ends[voter] - 1, first - 1, -1):
            at = unsigned(vote)
            views[NEXT, at], views[AFTER, at] = near, far
            mine = unsigned(max(-slots[at], 0))
            near, far = near * near_keep + pulls[mine, 0], far * far_keep + pulls[mine, 1]
        near = far = np.float32(0)
        for vote in range(first, ends[voter]):
            at = unsigned(vote)
            views[PREVIOUS, at], views[BEFORE, at] = near, far
            mine = unsigned(max(-slots[at], 0))
            near, far = near * near_keep + pulls[mine, 0], far * far_keep + pulls[mine, 1]
            if mine:
                shared[voter, -1 - slots[at]] = 2 * views[LIKE, at] - 1
                slots[at] = SHARED
        first = ends[voter]


@vector_kernel
def _fade(views: Floats) -> None:
    likes, ages, depths = views[LIKE], views[FRESH_DISLIKE], views[THEIR_LATEST]
    for clock in range(LIKE):
        view, rate = views[clock], RATES[clock]
        for at in range(len(likes)):
            view[at] = likes[at] * faded(ages[at] * rate)
    last, dislikes = views[THEIR_LAST], views[DISLIKE]
    for at in range(len(likes)):
        last[at] = likes[at] * faded(depths[at] * np.float32(1 / 2))
        depths[at] = likes[at] * faded(depths[at] * np.float32(1 / 16))
    for at in range(len(likes)):
        dislikes[at] = np.float32(1) - likes[at]
        ages[at] = dislikes[at] * faded(ages[at] * RATES[3])


@vector_kernel
def _total(ends: Ids, slots: Indices, views: Floats, totals: Floats) -> None:
    first = 0
    for voter in range(len(ends)):
        run = slots[first : ends[voter]]
        for view in range(VIEWS):
            values = views[view, first : ends[voter]]
            theirs = shared = np.float32(0)
            for at in range(len(run)):
                theirs += values[at] * np.float32(run[at] >= FIRST_SLOT)
                shared += values[at] * np.float32(run[at] == SHARED)
            totals[voter, 0, view], totals[voter, 1, view] = theirs, shared
        first = ends[voter]


@vector_kernel
def _score(
    ends: Ids, slots: Indices, views: Floats, weights: Floats, each: Floats, scores: Floats
) -> None:
    first = 0
    for voter in range(len(ends)):
        run = each[first : ends[voter]]
        for view in range(VIEWS):
            values, weight = views[view, first : ends[voter]], weights[voter, view]
            if weight:
                for at in range(len(run)):
                    run[at] += weight * values[at]
        first = ends[voter]
    for at in range(len(slots)):
        scores[unsigned(slots[at])] += each[at]


@vector_kernel
def _gather(
    ends: Ids,
    slots: Indices,
    views: Floats,
    places: Indices,
    weights: Floats,
    votes: Floats,
    sums: Floats,
) -> None:
    first = 0
    for voter in range(len(ends)):
        for vote in range(first, ends[voter]):
            at = unsigned(vote)
            place = places[unsigned(slots[at])]
            if place:
                tweet = unsigned(place - 1)
                votes[tweet, voter] = views[LIKE, at] - views[DISLIKE, at]
                for way in range(weights.shape[1]):
                    for view in range(VIEWS):
                        sums[tweet, way, view] += weights[voter, way, view] * views[view, at]
        first = ends[voter]
