"""What the models are told. A signal is a function that gives a block of columns.

To add one, write the function and name it in `SHARED` or `RANKING`. A stored model that was
trained on other signals is refused when it is loaded.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from recommender.arrays import Floats
from recommender.ranking import tallies, taste
from recommender.ranking.circle import VIEWS
from recommender.ranking.columns import columns, log
from recommender.ranking.opinions import opinions
from recommender.ranking.pool import Pool

Signal = Callable[[Pool], Floats]

_ALL_VIEWS = np.ones(VIEWS, np.float32)
_CIRCLE_FLOORS = np.array([1e-5] * (1 + VIEWS) + [1e-3] * VIEWS + [0.5] * 2, np.float32)
_TALLY_FLOORS = np.array([0.05] * 2 * tallies.CLOCKS + [30, 30, 30, 1], np.float32)


def table(signals: Sequence[Signal], pool: Pool, *more: Floats) -> Floats:
    return np.concatenate([*(signal(pool) for signal in signals), *more], axis=1)


def circle_votes(pool: Pool) -> Floats:
    """The circle's views: as the model heeds them, then by plain closeness. Then its voters."""
    counts = np.abs(pool.votes) @ _closest_and_all(pool.votes.shape[1])
    sums = columns(pool.sums[:, 0] @ _ALL_VIEWS, pool.sums.reshape(len(counts), 2 * VIEWS), counts)
    return log(sums, _CIRCLE_FLOORS)


def community_votes(pool: Pool) -> Floats:
    return log(pool.tallies, _TALLY_FLOORS)


def own_taste(pool: Pool) -> Floats:
    if not len(pool.outlook.taste.terms):
        return pool.taste
    return columns(pool.taste[:, : taste.AUTHOR_LIKES], log(pool.taste[:, taste.AUTHOR_LIKES :], 1))


def authorship(pool: Pool) -> Floats:
    """The author's reputation, and whether they are the member or somebody whom they follow."""
    outlook, found = pool.outlook, np.zeros((len(pool.tweets), 4), np.float32)
    if pool.authors.max(initial=-1) >= 0:
        authors, reputations = outlook.scene.reputations
        rows, known = _look_up(authors, pool.authors)
        found[known, :2] = reputations[rows[known]]
        found[:, 2] = (pool.authors == outlook.account) & (pool.authors >= 0)
        found[:, 3] = _look_up(outlook.followed_accounts, pool.authors)[1]
    return found


def followed_likes(pool: Pool) -> Floats:
    return log(pool.followed, np.float32(0.05))


def member_habits(pool: Pool) -> Floats:
    return pool.outlook.habits[None].repeat(len(pool.tweets), axis=0)


@cache
def _closest_and_all(voters: int) -> Floats:
    return (np.arange(voters)[:, None] < [10, voters]).astype(np.float32)


def _look_up(ascending: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = ascending.searchsorted(wanted)
    return rows, rows < ascending.searchsorted(wanted, "right")


# For both models.
SHARED = (opinions, community_votes, own_taste, authorship, member_habits)
RANKING = (circle_votes, followed_likes)
