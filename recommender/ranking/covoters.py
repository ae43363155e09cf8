"""Who voted on the same tweets as a member, and how near to them in taste and in time."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Indices
from recommender.ranking.clocks import HOUR, MINUTE, faded
from recommender.ranking.moment import Moment, best, first_at
from recommender.ranking.reach import Reach
from recommender.rows import Entries, Rows, unsigned
from recommender.workers import lean_kernel, vector_kernel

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
    """The member's closest co-voters, closest first, and then some of their neighbours.

    members:      (n,)
    traits:       (n, TRAITS)
    similarities: (n,), 0 outside the member's neighbourhood
    own:          (the member's latest votes, 4), newest first: how many had voted on the tweet by
                  then and by now, its age by then, and the others' mean vote
    """

    members: Indices
    traits: Floats
    similarities: Floats
    own: Floats


def covoters(
    moment: Moment, member: int, neighborhood: tuple[Indices, Floats] | int, reach: Reach
) -> Covoters:
    """neighborhood: the neighbours and their similarities, or how many to find among co-voters"""
    votes = moment.votes_of(member)[-reach.own_votes :]
    given = np.zeros(0, np.int32) if isinstance(neighborhood, int) else neighborhood[0]
    room = len(given) + reach.tweet_votes
    members, traits = np.empty(room, np.int32), np.empty((room, TRAITS), np.float32)
    own, prior = np.empty((len(votes), 4), np.float32), 2 * moment.like_share - 1
    found = _meet(
        votes, member, given, moment.by_tweet, prior, moment.scratch.members, members, traits, own
    )
    members, traits = members[:found], traits[:found]
    similarities = np.zeros(found, np.float32)
    if isinstance(neighborhood, int):
        # Nobody keeps the neighbourhoods of the past, so a replay takes the cosine of the walk.
        lengths = moment.root_sizes.take(members) * len(votes) ** 0.5 * moment.like_share
        cosines = traits[:, BOTH_LIKED] / lengths
        neighbors = best(cosines, neighborhood)
        similarities[neighbors] = cosines[neighbors]
    else:
        # A forgotten member stays in others' neighbourhoods until the next compare.
        neighbors = moment.sizes(given).nonzero()[0]
        similarities[neighbors] = neighborhood[1][neighbors]
    closeness = np.empty(found, np.float32)
    _weigh(members, traits, moment.root_sizes, np.zeros(TRAITS, np.float32), closeness)
    closest = best(closeness, reach.closest)
    heard = _heard(moment, members, neighbors, reach.neighbors)
    closeness[closest] = -1
    chosen = np.concatenate([closest, heard[closeness[heard] >= 0]])
    return Covoters(members[chosen], traits.take(chosen, axis=0), similarities[chosen], own)


def _heard(moment: Moment, members: Indices, neighbors: Ids, count: int) -> Ids:
    """The best neighbours, and a few who voted last: any neighbour's new like can reach a list."""
    if len(others := neighbors[count:]):
        latest = (-moment.last_times(members[others])).argsort(kind="stable")[: count // 3]
        return np.concatenate([neighbors[:count], others[latest]])
    return neighbors


@vector_kernel
def _weigh(
    members: Indices, traits: Floats, root_sizes: Floats, worths: Floats, closeness: Floats
) -> None:
    """Sum each co-voter's shares of all traits, and discount those who vote on everything."""
    for row in range(len(members)):
        for trait in range(TRAITS):
            worths[trait] += traits[row, trait]
    for trait in range(TRAITS):
        worths[trait] = 1 / (worths[trait] + 1e-9)
    for row in range(len(members)):
        shares = np.float32(0)
        for trait in range(TRAITS):
            shares += traits[row, trait] * worths[trait]
        closeness[row] = shares / root_sizes[unsigned(members[row])]


@lean_kernel
def _meet(
    votes: Entries,
    member: int,
    given: Indices,
    by_tweet: Rows,
    prior: float,
    slots: Indices,
    members: Indices,
    traits: Floats,
    own: Floats,
) -> int:
    """Fill `members` and `traits`, the `given` first, and `own`. Returns how many were met."""
    start, end, entries = by_tweet
    found, budget = len(given), len(members) - len(given)
    for slot in range(len(given)):
        members[slot], slots[given[slot]] = given[slot], slot + 1
        for trait in range(TRAITS):
            traits[slot, trait] = 0
    for back in range(len(votes)):
        mine = votes[len(votes) - 1 - back]
        first, last = start[mine.other], end[mine.other]
        place = first_at(entries, first, last, mine.time)
        # Of a viral tweet's voters, read those who came at about the same time as the member.
        width = min(last - first, budget // min(len(votes) - back, len(votes) // 2 + 1))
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
    return found
