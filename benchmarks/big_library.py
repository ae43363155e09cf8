"""The demo community, with a large made-up archive for its visitor. Runs in Django's shell."""

import time

import numpy as np
from django.db import transaction

from tweetrate.base import sql
from tweetrate.feed.keeper import Keeper
from tweetrate.feed.library.index import index_build
from tweetrate.feed.library.upkeep import MOST_UNINDEXED
from tweetrate.operations.demo import demo_prepare
from tweetrate.ratings.bulk import ratings_load
from tweetrate.ratings.models import Claim, Rating, Tweet

_VOCABULARY = 150_000
_SCRIPTS = ["abcdefghijklmnopqrstuvwxyz"] * 8 + ["абвгдежзиклмнопрстуя", "日本東京学校時間電車料理"]


def library_load(likes: int, seed: int) -> dict[str, object]:
    """Returns the seconds that indexing took, and a query of each kind."""
    random, member = np.random.default_rng(seed), demo_prepare().pk
    words = [
        "".join(random.choice(list(_SCRIPTS[rank % 10]), random.integers(3, 10)))
        for rank in range(_VOCABULARY)
    ]
    chances = 1 / np.arange(1, _VOCABULARY + 1)
    ranks = random.choice(_VOCABULARY, (likes, 25), p=chances / chances.sum())
    texts = [" ".join(words[rank] for rank in row) for row in ranks.tolist()]
    # The worst moment for a search: as many votes as can be are newer than the index.
    _archive_load(member, 0, texts[:-MOST_UNINDEXED])
    began = time.perf_counter()
    index_build(member)
    seconds = time.perf_counter() - began
    _archive_load(member, likes - MOST_UNINDEXED, texts[-MOST_UNINDEXED:])
    Keeper(0, 1).recommend()
    queries = {
        "the commonest word": words[0],
        "a rare word": words[ranks[0].max()],
        "three words": " ".join(words[100:103]),
        "one letter": "e",
        "Cyrillic": words[1008].upper(),
        "Japanese": words[1009],
        "no match": "zzzzzzzzzzzz",
    }
    return {"seconds": seconds, "queries": queries}


@transaction.atomic
def _archive_load(member: int, first: int, texts: list[str]) -> None:
    places = np.arange(first, first + len(texts))
    ids, ones = 10**18 + places * 10**12, np.ones(len(texts), np.int64)
    sql.insert(Tweet, "id", [(key,) for key in ids.tolist()])
    claims = [(member, key, text, 1, 0) for key, text in zip(ids.tolist(), texts, strict=True)]
    sql.insert(Claim, "member_id, tweet_id, text, version, sent_us", claims)
    ratings_load(ones * member, ids, ones, 1_500_000_000 + places * 600, reach=Rating.Reach.ARCHIVE)
