"""Where a member's candidates come from.

A source gives tweets, best first, and has a number of seats in each pool. To add one, write the
function and give it seats in `SOURCES`.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.ranking.moment import best
from recommender.ranking.outlook import Outlook
from recommender.ranking.tallies import NEVER, count_likes
from recommender.ranking.taste import LATE_INTEREST, WEIGHT
from recommender.rows import Rows
from recommender.workers import lean_kernel

POOL = 208
# A source is asked for this many times the seats so far, since some of its offers will be taken.
SLACK = 2


class Wants(NamedTuple):
    """What a list must leave out, beside the tweets that its member has voted on."""

    liked_since: int = NEVER
    excluded: Indices = np.zeros(0, np.int32)


# From an outlook, the scores of its circle's tweets, and how many of its best are wanted.
Source = Callable[[Outlook, Floats, int], Indices]


def circle_likes(outlook: Outlook, scores: Floats, count: int) -> Indices:
    return outlook.circle.tweets[best(scores, count)]


def followed_likes(outlook: Outlook, _: Floats, count: int) -> Indices:
    tweets, _, freshness = outlook.followed
    return tweets[best(freshness, count)] if len(tweets) else tweets


def own_taste(outlook: Outlook, _: Floats, count: int) -> Indices:
    return outlook.taste.picks(WEIGHT, count)


def more_of_the_same(outlook: Outlook, _: Floats, count: int) -> Indices:
    return outlook.taste.picks(LATE_INTEREST, count)


def trend(clock: int) -> Source:
    return lambda outlook, _, count: outlook.moment.trends[clock][:count]


def fresh_likes(outlook: Outlook, _: Floats, count: int) -> Indices:
    return outlook.moment.fresh[:count]


# The last takes all seats that are left.
SOURCES: tuple[tuple[Source, int], ...] = (
    (circle_likes, 136),
    (followed_likes, 15),
    (own_taste, 15),
    (more_of_the_same, 8),
    *((trend(clock), 8) for clock in range(4)),
    (fresh_likes, POOL),
)


def pools(outlook: Outlook, scores: Floats, wants: Wants) -> Iterator[Indices]:
    """One pool of new candidates after another, until every source has run dry."""
    barred = [outlook.votes["other"], wants.excluded]
    while len(pool := _seat(outlook, scores, wants.liked_since, np.concatenate(barred))):
        yield pool
        barred.append(pool)


def _seat(outlook: Outlook, scores: Floats, since: int, barred: Indices) -> Indices:
    by_tweet, taken = outlook.moment.by_tweet, outlook.moment.scratch.seated
    pool, size = np.empty(POOL, np.int32), 0
    taken[barred] = True
    for source, seats in SOURCES:
        full = min(size + seats, POOL)
        count = SLACK * full
        while size < full:
            offered = source(outlook, scores, count)
            if len(offered):
                size = _admit(offered, by_tweet, since, taken, pool[:full], size)
            if len(offered) < count:
                break
            count *= 4
    taken[barred] = taken[pool[:size]] = False
    return pool[:size]


@lean_kernel
def _admit(
    offered: Indices, by_tweet: Rows, since: int, taken: np.ndarray, pool: Indices, size: int
) -> int:
    """Add the free tweets that somebody has liked since then, until the pool is full."""
    for place in range(len(offered)):
        tweet = offered[place]
        if size == len(pool):
            break
        if not taken[tweet] and count_likes(by_tweet, tweet, since, 1):
            pool[size], taken[tweet] = tweet, True
            size += 1
    return size
