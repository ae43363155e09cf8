"""Who follows, posts and votes on what. Everything here is an index, or seconds from the start.

A niche is one circle's corner of a topic. A larger community has more niches, so that a member's
neighbourhood stays about as tight whatever its size.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from recommender.arrays import Ids
from recommender.config import DAY

from .topics import TOPICS

Floats = NDArray[np.float64]

HOUR = 3600
MEMBERS_PER_NICHE = 250
VOTES_PER_MEMBER_DAY = 8
TWEETS_PER_MEMBER_DAY = 1.2
FOLLOWS_PER_MEMBER = 40
INTEREST_SHARES = (0.5, 0.25, 0.15, 0.1)
INTEREST_LIFE_DAYS = 45
TREND_DAYS = 3
LOOK_BACK_HOURS = 6

# Where a member finds a tweet, how often, and the chance that they like it.
INTEREST, TIMELINE, ANYWHERE, PEEVE = range(4)
SOURCE_SHARES = (0.62, 0.24, 0.10, 0.04)
LIKE_CHANCES = (0.97, 0.96, 0.55, 0.04)


@dataclass(frozen=True)
class People:
    """Members come first among the accounts, and post too. The rest only post."""

    niche_sizes: Floats  # (niches,)
    first_interests: Ids  # (members, 4) niches, the strongest first
    later_interests: Ids  # (members, 4)
    changes: Floats  # (members, 4) when each interest gives way to the later one
    peeves: Ids  # (members,) a niche that the member cannot stand
    activity: Floats  # (members,)
    homes: Ids  # (accounts,) the niche that each posts in
    fame: Floats  # (accounts,)


@dataclass(frozen=True)
class Posts:
    """In time order."""

    authors: Ids
    niches: Ids
    times: Floats
    appeal: Floats


def draw_people(members: int, rng: Generator) -> People:
    niches = max(min(len(TOPICS), 3 + members // 15), members // MEMBERS_PER_NICHE)
    sizes = rng.permutation(np.arange(1, niches + 1) ** -0.6)
    first, later = _weighted(sizes, (2, members, len(INTEREST_SHARES)), rng)
    publishers = np.concatenate([np.arange(niches).repeat(4), _weighted(sizes, members // 3, rng)])
    fame = np.minimum(rng.pareto(1.3, members + len(publishers)) + 0.3, 60)
    fame[members:] *= 4
    return People(
        niche_sizes=sizes,
        first_interests=first,
        later_interests=later,
        changes=rng.exponential(INTEREST_LIFE_DAYS * DAY, first.shape),
        peeves=_weighted(sizes, members, rng),
        activity=np.minimum(rng.lognormal(0, 1.1, members), 25),
        homes=np.concatenate([first[:, 0], publishers]),
        fame=fame,
    )


def draw_follows(people: People, rng: Generator) -> tuple[Ids, Ids]:
    """Mostly the famous of one's own niches. Sorted by member; members often follow back."""
    count, accounts = len(people.activity), len(people.homes)
    members = _weighted(np.sqrt(people.activity), count * FOLLOWS_PER_MEMBER, rng)
    own = people.first_interests[members, _weighted(INTEREST_SHARES, len(members), rng)]
    niches = np.where(rng.random(len(own)) < 0.9, own, _weighted(people.niche_sizes, len(own), rng))
    order = np.argsort(people.homes, kind="stable")
    firsts = np.searchsorted(people.homes[order], [niches, niches + 1])
    followed = order[_between(people.fame[order], firsts[0], firsts[1], rng)]
    back = (followed < count) & (rng.random(len(followed)) < 0.3)
    pairs = np.concatenate([members * accounts + followed, (followed * accounts + members)[back]])
    members, followed = np.divmod(pairs[_first_of_each(pairs)], accounts)
    return members[members != followed], followed[members != followed]


def draw_posts(people: People, seconds: int, rng: Generator) -> Posts:
    # Even a handful of members have a whole network to read.
    count = round(max(len(people.activity), 100) * TWEETS_PER_MEMBER_DAY * seconds / DAY) + 1
    authors = _weighted(people.fame**0.7, count, rng)
    appeal = np.sqrt(people.fame[authors]) * np.minimum(rng.pareto(1.3, count) + 0.1, 150)
    return Posts(authors, people.homes[authors], np.sort(_moments(count, seconds, rng)), appeal)


