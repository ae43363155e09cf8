"""Whose likes and dislikes go with a member's.

All is measured in surprises, a vote less the tweet's mean vote: agreeing with everybody says
nothing about anybody.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import sposv

from recommender.arrays import Floats
from recommender.ranking.columns import columns
from recommender.rows import Entries

RIDGE = 1.5
SHRINK = 10
CORRELATION, REGRESSION, GENEROSITY = range(3)


class Agreement(NamedTuple):
    """weights: (voters, 3), each a way to carry the voters' surprises over to the member
    generosity: the member's own mean surprise
    """

    weights: Floats
    generosity: float


def agreement(votes: Entries, own: Floats, shared: Floats) -> Agreement:
    """own: as in `Covoters`; shared: as in `Circle`"""
    means = own[:, 3].copy()
    mine = np.sign(votes["value"][::-1][: len(own)], dtype=np.float32) - means
    voted, ones = np.abs(shared), np.ones(len(mine), np.float32)
    surprises: np.ndarray = shared - voted * means
    spreads = ((surprises * surprises) @ ones + 2) * (voted @ (mine * mine) + 2)
    correlations = surprises @ mine / np.sqrt(spreads)
    generosities = surprises @ ones / (voted @ ones + 5)
    surprises /= np.sqrt(np.ones(len(voted), np.float32) @ voted + SHRINK)
    weights = correlations * np.abs(correlations), _ridge(surprises, mine), generosities
    return Agreement(columns(*weights), float(mine.sum()) / (len(mine) + 5))


def _ridge(theirs: Floats, mine: Floats) -> Floats:
    """The blend of the voters' rows that comes nearest to the member's. Twins share a weight."""
    if not theirs.size:
        return np.zeros(len(theirs), np.float32)
    covariance = theirs.T @ theirs
    covariance.flat[:: len(mine) + 1] += RIDGE
    return theirs @ sposv(covariance.T, mine, overwrite_a=True)[1]
