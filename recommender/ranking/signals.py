"""What the models are told. A signal is a function that gives a block of columns.

To add one, write the function and name it in `SHARED` or `RANKING`. A stored model that was
trained on other signals is refused when it is loaded.
"""

from collections.abc import Callable, Sequence

import numpy as np

from recommender.arrays import Floats
from recommender.ranking import tallies, taste
from recommender.ranking.columns import columns, log
from recommender.ranking.opinions import opinions
from recommender.ranking.outlook import Outlook
from recommender.ranking.pool import Pool

Signal = Callable[[Pool], Floats]

_TALLY_FLOORS = np.array([0.05] * 2 * tallies.CLOCKS + [30, 30, 30, 1], np.float32)


def table(signals: Sequence[Signal], pool: Pool) -> Floats:
    return columns(*(signal(pool) for signal in signals))


def of_voters(outlook: Outlook, totals: Floats) -> Floats:
    """A row for each voter of the circle, from which the model decides whom to heed."""
    moment, members, traits = outlook.moment, outlook.covoters.members, outlook.covoters.traits
    shared = outlook.circle.shared
    mine = np.sign(outlook.votes["value"][::-1][: shared.shape[1]], dtype=np.float32)
    return columns(
        log(traits, 0.01),
        log(traits / (traits.max(axis=0, initial=0) + 1e-6), 0.02),
        log(totals.reshape(len(members), 2 * totals.shape[2]), 0.02),
        log(moment.sizes(members), 0),
        log(np.maximum(moment.now - moment.last_times(members), 0), 30),
        shared @ mine / (np.abs(shared) @ np.abs(mine) + 3),
        log(np.arange(len(members)), 1),
        outlook.habits[None, [0, 2, 4, 8, 10]].repeat(len(members), axis=0),
    )


def circle_votes(pool: Pool) -> Floats:
    """The circle's views: as the model heeds them, then by plain closeness."""
    heeded, close = pool.sums[:, 0], pool.sums[:, 1]
    counts = pool.voted @ (np.arange(pool.voted.shape[1])[:, None] < [10, 10**9]).astype(np.float32)
    return columns(
        log(heeded.sum(axis=1), 1e-5), log(heeded, 1e-5), log(close, 1e-3), log(counts, 0.5)
    )


def community_votes(pool: Pool) -> Floats:
    return log(pool.tallies, _TALLY_FLOORS)


def own_taste(pool: Pool) -> Floats:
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


def _look_up(ascending: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = ascending.searchsorted(wanted)
    return rows, rows < ascending.searchsorted(wanted, "right")


# For both models.
SHARED = (opinions, community_votes, own_taste, authorship, member_habits)
RANKING = (circle_votes, followed_likes)
