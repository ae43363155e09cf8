"""What the simulator asks of a model."""

from typing import Protocol

from recommender.arrays import Ids
from recommender.simulator.data import Votes


class Model(Protocol):
    """Members and items are numbered from 0, so they can index arrays.

    Two more methods are optional. Each takes two arrays of the same length, members and items,
    and gives a number for each pair, or NaN for no opinion: `predict` the chance of a like, and
    `rate` the rating on the file's own scale.
    """

    def fit(self, past: Votes, now: int) -> None:
        """Learn from all the votes so far. In a later call, `past` begins with these same votes."""

    def recommend(self, members: Ids, k: int) -> Ids | list:
        """Up to k items for each member, best first, that they have not voted on; -1 pads."""
