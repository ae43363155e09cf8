"""The live likes with their decayed weights: the matrix whose rows the search compares."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import MAX_TIME, Floats, Ids, Indices, grown
from recommender.config import DAY, Config
from recommender.rows import GrowingRows, Rows
from recommender.search.selection import from_bits, to_bits
from recommender.search.simd import BLOCK
from recommender.store import VoteStore
from recommender.vote_rows import Votes
from recommender.workers import Workers, lean_kernel, subkernel

LIKE = np.dtype([("other", np.uint32), ("weight", np.float32)], align=True)
# Weights stay within 2**±32 of the origin's, so that their products fit in single precision.
MAX_HALVINGS = 32
# How many half-lives may pass before the origin has to move up.
MAX_DRIFT = 12


class Likes(NamedTuple):
    """What kernels read. `scale` is 1 / a member's norm, or 0, and is padded to whole blocks."""

    by_member: Rows
    by_tweet: Rows
    scale: Floats
    ids: Ids


class Decay(NamedTuple):
    """Halvings a second, and the greatest age in seconds at which a like still counts."""

    rate: float
    max_age: int

    @classmethod
    def of(cls, config: Config) -> "Decay":
        if config.half_life_days is None:
            return cls(0.0, 2 * MAX_TIME)
        half_life = max(config.half_life_days * DAY, 1e-3)
        halvings = -math.log2(max(config.threshold, 2.0**-MAX_HALVINGS))
        return cls(1 / half_life, math.ceil(min(half_life * halvings, 2 * MAX_TIME)) - 1)


