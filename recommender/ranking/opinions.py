"""Estimates of whether a member would like or dislike a tweet, and their fixed blend."""

import numpy as np
from scipy.special import expit

from recommender.arrays import Floats
from recommender.ranking import tallies, taste
from recommender.ranking.agreement import CORRELATION, GENEROSITY, REGRESSION, SHRINK
from recommender.ranking.columns import columns, log
from recommender.ranking.pool import Pool

PRIOR_VOTES = 4
# The weight of each of the estimates below, in their order.
BLEND = np.array([1, 0.7, 0.6, 1.8, 0.5, -1.5], np.float32)


def opinions(pool: Pool) -> Floats:
    """The first column is the fixed blend: the log-odds of a like, with no model."""
    moment, (weights, generosity) = pool.outlook.moment, pool.outlook.agreement
    likes = pool.tallies[:, tallies.LIKES] + PRIOR_VOTES * moment.like_share
    dislikes = pool.tallies[:, tallies.DISLIKES] + PRIOR_VOTES * (1 - moment.like_share)
    mean = (likes - dislikes) / (likes + dislikes)
    heard = pool.voted @ columns(weights, np.abs(weights[:, CORRELATION]), np.ones(len(weights)))
    backing, root = heard[:, 3], np.sqrt(heard[:, 4] + SHRINK)
    surprises = pool.votes @ weights - mean[:, None] * heard[:, :3]
    estimates = columns(
        np.log(likes / dislikes),
        np.full(len(mean), generosity),
        surprises[:, CORRELATION] / (backing + 0.1),
        surprises[:, REGRESSION] / root,
        pool.taste[:, taste.WEIGHT].clip(-2, 2),
        pool.outlook.scene.leniency.take(pool.tweets),
    )
    # Where generous voters like a tweet and harsh ones don't, the member's own generosity decides.
    divisive = generosity * surprises[:, GENEROSITY] / root
    return columns(estimates @ BLEND, estimates, mean, log(backing, 0.05), divisive)


def chance(log_odds: Floats) -> Floats:
    return expit(log_odds.clip(-7, 7))
