"""Small communities, written out or generated."""

import numpy as np

from recommender import Engine, terms
from recommender.simulator.community import generate
from tests.engine.reference import START, columns

HOUR = 3_600


def engine_with(votes, tweets=None, now=START):
    """votes: (member, tweet, value, time) rows; tweets: {id: (text, author)}"""
    engine = Engine()
    describe(engine, tweets or {})
    engine.observe(*columns(votes))
    engine.compare(now)
    return engine


def describe(engine, tweets):
    texts, authors = ([tweet[part] for tweet in tweets.values()] for part in (0, 1))
    engine.describe(list(tweets), texts, authors)


def votes_of(member, tweets, value=1, time=START - HOUR):
    return [(member, tweet, value, time) for tweet in tweets]


def listed(engine, member, k=50, **options):
    return engine.rank([member], k, **options)[0].tweets.tolist()


def hint(engine, member, text, author=-1):
    weights = dict(engine.taste(member))
    return sum(weights.get(term, 0) for term in [*terms.extract(text), f"author:{author}"])


def community(members=100, days=6, seed=0):
    return generate(members=members, days=days, seed=seed, end=START)


def engine_of(world, rows=slice(None), config=None, batches=1):
    """An engine that knows a community's texts and follows, and some of its votes."""
    engine, votes, tweets = Engine(config), world.votes, world.tweets
    engine.describe(tweets.ids, tweets.texts, tweets.authors)
    engine.identify(np.arange(len(world.accounts)), world.accounts)
    engine.follow(world.follows.members, world.follows.accounts)
    rows = np.arange(len(votes.times))[rows]
    for part in np.array_split(rows, batches):
        engine.observe(*(a[part] for a in (votes.members, votes.tweets, votes.values, votes.times)))
    engine.compare(int(votes.times[rows].max()))
    return engine
