"""Estimates of whether a member would like or dislike a tweet, and their fixed blend."""

import numpy as np
from scipy.special import expit

from recommender.arrays import Floats
from recommender.ranking.agreement import CORRELATION, GENEROSITY, REGRESSION, SHRINK
from recommender.ranking.pool import Pool
from recommender.ranking.tallies import DISLIKES, LIKES
from recommender.ranking.taste import WEIGHT
from recommender.workers import vector_kernel

PRIOR_VOTES = 4
# The estimates stand between the blend and the three columns that tell how far to trust them.
BLEND, ODDS, OWN_GENEROSITY, CORRELATED, REGRESSED, TASTE, LENIENCY = range(7)
MEAN, BACKING, DIVISIVE = range(7, COLUMNS := 10)
_SHARES = np.array([0, 1, 0.7, 0.6, 1.8, 0.5, -1.5, 0, 0, 0], np.float32)


def opinions(pool: Pool) -> Floats:
    """The first column is the fixed blend: the log-odds of a like, with no model."""
    outlook, table = pool.outlook, np.zeros((len(pool.tweets), COLUMNS), np.float32)
    like_share, (weights, generosity) = outlook.moment.like_share, outlook.agreement
    _estimate(pool.tallies, like_share, pool.votes, weights, generosity, pool.taste, table)
    table[:, LENIENCY] = outlook.scene.leniency.take(pool.tweets)
    table[:, BLEND] = table @ _SHARES
    return table


@vector_kernel
def _estimate(
    tallies: Floats,
    like_share: float,
    votes: Floats,
    weights: Floats,
    generosity: float,
    taste: Floats,
    table: Floats,
) -> None:
    for row in range(len(table)):
        likes = np.float32(tallies[row, LIKES] + PRIOR_VOTES * like_share)
        dislikes = np.float32(tallies[row, DISLIKES] + PRIOR_VOTES * (1 - like_share))
        mean = (likes - dislikes) / (likes + dislikes)
        heard = backing = correlated = regressed = generous = np.float32(0)
        for voter in range(votes.shape[1]):
            voted = abs(votes[row, voter])
            surprise = votes[row, voter] - voted * mean
            heard += voted
            backing += voted * abs(weights[CORRELATION, voter])
            correlated += surprise * weights[CORRELATION, voter]
            regressed += surprise * weights[REGRESSION, voter]
            generous += surprise * weights[GENEROSITY, voter]
        root = np.sqrt(heard + SHRINK)
        table[row, ODDS], table[row, MEAN] = np.log(likes / dislikes), mean
        table[row, OWN_GENEROSITY] = generosity
        table[row, CORRELATED] = correlated / (backing + 0.1)
        table[row, REGRESSED] = regressed / root
        table[row, TASTE] = min(max(taste[row, WEIGHT], -2), 2)
        table[row, BACKING] = np.log(backing + np.float32(0.05))
        # Where generous voters like a tweet and harsh ones don't, the member's generosity decides.
        table[row, DIVISIVE] = generosity * generous / root


def chance(log_odds: Floats) -> Floats:
    return expit(log_odds.clip(-7, 7))