class LikeIndex:
    """Weights are measured against a fixed origin, since cosine ignores a common factor.

    So time alone changes nothing until a like expires. Rows keep the order of arrival.
    """

    def __init__(self, store: VoteStore, decay: Decay, now: int, workers: Workers) -> None:
        self._store, self._decay = store, decay
        # Counted in whole half-lives: then another origin changes no bit of any similarity.
        self._origin = float(math.floor(now * decay.rate))
        sides = (store.by_member, store.by_tweet)
        self._by_member, self._by_tweet = (
            GrowingRows(LIKE, end - start) for start, end, _ in sides
        )
        self._squares, self._oldest = np.zeros(0), np.zeros(0, np.int64)
        self._scale = np.zeros(0, np.float32)
        self.view()
        for votes, rows in zip(sides, (self._by_member, self._by_tweet), strict=True):
            everyone = np.arange(len(votes.start), dtype=np.int32)
            parts = [everyone[part] for part in workers.split(len(everyone), least=5_000)]
            workers.map(partial(self._load, rows, now=now), parts)

    def view(self) -> Likes:
        count = len(self._store.members)
        padded = -(-count // BLOCK) * BLOCK
        self._scale = grown(self._scale, padded)
        self._squares = grown(self._squares, count)
        self._oldest = grown(self._oldest, count, 2 * MAX_TIME)
        by_tweet = self._by_tweet.view(len(self._store.tweets))
        ids = self._store.members.ids
        return Likes(self._by_member.view(count), by_tweet, self._scale[:padded], ids)

    def has_drifted(self, now: int) -> bool:
        return now * self._decay.rate - self._origin > MAX_DRIFT

    def expiring(self, now: int) -> Indices:
        """The members who hold a like that is too old at `now`."""
        return np.flatnonzero(self._oldest < now - self._decay.max_age).astype(np.int32)

    def add(self, likes: Votes) -> tuple[Indices, Indices]:
        """Append new likes. Returns their members, and how many each has gained."""
        weights = np.empty(len(likes.time), np.float32)
        _weights_at(likes.time, self._decay.rate, self._origin, weights)
        _extend(self._by_tweet, likes.tweet, likes.member, weights)
        members, counts = _extend(self._by_member, likes.member, likes.tweet, weights)
        np.add.at(self._squares, likes.member, weights.astype(np.float64) ** 2)
        np.minimum.at(self._oldest, likes.member, likes.time)
        self._rescale(members)
        return members, counts

    def reload(self, members: Indices, now: int) -> None:
        """Read these members' likes from the store again."""
        leaving = np.zeros(len(self._store.members), bool)
        leaving[members] = True
        tweets = np.unique(self._by_member.take(members)[1]["other"])
        _discard(self._by_tweet.view(), tweets, leaving)
        start, end, _ = self._store.by_member
        self._by_member.clear(members)
        self._by_member.reserve(members, (end[members] - start[members]).astype(np.int32))
        self._load(self._by_member, members, now)
        owners, likes = self._by_member.take(members)
        _extend(self._by_tweet, likes["other"].astype(np.int32), owners, likes["weight"].copy())

    def _load(self, target: GrowingRows, rows: Indices, now: int) -> None:
        of_members = target is self._by_member
        votes = self._store.by_member if of_members else self._store.by_tweet
        squares, oldest = np.empty(len(rows)), np.empty(len(rows), np.int64)
        clock = (now - self._decay.max_age, self._decay.rate, self._origin)
        _weigh(votes, target.view(), rows, clock, squares, oldest)
        if of_members:
            self._squares[rows], self._oldest[rows] = squares, oldest
            self._rescale(rows)

    def _rescale(self, members: Indices) -> None:
        squares = self._squares[members]
        self._scale[members] = 1 / np.sqrt(np.where(squares > 0, squares, np.inf))


def _extend(
    rows: GrowingRows, owners: Indices, others: Indices, weights: Floats
) -> tuple[Indices, Indices]:
    grown_rows = rows.reserve_each(owners)
    _append(rows.view(), owners, others, weights)
    return grown_rows


@lean_kernel
def _append(rows: Rows, owners: Indices, others: Indices, weights: Floats) -> None:
    for like in range(len(owners)):
        entry = rows.entries[rows.end[owners[like]]]
        entry.other, entry.weight = others[like], weights[like]
        rows.end[owners[like]] += 1


@lean_kernel
def _discard(rows: Rows, touched: NDArray[np.uint32], leaving: NDArray[np.bool_]) -> None:
    start, end, entries = rows
    for row in touched:
        kept = start[row]
        for place in range(start[row], end[row]):
            if not leaving[entries[place].other]:
                entries[kept] = entries[place]
                kept += 1
        end[row] = kept


@subkernel
def _weight_at(time: int, rate: float, origin: float) -> Any:
    halvings = min(max(time * rate - origin, -MAX_HALVINGS), MAX_HALVINGS)
    whole = np.floor(halvings)
    # Only the fraction needs the slow power; the whole part goes into the float's exponent.
    return from_bits(to_bits(np.exp2(np.float32(halvings - whole))) + (np.int64(whole) << 23))


@lean_kernel
def _weights_at(times: Ids, rate: float, origin: float, weights: Floats) -> None:
    for like in range(len(times)):
        weights[like] = _weight_at(times[like], rate, origin)


@lean_kernel
def _weigh(
    votes: Rows,
    likes: Rows,
    rows: Indices,
    clock: tuple[int, float, float],
    squares: NDArray[np.float64],
    oldest: Ids,
) -> None:
    """Fill empty rows with their live likes. Gives each row's squared norm and oldest time."""
    since, rate, origin = clock
    for number in range(len(rows)):
        row = rows[number]
        end, square, first = likes.start[row], 0.0, 2 * MAX_TIME
        for place in range(votes.start[row], votes.end[row]):
            vote = votes.entries[place]
            if vote.value > 0 and vote.time >= since:
                weight = _weight_at(vote.time, rate, origin)
                likes.entries[end].other, likes.entries[end].weight = vote.other, weight
                end += 1
                square += np.float64(weight) * weight
                first = min(first, vote.time)
        likes.end[row], squares[number], oldest[number] = end, square, first
