"""Runs a throwaway engine through its paces, so that no real vote waits for the compiler."""

from collections.abc import Iterator

import numpy as np

import recommender

# Enough that one more vote is mended in, and does not make every list anew.
_MEMBERS = 40


def rehearsal(config: recommender.Config | None = None) -> Iterator[None]:
    """Pauses after each step. The steps come in the order in which a new server needs them."""
    engine, members = recommender.Engine(config), np.arange(_MEMBERS).repeat(3)
    tweets, ones = np.arange(len(members)) % 7, np.ones(len(members), np.int64)
    engine.describe(tweets, ["#rehearsal"] * len(tweets), tweets)
    engine.observe(members, tweets, np.where(tweets, 1, -1), ones)
    yield
    engine.compare(1)
    yield
    engine.rank([0], 5, liked_since=0)
    engine.most_liked(5, 0)
    yield
    engine.follow(members, tweets)
    engine.accounts_to_follow(0, 5)
    for member, tweet, value in ((0, 6, 1), (0, 6, 0)):
        yield
        engine.observe([member], [tweet], [value], [2])
        engine.compare(2)
