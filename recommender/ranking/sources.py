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
from recommender.ranking.tallies import NEVER, likes_since

POOL = 208
# A source is asked for this many times its seats, since some will be barred or already seated.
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
    return outlook.followed.tweets[best(outlook.followed.freshness, count)]


def own_taste(outlook: Outlook, _: Floats, count: int) -> Indices:
    sample = outlook.scene.sample
    if not outlook.taste.has_favourites:
        return sample.tweets[:0]
    return sample.tweets[best(outlook.taste.hints(sample.documents), count)]


def trend(clock: int) -> Source:
    return lambda outlook, _, count: outlook.moment.trends[clock][:count]


def fresh_likes(outlook: Outlook, _: Floats, count: int) -> Indices:
    return outlook.moment.fresh[:count]


# The last takes all seats that are left.
SOURCES: tuple[tuple[Source, int], ...] = (
    (circle_likes, 140),
    (followed_likes, 15),
    (own_taste, 20),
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
    moment, seated, free = outlook.moment, [], POOL
    taken = moment.scratch.tweets
    # Sources may use the scratch table themselves on first being asked.
    _ = outlook.followed
    taken[barred] = 1
    for source, seats in SOURCES:
        seats = min(seats, free)
        count = SLACK * seats + POOL - free
        while True:
            offered = source(outlook, scores, count)
            tweets = offered[taken[offered] == 0]
            tweets = tweets[likes_since(moment.by_tweet, tweets, since, 1) > 0][:seats]
            if len(tweets) == seats or len(offered) < count:
                break
            count *= 4
        taken[tweets] = 1
        seated.append(tweets)
        free -= len(tweets)
    pool = np.concatenate(seated)
    taken[barred] = taken[pool] = 0
    return pool
