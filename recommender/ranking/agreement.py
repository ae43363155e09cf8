"""Whose likes and dislikes go with a member's.

All is measured in surprises, a vote less the tweet's mean vote: agreeing with everybody says
nothing about anybody.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import sposv

from recommender.arrays import Floats
from recommender.workers import vector_kernel

RIDGE = 1.5
SHRINK = 10
CORRELATION, REGRESSION, GENEROSITY = range(3)


class Agreement(NamedTuple):
    """weights: (3, voters), each a way to carry the voters' surprises over to the member
    generosity: the member's own mean surprise
    """

    weights: Floats
    generosity: float


def agreement(signs: Floats, means: Floats, shared: Floats) -> Agreement:
    """signs, means: the member's latest votes as ±1, and those tweets' mean votes

    shared: as in `Circle`
    """
    mine, heard = signs - means, np.full(len(means), SHRINK, np.float32)
    weights, surprises = np.zeros((3, len(shared)), np.float32), np.empty_like(shared)
    _correlate(shared, means, mine, heard, surprises, weights)
    if surprises.size:
        surprises /= np.sqrt(heard)
        weights[REGRESSION] = _ridge(surprises, mine)
    return Agreement(weights, float(mine.sum()) / (len(mine) + 5))


@vector_kernel
def _correlate(
    shared: Floats, means: Floats, mine: Floats, heard: Floats, surprises: Floats, weights: Floats
) -> None:
    """Fill `surprises` and two ways of `weights`, and add each tweet's votes to `heard`."""
    for voter in range(len(shared)):
        product = their_spread = my_spread = total = count = np.float32(0)
        for at in range(len(mine)):
            voted = abs(shared[voter, at])
            surprises[voter, at] = surprise = shared[voter, at] - voted * means[at]
            heard[at] += voted
            product += surprise * mine[at]
            their_spread += surprise * surprise
            my_spread += voted * mine[at] * mine[at]
            total += surprise
            count += voted
        correlation = product / np.sqrt((their_spread + 2) * (my_spread + 2))
        weights[CORRELATION, voter] = correlation * abs(correlation)
        weights[GENEROSITY, voter] = total / (count + 5)


def _ridge(theirs: Floats, mine: Floats) -> Floats:
    """The blend of the voters' rows that comes nearest to the member's. Twins share a weight."""
    covariance = theirs.T @ theirs
    covariance.flat[:: len(mine) + 1] += RIDGE
    return theirs @ sposv(covariance.T, mine, overwrite_a=True)[1]