def draw_votes(
    people: People, posts: Posts, follows: tuple[Ids, Ids], seconds: int, rng: Generator
) -> tuple[Ids, Ids, Ids, Floats]:
    """Members, posts, values and times, in time order, with one vote a member and post."""
    count = round(len(people.activity) * VOTES_PER_MEMBER_DAY * seconds / DAY)
    members = _weighted(people.activity, count, rng)
    times = np.sort(_moments(count, seconds, rng))
    sources = _weighted(SOURCE_SHARES, count, rng)
    niches = _niches(people, members, times, sources, seconds, rng)
    # A member reads back from the present, and picks among what is there by its appeal.
    oldest = times - rng.lognormal(np.log(LOOK_BACK_HOURS * HOUR), 1.0, count)
    picks = _pick(posts, posts.niches, niches, oldest, times, rng)
    timeline = np.flatnonzero(sources == TIMELINE)
    authors = _some_followed(people, follows, members[timeline], rng)
    picks[timeline] = _pick(
        posts, posts.authors, authors, times[timeline] - DAY, times[timeline], rng
    )
    values = np.where(rng.random(count) < np.take(LIKE_CHANCES, sources), 1, -1)
    found = np.flatnonzero((picks >= 0) & (posts.authors[picks] != members))
    kept = np.sort(found[_first_of_each(members[found] * len(posts.times) + picks[found])])
    return members[kept], picks[kept], values[kept], times[kept]


def _niches(
    people: People, members: Ids, times: Floats, sources: Ids, seconds: int, rng: Generator
) -> Ids:
    slots = _weighted(INTEREST_SHARES, len(members), rng)
    changed = times > people.changes[members, slots]
    niches = np.where(
        changed, people.later_interests[members, slots], people.first_interests[members, slots]
    )
    niches[sources == PEEVE] = people.peeves[members[sources == PEEVE]]
    # What reaches everybody is whatever is in the news, and that moves on every few days.
    strays = np.flatnonzero(sources == ANYWHERE)
    count = len(people.niche_sizes)
    spells = (times[strays] / (TREND_DAYS * DAY) + rng.random(len(strays))).astype(np.int64)
    trends = people.niche_sizes * rng.lognormal(0, 1.3, (seconds // (TREND_DAYS * DAY) + 2, count))
    niches[strays] = _between(trends.ravel(), spells * count, (spells + 1) * count, rng) % count
    return niches


def _some_followed(people: People, follows: tuple[Ids, Ids], members: Ids, rng: Generator) -> Ids:
    """An account that each member follows, or -1."""
    followers, followed = follows
    firsts = np.searchsorted(followers, np.arange(len(people.activity) + 1))
    rows = _between(people.fame[followed] ** 0.7, firsts[members], firsts[members + 1], rng)
    return np.append(followed, -1)[rows]


def _pick(
    posts: Posts, groups: Ids, wanted: Ids, since: Floats, until: Floats, rng: Generator
) -> Ids:
    """For each wanted group, one of its posts from between two times, or -1 if it has none."""
    span = 2 * max(posts.times[-1], until.max(initial=0)) + 1
    order = np.argsort(groups, kind="stable")
    keys = (groups * span + posts.times)[order]
    # Searching in order is several times faster than jumping about.
    asked = np.argsort(wanted, kind="stable")
    first, end = (
        np.searchsorted(keys, (wanted * span + np.maximum(moments, 0))[asked])
        for moments in (since, until - 1)
    )
    picks = np.empty_like(wanted)
    picks[asked] = np.append(order, -1)[_between(posts.appeal[order], first, end, rng)]
    return picks


def _between(weights: Floats, first: Ids, end: Ids, rng: Generator) -> Ids:
    """For each range, an index drawn by weight, or -1 if the range is empty."""
    edges = np.concatenate([[0], np.cumsum(weights)])
    places = edges[first] + rng.random(len(first)) * (edges[end] - edges[first])
    drawn = np.clip(np.searchsorted(edges, places, side="right") - 1, first, end - 1)
    return np.where(first < end, drawn, -1)


def _weighted(
    weights: Floats | tuple[float, ...], shape: int | tuple[int, ...], rng: Generator
) -> Ids:
    return rng.choice(len(weights), shape, p=np.divide(weights, np.sum(weights)))


def _moments(count: int, seconds: int, rng: Generator) -> Floats:
    """Times that crowd together once a day, though somebody is always awake."""
    even = rng.uniform(0, seconds, count)
    return np.clip(even + 0.3 * DAY / (2 * np.pi) * np.sin(2 * np.pi * even / DAY), 0, seconds)


def _first_of_each(keys: Ids) -> Ids:
    return np.unique(keys, return_index=True)[1]
