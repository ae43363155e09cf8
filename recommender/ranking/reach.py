"""How far an outlook reads. These bounds, not the size of the history, set what a list costs."""

from typing import NamedTuple

import numpy as np

from recommender.config import MAX_NEIGHBORS


class Reach(NamedTuple):
    """own_votes:    the member's latest votes that count
    tweet_votes:  others' votes on those tweets that are read to find co-voters
    closest:      the co-voters that join the circle
    neighbors:    the member's best neighbours that join it too, with a third as many who voted last
    circle_votes: the circle's latest votes that are read
    """

    own_votes: int
    tweet_votes: int
    closest: int
    neighbors: int
    circle_votes: int


NEAR = Reach(own_votes=45, tweet_votes=3_700, closest=65, neighbors=19, circle_votes=4_300)
FAR = Reach(own_votes=128, tweet_votes=16_000, closest=176, neighbors=24, circle_votes=22_000)
FORMULA = Reach(
    own_votes=56, tweet_votes=5_000, closest=32, neighbors=MAX_NEIGHBORS, circle_votes=10_000
)
# Nobody waits for thousands of these at a time, so they can look further still.
PREDICTION = Reach(own_votes=160, tweet_votes=20_000, closest=240, neighbors=0, circle_votes=30_000)
MOST_OWN_VOTES = PREDICTION.own_votes
FEW_VOTES, MANY_VOTES = 100_000, 3_000_000


def affordable(votes: int) -> Reach:
    """A small community has few lists to make, and little evidence to spare: it reads further."""
    crowding = np.interp(np.log(votes + 1), np.log([FEW_VOTES, MANY_VOTES]), [0, 1])
    bounds = zip(FAR, NEAR, strict=True)
    return Reach(*(round(far * (near / far) ** crowding) for far, near in bounds))
