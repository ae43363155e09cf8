"""A seeded, made-up, Twitter-like community. None of its people, tweets or links exist."""

import math
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from recommender.arrays import Ids
from recommender.config import DAY

from . import model, wording
from .model import Posts
from .topics import TOPICS

__all__ = ["Community", "Follows", "Tweets", "Votes", "generate"]

DEFAULT_END = 1_767_225_600  # The first second of 2026.
# A tweet's id is its milliseconds since this moment of 2010, shifted left by 22 bits.
SNOWFLAKE_EPOCH_MS = 1_288_834_974_657
SNOWFLAKE_SHIFT = 22
FIRST_START = SNOWFLAKE_EPOCH_MS // 1000 + 1
LAST_END = (SNOWFLAKE_EPOCH_MS + 2**41) // 1000 - 1
# Far above the ids that X has given out, so that no made-up account is a real one.
FIRST_ACCOUNT = 9 * 10**18
MAX_MEMBERS = 1_000_000
MAX_MEMBER_DAYS = 5_000_000
STORY_SHARE = 0.22
ECHO_SHARE = 0.05


class Votes(NamedTuple):
    """In time order. A member votes on a tweet once, after it was posted."""

    members: Ids
    tweets: Ids
    values: Ids
    times: Ids


class Tweets(NamedTuple):
    """In time order. Hashtags and links are in the text; authors are accounts."""

    ids: Ids
    texts: list[str]
    authors: Ids
    posted: Ids


class Follows(NamedTuple):
    members: Ids
    accounts: Ids


@dataclass(frozen=True)
class Community:
    """Members are numbered from 0, and `accounts[member]` is their id as an author."""

    votes: Votes
    tweets: Tweets
    follows: Follows
    accounts: Ids
    handles: dict[int, str]  # of every account
    names: dict[int, str]


def generate(
    *, members: int = 300, days: float = 14, seed: int = 0, end: int = DEFAULT_END
) -> Community:
    """The `days` before `end`, in Unix seconds. Another `end` gives the same community, moved."""
    _check(members, days, seed, end)
    seconds = math.ceil(days * DAY)
    start = int(end) - seconds
    rng, random = np.random.default_rng(seed), Random(int(seed))
    people = model.draw_people(members, rng)
    followers, followed = model.draw_follows(people, rng)
    posts = model.draw_posts(people, seconds, rng)
    voters, picks, values, times = model.draw_votes(
        people, posts, (followers, followed), seconds, rng
    )
    ids, posted = _snowflakes(posts, start)
    handles, names = {}, {}
    for account, niche in enumerate(people.homes.tolist()):
        topic = None if account < members else TOPICS[niche % len(TOPICS)]
        identity = wording.identity(account, topic, random)
        handles[FIRST_ACCOUNT + account], names[FIRST_ACCOUNT + account] = identity
    return Community(
        votes=Votes(voters, ids[picks], values, start + times.astype(np.int64)),
        tweets=Tweets(ids, _texts(posts, random), FIRST_ACCOUNT + posts.authors, posted),
        follows=Follows(followers, FIRST_ACCOUNT + followed),
        accounts=FIRST_ACCOUNT + np.arange(members),
        handles=handles,
        names=names,
    )


def _check(members: int, days: float, seed: int, end: int) -> None:
    if not 1 <= members <= MAX_MEMBERS:
        raise ValueError(f"members must be from 1 to {MAX_MEMBERS:,}, not {members}")
    if not days > 0:
        raise ValueError(f"days must be above 0, not {days}")
    if members * days > MAX_MEMBER_DAYS:
        raise ValueError(f"members times days must be at most {MAX_MEMBER_DAYS:,}")
    if seed < 0:
        raise ValueError(f"seed must be from 0 up, not {seed}")
    if not FIRST_START + days * DAY < end <= LAST_END:
        raise ValueError("the days before end must lie between 2011 and 2080, as tweet ids do")


def _snowflakes(posts: Posts, start: int) -> tuple[Ids, Ids]:
    """Each post's id, and its time in Unix seconds."""
    milliseconds = start * 1000 + (posts.times * 1000).astype(np.int64)
    sequence = np.arange(len(milliseconds)) - np.searchsorted(milliseconds, milliseconds)
    return (milliseconds - SNOWFLAKE_EPOCH_MS) << SNOWFLAKE_SHIFT | sequence, milliseconds // 1000


def _texts(posts: Posts, random: Random) -> list[str]:
    texts = []
    latest_links: dict[int, str] = {}
    for number, niche in enumerate(posts.niches.tolist()):
        topic, kind = TOPICS[niche % len(TOPICS)], random.random()
        if kind < STORY_SHARE:
            text, latest_links[niche] = wording.story(number, topic, random)
        elif kind < STORY_SHARE + ECHO_SHARE and niche in latest_links:
            text = wording.echo(latest_links[niche], topic, random)
        else:
            text = wording.remark(topic, random)
        texts.append(text)
    return texts
