"""Who voted on the same tweets as a member, and how near to them in taste and in time."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.ranking.clocks import HOUR, MINUTE, faded
from recommender.ranking.moment import Moment, best
from recommender.rows import Entries, Rows, unsigned
from recommender.workers import kernel, subkernel

OWN_VOTES = 192
COVOTERS = 200
VOTES_READ = 20_000

# What each shared tweet adds to a co-voter's traits.
(
    BOTH_LIKED,
    RARE,  # any two votes, counting more on a tweet with few voters
    LATELY,  # on one of the member's last twenty or so tweets
    JUST_NOW,  # on one of their last two or three
    AHEAD,  # the co-voter came a few places before the member
    BEHIND,  # or a few places after
    HOURS_AHEAD,
    SAME_MINUTE,
) = range(TRAITS := 8)


class Covoters(NamedTuple):
    """members: (n,), closest first
    traits:  (n, TRAITS)
    own:     (the member's latest votes, 4), newest first: how many had voted on the tweet by then
             and by now, its age by then, and the others' mean vote
    """

    members: Indices
    traits: Floats
    own: Floats


def covoters(moment: Moment, member: int) -> Covoters:
    votes = moment.votes_of(member)[-OWN_VOTES:]
    prior = 2 * moment.like_share - 1
    members, traits, own = _meet(votes, member, moment.by_tweet, prior, moment.scratch.members)
    start, end, _ = moment.by_member
    shares = traits @ (1 / (np.ones(len(traits), np.float32) @ traits + np.float32(1e-9)))
    chosen = best(shares / np.sqrt(end[members] - start[members] + 5, dtype=np.float32), COVOTERS)
    return Covoters(members[chosen], traits[chosen], own)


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


@kernel
def _meet(
    votes: Entries, member: int, by_tweet: Rows, prior: float, slots: Indices
) -> tuple[Indices, Floats, Floats]:
    start, end, entries = by_tweet
    members = np.empty(VOTES_READ, np.int32)
    traits = np.empty((VOTES_READ, TRAITS), np.float32)
    own = np.empty((len(votes), 4), np.float32)
    found, budget = 0, VOTES_READ
    for back in range(len(votes)):
        mine = votes[len(votes) - 1 - back]
        first, last = start[mine.other], end[mine.other]
        place = first_at(entries, first, last, mine.time)
        # Of a viral tweet's voters, read those who came at about the same time as the member.
        width = min(last - first, budget // min(len(votes) - back, 64))
        low = min(max(first, place - width // 2), last - width)
        budget -= width
        rare = np.float32(1 / np.sqrt(last - first))
        lately, just_now = faded(np.float32(back / 24)), np.float32(0.5) ** back
        total, count = 2 * prior, 2
        for at in range(low, low + width):
            vote = entries[unsigned(at)]
            if vote.other == member:
                continue
            slot = slots[unsigned(vote.other)]
            if not slot:
                members[found] = vote.other
                for trait in range(TRAITS):
                    traits[found, trait] = 0
                slots[unsigned(vote.other)] = slot = found = found + 1
            if not vote.taste_only:
                total += 1 if vote.value > 0 else -1
                count += 1
            row, lead = unsigned(slot - 1), np.float32(mine.time - vote.time)
            near = np.float32(1) / np.float32(2 + abs(at - place))
            traits[row, BOTH_LIKED] += np.float32((vote.value > 0) & (mine.value > 0))
            traits[row, RARE] += rare
            traits[row, LATELY] += lately
            traits[row, JUST_NOW] += just_now
            traits[row, AHEAD if lead > 0 else BEHIND] += near
            if lead > 0:
                traits[row, HOURS_AHEAD] += faded(lead * np.float32(1 / (2 * HOUR)))
            traits[row, SAME_MINUTE] += faded(abs(lead) * np.float32(1 / (2 * MINUTE)))
        own[back, 0], own[back, 1] = place - first, last - first
        own[back, 2], own[back, 3] = mine.time - entries[first].time, total / count
    for slot in range(found):
        slots[members[slot]] = 0
    return members[:found], traits[:found], own
