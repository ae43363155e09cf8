"""Some tweets as one member sees them: the evidence that the formula and the signals share."""

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.ranking.outlook import Outlook


class Pool:
    """Every array has a row for each of the distinct `tweets`.

    weights:  (voters, ways, VIEWS), by which `sums` adds up the circle's views
    votes:    (tweets, voters), the circle's votes as ±1 or 0
    followed: (tweets, 2), followed members' likes and their freshness
    """

    def __init__(self, outlook: Outlook, tweets: Indices, weights: Floats) -> None:
        self.outlook, self.tweets = outlook, tweets
        scratch = outlook.moment.scratch.tweets
        self.votes, self.sums = outlook.circle.votes_on(tweets, scratch, weights)
        self.tallies = outlook.scene.tallies.of(tweets)
        self.taste = outlook.taste.read(tweets)
        self.authors = outlook.scene.content.authors[tweets]
        self.followed = np.zeros((len(tweets), 2), np.float32)
        liked, *measures = outlook.followed
        if len(liked):
            scratch[liked] = np.arange(1, len(liked) + 1)
            rows = scratch[tweets]
            scratch[liked] = 0
            self.followed[rows > 0] = np.column_stack(measures)[rows[rows > 0] - 1]
