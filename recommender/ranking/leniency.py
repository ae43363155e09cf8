"""How easy to please each tweet's voters are: their likes say that much less."""

import numpy as np

from recommender.arrays import Floats
from recommender.ranking.moment import Moment, latest_votes

VOTES_READ = 100_000
ROUNDS = 3


def leniency(moment: Moment) -> Floats:
    """By tweet, and last for the unknown one: its voters' mean generosity.

    A vote is taken as the tweet's merit plus the voter's generosity, and each is fitted in turn.
    """
    by_tweet, slots = np.zeros(len(moment.tweet_ids) + 1, np.float32), moment.scratch.tweets
    if (moment.latest.value > 0).all():
        return by_tweet
    latest = latest_votes(moment.by_member, moment.member_ids, VOTES_READ)
    # Any one vote on a tweet stands for it, which keeps the sums short.
    slots[latest.tweet] = np.arange(len(latest.tweet))
    tweets, members = slots[latest.tweet].astype(np.int64), latest.member.astype(np.int64)
    slots[latest.tweet] = 0
    tweet_sizes, member_sizes = np.bincount(tweets) + 4, np.bincount(members) + 5
    votes = np.sign(latest.value) - np.sign(latest.value).mean()
    merits, given = np.bincount(tweets, votes) / tweet_sizes, np.bincount(members, votes)
    lenient = np.zeros(len(merits))
    for _ in range(ROUNDS):
        generosity = (given - np.bincount(members, (merits - lenient).take(tweets))) / member_sizes
        lenient = np.bincount(tweets, generosity.take(members)) / tweet_sizes
    by_tweet[latest.tweet] = lenient.take(tweets)
    return by_tweet
