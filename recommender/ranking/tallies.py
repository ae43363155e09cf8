"""What the whole community made of a tweet."""

import threading

import numpy as np

from recommender.arrays import Floats, Indices, grown
from recommender.ranking.clocks import RATES, faded
from recommender.ranking.moment import VOTE_SPANS, Moment
from recommender.rows import Rows, unsigned
from recommender.workers import kernel

VOTES_READ = 4_096
CLOCKS = len(RATES) + len(VOTE_SPANS)
# A tally holds the likes on each clock, then the dislikes, then these.
FIRST_AGE, LAST_AGE, MEAN_AGE, VOTER_SIZE = range(2 * CLOCKS, COLUMNS := 2 * CLOCKS + 4)
LIKES, DISLIKES = len(RATES) - 1, CLOCKS + len(RATES) - 1


class Tallies(threading.local):
    """Counts each tweet's open votes once for a moment and thread: lists overlap a great deal."""

    def __init__(self, moment: Moment) -> None:
        self._rows = moment.by_member, moment.by_tweet
        self._now = moment.now
        self._rates = np.append(RATES, moment.vote_rates)
        self._slots = np.zeros(len(moment.tweet_ids), np.int32)
        self._tallies = np.zeros((1, COLUMNS), np.float32)
        self._size = 1

    def of(self, tweets: Indices) -> Floats:
        """(tweets, COLUMNS), for distinct tweets."""
        new = tweets[self._slots[tweets] == 0]
        if len(new):
            first, self._size = self._size, self._size + len(new)
            self._tallies = grown(self._tallies, self._size)
            _tally(*self._rows, new, self._now, self._rates, self._tallies[first:])
            self._slots[new] = np.arange(first, self._size)
        return self._tallies[self._slots[tweets]]


@kernel
def _tally(
    by_member: Rows, by_tweet: Rows, tweets: Indices, now: int, rates: Floats, tallies: Floats
) -> None:
    start, end, entries = by_tweet
    for row, tweet in enumerate(tweets):
        count, ages, lightness = 0, 0.0, 0.0
        for at in range(end[tweet] - 1, start[tweet] - 1, -1):
            vote = entries[unsigned(at)]
            if vote.taste_only:
                continue
            age = np.float32(max(now - vote.time, 0))
            side = unsigned(0 if vote.value > 0 else CLOCKS)
            for clock in range(CLOCKS):
                tallies[row, side + unsigned(clock)] += faded(age * rates[clock])
            if not count:
                tallies[row, LAST_AGE] = age
            if count < 32:
                lightness += 1 / np.sqrt(by_member.end[vote.other] - by_member.start[vote.other])
            tallies[row, FIRST_AGE] = age
            ages += age
            count += 1
            if count == VOTES_READ:
                break
        if count:
            tallies[row, MEAN_AGE] = ages / count
            tallies[row, VOTER_SIZE] = (min(count, 32) / lightness) ** 2
