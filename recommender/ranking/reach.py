"""How far an outlook reads. These bounds, not the size of the history, set what a list costs."""

from typing import NamedTuple

from recommender.config import MAX_NEIGHBORS


class Reach(NamedTuple):
    """own_votes:    the member's latest votes that count
    tweet_votes:  others' votes on those tweets that are read to find co-voters
    closest:      the co-voters that join the circle
    neighbors:    the member's best neighbours that join it too
    circle_votes: the circle's latest votes that are read
    """

    own_votes: int
    tweet_votes: int
    closest: int
    neighbors: int
    circle_votes: int


LEARNED = Reach(own_votes=64, tweet_votes=6_000, closest=96, neighbors=24, circle_votes=7_000)
FORMULA = LEARNED._replace(closest=32, neighbors=MAX_NEIGHBORS, circle_votes=10_000)
# Nobody waits for thousands of these at a time, so they can look further.
PREDICTION = Reach(own_votes=160, tweet_votes=20_000, closest=240, neighbors=0, circle_votes=30_000)
MOST_OWN_VOTES = PREDICTION.own_votes
