"""Estimates of whether a member would like or dislike a tweet, and their fixed blend."""

import numpy as np
from scipy.special import expit

from recommender.arrays import Floats
from recommender.ranking import tallies, taste
from recommender.ranking.agreement import CORRELATION, GENEROSITY, REGRESSION, SHRINK
from recommender.ranking.columns import columns, log
from recommender.ranking.pool import Pool

PRIOR_VOTES = 4


def opinions(pool: Pool) -> Floats:
    """The first column is the fixed blend: the log-odds of a like, with no model."""
    weights, generosity = pool.outlook.agreement
    likes, dislikes = pool.tallies[:, tallies.LIKES], pool.tallies[:, tallies.DISLIKES]
    share = (likes + PRIOR_VOTES * pool.outlook.moment.like_share) / (
        likes + dislikes + PRIOR_VOTES
    )
    odds, mean = log(share / (1 - share + 1e-6), 1e-6), 2 * share - 1
    heard = pool.voted @ columns(weights, np.abs(weights[:, CORRELATION]), np.ones(len(weights)))
    backing, voters = heard[:, 3], heard[:, 4]
    surprises = pool.votes @ weights - mean[:, None] * heard[:, :3]
    nearest = surprises[:, CORRELATION] / (backing + 0.1)
    regressed = surprises[:, REGRESSION] / np.sqrt(voters + SHRINK)
    own = np.full(len(odds), generosity)
    blend = (
        odds + 1.5 * own + 0.8 * nearest + 2 * regressed + pool.taste[:, taste.WEIGHT].clip(-2, 2)
    )
    return columns(
        blend,
        odds,
        mean,
        own,
        nearest,
        regressed,
        log(backing, 0.05),
        # Whether the tweet's voters are easy to please, and whether that decided their votes.
        heard[:, GENEROSITY] / (voters + 2),
        generosity * surprises[:, GENEROSITY] / np.sqrt(voters + SHRINK),
    )


def chance(log_odds: Floats) -> Floats:
    return expit(log_odds.clip(-7, 7))
