"""What the whole community made of a tweet. Votes that only shape taste are never counted."""

import numpy as np

from recommender.arrays import Floats, Ids, Indices, grown
from recommender.ranking.clocks import RATES, faded
from recommender.ranking.moment import VOTE_SPANS, Moment
from recommender.rows import Rows, unsigned
from recommender.workers import lean_kernel, subkernel

VOTES_READ = 4_096
VOTERS_SIZED = 32
NEVER = -(2**63)
CLOCKS = len(RATES) + len(VOTE_SPANS)
# A tally holds the likes on each clock, then the dislikes, then these.
FIRST_AGE, LAST_AGE, MEAN_AGE, VOTER_SIZE = range(2 * CLOCKS, COLUMNS := 2 * CLOCKS + 4)
LIKES, DISLIKES = len(RATES) - 1, CLOCKS + len(RATES) - 1


class Tallies:
    """Counts each tweet's votes once for a moment, since members' lists overlap a great deal."""

    def __init__(self, moment: Moment) -> None:
        self._moment = moment
        # The first tally is that of no votes, and the last slot that of -1, the unknown tweet.
        self._slots = np.zeros(len(moment.tweet_ids) + 1, np.int32)
        self._tallies = np.zeros((1, COLUMNS), np.float32)
        self._size = 1

    def of(self, tweets: Indices) -> Floats:
        """(tweets, COLUMNS)"""
        moment, known = self._moment, grown(self._tallies, self._size + len(tweets))
        rows, found = (moment.by_member, moment.by_tweet), np.empty((len(tweets), COLUMNS), "f4")
        self._tallies = known
        self._size = _look_up(
            *rows, tweets, moment.now, moment.rates, self._slots, known, self._size, found
        )
        return found


def likes_since(by_tweet: Rows, since: int) -> Ids:
    """How many like each tweet from `since` on."""
    counts = np.zeros(len(by_tweet.start), np.int64)
    _count_all(by_tweet, since, counts)
    return counts


@subkernel
def count_likes(by_tweet: Rows, tweet: int, since: int, most: int) -> int:
    start, end, entries = by_tweet
    count = 0
    for at in range(end[tweet] - 1, start[tweet] - 1, -1):
        if entries[at].time < since:
            break
        count += entries[at].value > 0 and not entries[at].taste_only
        if count == most:
            break
    return count


@lean_kernel
def _count_all(by_tweet: Rows, since: int, counts: Ids) -> None:
    for tweet in range(len(counts)):
        counts[tweet] = count_likes(by_tweet, tweet, since, len(by_tweet.entries))


@lean_kernel
def _look_up(
    by_member: Rows,
    by_tweet: Rows,
    tweets: Indices,
    now: int,
    rates: Floats,
    slots: Indices,
    known: Floats,
    size: int,
    found: Floats,
) -> int:
    """Copy each tweet's tally to `found`, adding new ones to `known`. Returns its new size."""
    for row, tweet in enumerate(tweets):
        if tweet >= 0 and not slots[tweet]:
            _tally(by_member, by_tweet, tweet, now, rates, known[size])
            slots[tweet] = size
            size += 1
        for column in range(COLUMNS):
            found[row, column] = known[slots[tweet], column]
    return size


@subkernel
def _tally(
    by_member: Rows, by_tweet: Rows, tweet: int, now: int, rates: Floats, tally: Floats
) -> None:
    start, end, entries = by_tweet
    count, ages, lightness = 0, 0.0, 0.0
    for at in range(end[tweet] - 1, start[tweet] - 1, -1):
        vote = entries[unsigned(at)]
        if vote.taste_only:
            continue
        age = np.float32(max(now - vote.time, 0))
        side = unsigned(0 if vote.value > 0 else CLOCKS)
        for clock in range(CLOCKS):
            tally[side + unsigned(clock)] += faded(age * rates[clock])
        if not count:
            tally[LAST_AGE] = age
        if count < VOTERS_SIZED:
            lightness += 1 / np.sqrt(by_member.end[vote.other] - by_member.start[vote.other])
        tally[FIRST_AGE] = age
        ages += float(age)
        count += 1
        if count == VOTES_READ:
            break
    if count:
        tally[MEAN_AGE] = ages / count
        tally[VOTER_SIZE] = (min(count, VOTERS_SIZED) / lightness) ** 2
